/** Worker threads, and what the machine has to offer them. */
import { availableParallelism, totalmem } from 'node:os';
import { pathToFileURL } from 'node:url';
import { yieldToEventLoop } from '../cleanup.js';
import { packagePath } from '../files.js';

/** The bytes that this process may use. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** A worker takes about 50 ms to start, so a job gets one for each tenth of a second that it takes. */
export function threadsFor(seconds: number): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(seconds / 0.1)));
}

/** A function of plain data, and where a worker finds it: a built module and the name of its export. */
export interface Task<Input, Output> {
  readonly module: string;
  readonly name: string;
  readonly run: (input: Input) => Output | Promise<Output>;
}

export interface Pool {
  readonly threads: number;
  /** Fails, and does not hang, if the worker dies. */
  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  close(): Promise<void>;
}

export async function openWorkers(threads: number): Promise<Pool> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({ minThreads: threads, maxThreads: threads, execArgv: [] });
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
    run: ({ module, name }, input) =>
      new Promise((resolve, reject) => {
        const fail = (error: Error): void => reject(failed(error));
        if (broken) return fail(broken);
        waiting.add(fail);
        pool
          .run(input, { name, filename: pathToFileURL(packagePath('dist', module)).href })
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
    async run(task, input) {
      await yieldToEventLoop();
      return task.run(input);
    },
    close: async () => undefined,
  };
}

/** Runs a task on each input, a few ahead of the reader, and gives the results in order. */
export async function* mapInOrder<Input, Output>(
  pool: Pool,
  task: Task<Input, Output>,
  inputs: AsyncIterable<Input> | Iterable<Input>,
  ahead = 2,
): AsyncGenerator<Output> {
  if (pool.threads === 1) {
    for await (const input of inputs) yield pool.run(task, input);
    return;
  }
  const { pMapIterable } = await import('p-map');
  yield* pMapIterable(inputs, (input) => pool.run(task, input as Input), {
    concurrency: ahead * pool.threads,
  }) as AsyncIterable<Output>;
}
