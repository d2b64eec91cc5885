import { frames } from '../../../dist/index.js';
import { figure, inTurn, perCall, ratio, valuesOf } from '../harness.js';

export const title = 'Frames a second at 800x800, from the step to RGB, on one thread';
export const headings = ['mode', 'frames', 'time, against the first row'];

const MODES = ['k=3 d=4', 'light=soft', 'view=both', 'aa=on', 'k=1 d=3', 'k=2 d=4', 'k=4 d=4 n=10'];

export async function* rows() {
  const films = MODES.map((args) => frames({ ...valuesOf(args), px: 800, warmup: 40, steps: 1e9 }));
  const times = await inTurn(15, ...films.map((film) => () => perCall(() => film.next())));
  for (const [i, args] of MODES.entries()) {
    await films[i].return();
    yield [`\`${args}\``, figure(1 / times[i].seconds), ratio(times[i], times[0])];
  }
}
