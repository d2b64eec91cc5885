/** The page's worker. It keeps one world, until a request names another. */
import { expose, transfer } from 'comlink';
import { cellListOf } from '../../engine/cells/list.js';
import { formatRule } from '../../engine/rule.js';
import { findCycle } from '../../pipeline/world/cycle.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import type { Answer, Placeable, Request } from '../messages.js';
import { changed, sceneOf } from '../scene/scene.js';
import { makeFilm } from './film.js';
import { LiveRun, worldIdOf } from './live-run.js';
import { readFile, resolveScene } from './sources.js';

/** A ship with a longer period than this is placed with no arrow. */
const LONGEST_PERIOD = 64;

let run: LiveRun | undefined;

const calls = {
  /** A request that is refused leaves the world as it is. */
  async answer(request: Request): Promise<Answer> {
    const options = changed(request.options, { px: request.size });
    const resolved = await resolveScene({ ...request, options });
    if (run?.id !== worldIdOf(resolved)) run = new LiveRun(resolved);
    const answer = await run.answer(request, resolved);
    const large = (answer.model ?? []).flatMap((part) =>
      'spots' in part ? part.spots : part.layers.map(({ grid }) => grid.matter),
    );
    const buffers = [answer.picture?.image.data, ...large].flatMap((each) => each?.buffer ?? []);
    return transfer(answer, buffers);
  },

  readFile,
  makeFilm,
  pattern: (): [name: string, text: string] => (run as LiveRun).pattern(),

  async placeable(name: string): Promise<Placeable> {
    const { config } = await resolveScene(sceneOf({ pattern: [name], edges: ['open'] }));
    const simulation = new Simulation(config);
    const cells = cellListOf(config.world.shape.length, simulation.snapshot().cells);
    const cycle = await findCycle(simulation, LONGEST_PERIOD, async () => undefined);
    const heading = cycle?.shift.some(Boolean) ? cycle : undefined;
    return { name, rule: formatRule(config.world.rule), cells, heading };
  },
};

export type Calls = typeof calls;

expose(calls);
