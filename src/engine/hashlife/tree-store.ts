/** Open space as a HashLife tree, which goes many generations on at once. */
import { outOfMemory } from '../error.js';
import { FastStepper } from '../fast/stepper.js';
import { bitsAt } from '../grid.js';
import type { Store } from '../open/blocks.js';
import { filled, offsetsOf, type Point, sum } from '../shape.js';
import { Forest, type Tree } from './forest.js';
import { TreeCells } from './tree-cells.js';

/** If the nodes in use take more than this share of the memory, dropping the others would be all that is done. */
const MAX_LOAD = 0.9;

/** The time or the memory ran out. What was worked out is remembered, so the same jump can go on from there. */
class Interrupted extends Error {}

export class TreeStore implements Store {
  now: TreeCells;
  /** The most generations in a jump. It doubles after one that long, and falls when memory runs out. */
  stride = Infinity;
  /** The generation before this one lies `lag` after that tree. It is made only if it is asked for. */
  private past: TreeCells;
  private lag = 0;
  private failedSteps = 0;
  private stepOnGrid?: ReturnType<typeof gridStepper>;

  constructor(forest: Forest, tree: Tree) {
    this.now = new TreeCells(forest, tree);
    this.past = new TreeCells(forest, { ...tree, root: 0 });
  }

  get before(): TreeCells {
    while (this.lag > 0) {
      const generations = Math.min(this.stride, this.lag);
      const next = this.after(this.past, generations, Infinity);
      if (next) [this.past, this.lag] = [next, this.lag - generations];
    }
    return this.past;
  }

  set(point: Point, state: number): void {
    if (this.now.forest.load > 1 && this.collect().load > MAX_LOAD)
      throw outOfMemory(this.now.forest.limit);
    const { forest } = this.now;
    let cells = this.now;
    while (!cells.holds(point)) cells = new TreeCells(forest, forest.widen(cells.tree));
    const rebuilt = (node: number, level: number): number => {
      if (level > 0) {
        const place = cells.placeOf(point, forest.sideAt(level));
        const child = rebuilt(forest.child(node, place), level - 1);
        return forest.nodes.add(forest.children(node).with(place, child));
      }
      const words = forest.leaves.read(-node);
      cells.write(0, cells.bitOf(point), state, words);
      return forest.leafOf(words);
    };
    const { tree } = cells;
    this.now = new TreeCells(forest, { ...tree, root: rebuilt(tree.root, tree.level) });
  }

  /** Gives false if the time or the memory ran out, and throws `OutOfSpace` if even one step does not fit. */
  jump(generations: number, until: number): boolean {
    const next = this.after(this.now, generations, until);
    if (next) [this.past, this.lag, this.now] = [this.now, generations - 1, next];
    return next !== undefined;
  }

  private after(
    { forest, tree }: TreeCells,
    generations: number,
    until: number,
  ): TreeCells | undefined {
    const stepOnGrid = (this.stepOnGrid ??= gridStepper(forest));
    const firstReach = 2 ** Math.floor(Math.log2(forest.leafSide / 2 / (forest.rule.range ?? 1)));
    while (!forest.isCentred(tree) || firstReach * 2 ** (tree.level - 1) < generations)
      tree = forest.widen(tree);
    // The cells cannot leave the cube in that time, so it is the middle of one twice as wide.
    const wider = forest.widen(tree);
    try {
      const root = forest.nodes.middleOf(wider.root, wider.level, generations, {
        firstReach,
        stepFirst: (node, steps) => stepOnGrid(forest, node, steps),
        lookAtClock() {
          if (forest.load > 1 || performance.now() > until) throw new Interrupted();
        },
      });
      if (generations === this.stride) this.stride *= 2;
      this.failedSteps = 0;
      return new TreeCells(forest, { ...tree, root });
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
    if (forest.load <= 1) return undefined;
    this.collect();
    this.stride = Math.max(1, 2 ** Math.floor(Math.log2(generations / 4)));
    // A second try has had all the room that there is.
    if (generations === 1 && ++this.failedSteps > 1) throw outOfMemory(forest.limit);
    return undefined;
  }

  /** Drops the nodes that are not in use, by copying the others to a new forest. */
  private collect(): Forest {
    const old = this.now.forest;
    const forest = new Forest(old.d, old.rule, old.limit);
    const copies = new Map<number, number>();
    [this.now, this.past] = [this.now, this.past].map(
      ({ tree }) => new TreeCells(forest, { ...tree, root: forest.adopt(old, tree.root, copies) }),
    );
    return forest;
  }
}

/** Gives a function that finds the middle of a node at level 1, in any forest like this one, by stepping it as a grid. */
function gridStepper({
  d,
  rule,
  leafSide,
  layout,
}: Forest): (forest: Forest, node: number, steps: number) => number {
  const grid = new FastStepper({ shape: filled(d, 2 * leafSide), edges: 'dead', rule });
  // The bits of the grid at which each child starts, each of its rows does, and the middle does.
  const children = offsetsOf(filled(d, 2), grid.strides).map((bit) => bit * leafSide);
  const rows = offsetsOf(filled(d, leafSide).with(0, 1), grid.strides);
  const middle = (sum(grid.strides) * leafSide) / 2;
  const mask = -1 >>> (32 - leafSide);
  const leaf = new Int32Array(layout.planes * layout.planeWords);
  return (forest, node, steps) => {
    const { words } = forest.leaves;
    grid.planes().forEach((plane, p) => {
      plane.fill(0);
      for (let place = 0; place < children.length; place++) {
        const child = forest.child(node, place);
        const start = forest.blockOf(child) + p * layout.planeWords;
        for (let row = 0, from = 0; child !== 0 && row < rows.length; row++, from += leafSide) {
          const to = children[place] + rows[row];
          plane[to >> 5] |= ((words[start + (from >> 5)] >> from) & mask) << to;
        }
      }
    });
    grid.step(steps);
    leaf.fill(0);
    grid.planes().forEach((plane, p) => {
      for (let row = 0, to = 32 * p * layout.planeWords; row < rows.length; row++, to += leafSide)
        leaf[to >> 5] |= bitsAt(plane, middle + rows[row], leafSide) << to;
    });
    return forest.leafOf(leaf);
  };
}
