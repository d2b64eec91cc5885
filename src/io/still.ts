import type { OptionValues } from 'commander';
import { optionsFrom } from '../options/from-values.js';
import type { Image } from '../raster/image.js';
import type { RenderSettings } from '../render/renderer.js';
import { animate } from '../run/animation.js';
import type { Output } from '../run/output.js';
import { runPipeline } from '../run/pipeline.js';
import { nodeHost } from './host.js';

/** The last frame of a run, as a tile for a contact sheet, with its own caption or else the usual one. */
export async function still(values: OptionValues, label?: string[]): Promise<Image> {
  let image!: Image;
  const keep = ({ width, height }: RenderSettings): Output => ({
    lastOnly: true,
    encodings: (isLast) => (isLast ? ['rgb'] : []),
    write: ({ encoded }) => void (image = { width, height, rgb: encoded.rgb as Uint8Array }),
    finish: () => undefined,
  });
  await runPipeline(optionsFrom({ ...values, threads: 1 }), nodeHost(), keep, (run) =>
    animate(label ? { ...run, settings: { ...run.settings, label, noLegend: true } } : run),
  );
  return image;
}
