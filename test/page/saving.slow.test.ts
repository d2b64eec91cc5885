/** Whatever the page hands on gives what was on screen: its link while it plays, its picture and its film. */
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { difference, lacks, readImage, until, workshop } from '../helpers.js';
import { inChromium } from './suite.js';

const shop = workshop();

inChromium('saving', shop, ({ tab, open, saved }) => {
  const pixels = (name) => readImage(shop.path(name)).rgb;
  /** How far the saved picture is from what its stamp draws, in levels of a channel. */
  async function differenceFromStamp() {
    const name = await saved('#save-picture');
    shop.brane(`preset=${name} out=brane.png`);
    expect(pixels('brane.png').length).toBe(pixels(name).length);
    return difference(pixels(name), pixels('brane.png'));
  }

  test('a link that is copied while it plays opens the generation on screen', async () => {
    await open('light=flat&fps=30');
    await tab.press('#play');
    await until(tab.generation).toBeGreaterThan(2);
    const shown = await tab.page.evaluate(() => {
      let link;
      navigator.clipboard.writeText = async (text) => (link = text.split('#')[1]);
      document.querySelector('#copy-link').click();
      return { link, population: document.querySelector('#population').textContent };
    });
    await open(shown.link);
    expect(await tab.text('population')).toBe(shown.population);
  });

  test.each([
    ['its options', () => open('palette=ice&seed=3&generation=4')],
    [
      'a dropped file',
      async () => {
        await open('light=flat');
        await tab.drop('only-here.rle', 'x = 3, y = 3\nbo$2bo$3o!');
        await until(() => tab.count('population')).toBe(5);
      },
    ],
    [
      'cells that were drawn',
      () => open('d=3&dens=0&slice=&toggle=0:1,1,1;0:2,1,1;1:5,6,7;1:5,6,8&generation=1'),
    ],
    [
      'cells drawn in open space',
      () =>
        open('n=&pattern=glider&edges=open&toggle=2:-9,-9;2:-8,-9;2:-7,-9&color=age&generation=9'),
    ],
  ])('a saved picture is remade from %s', async (_, show) => {
    await show();
    expect(await differenceFromStamp()).toBeLessThan(0.01);
  });

  async function askForFilm(more) {
    await tab.press('#save-film');
    await tab.set('#film-more', more);
  }

  test.skipIf(lacks('ffmpeg'))(
    "a film has the command's frames, with its keys and the cells that were drawn",
    async () => {
      await open('d=3&n=8&rule=4555&init=noise&toggle=0:0,0,0;0:7,7,7&generation=2');
      await askForFilm('px=97x80 seconds=0.4 yaw=0..90');
      const name = await saved('#film-save');
      shop.brane(`preset=${name} out=theirs.mp4 quality=100`);
      const [ours, theirs] = [name, 'theirs.mp4'].map((each) => {
        const args = ['-i', shop.path(each), ...'-f rawvideo -pix_fmt rgb24 -'.split(' ')];
        return spawnSync('ffmpeg', args).stdout;
      });
      const frame = 98 * 80 * 3;
      expect([ours.length / frame, theirs.length / frame]).toEqual([12, 12]);
      expect(difference(ours, theirs)).toBeLessThan(4);
      expect(difference(ours.subarray(0, frame), ours.subarray(-frame))).toBeGreaterThan(8);
      expect(await tab.page.isHidden('#film')).toBe(true);
    },
  );

  test('a film shows its progress, can be cancelled, and refuses bad options', async () => {
    await open('light=flat');
    await askForFilm('px=64 seconds=3000 steps=2');
    await tab.press('#film-save');
    await until(() => tab.text('film-report')).toMatch(/^\d+ of 90000 frames$/);
    await tab.press('#film-cancel');
    await until(() => tab.page.workers().length).toBe(1);
    await askForFilm('yaw=0..x');
    await tab.press('#film-save');
    await until(() => tab.text('film-report')).toMatch(/^yaw=0..x: expected numbers as keys/);
    await tab.press('#film-cancel');
  });
});
