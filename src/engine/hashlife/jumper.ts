/** Takes a tree many generations on at once. */
import { FastStepper } from '../fast/stepper.js';
import { bitsAt } from '../grid.js';
import { filled, offsetsOf, sum } from '../shape.js';
import type { Forest, Tree } from './forest.js';
import { BETWEEN, FARTHEST, type JumpHost, NOW } from './kernel.js';

/** The time or the memory ran out. What was worked out is remembered, so the same jump can go on from there. */
export class Interrupted extends Error {}

export class Jumper implements JumpHost {
  private forest: Forest;
  /** That of a node at level 1. */
  private readonly firstReach: number;
  /** A node at level 1 is stepped on this grid. */
  private readonly grid: FastStepper;
  /** The bits of the grid at which each child starts, each of its rows does, and the middle does. */
  private readonly childBits: number[];
  private readonly rowBits: number[];
  private readonly middleBit: number;
  private readonly leaf: Int32Array;
  /** A number for each time that has been `BETWEEN`. */
  private readonly times = new Map<number, number>();
  private until = Infinity;
  /** In this jump, the generations that each time stands for at level 1. */
  private readonly gridSteps = [0];

  constructor(forest: Forest) {
    const { d, rule, leafSide, leaves } = (this.forest = forest);
    this.firstReach = 2 ** Math.floor(Math.log2(leafSide / 2 / (rule.range ?? 1)));
    this.gridSteps[FARTHEST] = this.firstReach;
    this.grid = new FastStepper({ shape: filled(d, 2 * leafSide), edges: 'dead', rule });
    const { strides } = this.grid;
    this.childBits = offsetsOf(filled(d, 2), strides).map((bit) => bit * leafSide);
    this.rowBits = offsetsOf(filled(d, leafSide).with(0, 1), strides);
    this.middleBit = (sum(strides) * leafSide) / 2;
    this.leaf = new Int32Array(leaves.d);
  }

  /** The tree so many generations on. It throws `Interrupted` once `performance.now()` passes `until`. */
  jump(forest: Forest, tree: Tree, generations: number, until: number): Tree {
    this.forest = forest;
    this.until = until;
    while (!forest.isCentred(tree) || this.reachAt(tree.level) < generations)
      tree = forest.widen(tree);
    // The cells cannot leave the cube in that time, so it is the middle of one twice as wide.
    const { root, level } = forest.widen(tree);
    return { ...tree, root: forest.nodes.middleOf(root, this.plans(level, generations), this) };
  }

  lookAtClock(): void {
    if (this.forest.load > 1 || performance.now() > this.until) throw new Interrupted();
  }

  stepOnGrid(node: number, time: number): number {
    const { forest, grid, childBits, rowBits, leaf } = this;
    const { leafSide, layout } = forest;
    const { words } = forest.leaves;
    const mask = -1 >>> (32 - leafSide);
    grid.planes().forEach((plane, p) => {
      plane.fill(0);
      for (let place = 0; place < childBits.length; place++) {
        const child = forest.child(node, place);
        const start = forest.blockOf(child) + p * layout.planeWords;
        for (let row = 0, from = 0; child !== 0 && row < rowBits.length; row++, from += leafSide) {
          const to = childBits[place] + rowBits[row];
          plane[to >> 5] |= ((words[start + (from >> 5)] >> from) & mask) << to;
        }
      }
    });
    grid.step(this.gridSteps[time]);
    leaf.fill(0);
    grid.planes().forEach((plane, p) => {
      for (
        let row = 0, to = 32 * p * layout.planeWords;
        row < rowBits.length;
        row++, to += leafSide
      )
        leaf[to >> 5] |= bitsAt(plane, this.middleBit + rowBits[row], leafSide) << to;
    });
    return forest.leafOf(leaf);
  }

  private reachAt(level: number): number {
    return this.firstReach * 2 ** (level - 1);
  }

  /**
   * Splits the generations level by level. Of a level's two rounds, the first goes as far as it can
   * or not at all, and the second goes the rest. So no level has more than one time `BETWEEN`.
   */
  private plans(top: number, generations: number): number[][] {
    const { times } = this;
    const plans: number[][] = [];
    for (let level = top; level > 0; level--) {
      const time = times.get(generations) ?? times.set(generations, times.size + 1).size;
      this.gridSteps[BETWEEN] = generations;
      const half = this.reachAt(level) / 2;
      const isLong = generations > half;
      if (isLong) generations -= half;
      plans.unshift([time, isLong ? FARTHEST : NOW, generations === half ? FARTHEST : BETWEEN]);
    }
    return plans;
  }
}
