import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { render } from '../../dist/index.js';
import { range } from '../../src/engine/shape.js';
import { lacks, workshop } from '../helpers.js';

const { path } = workshop();
const SCENE = { n: 12, steps: 5, light: 'soft', zoom: 0.6, cage: false, px: 240, threads: 1 };

/** The longest stretch of one level down the left edge of the floor's pool of light. */
function widestBand(levelAt) {
  const levels = range(100).map((y) => levelAt(20, 110 + y));
  const starts = [...range(100).filter((y) => levels[y] !== levels[y - 1]), 100];
  return Math.max(...starts.slice(1).map((y, i) => y - starts[i]));
}

test.skipIf(lacks('ffmpeg'))(
  'a lit MP4 has no bands over its floor, and no grain on pure black',
  async () => {
    const lumaOf = async (options) => {
      await render({ ...SCENE, ...options, out: path('a.mp4') });
      const planes = execFileSync('ffmpeg', [
        '-v',
        'error',
        '-i',
        path('a.mp4'),
        '-f',
        'rawvideo',
        '-',
      ]);
      const last = planes.subarray(-1.5 * 240 * 240);
      return (x, y) => last[240 * y + x];
    };
    expect(widestBand(await lumaOf({}))).toBeLessThan(8);
    const black = await lumaOf({ floor: false, bg: '000000' });
    expect([widestBand(black), black(20, 200)]).toEqual([100, 16]);
  },
);
