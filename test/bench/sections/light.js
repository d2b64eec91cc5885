import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { frames } from '../../../dist/index.js';
import {
  BRANE,
  brane,
  figure,
  fresh,
  has,
  inRelease,
  inTurn,
  megabytes,
  perCall,
  ratio,
  release,
  run,
  scratch,
  seconds,
  timed,
  valuesOf,
} from '../harness.js';

export const title = 'Lit pictures';
export const headings = ['work', 'brane', 'memory', 'beside', 'its figure', 'ratio'];

const ORBIT = 'light=soft n=64 px=1920x1080 warmup=40 steps=12 tween=8 orbit=on';
const STILL = 'light=soft n=256 warmup=8 steps=0 px=3840x2160 out=still.png';
const OFF_GRID = ['surface=smooth', 'ghost=0.5', 'view=whole'];
const KEYS = 'yaw=0..90 pitch=10..60 lens=0..40';

export async function* rows() {
  if (release) yield await oneThread();
  for (const look of release ? OFF_GRID : []) yield await offGrid(look);
  if (has('ffmpeg')) yield orbit();
  for (const framing of ['', ' zoom=fit']) yield await keyed(framing);
  const [ours, released] = await inTurn(3, () => brane(STILL), release && (() => release(STILL)));
  yield [
    ...[`\`${STILL}\``, seconds(ours), megabytes(ours)],
    ...[released ? 'the release' : '', seconds(released), ratio(released, ours)],
  ];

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

/** The time for a frame of each film, from the step to RGB on one thread. A film is a library and its options. */
async function frameTimes(...films) {
  const running = films.map(([library, args]) =>
    library({ ...valuesOf(args), light: 'soft', warmup: 40, threads: 1 }),
  );
  const times = await inTurn(9, ...running.map((film) => () => perCall(() => film.next(), 0.4)));
  for (const film of running) await film.return();
  return times;
}

const perSecond = (time) => figure(1 / time.seconds, ' frames/s');

async function oneThread() {
  const earlier = await import(pathToFileURL(inRelease('dist/index.js')).href);
  const endless = 'steps=1000000000';
  const [ours, theirs] = await frameTimes([frames, endless], [earlier.frames, endless]);
  const work = 'the default lit frame, on one thread';
  return [work, perSecond(ours), '', 'the release', perSecond(theirs), ratio(theirs, ours)];
}

async function offGrid(look) {
  const args = `warmup=40 steps=19 light=soft threads=1 ${look}`;
  const [ours, released] = await inTurn(
    5,
    fresh(() => brane(args)),
    fresh(() => release(args)),
  );
  return [
    `\`${args}\``,
    seconds(ours),
    megabytes(ours),
    'the release',
    seconds(released),
    ratio(released, ours),
  ];
}

/** Each film is drawn whole, so that every place of its camera counts. */
async function keyed(framing) {
  const keys = KEYS + (framing || ' zoom=4..1');
  const film = (camera) => () =>
    timed(async () => {
      const options = valuesOf(`light=soft warmup=40 steps=12 tween=5 threads=1 ${camera}`);
      for await (const frame of frames(options)) void frame;
    });
  const [ours, orbit] = await inTurn(5, film(keys), film(`orbit=on${framing}`));
  const beside = `\`orbit=on${framing}\``;
  return [
    `61 frames of \`${keys}\``,
    seconds(ours),
    '',
    beside,
    seconds(orbit),
    ratio(orbit, ours),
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
