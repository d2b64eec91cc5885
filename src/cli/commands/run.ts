import { SILENT, nodeHost } from '../../io/host.js';
import { settle, type Given } from '../../options/option.js';
import { DEFAULT_STEPS, RUN } from '../../options/run.js';
import { loadConfig } from '../../run/pipeline.js';
import { RunSummary } from '../../run/summary.js';
import { printCsv, reporter, say } from '../console.js';

export async function main(given: Given<typeof RUN>): Promise<void> {
  const options = settle(RUN, given);
  const host = nodeHost(reporter);
  const config = await loadConfig(options, host);
  const save =
    options.save === undefined
      ? undefined
      : (await import('../../io/pattern-files.js')).patternSaver(options.save, config.world);
  const simulation = await host.simulate(config, options);
  const summary = new RunSummary(simulation, reporter, { slice: true, causes: options.cause });
  if (options.out)
    say('note: "brane run" draws nothing, so out= is unused; the CSV goes to stdout');
  const last = options.warmup + (options.steps ?? DEFAULT_STEPS);

  async function* rows(): AsyncGenerator<number[]> {
    for (;;) {
      const { age } = simulation;
      if (age >= options.warmup) {
        const { births, deaths, hidden } = summary.observe();
        if ((age - options.warmup) % options.every === 0 || age === last) {
          const causes = options.cause ? [births, deaths, hidden] : [];
          yield [
            simulation.generation,
            simulation.stepper.population(),
            simulation.visible(),
            ...causes,
          ];
        }
      }
      if (age === last) return;
      await simulation.step();
      // Rows that scroll by on a terminal are their own progress.
      await (process.stdout.isTTY ? SILENT : reporter).progress('generations', age + 1, last);
    }
  }

  try {
    await printCsv(
      [
        'generation',
        'population',
        'visible',
        ...(options.cause ? ['births', 'deaths', 'hidden_caused'] : []),
      ],
      rows(),
    );
  } finally {
    await simulation.threads?.close();
  }
  summary.conclude();
  save?.(simulation.snapshot());
  if (options.save) say(`wrote ${options.save}`);
}
