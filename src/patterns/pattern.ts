/** A pattern is a reading that has been checked and measured. */
import { cellListOf, forEachIn } from '../engine/cells/list.js';
import { formatBytes, InputError } from '../engine/error.js';
import { filled } from '../engine/shape.js';
import { FORMAT_VERSION, writeBraneLine } from './fields.js';
import { writeSpecies } from './lenia.js';
import { MAX_FILE_BYTES, type Measures, measuresOf, type Reading } from './reading.js';
import { type CellWalk, encodeRuns, TooLong } from './write.js';

export { MAX_FILE_BYTES };

const MAX_SORTED_CELLS = 2 ** 22;

export interface Pattern extends Omit<Reading, 'scan' | 'measures' | 'corner'>, Measures {
  /** The file's name, for messages. */
  readonly source: string;
  /** A whole file that gives the same start, with no comment or name in it. It may be long. */
  readonly toText: () => string;
  /** Whether it must be given a rule if it has none, where a file would be taken as Conway's. */
  readonly needsRule?: boolean;
  readonly seemsCutShort: boolean;
  /** Gives each run, counted from `corner`. */
  readonly forEachRun: Reading['scan'];
}

export function patternOf({ scan, measures, ...reading }: Reading, source: string): Pattern {
  const { rank, bare } = reading;
  const { corner, size, cells, highestState } = measures ?? measuresOf({ rank, scan });
  const lacksRows =
    corner[rank - 1] + size[rank - 1] < (reading.statedSize?.[rank - 1] ?? -Infinity);
  const pattern: Pattern = {
    ...reading,
    source,
    corner: corner.map((x, axis) => reading.corner?.[axis] ?? x),
    size,
    cells,
    highestState,
    seemsCutShort: reading.unfinished === true && (cells === 0 || lacksRows),
    toText: () => bare?.(reading.rule?.text) ?? bareText(pattern),
    forEachRun(visit) {
      const point = filled(rank, 0);
      scan((start, length, state, line) => {
        for (let axis = 0; axis < rank; axis++) point[axis] = start[axis] - corner[axis];
        visit(point, length, state, line);
      });
    },
  };
  return pattern;
}

function bareText(pattern: Pattern): string {
  const { rank, rule, highestState, source } = pattern;
  const line = writeBraneLine({ ...pattern, version: FORMAT_VERSION, rule: undefined });
  const origin = filled(rank, 0);
  try {
    if (pattern.isContinuous) return writeSpecies(inOrder(pattern), origin, line);
    const runs = encodeRuns(inOrder(pattern), origin, Math.max(2, highestState.state + 1));
    return `#C ${line}\n${rule ? `#r ${rule.text}\n` : ''}${runs}`;
  } catch (error) {
    if (!(error instanceof TooLong)) throw error;
    throw new InputError(`${source} has too many cells to be carried as text; use a part of it`);
  }
}

/** Most formats give their runs in order, x fastest. Lists and blocks may give them in any, and a cell twice. */
function inOrder({ rank, cells, forEachRun }: Pattern): CellWalk {
  const end = filled(rank, 0);
  let isOrdered = true;
  forEachRun((start, length) => {
    const last = start.findLastIndex((x, axis) => x !== end[axis]);
    isOrdered &&= last < 0 || start[last] > end[last];
    start.forEach((x, axis) => (end[axis] = axis === 0 ? x + length : x));
  });
  if (isOrdered)
    return (visit) => forEachRun((start, length, state) => visit(start, state, length));
  if (cells > MAX_SORTED_CELLS) throw new TooLong();
  const all: number[][] = [];
  forEachRun(([x, ...rest], length, state) => {
    for (let i = 0; i < length; i++) all.push([x + i, ...rest, state]);
  });
  // The last of those in one place counts, and a list keeps the first.
  const list = cellListOf(rank, (add) => all.reverse().forEach((cell) => add(cell, cell[rank])));
  return (visit) => forEachIn(list, visit);
}

export function fileTooLong(source: string, verb: string, limit = MAX_FILE_BYTES): InputError {
  return new InputError(
    `${source}: ${verb} more than the limit of ${formatBytes(limit)} for a pattern file`,
  );
}
