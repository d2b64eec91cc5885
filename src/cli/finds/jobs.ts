/** The one way in which a long command runs: jobs on a pool of threads, taken in order, with progress shown. */
import { clamp } from '../../engine/shape.js';
import { mapInOrder, type Pool, type Task } from '../../io/threads/pool.js';
import { reporter } from '../console.js';
import { dealtCount, type Shard } from './shares.js';

export interface Work<Job, Result> {
  readonly task: Task<Job, Result>;
  readonly jobs: Iterable<Job>;
  /** How many jobs each thread may be ahead of those taken. */
  readonly ahead?: number;
  /** What progress is counted in, and how many of those are left to do. */
  readonly unit: string;
  readonly total: number;
  /** Records a result, and gives the progress that it made if that is not 1. The work ends at the total. */
  readonly take: (result: Result) => number | void | Promise<number | void>;
}

export async function runJobs<Job, Result>(pool: Pool, work: Work<Job, Result>): Promise<void> {
  const { task, jobs, ahead, unit, total, take } = work;
  let done = 0;
  await reporter.progress(unit, 0, total);
  // Results come in order, so a record never has a hole.
  for await (const result of mapInOrder(pool, task, jobs, ahead)) {
    done += (await take(result)) ?? 1;
    await reporter.progress(unit, done, total);
    if (done >= total) return;
  }
}

/** The result of each job. `unit` is what they are called as they go by. */
export async function mapJobs<Job, Result>(
  pool: Pool,
  task: Task<Job, Result>,
  jobs: readonly Job[],
  unit: string,
): Promise<Result[]> {
  const results: Result[] = [];
  const take = (result: Result): void => void results.push(result);
  await runJobs(pool, { task, jobs, unit, total: jobs.length, take });
  return results;
}

/** Closes the pool when the work ends, however it does. */
export function withPool<T>(pool: Pool, work: (pool: Pool) => Promise<T>): Promise<T> {
  return work(pool).finally(pool.close);
}

/** A batch should take about this long. */
const BATCH_MS = 200;

/**
 * Deals a shard its numbers below `total`, in batches that suit the pace at which they get `done`.
 * That counts the shard's own numbers, as does `count`.
 */
export function* batchesOf<T>(
  job: T,
  total: number,
  shard: Shard,
  done: () => number,
  least = 16,
): Generator<T & { first: number; stride: number; count: number }> {
  const wanted = dealtCount(total, shard);
  const before = done();
  const start = performance.now();
  for (let next = before; next < wanted;) {
    const pace = (done() - before) / (performance.now() - start + 1);
    const count = Math.ceil(clamp(pace * BATCH_MS, least, (wanted - next) / 4 + least));
    const first = shard.index - 1 + next * shard.count;
    yield { ...job, first, stride: shard.count, count: Math.min(count, wanted - next) };
    next += count;
  }
}
