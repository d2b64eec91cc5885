import { frames } from '../../../dist/index.js';
import { figure, inTurn, ratio, valuesOf } from '../harness.js';

export const title = 'A frame of each look';
export const headings = ['work', 'a frame', 'beside', 'its frame', 'times as long'];

/** Frames before these are left out, as they pay for framing the film and for compiling. A creature is stepped while it is framed, so it has none. */
const WARM = 15;
const GUN = 'light=soft pattern=gun-4d edges=open view=whole turn=on steps=0 seconds=3';

export async function* rows() {
  for (const creature of ['squid-4d', 'jelly-4d'])
    yield await compare(`light=soft pattern=${creature} steps=96`, 'light=soft steps=96', 0);
  for (const name of ['gun', 'bug', 'tesseract', 'arrivals', 'embryo', 'worms'])
    yield await compare(`preset=${name} fps=8`, 'light=soft steps=96');
  // The second gun has six times the cells, in some 1,300 times the space.
  yield await compare(`${GUN} warmup=640`, `${GUN} warmup=100`);
}

async function compare(args, others, warm = WARM) {
  const [ours, theirs] = await inTurn(
    1,
    () => perFrame(args, warm),
    () => perFrame(others, warm),
  );
  const [own, other] = [ours, theirs].map(({ seconds }) => figure(1000 * seconds, ' ms'));
  return [`\`${args}\``, own, `\`${others}\``, other, ratio(ours, theirs)];
}

/** The processor's seconds for each 800x800 frame of a whole film, on one thread. */
async function perFrame(args, warm) {
  let count = 0;
  let start = process.cpuUsage();
  for await (const { rgb } of frames({ ...valuesOf(args), threads: 1 })) {
    count += Math.sign(rgb.length);
    if (count === warm) start = process.cpuUsage();
  }
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6 / (count - warm) };
}
