import { existsSync } from 'node:fs';
import { InputError } from '../../engine/error.js';
import { fitsInMemory, largestSide } from '../../engine/limits.js';
import { CONWAY } from '../../engine/rule.js';
import { MIN_SIDE, sum } from '../../engine/shape.js';
import { rangesFor, SEARCH_REACH } from '../../find/search/candidates.js';
import { type RuleMeasures, type SearchTrial, worldOf } from '../../find/search/measure.js';
import {
  candidatesOf,
  finalTrials,
  firstDensity,
  firstSide,
  type SearchConfig,
} from '../../find/search/rounds.js';
import { Target } from '../../io/files.js';
import { checkPaths, statsOf } from '../../io/paths.js';
import { machineMemory, threadsFor } from '../../io/threads/machine.js';
import { openPool } from '../../io/threads/pool.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { RANGES, type SEARCH } from '../../options/search.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveAnyRule, resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { withPool } from '../finds/jobs.js';
import { runRound, SearchOutputs } from '../finds/search.js';
import {
  dealt,
  keepAside,
  sameSettings,
  type Shard,
  shareAt,
  shareName,
  shareText,
  WHOLE,
} from '../finds/shares.js';

export async function main(options: Settled<typeof SEARCH>): Promise<void> {
  const { shard, out } = options;
  checkPaths({ out });
  const configs = configsOf(options);
  const fields = configs.map((config) => dealt(candidatesOf(config), shard ?? WHOLE));
  if (shard && out && out.length > 1)
    throw new InputError(
      'a share goes to one file; give out= once, and give the others to "brane merge"',
    );
  const shareFile = shard && shareTarget(out?.[0], shard);
  const outputs = shard ? undefined : new SearchOutputs(out);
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
  const threads = options.threads ?? threadsFor(outputs?.hasFinals ? Infinity : updates / 2e9);
  const results: RuleMeasures[][] = [];
  await withPool(await openPool(threads), async (pool) => {
    for (const [i, { trial }] of configs.entries()) {
      say(`scoring ${counted(fields[i].length, 'rule')} in ${trial.d}D`);
      results.push((await runRound(pool, { trials: [trial], rules: fields[i], bar: 0 })).flat());
    }
    await outputs?.write(configs, results, pool);
  });
  if (!shard || !shareFile) return;
  const { path } = shareFile;
  const earlier = shareAt(path);
  const isOurs = typeof earlier === 'object' && sameSettings(earlier.settings, configs);
  if (!out && !isOurs && existsSync(path))
    say(`note: moved ${path} to ${keepAside(path)}, as it is no share of this search`);
  await shareFile.write(
    shareText({ kind: 'search', shard, complete: true, settings: configs, results }),
  );
  say(`wrote ${path}; join all ${shard.count} shares with "brane merge"`);
}

/** Adding `shard=` to a command must not put a share in the place of its earlier report. */
function shareTarget(named: string | undefined, shard: Shard): Target {
  const target = new Target(named ?? shareName(shard, 'search'), 'out');
  if (!named || !statsOf(named)?.isFile() || shareAt(named)) return target;
  throw new InputError(
    `out=${named} exists and is not a share; name a new .json file, and give out=${named} to "brane merge"`,
  );
}

/** The final runs are on a larger grid than the first round, so it is they that set the limit. */
function checkSize(trial: SearchTrial): void {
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
  const only = resolveAnyRule({ d: options.d, rule: rule?.[0] }).d;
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
      const resolved = resolveLifeRule({ d, rule: text }, undefined, 'brane search');
      for (const note of resolved.notes) say(`note: ${note}`);
      return resolved.rule;
    });
    const field = rule ? { rules } : { ranges: rangesFor(d, options, SEARCH_REACH) };
    return { trial, field, finalists: options.finalists ?? (d <= 4 ? 200 : 50) };
  });
}
