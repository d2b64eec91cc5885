import { createReadStream, existsSync, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { InputError } from '../engine/error.js';
import type { LifeRule } from '../engine/rule.js';
import { nearest } from '../options/option.js';
import { unpacked } from '../options/words.js';
import { creaturePattern } from '../patterns/creatures/named.js';
import { MAX_ARRAY_BYTES } from '../patterns/export.js';
import { materialOf } from '../patterns/kinds.js';
import { fileTooLong, MAX_FILE_BYTES, type Pattern } from '../patterns/pattern.js';
import { readPattern } from '../patterns/read.js';
import { resolveRule } from '../pipeline/world/resolve-rule.js';
import { builtInNamed, builtInNames, builtInPatterns, loadBuiltIn } from './built-in.js';
import { causeOf } from './failure.js';

/** Reads a file, `-` for standard input, or a built-in pattern if no file has that name. */
export async function loadPattern(given: string, option = 'pattern'): Promise<Pattern> {
  const [name, species] = withSpecies(given);
  if (name.startsWith('x') && !existsSync(name)) {
    const { isCode, patternOfCode } = await import('../find/objects/code-pattern.js');
    if (isCode(name)) return { ...patternOfCode(name, builtInRules), needsRule: true };
  }
  const held = !existsSync(name) && unpacked(name);
  if (held)
    return readPattern(gunzip(Buffer.from(held.bytes), held.source, MAX_FILE_BYTES), held.source, {
      isPacked: true,
    });
  if (name !== '-' && (!existsSync(name) || statSync(name).isDirectory()))
    return creaturePattern(name) ?? builtInNamed(name) ?? noSuchPattern(name, option);
  const source = name === '-' ? 'stdin' : name;
  const stream = name === '-' ? process.stdin : createReadStream(name);
  // An array that brane saved may be longer than any other file.
  const limit = /\.npy(\.gz)?$/i.test(name) ? MAX_ARRAY_BYTES + 2 ** 16 : MAX_FILE_BYTES;
  const packed = await readLimited(stream, source, limit);
  const bytes = packed[0] === 0x1f && packed[1] === 0x8b ? gunzip(packed, source, limit) : packed;
  const material = materialOf(bytes, name);
  try {
    // A pattern's comments may look like a table, and no table is a pattern.
    if (!material || material === 'csv') return readPattern(bytes, source, { species });
  } catch (error) {
    if (!material) throw error;
  }
  return (await import('./material/index.js')).readMaterial(material, bytes, source);
}

/** Parts `animals.json#Orbium` into the file and the species. Either name may hold a `#` too. */
function withSpecies(given: string): [name: string, species?: string] {
  if (existsSync(given)) return [given];
  const isFile = (name: string): boolean => name === '-' || existsSync(name);
  const mark = [...given.matchAll(/#/g)].find(({ index }) => isFile(given.slice(0, index)));
  return mark ? [given.slice(0, mark.index), given.slice(mark.index + 1)] : [given];
}

function builtInRules(d: number): LifeRule[] {
  const patterns = builtInPatterns()
    .map(loadBuiltIn)
    .filter(({ rank }) => rank === d);
  const byText = new Map(patterns.map((pattern) => [pattern.rule?.text, pattern]));
  return [...byText.values()].map((pattern) => resolveRule({}, pattern).rule);
}

function noSuchPattern(name: string, option: string): never {
  if (existsSync(name))
    throw new InputError(`${option}=${name} is a folder; name a pattern file in it`);
  if (/^yl\d+_\d+$/.test(name))
    throw new InputError(
      `${option}=${name} names a rate of growth, and holds no cells; use the file in its row of the census`,
    );
  const guess = existsSync(`${name}.rle`) ? `${name}.rle` : nearest(name, builtInNames());
  throw new InputError(
    `${option}=${name}: no such file or built-in pattern; ${guess ? `did you mean ${guess}?` : 'see "brane list" and docs/spaceships.md'}`,
  );
}

async function readLimited(stream: Readable, source: string, limit: number): Promise<Buffer> {
  try {
    return await getStreamAsBuffer(stream, { maxBuffer: limit });
  } catch (error) {
    if (error instanceof MaxBufferError) throw fileTooLong(source, 'holds', limit);
    throw new InputError(`${source}: cannot read it (${causeOf(error)}); check the file`);
  }
}

function gunzip(packed: Buffer, source: string, limit: number): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: limit, chunkSize: 1 << 18 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw fileTooLong(source, 'unpacks to', limit);
    throw new InputError(`${source}: the gzip data is damaged (${message}); get the file again`);
  }
}
