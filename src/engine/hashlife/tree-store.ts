import { outOfMemory } from '../error.js';
import type { Store } from '../open/blocks.js';
import type { Point } from '../shape.js';
import { Forest, type Tree } from './forest.js';
import { Interrupted, Jumper } from './jumper.js';
import { TreeCells } from './tree-cells.js';

/** What became of a jump. After `full`, the unused nodes have been dropped. */
export type Outcome = 'done' | 'interrupted' | 'full';

/** If the nodes in use take more than this share of the memory, dropping the others would be all that is done. */
const MAX_LOAD = 0.9;

/** Open space as a HashLife tree. */
export class TreeStore implements Store {
  now: TreeCells;
  /** The generation before this one lies `lag` after that tree. It is made only if it is asked for. */
  private past: TreeCells;
  private lag = 0;
  private jumper?: Jumper;

  constructor(forest: Forest, tree: Tree) {
    this.now = new TreeCells(forest, tree);
    this.past = new TreeCells(forest, { ...tree, root: 0 });
  }

  /** The way there is taken in shorter jumps if memory does not allow one. */
  get before(): TreeCells {
    for (let most = Infinity; this.lag > 0;) {
      const generations = Math.min(most, this.lag);
      const next = generations > 1 ? this.after('past', generations) : this.next('past');
      if (typeof next === 'string') most = Math.ceil(generations / 2);
      else [this.past, this.lag] = [next, this.lag - generations];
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
      const words = forest.wordsOf(node);
      cells.write(0, cells.bitOf(point), state, words);
      return forest.leafOf(words);
    };
    const { tree } = cells;
    this.now = new TreeCells(forest, { ...tree, root: rebuilt(tree.root, tree.level) });
  }

  step(): void {
    const next = this.next('now');
    [this.past, this.lag, this.now] = [this.now, 0, next];
  }

  jump(generations: number, until: number): Outcome {
    const next = this.after('now', generations, until);
    if (typeof next === 'string') return next;
    [this.past, this.lag, this.now] = [this.now, generations - 1, next];
    return 'done';
  }

  private after(from: 'now' | 'past', generations: number, until = Infinity): TreeCells | Outcome {
    const { forest, tree } = this[from];
    this.jumper ??= new Jumper(forest);
    try {
      return new TreeCells(forest, this.jumper.jump(forest, tree, generations, until));
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
    if (forest.load <= 1) return 'interrupted';
    this.collect();
    return 'full';
  }

  /** One generation on. The second try has all the room that there is. */
  private next(from: 'now' | 'past'): TreeCells {
    for (let tries = 0; tries < 2; tries++) {
      const next = this.after(from, 1);
      if (typeof next !== 'string') return next;
    }
    throw outOfMemory(this.now.forest.limit);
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
