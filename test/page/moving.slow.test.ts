/** What is drawn while the camera or the slice moves. */
import { expect, test } from 'vitest';
import { difference, until, workshop } from '../helpers.js';
import { loseContext, meter, movingAndResting, shows } from './moving.js';
import { inChromium } from './suite.js';

const shop = workshop();

inChromium('a moving picture', shop, ({ newTab }) => {
  test('WebGL draws it as the lit picture will be, and a camera move sends no cells again', async () => {
    const tab = await newTab();
    await tab.page.addInitScript(meter);
    await tab.open(shop.path('plain.html'), 'generation=9');
    const totals = () => tab.page.evaluate(() => window.totals);
    const [moving, resting] = await movingAndResting(tab, async () => {
      await tab.drag([0.5, 0.5], [0.45, 0.5]);
      await shows(tab, 'model');
      const before = await totals();
      await tab.drag([0.5, 0.5], [0.3, 0.6]);
      await tab.page.mouse.wheel(0, -120);
      await tab.drag([0.5, 0.5], [0.55, 0.5], 'middle');
      await until(() => tab.text('command')).toContain('aim=');
      await shows(tab, 'model');
      const after = await totals();
      expect(before.uploaded).toBeGreaterThan(0);
      expect(after.draws).toBeGreaterThan(before.draws);
      expect([after.posted, after.uploaded]).toEqual([before.posted, before.uploaded]);
      await tab.keys(']');
      await shows(tab, 'model');
      expect((await totals()).uploaded).toBeGreaterThan(after.uploaded);
    });
    expect(difference(moving, resting)).toBeLessThan(5);

    await tab.page.evaluate(loseContext);
    await movingAndResting(tab, async () => {
      await tab.drag([0.5, 0.5], [0.3, 0.5]);
      await tab.page.waitForSelector('#frame:not([data-shows=model])');
    });
    expect(tab.faults.splice(0).filter((fault) => !/CONTEXT_LOST/.test(fault))).toEqual([]);
  });

  test('a model that is too large for a texture is drawn by the worker', async () => {
    const tab = await newTab();
    await tab.page.addInitScript(() => {
      const { prototype } = WebGL2RenderingContext;
      const own = prototype.getParameter;
      prototype.getParameter = function (name) {
        return name === this.MAX_TEXTURE_SIZE ? 1 : own.call(this, name);
      };
    });
    await tab.page.addInitScript(meter);
    await tab.open(shop.path('plain.html'), 'init=noise&dens=0.5');
    await movingAndResting(tab, async () => {
      await tab.drag([0.5, 0.5], [0.3, 0.5]);
      await tab.page.waitForSelector('#frame[aria-busy=false] #picture[data-quality=draft]');
    });
    expect((await tab.page.evaluate(() => window.totals)).uploaded).toBe(0);
  });

  test('without WebGL2 the worker draws it, where the lit picture will be', async () => {
    const tab = await newTab();
    await tab.page.addInitScript(() => {
      const own = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === '2d' ? own.call(this, kind) : null;
      };
    });
    await tab.open(shop.path('plain.html'), 'n=24&cage=off&generation=9');
    const [moving, resting] = await movingAndResting(tab, async () => {
      await tab.page.mouse.move(150, 150);
      await tab.page.mouse.down();
      await tab.page.mouse.move(100, 175);
      await tab.page.mouse.up();
      await until(() => tab.text('command')).toContain('yaw=52 pitch=34');
      await tab.page.waitForSelector('#frame[aria-busy=false]:not([data-shows=model])');
    });
    /** Which pixels are far brighter than any backdrop. */
    const bright = (rgb) =>
      rgb
        .filter((_, i) => i % 3 === 0)
        .map((_, i) => Number(Math.max(...rgb.subarray(3 * i, 3 * i + 3)) > 70));
    expect(difference(bright(moving), bright(resting))).toBeLessThan(0.05);
    await tab.page.mouse.wheel(0, -240);
    await until(tab.link).toMatch(/yaw=52&pitch=34&zoom=1\.49/);
  });
});
