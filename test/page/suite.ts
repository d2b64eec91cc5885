import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { lacks } from '../helpers.js';
import { launch, openTab } from './chromium.js';

export const PHONE = { viewport: { width: 340, height: 700 }, hasTouch: true, isMobile: true };

/**
 * Tests that share one tab, and two pages in the workshop: one of `n=12`, and one with no options. Each fails if a page logs, throws,
 * prompts or uses the network. A tab from `newTab` lasts for one test.
 */
export function inChromium(name, shop, declare) {
  describe.skipIf(lacks('chromium'))(`${name}, in Chromium`, () => {
    let browser;
    const tab = {};
    const others = [];
    beforeAll(async () => {
      shop.brane('n=12 out=plain.html');
      shop.brane('out=empty.html');
      browser = await launch();
      Object.assign(tab, await openTab(browser));
    }, 120_000);
    afterAll(() => browser?.close(), 120_000);
    afterEach(async () => {
      const faults = [tab, ...others].flatMap((each) => each.faults.splice(0));
      for (const { page } of others.splice(0)) await page.close();
      expect(faults).toEqual([]);
    }, 120_000);
    declare({
      tab,
      open: (fragment, file = 'plain.html') => tab.open(shop.path(file), fragment),
      async newTab(options) {
        others.push(await openTab(browser, options));
        return others.at(-1);
      },
      /** Presses a button, and puts the file that it saves in the workshop. */
      async saved(button) {
        const file = await tab.saved(button);
        shop.write(file.name, file.bytes);
        return file.name;
      },
    });
  });
}
