import { brane, figure, fresh, inTurn, megabytes, seconds, timed } from '../harness.js';
import { simulate } from '../steppers.js';

export const title = 'Scale';
export const headings = ['work', 'time', 'memory', 'bits a cell'];

const COMMANDS = [
  ['n=256 steps=4', 2 ** 32],
  ['d=5 n=64 steps=4', 2 ** 30],
  ['d=6 n=32 steps=4', 2 ** 30],
  ['steps=240 px=200'],
  ['steps=2400 px=200'],
];

export async function* rows() {
  for (const [args, cells] of COMMANDS) {
    const result = fresh(() => brane(args))();
    yield [
      `\`${args}\``,
      seconds(result),
      megabytes(result),
      figure((8e6 * result.megabytes) / cells),
    ];
  }
  for (const n of [64, 256]) {
    // B0 fills the grid without the wait for noise, and no layer is left out.
    const { stepper } = await simulate(`n=${n} init=cell rule=S4/B0,4`);
    for (let i = 0; i < 2; i++) stepper.step();
    const [time] = await inTurn(n === 64 ? 101 : 3, () => timed(() => stepper.step()));
    yield [
      `a step of one cell at ${n}⁴, on one thread`,
      figure((1e12 * time.seconds) / n ** 4, ' ps'),
      '',
      '',
    ];
  }
}
