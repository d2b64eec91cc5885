/** Finds what `pattern=` names, and hands its bytes to the reader for their kind. */
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { blame, InputError } from '../engine/error.js';
import { nearest } from '../options/option.js';
import { unpacked } from '../options/stamp.js';
import { MAX_ARRAY_BYTES } from '../patterns/formats.js';
import { fileTooLong, type Pattern, patternOf } from '../patterns/pattern.js';
import { MAX_FILE_BYTES, type Reading } from '../patterns/reading.js';
import { type Material, materialOf } from '../patterns/kinds.js';
import { noSpecies, readPattern } from '../patterns/read.js';
import { builtInNamed, builtIns } from './built-in.js';
import { causeOf } from './paths.js';

/** Reads a file, or `-` for standard input. If no file has the name, it is a code, a built-in pattern or RLE. */
export async function loadPattern(given: string, option = 'pattern'): Promise<Pattern> {
  const [name, species] = withSpecies(given);
  if (name !== '-' && (!existsSync(name) || statSync(name).isDirectory())) {
    const held = unpacked(name);
    if (!held) return builtInNamed(name) ?? noSuchPattern(name, option);
    const text = gunzip(Buffer.from(held.bytes), held.source, MAX_FILE_BYTES);
    return readPattern(text, held.source, { isPacked: true });
  }
  const source = name === '-' ? 'stdin' : name;
  const bytes = await bytesOf(name, source);
  const material = materialOf(bytes, name);
  // A pattern's comments may look like a table, and no table is a pattern.
  const isDoubtful = material === 'csv' && !/^"?x"?[,;]/i.test(bytes.toString('latin1', 0, 4));
  try {
    if (!material || isDoubtful) return readPattern(bytes, source, { species });
  } catch (error) {
    if (!material) throw error;
  }
  if (species !== undefined) throw new InputError(`${source}: ${noSpecies(species)}`);
  return readMaterial(material, bytes, source);
}

/** The whole of a file, unpacked. */
export async function bytesOf(name: string, source = name): Promise<Buffer> {
  // An array that brane saved may be longer than any other file.
  const limit = /\.npy(\.gz)?$/i.test(name) ? MAX_ARRAY_BYTES + 2 ** 16 : MAX_FILE_BYTES;
  const packed = await readLimited(name, source, limit);
  return packed[0] === 0x1f && packed[1] === 0x8b ? gunzip(packed, source, limit) : packed;
}

/** Parts `animals.json#Orbium` into the file and the species. Either name may hold a `#` too. */
function withSpecies(given: string): [name: string, species?: string] {
  if (existsSync(given)) return [given];
  const isFile = (name: string): boolean => name === '-' || existsSync(name);
  const mark = [...given.matchAll(/#/g)].find(({ index }) => isFile(given.slice(0, index)));
  return mark ? [given.slice(0, mark.index), given.slice(mark.index + 1)] : [given];
}

function noSuchPattern(name: string, option: string): never {
  if (existsSync(name))
    throw new InputError(`${option}=${name} is a folder; name a pattern file in it`);
  if (/^yl\d+_\d+$/.test(name))
    throw new InputError(`${option}=${name} is a rate of growth, and holds no cells; use its file`);
  const guess = existsSync(`${name}.rle`) ? `${name}.rle` : nearest(name, builtIns().names());
  throw new InputError(
    `${option}=${name}: no such file or built-in pattern; ${guess ? `did you mean ${guess}?` : 'see "brane list"'}`,
  );
}

async function readLimited(name: string, source: string, limit: number): Promise<Buffer> {
  const stats = name === '-' ? undefined : statSync(name);
  if (stats && stats.size > limit) throw fileTooLong(source, 'holds', limit);
  try {
    if (stats?.isFile()) return readFileSync(name);
    const stream = stats ? createReadStream(name) : process.stdin;
    return await getStreamAsBuffer(stream, { maxBuffer: limit });
  } catch (error) {
    if (error instanceof MaxBufferError) throw fileTooLong(source, 'holds', limit);
    throw new InputError(`${source}: cannot read it (${causeOf(error)}); check the file`);
  }
}

function gunzip(packed: Buffer, source: string, limit: number): Buffer {
  try {
    // Deflate packs 1,032 bytes into one at best. A single chunk is not copied, and costs only what is filled.
    const chunkSize = Math.min(1032 * packed.length, limit);
    return gunzipSync(packed, { maxOutputLength: limit, chunkSize });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw fileTooLong(source, 'unpacks to', limit);
    throw new InputError(`${source}: the gzip data is damaged (${message}); get the file again`);
  }
}

/** Each parser of material is loaded only for its own kind of file. */
const READERS: Record<Material, () => Promise<(bytes: Buffer) => Reading>> = {
  png: async () => (await import('./material/png.js')).readPng,
  npy: async () => (await import('./material/array.js')).readNpy,
  csv: async () => (await import('./material/csv.js')).readCsv,
  vox: async () => (await import('./material/vox.js')).readVox,
  stl: async () => (await import('./material/solids.js')).readStl,
  obj: async () => (await import('./material/solids.js')).readObj,
};

async function readMaterial(kind: Material, bytes: Buffer, source: string): Promise<Pattern> {
  const read = await READERS[kind]();
  return blame(source, () => {
    try {
      return patternOf({ ...read(bytes), isMaterial: true }, source);
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = (error as Error).message.split('\n')[0];
      throw new InputError(
        `it starts as a .${kind} file, but is damaged (${cause}); export it again`,
      );
    }
  });
}
