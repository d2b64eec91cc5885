import { range } from '../../engine/shape.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { bump, each, emit, integer, type Kernel, vector } from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  gather,
  int,
  ints,
  load,
  pickBytes,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { Workspace } from '../../engine/wasm/workspace.js';
import { DITHER, type Rgb } from './colour.js';
import { mixerFor } from './quantise.js';

/**
 * A colour's slot among the mixes has seven bits of each channel: all of a dark colour's, or else the
 * high ones and this bit.
 */
const BRIGHT = 1 << 21;
/** Set in every mix, so that 0 is one that has not been found yet. */
const FOUND = 1 << 24;

/**
 * Maps the frames of a film on to a palette. A pixel's index depends only on its colour and its place,
 * so what stands still does not flicker.
 */
export class Indexer {
  private readonly space = new Workspace();
  private readonly mixFor: ReturnType<typeof mixerFor>;
  /** `shown` has a word for each pixel's colour. `slots` are those of one row, and `missing` some of them with no mix. */
  private readonly at: Record<
    'dither' | 'mixes' | 'rgb' | 'shown' | 'indices' | 'slots' | 'missing',
    number
  >;
  private readonly compiled: Exports;

  constructor(
    palette: readonly Rgb[],
    private readonly width: number,
    private readonly height: number,
  ) {
    const { space } = this;
    this.mixFor = mixerFor(palette);
    this.at = {
      dither: space.copy(Int32Array.from(DITHER)),
      mixes: space.reserve(8 * BRIGHT),
      rgb: space.reserve(3 * width * height),
      shown: space.reserve(4 * (width + 3) * height),
      indices: space.reserve(width * height),
      slots: space.reserve(4 * width),
      missing: space.reserve(4 * width),
    };
    this.compiled = space.compile({ findSlots: this.findSlots, index: this.index });
  }

  /**
   * Lends the indices of the next frame. A pixel keeps its colour until its channels have changed by more
   * than `drift` in all, since a trembling shadow would cost many bytes.
   */
  next(rgb: Uint8Array, drift: number): Uint8Array {
    const { at, compiled, width, height } = this;
    const { bytes, words } = this.space;
    bytes.set(rgb, at.rgb);
    for (let y = 0; y < height; y++) {
      const end = compiled.findSlots(y, drift);
      for (let i = at.missing; i < end; i += 4)
        words[at.mixes / 4 + words[i / 4]] ||= this.mixAt(words[i / 4]);
      compiled.index(y);
    }
    return bytes.subarray(at.indices, at.indices + width * height);
  }

  private mixAt(slot: number): number {
    const lost = slot >= BRIGHT ? 1 : 0;
    const level = (shift: number): number => (((slot >> shift) & 127) << lost) | lost;
    return FOUND | this.mixFor(level(14), level(7), level(0));
  }

  private mixesOf(slots: Expression): Expression {
    return gather(vector(ints.shiftLeft(slots, 2)), this.at.mixes);
  }

  /** It gives the end of the list of missing slots. */
  private readonly findSlots: Kernel = {
    params: [I32, I32],
    result: I32,
    write: (y, drift) => {
      const { at, width } = this;
      const missing = integer(at.missing);
      const channelsOf = (colours: Local): Local[] =>
        range(3).map((i) => vector(ints.and(ints.shiftRight(colours, 8 * i), 255)));
      each(0, width, 4, (x) => {
        const bytes = load(int.mul(int.add(int.mul(y, width), x), 3), at.rgb);
        const now = vector(
          pickBytes(
            bytes,
            range(4).flatMap((i) => [3 * i, 3 * i + 1, 3 * i + 2, -1]),
          ),
        );
        const pixel = integer(int.mul(int.add(int.mul(y, width + 3), x), 4));
        const before = vector(load(pixel, at.shown));
        const [news, olds] = [now, before].map(channelsOf);
        const change = ints.add(...news.map((level, i) => ints.abs(ints.sub(level, olds[i]))));
        const shown = vector(blend(ints.greater(change, ints.splat(drift)), now, before));
        emit(store(pixel, at.shown, shown));
        const isDark = vector(ints.eq(ints.and(shown, 0x808080), 0));
        const sevens = vector(blend(isDark, shown, ints.and(ints.shiftRight(shown, 1), 0x7f7f7f)));
        const fields = channelsOf(sevens).map((level, i) => ints.shiftLeft(level, 14 - 7 * i));
        const slots = vector(ints.or(ints.without(BRIGHT, isDark), ...fields));
        emit([store(int.mul(x, 4), at.slots, slots), store(missing, 0, slots)]);
        bump(missing, int.mul(ints.any(ints.eq(this.mixesOf(slots), 0)), 16));
      });
      return missing;
    },
  };

  private readonly index: Kernel = {
    params: [I32],
    write: (y) => {
      const { at, width } = this;
      const dither = vector(load(int.mul(int.and(y, 3), 16), at.dither));
      each(0, width, 4, (x) => {
        const mixes = vector(this.mixesOf(load(int.mul(x, 4), at.slots)));
        const share = ints.and(ints.shiftRight(mixes, 16), 255);
        const entries = vector(
          ints.and(blend(ints.greater(share, dither), ints.shiftRight(mixes, 8), mixes), 255),
        );
        emit(
          storeLane(
            int.add(int.mul(y, width), x),
            at.indices,
            ints.toBytes(entries, entries, entries, entries),
          ),
        );
      });
    },
  };
}
