import type { Local } from '../../engine/wasm/assembler.js';
import { emit, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  ints,
  load,
  pick,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import { beadRadius } from '../shapes/beads.js';
import type { Shapes } from '../shapes/shapes.js';
import type { DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { itemOf, Lattices, MAX_STEPS, type Patch, type Solid } from './solid.js';

const { add, sub, mul, div, min, abs, sqrt, floor, clamp } = floats;
/** About this many pixels lie between two points of a bead's lattice. */
const PITCH = 10;

/** A ball for each cell. */
export class Beads implements Solid {
  readonly gloss = 1;
  readonly isSeamless = false;
  /** Each list has a vector for each bead. `beads` has its middle and radius, and `points` those on the canvas. */
  private readonly lists: Table<'beads' | 'points' | 'paints'>;
  private readonly lattices: Lattices;

  constructor(private readonly space: Workspace) {
    this.lists = space.table(['beads', 'points', 'paints']);
    this.lattices = new Lattices(space);
  }

  load({ spots, paints }: Shapes): [number, number] {
    const { space } = this;
    const { count, places } = spots;
    const beads = space.reserve(16 * count);
    const points = space.reserve(16 * count);
    this.lists.set({
      beads: whole(beads),
      points: whole(points),
      paints: whole(space.copy(paints)),
    });
    this.lattices.load(count);
    for (let i = 0, at = beads / 4; i < count; i++, at += 4) {
      for (let axis = 0; axis < 3; axis++) space.floats[at + axis] = places[3 * i + axis];
      space.floats[at + 3] = beadRadius(spots, i);
    }
    return [count, count];
  }

  place(canvas: DepthCanvas, index: Local): void {
    const { beads, points } = this.lists.get();
    const bead = vector(load(itemOf(beads, index, 16)));
    emit(
      store(
        itemOf(points, index, 16),
        0,
        mul(canvas.place(bead), pick(floats.of(1), bead, [0, 0, 0, 7])),
      ),
    );
  }

  draw(canvas: DepthCanvas, index: Local): void {
    const { beads, points } = this.lists.get();
    const [bead, point] = [beads, points].map((list) => vector(load(itemOf(list, index, 16))));
    const grown = vector(div(spread(point, 3), canvas.settings.get().scale));
    canvas.ball(point, vector(div(mul(grown, grown), spread(bead, 3))), vector(ints.splat(index)));
  }

  describe(canvas: DepthCanvas, id: Local, xy: Local, shade: Shade): Patch {
    const { beads, points, paints } = this.lists.get();
    const { right, down, towards } = canvas.settings.get();
    const squareOf = (uv: Local): Expression =>
      add(...[0, 1].map((i) => mul(spread(uv, i), spread(uv, i))));
    const normalAt = (uv: Local): Local =>
      vector(
        add(
          mul(spread(uv, 0), right),
          mul(spread(uv, 1), down),
          mul(sqrt(abs(sub(1, squareOf(uv)))), towards),
        ),
      );
    const point = vector(load(itemOf(points, id, 16)));
    const radius = vector(spread(point, 3));
    const uv = vector(div(sub(xy, point), radius));
    const steps = vector(clamp(floor(add(mul(radius, 2 / PITCH), 1.2)), 1, MAX_STEPS));
    const seen = this.lattices.blend(id, steps, mul(add(uv, 1), 0.5), (at) => {
      // A point of the lattice that is off the bead's disc stands for the nearest on it.
      const square = vector(sub(mul(at, 2), 1));
      const rim = min(0.92, add(0.48, mul(steps, 0.22)));
      const normal = normalAt(
        vector(mul(square, min(1, div(rim, sqrt(add(squareOf(square), 1e-9)))))),
      );
      const bead = vector(load(itemOf(beads, id, 16)));
      return shade.find(add(bead, mul(normal, spread(bead, 3))), normal, spread(bead, 3));
    });
    return { normal: normalAt(uv), paint: load(itemOf(paints, id, 16)), seen };
  }
}
