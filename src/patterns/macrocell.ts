/**
 * Golly's macrocell format: a quadtree in which equal squares are written once. A small file may
 * describe more cells than memory holds, so it is measured as a tree, and open space runs it as one.
 */
import { excerpt, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import type { Cube } from '../engine/seed.js';
import { filled, type Point, range, sum } from '../engine/shape.js';
import { FORMAT_VERSION, generationIn, readComment, readHead, writeBraneLine } from './fields.js';
import { isHistory, plainState } from './golly.js';
import {
  lineError,
  linesOf,
  MAX_EXTENT,
  type Measures,
  type Reading,
  tooLarge,
  type VisitRun,
} from './reading.js';
import {
  braneLine,
  type CellWalk,
  Lines,
  positionOf,
  ruleOnGrid,
  type WorldSnapshot,
} from './write.js';

const MAX_LEVEL = 2000;
/** A tree of no more cells is saved from a list of them, which gives Golly their places too. */
const MOST_LISTED = 2 ** 20;
/** A leaf is 8 cells a side if the rule has two states. Otherwise squares go down to a level of 1. */
const LEAF_LEVEL = 3;

/** A square of 2^level cells a side that is not empty. */
interface Node extends Omit<Measures, 'corner'>, Cube {
  /** Where the box around its cells starts. A square may be too wide for a double to count. */
  readonly corner: readonly bigint[];
  /** Each smaller square also has the place of its box in this one's, which a double always holds. */
  readonly inside: readonly { cube: Node; at: Point; x: number; y: number }[];
}

export function readMacrocell(text: string): Reading {
  const { found } = readHead(text, (line) =>
    /^#G\s/.test(line.text)
      ? { generation: generationIn({ ...line, text: line.text.replace('#G', 'gen=') }) }
      : line.text.startsWith('[M2]')
        ? {}
        : readComment(line),
  );
  const nodes: { level: number; node?: Node }[] = [];
  const cells: Node[] = [];
  for (const { text: content, number: line } of linesOf(text)) {
    const cellIn = (written: number): Node | undefined => {
      const state = isHistory(found) ? plainState(written, line) : written;
      return state > 0 ? (cells[state] ??= cellOf(state, line)) : undefined;
    };
    if (/^(#|\[M2\]|$)/.test(content)) continue;
    if (/^[.*$]/.test(content)) {
      nodes.push({
        level: LEAF_LEVEL,
        node: joined(LEAF_LEVEL, leafOf(content, line, cellIn(1)), line),
      });
      continue;
    }
    const [level, ...ids] = content.split(/\s+/).map(Number);
    if (!/^\d+(\s+\d+){4}$/.test(content) || level < 1 || level > MAX_LEVEL)
      throw lineError(
        line,
        `"${excerpt(content)}" is no node, which is a level from 1 to ${MAX_LEVEL} and four numbers; get the file again`,
      );
    const half = 1n << BigInt(level - 1);
    const quarters = ids.map((id, i): Placed => {
      if (level > 1 && id > 0 && nodes[id - 1]?.level !== level - 1)
        throw lineError(
          line,
          `node ${id} is no earlier square of half this size; get the file again`,
        );
      return [level > 1 ? nodes[id - 1]?.node : cellIn(id), i & 1 ? half : 0n, i & 2 ? half : 0n];
    });
    nodes.push({ level, node: joined(level, quarters, line) });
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
    bare: (rule) =>
      [
        `[M2]\n#C ${writeBraneLine({ ...found, version: FORMAT_VERSION, rule: undefined })}`,
        ...(rule ? [`#R ${rule}`] : []),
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

function leafOf(content: string, line: number, alive?: Node): Placed[] {
  if (!/^(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?$/.test(content))
    throw lineError(
      line,
      'a leaf is up to 8 rows of 8 cells, in ".", "*" and "$"; get the file again',
    );
  const placed: Placed[] = [];
  content.split('$').forEach((row, y) => {
    for (let x = 0; x < row.length; x++)
      if (row[x] === '*') placed.push([alive, BigInt(x), BigInt(y)]);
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

function expand(node: Node, x: number, y: number, point: number[], visit: VisitRun): void {
  for (const part of node.inside) expand(part.cube, x + part.x, y + part.y, point, visit);
  if (node.level > 0) return;
  point[0] = x;
  point[1] = y;
  visit(point, 1, node.highestState.state, node.highestState.line);
}

/** Writes a square's line unless it is written, and gives its number. `places` are its quarters' numbers, or a leaf's cells. */
type Numbering = (level: number, places: number[]) => number;

export function writeMacrocell(snapshot: WorldSnapshot): string {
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
  const hasDecay = traitsOf(rule).decay > 0;
  const ids = new Map<string, number>();
  const idOf: Numbering = (level, places) => {
    if (!places.some(Boolean)) return 0;
    if (places.length > 4 && hasDecay)
      return idOf(
        level,
        quartersOf(places).map((each) => idOf(level - 1, each)),
      );
    const line = places.length > 4 ? leafText(places) : `${level} ${places.join(' ')}`;
    if (!ids.has(line)) lines.add(line);
    return ids.get(line) ?? ids.set(line, ids.size + 1).size;
  };
  if (tree) numberTree(tree.cube, idOf);
  else numberCells(snapshot, idOf);
  return lines.text();
}

function quartersOf(places: readonly number[]): number[][] {
  const half = Math.sqrt(places.length) / 2;
  const quarterAt = (i: number): number => (i & half ? 1 : 0) + (i >= 2 * half ** 2 ? 2 : 0);
  return range(4).map((quarter) => places.filter((_, i) => quarterAt(i) === quarter));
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

function numberTree(root: Cube, idOf: Numbering): void {
  foldTree(root, ({ level, inside }, known) => {
    const across = level > LEAF_LEVEL ? 2 : 2 ** level;
    const places = filled(across ** 2, 0);
    for (const { cube, at } of inside)
      places[(at[0] + across * at[1]) / 2 ** cube.level] = cube.state ?? known(cube);
    return idOf(level, places);
  });
}

/** Numbers the leaves, and then each level of squares from the one below. */
function numberCells({ world, cells }: WorldSnapshot, idOf: Numbering): void {
  let level = LEAF_LEVEL;
  let squares = gathered(cells, positionOf([0, -1], world), 8, (places) => idOf(level, places));
  const rise = (shift: Point): void => {
    level++;
    const parts: CellWalk = (visit) => squares.forEach((square) => visit(square, square[2]));
    squares = gathered(parts, shift, 2, (places) => idOf(level, places));
  };
  // The root has the origin at its middle, so it is made of the sixteen squares around that.
  while (squares.some(([x, y]) => Math.min(x, y) < -2 || Math.max(x, y) > 1)) rise([0, 0]);
  // Its quarters are written in their own order.
  squares.sort((a, b) => (a[1] >> 1) - (b[1] >> 1) || a[0] - b[0]);
  rise([0, 0]);
  rise([1, 1]);
}

/** Moves the parts, and gathers them into squares of `across` by `across`. Each is given as its x, y and number. */
function gathered(
  parts: CellWalk,
  [left, top]: Point,
  across: number,
  numberOf: (places: number[]) => number,
): number[][] {
  const squares: number[][] = [];
  // The parts come row by row, so only one row of squares need be held.
  const columns = new Map<number, number[]>();
  let row = 0;
  const finishRow = (): void => {
    for (const [column, places] of columns) squares.push([column, row, numberOf(places)]);
    columns.clear();
  };
  parts(([x, y], value) => {
    if (Math.floor((y + top) / across) !== row) finishRow();
    row = Math.floor((y + top) / across);
    const column = Math.floor((x + left) / across);
    const places = columns.get(column) ?? filled(across ** 2, 0);
    places[x + left - across * column + across * (y + top - across * row)] = value;
    columns.set(column, places);
  });
  finishRow();
  return squares;
}

function leafText(places: readonly number[]): string {
  const rows = places.map((state, i) => (state ? '*' : '.') + (i % 8 === 7 ? '$' : ''));
  return rows.join('').replace(/\.+\$/g, '$').replace(/\$+$/, '$');
}
