/** Makes a tree of cells that are held some other way, and a cube of a tree. */
import { type Blocks, Generation } from '../open/blocks.js';
import type { Cube } from '../seed.js';
import { everywhere, filled, forEachCell, type Point, range } from '../shape.js';
import { cornerOf, type Forest, type Tree } from './forest.js';
import type { TreeCells } from './tree-cells.js';

/** Gives nothing if the leaves alone would fill the forest. */
export function treeOfBlocks(forest: Forest, cells: Blocks): Tree | undefined {
  const { d, layout } = forest;
  const { low: corner = filled(d, 0), high = corner } = cells.bounds() ?? {};
  const leaves = new Generation(layout, corner);
  const { index } = leaves;
  cells.scan(everywhere(d), layout.planes, (point, state) => {
    if (index.bytes <= forest.limit) leaves.set(point, state);
  });
  if (index.bytes > forest.limit) return undefined;
  let top = 1;
  while (high.some((x, axis) => x > corner[axis] + forest.sideAt(top))) top++;
  const nodeOf = (ids: readonly number[], level: number): number => {
    if (ids.length === 0) return 0;
    if (level === 0) return forest.leafOf(leaves.words.subarray(leaves.blockOf(ids[0])));
    const children = range(forest.nodes.width).map((): number[] => []);
    for (const id of ids) {
      let place = 0;
      for (let axis = 0; axis < d; axis++)
        place |= ((index.words[id * index.pitch + axis] >> (level - 1)) & 1) << axis;
      children[place].push(id);
    }
    return forest.nodes.add(new Int32Array(children.map((some) => nodeOf(some, level - 1))));
  };
  return { root: nodeOf(range(index.size), top), level: top, corner };
}

/** The cube is larger than a leaf, and a leaf's side is at least 8. */
export function treeOfCube(forest: Forest, whole: Cube, corner: Point): Tree {
  const leafLevel = Math.log2(forest.leafSide);
  const leaf = new Generation(forest.layout);
  const paint = ({ state, inside }: Cube, from: Point): void => {
    if (state) leaf.set(from, state);
    for (const { cube, at } of inside)
      paint(
        cube,
        from.map((x, axis) => x + at[axis]),
      );
  };
  const nodes = new Map<Cube, number>();
  const nodeOf = (cube: Cube): number => {
    let node = nodes.get(cube);
    if (node !== undefined) return node;
    if (cube.level === leafLevel) {
      leaf.clear();
      paint(cube, leaf.origin);
      node = forest.leafOf(leaf.words.subarray(leaf.blockOf(0)));
    } else {
      const children = new Int32Array(forest.nodes.width);
      for (const { cube: part, at } of cube.inside)
        children[at.reduce((place, x, axis) => place | (Math.sign(x) << axis), 0)] = nodeOf(part);
      node = forest.nodes.add(children);
    }
    nodes.set(cube, node);
    return node;
  };
  return { root: nodeOf(whole), level: whole.level - leafLevel, corner };
}

/** A leaf's side is at least 8. */
export function cubeOfTree(cells: TreeCells): Cube {
  const { forest, tree } = cells;
  const zero = filled(forest.d, 0);
  const states = range(forest.rule.states).map((state) => ({ level: 0, state, inside: [] }));
  const known = new Map<number, Cube>();
  /** A cube that is smaller than a leaf is the part of one that starts at `from`. */
  const cubeOf = (node: number, level: number, from: Point): Cube => {
    const inside: Cube['inside'][number][] = [];
    if (level === 3)
      forEachCell(filled(forest.d, 8), (at) => {
        const bit = cells.bitOf(at.map((x, axis) => x + from[axis] + tree.corner[axis]));
        const state = cells.stateAt(forest.blockOf(node), bit);
        if (state) inside.push({ cube: states[state], at: [...at] });
      });
    for (let place = 0; level > 3 && node !== 0 && place < forest.nodes.width; place++) {
      const half = 2 ** (level - 1);
      const cube =
        node < 0
          ? cubeOf(node, level - 1, cornerOf(from, place, half))
          : whole(forest.child(node, place), level - 1);
      if (cube.inside.length > 0) inside.push({ cube, at: cornerOf(zero, place, half) });
    }
    return { level, inside };
  };
  const whole = (node: number, level: number): Cube => {
    if (!known.has(node)) known.set(node, cubeOf(node, level, zero));
    return known.get(node) as Cube;
  };
  return whole(tree.root, Math.log2(forest.leafSide) + tree.level);
}
