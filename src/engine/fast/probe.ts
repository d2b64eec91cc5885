/** The probe of a grid. It runs for every visible cell, so it is compiled for the grid as the step is. */
import type { Grid, BitPlane } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import type { Rim } from './memory-map.js';
import type { Point } from '../shape.js';
import { isShared } from '../wasm/assembler.js';
import {
  compileKernels,
  Double,
  each,
  type Exports,
  instantiate,
  Int,
  type Kernel,
  kernel,
  Long,
  variable,
  when,
} from '../wasm/dialect.js';

/** The sums along this many axes are written out, and those along the others are loops. */
const UNROLLED_AXES = 4;

type Question = Exports[string];
type Cells = Grid & { readonly world: LifeWorld };

export class GridProbe {
  private total?: Question;
  private axis?: Question;

  constructor(
    private readonly grid: Cells,
    private readonly memory: WebAssembly.Memory,
    private readonly axes: readonly number[],
    private readonly rims: readonly Rim[],
  ) {}

  neighbours(point: Point): number {
    return this.ask((this.total ??= this.compile(false)), this.grid.alive, point);
  }

  neighboursBefore(point: Point): number {
    return this.ask((this.total ??= this.compile(false)), this.grid.previous, point);
  }

  dominantAxis(point: Point): number {
    return this.ask((this.axis ??= this.compile(true)), this.grid.alive, point);
  }

  private compile(wantsAxis: boolean): Question {
    const question = count(this.grid, this.axes, this.rims, wantsAxis);
    const shared = isShared(this.memory);
    return instantiate(compileKernels({ question }, { shared }), this.memory).question;
  }

  private ask(question: Question, plane: BitPlane, point: Point): number {
    const { shape, strides } = this.grid;
    let bit = 8 * plane.byteOffset;
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < point.length; axis++) {
      bit += point[axis] * strides[axis];
      if (point[axis] === 0) low |= 1 << axis;
      if (point[axis] === shape[axis] - 1) high |= 1 << axis;
    }
    return question(bit, low, high);
  }
}

/** (the cell's bit in memory, a mask of the axes on whose low edge it is, and one of the high) */
function count(
  { world, strides }: Cells,
  axes: readonly number[],
  rims: readonly Rim[],
  wantsAxis: boolean,
): Kernel<[Double, Int, Int], Int> {
  const allExist = !rims.includes('dead');
  const write = (bit: Double, ...onEdge: Int[]): Int => {
    const start = bit.toLong();
    // For each axis, down and then up: the bits to the next cell, and 1 if there is such a cell.
    const moves = axes.map((axis) =>
      [-1, 1].map((way, side) => {
        const stride = way * strides[axis];
        const edge = onEdge[side].and(1 << axis);
        const around = rims[side] === 'wrap' ? -stride * (world.shape[axis] - 1) : 0;
        return {
          by: edge.select(Long.of(around), Long.of(stride)),
          exists: rims[side] === 'dead' ? edge.not() : Int.of(1),
        };
      }),
    );
    /** For each axis, the live neighbours in the two hyperplanes next to the cell. */
    const faces = axes.map(() => variable(0));
    /** The bits from `at` on that are in the mask. */
    const cells = (at: Long, mask: Int | number): Int =>
      Int.load(at.shr(3).toInt()).shr(at.toInt().and(7)).and(mask);

    /** The live cells in the box that is three wide along axes 0 to `i`. */
    const box = (i: number, at: Long, exists: Int, insideX: boolean): Int => {
      if (i < 0) return cells(at, exists);
      // Away from its edges, three cells along x are three adjacent bits, and `at` is the first.
      if (i === 0 && insideX) {
        const three = cells(at, exists.mul(0b111));
        faces[0].advance(three.and(0b101).popcount());
        return three.popcount();
      }
      const aside = (by: Long, isThere: Int): Int =>
        box(i - 1, at.add(by), allExist ? exists : exists.and(isThere), insideX);
      const [down, up] = moves[i];
      if (i < (insideX ? UNROLLED_AXES : 1)) {
        const sides = aside(down.by, down.exists).add(aside(up.by, up.exists));
        faces[i].advance(sides);
        return sides.add(box(i - 1, at, exists, insideX));
      }
      const total = variable(0);
      // Way 0 is the middle of the three, 1 is down and 2 is up.
      each(0, 3, 1, (way) => {
        const part = aside(
          way.select(way.eq(1).select(down.by, up.by), Long.of(0)),
          way.select(way.eq(1).select(down.exists, up.exists), 1),
        );
        total.advance(part);
        faces[i].advance(way.select(part, 0));
      });
      return total;
    };

    const total = variable(0);
    const countBox = (insideX: boolean): void => {
      const first = insideX ? start.sub(1) : start;
      total.set(box(axes.length - 1, first, Int.of(1), insideX).sub(cells(start, 1)));
    };
    if (neighbourhoodOf(world.rule, axes.length).isFaces)
      moves.forEach((ways, i) => {
        for (const { by, exists } of ways) faces[i].advance(cells(start.add(by), exists));
        total.advance(faces[i]);
      });
    else
      when(
        onEdge[0].or(onEdge[1]).and(1),
        () => countBox(false),
        () => countBox(axes[0] === 0),
      );
    let best = Int.of(0);
    let most = Int.of(0);
    faces.forEach((face, i) => {
      best = face.gt(most).select(axes[i], best);
      most = face.max(most);
    });
    return wantsAxis ? best : total;
  };
  return kernel([Double, Int, Int], write, Int);
}
