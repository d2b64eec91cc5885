import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { frames } from '../../../dist/index.js';
import {
  BRANE,
  brane,
  figure,
  has,
  inTurn,
  megabytes,
  ratio,
  run,
  scratch,
  seconds,
  timed,
  valuesOf,
} from '../harness.js';

export const title = 'Lit pictures';
export const headings = ['work', 'brane', 'memory', 'beside', 'its figure', 'ratio'];

const ORBIT = 'light=soft n=64 px=1920x1080 warmup=40 steps=12 tween=8 orbit=on';

export async function* rows() {
  if (has('ffmpeg')) yield orbit();
  const still = 'light=soft n=256 warmup=8 steps=0 px=3840x2160 out=still.png';
  const result = brane(still);
  yield [`\`${still}\``, seconds(result), megabytes(result), '', '', ''];

  const [short, long] = [100, 1000].map((steps) =>
    brane(`light=soft px=200 steps=${steps} threads=1 out=film${steps}`),
  );
  const growth = figure(long.megabytes / short.megabytes, 'x');
  yield [
    '`light=soft px=200 steps=1000 threads=1`',
    seconds(long),
    megabytes(long),
    '`steps=100`',
    megabytes(short),
    growth,
  ];
}

/** Both sides have every core, and x264 encodes the very frames that brane draws. */
async function orbit() {
  const convert = 'ffmpeg -y -f ppm_pipe -i - -pix_fmt yuv420p orbit.y4m';
  run(['sh', '-c', `"$@" out=- | ${convert}`, 'sh', ...BRANE, ...ORBIT.split(' ')]);
  let count;
  const draw = async () => {
    count = 0;
    for await (const { rgb } of frames({ ...valuesOf(ORBIT), threads: availableParallelism() })) {
      count += Math.sign(rgb.length);
    }
  };
  const [ours, x264] = await inTurn(
    3,
    () => timed(draw),
    () => run('ffmpeg -i orbit.y4m -c:v libx264 -preset veryfast -f null -'.split(' ')),
  );
  rmSync(join(scratch, 'orbit.y4m'));
  const rate = (time) => figure(count / time.seconds, ' frames/s');
  return [
    'a 1080p orbit at n=64, with tweening',
    rate(ours),
    '',
    'x264 `veryfast`',
    rate(x264),
    ratio(x264, ours),
  ];
}
