/** The page keeps hold of what the user chose, drew and opened. */
import { mkdirSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { until, workshop } from '../helpers.js';
import { inChromium, PHONE } from './suite.js';

const shop = workshop();
const GLIDER = '#C by someone@example.org\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n';

/** A text, and after it that of the pattern which is packed in it. */
const held = (text) => text + gunzipSync(Buffer.from(/packed:([\w-]+)/.exec(text)[1], 'base64url'));

inChromium('keeping hold', shop, ({ tab, open, newTab }) => {
  const value = (selector) => tab.page.inputValue(selector);
  const reload = async () => {
    await until(tab.link).toBe(`#${await tab.copiedLink()}`);
    await tab.page.reload();
    await tab.rest();
  };

  test('a gun lives, whether it comes from the list or from a file', async () => {
    const { builtInText } = await import('../../src/io/built-in.js');
    for (const choose of [
      () => tab.pick('gun-4d'),
      () => tab.drop('g.rle', builtInText('gun-4d.rle')),
    ]) {
      await open('light=flat&edges=wrap');
      await choose();
      await until(tab.link).toContain('pattern=');
      await tab.set('#generation', '56');
      expect([await tab.population(), await value('[name=edges]')]).toEqual([1488, 'open']);
    }
  });

  test('a small file travels in the link with what was drawn on it, and without its comments or name', async () => {
    await open('light=flat');
    await tab.drop('secret.rle', GLIDER);
    await until(() => tab.count('population')).toBe(5);
    await tab.page.mouse.click(...(await tab.at(0.1, 0.1)));
    expect(await tab.population()).toBe(6);
    await reload();
    expect([await tab.population(), await tab.text('message')]).toEqual([6, '']);
    expect(held(await tab.copiedLink())).toMatch(/^(?!.*(someone|secret)).*3o!/s);
  });

  test('a page holds no comment or folder of its pattern', async () => {
    mkdirSync(shop.path('private'));
    shop.write('private/g.rle', GLIDER);
    shop.brane('pattern=private/g.rle light=flat out=g.html');
    const start = /id="start".*?<\/script>/s.exec(shop.read('g.html'))[0];
    expect(held(start)).toMatch(/^(?!.*(someone|private)).*3o!/s);
    await open('', 'g.html');
    expect(await tab.population()).toBe(5);
  });

  test('a link to a large file asks for it, and goes on where it was', async () => {
    shop.brane('run d=2 n=600 dens=0.4 steps=0 save=large.rle');
    await open('light=flat');
    await tab.drop('large.rle', shop.bytes('large.rle'));
    await until(tab.link).toContain('pattern=large.rle');
    await open(`${await tab.copiedLink()}&palette=ice&toggle=2:0,0:1;2:1,0:1&generation=3`);
    const before = [await tab.population(), await tab.copiedLink()];
    await reload();
    expect(await tab.text('message')).toMatch(/needs the file large.rle/);
    const [chooser] = await Promise.all([
      tab.page.waitForEvent('filechooser'),
      tab.page.click('#find-file'),
    ]);
    await chooser.setFiles(shop.path('large.rle'));
    await until(tab.generation).toBe(3);
    expect([await tab.population(), await tab.copiedLink()]).toEqual(before);
  });

  test('a zoomed line of a gun becomes the grid of cubes', async () => {
    await open('n=&pattern=gun-4d&edges=open&generation=50&k=1&zoom=1.3');
    await tab.press('[name=k][value="4"]');
    expect([await tab.command(), await tab.text('message')]).toEqual([
      expect.stringContaining('k=4'),
      '',
    ]);
  });

  test("the slice's thumb follows each click on its track", async () => {
    const page = await newTab({ viewport: { width: 1100, height: 420 } });
    await page.open(shop.path('plain.html'), 'light=flat&n=11');
    const track = page.page.locator('#slices input');
    const { width } = await track.boundingBox();
    for (const layer of [3, 7, 2, 9]) {
      await track.click({ position: { x: 8 + ((width - 16) * layer) / 10, y: 12 } });
      expect(await page.command()).toContain(`slice=${layer} `);
      expect(await track.inputValue()).toBe(String(layer));
    }
  });

  test('the list names the scene that was chosen, of two with one world', async () => {
    for (const name of ['medusa', 'jelly']) {
      await tab.set('#preset', name);
      await tab.press('#restart');
      expect(await value('#preset')).toBe(name);
    }
    await open('light=flat');
  });

  test('a closed list has the letters and the space bar', async () => {
    await open('light=flat&generation=2');
    await tab.page.focus('[name=color]');
    await tab.keys('r');
    expect([await tab.command(), await tab.generation()]).toEqual([
      expect.stringContaining('color=radius'),
      2,
    ]);
    await tab.keys(' ', 'Escape');
    expect(await tab.page.getAttribute('#play', 'aria-label')).toBe('Play');
  });

  test('a drawing stays where it fits, with other edges and another size', async () => {
    await open('light=flat&d=2&dens=0&toggle=0:1,1;0:1,2;0:2,1;0:2,2;1:10,10&generation=1');
    for (const [name, text, population] of [
      ['edges', 'dead', 5],
      ['n', '20', 5],
      ['edges', 'open', 5],
      ['edges', 'wrap', 5],
      ['n', '8', 4],
    ]) {
      await tab.set(`[name=${name}]`, text);
      expect([name, text, await tab.population()]).toEqual([name, text, population]);
    }
  });

  test('what is refused leaves Redo as it was', async () => {
    await open('light=flat');
    await tab.set('[name=seed]', '7');
    await tab.rest();
    await tab.press('#undo');
    for (const text of ['x = 3, y = 3\nbo$2?o!', 'x = 3, y = 3, rule = B3/S23:T2,2\nbo$2bo$3o!']) {
      await tab.drop('bad.rle', text);
      await until(() => tab.text('message')).not.toBe('');
      await tab.press('#dismiss');
    }
    await tab.press('#redo');
    expect(await tab.command()).toContain('seed=7');
  });

  test('a change that is refused before the one before it is drawn takes back only itself', async () => {
    await open('light=flat');
    await tab.page.evaluate(() => {
      for (const [name, text] of Object.entries({ color: 'age', seed: '7', rule: 'S4/Bx' })) {
        const field = document.querySelector(`[name=${name}]`);
        field.value = text;
        field.dispatchEvent(new Event('change', { bubbles: true }));
      }
    });
    await until(() => tab.text('message')).toMatch(/^rule=S4\/Bx/);
    expect(await tab.command()).toMatch(/seed=7 .*color=age/);
  });

  test('orbit=1 orbits', async () => {
    shop.brane('n=6 light=flat yaw=10 orbit=1 out=orbit.html');
    await open('', 'orbit.html');
    expect(await tab.page.isChecked('[name=orbit]')).toBe(true);
    await tab.press('#play');
    await until(() => tab.text('command')).toMatch(/yaw=1[2-9]|yaw=[2-9]\d/);
  });

  test("a preset's own time= is not run ahead to, and a link's is", async () => {
    await open('preset=visitor&light=flat');
    expect(await tab.copiedLink()).not.toContain('time=');
    await open('light=flat&yaw=0..90&steps=10&seconds=2&time=1');
    expect(await tab.command()).toMatch(/steps=5 .*yaw=4[56]/);
  });

  test('the whole view says why it has no ghost', async () => {
    await open('n=6&view=whole');
    expect([await tab.page.isDisabled('#ghost'), await tab.text('no-ghost')]).toEqual([
      true,
      expect.stringMatching(/shows every cell/),
    ]);
  });

  test.each(['preset=qqqq', 'pattern=qqqq', 'qqqqqq=1', 'pattern=squid-4d%2Bqqqq'])(
    'the message for %s needs no terminal',
    async (link) => {
      await open(`light=flat&${link}`);
      await until(() => tab.text('message')).toContain('qqqq');
      expect(await tab.text('message')).not.toContain('brane ');
    },
  );

  test('a phone steps back with a button, and has its axes outside the picture', async () => {
    const phone = await newTab(PHONE);
    await phone.open(shop.path('plain.html'), 'light=flat&generation=3');
    await phone.page.tap('#back');
    await until(phone.generation).toBe(2);
    const [axes, picture] = await Promise.all(
      ['#axes', '#picture'].map((each) => phone.page.locator(each).boundingBox()),
    );
    expect(axes.y + axes.height).toBeLessThanOrEqual(picture.y);
  });
});
