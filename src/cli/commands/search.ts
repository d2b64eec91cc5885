import { InputError } from '../../engine/error.js';
import { fitsInMemory, largestSide } from '../../engine/limits.js';
import { CONWAY } from '../../engine/rule.js';
import { MIN_SIDE, sum } from '../../engine/shape.js';
import { checkPaths } from '../../io/paths.js';
import { machineMemory, threadsFor } from '../../io/threads/machine.js';
import { openPool } from '../../io/threads/pool.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { RANGES, SEARCH } from '../../options/search.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { rangesFor, SEARCH_REACH } from '../../find/search/candidates.js';
import { type Measures, type Trial, worldOf } from '../../find/search/measure.js';
import {
  candidatesOf,
  finalTrials,
  firstDensity,
  firstSide,
  type SearchConfig,
} from '../../find/search/rounds.js';
import { reporter, say } from '../console.js';
import { openSearchOutputs } from '../search/report.js';
import { runFirstRound } from '../search/rounds.js';
import { dealt, shareName, shareTarget, WHOLE, writeShare } from '../shares.js';

export async function main(options: Settled<typeof SEARCH>): Promise<void> {
  const { shard, out } = options;
  checkPaths({ out });
  const configs = configsOf(options);
  const fields = configs.map((config) => dealt(candidatesOf(config), shard ?? WHOLE));
  if (shard && out && out.length > 1)
    throw new InputError(
      'a share goes to one file; give out= once, and give the others to "brane merge"',
    );
  const shareFile = shard && shareTarget(out?.[0] ?? shareName(shard, 'search'));
  const outputs = shard ? undefined : openSearchOutputs(out);
  const idle = idleNotes(options, [
    [
      Object.keys(RANGES),
      options.rule !== undefined,
      'beside rule=, which names the rules to score',
    ],
    [['finalists'], outputs?.hasFinals === false, 'on a .csv, which holds the first round alone'],
  ]);
  for (const note of idle) say(`note: ${note}`);

  const updates = sum(
    configs.map(({ trial }, i) => fields[i].length * trial.steps * trial.n ** trial.d),
  );
  const pool = await openPool(
    options.threads ?? threadsFor(outputs?.hasFinals ? Infinity : updates / 2e9),
  );
  try {
    const results: Measures[][] = [];
    for (const [i, { trial }] of configs.entries()) {
      say(`scoring ${counted(fields[i].length, 'rule')} in ${trial.d}D`);
      results.push(await runFirstRound(pool, trial, fields[i], reporter));
    }
    await outputs?.write(configs, results, pool, reporter);
    if (shard && shareFile) {
      await writeShare(shareFile, {
        kind: 'search',
        shard,
        complete: true,
        settings: configs,
        results,
      });
      say(`wrote ${shareFile.path}; join all ${shard.count} shares with "brane merge"`);
    }
  } finally {
    await pool.close();
  }
}

/** The final runs are on a larger grid than the first round, so it is they that set the limit. */
function checkSize(trial: Trial): void {
  const fits = (n: number): boolean =>
    fitsInMemory(worldOf(finalTrials({ ...trial, n })[0], CONWAY), machineMemory());
  if (fits(trial.n)) return;
  const side = largestSide(fits);
  throw new InputError(
    `n=${trial.n} at d=${trial.d}: the final runs, at n=${finalTrials(trial)[0].n}, are past the limit on memory; ${side < MIN_SIDE ? 'no grid fits, so lower d' : `the largest that fits is n=${side}`}`,
  );
}

function configsOf(options: Settled<typeof SEARCH>): SearchConfig[] {
  const { n, rule, survive, birth, sspan, bspan, stride } = options;
  // Sides, rules and counts suit one dimension only, so giving any of them narrows the search.
  const particular = [n, rule, survive, birth, sspan, bspan, stride].some(
    (value) => value !== undefined,
  );
  const only = resolveRule({ d: options.d, rule: rule?.[0] }).d;
  return (options.d || particular ? [only] : [4, 3, 5, 6]).map((d) => {
    const trial = {
      d,
      n: n ?? firstSide(d),
      dens: options.dens ?? firstDensity(d),
      seed: options.seed,
      steps: options.steps,
    };
    checkSize(trial);
    const rules = [...new Set(rule)].map((text) => {
      const resolved = resolveRule({ d, rule: text });
      for (const note of resolved.notes) say(`note: ${note}`);
      return resolved.rule;
    });
    const field = rule ? { rules } : { ranges: rangesFor(d, options, SEARCH_REACH) };
    return { trial, field, finalists: options.finalists ?? (d <= 4 ? 200 : 50) };
  });
}
