import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  builtInCreatures,
  CATALOGUE,
  creaturePattern,
} from '../../../dist/patterns/creatures/catalogue.js';
import { readProfile, writeProfile } from '../../../dist/patterns/creatures/lift.js';
import { patternOf } from '../../../dist/patterns/pattern.js';
import { workshop } from '../../helpers.js';

/** The mass, the centre of mass from the middle of the box, and the greatest value. */
function weigh(pattern) {
  const seen = new Set();
  const moments = pattern.size.map(() => 0);
  let [mass, most] = [0, 0];
  pattern.forEachRun((point, _, value) => {
    seen.add(point.reduce((index, x, axis) => index * pattern.size[axis] + x, 0));
    point.forEach((x, axis) => (moments[axis] += value * (x - (pattern.size[axis] - 1) / 2)));
    [mass, most] = [mass + value, Math.max(most, value)];
  });
  expect(seen.size).toBe(pattern.cells);
  return { mass, most, centre: moments.map((moment) => moment / mass) };
}

test('the catalogue is small, and each line of it is whole', () => {
  const creatures = builtInCreatures();
  expect(gzipSync(CATALOGUE).length).toBeLessThan(50_000);
  expect(new Set(creatures.map(({ name }) => name)).size).toBe(creatures.length);
  for (const { name, profile } of creatures) {
    expect(name).toMatch(/^[a-z]+-[2-5]d$/);
    expect(writeProfile(readProfile(profile))).toBe(profile);
  }
});

test('a creature keeps its mass at any heading, and its weight lies along that heading', () => {
  const straight = weigh(creaturePattern('squid-4d'));
  const slanted = weigh(creaturePattern('Squid-4D:2,-4 0,4'));
  const ahead = straight.centre[0];
  expect(straight.mass / 5157).toBeCloseTo(1, 1);
  expect(slanted.mass / straight.mass).toBeCloseTo(1, 2);
  expect(ahead).toBeGreaterThan(0.5);
  [1, -2, 0, 2].forEach((x, axis) => expect(slanted.centre[axis]).toBeCloseTo((ahead * x) / 3, 1));
});

test('a span scales the creatures, their places and R together', () => {
  const own = creaturePattern('swimmer-3d::0,30');
  const double = patternOf(own.atSpan(2 * own.span), own.source);
  const [small, large] = [weigh(own), weigh(double)];
  expect(large.mass / small.mass).toBeCloseTo(8, 1);
  expect([small.centre[1], large.centre[1]].map(Math.round)).toEqual([30, 60]);
  expect(parseFloat(double.rule.text.slice(1))).toBe(2 * parseFloat(own.rule.text.slice(1)));
  expect(() => own.atSpan(5000)).toThrow(/lower span=/);
});

test('creatures that are joined add up, to no more than 1', () => {
  const one = weigh(creaturePattern('swimmer-3d'));
  expect(weigh(creaturePattern('swimmer-3d+swimmer-3d:-1:40')).mass).toBeCloseTo(2 * one.mass, 2);
  const overlapping = weigh(creaturePattern('swimmer-3d+swimmer-3d::2'));
  expect(overlapping.most).toBe(1);
  expect(overlapping.mass).toBeGreaterThan(1.3 * one.mass);
});

test.each([
  ['squid-4d:0,0', /points nowhere/],
  ['squid-4d:1,0,0,0,1', /a heading is up to 4 numbers/],
  ['squid-4d:1:1,,2', /a place is up to 4 numbers/],
  ['squid-4d:1:Infinity', /a place is up to 4 numbers/],
  ['squid-4d:1:2:3', /NAME:heading:place/],
  ['squid-4d+glider', /"glider" is not a built-in creature/],
  ['squid-4d+bell-4d', /different rules/],
])('pattern=%s is refused', (text, message) =>
  workshop().rejects(['run', `pattern=${text}`], message),
);
