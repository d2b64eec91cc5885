/**
 * What the sun sees of a grid of voxels. Each texel is a ray, named by where it meets the plane z = 0,
 * and holds the height at which it first meets a voxel.
 */
import { type Point, range } from '../../engine/shape.js';
import {
  each,
  Floats,
  Int,
  Ints,
  kernel,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { FULL } from '../../slicer/slice.js';
import { FAR_BYTE, type SunMap } from './floor.js';
import { spiral, SUN_SIZE } from './lights.js';
import type { VoxelBox, VoxelGrid } from './voxel-grid.js';

const MAX_TEXELS = 2 ** 22;
/** A ray that leant by less than this would never cross a wall's plane. */
const LEAST_LEAN = 1e-3;
/** Large faces would show the steps between few samples, and small ones are many. */
const SAMPLES = [
  [0, 7],
  [5, 12],
  [24, 72],
].map(([search, filter]) => ({ search: spiral(search).flat(), filter: spiral(filter).flat() }));

const SETTINGS = {
  // How far a ray moves as it rises by one, where texel 0 lies, and the map's sides: each as x, y, x and y.
  lean: Floats,
  corner: Floats,
  size: Floats,
  // Texels to a voxel, their address, and the number of the last.
  density: Floats,
  heights: Ints,
  lastTexel: Floats,
  // The bytes from a voxel to its neighbour towards the sun, along each axis.
  sunward: Ints,
  // The addresses at which the search's samples start, the filter's start, and those end.
  samples: Ints,
  sampleShare: Floats,
};

export class ShadowMap {
  private readonly settings;
  /** How a side's own height changes from one ray to the next, across and down, which must not shade it. */
  private readonly sides;
  private readonly compiled;

  constructor(
    private readonly space: Workspace,
    private readonly grid: VoxelGrid,
  ) {
    this.settings = space.table(SETTINGS);
    this.sides = space.table({ rises: Floats }, CUBE_FACES.length);
    this.compiled = space.compile({ drawChunk: this.drawChunk });
  }

  /** `tall` is the height of the grid's window, and `detail` the texels wanted to a voxel. */
  draw(sun: Point, tall: number, detail: number): SunMap {
    const { space, grid } = this;
    const leans = [sun[0] / sun[2], sun[1] / sun[2]].map((lean) =>
      Math.abs(lean) < LEAST_LEAN ? LEAST_LEAN : lean,
    );
    const [wide, deep] = leans.map((lean, i) => grid.slice.shape[i] + Math.abs(lean) * tall + 4);
    const density = Math.min(detail, Math.sqrt(MAX_TEXELS / (wide * deep)));
    const corner = leans.map((lean) => Math.min(0, -lean * tall) - 2);
    const [width, height] = [wide, deep].map((side) => Math.ceil(side * density));
    const address = space.reserve(4 * width * height);
    space.bytes.fill(FAR_BYTE, address, address + 4 * width * height);
    const { search, filter } = SAMPLES[density < 3.5 ? 0 : density < 12 ? 1 : 2];
    const samples = space.copy(Float32Array.of(...search, ...filter));
    this.settings.set({
      lean: [...leans, ...leans],
      corner: [...corner, ...corner],
      size: [width, height, width, height],
      density,
      heights: address,
      lastTexel: Math.min(width * height, MAX_TEXELS) - 1,
      sunward: [...leans, 1].map((lean, axis) => Math.sign(lean) * grid.strides[axis]),
      samples: [0, search.length, search.length + filter.length].map((i) => samples + 4 * i),
      sampleShare: 2 / filter.length,
    });
    CUBE_FACES.forEach(({ axis }, side) =>
      this.sides.set({ rises: leans.map((x, i) => (i === axis ? -1 / (x * density) : 0)) }, side),
    );
    grid.eachChunk(this.compiled.drawChunk);
    const rayThrough = (point: Point): Point =>
      leans.map((lean, i) => (point[i] - lean * point[2] - corner[i]) * density);
    return { address, width, height, bytes: 4, density, rayThrough, heights: [1, 0, 0] };
  }

  /** The share of the sun that is seen from each of four points on one of the `CUBE_FACES`. */
  sunlight(point: Floats[], side: Int): Floats {
    const { lean, corner, size, density, heights, lastTexel, samples, sampleShare } =
      this.settings.row();
    const ray = range(2).map((i) =>
      point[i].sub(lean.spread(i).mul(point[2]), corner.spread(i)).mul(density),
    );
    const { rises } = this.sides.row(side);
    const base = point[2].add(0.03);
    /** Visits how far above the face each ray in a disc first meets a voxel. */
    const eachGap = (list: number, radius: Floats, visit: (gap: Floats) => void): void =>
      each(samples.lane(list), samples.lane(list + 1), 8, (sample) => {
        const near = ray.map((x, i) => x.add(radius.mul(Floats.loadSplat(sample, 4 * i))).floor());
        const texel = near[1].mul(size.x).add(near[0]).clamp(0, lastTexel).round();
        const met = Floats.gather(texel.shl(2).add(heights));
        const offsets = near.map((x, i) => x.sub(ray[i]).add(0.5));
        visit(met.sub(base.add(Floats.dot(offsets, rises.lanes))));
      });
    const radius = variable(density.mul(0.35).add(0.4));
    const blockers = variable(Ints.of(-1));
    when(samples.lane(0).ne(samples.lane(1)), () => {
      const gaps = variable(Floats.of(0));
      blockers.set(0);
      eachGap(0, radius.mul(1.25), (gap) => {
        gaps.set(gaps.add(gap.max(0)));
        blockers.set(blockers.sub(gap.gt(0)));
      });
      // A shadow is softer the farther it has fallen.
      const softness = gaps.mul(SUN_SIZE).div(blockers.toFloats().max(1)).add(0.07);
      radius.set(density.mul(softness.min(0.75)).max(1.1));
    });
    const shaded = variable(Ints.of(0));
    when(blockers.any(), () => eachGap(1, radius, (gap) => shaded.set(shaded.sub(gap.gt(0)))));
    return shaded.andNot(blockers.eq(0)).toFloats().mul(sampleShare).complement();
  }

  private readonly drawChunk = kernel([Int, Int, Int], (...chunk) => {
    const sunward = range(3).map((axis) => this.settings.row().sunward.lane(axis));
    this.grid.eachVoxel(chunk, (voxel) => {
      const covers = Int.of(FULL).and(...sunward.map((step) => Int.load(voxel.address.add(step))));
      when(covers.ne(FULL), () => this.drawBox(voxel));
    });
  });

  private drawBox({ middle, reach }: VoxelBox): void {
    const { lean, corner, size, density, heights } = this.settings.row();
    const place = middle.swizzle('xyxy').sub(corner);
    const spread = reach.x.add(lean.abs().mul(reach.z)).mul(Floats.of(-1, -1, 1, 1));
    const ends = place.sub(lean.mul(middle.z)).add(spread).mul(density).clamp(0, size).round();
    const [left, top, right, bottom] = range(4).map((lane) => ends.lane(lane));
    // A ray passes the middle of two opposite faces at one height, and is between them for `span` either side.
    const [spanX, spanY] = reach.x.div(lean.abs()).lanes;
    const slope = density.mul(lean).reciprocal(-1);
    const pass = place.sub(ends.toFloats().add(0.5).div(density)).div(lean);
    const firstX = pass.x.add(slope.x.mul(Floats.of(0, 1, 2, 3)));
    const passY = variable(pass.y);
    const width = size.round().lane().mul(4);
    const start = variable(heights.lane().add(top.mul(width), left.mul(4)));
    const stepX = slope.x.mul(4);
    each(top, bottom, 1, () => {
      const ceiling = passY.add(spanY).min(middle.z.add(reach.z));
      const ground = passY.sub(spanY).max(middle.z.sub(reach.z));
      const passX = variable(firstX);
      each(start, start.add(right.sub(left).mul(4)), 16, (at) => {
        const hit = passX.add(spanX).min(ceiling);
        const before = Floats.load(at);
        ground.max(passX.sub(spanX), before).lt(hit).select(hit, before).store(at);
        passX.set(passX.add(stepX));
      });
      passY.set(passY.add(slope.y));
      start.advance(width);
    });
  }
}
