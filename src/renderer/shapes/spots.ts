/** Puts the cells of a slice where the picture shows them. Each is then a spot, off the grid. */
import { clamp, type Point, range, stridesOf } from '../../engine/shape.js';
import { offsetHue, tintPlaces } from '../../slicer/colouring.js';
import { poseOf, projectWhole } from '../../slicer/pose.js';
import {
  type CellSlice,
  FULL,
  type PointSlice,
  RAMP_END,
  sizeOf,
  withHue,
} from '../../slicer/slice.js';
import { scratch } from '../../slicer/scratch.js';
import { hiddenAxes, placeOf } from '../../slicer/view.js';
import { originOf, REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';

/** Each list has an entry, or three, for each spot. Lengths are in cells, from the window's low corner. */
export interface Spots {
  readonly count: number;
  /** Whether each is in the middle of a cell, as it is unless the view is turned or whole. */
  readonly isOnGrid: boolean;
  readonly places: Float32Array;
  /** How wide it would be in the slice itself: 1 for a whole cell. */
  readonly sizes: Float32Array;
  /** How far it is from the slice, and below zero if it is on the lower side of the first hidden axis. */
  readonly gaps: Float32Array;
  /** Its colour, as a voxel holds that. */
  readonly voxels: Int32Array;
  /** How many hidden axes the slice is thin along, and the spot's offset along each of them. */
  readonly hiddenCount: number;
  readonly offsets: Float32Array;
}

/** The whole view has many cells to each place, so they are drawn a little small, to be seen between. */
const WHOLE_SIZE = 0.84;

/** A voxel's width, by its size. Beads are kept fuller, or a ship of them would dim in the middle of each tween. */
const WIDTHS = Float64Array.from(range(FULL + 1), sizeOf);
const BEAD_WIDTHS = WIDTHS.map((width) => width ** 0.7);

export function spotsOf(shot: Shot, panel: Panel, slice: CellSlice): Spots {
  return slice.kind === 'points' ? posed(shot, panel, slice) : onGrid(slice);
}

function emptySpots(count: number, hiddenCount: number): Spots {
  const floats = (each: number): Float32Array => scratch(Float32Array, each * count);
  const voxels = scratch(Int32Array, count);
  const offsets = floats(hiddenCount);
  return {
    count,
    isOnGrid: true,
    places: floats(3),
    sizes: floats(1),
    gaps: floats(1),
    voxels,
    hiddenCount,
    offsets,
  };
}

function onGrid({ shape, voxels }: CellSlice): Spots {
  const spots = emptySpots(
    voxels.reduce((count, voxel) => count + Number(voxel !== 0), 0),
    0,
  );
  const [, row, layer = Infinity] = stridesOf(shape);
  for (let at = 0, i = 0; at < voxels.length; at++) {
    if (voxels[at] === 0) continue;
    spots.places[3 * i] = (at % row) + 0.5;
    spots.places[3 * i + 1] = Math.floor((at % layer) / row) + 0.5;
    spots.places[3 * i + 2] = Math.floor(at / layer) + 0.5;
    spots.sizes[i] = sizeOf(voxels[at]);
    spots.voxels[i++] = voxels[at];
  }
  return spots;
}

/** Where the pivot of a shot lies in its picture. */
export function pivotIn(shot: Shot): Point {
  const { pivot } = poseOf(shot.view);
  const origin = originOf(shot);
  const places = shot.view.axes.map((axis) => pivot[axis] - origin[axis]);
  return range(3).map((i) => places[i] ?? 0.5);
}

function posed(shot: Shot, { sides }: Panel, { points, voxels }: PointSlice): Spots {
  const { view, look } = shot;
  const { rows, pivot } = poseOf(view);
  const rank = pivot.length;
  const terms = termsOf(rows, pivot);
  const widths = look.surface === 'beads' ? BEAD_WIDTHS : WIDTHS;
  const middle = Float64Array.from(pivotIn(shot));
  const radius = view.whole ?? 0;
  const hiddenCount = radius ? 0 : rows.length - 3;
  const reach = REACHES[shot.lighting.ghost > 0 ? 'ghost' : look.surface];
  const [tinted] = look.mode === 'hidden' ? hiddenAxes(view) : [];
  const level = placeOf(view)[tinted ?? 0];
  const isBounded = view.turn !== undefined && !radius;
  const spots = emptySpots(voxels.length, hiddenCount);
  const { places, sizes, gaps, offsets } = spots;
  const place = new Float64Array(rows.length);
  let count = 0;
  let layer = NaN;
  let hue = 0;
  for (let i = 0, at = 0; i < voxels.length; i++, at += rank) {
    if (voxels[i] === 0) continue;
    // The hidden axes come first, since they rule most cells out.
    let squares = 0;
    for (let row = 3; row < place.length; row++) {
      place[row] = rowTimes(terms, row, points, at);
      squares += place[row] * place[row];
    }
    if (!radius && squares >= reach * reach) continue;
    for (let row = 0; row < 3; row++) place[row] = rowTimes(terms, row, points, at);
    let size = widths[voxels[i] & FULL];
    if (radius) size *= WHOLE_SIZE * projectWhole(place, radius, sides.length < 3);
    for (let row = 0; row < 3; row++) places[3 * count + row] = place[row] += middle[row];
    if (isBounded || look.cut) size *= keptAt(place, sides, look.cut, isBounded);
    if (size === 0) continue;
    sizes[count] = size;
    gaps[count] = radius ? 0 : place[3] < 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
    for (let j = 0; j < hiddenCount; j++) offsets[hiddenCount * count + j] = place[3 + j];
    if (tinted !== undefined && points[at + tinted] !== layer) {
      layer = points[at + tinted];
      hue = hiddenHue(layer - level, radius);
    }
    spots.voxels[count++] = tinted === undefined ? voxels[i] : withHue(voxels[i], hue);
  }
  if (look.mode === 'radius' || look.mode === 'height') {
    const weights = scratch(Float64Array, count);
    const axes = sides.map(() => scratch(Float64Array, count));
    for (let i = 0; i < count; i++) {
      weights[i] = 1e-6 + sizes[i] * clamp(2 - 2 * Math.abs(gaps[i]), 0, 1);
      for (let axis = 0; axis < axes.length; axis++) axes[axis][i] = places[3 * i + axis];
    }
    tintPlaces({ voxels: spots.voxels, weights }, axes, look.mode);
  }
  return { ...spots, count, isOnGrid: !view.turn && !radius };
}

/** A pose's rows without their zeros, which are most of them. Row r has the terms from `ends[r]` up to `ends[r + 1]`. */
interface Terms {
  readonly ends: Int32Array;
  readonly axes: Int32Array;
  readonly rates: Float64Array;
  /** The cell whose middle is the pivot, along the term's axis. */
  readonly starts: Float64Array;
}

function termsOf(rows: readonly Point[], pivot: Point): Terms {
  const terms = rows.map((row) => row.flatMap((rate, axis) => (rate ? [{ rate, axis }] : [])));
  const all = terms.flat();
  return {
    ends: Int32Array.from(range(rows.length + 1), (row) => terms.slice(0, row).flat().length),
    axes: Int32Array.from(all, ({ axis }) => axis),
    rates: Float64Array.from(all, ({ rate }) => rate),
    starts: Float64Array.from(all, ({ axis }) => pivot[axis] - 0.5),
  };
}

function rowTimes(
  { ends, axes, rates, starts }: Terms,
  row: number,
  points: Int32Array,
  at: number,
): number {
  let x = 0;
  for (let i = ends[row]; i < ends[row + 1]; i++)
    x += rates[i] * (points[at + axes[i]] - starts[i]);
  return x;
}

/** In the whole view the ramp is spread over the subject, however large that is. */
function hiddenHue(offset: number, radius: number): number {
  if (!radius) return offsetHue(offset);
  return Math.round((RAMP_END / 2) * (1 + Math.tanh((3.2 * offset) / Math.max(radius, 3))));
}

/** A cell shrinks away as it turns into the cut, or out of the window, so that it does not pop. */
function keptAt(
  place: Float64Array,
  sides: Point,
  cut: readonly number[] | undefined,
  isBounded: boolean,
): number {
  let outside = 0;
  let inCut = cut ? Infinity : 0;
  for (let axis = 0; axis < sides.length; axis++) {
    const x = place[axis] - sides[axis] / 2;
    if (isBounded) outside = Math.max(outside, Math.abs(x) - sides[axis] / 2 + 0.5);
    if (cut?.[axis]) inCut = Math.min(inCut, 2 * x * cut[axis]);
  }
  return 1 - clamp(Math.max(outside, inCut), 0, 1);
}

/**
 * The red, green, blue and glow of each spot. Its depth, from 0 for the nearest to 1 for the farthest,
 * is its place times the first three of `depths`, plus the fourth.
 */
export function paintsOf(
  { count, places, voxels }: Spots,
  colours: Colours,
  depths: Point,
  glow: number,
): Float32Array {
  const paints = scratch(Float32Array, 4 * count);
  const colour = new Float64Array(4);
  const [x, y, z, first] = depths;
  for (let i = 0; i < count; i++) {
    if (i === 0 || voxels[i] !== voxels[i - 1] || colours.byDepth) {
      const depth = first + x * places[3 * i] + y * places[3 * i + 1] + z * places[3 * i + 2];
      colours.mix(voxels[i], depth, colour);
      // A cell that lights the air must look lit from within.
      const purity =
        Math.max(colour[0], colour[1], colour[2]) - Math.min(colour[0], colour[1], colour[2]);
      colour[3] = colours.glow(voxels[i]) + 0.45 * glow * glow * purity;
    }
    for (let channel = 0; channel < 4; channel++) paints[4 * i + channel] = colour[channel];
  }
  return paints;
}
