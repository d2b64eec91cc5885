/** A link into a release's page opens the same cells, and the same flat picture, in today's. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAIN, fixture, lacks, workshop } from '../helpers.js';
import { launch, openTab } from './chromium.js';
import { observeLink, openPage } from './links.js';

const records = ['d0f74db', '1af81fd'].flatMap((commit) =>
  Object.entries(JSON.parse(readFileSync(fixture('release', `${commit}-links.json`), 'utf8'))),
);

describe.skipIf(lacks('chromium'))('the links of each release', () => {
  let browser;
  let tab;
  beforeAll(async () => {
    browser = await launch();
    tab = await openTab(browser);
  }, 120_000);
  afterAll(() => browser?.close(), 120_000);

  describe.each(records)('in a page of %s', (options, links) => {
    const path = workshop().path('page.html');
    beforeAll(() => openPage(tab, MAIN, options, path), 120_000);

    test.each(Object.entries(links))('#%s', async (link, expected) => {
      expect(await observeLink(tab, path, link)).toEqual(expected);
      expect(tab.faults.splice(0)).toEqual([]);
    });
  });
});
