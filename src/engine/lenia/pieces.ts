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

/** The first and the end of each run of true tests. */
function runsOf(length: number, test: (i: number) => boolean): [number, number][] {
  const runs: [number, number][] = [];
  for (let i = 0; i < length; i++) {
    if (!test(i)) continue;
    if (runs.at(-1)?.[1] === i) runs.at(-1)![1]++;
    else runs.push([i, i + 1]);
  }
  return runs;
}

/** Some layers of a box, counted from its first. */
function layersOf({ low, high }: Box, axis: number, [from, to]: [number, number]): Box {
  return { low: low.with(axis, low[axis] + from), high: high.with(axis, low[axis] + to) };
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
  const runs = masses.map((layers) => runsOf(layers.length, (i) => layers[i] > 0));
  const tight = runs.reduce<Box>(
    (box, all, axis) => (all.length === 1 ? layersOf(box, axis, all[0]) : box),
    patch,
  );
  const cut = runs.findIndex((all) => all.length !== 1);
  if (cut >= 0)
    return runs[cut].flatMap((run) => piecesOf({ ...patch, ...layersOf(tight, cut, run) }));
  return [
    { ...patch, ...tight, masses: masses.map((all, axis) => all.subarray(...runs[axis][0])) },
  ];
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

export interface Target extends Box {
  /** The pieces within its reach. */
  readonly pieces: readonly Piece[];
}

export function targetsOf(
  pieces: readonly Piece[],
  rule: LeniaRule,
  ceilings: number[][],
): Target[] {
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
function narrowed(box: Box, all: readonly Influence[], rule: LeniaRule): Target[] {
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
  const runs = sidesOf(box).map((side, axis) =>
    runsOf(side, (i) => isWanted(axis, box.low[axis] + i)),
  );
  const cut = runs.findIndex((each) => each.length !== 1);
  const tight = runs.reduce(
    (now, each, axis) => (each.length === 1 ? layersOf(now, axis, each[0]) : now),
    box,
  );
  if (cut >= 0)
    return runs[cut].flatMap((run) => narrowed(layersOf(tight, cut, run), influences, rule));
  if (influences.length > 1 && sidesOf(tight).join() !== sidesOf(box).join())
    return narrowed(tight, influences, rule);
  return [{ ...tight, pieces: influences.map(({ piece }) => piece) }];
}
