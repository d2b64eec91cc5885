/**
 * Golly's macrocell format: a quadtree in which equal squares are written once. A small file may
 * describe more cells than memory holds, so it is measured as a tree, and open space runs it as one.
 */
import { excerpt, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import type { Cube } from '../engine/seed.js';
import { filled, type Point, range, type Shape, sum } from '../engine/shape.js';
import { FORMAT_VERSION, readHead, writeBraneLine } from './fields.js';
import { isHistory, plainState } from './golly.js';
import { checkExtent, lineError, linesOf, type Reading, type TextLine } from './reading.js';
import {
  braneLine,
  type CellWalk,
  Lines,
  positionOf,
  ruleOnGrid,
  type WorldSnapshot,
} from './write.js';

/** Half the side of a square is a power of two, which a double holds up to about here. */
const MAX_LEVEL = 1000;
/** A tree of no more cells is saved from a list of them, which gives Golly their places too. */
const MOST_LISTED = 2 ** 20;
/** A leaf is 8 cells a side if the rule has two states. Otherwise squares go down to a level of 1. */
const LEAF_LEVEL = 3;

/** A square of 2^level cells a side, with the box around its cells. */
interface Node extends Cube {
  /** A square may be too wide for a double to count across. */
  readonly corner: readonly bigint[];
  readonly size: Shape;
  readonly cells: number;
  readonly highestState: { state: number; line: number };
  /** x and y are the place of a smaller square's box in this one's, which a double always holds. */
  readonly inside: readonly (Part & { x: number; y: number })[];
}

type Part = { readonly cube: Node; readonly at: Point };

function cellOf(state: number, line: number): Node {
  const highestState = { state, line };
  return { level: 0, state, corner: [0n, 0n], size: [1, 1], cells: 1, highestState, inside: [] };
}
const CELL = cellOf(1, 0);

export function readMacrocell(text: string): Reading {
  // Its comments are RLE's, but for these three.
  const comments = text
    .replace(/\[M2\]/, '#C')
    .replace(/^[ \t]*#R\s/gm, '#r ')
    .replace(/^[ \t]*#G\s/m, '#CXRLE Gen=');
  const { found } = readHead(comments);
  const nodes: Node[] = [];
  const cells: Node[] = [];
  for (const line of linesOf(text)) {
    const { text: content, number } = line;
    if (/^[.*$]/.test(content)) nodes.push(joined(LEAF_LEVEL, leafOf(line), number));
    if (/^([.*$#]|\[M2\]|$)/.test(content)) continue;
    const [level, ...ids] = content.split(/\s+/).map(Number);
    if (!/^\d+(\s+\d+){4}$/.test(content) || level < 1 || level > MAX_LEVEL) throw noNode(line);
    const quarters = ids.flatMap((id, i): Part[] => {
      const at = [i & 1, i >> 1].map((x) => x * 2 ** (level - 1));
      if (level === 1) {
        const state = isHistory(found) ? plainState(id, number) : id;
        return state > 0 ? [{ cube: (cells[state] ??= cellOf(state, number)), at }] : [];
      }
      if (id > 0 && nodes[id - 1]?.level !== level - 1) throw noNode(line);
      return nodes[id - 1]?.cells ? [{ cube: nodes[id - 1], at }] : [];
    });
    nodes.push(joined(level, quarters, number));
  }
  const root = nodes.at(-1);
  // The root is written last, and only a recording of several frames has others as large.
  const hasRivals = nodes.some((node) => root && node !== root && node.level >= root.level);
  if (hasRivals && !/^#FRAME/m.test(text))
    throw new InputError(
      'its last square is not the largest, so it is cut short; get the file again',
    );
  if (!root?.cells) return { ...found, rank: 2, scan: () => undefined };
  // The root's south-east quarter starts at (0, 1).
  const middle = 1n << BigInt(root.level - 1);
  const head = `[M2]\n#C ${writeBraneLine({ ...found, version: FORMAT_VERSION, rule: undefined })}`;
  return {
    ...found,
    rank: 2,
    offset: root.corner.map((x, axis) => Number(x - middle) + axis + (found.offset?.[axis] ?? 0)),
    bare: (rule) =>
      [head, rule ? `#R ${rule}` : [], text.match(/^(#FRAME|[ \t]*[.*$\d].*)/gm) ?? []]
        .flat()
        .join('\n'),
    measures: { ...root, corner: [0, 0] },
    tree: { cube: root, corner: root.corner.map((x) => -Number(x)) },
    scan(visit) {
      const expand = ({ state, inside }: Node, x: number, y: number): void => {
        if (state) visit([x, y], 1, state, 0);
        for (const part of inside) expand(part.cube, x + part.x, y + part.y);
      };
      expand(root, 0, 0);
    },
  };
}

const noNode = ({ text, number }: TextLine): InputError =>
  lineError(
    number,
    `"${excerpt(text)}" is no leaf, and no square of four earlier ones; get the file again`,
  );

/** Up to 8 rows of 8 cells. */
function leafOf(line: TextLine): Part[] {
  if (!/^(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?$/.test(line.text)) throw noNode(line);
  const parts: Part[] = [];
  for (const [y, row] of line.text.split('$').entries())
    for (let x = 0; x < row.length; x++) if (row[x] === '*') parts.push({ cube: CELL, at: [x, y] });
  return parts;
}

function joined(level: number, parts: readonly Part[], line: number): Node {
  const [xs, ys] = [0, 1].map((axis) =>
    parts.map(({ cube, at }) => cube.corner[axis] + BigInt(at[axis])),
  );
  const corner = [xs, ys].map((lows) => lows.reduce((a, b) => (a < b ? a : b), lows[0]));
  const size = [0, 0];
  let { highestState } = CELL;
  const inside = parts.map(({ cube, at }, i) => {
    const x = Number(xs[i] - corner[0]);
    const y = Number(ys[i] - corner[1]);
    size[0] = Math.max(size[0], x + cube.size[0]);
    size[1] = Math.max(size[1], y + cube.size[1]);
    if (cube.highestState.state > highestState.state) ({ highestState } = cube);
    return { cube, at, x, y };
  });
  checkExtent(Math.max(...size), line);
  return {
    level,
    corner,
    size,
    inside,
    highestState,
    cells: sum(parts.map(({ cube }) => cube.cells)),
  };
}

/** Writes a square's line unless it is written, and gives its number. `places` are its quarters' numbers, or a leaf's cells. */
type Numbering = (level: number, places: number[]) => number;

export function writeMacrocell(snapshot: WorldSnapshot): string {
  const { rule, world, generation } = snapshot;
  const held = world.tube ? undefined : snapshot.tree?.();
  const tree = held && isVast(held.cube) ? held : undefined;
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

function isVast(root: Cube): boolean {
  let cells = 0;
  const passes = ({ state, inside }: Cube): boolean =>
    state ? ++cells > MOST_LISTED : inside.some(({ cube }) => passes(cube));
  return passes(root);
}

/** Each distinct cube is numbered once. */
function numberTree(square: Cube, idOf: Numbering, known = new Map<Cube, number>()): number {
  const across = square.level > LEAF_LEVEL ? 2 : 2 ** square.level;
  const places = filled(across ** 2, 0);
  for (const { cube, at } of square.inside)
    places[(at[0] + across * at[1]) / 2 ** cube.level] =
      cube.state ?? known.get(cube) ?? numberTree(cube, idOf, known);
  return known.set(square, idOf(square.level, places)).get(square) as number;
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
