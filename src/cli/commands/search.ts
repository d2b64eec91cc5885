import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { fitsInMemory, largestSide } from '../../engine/choose.js';
import { InputError } from '../../engine/error.js';
import { CONWAY } from '../../engine/rule.js';
import { clamp, MIN_SIDE, range, sum } from '../../engine/shape.js';
import { rangesFor, SEARCH_REACH } from '../../find/search/candidates.js';
import { type RuleMeasures, type SearchTrial, trialWorld } from '../../find/search/measure.js';
import {
  drawRuleSpace,
  firstRoundCsv,
  markdownReport,
  portraitsOf,
} from '../../find/search/report.js';
import {
  candidatesOf,
  entry,
  finalistsOf,
  finalTrials,
  firstTrial,
  type Heat,
  holdFinal,
  runHeat,
  type SearchConfig,
  type SearchResult,
} from '../../find/search/rounds.js';
import { Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { encodePng } from '../../io/output/encode.js';
import { checkPaths, statsOf } from '../../io/paths.js';
import { still } from '../../io/still.js';
import { machineMemory, openPool, type Pool, threadsFor } from '../../io/threads/pool.js';
import { type MERGE, RANGES, type SEARCH } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import { counted } from '../../pipeline/world/summary.js';
import { resolveLifeRule, resolveRule } from '../../pipeline/world/resolve-rule.js';
import { SCHEMES } from '../../renderer/raster/colour.js';
import { contactSheet, type Image } from '../../renderer/raster/image.js';
import { note, noteIdle, say } from '../console.js';
import { runJobs, withPool } from '../finds/jobs.js';
import {
  dealtTo,
  fullSet,
  keepAside,
  sameSettings,
  type Shard,
  type Share,
  shareAt,
  type ShareFile,
  shareName,
  shareText,
  WHOLE,
} from '../finds/shares.js';

const task = { module: 'find/search/rounds.js', name: 'runHeat', run: runHeat };
const drawing = { module: 'cli/commands/search.js', name: 'drawPictures', run: drawPictures };
/** Cell updates in one job: a few hundredths of a second. */
const JOB_UPDATES = 5e7;

export async function main(options: Settled<typeof SEARCH>): Promise<void> {
  const { shard, out } = options;
  checkPaths({ out });
  const configs = configsOf(options);
  const fields = configs.map((config) => dealtTo(candidatesOf(config), shard ?? WHOLE));
  if (shard && out && out.length > 1)
    throw new InputError(
      'a share goes to one file; give out= once, and give the others to "brane merge"',
    );
  const shareFile = shard && shareTarget(out?.[0], shard);
  const outputs = shard ? undefined : new SearchOutputs(out);
  noteIdle(options, [
    [Object.keys(RANGES), !!options.rule, 'beside rule=, which names the rules to score'],
    [['finalists'], outputs?.hasFinals === false, 'on a .csv, which holds the first round alone'],
  ]);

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
    note(`moved ${path} to ${keepAside(path)}, as it is no share of this search`);
  await shareFile.write(
    shareText({ kind: 'search', shard, complete: true, settings: configs, results }),
  );
  say(`wrote ${path}; join all ${shard.count} shares with "brane merge"`);
}

/** The finalists are the best of all shares together, so their runs happen here. */
export async function mergeSearches(
  files: readonly ShareFile[],
  { out, threads }: Settled<typeof MERGE>,
): Promise<void> {
  const shares = fullSet(files as ShareFile<Share<SearchConfig[], RuleMeasures[][]>>[]);
  const outputs = new SearchOutputs(out);
  const configs = shares[0].settings;
  // Rules were dealt out in turn, so they are gathered in turn.
  const measures = configs.map((_, config) => {
    const hands = shares.map(({ results }) => results[config]);
    return range(sum(hands.map((hand) => hand.length))).map(
      (i) => hands[i % hands.length][Math.floor(i / hands.length)],
    );
  });
  const pool = await openPool(threads ?? threadsFor(outputs.hasFinals ? Infinity : 0));
  await withPool(pool, () => outputs.write(configs, measures, pool));
}

/** Adding `shard=` to a command must not put a share in the place of its earlier report. */
function shareTarget(named: string | undefined, shard: Shard): Target {
  const target = new Target(named ?? shareName(shard, 'search'), 'out');
  if (!named || !statsOf(named)?.isFile()) return target;
  const earlier = shareAt(named);
  if (earlier === 'damaged' || earlier?.kind === 'search') return target;
  throw new InputError(
    `out=${named} exists and is not a share of a search; name a new .json file, and give out=${named} to "brane merge"`,
  );
}

/** The final runs are on a larger grid than the first round, so it is they that set the limit. */
function checkSize(trial: SearchTrial): void {
  const fits = (n: number): boolean =>
    fitsInMemory(trialWorld(finalTrials({ ...trial, n })[0], CONWAY), machineMemory());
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
    const trial = firstTrial(d, options);
    checkSize(trial);
    const rules = [...new Set(rule)].map((text) => {
      const resolved = resolveLifeRule({ d, rule: text }, undefined, 'a search');
      note(...resolved.notes);
      return resolved.rule;
    });
    const field = rule ? { rules } : { ranges: rangesFor(d, options, SEARCH_REACH) };
    return { trial, field, finalists: options.finalists ?? (d <= 4 ? 200 : 50) };
  });
}

/** Each rule's runs. */
async function runRound(pool: Pool, round: Heat, unit = 'rules'): Promise<RuleMeasures[][]> {
  const { trials, rules } = round;
  const { d, n, steps } = trials[0];
  // A final makes a kernel for each rule and runs it at once, so that a quick first compilation is wasted.
  setFlagsFromString('--no-liftoff');
  const size = clamp(Math.floor(JOB_UPDATES / (n ** d * steps)), 1, 64);
  const jobs = range(Math.ceil(rules.length / size)).map((i) => ({
    ...round,
    rules: rules.slice(i * size, (i + 1) * size),
  }));
  const runs: RuleMeasures[][] = [];
  const take = (heat: RuleMeasures[][]): number => runs.push(...heat) && heat.length;
  await runJobs(pool, { task, jobs, ahead: 16, unit, total: rules.length, take });
  return runs;
}

class SearchOutputs {
  private readonly tables: Target[];
  private readonly reports: Target[];
  readonly hasFinals: boolean;

  /** Checks that every file can be written. None is touched until all the work is done. */
  constructor(private readonly named?: readonly string[]) {
    const paths = named ?? ['rules.md'];
    const other = paths.find((path) => !/\.(md|csv)$/i.test(path));
    if (other !== undefined)
      throw new InputError(
        `out=${other}: a search writes a .md report or a .csv table; end the name in one of those`,
      );
    const targets = paths.map((path) => new Target(path, 'out'));
    this.tables = targets.filter(({ path }) => /csv$/i.test(path));
    this.reports = targets.filter(({ path }) => /md$/i.test(path));
    this.hasFinals = this.reports.length > 0;
    for (const { path } of this.reports)
      for (const picture of picturesBeside(path)) new Target(picture, 'out');
  }

  /** `measures` holds each config's first round, in the order of its field. */
  async write(
    configs: readonly SearchConfig[],
    measures: readonly RuleMeasures[][],
    pool: Pool,
  ): Promise<void> {
    const rounds = configs.map((config, i) => ({
      config,
      first: candidatesOf(config).map((rule, j) => entry(rule, measures[i][j])),
    }));
    const run = (heat: Heat): Promise<RuleMeasures[][]> => runRound(pool, heat, 'finalists');
    const results: SearchResult[] = [];
    let drawn: Promise<(Uint8Array | undefined)[]> | undefined;
    for (const round of this.hasFinals ? rounds : []) {
      const finalists = finalistsOf(round);
      say(`running ${counted(finalists.length, 'finalist')} in ${round.config.trial.d}D again`);
      results.push(await holdFinal(round, finalists, results.length === 0, run));
      // One thread draws the first dimension while the others go on. If it fails, that is met below.
      (drawn ??= pool.run(drawing, results[0])).catch(() => undefined);
    }
    const images = (await drawn) ?? [];
    const written = this.tables.map(({ path }) => path);
    for (const table of this.tables) await table.write(firstRoundCsv(rounds));
    for (const target of this.reports) {
      const pictures = picturesBeside(target.path);
      const ledger = new Ledger(dirname(pictures[0]), say);
      const [leaders, space] = images.map((image, i) => {
        if (!image) return undefined;
        ledger.write(basename(pictures[i]), image);
        written.push(pictures[i]);
        return `assets/${linkTo(basename(pictures[i]))}`;
      });
      const report = markdownReport(results, { leaders, space });
      if (this.named) {
        await target.write(report);
        // A later search with no out= should know this report for brane's own.
        if (basename(target.path) === 'rules.md') ledger.record('../rules.md', report);
      } else ledger.write('../rules.md', report);
      ledger.close();
      written.push(target.path);
    }
    say(`wrote ${written.join(', ')}`);
  }
}

function picturesBeside(report: string): string[] {
  const stem = join(dirname(report), 'assets', basename(report, extname(report)));
  return [`${stem}-leaders.png`, `${stem}-space.png`];
}

/** Markdown ends a link at a bracket, which a URL may hold as it is. */
function linkTo(name: string): string {
  return encodeURIComponent(name).replaceAll('(', '%28').replaceAll(')', '%29');
}

/** The PNGs of the leaders and of the rule space, if there are such. */
export async function drawPictures(result: SearchResult): Promise<(Uint8Array | undefined)[]> {
  const tiles: Image[] = [];
  for (const [options, caption] of portraitsOf(result)) tiles.push(await still(options, [caption]));
  const sheet =
    tiles[0] && contactSheet(tiles, Math.min(4, tiles.length), SCHEMES.night.background);
  return [
    sheet && encodePng(sheet, 9, true),
    'ranges' in result.config.field ? encodePng(drawRuleSpace(result), 9, false) : undefined,
  ];
}
