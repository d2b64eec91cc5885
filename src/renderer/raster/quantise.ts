/** Chooses a few colours to stand for all those of a film. */
import { range, sum } from '../../engine/shape.js';
import type { Rgb } from './colour.js';

/** The eye is keenest in green and dullest in blue. */
const WEIGHTS = [3, 5, 2];
const [RED, GREEN, BLUE] = WEIGHTS;
const ROUNDS = 5;
const STILL_COLOURS = 32;
const SAMPLES_A_FRAME = 12_000;
/** An error is this much plainer in a smooth stretch than among edges. */
const SMOOTH_WEIGHT = 12;

/** A _slot_ is a colour with seven bits to a channel. Dark levels are exact, since steps show most there. */
export const SLOTS = 2 ** 21;
export const DARK = 64;
const STEPS = Uint8Array.from(range(256), (level) =>
  level < DARK ? level : DARK + (level - DARK) / 3,
);

const LAST_BITS = slotOf(3, 1, 3);
const MIDDLE = slotOf(2, 0, 1);

export function slotOf(red: number, green: number, blue: number): number {
  return (STEPS[red] << 14) | (STEPS[green] << 7) | STEPS[blue];
}

/** Edges have most of a film's colours and need the least precision, so they make do with fewer slots. */
export const roughly = (slot: number): number => (slot & ~LAST_BITS) | MIDDLE;

export function levelIn(slot: number, channel: number): number {
  const step = (slot >> (14 - 7 * channel)) & 127;
  return step < DARK ? step : DARK + 3 * (step - DARK) + 1;
}

/** How far the green of the pixel at this byte is from an even slope between those three pixels away. */
export function textureAt(rgb: Uint8Array, i: number, rowBytes: number): number {
  const rows = 3 * rowBytes;
  if (i < rows || i + rows >= rgb.length) return 0;
  const across = 2 * rgb[i + 1] - rgb[i - 8] - rgb[i + 10];
  const down = 2 * rgb[i + 1] - rgb[i + 1 - rows] - rgb[i + 1 + rows];
  return Math.abs(across) + Math.abs(down);
}

/** More texture than this is an edge. */
export const SMOOTH = 24;

export class Palette {
  /** Red, green and blue for each entry. */
  readonly levels: Int32Array;
  /** For each entry, the others from the nearest, as 256 times their error from it plus their index. */
  private readonly neighbours: Int32Array[];

  constructor(readonly colours: readonly Rgb[]) {
    this.levels = Int32Array.from(colours.flat());
    this.neighbours = colours.map((colour) =>
      Int32Array.from(colours, (_, other) => 256 * this.errorOf(other, ...colour) + other).sort(),
    );
  }

  /** How plain the difference of an entry from a colour is. One level of grey is 10, and two are 40. */
  errorOf(entry: number, red: number, green: number, blue: number): number {
    red -= this.levels[3 * entry];
    green -= this.levels[3 * entry + 1];
    blue -= this.levels[3 * entry + 2];
    return RED * red * red + GREEN * green * green + BLUE * blue * blue;
  }

  /** No entry can beat `guess` that is over twice as far from it as the colour is. */
  nearest(slot: number, guess: number): number {
    const red = levelIn(slot, 0);
    const green = levelIn(slot, 1);
    const blue = levelIn(slot, 2);
    const others = this.neighbours[guess];
    let least = this.errorOf(guess, red, green, blue);
    let best = guess;
    for (let i = 1, reach = 4 * least; i < others.length && others[i] >> 8 <= reach; i++) {
      const entry = others[i] & 255;
      const error = this.errorOf(entry, red, green, blue);
      if (error > least || (error === least && entry > best)) continue;
      least = error;
      best = entry;
    }
    return best;
  }
}

interface Cluster {
  readonly slots: number[];
  readonly mean: Rgb;
  /** Its squared error along each channel. */
  readonly errors: number[];
}

/** Counts colours by their slots. */
class Histogram {
  readonly weights = new Float32Array(SLOTS);
  readonly slots: number[] = [];

  add(slot: number, weight: number): void {
    if (this.weights[slot] === 0) this.slots.push(slot);
    this.weights[slot] += weight;
  }
}

/** What stands still is stored once, so it has colours of its own beyond `size`, as far as `most` allows. */
export function paletteFor(
  frames: Iterable<Uint8Array>,
  width: number,
  size: number,
  most: number,
): Palette {
  const all = new Histogram();
  const still = new Histogram();
  let before: Uint8Array | undefined;
  let start = 0;
  for (const rgb of frames) {
    const stride = 3 * (2 * Math.floor(rgb.length / 6 / SAMPLES_A_FRAME) + 1);
    for (let i = (start += 21) % stride; i < rgb.length; i += stride) {
      const slot = slotOf(rgb[i], rgb[i + 1], rgb[i + 2]);
      const isSmooth = textureAt(rgb, i, 3 * width) <= SMOOTH;
      all.add(isSmooth ? slot : roughly(slot), isSmooth ? SMOOTH_WEIGHT : 1);
      if (isSmooth && before && slot === slotOf(before[i], before[i + 1], before[i + 2]))
        still.add(slot, 1);
    }
    (before ??= new Uint8Array(rgb.length)).set(rgb);
  }
  const colours = coloursFor(all, Math.min(size, most));
  const room = Math.min(STILL_COLOURS, most - colours.length);
  return new Palette([...colours, ...coloursFor(still, room)]);
}

/** Splits the cluster of colours with most error until there are enough, then refines them as k-means does. */
function coloursFor({ weights, slots }: Histogram, size: number): Rgb[] {
  if (size === 0 || slots.length === 0) return [];
  // A backdrop has most of the pixels, and must not take most of the colours.
  for (const slot of slots) weights[slot] **= 0.7;
  const clusters = [clusterOf(slots, weights)];
  while (clusters.length < size) {
    const worst = clusters.reduce((a, b) => (sum(b.errors) > sum(a.errors) ? b : a));
    const channel = worst.errors.indexOf(Math.max(...worst.errors));
    if (worst.errors[channel] < 1e-3) break;
    const halves = [false, true].map((isUpper) =>
      worst.slots.filter((slot) => levelIn(slot, channel) > worst.mean[channel] === isUpper),
    );
    clusters.splice(clusters.indexOf(worst), 1, ...halves.map((half) => clusterOf(half, weights)));
  }
  const meansOf = (all: Cluster[]): Rgb[] =>
    all.map(({ mean }) => mean.map(Math.round) as unknown as Rgb);
  let refined = clusters;
  for (let round = 0; round < ROUNDS; round++) {
    const palette = new Palette(meansOf(refined));
    const groups = refined.map((): number[] => []);
    refined.forEach((cluster, entry) => {
      for (const slot of cluster.slots) groups[palette.nearest(slot, entry)].push(slot);
    });
    refined = groups.filter(({ length }) => length > 0).map((group) => clusterOf(group, weights));
  }
  return meansOf(refined);
}

function clusterOf(slots: number[], weights: Float32Array): Cluster {
  const totals = [0, 0, 0];
  const squares = [0, 0, 0];
  let weight = 0;
  for (const slot of slots) {
    weight += weights[slot];
    for (let channel = 0; channel < 3; channel++) {
      const level = levelIn(slot, channel);
      totals[channel] += weights[slot] * level;
      squares[channel] += weights[slot] * level * level;
    }
  }
  const mean = totals.map((total) => total / weight) as unknown as Rgb;
  const errors = squares.map((square, channel) =>
    slots.length > 1 ? WEIGHTS[channel] * (square - weight * mean[channel] ** 2) : 0,
  );
  return { slots, mean, errors };
}
