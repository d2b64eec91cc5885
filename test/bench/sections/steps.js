import { PlainStepper } from '../../../dist/engine/plain.js';
import { volume } from '../../../dist/engine/shape.js';
import { figure, ratio, timed } from '../harness.js';
import { peer } from '../peer.js';
import { timeSteps } from '../steppers.js';

export const title = 'One step, in billions of cells a second';
export const headings = ['world', 'brane', 'plain', 'ratio', 'original', 'ratio'];

const WORLDS = [
  'n=32',
  'n=32 rule=S20-40/B21-30',
  'd=6 n=10 rule=S4/B4',
  'n=64 threads=2',
  'd=5 n=32 rule=S4/B4 threads=2',
  'n=12',
  'n=33',
  'd=5 n=16 rule=S4/B4',
  'd=3 n=128 rule=S5-7/B6',
  'd=2 n=1024',
  'n=32 edges=dead',
  'n=32 rule=S4/B4/C10',
  'n=32 rule=S1-3/B1V',
];

function rivals(world) {
  const { shape, edges, rule } = world;
  const plain = volume(shape) < 3e6 && new PlainStepper(world);
  const comparable = edges === 'wrap' && rule.states === 2 && rule.neighbourhood === 'moore';
  return [
    plain && (() => timed(() => plain.step())),
    peer && comparable && (() => peer.step(world)),
  ];
}

export async function* rows() {
  for (const args of WORLDS) {
    const { cells, times } = await timeSteps(args, 9, rivals);
    const [ours, plain, theirs] = times;
    const rate = (time) => figure(cells / time?.seconds / 1e9);
    yield [
      `\`${args}\``,
      rate(ours),
      rate(plain),
      ratio(plain, ours),
      rate(theirs),
      ratio(theirs, ours),
    ];
  }
}
