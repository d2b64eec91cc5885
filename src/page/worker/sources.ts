/** Resolves a page's options, with no files but those that it is handed. */
import { InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import type { LifeRule } from '../../engine/rule.js';
import { DRAWING, load, type Resolved, type Sources } from '../../pipeline/resolve.js';
import { patternOfCode } from '../../find/objects/code-pattern.js';
import { isCode } from '../../find/objects/code.js';
import { patternOfFind } from '../../find/objects/stored-find.js';
import { nearest } from '../../options/option.js';
import { textsOf, without } from '../../options/words.js';
import { fileTooLong, MAX_FILE_BYTES, type Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import type { Edit, HeldFile, Scene } from '../messages.js';
import { beneath } from '../scene/choices.js';

/** The text of each built-in pattern, which `tasks/bundle.ts` fills in. */
declare const PATTERN_TEXTS: Record<string, string>;
/** The same for the guns and bugs that are stored as a line each. */
declare const FIND_LINES: Record<string, string>;

/** Whose the options are that give way, in the notes that say so. */
export const EARLIER = 'The earlier';

export class PageSources implements Sources {
  /** Half of what the browser owns up to, where it says. */
  readonly memory = ((navigator as { deviceMemory?: number }).deviceMemory ?? 4) * 2 ** 29;
  readonly reporter = {
    say: (): void => undefined,
    progress: async (): Promise<void> => undefined,
  };
  file?: HeldFile;
  private read?: { id: string | number; pattern: Pattern };

  /** The options that were chosen last win, and the earlier ones give way to them. */
  async resolve({ options, chosen = [], edits }: Scene): Promise<Resolved> {
    const all = textsOf(Object.entries(options));
    // The page has already taken away what a choice replaces, so any such option that is left was meant.
    const texts = beneath(all, chosen);
    const layers = [{ texts, owner: EARLIER }, { texts: without(all, Object.keys(texts)) }];
    const resolved = await load(DRAWING, layers, this);
    checkEdits(edits, resolved.config);
    return resolved;
  }

  /** A pattern is the same object for as long as it is the same pattern. */
  async readPattern(name: string): Promise<Pattern> {
    const file = this.file?.name === name ? this.file : undefined;
    const id = file?.id ?? name;
    if (this.read?.id !== id)
      this.read = { id, pattern: file ? readPattern(await bytesOf(file), name) : builtIn(name) };
    return this.read.pattern;
  }
}

function checkEdits(edits: readonly Edit[], { world: { shape, edges, rule } }: RunConfig): void {
  for (const { cell, state = 0 } of edits) {
    const isOutside = edges !== 'open' && cell.some((x, axis) => x < 0 || x >= shape[axis]);
    if (isOutside || cell.length !== shape.length)
      throw new InputError(
        `toggle=${cell.join(',')} is not a cell of n=${shape.join('x')}; leave it out of the link`,
      );
    if (state >= traitsOf(rule).decay + 2)
      throw new InputError(
        `toggle=${cell.join(',')}:${state}: the rule has only ${traitsOf(rule).decay + 2} states`,
      );
  }
}

export function builtIn(name: string): Pattern {
  if (Object.hasOwn(PATTERN_TEXTS, name.toLowerCase()))
    return readPattern(PATTERN_TEXTS[name.toLowerCase()], name);
  if (Object.hasOwn(FIND_LINES, name.toLowerCase()))
    return patternOfFind(FIND_LINES[name.toLowerCase()]);
  const rulesOf = (d: number): LifeRule[] =>
    Object.keys(PATTERN_TEXTS)
      .map(builtIn)
      .filter(({ rank }) => rank === d)
      .map((pattern) => resolveRule({}, pattern).rule);
  if (isCode(name)) return { ...patternOfCode(name, rulesOf), needsRule: true };
  const guess = nearest(name, Object.keys({ ...PATTERN_TEXTS, ...FIND_LINES }));
  throw new InputError(
    `pattern=${name}: no such file or built-in pattern; ${guess ? `did you mean ${guess}?` : 'drop the file on this page'}`,
  );
}

async function bytesOf({ name, bytes }: HeldFile): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  let length = 0;
  const limit = new TransformStream<Uint8Array>({
    transform(chunk, queue): void {
      length += chunk.length;
      if (length > MAX_FILE_BYTES) queue.terminate();
      else queue.enqueue(chunk);
    },
  });
  const unpacked = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
  const buffer = await new Response(unpacked?.pipeThrough(limit)).arrayBuffer().catch(() => {
    throw new InputError(`${name}: the gzip data is damaged; get the file again`);
  });
  if (length > MAX_FILE_BYTES) throw fileTooLong(name, 'unpacks to');
  return new Uint8Array(buffer);
}
