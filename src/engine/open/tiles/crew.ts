/** How tiles are stepped on several threads. Who starts the threads is not the engine's business. */
import { instantiate } from '../../wasm/assembler.js';

/** All that a thread needs to step tiles. It can be posted to a worker. */
export interface TileJob {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** Shared: the number of tiles to step, and for each its address and its part, which a step replaces with its changes. */
  readonly list: Int32Array;
  readonly scratchBytes: number;
}

/** What threads share: tiles, or the memory in which Lenia is stepped. */
export type CrewJob = TileJob | { readonly lenia: WebAssembly.Memory };

/** Steps one of `parts` equal parts of the work, from the generation of this turn. */
export interface PartStepper {
  step(turn: number, part: number, parts: number): void;
}

export interface Crew {
  /** This thread too. */
  readonly threads: number;
  /** Returns when all the parts are done. `own` is this thread's stepper, and the job is always the same. */
  run(job: CrewJob, own: PartStepper, turn: number): void;
}

export function tileStepperFor(
  { module, memory, list, scratchBytes }: TileJob,
  thread: number,
): PartStepper {
  const kernel = instantiate(module, memory);
  return {
    step(turn, part, parts) {
      const stepTile = kernel[turn];
      // Parts are taken from the last to the first, and the list is in the order that suits the cache.
      const [from, to] = [parts - 1 - part, parts - part].map((i) =>
        Math.floor((list[0] * i) / parts),
      );
      for (let i = from; i < to; i++)
        list[2 * i + 2] = stepTile(list[2 * i + 1], list[2 * i + 2], thread * scratchBytes);
    },
  };
}
