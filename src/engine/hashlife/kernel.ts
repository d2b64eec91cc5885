/**
 * The recursion of Bill Gosper's HashLife. The middle half of a cube depends on nothing outside the cube
 * for a number of generations that doubles with its side. That future is made from the futures of
 * smaller cubes, and is remembered, so whatever repeats in space or in time is worked out once.
 */
import { I32, leave } from '../wasm/assembler.js';
import {
  assembleKernels,
  each,
  emit,
  integer,
  invoke,
  type Kernel,
  onlyIf,
  set,
} from '../wasm/kernel.js';
import { type Expression, int, type Value } from '../wasm/operators.js';
import { dot, filled, forEachCell, stridesOf } from '../shape.js';
import { eachWord, entryOf, LIST, type PoolLayout } from './pool.js';

/** The times at which a node remembers its middle: now, as far on as it can see, and one between. */
export const NOW = 0;
export const FARTHEST = 1;
export const BETWEEN = 2;
/** A node has a word for each of them after its children, and then one that says which time `BETWEEN` was. */
export const MEMO_WORDS = 4;
/** A word of 0 means that nothing is remembered, so this stands for an empty middle. */
const EMPTY = -(2 ** 31);

/** No tree is taller, since its side is at most 2^54. */
const LEVELS = 56;
/** A level's plan is three words: a number for its time `BETWEEN`, and the times of its two rounds. */
export const PLAN_WORDS = 3;

/** Where the kernel's own tables lie, in bytes from the start of the pool's scratch memory. */
export function tablesOf(d: number): {
  work: number;
  plans: number;
  corners: number[];
  cubes: number;
  bytes: number;
} {
  const corners = [4 + 4 * PLAN_WORDS * LEVELS];
  corners.push(corners[0] + 4 * 3 ** d);
  const cubes = corners[1] + 4 * 2 ** d;
  return { work: 0, plans: 4, corners, cubes, bytes: cubes + LEVELS * 4 * 4 ** d };
}

/** A node's grandchildren make a cube of side 4. These are the bytes to each point of a smaller cube in it. */
export function cornersIn(d: number, side: number): number[] {
  const strides = stridesOf(filled(d, 4));
  const offsets: number[] = [];
  forEachCell(filled(d, side), (point) => offsets.push(4 * dot(point, strides)));
  return offsets;
}

/**
 * Exports `middleOf(node, level, time)`. It imports `numberOf` from the pool, `stepBlock(node, time)`
 * for a node at level 1, and `lookAtClock`, which it calls after so many words of work.
 */
export function compileJumps(d: number, layout: PoolLayout, blockWork: number): WebAssembly.Module {
  const { width, scratch } = layout;
  const tables = tablesOf(d);
  const work = scratch + tables.work;
  const planOf = (level: Value, word: number): Expression =>
    int.load(int.mul(level, 4 * PLAN_WORDS), scratch + tables.plans + 4 * word);
  /** The bytes from the corner of a cube of side 2 to each of its points. */
  const pairAt = (offset: Value): Value =>
    typeof offset === 'number'
      ? cornersIn(d, 2)[offset / 4]
      : int.load(offset, scratch + tables.corners[1]);
  const childAt = (node: Value, offset: Value): Expression =>
    int.load(int.add(entryOf(layout, node), offset));

  const numberOf: Kernel = { params: [], result: I32 };
  const stepBlock: Kernel = { params: [I32, I32], result: I32 };
  const lookAtClock: Kernel = { params: [] };
  const join = (child: (offset: Value) => Expression): Expression => {
    eachWord(width, (offset) => emit(int.store(offset, LIST, child(offset))));
    return integer(invoke(numberOf));
  };

  const middleOf: Kernel = {
    params: [I32, I32, I32],
    result: I32,
    write(node, level, time) {
      onlyIf(int.not(node), () => emit(leave(node)));
      const memo = integer(int.add(entryOf(layout, node), 4 * width));
      const word = integer(int.add(memo, int.mul(time, 4)));
      const middle = integer(int.load(word));
      const isBetween = int.eq(time, BETWEEN);
      const isStale = int.and(isBetween, int.ne(int.load(memo, 12), planOf(level, 0)));
      onlyIf(int.choose(isStale, 0, middle), () =>
        emit(leave(int.choose(int.eq(middle, EMPTY), 0, middle))),
      );

      const isBlock = int.eq(level, 1);
      onlyIf(
        isBlock,
        () => set(middle, invoke(stepBlock, node, time)),
        () => set(middle, invoke(combine, node, level, time)),
      );
      emit(int.store(word, 0, int.choose(middle, middle, EMPTY)));
      onlyIf(isBetween, () => emit(int.store(memo, 12, planOf(level, 0))));
      emit(int.store(work, 0, int.sub(int.load(work), int.choose(isBlock, blockWork, 6 ** d))));
      onlyIf(int.less(int.load(work), 0), () => emit(invoke(lookAtClock)));
      return middle;
    },
  };

  /** Each of two rounds replaces every cube of side 2 with its middle, which takes the side from 4 to 3 to 2. */
  const combine: Kernel = {
    params: [I32, I32, I32],
    result: I32,
    write(node, level, time) {
      onlyIf(int.eq(time, NOW), () => {
        const inmost = (offset: Value): Expression =>
          childAt(childAt(node, offset), int.sub(4 * (width - 1), offset));
        emit(leave(join(inmost)));
      });
      const cube = integer(int.add(int.mul(level, 4 * 4 ** d), scratch + tables.cubes));
      eachWord(width, (outer) => {
        const child = integer(childAt(node, outer));
        const corner = integer(int.add(cube, pairAt(outer), pairAt(outer)));
        eachWord(width, (inner) =>
          emit(int.store(int.add(corner, pairAt(inner)), 0, childAt(child, inner))),
        );
      });
      const joinAt = (corner: Value): Expression =>
        join((offset) => int.load(int.add(corner, pairAt(offset))));
      [3, 2].forEach((side, round) => {
        const then = integer(
          int.choose(int.eq(time, FARTHEST), FARTHEST, planOf(level, 1 + round)),
        );
        // A cube's middle takes the place of its lowest corner, which no later cube of the round reads.
        each(0, 4 * side ** d, 4, (i) => {
          const corner = integer(int.add(cube, int.load(i, scratch + tables.corners[round])));
          const inner = joinAt(corner);
          emit(int.store(corner, 0, invoke(middleOf, inner, int.sub(level, 1), then)));
        });
      });
      return joinAt(cube);
    },
  };
  return assembleKernels({ numberOf, stepBlock, lookAtClock, middleOf, combine });
}
