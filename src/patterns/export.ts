/** Cells for other programs: a NumPy array, and a table. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { formatBytes } from '../engine/limits.js';
import type { Rule } from '../engine/rule.js';
import { range, volume, type Shape } from '../engine/shape.js';
import { Lines, axisField, boxAround, type Snapshot } from './write.js';

export const MAX_ARRAY_BYTES = 2e9;
/** Room for any shape, so that a writer who learns the length last can write the header again in place. */
const HEADER_BYTES = 384;

const arrayFor = (rule: Rule): typeof Uint8Array | typeof Float32Array =>
  traitsOf(rule).isContinuous ? Float32Array : Uint8Array;

export function checkArray(shape: Shape, rule: Rule): void {
  if (volume(shape) * arrayFor(rule).BYTES_PER_ELEMENT <= MAX_ARRAY_BYTES) return;
  throw new InputError(
    `an array of ${shape.join('x')} is past the limit of ${formatBytes(MAX_ARRAY_BYTES)}; end the name in .csv`,
  );
}

/** For uint8 states, or the float32 values of a continuous rule. In Fortran's order the first axis is fastest. */
export function npyHeader(shape: Shape, rule: Rule, isFortranOrder = false): Uint8Array {
  const type = traitsOf(rule).isContinuous ? '<f4' : '|u1';
  const literal = `{'descr': '${type}', 'fortran_order': ${isFortranOrder ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`;
  // Version 1.0: a magic string, the length of the rest, and a Python literal padded to a multiple of 64 bytes.
  const length = String.fromCharCode((HEADER_BYTES - 10) & 255, (HEADER_BYTES - 10) >> 8);
  const header = `${`\x93NUMPY\x01\x00${length}${literal}`.padEnd(HEADER_BYTES - 1)}\n`;
  return Uint8Array.from(header, (character) => character.charCodeAt(0));
}

/** The whole grid, or in open space the box around the cells, indexed `[x, y, z, ...]`. */
export function writeNpy({ d, rule, world, cells }: Snapshot): Uint8Array {
  const { corner, size } =
    world && world.edges !== 'open'
      ? { corner: world.shape.map(() => 0), size: world.shape }
      : boxAround(cells, d);
  checkArray(size, rule);
  const Values = arrayFor(rule);
  const bytes = new Uint8Array(HEADER_BYTES + volume(size) * Values.BYTES_PER_ELEMENT);
  bytes.set(npyHeader(size, rule));
  const values = new Values(bytes.buffer, HEADER_BYTES);
  const strides = size.map((_, axis) => volume(size.slice(axis + 1)));
  cells((point, state) => {
    let at = 0;
    for (let axis = 0; axis < d; axis++) at += (point[axis] - corner[axis]) * strides[axis];
    values[at] = state;
  });
  return bytes;
}

export function writeCsv({ d, rule, cells }: Snapshot): string {
  const { isContinuous } = traitsOf(rule);
  const lines = new Lines();
  lines.add(`${range(d).map(axisField).join(',')},${isContinuous ? 'value' : 'state'}`);
  // Nine digits tell any two float32 apart.
  cells((point, state) => lines.add(`${point},${isContinuous ? +state.toPrecision(9) : state}`));
  return lines.text();
}
