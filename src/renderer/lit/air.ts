/**
 * Lays what is in the air over a developed picture: the glow of bright cells, and a veil such as the
 * ghost. Each is a vector for a pixel: its light, and how much of what is behind it hides.
 */
import { range } from '../../engine/shape.js';
import { DITHER } from '../raster/colour.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Rect } from '../raster/draw.js';
import type { Image } from '../raster/image.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  bump,
  each,
  emit,
  integer,
  type Kernel,
  onlyIf,
  set,
  vector,
} from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  loadWord,
  pick,
  pickBytes,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';

const { add, sub, mul, div, min, max, sqrt, mix, less, fromInts, toInts } = floats;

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
const SPAN = (1 + TOE) ** 2 - TOE ** 2;

export class Air {
  /** Pixels to a texel, and the texels in a row. */
  private readonly block: number;
  private readonly columns: number;
  private readonly bytes: number;
  /** Addresses. `source` is the light that cells give, and `row` one row of all that is in the air. */
  private readonly at: Record<'source' | 'glow' | 'row' | 'dither' | 'gain', number>;
  private readonly kernels: Exports;

  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly isClear: boolean,
  ) {
    const { space, width, height } = canvas;
    const block = (this.block = Math.max(1, Math.round(Math.min(width, height) / TEXELS)));
    this.columns = Math.ceil(width / block) + MARGIN;
    this.bytes = 16 * this.columns * (Math.ceil(height / block) + 2);
    this.at = {
      source: space.reserve(this.bytes),
      glow: space.reserve(this.bytes),
      row: space.reserve(16 * (width + block + 4)),
      dither: space.copy(Float32Array.from(DITHER, (rank) => rank / 256 - 0.5)),
      gain: space.reserve(4),
    };
    const { gather, gain, spreadRow, addVeil, lay } = this;
    this.kernels = space.compile({ gather, gain, spreadRow, addVeil, lay });
  }

  /** `strength` is the glow's, from 0 to 1. The veil has an address, and an area in which it lies. */
  add({ width, height, rgb, alpha }: Image, strength: number, veil = 0, area?: Rect): void {
    const { block, kernels } = this;
    if (strength > 0) this.spreadGlow(strength);
    for (let y = 0; y < height; y++) {
      const isVeiled = area !== undefined && y >= area.y && y < area.y + area.height;
      if (strength > 0) kernels.spreadRow(y, 16 * this.columns * Math.floor(y / block), y % block);
      else if (isVeiled) this.view(this.at.row, 16 * (width + 4)).fill(0);
      else continue;
      if (isVeiled) kernels.addVeil(veil + 16 * y * width, area.x, area.x + area.width);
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
  private readonly gather: Kernel = {
    params: [I32, I32],
    write: (y, texel) => {
      const { width, kernels } = this.canvas;
      const left = integer((this.block + 1) >> 1);
      each(int.mul(y, width), int.mul(int.add(y, 1), width), 1, (pixel) => {
        onlyIf(int.load(int.mul(pixel, 4), kernels.masks), () => {
          const light = vector(load(int.mul(pixel, 16), kernels.light));
          const channels = range(3).map((i) => vector(spread(light, i)));
          const most = vector(max(...channels));
          const given = mul(
            pick(light, most, [0, 1, 2, 4]),
            sub(mul(most, 2.2), mul(min(...channels), 1.9)),
          );
          emit(store(texel, this.at.source, add(load(texel, this.at.source), given)));
        });
        bump(left, -1);
        onlyIf(int.not(left), () => {
          set(left, int.of(this.block));
          bump(texel, 16);
        });
      });
    },
  };

  private readonly gain: Kernel = {
    params: [],
    write: () => {
      const { source, glow, gain } = this.at;
      each(0, this.bytes, 16, (at) =>
        emit(store(at, glow, add(load(at, glow), mul(load(at, source), loadSplat(gain))))),
      );
    },
  };

  /** Fills the row with the glow that lies `down` pixels below a row of texels. */
  private readonly spreadRow: Kernel = {
    params: [I32, I32, I32],
    write: (y, texel, down) => {
      const { block, at } = this;
      const { width, kernels } = this.canvas;
      const part = vector(div(fromInts(ints.splat(down)), block));
      const texelAt = (offset: number): Expression =>
        mix(load(texel, at.glow + offset), load(texel, at.glow + 16 * this.columns + offset), part);
      const masks = integer(int.mul(y, 4 * width));
      each(0, width, block, (first) => {
        const glow = vector(texelAt(0));
        const slope = vector(mul(sub(texelAt(16), glow), 1 / block));
        each(first, int.add(first, block), 1, (x) => {
          const isBare = ints.eq(loadSplat(int.add(masks, int.mul(x, 4)), kernels.masks), 0);
          emit(store(int.mul(x, 16), at.row, blend(isBare, glow, mul(glow, BEFORE_CELLS))));
          set(glow, add(glow, slope));
        });
        bump(texel, 16);
      });
    },
  };

  private readonly addVeil: Kernel = {
    params: [I32, I32, I32],
    write: (veil, left, right) =>
      each(int.mul(left, 16), int.mul(right, 16), 16, (at) =>
        emit(store(at, this.at.row, add(load(at, this.at.row), load(int.add(veil, at))))),
      ),
  };

  /** Lays the row over the picture's. Here a vector is one channel of four pixels. */
  private readonly lay: Kernel = {
    params: [I32, I32, I32],
    write: (y, rgb, alpha) => {
      const { width } = this.canvas;
      const dither = vector(load(int.mul(int.and(y, 3), 16), this.at.dither));
      const bytesOf = (level: Expression): Expression =>
        toInts(add(mul(min(1, level), 255), dither));
      each(0, width, 4, (x) => {
        const [red, green, blue, hidden] = transposed(
          range(4).map((i) => vector(load(int.mul(x, 16), this.at.row + 16 * i))),
        );
        // The last block of a row may run into the next, which it must leave as it is.
        const isInRow = less(add(fromInts(ints.splat(x)), floats.of(0, 1, 2, 3)), width);
        const depth = vector(ints.and(hidden, isInRow));
        onlyIf(ints.any(less(2e-5, depth)), () => {
          // The layers were added in no order, so the air has their mean colour, and hides as they would together.
          const thickness = vector(mul(depth, add(1, mul(depth, 0.5))));
          const share = vector(div(thickness, add(thickness, 1)));
          if (this.isClear) this.uncover(integer(int.add(alpha, x)), share, bytesOf);
          const unit = vector(div(mul(share, SPAN), add(depth, 1e-12)));
          const at = integer(int.add(rgb, int.mul(x, 3)));
          const before = vector(load(at));
          const levels = [red, green, blue].map((light, channel) => {
            const bytes = pickBytes(
              before,
              range(16).map((i) => (i % 4 ? -1 : 3 * (i / 4) + channel)),
            );
            const level = vector(add(mul(fromInts(bytes), 1 / 255), TOE));
            const mixed = add(mix(vector(mul(level, level)), TOE ** 2, share), mul(light, unit));
            return ints.shiftLeft(bytesOf(sub(sqrt(mixed), TOE)), 8 * channel);
          });
          const packed = vector(
            pickBytes(
              ints.or(...levels),
              range(16).map((i) => (i < 12 ? i + Math.floor(i / 3) : -1)),
            ),
          );
          for (const lane of range(3)) emit(storeLane(at, 4 * lane, packed, lane));
        });
      });
    },
  };

  /** Adds the air's cover to a clear picture, where its colour then counts for more. A viewer blends in sRGB, which needs more cover. */
  private uncover(at: Local, share: Local, bytesOf: (level: Expression) => Expression): void {
    const before = vector(mul(fromInts(ints.fromBytes(loadWord(at))), 1 / 255));
    const seen = vector(max(0, sub(sqrt(add(mul(share, SPAN), TOE ** 2)), TOE)));
    const after = vector(mix(before, 1, seen));
    emit(
      storeLane(
        at,
        0,
        pickBytes(
          bytesOf(after),
          range(16).map((i) => 4 * (i % 4)),
        ),
      ),
    );
    set(share, mix(vector(div(seen, add(after, 1e-4))), share, before));
  }
}

function transposed([a, b, c, d]: readonly Local[]): Local[] {
  const halves = [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ].map((lanes) => [pick(a, b, lanes), pick(c, d, lanes)].map(vector));
  return halves.flatMap(([first, second]) =>
    [
      [0, 1, 4, 5],
      [2, 3, 6, 7],
    ].map((lanes) => vector(pick(first, second, lanes))),
  );
}
