/** Draws the faces of a grid of voxels that look towards the eye, nearest voxel first. */
import { type Point, range } from '../../engine/shape.js';
import { Floats, Int, Ints, kernel, loop, variable, when } from '../../engine/wasm/dialect.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { FULL, type VoxelSlice } from '../../slicer/slice.js';
import type { CoverageCanvas, OnWon } from '../raster/quads.js';
import type { Colours } from './colours.js';
import type { Eye, Placing } from './eye.js';
import { FaceShader } from './face-shader.js';
import { Floor, type FloorShadow } from './floor.js';
import { type Voxel, type VoxelBox, VoxelGrid } from './voxel-grid.js';

const CAMERA = {
  // These have x, y and z in their lanes.
  target: Floats,
  position: Floats,
  // What a step along each axis adds to a point's view: across and down in pixels, before perspective; to the
  // number that perspective divides those by; and to its depth in the subject.
  x: Floats,
  y: Floats,
  z: Floats,
  // Where the target falls on the canvas, as x, y, x and y.
  centre: Floats,
};
/** The view of the target itself. */
const TARGET = Floats.of(0, 0, 1, 0.5);

export class Voxels {
  private readonly grid: VoxelGrid;
  private readonly shader: FaceShader;
  private readonly floor: Floor;
  private readonly camera;
  /** For each side and axis, -1 for each corner that is at the voxel's high end. */
  private readonly sides;
  private readonly compiled;

  constructor(
    private readonly canvas: CoverageCanvas,
    colours: Colours,
    /** Gives a way to keep the depth of a voxel that has this middle, if something is to be drawn behind it. */
    private readonly depthKeeper?: (middle: Floats) => OnWon,
  ) {
    const { space } = canvas;
    this.grid = new VoxelGrid(space);
    const { shade, occlusion } = (this.shader = new FaceShader(canvas, this.grid, colours));
    this.floor = new Floor(space);
    this.camera = space.table(CAMERA);
    this.sides = space.table({ x: Ints, y: Ints, z: Ints }, CUBE_FACES.length);
    CUBE_FACES.forEach(({ corners }, side) => {
      const [x, y, z] = range(3).map((axis) => corners.map((bits) => -((bits >> axis) & 1)));
      this.sides.set({ x, y, z }, side);
    });
    const { drawChunk, drawFace } = this;
    this.compiled = space.compile({ drawChunk, drawFace, shade, occupancy: occlusion.occupancy });
  }

  /** `tall` is the height of the grid's window. It gives the shadow on the floor, if there is one. */
  draw(slice: VoxelSlice, tall: number, sun: Point, placing: Placing): FloorShadow | undefined {
    const { canvas, grid, shader } = this;
    const { eye, clip, level } = placing;
    return canvas.space.briefly(() => {
      grid.load(slice, eye.position);
      const map = shader.prepare(tall, eye, sun);
      canvas.clipTo(clip);
      this.look(eye);
      grid.eachChunk(this.compiled.drawChunk);
      if (level === undefined) return undefined;
      const box = { low: [0, 0, 0], high: slice.shape.with(2, tall) };
      return this.floor.shadowOf({ box, sun, map, body: shader.occlusion }, level);
    });
  }

  private look({ framing, right, down, towards, position }: Eye): void {
    const { target, centre, scale, perspective, reach } = framing;
    const [x, y, z] = towards.map((nearness, axis) => [
      scale * right[axis],
      scale * down[axis],
      -perspective * nearness,
      -nearness / (2 * reach),
    ]);
    this.camera.set({ target, position, x, y, z, centre: [...centre, ...centre] });
  }

  private readonly drawChunk = kernel([Int, Int, Int], (...chunk) => {
    const { quads, width, height } = this.canvas;
    const { box, isAhead } = this.viewOf(this.grid.boxOf(chunk));
    quads.unlessHidden(isAhead.select(box, Floats.of(0, 0, width, height)), () =>
      this.grid.eachVoxel(chunk, (voxel) => this.drawVoxel(voxel)),
    );
  });

  /** The pixels that a box may cover, which hold only if it is all ahead of the eye, and its depth in the subject. */
  private viewOf({ middle, reach }: VoxelBox): { box: Floats; isAhead: Ints; depth: Floats } {
    const { target, centre, x, y, z } = this.camera.row();
    const view = TARGET.add(Floats.dot([x, y, z], middle.sub(target).lanes));
    const span = Floats.dot([x.abs(), y.abs(), z.abs()], reach.lanes);
    const closest = view.z.sub(span.z);
    const seen = view.swizzle('xyxy').div(view.z);
    const wide = span.swizzle('xyxy').add(seen.abs().mul(span.z)).div(closest);
    const box = centre.add(seen, wide.mul(Floats.of(-1, -1, 1, 1)));
    return { box, isAhead: closest.gt(0.02), depth: view.w.clamp(0, 1) };
  }

  private drawVoxel(voxel: Voxel): void {
    const { place, address, middle, reach } = voxel;
    const { position } = this.camera.row();
    const low = middle.sub(reach);
    const high = middle.add(reach);
    const below = position.lt(low);
    const above = position.gt(high);
    // A whole voxel's face is buried if the next voxel towards the eye is whole too.
    const towards = below.sub(above).mul(this.grid.settings.row().strides);
    const next = Ints.gather(Ints.splat(address).add(towards));
    const buried = next.and(Ints.loadSplat(address), FULL).eq(FULL);
    const axes = variable(below.or(above).andNot(buried).bitmask().and(0b111));
    const { box, isAhead, depth } = this.viewOf(voxel);
    when(axes.and(isAhead.lane()), () =>
      this.canvas.quads.unlessHidden(box, () => {
        const ways = above.bitmask();
        loop(() => {
          const axis = axes.trailingZeros();
          this.drawFace(axis.add(axis, ways.shr(axis).and(1)), place, depth, low, high);
          axes.set(axes.and(axes.sub(1)));
          return axes;
        });
      }),
    );
  }

  /** Draws one of the `CUBE_FACES` of a voxel, whose box runs from `low` to `high`. */
  private readonly drawFace = kernel(
    [Int, Ints, Floats, Floats, Floats],
    (side, place, depth, low, high) => {
      const { target, centre, ...camera } = this.camera.row();
      const [x, y, z] = Object.values(this.sides.row(side)).map((isHigh, axis) =>
        isHigh.select(high.spread(axis), low.spread(axis)),
      );
      const offsets = [x, y, z].map((ends, axis) => ends.sub(target.spread(axis)));
      const steps = [camera.x, camera.y, camera.z];
      const viewOf = (lane: number): Floats =>
        Floats.sum(offsets.map((offset, axis) => offset.mul(steps[axis].spread(lane))));
      const growth = viewOf(2).add(1).reciprocal();
      const [xs, ys] = range(2).map((i) => centre.spread(i).add(viewOf(i).mul(growth)));
      const shade = (): void => this.shader.shade(side, place, depth, high.sub(low).z, x, y, z);
      this.canvas.quads.fill(xs, ys, shade, this.depthKeeper?.(low.mix(high, 0.5)));
    },
  );
}
