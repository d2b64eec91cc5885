/** An array of numbers as cells. */
import { countBits } from '../../engine/grid.js';
import { dot, forEachCell, type Shape, stridesOf } from '../../engine/shape.js';
import { type Reading, scanArray } from '../../patterns/pattern.js';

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
  const low = [...shape];
  const high = shape.map(() => 0);
  let cells = 0;
  forEachRow((start) => {
    for (let i = 0; i < rowWords; i++) {
      if (bits[i] === 0) continue;
      cells += countBits(bits[i]);
      low[0] = Math.min(low[0], 32 * i + 31 - Math.clz32(bits[i] & -bits[i]));
      high[0] = Math.max(high[0], 32 * i + 32 - Math.clz32(bits[i]));
    }
    for (let axis = 1; axis < shape.length; axis++) {
      low[axis] = Math.min(low[axis], start[axis]);
      high[axis] = Math.max(high[axis], start[axis] + 1);
    }
  });
  const size = low.map((x, axis) => high[axis] - x);
  const highestState = { state: 1, line: 0 };
  return cells > 0
    ? { forEachRow, measures: { corner: low, size, cells, highestState } }
    : undefined;
}
