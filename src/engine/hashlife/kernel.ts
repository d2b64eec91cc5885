/**
 * The recursion of Bill Gosper's HashLife. The middle half of a cube depends on nothing outside the cube
 * for a number of generations that doubles with its side. That future is made from the futures of
 * smaller cubes, and is remembered, so whatever repeats in space or in time is worked out once.
 */
import {
  compileKernels,
  each,
  Int,
  type Kernel,
  kernel,
  leave,
  variable,
  when,
} from '../wasm/dialect.js';
import { filled, offsetsOf, stridesOf } from '../shape.js';
import { eachWord, entryOf, LIST, type PoolLayout, wordOf } from './pool.js';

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
  return offsetsOf(filled(d, side), stridesOf(filled(d, 4))).map((words) => 4 * words);
}

/**
 * Exports `middleOf(node, level, time)`. It imports `numberOf` from the pool, `stepBlock(node, time)`
 * for a node at level 1, and `lookAtClock`, which it calls after so many words of work.
 */
export function compileJumps(d: number, layout: PoolLayout, blockWork: number): WebAssembly.Module {
  const { width, scratch } = layout;
  const tables = tablesOf(d);
  const work = Int.at(scratch + tables.work);
  const planOf = (level: Int, word: number): Int =>
    Int.load(level.mul(4 * PLAN_WORDS), scratch + tables.plans + 4 * word);
  /** The bytes from the corner of a cube of side 2 to each of its points. */
  const pairAt = (offset: Int | number): Int | number =>
    typeof offset === 'number'
      ? cornersIn(d, 2)[offset / 4]
      : Int.load(offset, scratch + tables.corners[1]);
  const childAt = (node: Int, offset: Int | number): Int => wordOf(entryOf(layout, node), offset);

  const numberOf = kernel([], undefined, Int);
  const stepBlock = kernel([Int, Int], undefined, Int);
  const lookAtClock = kernel([]);
  const join = (child: (offset: Int | number) => Int): Int => {
    eachWord(width, (offset) => child(offset).store(offset, LIST));
    return numberOf();
  };

  const remembered = (node: Int, level: Int, time: Int): Int => {
    when(node.not(), () => leave(node));
    const memo = entryOf(layout, node).add(4 * width);
    const word = Int.at(memo.add(time.mul(4)));
    const between = Int.at(memo, 12);
    const middle = variable(word);
    const isStale = time.eq(BETWEEN).and(between.ne(planOf(level, 0)));
    when(isStale.select(0, middle), () => leave(middle.eq(EMPTY).select(0, middle)));

    when(
      level.eq(1),
      () => middle.set(stepBlock(node, time)),
      () => middle.set(combine(node, level, time)),
    );
    word.set(middle.select(middle, EMPTY));
    when(time.eq(BETWEEN), () => between.set(planOf(level, 0)));
    work.set(work.sub(level.eq(1).select(blockWork, 6 ** d)));
    when(work.lt(0), () => lookAtClock());
    return middle;
  };

  /** Each of two rounds replaces every cube of side 2 with its middle, which takes the side from 4 to 3 to 2. */
  const combined = (node: Int, level: Int, time: Int): Int => {
    const inmost = (offset: Int | number): Int =>
      childAt(childAt(node, offset), Int.of(4 * (width - 1)).sub(offset));
    when(time.eq(NOW), () => leave(join(inmost)));
    const cube = level.mul(4 * 4 ** d).add(scratch + tables.cubes);
    eachWord(width, (outer) => {
      const child = childAt(node, outer);
      const corner = cube.add(pairAt(outer), pairAt(outer));
      eachWord(width, (inner) => childAt(child, inner).store(corner.add(pairAt(inner))));
    });
    const joinAt = (corner: Int): Int => join((offset) => wordOf(corner, pairAt(offset)));
    [3, 2].forEach((side, round) => {
      const then = time.eq(FARTHEST).select(FARTHEST, planOf(level, 1 + round));
      // A cube's middle takes the place of its lowest corner, which no later cube of the round reads.
      each(0, 4 * side ** d, 4, (i) => {
        const corner = cube.add(Int.load(i, scratch + tables.corners[round]));
        middleOf(joinAt(corner), level.sub(1), then).store(corner);
      });
    });
    return joinAt(cube);
  };
  const [middleOf, combine] = [remembered, combined].map((write): Kernel<[Int, Int, Int], Int> =>
    kernel([Int, Int, Int], write, Int),
  );
  return compileKernels({ numberOf, stepBlock, lookAtClock, middleOf, combine });
}
