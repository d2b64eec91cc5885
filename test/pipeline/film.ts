import { runPipeline } from '../../src/pipeline/pipeline.js';
import { DRAWING, loadOptions } from '../../src/pipeline/resolve.js';
import { nodeHost } from '../../src/io/host.js';
import { textsIn } from '../../src/options/texts.js';

/** The frames of a film as values, with none drawn, and how many generations were stepped for them. */
export async function filmOf(words, keeps = 'every', memory = 4e9) {
  const film = { frames: [], steps: 0 };
  const plain = nodeHost();
  const host = {
    ...plain,
    memory,
    async simulate(config, options) {
      const simulation = await plain.simulate(config, options);
      const { stepper } = simulation;
      const step = stepper.step.bind(stepper);
      stepper.step = (...args) => {
        film.steps -= stepper.age;
        step(...args);
        film.steps += stepper.age;
      };
      return simulation;
    },
  };
  const resolved = await loadOptions(DRAWING, [{ texts: textsIn(`${words} threads=1`) }], host);
  const write = ({ frame }) => void film.frames.push(frame);
  await runPipeline(resolved, host, () => ({ keeps, write, encodings: () => [], finish() {} }));
  return film;
}
