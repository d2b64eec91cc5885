/** A small pattern inside the value of `pattern=`, so that a stamp needs no other file. */
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Texts } from '../options/option.js';
import {
  MAX_PACKED_BYTES,
  MAX_PACKED_CELLS,
  PACKED,
  unpacked as unpack,
} from '../options/words.js';
import type { Pattern } from '../patterns/pattern.js';
import { statsOf } from './paths.js';

/** The options with the pattern's own text in place of its path, if it came from a file or a pipe and is small. */
export function withPacked(texts: Texts, pattern?: Pattern): Texts {
  const [path, ...others] = texts.pattern ?? [];
  if (!pattern || !path || others.length > 0 || pattern.cells > MAX_PACKED_CELLS) return texts;
  if (path !== '-' && !statsOf(path)) return texts;
  const packed = gzipSync(pattern.text, { level: 9 });
  if (packed.length > MAX_PACKED_BYTES) return texts;
  // The byte that names the operating system would make the file differ from one to another.
  packed[9] = 255;
  const name = basename(pattern.source).slice(0, 60);
  return { ...texts, pattern: [`${PACKED}${name},${packed.toString('base64url')}`] };
}

export function unpacked(value: string): { source: string; bytes: Buffer } | undefined {
  const held = statsOf(value) ? undefined : unpack(value);
  return held && { ...held, bytes: Buffer.from(held.bytes) };
}
