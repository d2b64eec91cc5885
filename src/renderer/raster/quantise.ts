/** Chooses a few colours to stand for all those of a film, and maps its frames on to them. */
import { clamp, range, sum } from '../../engine/shape.js';
import { DITHER, type Rgb } from './colour.js';

/** The eye is keenest in green and dullest in blue. */
const WEIGHTS = [3, 5, 2];
const [RED, GREEN, BLUE] = WEIGHTS;
const ROUNDS = 5;
const STILL_COLOURS = 32;
const SAMPLES_A_FRAME = 12_000;
/** An error is this much plainer in a smooth stretch than among edges. */
const SMOOTH_WEIGHT = 12;

/** A _slot_ is a colour with seven bits to a channel. Dark levels are exact, since steps show most there. */
const SLOTS = 2 ** 21;
const DARK = 64;
const STEPS = Uint8Array.from(range(256), (level) =>
  level < DARK ? level : DARK + (level - DARK) / 3,
);

const LAST_BITS = slotOf(3, 1, 3);
const MIDDLE = slotOf(2, 0, 1);

function slotOf(red: number, green: number, blue: number): number {
  return (STEPS[red] << 14) | (STEPS[green] << 7) | STEPS[blue];
}

/** Edges have most of a film's colours and need the least precision, so they make do with fewer slots. */
const roughly = (slot: number): number => (slot & ~LAST_BITS) | MIDDLE;

const levelAt = (step: number): number => (step < DARK ? step : DARK + 3 * (step - DARK) + 1);
const colourOf = (slot: number): Rgb => [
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
const SMOOTH = 24;

class Palette {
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

/** The entries in a mix: one for each pixel of a 4 by 4 square. */
const MIX = 16;
/** A colour that no mix can make would otherwise call on ever wilder entries. */
const MOST_OWED = 16;

/** A smooth stretch is dithered by a fixed pattern, so it has no bands, and what stands still does not flicker. */
export class Indexer {
  /** For each pixel, the entry that is best, and the one that is on the screen. */
  private readonly wanted: Uint8Array;
  private readonly shown: Uint8Array;
  private before?: Uint8Array;
  /** For each slot, 1 more than its nearest entry, and where its mix is. Each is 0 until it is wanted. */
  private readonly nearest = new Uint8Array(SLOTS);
  private readonly mixAt = new Int32Array(SLOTS);
  private readonly mixes = new Uint8Array(MIX * (SLOTS + 1));
  private mixesEnd = 0;
  private readonly ranked = new Int32Array(MIX);
  private readonly owed = new Int32Array(3);

  /** `tolerance` is the root of the error that would not be noticed in a dark, smooth pixel that is changing. */
  constructor(
    private readonly palette: Palette,
    private readonly width: number,
    private readonly height: number,
    private readonly tolerance: number,
  ) {
    this.wanted = new Uint8Array(width * height);
    this.shown = new Uint8Array(width * height);
  }

  /** Lends the entries of the next frame. The first is exact, and later ones stray a little where that packs better. */
  next(rgb: Uint8Array): Uint8Array {
    const { width, height, wanted, shown, before, mixAt, mixes, tolerance } = this;
    for (let y = 0, pixel = 0; y < height; y++)
      for (let x = 0; x < width; x++, pixel++) {
        const i = 3 * pixel;
        const red = rgb[i];
        const green = rgb[i + 1];
        const blue = rgb[i + 2];
        // What has come to rest is put right, or a moving thing would leave a trail.
        let leeway = tolerance >> 1;
        if (!before || red !== before[i] || green !== before[i + 1] || blue !== before[i + 2]) {
          const slot = slotOf(red, green, blue);
          const texture = textureAt(rgb, i, 3 * width);
          wanted[pixel] =
            texture > SMOOTH
              ? this.entryOf(roughly(slot), wanted[pixel - 1])
              : mixes[(mixAt[slot] ||= this.mix(slot)) + (DITHER[4 * (y & 3) + (x & 3)] >> 4)];
          // Texture and brightness each hide an error.
          leeway = (tolerance * (16 + Math.min(texture >> 1, 32) + (green >> 3))) >> 4;
        }
        if (before && shown[pixel] !== wanted[pixel]) this.change(pixel, leeway * leeway);
      }
    if (!before) shown.set(wanted);
    (this.before ??= new Uint8Array(rgb.length)).set(rgb);
    return shown;
  }

  /** A pixel that stays as it was costs least, and one that is like its neighbour next to that. */
  private change(pixel: number, most: number): void {
    const { shown, owed, palette } = this;
    const { levels } = palette;
    const entry = this.wanted[pixel];
    // Each takes on most of the error of those before it, so that a gradient keeps its mean.
    const red = ((0.75 * owed[0]) | 0) + levels[3 * entry];
    const green = ((0.75 * owed[1]) | 0) + levels[3 * entry + 1];
    const blue = ((0.75 * owed[2]) | 0) + levels[3 * entry + 2];
    const left = shown[pixel - 1] ?? entry;
    if (palette.errorOf(shown[pixel], red, green, blue) > most)
      shown[pixel] = palette.errorOf(left, red, green, blue) <= most ? left : entry;
    owed[0] = red - levels[3 * shown[pixel]];
    owed[1] = green - levels[3 * shown[pixel] + 1];
    owed[2] = blue - levels[3 * shown[pixel] + 2];
  }

  private entryOf(slot: number, guess: number): number {
    return (this.nearest[slot] ||= 1 + this.palette.nearest(colourOf(slot), guess)) - 1;
  }

  /** Thomas Knoll's pattern dither: each entry makes up for the error of those before, and they go from dark to light. */
  private mix(slot: number): number {
    const { palette, ranked } = this;
    const wanted = colourOf(slot);
    const aim = [...wanted];
    for (let i = 0, entry = 0; i < MIX; i++) {
      const near = slotOf(aim[0], aim[1], aim[2]);
      entry = this.entryOf(aim[1] < DARK ? near : roughly(near), entry);
      ranked[i] = 256 * palette.errorOf(entry, 0, 0, 0) + entry;
      for (let channel = 0; channel < 3; channel++) {
        const owed = aim[channel] - palette.levels[3 * entry + channel];
        aim[channel] = clamp(wanted[channel] + clamp(owed, -MOST_OWED, MOST_OWED), 0, 255);
      }
    }
    this.mixes.set(ranked.sort(), (this.mixesEnd += MIX));
    return this.mixesEnd;
  }
}
