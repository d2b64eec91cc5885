import { blame, InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { verdictOn } from '../../find/identify/identify.js';
import { cellListIn } from '../../find/objects/pattern.js';
import { loadPattern } from '../../io/pattern-files.js';
import type { IDENTIFY } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import { underRule } from '../../patterns/reshape.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { print, say } from '../console.js';

const MAX_CELLS = 200_000;
/** A 5D creature has about a million cells above 0. */
const MAX_VALUES = 4e6;

export async function main(options: Settled<typeof IDENTIFY>): Promise<void> {
  if (options.pattern === undefined)
    throw new InputError(
      'identify needs a pattern; give pattern=FILE, or a name from "brane list"',
    );
  const loaded = await loadPattern(options.pattern);
  const { d, rule, notes } = resolveRule(options, loaded);
  const pattern = underRule(loaded, rule);
  const most = traitsOf(rule).isContinuous ? MAX_VALUES : MAX_CELLS;
  if (pattern.cells > most)
    throw new InputError(
      `${pattern.source}: identify takes at most ${most} cells; follow it with "brane run edges=open"`,
    );
  const note = (message: string): void => say(`note: ${message}`);
  const { steps, limit } = options;
  const cells = cellListIn(pattern, d);
  const verdict = blame(pattern.source, () => verdictOn(cells, rule, { steps, limit, note }));
  notes.forEach(note);
  await print(`${JSON.stringify(verdict)}\n`);
}
