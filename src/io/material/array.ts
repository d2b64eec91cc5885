/** An array of numbers as cells. */
import type { Shape } from '../../engine/shape.js';
import { scanArray } from '../../patterns/pattern.js';
import type { MaterialReading } from './index.js';

/** The least normal float32. A number above 0 stays alive, however small it is. */
const FAINTEST = 2 ** -126;

/**
 * Whole numbers below 256 are states, or levels of grey. Other numbers are values: what is not above 0
 * is dead, and if any is above 1 they are scaled so that the greatest is 1.
 */
export function arrayReading(
  numbers: ArrayLike<number>,
  shape: Shape,
  strides?: Shape,
): MaterialReading {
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
    rank: shape.length,
    scan: scanArray(cells, shape, strides),
    isContinuous: !areStates,
    isLevels: areStates && !isMask && greatest > 1,
  };
}
