/** Makes a tree of cells that are held some other way, which may throw `PoolFull`, and a cube of a tree. */
import { PointIndex } from '../open/point-index.js';
import type { Store } from '../open/store.js';
import type { Cube } from '../seed.js';
import { filled, forEachCell, type Point, range } from '../shape.js';
import type { Forest, Tree } from './forest.js';
import { PoolFull } from './pool.js';
import { cornerOf, rowOf } from './tree-cells.js';

/** What a typed array costs beside its words. */
const ARRAY_BYTES = 200;

export function treeOfStore(forest: Forest, store: Store): Tree {
  const { d, leafSide } = forest;
  const { width } = forest.leaves;
  const corner = store.bounds()?.low ?? filled(d, 0);
  const index = new PointIndex(d);
  const [position, rest] = [0, 1].map(() => filled(d, 0));
  const leaves: Int32Array[] = [];
  store.forEach((point, state) => {
    for (let axis = 0; axis < d; axis++) {
      position[axis] = Math.floor((point[axis] - corner[axis]) / leafSide);
      rest[axis] = point[axis] - corner[axis] - position[axis] * leafSide;
    }
    const found = index.find(position);
    if (found < 0 && leaves.length * (4 * width + ARRAY_BYTES) > forest.limit) throw new PoolFull();
    const words = (leaves[found < 0 ? index.add(position) : found] ??= new Int32Array(width));
    forest.write(words, rowOf(leafSide, rest), rest[0], state);
  });
  const nodes = leaves.map((words) => forest.leafOf(words));
  return { ...gather(forest, index, nodes, 1), corner };
}

/** Joins the nodes at these positions into nodes at this level, and so on up to a root. */
function gather(
  forest: Forest,
  index: PointIndex,
  nodes: readonly number[],
  level: number,
): Omit<Tree, 'corner'> {
  const { d } = forest;
  const parents = new PointIndex(d);
  const families: Int32Array[] = [];
  const position = filled(d, 0);
  nodes.forEach((node, id) => {
    const place = index.read(id, position).reduce((bits, x, axis) => bits | ((x & 1) << axis), 0);
    for (let axis = 0; axis < d; axis++) position[axis] >>= 1;
    const found = parents.find(position);
    (families[found < 0 ? parents.add(position) : found] ??= new Int32Array(2 ** d))[place] = node;
  });
  const joined = families.map((children) => forest.nodes.numberOf(children));
  const isRoot = joined.length <= 1 && position.every((x) => x === 0);
  return isRoot ? { root: joined[0] ?? 0, level } : gather(forest, parents, joined, level + 1);
}

/** The cube is larger than a leaf, and a leaf's side is at least 8. */
export function treeOfCube(forest: Forest, whole: Cube, corner: Point): Tree {
  const { d, leafSide } = forest;
  const leafLevel = Math.log2(leafSide);
  const paint = (words: Int32Array, { state, inside }: Cube, from: Point): void => {
    if (state) forest.write(words, rowOf(leafSide, from), from[0], state);
    for (const { cube, at } of inside)
      paint(
        words,
        cube,
        from.map((x, axis) => x + at[axis]),
      );
  };
  const nodes = new Map<Cube, number>();
  const nodeOf = (cube: Cube): number => {
    let node = nodes.get(cube);
    if (node !== undefined) return node;
    if (cube.level === leafLevel) {
      const words = new Int32Array(forest.leaves.width);
      paint(words, cube, filled(d, 0));
      node = forest.leafOf(words);
    } else {
      const children = new Int32Array(2 ** d);
      for (const part of cube.inside)
        children[part.at.reduce((place, x, axis) => place | (Math.sign(x) << axis), 0)] = nodeOf(
          part.cube,
        );
      node = forest.nodes.numberOf(children);
    }
    nodes.set(cube, node);
    return node;
  };
  return { root: nodeOf(whole), level: whole.level - leafLevel, corner };
}

/** A leaf's side is at least 8. */
export function cubeOfTree(forest: Forest, { root, level: height }: Tree): Cube {
  const { d, leafSide } = forest;
  const leafLevel = Math.log2(leafSide);
  const origin = filled(d, 0);
  const numbers = new Map<Cube, number>();
  const cubes = new Map<string, Cube>();
  const shared = (cube: Cube): Cube => {
    const key = `${cube.level} ${cube.state} ${cube.inside.map((part) => `${numbers.get(part.cube)}@${part.at}`)}`;
    if (!cubes.has(key)) numbers.set(cube, cubes.set(key, cube).size);
    return cubes.get(key) as Cube;
  };
  const halves = (level: number, partAt: (place: number) => Cube): Cube => {
    const inside = range(2 ** d).map((place) => ({
      cube: partAt(place),
      at: cornerOf(origin, place, 2 ** (level - 1)),
    }));
    return shared({ level, inside: inside.filter(({ cube }) => cube.inside.length > 0) });
  };
  const inLeaf = (leaf: number, level: number, from: Point): Cube => {
    if (level > 3)
      return halves(level, (place) =>
        inLeaf(leaf, level - 1, cornerOf(from, place, 2 ** (level - 1))),
      );
    const inside: Cube['inside'][number][] = [];
    forEachCell(filled(d, 8), (at) => {
      const state = forest.stateIn(
        leaf,
        rowOf(leafSide, from) + rowOf(leafSide, at),
        from[0] + at[0],
      );
      if (state) inside.push({ cube: shared({ level: 0, state, inside: [] }), at: [...at] });
    });
    return shared({ level, inside });
  };
  const known = new Map<number, Cube>();
  const cubeOf = (node: number, level: number): Cube => {
    if (node === 0) return { level, inside: [] };
    if (known.has(node)) return known.get(node) as Cube;
    const cube =
      level === leafLevel
        ? inLeaf(node, level, origin)
        : halves(level, (place) => cubeOf(forest.child(node, place), level - 1));
    known.set(node, cube);
    return cube;
  };
  return cubeOf(root, leafLevel + height);
}
