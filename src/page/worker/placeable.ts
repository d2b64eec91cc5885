/** Readies a built-in pattern to be placed by hand. */
import { cellListOf } from '../../engine/cells/list.js';
import { formatRule } from '../../engine/rule.js';
import type { Pattern } from '../../patterns/pattern.js';
import { DRAWING, resolve } from '../../pipeline/resolve.js';
import { findCycle } from '../../pipeline/world/cycle.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import type { Placeable } from '../messages.js';

/** A ship with a longer period than this is placed with no arrow. */
const LONGEST_PERIOD = 64;

export async function placeableOf(pattern: Pattern, memory: number): Promise<Placeable> {
  const { config } = resolve(DRAWING, [{ texts: { edges: ['open'] } }], pattern, memory);
  const simulation = new Simulation(config);
  const cells = cellListOf(pattern.rank, simulation.snapshot().cells);
  const cycle = await findCycle(simulation, LONGEST_PERIOD, async () => undefined);
  return {
    name: pattern.source,
    rule: formatRule(config.world.rule),
    cells,
    heading: cycle?.shift.some(Boolean) ? cycle : undefined,
  };
}
