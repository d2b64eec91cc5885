import { InputError } from '../../engine/error.js';
import { formatRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { checkUnbounded, identify } from '../../hunt/identify.js';
import { canStep, populationOf, sparseGridOf, type Cell } from '../../hunt/sparse-grid.js';
import { loadPattern } from '../../io/pattern-files.js';
import { IDENTIFY } from '../../options/hunt.js';
import { settle, type Given } from '../../options/option.js';
import { resolveRule } from '../../run/resolve-rule.js';
import { print, say } from '../console.js';

const MAX_CELLS = 200_000;

export async function main(given: Given<typeof IDENTIFY>): Promise<void> {
  const options = settle(IDENTIFY, given);
  if (options.pattern === undefined)
    throw new InputError(
      'identify needs a pattern; give pattern=FILE, or a name from "brane list"',
    );
  const pattern = await loadPattern(options.pattern);
  const { d, rule, notes } = resolveRule(options, pattern);
  checkUnbounded(rule);
  const tooLarge = (what: string): InputError =>
    new InputError(`${pattern.source}: ${what}; run it on a grid with "brane run"`);
  const cells: Cell[] = [];
  pattern.forEachRun((start, length, state) => {
    if (cells.length + length > MAX_CELLS)
      throw tooLarge(`identify takes at most ${MAX_CELLS} cells`);
    for (let i = 0; i < length; i++)
      cells.push([start[0] + i, ...range(d - 1).map((axis) => start[axis + 1] ?? 0), state]);
  });
  const cloud = sparseGridOf(cells, d);
  if (!canStep(cloud) || cells.length * 3 ** d > 2e8)
    throw tooLarge(`it is too large to follow in unbounded ${d}D space`);
  for (const note of notes) say(`note: ${note}`);
  const fate = identify(cloud, rule, {
    steps: options.steps,
    limit: options.limit ?? Math.max(20_000, 10 * cells.length),
  });
  const cycle = 'period' in fate ? fate : undefined;
  const verdict = {
    kind: fate.kind,
    period: cycle?.period ?? null,
    displacement: cycle?.displacement ?? null,
    cells: populationOf(cycle?.phases[0] ?? cloud),
    generation: fate.generation,
    rule: formatRule(rule),
  };
  await print(`${JSON.stringify(verdict)}\n`);
}
