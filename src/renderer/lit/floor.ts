/** The shadow on the floor: the sun's, softer the farther it has fallen, and the sky's, straight below. */
import { type Box, type Point, range } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { floorShade } from './lights.js';

/** The depth of a ray that meets nothing, about -2e30. Its four bytes are the same, since bytes are filled most quickly. */
export const FAR_BYTE = 0xf1;
export const [FAR] = new Float32Array(new Uint8Array(4).fill(FAR_BYTE).buffer);
/** The shadow is found on a grid of at most this many texels to a side, and a margin. */
const TEXELS = 112;
/** Shadows are sorted by the height that they fall from, into this many degrees of blur. Each has a plane of texels, and so has the sky's. */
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
  /** `above` says how many cells thick it is over a point of the floor. */
  readonly body: { above(x: number, y: number): number };
}

/** A grid of the shares of the light that the floor loses, with `density` texels to a cell. */
export interface FloorShadow {
  readonly shade: Float32Array;
  readonly width: number;
  readonly height: number;
  readonly density: number;
  /** Where its corner lies on the floor. */
  readonly left: number;
  readonly top: number;
}

export class Floor {
  private readonly map;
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
    this.compiled = space.compile({ sample: this.sample, blend: this.blend });
  }

  /** `level` is the floor's height. */
  shadowOf({ box: { low, high }, sun, map, body }: Caster, level: number): FloorShadow {
    const { space, compiled } = this;
    const drop = Math.max(high[2] - level, 1e-3);
    const fallen = range(2).map((axis) => (-drop * sun[axis]) / sun[2]);
    const sides = fallen.map((far, axis) => high[axis] - low[axis] + Math.abs(far));
    const density = Math.min(map.density, TEXELS / Math.max(...sides));
    const pad = Math.ceil(0.34 * Math.max(drop, 3) * density) + 2;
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
    const [from, to] = [low, high].map(([x]) => Math.ceil((x - left) * density - 0.5));
    return space.briefly(() => {
      const count = 4 * Math.ceil((width * height) / 4);
      const texels = space.zeros(4 * count * (BANDS + 1));
      const planes = range(BANDS + 1).map((i) =>
        space.floats.subarray(texels / 4 + i * count, texels / 4 + (i + 1) * count),
      );
      forEachRow(height - 2 * pad, (i) => {
        const row = (pad + i) * width;
        compiled.sample(
          texels + 4 * (row + pad),
          texels + 4 * (row + width - pad),
          pad + i,
          4 * count,
        );
        const y = top + (pad + i + 0.5) / density;
        const under = planes[BANDS].subarray(row + from, row + to);
        if (y >= low[1] && y < high[1])
          hideSky(under, body, left + (from + 0.5) / density, y, density);
      });
      const deviations = range(BANDS).map((i) => 0.2 + (0.06 * drop * i) / (BANDS - 1));
      deviations.push(0.11 * Math.max(drop, 3));
      planes.forEach((plane, i) => soften(plane, width, Math.max(0.85, deviations[i] * density)));
      compiled.blend(texels, 4 * count);
      return { shade: planes[0].slice(), width, height, density, left, top };
    });
  }

  /** Finds, for each texel of a row, the share of its rays that are stopped in each band. */
  private readonly sample = kernel([Int, Int, Int, Int], (start, end, y, plane) => {
    const { first, across, down, size, address, bytes, bands } = this.map.row();
    const corner = variable(first.add(down.mul(Floats.splat(y))));
    each(start, end, 4, (texel) => {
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
      for (const band of range(BANDS))
        shares[0][band]
          .add(shares[1][band])
          .total()
          .mul(1 / 8)
          .storeLow(4, texel.add(plane.mul(band)));
      corner.set(corner.add(across));
    });
  });

  /** Writes over the first plane the share of the light that each texel loses. */
  private readonly blend = kernel([Int, Int], (first, plane) =>
    each(first, first.add(plane), 16, (at) => {
      const planes = range(BANDS + 1).map((i) => Floats.load(at.add(plane.mul(i))));
      floorShade(Floats.sum(planes.slice(0, BANDS)).min(1), planes[BANDS]).store(at);
    }),
  );
}

/** Blurs by bells that are each twice as wide as the last. The widest counts only in part, so a deviation can grow without a jump. */
function soften(plane: Float32Array, width: number, deviation: number): void {
  for (let step = 1, left = deviation ** 2; left > 0; left -= step ** 2, step *= 2) {
    const part = Math.min(1, left / step ** 2) / 16;
    blur(plane, [step, step * width], [1 - 10 * part, 4 * part, part]);
  }
}

/** Writes the share of the sky that a body hides from each texel of a row, which starts at x and y. */
function hideSky(
  row: Float32Array,
  body: Caster['body'],
  x: number,
  y: number,
  density: number,
): void {
  for (let i = 0; i < row.length; i++) row[i] = 1 - 1 / (1 + 0.5 * body.above(x + i / density, y));
}
