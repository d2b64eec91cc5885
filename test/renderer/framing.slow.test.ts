import { describe, expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { difference } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { draw, drawAll, pixelOf, redBox } from './draw.js';

const RED = 'color=plain palette=f00';
const GROWTH = `rule=S0-6/B1,3V n=25 init=cell d=3 steps=8 ${RED}`;
const { brane, bytes, write, path, rows } = quickWorkshop();
const pixels = (frames) => frames.map(({ rgb }) => rgb);

describe.each(['light=flat', 'light=soft'])('with %s', (light) => {
  test.each([
    'px=120',
    'px=90x200',
    'px=200x90 orbit=on',
    'px=120 k=2',
    'px=120 edges=open cut=half',
  ])('zoom=fit with %s holds every cell, and fills the canvas', async (args) => {
    const frames = await drawAll(`${GROWTH} ${light} zoom=fit ${args}`);
    const { width, height } = frames[0];
    const boxes = frames.map(redBox);
    for (const { left, top, right, bottom } of boxes)
      expect([left > 0, top > 0, right < width - 1, bottom < height - 1]).not.toContain(false);
    const { left, top, right, bottom } = boxes.at(-1);
    expect(Math.max((right - left) / width, (bottom - top) / height)).toBeGreaterThan(0.78);
    // One framing serves the whole film, so the first cell is small.
    expect(boxes[0].area).toBeLessThan(boxes.at(-1).area / 20);
  });

  test('zoom=2 doubles the picture, and cage=off leaves only the cells', async () => {
    const args = `${GROWTH} ${light} steps=4 px=160 cage=off`;
    const [one, two] = [await draw(`${args} zoom=1`), await draw(`${args} zoom=2`)];
    expect(Math.sqrt(redBox(two).area / redBox(one).area)).toBeCloseTo(2, 0.3);
    const empty = (cage) => draw(`d=3 n=8 dens=0 steps=0 px=80 ${light} cage=${cage}`);
    const [off, on] = [await empty('off'), await empty('on')];
    const steps = ({ rgb }) => rgb.filter((level, i) => Math.abs(level - rgb[i - 3]) > 6).length;
    expect([steps(off), steps(on) > 100]).toEqual([0, true]);
  });

  test.each([
    'pattern=glider edges=open',
    'pattern=glider-4555 n=40',
    'pattern=4d-c4-diagonal axes=yzw edges=open',
  ])('zoom=follow keeps %s large and in the middle', async (args) => {
    const frames = await drawAll(`${args} ${light} ${RED} zoom=follow steps=30 tween=2 px=80`);
    for (const { left, right, top, bottom, area } of frames.map(redBox))
      expect([
        Math.abs(left + right - 80) < 35,
        Math.abs(top + bottom - 80) < 35,
        area > 200,
      ]).not.toContain(false);
  });

  test('zoom=follow keeps a quick growth as large at its start as at its end', async () => {
    const growth = 'd=3 rule=S0-26/B1-26 n=40 init=ball radius=4 dens=1 steps=12';
    const frames = await drawAll(`${growth} ${light} ${RED} zoom=follow cage=off px=80`);
    const widths = frames.map(redBox).map(({ left, right }) => right - left);
    expect(Math.min(...widths)).toBeGreaterThan(0.75 * Math.max(...widths));
  });

  test('zoom=follow crops no cell in the seam of a blend', async () => {
    const growth = 'd=3 rule=S0-26/B1-26 init=cell edges=open steps=6 loop=blend';
    const boxes = (await drawAll(`${growth} ${light} ${RED} zoom=follow px=80`)).map(redBox);
    const margins = boxes
      .filter(({ area }) => area > 0)
      .flatMap(({ left, right, top, bottom }) => [left, top, 79 - right, 79 - bottom]);
    expect(Math.min(...margins)).toBeGreaterThan(0);
  });

  test('a ship in open space loops without a seam', async () => {
    const args = `pattern=4d-c4-diagonal axes=yzw edges=open tween=2 px=80 ${light} ${RED}`;
    const loop = await drawAll(`${args} loop=cycle`);
    const later = await drawAll(`${args} loop=cycle warmup=4`);
    expect(loop).toHaveLength(8);
    for (const i of range(8)) expect(difference(loop[i].rgb, later[i].rgb)).toBeLessThan(0.05);
    const changes = loop.map(({ rgb }, i) => difference(rgb, loop.at(i - 1).rgb));
    expect(changes[0]).toBeLessThan(1.25 * Math.max(...changes.slice(1)));
  });

  test('cut= takes away the part nearest the viewer', async () => {
    // The ramp is red at the core and blue outside.
    const ball = `d=3 n=15 init=ball radius=7 dens=1 steps=0 px=100 color=radius palette=f00,00f,00f ${light}`;
    expect(redBox(await draw(ball)).area).toBe(0);
    for (const cut of ['octant', 'half', 'z', 'octant yaw=200 pitch=-30'])
      expect(redBox(await draw(`${ball} cut=${cut}`)).area).toBeGreaterThan(30);
  });
});

test('the ramps run the way that their legends say', async () => {
  const RAMP = 'palette=f00,00f px=90 cage=off steps=0';
  const ends = (image, ...places) =>
    places.map((place) => Math.sign(pixelOf(image, ...place)[0] - pixelOf(image, ...place)[2]));
  const square = `d=2 n=9 edges=dead dens=1 ${RAMP}`;
  expect(ends(await draw(`${square} color=height`), [45, 8], [45, 80])).toEqual([1, -1]);
  expect(ends(await draw(`${square} color=radius`), [45, 45], [8, 8])).toEqual([1, -1]);
  expect(ends(await draw(`${square} color=neighbours`), [45, 45], [8, 8])).toEqual([1, -1]);
  write('decay.rle', 'x = 3, y = 3, rule = S/B/C5:P3,3\n$A.D!');
  expect(
    ends(await draw(`pattern=${path('decay.rle')} ${RAMP} color=state`), [15, 45], [75, 45]),
  ).toEqual([1, -1]);
});

test('color=hidden is white in the slice, and of two hues either side of it', async () => {
  write('steps.rle', 'x = 3, y = 3, z = 3, rule = S/B:P3,3,3\n$o/$bo/$2bo!');
  const image = await draw(
    `pattern=${path('steps.rle')} k=2 slice=1 steps=0 view=shadow color=hidden px=90`,
  );
  const [lower, inside, higher] = [15, 45, 75].map((x) => pixelOf(image, x, 45));
  expect([inside, lower[2] > lower[0] + 40, higher[0] > higher[1] + 40]).toEqual([
    [255, 255, 255],
    true,
    true,
  ]);
});

test('view=context shows the cells outside the slice too, fainter', async () => {
  write('two.rle', 'x = 3, y = 3, rule = S/B:P3,3\no$2bo!');
  const image = await draw(
    `pattern=${path('two.rle')} k=1 slice=1 steps=0 view=context ${RED} px=200x100`,
  );
  const [outside, inside, marked, bare] = [
    [20, 20],
    [80, 50],
    [20, 50],
    [80, 80],
  ].map((place) => pixelOf(image, ...place));
  expect([inside, outside[0] > 80 && outside[0] < 180, marked[2] > bare[2] + 20]).toEqual([
    [255, 0, 0],
    true,
    true,
  ]);
});

describe('time', () => {
  test.each([
    'loop=off',
    'loop=blend',
    'loop=bounce',
    'loop=cycle',
    'steps=0 orbit=on',
    'sweep=on k=2',
    'steps=900',
  ])('seconds= gives exactly its frames with %s', async (args) => {
    expect(
      await drawAll(`pattern=glider-4555 n=6 steps=30 px=16 seconds=2.5 fps=30 ${args}`),
    ).toHaveLength(75);
  });

  test('seconds= stretches the same film', async () => {
    const args = 'n=8 steps=6 px=48 color=age';
    const plain = pixels(await drawAll(`${args} tween=4`));
    expect(pixels(await drawAll(`${args} seconds=1 fps=25`))).toEqual(plain);
    expect(pixels(await drawAll(`${args} seconds=1 fps=4`))).toEqual(
      [0, 8, 16, 24].map((i) => plain[i]),
    );
  });

  // The last has more slices than are kept at once, so it runs the simulation several times over.
  test.each([
    'n=8 tween=2 color=age',
    'rule=445 n=12 radius=4',
    'k=1 d=3 n=8',
    'd=2 n=2000 init=ball radius=30 px=100 zoom=20 steps=7',
  ])('loop=bounce with %s plays the same frames back', async (args) => {
    const forward = pixels(await drawAll(`steps=5 px=48 ${args}`));
    const bounced = pixels(await drawAll(`steps=5 px=48 ${args} loop=bounce`));
    const expected = [...forward, ...forward.slice(1, -1).toReversed()];
    expect(bounced.map((frame, i) => frame.equals(expected[i]))).toEqual(expected.map(() => true));
  });

  test('a bounce saves its last generation, and its still is the far end, alone or beside the loop', async () => {
    await brane('n=8 steps=5 px=48 loop=bounce zoom=fit save=a.rle out=a.ppm');
    expect(await rows('run pattern=a.rle steps=0')).toEqual(
      (await rows('run n=8 steps=5')).slice(-1),
    );
    const { rgb } = await draw('n=8 steps=5 px=48 zoom=fit');
    expect(bytes('a.ppm').subarray(-rgb.length)).toEqual(rgb);
    await brane(
      'n=8 steps=5 px=48 loop=bounce seconds=1 fps=7 zoom=fit out=frames out=b.ppm out=b.stl',
    );
    await brane('n=8 steps=5 px=48 zoom=fit out=a.stl');
    expect([bytes('b.ppm'), bytes('b.stl')]).toEqual([bytes('a.ppm'), bytes('a.stl')]);
  });
});

test('options that do nothing to the picture get a note, and a flat run mentions light once', async () => {
  const { stderr } = await brane(
    'k=2 n=6 steps=0 px=16 yaw=3 lens=9 fps=2 quality=9 format=png out=a.png',
  );
  expect(stderr).toMatch(
    /yaw=, lens= have no effect[^]*format= has no[^]*fps= has no[^]*quality= has no/,
  );
  expect(stderr.match(/add light=soft/g)).toHaveLength(1);
  expect((await brane('n=6 steps=0 px=16 light=flat out=a.png')).stderr).not.toMatch(
    /note|light=soft/,
  );
});

test('a line in open space loops, and its sweep has one trail however it is drawn', async () => {
  const line = await draw(`d=2 k=1 edges=open pattern=blinker loop=cycle px=60 ${RED}`);
  expect(redBox(line).area).toBeGreaterThan(20);
  const args = 'd=2 k=1 n=16 steps=3 init=noise sweep=on px=64';
  const forward = pixels(await drawAll(args));
  await brane(`${args} out=a.ppm`);
  expect(bytes('a.ppm').subarray(-forward[15].length).equals(forward[15])).toBe(true);
  expect((await drawAll(`${args} loop=bounce`))[25].rgb.equals(forward[5])).toBe(true);
});

test('the summary is of the slice that follows a ship', async () => {
  const said = async (more) =>
    (await brane(`pattern=4d-c4-diagonal axes=zwy edges=open color=cause px=32 out=a.png ${more}`))
      .stderr;
  const changes = async (steps) =>
    Number(/of (\d+) visible/.exec(await said(`zoom=follow steps=${steps}`))[1]);
  expect(await changes(80)).toBe(4 * (await changes(20)));
  expect(await said('loop=cycle warmup=20')).not.toContain('warning');
});

test.each([
  ['sweep=on', /limit is 100000/],
  ['turn=30 light=soft axes=xz', /turn= cannot draw/],
])('%s over a vast open space is refused', async (args, message) => {
  write('far.rle', 'x = 0, y = 0, z = 0, rule = S3/B5\n2o$2o20000000/2o$2o!');
  await expect(
    draw(`pattern=${path('far.rle')} k=2 edges=open steps=0 px=32 ${args}`),
  ).rejects.toThrow(message);
});
