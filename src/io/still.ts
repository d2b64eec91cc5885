import type { Layout } from '../render/layout.js';
import { Painter } from '../render/flat/renderer.js';
import type { Image } from '../raster/image.js';
import { Surface } from '../raster/surface.js';
import { SMOOTHING, settingsOf } from '../run/settings.js';
import { openFilm } from '../run/animation.js';
import { optionsFrom, type OptionValues } from '../options/from-values.js';
import { Simulation } from '../run/simulation.js';
import { yieldToEventLoop } from './cleanup.js';
import { loadConfig } from './pipeline.js';

/** The last frame of a run, as a tile for a contact sheet, with its own caption or else the usual one. */
export async function still(
  values: OptionValues,
  caption?: string[],
): Promise<Image & { layout: Layout }> {
  const options = optionsFrom(values);
  const config = await loadConfig(options);
  const settings = settingsOf(config, options);
  const painter = new Painter(caption ? { ...settings, label: caption, noLegend: true } : settings);
  const surface = new Surface(settings.width, settings.height, options.aa ? SMOOTHING : 1);
  const { shots } = await openFilm(new Simulation(config), painter, options, {
    lastOnly: true,
    onSkip: yieldToEventLoop,
  });
  for await (const shot of shots) painter.paint({ ...shot, label: caption ?? shot.label }, surface);
  return { ...surface.image(), layout: painter.layout };
}
