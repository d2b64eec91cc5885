import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { difference, workshop } from '../helpers.js';
import { draw, drawAll, pixelOf } from './draw.js';

const LIT = 'light=soft threads=1 steps=0';
const SQUID = `${LIT} pattern=squid-4d bg=000000 px=96`;
const BALL = `${LIT} rule=S0-26/B d=3 n=24 dens=1 radius=9 zoom=1 cage=off color=plain px=96`;

const brightness = (pixel) => pixel[0] + pixel[1] + pixel[2];
const rowOf = (image, y) => Array.from({ length: image.width }, (_, x) => pixelOf(image, x, y));
/** The sum of one channel over the picture. */
const totalOf = ({ rgb }, channel) =>
  rgb.reduce((total, level, i) => total + (i % 3 === channel ? level : 0), 0);

describe('surface=volume', () => {
  test('is what a lit creature is drawn as', async () => {
    const usual = await draw(SQUID);
    expect(usual.rgb).toEqual((await draw(`${SQUID} surface=volume color=state`)).rgb);
    expect(difference(usual.rgb, (await draw(`${SQUID} surface=smooth`)).rgb)).toBeGreaterThan(3);
  });

  test('has a bright rim and a clear middle', async () => {
    const row = rowOf(await draw(`${BALL} init=ball surface=volume bg=000000`), 46).map(brightness);
    expect(row[0]).toBe(0);
    expect(Math.max(...row)).toBeGreaterThan(2.5 * row[48]);
  });

  test('shows a hollow that cubes hide', async () => {
    const changeIn = async (surface) => {
      const { write, path } = workshop();
      const cells = (isHollow) =>
        Array.from({ length: 1000 }, (_, i) => [...String(1000 + i).slice(1)].map(Number))
          .filter((cell) => !isHollow || cell.some((x) => x < 2 || x > 7))
          .join('\n');
      const pictures = [];
      for (const isHollow of [false, true]) {
        write('a.csv', `x,y,z\n${cells(isHollow)}`);
        const look = `surface=${surface} color=plain floor=off px=64`;
        pictures.push((await draw(`${LIT} pattern=${path('a.csv')} rule=S0-26/B ${look}`)).rgb);
      }
      return difference(...pictures);
    };
    expect(await changeIn('cubes')).toBeLessThan(0.5);
    expect(await changeIn('volume')).toBeGreaterThan(3);
  });

  test('has no rings where a large creature is seen face on', async () => {
    const image = await draw(`${LIT} pattern=bell-4d bg=000000 px=400 yaw=0 pitch=0 lens=0`);
    const row = rowOf(image, 192).map(brightness).slice(170, 205);
    // A ring is a rise and a fall within a few pixels.
    const ripples = row.slice(8).map((x, i) => Math.abs(x - 2 * row[i + 4] + row[i]));
    expect(Math.min(...row)).toBeGreaterThan(30);
    expect(Math.max(...ripples)).toBeLessThan(14);
  });

  test.each(['yaw=30..31', 'turn=0..1', 'slice=26..26.2', 'zoom=1..1.003'])(
    'changes evenly with %s',
    async (keys) => {
      const film = await drawAll(`${SQUID} at=0,0,0,20 ${keys} seconds=1 fps=6`);
      const changes = film.slice(1).map(({ rgb }, i) => difference(rgb, film[i].rgb));
      expect(Math.max(...changes)).toBeGreaterThan(0);
      expect(Math.max(...changes)).toBeLessThan(0.6);
    },
  );

  test('a followed creature keeps its size while the slice goes through it', async () => {
    const film = `${SQUID} at=0,0,0,0 steps=20 zoom=follow seconds=1 fps=3`;
    const [still, moving] = [
      await drawAll(`${film} slice=7`),
      await drawAll(`${film} slice=17..7..-3`),
    ];
    expect(totalOf(moving[1], 2) / totalOf(still[1], 2)).toBeCloseTo(1, 1);
  });

  test('the ghost shows a creature that is not in the slice, and on which side', async () => {
    const from = (slice, ghost) =>
      draw(`${SQUID} n=32 zoom=1 cage=off slice=${slice} ghost=${ghost}`);
    expect(totalOf(await from(7, 0), 2)).toBe(0);
    const [higher, lower] = [await from(7, 1), await from(25, 1)];
    expect(totalOf(higher, 0)).toBeGreaterThan(2 * totalOf(higher, 1));
    expect(totalOf(lower, 2)).toBeGreaterThan(2 * totalOf(lower, 0));
  });

  test('the whole view colours each end by its hidden position', async () => {
    const image = await draw(`${SQUID} pattern=squid-4d:2,0,0,1 view=whole yaw=0 pitch=0`);
    const lit = rowOf(image, 47).filter((pixel) => brightness(pixel) > 150);
    const [tail, nose] = [lit[1], lit.at(-2)];
    expect([tail[2] > 1.3 * tail[0], nose[0] > 1.3 * nose[1]]).toEqual([true, true]);
  });

  test('on paper it is darker than the ground, and casts a shadow', async () => {
    const onPaper = (floor) => draw(`${LIT} pattern=squid-4d palette=paper px=96 ${floor}`);
    const [shaded, bare] = [await onPaper(''), await onPaper('floor=off')];
    expect(Math.min(...rowOf(bare, 46).map(brightness))).toBeLessThan(450);
    const darkest = (image) => Math.min(...rowOf(image, 74).map(brightness));
    expect(darkest(shaded)).toBeLessThan(darkest(bare) - 40);
  });

  test('with bg=none it can be seen through, and threads draw the same', () => {
    const { brane, bytes } = workshop();
    const film = 'light=soft pattern=swimmer-3d steps=2 glow=0.3 bg=none px=48 format=png';
    for (const threads of [1, 2]) brane(`${film} threads=${threads} out=t${threads}`);
    const [one, two] = ['t1', 't2'].map((name) => PNG.sync.read(bytes(`${name}/0002.png`)).data);
    expect(one).toEqual(two);
    const alphas = one.filter((_, i) => i % 4 === 3);
    expect(alphas[0]).toBeLessThan(8);
    expect(alphas.filter((alpha) => alpha > 30 && alpha < 225).length).toBeGreaterThan(200);
  });

  test('holds cells that are very far out', async () => {
    const glider = `${LIT} pattern=glider surface=volume px=48`;
    const [near, far] = [await draw(glider), await draw(`${glider} warmup=100000000000`)];
    expect(totalOf(near, 1)).toBeGreaterThan(30 * 48 * 48);
    expect(difference(near.rgb, far.rgb)).toBeLessThan(0.5);
  });

  test.each([
    ['surface=volume', /see-through, which needs light=soft/],
    ['pattern=squid-4d color=cause', /use color=state/],
  ])('%s is refused', (args, message) => workshop().rejects(args, message));
});

test('a creature’s mesh is its skin, unless cubes are asked for', () => {
  const { brane, bytes } = workshop();
  /** How many ways the faces of an STL look. */
  const normalsIn = (options) => {
    brane(`pattern=swimmer-3d steps=0 ${options} out=a.stl`);
    const stl = bytes('a.stl');
    const normalOf = (face) =>
      [0, 4, 8].map((at) => stl.readFloatLE(84 + 50 * face + at).toFixed(1));
    return new Set(Array.from({ length: stl.readUInt32LE(80) }, (_, i) => String(normalOf(i))))
      .size;
  };
  expect(normalsIn('')).toBeGreaterThan(200);
  expect(normalsIn('surface=cubes')).toBeLessThan(30);
});
