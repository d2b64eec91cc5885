/** Worker threads. */
import { pathToFileURL } from 'node:url';
import { yieldToEventLoop } from '../cleanup.js';
import { packagePath } from '../files.js';
import * as tasks from './tasks.js';

type Tasks = typeof tasks;
type Input<T extends keyof Tasks> = Parameters<Tasks[T]>[0];
type Output<T extends keyof Tasks> = Awaited<ReturnType<Tasks[T]>>;

export interface Pool {
  readonly threads: number;
  /** Fails, and does not hang, if the worker dies. */
  run<T extends keyof Tasks>(task: T, input: Input<T>): Promise<Output<T>>;
  close(): Promise<void>;
}

export async function openWorkers(threads: number): Promise<Pool> {
  const { Tinypool } = await import('tinypool');
  const filename = pathToFileURL(packagePath('dist/io/threads/tasks.js')).href;
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads, execArgv: [] });
  const failed = (error: Error): Error =>
    new Error(`a worker thread failed (${error.message}); try again, or with threads=1`);
  // Tinypool fails no task when a worker exits, or dies between tasks, so both are watched for here.
  const waiting = new Set<(error: Error) => void>();
  let broken: Error | undefined;
  const breakDown = (error: Error): void => {
    broken ??= error;
    for (const fail of waiting) fail(broken);
  };
  pool.on('error', breakDown);
  for (const worker of pool.threads) worker.on('exit', () => breakDown(new Error('it exited')));
  return {
    threads,
    run: (name, input) =>
      new Promise((resolve, reject) => {
        const fail = (error: Error): void => reject(failed(error));
        if (broken) return fail(broken);
        waiting.add(fail);
        pool
          .run(input, { name })
          .then(resolve, fail)
          .finally(() => waiting.delete(fail));
      }),
    close: async () => void (await Promise.all(pool.threads.map((worker) => worker.terminate()))),
  };
}

/** With one thread, tasks run on this one. */
export async function openPool(threads: number): Promise<Pool> {
  if (threads > 1) return openWorkers(threads);
  return {
    threads,
    async run(name, input) {
      await yieldToEventLoop();
      return (tasks[name] as (input: unknown) => never)(input);
    },
    close: async () => undefined,
  };
}

/** Runs a task on each input, a few ahead of the reader, and gives the results in order. */
export async function* mapInOrder<T extends keyof Tasks>(
  pool: Pool,
  task: T,
  inputs: AsyncIterable<Input<T>> | Iterable<Input<T>>,
  ahead = 2,
): AsyncGenerator<Output<T>> {
  if (pool.threads === 1) {
    for await (const input of inputs) yield pool.run(task, input);
    return;
  }
  const { pMapIterable } = await import('p-map');
  yield* pMapIterable(inputs, (input) => pool.run(task, input as Input<T>), {
    concurrency: ahead * pool.threads,
  });
}
