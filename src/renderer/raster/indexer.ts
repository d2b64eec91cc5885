/** Maps the frames of a film on to its palette. */
import { clamp } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  when,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { DITHER } from './colour.js';
import {
  colourOf,
  DARK,
  LAST_BITS,
  MIDDLE,
  type Palette,
  roughly,
  slotOf,
  SLOTS,
  SMOOTH,
  STEPS,
  WEIGHTS,
} from './quantise.js';

/** The entries in a mix: one for each pixel of a 4 by 4 square. */
const MIX = 16;
/** A colour that no mix can make would otherwise call on ever wilder entries. */
const MOST_OWED = 16;

/** A smooth stretch is dithered by a fixed pattern, so it has no bands, and what stands still does not flicker. */
export class Indexer {
  private readonly space = new Workspace();
  /** The addresses of this frame and the last, and for each pixel of the entry that is best and the one that is on the screen. */
  private readonly frames: Record<'now' | 'before' | 'wanted' | 'shown', number>;
  /** For each slot, 1 more than its nearest entry, and the address of its mix. Each is 0 until it is wanted. */
  private readonly nearest = this.space.reserve(SLOTS);
  private readonly mixAt = this.space.reserve(4 * SLOTS);
  private mixesEnd = this.space.reserve(MIX * SLOTS);
  private readonly steps = this.space.copy(STEPS);
  private readonly places = this.space.copy(DITHER.map((rank) => rank >> 4));
  private readonly levels = this.space.table({ colour: Ints }, 256);
  private readonly ranked = new Int32Array(MIX);
  private readonly compiled;
  private isFirst = true;

  /** `tolerance` is the root of the error that would not be noticed in a dark, smooth pixel that is changing. */
  constructor(
    private readonly palette: Palette,
    private readonly width: number,
    private readonly height: number,
    private readonly tolerance: number,
  ) {
    const { space, findEntry, findMix, row } = this;
    const [now, before, wanted, shown] = [3, 3, 1, 1].map((bytes) =>
      space.reserve(bytes * width * height),
    );
    this.frames = { now, before, wanted, shown };
    palette.colours.forEach((colour, entry) => this.levels.set({ colour }, entry));
    this.compiled = space.compile(
      { findEntry, findMix, row },
      { findEntry: this.entryOf.bind(this), findMix: this.mix.bind(this) },
    );
  }

  /** Lends the entries of the next frame. The first is exact, and later ones stray a little where that packs better. */
  next(rgb: Uint8Array): Uint8Array {
    const { now, before, shown } = this.frames;
    const { bytes } = this.space;
    bytes.copyWithin(before, now, now + rgb.length).set(rgb, now);
    forEachRow(this.height, (y) => this.compiled.row(y, Number(this.isFirst)));
    this.isFirst = false;
    return bytes.subarray(shown, shown + this.width * this.height);
  }

  private readonly findEntry = kernel([Int, Int], undefined, Int);
  private readonly findMix = kernel([Int], undefined, Int);

  private readonly row = kernel([Int, Int], (y, isFirst) => {
    const { width, height, tolerance } = this;
    const { now, before, wanted, shown } = this.frames;
    const hasTexture = y.ge(3).and(y.lt(height - 3));
    const owed = variable(Ints.of(0));
    const last = variable(0);
    each(0, width, 1, (x) => {
      const pixel = y.mul(width).add(x);
      const at = pixel.mul(3);
      // What has come to rest is put right, or a moving thing would leave a trail.
      const leeway = variable(tolerance >> 1);
      when(Int.load(at, now).xor(Int.load(at, before)).and(0xffffff).or(isFirst), () => {
        const levels = [0, 1, 2].map((channel) => Int.loadByte(at, now + channel));
        const texture = variable(0);
        when(hasTexture, () => texture.set(textureAt(at.add(now + 1), 3 * width)));
        last.set(this.bestFor(levels, texture, y.and(3).shl(2).add(x.and(3)), last));
        last.storeByte(pixel, wanted);
        // Texture and brightness each hide an error.
        leeway.set(texture.shr(1).min(32).add(levels[1].shr(3), 16).mul(tolerance).shr(4));
      });
      const [best, old] = [wanted, shown].map((entries) => Int.loadByte(pixel, entries));
      when(best.ne(old), () => {
        const choices = [best, Int.loadByte(pixel, shown - 1), old];
        const most = isFirst.select(-1, leeway.mul(leeway));
        this.cheapest(choices, most, owed).storeByte(pixel, shown);
      });
    });
  });

  /** `place` is the pixel's in its square of 4 by 4, and `guess` is an entry that is likely to be near. */
  private bestFor(levels: Int[], texture: Int, place: Int, guess: Int): Int {
    const [red, green, blue] = levels.map((level) => Int.loadByte(level, this.steps));
    const slot = red.shl(14).or(green.shl(7), blue);
    const best = variable(0);
    const onEdge = (): void => {
      const rough = slot.and(~LAST_BITS).or(MIDDLE);
      best.set(Int.loadByte(rough, this.nearest).sub(1));
      when(best.lt(0), () => best.set(this.findEntry(rough, guess)));
    };
    when(texture.gt(SMOOTH), onEdge, () => {
      const mix = Int.at(slot.mul(4), this.mixAt);
      when(mix.not(), () => mix.set(this.findMix(slot)));
      best.set(Int.loadByte(mix.add(Int.loadByte(place, this.places))));
    });
    return best;
  }

  /**
   * Of the best entry, the neighbour's and the one that is there, each packs better than the last, and is taken if its
   * error is within `most`. A pixel takes on most of what is `owed` by those before it, so that a gradient keeps its mean.
   */
  private cheapest(choices: Int[], most: Int, owed: Ints): Int {
    const colourOf = (entry: Int): Ints => this.levels.row(entry).colour;
    const share = owed.toFloats().mul(0.75);
    // It is rounded towards 0, so that it dies away.
    const aim = share
      .abs()
      .floor()
      .or(share.and(Floats.of(-0)))
      .round()
      .add(colourOf(choices[0]));
    const chosen = choices.reduce((so, entry) => {
      const off = aim.sub(colourOf(entry)).toFloats();
      const error = off
        .squared()
        .mul(Floats.of(...WEIGHTS))
        .total()
        .round()
        .lane();
      return error.le(most).select(entry, so);
    });
    owed.set(aim.sub(colourOf(chosen)));
    return chosen;
  }

  private entryOf(slot: number, guess: number): number {
    return (
      (this.space.bytes[this.nearest + slot] ||= 1 + this.palette.nearest(colourOf(slot), guess)) -
      1
    );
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
    this.space.bytes.set(ranked.sort(), this.mixesEnd);
    return (this.mixesEnd += MIX) - MIX;
  }
}

/** As the palette measures it, from the address of a pixel's green. */
function textureAt(green: Int, rowBytes: number): Int {
  const [across, down] = [9, 3 * rowBytes].map((bytes) => {
    const bend = Int.loadByte(green)
      .mul(2)
      .sub(Int.loadByte(green, -bytes), Int.loadByte(green, bytes));
    return bend.max(Int.of(0).sub(bend));
  });
  return across.add(down);
}
