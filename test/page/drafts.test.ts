import { expect, test } from 'vitest';
import { textsFrom } from '../../src/options/run.js';
import { Drafts } from '../../src/page/worker/drafts.js';
import { DRAWING, resolve } from '../../src/pipeline/resolve.js';
import { LiveView } from '../../src/pipeline/live-view.js';
import { Simulation } from '../../src/pipeline/world/simulation.js';

const REST = { budget: Infinity, isDragged: false };
const DRAG = { ...REST, budget: 35, isDragged: true };
const PLAY = { ...REST, budget: 100 };

/** Gives a function that draws a frame, in made-up time, and says how it was shown. */
function drawer(values) {
  const texts = textsFrom({ n: 8, light: 'soft', lens: 0, ...values });
  const { options, config } = resolve(DRAWING, [{ texts }], undefined, 1e9);
  const live = new LiveView(new Simulation(config));
  live.aim(options);
  const [frame, drafts] = [live.frame(), new Drafts()];
  return (request, litTime) => {
    const [quality] = drafts.choose(frame, request);
    if (quality === 'full') drafts.times.push(litTime);
    return quality;
  };
}

test.each([
  [{}, 200, 'flat'],
  [{}, 20, 'full'],
  [{ lens: 26 }, 200, 'half'],
  [{ turn: 30 }, 200, 'half'],
  [{ light: 'flat' }, 200, 'full'],
])('with %j and light that takes %i ms, a drag is %s and rest is full', (values, time, quality) => {
  const draw = drawer(values);
  expect([draw(REST, time), draw(DRAG, time), draw(REST, time)]).toEqual(['full', quality, 'full']);
});

test('a run stays flat, with no flicker, until it is slowed or a picture at rest is quick', () => {
  const draw = drawer({});
  const play = (length, time) => Array.from({ length }, () => draw(PLAY, time));
  expect(play(3, 300)).toEqual(['full', 'full', 'full']);
  expect(new Set(play(60, 300))).toEqual(new Set(['flat']));
  expect(draw({ ...PLAY, budget: 400 }, 300)).toBe('full');
  draw(REST, 50);
  expect(play(5, 50)).toEqual(Array(5).fill('full'));
});
