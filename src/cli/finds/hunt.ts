/** Runs what is left of a hunt, given what its record holds, into a folder. */
import { join } from 'node:path';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { sum } from '../../engine/shape.js';
import { doHuntJob, type HuntJob, type HuntResult } from '../../find/hunt/census.js';
import { differenceOf, type HuntRecord, rulesOf } from '../../find/hunt/record.js';
import { HuntReport, linearIn, shipsIn, SOUP_FOLDER, speedsIn } from '../../find/hunt/report.js';
import type { SoupSymmetry } from '../../find/hunt/soup.js';
import { catalogueNames } from '../../io/built-in.js';
import { threadsFor } from '../../io/threads/machine.js';
import { counted } from '../../pipeline/world/reporter.js';
import { say } from '../console.js';
import { Folder } from '../finds/folder.js';
import type { Contents, Destination } from './folder.js';
import type { HuntSettings, HuntShare } from './hunt-shares.js';
import { batchesOf, type Work } from './jobs.js';
import { CENSUS_FILE, dealt, dealtCount, sameSettings, type Shard, WHOLE } from './shares.js';

/** The soups that a hunt is asked to have run by its end. */
interface Order {
  readonly seed: number;
  readonly syms: readonly SoupSymmetry[];
  readonly soups: number;
  readonly shard?: Shard;
  readonly trial: boolean;
}

type Plan = Pick<Work<HuntJob, HuntResult>, 'jobs' | 'total'> & {
  readonly unit: 'soups' | 'tasks';
};

const task = { module: 'find/hunt/census.js', name: 'doHuntJob', run: doHuntJob };
/** A sweep drops a rule once so many of its soups have exploded or stayed unsettled. */
const LIVES = 8;

/** Takes up the hunt that is in the folder if it is this one, and otherwise sets that aside. */
export function runHunt(
  record: HuntRecord,
  order: Order,
  { out, threads }: Destination,
): Promise<void> {
  const { seed, syms, shard } = order;
  return Folder.use(out, shard, (folder) => {
    const earlier = folder.takeUp<HuntShare>(
      'hunt',
      ({ settings, results }) =>
        !differenceOf(settings.hunt, record.hunt) &&
        (settings.run
          ? sameSettings(settings.run, { seed, syms })
          : results.parts.some((part) => part.seed === seed && syms.includes(part.sym))),
    );
    if (earlier) {
      record.absorb(earlier.results);
      const soups = sum(earlier.results.parts.map((part) => part.soups));
      say(`note: going on from the ${counted(soups, 'soup')} in ${out}`);
    }
    record.wantsTrial = order.trial;
    const plan = 'rule' in record.hunt.field ? soupsFor(record, order) : sweepFor(record, order);
    return fill(folder, record, plan, threads, order);
  });
}

/** Runs the trials that a merged record lacks. A hunt in the folder is set aside, unless the record has all its soups. */
export function writeMerged(record: HuntRecord, { out, threads }: Destination): Promise<void> {
  return Folder.use(out, undefined, (folder) => {
    folder.takeUp<HuntShare>(
      'hunt',
      ({ settings, results }) =>
        !differenceOf(settings.hunt, record.hunt) &&
        results.parts.every((part) => (record.part(part)?.soups ?? 0) >= part.soups),
    );
    const jobs = trialsFor(record, rulesOf(record.hunt));
    return fill(folder, record, { jobs, unit: 'tasks', total: jobs.length }, threads);
  });
}

function fill(
  folder: Folder,
  record: HuntRecord,
  plan: Plan,
  threads?: number,
  order?: Order,
): Promise<void> {
  const inSoups = plan.unit === 'soups';
  const take = (result: HuntResult): number => {
    if ('trial' in result) record.trials[result.rule] = result.trial;
    else record.add({ ...result, seed: order?.seed ?? 0 });
    return inSoups && 'soups' in result ? result.soups : 1;
  };
  const run = order?.shard && { seed: order.seed, syms: order.syms };
  return folder.fill(
    { ...plan, task, ahead: inSoups ? 2 : 16, take },
    threads ?? threadsFor(plan.total / (inSoups ? 2000 : 20)),
    () => contentsOf(record, folder.path, run),
  );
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
  const trials = trialsFor(record, dealt([rule], shard));
  function* jobs(): Generator<HuntJob> {
    for (const batch of batchesOf(soups, shard, done)) {
      yield { config, ...batch };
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
  const jobs = dealt(rulesOf(record.hunt), shard).flatMap((rule): HuntJob[] => {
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
  const report = new HuntReport(hunt, results, catalogueNames());
  return {
    record: { kind: 'hunt', settings: { hunt, run }, results },
    files: report.patternFiles(),
    tables: report.tables(),
    // A soup that was among the longest-lived at a checkpoint may be so no longer.
    mayRemove: (name) => name.startsWith(`${SOUP_FOLDER}/longest-`),
    summary: (whole) => summaryOf(report, path, whole),
  };
}

function summaryOf({ totals, finds, isSweep }: HuntReport, path: string, whole: boolean): string[] {
  const total = (field: 'soups' | 'exploded' | 'unsettled'): number =>
    sum(totals.map((census) => census[field]));
  const different = (wanted: (kind: string) => boolean): number =>
    new Set(finds.flatMap(({ specimen: { kind, code } }) => (wanted(kind) ? code : []))).size;
  const ships = different((kind) => kind === 'spaceship');
  const all = different((kind) => kind !== 'linear');
  const objects = isSweep
    ? counted(ships, 'different spaceship')
    : `${counted(all, 'different object')}, with ${counted(ships, 'spaceship')}`;
  const lines = [
    `${counted(total('soups'), 'soup')}, ${total('exploded')} exploded, ${total('unsettled')} unsettled; ${objects}`,
  ];
  for (const each of totals) {
    const linear = linearIn(each);
    if (isSweep && linear + shipsIn(each).length === 0) continue;
    const facts = [
      { yes: 'bounded', no: 'not bounded', untested: 'untested' }[each.bounded] +
        (each.evidence && !isSweep ? ` (${each.evidence})` : ''),
      ...(shipsIn(each).length > 0 ? [`ships at ${speedsIn(each).join(' ')}`] : []),
      ...(linear > 0 ? [`linear growth in ${counted(linear, 'soup')}`] : []),
    ];
    lines.push(`  ${each.rule} sym=${each.sym}: ${facts.join(', ')}`);
  }
  const shipFiles = finds.filter(({ specimen }) => specimen.kind === 'spaceship');
  if (whole && shipFiles.length <= LISTED_SHIPS)
    lines.push(...shipFiles.map(({ file }) => `  pattern=${join(path, file)}`));
  const most = totals.reduce((best, { soups }) => Math.max(best, soups), 0);
  if (ships === 0 && most < ENOUGH_SOUPS)
    lines.push(
      `note: ${counted(most, 'soup')}${isSweep ? ' a rule' : ''} may be too few to expect a ship, as life-4d's glider takes 40,000 at best; raise soups=, or try sym=mirror or a smaller box=`,
    );
  const patterns = whole ? 'a pattern file for each object' : 'some of the pattern files';
  return [...lines, `wrote ${join(path, CENSUS_FILE)}, rules.csv and ${patterns}`];
}
