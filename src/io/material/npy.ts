/** A NumPy array as cells, indexed `[x, y, z, ...]` as brane saves them. */
import { excerpt, InputError } from '../../engine/error.js';
import { MAX_RANK, MIN_SIDE, stridesOf, volume } from '../../engine/shape.js';
import type { Reading } from '../../patterns/pattern.js';
import { arrayReading } from './array.js';

/** The order of the bytes, the kind of number and the bytes in one. */
const TYPE = /['"]descr['"]\s*:\s*['"]([<>|=]?)(b1|[iu][1248]|f[248]|c8|c16)['"]/;
/** Python 2 put an L after a long integer. */
const SHAPE = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/;

const ARRAYS: Record<string, (data: ArrayBuffer) => ArrayLike<number>> = {
  b1: (data) => new Uint8Array(data),
  u1: (data) => new Uint8Array(data),
  i1: (data) => new Int8Array(data),
  u2: (data) => new Uint16Array(data),
  i2: (data) => new Int16Array(data),
  u4: (data) => new Uint32Array(data),
  i4: (data) => new Int32Array(data),
  u8: (data) => joined(new Uint32Array(data)),
  i8: (data) => joined(new Int32Array(data)),
  f2: (data) => Float32Array.from(new Uint16Array(data), halfFloat),
  f4: (data) => new Float32Array(data),
  f8: (data) => new Float64Array(data),
  c8: (data) => new Float32Array(data).filter((_, i) => i % 2 === 0),
  c16: (data) => new Float64Array(data).filter((_, i) => i % 2 === 0),
};

/** Numbers of 64 bits from their halves, in the same memory. BigInts would be many times slower. */
function joined(halves: Int32Array | Uint32Array): Float64Array {
  const numbers = new Float64Array(halves.buffer);
  for (let i = 0; i < numbers.length; i++)
    numbers[i] = (halves[2 * i] >>> 0) + halves[2 * i + 1] * 2 ** 32;
  return numbers;
}

/** A sign, five bits of exponent and ten of fraction. */
function halfFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size =
    exponent === 0 ? 2 * fraction : exponent < 31 ? 1 + fraction : fraction ? NaN : Infinity;
  return (bits >> 15 ? -size : size) * 2 ** (exponent - 15);
}

export function readNpy(file: Buffer): Reading {
  const start = file[6] < 2 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString('latin1', 0, Math.min(start, 2 ** 16));
  const [, order, code] = TYPE.exec(header) ?? [];
  if (!code)
    throw new InputError(
      `an array of ${excerpt(/'descr'\s*:\s*('.*?'|\[)/.exec(header)?.[1].replace('[', 'records') ?? 'no type')} is not one of plain numbers; save a.astype('float32')`,
    );
  const sides = SHAPE.exec(header)?.[1];
  if (sides === undefined) throw new Error('its shape is not a list of lengths');
  const shape = sides.match(/\d+/g)?.map(Number) ?? [];
  if (shape.length < 1 || shape.length > MAX_RANK)
    throw new InputError(
      `an array of ${shape.length} axes is no pattern; save one of 1 to ${MAX_RANK}`,
    );
  if (shape.includes(0))
    throw new InputError(`an array of ${shape.join('x')} holds no cells; save another`);
  const width = Number(code.slice(1));
  const end = start + width * volume(shape);
  if (end > file.length)
    throw new InputError(`it is too short for an array of ${shape.join('x')}; save it again`);
  // A copy is aligned, wherever the header ended.
  const { buffer } = new Uint8Array(file.subarray(start, end));
  const bits = (code[0] === 'c' ? 4 : 8) * width;
  if (order === '>' && width > 1) Buffer.from(buffer)[`swap${bits as 16 | 32 | 64}`]();
  const isFortran = /fortran_order['"]\s*:\s*True/.test(header);
  const strides = isFortran ? stridesOf(shape) : stridesOf(shape.toReversed()).reverse();
  const isGrid = shape.every((side) => side >= MIN_SIDE);
  return {
    ...arrayReading(ARRAYS[code](buffer), shape, strides),
    grid: isGrid ? { sides: shape, edges: 'wrap' } : undefined,
    isAbsolute: isGrid,
  };
}
