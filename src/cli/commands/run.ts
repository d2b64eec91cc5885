import { OutOfSpace } from '../../engine/error.js';
import { everywhere, modulo } from '../../engine/shape.js';
import { countIn } from '../../engine/stepper.js';
import { load } from '../../pipeline/resolve.js';
import { nodeHost, SILENT } from '../../io/host.js';
import { checkPaths } from '../../io/paths.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { DEFAULT_STEPS, RUN } from '../../options/run.js';
import { WORLD } from '../../options/world.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { introduce, RunSummary } from '../../pipeline/world/summary.js';
import type { Causes } from '../../slicer/cause.js';
import { sliceBox } from '../../slicer/view.js';
import { printCsv, reporter, say } from '../console.js';

type Options = Settled<typeof RUN>;

/** It takes every option of a picture, so that `run` can be put before any command line. */
const USED = [
  ...Object.keys(WORLD),
  ...'k axes slice steps warmup save threads every cause preset'.split(' '),
];
const UNUSED = Object.keys(RUN).filter((name) => !USED.includes(name));

export async function main({ texts, preset }: Options): Promise<void> {
  const host = nodeHost(reporter);
  const { options, config } = await load({ table: RUN }, [{ texts }], host);
  const path = options.save;
  checkPaths({ ...options, preset, out: undefined });
  const last = options.warmup + (options.steps ?? DEFAULT_STEPS);
  const save =
    path === undefined
      ? undefined
      : (await import('../../io/save.js')).openSave({ options, config }, reporter);
  const simulation = await host.simulate(config, options);
  introduce(config, reporter);
  const summary = new RunSummary(simulation, reporter, { slice: true, causes: options.cause });
  const idle = idleNotes(options, [
    [UNUSED, true, 'on "brane run", which draws nothing and prints its CSV to stdout'],
    [['every'], path === '-', 'with save=-, which prints the pattern in place of the CSV'],
  ]);
  if (options.keys.slice)
    idle.push('slice= stays at its first key on "brane run", which has no film');
  for (const note of idle) say(`note: ${note}`);

  const header = ['generation', 'population', 'visible'];
  if (options.cause) header.push('births', 'deaths', 'hidden_caused');
  const rows = rowsOf(simulation, summary, options, last);
  let stopped: OutOfSpace | undefined;
  try {
    if (path === '-') while (!(await rows.next()).done);
    else await printCsv(header, rows, save !== undefined);
  } catch (error) {
    if (!(error instanceof OutOfSpace)) throw error;
    stopped = error;
  } finally {
    await simulation.threads?.close();
  }
  summary.conclude();
  const saved = await save?.finish(0, simulation);
  if (saved) say(`wrote ${saved}`);
  if (stopped)
    throw new Error(
      `stopped at generation ${simulation.generation}: ${stopped.message}; use fewer steps=, or a grid with edges=wrap`,
    );
}

/** A run that is out of space ends on a row for the generation that it reached. */
async function* rowsOf(
  simulation: Simulation,
  summary: RunSummary,
  { warmup, every, cause }: Options,
  last: number,
): AsyncGenerator<(number | bigint)[]> {
  const { view } = simulation.config;
  const boxes = [everywhere(view.at.length), sliceBox(view)];
  const rowWith = ({ births, deaths, hidden }: Causes): (number | bigint)[] => [
    simulation.generation,
    ...boxes.map((box) => countIn(simulation.stepper, box)),
    ...(cause ? [births, deaths, hidden] : []),
  ];
  /** The age of the first row from this one on. */
  const keptFrom = (age: number): number =>
    Math.min(last, age <= warmup ? warmup : age + modulo(warmup - age, every));
  // Rows that scroll by on a terminal are their own progress.
  const progress = process.stdout.isTTY ? SILENT : reporter;
  for (;;) {
    const { age } = simulation;
    const causes = age >= warmup ? summary.observe() : undefined;
    if (causes && age === keptFrom(age)) yield rowWith(causes);
    if (age === last) return;
    const goal = causes && summary.isWatching ? age + 1 : keptFrom(age + 1);
    try {
      // A long jump may take several turns before it moves at all.
      do {
        await simulation.stepTowards(goal);
        await progress.progress('generations', simulation.age, last);
      } while (simulation.age === age);
    } catch (error) {
      const hasMoved = simulation.age > age;
      if (error instanceof OutOfSpace && (hasMoved || age !== keptFrom(age)))
        yield rowWith((!hasMoved && causes) || summary.observe());
      throw error;
    }
  }
}
