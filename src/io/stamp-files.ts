/** Reads the options that a file carries. */
import * as fs from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { blame, formatBytes, InputError } from '../engine/error.js';
import { readOptionFile, readStamp, type Stamp, STAMP_START } from '../options/stamp.js';
import type { Texts } from '../options/option.js';
import { PRESETS } from '../options/presets.js';
import { causeOf, isStream, statsOf } from './paths.js';

/** Nothing if no file has the name. `given` are the options that will lie over the file's. */
export function loadStamp(path: string, given: Texts): Stamp | undefined {
  const stats = statsOf(path);
  if (stats ? !stats.isFile() && PRESETS.has(path.toLowerCase()) : path !== '-') return undefined;
  const stamp = blame(`preset=${path}`, () => {
    if (stats?.isFile()) return optionsIn(path, stats.size);
    const kind = stats?.isDirectory() ? 'a folder' : 'a stream';
    throw new InputError(
      `it is ${kind}; name a text file of options, or a picture that brane made`,
    );
  });
  // A file may name a pattern to read, but may not have brane wait on stdin or a device.
  const patterns = given.pattern || given.init ? [] : (stamp.texts.pattern ?? []);
  const stream = patterns.find((name) => !name.includes('\0') && isStream(name));
  if (stream === undefined) return stamp;
  throw new InputError(
    `preset=${path} was made from pattern=${stream}, which a file cannot ask for; give pattern= too`,
  );
}

const MAX_TEXT_BYTES = 1e6;
const PICTURE = /\.(png|gif|mp4|webp|glb|jpe?g|ppm)$/i;

function optionsIn(path: string, size: number): Stamp {
  let stamp;
  let text;
  try {
    stamp = findStamp(path);
    if (!stamp && size <= MAX_TEXT_BYTES && !PICTURE.test(path))
      text = legacyHookDecode(fs.readFileSync(path), 'utf-8');
  } catch (error) {
    throw new InputError(`cannot read it (${causeOf(error)}); check the file`);
  }
  if (stamp) return besideItsPattern(readStamp(stamp), path);
  if (text !== undefined && !text.includes('\0'))
    return besideItsPattern(readOptionFile(text), path);
  throw new InputError(
    `it carries no options; name a UTF-8 text file of up to ${formatBytes(MAX_TEXT_BYTES)}, or a PNG, GIF, MP4, WebP or GLB as brane wrote it, since editors and websites often strip them`,
  );
}

/** A pattern that lies beside the file is found from any folder. */
function besideItsPattern(stamp: Stamp, path: string): Stamp {
  const pattern = stamp.texts.pattern?.map((name) => {
    const beside = join(dirname(path), name);
    return !isAbsolute(name) && statsOf(beside)?.isFile() ? beside : name;
  });
  return pattern ? { ...stamp, texts: { ...stamp.texts, pattern } } : stamp;
}

const PIECE = 2 ** 22;
const LONGEST_STAMP = 2 ** 18;

/**
 * The text from the start of a file's stamp onwards. It is searched for and not parsed out, so it
 * is found wherever an editor of metadata or a change of container has moved it.
 */
function findStamp(path: string): string | undefined {
  const file = fs.openSync(path, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, fs.readSync(file, bytes, 0, length, position));
  };
  try {
    for (let position = 0; ; position += PIECE - STAMP_START.length) {
      const piece = read(position, PIECE);
      const at = piece.indexOf(STAMP_START);
      if (at >= 0)
        return String(read(0, 4)) === 'GIF8'
          ? joinBlocks(read(position + at - 1, LONGEST_STAMP))
          : String(read(position + at, LONGEST_STAMP));
      if (piece.length < PIECE) return undefined;
    }
  } finally {
    fs.closeSync(file);
  }
}

/** A GIF holds text in blocks, each led by its length. */
function joinBlocks(bytes: Buffer): string {
  let text = '';
  for (let at = 0; bytes[at] > 0; at += bytes[at] + 1)
    text += bytes.toString('latin1', at + 1, at + 1 + bytes[at]);
  return text;
}
