import { expect, test } from 'vitest';
import { rendererFor } from '../../src/pipeline/output.js';
import { quickWorkshop } from '../in-process.js';
import { filmOf } from './film.js';

test.each([
  ['preset=lotus seconds=1', 27],
  ['n=12 steps=9 zoom=fit tween=2 loop=blend', 9],
  ['n=12 steps=9 loop=bounce color=age', 9],
])('%s steps each generation once', async (words, steps) => {
  expect((await filmOf(words)).steps).toBe(steps);
});

test.each([
  ['pattern=glider', true],
  ['pattern=natural-soup', true],
  ['pattern=glider edges=open', false],
  ['pattern=gosper-gun', false],
  ['pattern=blinker', false],
])('whether the camera follows %s unasked: %s', async (words, follows) => {
  const [{ camera, slices }] = (await filmOf(`${words} steps=140`, 'still')).frames;
  expect([camera.focus !== undefined, slices[0].voxels.some(Boolean)]).toEqual([follows, true]);
});

test('cameras that differ share a renderer', async () => {
  const [a, b] = await Promise.all(
    ['yaw=10', 'yaw=80 pitch=5 zoom=3 lens=50 slice=2'].map(async (words) => {
      const { frames } = await filmOf(`n=8 steps=0 light=soft ${words}`);
      return frames[0];
    }),
  );
  expect(a.camera).not.toEqual(b.camera);
  expect(await rendererFor(a.look)).toBe(await rendererFor(b.look));
});

test.each([
  'light=flat',
  'light=soft',
  'light=soft surface=beads',
  'light=soft surface=smooth ghost=0.5 glow=0.5',
])('with %s, a picture does not depend on what its renderer drew before', async (look) => {
  const frameOf = async (words) =>
    (await filmOf(`n=24 steps=1 px=64 init=ball dens=0.4 zoom=fit ${look} ${words}`, 'still'))
      .frames[0];
  const [large, small] = [await frameOf('radius=9'), await frameOf('radius=6')];
  const pixels = async (...frames) => {
    // A look that no other test has gets a renderer of its own.
    const renderer = await rendererFor({ ...small.look, label: undefined, drawn: frames.length });
    return frames.map((frame) => renderer.render(frame).image().rgb.slice()).at(-1);
  };
  expect(await pixels(large, small)).toEqual(await pixels(small));
});

test('a still with no cell in it says where the cells went', async () => {
  const { brane } = quickWorkshop();
  const said = async (words) =>
    (await brane(`pattern=natural-soup edges=open px=32 ${words}`)).stderr;
  for (const words of ['out=b.png', 'out=b.png out=b.gif', 'light=soft surface=beads out=b.png'])
    expect(await said(`steps=28 ${words}`)).toMatch(
      /28 has no cell in it; the slice is at w=\d+, so try slice=21/,
    );
  for (const words of ['steps=28 slice=22', 'steps=28 zoom=follow', 'steps=2'])
    expect(await said(`${words} out=b.png`)).not.toContain('warning');
});

test('zoom=fit gives its subject no less of the width of an upright canvas than of a square one', async () => {
  const widthOf = async (px) => {
    const { frames } = await filmOf(
      `n=10 steps=0 light=soft zoom=fit bg=none floor=off px=${px}`,
      'still',
    );
    const { alpha, width } = (await rendererFor(frames[0].look)).render(frames[0]).image();
    const columns = [...alpha.keys()].filter((i) => alpha[i] > 0).map((i) => i % width);
    return (Math.max(...columns) - Math.min(...columns)) / width;
  };
  const upright = await widthOf('180x320');
  expect(upright).toBeGreaterThan(await widthOf('180'));
  expect(upright).toBeGreaterThan(0.92);
});

test.each(['pattern=glider', 'pattern=glider-4555', 'pattern=glider-4555 light=soft'])(
  'with %s, a still says when the camera misses the cells',
  async (words) => {
    const { brane } = quickWorkshop();
    const said = async (zoom) =>
      (await brane(`${words} edges=open steps=160 px=64 zoom=${zoom} out=a.png`)).stderr;
    expect(await said(6)).toMatch(/no cell in it, as they all lie outside the frame/);
    expect(await said(1.02)).not.toContain('warning');
  },
);

test('a run states its size on a grid, and not in open space', async () => {
  const { brane } = quickWorkshop();
  const said = async (words) => (await brane(`run pattern=glider steps=0 ${words}`)).stderr;
  expect(await said('n=8')).toContain('2D, n=8, edges=wrap, rule');
  expect(await said('')).toContain('2D, edges=open, rule');
});

test('a sweep counts the causes in every layer that it shows', async () => {
  const { brane } = quickWorkshop();
  const changes = async (words) => {
    const { stderr } = await brane(`n=4 init=noise color=cause px=16 warmup=1 ${words} out=a.png`);
    return Number(/of (\d+) visible/.exec(stderr)[1]);
  };
  let total = 0;
  for (const layer of [0, 1, 2, 3]) total += await changes(`steps=0 slice=${layer}`);
  expect(await changes('sweep=on')).toBe(total);
});

test('a ghost leaves the colours of the cells that are drawn as they were', async () => {
  const drawn = async (words) => {
    const { frames } = await filmOf(
      `n=10 init=noise steps=0 slice=0.4 light=soft surface=smooth ${words}`,
    );
    const [{ points, voxels }] = frames[0].slices;
    return [...voxels].filter((_, i) => Math.abs(points[4 * i + 3] - 0.4) < 2.5);
  };
  expect(await drawn('ghost=0.5')).toEqual(await drawn(''));
});
