import { range } from '../../engine/shape.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { each, emit, integer, onlyIf, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  gather,
  int,
  ints,
  load,
  pick,
  reorder,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import type { BoxList } from '../shapes/boxes.js';
import type { Shapes } from '../shapes/shapes.js';
import { type DepthCanvas, lanesOf } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { itemOf, Lattices, MAX_STEPS, type Patch, type Solid } from './solid.js';

const { add, sub, mul, div, min, max, abs, sqrt, floor, less, clamp } = floats;
/** An edge is rounded over this many cells. */
const BEVEL = 0.085;
/** About this many pixels lie between two points of a face's lattice. */
const PITCH = 8;
const BOX_BYTES = 24;
const CORNER_BYTES = 8 * 16;

/** A face looks along `axis` in the `way` given. Its corners are numbered by their bits, and go clockwise, first along `u`. */
const FACES = range(6).map((face) => {
  const axis = face >> 1;
  const [u, v] = (face & 1 ? [1, 2] : [2, 1]).map((i) => (axis + i) % 3);
  const corners = [0, 1 << u, (1 << u) | (1 << v), 1 << v].map(
    (bits) => bits | ((face & 1) << axis),
  );
  return { axis, u, v, way: face & 1 ? 1 : -1, corners };
});

/** A box with rounded edges for each cell. A shape's id is eight times its box, plus its face. */
export class Boxes implements Solid {
  readonly gloss = 0.25;
  readonly isSeamless = false;
  private readonly lists: Table<'boxes' | 'corners' | 'paints'>;
  /** The ways that a box's three sides run. */
  private readonly axes: Table<'way'>;
  /** `corners` are offsets among a box's corners, and `halves` those of its half sides along u, v and the normal. */
  private readonly faces: Table<'corners' | 'halves' | 'u' | 'v' | 'normal'>;
  private readonly lattices: Lattices;

  constructor(private readonly space: Workspace) {
    this.lists = space.table(['boxes', 'corners', 'paints']);
    this.axes = space.table(['way'], 3);
    this.faces = space.table(['corners', 'halves', 'u', 'v', 'normal'], 6);
    this.lattices = new Lattices(space);
  }

  load({ boxes: list, paints, spots: { count } }: Shapes): [number, number] {
    const { space } = this;
    const { boxes, axes } = list as BoxList;
    const ways = range(3).map((i) => [...axes.subarray(3 * i, 3 * i + 3)]);
    ways.forEach((way, i) => this.axes.set({ way }, i));
    FACES.forEach(({ axis, u, v, way, corners }, face) => {
      const halves = whole(...[u, v, axis].map((i) => 12 + 4 * i));
      const normal = ways[axis].map((x) => way * x);
      this.faces.set(
        { corners: whole(...corners.map((i) => 16 * i)), halves, u: ways[u], v: ways[v], normal },
        face,
      );
    });
    const corners = whole(space.reserve(CORNER_BYTES * count));
    this.lists.set({ boxes: whole(space.copy(boxes)), corners, paints: whole(space.copy(paints)) });
    this.lattices.load(8 * count);
    return [count, count];
  }

  place(canvas: DepthCanvas, index: Local): void {
    this.ifShown(index, (middle, halves) => {
      const sides = range(3).map((i) =>
        vector(mul(spread(halves, i), this.axes.get(i * this.axes.rowBytes).way)),
      );
      const corners = itemOf(this.lists.get().corners, index, CORNER_BYTES);
      for (const corner of range(8)) {
        const point = sides.reduce<Expression>(
          (sum, side, i) => ((corner >> i) & 1 ? add : sub)(sum, side),
          middle,
        );
        emit(store(corners, 16 * corner, canvas.place(vector(point))));
      }
    });
  }

  draw(canvas: DepthCanvas, index: Local): void {
    this.ifShown(index, () =>
      each(0, 6, 1, (face) => {
        const id = vector(ints.splat(int.add(int.mul(index, 8), face)));
        canvas.polygon(this.cornersOf(index, face), (fragment) => canvas.keep(fragment, id));
      }),
    );
  }

  describe(_canvas: DepthCanvas, id: Local, xy: Local, shade: Shade): Patch {
    const { boxes, paints } = this.lists.get();
    const [index, side] = [int.shiftRight(id, 3), int.and(id, 7)].map(integer);
    const face = this.faces.get(integer(int.mul(side, this.faces.rowBytes)));
    const box = itemOf(boxes, index, BOX_BYTES);
    const halves = vector(gather(vector(ints.add(ints.splat(box), face.halves))));
    const corners = this.cornersOf(index, side);
    const [xs, ys] = lanesOf(corners).map((lanes, i) => vector(sub(lanes, spread(xy, i))));
    // A point's distances from two opposite edges say how far across the face it is.
    const edges = vector(
      max(1e-9, sub(mul(xs, reorder(ys, 1, 2, 3, 0)), mul(ys, reorder(xs, 1, 2, 3, 0)))),
    );
    const before = vector(reorder(edges, 3, 0, 0, 0));
    const uv = vector(div(before, add(before, reorder(edges, 1, 2, 2, 2))));
    // A bevel that would be thinner than a pixel is drawn that wide, and flatter. A sliver is hardly rounded.
    const pixels = vector(spread(corners[0], 3));
    const width = vector(max(BEVEL, div(1.1, pixels)));
    const off = vector(sub(mul(uv, 2), 1));
    const depth = max(0, sub(1, div(mul(halves, sub(1, abs(off))), width)));
    const steep = mul(depth, min(1, mul(halves, 6)), div(BEVEL, width));
    const lean = vector(ints.or(steep, ints.and(off, floats.of(-0))));
    const size = mul(pixels, sqrt(mul(spread(halves, 0), spread(halves, 1))), 2 / PITCH);
    const seen = this.lattices.blend(
      id,
      vector(clamp(floor(add(size, 0.9)), 1, MAX_STEPS)),
      uv,
      (at) => {
        // The lattice keeps a little in from the edges, where it would lie in the next box.
        const offset = vector(
          mul(pick(mul(sub(at, 0.5), 1.8), floats.of(1), [0, 1, 4, 4]), halves),
        );
        const point = add(
          load(box),
          ...[face.u, face.v, face.normal].map((way, i) => mul(way, spread(offset, i))),
        );
        return shade.find(point, face.normal, floats.of(0));
      },
    );
    const normal = add(face.normal, mul(face.u, spread(lean, 0)), mul(face.v, spread(lean, 1)));
    return { normal, paint: load(itemOf(paints, index, 16)), seen };
  }

  /** A cell that the slice misses has a box with no volume. */
  private ifShown(index: Local, write: (middle: Local, halves: Local) => void): void {
    const box = itemOf(this.lists.get().boxes, index, BOX_BYTES);
    const halves = vector(load(box, 12));
    const volume = mul(...range(3).map((i) => spread(halves, i)));
    onlyIf(ints.lane(less(1e-7, volume)), () => write(vector(load(box)), halves));
  }

  private cornersOf(index: Local, face: Local): Local[] {
    const first = itemOf(this.lists.get().corners, index, CORNER_BYTES);
    const offsets = vector(this.faces.get(int.mul(face, this.faces.rowBytes)).corners);
    return range(4).map((i) => vector(load(int.add(first, ints.lane(offsets, i)))));
  }
}
