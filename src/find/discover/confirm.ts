/** Runs a candidate in the ordinary stepper, to see that it does what folded space suggested. */
import type { CellList } from '../../engine/cells/list.js';
import { hashOf } from '../../engine/noise.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { filled, type Point, range } from '../../engine/shape.js';
import { CLEARING, emitterFrom } from '../identify/emitter.js';
import { Follower } from '../identify/follow.js';
import { canonicalForm } from '../objects/canonical.js';
import { cycleOf, type Speed, unsigned } from '../objects/cycle.js';
import { objectsIn } from '../objects/separate.js';
import { type Candidate, copiesIn, isReplication, REPLICATIONS } from './engines.js';
import type { History, Orbits, PartialRule } from './folded-space.js';
import { type LifeFind, type Quest, repeatsItself } from './quest.js';

type Behaviour = Pick<LifeFind, 'displacement' | 'emits'> & { readonly form: CellList };

export function confirm(
  quest: Quest,
  { space, rule: decided }: History,
  candidate: Candidate,
): Omit<LifeFind, 'attempt'> | undefined {
  const { pattern, period } = candidate;
  const { kind, speed, shape } = quest;
  if (period !== (quest.period ?? period)) return undefined;
  // A random seed may have needed counts, on its way, that the find does not.
  const needed = shape ? decided : space.watching(decided.least());
  const steps = shape ? 0 : repeatsItself(kind) ? period : REPLICATIONS * period + 2 * CLEARING;
  range(steps).reduce((now) => space.step(now, needed) as Orbits, pattern);
  const [rule, maxRule] = rulesFor(needed, space.range > 1);
  const behaviour = behaviourOf(quest, space.unfolded(pattern), rule, period);
  if (!behaviour) return undefined;
  const { form, emits } = behaviour;
  const displacement = unsigned(behaviour.displacement);
  const movers = kind === 'gun' ? emits : [{ displacement, period }];
  if (speed && !movers.some((each) => hasSpeed(each, speed))) return undefined;
  return {
    id: shape ? formatRule(rule) : `${period} ${hashOf(form.cells)}`,
    pattern: space.folded(pattern),
    cells: space.population(pattern),
    period,
    displacement,
    rule,
    maxRule: formatRule(maxRule),
    emits,
  };
}

function hasSpeed({ displacement, period }: Speed, wanted: Speed): boolean {
  const compared = wanted.displacement.length === 1 ? displacement.slice(0, 1) : displacement;
  return compared.every((x, i) => x * wanted.period === (wanted.displacement[i] ?? 0) * period);
}

/** The least and the greatest that agree with it. A wide rule has one interval for birth and one for survival. */
function rulesFor(needed: PartialRule, isWide: boolean): LifeRule[] {
  const least = { ...needed.least() };
  const greatest = { ...needed.greatest() };
  for (const side of isWide ? (['survive', 'birth'] as const) : []) {
    const ends = least[side].flat();
    least[side] = ends.length > 0 ? [[ends[0], ends[ends.length - 1]]] : [];
    greatest[side] = greatest[side].filter(([low, high]) => low <= ends[0] && ends[0] <= high);
  }
  return [least, greatest];
}

function behaviourOf(
  { d, kind, shape }: Quest,
  list: CellList,
  rule: LifeRule,
  period: number,
): Behaviour | undefined {
  const { runner, memo } = Follower.for(rule, d);
  const formOf = (displacement: Point): CellList =>
    canonicalForm({ phases: [list], displacement, symmetries: runner.symmetries });
  if (repeatsItself(kind)) {
    const cycle = cycleOf(runner, list, period, Infinity);
    if (cycle?.kind !== (kind === 'bug' ? 'spaceship' : kind)) return undefined;
    // A random seed's mirrors often leave copies of a smaller object, which are no find.
    if (!shape && objectsIn(cycle, memo).length > 1) return undefined;
    const form = shape ? list : canonicalForm(cycle);
    return { displacement: cycle.displacement, emits: [], form };
  }
  if (kind === 'replicator') {
    const laps = range(REPLICATIONS).map(
      (lap) => copiesIn(runner.advance(list, (lap + 1) * period), list) ?? [],
    );
    if (!isReplication(laps.map((copies) => copies.length))) return undefined;
    const displacement = laps[0].reduce((a, b) => (Math.hypot(...b) > Math.hypot(...a) ? b : a));
    return { displacement, emits: [], form: formOf(filled(d, 0)) };
  }
  const emitter = emitterFrom(list, rule, period);
  if (emitter?.kind !== kind) return undefined;
  const emits = new Map<string, LifeFind['emits'][number]>();
  for (const { code, direction, count } of emitter.emits) {
    const displacement = unsigned(direction);
    const before = emits.get(code)?.count ?? 0;
    emits.set(code, { code, count: before + count, displacement, period: parseInt(code.slice(2)) });
  }
  const { displacement } = emitter;
  return { displacement, emits: [...emits.values()], form: formOf(displacement) };
}
