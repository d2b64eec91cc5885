/** Draws the faces of a volume that look towards the eye, nearest voxel first. */
import { type Point, range } from '../../engine/shape.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import { FULL, type VoxelSlice } from '../../slicer/slice.js';
import { type Exports, I32, type Local, V128 } from '../../engine/wasm/assembler.js';
import {
  emit,
  integer,
  invoke,
  type Kernel,
  loop,
  onlyIf,
  set,
  vector,
} from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  gather,
  int,
  ints,
  loadSplat,
  reorder,
  spread,
} from '../../engine/wasm/operators.js';
import type { Table } from '../../engine/wasm/workspace.js';
import type { Colours } from './colours.js';
import type { Eye, Placing } from './eye.js';
import { FaceShader } from './face-shader.js';
import { Floor, type FloorShadow } from './floor.js';
import { SIDES } from './sides.js';
import { type Extent, Volume, type Voxel } from './volume.js';

const CAMERA = [
  // These have x, y and z in their lanes.
  'target',
  'position',
  // What a step along each axis adds to a point's view: across and down in pixels, before perspective; to the
  // number that perspective divides those by; and to its depth in the subject.
  'x',
  'y',
  'z',
  // Where the target falls on the canvas, as x, y, x and y.
  'centre',
] as const;
/** The view of the target itself. */
const TARGET = [0, 0, 1, 0.5];

const { add, sub, mul, div, abs, less, clamp } = floats;

export class Voxels {
  private readonly volume: Volume;
  private readonly shader: FaceShader;
  private readonly floor: Floor;
  private readonly camera: Table<(typeof CAMERA)[number]>;
  /** For each side and axis, -1 for each corner that is at the voxel's high end. */
  private readonly sides: Table<'x' | 'y' | 'z'>;
  private readonly compiled: Exports;

  constructor(
    private readonly canvas: CoverageCanvas,
    colours: Colours,
  ) {
    const { space } = canvas;
    this.volume = new Volume(space);
    const shader = (this.shader = new FaceShader(canvas, this.volume, colours));
    this.floor = new Floor(space);
    this.camera = space.table(CAMERA);
    this.sides = space.table(['x', 'y', 'z'], SIDES.length);
    SIDES.forEach(({ corners }, side) => {
      const [x, y, z] = corners.map((ends) => Int32Array.from(ends, (end) => -end));
      this.sides.set({ x, y, z }, side);
    });
    this.compiled = space.compile({
      drawChunk: this.drawChunk,
      drawFace: this.drawFace,
      shade: shader.shade,
      fullness: shader.occlusion.fullness,
    });
  }

  /** `tall` is the height of the volume's window. It gives the shadow on the floor, if there is one. */
  draw(
    slice: VoxelSlice,
    tall: number,
    sun: Point,
    { eye, clip, level }: Placing,
  ): FloorShadow | undefined {
    const { canvas, volume, shader } = this;
    return canvas.space.briefly(() => {
      volume.load(slice, eye.position);
      shader.prepare(tall, eye, sun);
      canvas.clipTo(clip);
      this.look(eye);
      volume.eachChunk(this.compiled.drawChunk);
      return level === undefined
        ? undefined
        : this.floor.shadowOf(shader, slice.shape, tall, level);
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

  private readonly drawChunk: Kernel = {
    params: [I32, I32, I32],
    write: (...chunk) => {
      const { box, isAhead } = this.viewOf(this.volume.extentOf(chunk));
      const everywhere = floats.of(0, 0, this.canvas.width, this.canvas.height);
      this.canvas.kernels.unlessHidden(blend(isAhead, box, everywhere), () =>
        this.volume.eachVoxel(chunk, (voxel) => this.drawVoxel(voxel)),
      );
    },
  };

  /** The pixels that a box may cover, which hold only if it is all ahead of the eye, and its depth in the subject. */
  private viewOf({ middle, reach }: Extent): Record<'box' | 'isAhead' | 'depth', Expression> {
    const { target, centre, ...camera } = this.camera.get();
    const steps = [camera.x, camera.y, camera.z].map(vector);
    const offset = vector(sub(middle, target));
    const view = vector(
      add(floats.of(...TARGET), ...steps.map((step, axis) => mul(step, spread(offset, axis)))),
    );
    const span = vector(add(...steps.map((step, axis) => mul(abs(step), spread(reach, axis)))));
    const closest = vector(sub(spread(view, 2), spread(span, 2)));
    const seen = vector(div(reorder(view, 0, 1, 0, 1), spread(view, 2)));
    const wide = div(add(reorder(span, 0, 1, 0, 1), mul(abs(seen), spread(span, 2))), closest);
    return {
      box: add(centre, seen, mul(wide, floats.of(-1, -1, 1, 1))),
      isAhead: less(0.02, closest),
      depth: clamp(spread(view, 3), 0, 1),
    };
  }

  private drawVoxel(voxel: Voxel): void {
    const { place, address, middle, reach } = voxel;
    const { position } = this.camera.get();
    const [low, high] = [sub, add].map((move) => vector(move(middle, reach)));
    const [below, above] = [less(position, low), less(high, position)].map(vector);
    // A whole voxel's face is buried if the next voxel towards the eye is whole too.
    const towards = ints.mul(ints.sub(below, above), this.volume.settings.get().strides);
    const next = gather(vector(ints.add(ints.splat(address), towards)));
    const buried = ints.eq(ints.and(next, loadSplat(address), FULL), FULL);
    const axes = integer(int.and(ints.bitmask(ints.without(ints.or(below, above), buried)), 7));
    const { box, isAhead, depth } = this.viewOf(voxel);
    onlyIf(int.and(axes, ints.lane(isAhead)), () =>
      this.canvas.kernels.unlessHidden(box, () => {
        const ways = integer(ints.bitmask(above));
        loop(() => {
          const axis = integer(int.trailingZeros(axes));
          const side = int.add(axis, axis, int.and(int.shiftRight(ways, axis), 1));
          emit(invoke(this.drawFace, side, place, depth, low, high));
          set(axes, int.and(axes, int.sub(axes, 1)));
          return axes;
        });
      }),
    );
  }

  /** Draws one of the `SIDES` of a voxel, whose box runs from `low` to `high`. */
  private readonly drawFace: Kernel = {
    params: [I32, V128, V128, V128, V128],
    write: (side, place, depth, low, high) => {
      const camera = this.camera.get();
      const [target, centre, ...steps] = [
        camera.target,
        camera.centre,
        camera.x,
        camera.y,
        camera.z,
      ].map(vector);
      const corners = Object.values(this.sides.get(int.mul(side, this.sides.rowBytes))).map(
        (isHigh, axis) => vector(blend(isHigh, spread(high, axis), spread(low, axis))),
      );
      const offsets = corners.map((ends, axis) => vector(sub(ends, spread(target, axis))));
      const viewOf = (lane: number): Expression =>
        add(...offsets.map((offset, axis) => mul(offset, spread(steps[axis], lane))));
      const growth = vector(div(1, add(viewOf(2), 1)));
      const [xs, ys] = range(2).map((i): Local =>
        vector(add(spread(centre, i), mul(viewOf(i), growth))),
      );
      this.canvas.kernels.fill(xs, ys, () =>
        emit(
          invoke(
            this.shader.shade,
            side,
            place,
            depth,
            spread(vector(sub(high, low)), 2),
            ...corners,
          ),
        ),
      );
    },
  };
}
