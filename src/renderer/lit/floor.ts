/** The shadow on the floor: the sun's, softer the farther it has fallen, and the sky's, straight below. */
import { type Box, type Point, range } from '../../engine/shape.js';
import { each, Floats, forEachRow, Int, Ints, kernel } from '../../engine/wasm/dialect.js';
import { variable, type Workspace } from '../../engine/wasm/dialect.js';
import { floorShade } from './lights.js';

/** The depth, in a sun's map, of a ray that meets nothing. */
export const FAR = -1e30;
/** The shadow is found on a grid of at most this many texels to a side, and a margin. */
const TEXELS = 112;
/**
 * Shadows are sorted by the height that they fall from, into this many degrees of blur. Those are the
 * first lanes of a texel, and the last is the sky's shadow.
 */
const BANDS = 3;
/** For each of eight columns of a texel, the row of its sample. */
const SAMPLE_ROWS = [2, 5, 0, 3, 6, 1, 4, 7];

/** What the sun sees: for each of a grid of rays, a float that says how near the sun it first meets a cell. */
export interface SunMap {
  readonly address: number;
  readonly width: number;
  readonly height: number;
  /** From one ray's float to the next, and the rays to a cell. */
  readonly bytes: number;
  readonly density: number;
  /** The column and the row of the ray through a point. */
  rayThrough(point: Point): Point;
  /** The height of what a ray meets is its float times the first of these, plus its row times the second, plus the third. */
  readonly heights: Point;
}

/** What casts a shadow. */
export interface Caster {
  /** It lies within this. */
  readonly box: Box;
  readonly sun: Point;
  readonly map: SunMap;
  /** How many cells thick it is over a point of the floor. */
  above(x: number, y: number): number;
}

export interface FloorShadow {
  /** The share of the light that is lost at a point of the floor. */
  at(x: number, y: number): number;
}

export class Floor {
  private readonly map;
  /** A box of the blur reaches `reach` bytes each way along its line, and has a `part` of the next texel out. */
  private readonly boxes;
  private readonly compiled;

  constructor(private readonly space: Workspace) {
    this.map = space.table({
      // The first texel's ray, and the steps to the next across and down: each a column and a row of the map.
      first: Floats,
      across: Floats,
      down: Floats,
      size: Floats,
      address: Ints,
      bytes: Ints,
      // As `SunMap.heights`, for the band.
      bands: Floats,
    });
    this.boxes = space.table({ reach: Ints, part: Floats, share: Floats });
    this.compiled = space.compile({ sample: this.sample, blur: this.blur, blend: this.blend });
  }

  /** `level` is the floor's height. */
  shadowOf({ box: { low, high }, sun, map, above }: Caster, level: number): FloorShadow {
    const { space, compiled } = this;
    const drop = Math.max(high[2] - level, 1e-3);
    const fallen = range(2).map((axis) => (-drop * sun[axis]) / sun[2]);
    const sides = fallen.map((far, axis) => high[axis] - low[axis] + Math.abs(far));
    const density = Math.min(map.density, TEXELS / Math.max(...sides));
    const pad = Math.ceil(0.28 * Math.max(drop, 3) * density) + 2;
    const [width, height] = sides.map((side) => Math.ceil(side * density) + 2 * pad);
    const [left, top] = fallen.map((far, axis) => low[axis] + Math.min(0, far) - pad / density);
    const [first, ...next] = [0, 1, 2].map((step) =>
      map.rayThrough([
        left + (pad + +(step === 1)) / density,
        top + +(step === 2) / density,
        level,
      ]),
    );
    const [across, down] = next.map((ray) => ray.map((x, i) => x - first[i]));
    const bands = map.heights.map((x, i) => ((i < 2 ? x : x - level) * (BANDS - 1)) / drop);
    const { address, bytes } = map;
    this.map.set({ first, across, down, size: [map.width, map.height], address, bytes, bands });
    return space.briefly(() => {
      const texels = space.zeros(16 * width * height);
      forEachRow(height - 2 * pad, (i) => {
        const row = texels + 16 * (pad + i) * width;
        compiled.sample(row + 16 * pad, row + 16 * (width - pad), pad + i);
        const y = top + (pad + i + 0.5) / density;
        for (let column = pad; y >= low[1] && y < high[1] && column < width - pad; column++) {
          const x = left + (column + 0.5) / density;
          if (x >= low[0] && x < high[0])
            space.floats[row / 4 + 4 * column + BANDS] = 1 - 1 / (1 + 0.5 * above(x, y));
        }
      });
      const radii = range(BANDS).map((i) => 0.2 + (0.07 * drop * i) / (BANDS - 1));
      radii.push(0.13 * Math.max(drop, 3));
      const inTexels = radii.map((radius) => Math.max(0.6, radius * density));
      this.blurAll(texels, width, height, inTexels);
      compiled.blend(texels, 4 * width * height);
      const shade = space.floats.slice(texels / 4, texels / 4 + width * height);
      return new ShadowGrid(shade, width, height, density, left, top);
    });
  }

  /** Two box blurs along each axis. A radius need not be whole, so it can grow without a jump. */
  private blurAll(texels: number, width: number, height: number, radii: number[]): void {
    this.boxes.set({
      reach: radii.map((radius) => 16 * Math.floor(radius)),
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

  /** Finds, for each texel of a row, the share of its rays that are stopped in each band. */
  private readonly sample = kernel([Int, Int, Int], (start, end, y) => {
    const { first, across, down, size, address, bytes, bands } = this.map.row();
    const corner = variable(first.add(down.mul(Floats.splat(y))));
    each(start, end, 16, (texel) => {
      const shares = [0, 4].map((half) => {
        const within = [range(8), SAMPLE_ROWS].map((all) =>
          Floats.of(...all.slice(half, half + 4).map((i) => (i + 0.5) / 8)),
        );
        const offsets = range(2).map((i) => Floats.dot(within, [across.spread(i), down.spread(i)]));
        const [column, row] = offsets.map((offset, i) => corner.spread(i).add(offset).floor());
        const isOnMap = column.gt(-1).and(row.gt(-1), column.lt(size.x), row.lt(size.y));
        const ray = row.mul(size.x).add(column).round().and(isOnMap);
        const met = Floats.gather(ray.mul(bytes).add(address));
        const height = Floats.dot([met, row], bands.lanes).add(bands.z);
        const band = height.clamp(0, BANDS - 1);
        const isShaded = met.gt(FAR / 2).and(isOnMap);
        return range(BANDS).map((i) => band.sub(i).abs().complement().max(0).and(isShaded));
      });
      const sums = shares[0].map((share, i) => share.add(shares[1][i]));
      const totals = Floats.sum(Floats.transpose([...sums, Floats.of(0)]));
      totals.mul(1 / 8).store(texel);
      corner.set(corner.add(across));
    });
  });

  /** Blurs the texels that are `step` bytes apart, from their running sums. Those go in `line`, which has margins. */
  private readonly blur = kernel([Int, Int, Int, Int, Int], (start, step, line, bytes, margin) => {
    const { reach, part, share } = this.boxes.row();
    const end = line.add(bytes);
    const sum = variable(Floats.of(0));
    const texel = variable(start);
    each(line.sub(margin, 16), line, 16, (at) => sum.store(at));
    each(line, end, 16, (at) => {
      sum.set(sum.add(Floats.load(texel)));
      sum.store(at);
      texel.advance(step);
    });
    each(end, end.add(margin), 16, (at) => sum.store(at));
    const first = Ints.splat(line).add(Ints.of(0, 4, 8, 12));
    const ends = [first.add(reach), first.sub(reach, 32)].map((lanes) => variable(lanes));
    const [inner, outer] = ends.map((lanes) => variable(Floats.gather(lanes)));
    each(line, end, 16, () => {
      const [nextInner, nextOuter] = ends.map((lanes) => Floats.gather(lanes, 16));
      inner.sub(nextOuter).mix(nextInner.sub(outer), part).mul(share).store(start);
      inner.set(nextInner);
      outer.set(nextOuter);
      for (const lanes of ends) lanes.set(lanes.add(16));
      start.advance(step);
    });
  });

  /** Turns texels into the share of the light that each loses, in place, a float to each. */
  private readonly blend = kernel([Int, Int], (texels, bytes) =>
    each(0, bytes, 16, (at) => {
      const four = range(4).map((i) => Floats.load(texels.add(at.mul(4)), 16 * i));
      const lanes = Floats.transpose(four);
      floorShade(Floats.sum(lanes.slice(0, BANDS)).min(1), lanes[BANDS]).store(texels.add(at));
    }),
  );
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
