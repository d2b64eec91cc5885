import { OutOfSpace, outOfMemory } from '../error.js';
import type { Store } from '../open/store.js';
import { ScanProbe } from '../probe.js';
import type { LifeRule } from '../rule.js';
import type { Cube } from '../seed.js';
import { type Box, everywhere, filled, type Point, sidesOf, volume } from '../shape.js';
import type { Probe, Selection } from '../stepper.js';
import { cubeOfTree, treeOfCube, treeOfStore } from './build.js';
import { Cursor } from './cursor.js';
import { Forest, type Tree } from './forest.js';
import { Interrupted, Jumper } from './jumper.js';
import { PoolFull } from './pool.js';
import { boundsOf, countTree, forEachInTree, pathTo, rowOf, scanTree } from './tree-cells.js';

/** What became of a jump. After `full`, the unused nodes have been dropped. */
export type Outcome = 'done' | 'interrupted' | 'full';

const MAX_LISTED = 2 ** 28;

/** Open space as a HashLife tree. */
export class TreeStore implements Store {
  private forest: Forest;
  private jumper?: Jumper;
  private counted?: { tree: Tree; cells: number };
  private readonly cursors: Cursor[] = [];
  private tree: Tree;
  /** The generation before this one lies so many after that tree. It is made only if it is asked for. */
  private past: { tree: Tree; generations: number };

  constructor(
    private readonly d: number,
    rule: LifeRule,
    private readonly limit: number,
  ) {
    this.forest = new Forest(d, rule, limit);
    this.tree = { root: 0, level: 1, corner: filled(d, 0) };
    this.past = { tree: this.tree, generations: 0 };
  }

  /** Takes the cells of another store, or of a cube at a corner, in place of its own. Gives false if they do not fit. */
  load(from: Store | { cube: Cube; corner: Point }): boolean {
    return this.ifRoom(() => {
      this.tree =
        'cube' in from
          ? treeOfCube(this.forest, from.cube, from.corner)
          : treeOfStore(this.forest, from);
    });
  }

  asCube(): { cube: Cube; corner: Point } | undefined {
    const { forest, tree } = this;
    return forest.leafSide < 8
      ? undefined
      : { cube: cubeOfTree(forest, tree), corner: tree.corner };
  }

  get(point: Point): number {
    return this.cursorOn(0, this.tree).stateAt(point);
  }

  wasAlive(point: Point): boolean {
    return this.cursorOn(1, this.before()).stateAt(point) === 1;
  }

  set(point: Point, state: number): void {
    this.insist(() => {
      const { forest } = this;
      let { tree } = this;
      let path = pathTo(forest, tree, point);
      for (; !path; path = pathTo(forest, tree, point)) tree = forest.widen(tree);
      const { places, rest } = path;
      const rebuilt = (node: number, depth: number): number => {
        if (depth < places.length) {
          const child = rebuilt(forest.child(node, places[depth]), depth + 1);
          return forest.nodes.numberOf(forest.children(node).with(places[depth], child));
        }
        const { words, pitch } = forest.leaves;
        const leaf = words.slice(-node * pitch, (1 - node) * pitch);
        forest.write(leaf, rowOf(forest.leafSide, rest), rest[0], state);
        return forest.leafOf(leaf);
      };
      this.tree = { ...tree, root: rebuilt(tree.root, 0) };
    });
  }

  step(): void {
    if (this.jump(1, Infinity) === 'full' && this.jump(1, Infinity) === 'full')
      throw outOfMemory(this.limit);
  }

  jump(generations: number, until: number): Outcome {
    const { tree } = this;
    try {
      if (!this.ifRoom(() => (this.tree = this.after(tree, generations, until)))) return 'full';
    } catch (error) {
      if (error instanceof Interrupted) return 'interrupted';
      throw error;
    }
    this.past = { tree, generations: generations - 1 };
    return 'done';
  }

  population(): number {
    return Number(this.count(everywhere(this.d)));
  }

  count(box: Box): bigint {
    return countTree(this.forest, this.tree, box, 1);
  }

  occupied(): number {
    const { forest, tree } = this;
    if (this.counted?.tree !== tree)
      this.counted = {
        tree,
        cells: Number(countTree(forest, tree, everywhere(this.d), forest.planes)),
      };
    return this.counted.cells;
  }

  bounds(): Box | undefined {
    return boundsOf(this.forest, this.tree);
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.checkListable(this.tree, everywhere(this.d), this.forest.planes);
    forEachInTree(this.forest, this.tree, visit);
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const tree = which === 'wasAlive' ? this.before() : this.tree;
    const planes = which === 'occupied' ? this.forest.planes : 1;
    this.checkListable(tree, box, planes);
    scanTree(this.forest, tree, box, planes, visit);
  }

  probe(axes: readonly number[]): Probe {
    const there = filled(this.d, 0);
    return new ScanProbe(this.forest.rule, axes, (point, which, visit) => {
      const look = (i: number, moves: number): void => {
        if (i < 0)
          return visit(
            moves,
            Number(which === 'alive' ? this.get(there) === 1 : this.wasAlive(there)),
          );
        for (let move = -1; move <= 1; move++) {
          there[axes[i]] = point[axes[i]] + move;
          look(i - 1, moves | (Math.abs(move) << i));
        }
      };
      point.forEach((x, axis) => (there[axis] = x));
      look(axes.length - 1, 0);
    });
  }

  private after(tree: Tree, generations: number, until: number): Tree {
    this.jumper ??= new Jumper(this.forest);
    return this.jumper.jump(this.forest, tree, generations, until);
  }

  /** The way there is taken in shorter jumps if memory does not allow one. */
  private before(): Tree {
    for (let most = Infinity; this.past.generations > 0;) {
      const generations = Math.min(most, this.past.generations);
      const advance = (): void => {
        const tree = this.after(this.past.tree, generations, Infinity);
        this.past = { tree, generations: this.past.generations - generations };
      };
      if (generations === 1) this.insist(advance);
      else if (!this.ifRoom(advance)) most = Math.ceil(generations / 2);
    }
    return this.past.tree;
  }

  private cursorOn(which: number, tree: Tree): Cursor {
    if (this.cursors[which]?.tree !== tree) this.cursors[which] = new Cursor(this.forest, tree);
    return this.cursors[which];
  }

  /** A tree may hold more cells than could be visited in a lifetime. */
  private checkListable(tree: Tree, box: Box, planes: number): void {
    const places = volume(sidesOf(box));
    if (places <= MAX_LISTED || (tree === this.tree && this.occupied() <= MAX_LISTED)) return;
    const cells = countTree(this.forest, tree, box, planes);
    if (cells > MAX_LISTED)
      throw new OutOfSpace(
        `the pattern has ${cells} cells, and at most ${MAX_LISTED} can be drawn or saved`,
      );
  }

  /** Runs an action that makes nodes. If memory runs out, it drops those that are unused and gives false. */
  private ifRoom(action: () => void): boolean {
    try {
      action();
      return true;
    } catch (error) {
      if (!(error instanceof PoolFull)) throw error;
    }
    const old = this.forest;
    const copies = new Map([[0, 0]]);
    this.forest = new Forest(this.d, old.rule, Infinity);
    const kept = (tree: Tree): Tree => ({
      ...tree,
      root: this.forest.adopt(old, tree.root, copies),
    });
    this.tree = kept(this.tree);
    this.past = { ...this.past, tree: kept(this.past.tree) };
    this.forest.limit = this.limit;
    return false;
  }

  private insist(action: () => void): void {
    if (!this.ifRoom(action) && !this.ifRoom(action)) throw outOfMemory(this.limit);
  }
}
