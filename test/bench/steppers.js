/** Sets up steppers as the command would. */
import { volume } from '../../dist/engine/shape.js';
import { nodeHost } from '../../dist/io/host.js';
import { textsOf } from '../../dist/options/texts.js';
import { DRAWING, loadOptions } from '../../dist/pipeline/resolve.js';
import { inTurn, perCall, valuesOf } from './harness.js';

export async function simulate(args) {
  const texts = textsOf(Object.entries({ threads: '1', ...valuesOf(args) }));
  const { config, options } = await loadOptions(DRAWING, [{ texts }], nodeHost());
  return nodeHost().simulate(config, options);
}

/** Times steps in turn with whatever `rivals` makes of the same world. */
export async function timeSteps(args, rounds, rivals) {
  const simulation = await simulate(`init=noise dens=0.16 ${args}`);
  const { world } = simulation.config;
  // Every step starts from the same noise, since a grid that had died out would cost nothing.
  const step = async () => {
    await simulation.step();
    simulation.stepper.flip();
  };
  const times = await inTurn(rounds, () => perCall(step), ...rivals(world));
  await simulation.threads?.close();
  return { cells: volume(world.shape), times };
}
