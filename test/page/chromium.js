/** Drives the viewer in Chromium, from a file. */
/* global document, location, history, navigator, addEventListener, DataTransfer, DragEvent, Event, File */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import which from 'which';

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Chromium drops a page's downloads past ten in a second. */
const DOWNLOAD_GAP_MS = 125;

export function launch() {
  return chromium.launch({
    executablePath: which.sync('chromium'),
    args: ['--disable-gpu', ...OFFLINE],
  });
}

/** Runs in the page, and ends once the page has heard of the new fragment. */
function follow(fragment) {
  history.replaceState(null, '', '#elsewhere');
  location.hash = fragment;
  return new Promise((resolve) => addEventListener('hashchange', () => resolve(), { once: true }));
}

/** One tab. `faults` gathers what a page must never do: log, throw, prompt or use the network. */
export async function openTab(browser, options = {}) {
  const page = await browser.newPage({
    reducedMotion: 'reduce',
    viewport: { width: 642, height: 502 },
    ...options,
  });
  page.setDefaultTimeout(100_000);
  const faults = [];
  let nextDownload;
  // With no GPU, Chromium remarks on how it copies a WebGL canvas to the screen.
  page.on('console', (each) => each.text().includes('GPU stall') || faults.push(each.text()));
  page.on('pageerror', (error) => faults.push(error));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (each) => /^(file|blob|data):/.test(each.url()) || faults.push(each.url()));

  const tab = {
    page,
    faults,
    /** Waits for the finished picture of all that has been asked for. */
    async rest() {
      const idle = '#frame[aria-busy=false]';
      const finished = `${idle} #picture[data-quality=full], ${idle}:not([data-shows]) #error:not([hidden])`;
      const found = await page.waitForSelector(finished, { state: 'attached' });
      const failure = await found.textContent();
      if (failure) throw new Error(`the page has no picture: ${failure.trim()}`);
    },
    /** Within one file this only changes the fragment, as a pasted link does. */
    async open(path, fragment = '') {
      const { href } = pathToFileURL(path);
      if (page.url().split('#')[0] === href) await page.evaluate(follow, `#${fragment}`);
      else await page.goto(`${href}#${fragment}`);
      await tab.rest();
    },
    text: (id) => page.textContent(`#${id}`),
    count: async (id) => Number((await tab.text(id)).replaceAll(',', '')),
    generation: async () => Number(await page.inputValue('#generation')),
    link: () => page.evaluate(() => location.hash),
    command: async () => (await tab.rest(), tab.text('command')),
    /** Playwright's own actions wait for several frames each, so most are made in the page. */
    press: (selector) => page.$eval(selector, (button) => button.click()),
    set: (selector, value) =>
      page.$eval(
        selector,
        (field, given) => {
          field.value = given;
          for (const type of ['input', 'change'])
            field.dispatchEvent(new Event(type, { bubbles: true }));
        },
        value,
      ),
    /** Presses a button, and gives the name and the bytes of the file that it saves. */
    async saved(button) {
      await nextDownload;
      const [download] = await Promise.all([page.waitForEvent('download'), tab.press(button)]);
      nextDownload = setTimeout(DOWNLOAD_GAP_MS);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
    /** A point of the picture, by the shares of its width and height. */
    async at(across, down) {
      const { x, y, width, height } = await page.locator('#frame').boundingBox();
      return [x + across * width, y + down * height];
    },
    /** One quick move of the mouse, between two such points. */
    async drag(from, to, button = 'left') {
      await page.mouse.move(...(await tab.at(...from)));
      await page.mouse.down({ button });
      await page.mouse.move(...(await tab.at(...to)));
      await page.mouse.up({ button });
    },
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    population: async () => (await tab.rest(), tab.count('population')),
    /** What a button puts on the clipboard. */
    copied: (selector) =>
      page.$eval(selector, (button) => {
        let copied;
        navigator.clipboard.writeText = async (text) => (copied = text);
        button.click();
        return copied;
      }),
    copiedLink: async () => (await tab.copied('#copy-link')).split('#')[1],
    copiedCommand: async () => (await tab.rest(), tab.copied('#copy-command')),
    /** Chooses a built-in pattern from the list. */
    async pick(name) {
      await tab.press('#ship');
      await tab.set('#search', name);
      await page.press('#search', 'Enter');
    },
    drop: (name, bytes) =>
      page.evaluate(
        ([called, held]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(held)], called));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        },
        [name, [...Buffer.from(bytes)]],
      ),
  };
  return tab;
}
