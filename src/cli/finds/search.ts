/** Runs the rounds of a search, and writes its tables, its report and the report's pictures. */
import { basename, dirname, extname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { InputError } from '../../engine/error.js';
import type { LifeRule } from '../../engine/rule.js';
import { clamp, range } from '../../engine/shape.js';
import type { RuleMeasures, SearchTrial } from '../../find/search/measure.js';
import {
  firstRoundCsv,
  leadersOf,
  markdownReport,
  type SearchResult,
  showing,
} from '../../find/search/report.js';
import {
  candidatesOf,
  entry,
  type Entry,
  finalEntry,
  finalTrials,
  type Heat,
  ranked,
  runHeat,
  type SearchConfig,
  yardsticks,
} from '../../find/search/rounds.js';
import { drawRuleSpace } from '../../find/search/rule-space.js';
import { Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { encodePng } from '../../io/output/encode.js';
import { still } from '../../io/still.js';
import type { Pool } from '../../io/threads/pool.js';
import { counted } from '../../pipeline/world/reporter.js';
import { SCHEMES } from '../../renderer/raster/colour.js';
import { contactSheet, type Image } from '../../renderer/raster/image.js';
import { say } from '../console.js';
import { runJobs } from './jobs.js';

const task = { module: 'find/search/rounds.js', name: 'runHeat', run: runHeat };
const portrait = { module: 'cli/finds/search.js', name: 'drawLeader', run: drawLeader };
/** Cell updates in one job: a few hundredths of a second. */
const JOB_UPDATES = 5e7;

/** Each rule's runs. */
export async function runRound(pool: Pool, round: Heat, unit = 'rules'): Promise<RuleMeasures[][]> {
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

export class SearchOutputs {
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
    const results: SearchResult[] = [];
    for (const round of this.hasFinals ? rounds : [])
      results.push(await holdFinals(round, results.length === 0, pool));
    const [main] = results;
    const images = main && [
      await leadersSheet(main, pool),
      'ranges' in main.config.field ? drawRuleSpace(main) : undefined,
    ];
    const written = this.tables.map(({ path }) => path);
    for (const table of this.tables) await table.write(firstRoundCsv(rounds));
    for (const target of this.reports) {
      const pictures = picturesBeside(target.path);
      const ledger = new Ledger(dirname(pictures[0]), say);
      const [leaders, space] = images.map((image, i) => {
        if (!image) return undefined;
        ledger.write(basename(pictures[i]), encodePng(image, 9, i === 0));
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

async function holdFinals(
  { config, first }: Pick<SearchResult, 'config' | 'first'>,
  isMain: boolean,
  pool: Pool,
): Promise<SearchResult> {
  const { trial } = config;
  const finalists = ranked(first)
    .filter(({ score }) => score > 0)
    .slice(0, config.finalists)
    .map(({ rule }) => rule);
  say(`running ${counted(finalists.length, 'finalist')} in ${trial.d}D again`);
  const entries = async (trials: SearchTrial[], rules: LifeRule[], bar = -1): Promise<Entry[]> =>
    (await runRound(pool, { trials, rules, bar }, 'finalists')).map((runs, i) =>
      finalEntry(rules[i], runs),
    );
  const known = isMain ? yardsticks(trial.d) : [];
  const knownFirst = await entries([trial], known);
  const knownFinal = await entries(finalTrials(trial), known);
  const bar = Math.min(...knownFinal.map(({ score }) => score));
  const finals = ranked(await entries(finalTrials(trial), finalists, bar));
  return { config, first, finals, yardsticks: knownFirst.map((each, i) => [each, knownFinal[i]]) };
}

/** The leaders, and last of all S4/B4 to compare them with. */
async function leadersSheet(result: SearchResult, pool: Pool): Promise<Image | undefined> {
  const { steps } = finalTrials(result.config.trial)[0];
  const tileOf = (shown: Entry, caption: string): [object, string] => [
    { ...showing(result, shown), steps },
    caption,
  ];
  const jobs = [
    ...leadersOf(result, 7).map((leader, i) => tileOf(leader, `${i + 1}. ${leader.name}`)),
    ...result.yardsticks.slice(0, 1).map(([, final]) => tileOf(final, `${final.name}, to compare`)),
  ];
  if (jobs.length === 0) return undefined;
  const tiles: Image[] = [];
  const take = (tile: Image): number => tiles.push(tile) && 1;
  await runJobs(pool, { task: portrait, jobs, unit: 'pictures', total: jobs.length, take });
  return contactSheet(tiles, Math.min(4, tiles.length), SCHEMES.night.background);
}

export function drawLeader([run, caption]: [object, string]): Promise<Image> {
  return still({ ...run, light: 'soft', color: 'age', px: '320x350' }, [caption]);
}
