/** Sets up steppers as the command would. */
import { volume } from '../../dist/engine/shape.js';
import { nodeHost } from '../../dist/io/host.js';
import { optionsFrom } from '../../dist/options/from-values.js';
import { loadConfig } from '../../dist/run/pipeline.js';
import { inTurn, perCall, valuesOf } from './harness.js';

export async function simulate(args) {
  const options = optionsFrom({ threads: 1, ...valuesOf(args) });
  return nodeHost().simulate(await loadConfig(options, nodeHost()), options);
}

/**
 * Times steps in turn with whatever `rivals` makes of the same world. The grid starts full of
 * noise, and the rule must keep it so, or its empty layers would be left out.
 */
export async function timeSteps(args, rounds, rivals = () => []) {
  const simulation = await simulate(`init=noise dens=0.16 ${args}`);
  const { world } = simulation.config;
  const times = await inTurn(rounds, () => perCall(() => simulation.step()), ...rivals(world));
  await simulation.threads?.close();
  const cells = volume(world.shape);
  if (simulation.stepper.population() < cells / 1000) throw new Error(`${args} has died out`);
  return { cells, times };
}
