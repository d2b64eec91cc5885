/** The viewer in Chromium, from a file, as the command writes it. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import which from 'which';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { ENV, ROOT, difference, lacks, readImage, until, workshop } from '../helpers.js';

const shop = workshop();
const GLIDER = 'x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n';
const MARKUP = "</script><img src=x onerror=alert(1)> $& $'";

test('a page is small, and writing one runs no generations', () => {
  const { stderr } = shop.brane('n=8 steps=1000000000 out=long.html');
  expect(stderr).toContain('wrote long.html');
  expect(shop.bytes('long.html').length).toBeLessThan(400_000);
});

describe.skipIf(lacks('chromium'))('in Chromium', () => {
  let browser;
  let page;
  const faults = [];

  async function newPage(options) {
    const made = await browser.newPage({ reducedMotion: 'reduce', ...options });
    made.on('console', (message) => faults.push(message.text()));
    made.on('pageerror', (error) => faults.push(error));
    made.on('dialog', (dialog) => faults.push(dialog.message()));
    made.on('request', (each) => /^(file|blob|data):/.test(each.url()) || faults.push(each.url()));
    return made;
  }

  const rest = () =>
    page.waitForSelector('#frame[aria-busy=false] #picture[data-quality=full]', {
      state: 'attached',
    });
  const address = (file, link = '') => `${pathToFileURL(shop.path(file))}#${link}`;
  const text = (id) => page.textContent(`#${id}`);
  const count = async (id) => Number((await text(id)).replaceAll(',', ''));
  const generation = async () => Number(await page.inputValue('#generation'));
  const link = () => page.evaluate(() => location.hash);
  const command = async () => (await rest(), text('command'));
  /** Within one file this only changes the fragment, as a pasted link does. */
  async function open(fragment, file = 'plain.html') {
    await page.goto(address(file, fragment));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await rest();
  }
  /** Playwright's own actions wait for several frames each, so most are made in the page. */
  const press = (selector) => page.$eval(selector, (button) => button.click());
  const set = (selector, value) =>
    page.$eval(
      selector,
      (field, given) => {
        field.value = given;
        for (const type of ['input', 'change'])
          field.dispatchEvent(new Event(type, { bubbles: true }));
      },
      value,
    );
  async function saved(button) {
    const [download] = await Promise.all([page.waitForEvent('download'), press(button)]);
    await download.saveAs(shop.path(download.suggestedFilename()));
    return download.suggestedFilename();
  }
  const drop = (name, bytes) =>
    page.evaluate(
      ([called, held]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(held)], called));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      [name, [...Buffer.from(bytes)]],
    );

  beforeAll(async () => {
    shop.brane('n=12 out=plain.html');
    browser = await chromium.launch({
      executablePath: which.sync('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    });
    page = await newPage({ viewport: { width: 642, height: 502 } });
  }, 120_000);
  afterAll(() => browser?.close(), 120_000);
  afterEach(() => expect(faults.splice(0)).toEqual([]));

  test('a link opens paused at its generation, with the cells that the command has', async () => {
    await open('rule=S9-15/B13&init=noise&dens=0.12&light=flat&generation=23');
    const row = shop
      .rows('run n=12 rule=S9-15/B13 init=noise dens=0.12 steps=23 save=own.rle')
      .at(-1);
    expect(row.population).toBeGreaterThan(0);
    expect([await generation(), await count('population'), await count('visible')]).toEqual([
      23,
      row.population,
      row.visible,
    ]);
    expect(await page.getAttribute('#play', 'aria-label')).toBe('Play');
    expect([await text('share'), await text('legend')]).toEqual(['67.5%', 'xyzw hidden']);
    expect(shop.read(await saved('#save-pattern'))).toBe(shop.read('own.rle'));
  });

  test.each([
    'color=age&slice=2&yaw=50&zoom=1.5&generation=20',
    'init=ball&radius=2&dens=0.3&n=24&turn=30&color=hidden&generation=3',
    'k=1&light=flat&generation=40',
  ])('at %s, the command that is shown draws the same picture', async (fragment) => {
    await open(fragment);
    shop.brane((await command()).replace('brane ', ''));
    const [ours, theirs] = [await saved('#save-picture'), 'brane.png'].map((name) =>
      readImage(shop.path(name)),
    );
    expect(ours.rgb.length).toBe(theirs.rgb.length);
    // Two versions of V8 may differ in the last bit of a sine.
    expect(difference(ours.rgb, theirs.rgb)).toBeLessThan(0.01);
  });

  test('it plays as far as steps, pauses, steps and restarts', async () => {
    await open('steps=5&fps=60&light=flat');
    expect(await generation()).toBe(0);
    await press('#play');
    await until(link).toContain('generation=5');
    await press('#play');
    await until(generation).toBeGreaterThan(8);
    await press('#play');
    await rest();
    const paused = await generation();
    await press('#step');
    await until(link).toContain(`generation=${paused + 1}`);
    await press('#restart');
    await until(generation).toBe(0);
  });

  test('each control sets its option, and only a change of world starts again', async () => {
    await open('generation=4');
    await set('#slices input', '3');
    await set('#turn', '45');
    await set('[name=color]', 'radius');
    await press('[name=view][value=both]');
    await press('[name=palette][value=ice]');
    expect(await command()).toMatch(
      /n=12 slice=3 turn=45 color=radius view=both palette=ice .*steps=4/,
    );
    expect(await page.isDisabled('[name=view][value=context]')).toBe(true);
    await set('[name=seed]', '7');
    await set('[name=n]', '6');
    await set('[name=rule]', 'S3/B3');
    expect(await command()).toMatch(/n=6 turn=45 .* seed=7 rule=S3\/B3 .*steps=0/);
    await set('[name=d]', '5');
    await set('#more', 'n=5 dens=0.5');
    expect(await command()).toMatch(/rule=S3\/B3 d=5 n=5 dens=0.5/);
    expect(await page.locator('#slices input').count()).toBe(2);
    await set('#ship', '4d-c4-diagonal');
    await set('#generation', '400');
    await until(generation).toBe(400);
    expect([await count('population'), await count('visible')]).toEqual([20, 10]);
    const { PRESETS } = await import('../../src/options/presets.js');
    const [[name, { options }]] = PRESETS;
    await set('#preset', name);
    await until(link).toContain(/rule=\S+/.exec(options)[0]);
  });

  test('going back to a k gives the same picture, and all can be reset', async () => {
    await open('axes=yzw&slice=2&color=hidden&rule=S3/B3&generation=1');
    const before = (await command()).split(' ').sort();
    await press('[name=k][value="2"]');
    expect(await command()).not.toContain('axes=');
    await press('[name=k][value="3"]');
    expect((await command()).split(' ').sort()).toEqual(before);
    await set('[name=n]', '4');
    await press('#reset');
    expect((await command()).split(' ').sort()).toEqual(before);
  });

  test('a drag orbits with a draft that lies where the lit picture will, and the wheel zooms', async () => {
    await open('n=40&cage=off&generation=9');
    /** The box round the pixels that are far brighter than any backdrop. */
    await page.evaluate(() => {
      const canvas = document.querySelector('#picture');
      const context = canvas.getContext('2d');
      const put = context.putImageData.bind(context);
      window.boxes = [];
      context.putImageData = (image, ...at) => {
        const box = [Infinity, Infinity, 0, 0];
        for (let i = 0; i < image.data.length; i += 4) {
          if (Math.max(...image.data.subarray(i, i + 3)) < 110) continue;
          const [x, y] = [(i / 4) % image.width, Math.floor(i / 4 / image.width)];
          box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), y);
        }
        window.boxes.push(box);
        put(image, ...at);
      };
    });
    await page.mouse.move(150, 150);
    await page.mouse.down();
    await page.mouse.move(100, 175);
    await page.mouse.up();
    expect(await command()).toContain('yaw=52 pitch=34');
    const boxes = await page.evaluate(() => window.boxes.splice(0));
    expect(difference(boxes[0], boxes.at(-1))).toBeLessThan(6);
    await page.mouse.wheel(0, -240);
    await until(link).toMatch(/yaw=52&pitch=34&zoom=1\.49/);
  });

  test('cells are toggled by pointer and by keyboard, and the link keeps them', async () => {
    await open('d=2&n=9&dens=0&light=flat');
    const { x, y, width, height } = await page.locator('#picture').boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    for (const key of ['ArrowLeft', 'Enter', 'ArrowRight', 'ArrowRight', 'Enter', 'n'])
      await page.keyboard.press(key);
    await until(link).toBe('#n=9&d=2&dens=0&light=flat&toggle=0:4,4;0:3,4;0:5,4&generation=1');
    await page.reload();
    await rest();
    expect(shop.read(await saved('#save-pattern'))).toMatch(/\no\$o\$o!/);
  });

  test("bad input gets the command's message, as text, and the page lives on", async () => {
    await open('light=flat&generation=2');
    const before = await command();
    const refusal = (...args) => shop.attempt([...args, 'out=no.png']).stderr.slice(7, -1);
    await set('[name=rule]', MARKUP);
    await until(() => text('message')).toBe(refusal(`rule=${MARKUP}`));
    shop.write('bad.rle', 'x = 3, y = 3\nbo$2?o!');
    await drop('bad.rle', shop.bytes('bad.rle'));
    await until(() => text('message')).toBe(refusal('pattern=bad.rle'));
    expect(await command()).toBe(before);
    for (const [fragment, message] of [
      ['n=9999', /needs .* of memory/],
      ['generation=soon', /^generation=soon: expected a whole number/],
      ['colour=age', /did you mean color=/],
      ['toggle=0:99,0', /is not a cell/],
      ['pattern=glidr', /did you mean glider/],
    ]) {
      await open(`light=flat&${fragment}`);
      await until(() => text('message')).toMatch(message);
    }
    await page.reload();
    await rest();
    expect([await text('message'), await command()]).toEqual([
      expect.stringMatching(/did you mean glider/),
      expect.stringMatching(/^brane n=12 /),
    ]);
    await drop('g.rle.gz', gzipSync(GLIDER));
    await until(() => count('population')).toBe(5);
    expect(await page.isHidden('#error')).toBe(true);
  });

  test('a pattern from stdin is in the page, whatever its comments say', async () => {
    shop.brane('pattern=- light=flat warmup=8 out=piped.html', {
      input: gzipSync(`#C ${MARKUP} <!--\n${GLIDER}`),
    });
    await open('', 'piped.html');
    expect([await generation(), await count('population')]).toEqual([8, 5]);
  });

  test('a large grid leaves the controls free, and gives way to another world', async () => {
    await open('light=flat');
    await page.goto(address('plain.html', 'light=flat&n=100&init=noise&generation=1000000'));
    await page.waitForSelector('#frame[aria-busy=true]');
    await set('[name=n]', '5');
    expect(await command()).toMatch(/^brane n=5 .*steps=0/);
  });

  test('on a phone it plays by itself, fits the width, and zooms with a pinch', async () => {
    const desktop = page;
    const viewport = { width: 340, height: 600 };
    page = await newPage({
      viewport,
      hasTouch: true,
      isMobile: true,
      reducedMotion: 'no-preference',
    });
    await page.goto(address('plain.html', 'light=flat'));
    await until(generation).toBeGreaterThan(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    const device = await page.context().newCDPSession(page);
    for (const [type, apart] of [
      ['touchStart', 30],
      ['touchMove', 60],
    ]) {
      const touchPoints = [170 - apart, 170 + apart].map((x) => ({ x, y: 200 }));
      await device.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await until(link).toBe('#light=flat&zoom=2');
    await page.close();
    page = desktop;
  });

  test('the site has the lesson with its pictures, and each of its steps opens in the viewer', async () => {
    const built = spawnSync(
      process.execPath,
      [join(ROOT, 'dist/tasks/site.js'), shop.path('site')],
      {
        env: ENV,
      },
    );
    expect(built.status, String(built.stderr)).toBe(0);
    await page.goto(address('site/index.html'));
    const sources = await page.$$eval('img', (all) => all.map((each) => each.getAttribute('src')));
    expect(sources.filter((source) => !existsSync(shop.path('site', source)))).toEqual([]);
    const links = await page.$$eval('a', (all) => all.map((each) => each.getAttribute('href')));
    expect(links.filter((each) => !each.startsWith('viewer.html'))).toEqual([]);
    const steps = new Set(links.filter((each) => each.includes('#')));
    const lesson = readFileSync(join(ROOT, 'docs/hidden-dimension.md'), 'utf8');
    expect(steps.size).toBeGreaterThanOrEqual(lesson.match(/```sh/g).length);
    for (const step of steps) {
      const light = step.includes('turn=') ? '' : '&light=flat';
      await open(step.split('#')[1] + light, 'site/viewer.html');
      expect([step, await text('message')]).toEqual([step, '']);
    }
  });
});
