import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { render } from '../../dist/index.js';
import { DRAWING, loadOptions } from '../../dist/pipeline/resolve.js';
import { nodeHost } from '../../dist/io/host.js';
import { renderToFiles } from '../../dist/io/render-to-files.js';
import { loadStamp } from '../../dist/io/stamp-files.js';
import { textsFrom } from '../../dist/options/run.js';
import { PRESETS } from '../../src/options/presets.js';
import { fixture, lacks, readImage, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const SCENE = { n: 8, steps: 3, seed: 7, px: 48, palette: '#f80, #08f' };
const STAMP = 'brane options v1: n=8 seed=7 steps=3 px=48 palette=%23f80,%20%2308f;';

const settled = async (values, isStill = false) =>
  (await loadOptions(DRAWING, [{ texts: textsFrom(values) }], nodeHost(), isStill)).options;

async function pixelsOf(options) {
  const { path } = workshop();
  await render({ ...options, out: path('a.ppm') });
  return readImage(path('a.ppm'));
}

test.each(['png', 'gif', 'mp4', 'webp', 'glb'])('a saved .%s still opens', async (ending) => {
  expect(await pixelsOf({ preset: fixture('saved', `options-v1.${ending}`) })).toEqual(
    await pixelsOf(SCENE),
  );
});

test('a still of a scene keeps the loop for a film, and gives the same still again', async () => {
  const { path } = workshop();
  await render({ preset: 'prism', px: 48, threads: 1, out: path('a.png') });
  const saved = fixture('saved', 'still-v1.png');
  for (const preset of [path('a.png'), saved])
    expect(await settled({ preset, out: 'a.gif' })).toMatchObject({ loop: 'bounce', orbit: true });
  expect(await pixelsOf({ preset: saved, threads: 1 })).toEqual(readImage(path('a.png')));
  expect(await settled({ preset: path('a.png') }, true)).toEqual(
    await settled({ preset: saved }, true),
  );
});

test('a preset’s bg=none outlasts a palette, and gives way to a format with no alpha', async () => {
  const { path } = workshop();
  await render({ ...SCENE, bg: 'none', out: path('a.png') });
  const bgFor = async (out) =>
    (await renderToFiles(textsFrom({ preset: path('a.png'), palette: 'ice', out: path(out) }))).bg;
  expect([await bgFor('b.png'), await bgFor('b.gif')]).toEqual(['none', undefined]);
});

test.skipIf(lacks('ffmpeg'))('every kind of picture carries its options, and plays', async () => {
  const { path, bytes } = workshop();
  const names = ['a.png', 'a.gif', 'a.mp4', 'a.webp'];
  await render({ ...SCENE, out: [...names, 'f'].map((name) => path(name)), format: 'png' });
  for (const name of [...names, 'f/0001.png']) expect(String(bytes(name))).toContain(STAMP);
  await render({ ...SCENE, steps: 0, out: path('one.webp'), quality: 100 });
  const probe = (name, entries) =>
    spawnSync('ffprobe', `-v error -of csv=p=0 -show_entries ${entries} ${path(name)}`.split(' '), {
      encoding: 'utf8',
    }).stdout;
  expect(probe('a.mp4', 'format_tags=comment')).toContain(STAMP);
  expect(probe('a.png', 'frame_tags=Comment')).toContain(STAMP);
  expect(probe('a.gif', 'format_tags=comment')).toContain(STAMP);
  expect(probe('one.webp', 'frame=width,height')).toContain('48,48');
  expect((await settled({ preset: path('one.webp') })).steps).toBe(0);
});

test('a long, awkward value comes back from a GIF that is written without ffmpeg', async () => {
  const { brane, path } = workshop();
  const palette = `${'#f80, '.repeat(60)}#08f`;
  brane([`palette=${palette}`, 'n=6', 'steps=2', 'px=32', 'out=a.gif'], {
    env: { FFMPEG_PATH: 'none' },
  });
  expect(loadStamp(path('a.gif'), {}).texts.palette).toEqual([palette]);
});

test.skipIf(lacks('ffmpeg'))(
  'a lit GIF without ffmpeg leaves out what has not changed, and shows the same',
  () => {
    const { brane, bytes } = workshop();
    const framesOf = (name, env) => {
      brane(`n=8 steps=3 px=48 light=soft out=${name}`, { env });
      const [gif, rgba] = [new GifReader(bytes(name)), Buffer.alloc(4 * 48 * 48)];
      expect(gif.frameInfo(1).transparent_index).toBe(255);
      return [0, 1, 2, 3].map((i) => (gif.decodeAndBlitFrameRGBA(i, rgba), rgba.toString('hex')));
    };
    expect(framesOf('a.gif', { FFMPEG_PATH: 'none' })).toEqual(framesOf('b.gif', {}));
  },
);

test('a file cannot name a place to write to, or stdin', async () => {
  const { brane, spawned, write, dir, rejects } = quickWorkshop();
  write('a.png', 'brane options v1: n=4 steps=0 px=16 out=x.png save=y.rle format=png;');
  await brane('preset=a.png');
  expect(readdirSync(dir, { recursive: true }).filter((name) => /\.\w{3}$/.test(name))).toEqual([
    'a.png',
    'frames/0000.ppm',
  ]);
  for (const stdin of ['-', '/dev/stdin']) {
    write('b.png', `brane options v1: pattern=${stdin} steps=4;`);
    await rejects('preset=b.png', /give pattern= too/);
  }
  expect(spawned('run preset=b.png pattern=-', { input: 'bo$2bo$3o!' }).stdout).toMatch(
    /\n4,5,5\n$/,
  );
});

test.each([
  ['no stamp', /carries no options/],
  ['brane options v4: n=4;', /from a later brane/],
  ['brane options v1: n=4', /damaged/],
  ['brane options v1: rule=%ff;', /damaged/],
  ['brane options v1: n=1;', /^preset=a.png: n=1: expected/],
  ['brane options v1: shine=1;', /^preset=a.png: unknown option "shine"/],
  ['brane options v1 sheet: seed=1..4;', /give it to "brane sheet"/],
])('a file that holds "%s" is refused', async (text, message) => {
  const { write, rejects } = workshop();
  write('a.png', text);
  await rejects('preset=a.png', message);
});

test('given options override a preset, whose own stay out of those given', async () => {
  const options = await settled({ preset: 'geode', light: 'flat', seed: 3 });
  expect(options).toMatchObject({ light: 'flat', seed: 3, sym: 'full' });
  expect(options.given).toEqual(['light', 'seed']);
  expect((await quickWorkshop().brane('run preset=geode steps=0 n=12')).stderr).not.toContain(
    'note',
  );
});

test('a scene’s still is at its own time, unless the film is given another length', async () => {
  expect((await settled({ preset: 'miss' }, true)).time).toBe(5);
  expect((await settled({ preset: 'miss', seconds: 1 }, true)).time).toBeUndefined();
});

test('a pattern replaces the world of a scene, and what cannot hold then gives way', async () => {
  expect(await settled({ preset: 'geode', pattern: 'glider' })).toMatchObject({
    ...{ rule: undefined, init: undefined, sym: 'none' },
    ...{ light: 'soft', cut: 'off', orbit: false },
  });
});

test.each([...PRESETS.keys()])(
  '%s settles whole, is at rest in a still, and can be flat',
  async (preset) => {
    const words = ({ texts }) => Object.entries(texts).map((pair) => pair.join('='));
    expect(words(await settled({ preset })).join(' ')).toBe(PRESETS.get(preset).options);
    expect(await settled({ preset }, true)).toMatchObject({ loop: 'off', orbit: false });
    expect((await settled({ preset, light: 'flat' })).turn).toBeUndefined();
  },
);
