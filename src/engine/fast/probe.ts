/** The probe of a grid. It runs for every visible cell, so it is compiled for the grid as the step is. */
import type { Grid, Plane } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import type { Rim } from './memory-map.js';
import type { Point } from '../shape.js';
import {
  assemble,
  assign,
  choose,
  type Code,
  type Exports,
  F64,
  type Func,
  I32,
  i32,
  I64,
  i64,
  instantiate,
  type Local,
  repeat,
  when,
} from '../wasm/assembler.js';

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
    const funcs = { question: count(this.grid, this.axes, this.rims, wantsAxis) };
    const isShared = !(this.memory.buffer instanceof ArrayBuffer);
    return instantiate(assemble(funcs, isShared), this.memory).question;
  }

  private ask(question: Question, plane: Plane, point: Point): number {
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
): Func {
  const allExist = !rims.includes('dead');
  return {
    params: [F64, I32, I32],
    result: I32,
    write([bit, ...onEdge], declare) {
      const setup: Code[] = [];
      const local = (type: number, value: Code): Local => {
        const variable = declare(type);
        setup.push(assign(variable, value));
        return variable;
      };
      const start = local(I64, i64.truncate(bit));
      // For each axis, down and then up: the bits to the next cell, and 1 if there is such a cell.
      const moves = axes.map((axis) =>
        [-1, 1].map((way, side) => {
          const stride = BigInt(way * strides[axis]);
          const edge = i32.and(onEdge[side], i32.of(1 << axis));
          const around = i64.of(
            rims[side] === 'wrap' ? -stride * BigInt(world.shape[axis] - 1) : 0n,
          );
          const by = local(I64, choose(edge, around, i64.of(stride)));
          return {
            by,
            exists: rims[side] !== 'dead' ? i32.of(1) : local(I32, i32.eq(edge, i32.of(0))),
          };
        }),
      );
      /** For each axis, the live neighbours in the two hyperplanes next to the cell. */
      const faces = axes.map(() => declare(I32));
      const tally = (total: Local, more: Code): Code => assign(total, i32.add(total, more));
      /** The bits from `at` on that are in the mask. */
      const cells = (at: Code, mask: Code): Code => {
        const word = i32.load(i32.wrap(i64.shiftRight(at, i64.of(3n))), 0);
        return i32.and(i32.shiftRight(word, i32.and(i32.wrap(at), i32.of(7))), mask);
      };

      /** The live cells in the box that is three wide along axes 0 to `i`. */
      const box = (i: number, at: Local, exists: Code, insideX: boolean): Code => {
        if (i < 0) return cells(at, exists);
        const [there, real, total, part] = [I64, I32, I32, I32].map(declare);
        // Away from its edges, three cells along x are three adjacent bits, and `at` is the first.
        if (i === 0 && insideX) {
          return [
            assign(part, cells(at, allExist ? i32.of(7) : i32.mul(exists, i32.of(7)))),
            tally(faces[0], i32.popcount(i32.and(part, i32.of(5)))),
            i32.popcount(part),
          ];
        }
        const aside = (by: Code, isThere: Code): Code => [
          assign(there, i64.add(at, by)),
          allExist ? [] : assign(real, i32.and(exists, isThere)),
          box(i - 1, there, allExist ? exists : real, insideX),
        ];
        const [down, up] = moves[i];
        if (i < (insideX ? UNROLLED_AXES : 1)) {
          return [
            assign(part, i32.add(aside(down.by, down.exists), aside(up.by, up.exists))),
            tally(faces[i], part),
            i32.add(part, box(i - 1, at, exists, insideX)),
          ];
        }
        // Turn 0 is the middle of the three, 1 is down and 2 is up.
        const turn = declare(I32);
        const pick = (middle: Code, low: Code, high: Code): Code =>
          choose(turn, choose(i32.eq(turn, i32.of(1)), low, high), middle);
        const by = pick(i64.of(0n), down.by, up.by);
        const third = [
          assign(part, aside(by, pick(i32.of(1), down.exists, up.exists))),
          [tally(total, part), tally(faces[i], choose(turn, part, i32.of(0)))],
        ];
        return [assign(total, i32.of(0)), repeat(turn, 3, 1, third), total];
      };

      const [total, best, most] = [I32, I32, I32].map(declare);
      const inBox = (at: Local, insideX: boolean): Code =>
        i32.sub(box(axes.length - 1, at, i32.of(1), insideX), cells(start, i32.of(1)));
      const onEdgeOfX = i32.and(i32.or(...onEdge), i32.of(1));
      const first = axes[0] === 0 ? local(I64, i64.add(start, i64.of(-1n))) : start;
      const counting = !neighbourhoodOf(world.rule, axes.length).isFaces
        ? when(
            onEdgeOfX,
            tally(total, inBox(start, false)),
            tally(total, inBox(first, axes[0] === 0)),
          )
        : moves.map((ways, i) => [
            ways.map(({ by, exists }) => tally(faces[i], cells(i64.add(start, by), exists))),
            tally(total, faces[i]),
          ]);
      const choosing = faces.map((face, i) => [
        assign(best, choose(i32.atLeast(most, face), best, i32.of(axes[i]))),
        assign(most, choose(i32.atLeast(most, face), most, face)),
      ]);
      return [setup, counting, wantsAxis ? [choosing, best] : total];
    },
  };
}
