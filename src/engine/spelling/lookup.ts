/** Reads the notations of lookup rules: Hensel's, MAP and Wolfram's. */
import { countBits } from '../grid.js';
import { normalise, type LifeRule } from '../rule.js';
import { range, sum } from '../shape.js';
import { henselTable } from './hensel.js';
import { cellsSeen, readMap, wolframTable } from './map.js';

const SIDE = '(?:[0-8]-?[aceijknqrtwyz]*)*';
const [BIRTH, SURVIVE] = ['birth', 'survive'].map((name) => `(?<${name}>${SIDE})`);
const DECAY = '(?:/[cg]?(?<states>\\d+))?';
const HENSEL = [
  `b${BIRTH}(?:[/_]?s|/|$)${SURVIVE}${DECAY}`,
  `s?${SURVIVE}(?:[/_]?b|/)${BIRTH}${DECAY}`,
  `g(?<states>\\d+)b${BIRTH}s${SURVIVE}`,
].map((form) => new RegExp(`^${form}$`));

/** The text has no spaces. Gives the dimension too. */
export function readLookup(text: string): { rule: LifeRule; d: number } | undefined {
  const [, number] = /^W(\d+)$/i.exec(text) ?? [];
  if (number) return { d: 1, rule: ruleOf('moore', wolframTable(Number(number)), 2) };
  // A slash is a digit of base 64 too, so the lengths tell where the states begin.
  const map = /^MAP(?:(.{86}|.{22}|.{6})(?:==)?(?:\/(\d+))?|(.{7,}))$/.exec(text);
  if (map) {
    const { neighbourhood, table } = readMap(map[1] ?? map[3], map[2] !== undefined);
    return { d: 2, rule: ruleOf(neighbourhood, table, Number(map[2] ?? 2)) };
  }
  const fields = HENSEL.map((form) => form.exec(text.toLowerCase())?.groups).find(Boolean);
  if (!fields || !/[a-z]/.test(fields.birth + fields.survive)) return undefined;
  const table = henselTable(fields.birth, fields.survive);
  return { d: 2, rule: ruleOf('moore', table, Number(fields.states ?? 2)) };
}

/** In the plane, a table that only counts is the ordinary rule, which is quicker. */
function ruleOf(neighbourhood: LifeRule['neighbourhood'], table: string, states: number): LifeRule {
  const isPlane = table.length === 512;
  const centre = isPlane ? 16 : 2;
  const seen = isPlane ? sum(cellsSeen(neighbourhood).map((cell) => 256 >> cell)) : 7;
  const countsGiving = (verdict: string, self: number): number[] =>
    range(table.length)
      .filter((index) => (index & (centre | ~seen)) === self && table[index] === verdict)
      .map((index) => countBits(index - self));
  const [birth, survive] = [0, centre].map((self) =>
    normalise(countsGiving('1', self).map((count) => [count, count])),
  );
  const onlyCounts = [0, centre].every((self) => {
    const fatal = new Set(countsGiving('0', self));
    return countsGiving('1', self).every((count) => !fatal.has(count));
  });
  return { survive, birth, states, neighbourhood, ...(onlyCounts && isPlane ? {} : { table }) };
}
