/**
 * What a worker thread can be asked to do. Each takes and gives plain data, and loads its own code
 * when it is first asked for, as loading it all would add half to the time that a worker takes to start.
 */
function lazy<Input, Output>(
  load: () => Promise<(input: Input) => Output>,
): (input: Input) => Promise<Output> {
  let task: ReturnType<typeof load> | undefined;
  return async (input) => (await (task ??= load()))(input);
}

export const measureRules = lazy(
  async () => (await import('../../search/measure.js')).measureRules,
);
export const paint = lazy(async () => (await import('./paint.js')).paint);
export const serve = lazy(async () => (await import('./step-worker.js')).serve);
export const doHuntJob = lazy(async () => (await import('../../hunt/jobs.js')).doJob);
export const drawTile = lazy(async () => (await import('../sheet-tile.js')).drawTile);
