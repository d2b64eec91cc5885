/** Cells for other programs: a NumPy array, and a table. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { formatBytes } from '../engine/limits.js';
import type { Rule } from '../engine/rule.js';
import { range, volume, type Shape } from '../engine/shape.js';
import { Lines, axisField, boxOfWalk } from './write.js';
import type { Snapshot } from './snapshot.js';

export const MAX_ARRAY_BYTES = 2e9;
const LONGEST_HEADER = 384;

const arrayFor = (rule: Rule): typeof Uint8Array | typeof Float32Array =>
  traitsOf(rule).isContinuous ? Float32Array : Uint8Array;

export function checkArray(shape: Shape, rule: Rule): void {
  if (volume(shape) * arrayFor(rule).BYTES_PER_ELEMENT <= MAX_ARRAY_BYTES) return;
  throw new InputError(
    `an array of ${shape.join('x')} is past the limit of ${formatBytes(MAX_ARRAY_BYTES)}; end the name in .csv`,
  );
}

/**
 * For uint8 states, or the float32 values of a continuous rule. In Fortran's order the first axis is
 * fastest, so the array can grow along the last, and the header has one length whatever the shape.
 */
export function npyHeader(shape: Shape, rule: Rule, isFortranOrder = false): Uint8Array {
  const type = traitsOf(rule).isContinuous ? '<f4' : '|u1';
  const literal = `{'descr': '${type}', 'fortran_order': ${isFortranOrder ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`;
  // Version 1.0: a magic string, the length of the rest, and a Python literal padded to a multiple of 64 bytes.
  const bytes = isFortranOrder ? LONGEST_HEADER : Math.ceil((10 + literal.length + 1) / 64) * 64;
  const length = String.fromCharCode((bytes - 10) & 255, (bytes - 10) >> 8);
  const header = `${`\x93NUMPY\x01\x00${length}${literal}`.padEnd(bytes - 1)}\n`;
  return Uint8Array.from(header, (character) => character.charCodeAt(0));
}

/** The whole grid, or in open space the box around the cells, indexed `[x, y, z, ...]`. */
export function writeNpy({ d, rule, world, cells }: Snapshot): Uint8Array {
  const { corner, size } =
    world && world.edges !== 'open'
      ? { corner: world.shape.map(() => 0), size: world.shape }
      : boxOfWalk(cells, d);
  checkArray(size, rule);
  const Values = arrayFor(rule);
  const header = npyHeader(size, rule);
  const bytes = new Uint8Array(header.length + volume(size) * Values.BYTES_PER_ELEMENT);
  bytes.set(header);
  const values = new Values(bytes.buffer, header.length);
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
