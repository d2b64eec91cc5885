/** Tells from its content what a file is, if it is no pattern text. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Material is a file that was not made as a pattern, and so has no rule. Its readers are in `io/material/`. */
export type Material = 'npy' | 'csv' | 'png' | 'vox' | 'stl' | 'obj';

const PATTERN_ENDINGS = /^(rle3?|ndrle|cells|life?|l|mcl?|txt|dat|json|gz|bak\d*)$/;
/** A line that only a Life program writes. */
const SIGNATURE =
  /^[ \t]*(?:#Life|#MCell|#P ?-?\d|\[M2\]|!|x ?= ?-?\d+ ?,|3D )|"(?:cells|params)"\s*:/m;
const NUMBER = '[-+]?[\\d.]+(?:e[-+]?\\d+)?';
const VERTEX = new RegExp(`^[ \\t]*v(?:[ \\t]+${NUMBER}){3}`, 'im');
/** A row of column names that has x among them. Where only spaces part them, x and y come first. */
export const TABLE_HEADER =
  /^(?!.*=)(?=.*[,;\t])(?:.*[,;\t])?[ "'#]*x[ "']*(?:[,;\t]|$)|^[ "#]*x"? +"?y"?(?: |$)/i;
/** A row of numbers. Voxel tools end theirs with a colour. */
const TABLE_ROW = /^(?=.*\d)(?=.*[,;\t])[-+\d.e,;\t "]*$|^(?:[-+]?\d[-+\d.e]* +)+#?[-+\d.a-f]+$/i;

const headOf = (bytes: Uint8Array): string => legacyHookDecode(bytes.subarray(0, 2 ** 16), 'utf-8');

/** A binary STL starts with any 80 bytes, so only its length gives it away. */
export function isWholeStl(bytes: Uint8Array): boolean {
  const count = [80, 81, 82, 83].reduceRight((total, at) => 256 * total + bytes[at], 0);
  return bytes.length === 84 + 50 * count;
}

/** `name` counts only where the content cannot decide. */
export function materialOf(bytes: Uint8Array, name: string): Material | undefined {
  const magic = String.fromCharCode(...bytes.subarray(0, 6));
  if (magic.startsWith('\x89PNG')) return 'png';
  if (magic === '\x93NUMPY') return 'npy';
  if (magic.startsWith('VOX ')) return 'vox';
  if (isWholeStl(bytes)) return 'stl';
  const head = headOf(bytes);
  if (/^\s*solid\b[^]*facet/i.test(head)) return 'stl';
  if (head.includes('\0')) return /\.stl(\.gz)?$/i.test(name) ? 'stl' : undefined;
  if (SIGNATURE.test(head)) return undefined;
  if (VERTEX.test(head)) return 'obj';
  const lines = head.split(/[\r\n]+/, 12).map((line) => line.slice(0, 1000).trimEnd());
  const isRow = (line: string): boolean =>
    (TABLE_HEADER.test(line) && !/^#[CDNO] /.test(line)) || TABLE_ROW.test(line.trim());
  return lines.some(isRow) ? 'csv' : undefined;
}

/** How each starts, and what to say of it. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^\s*<(!doctype )?html/i, 'a web page; download the pattern file itself'],
  [/^version https:\S*git-lfs/, 'a pointer of Git LFS; download the file itself'],
  [/^\s*@RULE/, 'a rule table; name a pattern file'],
  [/^PK[^]{0,200}\.npy/, 'an archive of NumPy arrays; save one of them with numpy.save'],
  [/^PK\p{C}{2}/u, 'a zip archive; unpack it and name one pattern'],
  [
    /^(GIF8|glTF|RIFF|[^]{1,4}ftyp)/,
    'a film, picture or model that pattern= does not read; save it as PNG, STL or OBJ, or if brane made it, give it as preset=',
  ],
];

/** Why a file could not be read as pattern text, if that is because it never was any. */
export function otherKindOf(bytes: Uint8Array, name: string): string | undefined {
  const head = headOf(bytes);
  const foreign = FOREIGN.find(([start]) => start.test(head));
  if (foreign) return `this is ${foreign[1]}`;
  const material = materialOf(bytes, name);
  if (material)
    return `this is a .${material} file, which only the command and render() read; make a pattern of it with "brane run pattern=FILE steps=0 save=a.rle"`;
  const ending = /\.([a-z]\w{0,7})(?:\.gz)?$/i.exec(name)?.[1].toLowerCase() ?? 'rle';
  if (/^(npy|csv|png|vox|stl|obj)$/.test(ending) && !SIGNATURE.test(head))
    return `its name says .${ending}, but it holds no such file; export it again`;
  // What is not text starts with bytes that decode to no character.
  if (SIGNATURE.test(head) || (PATTERN_ENDINGS.test(ending) && !/^\s*[<{[\uFFFD]/.test(head)))
    return undefined;
  return "this is no Life program's file, nor Lenia's, nor a PNG, .npy, CSV, .vox, STL or OBJ; save it as one of those";
}
