import type { Layout } from '../render/layout.js';
import { Painter } from '../render/painter.js';
import type { Image } from '../render/sheet.js';
import { Surface } from '../render/surface.js';
import { SMOOTHING, designOf } from '../run/design.js';
import { openFilm } from '../run/film.js';
import { optionsFrom, type OptionValues } from '../run/from-values.js';
import { Simulation } from '../run/simulation.js';
import { breathe } from './cleanup.js';
import { loadPlan } from './job.js';

/** The last frame of a run, as a tile for a contact sheet, with its own caption or else the usual one. */
export async function still(
  values: OptionValues,
  caption?: string[],
): Promise<Image & { layout: Layout }> {
  const options = optionsFrom(values);
  const plan = await loadPlan(options);
  const design = designOf(plan, options);
  const painter = new Painter(caption ? { ...design, label: caption, noLegend: true } : design);
  const surface = new Surface(design.width, design.height, options.aa ? SMOOTHING : 1);
  const { shots } = await openFilm(new Simulation(plan), painter, options, {
    lastOnly: true,
    onSkip: breathe,
  });
  for await (const shot of shots) painter.paint({ ...shot, label: caption ?? shot.label }, surface);
  return { ...surface.image(), layout: painter.layout };
}
