import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { axialStepper } from '../../../dist/find/swimmers/axial.js';
import {
  confirmed,
  searchSwimmers,
  swimmerFile,
  trial,
} from '../../../dist/find/swimmers/search.js';
import { alongX, lift, readProfile, ruleOf } from '../../../dist/patterns/creatures/lift.js';
import { builtInCreatures } from '../../../dist/patterns/creatures/catalogue.js';
import { random, ROOT, workshop } from '../../helpers.js';

const PAGE = join(ROOT, 'docs/creatures.md');
/** At their own size these swim on the full grid, but not for long as profiles. */
const DELICATE = ['bell-4d', 'swimmer-3d'];

test('each creature swims for 5,000 steps at two sizes, as docs/creatures.md says', async () => {
  const rows = builtInCreatures().map((creature) => {
    const { name, d, about } = creature;
    const rule = ruleOf(creature);
    const sizes = [DELICATE.includes(name) ? 1.25 : 1, 1.5];
    const [, larger] = sizes.map((size) => {
      const scaled = { ...rule, R: size * rule.R };
      const specimen = trial(d, scaled, readProfile(creature.profile), [5000], size);
      expect(specimen, `${name} at ${size} times its size`).toBeDefined();
      return specimen.verdict;
    });
    const { span } = lift([alongX(creature)], name);
    const [speed, pulse] = [(larger.speed / 1.5).toFixed(2), `${Math.round(100 * larger.pulse)}%`];
    return `| \`${name}\` | ${about} | ${span} | ${speed} | ${pulse} |`;
  });
  const header = ['| name | what it is like | span | speed | pulse |', '|-|-|-:|-:|-:|'];
  const table = [...header, ...rows, ''].join('\n');
  const page = readFileSync(PAGE, 'utf8').replace(/^\| name .*\n(\|.*\n)*/m, table);
  await expect(await format(page, { parser: 'markdown' })).toMatchFileSnapshot(PAGE);
}, 600_000);

test.each(builtInCreatures().filter(({ d }) => d <= 3))(
  '$name swims on the full grid, at a slant and with noise',
  (creature) => expect(confirmed(creature, random(1), 400).kind).toBe('swims'),
);

test('a try gives the same find each time, and its file swims nose first along x', () => {
  const task = { d: 3, seed: 1, attempt: 0 };
  const [find] = searchSwimmers(task);
  expect(searchSwimmers(task)).toEqual([find]);
  const { write, brane } = workshop();
  write('find.json', swimmerFile(find, 'a find'));
  const verdict = JSON.parse(brane('identify pattern=find.json steps=200').stdout);
  expect(verdict.kind).toBe('swims');
  expect(verdict.mass / find.mass).toBeCloseTo(1, 0.7);
  const [rule, profile] = [ruleOf(find), readProfile(find.profile)];
  const stepper = axialStepper(3, rule.R);
  stepper.start(rule, profile);
  const [start] = stepper.sample().centre;
  stepper.step(40);
  expect(stepper.sample().centre[0]).toBeGreaterThan(start + 1);
});
