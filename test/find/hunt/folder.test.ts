/** A hunt's folder keeps what was found, whatever befalls the run. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENV, MAIN, parseCsv, until } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';

const QUICK = 'hunt rule=5766 trial=off threads=1';

test('a second hunt into a folder is refused, until the first is killed', async () => {
  const { start, rejects, brane, path, read } = quickWorkshop();
  const { child, ended } = start(`${QUICK} soups=1000000000 seed=1 out=h`);
  try {
    await until(() => existsSync(path('h/census.csv'))).toBe(true);
    await rejects(`${QUICK} soups=10 seed=2 out=h`, /out=h: another run is writing there/);
  } finally {
    child.kill('SIGKILL');
  }
  await ended;
  await brane(`${QUICK} soups=10 seed=2 out=h`);
  expect(parseCsv(read('h/rules.csv'))).toMatchObject([{ seeds: 2 }]);
  expect(readdirSync(path('h')).filter((name) => /lock|earlier/.test(name))).toEqual([
    'earlier-1.json',
  ]);
});

test.skipIf(process.platform === 'win32')('a folder that takes no more ends it in one line', () => {
  const { dir } = quickWorkshop();
  const words = [
    process.execPath,
    MAIN,
    ...'hunt rule=4555 trial=off soups=1000 threads=1 out=w'.split(' '),
  ];
  const { status, stderr } = spawnSync('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', ...words], {
    cwd: dir,
    env: ENV,
    encoding: 'utf8',
  });
  expect(stderr).toMatch(/^brane: hunting.*\nbrane: cannot write w\/.*: file too large\n$/);
  expect(status).toBe(1);
});

test('a record that is cut short, emptied or changed is called damaged, and the hunt starts again', async () => {
  const { brane, read, write } = quickWorkshop();
  await brane(`${QUICK} soups=30`);
  const whole = read('hunt/census.json');
  const damages = {
    bak: whole.slice(0, 200),
    bak2: '',
    bak3: whole.replace('"soups":30', '"soups":31'),
  };
  for (const [ending, damaged] of Object.entries(damages)) {
    write('hunt/census.json', damaged);
    const { stderr } = await brane(`${QUICK} soups=30`);
    expect(stderr).toMatch(/census.json is damaged, so the hunt starts again/);
    expect(stderr).not.toMatch(/did not write/);
    expect([read('hunt/census.json'), read(`hunt/census.json.${ending}`)]).toEqual([
      whole,
      damaged,
    ]);
  }
});
