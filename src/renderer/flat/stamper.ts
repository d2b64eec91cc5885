/**
 * In an orthographic view every voxel of one size is the same picture, its _sprite_. So that is drawn once,
 * and stamped from back to front. The sums are in doubles, so that every pixel is promised.
 */
import { range, type Shape, sum, volume } from '../../engine/shape.js';
import {
  Bytes,
  Double,
  each,
  Int,
  Ints,
  kernel,
  loop,
  variable,
  when,
} from '../../engine/wasm/dialect.js';
import { FULL, RAMP_END, VOXEL } from '../../slicer/slice.js';
import { type Basis, project } from '../camera.js';
import { DEPTH_BANDS } from '../hues.js';
import { cornersWithin, type Xy } from '../raster/draw.js';
import type { Surface } from '../raster/surface.js';
import { DEEPEST, type FlatPalette } from './palette.js';

/** How much of its colour the farthest voxel loses. */
const FOG = 0.84;

const AXIS = {
  side: Int,
  // The coordinate of its far end, 1 or -1 for the way from there, and the bytes to the next voxel that way.
  far: Int,
  way: Int,
  nearer: Int,
  // What a step along it adds on the screen, and what a step towards the viewer takes off the depth.
  across: Double,
  down: Double,
  fog: Double,
};
/** A sprite's `address` is 0 until it is first wanted. Its `box` is its left, top, right and bottom. */
const SPRITE = { address: Int, rowBytes: Int, box: Ints };
/** Where the volume's corner falls, the address of its voxels, and the corners of the area that may be drawn on. */
const VOLUME = { left: Double, top: Double, voxels: Int, low: Ints, high: Ints, isClipped: Int };

export class Stamper {
  private readonly axes;
  private readonly sprites;
  private readonly volume;
  /** The address of the palette's first index for each hue. */
  private readonly firsts: number;
  private readonly compiled;
  private spriteOf!: (size: number) => Sprite;

  /** `byDepth` is whether hue follows the distance from the viewer. */
  constructor(
    private readonly surface: Surface,
    private readonly palette: FlatPalette,
    private readonly byDepth: boolean,
  ) {
    const { space } = surface;
    this.axes = space.table(AXIS, 3);
    this.sprites = space.table(SPRITE, FULL + 1);
    this.volume = space.table(VOLUME);
    this.firsts = space.copy(palette.firsts);
    const { load, layer } = this;
    this.compiled = space.compile({ load, layer }, { load: this.loadSprite.bind(this) });
  }

  /** `spriteOf` gives the sprite of a voxel of each size. One that leaves the frame is drawn only if there is a clip. */
  draw(
    voxels: Int32Array,
    shape: Shape,
    basis: Basis,
    [left, top]: Xy,
    spriteOf: typeof this.spriteOf,
  ): void {
    const { space, clip, width, height } = this.surface;
    const { steps, nearness } = basis;
    // Fog depends on the place in the volume alone, so it is the same in every frame.
    const span = sum(shape.map((side, axis) => side * Math.abs(nearness[axis])));
    shape.forEach((side, axis) => {
      const way = nearness[axis] < 0 ? -1 : 1;
      const walk = {
        far: way < 0 ? side - 1 : 0,
        way,
        nearer: 4 * way * volume(shape.slice(0, axis)),
      };
      const [across, down] = steps[axis];
      this.axes.set({ side, ...walk, across, down, fog: Math.abs(nearness[axis]) / span }, axis);
    });
    this.spriteOf = spriteOf;
    for (let size = 0; size <= FULL; size++) this.sprites.set({ address: 0 }, size);
    space.briefly(() => {
      const address = space.copy(voxels.subarray(0, volume(shape)));
      const area = cornersWithin(clip ?? { x: 0, y: 0, width, height }, this.surface);
      this.volume.set({ ...area, left, top, voxels: address, isClipped: clip ? 1 : 0 });
      for (let k = 0; k < shape[2]; k++) this.compiled.layer(k);
    });
  }

  private loadSprite(size: number): void {
    const { left, top, width, height, faces, rowBytes } = this.spriteOf(size);
    const box = [left, top, left + width, top + height];
    this.sprites.set({ address: this.surface.space.copy(faces), rowBytes, box }, size);
  }

  private readonly load = kernel([Int]);

  /** Walking every axis from its far end to its near one puts each voxel after all that it hides. */
  private readonly layer = kernel([Int], (k) => {
    const axes = range(3).map((axis) => this.axes.row(axis));
    const [along, beside, above] = axes;
    const { left, top, voxels } = this.volume.row();
    const placeOf = (axis: number, steps: Int): Int =>
      axes[axis].far.add(axes[axis].way.mul(steps));
    const z = placeOf(2, k);
    each(0, beside.side, 1, (j) => {
      const y = placeOf(1, j);
      const row = voxels.add(z.mul(beside.side).add(y).mul(along.side, 4));
      const rowX = left.add(y.toDouble().mul(beside.across), z.toDouble().mul(above.across));
      const rowY = top.add(y.toDouble().mul(beside.down), z.toDouble().mul(above.down));
      const sunk = [Int.of(0), j, k].map((steps, axis) =>
        steps.toDouble().add(0.5).mul(axes[axis].fog),
      );
      const deepest = Double.of(1).sub(...sunk);
      const isInside = j.add(1).lt(beside.side).and(k.add(1).lt(above.side));
      this.eachFilled(row, (i) => {
        const x = placeOf(0, i);
        const at = row.add(x.mul(4));
        const hasNext = isInside.and(i.add(1).lt(along.side));
        const covers = axes.map(({ nearer }) => Int.load(at.add(nearer.mul(hasNext))));
        const sizes = Int.of(FULL).and(...covers);
        const isBuried = hasNext.and(sizes.eq(FULL));
        when(isBuried.not(), () => {
          const pixelOf = (start: Double, step: Double): Int =>
            start.add(x.toDouble().mul(step), 0.5).floor().toInt();
          const voxel = Int.load(at);
          const ink = this.inkOf(voxel, deepest.sub(i.toDouble().mul(along.fog)));
          this.stamp(
            voxel.field(VOXEL.size),
            pixelOf(rowX, along.across),
            pixelOf(rowY, along.down),
            ink,
          );
        });
      });
    });
  });

  /** Visits the steps from its far end at which a row has a voxel. They are found 32 at a time, with no branch. */
  private eachFilled(row: Int, visit: (steps: Int) => void): void {
    const { side, way } = this.axes.row(0);
    each(0, side, 32, (first) => {
      const count = side.sub(first).min(32);
      const start = row.add(way.gt(0).select(first, side.sub(first, count)).mul(4));
      const fours = range(8).map((i) => Ints.load(start, 16 * i).eq(0));
      const empty = Int.of(0).or(...fours.map((tests, i) => tests.bitmask().shl(4 * i)));
      const inRow = Int.of(-1).shr(Int.of(32).sub(count));
      const filled = variable(empty.xor(-1).and(inRow));
      when(filled, () =>
        loop(() => {
          const bit = way.gt(0).select(filled.trailingZeros(), filled.leadingZeros().xor(31));
          filled.set(filled.xor(Int.of(1).shl(bit)));
          visit(first.add(way.gt(0).select(bit, count.sub(1, bit))));
          return filled;
        }),
      );
    });
  }

  /** What `FlatPalette.index` gives for a voxel at a depth from 0 to 1 in the fog. */
  private inkOf(voxel: Int, depth: Double): Int {
    const { levels, faces } = this.palette;
    const own = voxel.field(VOXEL.hue);
    const place = depth.mul(1.6).sub(0.25).mul(DEPTH_BANDS).floor().toInt();
    const band = place.max(0).min(DEPTH_BANDS - 1);
    const hue = this.byDepth ? own.le(RAMP_END).select(band, own) : own;
    const fogged = Double.of(1).sub(depth.sub(0.3).div(0.7).max(0).mul(FOG));
    const faded = Double.of(1).sub(voxel.field(VOXEL.fade).toDouble().div(FULL));
    const sunk = Double.of(1).sub(fogged.mul(faded));
    const last = levels - 1;
    const level = sunk.div(DEEPEST).mul(last).add(0.5).toInt().min(last);
    return Int.load(hue.mul(4), this.firsts).add(level.mul(faces));
  }

  private stamp(size: Int, across: Int, down: Int, ink: Int): void {
    const { address, rowBytes, box } = this.sprites.row(size);
    const { low, high, isClipped } = this.volume.row();
    const { width, address: pixels } = this.surface;
    when(address.not(), () => this.load(size));
    const whole = box.add(Ints.splat(across).swizzle('xYxY', Ints.splat(down)));
    const part = whole.max(low).min(high);
    const [left, top, right, bottom] = range(4).map((i) => part.lane(i));
    const lost = part.sub(whole);
    when(isClipped.or(lost.any().not()), () => {
      const inks = Bytes.splat(ink);
      const length = rowBytes.read();
      const columns = right.sub(left);
      each(0, columns, 16, (x) => {
        const isWithin = Bytes.of(...range(16)).lt(Bytes.splat(columns.sub(x).min(16)));
        const first = address.add(lost.lane(1).mul(length), lost.lane(0), x);
        const to = variable(top.mul(width).add(left, x, pixels));
        each(first, first.add(bottom.sub(top).mul(length)), length, (from) => {
          const faces = Bytes.load(from);
          const target = Bytes.at(to);
          target.set(isWithin.andNot(faces.lt(0)).select(faces.add(inks), target));
          to.advance(width);
        });
      });
    });
  }
}

export interface Sprite {
  /** The box that it covers, from the screen position of its cell's corner. */
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** Each pixel's face, or `CLEAR`, in rows that are padded to whole vectors. */
  readonly faces: Uint8Array;
  readonly rowBytes: number;
}

const CLEAR = 0x80;
const TOP = 2;
const EDGE = 3;

/** A cube of `size` cells, in the middle of a cell, with lit edges `edge` pixels wide. */
export function makeSprite(basis: Basis, size: number, edge: number): Sprite {
  const centre = project(basis, [0, 0], [0.5, 0.5, 0.5]);
  const [halfWidth, halfHeight] = [0, 1].map(
    (i) => basis.steps.reduce((total, step) => total + Math.abs(step[i]) * size, 0) / 2,
  );
  const left = Math.floor(centre[0] - halfWidth);
  const top = Math.floor(centre[1] - halfHeight);
  const width = Math.ceil(centre[0] + halfWidth) - left;
  const height = Math.ceil(centre[1] + halfHeight) - top;
  const rowBytes = 16 * Math.ceil(width / 16);
  const faces = new Uint8Array(rowBytes * height).fill(CLEAR);
  const faceAt = faceFinder(basis, size, edge);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      faces[y * rowBytes + x] = faceAt(left + x + 0.5 - centre[0], top + y + 0.5 - centre[1]);
  }
  // A voxel that falls between pixel centres still shows, unless it has shrunk almost to nothing.
  if (size > 0.3 && faces.every((face) => face === CLEAR)) faces[0] = TOP;
  return { left, top, width, height, faces, rowBytes };
}

/** Gives the face at an offset from the cube's centre, or `CLEAR` outside it. */
function faceFinder(
  { steps, nearness }: Basis,
  size: number,
  edge: number,
): (x: number, y: number) => number {
  // From the corner nearest the viewer, each face is spanned by the two other axes, running away.
  const away = steps.map((step, axis) =>
    step.map((value) => value * size * (nearness[axis] < 0 ? 1 : -1)),
  );
  const [cornerX, cornerY] = [0, 1].map((i) => -(away[0][i] + away[1][i] + away[2][i]) / 2);
  // A voxel off the pixel lattice is placed to the nearest pixel, and would leave cracks if exact.
  const slack = size === 1 && !steps.flat().every(Number.isInteger) ? 0.35 : 1e-6;
  const faces = [
    [2, 0, 1],
    [0, 1, 2],
    [1, 0, 2],
  ].map(([face, i, j]) => {
    const a = away[i];
    const b = away[j];
    const area = a[0] * b[1] - a[1] * b[0];
    return {
      face,
      a,
      b,
      area,
      across: [b, a].map((side) => Math.abs(area) / Math.hypot(side[0], side[1])),
    };
  });
  return (x, y) => {
    for (const { face, a, b, area, across } of faces) {
      if (Math.abs(area) < 1e-6) continue;
      // Pixels from each of the face's two near edges.
      const u = (((x - cornerX) * b[1] - (y - cornerY) * b[0]) / area) * across[0];
      const v = (((y - cornerY) * a[0] - (x - cornerX) * a[1]) / area) * across[1];
      if (u < -1e-6 || v < -1e-6 || u > across[0] + slack || v > across[1] + slack) continue;
      return face === TOP && Math.min(u, v) < edge * size ? EDGE : face;
    }
    return CLEAR;
  };
}
