/** Takes a tree many generations on at once. */
import { type Exports, instantiate } from '../wasm/assembler.js';
import { FastStepper } from '../fast/stepper.js';
import { bitsAt } from '../grid.js';
import { filled, offsetsOf, sum } from '../shape.js';
import type { Forest, Tree } from './forest.js';
import { BETWEEN, compileJumps, cornersIn, FARTHEST, NOW, PLAN_WORDS, tablesOf } from './kernel.js';

/** The time ran out. What was worked out is remembered, so the same jump can go on from there. */
export class Interrupted extends Error {}

/** About how many words are handled between two looks at the clock. */
const WORK_A_LOOK = 50_000;

export class Jumper {
  /** The generations that a node at level 1 can see. */
  private readonly firstReach: number;
  /** A node at level 1 is stepped on this grid. */
  private readonly block: FastStepper;
  /** The bits of the block at which each child starts, each of its rows does, and the middle does. */
  private readonly childBits: number[];
  private readonly rowBits: number[];
  private readonly middleBit: number;
  private readonly leaf: Int32Array;
  private readonly module: WebAssembly.Module;
  private kernel: Exports;
  /** A number for each time that has been `BETWEEN`. */
  private readonly times = new Map<number, number>();
  /** In this jump, the generations that each time stands for at level 1. */
  private readonly blockSteps: number[] = [];
  private until = Infinity;

  constructor(private forest: Forest) {
    const { d, rule, leafSide, leaves, nodes } = forest;
    this.firstReach = 2 ** Math.floor(Math.log2(leafSide / 2 / (rule.range ?? 1)));
    this.blockSteps[NOW] = 0;
    this.blockSteps[FARTHEST] = this.firstReach;
    this.block = new FastStepper({ shape: filled(d, 2 * leafSide), edges: 'dead', rule });
    const { strides } = this.block;
    this.childBits = offsetsOf(filled(d, 2), strides).map((bit) => bit * leafSide);
    this.rowBits = offsetsOf(filled(d, leafSide).with(0, 1), strides);
    this.middleBit = (sum(strides) * leafSide) / 2;
    this.leaf = new Int32Array(leaves.width);
    this.module = compileJumps(d, nodes.layout, 8 * nodes.width * leaves.width);
    this.kernel = this.bind();
  }

  /** The tree so many generations on. It throws `Interrupted` once `performance.now()` passes `until`. */
  jump(forest: Forest, tree: Tree, generations: number, until: number): Tree {
    if (forest !== this.forest) {
      this.forest = forest;
      this.kernel = this.bind();
    }
    while (!forest.isCentred(tree) || this.reachAt(tree.level) < generations)
      tree = forest.widen(tree);
    // The cells cannot leave the cube in that time, so it is the middle of one twice as wide.
    const { root, level } = forest.widen(tree);
    this.until = until;
    this.plan(level, generations);
    return { ...tree, root: this.kernel.middleOf(root, level, BETWEEN) };
  }

  private reachAt(level: number): number {
    return this.firstReach * 2 ** (level - 1);
  }

  /**
   * Splits the generations level by level. Of a level's two rounds, the first goes as far as it can
   * see or not at all, and the second goes the rest. So no level has more than one time `BETWEEN`.
   */
  private plan(top: number, generations: number): void {
    const { times } = this;
    for (let level = top; level > 0; level--) {
      if (!times.has(generations)) times.set(generations, times.size + 1);
      const half = this.reachAt(level) / 2;
      const isLong = generations > half;
      const rest = isLong ? generations - half : generations;
      const words = [
        times.get(generations) as number,
        isLong ? FARTHEST : NOW,
        rest === half ? FARTHEST : BETWEEN,
      ];
      this.write(tablesOf(this.forest.d).plans + 4 * PLAN_WORDS * level, words);
      this.blockSteps[BETWEEN] = generations;
      generations = rest;
    }
  }

  private bind(): Exports {
    const { d, nodes } = this.forest;
    const { work, corners } = tablesOf(d);
    [3, 2].forEach((side, round) => this.write(corners[round], cornersIn(d, side)));
    return instantiate(this.module, nodes.memory, {
      numberOf: nodes.numberOfList,
      stepBlock: (node: number, time: number) => this.stepBlock(node, this.blockSteps[time]),
      lookAtClock: () => {
        this.write(work, [WORK_A_LOOK]);
        if (performance.now() > this.until) throw new Interrupted();
      },
    });
  }

  private write(table: number, words: readonly number[]): void {
    const { all, layout } = this.forest.nodes;
    all.set(words, (layout.scratch + table) / 4);
  }

  private stepBlock(node: number, generations: number): number {
    const { forest, block, childBits, rowBits, leaf } = this;
    const { rows, leafSide } = forest;
    const { words, pitch } = forest.leaves;
    block.planes().forEach((plane, p) => {
      plane.fill(0);
      for (let place = 0; place < childBits.length; place++) {
        const child = forest.child(node, place);
        for (let row = 0, at = p * rows - child * pitch; child !== 0 && row < rows; row++) {
          const bit = childBits[place] + rowBits[row];
          plane[bit >> 5] |= words[at + row] << bit;
        }
      }
    });
    block.step(generations);
    block.planes().forEach((plane, p) => {
      for (let row = 0; row < rows; row++)
        leaf[p * rows + row] = bitsAt(plane, this.middleBit + rowBits[row], leafSide);
    });
    return forest.leafOf(leaf);
  }
}
