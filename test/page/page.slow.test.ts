/** The viewer in Chromium, from a file, as the command writes it. */
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { until, workshop } from '../helpers.js';
import { inChromium, PHONE } from './suite.js';

const shop = workshop();
const GLIDER = 'x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n';
const MARKUP = "</script><img src=x onerror=alert(1)> $& $'";

test('a page is small, and writing one runs no generations', () => {
  const { stderr } = shop.brane('n=8 steps=1000000000 out=long.html');
  expect(stderr).toContain('wrote long.html');
  expect(shop.bytes('long.html').length).toBeLessThan(650_000);
});

inChromium('the page', shop, ({ tab, open, saved, newTab }) => {
  const address = (file, link = '') => `${pathToFileURL(shop.path(file))}#${link}`;

  test('a link opens paused at its generation, with the cells that the command has', async () => {
    await open('rule=S9-15/B13&init=noise&dens=0.12&light=flat&generation=23');
    const row = shop
      .rows('run n=12 rule=S9-15/B13 init=noise dens=0.12 steps=23 save=own.rle')
      .at(-1);
    expect(row.population).toBeGreaterThan(0);
    expect([
      await tab.generation(),
      await tab.count('population'),
      await tab.count('visible'),
    ]).toEqual([23, row.population, row.visible]);
    expect(await tab.page.getAttribute('#play', 'aria-label')).toBe('Play');
    expect([await tab.text('share'), await tab.text('legend')]).toEqual(['67.5%', 'xyzw hidden']);
    expect(shop.read(await saved('#save-pattern'))).toBe(shop.read('own.rle'));
  });

  test('it plays as far as steps, pauses, steps and restarts', async () => {
    await open('steps=5&fps=60&light=flat');
    expect(await tab.generation()).toBe(0);
    await tab.press('#play');
    await until(tab.link).toContain('generation=5');
    await tab.press('#play');
    await until(tab.generation).toBeGreaterThan(8);
    await tab.press('#play');
    await tab.rest();
    const paused = await tab.generation();
    await tab.press('#step');
    await until(tab.link).toContain(`generation=${paused + 1}`);
    await tab.press('#restart');
    await until(tab.generation).toBe(0);
  });

  test('each control sets its option, and only a change of world starts again', async () => {
    await open('generation=4');
    await tab.set('#slices input', '3');
    await tab.set('#turn', '45');
    await tab.set('[name=color]', 'radius');
    await tab.press('[name=view][value=both]');
    await tab.press('[name=palette][value=ice]');
    expect(await tab.command()).toMatch(
      /n=12 slice=3 turn=45 steps=4 .*view=both color=radius palette=ice/,
    );
    expect(await tab.page.isDisabled('[name=view][value=context]')).toBe(true);
    await tab.set('[name=seed]', '7');
    await tab.set('[name=n]', '6');
    await tab.set('[name=rule]', 'S3/B3');
    expect(await tab.command()).toMatch(/n=6 rule=S3\/B3 seed=7 slice=3 turn=45 steps=0/);
    await tab.set('[name=d]', '5');
    await tab.set('#more', 'n=5 dens=0.5');
    expect(await tab.command()).toMatch(/d=5 n=5 rule=S3\/B3 seed=7 dens=0.5/);
    expect(await tab.page.locator('#slices input').count()).toBe(2);
    await tab.set('#turn', '0');
    await tab.pick('4d-c4-diagonal');
    await tab.set('#generation', '400');
    expect([await tab.population(), await tab.count('visible')]).toEqual([20, 10]);
    expect(await tab.generation()).toBe(400);
    const { PRESETS } = await import('../../src/options/presets.js');
    const [name, { options }] = [...PRESETS].find(([, each]) => each.options.includes('rule='));
    await tab.set('#preset', name);
    await until(tab.link).toContain(/rule=\S+/.exec(options)[0]);
  });

  test.each([
    ['preset=gyre&light=flat', 'turn='],
    ['preset=medusa&k=2', 'orbit='],
  ])("at %s the preset's %s gives way, as in the command", async (fragment, name) => {
    await open(`${fragment}&n=16&warmup=1`);
    expect(await tab.text('message')).toBe('');
    expect(await tab.command()).toContain(fragment.split('&')[1]);
    expect(await tab.command()).not.toContain(name);
  });

  test('going back to a k gives the same picture, and all can be reset', async () => {
    await open('axes=yzw&slice=2&color=hidden&rule=S3/B3&generation=1');
    const before = (await tab.command()).split(' ').sort();
    await tab.press('[name=k][value="2"]');
    expect(await tab.command()).not.toContain('axes=');
    await tab.press('[name=k][value="3"]');
    expect((await tab.command()).split(' ').sort()).toEqual(before);
    await tab.set('[name=n]', '4');
    await tab.press('#reset');
    expect((await tab.command()).split(' ').sort()).toEqual(before);
  });

  test('cells are toggled by pointer and by keyboard, and the link keeps them', async () => {
    await open('d=2&n=9&dens=0&light=flat');
    const { x, y, width, height } = await tab.page.locator('#picture').boundingBox();
    await tab.page.mouse.click(x + width / 2, y + height / 2);
    for (const key of ['ArrowLeft', 'Enter', 'ArrowRight', 'ArrowRight', 'Enter', 'n'])
      await tab.page.keyboard.press(key);
    await until(tab.link).toBe('#light=flat&n=9&d=2&dens=0&toggle=0:4,4;0:3,4;0:5,4&generation=1');
    await tab.page.reload();
    await tab.rest();
    expect(shop.read(await saved('#save-pattern'))).toMatch(/\no\$o\$o!/);
  });

  test("bad input gets the command's message, as text, and the page lives on", async () => {
    await open('light=flat&generation=2');
    const before = await tab.command();
    const refusal = (...args) => shop.attempt([...args, 'out=no.png']).stderr.slice(7, -1);
    await tab.set('[name=rule]', MARKUP);
    await until(() => tab.text('message')).toBe(refusal(`rule=${MARKUP}`));
    shop.write('bad.rle', 'x = 3, y = 3\nbo$2?o!');
    await tab.drop('bad.rle', shop.bytes('bad.rle'));
    await until(() => tab.text('message')).toBe(refusal('pattern=bad.rle'));
    expect(await tab.command()).toBe(before);
    for (const [fragment, message] of [
      ['n=9999', /needs .* of memory/],
      ['generation=soon', /^generation=soon: expected a whole number/],
      ['colour=age', /did you mean color=/],
      ['toggle=0:99,0', /is not a cell/],
      ['pattern=glidr', /did you mean glider/],
    ]) {
      await open(`light=flat&${fragment}`);
      await until(() => tab.text('message')).toMatch(message);
    }
    await tab.page.reload();
    await tab.rest();
    expect([await tab.text('message'), await tab.command()]).toEqual([
      expect.stringMatching(/did you mean glider/),
      expect.stringMatching(/^brane n=12 /),
    ]);
    await tab.drop('g.rle.gz', gzipSync(GLIDER));
    await until(() => tab.count('population')).toBe(5);
    expect(await tab.page.isHidden('#error')).toBe(true);
  });

  test('a pattern from stdin is in the page, whatever its comments say', async () => {
    shop.brane('pattern=- light=flat warmup=8 out=piped.html', {
      input: gzipSync(`#C ${MARKUP} <!--\n${GLIDER}`),
    });
    await open('', 'piped.html');
    expect([await tab.generation(), await tab.count('population')]).toEqual([8, 5]);
  });

  test('a large grid leaves the controls free, and gives way to another world', async () => {
    await open('light=flat');
    await tab.page.goto(address('plain.html', 'light=flat&n=100&init=noise&generation=1000000'));
    await tab.page.waitForSelector('#frame[aria-busy=true]');
    await tab.set('[name=n]', '5');
    expect(await tab.command()).toMatch(/^brane n=5 .*steps=0/);
  });

  test('on a phone it plays by itself, fits the width, and zooms and pans with two fingers', async () => {
    const phone = await newTab({ ...PHONE, reducedMotion: 'no-preference' });
    await phone.page.goto(address('plain.html', 'light=flat'));
    await until(phone.generation).toBeGreaterThan(1);
    expect(await phone.page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    const device = await phone.page.context().newCDPSession(phone.page);
    const touch = (type, apart, y) =>
      device.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: [170 - apart, 170 + apart].map((x) => ({ x, y })),
      });
    await touch('touchStart', 30, 200);
    await touch('touchMove', 60, 200);
    await until(phone.link).toBe('#light=flat&zoom=2');
    await touch('touchMove', 60, 300);
    await until(phone.link).toContain('aim=');
  });
});
