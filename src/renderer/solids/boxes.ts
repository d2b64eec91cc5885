import { range } from '../../engine/shape.js';
import { each, Floats, Int, Ints, type Workspace } from '../../engine/wasm/dialect.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import type { BoxList } from '../shapes/boxes.js';
import type { Shapes } from '../shapes/shapes.js';
import { crossesOf, type DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { type Outline, Lattices, type SurfacePoint, type Solid } from './solid.js';

/** An edge is rounded over this many cells. */
const BEVEL = 0.085;
/** About this many pixels lie between two points of a face's lattice. */
const PITCH = 14;
/** The offsets of a box's middle and its half sides in a `BoxList`. */
const BOX = { middle: 0, halves: 12, bytes: 24 };
const CORNER_BYTES = 8 * 16;

/** A box with rounded edges for each cell. A shape's id is eight times its box, plus its face. */
export class Boxes implements Solid {
  readonly isOpaque = true;
  readonly isSeamless = false;
  private readonly lists;
  /** The ways that a box's three sides run. */
  private readonly axes;
  /** `corners` are offsets among a box's corners, and `halves` those of its half sides along u, v and the normal. */
  private readonly faces;
  private readonly lattices: Lattices;

  constructor(private readonly space: Workspace) {
    this.lists = space.table({ boxes: Int, corners: Int, paints: Int });
    this.axes = space.table({ way: Floats }, 3);
    this.faces = space.table(
      { corners: Ints, halves: Ints, u: Floats, v: Floats, normal: Floats },
      6,
    );
    this.lattices = new Lattices(space);
  }

  load({ boxes: list, paints, spots: { count } }: Shapes): [number, number] {
    const { space } = this;
    const { boxes, axes } = list as BoxList;
    const ways = range(3).map((i) => [...axes.subarray(3 * i, 3 * i + 3)]);
    ways.forEach((way, i) => this.axes.set({ way }, i));
    CUBE_FACES.forEach(({ axis, u, v, way, corners }, face) => {
      const halves = [u, v, axis].map((i) => BOX.halves + 4 * i);
      const normal = ways[axis].map((x) => way * x);
      const offsets = corners.map((i) => 16 * i);
      this.faces.set({ corners: offsets, halves, u: ways[u], v: ways[v], normal }, face);
    });
    const corners = space.reserve(CORNER_BYTES * count);
    this.lists.set({ boxes: space.copy(boxes), corners, paints: space.copy(paints) });
    this.lattices.load(8 * count);
    return [0, count];
  }

  outlineOf(canvas: DepthCanvas, index: Int): Outline {
    const { boxes, corners } = this.lists.row();
    const box = boxes.add(index.mul(BOX.bytes));
    const halves = Floats.load(box, BOX.halves).lanes;
    let points = [Floats.load(box, BOX.middle)];
    for (const axis of range(3)) {
      const side = halves[axis].mul(this.axes.row(axis).way);
      points = [...points.map((x) => x.sub(side)), ...points.map((x) => x.add(side))];
    }
    const [first, ...others] = points.map((point) => canvas.place(point));
    const start = corners.add(index.mul(CORNER_BYTES));
    [first, ...others].forEach((corner, i) => corner.store(start, 16 * i));
    // A cell that the slice misses has a box with no volume.
    const isShown = halves[0].mul(halves[1], halves[2]).gt(1e-7);
    return { low: first.min(...others), high: first.max(...others), isShown };
  }

  draw(canvas: DepthCanvas, index: Int): void {
    each(0, 6, 1, (face) => {
      const id = Ints.splat(index.mul(8).add(face));
      canvas.polygon(this.cornersOf(index, face), (fragment) => canvas.keep(fragment, id));
    });
  }

  describe(_canvas: DepthCanvas, id: Int, xy: Floats, shade: Shade): SurfacePoint {
    const { boxes, paints } = this.lists.row();
    const index = id.shr(3);
    const face = this.faces.row(id.and(7));
    const box = boxes.add(index.mul(BOX.bytes));
    const halves = Floats.gather(Ints.splat(box).add(face.halves));
    const corners = this.cornersOf(index, id.and(7));

    // A point's distances from two opposite edges say how far across the face it is.
    const edges = crossesOf(corners, xy).max(1e-9);
    const before = edges.swizzle('wxxx');
    const uv = before.div(before.add(edges.swizzle('yzzz')));
    // A bevel that would be thinner than a pixel is drawn that wide, and flatter. A sliver is hardly rounded.
    const pixels = corners[0].w;
    const sharpness = pixels.mul(1 / 1.1).min(1 / BEVEL);
    const off = uv.mul(2).sub(1);
    const depth = halves.mul(off.abs().complement(), sharpness).complement().max(0);
    const steep = depth.mul(halves.mul(6).min(1), sharpness, BEVEL);
    const lean = steep.or(off.and(Floats.of(-0)));
    const size = pixels.mul(halves.x.mul(halves.y).sqrt(), 2 / PITCH);

    const seen = this.lattices.blend(id, size, uv, (at) => {
      // The lattice keeps a little in from the edges, where it would lie in the next box.
      const offset = at.sub(0.5).mul(1.8).swizzle('xyZW', Floats.of(1)).mul(halves);
      const point = Floats.load(box).add(Floats.dot([face.u, face.v, face.normal], offset.lanes));
      return shade.find(point, face.normal, 0);
    });
    const normal = face.normal.add(Floats.dot([face.u, face.v], lean.lanes));
    return { normal, paint: Floats.load(paints.add(index.mul(16))), seen };
  }

  private cornersOf(index: Int, face: Int): Floats[] {
    const first = this.lists.row().corners.add(index.mul(CORNER_BYTES));
    const { corners } = this.faces.row(face);
    return range(4).map((i) => Floats.load(first.add(corners.lane(i))));
  }
}
