import { Floats, Int, Ints, type Workspace } from '../../engine/wasm/dialect.js';
import { BEAD_RADIUS, type Shapes } from '../shapes/shapes.js';
import type { DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { Lattices, type Outline, type Solid, type SurfacePoint } from './solid.js';

/** About this many pixels lie between two points of a bead's lattice. */
const PITCH = 14;

/** A ball for each cell. */
export class Beads implements Solid {
  readonly isOpaque = true;
  readonly isSeamless = false;
  /** `beads` has a vector for each, with its middle and radius, and `points` has those on the canvas. */
  private readonly lists;
  private readonly lattices: Lattices;

  constructor(private readonly space: Workspace) {
    this.lists = space.table({ places: Int, widths: Int, beads: Int, points: Int, paints: Int });
    this.lattices = new Lattices(space);
  }

  load({ spots, paints }: Shapes): [number, number] {
    const { space } = this;
    const { count } = spots;
    const [places, widths] = [spots.places, spots.widths].map((list) => space.copy(list));
    const [beads, points] = [0, 1].map(() => space.reserve(16 * count));
    this.lists.set({ places, widths, beads, points, paints: space.copy(paints) });
    this.lattices.load(count);
    return [0, count];
  }

  outlineOf(canvas: DepthCanvas, index: Int): Outline {
    const { bead, point } = this.at(index);
    const { places, widths } = this.lists.row();
    const radius = Floats.loadSplat(widths.add(index.mul(4))).mul(BEAD_RADIUS);
    bead.set(Floats.load(places.add(index.mul(12))).swizzle('xyzW', radius));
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
    const { beads, points, paints } = this.lists.row();
    const [bead, point, paint] = [beads, points, paints].map((list) =>
      Floats.at(list.add(index.mul(16))),
    );
    return { bead, point, paint };
  }
}

/** How much nearer a bead's front is than its middle, in depth. */
function bulgeOf(canvas: DepthCanvas, bead: Floats, point: Floats): Floats {
  return point.w.div(canvas.camera.row().scale).squared().div(bead.w);
}
