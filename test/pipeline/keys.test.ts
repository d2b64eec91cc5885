import { expect, test } from 'vitest';
import { frameCube } from '../../src/renderer/framing.js';
import { quickWorkshop } from '../in-process.js';
import { filmOf } from './film.js';

const SMALL = 'n=8 light=soft';
const valuesOf = async (words, read) => (await filmOf(`${SMALL} ${words}`)).frames.map(read);
const changes = (values) => values.slice(1).map((value, i) => value - values[i]);
const generations = (words) => valuesOf(words, ({ moment }) => moment.generation);

test('two keys ease from the first frame to the last', async () => {
  const yaws = await valuesOf('steps=10 yaw=0..90', ({ camera }) => camera.yaw);
  expect([yaws[0], yaws[5], yaws[10]]).toEqual([0, 45, 90]);
  expect(changes(yaws)[0]).toBeLessThan(changes(yaws)[4] / 4);
});

test('a middle key is passed with no stop or jerk, and no value overshoots', async () => {
  const yaws = await valuesOf('steps=100 yaw=0..30..90', ({ camera }) => camera.yaw);
  const speeds = changes(yaws);
  expect(yaws[50]).toBe(30);
  expect(speeds[50]).toBeGreaterThan(0.6);
  expect(speeds[50] / speeds[49]).toBeCloseTo(1, 0.7);
  const pitches = await valuesOf('steps=100 pitch=10..90..10', ({ camera }) => camera.pitch);
  expect([Math.max(...pitches), pitches.indexOf(90)]).toEqual([90, 50]);
});

test('keys at seconds are held before and after, and zoom moves in ratio', async () => {
  const zooms = await valuesOf('steps=4 seconds=5 fps=2 zoom=4@1..1@3', (each) => each.camera.zoom);
  expect(zooms.slice(0, 3)).toEqual([4, 4, 4]);
  expect(zooms[4]).toBeCloseTo(2);
  expect(zooms.slice(6)).toEqual([1, 1, 1, 1]);
});

test('keys on steps hold a generation, go on, and set the length', async () => {
  const shown = await generations('warmup=2 fps=4 steps=0@0..4@1..4@2..8@3 yaw=0@0..9@4');
  expect(shown).toHaveLength(16);
  expect([shown[0], ...shown.slice(4, 9), ...shown.slice(12)].join(' ')).toBe(
    '2 6 6 6 6 6 10 10 10 10',
  );
});

test('time runs backwards through the same cells, stepped once', async () => {
  const forwards = await filmOf('n=8 steps=0..6');
  const backwards = await filmOf('n=8 steps=6..0');
  const cells = ({ frames }) => [frames[0], frames[3], frames[6]].map(({ slices }) => slices);
  expect(cells(backwards).reverse()).toEqual(cells(forwards));
  expect(backwards.steps).toBe(6);
});

test.each([
  ['yaw=0..70 pitch=5..50 lens=0..40 zoom=3..2', 'yaw=70 pitch=50 lens=40 zoom=2'],
  ['slice=0..3', 'slice=3'],
  ['turn=0..60', 'turn=60'],
])('a still of %s takes the last frame’s values', async (keys, last) => {
  const [keyed, plain] = await Promise.all(
    [keys, last].map(async (words) => (await filmOf(`${SMALL} steps=4 ${words}`, 'still')).frames),
  );
  const seen = ([{ camera, view, slices }]) => [
    camera.yaw,
    camera.pitch,
    camera.lens,
    camera.zoom,
    view,
    slices,
  ];
  expect(seen(keyed)).toEqual(seen(plain));
});

test('the sun stays put while keys turn the camera', async () => {
  const suns = await valuesOf('steps=3 yaw=0..170', ({ lighting }) => String(lighting.sun));
  expect(new Set(suns).size).toBe(1);
});

test('a fit holds every layer that a keyed slice passes', async () => {
  const { frames } = await filmOf('pattern=4d-c3-triagonal n=12 steps=0 slice=0..6..11 seconds=1');
  const fitted = await filmOf(
    'pattern=4d-c3-triagonal n=12 steps=0 slice=0..6..11 seconds=1 zoom=fit',
  );
  const counts = (all) => all.map(({ slices }) => slices[0].voxels.filter(Boolean).length);
  expect(Math.max(...counts(frames))).toBeGreaterThan(0);
  expect(counts(fitted.frames)).toEqual(counts(frames));
});

test.each([
  ['yaw=0..', /^yaw=0\.\.: expected numbers as keys/],
  ['zoom=fit..2', /expected numbers as keys/],
  ['pitch=0..100', /^pitch=0\.\.100: expected a number from -90 to 90/],
  ['yaw=0@3..9@1', /put the seconds in order/],
  ['yaw=0@soon..9', /after @: expected a number/],
  ['d=5 slice=0..1,2', /same number of coordinates/],
  ['n=8 slice=0..9', /slice=9 is outside the grid/],
  ['yaw=0..90 orbit=on', /both turn the camera/],
  ['steps=0..9 loop=bounce', /steps=0\.\.40\.\.0/],
  ['slice=0..3 sweep=on', /cannot have keys/],
  ['slice=0..3 color=age', /slice=0..3 moves it/],
  ['k=1 slice=0..3', /cannot move a line/],
  ['zoom=1..1000', /zoom=1000: expected fit/],
])('%s is refused', (words, message) => quickWorkshop().rejects(words, message));

test('the last frame reaches a key at the very end, and a later key gets a note', async () => {
  expect((await generations('steps=0@0..40@2 fps=2')).at(-1)).toBe(40);
  const { brane } = quickWorkshop();
  const said = async (words) => (await brane(`n=4 px=16 ${words} out=a.png`)).stderr;
  expect(await said('steps=4 yaw=0@5..90@8')).toMatch(
    /yaw= has a key after the film's end at 0.83 seconds/,
  );
  expect(await said('steps=4 seconds=8 yaw=0@5..90@8')).not.toContain('has a key');
});

test('a camera that follows holds every layer that a keyed slice passes', async () => {
  const ball = 'n=16 d=3 k=2 steps=0 init=ball radius=5 dens=1 zoom=follow';
  const radiusOf = async (words) =>
    (await filmOf(`${ball} ${words}`)).frames.at(-1).camera.focus.radius;
  expect(await radiusOf('seconds=0.2 slice=4..8')).toBeCloseTo(await radiusOf('slice=8'));
});

test('keys on zoom frame a sculpture as a number does', async () => {
  const framingOf = async (zoom) => {
    const [frame] = (await filmOf(`${SMALL} d=2 steps=4 axes=xyt zoom=${zoom}`, 'still')).frames;
    return frameCube(frame, frame.layout.panels[0], frame.layout.panels[0].area);
  };
  expect(await framingOf('1..1')).toEqual(await framingOf('1'));
});

test('a file’s keys give way to the option that they cannot go with', async () => {
  const { brane, write } = quickWorkshop();
  write('f.txt', 'n=4 px=16 steps=0..2 yaw=0..90');
  const { stderr } = await brane('preset=f.txt orbit=on out=a.png');
  expect(stderr).toMatch(/the preset's yaw= is left out/);
});
