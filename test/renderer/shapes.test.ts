import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { dot, range } from '../../src/engine/shape.js';
import { spotsOf } from '../../src/renderer/shapes/shapes.js';
import { poseOf, projectWhole } from '../../src/slicer/pose.js';
import { FULL } from '../../src/slicer/slice.js';
import { difference, goldenDifference, workshop } from '../helpers.js';
import { draw, drawAll, expectSmallestCanvas, pixelOf, redBox } from './draw.js';

const { brane, bytes, rejects, write, path } = workshop();
const BARE = 'light=soft floor=off cage=off bg=000 px=120';
const CELL = `${BARE} d=4 n=9 init=cell steps=0 zoom=1`;
const lightOf = ({ rgb }) => rgb.reduce((a, b) => a + b);
const totals = ({ rgb }) =>
  range(3).map((c) => rgb.reduce((sum, x, i) => sum + (i % 3 === c ? x : 0), 0));

/** How many separate patches of pixels are not black. */
function patchesIn({ rgb, width }) {
  const left = new Set(range(rgb.length / 3).filter((at) => rgb[3 * at] + rgb[3 * at + 2] > 20));
  let count = 0;
  for (const first of left) {
    count++;
    for (const stack = [first]; stack.length > 0;) {
      const at = stack.pop();
      if (left.delete(at)) stack.push(at - 1, at + 1, at - width, at + width);
    }
  }
  return count;
}

test.each([
  ['whole', 'pattern=gun-4d edges=open steps=20 view=whole turn=35 cage=on glow=0.5'],
  [
    'smooth-ghost',
    'rule=S40-80/B41-80 n=16 init=noise dens=0.5 seed=3 edges=dead steps=3 slice=5.4 surface=smooth ghost=0.6 color=height palette=porcelain',
  ],
  ['boxes', 'n=8 steps=6 turn=25 plane=xw,yz sun=100,35 label=on'],
  ['flat-beads', 'pattern=glider-4555 k=2 n=8 steps=3 zoom=1 surface=beads ghost=0.8'],
])('the golden %s', async (name, args) => {
  const image = await draw(
    `${args} warmup=${/steps=(\d+)/.exec(args)[1]} steps=0 light=soft px=200`,
  );
  expect(goldenDifference(`lit-${name}`, image)).toBeLessThan(0.02);
});

test('of eight cells on the four axes a slice has six, and the whole view all, once it is turned', async () => {
  const arms = '4/4$4bo4%W4$4bo4/4bo4$o7bo4$4bo4/4$4bo4%W4/4$4bo';
  write('arms.rle', `x = 9, y = 9, z = 9, w = 9, rule = S/B\n${arms}!`);
  const scene = `pattern=${path('arms.rle')} edges=open steps=0 ${BARE}`;
  expect(patchesIn(await draw(scene))).toBe(6);
  expect(patchesIn(await draw(`${scene} view=whole`))).toBe(7);
  expect(patchesIn(await draw(`${scene} view=whole turn=35`))).toBe(8);
});

test('in the whole view a cell is larger and magenta on the higher side, and smaller and blue on the lower', async () => {
  write('one.rle', 'x = 1, y = 1, z = 1, w = 1, rule = S/B\no!');
  const at = (w, more = '') =>
    draw(
      `pattern=${path('one.rle')} n=9 at=4,4,4,${w} slice=4 steps=0 zoom=1 view=whole ${BARE} edges=dead ${more}`,
    );
  const [lower, higher] = [totals(await at(0)), totals(await at(8))];
  expect([lower[2] > 2 * lower[0], higher[0] > 1.2 * higher[2]]).toEqual([true, true]);
  const areas = [
    await at(0, 'color=plain palette=f00'),
    await at(8, 'color=plain palette=f00'),
  ].map(redBox);
  expect(areas[1].area / areas[0].area).toBeGreaterThan(1.6);
});

test('a ghost shows a lone cell on its own side, fainter with distance, and nothing past its reach', async () => {
  const [below, above, far] = await Promise.all(
    [6, 2, 0].map((w) => draw(`${CELL} ghost=1 edges=dead slice=${w}`)),
  );
  expect(totals(below)[2]).toBeGreaterThan(2 * totals(below)[0]);
  expect(totals(above)[0]).toBeGreaterThan(totals(above)[2]);
  expect(lightOf(far)).toBeLessThan(0.95 * lightOf(above));
  expect(lightOf(await draw(`${CELL} ghost=0.3 edges=dead slice=2`))).toBeLessThan(
    0.8 * lightOf(above),
  );
  expect(lightOf(await draw(`${CELL} n=30 ghost=1 slice=5`))).toBe(0);
});

test.each(['surface=cubes', 'surface=beads', 'surface=smooth', 'light=flat'])(
  'with %s a lone cell shows, and shrinks away as the slice leaves its layer',
  async (look) => {
    const areas = [];
    for (const w of [4, 4.7, 4.85, 6])
      areas.push(
        redBox(await draw(`${CELL} n=9 zoom=4 color=plain palette=f00 slice=${w} ${look}`)).area,
      );
    expect(areas[0]).toBeGreaterThan(300);
    expect([areas[1] < areas[0], areas[2] < areas[1], areas[1] > 0, areas[3]]).toEqual([
      true,
      true,
      true,
      0,
    ]);
  },
);

test.each(['', 'surface=smooth', 'view=whole', 'plane=xw,yz'])(
  'a turn %s pivots on the ship that the camera follows',
  async (more) => {
    const ship = 'pattern=4d-c3-triagonal edges=open zoom=follow warmup=90 steps=0 turn=20';
    const box = redBox(await draw(`${ship} ${BARE} color=plain palette=f00 ${more}`));
    expect(box.area).toBeGreaterThan(500);
    expect(
      Math.abs(box.left + box.right - 120) + Math.abs(box.top + box.bottom - 120),
    ).toBeLessThan(50);
  },
);

test('a right angle in a plane shows the slice of other axes', async () => {
  const soup = `n=7 dens=0.1 steps=0 ${BARE} color=plain surface=beads`;
  const turned = await draw(`${soup} slice=3 turn=90 plane=xw edges=dead`);
  expect(
    difference(turned.rgb, (await draw(`${soup} slice=3 axes=wyz edges=dead`)).rgb),
  ).toBeLessThan(0.05);
  expect(difference(turned.rgb, (await draw(`${soup} slice=3 edges=dead`)).rgb)).toBeGreaterThan(3);
});

test.each([
  'n=10 warmup=9 steps=2 tween=8',
  'n=10 warmup=9 steps=1 tween=8 surface=beads',
  'd=3 rule=S0-26/B1 n=9 init=cell warmup=1 steps=1 tween=12',
  'd=3 rule=S0-26/B1 n=9 init=cell warmup=1 steps=1 tween=12 surface=beads',
  'd=3 rule=S0-26/B1-26 n=16 init=cell warmup=3 steps=1 tween=12 surface=smooth',
  'n=8 steps=9 sweep=on tween=4',
  'n=8 steps=9 sweep=on tween=4 surface=smooth',
])('the motion of %s is even', async (args) => {
  const film = await drawAll(`${args} light=soft px=96`);
  const changes = film.slice(1).map(({ rgb }, i) => difference(rgb, film[i].rgb));
  expect(Math.max(...changes) / Math.min(...changes)).toBeLessThan(4);
});

test('a smooth sweep shows each place as slice= does', async () => {
  const soup = 'n=6 dens=0.4 steps=0 light=soft surface=smooth color=hidden view=slice px=96';
  const film = await drawAll(`${soup} sweep=on tween=5`, 19);
  expect(difference(film[18].rgb, (await draw(`${soup} slice=3.6`)).rgb)).toBeLessThan(0.05);
});

test.each([
  'k=1',
  'k=2',
  'k=3',
  'k=3 surface=beads',
  'view=shadow',
  'view=whole',
  'turn=30',
  'light=flat',
  'k=4 n=5 zoom=4',
])('a numeric zoom keeps the middle in the picture, with %s', async (view) => {
  const { rgb, width, height } = await draw(
    `${BARE} n=49 init=cell steps=0 zoom=20 color=height palette=f00 ${view}`,
  );
  const box = redBox({ rgb, width });
  expect(box.area).toBeGreaterThan(20);
  if (view.startsWith('k=4')) return;
  expect(Math.abs(box.left + box.right - width)).toBeLessThan(12);
  if (view !== 'k=1') expect(Math.abs(box.top + box.bottom - height)).toBeLessThan(12);
});

test('glow lights the air in the colour of the cell, and sun= moves the light', async () => {
  const red = `${CELL} zoom=2 color=plain palette=f00`;
  const [dark, faint, bright] = await Promise.all(
    [0, 0.3, 1].map((glow) => draw(`${red} glow=${glow}`)),
  );
  const beside = [dark, faint, bright].map((image) => pixelOf(image, 76, 60));
  expect([
    beside[0][0],
    beside[1][0] > 5,
    beside[2][0] > beside[1][0],
    beside[2][0] > 3 * beside[2][2],
  ]).toEqual([0, true, true, true]);
  for (const surface of ['cubes', 'beads']) {
    const sides = async (sun) => {
      const image = await draw(`${red} zoom=6 palette=888 yaw=45 surface=${surface} sun=${sun}`);
      return pixelOf(image, 46, 64)[0] - pixelOf(image, 74, 64)[0];
    };
    expect([(await sides('0,20')) > 30, (await sides('90,20')) < -30]).toEqual([true, true]);
  }
});

test('with floor=off the backdrop is pure black, or wholly clear, and a ghost keeps its colour there', async () => {
  expect(lightOf(await draw(`${CELL} slice=0`))).toBe(0);
  brane(`${CELL} zoom=2 bg=none out=a.png`);
  brane(`${CELL} zoom=2 bg=none ghost=1 slice=3 out=b.png`);
  const [cell, ghost] = ['a.png', 'b.png'].map((name) => PNG.sync.read(bytes(name)).data);
  const seen = range(120 * 120).filter((at) => cell[4 * at + 3] > 0);
  expect(seen.filter((at) => Math.hypot((at % 120) - 60, at / 120 - 60) > 16)).toEqual([]);
  const [red, green, , alpha] = ghost.subarray(4 * (60 * 120 + 60));
  expect([red > 200, green < red - 60, alpha > 10, alpha < 160, ghost[3]]).toEqual([
    true,
    true,
    true,
    true,
    0,
  ]);
});

test('any number of threads, and any frame before, gives the same pixels', () => {
  const film = (threads) => {
    const look = 'light=soft surface=smooth ghost=0.5 glow=0.5 turn=on plane=xw,zw px=64';
    brane(`n=8 steps=2 tween=2 ${look} threads=${threads} out=t${threads}`);
    return range(5).map((i) => bytes(`t${threads}/000${i}.ppm`).toString('hex'));
  };
  expect(film(3)).toEqual(film(1));
});

test.each([
  'k=1 d=2 surface=smooth',
  'k=4 n=4 steps=0 surface=beads view=both',
  'k=2 view=whole cage=on turn=10',
  'view=whole surface=cubes lens=120 zoom=20 cut=octant color=depth',
  'view=whole surface=smooth d=6 n=3 steps=0 color=radius',
  'dens=0 view=whole zoom=follow',
  'dens=0 surface=smooth ghost=1 glow=1 zoom=fit',
  'rule=S2-9/B4/C5 ghost=1 color=age loop=blend zoom=follow',
])('%s keeps its picture on the smallest canvas', (args) =>
  expectSmallestCanvas(`n=6 steps=2 light=soft ${args}`),
);

test.each(['beads', 'smooth'])(
  'surface=%s draws a far glider as it draws a near one',
  async (look) => {
    const glider = `pattern=glider d=2 edges=open steps=0 ${BARE} color=plain surface=${look}`;
    const [near, far] = [
      await draw(`${glider} warmup=4`),
      await draw(`${glider} warmup=100000000000`),
    ];
    expect(lightOf(near)).toBeGreaterThan(1e5);
    expect(difference(near.rgb, far.rgb)).toBeLessThan(0.05);
  },
);

test('skipping hidden beads leaves no hole in a full grid', async () => {
  const full = `d=3 n=12 dens=1 steps=0 ${BARE} color=plain palette=f00 surface=beads zoom=1.5`;
  const { rgb } = await draw(`${full} lens=0 yaw=30`);
  const middle = range(40 * 40).map(
    (i) => rgb[3 * (120 * (40 + Math.floor(i / 40)) + 40 + (i % 40))],
  );
  expect(Math.min(...middle)).toBeGreaterThan(8);
});

test.each([
  ['view=whole', /needs light=soft/],
  ['surface=smooth', /needs light=soft/],
  ['ghost=0.5', /needs light=soft/],
  ['light=soft ghost=2', /from 0 to 1/],
  ['light=soft view=whole d=3', /needs a hidden axis/],
  ['light=soft view=whole ghost=1', /shows them all/],
  ['light=soft view=whole sweep=on', /use turn=on/],
  ['light=soft ghost=1 k=1', /k=2 and k=3/],
  ['light=soft turn=9 plane=xu', /the axes at d=4 are x,y,z,w/],
  ['light=soft turn=9 plane=xx', /pairs of axes/],
  ['light=soft turn=9 plane=xw,zw', /add surface=beads/],
  ['light=soft sun=30', /a bearing and a height/],
  ['n=8 slice=7.5', /w goes from 0 to 7/],
])('%s is refused', (args, message) => rejects(args, message));

test('cubes in a ghost are the cubes without one, and hide the part of it that is behind them', async () => {
  const scene = `${BARE} n=16 steps=0 zoom=2 color=plain yaw=0 pitch=0 lens=0 edges=dead`;
  // Besides the corner, one cell is in the slice, and one in the next layer is in line with it as the camera looks.
  const shot = async (y, ghost) => {
    const rows = `o8/8$8bo%W8/${y === undefined ? '' : `${y}$8bo`}`;
    write('pair.rle', `x = 16, y = 16, z = 16, w = 16, rule = S/B\n${rows}!`);
    return draw(`pattern=${path('pair.rle')} ${scene} at=0,0,0,0 slice=0 ghost=${ghost}`);
  };
  const [bare, faint] = [await shot(2, 0), await shot(2, 0.00001)];
  expect(lightOf(bare)).toBeGreaterThan(1e4);
  expect(difference(bare.rgb, faint.rgb)).toBeLessThan(0.1);
  const middle = ({ rgb }) => [...rgb.subarray(3 * (120 * 54 + 66), 3 * (120 * 54 + 67))];
  const alone = middle(await shot(undefined, 1));
  const others = [middle(await shot(2, 1)), middle(await shot(14, 1))];
  expect(others.filter((colour) => String(colour) === String(alone))).toHaveLength(1);
});

test.each([
  [4, 3],
  [6, 3],
  [9, 2],
])('a spot of the whole view is where its cage would have it, at d=%i k=%i', (d, k) => {
  const turn = { degrees: 25, planes: [[1, d - 1]] };
  const pivot = range(d).map(() => 4);
  const view = { axes: range(k), at: range(d).fill(0), pivot, turn, whole: 12 };
  const point = range(d).map((axis) => (3 * axis + 1) % 8);
  const slice = {
    kind: 'points',
    points: Int32Array.from(point),
    origin: view.at,
    voxels: Int32Array.of(FULL),
  };
  const shot = { view, look: { surface: 'cubes' }, lighting: {} };
  const { places } = spotsOf(shot, { sides: range(k).fill(8) }, slice);
  const offset = point.map((x) => x + 0.5 - 4);
  const wanted = Float64Array.from(poseOf(view).rows, (row) => dot(row, offset));
  projectWhole(wanted, 12, k < 3);
  places.forEach((x, i) => expect(x).toBeCloseTo(wanted[i] + (i < k ? 4 : 0.5), 4));
  expect(places).toHaveLength(3);
});
