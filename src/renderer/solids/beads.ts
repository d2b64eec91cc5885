import { Floats, Int, Ints, type Workspace } from '../../engine/wasm/dialect.js';
import type { Shapes } from '../shapes/shapes.js';
import { beadRadius } from '../shapes/spots.js';
import type { DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { type Outline, Lattices, type SurfacePoint, type Solid } from './solid.js';

/** About this many pixels lie between two points of a bead's lattice. */
const PITCH = 10;

/** A ball for each cell. */
export class Beads implements Solid {
  readonly isOpaque = true;
  readonly isSeamless = false;
  /** Each list has a vector for each bead. `beads` has its middle and radius, and `points` those on the canvas. */
  private readonly lists;
  private readonly lattices: Lattices;

  constructor(private readonly space: Workspace) {
    this.lists = space.table({ beads: Int, points: Int, paints: Int });
    this.lattices = new Lattices(space);
  }

  load({ spots, paints }: Shapes): [number, number] {
    const { space } = this;
    const { count, places } = spots;
    const beads = space.reserve(16 * count);
    this.lists.set({ beads, points: space.reserve(16 * count), paints: space.copy(paints) });
    this.lattices.load(count);
    const { floats } = space;
    for (let i = 0, at = beads / 4; i < count; i++, at += 4) {
      for (let axis = 0; axis < 3; axis++) floats[at + axis] = places[3 * i + axis];
      floats[at + 3] = beadRadius(spots, i);
    }
    return [0, count];
  }

  outlineOf(canvas: DepthCanvas, index: Int): Outline {
    const { bead, point } = this.at(index);
    const middle = canvas.place(bead).mul(Floats.of(1).swizzle('xyzW', bead));
    point.set(middle);
    const reach = middle.w.swizzle('xyZw', bulgeOf(canvas, bead, middle));
    return { low: middle.sub(reach), high: middle.add(reach), isShown: bead.w.gt(0) };
  }

  draw(canvas: DepthCanvas, index: Int): void {
    const { bead, point } = this.at(index);
    canvas.ball(point, bulgeOf(canvas, bead, point), Ints.splat(index));
  }

  describe(canvas: DepthCanvas, id: Int, xy: Floats, shade: Shade): SurfacePoint {
    const { bead, point, paint } = this.at(id);
    const { right, down, towards } = canvas.camera.row();
    const squareOf = (uv: Floats): Floats => Floats.sum(uv.squared().lanes.slice(0, 2));
    const normalAt = (uv: Floats): Floats =>
      Floats.dot([right, down, towards], [uv.x, uv.y, squareOf(uv).complement().abs().sqrt()]);
    const uv = xy.sub(point).div(point.w);
    const seen = this.lattices.blend(
      id,
      point.w.mul(2 / PITCH),
      uv.add(1).mul(0.5),
      (at, steps) => {
        // A point of the lattice that is off the bead's disc stands for the nearest on it.
        const square = at.mul(2).sub(1);
        const rim = steps.mul(0.22).add(0.48).min(0.92);
        const normal = normalAt(square.mul(rim.div(squareOf(square).add(1e-9).sqrt()).min(1)));
        return shade.find(bead.add(normal.mul(bead.w)), normal, bead.w);
      },
    );
    return { normal: normalAt(uv), paint, seen };
  }

  private at(index: Int): Record<'bead' | 'point' | 'paint', Floats> {
    const lists = Object.values(this.lists.row());
    const [bead, point, paint] = lists.map((list) => Floats.at(list.add(index.mul(16))));
    return { bead, point, paint };
  }
}

/** How much nearer a bead's front is than its middle, in depth. */
function bulgeOf(canvas: DepthCanvas, bead: Floats, point: Floats): Floats {
  return point.w.div(canvas.camera.row().scale).squared().div(bead.w);
}
