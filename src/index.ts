/** The public library. Its options are the command's, with the same names and meanings. */
import { InputError } from './engine/error.js';
import { loadConfig, openSession, renderPlan } from './io/pipeline.js';
import { Painter } from './render/flat/renderer.js';
import { Surface } from './raster/surface.js';
import { SMOOTHING, settingsOf } from './run/settings.js';
import { openFilm } from './run/animation.js';
import { optionsFrom, type OptionValues as Options } from './options/from-values.js';

export { InputError, type Options };

export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue for each pixel, row by row from the top left. */
  readonly rgb: Uint8Array;
}

/** The frames of a run, each made when it is asked for. Bad options throw an `InputError`. */
export async function* frames(
  options: Omit<Options, 'out' | 'format' | 'fps'> = {},
): AsyncGenerator<Frame, void> {
  const settled = optionsFrom(options);
  const config = await loadConfig(settled);
  const painter = new Painter(settingsOf(config, settled));
  const { width, height } = painter.settings;
  const surface = new Surface(width, height, settled.aa ? SMOOTHING : 1);
  // Workers would keep the process alive if the caller dropped the sequence, so they are opt-in.
  const session = await openSession(config, { ...settled, threads: settled.threads ?? 1 });
  try {
    const { shots } = await openFilm(session.simulation, painter, settled);
    for await (const shot of shots) {
      painter.paint(shot, surface);
      yield { width, height, rgb: surface.image().rgb.slice() };
    }
    session.save();
  } finally {
    await session.close();
  }
}

/** Writes a run to `out`, as the command does, and prints nothing. */
export async function render(options: Options = {}): Promise<void> {
  const settled = optionsFrom(options);
  await renderPlan(await loadConfig(settled), settled);
}
