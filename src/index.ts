/** The public library. Its options are the command's, with the same names and meanings. */
import { TransformStream } from 'node:stream/web';
import { InputError } from './engine/error.js';
import { path as fileName } from './options/values.js';
import type { Output } from './pipeline/output.js';
import { runPipeline } from './pipeline/pipeline.js';
import { DRAWING, loadOptions } from './pipeline/resolve.js';
import { builtInNamed } from './io/built-in.js';
import { nodeHost } from './io/host.js';
import { checkPaths } from './io/paths.js';
import { loadPattern } from './io/pattern-files.js';
import { renderToFiles } from './io/render-to-files.js';
import { openSave, patternSaver } from './io/save.js';
import { textsFrom, type OptionValues as Options } from './options/run.js';
import type { Shot } from './renderer/frame.js';
import { builtIn, simulations, Universe, type UniverseOptions } from './library/universe.js';

builtIn.named = builtInNamed;

export * from './core.js';
export type { Options };

export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue for each pixel, row by row from the top left. */
  readonly rgb: Uint8Array;
  /** The same with alpha, for `bg: 'none'`. */
  readonly rgba?: Uint8Array;
}

/** The frames of a run, each made when it is asked for. Bad options throw an `InputError`. */
export async function* frames(
  options: Omit<Options, 'out' | 'format' | 'fps'> = {},
): AsyncGenerator<Frame, void> {
  const { readable, writable } = new TransformStream<Frame, Frame>();
  const writer = writable.getWriter();
  // Workers would keep the process alive if the caller dropped the sequence, so they are opt-in.
  const texts = textsFrom({ ...options, threads: options.threads ?? 1 });
  const host = nodeHost();
  const resolved = await loadOptions(DRAWING, [{ texts }], host);
  checkPaths({ ...resolved.options, preset: texts.preset });
  const saver = resolved.options.save === undefined ? undefined : openSave(resolved);
  const handOver = ({ look: { width, height, transparent } }: Shot): Output => ({
    keeps: 'every',
    encodings: () => (transparent ? ['rgb', 'rgba'] : ['rgb']),
    write: ({ encoded }) =>
      writer.write({ width, height, ...encoded, rgb: encoded.rgb as Uint8Array }),
    finish: async (simulation) => void (await saver?.finish(0, simulation)),
  });
  const ended = runPipeline(resolved, host, handOver)
    .then(() => writer.close())
    .catch((error: unknown) => writer.abort(error));
  try {
    yield* readable;
  } finally {
    await ended;
  }
}

/** Writes a run to `out`, as the command does, and prints nothing. */
export async function render(options: Options = {}): Promise<void> {
  await renderToFiles(textsFrom(options));
}

/** The start that `pattern=` gives: a file of any kind, a built-in name or a code. */
export async function load(pattern: string, options: UniverseOptions = {}): Promise<Universe> {
  return new Universe(options, await loadPattern(fileName(String(pattern))));
}

/** Writes a universe as `save=` does, in the format that the path's ending names. */
export async function save(universe: Universe, path: string): Promise<void> {
  const simulation = simulations.get(universe);
  if (!simulation || typeof path !== 'string')
    throw new InputError('save takes a Universe, and then a path');
  await patternSaver(fileName(path), simulation.config.world)(simulation.snapshot());
}
