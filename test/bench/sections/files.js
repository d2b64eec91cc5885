import { brane, inTurn, megabytes, ratio, release, seconds } from '../harness.js';

export const title = 'Opening files';
export const headings = ['file', 'brane', 'memory', 'the release', 'memory', 'ratio'];

export async function* rows() {
  for (const ending of ['npy', 'csv', 'rle']) {
    brane(`run n=64 init=noise steps=0 save=noise.${ending}`);
    const args = `run pattern=noise.${ending} n=64 rule=S4/B4 steps=0`;
    const [ours, theirs] = await inTurn(3, () => brane(args), release && (() => release(args)));
    yield [
      `\`n=64\` noise from \`.${ending}\``,
      ...[seconds(ours), megabytes(ours), seconds(theirs), megabytes(theirs), ratio(theirs, ours)],
    ];
  }
}
