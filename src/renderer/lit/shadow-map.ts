/**
 * What the sun sees. Each texel is a ray, named by where it meets the plane z = 0, and holds the
 * height at which it first meets a voxel.
 */
import { type Point, range } from '../../engine/shape.js';
import { FULL } from '../../slicer/slice.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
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
  floats,
  gather,
  int,
  ints,
  load,
  loadSplat,
  reorder,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import { SIDES } from './sides.js';
import type { Extent, Volume } from './volume.js';

export const UNSHADED = -1e9;
const MAX_TEXELS = 2 ** 22;
/** The tangent of the sun's apparent radius. */
const SUN_SIZE = 0.075;
/** A ray that leant by less than this would never cross a wall's plane. */
const LEAST_LEAN = 1e-3;

/** Points that fill a disc evenly, the same in every frame: x and y of each. */
const spiral = (count: number): number[] =>
  range(2 * count).map(
    (i) =>
      Math.sqrt(((i >> 1) + 0.5) / count) * Math.cos(2.39996 * (i >> 1) - ((i & 1) * Math.PI) / 2),
  );
/** Large faces would show the steps between few samples, and small ones are many. */
const SAMPLES = [
  [0, 7],
  [5, 12],
  [24, 72],
].map(([search, filter]) => ({ search: spiral(search), filter: spiral(filter) }));

const SETTINGS = [
  // These have x, y, x and y in their lanes.
  'lean',
  'corner',
  'size',
  'density',
  'heights',
  'lastTexel',
  // The bytes from a voxel to its neighbour towards the sun, along each axis.
  'sunward',
  // The addresses at which the search's samples start, the filter's start, and those end.
  'samples',
  'sampleShare',
] as const;

const { add, sub, mul, div, min, max, abs, floor, less, clamp, fromInts, toInts } = floats;

export class ShadowMap {
  /** The address of the texels. */
  heights = 0;
  width = 0;
  height = 0;
  /** Texels to a voxel, and where texel 0 lies. */
  density = 1;
  left = 0;
  top = 0;
  /** How far a ray to the sun moves along x and y as it rises by one. */
  leanX = 0;
  leanY = 0;
  private readonly settings: Table<(typeof SETTINGS)[number]>;
  /** How a side's own height changes from one ray to the next, which must not shade it. */
  private readonly sides: Table<'riseU' | 'riseV'>;
  private readonly compiled: Exports;

  constructor(
    private readonly space: Workspace,
    private readonly volume: Volume,
  ) {
    this.settings = space.table(SETTINGS);
    this.sides = space.table(['riseU', 'riseV'], SIDES.length);
    this.compiled = space.compile({ drawChunk: this.drawChunk });
  }

  /** `tall` is the height of the volume's window, and `detail` the texels wanted to a voxel. */
  draw(sun: Point, tall: number, detail: number): void {
    const { space, volume } = this;
    const [nx, ny] = volume.slice.shape;
    const [leanX, leanY] = [sun[0] / sun[2], sun[1] / sun[2]].map((lean) =>
      Math.abs(lean) < LEAST_LEAN ? LEAST_LEAN : lean,
    );
    const wide = nx + Math.abs(leanX) * tall + 4;
    const deep = ny + Math.abs(leanY) * tall + 4;
    const density = Math.min(detail, Math.sqrt(MAX_TEXELS / (wide * deep)));
    const [left, top] = [leanX, leanY].map((lean) => Math.min(0, -lean * tall) - 2);
    const [width, height] = [wide, deep].map((side) => Math.ceil(side * density));
    const heights = space.reserve(4 * width * height);
    Object.assign(this, { heights, width, height, density, left, top, leanX, leanY });
    space.floats.fill(UNSHADED, heights / 4, heights / 4 + width * height);
    const { search, filter } = SAMPLES[density < 3.5 ? 0 : density < 12 ? 1 : 2];
    const samples = space.copy(Float32Array.of(...search, ...filter));
    this.settings.set({
      lean: [leanX, leanY, leanX, leanY],
      corner: [left, top, left, top],
      size: [width, height, width, height],
      density,
      heights: whole(heights),
      lastTexel: Math.min(width * height, MAX_TEXELS) - 1,
      sunward: whole(
        ...[leanX, leanY, 1].map((lean, axis) => Math.sign(lean) * volume.strides[axis]),
      ),
      samples: whole(
        ...[0, search.length, search.length + filter.length].map((i) => samples + 4 * i),
      ),
      sampleShare: 2 / filter.length,
    });
    SIDES.forEach(({ axis }, side) => {
      const [riseU, riseV] = [leanX, leanY].map((lean, i) =>
        i === axis ? -1 / (lean * density) : 0,
      );
      this.sides.set({ riseU, riseV }, side);
    });
    volume.eachChunk(this.compiled.drawChunk);
  }

  /** The share of the sun that is seen from each of four points on one of the `SIDES`. */
  sunlight(point: Local[], side: Local): Local {
    const { density, heights, lastTexel, samples, sampleShare, ...pairs } = this.settings.get();
    const [lean, corner, size] = [pairs.lean, pairs.corner, pairs.size].map(vector);
    const [u, v] = range(2).map((i) =>
      vector(mul(sub(point[i], mul(spread(lean, i), point[2]), spread(corner, i)), density)),
    );
    const { riseU, riseV } = this.sides.get(int.mul(side, this.sides.rowBytes));
    const base = vector(add(point[2], 0.03));
    const width = vector(spread(size, 0));
    /** Visits how far above the face each ray in a disc first meets a voxel. */
    const eachGap = (list: number, radius: Local, visit: (gap: Local) => void): void =>
      each(ints.lane(samples, list), ints.lane(samples, list + 1), 8, (sample) => {
        const [column, row] = [u, v].map((x, i) =>
          vector(floor(add(x, mul(radius, loadSplat(sample, 4 * i))))),
        );
        const texel = toInts(clamp(add(mul(row, width), column), 0, lastTexel));
        const met = gather(vector(ints.add(ints.shiftLeft(texel, 2), heights)));
        const rise = add(mul(riseU, add(sub(column, u), 0.5)), mul(riseV, add(sub(row, v), 0.5)));
        visit(vector(sub(met, add(base, rise))));
      });
    const radius = vector(add(mul(density, 0.35), 0.4));
    const blockers = vector(ints.of(-1));
    onlyIf(int.ne(ints.lane(samples, 0), ints.lane(samples, 1)), () => {
      const gaps = vector(floats.of(0));
      set(blockers, ints.of(0));
      eachGap(0, vector(mul(radius, 1.25)), (gap) => {
        set(gaps, add(gaps, max(gap, 0)));
        set(blockers, ints.sub(blockers, less(0, gap)));
      });
      // A shadow is softer the farther it has fallen.
      const softness = add(0.07, div(mul(gaps, SUN_SIZE), max(fromInts(blockers), 1)));
      set(radius, max(1.1, mul(density, min(0.75, softness))));
    });
    const shaded = vector(ints.of(0));
    onlyIf(ints.any(blockers), () =>
      eachGap(1, radius, (gap) => set(shaded, ints.sub(shaded, less(0, gap)))),
    );
    return vector(sub(1, mul(fromInts(ints.without(shaded, ints.eq(blockers, 0))), sampleShare)));
  }

  private readonly drawChunk: Kernel = {
    params: [I32, I32, I32],
    write: (...chunk) => {
      const sunward = range(3).map((axis) => integer(ints.lane(this.settings.get().sunward, axis)));
      this.volume.eachVoxel(chunk, (voxel) => {
        const covers = int.and(
          FULL,
          ...sunward.map((step) => int.load(int.add(voxel.address, step))),
        );
        onlyIf(int.ne(covers, FULL), () => this.drawBox(voxel));
      });
    },
  };

  private drawBox(box: Extent): void {
    const [middle, rise] = [box.middle, box.reach].map((lanes) => vector(spread(lanes, 2)));
    const half = vector(spread(box.reach, 0));
    const { lean, corner, size, density, heights } = this.settings.get();
    const place = vector(sub(reorder(box.middle, 0, 1, 0, 1), corner));
    const reach = mul(add(half, mul(abs(lean), rise)), floats.of(-1, -1, 1, 1));
    const ends = vector(
      toInts(clamp(mul(add(sub(place, mul(lean, middle)), reach), density), 0, size)),
    );
    const [left, top, right, bottom] = range(4).map((lane) => integer(ints.lane(ends, lane)));
    // A ray passes the middle of two opposite faces at one height, and is between them for `span` either side.
    const span = vector(div(half, abs(lean)));
    const slope = vector(div(-1, mul(density, lean)));
    const pass = vector(div(sub(place, div(add(fromInts(ends), 0.5), density)), lean));
    const firstX = vector(add(spread(pass, 0), mul(spread(slope, 0), floats.of(0, 1, 2, 3))));
    const passY = vector(spread(pass, 1));
    const width = integer(int.mul(ints.lane(toInts(size)), 4));
    const start = integer(int.add(ints.lane(heights), int.mul(top, width), int.mul(left, 4)));
    const [spanX, spanY] = range(2).map((lane) => vector(spread(span, lane)));
    const stepX = vector(mul(spread(slope, 0), 4));
    each(top, bottom, 1, () => {
      const ceiling = vector(min(add(passY, spanY), add(middle, rise)));
      const ground = vector(max(sub(passY, spanY), sub(middle, rise)));
      const passX = vector(firstX);
      each(start, int.add(start, int.mul(int.sub(right, left), 4)), 16, (at) => {
        const hit = vector(min(add(passX, spanX), ceiling));
        const before = vector(load(at));
        emit(store(at, 0, blend(less(max(ground, sub(passX, spanX), before), hit), hit, before)));
        set(passX, add(passX, stepX));
      });
      set(passY, add(passY, spread(slope, 1)));
      bump(start, width);
    });
  }
}
