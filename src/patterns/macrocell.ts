/**
 * Golly's macrocell format: a quadtree in which equal squares are written once. A small file may
 * describe more cells than memory holds, so it is measured as a tree, and open space runs it as one.
 */
import { excerpt, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import type { Cube } from '../engine/seed.js';
import { type Point, range, sum } from '../engine/shape.js';
import {
  BRANE_LINE,
  FORMAT_VERSION,
  type Found,
  generationIn,
  readBraneLine,
  writeBraneLine,
} from './fields.js';
import { forGolly, isHistory, plainState } from './golly.js';
import {
  lineError,
  linesOf,
  MAX_EXTENT,
  type Measures,
  type Reading,
  type ScanRun,
  tooLarge,
} from './pattern.js';
import { braneLine, Lines, positionOf, ruleOnGrid } from './write.js';
import type { WorldSnapshot } from './snapshot.js';

const MAX_LEVEL = 2000;
/** A tree of no more cells is saved from a list of them, which gives Golly their places too. */
const MOST_LISTED = 2 ** 20;
/** A leaf is a square of 2^3 cells a side if the rule has two states, and otherwise of 2^1. */
const LEAF_LEVELS = { twoStates: 3, moreStates: 1 };

/** A square of 2^level cells a side that is not empty. */
interface Node extends Omit<Measures, 'corner'>, Cube {
  /** Where the box around its cells starts. A square may be too wide for a double to count. */
  readonly corner: readonly bigint[];
  /** Each smaller square also has the place of its box in this one's, which a double always holds. */
  readonly inside: readonly { cube: Node; at: Point; x: number; y: number }[];
}

export function readMacrocell(text: string): Reading {
  const found: Found = {};
  const nodes: { level: number; node?: Node }[] = [];
  const cells = new Map<number, Node>();
  for (const { text: whole, number } of linesOf(text)) {
    const content = whole.trimStart();
    const cellIn = (written: number): Node | undefined => {
      const state = isHistory(found) ? plainState(written, number) : written;
      if (state > 0 && !cells.has(state)) cells.set(state, cellOf(state, number));
      return cells.get(state);
    };
    if (/^#R\s/.test(content)) found.rule = { text: content.slice(2).trim(), line: number };
    else if (/^#G\s/.test(content))
      found.generation = generationIn(`gen=${content.slice(2).trim()}`, number);
    else if (BRANE_LINE.test(content)) Object.assign(found, readBraneLine(content, number));
    else if (/^[.*$]/.test(content)) {
      const level = LEAF_LEVELS.twoStates;
      nodes.push({ level, node: joined(level, leafOf(content, number, cellIn), number) });
    } else if (!/^(#|\[M2\]|$)/.test(content)) {
      const [level, ...ids] = numbersOf(content, number);
      const childOf = (id: number): Node | undefined => {
        if (level === LEAF_LEVELS.moreStates) return cellIn(id);
        if (id === 0 || nodes[id - 1]?.level === level - 1) return nodes[id - 1]?.node;
        throw lineError(
          number,
          `node ${id} is no earlier square of half this size; get the file again`,
        );
      };
      const half = 1n << BigInt(level - 1);
      const quarters = ids.map((id, i): Placed => [
        childOf(id),
        i & 1 ? half : 0n,
        i & 2 ? half : 0n,
      ]);
      nodes.push({ level, node: joined(level, quarters, number) });
    }
  }
  // The root is written last, and only a recording of several frames has others as large.
  const rivals = nodes.filter(({ level }) => level >= nodes[nodes.length - 1].level);
  if (rivals.length > 1 && !/^#FRAME/m.test(text))
    throw new InputError(
      'its last square is not the largest, so it is cut short; get the file again',
    );
  const root = nodes.at(-1)?.node;
  const reading = { ...found, rank: 2, hasHeader: true };
  if (!root) return { ...reading, scan: () => undefined };
  // The root's south-east quarter starts at (0, 1).
  const middle = 1n << BigInt(root.level - 1);
  return {
    ...reading,
    offset: root.corner.map((x, axis) => Number(x - middle) + axis + (found.offset?.[axis] ?? 0)),
    bare: ({ rule }) =>
      [
        `[M2]\n#C ${writeBraneLine({ ...found, version: FORMAT_VERSION, rule: undefined })}`,
        ...(rule ? [`#R ${rule.text}`] : []),
        // A recording of several frames says so, and only its last is run.
        ...(rivals.length > 1 ? ['#FRAME'] : []),
        ...(text.match(/^[ \t]*[.*$\d].*/gm) ?? []),
      ].join('\n'),
    measures: { ...root, corner: [0, 0] },
    tree: { cube: root, corner: root.corner.map((x) => -Number(x)) },
    scan: (visit) => expand(root, 0, 0, [0, 0], visit),
  };
}

type Placed = readonly [node: Node | undefined, x: bigint, y: bigint];

function cellOf(state: number, line: number): Node {
  const highestState = { state, line };
  return { level: 0, corner: [0n, 0n], size: [1, 1], cells: 1, highestState, state, inside: [] };
}

function numbersOf(content: string, line: number): number[] {
  const numbers = /^\d+(\s+\d+){4}$/.test(content) ? content.split(/\s+/).map(Number) : [0];
  if (numbers[0] >= 1 && numbers[0] <= MAX_LEVEL) return numbers;
  throw lineError(
    line,
    `"${excerpt(content)}" is no node, which is a level from 1 to ${MAX_LEVEL} and four numbers; get the file again`,
  );
}

function leafOf(
  content: string,
  line: number,
  cellIn: (state: number) => Node | undefined,
): Placed[] {
  if (!/^(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?$/.test(content))
    throw lineError(
      line,
      'a leaf is up to 8 rows of 8 cells, in ".", "*" and "$"; get the file again',
    );
  const placed: Placed[] = [];
  content.split('$').forEach((row, y) => {
    for (let x = 0; x < row.length; x++)
      if (row[x] === '*') placed.push([cellIn(1), BigInt(x), BigInt(y)]);
  });
  return placed;
}

function joined(level: number, placed: readonly Placed[], line: number): Node | undefined {
  const boxes = placed.flatMap(([cube, x, y]) =>
    cube ? { cube, at: [Number(x), Number(y)], low: [x + cube.corner[0], y + cube.corner[1]] } : [],
  );
  if (boxes.length === 0) return undefined;
  const corner = [0, 1].map((axis) =>
    boxes.map(({ low }) => low[axis]).reduce((a, b) => (a < b ? a : b)),
  );
  const inside = boxes.map(({ cube, at, low }) => ({
    cube,
    at,
    x: Number(low[0] - corner[0]),
    y: Number(low[1] - corner[1]),
  }));
  const size = [
    Math.max(...inside.map(({ cube, x }) => x + cube.size[0])),
    Math.max(...inside.map(({ cube, y }) => y + cube.size[1])),
  ];
  if (Math.max(...size) > MAX_EXTENT) throw tooLarge(line, 'the pattern');
  const states = inside.map(({ cube }) => cube.highestState);
  const highestState = states.reduce((a, b) => (b.state > a.state ? b : a));
  const cells = sum(inside.map(({ cube }) => cube.cells));
  return { level, corner, size, inside, highestState, cells };
}

function expand(node: Node, x: number, y: number, point: number[], visit: ScanRun): void {
  for (const part of node.inside) expand(part.cube, x + part.x, y + part.y, point, visit);
  if (node.level > 0) return;
  point[0] = x;
  point[1] = y;
  visit(point, 1, node.highestState.state, node.highestState.line);
}

/** The squares of one level, by row and then by column. Each holds a value for each of its places. */
class Squares {
  readonly rows = new Map<number, Map<number, number[]>>();

  constructor(private readonly side: number) {}

  set(x: number, y: number, value: number): void {
    const { rows, side } = this;
    const column = Math.floor(x / side);
    const row = Math.floor(y / side);
    const squares = rows.get(row) ?? new Map<number, number[]>();
    const places = squares.get(column) ?? new Array<number>(side * side).fill(0);
    places[x - column * side + side * (y - row * side)] = value;
    rows.set(row, squares.set(column, places));
  }
}

/** Writes a square's line unless it is written, and gives its number. `places` are its cells or its quarters' numbers. */
type Numbering = (level: number, places: number[]) => number;

export function writeMacrocell(given: WorldSnapshot): string {
  const snapshot = forGolly(given);
  const { rule, world, generation } = snapshot;
  const held = world.tube ? undefined : snapshot.tree?.();
  const tree = held && cellsIn(held.cube) > MOST_LISTED ? held : undefined;
  // A tree keeps its own squares, so brane's line says how far it lies from where Golly will put it.
  const moved = tree && {
    version: FORMAT_VERSION,
    offset: positionOf(tree.corner, world).map((x, axis) => x + 2 ** (tree.cube.level - 1) - axis),
  };
  const lines = new Lines();
  lines.add(`[M2] (brane)\n#R ${ruleOnGrid(snapshot)}`);
  if (generation) lines.add(`#G ${generation}`);
  lines.add(`#C ${braneLine(snapshot, moved)}`);
  const ids = new Map<string, number>();
  const idOf: Numbering = (level, places) => {
    if (!places.some(Boolean)) return 0;
    const line = places.length > 4 ? leafText(places) : `${level} ${places.join(' ')}`;
    if (!ids.has(line)) lines.add(line);
    return ids.get(line) ?? ids.set(line, ids.size + 1).size;
  };
  const leafLevel = traitsOf(rule).decay === 0 ? LEAF_LEVELS.twoStates : LEAF_LEVELS.moreStates;
  if (tree) numberTree(tree.cube, leafLevel, idOf);
  else numberCells(snapshot, leafLevel, idOf);
  return lines.text();
}

/** Works out a number for each distinct cube once. */
function foldTree(
  root: Cube,
  numberOf: (cube: Cube, known: (part: Cube) => number) => number,
): number {
  const numbers = new Map<Cube, number>();
  const known = (cube: Cube): number =>
    numbers.get(cube) ?? (numbers.set(cube, numberOf(cube, known)).get(cube) as number);
  return known(root);
}

const cellsIn = (root: Cube): number =>
  foldTree(root, ({ level, inside }, known) =>
    level === 0 ? 1 : sum(inside.map(({ cube }) => known(cube))),
  );

function numberTree(root: Cube, leafLevel: number, idOf: Numbering): void {
  foldTree(root, ({ level, inside }, known) => {
    // A cube of up to 8 cells a side lists its cells, where a rule with decay has smaller leaves.
    const squareAt = (own: number, left: number, top: number): number => {
      const part = inside.find(
        ({ cube, at }) => cube.level === own && at[0] === left && at[1] === top,
      );
      if (own === 0) return part?.cube.state ?? 0;
      if (level > LEAF_LEVELS.twoStates && own < level) return part ? known(part.cube) : 0;
      const below = own === leafLevel ? 0 : own - 1;
      const across = 2 ** (own - below);
      const places = range(across ** 2).map((i) =>
        squareAt(
          below,
          left + (i % across) * 2 ** below,
          top + Math.floor(i / across) * 2 ** below,
        ),
      );
      return idOf(own, places);
    };
    return squareAt(level, 0, 0);
  });
}

function numberCells({ world, cells }: WorldSnapshot, level: number, idOf: Numbering): void {
  let squares = new Squares(2 ** level);
  let above = new Squares(2);
  const rise = (): void => {
    for (const [y, row] of squares.rows)
      for (const [x, places] of row) above.set(x, y, idOf(level, places));
    squares.rows.clear();
  };
  const [left, top] = positionOf([0, -1], world);
  cells(([x, y], state) => {
    // Cells come row by row, so only one row of leaves need be held.
    if (!squares.rows.has(Math.floor((y + top) / 2 ** level))) rise();
    squares.set(x + left, y + top, state);
  });
  const isCentral = (x: number): boolean => x === 0 || x === -1;
  // The root has the origin at its middle, so it is made of the four squares that meet there.
  for (;;) {
    rise();
    level++;
    squares = above;
    above = new Squares(2);
    const rows = [...squares.rows];
    if (rows.every(([y, row]) => isCentral(y) && [...row.keys()].every(isCentral))) break;
  }
  const quarters = range(4).map((i) => squares.rows.get((i >> 1) - 1)?.get((i & 1) - 1));
  const children = quarters.map((places) => (places ? idOf(level, places) : 0));
  idOf(level + 1, children);
}

function leafText(places: readonly number[]): string {
  const rows = places.map((state, i) => (state ? '*' : '.') + (i % 8 === 7 ? '$' : ''));
  return rows.join('').replace(/\.+\$/g, '$').replace(/\$+$/, '$');
}
