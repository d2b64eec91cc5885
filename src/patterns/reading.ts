/** What the reader of any format gives, and what they all use to give it. */
import { formatBytes, InputError } from '../engine/error.js';
import { MAX_COORDINATE } from '../engine/open/stepper.js';
import type { Tube } from '../engine/rule.js';
import type { Cube, CellSpace } from '../engine/seed.js';
import { dot, filled, forEachCell, type Point, type Shape, stridesOf } from '../engine/shape.js';

/** The most that a pattern file may hold, packed or unpacked. */
export const MAX_FILE_BYTES = 256e6;
export const FILE_LIMIT = `the limit of ${formatBytes(MAX_FILE_BYTES)} for a pattern file`;
/** The most cells from one side of a pattern to the other. Only open space holds the widest. */
const MAX_EXTENT = 2 * MAX_COORDINATE + 1;

/** Receives `length` cells in one state, or of one value, along x from `start`. The point's array is reused. */
export type VisitRun = (start: Point, length: number, state: number, line: number) => void;

export interface Measures {
  /** The box around the cells, in the file's own coordinates. */
  readonly corner: Point;
  readonly size: Shape;
  /** How many are not dead. */
  readonly cells: number;
  /** Its line is 0 in a file that has no lines. */
  readonly highestState: { readonly state: number; readonly line: number };
}

/** What a format's reader finds. Cells stay as text and are read again on demand. */
export interface Reading {
  readonly rank: number;
  /** Gives each run in the file's own coordinates, with the line that it is on. */
  readonly scan: (visit: VisitRun) => void;
  /** Whether a run carries a value from 0 to 1, which a float32 holds exactly, in place of a state. */
  readonly isContinuous?: boolean;
  /** Whether its states may as well be levels of grey, from 0 to 255. */
  readonly isLevels?: boolean;
  /** Where the reader knows them without a scan. */
  readonly measures?: Measures;
  /** The same cells as rows of bits, in the file's own coordinates, if all are in state 1. */
  readonly forEachRow?: (visit: CellSpace['addRun']) => void;
  /** The same cells as a tree, and where its corner lies from theirs. Whatever changes the cells must drop it. */
  readonly tree?: { readonly cube: Cube; readonly corner: Point };
  /** Whether it lacks the mark that ends its format. */
  readonly unfinished?: boolean;
  readonly rule?: { readonly text: string; readonly line: number };
  /** Whether its rule has a digit to a count at any rank. In 2D every format's has. */
  readonly isDigits?: boolean;
  /** A grid stated outside the rule. */
  readonly grid?: Tube;
  /** The size that the header claims. */
  readonly statedSize?: Shape;
  /** Where the file's coordinate 0 lies, counted from the middle of the grid as Golly does. */
  readonly offset?: Point;
  /** Whether its own coordinates count from there. */
  readonly isPlaced?: boolean;
  /** Where the corner of its cells lay in the file that this text was made from. */
  readonly corner?: Point;
  /** That of brane's format, if brane saved the file. */
  readonly version?: number;
  /** Whether brane saved the dead cells of its torus in place of the live ones. */
  readonly isInverted?: boolean;
  /** What the user should know of how the file was read. It follows the file's name. */
  readonly note?: string;
  /** Why it cannot run under its own rule and edges. */
  readonly unsupported?: string;
  /** Serves as `Pattern.toText`, where RLE cannot hold the cells. `rule` is the one that they are to run under. */
  readonly bare?: (rule?: string) => string;
  readonly generation?: number;
  /** The point that the slice went through when brane saved the file. */
  readonly slice?: Point;
  readonly name?: string;
  readonly credit?: string;
  /** Whether it was not made as a pattern, so that it takes the usual rule of its dimension, and not Conway's. */
  readonly isMaterial?: boolean;
  /** Whether its coordinates are those of the grid that it was made on, as in brane's own exports. */
  readonly isAbsolute?: boolean;
  /** For a mesh or a built-in creature: the cells along its longest side, and how to make it anew with another number. */
  readonly span?: number;
  readonly atSpan?: (span: number) => Reading;
}

/** Reads the cells once through, to check them and find the box around them. */
export function measuresOf({ rank, scan }: Pick<Reading, 'rank' | 'scan'>): Measures {
  const low = filled(rank, Infinity);
  const high = filled(rank, -Infinity);
  let highestState = { state: 0, line: 0 };
  let cells = 0;
  scan((start, length, state, line) => {
    for (let axis = 0; axis < rank; axis++) {
      low[axis] = Math.min(low[axis], start[axis]);
      high[axis] = Math.max(high[axis], start[axis] + (axis === 0 ? length : 1));
      checkExtent(high[axis] - low[axis], line);
    }
    cells += length;
    if (state > highestState.state) highestState = { state, line };
  });
  const corner = cells === 0 ? filled(rank, 0) : low;
  const size = corner.map((start, axis) => (cells === 0 ? 0 : high[axis] - start));
  return { corner, size, cells, highestState };
}

/** The runs of a dense array of states or values. `strides` are those of an array with x fastest, unless given. */
export function scanArray(
  states: ArrayLike<number>,
  shape: Shape,
  strides: Shape = stridesOf(shape),
): Reading['scan'] {
  const [width] = shape;
  const [step] = strides;
  return (visit) =>
    forEachCell(shape.with(0, 1), (row) => {
      const first = dot(row, strides);
      const start = [...row];
      for (let x = 0; x < width;) {
        const state = states[first + x * step];
        for (start[0] = x++; x < width && states[first + x * step] === state;) x++;
        if (state > 0) visit(start, x - start[0], state, 0);
      }
    });
}

export function lineError(line: number, cause: string): InputError {
  return new InputError(`line ${line}: ${cause}`);
}

export function checkExtent(cells: number, line: number, what = 'the pattern'): void {
  if (cells > MAX_EXTENT)
    throw lineError(
      line,
      `${what} is beyond the limit of ${MAX_EXTENT} cells to a side; use a part of it`,
    );
}

/** The character that starts the text, as a message can show it. */
export function shown(text: string): string {
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return /^[!-~]/.test(text) ? `"${text[0]}"` : `U+${code.padStart(4, '0')}`;
}

export interface TextLine {
  /** Without the spaces at its ends. */
  readonly text: string;
  readonly indent: number;
  readonly number: number;
  /** Where it starts in the whole text, before any spaces. */
  readonly start: number;
}

export function* linesOf(text: string): Generator<TextLine> {
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    const whole = text.slice(start, end);
    yield { text: whole.trim(), indent: whole.search(/\S/), number, start };
    start = end + 1;
  }
}
