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
  type SoupSymmetry,
  widestSoup,
} from '../../find/hunt/soup.js';
import { rleOf } from '../../find/objects/pattern.js';
import { HUNT_REACH, rangesFor } from '../../find/search/candidates.js';
import { catalogueNames } from '../../io/built-in.js';
import type { HUNT } from '../../options/hunt.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { RANGES } from '../../options/search.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveRule, resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { print, say } from '../console.js';
import { type Contents, type FolderOptions, runInFolder } from '../finds/folder.js';
import { type HuntSettings, type HuntShare, joinHunts, upgrade } from '../finds/hunt-shares.js';
import { batchesOf, type Work } from '../finds/jobs.js';
import {
  CENSUS_FILE,
  dealtCount,
  dealtTo,
  readShareFiles,
  sameSettings,
  type Shard,
  type ShareFile,
  WHOLE,
} from '../finds/shares.js';

type Options = Settled<typeof HUNT>;

/** The soups that a hunt is asked to have run by its end. */
interface Order {
  readonly seed: number;
  readonly syms: readonly SoupSymmetry[];
  readonly soups: number;
  readonly shard?: Shard;
}

type Plan = Pick<Work<HuntJob, HuntResult>, 'jobs' | 'total'> & {
  readonly unit: 'soups' | 'tasks';
};

const task = { module: 'find/hunt/census.js', name: 'doHuntJob', run: doHuntJob };
/** A sweep drops a rule once so many of its soups have exploded or stayed unsettled. */
const LIVES = 8;

export async function main(options: Options): Promise<void> {
  const { seed, sym, shard, soup } = options;
  if (soup !== undefined) return print(soupFileOf(options, soup));
  const record = new HuntRecord(huntOf(options));
  const sweep = options.rule === undefined;
  const syms: SoupSymmetry[] = sym ? [sym] : sweep ? ['none', 'mirror'] : ['none'];
  const soups = options.soups ?? (sweep ? 200 : 10_000);
  const { field, box } = record.hunt;
  const rules =
    'rule' in field
      ? `rule ${formatRule(field.rule)}`
      : counted(rulesOf(record.hunt).length, 'rule');
  say(`brane: hunting in ${box.length}D, box=${box.join('x')}, ${rules}`);
  const order = { seed, syms, soups, shard };
  await runInFolder<HuntShare, HuntJob, HuntResult>(options, {
    kind: 'hunt',
    isOurs: ({ settings, results }) =>
      !differenceOf(settings.hunt, record.hunt) &&
      (settings.run
        ? sameSettings(settings.run, { seed, syms })
        : results.parts.some((part) => part.seed === seed && syms.includes(part.sym))),
    resume({ results }) {
      record.absorb(results);
      return counted(sum(results.parts.map((part) => part.soups)), 'soup');
    },
    work() {
      record.wantsTrial = options.trial;
      return workOf(record, (sweep ? sweepFor : soupsFor)(record, order), seed);
    },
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
  const idle = idleNotes(options, [
    [[...Object.keys(RANGES), 'gaps'], !sweep, 'beside rule=; leave rule= out to sweep'],
  ]);
  for (const note of [...notes, ...idle]) say(`note: ${note}`);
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
  const { given, out, seed, sym } = options;
  const textOf = (hunt: Hunt, rule: LifeRule, id: Pick<HuntPart, 'sym' | 'seed'>): string =>
    rleOf(soupOf(hunt, { ...id, rule, soup }), rule, [
      `#N Soup ${soup} of seed=${id.seed} sym=${id.sym} in ${formatRule(rule)}`,
    ]);
  if (given.includes('rule') && !given.includes('out')) {
    const hunt = huntOf(options);
    return textOf(hunt, rulesOf(hunt)[0], { sym: sym ?? 'none', seed });
  }
  const shares = existsSync(out) ? readShareFiles([out]) : [];
  const hunts = shares.filter(({ share }) => share.kind === 'hunt').map(upgrade);
  if (hunts.length === 0)
    throw new InputError(
      `soup= needs a hunt, and ${out} holds none; give its folder as out=, or its options`,
    );
  const { hunt } = hunts[0].share.settings;
  const parts = hunts.flatMap(({ share }) => share.results.parts);
  const d = hunt.box.length;
  const rule = options.rule && formatRule(resolveRule({ rule: options.rule, d }).rule);
  const wanted = { rule, sym, seed: given.includes('seed') ? seed : undefined };
  const names = ['rule', 'sym', 'seed'] as const;
  const fitting = parts.filter((part) =>
    names.every((name) => part[name] === (wanted[name] ?? part[name])),
  );
  const [first] = fitting;
  if (!first)
    throw new InputError(
      `${out} has no soups of that rule=, sym= and seed=; see ${join(out, 'rules.csv')}`,
    );
  const open = names.filter((name) => fitting.some((part) => part[name] !== first[name]));
  if (open.length > 0)
    throw new InputError(
      `${out} has more than one soup ${soup}; give ${open.map((name) => `${name}=`).join(' and ')}, as in its row of the census`,
    );
  const same = rulesOf(hunt).filter((each) => formatRule(each) === first.rule);
  return textOf(hunt, same[0], first);
}

/** Runs the trials that the merged record lacks. A hunt in the folder is set aside, unless the record has all its soups. */
export function mergeHunts(files: readonly ShareFile[], place: FolderOptions): Promise<void> {
  const record = joinHunts(files);
  const jobs = trialsFor(record, rulesOf(record.hunt));
  return runInFolder<HuntShare, HuntJob, HuntResult>(place, {
    kind: 'hunt',
    isOurs: ({ settings, results }) =>
      !differenceOf(settings.hunt, record.hunt) &&
      results.parts.every((part) => (record.part(part)?.soups ?? 0) >= part.soups),
    work: () => workOf(record, { jobs, unit: 'tasks', total: jobs.length }, 0),
    contents: () => contentsOf(record, place.out),
  });
}

function workOf(
  record: HuntRecord,
  plan: Plan,
  seed: number,
): Work<HuntJob, HuntResult> & { seconds: number } {
  const inSoups = plan.unit === 'soups';
  const take = (result: HuntResult): number => {
    if ('trial' in result) record.trials[result.rule] = result.trial;
    else record.add({ ...result, seed });
    return inSoups && 'soups' in result ? result.soups : 1;
  };
  const seconds = plan.total / (inSoups ? 2000 : 20);
  return { ...plan, task, ahead: inSoups ? 2 : 16, take, seconds };
}

function trialsFor(record: HuntRecord, rules: readonly LifeRule[]): HuntJob[] {
  const d = record.hunt.box.length;
  return rules
    .filter((rule) => record.wantsTrial && !(formatRule(rule) in record.trials))
    .map((rule) => ({ rule, d }));
}

/** Shards take one rule's soups in turn, and the first shard takes the trial. */
function soupsFor(record: HuntRecord, { seed, syms: [sym], soups, shard = WHOLE }: Order): Plan {
  const { box, dens, steps, limit } = record.hunt;
  const [rule] = rulesOf(record.hunt);
  const config = { rule, sym, seed, box, dens, steps, limit };
  const done = (): number => record.part({ rule: formatRule(rule), sym, seed })?.soups ?? 0;
  const trials = trialsFor(record, dealtTo([rule], shard));
  function* jobs(): Generator<HuntJob> {
    for (const batch of batchesOf({ config }, soups, shard, done)) {
      yield batch;
      yield* trials.splice(0);
    }
    yield* trials;
  }
  const total = Math.max(dealtCount(soups, shard) - done(), 0) + trials.length;
  return { jobs: jobs(), unit: 'soups', total };
}

/** Shards take whole rules in turn. */
function sweepFor(record: HuntRecord, { seed, syms, soups, shard = WHOLE }: Order): Plan {
  const { box, dens, steps, limit } = record.hunt;
  const jobs = dealtTo(rulesOf(record.hunt), shard).flatMap((rule): HuntJob[] => {
    const batches = syms.flatMap((sym) => {
      const part = record.part({ rule: formatRule(rule), sym, seed });
      const first = part?.soups ?? 0;
      const lives = part ? LIVES - part.exploded - part.unsettled : LIVES;
      const config = { rule, sym, seed, box, dens, steps, limit };
      return first < soups && lives > 0
        ? { config, first, stride: 1, count: soups - first, lives }
        : [];
    });
    return [...batches, ...trialsFor(record, [rule])];
  });
  return { jobs, unit: 'tasks', total: jobs.length };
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
