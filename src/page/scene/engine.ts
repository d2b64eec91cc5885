/** The page's end of a worker, which is made from source that the page holds. */
import { type Remote, wrap } from 'comlink';
import type { Calls } from '../worker/main.js';

/** The worker's source, which `tasks/bundle.ts` fills in. */
declare const WORKER_SOURCE: string;

const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

export class Engine {
  private running?: { worker: Worker; calls: Remote<Calls> };
  /** Each fails a call that has had no reply yet. */
  private readonly waiting = new Set<(error: Error) => void>();

  async call<T>(action: (calls: Remote<Calls>) => Promise<T>): Promise<T> {
    let fail!: (error: Error) => void;
    const failure = new Promise<never>((_, reject) => (fail = reject));
    this.waiting.add(fail);
    try {
      this.running ??= this.start();
      return await Promise.race([failure, action(this.running.calls)]);
    } finally {
      this.waiting.delete(fail);
    }
  }

  /** Ends the worker, whatever it is doing. The next call starts another. */
  stop(reason = new Error('stopped')): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const fail of this.waiting) fail(reason);
  }

  private start(): NonNullable<Engine['running']> {
    const worker = new Worker(address);
    worker.onerror = ({ message = 'this browser cannot run the engine' }) =>
      this.stop(new Error(message));
    return { worker, calls: wrap<Calls>(worker) };
  }
}
