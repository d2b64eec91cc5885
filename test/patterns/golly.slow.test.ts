/** Every pattern file that comes with Golly either opens and runs as bgolly runs it, or is refused for a cause that is named. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { includes } from '../../dist/engine/rule.js';
import { sum } from '../../dist/engine/shape.js';
import { loadPattern } from '../../dist/io/pattern-files.js';
import { optionsFrom } from '../../dist/options/run.js';
import { isHistory } from '../../dist/patterns/golly.js';
import { readPattern } from '../../dist/patterns/read.js';
import { configOf } from '../../dist/pipeline/world/config.js';
import { Simulation } from '../../dist/pipeline/world/simulation.js';
import { lacks, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const GOLLY = '/usr/share/golly';
const STEPS = 32;
const NAMED = /rule tables|Klein bottles|cross-surfaces|spheres|shifted edges/;

describe.skipIf(lacks('bgolly') || !existsSync(GOLLY))('Golly’s own patterns', () => {
  const { path } = workshop();
  const folder = join(GOLLY, 'Patterns');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).map(String) : [];
  let opened = 0;

  /** The cells that are not dead, at each generation from 0 to `STEPS`. */
  function bgolly(file, pattern, { rule }) {
    const algorithm = isHistory(pattern)
      ? 'RuleLoader'
      : /^R\d/.test(pattern.rule?.text ?? '')
        ? 'Larger than Life'
        : rule.states > 2
          ? 'Generations'
          : pattern.tree
            ? 'HashLife'
            : 'QuickLife';
    const args = [
      '-i',
      '1',
      '-a',
      algorithm,
      '-s',
      `${GOLLY}/Rules/`,
      '-m',
      String(STEPS + (pattern.generation ?? 0)),
    ];
    const output = isHistory(pattern) ? ['-o', path('end.rle')] : [];
    const printed = String(execFileSync('bgolly', [...args, ...output, file], { stdio: 'pipe' }));
    const counts = [...printed.matchAll(/^[\d,]+: ([\d,]+)/gm)].map(([, count]) =>
      Number(count.replaceAll(',', '')),
    );
    if (!isHistory(pattern)) return counts;
    // It counts the marks too, so the live states are counted in what it saves.
    const body = readFileSync(path('end.rle'), 'utf8').replace(/^[#x].*|\n/gm, '');
    return [
      [...body.matchAll(/(\d*)[ACE]/g)].reduce((total, [, run]) => total + Number(run || 1), 0),
    ];
  }

  test.each(names.filter((name) => /\.(rle|mcl?|lif|gz)$/.test(name)).sort())(
    '%s',
    async (name) => {
      const file = join(folder, name);
      let pattern;
      let config;
      try {
        pattern = await loadPattern(file);
        config = configOf(optionsFrom({}), pattern, 8e9);
      } catch (error) {
        return expect(error).toMatchObject({
          name: 'InputError',
          message: expect.stringMatching(NAMED),
        });
      }
      opened++;
      const strobes = includes(config.world.rule.birth, 0);
      const theirs = bgolly(file, pattern, config.world);
      const simulation = new Simulation(config);
      const ours = [];
      for (let age = 0; age <= STEPS; age++) {
        if (age > 0) simulation.stepHere();
        let count = 0;
        if (config.world.rule.states > 2) simulation.stepper.forEach(() => count++);
        ours.push(count || simulation.stepper.population());
      }
      // Golly draws a line above its past, and under B0 it shows the odd generations inverted.
      const rows = ours.map((count, age) =>
        config.world.shape.length > 1 ? count : sum(ours.slice(0, age + 1)),
      );
      const shown = (counts) => counts.filter((_, age) => !strobes || age % 2 === 0);
      expect(isHistory(pattern) ? ours.slice(-1) : shown(rows)).toEqual(shown(theirs));
    },
  );

  test('at least 237 open', () => expect(opened).toBeGreaterThanOrEqual(237));
});

describe.skipIf(lacks('bgolly'))('under B0, bgolly', () => {
  const { brane, read, write, dir } = quickWorkshop();
  const golly = (from, generation, to) =>
    expect(
      spawnSync('bgolly', ['-q', '-q', '-m', generation, '-o', to, from], { cwd: dir }).status,
    ).toBe(0);
  const body = (name) => read(name).replace(/^[#x].*|\n/gm, '');

  test.each([
    ['B0123478/S01234678', 0.6, 2],
    ['B03/S23', 0.3, 2],
    ['B03/S23', 0.3, 3],
    ['B0124-k/S1c25', 0.3, 3],
    ['B01-c23478/S01234-k678', 0.6, 3],
  ])('goes on from our %s at density %f and generation %i as we do', async (rule, dens, steps) => {
    const start = `run d=2 n=24x18 rule=${rule} dens=${dens}`;
    await brane(`${start} steps=${steps} save=early.rle`);
    await brane(`${start} steps=7 save=ours.rle`);
    golly('early.rle', 7, 'theirs.rle');
    expect(body('theirs.rle')).toBe(body('ours.rle'));
    expect(body('ours.rle').length).toBeGreaterThan(20);
  });

  test.each([
    ['B01-c23478/S01234-k678:P20,20', 0],
    ['B0123/S0134V', 0],
    ['B03/S23:T20,20', 1],
    ['B0124-k/S1c25:T20,20', 1],
  ])('takes its own %s from generation %i where we do', async (rule, first) => {
    write(
      'in.rle',
      `#CXRLE Pos=-2,-2 Gen=${first}\nx = 5, y = 3, rule = ${rule}\nb2obo$2o2bo$b3o!\n`,
    );
    golly('in.rle', first + 4, 'theirs.rle');
    await brane('run pattern=in.rle steps=4 save=ours.cells');
    expect(readPattern(read('ours.cells'), 'ours').toText().split('\n')[2]).toBe(
      readPattern(read('theirs.rle'), 'theirs').toText().split('\n')[2],
    );
  });
});
