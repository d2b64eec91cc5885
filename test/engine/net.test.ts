import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlainStepper } from '../../src/engine/plain.js';
import { CONWAY } from '../../src/engine/rule.js';
import { forEachCell, range } from '../../src/engine/shape.js';
import { LifeNet } from '../../src/engine/net/life-net.js';
import { NetPlane } from '../../src/renderer/net-picture.js';
import { check, column, readImage, scatter, statesOf, worlds } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const tops = (net) =>
  statesOf({ world: net.world, get: (cell) => net.network.firing[net.topOf(cell)] });

/** Runs an exported network with no help from brane, and lists the cells whose top neuron fires. */
function runExport({ neurons, links }, ticks) {
  let firing = neurons.map((neuron) => neuron.firing);
  for (let tick = 0; tick < ticks; tick++) {
    const input = neurons.map(() => 0);
    for (const { from, to, weight } of links) input[to] += firing[from] ? weight : 0;
    firing = neurons.map(({ id, threshold }) => input[id] >= threshold);
  }
  return neurons
    .filter(({ id, kind }) => kind === 'top' && firing[id])
    .map(({ cell }) => cell.join());
}

test('all 512 neighbourhoods give Conway’s result', () => {
  for (const bits of range(512)) {
    const net = new LifeNet({ shape: [3, 3], edges: 'dead', rule: CONWAY });
    const alive = range(9).filter((i) => (bits >> i) & 1);
    for (const i of alive) net.place([i % 3, Math.floor(i / 3)], 0);
    net.tick();
    const top = net.topOf([1, 1]);
    const neighbours = alive.filter((i) => i !== 4).length;
    expect([...net.network.firing.subarray(top + 1, top + 3)]).toEqual([
      Number(alive.length >= 3),
      Number(neighbours >= 4),
    ]);
    net.tick();
    expect(net.network.firing[top]).toBe(
      Number(neighbours === 3 || (neighbours === 2 && alive.includes(4))),
    );
  }
});

test('for any rule, rank and edges, two patterns run together exactly as the engine runs each alone', () => {
  const property = fc.property(
    worlds({ ranks: [1, 2, 3, 4], maxCells: 400, sides: [3, 4, 5, 7], decay: false }),
    fc.nat(),
    (world, seed) => {
      const net = new LifeNet(world);
      const engines = [0, 1].map((phase) => {
        const engine = new PlainStepper(world);
        scatter({ seed: seed + phase * 977 }, engine);
        forEachCell(world.shape, (cell) => engine.get(cell) && net.place(cell, phase));
        return engine;
      });
      for (const tick of range(10)) {
        expect(tops(net)).toBe(statesOf(engines[tick % 2]));
        engines[tick % 2].step();
        net.tick();
      }
    },
  );
  check(property, 80);
});

test('on Life6T the glider is home after 48 ticks, and on Life6 it ends as a block in the corner', async () => {
  const { brane, read } = quickWorkshop();
  await brane('net export=life6.json');
  await brane('net edges=wrap export=life6t.json');
  const [life6, life6t] = ['life6.json', 'life6t.json'].map((name) => JSON.parse(read(name)));
  const glider = ['1,0', '2,1', '0,2', '1,2', '2,2'];
  expect([life6.neurons.length, runExport(life6, 0)]).toEqual([108, glider]);
  expect(runExport(life6, 48)).toEqual(['4,4', '5,4', '4,5', '5,5']);
  expect(runExport(life6t, 48)).toEqual(glider);
  expect(runExport(life6t, 24)).not.toEqual(glider);
});

test('the CSV counts firing neurons from tick 0, and follows the engine in 4D', async () => {
  const { rows } = quickWorkshop();
  expect(await rows('net steps=1')).toEqual([
    { tick: 0, top: 5, alive: 0, dead: 0 },
    { tick: 1, top: 0, alive: 6, dead: 1 },
    { tick: 2, top: 5, alive: 0, dead: 0 },
  ]);
  expect(column(await rows('net edges=wrap second=block steps=2'), 'top')).toEqual([5, 4, 5, 4, 5]);
  const even = (await rows('net d=4 dens=0.06 steps=5')).filter(({ tick }) => tick % 2 === 0);
  expect(column(even, 'top')).toEqual(
    column(await rows('run d=4 n=6 edges=dead init=noise dens=0.06 steps=5'), 'population'),
  );
});

test.each(['', 'd=1', 'd=4 rule=S4,7/B5,8 slice=2'])('"%s" draws a frame a tick', async (args) => {
  const { brane, path } = quickWorkshop();
  expect((await brane(`net ${args} steps=3 px=120 out=f`)).stdout).toBe('');
  expect(readdirSync(path('f')).filter((name) => name.endsWith('.ppm'))).toHaveLength(7);
});

test('two colours go to the two patterns', async () => {
  const { brane, path } = quickWorkshop();
  await brane('net second=block palette=f00,0f0 steps=0 px=200 out=a.ppm');
  const { rgb } = readImage(path('a.ppm'));
  const count = (colour) =>
    range(200 * 160).filter((i) => colour.every((level, c) => rgb[3 * i + c] === level)).length;
  // Five cells and four are firing, above the legend.
  expect(count([255, 0, 0]) / count([0, 255, 0])).toBeCloseTo(5 / 4, 0);
});

test('it notes a second pattern that is cut short, and options that do nothing', async () => {
  const { brane, write } = quickWorkshop();
  write('cut.rle', 'x = 3, y = 3\nbo$2b');
  expect((await brane('net second=cut.rle steps=0 px=50')).stderr).toMatch(
    /note: cut.rle .*may be cut short\nnote: px= has no effect without out=/,
  );
});

test('a second pattern is on top only if there is one', () => {
  const net = new LifeNet({ shape: [3, 3], edges: 'dead', rule: CONWAY });
  net.tick();
  const said = (hasSecond) =>
    new NetPlane(net, { axes: [0, 1], at: [0, 0] }, hasSecond).describe()[2];
  expect([said(true), said(false)]).toEqual(['second pattern on top', 'first pattern below']);
});
