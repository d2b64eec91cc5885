/** Chooses a few colours to stand for many, and the mix of them for any other. */
import { clamp, dot, sum } from '../../engine/shape.js';
import type { Rgb } from './colour.js';

/** The eye is keenest in green and dullest in blue. */
const WEIGHTS = [3, 5, 2];
const ROUNDS = 6;
const SMOOTH_WEIGHT = 400;
const MAX_DITHER_DISTANCE = 18;

/** A cluster of the sampled colours, each packed as 0xRRGGBB. */
interface Cluster {
  readonly members: number[];
  readonly mean: Rgb;
  /** Its squared error along each channel. */
  readonly errors: number[];
}

const colourAt = (rgb: Uint8Array, i: number): number =>
  (rgb[i] << 16) | (rgb[i + 1] << 8) | rgb[i + 2];
const channelOf = (colour: number, channel: number): number => (colour >> (16 - 8 * channel)) & 255;

/** Counts the colours of a film, in memory that does not grow with its length. */
export class Histogram {
  private readonly counts = new Map<number, number>();
  private frames = 0;

  /** With `before`, only pixels that are smooth and the same in both frames count. */
  add(rgb: Uint8Array, before?: Uint8Array): void {
    // Some 6,000 pixels a frame, and other ones in the next.
    const stride = 3 * (2 * Math.floor(rgb.length / 36_000) + 1);
    for (let i = (3 * 7 * this.frames++) % stride; i < rgb.length; i += stride) {
      // An error is far plainer in a smooth stretch than among edges.
      const change = Math.abs(rgb[i + 1] - rgb[i + 13]) + Math.abs(rgb[i + 2] - rgb[i + 14]);
      const exact = colourAt(rgb, i);
      if (before && !(change <= 2 && exact === colourAt(before, i))) continue;
      // Only dark colours need their last bits: that is where a gradient shows its steps.
      const mask = rgb[i] + rgb[i + 1] + rgb[i + 2] < 200 ? 0 : 0x030303;
      const colour =
        this.counts.size < 4096 || this.counts.has(exact)
          ? exact
          : (exact & ~mask) | (mask & 0x020202);
      this.counts.set(colour, (this.counts.get(colour) ?? 0) + (change <= 2 ? SMOOTH_WEIGHT : 1));
    }
  }

  /** Splits the cluster with most error until there are enough, then refines them as k-means does. */
  palette(size: number): Rgb[] {
    if (this.counts.size === 0) return [];
    const clusters = [this.clusterOf([...this.counts.keys()])];
    while (clusters.length < size) {
      const worst = clusters.reduce((a, b) => (sum(b.errors) > sum(a.errors) ? b : a));
      const channel = worst.errors.indexOf(Math.max(...worst.errors));
      if (worst.errors[channel] < 1e-6) break;
      const halves = [false, true].map((upper) =>
        worst.members.filter(
          (colour) => channelOf(colour, channel) > worst.mean[channel] === upper,
        ),
      );
      clusters.splice(clusters.indexOf(worst), 1, ...halves.map((half) => this.clusterOf(half)));
    }
    let means = clusters.map(({ mean }) => mean);
    for (let round = 0; round < ROUNDS; round++) {
      const flat = Float64Array.from(means.flat());
      const groups = means.map((): number[] => []);
      for (const colour of this.counts.keys())
        groups[nearest(flat, colour >> 16, (colour >> 8) & 255, colour & 255)].push(colour);
      means = groups.filter((group) => group.length > 0).map((group) => this.clusterOf(group).mean);
    }
    const rounded = means.map((mean) => mean.map(Math.round) as unknown as Rgb);
    return [...new Map(rounded.map((colour) => [colour.join(), colour])).values()];
  }

  private clusterOf(members: number[]): Cluster {
    const totals = [0, 0, 0];
    const squares = [0, 0, 0];
    let weight = 0;
    for (const colour of members) {
      const count = this.counts.get(colour) as number;
      weight += count;
      for (let channel = 0; channel < 3; channel++) {
        totals[channel] += count * channelOf(colour, channel);
        squares[channel] += count * channelOf(colour, channel) ** 2;
      }
    }
    const mean = totals.map((total) => total / weight) as unknown as Rgb;
    const errors = squares.map((square, channel) =>
      members.length > 1 ? WEIGHTS[channel] * (square - weight * mean[channel] ** 2) : 0,
    );
    return { members, mean, errors };
  }
}

function nearest(palette: Float64Array, red: number, green: number, blue: number): number {
  let best = 0;
  let least = Infinity;
  for (let i = 0; i < palette.length; i += 3) {
    const distance =
      WEIGHTS[0] * (palette[i] - red) ** 2 +
      WEIGHTS[1] * (palette[i + 1] - green) ** 2 +
      WEIGHTS[2] * (palette[i + 2] - blue) ** 2;
    if (distance < least) {
      least = distance;
      best = i;
    }
  }
  return best / 3;
}

/**
 * Gives the function that finds how a palette best makes a colour. In its three low bytes are the
 * nearest entry, the one that best mixes with it, and how much of that to mix in.
 */
export function mixerFor(
  colours: readonly Rgb[],
): (red: number, green: number, blue: number) => number {
  const palette = Float64Array.from(colours.flat());
  // Two colours that are far apart would look like grain, and not like their mean.
  const partners = colours.map((from) =>
    colours
      .map((to, entry) => ({ entry, step: to.map((level, channel) => level - from[channel]) }))
      .filter(({ step }) => dot(step, step) > 0 && dot(step, step) < MAX_DITHER_DISTANCE ** 2),
  );
  return (red, green, blue) => {
    const first = nearest(palette, red, green, blue);
    const error = [red - colours[first][0], green - colours[first][1], blue - colours[first][2]];
    let mix = first;
    let most = 0;
    for (const { entry, step } of partners[first]) {
      const share = clamp(dot(step, error) / dot(step, step), 0, 0.5);
      // The error that mixing takes away, less a little for the texture that it adds.
      const gain = share * dot(step, step) * (share - 0.04 * (1 - share));
      if (gain > most) {
        most = gain;
        mix = first | (entry << 8) | (Math.round(256 * share) << 16);
      }
    }
    return mix;
  };
}
