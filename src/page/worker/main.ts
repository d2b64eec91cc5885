/** The page's worker. It keeps one world, until a request names another. */
import { expose, transfer } from 'comlink';
import type { Answer, Placeable, Request } from '../messages.js';
import { changed, type Scene } from '../scene/scene.js';
import { makeFilm, type OnProgress } from './film.js';
import { LiveRun } from './live-run.js';
import { placeableOf } from './placeable.js';
import { PageSources, readFile } from './sources.js';

const sources = new PageSources();
let run: LiveRun | undefined;

const calls = {
  /** A request that is refused leaves the world as it is. */
  async answer(request: Request): Promise<Answer> {
    const options = changed(request.options, { px: request.size });
    const resolved = await sources.resolve({ ...request, options });
    if (!run?.takes(resolved)) run = new LiveRun(resolved);
    const answer = await run.answer(request, resolved);
    const large = (answer.model ?? []).flatMap((part) =>
      'spots' in part ? part.spots : part.layers.map(({ grid }) => grid.matter),
    );
    return transfer(
      answer,
      [answer.picture?.image.data, ...large].flatMap((each) => each?.buffer ?? []),
    );
  },

  readFile,

  pattern: (): [text: string, ending: string] => (run as LiveRun).pattern(),

  placeable: async (name: string): Promise<Placeable> =>
    placeableOf(await new PageSources().readPattern(name), sources.memory),

  film: (scene: Scene, onProgress: OnProgress): Promise<ArrayBuffer> =>
    makeFilm(scene, sources, onProgress),
};

export type Calls = typeof calls;

expose(calls);
