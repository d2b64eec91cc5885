import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brane, figure, has, inTurn, ratio, run, scratch, seconds } from '../harness.js';
import { peer } from '../peer.js';

export const title = 'Side by side';
export const headings = ['work', 'brane', 'beside', 'its figure', 'ratio'];

export async function* rows() {
  yield help();
  if (has('bgolly')) yield torus();
  yield search();
}

async function help() {
  const [ours, empty] = await inTurn(
    31,
    () => brane('--help'),
    () => run([process.execPath, '-e', '']),
  );
  const ms = (time) => figure(1000 * time, ' ms');
  return [
    '`--help`',
    ms(ours.seconds),
    'an empty Node program',
    ms(empty.seconds),
    `+${ms(ours.seconds - empty.seconds)}`,
  ];
}

async function torus() {
  brane('run d=2 n=1024 dens=0.3 steps=0 save=soup.rle');
  const [ours, golly] = await inTurn(
    3,
    () => brane('run pattern=soup.rle steps=2000 every=2000 threads=1'),
    () => run('bgolly -q -q -m 2000 soup.rle'.split(' ')),
  );
  return [
    '2,000 generations of a 1024² torus',
    seconds(ours),
    '`bgolly`',
    seconds(golly),
    ratio(golly, ours),
  ];
}

async function search() {
  const firstRound = () => {
    const whole = brane('search d=4 out=scores.csv');
    const lines = readFileSync(join(scratch, 'scores.csv'), 'utf8').trim().split('\n');
    return { seconds: whole.seconds / (lines.length - 1) };
  };
  const [ours, theirs] = await inTurn(
    3,
    firstRound,
    peer && (() => ({ seconds: peer.search().seconds / 800 })),
  );
  const rate = (time) => figure(1 / time?.seconds, ' rules/s');
  const beside = theirs ? "the original's 800 samples" : '';
  return [
    'the first round of the 4D search',
    rate(ours),
    beside,
    rate(theirs),
    ratio(theirs, ours),
  ];
}
