/**
 * Cuts open space into boxes. The cells are held in *pieces*, each with no empty layer across it, and a
 * step makes *targets*, outside which it can be shown that nothing grows. Both follow from the
 * cells alone, so a run that is saved and opened goes on with the same bits.
 */
import { type Box, boxAround, isEmpty, overlapOf, range, sidesOf, widened } from '../shape.js';
import { forEachRowIn, type Patch } from './patch.js';
import { growthOf, type LeniaRule, reachOf } from './rule.js';

export interface Piece extends Patch {
  /** For each axis, the mass of each layer. */
  readonly masses: readonly Float64Array[];
}

/** The rounding in a potential is less than this. */
const ROUNDING = 1e-6;

/**
 * Takes from a box the layers that fail a test. It is cut across the first axis that has a gap, and
 * trimmed along those that have none.
 */
function partsOf(box: Box, isKept: (axis: number, x: number) => boolean): Box[] {
  let parts = [box];
  box.low.forEach((first, axis) => {
    const runs: number[][] = [];
    for (let x = first; x < box.high[axis]; x++) {
      if (!isKept(axis, x)) continue;
      if (runs.at(-1)?.[1] === x) runs.at(-1)![1]++;
      else runs.push([x, x + 1]);
    }
    if (runs.length > 1 && parts.length > 1) return;
    parts = parts.flatMap(({ low, high }) =>
      runs.map(([from, to]) => ({ low: low.with(axis, from), high: high.with(axis, to) })),
    );
  });
  return parts;
}

export function piecesOf(patch: Patch): Piece[] {
  const { values, low } = patch;
  const masses = sidesOf(patch).map((side) => new Float64Array(side));
  forEachRowIn(patch, patch, (start, from, to) => {
    const alongX = masses[0];
    let mass = 0;
    for (let i = from; i < to; i++)
      if (values[i] > 0) {
        mass += values[i];
        alongX[i - from] += values[i];
      }
    for (let axis = 1; mass > 0 && axis < low.length; axis++)
      masses[axis][start[axis] - low[axis]] += mass;
  });
  const parts = partsOf(patch, (axis, x) => masses[axis][x - low[axis]] > 0);
  if (parts.length !== 1) return parts.flatMap((part) => piecesOf({ ...patch, ...part }));
  const [tight] = parts;
  const kept = masses.map((all, axis) =>
    all.subarray(tight.low[axis] - low[axis], tight.high[axis] - low[axis]),
  );
  return [{ ...patch, ...tight, masses: kept }];
}

/** Sorts boxes into groups that are parted by more than `gap` layers. */
export function groupsOf<T extends Box>(boxes: readonly T[], gap: number): T[][] {
  for (const axis of range(boxes.length > 1 ? boxes[0].low.length : 0)) {
    const groups: T[][] = [];
    let end = -Infinity;
    for (const box of boxes.toSorted((a, b) => a.low[axis] - b.low[axis])) {
      if (box.low[axis] > end + gap) groups.push([]);
      groups.at(-1)!.push(box);
      end = Math.max(end, box.high[axis]);
    }
    if (groups.length > 1) return groups.flatMap((group) => groupsOf(group, gap));
  }
  return boxes.length > 0 ? [[...boxes]] : [];
}

/** The box that a piece can reach, and by kernel, axis and layer the most that it adds to a potential there. */
interface Influence extends Box {
  readonly piece: Piece;
  readonly most: readonly (readonly Float64Array[])[];
}

/** For each kernel, its greatest weight in the layer at each distance. */
export function ceilingsOf(rule: LeniaRule, weights: readonly Float64Array[]): number[][] {
  return weights.map((all) =>
    range(reachOf(rule) + 1).map((x) => all.subarray(x * x).reduce((a, b) => Math.max(a, b), 0)),
  );
}

export interface TargetBox extends Box {
  /** The pieces within its reach. */
  readonly pieces: readonly Piece[];
}

export function targetsOf(
  pieces: readonly Piece[],
  rule: LeniaRule,
  ceilings: number[][],
): TargetBox[] {
  const reach = reachOf(rule);
  const influences = pieces.map((piece) => ({
    ...widened(piece, reach),
    piece,
    most: ceilings.map((ceiling) =>
      piece.masses.map((masses) => {
        const most = new Float64Array(masses.length + 2 * reach);
        for (let i = 0; i < masses.length; i++)
          for (let x = -reach; x <= reach; x++)
            most[i + reach + x] += masses[i] * ceiling[Math.abs(x)];
        return most;
      }),
    ),
  }));
  return groupsOf(influences, 0).flatMap((group) => narrowed(boxAround(group), group, rule));
}

/** Takes from a box every layer that has no cells and can have no growth, until none is left. */
function narrowed(box: Box, all: readonly Influence[], rule: LeniaRule): TargetBox[] {
  const influences = all.filter((influence) => !isEmpty(overlapOf(influence, box)));
  // Whichever axis puts a piece farthest off limits what it adds anywhere in the box.
  const caps = influences.map(({ low, most }) =>
    most.map((axes) => {
      const within = (layers: Float64Array, axis: number): Float64Array =>
        layers.subarray(Math.max(0, box.low[axis] - low[axis]), box.high[axis] - low[axis]);
      return Math.min(...axes.map((layers, axis) => Math.max(...within(layers, axis))));
    }),
  );
  const inside = influences
    .map(({ piece }) => overlapOf(piece, box))
    .filter((part) => !isEmpty(part));
  const isWanted = (axis: number, x: number): boolean => {
    if (inside.some(({ low, high }) => x >= low[axis] && x < high[axis])) return true;
    // A growth rises until its potential is m.
    const potentials = rule.kernels.map(({ m }, k) => {
      const add = (sum: number, { low, most }: Influence, i: number): number =>
        sum + Math.min(caps[i][k], most[k][axis][x - low[axis]] ?? 0);
      return Math.min(m, influences.reduce(add, ROUNDING));
    });
    return growthOf(rule, potentials) > 0;
  };
  const parts = partsOf(box, isWanted);
  // A smaller box may lower the caps, but a lone piece has none that matter.
  const isSettled =
    parts.length === 1 && (influences.length === 1 || `${sidesOf(parts[0])}` === `${sidesOf(box)}`);
  if (!isSettled) return parts.flatMap((part) => narrowed(part, influences, rule));
  return [{ ...parts[0], pieces: influences.map(({ piece }) => piece) }];
}
