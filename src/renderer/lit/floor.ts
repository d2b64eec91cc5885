/** The shadow on the floor: the sun's, softer the farther it has fallen, and the sky's, straight below. */
import { range, type Shape } from '../../engine/shape.js';
import { type Exports, I32 } from '../../engine/wasm/assembler.js';
import { bump, each, emit, integer, type Kernel, set, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  gather,
  int,
  ints,
  load,
  loadSplat,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { forEachRow, type Table, type Workspace } from '../../engine/wasm/workspace.js';
import type { FaceShader } from './face-shader.js';
import { UNSHADED } from './shadow-map.js';

/** The shadow is found on a grid of about this many texels to a side. */
const TEXELS = 100;
/**
 * Shadows are sorted by the height that they fall from, into this many degrees of blur. Those are the
 * first lanes of a texel, and the last is the sky's shadow.
 */
const BANDS = 3;
const SUN_SHARE = 0.52;
const SKY_SHARE = 0.5;

const SETTINGS = [
  // The floor's height, the bands to a unit of height above it, and a ray's share of a texel.
  'level',
  'bands',
  'ray',
  // A box reaches `reach` bytes each way along the line, and has a `part` of the next texel out.
  'reach',
  'part',
  'share',
] as const;

const { add, sub, mul, min, max, abs, less, clamp } = floats;

export interface FloorShadow {
  /** The share of the light that is lost at a point of the floor. */
  at(x: number, y: number): number;
}

export class Floor {
  private readonly settings: Table<(typeof SETTINGS)[number]>;
  private readonly compiled: Exports;

  constructor(private readonly space: Workspace) {
    this.settings = space.table(SETTINGS);
    this.compiled = space.compile({ sort: this.sort, blur: this.blur, blend: this.blend });
  }

  /** `level` is the floor's height, and `tall` that of the volume's window. */
  shadowOf(
    { shadows: map, occlusion }: FaceShader,
    [nx, ny]: Shape,
    tall: number,
    level: number,
  ): FloorShadow {
    const { space, compiled } = this;
    const stride = Math.max(1, Math.round(Math.max(map.width, map.height) / TEXELS));
    const density = map.density / stride;
    const drop = tall - level;
    const pad = Math.ceil((0.28 * Math.max(drop, 3) + Math.abs(level)) * density);
    const [width, height] = [map.width, map.height].map(
      (side) => Math.ceil(side / stride) + 2 * pad,
    );
    const left = map.left + map.leanX * level - pad / density;
    const top = map.top + map.leanY * level - pad / density;
    const texels = space.zeros(16 * width * height);

    this.settings.set({ level, bands: (BANDS - 1) / drop, ray: 1 / stride ** 2 });
    forEachRow(map.height, (row) => {
      const start = texels + 16 * ((pad + Math.floor(row / stride)) * width + pad);
      compiled.sort(map.heights + 4 * row * map.width, 4 * map.width, 4 * stride, start);
    });
    forEachRow(height, (row) => {
      const y = Math.floor(top + (row + 0.5) / density);
      const sky = texels / 4 + 4 * row * width + BANDS;
      for (let column = 0; y >= 0 && y < ny && column < width; column++) {
        const x = Math.floor(left + (column + 0.5) / density);
        if (x >= 0 && x < nx)
          space.floats[sky + 4 * column] = 1 - 1 / (1 + 0.5 * occlusion.above(x, y));
      }
    });
    const radii = [
      ...range(BANDS).map((i) => 0.2 + (0.07 * drop * i) / (BANDS - 1)),
      0.13 * Math.max(drop, 3),
    ];
    this.blurAll(
      texels,
      width,
      height,
      radii.map((radius) => Math.max(0.6, radius * density)),
    );
    const shades = space.reserve(4 * width * height);
    compiled.blend(texels, shades, 4 * width * height);
    const shade = space.floats.slice(shades / 4, shades / 4 + width * height);
    return new ShadowGrid(shade, width, height, density, left, top);
  }

  /** Two box blurs along each axis. A radius need not be whole, so it can grow without a jump. */
  private blurAll(texels: number, width: number, height: number, radii: number[]): void {
    this.settings.set({
      reach: Int32Array.from(radii, (radius) => 16 * Math.floor(radius)),
      part: radii.map((radius) => radius % 1),
      share: radii.map((radius) => 1 / (2 * radius + 1)),
    });
    const margin = 16 * (Math.floor(Math.max(...radii)) + 1);
    for (const [lines, length, between, step] of [
      [height, width, width, 1],
      [width, height, 1, width],
    ]) {
      const line = this.space.reserve(16 * length + 2 * margin + 16) + margin + 16;
      forEachRow(2 * lines, (pass) => {
        const start = texels + 16 * (pass >> 1) * between;
        this.compiled.blur(start, 16 * step, line, 16 * length, margin);
      });
    }
  }

  /** Adds a row of the shadow map to a row of texels, with `stride` bytes of it to each. */
  private readonly sort: Kernel = {
    params: [I32, I32, I32, I32],
    write: (start, bytes, stride, texel) => {
      const { level, bands, ray } = this.settings.get();
      const end = integer(int.add(start, bytes));
      each(start, end, stride, (first) => {
        const sum = vector(floats.of(0));
        const next = int.add(first, stride);
        each(first, int.choose(int.less(0, int.sub(end, next)), next, end), 4, (at) => {
          const height = vector(loadSplat(at));
          const band = clamp(mul(sub(height, level), bands), 0, BANDS - 1);
          const shares = max(sub(1, abs(sub(band, floats.of(...range(BANDS), -1)))), 0);
          set(sum, add(sum, ints.and(shares, less(UNSHADED, height))));
        });
        emit(store(texel, 0, add(load(texel), mul(sum, ray))));
        bump(texel, 16);
      });
    },
  };

  /** Blurs the texels that are `step` bytes apart, from their running sums. Those go in `line`, which has margins. */
  private readonly blur: Kernel = {
    params: [I32, I32, I32, I32, I32],
    write: (start, step, line, bytes, margin) => {
      const { reach, part, share } = this.settings.get();
      const end = integer(int.add(line, bytes));
      const sum = vector(floats.of(0));
      const texel = integer(start);
      each(int.sub(line, margin, 16), line, 16, (at) => emit(store(at, 0, sum)));
      each(line, end, 16, (at) => {
        set(sum, add(sum, load(texel)));
        emit(store(at, 0, sum));
        bump(texel, step);
      });
      each(end, int.add(end, margin), 16, (at) => emit(store(at, 0, sum)));
      const first = ints.add(ints.splat(line), ints.of(0, 4, 8, 12));
      const ahead = vector(ints.add(first, reach));
      const behind = vector(ints.sub(first, reach, 32));
      const [inner, outer] = [gather(ahead), gather(behind)].map(vector);
      each(line, end, 16, () => {
        const [nextInner, nextOuter] = [gather(ahead, 16), gather(behind, 16)].map(vector);
        const box = floats.mix(vector(sub(inner, nextOuter)), sub(nextInner, outer), part);
        emit(store(start, 0, mul(box, share)));
        set(inner, nextInner);
        set(outer, nextOuter);
        for (const ends of [ahead, behind]) set(ends, ints.add(ends, 16));
        bump(start, step);
      });
    },
  };

  /** Turns texels into the share of the light that each loses. */
  private readonly blend: Kernel = {
    params: [I32, I32, I32],
    write: (texel, shades, bytes) =>
      each(shades, int.add(shades, bytes), 4, (at) => {
        const lanes = vector(load(texel));
        const kept = (lost: Expression, share: number): Expression => sub(1, mul(lost, share));
        const sun = min(1, add(...range(BANDS).map((band) => spread(lanes, band))));
        emit(
          storeLane(
            at,
            0,
            sub(1, mul(kept(sun, SUN_SHARE), kept(spread(lanes, BANDS), SKY_SHARE))),
          ),
        );
        bump(texel, 16);
      }),
  };
}

class ShadowGrid implements FloorShadow {
  /** `density` is the texels to a voxel, and `left` and `top` are where texel 0 lies on the floor. */
  constructor(
    private readonly shade: Float32Array,
    private readonly width: number,
    private readonly height: number,
    private readonly density: number,
    private readonly left: number,
    private readonly top: number,
  ) {}

  at(x: number, y: number): number {
    const { shade, width } = this;
    const u = (x - this.left) * this.density - 0.5;
    const v = (y - this.top) * this.density - 0.5;
    if (!(u >= 0 && v >= 0 && u < width - 1 && v < this.height - 1)) return 0;
    const i = (v | 0) * width + (u | 0);
    const near = shade[i] + (u - (u | 0)) * (shade[i + 1] - shade[i]);
    const far = shade[i + width] + (u - (u | 0)) * (shade[i + width + 1] - shade[i + width]);
    return near + (v - (v | 0)) * (far - near);
  }
}
