/** Counts what soups leave. Censuses add up in any order, so threads and machines can share them. */
import { hashOf } from '../engine/hash.js';
import { formatRule } from '../engine/rule.js';
import type { Symmetry } from '../engine/seed.js';
import { canonicalForm } from './canonical.js';
import { populationOf, type SparseGrid } from './sparse-grid.js';
import { identify, type Cycle } from './identify.js';
import { makeSoup, runSoup, type SoupConfig } from './soup.js';

export interface Specimen {
  readonly kind: Cycle['kind'];
  readonly period: number;
  readonly displacement: readonly number[];
  readonly cells: number;
  readonly cloud: SparseGrid;
  count: number;
  /** The first soup that left one. */
  soup: number;
}

/** What came of some soups of one rule and symmetry. */
export interface Census {
  readonly rule: string;
  readonly sym: Symmetry;
  soups: number;
  exploded: number;
  unsettled: number;
  /** Keyed by a hash of the canonical form. */
  readonly specimens: Record<string, Specimen>;
}

export interface Batch {
  readonly recipe: SoupConfig;
  /** The soups' numbers, `to` not included. */
  readonly from: number;
  readonly to: number;
  /** In a sweep only ships are kept, and a rule is dropped once `GIVE_UP` soups have run away. */
  readonly sweep: boolean;
}

const GIVE_UP = 8;

export function takeCensus({ recipe, from, to, sweep }: Batch): Census {
  const { rule, sym } = recipe;
  const census: Census = {
    rule: formatRule(rule),
    sym,
    soups: 0,
    exploded: 0,
    unsettled: 0,
    specimens: {},
  };
  const known = new Map<string, Specimen | undefined>();
  for (let soup = from; soup < to; soup++) {
    const ending = runSoup(makeSoup(recipe, soup), recipe, (object) => {
      if (sweep && object.kind !== 'spaceship') return;
      const shape = object.phases[0].cells.join();
      if (!known.has(shape)) known.set(shape, enter(census, object, recipe, soup));
      const specimen = known.get(shape);
      if (specimen) specimen.count++;
    });
    census.soups++;
    if (ending !== 'settled') census[ending]++;
    if (sweep && census.exploded + census.unsettled >= GIVE_UP) break;
  }
  return census;
}

/** Runs the object's canonical form again, alone, and lists it only if it behaves the same. */
function enter(
  census: Census,
  object: Cycle,
  recipe: SoupConfig,
  soup: number,
): Specimen | undefined {
  const { kind, period } = object;
  const { cloud, displacement } = canonicalForm(object);
  const alone = identify(cloud, recipe.rule, { steps: period, limit: Infinity });
  if (
    !('period' in alone) ||
    alone.period !== period ||
    alone.displacement.join() !== displacement.join()
  )
    return undefined;
  const key = hashOf(cloud.cells).toString(36).padStart(11, '0');
  return (census.specimens[key] ??= {
    kind,
    period,
    displacement,
    cells: populationOf(cloud),
    cloud,
    count: 0,
    soup,
  });
}

/** Adds a census to the one for the same rule and symmetry in `totals`. */
export function addCensus(totals: Map<string, Census>, census: Census): void {
  const total = totals.get(`${census.rule} ${census.sym}`);
  if (!total) return void totals.set(`${census.rule} ${census.sym}`, census);
  for (const field of ['soups', 'exploded', 'unsettled'] as const) total[field] += census[field];
  for (const [key, specimen] of Object.entries(census.specimens)) {
    const before = total.specimens[key];
    total.specimens[key] = before
      ? {
          ...before,
          count: before.count + specimen.count,
          soup: Math.min(before.soup, specimen.soup),
        }
      : specimen;
  }
}
