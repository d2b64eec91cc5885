/** Where a file of Golly's means something other than its cells under its rule. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { neighbourhoodOf } from '../engine/neighbourhood.js';
import { parseNotation, ruleIn } from '../engine/notation.js';
import {
  type Counts,
  gollyRule,
  type LifeRule,
  lives,
  normalise,
  type Rule,
  type World,
} from '../engine/rule.js';
import { dot, range, type Shape, volume } from '../engine/shape.js';
import { withStateCount } from '../engine/rule-tables.js';
import type { Found } from './fields.js';
import { lineError, measuresOf, type Reading, scanArray } from './reading.js';
import type { WorldSnapshot } from './write.js';

/** The largest torus that is saved as its negative. */
const MAX_INVERTED_CELLS = 2 ** 28;

/** Golly's History rules are plain ones that also mark where cells have been. */
export const isHistory = ({ rule }: Found): boolean => /history\s*(:|$)/i.test(rule?.text ?? '');

/** Under those the odd states are alive and the even ones dead, but state 6 is more than a mark. */
export function plainState(state: number, line: number): number {
  if (state !== 6) return state % 2;
  throw lineError(
    line,
    'state 6 (F) of a History rule is a wall that kills the cells beside it, and is not supported; erase the walls in Golly',
  );
}

/** The cells and the rule that brane runs to get what the file's writer meant. */
export function asMeant(given: Reading): Reading {
  const scan: Reading['scan'] = (visit) =>
    given.scan(
      (start, length, state, line) => plainState(state, line) && visit(start, length, 1, line),
    );
  const reading = isHistory(given) ? { ...given, scan } : given;
  const { rule: stated, version } = reading;
  if (!stated || reading.rank !== 2) return reading;
  // Before format 3, brane took the cells of a hexagonal MAP rule in the order that they have with a count of states.
  if (version && version < 3)
    return { ...reading, rule: { ...stated, text: withStateCount(stated.text) } };
  if (/^W\d+(:|$)/i.test(stated.text)) return lastRowOf(reading);
  const { rule, sides } = planeRuleIn(stated.text) ?? {};
  if (version) return reading.isInverted && sides ? restored(reading, sides) : reading;
  if (!rule) return reading;
  const [own, grid] = stated.text.split(':');
  // Under a wide rule Golly raises each side, even one of 0, to twice the range.
  const least = 2 * (rule.range ?? 0);
  const suffix = grid ? `:${grid.replace(/\d+/g, (side) => `${Math.max(+side, least)}`)}` : '';
  const under = (text: string): Reading => ({
    ...reading,
    rule: { ...stated, text: text + suffix },
  });
  if (isFlashing(rule) && /^\s*P/i.test(grid ?? ''))
    return {
      ...under(own),
      unsupported: `under a B0 rule Golly's :P has a background beyond it that is alive at odd generations, which is not supported; give edges=wrap, or edges=dead for one that stays dead`,
    };
  if (!hasLiveBackground(rule, reading.generation)) return under(own);
  const text = gollyRule(reversed(rule));
  const note = `holds the cells that differ from a live background, so it runs as Golly runs it, under the reversed rule ${text}`;
  return { ...under(text), note };
}

/** Nothing if it is no rule of the plane. What is wrong with it is said only if the run needs it. */
function planeRuleIn(text: string): { rule: LifeRule; sides?: Shape } | undefined {
  try {
    const notation = parseNotation(text, true);
    const { rule } = ruleIn(notation, 2, true);
    if ((notation.d ?? 2) === 2 && rule.family !== 'lenia')
      return { rule, sides: notation.grid?.sides };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** Golly draws a line's past above it. */
function lastRowOf(reading: Reading): Reading {
  const { corner, size } = reading.measures ?? measuresOf(reading);
  if (size[1] <= 1) return reading;
  return {
    ...reading,
    measures: undefined,
    tree: undefined,
    bare: undefined,
    note: `holds ${size[1]} generations of a line, so it goes on from the last`,
    scan: (visit) =>
      reading.scan((start, ...run) => start[1] === corner[1] + size[1] - 1 && visit(start, ...run)),
  };
}

/** Under B0, empty space comes to life. It flashes if it then dies again, and otherwise stays alive. */
function isFlashing(rule: LifeRule): boolean {
  const crowded = rule.table ? rule.table.length - 1 : neighbourhoodOf(rule, 2).size;
  return hasBackground(rule) && !lives(rule, true, crowded);
}

/** Golly has no B0 rules with decay. */
export const hasBackground = (rule: Rule): rule is LifeRule =>
  traitsOf(rule).fillsSpace && traitsOf(rule).decay === 0;

/** Golly holds the cells that differ from the background, which are then the dead ones. */
const hasLiveBackground = (rule: Rule, generation = 0): boolean =>
  hasBackground(rule) && (!isFlashing(rule) || generation % 2 === 1);

/** The rule that the dead cells follow, if they are taken for the live ones. */
function reversed(rule: LifeRule): LifeRule {
  const { size } = neighbourhoodOf(rule, 2);
  const fatal = (isAlive: boolean): Counts =>
    normalise(range(size + 1).flatMap((n) => (lives(rule, isAlive, size - n) ? [] : [[n, n]])));
  if (!rule.table) return { ...rule, birth: fatal(true), survive: fatal(false) };
  return {
    ...rule,
    table: Array.from(rule.table, (bit) => 1 - +bit)
      .reverse()
      .join(''),
  };
}

/** Whether a world under B0 can be written so that Golly goes on with it. */
export const isInvertible = ({ shape, edges }: World): boolean =>
  shape.length === 2 && edges === 'wrap' && volume(shape) <= MAX_INVERTED_CELLS;

/** The snapshot with the cells that Golly's file of it would hold. */
export function forGolly(snapshot: WorldSnapshot): WorldSnapshot {
  const { world, rule, generation, cells } = snapshot;
  if (!isInvertible(world) || !hasLiveBackground(rule, generation)) return snapshot;
  const [width] = world.shape;
  const dead = new Uint8Array(volume(world.shape)).fill(1);
  cells(([x, y]) => (dead[x + y * width] = 0));
  const negative: WorldSnapshot['cells'] = (visit) =>
    dead.forEach((state, i) => state && visit([i % width, Math.floor(i / width)], 1));
  return { ...snapshot, cells: negative, isInverted: true };
}

/** The live cells of a torus that brane saved as its negative. */
function restored(reading: Reading, sides: Shape): Reading {
  if (sides.length !== 2 || !(volume(sides) <= MAX_INVERTED_CELLS))
    throw new InputError(
      'it is saved as a negative, but has no torus to match; get the file again',
    );
  const offset = sides.map((side) => -Math.floor(side / 2));
  const shift = offset.map((edge, axis) => (reading.offset?.[axis] ?? 0) - edge);
  const alive = new Uint8Array(volume(sides)).fill(1);
  reading.scan((start, length) => {
    const first = dot(start, [1, sides[0]]) + dot(shift, [1, sides[0]]);
    alive.fill(0, first, first + length);
  });
  const { rank, rule, generation, slice } = reading;
  return { rank, rule, generation, slice, offset, scan: scanArray(alive, sides) };
}
