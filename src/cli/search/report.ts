/** What follows the first round, in a search or a merge: the finals, the report and its pictures. */
import { basename, dirname, extname, join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { Target } from '../../io/files.js';
import { SILENT } from '../../io/host.js';
import { Ledger } from '../../io/ledger.js';
import { encodePng } from '../../io/output/encode.js';
import { still } from '../../io/still.js';
import type { Pool } from '../../io/threads/pool.js';
import { SCHEMES } from '../../renderer/raster/colour.js';
import { contactSheet, type Image } from '../../renderer/raster/image.js';
import { counted, type Reporter } from '../../pipeline/world/reporter.js';
import type { Measures } from '../../find/search/measure.js';
import {
  firstRoundCsv,
  leadersOf,
  markdownReport,
  type Result,
  showing,
} from '../../find/search/report.js';
import {
  candidatesOf,
  entry,
  type Entry,
  finalTrials,
  ranked,
  type SearchConfig,
  yardsticks,
} from '../../find/search/rounds.js';
import { drawRuleSpace, type Spot } from '../../find/search/rule-space.js';
import { runFinals, runFirstRound } from './rounds.js';

export interface SearchOutputs {
  readonly hasFinals: boolean;
  /** `measures` holds each config's first round, in the order of its field. */
  write(
    configs: readonly SearchConfig[],
    measures: readonly Measures[][],
    pool: Pool,
    reporter: Reporter,
  ): Promise<void>;
}

const PICTURES = ['leaders', 'space'] as const;

/** Checks that every file can be written. None is touched until all the work is done. */
export function openSearchOutputs(named?: readonly string[]): SearchOutputs {
  const paths = named ?? ['rules.md'];
  const ending = (extension: string): string[] =>
    paths.filter((path) => extname(path).toLowerCase() === extension);
  const other = paths.find((path) => !/\.(md|csv)$/i.test(path));
  if (other !== undefined)
    throw new InputError(
      `out=${other}: a search writes a .md report or a .csv table; end the name in one of those`,
    );
  const tables = ending('.csv').map((path) => new Target(path, 'out'));
  const reports = ending('.md').map((path) => {
    const names = PICTURES.map((picture) => `${basename(path, extname(path))}-${picture}.png`);
    const folder = join(dirname(path), 'assets');
    const target = new Target(path, 'out');
    const pictures = names.map((name) => new Target(join(folder, name), 'out'));
    return { target, folder, names, pictures };
  });
  return {
    hasFinals: reports.length > 0,
    async write(configs, measures, pool, reporter) {
      const rounds = configs.map((config, i) => ({
        config,
        first: candidatesOf(config).map((rule, j) => entry(rule, measures[i][j])),
      }));
      const results: Result[] = [];
      for (const round of reports.length > 0 ? rounds : [])
        results.push(await holdFinals(round, results.length === 0, pool, reporter));
      const images = results[0] ? [await leadersSheet(results[0]), ruleSpace(results[0])] : [];
      const written = tables.map(({ path }) => path);
      for (const table of tables) await table.write(firstRoundCsv(rounds));
      for (const { target, folder, names, pictures } of reports) {
        const ledger = new Ledger(folder, reporter.say);
        const [leaders, space] = images.map((image, i) => {
          if (!image) return undefined;
          ledger.write(names[i], encodePng(image, 9, names[i].endsWith('leaders.png')));
          written.push(pictures[i].path);
          return `assets/${linkTo(names[i])}`;
        });
        const report = markdownReport(results, { leaders, space });
        if (named) {
          await target.write(report);
          // A later search with no out= should know this report for brane's own.
          if (basename(target.path) === 'rules.md') ledger.record('../rules.md', report);
        } else ledger.write('../rules.md', report);
        ledger.close();
        written.push(target.path);
      }
      reporter.say(`wrote ${written.join(', ')}`);
    },
  };
}

/** Markdown ends a link at a bracket, which a URL may hold as it is. */
function linkTo(name: string): string {
  return encodeURIComponent(name).replaceAll('(', '%28').replaceAll(')', '%29');
}

async function holdFinals(
  { config, first }: Pick<Result, 'config' | 'first'>,
  isMain: boolean,
  pool: Pool,
  reporter: Reporter,
): Promise<Result> {
  const { trial } = config;
  const finalists = ranked(first)
    .filter(({ score }) => score > 0)
    .slice(0, config.finalists)
    .map(({ rule }) => rule);
  const known = isMain ? yardsticks(trial.d) : [];
  reporter.say(`running ${counted(finalists.length, 'finalist')} in ${trial.d}D again`);
  const finals = await runFinals(pool, trial, [...known, ...finalists], reporter);
  const knownFirst = await runFirstRound(pool, trial, known, SILENT);
  return {
    config,
    first,
    finals: ranked(finals.slice(known.length)),
    yardsticks: known.map((rule, i) => [entry(rule, knownFirst[i]), finals[i]]),
  };
}

/** The leaders, and last of all S4/B4 to compare them with. */
async function leadersSheet(result: Result): Promise<Image | undefined> {
  const { steps } = finalTrials(result.config.trial)[0];
  const tile = (shown: Entry, caption: string): Promise<Image> =>
    still({ ...showing(result, shown), steps, light: 'soft', color: 'age', px: '320x350' }, [
      caption,
    ]);
  const tiles: Image[] = [];
  for (const leader of leadersOf(result, 7))
    tiles.push(await tile(leader, `${tiles.length + 1}. ${leader.name}`));
  for (const [, final] of result.yardsticks.slice(0, 1))
    tiles.push(await tile(final, `${final.name}, to compare`));
  return tiles.length > 0
    ? contactSheet(tiles, Math.min(4, tiles.length), SCHEMES.night.background)
    : undefined;
}

function ruleSpace(result: Result): Image | undefined {
  const { config, first } = result;
  if ('rules' in config.field) return undefined;
  const best = first.reduce((most, { score }) => Math.max(most, score), Number.MIN_VALUE);
  const leaders = new Set(leadersOf(result, 20).map(({ name }) => name));
  const spots = first.map(({ rule, name, score, measures: { fate } }): Spot => ({
    survive: rule.survive[0],
    birth: rule.birth[0],
    value: fate === 'lives' ? score / best : fate,
    marked: leaders.has(name),
  }));
  return drawRuleSpace(spots, `${first.length} rules in ${config.trial.d}D`);
}
