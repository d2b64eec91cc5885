/** The probe of a grid. It runs for every visible cell, so it is compiled for the grid as the step is. */
import type { BitPlane, Grid } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import type { Point } from '../shape.js';
import type { Probe } from '../stepper.js';
import { instantiate, isShared } from '../wasm/assembler.js';
import {
  compileKernels,
  Double,
  each,
  Int,
  kernel,
  Long,
  loop,
  variable,
} from '../wasm/dialect.js';
import type { Rim } from './memory-map.js';

/** The sums along this many axes beside x are written out, and those along the others are loops. */
const UNROLLED_AXES = 3;

export function gridProbe(
  grid: Grid & { readonly world: LifeWorld },
  memory: WebAssembly.Memory,
  axes: readonly number[],
  rims: readonly Rim[],
): Probe {
  const { shape, strides } = grid;
  const { isFaces } = neighbourhoodOf(grid.world.rule, shape.length);
  const others = axes.filter((axis) => axis > 0);

  /** It takes the cell's bit in memory, and masks of the axes on whose low edge and high edge it is. */
  const write = (bit: Double, wantsAxis: Int, ...onEdge: Int[]): Int => {
    const start = bit.toLong();
    /** Down an axis and then up: the bits to the next cell, and -1 if there is such a cell or else 0. */
    const movesAlong = (axis: number): { by: Long; exists: Int }[] =>
      [-1, 1].map((way, side) => {
        const edge = onEdge[side].and(1 << axis);
        const around = rims[side] === 'wrap' ? -way * strides[axis] * (shape[axis] - 1) : 0;
        return {
          by: edge.select(Long.of(around), Long.of(way * strides[axis])),
          exists: rims[side] === 'dead' ? edge.select(0, -1) : Int.of(-1),
        };
      });
    const moves = others.map(movesAlong);
    /** For each axis, the live neighbours in the two hyperplanes next to the cell. */
    const faces = shape.map(() => variable(0));
    const bitsAt = (at: Long): Int => Int.load(at.shr(3).toInt()).shr(at.toInt().and(7));

    /** The live cells in a box that is three wide along the others up to the i-th. Along x it has the masked bits of three. */
    const box = (i: number, at: Long, mask: Int): Int => {
      if (i < 0) {
        const row = bitsAt(at).and(mask);
        faces[0].advance(row.and(0b101).popcount());
        return row.popcount();
      }
      const aside = ({ by, exists }: (typeof moves)[0][0]): Int => {
        const count = box(isFaces ? -1 : i - 1, at.add(by), mask.and(exists, isFaces ? 0b010 : -1));
        faces[others[i]].advance(count);
        return count;
      };
      const [down, up] = moves[i];
      if (i < UNROLLED_AXES || isFaces) return aside(down).add(aside(up), box(i - 1, at, mask));
      const total = variable(0);
      // Way 0 is the middle of the three, 1 is down and 2 is up.
      each(0, 3, 1, (way) => {
        const by = way.select(way.eq(1).select(down.by, up.by), Long.of(0));
        const exists = way.select(way.eq(1).select(down.exists, up.exists), -1);
        const count = box(i - 1, at.add(by), mask.and(exists));
        total.advance(count);
        faces[others[i]].advance(way.select(count, 0));
      });
      return total;
    };

    // Three cells along x are three adjacent bits. One that lies across an edge takes a second round.
    const [isLow, isHigh] = onEdge.map((edges) => edges.and(1));
    const [down, up] = movesAlong(0);
    const beyond = variable(
      isLow
        .and(down.exists)
        .or(isHigh.and(up.exists))
        .and(Number(axes.includes(0))),
    );
    const mask = variable(axes.includes(0) ? isLow.or(isHigh.shl(2)).xor(0b111) : Int.of(0b010));
    const at = variable(start.sub(1));
    const total = variable(Int.of(0).sub(bitsAt(start).and(1)));
    loop(() => {
      total.advance(box(others.length - 1, at, mask));
      at.set(start.add(isLow.select(down.by, up.by)));
      mask.set(beyond);
      beyond.set(0);
      return mask;
    });
    let best = Int.of(0);
    let most = Int.of(0);
    for (const axis of axes) {
      best = faces[axis].gt(most).select(axis, best);
      most = faces[axis].max(most);
    }
    return wantsAxis.select(best, total);
  };
  const kernels = { count: kernel([Double, Int, Int, Int], write, Int) };
  const { count } = instantiate(compileKernels(kernels, { shared: isShared(memory) }), memory);

  const ask = (plane: BitPlane, point: Point, wantsAxis: number): number => {
    let bit = 8 * plane.byteOffset;
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < point.length; axis++) {
      bit += point[axis] * strides[axis];
      if (point[axis] === 0) low |= 1 << axis;
      if (point[axis] === shape[axis] - 1) high |= 1 << axis;
    }
    return count(bit, wantsAxis, low, high);
  };
  return {
    neighbours: (point) => ask(grid.alive, point, 0),
    neighboursBefore: (point) => ask(grid.previous, point, 0),
    dominantAxis: (point) => ask(grid.alive, point, 1),
  };
}
