import { InputError, OutOfSpace } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { lifeRule } from '../../engine/rule.js';
import { everywhere, modulo } from '../../engine/shape.js';
import { countIn } from '../../engine/stepper.js';
import { Target } from '../../io/files.js';
import { nodeHost, SILENT } from '../../io/host.js';
import { checkPaths, descriptorOf } from '../../io/paths.js';
import type { Settled } from '../../options/option.js';
import { DEFAULT_STEPS, RUN, WORLD } from '../../options/run.js';
import { loadOptions } from '../../pipeline/resolve.js';
import { introduce, type Reporter, RunSummary } from '../../pipeline/world/summary.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import type { Causes } from '../../slicer/cause.js';
import { sliceBox } from '../../slicer/view.js';
import {
  csvTo,
  note,
  noteIdle,
  print,
  printIfRead,
  type Recorder,
  reporter,
  type Row,
  say,
} from '../console.js';

type Options = Settled<typeof RUN>;

/** It takes every option of a picture, so that `run` can be put before any command line. */
const USED = [
  ...Object.keys(WORLD),
  ...'k axes slice steps warmup save out threads every cause preset'.split(' '),
];

const recordIn = (path: string): string | undefined =>
  /\.(csv|png|npy)$/i.exec(path)?.[1].toLowerCase();

export async function main({ texts, preset }: Options): Promise<void> {
  const host = nodeHost(reporter);
  const resolved = await loadOptions({ table: RUN }, [{ texts }], host);
  const { options, config } = resolved;
  const { out = [], save, warmup, steps = DEFAULT_STEPS } = options;
  const files = [...new Set(out)].filter(recordIn);
  const piped = out.filter((path) => descriptorOf(path) === 1);
  const others = out.filter((path) => !files.includes(path) && !piped.includes(path));
  const stray = others.find((path) =>
    /\.(?!(gif|mp4|webp|ppm|glb|stl|vox|html)$)[a-z]\w*$/i.test(path),
  );
  if (stray !== undefined)
    throw new InputError(
      `out=${stray}: "brane run" writes a .csv table, a .png plot or a .npy of its slices; for the last generation, use save=`,
    );
  checkPaths({ ...options, preset, out: [...files, ...(save === '-' ? [] : piped)] });
  const saver =
    save === undefined
      ? undefined
      : (await import('../../io/save.js')).openSave(resolved, reporter);
  const header = ['generation', 'population', 'visible'];
  if (traitsOf(config.world.rule).isContinuous) header.push('mass');
  if (options.cause) lifeRule(config.world.rule, 'cause=on');
  if (options.cause) header.push('births', 'deaths', 'hidden_caused');

  const simulation = await host.simulate(config, options);
  const summary = new RunSummary(simulation, reporter, { slice: true, causes: options.cause });
  const recorders: Recorder[] = [];
  let stopped: OutOfSpace | undefined;
  try {
    for (const path of files) {
      const { RECORDERS } = await import('../records.js');
      const run = { ...resolved, header, simulation, span: steps };
      recorders.push(RECORDERS[recordIn(path) as string](new Target(path, 'out'), run));
    }
    const isPrinted = save !== '-' && (files.length === 0 || piped.length > 0);
    if (isPrinted) recorders.push(csvTo(header, saver || files.length > 0 ? printIfRead : print));
    introduce(config, reporter);
    noteUnused(options, others, recorders.length > 0);
    // Rows that scroll by on a terminal are their own progress.
    const progress = isPrinted && process.stdout.isTTY ? SILENT : reporter;
    for await (const row of rowsOf(simulation, summary, options, warmup + steps, progress))
      for (const recorder of recorders) await recorder.add(row);
  } catch (error) {
    if (!(error instanceof OutOfSpace)) throw error;
    stopped = error;
  } finally {
    await simulation.threads?.close();
  }
  const tell = (written: string | void): void => void (written && say(`wrote ${written}`));
  for (const recorder of recorders) tell(await recorder.finish());
  summary.conclude();
  tell(await saver?.finish(0, simulation));
  if (stopped)
    throw new Error(
      `stopped at generation ${simulation.generation}: ${stopped.message}; use fewer steps=, or a grid with edges=wrap`,
    );
}

function noteUnused(options: Options, drawings: readonly string[], hasRows: boolean): void {
  const isPlotted = options.out?.some((path) => recordIn(path) === 'png');
  const used = [...USED, ...(isPlotted ? ['px', 'palette', 'bg'] : [])];
  const unused = Object.keys(RUN).filter((name) => !used.includes(name));
  noteIdle(options, [
    [unused, true, 'on "brane run", which draws no cells'],
    [['every'], !hasRows, 'with save=-, which prints the pattern in place of the CSV'],
  ]);
  for (const path of drawings)
    note(`out=${path} has no effect on "brane run", which writes .csv, .png and .npy`);
  if (options.keys.slice) note('slice= stays at its first key on "brane run", which has no film');
}

/** A run that is out of space ends on a row for the generation that it reached. */
async function* rowsOf(
  simulation: Simulation,
  summary: RunSummary,
  { warmup, every, cause }: Options,
  last: number,
  progress: Reporter,
): AsyncGenerator<Row> {
  const { view } = simulation.config;
  const boxes = [everywhere(view.at.length), sliceBox(view)];
  const rowWith = ({ births, deaths, hidden }: Causes): Row => [
    simulation.generation,
    ...boxes.map((box) => countIn(simulation.stepper, box)),
    // The values are float32, so further digits would be noise.
    ...(simulation.stepper.mass ? [Number(simulation.stepper.mass().toPrecision(8))] : []),
    ...(cause ? [births, deaths, hidden] : []),
  ];
  /** The age of the first row from this one on. */
  const keptFrom = (age: number): number =>
    Math.min(last, age <= warmup ? warmup : age + modulo(warmup - age, every));
  for (;;) {
    const { age } = simulation;
    const causes = age >= warmup ? summary.observe() : undefined;
    if (causes && age === keptFrom(age)) yield rowWith(causes);
    if (age === last) return;
    const goal = causes && summary.isWatching ? age + 1 : keptFrom(age + 1);
    try {
      // A long jump may take several turns before it moves at all.
      do {
        simulation.stepTowards(goal);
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
