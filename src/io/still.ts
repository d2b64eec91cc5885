import { animate } from '../pipeline/animation.js';
import { blankOf } from '../pipeline/blank.js';
import type { Output } from '../pipeline/output.js';
import { runPipeline } from '../pipeline/pipeline.js';
import { DRAWING, loadOptions } from '../pipeline/resolve.js';
import { inWindow } from '../pipeline/shot.js';
import { type OptionValues, textsFrom } from '../options/run.js';
import type { Texts } from '../options/option.js';
import type { Image } from '../renderer/raster/image.js';
import type { Shot } from '../renderer/frame.js';
import { nodeHost } from './host.js';

export interface LastFrame {
  image: Image;
  /** Why it has no cell in it, if it has none. */
  mark?: string;
}

/** The last frame of a run on one thread, with its own caption or else the usual one. */
export async function lastFrame(texts: Texts, label?: string[]): Promise<LastFrame> {
  const last = {} as LastFrame;
  const host = nodeHost();
  const keep = ({ look: { width, height } }: Shot): Output => ({
    keeps: 'still',
    encodings: () => ['rgb'],
    write({ encoded, frame }) {
      last.image = { width, height, rgb: encoded.rgb as Uint8Array };
      if (frame && blankOf(frame)) last.mark = 'empty slice';
    },
    finish(simulation) {
      if (simulation?.stepper.population() === 0) last.mark = 'died';
    },
  });
  const resolved = await loadOptions(DRAWING, [{ texts: { ...texts, threads: ['1'] } }], host);
  await runPipeline(resolved, host, keep, (run) => {
    const look = { ...run.shot.look, label, noLegend: true };
    return animate(label ? { ...run, shot: inWindow({ ...run.shot, look }) } : run);
  });
  return last;
}

export async function still(values: object, label?: string[]): Promise<Image> {
  return (await lastFrame(textsFrom(values as OptionValues), label)).image;
}
