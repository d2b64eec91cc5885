import { breathe } from '../io/cleanup.js';
import { loadPlan, openSession } from '../io/job.js';
import { settle, type Given } from '../run/option.js';
import { DEFAULT_STEPS, RUN } from '../run/options.js';
import { Commentary, introduce } from './commentary.js';
import { printCsv, say } from './console.js';
import { openProgress } from './progress.js';

export async function main(given: Given<typeof RUN>): Promise<void> {
  const options = settle(RUN, given);
  const plan = await loadPlan(options);
  const session = await openSession(plan, options);
  const { simulation } = session;
  introduce(plan);
  if (options.out)
    say('note: "brane run" draws nothing, so out= is unused; the CSV goes to stdout');
  const commentary = new Commentary(simulation, { slice: true, causes: options.cause });
  // Rows that scroll by on a terminal are their own progress.
  const progress = await openProgress(!process.stdout.isTTY);
  const last = options.warmup + (options.steps ?? DEFAULT_STEPS);

  async function* rows(): AsyncGenerator<number[]> {
    for (;;) {
      const { age } = simulation;
      if (age >= options.warmup) {
        const { births, deaths, hidden } = commentary.observe();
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
      await breathe();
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
  commentary.conclude();
  session.save();
  if (options.save) say(`wrote ${options.save}`);
}
