import { yieldToEventLoop } from '../../io/cleanup.js';
import { loadConfig, openSession } from '../../io/pipeline.js';
import { settle, type Given } from '../../options/option.js';
import { DEFAULT_STEPS, RUN } from '../../options/run.js';
import { RunSummary, introduce } from '../summary.js';
import { printCsv, say } from '../console.js';
import { openProgress } from '../progress.js';

export async function main(given: Given<typeof RUN>): Promise<void> {
  const options = settle(RUN, given);
  const config = await loadConfig(options);
  const session = await openSession(config, options);
  const { simulation } = session;
  introduce(config);
  if (options.out)
    say('note: "brane run" draws nothing, so out= is unused; the CSV goes to stdout');
  const summary = new RunSummary(simulation, { slice: true, causes: options.cause });
  // Rows that scroll by on a terminal are their own progress.
  const progress = await openProgress(!process.stdout.isTTY);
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
      progress.update('generations', age + 1, last);
      await yieldToEventLoop();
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
    progress.stop();
    await session.close();
  }
  summary.conclude();
  session.save();
  if (options.save) say(`wrote ${options.save}`);
}
