/** One form for an object, whatever its phase, position, reflection or order of axes. */
import { cellCount, type CellList } from '../../engine/cells/list.js';
import { type Isometry, transformed } from '../../engine/cells/symmetry.js';
import { filled, MAX_RANK, range, volume } from '../../engine/shape.js';
import type { Cycle } from './cycle.js';

type Motion = Pick<Cycle, 'phases' | 'displacement' | 'symmetries'>;

/**
 * The least form of the phase with the fewest cells. A ship is oriented so that its displacement is
 * positive and descending.
 */
export function canonicalForm(cycle: Motion): CellList {
  return formsOf(cycle).reduce((best, form) => (compare(form.cells, best.cells) < 0 ? form : best));
}

/** The forms that the least is picked from. With `most`, only so many of each phase's. */
export function formsOf(motion: Motion, most?: number): CellList[] {
  const { phases } = motion;
  const fewest = phases.reduce((least, phase) => Math.min(least, cellCount(phase)), Infinity);
  return phases
    .filter((phase) => cellCount(phase) === fewest)
    .flatMap((phase) =>
      Array.from(orientationsOf(phase, motion, 0, most).values(), (isometry) =>
        transformed(phase, isometry),
      ),
    );
}

/** More than there are in six dimensions. Above that, the search may be cut short. */
const MAX_ORIENTATIONS = 50_000;

/** A number that a shape at rest shares only with its images. It costs far less than its form. */
export function shapeIdOf(list: CellList, symmetries: Motion['symmetries']): number {
  const motion = { phases: [list], displacement: filled(list.size.length, 0), symmetries };
  return [...orientationsOf(list, motion, 0).keys()].reduce((a, b) => Math.min(a, b));
}

/**
 * The isometries that give the same few orientations of a shape, whichever it is given in, by their hashes.
 *
 * Trying all 2^d d! would not scale. So each axis is first put in place by its speed and its
 * profile, the number of cells in each layer, and only the ties are searched. The first `free`
 * axes count as tied, and may be flipped. Under a rule that lacks some symmetries, it has the rest.
 */
export function orientationsOf(
  list: CellList,
  { displacement, symmetries }: Motion,
  free: number,
  most = MAX_ORIENTATIONS,
): Map<number, Isometry> {
  const orbit = new Map<number, Isometry>();
  const reach = (isometry: Isometry): void => {
    const hash = hashAfter(list, isometry);
    if (!orbit.has(hash)) orbit.set(hash, isometry);
  };
  if (symmetries) {
    symmetries.slice(0, most).forEach(reach);
    return orbit;
  }
  const d = displacement.length;
  const axes = range(d).map((axis) => {
    const profile = filled(list.size[axis], 0);
    for (let i = axis; i < list.cells.length; i += d + 1) profile[list.cells[i]]++;
    const reversed = profile.toReversed();
    const lean = displacement[axis] || compare(reversed, profile);
    const signature = [Math.abs(displacement[axis]), profile.length];
    for (const count of lean < 0 ? reversed : profile) signature.push(count);
    return { axis, flip: lean < 0, mayFlip: lean === 0, signature };
  });
  axes.sort((a, b) => compare(b.signature, a.signature));
  reach({ order: axes.map(({ axis }) => axis), flips: axes.map(({ flip }) => flip) });
  const swapped = <T>(list: readonly T[], i: number): T[] =>
    list.with(i, list[i - 1]).with(i - 1, list[i]);
  // A Map's iterator goes on to the entries that are added while it runs.
  for (const { order, flips } of orbit.values()) {
    if (orbit.size >= most) break;
    axes.forEach(({ mayFlip, signature }, i) => {
      if (mayFlip || i < free) reach({ order, flips: flips.with(i, !flips[i]) });
      if (i > 0 && (i < free || compare(signature, axes[i - 1].signature) === 0))
        reach({ order: swapped(order, i), flips: swapped(flips, i) });
    });
  }
  return orbit;
}

/** The isometry that `hashAfter` is at work on, in the form that is quickest to read. */
const [axisAt, firstAt, signAt] = range(3).map(() => new Int32Array(MAX_RANK));

/** A hash of the cells' image. It is a sum over the cells, so they need not be sorted. */
export function hashAfter({ cells, size }: CellList, { order, flips }: Isometry): number {
  const d = size.length;
  for (let i = 0; i < d; i++) {
    axisAt[i] = order[i];
    firstAt[i] = flips[i] ? size[order[i]] - 1 : 0;
    signAt[i] = flips[i] ? -1 : 1;
  }
  let high = 0;
  let low = 0;
  for (let start = 0; start < cells.length; start += d + 1) {
    let a = cells[start + d];
    let b = a;
    for (let i = 0; i < d; i++) {
      const x = firstAt[i] + Math.imul(signAt[i], cells[start + axisAt[i]]);
      a = Math.imul((a ^ (a >>> 15)) + x + 1, 0x2c1b3c6d);
      b = Math.imul((b ^ (b >>> 13)) + x + 1, 0x297a2d39);
    }
    high = (high + Math.imul(a ^ (a >>> 16), b | 1)) | 0;
    low = (low + Math.imul(b ^ (b >>> 16), a | 1)) | 0;
  }
  return (high >>> 0) * 2 ** 21 + (low >>> 11);
}

/** More than a rule may have. */
const STATES = 256;
const MAX_SIDE = 100_000;

/** Whether a shape is small enough to be oriented, and spelled. */
export function isCompact({ size }: CellList): boolean {
  return Math.max(...size) <= MAX_SIDE && volume(size) * STATES <= Number.MAX_SAFE_INTEGER;
}

function compare(a: readonly number[], b: readonly number[]): number {
  for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}
