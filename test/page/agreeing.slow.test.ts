/** Stopped in mid-play, the screen, the link and the command give one picture. */
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { PRESETS } from '../../src/options/presets.js';
import { difference, until, workshop } from '../helpers.js';
import { inChromium } from './suite.js';

const shop = workshop();
const SMALL = '#frame { width: 120px !important; height: 96px !important }';

inChromium('one picture', shop, ({ tab, open }) => {
  const screen = async () => {
    await tab.rest();
    const address = await tab.page.$eval('#picture', (canvas) => canvas.toDataURL());
    return PNG.sync.read(Buffer.from(address.split(',')[1], 'base64')).data;
  };
  beforeAll(async () => {
    shop.write('small.html', shop.read('empty.html').replace('</style>', `${SMALL}</style>`));
    // A picture at rest owes nothing to WebGL, which is very slow in software.
    await tab.page.addInitScript(() => delete window.WebGL2RenderingContext);
  });
  async function start(link) {
    await tab.page.goto('about:blank');
    await open(link, 'small.html');
  }
  /** Plays until so many more pictures have been drawn. */
  async function play(pictures = 3) {
    await tab.press('#play');
    for (let i = 0; i < pictures; i++) {
      const before = await tab.copiedLink();
      await until(tab.copiedLink).not.toBe(before);
    }
    if ((await tab.page.getAttribute('#play', 'aria-label')) === 'Pause') await tab.press('#play');
  }
  async function expectOnePicture() {
    const shown = await screen();
    const [link, command] = [await tab.copiedLink(), await tab.copiedCommand()];
    expect(new Set(shown).size, 'the picture has something in it').toBeGreaterThan(4);
    shop.brane([...command.replaceAll("'", '').split(' ').slice(1), 'threads=1']);
    // Two versions of V8 may differ in the last bit of a sine.
    const drawn = PNG.sync.read(shop.bytes('brane.png')).data;
    expect(difference(shown, drawn), command.slice(0, 400)).toBeLessThan(0.02);
    await start(link);
    expect(difference(shown, await screen()), link).toBeLessThan(0.02);
    expect(await tab.copiedLink()).toBe(link);
  }

  test.each([...PRESETS.keys()])('for preset=%s', async (name) => {
    await start(`preset=${name}&time=0.4`);
    await play(1);
    await expectOnePicture();
  });

  const BALL = 'init=ball&radius=3&dens=0.4&n=20&rule=S15-24/B12-16';
  const keys =
    (...all) =>
    () =>
      tab.keys(...all);
  async function draw() {
    await play();
    await tab.rest();
    await tab.drag([0.3, 0.3], [0.6, 0.35]);
    await play();
  }
  async function tune() {
    await tab.press('#play');
    await until(tab.generation).toBeGreaterThan(1);
    await tab.page.$eval('#growths input', (field) => {
      field.stepUp(4);
      field.dispatchEvent(new Event('input', { bubbles: true }));
    });
    await tab.press('#play');
    await play(2);
    expect(await tab.copiedLink()).toMatch(/growth=[1-9]/);
  }
  test.each([
    ['pattern=4d-c4-diagonal&fps=20', () => play(8)],
    ['pattern=4d-c4-diagonal&fps=20&view=whole&turn=20', play],
    ['pattern=4d-c4-diagonal&fps=20&turn=on&surface=beads', play],
    ['pattern=4d-c4-diagonal&k=2&view=both&color=age&fps=20', play],
    ['pattern=gun-4d&warmup=20&zoom=1.3&ghost=0.5', play],
    ['pattern=glider&light=flat&fps=20', play],
    ['pattern=glider&rule=S23/B3/C5&light=flat&zoom=fit', play],
    ['pattern=r-pentomino&k=1&light=flat&fps=30', () => play(12)],
    ['pattern=r-pentomino&k=1&fps=30', () => play(6).then(keys(']'))],
    ['pattern=r-pentomino&axes=xyt&steps=30', play],
    ['d=2&n=16&color=age', draw],
    ['pattern=r-pentomino&color=age', draw],
    ['n=10&color=age&orbit=1&generation=9', () => play().then(keys(']'))],
    [`${BALL}&zoom=fit&generation=6`, keys(']', ']', ']', ']')],
    [`${BALL}&zoom=fit&steps=8&loop=bounce&generation=8`, keys('b', 'b', 'b', 'b', 'b')],
    ['pattern=squid-4d:1,0,0,1', play],
    ['pattern=swimmer-3d', tune],
  ])('at %s', async (link, move) => {
    await start(link);
    await move();
    await expectOnePicture();
  });
});
