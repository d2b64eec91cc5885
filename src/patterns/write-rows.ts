/** Writes the 2D formats that spell every cell out: plaintext and Life 1.05. */
import { CONWAY, formatRule, gollyRule, lifeRule, type Rule } from '../engine/rule.js';
import { MAX_FILE_BYTES } from './pattern.js';
import {
  boxAround,
  braneLine,
  Lines,
  positionOf,
  ruleOnGrid,
  type Snapshot,
  TooLong,
} from './write.js';

/** The longest row that Life 1.05 allows. */
const BLOCK_WIDTH = 80;

export const isConway = (rule: Rule): boolean => formatRule(rule) === formatRule(CONWAY);

/** All that a run needs to go on, as a comment. `origin` is where the file's coordinate 0 lies. */
function stateLine(snapshot: Snapshot, origin: readonly number[]): string {
  return braneLine(snapshot, {
    offset: snapshot.world && origin,
    generation: snapshot.generation ?? 0,
    rule: { text: ruleOnGrid(snapshot), line: 1 },
  });
}

export function writePlaintext(snapshot: Snapshot): string {
  const { cells, world } = snapshot;
  const { corner, size } = boxAround(cells, 2);
  if ((size[0] + 1) * size[1] > MAX_FILE_BYTES) throw new TooLong();
  const lines = new Lines();
  lines.add(`!${stateLine(snapshot, world ? positionOf(corner, world) : corner)}`);
  const row = new Uint8Array(size[0]).fill(46);
  const decoder = new TextDecoder();
  let y = 0;
  const finishRowsBefore = (end: number): void => {
    for (; y < end; y++, row.fill(46)) lines.add(decoder.decode(row));
  };
  cells((point) => {
    finishRowsBefore(point[1] - corner[1]);
    row[point[0] - corner[0]] = 79;
  });
  finishRowsBefore(size[1]);
  return lines.text();
}

export function writeLife105(snapshot: Snapshot): string {
  const { cells, world, rule } = snapshot;
  const { corner } = boxAround(cells, 2);
  const [left, top] = world ? positionOf(corner, world) : [0, 0];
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
      if ((length += strip.row.length) > MAX_FILE_BYTES) throw new TooLong();
      strips.set(start, Object.assign(strip, { y, row: '' }));
    }
    strip.row = `${strip.row.padEnd(x - start, '.')}*`;
  });
  const lines = new Lines();
  const spelt = gollyRule(lifeRule(rule, 'Life 1.05')).replace(/^B(.*)\/S(.*?)([VH]?)$/, '$2/$1$3');
  lines.add('#Life 1.05');
  lines.add(`#D ${stateLine(snapshot, [0, 0])}`);
  lines.add(isConway(rule) ? '#N' : `#R ${spelt}`);
  if (strips.size === 0) lines.add('#P 0 0');
  for (const strip of strips.values()) lines.add(strip.lines.text() + strip.row);
  return lines.text();
}
