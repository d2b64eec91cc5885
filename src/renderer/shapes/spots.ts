/** Puts the cells of a slice where the picture shows them. Each is then a spot, off the grid. */
import { clamp, type Point, range, stridesOf } from '../../engine/shape.js';
import { offsetHue, tintPlaces } from '../../slicer/colouring.js';
import { poseOf, presence, projectWhole } from '../../slicer/pose.js';
import {
  FULL,
  type ListedSlice,
  RAMP_END,
  sizeOf,
  type Slice,
  withHue,
} from '../../slicer/slice.js';
import { scratch } from '../../slicer/scratch.js';
import { hiddenAxes, placeOf } from '../../slicer/view.js';
import { originOf, REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';

/** Each list has an entry, or three, for each spot. Lengths are in cells, from the window's low corner. */
export interface Spots {
  count: number;
  /** Whether each is in the middle of a cell, as it is unless the view is turned or whole. */
  readonly isOnGrid: boolean;
  readonly places: Float32Array;
  /** How wide it would be in the slice itself: 1 for a whole cell. */
  readonly sizes: Float32Array;
  /** How much matter it has: its value, or else its size, times the room that perspective gives it. */
  readonly values: Float32Array;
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

/** Neighbours overlap a little, so that a row of beads reads as one thing. */
const BEAD_RADIUS = 0.56;

export function beadRadius({ sizes, gaps }: Spots, i: number): number {
  return BEAD_RADIUS * sizes[i] * presence(Math.abs(gaps[i]));
}

/** Cells that are `reach` or more from the slice are left out. By default all that show in any way are kept. */
export function spotsOf(shot: Shot, panel: Panel, slice: Slice, reach?: number): Spots {
  const { look, lighting } = shot;
  reach ??= REACHES[lighting.ghost > 0 ? 'ghost' : look.isVolume ? 'volume' : look.surface];
  return slice.kind === 'voxels' ? onGrid(slice) : posed(shot, panel, slice, reach);
}

function emptySpots(count: number, hiddenCount: number, isOnGrid: boolean): Spots {
  const floats = (each: number): Float32Array => scratch(Float32Array, each * count);
  const voxels = scratch(Int32Array, count);
  const offsets = floats(hiddenCount);
  return {
    count,
    isOnGrid,
    places: floats(3),
    sizes: floats(1),
    values: floats(1),
    gaps: floats(1),
    voxels,
    hiddenCount,
    offsets,
  };
}

function onGrid({ shape, voxels }: Slice): Spots {
  const count = voxels.reduce((sum, voxel) => sum + Number(voxel !== 0), 0);
  const spots = emptySpots(count, 0, true);
  const [, row, layer = Infinity] = stridesOf(shape);
  for (let at = 0, i = 0; at < voxels.length; at++) {
    if (voxels[at] === 0) continue;
    spots.places[3 * i] = (at % row) + 0.5;
    spots.places[3 * i + 1] = Math.floor((at % layer) / row) + 0.5;
    spots.places[3 * i + 2] = Math.floor(at / layer) + 0.5;
    spots.sizes[i] = spots.values[i] = sizeOf(voxels[at]);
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

/** What `placeAll` needs of a shot. It is always of one shape, so that V8 optimises that loop only once. */
interface Posing {
  /** The pose's rows, one after another, and the place in the list's coordinates of a cell whose middle is the pivot. */
  readonly rates: Float64Array;
  readonly starts: Float64Array;
  /** Where the pivot lies in the picture, and the sides of that. */
  readonly middle: Float64Array;
  readonly sides: Float64Array;
  readonly widths: Float64Array;
  readonly reach: number;
  /** That of the whole view, or 0. */
  readonly radius: number;
  /** Whether cells outside the window are dropped. */
  readonly isBounded: boolean;
  /** For each axis, the way in which the cut takes cells away, and where it lies. */
  readonly cut: Float64Array;
  readonly cutAt: Float64Array;
  /** The axis that colours the cells, or -1, and the slice's place along it. */
  readonly tinted: number;
  readonly level: number;
}

function posed(shot: Shot, { sides }: Panel, slice: ListedSlice, reach: number): Spots {
  const { view, look } = shot;
  const { points, voxels, origin } = slice;
  const { rows, pivot } = poseOf(view);
  const middle = Float64Array.from(pivotIn(shot));
  const radius = view.whole ?? 0;
  const tinted = look.mode === 'hidden' ? (hiddenAxes(view)[0] ?? -1) : -1;
  const spots = emptySpots(voxels.length, radius ? 0 : rows.length - 3, !view.turn && !radius);
  placeAll(spots, points, voxels, slice.kind === 'field' ? slice.values : undefined, {
    rates: Float64Array.from(rows.flat()),
    starts: Float64Array.from(pivot, (x, axis) => x - origin[axis] - 0.5),
    middle,
    sides: Float64Array.from(sides),
    widths: look.surface === 'beads' ? BEAD_WIDTHS : WIDTHS,
    reach,
    radius,
    isBounded: view.turn !== undefined && !radius,
    cut: Float64Array.from(look.cut ?? []),
    // The window moves by whole cells, so a cut keeps to what a gliding camera follows.
    cutAt: shot.camera?.focus ? middle : Float64Array.from(sides, (side) => side / 2),
    tinted,
    level: placeOf(view)[tinted] - origin[tinted],
  });
  if (look.mode === 'radius' || look.mode === 'height') tint(spots, sides.length, look.mode);
  return spots;
}

function placeAll(
  spots: Spots,
  points: Int32Array,
  voxels: Int32Array,
  held: Float32Array | undefined,
  posing: Posing,
): void {
  const { rates, starts, middle, widths, reach, radius, tinted, level } = posing;
  const rank = starts.length;
  const isFlat = posing.sides.length < 3;
  const isTrimmed = posing.isBounded || posing.cut.length > 0;
  const { places, sizes, values, gaps, offsets, hiddenCount } = spots;
  const place = new Float64Array(rates.length / rank);
  let count = (spots.count = 0);
  let layer = NaN;
  let hue = 0;
  for (let i = 0, at = 0; i < voxels.length; i++, at += rank) {
    if (voxels[i] === 0 && !held?.[i]) continue;
    // The hidden axes come first, since they rule most cells out.
    let squares = 0;
    for (let row = 3; row < place.length; row++) {
      let x = 0;
      for (let axis = 0; axis < rank; axis++)
        x += rates[rank * row + axis] * (points[at + axis] - starts[axis]);
      place[row] = x;
      squares += x * x;
    }
    if (!radius && squares >= reach * reach) continue;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let axis = 0; axis < rank; axis++) {
      const offset = points[at + axis] - starts[axis];
      x += rates[axis] * offset;
      y += rates[rank + axis] * offset;
      z += rates[2 * rank + axis] * offset;
    }
    place[0] = x;
    place[1] = y;
    place[2] = z;
    const growth = radius ? projectWhole(place, radius, isFlat) : 1;
    for (let row = 0; row < 3; row++) places[3 * count + row] = place[row] += middle[row];
    const kept = isTrimmed ? keptAt(place, posing) : 1;
    if (kept === 0) continue;
    const size = voxels[i] & FULL;
    sizes[count] = widths[size] * kept * (radius ? WHOLE_SIZE * growth : 1);
    values[count] =
      (held ? held[i] : WIDTHS[size]) * kept * growth * growth * (isFlat ? 1 : growth);
    gaps[count] = radius ? 0 : place[3] < 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
    for (let j = 0; j < hiddenCount; j++) offsets[hiddenCount * count + j] = place[3 + j];
    if (tinted >= 0 && points[at + tinted] !== layer) {
      layer = points[at + tinted];
      hue = hiddenHue(layer - level, radius);
    }
    spots.voxels[count++] = tinted < 0 ? voxels[i] : withHue(voxels[i], hue);
    spots.count = count;
  }
}

/** The ramp is spread over the spots that are in the slice. */
function tint(spots: Spots, rank: number, mode: 'radius' | 'height'): void {
  const { count, places, sizes, gaps, voxels } = spots;
  const weights = scratch(Float64Array, count);
  const axes = range(rank).map(() => scratch(Float64Array, count));
  for (let i = 0; i < count; i++) {
    weights[i] = 1e-6 + sizes[i] * clamp(2 - 2 * Math.abs(gaps[i]), 0, 1);
    for (let axis = 0; axis < rank; axis++) axes[axis][i] = places[3 * i + axis];
  }
  tintPlaces({ voxels, weights }, axes, mode);
}

/** In the whole view the ramp is spread over the subject, however large that is. */
function hiddenHue(offset: number, radius: number): number {
  if (!radius) return offsetHue(offset);
  return Math.round((RAMP_END / 2) * (1 + Math.tanh((3.2 * offset) / Math.max(radius, 3))));
}

/** A cell shrinks away as it turns into the cut, or out of the window, so that it does not pop. */
function keptAt(place: Float64Array, { sides, isBounded, cut, cutAt }: Posing): number {
  let outside = 0;
  let inCut = cut.length > 0 ? Infinity : 0;
  for (let axis = 0; axis < sides.length; axis++) {
    const x = place[axis] - sides[axis] / 2;
    if (isBounded) outside = Math.max(outside, Math.abs(x) - sides[axis] / 2 + 0.5);
    if (axis < cut.length && cut[axis])
      inCut = Math.min(inCut, 2 * (place[axis] - cutAt[axis]) * cut[axis]);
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
