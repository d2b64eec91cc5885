/** What a census says of an object. */
import { type CellList, populationOf } from '../../engine/cells/list.js';
import { hashOf } from '../../engine/hash.js';
import { canonicalForm, formsOf } from './canonical.js';
import { codeOf } from './code.js';
import { type Cycle, type CycleMemo, unsigned } from './cycle.js';

export interface Description {
  readonly code: string;
  readonly kind: Cycle['kind'] | 'linear';
  readonly period: number;
  readonly displacement: readonly number[];
  /** The population of the smallest phase, or what linear growth gains in a period. */
  readonly cells: number;
  /** The canonical form. Linear growth has none, and its soup stands for it. */
  readonly grid?: CellList;
}

const byCycle = new WeakMap<Cycle, Description>();
/** For each rule's memo, by the hash of any form. An object turns up in hundreds of orientations. */
const byForm = new WeakMap<CycleMemo, Map<number, Description>>();
const MAX_FORMS = 1e6;

export function describe(object: Cycle, memo: CycleMemo): Description {
  let forms = byForm.get(memo);
  if (!forms || forms.size > MAX_FORMS) byForm.set(memo, (forms = new Map()));
  let description = byCycle.get(object) ?? forms.get(hashOf(formsOf(object, 1)[0].cells));
  if (!description) {
    const { kind, period } = object;
    const grid = canonicalForm(object);
    const displacement = unsigned(object.displacement);
    const cells = populationOf(grid);
    description = { code: codeOf(object), kind, period, displacement, cells, grid };
    for (const form of formsOf(object)) forms.set(hashOf(form.cells), description);
  }
  byCycle.set(object, description);
  return description;
}
