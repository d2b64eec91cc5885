/** Opens a file that was not made as a pattern. Each parser is loaded only for its own kind of file. */
import { blame, InputError } from '../../engine/error.js';
import { FORMATS, type Material } from '../../patterns/formats.js';
import { type MaterialReading, measuresOf, type Pattern } from '../../patterns/pattern.js';
import { wholePattern } from '../../patterns/read.js';

const READERS: Record<Material, () => Promise<(bytes: Buffer) => MaterialReading>> = {
  png: async () => (await import('./png.js')).readPng,
  npy: async () => (await import('./npy.js')).readNpy,
  csv: async () => (await import('./csv.js')).readCsv,
  vox: async () => (await import('./vox.js')).readVox,
  stl: async () => (await import('./solids.js')).readStl,
  obj: async () => (await import('./solids.js')).readObj,
};

export async function readMaterial(
  kind: Material,
  bytes: Buffer,
  source: string,
): Promise<Pattern> {
  const read = await READERS[kind]();
  return blame(source, () => {
    try {
      return materialPattern(read(bytes), source);
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = (error as Error).message.split('\n')[0];
      throw new InputError(
        `it starts as ${FORMATS[kind].title}, but is damaged (${cause}); export it again`,
      );
    }
  });
}

function materialPattern(reading: MaterialReading, source: string): Pattern {
  const measures = reading.measures ?? measuresOf(reading);
  const at = reading.isAbsolute ? measures.corner : undefined;
  const remade = reading.atSpan;
  const atSpan = remade && ((span: number): Pattern => materialPattern(remade(span), source));
  const whole = { ...reading, measures, at, atSpan, hasHeader: true, isMaterial: true };
  return wholePattern(whole, source);
}
