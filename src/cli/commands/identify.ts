import { blame, InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { identify, MAX_IDENTIFY_CELLS } from '../../find/identify/identify.js';
import { cellsIn } from '../../find/objects/sparse-grid.js';
import { loadPattern } from '../../io/pattern-files.js';
import { IDENTIFY } from '../../options/hunt.js';
import type { Settled } from '../../options/option.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { print, say } from '../console.js';

export async function main(options: Settled<typeof IDENTIFY>): Promise<void> {
  if (options.pattern === undefined)
    throw new InputError(
      'identify needs a pattern; give pattern=FILE, or a name from "brane list"',
    );
  const pattern = await loadPattern(options.pattern);
  const { d, rule, notes } = resolveRule(options, pattern);
  checkOpenRule(rule);
  if (pattern.cells > MAX_IDENTIFY_CELLS)
    throw new InputError(
      `${pattern.source}: identify takes at most ${MAX_IDENTIFY_CELLS} cells; follow it with "brane run edges=open"`,
    );
  const cells = cellsIn(pattern, d);
  const { steps, limit } = options;
  const note = (message: string): void => say(`note: ${message}`);
  const verdict = blame(pattern.source, () => identify(cells, d, rule, { steps, limit, note }));
  notes.forEach(note);
  await print(`${JSON.stringify(verdict)}\n`);
}
