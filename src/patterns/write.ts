/** What every writer is given and uses, and the writers of the plain text formats, which `docs/patterns.md` describes. */
import { traitsOf } from '../engine/family.js';
import {
  CONWAY,
  formatRule,
  gollyRule,
  gollyRule3d,
  lifeRule,
  type Rule,
  type World,
} from '../engine/rule.js';
import { AXIS_LETTERS, range, type Point } from '../engine/shape.js';
import { withStateCount } from '../engine/rule-tables.js';
import { type Found, writeBraneLine } from './fields.js';
import { FILE_LIMIT, MAX_FILE_BYTES, type Measures, measuresOf, type Reading } from './reading.js';

/** Visits the cells that are not dead, x fastest. Only `encodeRuns` takes several along x at once. */
export type CellWalk = (visit: (point: Point, state: number, length?: number) => void) => void;

export interface Snapshot {
  readonly d: number;
  readonly rule: Rule;
  readonly cells: CellWalk;
  /** The grid that the cells lie on. Without it they lie in unbounded space, at no place in particular. */
  readonly world?: World;
  readonly generation?: number;
  readonly slice?: Point;
  /** Whole comment lines, such as `#N Glider`. */
  readonly comments?: readonly string[];
  /** Whether these are the dead cells of a torus, in place of the live ones. */
  readonly isInverted?: boolean;
}

export interface WorldSnapshot extends Snapshot {
  readonly world: World;
  /** The same cells as a tree, and the place of its corner, if they are held so. */
  readonly tree?: () => Reading['tree'];
}

/** The longest line that RLE allows, and the longest row of Life 1.05. */
const LINE_LENGTH = 70;
const BLOCK_WIDTH = 80;
const [DOT, CAPITAL_O, NEWLINE] = new TextEncoder().encode('.O\n');

/** A file that could not be opened again would be a trap, so a writer stops at the limit. */
export class TooLong extends Error {
  override message = `it would pass ${FILE_LIMIT}`;
}

export function checkLength(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new TooLong();
}

/** Gathers the lines of a file. */
export class Lines {
  private readonly chunks: string[] = [];
  private lines: string[] = [];
  private length = 0;

  add(line: string): void {
    checkLength((this.length += line.length + 1));
    if (this.lines.push(line, '\n') < 8192) return;
    this.chunks.push(this.lines.join(''));
    this.lines = [];
  }

  text(): string {
    return this.chunks.join('') + this.lines.join('');
  }
}

/**
 * What the format itself has no place for. Version 1 has `d` and `slice`, and version 2 open space and
 * `more`. Version 3 has negatives, and Golly's order of cells in a hexagonal MAP rule.
 */
export function braneLine(snapshot: Snapshot, more?: Found): string {
  const { d, slice, world, rule, isInverted } = snapshot;
  const isOpen = world?.edges === 'open' && !world.tube;
  const isNew = isInverted || withStateCount(formatRule(rule)) !== formatRule(rule);
  return writeBraneLine({
    version: isNew ? 3 : isOpen || more ? 2 : 1,
    rank: d,
    slice,
    grid: isOpen ? { sides: world.shape, edges: 'open' } : undefined,
    isInverted,
    ...more,
  });
}

/** The rule, and any grid as a suffix. */
export function ruleOnGrid({ d, rule, world }: Snapshot): string {
  const grid = world?.tube ?? (world && { sides: world.shape, edges: world.edges });
  const kind = grid && { wrap: 'T', dead: 'P', open: '' }[grid.edges];
  return `${d === 2 ? gollyRule(lifeRule(rule, 'RLE')) : formatRule(rule)}${kind ? `:${kind}${grid?.sides.join(',')}` : ''}`;
}

export const axisField = (axis: number): string => AXIS_LETTERS[axis] ?? `a${axis + 1}`;

/** Golly counts from the middle of the grid. */
export function positionOf(point: Point, { shape }: World): number[] {
  return shape.map((side, axis) => point[axis] - Math.floor(side / 2));
}

/** RLE in one and two dimensions, NDRLE above. */
export function writeRle(snapshot: Snapshot): string {
  const { d, rule, world, cells } = snapshot;
  const { corner, size } = boxOfWalk(cells, d);
  const sizes = (d === 1 ? [...size, 1] : size).map((side, axis) => `${axisField(axis)} = ${side}`);
  const position = world && positionOf(corner, world);
  return [
    ...(position ? [`#CXRLE Pos=${position.join(',')} Gen=${snapshot.generation ?? 0}`] : []),
    ...(snapshot.comments ?? []),
    `#C ${braneLine(snapshot)}`,
    `${sizes.join(', ')}, rule = ${ruleOnGrid(snapshot)}`,
    encodeRuns(cells, corner, 2 + traitsOf(rule).decay),
  ].join('\n');
}

export function writeRle3(snapshot: WorldSnapshot): string {
  const { world, rule, cells, generation } = snapshot;
  const { corner, size } = boxOfWalk(cells, 3);
  return [
    `3D version=1 size=${world.shape[0]} pos=${corner.join(',')} gen=${generation ?? 0}`,
    `#C ${braneLine(snapshot)}`,
    `x=${size[0]} y=${size[1]} z=${size[2]} rule=${gollyRule3d(lifeRule(rule, 'RLE3'))}`,
    encodeRuns(cells, corner, 2),
  ].join('\n');
}

export const boxOfWalk = (cells: CellWalk, rank: number): Measures =>
  measuresOf({ rank, scan: (visit) => cells((point, state) => visit(point, 1, state, 0)) });

function stateToken(state: number, states: number): string {
  if (states === 2) return state ? 'o' : 'b';
  if (state === 0) return '.';
  const prefix = state > 24 ? String.fromCharCode(111 + Math.floor((state - 1) / 24)) : '';
  return prefix + String.fromCharCode(65 + ((state - 1) % 24));
}

function ndrleToken(axis: number): string {
  return ['', '$', '/', '%W', '%U', '%V'][axis] ?? `%(${axis + 1})`;
}

export function encodeRuns(
  cells: CellWalk,
  corner: Point,
  states: number,
  axisToken = ndrleToken,
): string {
  const lines = new Lines();
  let line = '';
  const put = (count: number, token: string): void => {
    if (count === 0) return;
    const item = count === 1 ? token : count + token;
    const isFull = line.length + item.length > LINE_LENGTH;
    if (isFull) lines.add(line);
    line = isFull ? item : line + item;
  };
  const tokens = range(states).map((state) => stateToken(state, states));
  const cursor = [...corner];
  let runLength = 0;
  let runState = 0;
  cells((point, state, length = 1) => {
    let axis = point.length - 1;
    while (axis >= 0 && point[axis] === cursor[axis]) axis--;
    if (axis >= 0 || state !== runState) {
      put(runLength, tokens[runState]);
      runLength = 0;
      runState = state;
    }
    // A move along one axis sends every lower axis back to the corner.
    for (const top = axis; axis >= 0; axis--) {
      put(
        point[axis] - (axis === top ? cursor[axis] : corner[axis]),
        axis ? axisToken(axis) : tokens[0],
      );
      cursor[axis] = point[axis];
    }
    runLength += length;
    cursor[0] += length;
  });
  put(runLength, tokens[runState]);
  put(1, '!');
  lines.add(line);
  return lines.text();
}

export const isConway = (rule: Rule): boolean => formatRule(rule) === formatRule(CONWAY);

/** All that a run needs to go on, as a comment. `offset` is where the file's coordinate 0 lies. */
function stateLine(snapshot: Snapshot, offset: Point): string {
  const rule = { text: ruleOnGrid(snapshot), line: 1 };
  return braneLine(snapshot, { offset, generation: snapshot.generation ?? 0, rule });
}

export function writePlaintext(snapshot: WorldSnapshot): string {
  const { corner, size } = boxOfWalk(snapshot.cells, 2);
  const width = size[0] + 1;
  // A thousand bytes are left for the comment.
  checkLength(width * size[1] + 1000);
  const rows = new Uint8Array(width * size[1]).fill(DOT);
  for (let end = size[0]; end < rows.length; end += width) rows[end] = NEWLINE;
  snapshot.cells(([x, y]) => (rows[x - corner[0] + width * (y - corner[1])] = CAPITAL_O));
  const head = stateLine(snapshot, positionOf(corner, snapshot.world));
  return `!${head}\n${new TextDecoder().decode(rows)}`;
}

export function writeLife105(snapshot: WorldSnapshot): string {
  const { cells, world, rule } = snapshot;
  const { corner } = boxOfWalk(cells, 2);
  const [left, top] = positionOf(corner, world);
  // The cells come a whole row at a time, so each strip of 80 columns gathers its own blocks.
  const strips = new Map<number, { lines: Lines; y: number; row: string }>();
  let length = 0;
  cells((point) => {
    const x = point[0] - corner[0];
    const y = point[1] - corner[1];
    const start = x - (x % BLOCK_WIDTH);
    const strip = strips.get(start) ?? { lines: new Lines(), y: -Infinity, row: '' };
    if (y !== strip.y) {
      if (strip.row) strip.lines.add(strip.row);
      if (y > strip.y + 1) strip.lines.add(`#P ${left + start} ${top + y}`);
      checkLength((length += strip.row.length));
      strips.set(start, Object.assign(strip, { y, row: '' }));
    }
    strip.row = `${strip.row.padEnd(x - start, '.')}*`;
  });
  const lines = new Lines();
  const spelt = gollyRule(lifeRule(rule, 'Life 1.05')).replace(/^B(.*)\/S(.*?)([VH]?)$/, '$2/$1$3');
  lines.add(`#Life 1.05\n#D ${stateLine(snapshot, [0, 0])}`);
  lines.add(isConway(rule) ? '#N' : `#R ${spelt}`);
  if (strips.size === 0) lines.add('#P 0 0');
  for (const strip of strips.values()) lines.add(strip.lines.text() + strip.row);
  return lines.text();
}
