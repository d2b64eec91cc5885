/** Writes RLE, NDRLE and RLE3. `docs/patterns.md` describes what is written. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import {
  formatRule,
  gollyRule,
  gollyRule3d,
  type LifeRule,
  lifeRule,
  type World,
} from '../engine/rule.js';
import { AXIS_LETTERS, filled, range, type Point } from '../engine/shape.js';
import { MAX_FILE_BYTES } from './pattern.js';

/** Visits the cells that are not dead, x fastest. */
export type CellWalk = (visit: (point: Point, state: number) => void) => void;
export type Cells = CellWalk;

export interface Snapshot {
  readonly d: number;
  readonly rule: LifeRule;
  readonly cells: CellWalk;
  /** The grid that the cells lie on. Without it they lie in unbounded space, at no place in particular. */
  readonly world?: World;
  readonly generation?: number;
  readonly slice?: Point;
  /** Whole comment lines, such as `#N Glider`. */
  readonly comments?: readonly string[];
}

const LINE_LENGTH = 70;
const GOLLY_3D_MAX_SIDE = 100;

/** A file that could not be opened again would be a trap, so a writer stops at the limit. */
export class TooLong extends Error {}

/** Gathers the lines of a file. */
export class Lines {
  private readonly chunks: string[] = [];
  private lines: string[] = [];
  private length = 0;

  add(line: string): void {
    if ((this.length += line.length + 1) > MAX_FILE_BYTES) throw new TooLong();
    if (this.lines.push(line, '\n') < 8192) return;
    this.chunks.push(this.lines.join(''));
    this.lines = [];
  }

  text(): string {
    return this.chunks.join('') + this.lines.join('');
  }
}

/** What the format itself has no place for. Version 1 has `d` and `slice`, and version 2 the rest. */
export function braneLine({ d, slice, world }: Snapshot, ...more: string[]): string {
  const open =
    world?.edges === 'open' && !world.tube ? ['edges=open', `n=${world.shape.join(',')}`] : [];
  const newer = [...open, ...more];
  return [
    `brane format=${newer.length > 0 ? 2 : 1} d=${d}`,
    ...(slice ? [`slice=${slice.join(',')}`] : []),
    ...newer,
  ].join(' ');
}

/** The rule, and any grid as a suffix. */
export function ruleOnGrid({ d, rule, world }: Snapshot): string {
  const grid = world?.tube ?? (world && { sides: world.shape, edges: world.edges });
  const kind = grid && { wrap: 'T', dead: 'P', open: '' }[grid.edges];
  return `${d === 2 ? gollyRule(rule) : formatRule(rule)}${kind ? `:${kind}${grid?.sides.join(',')}` : ''}`;
}

export const axisField = (axis: number): string => AXIS_LETTERS[axis] ?? `a${axis + 1}`;

/** Golly counts from the middle of the grid. */
export function positionOf(point: Point, { shape }: World): number[] {
  return shape.map((side, axis) => point[axis] - Math.floor(side / 2));
}

/** RLE in one and two dimensions, NDRLE above. */
export function writeRle(snapshot: Snapshot): string {
  const { d, rule, world, cells } = snapshot;
  const { corner, size } = boxAround(cells, d);
  const sizes = (d === 1 ? [...size, 1] : size).map((side, axis) => `${axisField(axis)} = ${side}`);
  const position = world && positionOf(corner, world);
  return [
    ...(position ? [`#CXRLE Pos=${position.join(',')} Gen=${snapshot.generation ?? 0}`] : []),
    ...(snapshot.comments ?? []),
    `#C ${braneLine(snapshot)}`,
    `${sizes.join(', ')}, rule = ${ruleOnGrid(snapshot)}`,
    encodeRuns(cells, corner, rule.states),
  ].join('\n');
}

/** Refuses a world that a format cannot hold. `needs` says of each of its needs whether it is met. */
export function checkNeeds(format: string, needs: Record<string, boolean>): void {
  const unmet = Object.keys(needs).find((need) => !needs[need]);
  if (unmet)
    throw new InputError(`${format} needs ${unmet}; end the name in .rle to save this run`);
}

/** Refuses a world that Golly's 3D script could not open. */
export function checkRle3({ shape, edges, rule }: World): void {
  const isSmallCube = shape.every((side) => side === shape[0] && side <= GOLLY_3D_MAX_SIDE);
  checkNeeds("Golly's RLE3", {
    'd=3': shape.length === 3,
    [`equal sides of at most ${GOLLY_3D_MAX_SIDE}`]: isSmallCube,
    'edges=wrap': edges === 'wrap',
    'a rule without decay': traitsOf(rule).decay === 0,
    'a rule of range 1 that Golly has in 3D': gollyRule3d(lifeRule(rule, 'RLE3')) !== undefined,
    'a rule without B0': !traitsOf(rule).fillsSpace,
  });
}

export function writeRle3(snapshot: Snapshot & { world: World }): string {
  const { world, rule, cells, generation } = snapshot;
  const { corner, size } = boxAround(cells, 3);
  return [
    `3D version=1 size=${world.shape[0]} pos=${corner.join(',')} gen=${generation ?? 0}`,
    `#C ${braneLine(snapshot)}`,
    `x=${size[0]} y=${size[1]} z=${size[2]} rule=${gollyRule3d(rule)}`,
    encodeRuns(cells, corner, 2),
  ].join('\n');
}

export function boxAround(cells: CellWalk, d: number): { corner: number[]; size: number[] } {
  const low = filled(d, Infinity);
  const high = filled(d, -Infinity);
  cells((point) => {
    for (let axis = 0; axis < d; axis++) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  });
  if (low[0] === Infinity) return { corner: filled(d, 0), size: filled(d, 0) };
  return { corner: low, size: high.map((end, axis) => end - low[axis] + 1) };
}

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
  cells((point, state) => {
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
    runLength++;
    cursor[0]++;
  });
  put(runLength, tokens[runState]);
  put(1, '!');
  lines.add(line);
  return lines.text();
}
