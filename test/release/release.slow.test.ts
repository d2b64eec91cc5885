/** What worked in a release works now, and gives the same cells and pixels. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAIN, ROOT, difference, fixture, workshop } from '../helpers.js';
import { CORRECTIONS, UPGRADES } from './corrections.js';
import { observeLibrary } from './library.js';
import { observe } from './observe.js';
import { PICTURE_CORRECTIONS } from './pictures.js';

/** In levels of a channel. Two frames of one preset, a generation apart, differ by more. */
const SAME_SCENE = 1.5;

const recordOf = (commit) => JSON.parse(readFileSync(fixture('release', `${commit}.json`), 'utf8'));

describe.each(['4c0c168', 'd0f74db', '1af81fd'])('release %s', (commit) => {
  const release = recordOf(commit);

  test.concurrent.each(Object.keys(release.scripts))('%s', async (script) => {
    const expected = structuredClone(release.scripts[script]);
    (CORRECTIONS[script] ?? PICTURE_CORRECTIONS[script])?.(expected);
    const seen = await observe(MAIN, UPGRADES[script]?.(script) ?? script);
    for (const [name, file] of Object.entries(expected)) {
      if (!file.scene) continue;
      const [now, then] = [seen[name], file].map(({ scene }) => Buffer.from(scene, 'base64'));
      expect(difference(now, then), name).toBeLessThan(SAME_SCENE);
      delete file.scene;
    }
    expect(seen).toMatchObject(expected);
  });

  test.each(Object.entries(release.options))('"brane %s" keeps its options', (command, names) => {
    const { stdout } = workshop().brane(`help ${command || 'all'}`);
    expect(names.split(' ').filter((name) => !stdout.includes(` ${name}=`))).toEqual([]);
  });

  test('the built-in patterns and rules keep their names', async () => {
    const { loadPattern } = await import(join(ROOT, 'dist/io/pattern-files.js'));
    const { namedRule } = await import(join(ROOT, 'dist/engine/named-rules.js'));
    for (const name of release.patterns.split(' '))
      expect((await loadPattern(name)).size[0]).toBeGreaterThan(0);
    for (const [name, rule] of Object.entries(release.rules))
      expect(namedRule(name).rule).toBe(rule);
  });

  test('the library keeps its exports', async () => {
    const library = await import(join(ROOT, 'dist/index.js'));
    expect(Object.keys(library)).toEqual(expect.arrayContaining(release.exports));
  });
});

test('a program written against the library of d0f74db gives the same', async () => {
  const seen = await observeLibrary(await import(join(ROOT, 'dist/index.js')));
  expect(seen).toMatchObject(recordOf('d0f74db').library);
});
