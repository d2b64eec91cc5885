import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ENV, MAIN, lacks, workshop } from '../helpers.js';

const FRAME = 'P6\n16 16\n255\n'.length + 3 * 16 * 16;
const shell = (dir, script) =>
  spawnSync(
    'bash',
    [
      '-c',
      `set -o pipefail; brane() { "$0" "${MAIN}" n=6 px=16 "$@"; }; ${script}`,
      process.execPath,
    ],
    { cwd: dir, env: ENV },
  );

test('out=- and a FIFO get every frame, the same as a folder', () => {
  const { dir, bytes } = workshop();
  const { stdout } = shell(
    dir,
    'mkfifo pipe; cat pipe >piped & brane steps=3 out=- out=pipe out=f; wait; cat f/* >all',
  );
  expect([stdout.length, stdout, bytes('piped')]).toEqual([4 * FRAME, bytes('all'), bytes('all')]);
});

test('when its reader goes, a stream ends the run, unless there is more to write', () => {
  const { dir, read } = workshop();
  expect(shell(dir, 'brane steps=1000000000 out=- | head -c 9').status).toBe(0);
  expect(shell(dir, 'brane steps=400 out=- save=a.rle | head -c 9').status).toBe(0);
  expect(read('a.rle')).toContain('Gen=400');
});

test.each([
  ['px=8192 out=a.mp4', /past the largest picture in H.264/],
  ['px=4096 fps=1000 out=a.mp4', /give fps=255 or less/],
])('%s is refused', (args, message) => workshop().rejects(args, message));

describe('the encoder', () => {
  const withFake = (encoders, args) => {
    const shop = workshop();
    const script = `case "$*" in *-encoders*) echo " V ${encoders} x";; *) echo "$*" >args; echo harmless >&2; for last; do :; done; cat >"$last";; esac`;
    fs.writeFileSync(shop.path('fake'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return {
      ...shop,
      ...shop.attempt(`n=6 px=16 ${args}`, { env: { FFMPEG_PATH: shop.path('fake') } }),
    };
  };

  test.each(['libx264', 'libopenh264'])(
    'may be %s, and a line on its stderr is no failure',
    (encoder) => {
      const { status, read, bytes } = withFake(encoder, 'steps=1 out=a.mp4');
      expect([status, bytes('a.mp4').length >= 2 * 1.5 * 256]).toEqual([0, true]);
      expect(read('args')).toContain(`-c:v ${encoder}`);
    },
  );

  test.each(['a.mp4', 'a.webp'])('is missed before the work on %s', (out) => {
    const { status, stderr } = withFake('mpeg4', `steps=1000000000 out=${out}`);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^brane: .*needs an ffmpeg with lib.*\n$/),
    ]);
  });
});

describe.skipIf(lacks('ffmpeg'))('with ffmpeg', () => {
  test.each([60, 100])('no frame of a WebP at fps=%i lasts 10 ms or less', (fps) => {
    const { brane, bytes } = workshop();
    const { stderr } = brane(`n=8 steps=12 px=32 fps=${fps} out=a.webp`);
    const frames = [...bytes('a.webp').toString('latin1').matchAll(/ANMF/g)];
    const lengths = frames.map(({ index }) => bytes('a.webp').readUIntLE(index + 20, 3));
    expect([frames.length, Math.min(...lengths)]).toEqual([13, fps === 60 ? 16 : 11]);
    expect(stderr.includes('the WebP runs at fps=90')).toBe(fps > 90);
  });

  test('a WebP loops with every frame and its alpha, and quality= trades bytes', () => {
    const { brane, bytes } = workshop();
    const sizes = [20, 90].map((quality) => {
      brane(`n=8 steps=3 light=soft px=96 quality=${quality} out=a.webp out=a.mp4 out=a.gif`);
      return ['a.webp', 'a.mp4', 'a.gif'].map((name) => bytes(name).length);
    });
    expect(sizes[0].map((size, i) => size < 0.95 * sizes[1][i])).toEqual([true, true, true]);
    brane('n=8 steps=3 light=soft px=96 bg=none out=a.webp');
    const text = bytes('a.webp').toString('latin1');
    // The VP8X flags for alpha and animation, and a loop count of 0 for ever.
    expect([
      text.charCodeAt(20) & 0x12,
      text.match(/ANMF/g).length,
      bytes('a.webp').readUInt16LE(text.indexOf('ANIM') + 12),
    ]).toEqual([0x12, 4, 0]);
  });
});
