/** Rules of every family, and each neighbourhood as its definition gives it. */
import fc from 'fast-check';
import { neighbourhoodOf } from '../../src/engine/neighbourhood.js';
import { parseNotation, ruleIn } from '../../src/engine/notation.js';
import { normalise } from '../../src/engine/rule.js';
import { filled, forEachPoint, range, sum } from '../../src/engine/shape.js';
import { random } from '../helpers.js';

export const ruleOf = (text, d) => ruleIn(parseNotation(text), d).rule;

const moved = (offset) => offset.filter(Boolean).length;
const DEFINITIONS = {
  moore: () => true,
  vonNeumann: (offset, r) => sum(offset.map(Math.abs)) <= r,
  ball: (offset, r) => Math.hypot(...offset) < r + 0.5,
  euclidean: (offset, r) => Math.hypot(...offset) < r + 1e-9,
  cross: (offset) => moved(offset) === 1,
  edges: (offset) => moved(offset) === 2,
  corners: (offset) => moved(offset) === 3,
  hexagonal: ([x, y], r) => x * y >= 0 || Math.abs(x) + Math.abs(y) <= r,
  hexahedral: (offset) => moved(offset) === 1 || (moved(offset) === 2 && sum(offset) === 0),
};

export function definedOffsets({ neighbourhood, range: r = 1 }, d) {
  const offsets = [];
  forEachPoint(filled(d, -r), filled(d, r + 1), (offset) => {
    if (moved(offset) > 0 && DEFINITIONS[neighbourhood](offset, r)) offsets.push([...offset]);
  });
  return offsets;
}

const WIDE = ['moore', 'vonNeumann', 'ball', 'euclidean', 'cross'];
const wide = (ranges, names = WIDE) =>
  names.flatMap((neighbourhood) => ranges.map((r) => ({ neighbourhood, range: r })));
const near = (...names) => names.map((neighbourhood) => ({ neighbourhood }));
const SOLID = near('edges', 'corners', 'hexahedral', 'ball');

/** For each rank, the neighbourhoods that the plain stepper can afford. */
export const NEIGHBOURS = {
  1: wide([2, 9, 40], ['moore']),
  2: [...wide([2, 5, 9], [...WIDE, 'hexagonal']), ...near('hexagonal')],
  3: [...wide([2, 3]), ...SOLID],
  4: [...wide([2]), ...SOLID],
  5: [...wide([2], ['moore', 'cross']), ...near('edges', 'hexahedral')],
};

/** A rule that noise of about a third keeps busy, without B0. */
export function countingRule(neighbours, d, seed) {
  const next = random(seed);
  const { size } = neighbourhoodOf(neighbours, d);
  const counts = () =>
    normalise(
      range(1 + Math.floor(3 * next())).map(() => {
        const low = 1 + Math.floor(0.45 * size * next());
        return [low, Math.min(size, low + Math.floor(0.2 * size * next()))];
      }),
    );
  return { survive: counts(), birth: counts(), states: [2, 2, 3, 6][seed % 4], ...neighbours };
}

/** A MAP rule without B0, of so many characters. */
export function mapText(seed, length = 86) {
  const next = random(seed);
  const byte = () => range(8).reduce((bits) => 2 * bits + Number(next() < 0.4), 0);
  const bytes = range(Math.floor((6 * length) / 8)).map((i) => byte() & (i ? 255 : 127));
  return `MAP${Buffer.from(bytes).toString('base64').slice(0, length)}`;
}

function lookupRule(d, seed) {
  if (d === 1) return ruleOf(`W${2 * (seed % 128)}`, 1);
  return ruleOf(`${mapText(seed, [86, 86, 22, 6][seed % 4])}/${2 + (seed % 3)}`, 2);
}

export const familyRules = (d) =>
  fc
    .tuple(fc.constantFrom(...NEIGHBOURS[d]), fc.nat(1e9))
    .map(([neighbours, seed]) =>
      d < 3 && seed % 5 < 2 ? lookupRule(d, seed) : countingRule(neighbours, d, seed),
    );

/** A crew of one thread, which takes the parts of a step from the last to the first. */
export const inParts = (parts) => ({
  offer() {},
  run: (_, own, turn) => range(parts).forEach((part) => own.step(turn, parts - 1 - part, parts)),
});
