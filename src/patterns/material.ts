/** Patterns made of material: cells from a picture, an array or a solid, and not from a Life program. */
import { InputError } from '../engine/error.js';
import { MAX_RANK } from '../engine/shape.js';
import { field, type Found } from './fields.js';
import { MAX_EXTENT, measuresOf, type Pattern, patternOf, type Reading } from './pattern.js';
import { axisField, type CellWalk, encodeRuns } from './write.js';

/** A page and a stamp carry material as RLE. This comment holds what RLE has no place for. */
export const MATERIAL_LINE = '#C brane material';
const MAX_TEXT_RUNS = 2 ** 22;

export interface MaterialReading extends Omit<Reading, 'hasHeader' | 'at' | 'atSpan'> {
  readonly atSpan?: (span: number) => MaterialReading;
  /** Whether its coordinates are those of the grid, as in brane's own exports. */
  readonly isAbsolute?: boolean;
}

export function materialPattern(reading: MaterialReading, source: string): Pattern {
  const measures = measuresOf(reading);
  const at = reading.isAbsolute ? measures.corner : undefined;
  const remade = reading.atSpan;
  const atSpan = remade && ((span: number): Pattern => materialPattern(remade(span), source));
  const whole = { ...reading, measures, at, atSpan, hasHeader: true, isMaterial: true };
  const pattern = patternOf(whole, source, () => textOf(pattern));
  return pattern;
}

function textOf(pattern: Pattern): string {
  const { rank, size, grid, at, span, source, highestState } = pattern;
  const runs: { start: number[]; length: number; state: number }[] = [];
  pattern.forEachRun((start, length, state) => {
    if (runs.push({ start: [...start], length, state }) > MAX_TEXT_RUNS)
      throw new InputError(
        `${source} has too many cells to be carried as text; save it as .rle first`,
      );
  });
  const order = (a: number[], b: number[]): number =>
    a.reduce((lower, x, axis) => x - b[axis] || lower, 0);
  runs.sort((a, b) => order(a.start, b.start));
  // Only runs of one cell can overlap, and the last of those counts.
  const cells: CellWalk = (visit) =>
    runs.forEach(({ start, length, state }, i) => {
      if (i + 1 < runs.length && order(start, runs[i + 1].start) === 0) return;
      for (let x = 0; x < length; x++) visit(start.with(0, start[0] + x), state);
    });
  const fields = { d: rank, n: grid?.sides, at, span };
  const words = Object.entries(fields).map(([name, value]) => (value ? ` ${name}=${value}` : ''));
  return [
    MATERIAL_LINE + words.join(''),
    size.map((side, axis) => `${axisField(axis)} = ${side}`).join(', '),
    encodeRuns(
      cells,
      size.map(() => 0),
      Math.max(2, highestState.state + 1),
    ),
  ].join('\n');
}

export function readMaterialLine(content: string, line: number): Found {
  const sides = field(content, 'n', line);
  return {
    isMaterial: true,
    rank: field(content, 'd', line, MAX_RANK)?.[0],
    grid: sides && { sides, edges: 'wrap' },
    at: field(content, 'at', line, MAX_EXTENT),
    span: field(content, 'span', line)?.[0],
  };
}
