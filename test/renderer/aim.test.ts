import { expect, test } from 'vitest';
import { aimOf } from '../../src/renderer/framing.js';
import { LiveView } from '../../src/pipeline/live-view.js';
import { optionsFrom } from '../../src/options/run.js';
import { rendererFor } from '../../src/pipeline/output.js';
import { configOf } from '../../src/pipeline/world/config.js';
import { Simulation } from '../../src/pipeline/world/simulation.js';
import { quickWorkshop } from '../in-process.js';

function frameOf(values) {
  const options = optionsFrom({ px: '120x90', lens: 0, cage: 'off', floor: 'off', ...values });
  const simulation = new Simulation(configOf(options, undefined, 1e9));
  const live = new LiveView(simulation);
  live.aim(options);
  live.started();
  return live.frame();
}

/** The box round the pixels that are far brighter than the background. */
async function boxOf(frame) {
  const { width, rgb } = (await rendererFor(frame.look)).render(frame).image();
  const lit = [...rgb.keys()].filter((i) => rgb[i] > 60).map((i) => Math.floor(i / 3));
  const [xs, ys] = [lit.map((i) => i % width), lit.map((i) => Math.floor(i / width))];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

const CASES = [
  { d: 3, light: 'soft' },
  { d: 3, light: 'flat', edges: 'open' },
  { d: 4, light: 'soft', edges: 'open', axes: 'wyx' },
  { d: 2, light: 'flat' },
  { d: 2, light: 'soft', edges: 'open' },
];

test.each(CASES)('with %j, the cell that aim= names is in the middle', async (values) => {
  const aimAt = (x) => [x, 10, 10].slice(0, values.d).join();
  const at = async (x) =>
    boxOf(frameOf({ ...values, n: 21, init: 'cell', aim: aimAt(x), zoom: 3 }));
  const [left, top, right, bottom] = await at(10);
  expect(Math.hypot((left + right) / 2 - 59.5, (top + bottom) / 2 - 44)).toBeLessThan(2.5);
  expect(await at(11)).not.toEqual([left, top, right, bottom]);
});

test.each(CASES)('with %j, any framing can be given as aim= and zoom=', async (values) => {
  const start = { ...values, n: 21, init: 'ball', radius: 5, dens: 0.2 };
  const fitted = frameOf({ ...start, zoom: 'fit' });
  const { aim, zoom } = aimOf(fitted, Array(values.d).fill(21));
  const [before, after] = [
    await boxOf(fitted),
    await boxOf(frameOf({ ...start, aim: String(aim), zoom })),
  ];
  expect(Math.max(...before.map((x, i) => Math.abs(x - after[i])))).toBeLessThanOrEqual(1);
});

test.each([
  ['aim=1,2', /aim=1,2 needs 3 values, one for each of x,y,z/],
  ['aim=1 k=1', /aim= cannot move a line/],
  ['aim=1,2,3 zoom=fit', /give zoom= a number/],
  ['zoom=50', /from 0.1 to 20; add aim=/],
])('%s is refused', (args, message) => quickWorkshop().rejects(`${args} out=a.png`, message));
