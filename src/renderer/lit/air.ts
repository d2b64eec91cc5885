/**
 * Lays what is in the air over the light of the cells: the glow of bright ones, and a transparent layer such as
 * the ghost. Each is a vector for a pixel: its light, and how much of what is behind it hides.
 */
import { range } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  when,
} from '../../engine/wasm/dialect.js';
import type { CoverageCanvas } from '../raster/quads.js';
import type { Rect } from '../raster/draw.js';

/** The glow is found on a grid with about this many texels to the picture's shorter side. */
const TEXELS = 100;
/** It is blurred this many times, each twice as widely, and each blur gives this share of it. */
const BLURS = 4;
const SHARE = 0.27;
/** No blur reaches across this many texels, from the end of one row to the start of the next. */
const MARGIN = 2 ** (BLURS + 1);
/** There is less air before a cell than before the backdrop, so the cell keeps its shading. */
const BEFORE_CELLS = 0.18;
/** An sRGB level is taken as the square root of its light, less this. */
const TOE = 0.04;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

export class Air {
  /** Pixels to a texel, and the texels in a row. */
  private readonly block: number;
  private readonly columns: number;
  private readonly bytes: number;
  /** Addresses. `source` is the light that cells give. */
  private readonly at: Record<'source' | 'glow' | 'gain', number>;
  private readonly kernels;

  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly isClear: boolean,
  ) {
    const { space, width, height } = canvas;
    const block = (this.block = Math.max(1, Math.round(Math.min(width, height) / TEXELS)));
    this.columns = Math.ceil(width / block) + MARGIN;
    this.bytes = 16 * this.columns * (Math.ceil(height / block) + 2);
    const [source, glow, gain] = [this.bytes, this.bytes, 4].map((bytes) => space.reserve(bytes));
    this.at = { source, glow, gain };
    this.kernels = space.compile({ gather: this.gather, gain: this.gain, lay: this.lay });
  }

  /** `strength` is the glow's, from 0 to 1. The transparent layer has an address, and an area in which it lies. */
  add(strength: number, layer = 0, area = NOWHERE): void {
    const { block, canvas } = this;
    this.view(this.at.glow).fill(0);
    if (strength > 0) this.spreadGlow(strength);
    const { x, y: top, width, height } = strength > 0 ? { ...NOWHERE, ...canvas } : area;
    forEachRow(height, (row) => {
      const y = top + row;
      const texel = 16 * (this.columns * Math.floor(y / block) + Math.floor(x / block));
      const across = y >= area.y && y < area.y + area.height ? area.width : 0;
      this.kernels.lay(y, x - (x % block), x + width, texel, y % block, layer, area.x, across);
    });
  }

  private view(address: number, bytes = this.bytes): Float32Array {
    return this.canvas.space.floats.subarray(address / 4, (address + bytes) / 4);
  }

  private spreadGlow(strength: number): void {
    const { at, block, columns, kernels } = this;
    const source = this.view(at.source).fill(0);
    forEachRow(this.canvas.height, (y) => kernels.gather(y, 16 * columns * Math.round(y / block)));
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

  /** Lays the air on part of a row, which lies `down` pixels below a row of texels. The layer is `across` pixels from `start`. */
  private readonly lay = kernel(
    [Int, Int, Int, Int, Int, Int, Int, Int],
    (y, left, right, texel, down, layer, start, across) => {
      const { block, at } = this;
      const { width, addresses } = this.canvas;
      const part = Floats.splat(down).div(block);
      const texelAt = (offset: number): Floats =>
        Floats.load(texel, offset).mix(Floats.load(texel, offset + 16 * this.columns), part);
      each(left, right, block, (first) => {
        const glow = variable(texelAt(at.glow));
        const slope = texelAt(at.glow + 16)
          .sub(glow)
          .div(block);
        each(first, first.add(block).min(right), 1, (x) => {
          const pixel = y.mul(width).add(x);
          const isBare = Ints.loadSplat(pixel.mul(4), addresses.masks).eq(0);
          const behind = Floats.load(pixel.mul(16), addresses.light).andNot(isBare);
          const air = variable(glow.mul(behind.w.mul(1 - BEFORE_CELLS).complement()));
          when(x.sub(start).below(across), () =>
            air.set(air.add(Floats.load(layer.add(pixel.mul(16))))),
          );
          when(air.w.gt(2e-5).lane(), () => {
            this.over(air, behind).store(pixel.mul(16), addresses.light);
            Int.of(-1).store(pixel.mul(4), addresses.masks);
          });
          glow.set(glow.add(slope));
        });
        texel.advance(16);
      });
    },
  );

  /** The layers were added in no order, so the air has their mean colour, and hides as they would together. */
  private over(air: Floats, behind: Floats): Floats {
    const thickness = air.w.mul(air.w.mul(0.5).add(1));
    const share = thickness.div(thickness.add(1));
    // A viewer blends a clear picture in sRGB, which needs more cover.
    const asLevel = share
      .mul(1 + 2 * TOE)
      .add(TOE ** 2)
      .sqrt()
      .sub(TOE);
    return behind.mix(air.div(air.w), this.isClear ? asLevel.mix(share, behind.w) : share);
  }
}
