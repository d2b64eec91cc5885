import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { filled, formatShape, type Shape, sum, volume } from '../../engine/shape.js';
import { doHuntJob, type HuntJob, type HuntResult } from '../../find/hunt/census.js';
import {
  differenceOf,
  type Hunt,
  type HuntPart,
  HuntRecord,
  rulesOf,
  usualBox,
  usualLimit,
  usualSteps,
} from '../../find/hunt/record.js';
import { type HuntReport, reportOf, SOUP_FOLDER, soupOf } from '../../find/hunt/report.js';
import {
  checkSymmetry,
  hasSwaps,
  MAX_SOUP_CELLS,
  mirrorCount,
  type SoupConfig,
  type SoupSymmetry,
  widestSoup,
} from '../../find/hunt/soup.js';
import { rleOf } from '../../find/objects/pattern.js';
import { HUNT_REACH, rangesFor } from '../../find/search/candidates.js';
import { catalogueNames } from '../../io/built-in.js';
import { type HUNT, RANGES } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import { counted } from '../../pipeline/world/summary.js';
import { resolveLifeRule, resolveRule } from '../../pipeline/world/resolve-rule.js';
import { note, noteIdle, print, say } from '../console.js';
import { type Contents, type FolderOptions, runInFolder } from '../finds/folder.js';
import { type HuntSettings, type HuntShare, joinHunts, upgrade } from '../finds/hunt-shares.js';
import { batchesOf, type Work } from '../finds/jobs.js';
import {
  CENSUS_FILE,
  dealtCount,
  dealtTo,
  readShares,
  sameSettings,
  type ShareFile,
  WHOLE,
} from '../finds/shares.js';

type Options = Settled<typeof HUNT>;

/** The soups that a hunt is asked to have run by its end. */
type Order = NonNullable<HuntSettings['run']> & Pick<Options, 'shard'> & { readonly soups: number };

const task = { module: 'find/hunt/census.js', name: 'doHuntJob', run: doHuntJob };
/** A sweep drops a rule once so many of its soups have exploded or stayed unsettled. */
const LIVES = 8;

export async function main(options: Options): Promise<void> {
  const { seed, sym, shard, soup } = options;
  if (soup !== undefined) return print(soupFileOf(options, soup));
  const record = new HuntRecord(huntOf(options));
  record.wantsTrial = options.trial;
  const sweep = options.rule === undefined;
  const syms: SoupSymmetry[] = sym ? [sym] : sweep ? ['none', 'mirror'] : ['none'];
  const soups = options.soups ?? (sweep ? 200 : 10_000);
  const { field, box } = record.hunt;
  const rules =
    'rule' in field
      ? `rule ${formatRule(field.rule)}`
      : counted(rulesOf(record.hunt).length, 'rule');
  say(`brane: hunting in ${box.length}D, box=${box.join('x')}, ${rules}`);
  await runInFolder<HuntShare, HuntJob, HuntResult>(options, {
    kind: 'hunt',
    isOurs: ({ settings: { hunt, run }, results: { parts } }) =>
      !differenceOf(hunt, record.hunt) &&
      (run
        ? sameSettings(run, { seed, syms })
        : parts.some((part) => part.seed === seed && syms.includes(part.sym))),
    resume({ results }) {
      record.absorb({ ...results, wantsTrial: false });
      return counted(sum(results.parts.map((part) => part.soups)), 'soup');
    },
    work: () => workOf(record, { seed, syms, soups, shard }),
    contents: () => contentsOf(record, options.out, shard && { seed, syms }),
  });
}

function huntOf(options: Options): Hunt {
  const sides = options.box?.length ?? 1;
  const { d, rule, notes } = resolveLifeRule(options, undefined, 'a hunt', sides > 1 ? sides : 4);
  const sweep = options.rule === undefined;
  const box = boxOf(options, d, sweep ? 1 : rule.range);
  const ranges = { ...rangesFor(d, options, HUNT_REACH), gaps: options.gaps || undefined };
  const hunt: Hunt = {
    field: sweep ? { ranges } : { rule },
    box,
    dens: options.dens,
    steps: options.steps ?? usualSteps(d, sweep),
    limit: options.limit ?? usualLimit(volume(box)),
  };
  rulesOf(hunt).forEach(checkOpenRule);
  note(...notes);
  noteIdle(options, [
    [[...Object.keys(RANGES), 'gaps'], !sweep, 'beside rule=; leave rule= out to sweep'],
  ]);
  return hunt;
}

function boxOf({ box: given, sym = 'none' }: Options, d: number, range?: number): Shape {
  const box = given?.length === 1 ? filled(d, given[0]) : (given ?? usualBox(d, range));
  const name = `box=${given?.join('x') ?? formatShape(box)}`;
  const isCube = box.every((side) => side === box[0]);
  if (box.length !== d)
    throw new InputError(`${name} has ${box.length} sides, but d=${d}; give one side, or ${d}`);
  if (volume(box) < 2) throw new InputError(`${name} is a single cell; use box=2 or more`);
  checkSymmetry(sym, d);
  if (hasSwaps(sym) && box.slice(0, mirrorCount(sym, d)).some((side) => side !== box[0]))
    throw new InputError(`${name}: sym=${sym} needs equal sides; give one side, or use sym=mirror`);
  if (volume(box) <= MAX_SOUP_CELLS) return box;
  const most = widestSoup(d);
  const mend = !isCube ? 'shorten a side' : most < 2 ? 'lower d' : `use box=${most} or less`;
  throw new InputError(
    `${name} at d=${d} is more than the ${MAX_SOUP_CELLS} cells that a soup may fill; ${mend}`,
  );
}

/** `soup=N`: one soup of the hunt in the folder, unless `rule=` is given without `out=`. */
function soupFileOf(options: Options, soup: number): string {
  const { given, seed, sym = 'none' } = options;
  const own = given.includes('rule') && !given.includes('out') && huntOf(options);
  const { hunt, ...id } = own ? { hunt: own, rule: rulesOf(own)[0], sym, seed } : soupsIn(options);
  const title = `#N Soup ${soup} of seed=${id.seed} sym=${id.sym} in ${formatRule(id.rule)}`;
  return rleOf(soupOf(hunt, { ...id, soup }), id.rule, [title]);
}

/** The one rule, symmetry and seed in the folder that fit the options. */
function soupsIn(options: Options): { hunt: Hunt } & Pick<SoupConfig, 'rule' | 'sym' | 'seed'> {
  const { given, out, seed, sym } = options;
  const hunts = (existsSync(out) ? readShares(out) : [])
    .filter(({ kind }) => kind === 'hunt')
    .map(upgrade);
  if (hunts.length === 0)
    throw new InputError(
      `soup= needs a hunt, and ${out} holds none; give its folder as out=, or its options`,
    );
  const { hunt } = hunts[0].settings;
  const rule = options.rule && formatRule(resolveRule({ ...options, d: hunt.box.length }).rule);
  const wanted = { rule, sym, seed: given.includes('seed') ? seed : undefined };
  const names = ['rule', 'sym', 'seed'] as const;
  const [first, ...others] = hunts
    .flatMap(({ results }) => results.parts)
    .filter((part) => names.every((name) => part[name] === (wanted[name] ?? part[name])));
  if (!first)
    throw new InputError(
      `${out} has no soups of that rule=, sym= and seed=; see ${join(out, 'rules.csv')}`,
    );
  const open = names.filter((name) => others.some((part) => part[name] !== first[name]));
  if (open.length > 0)
    throw new InputError(
      `${out} has more than one soup ${options.soup}; give ${open.join('= and ')}=, as in its row of the census`,
    );
  const [same] = rulesOf(hunt).filter((each) => formatRule(each) === first.rule);
  return { ...first, hunt, rule: same };
}

/** Runs the trials that the merged record lacks. A hunt in the folder is set aside, unless the record has all its soups. */
export function mergeHunts(files: readonly ShareFile[], place: FolderOptions): Promise<void> {
  const record = joinHunts(files);
  return runInFolder<HuntShare, HuntJob, HuntResult>(place, {
    kind: 'hunt',
    isOurs: ({ settings, results }) =>
      !differenceOf(settings.hunt, record.hunt) &&
      results.parts.every((part) => (record.part(part)?.soups ?? 0) >= part.soups),
    work: () => workOf(record, { seed: 0, syms: [], soups: 0, shard: WHOLE }),
    contents: () => contentsOf(record, place.out),
  });
}

/** Shards take the rules of a sweep in turn, or else the soups of the one rule. The first then takes its trial. */
function workOf(
  record: HuntRecord,
  { seed, syms, soups, shard = WHOLE }: Order,
): Work<HuntJob, HuntResult> & { seconds: number } {
  const { field, ...settings } = record.hunt;
  const partOf = (rule: LifeRule, sym: SoupSymmetry): HuntPart | undefined =>
    record.part({ rule: formatRule(rule), sym, seed });
  const only = 'rule' in field && syms.length > 0 && field.rule;
  const tasks = dealtTo(rulesOf(record.hunt), shard).flatMap((rule): HuntJob[] => {
    const batches = (only ? [] : syms).flatMap((sym) => {
      const { soups: first = 0, exploded = 0, unsettled = 0 } = partOf(rule, sym) ?? {};
      const lives = LIVES - exploded - unsettled;
      const config = { ...settings, rule, sym, seed };
      return first < soups && lives > 0
        ? { config, first, stride: 1, count: soups - first, lives }
        : [];
    });
    const isTried = !record.wantsTrial || formatRule(rule) in record.trials;
    return isTried ? batches : [...batches, { rule, d: settings.box.length }];
  });
  const take = (result: HuntResult): number => {
    if ('trial' in result) record.trials[result.rule] = result.trial;
    else record.add({ ...result, seed });
    return only && 'soups' in result ? result.soups : 1;
  };
  if (!only)
    return {
      task,
      take,
      jobs: tasks,
      ahead: 16,
      unit: 'tasks',
      total: tasks.length,
      seconds: tasks.length / 20,
    };
  const config = { ...settings, rule: only, sym: syms[0], seed };
  const done = (): number => partOf(only, syms[0])?.soups ?? 0;
  // The trial follows the first batch, so that a hunt that is stopped early has both.
  function* jobs(): Generator<HuntJob> {
    for (const batch of batchesOf({ config }, soups, shard, done))
      yield* [batch, ...tasks.splice(0)];
    yield* tasks;
  }
  const total = Math.max(dealtCount(soups, shard) - done(), 0) + tasks.length;
  return { task, take, jobs: jobs(), unit: 'soups', total, seconds: total / 2000 };
}

const LISTED_SHIPS = 8;
/** Known ships take from thousands to a hundred million soups each, so fewer than this say little. */
const ENOUGH_SOUPS = 1e6;

function contentsOf(record: HuntRecord, path: string, run?: HuntSettings['run']): Contents {
  const { hunt } = record;
  const results = record.findings();
  const report = reportOf(hunt, results, catalogueNames());
  return {
    ...report,
    settings: { hunt, run },
    results,
    // A soup that was among the longest-lived at a checkpoint may be so no longer.
    mayRemove: (name) => name.startsWith(`${SOUP_FOLDER}/longest-`),
    summary: (whole) => summaryOf(report, path, whole),
  };
}

function summaryOf({ totals, finds, isSweep }: HuntReport, path: string, whole: boolean): string[] {
  const total = (field: 'soups' | 'exploded' | 'unsettled'): number =>
    sum(totals.map((census) => census[field]));
  const different = (wanted: (kind: string) => boolean): number =>
    new Set(finds.flatMap(({ kind, code }) => (wanted(kind) ? code : []))).size;
  const ships = different((kind) => kind === 'spaceship');
  const all = different((kind) => kind !== 'linear');
  const objects = isSweep
    ? counted(ships, 'different spaceship')
    : `${counted(all, 'different object')}, with ${counted(ships, 'spaceship')}`;
  const lines = [
    `${counted(total('soups'), 'soup')}, ${total('exploded')} exploded, ${total('unsettled')} unsettled; ${objects}`,
  ];
  for (const { rule, sym, bounded, evidence, speeds, linear } of totals) {
    if (isSweep && linear + speeds.length === 0) continue;
    const facts = [
      { yes: 'bounded', no: 'not bounded', untested: 'untested' }[bounded] +
        (evidence && !isSweep ? ` (${evidence})` : ''),
      ...(speeds.length > 0 ? [`ships at ${speeds.join(' ')}`] : []),
      ...(linear > 0 ? [`linear growth in ${counted(linear, 'soup')}`] : []),
    ];
    lines.push(`  ${rule} sym=${sym}: ${facts.join(', ')}`);
  }
  const shipFiles = finds.filter(({ kind }) => kind === 'spaceship');
  if (whole && shipFiles.length <= LISTED_SHIPS)
    lines.push(...shipFiles.map(({ file }) => `  pattern=${join(path, file)}`));
  const most = totals.reduce((best, { soups }) => Math.max(best, soups), 0);
  if (ships === 0 && most < ENOUGH_SOUPS)
    lines.push(
      `note: ${counted(most, 'soup')}${isSweep ? ' a rule' : ''} may be too few to expect a ship, as life-4d's glider takes 40,000 in a box that suits it; raise soups=, or try sym=mirror or a smaller box=`,
    );
  const patterns = whole ? 'a pattern file for each object' : 'some of the pattern files';
  return [...lines, `wrote ${join(path, CENSUS_FILE)}, rules.csv and ${patterns}`];
}
