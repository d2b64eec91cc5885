/** Lays the light that was drawn over the backdrop, and turns it into sRGB. A vector holds one channel of a block's four pixels. */
import { range } from '../../engine/shape.js';
import { DITHER, type Rgb } from '../raster/colour.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Image } from '../raster/image.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { each, emit, integer, onlyIf, set, transposed, vector } from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  loadWord,
  pickBytes,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { type Backdrop, BLOCK } from './backdrop.js';

/** What a shadow leaves of each channel at its deepest: it is lit by the sky, so it is a little blue. */
const SHADOW_TINT = [0.8, 0.78, 0.7];
/** Up to this much light, sRGB's curve is a straight line of this many levels to a unit. */
const TOE = 0.0031308;
const TOE_SLOPE = 12.92 * 255;
/** The rest of the curve is fitted: levels to within 0.01, in the fourth root of light; and light to within 0.16 of a level. */
const LEVELS = [-16.47552, 50.01148, 286.29244, -85.5629, 20.74332];
const LIGHTS = [0.00114369, 0.02646188, 0.56980682, 0.51165098, -0.1096792].map(
  (term, i) => term / 255 ** i,
);

const { add, sub, mul, div, min, max, sqrt, clamp, mix, polynomial, fromInts, toInts } = floats;

function levelsOf(lights: Expression[]): Expression[] {
  // These are loaded once for all three channels.
  const held = (term: number): Local => vector(floats.of(term));
  const [one, toe, slope, ...terms] = [1, TOE, TOE_SLOPE, ...LEVELS].map(held);
  return lights.map((light) => {
    const within = vector(min(one, light));
    return min(mul(within, slope), polynomial(vector(sqrt(sqrt(max(toe, within)))), terms));
  });
}

const lightOf = (level: Local): Expression =>
  blend(floats.less(level, TOE * TOE_SLOPE), mul(level, 1 / TOE_SLOPE), polynomial(level, LIGHTS));

/** A block of pixels: the first one's place on the canvas, and what each has on it. */
interface Block {
  readonly at: Local;
  readonly masks: Local;
  readonly shade: Local;
  /** From 0 to 1. */
  readonly lines: Local;
}

export class Developer {
  private readonly rgb: number;
  private readonly alpha?: number;
  /** The addresses of the dither, of the backdrop's bytes with nothing on it, and of copies of the backdrop's buffers. */
  private readonly at: Record<'dither' | 'bare' | 'across' | 'down' | 'shadow' | 'lines', number>;
  private readonly compiled: Exports;

  /** `ink` is the colour of the lines. */
  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly backdrop: Backdrop,
    private readonly ink: Rgb,
    transparent: boolean,
  ) {
    const { space, width, height } = canvas;
    this.rgb = space.reserve(3 * width * height);
    this.alpha = transparent ? space.reserve(width * height) : undefined;
    this.at = {
      dither: space.copy(Float32Array.from(DITHER, (rank) => rank / 256 - 0.5)),
      bare: space.reserve(transparent ? 0 : 3 * width * height),
      across: space.copy(backdrop.across),
      down: space.copy(backdrop.down),
      shadow: space.reserve(backdrop.shadow.byteLength),
      lines: space.reserve(backdrop.lines.length),
    };
    this.compiled = space.compile({
      row: { params: [I32], write: (y) => this.developRow(y) },
      bareRow: { params: [I32], write: (y) => this.paintBareRow(y) },
    });
    for (let y = 0; y < height && !transparent; y++) this.compiled.bareRow(y);
  }

  /** The image is good until the canvas is next drawn on. */
  develop(): Image {
    const { space, width, height } = this.canvas;
    space.floats.set(this.backdrop.shadow, this.at.shadow / 4);
    space.bytes.set(this.backdrop.lines, this.at.lines);
    // A row's last block may run into the next row, which is then written over it.
    for (let y = 0; y < height; y++) this.compiled.row(y);
    const view = (address: number, channels: number): Uint8Array =>
      space.bytes.subarray(address, address + channels * width * height);
    return {
      width,
      height,
      rgb: view(this.rgb, 3),
      alpha: this.alpha ? view(this.alpha, 1) : undefined,
    };
  }

  private paintBareRow(y: Local): void {
    each(0, this.canvas.width, BLOCK, (x) => {
      const dither = this.ditherAt(y);
      const levels = this.poolAt(x, y).map((level) => add(level, dither));
      this.write(this.at.bare, int.add(int.mul(y, this.canvas.width), x), levels);
    });
  }

  private developRow(y: Local): void {
    const { width, kernels } = this.canvas;
    const { columns } = this.backdrop;
    const { rgb, alpha } = this;
    const phase = integer(int.and(y, BLOCK - 1));
    const part = vector(div(add(fromInts(ints.splat(phase)), 0.5), BLOCK));
    const corners = integer(int.mul(int.sub(y, phase), columns));
    each(0, width, BLOCK, (x) => {
      const at = integer(int.add(int.mul(y, width), x));
      const masks = vector(load(int.mul(at, 4), kernels.masks));
      const [upper, lower] = [0, 4 * columns].map((row) =>
        vector(load(int.add(corners, x), this.at.shadow + row)),
      );
      const lines = vector(loadWord(at, this.at.lines));
      const block = (): Block => {
        const ends = vector(mix(upper, lower, part));
        const shares = floats.of(...range(BLOCK).map((i) => (i + 0.5) / BLOCK));
        const shade = vector(mix(vector(spread(ends, 0)), spread(ends, 1), shares));
        return { at, masks, shade, lines: vector(mul(fromInts(ints.fromBytes(lines)), 1 / 255)) };
      };
      if (alpha) return this.write(rgb, at, this.overNothing(block(), alpha));
      // Most blocks are bare or wholly covered.
      const covered = (): void =>
        onlyIf(
          int.eq(ints.bitmask(ints.eq(masks, -1)), 15),
          () => this.write(rgb, at, levelsOf(this.lightAt(at))),
          () => this.write(rgb, at, this.overBackdrop(block(), x, y)),
        );
      const bare = (): void => emit(store(int.mul(at, 3), rgb, load(int.mul(at, 3), this.at.bare)));
      onlyIf(ints.any(ints.or(masks, upper, lower, lines)), covered, bare);
    });
  }

  /** Stores a block's levels as twelve bytes. */
  private write(image: number, at: Expression, levels: Expression[]): void {
    const [red, green, blue] = levels.map((level) => vector(toInts(level)));
    const bytes = range(16).map((i) => (i < 12 ? 4 * (i % 3) + Math.floor(i / 3) : -1));
    emit(store(int.mul(at, 3), image, pickBytes(ints.toBytes(red, green, blue, blue), bytes)));
  }

  private ditherAt(y: Local): Local {
    return vector(load(int.mul(int.and(y, 3), 16), this.at.dither));
  }

  /** The levels of a bare block. */
  private poolAt(x: Local, y: Local): Expression[] {
    const { background, gains } = this.backdrop;
    const pool = vector(
      mul(loadSplat(int.mul(y, 4), this.at.down), load(int.mul(x, 4), this.at.across)),
    );
    return range(3).map((i) => add(background[i], mul(pool, gains[i])));
  }

  private overBackdrop({ at, masks, shade, lines }: Block, x: Local, y: Local): Local[] {
    const dither = this.ditherAt(y);
    const levels = this.poolAt(x, y).map((bare, i) => {
      const level = vector(mul(bare, sub(1, mul(shade, SHADOW_TINT[i]))));
      return vector(add(mix(level, this.ink[i], lines), dither));
    });
    onlyIf(ints.any(masks), () => {
      const free = vector(sub(1, mul(fromInts(ints.popcount(masks)), 1 / 32)));
      const isBare = vector(ints.eq(masks, 0));
      const lights = this.lightAt(at).map((light, i) => add(light, mul(free, lightOf(levels[i]))));
      levelsOf(lights).forEach((level, i) => set(levels[i], blend(isBare, levels[i], level)));
    });
    return levels;
  }

  /** With no background, only the cells and the lines have colour. The shadow is black, and adds to the alpha. */
  private overNothing({ at, masks, shade, lines }: Block, alpha: number): Local[] {
    const taken = vector(mul(fromInts(ints.popcount(masks)), 1 / 32));
    const free = vector(sub(1, taken));
    const cover = vector(sub(1, mul(free, sub(1, lines), sub(1, mul(shade, SHADOW_TINT[2])))));
    const opacity = vector(toInts(mul(cover, 255)));
    emit(storeLane(at, alpha, ints.toBytes(opacity, opacity, opacity, opacity)));
    return levelsOf(this.lightAt(at).map((light) => div(light, taken))).map((level, i) =>
      vector(
        clamp(div(add(mul(taken, max(0, level)), mul(free, lines, this.ink[i])), cover), 0, 255),
      ),
    );
  }

  /** The red, green and blue light of a block. */
  private lightAt(at: Local): Expression[] {
    const pixels = range(BLOCK).map((i) =>
      vector(load(int.mul(at, 16), this.canvas.kernels.light + 16 * i)),
    );
    return transposed(pixels).slice(0, 3);
  }
}
