/** Puts the options that made a picture into its format's own text field. */
import * as fs from 'node:fs';
import { basename } from 'node:path';
import metaPng from 'meta-png';
import {
  MAX_PACKED_BYTES,
  MAX_PACKED_CELLS,
  packed,
  type Stamp,
  writeStamp,
} from '../options/stamp.js';
import type { Pattern } from '../patterns/pattern.js';
import type { Packing } from './output/film.js';
import { statsOf } from './paths.js';

/** Whether a value of `pattern=` may hold a path or a comment, as a built-in name cannot. */
export const isPrivate = (value: string): boolean =>
  /^-$|^packed:|[#\s/\\]/.test(value) || statsOf(value) !== undefined;

/**
 * A stamp that is fit to hand on: a pattern of the user's own is held without its name or comments, and a
 * file that is not held is named without its folders. `patterns` has the one that each `pattern=` opens.
 */
export async function stampFor(
  { kind, texts }: Stamp,
  patterns: ReadonlyMap<string, Pattern | undefined>,
): Promise<string> {
  const shared = async (value: string): Promise<string> => {
    const pattern = patterns.get(value);
    if (!isPrivate(value)) return value;
    const room = MAX_PACKED_BYTES / patterns.size;
    const held =
      pattern && pattern.cells <= MAX_PACKED_CELLS && (await packed(pattern.toText(), room));
    return held || (value === '-' ? value : basename(pattern?.source ?? value));
  };
  const pattern = texts.pattern && { pattern: await Promise.all(texts.pattern.map(shared)) };
  const preset = texts.preset && { preset: texts.preset.map((path) => basename(path)) };
  return writeStamp({ kind, texts: { ...texts, ...pattern, ...preset } });
}

/** A tEXt chunk with the keyword Comment. */
export function stampPng(png: Uint8Array, stamp?: string): Uint8Array {
  return stamp ? metaPng.addMetadata(png, 'Comment', stamp) : png;
}

const XMP_FLAG = 4;
const ALPHA_FLAG = 16;

/** The description in an XMP chunk, which only the extended form of WebP can have. */
export function stampWebp(path: string, stamp: string, { width, height }: Packing): void {
  let chunks = fs.readFileSync(path).subarray(12);
  const kind = chunks.toString('latin1', 0, 4);
  if (kind !== 'VP8X') {
    const header = Buffer.alloc(10);
    // A lossless picture says in its own header whether it has alpha.
    header[0] = kind === 'VP8L' && chunks[12] & 16 ? ALPHA_FLAG : 0;
    header.writeUIntLE(width - 1, 4, 3);
    header.writeUIntLE(height - 1, 7, 3);
    chunks = Buffer.concat([riffChunk('VP8X', header), chunks]);
  }
  chunks[8] |= XMP_FLAG;
  const xmp = [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">',
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">',
    `<dc:description><rdf:Alt><rdf:li xml:lang="x-default">${stamp}</rdf:li></rdf:Alt></dc:description>`,
    '</rdf:Description></rdf:RDF></x:xmpmeta>',
  ].join('');
  const body = Buffer.concat([Buffer.from('WEBP'), chunks, riffChunk('XMP ', Buffer.from(xmp))]);
  fs.writeFileSync(path, riffChunk('RIFF', body));
}

function riffChunk(name: string, data: Buffer): Buffer {
  const head = Buffer.alloc(8, name);
  head.writeUInt32LE(data.length, 4);
  return Buffer.concat([head, data, Buffer.alloc(data.length % 2)]);
}
