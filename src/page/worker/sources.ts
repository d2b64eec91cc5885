/** Resolves a page's options, with no files but those that they hold. */
import { getStreamAsArrayBuffer, MaxBufferError } from 'get-stream';
import { excerpt, InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import type { World } from '../../engine/rule.js';
import { BuiltIns } from '../../find/objects/built-ins.js';
import { nearest } from '../../options/option.js';
import { withoutOptions } from '../../options/texts.js';
import { unpacked } from '../../options/stamp.js';
import { isSpeciesJson, speciesIn, titleOf } from '../../patterns/lenia.js';
import { fileTooLong, MAX_FILE_BYTES, type Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import { DRAWING, loadOptions, type Resolved, type Sources } from '../../pipeline/resolve.js';
import { beneath } from '../scene/choices.js';
import { heldFile, type Scene } from '../scene/scene.js';
import { growthsOf } from './edited-simulation.js';

/** The text of each file of built-in patterns, which `tasks/bundle.ts` fills in. */
declare const PATTERN_FILES: Record<string, string>;

const files = PATTERN_FILES;
const builtIns = new BuiltIns(
  Object.keys(files).flatMap((file) => /(.*)\.rle$/.exec(file)?.[1] ?? []),
  (file) => files[file],
);

/** Whose the options are that give way, in the notes that say so. */
export const EARLIER = 'The earlier';

/** Every request names the pattern, so the last that was read is kept. */
let last: { name: string; pattern: Pattern } | undefined;

export const sources: Sources = {
  // Half of what the browser owns up to, where it says.
  memory: ((navigator as { deviceMemory?: number }).deviceMemory ?? 4) * 2 ** 29,
  reporter: { say() {}, async progress() {} },
  async readPattern(name) {
    if (last?.name === name) return last.pattern;
    const held = unpacked(name);
    const pattern = held
      ? readPattern(await gunzipped(held.source, held.bytes), held.source, { isPacked: true })
      : (builtIns.named(name) ?? noSuchPattern(name));
    last = { name, pattern };
    return pattern;
  },
};

/** The options that were chosen last win, and the earlier ones give way to them. */
export async function resolveScene(scene: Scene): Promise<Resolved> {
  const { options, chosen = [] } = scene;
  // The page has already taken away what a choice replaces, so any such option that is left was meant.
  const texts = beneath(options, chosen);
  const later = withoutOptions(options, Object.keys(texts));
  const resolved = await loadOptions(
    DRAWING,
    [{ texts, owner: EARLIER }, { texts: later }],
    sources,
  );
  checkChanges(scene, resolved.config.world);
  return resolved;
}

/** A file's cells, as a value for `pattern=`. Where it has several species and none is chosen, it gives their titles. */
export async function readFile(
  name: string,
  file: Uint8Array,
  species?: string,
): Promise<{ pattern?: string; titles: string[] }> {
  const bytes = await gunzipped(name, file);
  const text = species ? '' : new TextDecoder().decode(bytes);
  const titles = isSpeciesJson(text) ? speciesIn(text).map(titleOf) : [];
  if (titles.length > 1) return { titles };
  return { titles, pattern: await heldFile(name, readPattern(bytes, name, { species }).toText()) };
}

function checkChanges({ edits, tunings }: Scene, { shape, edges, rule }: World): void {
  const { length } = growthsOf(rule);
  const states = traitsOf(rule).decay + 2;
  if (tunings.some(({ growths }) => growths.length !== length))
    throw new InputError(`growth= does not fit the rule's ${length / 2} kernels; mend the link`);
  for (const { cell, state = 0 } of edits) {
    const isOutside = edges !== 'open' && cell.some((x, axis) => x < 0 || x >= shape[axis]);
    if (isOutside || cell.length !== shape.length)
      throw new InputError(
        `toggle=${cell.join(',')} is not a cell of n=${shape.join('x')}; leave it out of the link`,
      );
    if (state >= states)
      throw new InputError(`toggle=${cell}:${state}: the rule has only ${states} states`);
  }
}

function noSuchPattern(name: string): never {
  const guess = nearest(name, builtIns.names());
  throw new InputError(
    `pattern=${excerpt(name)}: no such built-in pattern; ${guess ? `did you mean ${guess}?` : 'choose one under Pattern, or open a file'}`,
  );
}

async function gunzipped(name: string, bytes: Uint8Array): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const stream = new Response(bytes as BufferSource).body as ReadableStream;
  const plain = stream.pipeThrough(new DecompressionStream('gzip'));
  return getStreamAsArrayBuffer(plain, { maxBuffer: MAX_FILE_BYTES }).then(
    // The buffer can be resized, and a browser decodes no text from such a one.
    (buffer) => new Uint8Array(buffer).slice(),
    (error) => {
      if (error instanceof MaxBufferError) throw fileTooLong(name, 'unpacks to');
      throw new InputError(`${name}: the gzip data is damaged; get the file again`);
    },
  );
}
