import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { GifReader } from 'omggif';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { ENV, MAIN, difference, lacks, readImage, until, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const SMALL = 'n=8 px=65x49 steps=5';
const NO_FFMPEG = { env: { FFMPEG_PATH: '/nowhere/ffmpeg' } };
const frameName = (i, format = 'ppm') => `${String(i).padStart(4, '0')}.${format}`;
const visible = (dir) => fs.readdirSync(dir).filter((name) => name !== '.brane-frames');

describe('frames', () => {
  test('by default they go to frames/, and the run says how to get a loop', () => {
    const { brane, path } = workshop();
    const { stdout, stderr } = brane('k=3 d=4 rule=S4/B4 steps=2');
    expect(visible(path('frames'))).toEqual(['0000.ppm', '0001.ppm', '0002.ppm']);
    expect(readImage(path('frames/0002.ppm')).rgb).toHaveLength(3 * 800 * 800);
    expect([stdout, stderr]).toEqual([
      '',
      expect.stringMatching(/wrote 3 frames.*\n.*out=loop.gif/),
    ]);
  });

  test('PNG, PPM and stills hold the same pixels on any number of threads', () => {
    const { brane, path } = workshop();
    brane(`${SMALL} aa=on threads=1 out=a out=deep/er/last.png out=last.ppm`);
    brane(`${SMALL} aa=on threads=3 out=b format=png`);
    for (const i of range(6))
      expect(readImage(path('b', frameName(i, 'png')))).toEqual(readImage(path('a', frameName(i))));
    for (const still of ['deep/er/last.png', 'last.ppm'])
      expect(readImage(path(still))).toEqual(readImage(path('a/0005.ppm')));
  });

  test('a shorter rerun removes brane’s frames, and none of the user’s', async () => {
    const { brane, path, write } = quickWorkshop();
    await brane(`${SMALL} format=png`);
    await brane(SMALL);
    write('frames/0004.ppm', 'retouched');
    write('frames/2024.png', 'a photo');
    write('frames/notes.txt', 'notes');
    await brane(`${SMALL} steps=1`);
    expect(visible(path('frames'))).toEqual([
      '0000.ppm',
      '0001.ppm',
      '0004.ppm',
      '2024.png',
      'notes.txt',
    ]);
  });

  test('a place that cannot be written fails before simulating', () => {
    const { refuses, write, path } = workshop();
    write('file', '');
    fs.mkdirSync(path('folder.gif'));
    for (const out of [
      'out=file/frames',
      'out=file/a.gif',
      'out=file',
      'out=a.png save=file/a.rle',
    ])
      refuses(`steps=1000000000 ${out}`, /cannot write in/);
    refuses('out=folder.gif', /is a folder/);
  });
});

describe.each([
  ['ffmpeg', process.env.FFMPEG_PATH],
  ['brane alone', NO_FFMPEG.env.FFMPEG_PATH],
])('a GIF from %s', (encoder, program) => {
  test
    .skipIf(encoder === 'ffmpeg' && lacks('ffmpeg'))
    .each([
      '',
      'orbit=on',
      'k=2 d=2 pattern=block',
      'k=2 d=3 color=cause',
      'palette=f00 orbit=on',
      'palette=000,fff bg=fff',
    ])('is exact and loops for ever: "%s"', async (args) => {
    const { brane, path, bytes } = quickWorkshop();
    vi.stubEnv('FFMPEG_PATH', program);
    onTestFinished(() => void vi.unstubAllEnvs());
    await brane(`${SMALL} ${args} out=frames out=loop.gif`);
    const gif = new GifReader(bytes('loop.gif'));
    const rgba = Buffer.alloc(4 * 65 * 49);
    expect([gif.numFrames(), gif.loopCount()]).toEqual([6, 0]);
    for (const i of range(6)) {
      gif.decodeAndBlitFrameRGBA(i, rgba);
      expect(
        difference(
          rgba.filter((_, at) => at % 4 < 3),
          readImage(path('frames', frameName(i))).rgb,
        ),
      ).toBe(0);
      expect([16, 17]).toContain(gif.frameInfo(i).delay);
    }
  });
});

test('without ffmpeg an MP4 fails at once and says how to install it', () => {
  const { refuses, dir } = workshop();
  refuses('steps=1000000000 out=a.gif out=a.mp4', /needs ffmpeg.*apt install ffmpeg/, 1, NO_FFMPEG);
  expect(fs.readdirSync(dir)).toEqual([]);
});

describe.skipIf(lacks('ffmpeg'))('with ffmpeg', () => {
  test.each(['off', 'on'])(
    'an MP4 of odd size has every frame, in the right colours (aa=%s)',
    (aa) => {
      const { brane, path } = workshop();
      brane(`k=2 d=3 n=5 dens=0.3 px=201x151 steps=5 aa=${aa} bg=d03020 out=frames out=a.mp4`);
      const probe = spawnSync(
        'ffprobe',
        ['-v', 'error', '-show_streams', '-of', 'json', path('a.mp4')],
        { encoding: 'utf8' },
      );
      expect(JSON.parse(probe.stdout).streams[0]).toMatchObject({
        codec_name: 'h264',
        pix_fmt: 'yuv420p',
        color_space: 'bt709',
        color_transfer: 'iec61966-2-1',
        chroma_location: 'center',
        width: 202,
        height: 152,
        nb_frames: '6',
        r_frame_rate: '6/1',
      });
      const video = spawnSync('ffmpeg', [
        '-i',
        path('a.mp4'),
        '-vf',
        'format=rgb24,crop=201:151:0:0',
        '-f',
        'rawvideo',
        '-',
      ]).stdout;
      for (const i of range(6)) {
        const frame = video.subarray(3 * 201 * 151 * i, 3 * 201 * 151 * (i + 1));
        expect(difference(frame, readImage(path('frames', frameName(i))).rgb)).toBeLessThan(4);
        expect(difference(frame.subarray(0, 3), [0xd0, 0x30, 0x20])).toBeLessThan(3);
      }
    },
  );

  test('awkward paths are just names', () => {
    const { brane, dir } = workshop();
    const names = ['-a.gif', '100%d.mp4', 'a b.gif', 'c:d.mp4', "it's $(x).gif"];
    brane([...SMALL.split(' '), ...names.flatMap((name) => ['--out', name])]);
    expect(fs.readdirSync(dir).sort()).toEqual(names);
  });

  test.each(['SIGINT', 'SIGTERM'])(
    '%s leaves earlier loops intact, and nothing else',
    async (signal) => {
      const { start, write, read, dir, path } = workshop();
      write('a.gif', 'earlier');
      write('a.mp4', 'earlier');
      const { child, ended } = start('n=12 px=200 steps=1000000000 out=a.gif out=a.mp4 out=frames');
      await until(() => fs.readdirSync(dir).length).toBe(5);
      child.kill(signal);
      expect((await ended).status).toBe(signal === 'SIGINT' ? 130 : 143);
      expect([fs.readdirSync(dir), read('a.gif'), read('a.mp4')]).toEqual([
        ['a.gif', 'a.mp4', 'frames'],
        'earlier',
        'earlier',
      ]);
      expect(visible(path('frames')).filter((name) => !name.endsWith('.ppm'))).toEqual([]);
      await until(
        () => spawnSync('ps', ['-Ao', 'args'], { encoding: 'utf8' }).stdout,
      ).not.toContain(dir);
    },
  );
});

test.each([
  [
    'dies',
    'head -c 5000 >/dev/null; echo "Out of luck" >&2; exit 1',
    /exited with code 1: Out of luck/,
  ],
  ['is killed', 'kill -9 $$', /killed with signal SIGKILL/],
  ['stops reading but claims success', 'exit 0', /stopped early|wrote nothing/],
  ['writes nothing', 'cat >/dev/null', /wrote nothing/],
])('an ffmpeg that %s is an error, and the earlier file stays', (_, script, message) => {
  const { attempt, write, read, path, dir } = workshop();
  fs.writeFileSync(path('fake'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  write('a.mp4', 'earlier');
  const { status, stderr } = attempt('n=8 px=400 steps=30 out=a.mp4', {
    env: { FFMPEG_PATH: path('fake') },
  });
  expect(stderr).toMatch(message);
  expect([status, read('a.mp4'), fs.readdirSync(dir)]).toEqual([1, 'earlier', ['a.mp4', 'fake']]);
});

// A limit on the size of a file stands in for a full disk.
test.for(['out=a.gif', 'out=a.png', 'out=. steps=3', 'out=a.gif ffmpeg'])(
  'a full disk with %s loses nothing',
  (args, { skip }) => {
    skip(args.endsWith('ffmpeg') && lacks('ffmpeg'));
    const { write, read, dir } = workshop();
    const names = ['0000.ppm', 'a.gif', 'a.png'];
    for (const name of names) write(name, 'earlier');
    const script = `trap '' XFSZ; ulimit -f 16; exec "$0" "$1" steps=20 ${args.replace('ffmpeg', '')}`;
    const env = { ...ENV, ...(args.endsWith('ffmpeg') ? {} : NO_FFMPEG.env) };
    const { status, stderr } = spawnSync('bash', ['-c', script, process.execPath, MAIN], {
      cwd: dir,
      env,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/\nbrane: cannot write .*\n$/)]);
    expect([fs.readdirSync(dir), names.map(read)]).toEqual([names, names.map(() => 'earlier')]);
  },
);
