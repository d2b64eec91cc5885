import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brane, figure, inTurn, ratio, release, scratch, seconds } from '../harness.js';

export const title = 'Discover, collide and identify on one thread, and search';
export const headings = ['work', 'brane', 'beside', 'its figure', 'ratio'];

/** A search that is in its folder already would have nothing to do. */
const afresh = (args) => () => {
  rmSync(join(scratch, 'found'), { recursive: true, force: true });
  return brane(`${args} threads=1 out=found`);
};

function blinkers(side) {
  const name = `blinkers-${side}.rle`;
  writeFileSync(join(scratch, name), `${`${'3o3b'.repeat(side)}6$\n`.repeat(side)}!`);
  return `identify pattern=${name}`;
}

export async function* rows() {
  for (const d of [3, 4]) {
    const [time] = await inTurn(1, afresh(`discover d=${d} kind=gun finds=5`));
    yield [`five guns in ${d}D`, seconds(time), '', '', ''];
  }
  const [collide] = await inTurn(3, afresh('collide pattern=4d-c4-diagonal'));
  yield [
    'the 12,136 collisions of two 4D gliders',
    figure(12_136 / collide.seconds, ' a second'),
    '',
    '',
    '',
  ];

  const search = 'search d=4 threads=2 out=found.md';
  const [ours, theirs] = await inTurn(1, () => brane(search), release && (() => release(search)));
  if (theirs)
    yield [
      '`search d=4`, on two threads',
      seconds(ours),
      'the release',
      seconds(theirs),
      ratio(theirs, ours),
    ];

  const [few, many] = [55, 174].map(blinkers);
  const [small, large, before] = await inTurn(
    3,
    () => brane(few),
    () => brane(many),
    release && (() => release(many)),
  );
  const work = 'identify 30,276 blinkers';
  yield [work, seconds(large), '3,025 blinkers', seconds(small), ratio(large, small)];
  if (before) yield [work, seconds(large), 'the release', seconds(before), ratio(before, large)];
}
