/** Chooses a few colours to stand for all those of a film. */
import { range, sum } from '../../engine/shape.js';
import type { Rgb } from './colour.js';

/** The eye is keenest in green and dullest in blue. */
export const WEIGHTS = [3, 5, 2];
const [RED, GREEN, BLUE] = WEIGHTS;
const ROUNDS = 5;
const STILL_COLOURS = 32;
const SAMPLES_A_FRAME = 12_000;
/** An error is this much plainer in a smooth stretch than among edges. */
const SMOOTH_WEIGHT = 12;

/** A _slot_ is a colour with seven bits to a channel. Dark levels are exact, since steps show most there. */
export const SLOTS = 2 ** 21;
export const DARK = 64;
export const STEPS = Uint8Array.from(range(256), (level) =>
  level < DARK ? level : DARK + (level - DARK) / 3,
);

export const LAST_BITS = slotOf(3, 1, 3);
export const MIDDLE = slotOf(2, 0, 1);

export function slotOf(red: number, green: number, blue: number): number {
  return (STEPS[red] << 14) | (STEPS[green] << 7) | STEPS[blue];
}

/** Edges have most of a film's colours and need the least precision, so they make do with fewer slots. */
export const roughly = (slot: number): number => (slot & ~LAST_BITS) | MIDDLE;

const levelAt = (step: number): number => (step < DARK ? step : DARK + 3 * (step - DARK) + 1);
export const colourOf = (slot: number): Rgb => [
  levelAt(slot >> 14),
  levelAt((slot >> 7) & 127),
  levelAt(slot & 127),
];

/** How far the green of the pixel at this byte is from an even slope between those three pixels away. */
function textureAt(rgb: Uint8Array, i: number, rowBytes: number): number {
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
  nearest([red, green, blue]: Rgb, guess: number): number {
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

/** The weight of each slot that has any. */
type Histogram = Map<number, number>;

/** What stands still is stored once, so it has colours of its own beyond `size`, as far as `most` allows. */
export function paletteFor(
  frames: Iterable<Uint8Array>,
  width: number,
  size: number,
  most: number,
): Palette {
  const all: Histogram = new Map();
  const still: Histogram = new Map();
  const add = (to: Histogram, slot: number, weight: number): Histogram =>
    to.set(slot, (to.get(slot) ?? 0) + weight);
  let before: Uint8Array | undefined;
  let start = 0;
  for (const rgb of frames) {
    const stride = 3 * (2 * Math.floor(rgb.length / 6 / SAMPLES_A_FRAME) + 1);
    for (let i = (start += 21) % stride; i < rgb.length; i += stride) {
      const slot = slotOf(rgb[i], rgb[i + 1], rgb[i + 2]);
      const isSmooth = textureAt(rgb, i, 3 * width) <= SMOOTH;
      add(all, isSmooth ? slot : roughly(slot), isSmooth ? SMOOTH_WEIGHT : 1);
      if (isSmooth && before && slot === slotOf(before[i], before[i + 1], before[i + 2]))
        add(still, slot, 1);
    }
    (before ??= new Uint8Array(rgb.length)).set(rgb);
  }
  const colours = coloursFor(all, Math.min(size, most));
  const room = Math.min(STILL_COLOURS, most - colours.length);
  return new Palette([...colours, ...coloursFor(still, room)]);
}

/**
 * Splits the cluster of colours with most error until there are enough, each time across its widest channel.
 * Then k-means moves each colour to the cluster that it is nearest.
 */
function coloursFor(histogram: Histogram, size: number): Rgb[] {
  if (size === 0 || histogram.size === 0) return [];
  // A backdrop has most of the pixels, and must not take most of the colours.
  const all = Array.from(histogram, ([slot, count]) => ({
    colour: colourOf(slot),
    weight: count ** 0.7,
  }));
  let clusters = [clusterOf(all)];
  while (clusters.length < size) {
    const worst = clusters.reduce((a, b) => (sum(b.errors) > sum(a.errors) ? b : a));
    const channel = worst.errors.indexOf(Math.max(...worst.errors));
    if (worst.errors[channel] < 1e-3) break;
    const halves = [false, true].map((isUpper) =>
      clusterOf(
        worst.members.filter(({ colour }) => colour[channel] > worst.mean[channel] === isUpper),
      ),
    );
    clusters.splice(clusters.indexOf(worst), 1, ...halves);
  }
  const means = (): Rgb[] => clusters.map(({ mean }) => mean.map(Math.round) as unknown as Rgb);
  for (let round = 0; round < ROUNDS; round++) {
    const palette = new Palette(means());
    const groups = clusters.map((): Member[] => []);
    clusters.forEach(({ members }, entry) => {
      for (const member of members) groups[palette.nearest(member.colour, entry)].push(member);
    });
    clusters = groups.filter(({ length }) => length > 0).map(clusterOf);
  }
  return means();
}

type Member = Readonly<{ colour: Rgb; weight: number }>;

/** `errors` has its squared error along each channel. */
function clusterOf(members: Member[]): { members: Member[]; mean: number[]; errors: number[] } {
  const total = (of: (colour: Rgb) => number): number =>
    members.reduce((soFar, { colour, weight }) => soFar + weight * of(colour), 0);
  const weight = total(() => 1);
  const mean = range(3).map((i) => total((colour) => colour[i]) / weight);
  const errors = mean.map((level, i) => WEIGHTS[i] * total((colour) => (colour[i] - level) ** 2));
  return { members, mean, errors };
}
