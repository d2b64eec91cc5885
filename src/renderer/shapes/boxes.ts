import { range } from '../../engine/shape.js';
import { poseOf, presence } from '../../slicer/pose.js';
import { hiddenAxes, type View } from '../../slicer/view.js';
import { scratch } from '../../slicer/scratch.js';
import type { Spots } from './placer.js';

/** Each box's middle, and its half sides. The sides lie along the three vectors of `axes`. */
export interface BoxList {
  readonly boxes: Float32Array;
  readonly axes: Float64Array;
}

/**
 * What a view shows of each cell. A slice that is turned towards a hidden axis is a line in that
 * plane, and the cell's box is as long as the line's way through its square.
 */
export function boxesOf(spots: Spots, view?: View): BoxList {
  const planes = view?.turn?.planes ?? [];
  const hidden = view ? hiddenAxes(view) : [];
  const isSeen = (axis: number): boolean => !hidden.includes(axis);
  const spin = view?.turn && {
    ...view.turn,
    planes: planes.filter((plane) => plane.every(isSeen)),
  };
  const spun = view && poseOf({ ...view, turn: spin }).rows;
  const axes = new Float64Array(9).map((_, i) => {
    const axis = view?.axes[(i / 3) | 0];
    return spun && axis !== undefined ? spun[i % 3][axis] : Number(i % 4 === 0);
  });
  const rows = view ? poseOf(view).rows : [];
  const lines = range(spots.hiddenCount).map((j) => {
    const plane = planes.find((each) => each.includes(hidden[j]) && each.some(isSeen));
    const along = view?.axes.findIndex((axis) => plane?.includes(axis)) ?? -1;
    return plane && { along, rates: plane.map((axis) => [rows[along][axis], rows[3 + j][axis]]) };
  });
  return { boxes: cutBoxes(spots, lines), axes };
}

/** `lines` has, for each hidden axis that is turned towards, the box's side that is cut and the line's rates in that plane. */
function cutBoxes(
  { count, places, sizes, offsets, hiddenCount }: Spots,
  lines: readonly ({ along: number; rates: number[][] } | undefined)[],
): Float32Array {
  const boxes = scratch(Float32Array, 6 * count);
  for (let i = 0, at = 0; i < count; i++, at += 6) {
    let half = sizes[i] / 2;
    for (let j = 0; j < hiddenCount; j++)
      if (!lines[j]) half *= presence(Math.abs(offsets[hiddenCount * i + j]));
    for (let axis = 0; axis < 3; axis++) {
      boxes[at + axis] = places[3 * i + axis];
      boxes[at + 3 + axis] = half;
    }
    for (let j = 0; j < hiddenCount; j++) {
      const line = lines[j];
      if (!line) continue;
      let from = -Infinity;
      let to = Infinity;
      for (const [along, across] of line.rates) {
        const middle = (across * offsets[hiddenCount * i + j] + 1e-7) / (along || 1e-9);
        const reach = 0.5 / Math.abs(along || 1e-9);
        from = Math.max(from, middle - reach);
        to = Math.min(to, middle + reach);
      }
      if (to > from) boxes[at + line.along] += (from + to) / 2;
      boxes[at + 3 + line.along] *= Math.max(0, to - from);
    }
  }
  return boxes;
}
