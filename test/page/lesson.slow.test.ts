/** The site's lesson, as a reader follows it. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { ENV, ROOT, until, workshop } from '../helpers.js';
import { inChromium, PHONE } from './suite.js';

const shop = workshop();

inChromium('the lesson', shop, ({ tab, newTab }) => {
  let links;
  const stepsOf = () => [...new Set(links.flatMap((each) => each.split('viewer.html#')[1] ?? []))];
  const openLesson = () => tab.page.goto(String(pathToFileURL(shop.path('site/index.html'))));

  beforeAll(async () => {
    const args = [join(ROOT, 'dist/tasks/site.js'), shop.path('site')];
    const built = spawnSync(process.execPath, args, { env: ENV });
    expect(built.status, String(built.stderr)).toBe(0);
    await openLesson();
    links = await tab.page.$$eval('a', (all) => all.map((each) => each.getAttribute('href')));
  }, 120_000);

  test('has its pictures, links only to the viewer, uses the ghost and the whole view, and ends with a creature', async () => {
    const sources = await tab.page.$$eval('img', (all) =>
      all.map((each) => each.getAttribute('src')),
    );
    expect(sources.filter((source) => !existsSync(shop.path('site', source)))).toEqual([]);
    expect(links.filter((each) => !each.startsWith('viewer.html'))).toEqual([]);
    const lesson = readFileSync(join(ROOT, 'docs/hidden-dimension.md'), 'utf8');
    expect(stepsOf().length).toBeGreaterThanOrEqual(lesson.match(/```sh/g).length);
    expect(stepsOf().join()).toMatch(/ghost=.*view=whole|view=whole.*ghost=/);
    expect(stepsOf().at(-1)).toMatch(/^pattern=medusa-4d.*&slice=/);
  });

  test('with reduced motion, the keyboard opens each moving picture', async () => {
    await openLesson();
    const shown = () =>
      tab.page.$$eval('img', (all) => all.filter((each) => each.checkVisibility()).length);
    expect(await shown()).toBe(0);
    for (let i = await tab.page.locator('a, summary').count(); i > 0; i--) {
      await tab.keys('Tab');
      if (await tab.page.evaluate(() => document.activeElement.matches('summary')))
        await tab.keys('Enter');
    }
    expect(await shown()).toBe(await tab.page.locator('img').count());
  });

  test('with reduced motion, the space bar plays each step', { timeout: 600_000 }, async () => {
    for (const step of stepsOf()) {
      await tab.open(shop.path('site/viewer.html'), step);
      const before = await tab.command();
      expect([step, await tab.text('message')]).toEqual([step, '']);
      await tab.keys(' ');
      await until(() => tab.text('command')).not.toBe(before);
    }
  });

  test('on a phone, the caption of the first step is whole and hides no cell', async () => {
    const phone = await newTab(PHONE);
    await phone.open(shop.path('site/viewer.html'), stepsOf()[0]);
    const [caption, picture] = await Promise.all(
      ['#caption', '#picture'].map((each) => phone.page.locator(each).boundingBox()),
    );
    expect(await phone.text('caption')).toMatch(/the whole world.*the slice at y=4/);
    expect(caption.y + caption.height).toBeLessThanOrEqual(picture.y);
    expect(
      await phone.page.$eval('#caption', (each) => each.scrollHeight - each.clientHeight),
    ).toBe(0);
  });
});
