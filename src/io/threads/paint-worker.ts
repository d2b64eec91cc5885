import { Tinypool } from 'tinypool';
import type { Encoded } from '../../pipeline/output.js';
import type { PaintJob } from '../../pipeline/paint.js';
import { paintForFiles } from '../output/encode.js';

/** Paints a frame on a worker, which hands its buffers over and does not have them copied. */
export async function paintOnWorker(job: PaintJob): Promise<unknown> {
  const encoded: Encoded = await paintForFiles(job);
  // A small PNG is part of a buffer that Node goes on using.
  const own = Object.values(encoded).filter(({ length, buffer }) => length === buffer.byteLength);
  const parcel = {
    [Tinypool.valueSymbol]: encoded,
    [Tinypool.transferableSymbol]: own.map(({ buffer }) => buffer),
  };
  return Tinypool.move(parcel as never);
}
