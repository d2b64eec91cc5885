/** Finding a creature in the list, aiming it, and playing with its rule. */
import { expect, test } from 'vitest';
import { until, workshop } from '../helpers.js';
import { inChromium } from './suite.js';

const shop = workshop();

inChromium('creatures', shop, ({ tab, open, saved }) => {
  const texts = (selector) => tab.page.locator(selector).allTextContents();
  const slide = (id, index, to) => tab.set(`#${id} label:nth-child(${index + 1}) input`, to);
  const massAt = (args) => shop.rows(`run ${args} threads=1`).at(-1).mass;

  test('the list is grouped by dimension and kind, and is narrowed by each word', async () => {
    await open('light=flat');
    await tab.press('#ship');
    expect((await texts('#found h2')).join()).toMatch(
      /^To start with.*2D oscillators.*4D creatures.*4D guns/,
    );
    expect((await texts('#found b')).length).toBeGreaterThan(260);
    await tab.page.fill('#search', 'oscillator 2D period 3');
    expect(await texts('#found b')).toContain('pulsar');
    expect(await texts('#found h2')).toEqual([expect.stringMatching(/^2D oscillators/)]);
    await tab.page.fill('#search', 'pulsar');
    await tab.keys('ArrowDown', 'Enter');
    await until(tab.link).toContain('pattern=pulsar');
  });

  test('one is aimed, another is set on its path, and the link has both', async () => {
    await open('light=flat');
    await tab.pick('squid-4d');
    await until(() => tab.text('amount')).toBe('Mass');
    const one = await tab.population();
    await slide('course', 3, '0.75');
    await tab.press('#add-creature');
    const pattern = 'squid-4d:1,0,0,0.75+squid-4d:-1,0,0,-0.75:32,0,0,24';
    expect(await tab.command()).toContain(`pattern=${pattern} `);
    await open(await tab.copiedLink());
    expect((await tab.population()) / one).toBeCloseTo(2, 1);
    await tab.press('#remove-creature');
    expect(await tab.command()).toContain('pattern=squid-4d:1,0,0,0.75 ');
  });

  test('s acts on the running creature from that generation on, and undo takes it back', async () => {
    await open('n=&pattern=swimmer-3d&light=flat&generation=5');
    const before = await tab.population();
    shop.write('then.json', shop.read(await saved('#save-pattern')));
    await slide(
      'growths',
      1,
      await tab.page.getAttribute('#growths label:nth-child(2) input', 'min'),
    );
    expect([await tab.population(), await tab.generation()]).toEqual([before, 5]);
    const rule = await tab.page.inputValue('[name=rule]');
    await tab.set('#generation', '15');
    const [tuned, plain] = [`rule=${rule} `, ''].map((each) =>
      massAt(`pattern=then.json ${each}steps=10`),
    );
    expect(Math.abs(tuned - plain)).toBeGreaterThan(5);
    expect(await tab.population()).toBe(Math.round(tuned));
    await tab.press('#undo');
    await tab.set('#generation', '15');
    expect(await tab.population()).toBe(Math.round(plain));
  });

  test('a file of several species lists them', async () => {
    const species = (name, cells) => ({
      name,
      params: { R: 5, T: 10, b: '1', m: 0.2, s: 0.03 },
      cells,
    });
    await open('light=flat');
    await tab.drop(
      'zoo.json',
      JSON.stringify([species('Small', '2o!'), species('Large', '3o$3o!')]),
    );
    await tab.page.click('#found button:has-text("Large")');
    await until(() => tab.count('population')).toBe(6);
  });
});
