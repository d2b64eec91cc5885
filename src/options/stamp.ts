/** The options that a picture carries, as its *stamp*, and what `preset=` makes of those, of a text file or of a scene. */
import { blame, excerpt, InputError } from '../engine/error.js';
import { sum } from '../engine/shape.js';
import { inLastingSpelling, withStateCount } from '../engine/rule-tables.js';
import { nearest, settle, type Texts } from './option.js';
import { PRESETS } from './presets.js';
import { RENDER } from './run.js';
import { overlaid, textsIn, textsOf, withoutOptions, wordsOf } from './texts.js';

/**
 * A stamp is such as `brane options v1: rule=S4/B4 seed=7;`, in ASCII that no container need escape.
 * Version 2 added packed patterns. From version 3 a pattern may run in open space unasked, and `explore=`
 * picks words for seeds. A stamp with neither means the same in all three, and stays at version 1.
 */
export const STAMP_START = 'brane options v';
const VERSION = 3;
/** A `pattern=` that starts so holds the pattern itself. */
export const PACKED = 'packed:';
/** Short enough, in base64, for the command line that gives ffmpeg an MP4's stamp on Windows. */
export const MAX_PACKED_BYTES = 18_000;
/** A pattern with more cells is not worth trying. */
export const MAX_PACKED_CELLS = 2 ** 20;

/** A value for `pattern=` that holds a pattern's text, if that packs into so many bytes. */
export async function packed(text: string, room = MAX_PACKED_BYTES): Promise<string | undefined> {
  const pieces: Uint8Array[] = [];
  await new Blob([text])
    .stream()
    .pipeThrough(new CompressionStream('gzip'))
    .pipeTo(new WritableStream({ write: (piece) => void pieces.push(piece) }));
  if (sum(pieces.map(({ length }) => length)) > room) return undefined;
  // The byte that names the operating system would make the file differ from one to another.
  const bytes = pieces.flatMap((piece) => [...piece]).with(9, 255);
  const letters = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(''));
  return PACKED + letters.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** The gzipped text in a value that `packed` made. In version 2 a name and a comma came first. */
export function unpacked(value: string): { source: string; bytes: Uint8Array } | undefined {
  const [, source = 'the packed pattern', letters] =
    /^packed:(?:(.*),)?([\w-]*)$/s.exec(value) ?? [];
  if (letters === undefined) return undefined;
  try {
    const text = atob(letters.replaceAll('-', '+').replaceAll('_', '/'));
    return { source, bytes: Uint8Array.from(text, (letter) => letter.charCodeAt(0)) };
  } catch {
    throw new InputError(`${source} is cut short or damaged; get it again`);
  }
}

/** These say where results go and how fast, so no stamp holds them and none is believed about them. */
export const UNSTAMPED = ['out', 'save', 'export', 'format', 'threads'];

export interface Stamp {
  /** Whether it is from before patterns ran in open space unasked. */
  readonly assumesTorus?: boolean;
  /** A `still` shows its scene at rest, and has the options of the scene's loop too. */
  readonly kind?: 'sheet' | 'still';
  readonly texts: Texts;
  /** For a text file, the line that each option is on. */
  readonly lines?: Readonly<Record<string, number>>;
}

/** A hexagonal MAP rule is read in a stamp as it was in the first release. */
const respelled = (texts: Texts, spell: (rule: string) => string): Texts =>
  texts.rule ? { ...texts, rule: texts.rule.map(spell) } : texts;

export function writeStamp({ kind, texts }: Stamp): string {
  const escaped = (letter: string): string =>
    [...new TextEncoder().encode(letter)]
      .map((byte) => `%${byte.toString(16).padStart(2, '0')}`)
      .join('');
  const kept = withoutOptions(respelled(texts, inLastingSpelling), UNSTAMPED);
  const words = wordsOf(kept, (value) => value.replace(/[^\w.,:/+-]/gu, escaped)).map(
    (word) => ` ${word}`,
  );
  return `${STAMP_START}${texts.pattern || texts.explore ? VERSION : 1}${kind ? ` ${kind}` : ''}:${words.join('')};`;
}

/** `text` starts with a stamp, and may go on past it. */
export function readStamp(text: string): Stamp {
  const version = parseInt(text.slice(STAMP_START.length));
  if (version > VERSION)
    throw new InputError(`its options are in format ${version}, from a later brane; update brane`);
  const damaged = new InputError('the options in it are damaged; get the file again');
  const [, kind, words] = /^[\w ]+[123](?: (sheet|still))?:([\w\s.,:/+%=-]*);/.exec(text) ?? [];
  if (words === undefined) throw damaged;
  try {
    const pairs = [...words.matchAll(/([^\s=]+)=?(\S*)/g)];
    const typed = textsOf(pairs.map(([, name, value]) => [name, decodeURIComponent(value)]));
    const texts = respelled(typed, withStateCount);
    return {
      assumesTorus: version < 3,
      kind: kind as Stamp['kind'],
      texts: withoutOptions(texts, UNSTAMPED),
    };
  } catch {
    throw damaged;
  }
}

/** The options that make a scene a loop. */
function loopIn(texts: Texts): Texts {
  const turns = texts.turn?.[0] === 'on' ? ['turn'] : [];
  // Keys need the film's length, to say what its last frame shows.
  const isTimed = String(Object.values(texts)).includes('@');
  const pace = isTimed ? [] : ['tween', 'seconds', 'fps'];
  const names = ['loop', 'cycles', 'orbit', ...pace, ...turns];
  return Object.fromEntries(Object.entries(texts).filter(([name]) => names.includes(name)));
}

/**
 * The options of a file's stamp, or with no file those of a built-in scene. A still of a scene or
 * of a loop that bounces shows it fully grown, from where its camera starts, so `loop` is set apart,
 * unless `time=` asks for a frame of that loop.
 */
export function presetOf(
  name: string,
  stamp: Stamp | undefined,
  isStill: boolean,
): { texts: Texts; loop?: Texts } {
  if (stamp?.kind === 'sheet')
    throw new InputError(
      `preset=${name} is a sheet; give it to "brane sheet", which prints each tile's command`,
    );
  const scene = stamp ? stamp.lines && stamp.texts.preset?.at(-1) : name;
  const beneath = scene ? builtInScene(scene) : {};
  const texts = withoutOptions(overlaid(RENDER, beneath, stamp?.texts ?? {}), ['preset']);
  const bounces = texts.loop?.[0] === 'bounce' && /\.(gif|mp4|webp)$/i.test(name);
  if (!isStill || texts.time || (stamp && !bounces && stamp.kind !== 'still')) return { texts };
  const loop = loopIn(texts);
  return { texts: withoutOptions(texts, Object.keys(loop)), loop };
}

export function builtInScene(name: string): Texts {
  const scene = PRESETS.get(name.toLowerCase());
  if (scene) return textsIn(scene.options);
  const guess = nearest(name, [...PRESETS.keys()]);
  throw new InputError(
    `preset=${excerpt(name)}: no such file or built-in scene; ${guess ? `did you mean ${guess}?` : 'see "brane list"'}`,
  );
}

/** Options as they would be typed, with `#` comments. As with a stamp, what says where results go is not believed. */
export function readOptionFile(text: string): Stamp {
  const lines: Record<string, number> = {};
  const texts: Record<string, string[]> = {};
  text.split(/\r*\n|\r/).forEach((line, i) =>
    blame(`line ${i + 1}`, () => {
      const typed = settle(RENDER, textsIn(line)).texts;
      const scene = typed.preset?.find((name) => !PRESETS.has(name.toLowerCase()));
      if (scene !== undefined)
        throw new InputError(
          `preset=${excerpt(scene)} is not a built-in scene, and a file can start from no other; see "brane list"`,
        );
      for (const [name, values] of Object.entries(typed)) {
        (texts[name] ??= []).push(...values);
        lines[name] = i + 1;
      }
    }),
  );
  if (Object.keys(texts).length === 0)
    throw new InputError('it holds no options; write some, such as n=24 steps=40');
  return { texts: withoutOptions(texts, UNSTAMPED), lines };
}

/**
 * The value that counts of each option that was `used`, in the order that they are declared. A still
 * keeps its preset's loop, unless options that were `given` would be taken for a part of that.
 */
export function stampOf(used: Texts, given: Texts, loop?: Texts): Stamp {
  const keepsLoop = loop && Object.keys(loopIn(given)).length === 0;
  const all = { ...(keepsLoop && loop), ...used };
  const names = Object.keys(RENDER).filter((name) => all[name]);
  const texts = Object.fromEntries(names.map((name) => [name, all[name].slice(-1)]));
  return { kind: keepsLoop ? 'still' : undefined, texts };
}
