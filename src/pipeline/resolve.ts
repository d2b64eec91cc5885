/** The one place that decides which option wins. The command, the sheet, the library and both players call it. */
import { blame, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { repeatNotes, settle, type Settled, type Texts } from '../options/option.js';
import { Conflict, type OptionLayer, merged, stack, withoutOptions } from '../options/texts.js';
import { RENDER, type RunOptions } from '../options/run.js';
import { presetOf, type Stamp, stampOf, UNSTAMPED } from '../options/stamp.js';
import type { Pattern } from '../patterns/pattern.js';
import { configOf, type RunConfig } from './world/config.js';
import type { Reporter } from './world/summary.js';
import { checkPicture } from './check-picture.js';
import { CONTINUOUS_RATE, fpsOf } from './timeline.js';

export interface Resolved<O = unknown> {
  readonly options: O & RunOptions;
  readonly config: RunConfig;
}

/** What a command makes of its options: those that it knows, and the conflicts that matter to it. */
export interface Rules<O extends typeof RENDER> {
  readonly table: O;
  readonly check?: (config: RunConfig, options: RunOptions) => void;
}

export const DRAWING: Rules<typeof RENDER> = { table: RENDER, check: checkPicture };

/**
 * Settles layers of options over a pattern's own header and the defaults. An option that is in
 * conflict is left out with a note if its layer gives way, and is otherwise thrown as a `Conflict`.
 */
export function resolve<O extends typeof RENDER>(
  { table, check }: Rules<O>,
  layers: readonly OptionLayer[],
  pattern: Pattern | undefined,
  memory: number,
): Resolved<Settled<O>> {
  const held = stack(table, layers);
  const given = Object.keys(merged(held.filter(({ owner }) => !owner)));
  const notes: string[] = [];
  const attempt = (texts: Texts, bytes = memory): Resolved<Settled<O>> | InputError => {
    try {
      const options = settle(table, texts, given) as Settled<O> & RunOptions;
      const config = configOf(options, pattern, bytes);
      check?.(config, options);
      if (traitsOf(config.world.rule).isContinuous) options.fps = fpsOf(options, CONTINUOUS_RATE);
      return { options, config: { ...config, notes: [...notes, ...config.notes] } };
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  };
  const layerOf = (option = ''): OptionLayer | undefined => held.find(({ texts }) => texts[option]);
  const ownTexts = (layer: OptionLayer): Texts => layers[held.indexOf(layer)].texts;
  for (let texts = merged(held); ;) {
    const result = attempt(texts);
    if (!(result instanceof InputError)) {
      // Before version 2, a pattern that now gets open space was given a torus, if any machine could hold one.
      const saved = layerOf('pattern');
      if (!saved?.assumesTorus || !result.config.isOpenByDefault) return result;
      if (attempt({ ...ownTexts(saved), edges: ['wrap'] }, Infinity) instanceof InputError)
        return result;
      texts = { ...texts, edges: ['wrap'] };
      continue;
    }
    // A message starts with the option that is to blame, or else with the name of the pattern's file.
    if (!(result instanceof Conflict))
      throw placed(result, held, /^\w+(?==)/.exec(result.message)?.[0] ?? 'pattern');
    const mayGo = (name = ''): unknown => texts[name] && layerOf(name)?.owner;
    const option = [result.option, result.rival].find(mayGo);
    const layer = layerOf(option);
    if (!option || !layer) throw result;
    // A file that is at odds with itself has a mistake in it, which is not for a note.
    const alone = layer.typed?.lines[option] && attempt(ownTexts(layer));
    if (String(alone) === String(result)) throw placed(result, held, option);
    notes.push(`${layer.owner} ${option}= is left out, as ${result.message.split(';')[0]}`);
    texts = withoutOptions(texts, [option]);
  }
}

/** Where the files that options name come from. */
export interface Sources {
  /** The bytes that a grid may take. */
  readonly memory: number;
  readonly reporter: Reporter;
  readPattern(name: string): Promise<Pattern>;
  /** The options in the file of that name, or nothing if there is no such file. */
  readStamp?(name: string, given: Texts): Promise<Stamp | undefined>;
}

/** Reads the preset and the pattern that the last layer names, and resolves them all. */
export async function loadOptions<O extends typeof RENDER>(
  rules: Rules<O>,
  layers: readonly OptionLayer[],
  sources: Sources,
  isStill = false,
): Promise<Resolved<Settled<O>> & { readonly stamp: Stamp }> {
  const { texts } = layers[layers.length - 1];
  const name = settle(rules.table, texts).preset as string | undefined;
  const file = name === undefined ? undefined : await sources.readStamp?.(name, texts);
  const preset = name === undefined ? undefined : presetOf(name, file, isStill && !texts.time);
  const all = layers.with(-1, { ...layers.at(-1), texts: withoutOptions(texts, ['preset']) });
  if (preset) {
    const typed = file?.lines && { place: `preset=${name}`, lines: file.lines };
    const { assumesTorus } = file ?? {};
    all.splice(-1, 0, { texts: preset.texts, owner: "the preset's", typed, assumesTorus });
    blame(`preset=${name}`, () => settle(RENDER, stack(RENDER, all)[all.length - 2].texts));
  }
  const note = (text: string): void => sources.reporter.say(`note: ${text}`);
  for (const ignored of UNSTAMPED.filter((each) => file?.lines?.[each]))
    note(`${ignored}= in ${name} is left out, as only the command line says where results go`);
  for (const text of file?.lines ? repeatNotes(RENDER, file.texts) : [])
    note(`in ${name}, ${text}`);
  const held = stack(rules.table, all);
  const source = merged(held).pattern?.at(-1);
  let pattern: Pattern | undefined;
  try {
    pattern = source === undefined ? undefined : await sources.readPattern(source);
  } catch (error) {
    throw placed(error, held, 'pattern');
  }
  const resolved = resolve(rules, all, pattern, sources.memory);
  return { ...resolved, stamp: stampOf(resolved.options.texts, texts, preset?.loop) };
}

/** Puts the file and the line before an error, if the option that is to blame was typed in one. */
function placed(error: unknown, layers: readonly OptionLayer[], option: string): unknown {
  const typed = layers.find(({ texts }) => texts[option])?.typed;
  if (!(error instanceof InputError) || !typed?.lines[option]) return error;
  return new InputError(`${typed.place}: line ${typed.lines[option]}: ${error.message}`);
}
