/** Each look, as WebGL draws it, beside the lit picture that takes its place. */
import { expect, test } from 'vitest';
import { difference, workshop } from '../helpers.js';
import { movingAndResting, shows } from './moving.js';
import { inChromium } from './suite.js';

const BALL = 'n=16&rule=S36-80/B39-80&init=ball&radius=6&dens=0.45&color=radius&generation=3';

inChromium('the looks', workshop(), ({ tab, open }) => {
  test.each([
    ['lens=40&cut=octant&palette=porcelain', '100'],
    ['surface=beads&glow=0.4', '30'],
    ['surface=smooth&floor=off', '30'],
    ['ghost=0.8&plane=xw,yz', '30'],
    ['view=whole&cage=on', '40'],
    ['view=both&edges=open', '20'],
    ['surface=volume&lens=30', '30'],
  ])('with %s, turned to %s°', async (link, degrees) => {
    await open(`${BALL}&${link}`);
    const [moving, resting] = await movingAndResting(tab, async () => {
      await tab.set('#turn', degrees);
      await shows(tab, 'model');
    });
    expect(difference(moving, resting)).toBeGreaterThan(0);
    expect(difference(moving, resting)).toBeLessThan(6);
  });

  test.each(['ghost=0.8', 'view=whole', 'palette=porcelain'])(
    'a creature with %s',
    async (link) => {
      await open(`n=&pattern=squid-4d&${link}`);
      const [moving, resting] = await movingAndResting(tab, async () => {
        await tab.set('#turn', '20');
        await shows(tab, 'model');
      });
      const background = resting.map((_, i) => resting[3 * 1000 + (i % 3)]);
      expect(difference(moving, resting)).toBeGreaterThan(0);
      expect(difference(moving, resting)).toBeLessThan(0.25 * difference(background, resting));
    },
  );
});
