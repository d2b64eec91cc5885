/** SciPy is the peer, if BRANE_PYTHON names a Python that has it. */
import { setTimeout } from 'node:timers/promises';
import { volume } from '../../../dist/engine/shape.js';
import { brane, figure, inTurn, megabytes, perCall, run } from '../harness.js';
import { simulate } from '../steppers.js';

export const title = 'A step of Lenia';
export const headings = ['world', 'a step', 'a cell', 'beside', 'its cost', 'ours / its'];

const ONE = 'R13,T10/m0.15,s0.03';
const TWO = `${ONE}/b1,1,m0.1,s0.02`;
const { BRANE_PYTHON } = process.env;

/** The same step in float32, in place where it can be. The kernel's values do not change its time. */
const SCIPY = `
import sys, timeit, numpy as np, scipy.fft as fft
shape = tuple(map(int, sys.argv[1:]))
cells = np.random.rand(*shape).astype('f4') * 0.3
kernel = fft.rfftn(cells / cells.sum())
def step():
    spectrum = fft.rfftn(cells)
    spectrum *= kernel
    u = fft.irfftn(spectrum, shape, overwrite_x=True)
    u -= 0.15; u *= u; u *= -1 / 0.09 ** 2; u += 1
    np.maximum(u, 0, out=u)
    u *= u; u *= u; u *= 0.2; u -= 0.1; u += cells
    return np.clip(u, 0, 1, out=u)
print(np.median(timeit.repeat(step, number=1, repeat=3 + 10 ** 7 // cells.size)))`;

/** Gives a measurement of a step of this world. */
async function stepOf(args, open) {
  const simulation = await simulate(args);
  open.push(simulation);
  const { shape, edges } = simulation.config.world;
  const cells = edges === 'open' ? NaN : volume(shape);
  // Threads start only once there has been enough work, and while the event loop turns.
  await perCall(() => setTimeout(1, simulation.step()), 1.2);
  return async () => ({ ...(await perCall(() => simulation.step(), 0.4)), cells });
}

const torus = (args, rule = ONE) => `${args} rule=${rule} init=noise`;
const scipy = (d, n) => () =>
  BRANE_PYTHON &&
  (() => ({ seconds: Number(run([BRANE_PYTHON, '-c', SCIPY, ...Array(d).fill(`${n}`)]).stdout) }));
const ours = (args) => (open) => stepOf(args, open);
const perStep = (time) => time?.seconds * 1e3;
const perCell = (time) => (time?.seconds / time?.cells) * 1e9;

async function row(name, args, beside, rival, costOf = perStep) {
  const open = [];
  const [own, other] = await inTurn(3, await stepOf(args, open), await rival(open));
  for (const { threads } of open) await threads?.close();
  return [
    ...[`\`${name}\``, figure(perStep(own), ' ms'), figure(perCell(own), ' ns')],
    other ? beside : '',
    figure(costOf(other), costOf === perStep ? ' ms' : ' ns'),
    figure(costOf(own) / costOf(other)),
  ];
}

export async function* rows() {
  for (const [d, n] of [
    [4, 32],
    [4, 64],
    [3, 64],
    [2, 512],
  ])
    yield await row(`d=${d} n=${n}`, torus(`d=${d} n=${n}`), 'SciPy', scipy(d, n));
  for (const n of [48, 31, 47])
    yield await row(`d=4 n=${n}`, torus(`n=${n}`), '`n=32`', ours(torus('n=32')), perCell);
  const squid = 'pattern=squid-4d';
  const onTorus = ours(`${squid} n=32 edges=wrap`);
  yield await row(squid, `${squid} edges=open`, '`n=32 edges=wrap`', onTorus);
  yield await row('d=4 n=64 threads=2', torus('n=64 threads=2'), 'one thread', ours(torus('n=64')));
  const whole = brane(`run ${torus('n=64 steps=3', TWO)}`);
  yield [`\`d=4 n=64\`, two kernels: ${megabytes(whole)} of memory`, '', '', '', '', ''];
}
