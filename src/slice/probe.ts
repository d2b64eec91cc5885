/**
 * Counts one cell's live neighbours along some of the axes: colour needs nothing else of the grid.
 * It runs for every visible cell, so it is compiled for the grid as the step is.
 */
import { FastStepper } from '../engine/fast/stepper.js';
import type { Grid, Plane } from '../engine/grid.js';
import { filled, modulo, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import type { Code, Exports, Func, Local } from '../wasm/assembler.js';
import {
  F64,
  I32,
  I64,
  advance,
  assemble,
  assign,
  choose,
  doWhile,
  i32,
  i64,
  instantiate,
  when,
} from '../wasm/assembler.js';

/** The sums along this many axes are written out, and those along the others are loops. */
const UNROLLED_AXES = 2;

export interface Probe {
  /** Live neighbours now. */
  neighbours(point: Point): number;
  /** Live neighbours before the last step. */
  neighboursBefore(point: Point): number;
  /** The axis whose two adjacent hyperplanes hold most live neighbours, the first on a tie. */
  dominantAxis(point: Point): number;
}

const probes = new WeakMap<Stepper, Map<string, Probe>>();

export function probeFor(stepper: Stepper, axes: readonly number[]): Probe {
  const known = probes.get(stepper) ?? new Map<string, Probe>();
  const probe =
    known.get(axes.join()) ??
    (stepper instanceof FastStepper ? new GridProbe(stepper, axes) : new ScanProbe(stepper, axes));
  probes.set(stepper, known.set(axes.join(), probe));
  return probe;
}

/** Works on any stepper, by looking at the cells around the point. */
class ScanProbe implements Probe {
  private readonly faces: number[];

  constructor(
    private readonly stepper: Stepper,
    private readonly axes: readonly number[],
  ) {
    this.faces = filled(axes.length, 0);
  }

  neighbours(point: Point): number {
    return this.count(point, 'alive');
  }

  neighboursBefore(point: Point): number {
    return this.count(point, 'wasAlive');
  }

  dominantAxis(point: Point): number {
    const { faces } = this;
    return this.count(point, 'alive') > 0 ? this.axes[faces.indexOf(Math.max(...faces))] : 0;
  }

  /** Also leaves in `faces` the neighbours in each axis's two hyperplanes. */
  private count(point: Point, which: 'alive' | 'wasAlive'): number {
    const { stepper, axes, faces } = this;
    const { edges, shape, rule } = stepper.world;
    const [low, high] = [[...point], point.map((x) => x + 1)];
    let total = 0;
    const tally = (cell: Point): void => {
      let moved = 0;
      for (const axis of axes) moved += Number(cell[axis] !== point[axis]);
      if (moved === 0 || (moved > 1 && rule.neighbourhood === 'vonNeumann')) return;
      total++;
      for (let i = 0; i < axes.length; i++) faces[i] += Number(cell[axes[i]] !== point[axes[i]]);
    };
    /** Widens the box along each axis in turn. Across a wrapped edge, that takes a box for each side. */
    const widen = (i: number): void => {
      if (i === axes.length) return stepper.scan({ low, high }, which, tally);
      const [axis, x] = [axes[i], point[axes[i]]];
      const wraps = edges === 'wrap' && (x === 0 || x === shape[axis] - 1);
      for (let way = -1; way <= (wraps ? 1 : -1); way++) {
        low[axis] = wraps ? modulo(x + way, shape[axis]) : x - 1;
        high[axis] = low[axis] + (wraps ? 1 : 3);
        widen(i + 1);
      }
    };
    faces.fill(0);
    widen(0);
    return total;
  }
}

class GridProbe implements Probe {
  private readonly kernel: Exports;
  private readonly grid: Grid;

  constructor(stepper: FastStepper, axes: readonly number[]) {
    const { memory, map } = stepper.compiled;
    const funcs = {
      neighbours: count(stepper, axes, false),
      dominantAxis: count(stepper, axes, true),
    };
    this.kernel = instantiate(assemble(funcs, map.arenas.length > 1), memory);
    this.grid = stepper.grid;
  }

  neighbours(point: Point): number {
    return this.ask(this.kernel.neighbours, this.grid.alive, point);
  }

  neighboursBefore(point: Point): number {
    return this.ask(this.kernel.neighbours, this.grid.previous, point);
  }

  dominantAxis(point: Point): number {
    return this.ask(this.kernel.dominantAxis, this.grid.alive, point);
  }

  private ask(question: Exports[string], plane: Plane, point: Point): number {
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
function count({ world, grid }: FastStepper, axes: readonly number[], wantsAxis: boolean): Func {
  const wrap = world.edges === 'wrap';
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
          const stride = BigInt(way * grid.strides[axis]);
          const edge = i32.and(onEdge[side], i32.of(1 << axis));
          const by = local(
            I64,
            choose(edge, i64.of(-stride * BigInt(world.shape[axis] - 1)), i64.of(stride)),
          );
          return { by, exists: wrap ? i32.of(1) : local(I32, i32.eq(edge, i32.of(0))) };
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
      const onEdgeOfX = local(I32, i32.add(...onEdge.map((edges) => i32.and(edges, i32.of(1)))));

      /** The live cells in the box that is three wide along axes 0 to `i`. */
      const box = (i: number, at: Local, exists: Code): Code => {
        if (i < 0) return cells(at, exists);
        const [there, real, total, part, turn] = [I64, I32, I32, I32, I32].map(declare);
        // Turn 0 is the middle of the three, 1 is down and 2 is up.
        const third = (which: Code): Code => {
          const pick = (middle: Code, down: Code, up: Code): Code =>
            choose(which, choose(i32.eq(which, i32.of(1)), down, up), middle);
          const [down, up] = moves[i];
          return [
            assign(there, i64.add(at, pick(i64.of(0n), down.by, up.by))),
            wrap ? [] : assign(real, i32.and(exists, pick(i32.of(1), down.exists, up.exists))),
            assign(part, box(i - 1, there, wrap ? exists : real)),
            [tally(total, part), tally(faces[i], choose(which, part, i32.of(0)))],
          ];
        };
        const loop = (): Code => [
          assign(turn, i32.of(0)),
          doWhile([third(turn), advance(turn, 1)], i32.ne(turn, i32.of(3))),
        ];
        const sum = [
          assign(total, i32.of(0)),
          i < UNROLLED_AXES ? [0, 1, 2].map((which) => third(i32.of(which))) : loop(),
        ];
        // Away from its edges, three cells along x are three adjacent bits.
        const adjacent = [
          assign(part, cells(i64.add(at, i64.of(-1n)), i32.mul(exists, i32.of(7)))),
          [
            assign(total, i32.popcount(part)),
            tally(faces[0], i32.popcount(i32.and(part, i32.of(5)))),
          ],
        ];
        return [i === 0 && axes[0] === 0 ? when(onEdgeOfX, sum, adjacent) : sum, total];
      };

      const [total, best, most] = [I32, I32, I32].map(declare);
      const counting =
        world.rule.neighbourhood === 'moore'
          ? assign(total, i32.sub(box(axes.length - 1, start, i32.of(1)), cells(start, i32.of(1))))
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
