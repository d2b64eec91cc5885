/** What worked in a release works now, and gives the same cells and pixels. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAIN, ROOT, fixture, workshop } from '../helpers.js';
import { CORRECTIONS } from './corrections.js';
import { observe } from './observe.js';
import { PICTURE_CORRECTIONS } from './pictures.js';

const release = JSON.parse(readFileSync(fixture('release', '4c0c168.json'), 'utf8'));

test.concurrent.each(Object.keys(release.scripts))('%s', async (script) => {
  const expected = structuredClone(release.scripts[script]);
  (CORRECTIONS[script] ?? PICTURE_CORRECTIONS[script])?.(expected);
  expect(await observe(MAIN, script)).toMatchObject(expected);
});

test.each(Object.entries(release.options))('"brane %s" keeps its options', (command, names) => {
  const { stdout } = workshop().brane(`${command} --help`);
  expect(names.split(' ').filter((name) => !stdout.includes(` ${name}=`))).toEqual([]);
});

test('the built-in patterns and rules keep their names', async () => {
  const { loadPattern } = await import(join(ROOT, 'dist/io/pattern-files.js'));
  const { namedRule } = await import(join(ROOT, 'dist/engine/named-rules.js'));
  for (const name of release.patterns.split(' '))
    expect((await loadPattern(name)).size[0]).toBeGreaterThan(0);
  for (const [name, rule] of Object.entries(release.rules)) expect(namedRule(name).rule).toBe(rule);
});

test('the library keeps its exports', async () => {
  const library = await import(join(ROOT, 'dist/index.js'));
  expect(Object.keys(library)).toEqual(expect.arrayContaining(release.exports));
});
