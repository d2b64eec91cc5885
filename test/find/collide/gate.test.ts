import { expect, test } from 'vitest';
import { cellsOf } from '../../../src/engine/cells/list.js';
import { Runner } from '../../../src/find/objects/runner.js';
import { loadBuiltIn } from '../../../src/io/built-in.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { gridOf, listOf, verdictOf } from '../hunt/grids.js';

const pattern = loadBuiltIn('gate-4d');
const { rule } = resolveRule({}, pattern);

test('the gate’s two streams destroy each other', () => {
  expect(verdictOf(gridOf(pattern), rule)).toMatchObject({ kind: 'oscillator', period: 10 });
});

test.each([0, 1])(
  'a gap in the stream along axis %i lets one ship of the other through',
  (axis) => {
    const runner = new Runner(4);
    runner.use(rule);
    const cells = cellsOf(runner.advance(gridOf(pattern), 30));
    const rest = cells.filter((cell) => cell[axis] < 22 || cell[axis] > 30);
    const { ash } = verdictOf(listOf(rest, 4), rule);
    expect(ash.filter(({ kind }) => kind === 'spaceship')).toMatchObject([{ count: 1 }]);
    const reach = runner.advance(listOf(rest, 4), 100).size;
    expect([reach[axis] < 50, reach[1 - axis] > 100]).toEqual([true, true]);
  },
);
