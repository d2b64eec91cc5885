import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { outFormatOf } from '../../src/io/formats.js';
import { Ledger } from '../../src/io/ledger.js';
import { checkPaths } from '../../src/io/paths.js';
import { ENV, MAIN, ROOT, readImage, until, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const TINY = 'n=8 px=32 steps=2';
const visible = (dir) => fs.readdirSync(dir).filter((name) => !name.startsWith('.'));
/** Runs a script in which `brane` is the built command. */
const shell = (cwd, script) =>
  spawnSync(
    'bash',
    [
      '-c',
      `set -o pipefail; node=$0 main=$1; brane() { "$node" "$main" "$@"; }; ${script}`,
      process.execPath,
      MAIN,
    ],
    {
      cwd,
      env: ENV,
      encoding: 'utf8',
    },
  );

describe('a file that the user did not name', () => {
  test('is moved aside from a folder of frames, and brane’s own are not', () => {
    const { brane, path, write, read } = workshop();
    fs.mkdirSync(path('f'));
    write('f/0001.png', 'mine');
    write('f/0001.png.bak', 'older');
    expect(brane(`${TINY} out=f format=png`).stderr).toMatch(
      /moved f.0001\.png to f.0001\.png\.bak2/,
    );
    write('f/0002.png', 'retouched');
    brane(`${TINY} out=f format=png seed=1`);
    expect(
      visible(path('f'))
        .filter((name) => !name.endsWith('.png'))
        .map((name) => read(`f/${name}`)),
    ).toEqual(['older', 'mine', 'retouched']);
    expect(readImage(path('f/0002.png')).width).toBe(32);
  });

  test('is told from brane’s own by content, even when two runs share a folder', () => {
    const { dir, write, read } = workshop();
    const said = [];
    const [one, other] = [0, 1].map(() => new Ledger(dir, (message) => said.push(message)));
    write('same.rle', 'as it will be');
    write('old.rle', 'vouched for');
    one.write('same.rle', 'as it will be');
    one.write('old.rle', 'new', (earlier) => String(earlier) === 'vouched for');
    one.write('a b.csv', '1');
    other.write('a b.csv', '2');
    other.close();
    one.write('a b.csv', '3');
    expect([said, visible(dir)]).toEqual([[], ['a b.csv', 'old.rle', 'same.rle']]);
    for (const name of visible(dir)) write(name, 'with my note');
    for (const name of visible(dir)) one.write(name, 'fresh');
    one.close();
    expect(said).toEqual([
      expect.stringMatching(/to .*a b\.csv\.bak,/),
      expect.stringMatching(/2 more files/),
    ]);
    expect([read('same.rle'), read('same.rle.bak')]).toEqual(['fresh', 'with my note']);
    expect(read('.brane-files').split('\n')).toHaveLength(4);
  });
});

test('a name settles its format', () => {
  const { path } = workshop();
  fs.mkdirSync(path('t.obj'));
  execFileSync('mkfifo', [path('pipe'), path('pipe.gif')]);
  const out = {
    'A.GIF': 'gif',
    'a.glb': 'glb',
    'take-1.2': 'folder',
    'x.jpg/': 'folder',
    [path('t.obj')]: 'folder',
    '-': 'stream',
    '/dev/stdout': 'stream',
    [path('pipe')]: 'stream',
    [path('pipe.gif')]: 'gif',
  };
  expect(Object.keys(out).map(outFormatOf)).toEqual(Object.values(out));
  expect(() => outFormatOf('loop.giff')).toThrow(/did you mean \.gif\? out= writes \.gif, \.mp4/);
  for (const name of ['t.obj', 'a.rle', 'a.mov', 'a.pgn'])
    expect(() => outFormatOf(name)).toThrow(/out= writes/);
});

test('a command’s paths are checked against each other, through links', async () => {
  const { path, write, rejects, read } = workshop();
  write('g.rle', '3o!');
  fs.symlinkSync('g.rle', path('link'));
  fs.symlinkSync('later.gif', path('dangling'));
  await rejects(
    'net pattern=g.rle export=link',
    /export=link would replace the input pattern=g.rle/,
  );
  await rejects('net out=later.gif export=dangling', /export= and out= both name/);
  await rejects('net pattern=- second=-', /both read stdin/);
  await rejects('net export=a.png', /export= writes \.json/);
  expect(() => checkPaths({ out: ['-'], save: '/dev/stdout' })).toThrow(/both name stdout/);
  expect(() => checkPaths({ out: ['f', 'f/0001.ppm'] })).toThrow(/name of a frame/);
  expect(() => checkPaths({ out: [path('link')] }, [path('g.rle')])).toThrow(/replace the input/);
  checkPaths({
    pattern: path('g.rle'),
    save: path('link'),
    out: ['a.gif', './a.gif', '/dev/null'],
  });
  expect(read('g.rle')).toBe('3o!');
});

test('a dangling link is written through', () => {
  const { brane, path } = workshop();
  fs.symlinkSync('sub/real.png', path('a.png'));
  fs.symlinkSync('elsewhere', path('f'));
  brane(`${TINY} out=a.png out=f`);
  expect([readImage(path('sub/real.png')).width, visible(path('elsewhere')).length]).toEqual([
    32, 3,
  ]);
  expect(fs.readlinkSync(path('a.png'))).toBe('sub/real.png');
});

test('stdout is added to, and save=- can be piped on', () => {
  const { dir, read } = workshop();
  const { stdout } = shell(
    dir,
    `echo kept >log; brane run pattern=glider steps=0 save=/dev/stdout >>log
     brane run pattern=glider steps=2 save=- | brane run pattern=- steps=0`,
  );
  expect(read('log')).toMatch(/^kept\ngeneration.*\n0,5,5\n#CXRLE[^]*!\n$/);
  expect([stdout, visible(dir)]).toEqual(['generation,population,visible\n2,5,5\n', ['log']]);
});

test('a run whose reader has gone still saves', () => {
  const { dir, read } = workshop();
  const { status, stdout } = shell(dir, 'brane run n=8 steps=2000 save=late.rle | head -2');
  expect([status, stdout.split('\n').length]).toEqual([0, 3]);
  expect(read('late.rle')).toContain('Gen=2000');
});

test('a FIFO waits for its reader, and a signal does not', async () => {
  const { start, path, dir } = workshop();
  execFileSync('mkfifo', [path('pipe')]);
  const waiting = async () => {
    const { child, ended } = start('net export=pipe', { TMPDIR: dir });
    await until(() => fs.readdirSync(dir).length).toBe(2);
    return { child, ended };
  };
  const read = await waiting();
  expect(JSON.parse(await fs.promises.readFile(path('pipe'), 'utf8'))).toBeTypeOf('object');
  expect((await read.ended).status).toBe(0);
  const unread = await waiting();
  unread.child.kill('SIGTERM');
  expect([(await unread.ended).status, fs.readdirSync(dir)]).toEqual([143, ['pipe']]);
});

test('when Windows will not replace an open file, both versions are kept', () => {
  const { attempt, write, read } = workshop();
  write('a.rle', 'earlier');
  write(
    'held.cjs',
    `const fs = require('fs'), rename = fs.renameSync;
     fs.renameSync = (from, to) => {
       if (fs.existsSync(to)) throw Object.assign(new Error('not permitted'), { code: 'EPERM' });
       rename(from, to);
     };
     require('module').syncBuiltinESMExports();`,
  );
  const { status, stderr } = attempt('run pattern=glider steps=0 save=a.rle', {
    env: { NODE_OPTIONS: '--require ./held.cjs' },
  });
  expect(stderr).toMatch(/cannot write a.rle: .*has it open; the new file is .*a\.new\.rle\n$/);
  expect([status, read('a.rle'), read('a.new.rle').slice(0, 6)]).toEqual([1, 'earlier', '#CXRLE']);
});

test.runIf(process.platform === 'linux')('it runs under ulimit -v, with its exit codes', () => {
  const { dir, path } = workshop();
  const { stdout } = shell(
    dir,
    `ulimit -v 16000000; brane ${TINY} threads=2 out=a.png; echo $?; brane n=1; echo $?`,
  );
  expect([stdout, readImage(path('a.png')).width]).toEqual(['0\n2\n', 32]);
});

test.each([
  'run n=8 steps=140',
  'run n=8 steps=9 dens=0.5 save=-',
  'n=8 px=20 steps=0 out=-',
  'list',
  '--help',
])('a short last write fails: %s', (args) => {
  const { dir, write } = workshop();
  write('log', 'x'.repeat(1000));
  const { status, stderr } = shell(dir, `ulimit -f 1; brane ${args} >>log`);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/brane: cannot write to stdout: .*\n$/),
  ]);
});

test('the next run clears what a killed one left, and nothing else', async () => {
  const { start, brane, dir, write } = workshop();
  const hidden = () => fs.readdirSync(dir).filter((name) => name.startsWith('.'));
  const begin = async (out) => {
    const before = hidden();
    const run = start(`n=8 px=32 steps=1000000000 out=${out}`, { FFMPEG_PATH: '/nowhere' });
    const own = () =>
      hidden().find(
        (name) =>
          !before.includes(name) && fs.statSync(`${dir}/${name}`, { throwIfNoEntry: false })?.size,
      );
    await until(own).toBeDefined();
    return { ...run, draft: own() };
  };
  const live = await begin('live.gif');
  const killed = await begin('killed.gif');
  live.child.kill('SIGSTOP');
  try {
    killed.child.kill('SIGKILL');
    await killed.ended;
    const kept = [live.draft, '.brane-notes.tmp', `.brane-0000000f-${killed.child.pid}-1.tmp`];
    for (const name of kept.slice(1)) write(name, 'not for clearing');
    expect(hidden()).toContain(killed.draft);
    brane(`${TINY} out=a.png`);
    expect(hidden().sort()).toEqual(kept.sort());
  } finally {
    live.child.kill('SIGKILL');
  }
});

test('a folder whose name looks like a file’s gets a note', async () => {
  const { brane, path } = quickWorkshop();
  expect((await brane(`${TINY} out=b.abc`)).stderr).toMatch(/b.abc makes a folder.*\.gif, \.mp4/);
  expect(visible(path('b.abc'))).toHaveLength(3);
  for (const out of ['b.abc', 'c.abc/', 'take-1.2'])
    expect((await brane(`${TINY} out=${out}`)).stderr).not.toContain('makes a folder');
});

test('the command and the page carry the licences of what they inline', () => {
  const licence = (name) => fs.readFileSync(`${ROOT}/node_modules/${name}/LICENSE`, 'utf8').trim();
  const bundle = `${ROOT}/dist/cli/bundle.js`;
  expect(fs.readFileSync(bundle, 'utf8').includes(licence('commander'))).toBe(true);
  for (const file of [bundle, `${ROOT}/dist/page/viewer.html`])
    expect(fs.readFileSync(file, 'utf8').includes(licence('culori'))).toBe(true);
  expect(
    fs.readFileSync(`${ROOT}/dist/page/viewer.html`, 'utf8').match(/^mediabunny .*\n.*\n.*/m)[0],
  ).toMatch(/MPL-2.0\)\nBy \w+\nSource: https:\/\/github.com\/\w+\/mediabunny$/);
});
