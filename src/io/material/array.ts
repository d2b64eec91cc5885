/** An array of numbers as cells, and NumPy's file of one, which is indexed `[x, y, z, ...]` as brane saves it. */
import { InputError } from '../../engine/error.js';
import { countBits } from '../../engine/grid.js';
import {
  dot,
  forEachCell,
  MAX_RANK,
  MIN_SIDE,
  type Shape,
  stridesOf,
  volume,
} from '../../engine/shape.js';
import { measuresOf, type Reading, scanArray } from '../../patterns/reading.js';

/** The least normal float32. A number above 0 stays alive, however small it is. */
const FAINTEST = 2 ** -126;

/**
 * Whole numbers below 256 are states, or levels of grey. Other numbers are values: what is not above 0
 * is dead, and if any is above 1 they are scaled so that the greatest is 1.
 */
export function arrayReading(
  numbers: ArrayLike<number>,
  shape: Shape,
  strides: Shape = stridesOf(shape),
): Reading {
  const rank = shape.length;
  const packed = packedRows(numbers, shape, strides);
  if (packed) return { rank, scan: scanArray(numbers, shape, strides), ...packed };
  let greatest = 1;
  let areStates = true;
  let isMask = true;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number > greatest && number < Infinity) greatest = number;
    if (number !== (number & 255)) areStates = false;
    if (number > 0 && number < 255) isMask = false;
  }
  const cells = new (areStates ? Uint8Array : Float32Array)(numbers.length);
  if (areStates && !isMask) cells.set(numbers);
  else
    for (let i = 0; i < cells.length; i++)
      if (numbers[i] > 0) cells[i] = Math.fround(Math.min(1, numbers[i] / greatest)) || FAINTEST;
  return {
    rank,
    scan: scanArray(cells, shape, strides),
    isContinuous: !areStates,
    isLevels: areStates && !isMask && greatest > 1,
  };
}

/** An array of 0 and 1 as rows of bits, which are measured and placed 32 cells at a time. Nothing for any other. */
function packedRows(
  numbers: ArrayLike<number>,
  shape: Shape,
  strides: Shape,
): Pick<Reading, 'measures' | 'forEachRow'> | undefined {
  const [width] = shape;
  const rows = numbers.length / width;
  const rowStride = strides[0] === 1 ? width : 1;
  const rowWords = Math.ceil(width / 32);
  const words = new Int32Array(rows * rowWords);
  // A batch of rows at a time stays in the cache, whichever axis is fastest in the array.
  for (let first = 0; first < rows; first += 1024)
    for (let x = 0; x < width; x++)
      for (let row = first, end = Math.min(rows, first + 1024); row < end; row++) {
        const number = numbers[x * strides[0] + row * rowStride];
        if (number !== (number & 1)) return undefined;
        words[row * rowWords + (x >> 5)] |= number << (x & 31);
      }
  const bits = new Int32Array(rowWords);
  const forEachRow: Reading['forEachRow'] = (visit) =>
    forEachCell(shape.with(0, 1), (start) => {
      const first = (dot(start, strides) / rowStride) * rowWords;
      let any = 0;
      for (let i = 0; i < rowWords; i++) any |= bits[i] = words[first + i];
      if (any) visit(start, width, bits);
    });
  // The box around the cells is that around the ends of the rows.
  const ends: Reading['scan'] = (visit) =>
    forEachRow((start) => {
      const first = bits.findIndex(Boolean);
      const last = bits.findLastIndex(Boolean);
      const x = 32 * first + 31 - Math.clz32(bits[first] & -bits[first]);
      visit(start.with(0, x), 32 * last + 32 - Math.clz32(bits[last]) - x, 1, 0);
    });
  const cells = words.reduce((total, word) => total + countBits(word), 0);
  return { forEachRow, measures: { ...measuresOf({ rank: shape.length, scan: ends }), cells } };
}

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
    throw new InputError("its array is not one of plain numbers; save a.astype('float32')");
  const shape = SHAPE.exec(header)?.[1].match(/\d+/g)?.map(Number) ?? [];
  if (shape.length < 1 || shape.length > MAX_RANK || shape.includes(0))
    throw new InputError(`its array needs 1 to ${MAX_RANK} axes, each of 1 or more; save another`);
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
