/** The note of its options that a picture carries. */
import { InputError } from '../engine/error.js';
import { sum } from '../engine/shape.js';
import { inLastingSpelling, withStateCount } from '../engine/spelling/map.js';
import type { Texts } from './option.js';
import { textsOf, withoutOptions, wordsOf } from './texts.js';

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
