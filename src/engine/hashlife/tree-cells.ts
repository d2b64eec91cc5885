/** Reads the cells of a tree without ever listing more of them than are asked for. */
import type { VisitCell } from '../cells/list.js';
import { OutOfSpace } from '../error.js';
import { countBits } from '../grid.js';
import { Blocks, NO_BLOCK, type VisitBlock } from '../open/blocks.js';
import {
  type Box,
  clamp,
  everywhere,
  filled,
  isEmpty,
  overlapOf,
  type Point,
  sidesOf,
  volume,
} from '../shape.js';
import { cornerOf, type Forest, type Tree } from './forest.js';

/** A tree may hold more cells than could be visited in a lifetime. */
const MAX_LISTED = 2 ** 28;
/** The leaves of so many cells are sorted at a time. */
const MAX_SORTED = 2 ** 20;

/** The part of a box that lies in a cube, counted from the cube's corner, if there is any. */
function within({ low, high }: Box, corner: Point, side: number): Box | undefined {
  const [from, to] = [low, high].map((end) =>
    end.map((x, axis) => clamp(x - corner[axis], 0, side)),
  );
  return isEmpty({ low: from, high: to }) ? undefined : { low: from, high: to };
}

export class TreeCells extends Blocks {
  private counted?: number;
  /** The leaf that was last looked for, and its position, since the next is likely to be the same. */
  private recent = NO_BLOCK;
  private readonly position: number[];

  constructor(
    readonly forest: Forest,
    readonly tree: Tree,
  ) {
    super(forest.layout, tree.corner);
    this.position = filled(forest.d, -1);
  }

  get words(): Int32Array {
    return this.forest.leaves.words;
  }

  get population(): number {
    return Number(this.count(everywhere(this.forest.d), 1));
  }

  get occupied(): number {
    return (this.counted ??= Number(this.count(everywhere(this.forest.d), this.layout.planes)));
  }

  /** The place of the child that holds a point, in any node of this side. */
  placeOf(point: Point, side: number): number {
    let place = 0;
    for (let axis = 0; axis < point.length; axis++)
      place |= (((2 * (point[axis] - this.origin[axis])) / side) & 1) << axis;
    return place;
  }

  holds(point: Point): boolean {
    const side = this.forest.sideAt(this.tree.level);
    return this.origin.every((x, axis) => point[axis] >= x && point[axis] < x + side);
  }

  blockAt(point: Point): number {
    const { forest, tree, position, origin } = this;
    let isRecent = true;
    for (let axis = 0; axis < position.length; axis++) {
      const x = Math.floor((point[axis] - origin[axis]) / forest.leafSide);
      isRecent &&= x === position[axis];
      position[axis] = x;
    }
    if (isRecent) return this.recent;
    let node = this.holds(point) ? tree.root : 0;
    for (let side = forest.sideAt(tree.level); node > 0; side /= 2)
      node = forest.child(node, this.placeOf(point, side));
    return (this.recent = node === 0 ? NO_BLOCK : forest.blockOf(node));
  }

  forEachBlock(box: Box, visit: VisitBlock): void {
    const { forest, tree } = this;
    const descend = (node: number, side: number, corner: Point): void => {
      if (!corner.every((x, axis) => x < box.high[axis] && x + side > box.low[axis])) return;
      if (node < 0) return visit(forest.blockOf(node), corner);
      for (let place = 0; place < forest.nodes.width; place++) {
        const child = forest.child(node, place);
        if (child !== 0) descend(child, side / 2, cornerOf(corner, place, side / 2));
      }
    };
    descend(tree.root, forest.sideAt(tree.level), tree.corner);
  }

  /** The outermost slab on each side is followed as the set of its different nodes, so it is quick however long it is. */
  protected override forEachOuterBlock(visit: VisitBlock): void {
    const { forest, tree } = this;
    for (let face = 0; face < 2 * forest.d; face++) {
      let slab = new Map([[tree.root, tree.corner]]);
      for (let level = tree.level - 1; level >= 0; level--) {
        const halves = [0, 1].map(() => new Map<number, Point>());
        for (const [node, corner] of slab)
          forest.children(node).forEach((child, place) => {
            const half = halves[((place >> (face >> 1)) ^ face) & 1];
            if (child !== 0) half.set(child, cornerOf(corner, place, forest.sideAt(level)));
          });
        slab = halves[0].size > 0 ? halves[0] : halves[1];
      }
      for (const [leaf, corner] of slab) visit(forest.blockOf(leaf), corner);
    }
  }

  override scan(box: Box, planes: number, visit: VisitCell): void {
    if (volume(sidesOf(box)) > MAX_LISTED && this.occupied > MAX_LISTED) this.listable(box, planes);
    super.scan(box, planes, visit);
  }

  override forEach(box: Box, visit: VisitCell): void {
    if (this.listable(box, this.layout.planes) <= MAX_SORTED) return super.forEach(box, visit);
    const { low, high } = overlapOf(box, this.bounds() as Box);
    const axis = high.findLastIndex((x, i) => x > low[i] + 1);
    const middle = Math.floor((low[axis] + high[axis]) / 2);
    this.forEach({ low, high: high.with(axis, middle) }, visit);
    this.forEach({ low: low.with(axis, middle), high }, visit);
  }

  /** Counts the cells that `scan` would visit. A node is counted once for each way in which the box cuts it. */
  count(box: Box, planes: number): bigint {
    const { forest, tree } = this;
    const zero = filled(forest.d, 0);
    const counts = new Map<number | string, bigint>();
    const inLeaf = (block: number, part?: Box): bigint => {
      let cells = 0;
      if (part) this.rowsIn(part, planes, (bits) => (cells += countBits(bits)))(block, zero);
      else
        for (let word = 0; word < this.layout.planeWords; word++)
          cells += countBits(this.bitsFrom(block, 32 * word, planes));
      return BigInt(cells);
    };
    /** `cut` is left out if the box holds all of the node. */
    const count = (node: number, side: number, cut?: Box): bigint => {
      const part = cut?.low.every((x, axis) => x === 0 && cut.high[axis] === side)
        ? undefined
        : cut;
      const name = part ? `${node} ${part.low} ${part.high}` : node;
      let total = counts.get(name);
      if (total !== undefined) return total;
      total = node < 0 ? inLeaf(forest.blockOf(node), part) : 0n;
      for (let place = 0; node > 0 && place < forest.nodes.width; place++) {
        const child = forest.child(node, place);
        if (child === 0) continue;
        const inner = part && within(part, cornerOf(zero, place, side / 2), side / 2);
        if (inner || !part) total += count(child, side / 2, inner);
      }
      counts.set(name, total);
      return total;
    };
    const side = forest.sideAt(tree.level);
    const part = within(box, tree.corner, side);
    return part ? count(tree.root, side, part) : 0n;
  }

  /** Counts cells that are to be visited, and refuses too many. */
  private listable(box: Box, planes: number): bigint {
    const cells = this.count(box, planes);
    if (cells <= MAX_LISTED) return cells;
    throw new OutOfSpace(
      `the pattern has ${cells} cells, and at most ${MAX_LISTED} can be drawn or saved`,
    );
  }
}
