/** What the page keeps when the user changes one thing, or mistypes it. */
import { expect, test } from 'vitest';
import { until, workshop } from '../helpers.js';
import { inChromium } from './suite.js';

const shop = workshop();
const GLIDER = 'x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n';

inChromium('choices', shop, ({ tab, open, newTab }) => {
  test("a file keeps the link's options that still apply", async () => {
    await open('light=flat&palette=ice&color=age&fps=20&k=3&cut=half&seed=5');
    await tab.drop('g.rle', GLIDER);
    await until(() => tab.count('population')).toBe(5);
    expect(await tab.copiedLink()).toMatch(
      /^light=flat&palette=ice&color=age&fps=20&pattern=packed:[\w-]+&n=&generation=0$/,
    );
  });

  test('a broken file leaves a paused page as it was', async () => {
    const lively = await newTab({ reducedMotion: 'no-preference' });
    await lively.open(shop.path('plain.html'), 'light=flat&generation=3');
    const before = await lively.command();
    await lively.drop('bad.rle', 'x = 3, y = 3\nbo$2?o!');
    await until(() => lively.text('message')).toMatch(/^bad.rle: line 2/);
    expect(await lively.page.getAttribute('#play', 'aria-label')).toBe('Play');
    expect([await lively.command(), await lively.page.isDisabled('#undo')]).toEqual([before, true]);
  });

  test('another k shows the same cells', async () => {
    await open('light=flat&slice=2&generation=5');
    const population = await tab.population();
    for (const k of [4, 2, 3]) {
      await tab.press(`[name=k][value="${k}"]`);
      expect([k, await tab.population(), await tab.generation()]).toEqual([k, population, 5]);
    }
    await tab.press('[name=k][value="2"]');
    await tab.set('#more', 'k=4');
    const args = (await tab.command()).replace('brane', 'run').replace(' out=brane.png', '');
    expect(shop.rows(args).at(-1).population).toBe(population);
  });

  test.each([
    ['life', 'S2-3/B3,6', '2'],
    ['445', 'S4/B4/C4', '3'],
  ])('%s keeps its dimension and its start when it is edited', async (name, edited, d) => {
    await open('light=flat');
    await tab.set('[name=rule]', name);
    const population = await tab.population();
    await tab.set('[name=rule]', edited);
    expect([await tab.population(), await tab.page.inputValue('[name=d]')]).toEqual([
      population,
      d,
    ]);
    expect(await tab.command()).toContain(`rule=${edited}`);
  });

  test('a size stays in another dimension if it fits, or the page says why not', async () => {
    await open('light=flat');
    await tab.set('[name=n]', '9');
    await tab.set('[name=d]', '3');
    expect(await tab.command()).toMatch(/^brane d=3 n=9 /);
    await tab.set('[name=n]', '9x8x7');
    await tab.rest();
    await tab.set('[name=d]', '2');
    expect(await tab.command()).not.toContain(' n=');
    expect(await tab.text('notice')).toMatch(/n= is left out, as n=9x8x7 gives 3 sides but d=2/);
  });

  test('a size that is too large for one dimension is taken with the next', async () => {
    await open('light=flat');
    await tab.set('[name=n]', '900');
    await until(() => tab.text('message')).toMatch(/^n=900 at d=4 needs/);
    await tab.set('[name=d]', '5');
    await until(() => tab.text('message')).toMatch(/^n=900 at d=5 needs/);
    expect(await tab.page.inputValue('[name=n]')).toBe('900');
    await tab.set('[name=d]', '2');
    expect([await tab.command(), await tab.text('message')]).toEqual([
      expect.stringMatching(/^brane d=2 n=900 /),
      '',
    ]);
  });

  test('a notice goes with the next shortcut', async () => {
    await open('light=flat&d=2&dens=0&toggle=1:4,4&generation=1');
    await tab.keys('r');
    expect(await tab.text('notice')).toMatch(/^Undo brings back/);
    await tab.keys('Control+z');
    expect([await tab.population(), await tab.text('notice')]).toEqual([1, '']);
  });

  test('the long names of turned axes are whole', async () => {
    await open('n=6&view=whole&turn=30');
    const isWhole = (axes) => {
      const { left, right } = axes.getBoundingClientRect();
      const boxes = [...axes.querySelectorAll('text')].map((each) => each.getBoundingClientRect());
      return boxes.every((box) => box.left >= left && box.right <= right);
    };
    expect(await tab.page.$eval('#axes', isWhole)).toBe(true);
  });

  test('a turned slice counts each live cell that it cuts once', async () => {
    const start = 'rule=S15-24/B12-16/C10&init=noise&dens=0.1&n=9&edges=dead&generation=3';
    const visible = async (link) => (await open(`${start}&${link}`), tab.count('visible'));
    expect(await visible('slice=4&turn=90')).toBe(await visible('slice=4&axes=xyw&light=flat'));
    // At 45° the line through the middle of the zw plane cuts the 9 squares of its diagonal.
    await open('init=noise&dens=1&n=9&edges=dead&slice=4&turn=45');
    expect(await tab.count('visible')).toBe(9 ** 3);
  });

  test.each([
    ['[name=rule]', 'S4/Bx', /^rule=S4\/Bx: not a rule/],
    ['#generation', 'soon', /^generation=soon: expected a whole number/],
    ['#more', 'dens=lots', /^dens=lots: expected/],
  ])('a mistake in %s stays there, with its message beside it', async (field, text, message) => {
    await open('light=flat&generation=2');
    await tab.page.fill(field, text);
    await tab.keys('Enter');
    await until(() => tab.text('message')).toMatch(message);
    await tab.rest();
    const [box, error] = await Promise.all(
      [field, '#error'].map((each) => tab.page.locator(each).boundingBox()),
    );
    expect(await tab.page.inputValue(field)).toBe(text);
    expect(Math.max(error.y - box.y - box.height, box.y - error.y - error.height)).toBeLessThan(50);
    await tab.keys('Escape');
    expect(await tab.page.isHidden('#error')).toBe(true);
  });

  test('shortcuts work after any control but a list is used, but not while typing', async () => {
    await open('light=flat&generation=0');
    const uses = [
      () => tab.page.click('[name=cage]'),
      () => tab.page.click('[name=palette][value=ice]'),
      () => tab.page.click('#reframe'),
      () => tab.page.focus('#speed'),
      () => tab.page.fill('#more', 'yaw=3').then(() => tab.keys('Enter')),
    ];
    const label = () => tab.page.getAttribute('#play', 'aria-label');
    for (const use of uses) {
      await use();
      await tab.keys(' ');
      expect(await label(), String(use)).toBe('Pause');
      await tab.keys(' ');
      await tab.rest();
      const generation = await tab.generation();
      await tab.keys('n');
      await until(tab.generation).toBe(generation + 1);
    }
    expect(await tab.command()).toMatch(/palette=ice yaw=3 cage=off/);
    await tab.page.focus('#more');
    await tab.keys('n', ' ');
    expect([await tab.page.inputValue('#more'), await label()]).toEqual(['n ', 'Play']);
  });

  test('keys play with the generations', async () => {
    await open('light=flat&yaw=0..90&steps=4&fps=16');
    expect(await tab.command()).toContain('yaw=0 ');
    await tab.press('#play');
    await until(tab.link).toContain('generation=4');
    expect(await tab.command()).toContain('yaw=90 ');
    await tab.set('#generation', '2');
    expect(await tab.command()).toMatch(/yaw=[2-6]\d/);
  });
});
