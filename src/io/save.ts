/** `save=`: what can be refused before a run, and the writing after it. */
import { gzipSync } from 'node:zlib';
import { blame, formatBytes, InputError, OutOfSpace } from '../engine/error.js';
import type { World } from '../engine/rule.js';
import { MIN_SIDE, volume } from '../engine/shape.js';
import type { Resolved } from '../pipeline/resolve.js';
import { DEFAULT_STEPS } from '../options/run.js';
import { checkFormat, ownFormat, SAVE_FORMATS, type SaveFormat } from '../patterns/formats.js';
import { FILE_LIMIT, MAX_FILE_BYTES } from '../patterns/reading.js';
import { type Snapshot, TooLong } from '../patterns/write.js';
import type { RunConfig } from '../pipeline/world/config.js';
import type { Reporter } from '../pipeline/world/summary.js';
import { Simulation } from '../pipeline/world/simulation.js';
import { Target } from './files.js';
import { endingOf, formatNamed } from './formats.js';
import type { FileOutput } from './output/file-output.js';

/** A name that says no format gets the rule's own. Any may end in `.gz` as well. */
function saveFormatOf(path: string, { rule }: World): SaveFormat {
  const ending = endingOf(path.replace(/\.gz$/i, '')).replace(/^life$/, 'lif');
  const named = formatNamed('save', path, ending, '; end the name in one of those');
  return (named as SaveFormat | undefined) ?? ownFormat(rule);
}

/** For a run with `save=`: refuses now what would fail at its end. */
export function openSave({ options, config }: Resolved, reporter?: Reporter): FileOutput {
  const { save, warmup, steps = DEFAULT_STEPS } = options;
  const write = patternSaver(save as string, config.world);
  checkSave(save as string, config, warmup + steps);
  const lost = SAVE_FORMATS[saveFormatOf(save as string, config.world)].lost?.(config.world);
  if (lost) reporter?.say(`note: Golly opens ${save} with ${lost}`);
  return {
    keeps: 'still',
    async finish(_length, simulation) {
      await write((simulation as Simulation).snapshot());
      return save === '-' ? undefined : save;
    },
  };
}

/** Checks now that the world can be saved there, and gives the function that saves it. */
export function patternSaver(
  path: string,
  world: World,
): (snapshot: Snapshot) => void | Promise<void> {
  const format = saveFormatOf(path, world);
  blame(`save=${path}`, () => checkFormat(format, world));
  const target = new Target(path, 'save');
  return (snapshot) => {
    let data: string | Uint8Array;
    try {
      data = SAVE_FORMATS[format].write({ ...snapshot, world });
    } catch (error) {
      const own = ownFormat(world.rule);
      let mend = '';
      if (error instanceof TooLong)
        mend = format === own ? '; use a smaller grid' : `; end the name in .${own}`;
      if (error instanceof OutOfSpace && world.shape.length === 2)
        mend = '; end the name in .mc to save it as a tree';
      throw new Error(`cannot save ${path}: ${(error as Error).message}${mend}`, { cause: error });
    }
    return target.write(endingOf(path) === 'gz' ? gzipSync(data) : data);
  };
}

const SAMPLE_CELLS = 2 ** 20;
const SAMPLE_STEPS = 2000;

/**
 * Refuses a save that is sure to be too long. Noise behaves alike all over, so a narrow grid that is
 * as long on the band's axis foretells the size.
 */
export function checkSave(path: string, config: RunConfig, steps: number): void {
  const { world, start, placed } = config;
  const { shape } = world;
  const format = saveFormatOf(path, world);
  const isNoise = !placed && (start.init === 'noise' || start.init === 'band');
  if (format === 'npy' || format === 'json' || !isNoise || world.edges === 'open') return;
  const mostPerCell = format === 'csv' ? 4 * shape.length : 2;
  if (mostPerCell * volume(shape) <= MAX_FILE_BYTES) return;
  const kept = start.init === 'band' ? shape.slice(-1) : [];
  const side = (SAMPLE_CELLS / volume(kept)) ** (1 / (shape.length - kept.length));
  const narrow = (whole: number): number =>
    Math.min(whole, Math.max(MIN_SIDE + 1, Math.floor(side)));
  const sides = [...shape.slice(0, shape.length - kept.length).map(narrow), ...kept];
  const scale = volume(shape) / volume(sides);
  if (scale < 8) return;
  const sampled: World = { ...world, edges: 'wrap', shape: sides };
  const sample = new Simulation({ ...config, world: sampled, start: { ...start, sym: 'none' } });
  sample.stepper.step(Math.min(steps, SAMPLE_STEPS));
  const text = SAVE_FORMATS[format].write(sample.snapshot());
  // Leaving the header out, and allowing a quarter for chance, errs towards letting the run go on.
  const bytes = (text.length - 1000) * scale;
  if (bytes > 1.25 * MAX_FILE_BYTES)
    throw new InputError(
      `save=${path}: the file would be about ${formatBytes(bytes)}, past ${FILE_LIMIT}; use a smaller n=`,
    );
}
