/** Lays the light that was drawn over the backdrop, and turns it into sRGB. A vector holds one channel of a block's four pixels. */
import { range } from '../../engine/shape.js';
import {
  Bytes,
  each,
  Floats,
  Int,
  Ints,
  kernel,
  variable,
  when,
} from '../../engine/wasm/dialect.js';
import { DITHER, type Rgb } from '../raster/colour.js';
import type { CoverageCanvas } from '../raster/quads.js';
import type { Image } from '../raster/image.js';
import { type Backdrop, BLOCK } from './backdrop.js';

/** What a shadow leaves of each channel at its deepest: it is lit by the sky, so it is a little blue. */
const SHADOW_TINT = [0.8, 0.78, 0.7];
/** A pixel that is covered by more than this shows nothing of the backdrop, and is not dithered. */
const OPAQUE = 0.9995;
/** Up to this much light, sRGB's curve is a straight line of this many levels to a unit. */
const TOE = 0.0031308;
const TOE_SLOPE = 12.92 * 255;
/** The rest of the curve is fitted: levels to within 0.01, in the fourth root of light; and light to within 0.16 of a level. */
const LEVELS = [-16.47552, 50.01148, 286.29244, -85.5629, 20.74332];
const LIGHTS = [0.00114369, 0.02646188, 0.56980682, 0.51165098, -0.1096792].map(
  (term, i) => term / 255 ** i,
);

function levelsOf(lights: Floats[]): Floats[] {
  // These are loaded once for all three channels.
  const held = [1, TOE, TOE_SLOPE, ...LEVELS].map((term) => variable(Floats.of(term)));
  const [one, toe, slope, ...terms] = held;
  return lights.map((light) => {
    const within = one.min(light);
    return within.mul(slope).min(toe.max(within).sqrt().sqrt().polynomial(terms));
  });
}

const lightOf = (level: Floats): Floats =>
  level.lt(TOE * TOE_SLOPE).select(level.mul(1 / TOE_SLOPE), level.polynomial(LIGHTS));

/** Four bytes as shares of 255. */
const loadShares = (address: Int, offset: number): Floats =>
  Bytes.loadLow(4, address, offset)
    .widen()
    .widen()
    .toFloats()
    .mul(1 / 255);

/** A block's red, green and blue levels as twelve bytes, and four zeros. */
function packLevels(levels: Floats[]): Bytes {
  const [red, green, blue] = levels.map((level) => level.round());
  const order = range(16).map((i) => (i < 12 ? 4 * (i % 3) + Math.floor(i / 3) : -1));
  return Bytes.pack(red, green, blue, blue).pickBytes(order);
}

/** What a block's pixels have on them: the cells' light, and the shares that cells, shadow and lines take. */
interface Block {
  readonly lights: Floats[];
  readonly cover: Floats;
  readonly shade: Floats;
  readonly lines: Floats;
}

export class Compositor {
  private readonly rgb: number;
  private readonly alpha?: number;
  /** The addresses of the backdrop's bytes with nothing on it, and of copies of the backdrop's buffers. */
  private readonly at: Record<'bare' | 'dither' | 'across' | 'down' | 'shadow' | 'lines', number>;
  private readonly compiled;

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
      bare: space.reserve(transparent ? 0 : 3 * width * height),
      dither: space.copy(Float32Array.from(DITHER, (rank) => rank / 256 - 0.5)),
      across: space.copy(backdrop.across),
      down: space.copy(backdrop.down),
      shadow: space.reserve(backdrop.shadow.byteLength),
      lines: space.reserve(backdrop.lines.length),
    };
    this.compiled = space.compile({ row: this.row, bareRow: this.bareRow });
    for (let y = 0; y < height && !transparent; y++) this.compiled.bareRow(y);
  }

  /** The image is good until the canvas is next drawn on. */
  composite(): Image {
    const { space, width, height } = this.canvas;
    space.floats.set(this.backdrop.shadow, this.at.shadow / 4);
    space.bytes.set(this.backdrop.lines, this.at.lines);
    // A row's last block may run into the next row, which is then written over it.
    for (let y = 0; y < height; y++) this.compiled.row(y);
    const view = (address: number, channels: number): Uint8Array =>
      space.bytes.subarray(address, address + channels * width * height);
    const alpha = this.alpha ? view(this.alpha, 1) : undefined;
    return { width, height, rgb: view(this.rgb, 3), alpha };
  }

  private readonly bareRow = kernel([Int], (y) =>
    each(0, this.canvas.width, BLOCK, (x) => {
      const levels = this.poolAt(x, y).map((level) => level.add(this.ditherAt(y)));
      packLevels(levels).store(y.mul(this.canvas.width).add(x).mul(3), this.at.bare);
    }),
  );

  private readonly row = kernel([Int], (y) => {
    const { width, addresses } = this.canvas;
    const { columns } = this.backdrop;
    const phase = y.and(BLOCK - 1);
    const part = Floats.splat(phase).add(0.5).div(BLOCK);
    const corners = y.sub(phase).mul(columns);
    each(0, width, BLOCK, (x) => {
      const at = y.mul(width).add(x);
      const masks = Ints.load(at.mul(4), addresses.masks);
      const [upper, lower] = [0, 4 * columns].map((row) =>
        Floats.load(corners.add(x), this.at.shadow + row),
      );
      const write = (levels: Floats[]): void => packLevels(levels).store(at.mul(3), this.rgb);
      const cells = (): Floats[] =>
        Floats.transpose(
          range(BLOCK).map((i) => Floats.load(at.mul(16), addresses.light + 16 * i)),
        );
      const block = (channels: Floats[]): Block => {
        const ends = upper.mix(lower, part);
        const shade = ends.x.mix(ends.y, Floats.of(...range(BLOCK).map((i) => (i + 0.5) / BLOCK)));
        const [red, green, blue, cover] = channels.map((lanes) => lanes.andNot(masks.eq(0)));
        return { lights: [red, green, blue], cover, shade, lines: loadShares(at, this.at.lines) };
      };
      if (this.alpha) return write(this.overNothing(block(cells()), y, at, this.alpha));
      // Most blocks are bare, shaded floor, or wholly covered.
      const withCells = (): void => {
        const channels = cells();
        when(
          channels[3].gt(OPAQUE).and(masks).all(),
          () => write(levelsOf(channels.slice(0, 3))),
          () => write(this.overBackdrop(block(channels), x, y)),
        );
      };
      const withNone = (): void =>
        when(
          upper.or(lower, Bytes.loadLow(4, at, this.at.lines)).any(),
          () =>
            write(
              this.backdropAt(block(cells()), x, y).map((level) => level.add(this.ditherAt(y))),
            ),
          () => Bytes.load(at.mul(3), this.at.bare).store(at.mul(3), this.rgb),
        );
      when(masks.any(), withCells, withNone);
    });
  });

  /** What is added to the levels of a block in a row. It hides the steps of a dark gradient. */
  private ditherAt(y: Int): Floats {
    return Floats.load(y.and(3).mul(16), this.at.dither);
  }

  /** The levels of a bare block. */
  private poolAt(x: Int, y: Int): Floats[] {
    const { background, gains } = this.backdrop;
    const pool = Floats.loadSplat(y.mul(4), this.at.down).mul(
      Floats.load(x.mul(4), this.at.across),
    );
    return range(3).map((i) => pool.mul(gains[i]).add(background[i]));
  }

  private backdropAt({ shade, lines }: Block, x: Int, y: Int): Floats[] {
    return this.poolAt(x, y).map((bare, i) =>
      bare.mul(shade.mul(SHADOW_TINT[i]).complement()).mix(this.ink[i], lines),
    );
  }

  private overBackdrop(block: Block, x: Int, y: Int): Floats[] {
    const { lights, cover } = block;
    const behind = this.backdropAt(block, x, y);
    const free = cover.complement();
    const levels = levelsOf(lights.map((light, i) => light.add(free.mul(lightOf(behind[i])))));
    // The fitted curves do not quite undo each other, so a pixel with nothing on it skips them.
    const isBare = cover.or(...lights).eq(0);
    const dither = this.ditherAt(y).andNot(cover.gt(OPAQUE));
    return levels.map((level, i) => isBare.select(behind[i], level).add(dither));
  }

  /** With no background, only the cells and the lines have colour. The shadow is black, and adds to the alpha. */
  private overNothing(
    { lights, cover, shade, lines }: Block,
    y: Int,
    at: Int,
    alpha: number,
  ): Floats[] {
    const free = cover.complement();
    const unshaded = shade.mul(SHADOW_TINT[2]).complement();
    const opacity = free.mul(lines.complement(), unshaded).complement();
    const levels = opacity
      .mul(255)
      .add(this.ditherAt(y).and(opacity.gt(0), opacity.lt(OPAQUE)))
      .round();
    Bytes.pack(levels, levels, levels, levels).storeLow(4, at, alpha);
    return levelsOf(lights.map((light) => light.div(cover))).map((level, i) =>
      cover.mul(level.clamp(0, 255)).add(free.mul(lines, this.ink[i])).div(opacity).clamp(0, 255),
    );
  }
}
