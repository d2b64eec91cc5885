import { statSync } from 'node:fs';
import { join } from 'node:path';
import { brane, figure, has, inTurn, ratio, release, scratch, seconds } from '../harness.js';

export const title = 'Films and tables, as whole commands';
export const headings = ['work', 'time', 'size', 'beside', 'its time', 'its size', 'times as fast'];

const LIT = 'steps=96 light=soft';
const LONG = 'run d=2 n=32 steps=1000000';

const writing = (command, args) => () => ({
  ...command(args),
  bytes: statSync(join(scratch, args.split('out=').at(-1))).size,
});
const size = ({ bytes }) => figure(bytes / 1e6, ' MB');

export async function* rows() {
  const films = [`${LIT} out=a.gif`, ...(has('ffmpeg') ? [`${LIT} out=a.webp`] : [])];
  const pairs = [
    ...(release ? films.map((args) => [args, 'the release', writing(release, args)]) : []),
    ...films.slice(1).map((args) => [args, 'an MP4', writing(brane, `${LIT} out=a.mp4`)]),
    [`${LIT} px=440 budget=3MB out=a.gif`, 'no budget', writing(brane, `${LIT} px=440 out=a.gif`)],
    [`${LONG} out=a.png`, 'its CSV', writing(brane, `${LONG} out=a.csv`)],
  ];
  for (const [args, name, other] of pairs) {
    const [ours, theirs] = await inTurn(3, writing(brane, args), other);
    yield [
      `\`${args}\``,
      seconds(ours),
      size(ours),
      name,
      seconds(theirs),
      size(theirs),
      ratio(theirs, ours),
    ];
  }
}
