/** Runs the rounds of a search on a pool of threads. */
import type { LifeRule } from '../../engine/rule.js';
import { clamp, range } from '../../engine/shape.js';
import type { Reporter } from '../../pipeline/world/reporter.js';
import { measureRules, type Measures, type Trial } from '../../find/search/measure.js';
import { finalEntry, finalTrials, type Entry } from '../../find/search/rounds.js';
import { mapInOrder, type Pool } from '../../io/threads/pool.js';

const MEASURE = { module: 'find/search/measure.js', name: 'measureRules', run: measureRules };
/** Cell updates in one task: a few hundredths of a second. */
const TASK_UPDATES = 5e7;

async function measureAll(
  pool: Pool,
  trials: readonly Trial[],
  rules: readonly LifeRule[],
  onDone: (done: number) => Promise<void>,
): Promise<Measures[]> {
  const { d, n, steps } = trials[0];
  const size = clamp(Math.floor(TASK_UPDATES / (n ** d * steps)), 1, 64);
  const tasks = trials.flatMap((trial) =>
    range(Math.ceil(rules.length / size)).map((i) => ({
      trial,
      rules: rules.slice(i * size, (i + 1) * size),
    })),
  );
  const results: Measures[] = [];
  for await (const batch of mapInOrder(pool, MEASURE, tasks, 16))
    await onDone(results.push(...batch));
  return results;
}

export function runFirstRound(
  pool: Pool,
  trial: Trial,
  rules: readonly LifeRule[],
  reporter: Reporter,
): Promise<Measures[]> {
  return measureAll(pool, [trial], rules, (done) => reporter.progress('rules', done, rules.length));
}

export async function runFinals(
  pool: Pool,
  first: Trial,
  rules: readonly LifeRule[],
  reporter: Reporter,
): Promise<Entry[]> {
  const trials = finalTrials(first);
  const runs = await measureAll(pool, trials, rules, (done) =>
    reporter.progress('final runs', done, trials.length * rules.length),
  );
  return rules.map((rule, i) =>
    finalEntry(
      rule,
      trials.map((_, seed) => runs[seed * rules.length + i]),
    ),
  );
}
