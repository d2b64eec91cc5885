/** What is left of a hunt to do, given what its record holds. */
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { sum } from '../../engine/shape.js';
import { doJob, type Job, type JobResult } from '../../find/hunt/jobs.js';
import { differenceOf, type HuntRecord, rulesOf } from '../../find/hunt/record.js';
import { threadsFor } from '../../io/threads/machine.js';
import type { Symmetry } from '../../find/objects/symmetry.js';
import { counted } from '../../pipeline/world/reporter.js';
import { say } from '../console.js';
import { Folder } from '../finds/folder.js';
import { batchesOf, runJobs, turnsOf, type Work } from '../finds/run.js';
import { dealt, type Shard, WHOLE } from '../shares.js';
import { contentsOf } from './contents.js';
import type { HuntShare } from './merge.js';

/** The soups that a hunt is asked to have run by its end. */
export interface Order {
  readonly seed: number;
  readonly syms: readonly Symmetry[];
  readonly soups: number;
  readonly shard?: Shard;
  readonly trial: boolean;
}

interface Place {
  readonly out: string;
  readonly threads?: number;
}

type Plan = Pick<Work<Job, JobResult>, 'jobs' | 'total'> & { readonly unit: 'soups' | 'tasks' };

const task = { module: 'find/hunt/jobs.js', name: 'doJob', run: doJob };
/** A sweep drops a rule once so many of its soups have exploded or stayed unsettled. */
const LIVES = 8;

/** Takes up the hunt that is in the folder if it is this one, and otherwise sets that aside. */
export function runHunt(record: HuntRecord, order: Order, { out, threads }: Place): Promise<void> {
  const { seed, syms, shard } = order;
  return Folder.use(out, shard, (folder) => {
    const earlier = folder.takeUp<HuntShare>(
      'hunt',
      ({ settings, results }) =>
        !differenceOf(settings.hunt, record.hunt) &&
        (settings.run
          ? JSON.stringify(settings.run) === JSON.stringify({ seed, syms })
          : results.parts.some((part) => part.seed === seed && syms.includes(part.sym))),
    );
    if (earlier) {
      record.absorb(earlier.results);
      const soups = sum(earlier.results.parts.map((part) => part.soups));
      say(`note: going on from the ${counted(soups, 'soup')} in ${out}`);
    }
    record.wantsTrial = order.trial;
    const plan = 'rule' in record.hunt.field ? soupsFor(record, order) : sweepFor(record, order);
    const contents = (): ReturnType<typeof contentsOf> =>
      contentsOf(record, out, shard && { seed, syms });
    return runJobs({ ...workFor(record, plan, threads, seed), contents }, folder);
  });
}

/** Runs the trials that a merged record lacks. A hunt in the folder is set aside, unless the record has all its soups. */
export function writeMerged(record: HuntRecord, { out, threads }: Place): Promise<void> {
  return Folder.use(out, undefined, (folder) => {
    folder.takeUp<HuntShare>(
      'hunt',
      ({ settings, results }) =>
        !differenceOf(settings.hunt, record.hunt) &&
        results.parts.every((part) => (record.part(part)?.soups ?? 0) >= part.soups),
    );
    const jobs = trialsFor(record, rulesOf(record.hunt));
    const work = workFor(record, { jobs, unit: 'tasks', total: jobs.length }, threads);
    return runJobs({ ...work, contents: () => contentsOf(record, out) }, folder);
  });
}

function workFor(
  record: HuntRecord,
  plan: Plan,
  threads?: number,
  seed = 0,
): Omit<Work<Job, JobResult>, 'contents'> {
  const inSoups = plan.unit === 'soups';
  return {
    ...plan,
    task,
    threads: threads ?? threadsFor(plan.total / (inSoups ? 2000 : 20)),
    ahead: inSoups ? 2 : 16,
    take(result) {
      if ('trial' in result) record.trials[result.rule] = result.trial;
      else record.add({ ...result, seed });
      return inSoups && 'soups' in result ? result.soups : 1;
    },
  };
}

function trialsFor(record: HuntRecord, rules: readonly LifeRule[]): Job[] {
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
  function* jobs(): Generator<Job> {
    for (const batch of batchesOf(soups, shard, done)) {
      yield { config, ...batch };
      yield* trials.splice(0);
    }
    yield* trials;
  }
  const total = Math.max(turnsOf(soups, shard) - done(), 0) + trials.length;
  return { jobs: jobs(), unit: 'soups', total };
}

/** Shards take whole rules in turn. */
function sweepFor(record: HuntRecord, { seed, syms, soups, shard = WHOLE }: Order): Plan {
  const { box, dens, steps, limit } = record.hunt;
  const jobs = dealt(rulesOf(record.hunt), shard).flatMap((rule): Job[] => {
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
