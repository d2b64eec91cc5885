/** The public library. Its options are the command's, with the same names and meanings. */
import { InputError } from './engine/error.js';
import { loadPlan, openSession, renderPlan, type JobOptions } from './io/job.js';
import { Painter } from './render/painter.js';
import { Surface } from './render/surface.js';
import { SMOOTHING, designOf } from './run/design.js';
import { openFilm } from './run/film.js';
import { readOptions, settle } from './run/option.js';
import { RENDER } from './run/options.js';

export { InputError };

type Value = string | number | boolean;

/** A value is what would follow `key=`. A list gives a side or coordinate for each axis, or several `out`. */
export type Options = { readonly [Name in keyof typeof RENDER]?: Value | readonly Value[] };

export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue for each pixel, row by row from the top left. */
  readonly rgb: Uint8Array;
}

/** The frames of a run, each made when it is asked for. Bad options throw an `InputError`. */
export async function* frames(options: Omit<Options, 'out' | 'format' | 'fps'> = {}): AsyncGenerator<Frame, void> {
  const settled = read(options);
  const plan = await loadPlan(settled);
  const painter = new Painter(designOf(plan, settled));
  const { width, height } = painter.design;
  const surface = new Surface(width, height, settled.aa ? SMOOTHING : 1);
  // Workers would keep the process alive if the caller dropped the sequence, so they are opt-in.
  const session = await openSession(plan, { ...settled, threads: settled.threads ?? 1 });
  try {
    const { shots } = await openFilm(session.simulation, painter, settled);
    for await (const shot of shots) {
 painter.paint(shot, surface);
 yield { width, height, rgb: surface.rgb().slice() };
}
    session.save();
  } finally {
    await session.close();
  }
}

/** Writes a run to `out`, as the command does, and prints nothing. */
export async function render(options: Options = {}): Promise<void> {
  const settled = read(options);
  await renderPlan(await loadPlan(settled), settled);
}

function read(options: Options): JobOptions {
  const texts = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string[]] => {
      const parts = [value].flat().map(String);
      return [name, name === 'out' ? parts : [parts.join(name === 'n' || name === 'px' ? 'x' : ',')]];
    });
  return settle(RENDER, readOptions(RENDER, texts));
}
