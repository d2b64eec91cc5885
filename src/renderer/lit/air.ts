/**
 * Lays what is in the air over a resolved picture: the glow of bright cells, and a transparent layer such as
 * the ghost. Each is a vector for a pixel: its light, and how much of what is behind it hides.
 */
import { range } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import { Bytes, each, Floats, Int, Ints, kernel } from '../../engine/wasm/dialect.js';
import { LANE_NUMBERS, variable, when } from '../../engine/wasm/dialect.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Rect } from '../raster/draw.js';
import type { Image } from '../raster/image.js';
import { ditherIn, LEVEL, loadShares, packLevels, storeShares } from './resolve.js';

/** The glow is found on a grid with about this many texels to the picture's shorter side. */
const TEXELS = 100;
/** It is blurred this many times, each twice as widely, and each blur gives this share of it. */
const BLURS = 4;
const SHARE = 0.43;
/** No blur reaches across this many texels, from the end of one row to the start of the next. */
const MARGIN = 2 ** (BLURS + 1);
/** There is less air before a cell than before the backdrop, so the cell keeps its shading. */
const BEFORE_CELLS = 0.125;
/** Light is taken as the square of a level plus this, which is near enough to sRGB and needs no table. */
const TOE = 0.04;
const BLACK = TOE ** 2;
const SPAN = (1 + TOE) ** 2 - BLACK;

export class Air {
  /** Pixels to a texel, and the texels in a row. */
  private readonly block: number;
  private readonly columns: number;
  private readonly bytes: number;
  /** Addresses. `source` is the light that cells give, and `row` one row of all that is in the air. */
  private readonly at: Record<'source' | 'glow' | 'row' | 'gain', number>;
  private readonly ditherAt: (y: Int) => Floats;
  private readonly kernels;

  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly isClear: boolean,
  ) {
    const { space, width, height } = canvas;
    const block = (this.block = Math.max(1, Math.round(Math.min(width, height) / TEXELS)));
    this.columns = Math.ceil(width / block) + MARGIN;
    this.bytes = 16 * this.columns * (Math.ceil(height / block) + 2);
    this.ditherAt = ditherIn(canvas);
    this.at = {
      source: space.reserve(this.bytes),
      glow: space.reserve(this.bytes),
      row: space.reserve(16 * (width + block + 4)),
      gain: space.reserve(4),
    };
    const { gather, gain, spreadRow, addLayer, lay } = this;
    this.kernels = space.compile({ gather, gain, spreadRow, addLayer, lay });
  }

  /** `strength` is the glow's, from 0 to 1. The transparent layer has an address, and an area in which it lies. */
  add({ width, height, rgb, alpha }: Image, strength: number, layer = 0, area?: Rect): void {
    const { block, kernels } = this;
    if (strength > 0) this.spreadGlow(strength);
    for (let y = 0; y < height; y++) {
      const isLayered = area !== undefined && y >= area.y && y < area.y + area.height;
      if (strength > 0) kernels.spreadRow(y, 16 * this.columns * Math.floor(y / block), y % block);
      else if (isLayered) this.view(this.at.row, 16 * (width + 4)).fill(0);
      else continue;
      if (isLayered) kernels.addLayer(layer + 16 * y * width, area.x, area.x + area.width);
      kernels.lay(y, rgb.byteOffset + 3 * y * width, (alpha?.byteOffset ?? 0) + y * width);
    }
  }

  private view(address: number, bytes = this.bytes): Float32Array {
    return this.canvas.space.floats.subarray(address / 4, (address + bytes) / 4);
  }

  private spreadGlow(strength: number): void {
    const { at, block, columns, kernels } = this;
    const source = this.view(at.source).fill(0);
    this.view(at.glow).fill(0);
    for (let y = 0; y < this.canvas.height; y++)
      kernels.gather(y, 16 * columns * Math.round(y / block));
    this.view(at.gain, 4).fill((strength * SHARE) / block ** 2);
    for (const i of range(BLURS)) {
      blur(source, [4 << i, (4 * columns) << i]);
      kernels.gain();
    }
  }

  /** A cell glows by its brightness, and more for a pure colour than for white, which would only fog the picture. */
  private readonly gather = kernel([Int, Int], (y, texel) => {
    const { width, addresses } = this.canvas;
    const left = variable((this.block + 1) >> 1);
    each(y.mul(width), y.add(1).mul(width), 1, (pixel) => {
      when(Int.load(pixel.mul(4), addresses.masks), () => {
        const light = Floats.load(pixel.mul(16), addresses.light);
        const [red, green, blue] = light.lanes;
        const most = red.max(green, blue);
        const purity = most.mul(2.2).sub(red.min(green, blue).mul(1.9));
        light.swizzle('xyzW', most).mul(purity).addTo(texel, this.at.source);
      });
      left.advance(-1);
      when(left.not(), () => {
        left.set(this.block);
        texel.advance(16);
      });
    });
  });

  private readonly gain = kernel([], () => {
    const { source, glow, gain } = this.at;
    each(0, this.bytes, 16, (at) =>
      Floats.load(at, source).mul(Floats.loadSplat(gain)).addTo(at, glow),
    );
  });

  /** Fills the row with the glow that lies `down` pixels below a row of texels. */
  private readonly spreadRow = kernel([Int, Int, Int], (y, texel, down) => {
    const { block, at } = this;
    const { width, addresses } = this.canvas;
    const part = Floats.splat(down).div(block);
    const texelAt = (offset: number): Floats =>
      Floats.load(texel, offset).mix(Floats.load(texel, offset + 16 * this.columns), part);
    const row = y.mul(width);
    each(0, width, block, (first) => {
      const glow = variable(texelAt(at.glow));
      const rise = texelAt(at.glow + 16).sub(glow);
      const slope = rise.div(block);
      each(first, first.add(block), 1, (x) => {
        const pixel = row.add(x);
        const isBare = Ints.loadSplat(pixel.mul(4), addresses.masks).eq(0);
        const cover = Floats.loadSplat(pixel.mul(16), addresses.light + 12).andNot(isBare);
        glow.mul(cover.mul(1 - BEFORE_CELLS).complement()).store(x.mul(16), at.row);
        glow.set(glow.add(slope));
      });
      texel.advance(16);
    });
  });

  private readonly addLayer = kernel([Int, Int, Int], (layer, left, right) =>
    each(left.mul(16), right.mul(16), 16, (at) =>
      Floats.load(layer.add(at)).addTo(at, this.at.row),
    ),
  );

  /** Lays the row over the picture's. Here a vector is one channel of four pixels. */
  private readonly lay = kernel([Int, Int, Int], (y, rgb, alpha) => {
    const { width } = this.canvas;
    const dither = this.ditherAt(y);
    each(0, width, 4, (x) => {
      const four = range(4).map((i) => Floats.load(x.mul(16), this.at.row + 16 * i));
      const [red, green, blue, hidden] = Floats.transpose(four);
      // The last block of a row may run into the next, which it must leave as it is.
      const depth = hidden.and(Ints.splat(x).add(LANE_NUMBERS).lt(width));
      when(depth.gt(2e-5).any(), () => {
        // The layers were added in no order, so the air has their mean colour, and hides as they would together.
        const thickness = depth.mul(depth.mul(0.5).add(1));
        const own = thickness.div(thickness.add(1));
        const share = this.isClear ? uncover(alpha.add(x), own, dither) : own;
        const unit = share.mul(SPAN).div(depth.add(1e-12));
        const at = rgb.add(x.mul(3));
        const before = Bytes.load(at);
        const levels = [red, green, blue].map((light, channel) => {
          const bytes = before.pickBytes(
            range(16).map((i) => (i % 4 ? -1 : 3 * (i / 4) + channel)),
          );
          const level = bytes.as(Ints).toFloats().mul(LEVEL).add(TOE);
          const mixed = level.squared().mix(BLACK, share).add(light.mul(unit));
          return mixed.sqrt().sub(TOE).min(1).mul(255).add(dither);
        });
        const packed = packLevels(levels);
        packed.storeLow(8, at);
        packed.z.storeLow(4, at, 8);
      });
    });
  });
}

/**
 * Adds the air's cover to a clear picture's alpha, and gives the share that its colour then counts for.
 * A viewer blends in sRGB, which needs more cover.
 */
function uncover(alpha: Int, share: Floats, dither: Floats): Floats {
  const before = loadShares(alpha);
  const seen = share.mul(SPAN).add(BLACK).sqrt().sub(TOE).max(0);
  const after = before.mix(1, seen);
  storeShares(after.add(dither.mul(LEVEL)), alpha);
  return seen.div(after.add(1e-4)).mix(share, before);
}
