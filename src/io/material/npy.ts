/** A NumPy array as cells, indexed `[x, y, z, ...]` as brane saves them. */
import { parse } from 'npyjs';
import { excerpt, InputError } from '../../engine/error.js';
import { MAX_RANK, MIN_SIDE, stridesOf, volume } from '../../engine/shape.js';
import type { MaterialReading } from '../../patterns/material.js';
import { scanArray } from '../../patterns/pattern.js';

/** The order of the bytes, the kind of number and the bytes in one. */
const TYPE = /'descr'\s*:\s*'([<>|=])(b1|[iu][1248]|f[248]|c8|c16)'/;

export function readNpy(file: Buffer): MaterialReading {
  const start = file[6] < 2 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString('latin1', 0, Math.min(start, 2 ** 16));
  const type = TYPE.exec(header);
  if (!type)
    throw new InputError(
      `an array of ${excerpt(/'descr'\s*:\s*('.*?'|\[)/.exec(header)?.[1].replace('[', 'records') ?? 'no type')} is not one of plain numbers; save a.astype('float32')`,
    );
  const [, order, code] = type;
  const parts = code[0] === 'c' ? 2 : 1;
  const width = Number(code.slice(1)) / parts;
  // npyjs takes only little-endian numbers, and would make a slow list of booleans.
  const bytes = Buffer.from(
    new Uint8Array(file.subarray(0, file.length - ((file.length - start) % width))).buffer,
  );
  bytes.write(
    `<${code.replace('b', 'u')}'`,
    type.index + type[0].length - code.length - 2,
    'latin1',
  );
  if (order === '>' && width > 1) bytes.subarray(start)[`swap${(8 * width) as 16 | 32 | 64}`]();
  const { data, shape, fortranOrder } = parse(bytes.buffer as ArrayBuffer);
  const values = data as unknown as ArrayLike<number | bigint>;
  if (shape.length < 1 || shape.length > MAX_RANK)
    throw new InputError(
      `an array of ${shape.length} axes is no pattern; save one of 1 to ${MAX_RANK}`,
    );
  if (!(parts * volume(shape) <= values.length))
    throw new InputError(`it is too short for an array of ${shape.join('x')}; save it again`);
  const strides = fortranOrder ? stridesOf(shape) : stridesOf(shape.toReversed()).reverse();
  const isGrid = shape.every((side) => side >= MIN_SIDE);
  return {
    rank: shape.length,
    scan: scanArray(statesOf(values, volume(shape), parts), shape, strides),
    grid: isGrid ? { sides: shape, edges: 'wrap' } : undefined,
    isAbsolute: isGrid,
  };
}

/** Whole numbers below 256 are states. In any other array, and in a mask of 0 and 255, what is above 0 is alive. */
function statesOf(values: ArrayLike<number | bigint>, count: number, stride: number): Uint8Array {
  const states = values instanceof Uint8Array ? values : new Uint8Array(count);
  let areStates = true;
  let isMask = true;
  for (let i = 0; i < count; i++) {
    const value = Number(values[stride * i]);
    states[i] = value;
    if (states[i] !== value) areStates = false;
    if (value > 0 && value < 255) isMask = false;
  }
  if (isMask || !areStates) for (let i = 0; i < count; i++) states[i] = +(values[stride * i] > 0);
  return states;
}
