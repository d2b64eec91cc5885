/** Tells from its content what a file is, if it is no pattern text. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Material is a file that was not made as a pattern, and so has no rule. Its readers are in `io/material/`. */
export const MATERIALS = {
  npy: 'a NumPy array',
  csv: 'a CSV table',
  png: 'a PNG picture',
  vox: 'a MagicaVoxel model',
  stl: 'an STL mesh',
  obj: 'an OBJ mesh',
};
export type Material = keyof typeof MATERIALS;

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
const latin1 = (bytes: Uint8Array, length: number): string =>
  String.fromCharCode(...bytes.subarray(0, length));

/** A binary STL starts with any 80 bytes, so only its length gives it away. */
export function isWholeStl(bytes: Uint8Array): boolean {
  const count = [80, 81, 82, 83].reduceRight((total, at) => 256 * total + bytes[at], 0);
  return bytes.length === 84 + 50 * count;
}

/** `name` counts only where the content cannot decide. */
export function materialOf(bytes: Uint8Array, name: string): Material | undefined {
  const magic = latin1(bytes, 6);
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

const AS_PNG = 'save it as a PNG, or if brane made it, give it as preset=';
const AS_MESH = 'export it as STL or OBJ';
/** How each starts, what it is, and the way out. */
const FOREIGN: readonly (readonly [RegExp, string, string])[] = [
  [/^\xff\xd8\xff/, 'a JPEG picture', 'save it as a PNG'],
  [/^GIF8/, 'a GIF picture', AS_PNG],
  [/^RIFF[^]{4}WEBP/, 'a WebP picture', AS_PNG],
  [/^BM[^]{4}\0{4}/, 'a BMP picture', 'save it as a PNG'],
  [/^(II\*\0|MM\0\*)/, 'a TIFF picture', 'save it as a PNG'],
  [/^P[1-7]\s+[#\d]/, 'a PPM picture', 'save it as a PNG'],
  [/^8BPS/, 'a Photoshop file', 'save it as a PNG'],
  [/^%PDF/, 'a PDF document', 'save it as a PNG'],
  [/^\s*(<\?xml[^]*)?<svg/i, 'an SVG drawing', 'save it as a PNG'],
  [/^[^]{4}ftyp/, 'a video, or an HEIC or AVIF picture', AS_PNG],
  [/^glTF/, 'a GLB model', `${AS_MESH}, or if brane made it, give it as preset=`],
  [/^ply\s/, 'a PLY mesh', AS_MESH],
  [/^Kaydara FBX/, 'an FBX model', AS_MESH],
  [/^BLENDER/, 'a Blender file', AS_MESH],
  [/^PK[^]{28}[^/]*\.npy/, 'an archive of NumPy arrays', 'save one of them with numpy.save'],
  [/^PK[^]{3}\0/, 'a zip archive', 'unpack it and name one pattern'],
  [/^\s*<(!doctype|html|\?xml)/i, 'a web page or XML', 'download the pattern file itself'],
  [/^\s*(\{\s*"|\[\s*[[{])/, 'JSON', 'write its cells as a CSV table of x,y,z'],
  [/^\s*@RULE/, 'a rule table', 'name a pattern file'],
  [/^version https:\S*git-lfs/, 'a pointer of Git LFS', 'download the file itself'],
];

/** Why a file could not be read as pattern text, if that is because it never was any. */
export function otherKindOf(bytes: Uint8Array, name: string): string | undefined {
  const foreign = FOREIGN.find(([start]) => start.test(latin1(bytes, 1000)));
  if (foreign) return `this is ${foreign[1]}, which pattern= does not read; ${foreign[2]}`;
  const material = materialOf(bytes, name);
  if (material)
    return `this is ${MATERIALS[material]}, which only the command and render() read; make a pattern of it with "brane run pattern=FILE steps=0 save=a.rle"`;
  const ending = /\.([a-z]\w{0,7})(?:\.gz)?$/i.exec(name)?.[1].toLowerCase() ?? 'rle';
  if (PATTERN_ENDINGS.test(ending) || SIGNATURE.test(headOf(bytes))) return undefined;
  return Object.hasOwn(MATERIALS, ending)
    ? `its name says ${MATERIALS[ending as Material]}, but it does not hold one; export it again`
    : `this is a .${ending} file, and no pattern; pattern= reads Life programs' and Lenia's files, PNG, .npy, CSV, .vox, STL and OBJ`;
}
