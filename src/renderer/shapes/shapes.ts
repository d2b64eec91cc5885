/** The geometry of a slice, with no camera: what the lit renderer, the page's WebGL and a mesh all start from. */
import { clamp, dot, type Point, range, stridesOf } from '../../engine/shape.js';
import { isListed } from '../../slicer/list.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import { type ListedSlice, RAMP_END, sizeOf, type Slice, withHue } from '../../slicer/slice.js';
import { REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { boxesOf, type BoxList } from './boxes.js';
import { finenessFor, skinOver } from './skin.js';
import { ghostOver } from './ghost.js';
import type { Framing } from '../framing.js';
import { offsetHue, tintPlaces } from '../../slicer/colouring.js';
import { hiddenAxes, placeOf, type View } from '../../slicer/view.js';
import { Placer, type Spots } from './placer.js';
import { scratch } from '../../slicer/scratch.js';

/** With neither `boxes` nor `skin`, each spot is a bead. */
export interface Shapes {
  readonly spots: Spots;
  /** The red, green, blue and glow of each spot. */
  readonly paints: Float32Array;
  readonly boxes?: BoxList;
  /** Its traits are its red, green and blue, as light. */
  readonly skin?: Mesh;
  /** `ghostOver` says what its traits are. */
  readonly ghost?: Mesh;
}

export interface Detail {
  /** About how many pixels a cell will cover each way, which sets how fine the meshes are. */
  readonly scale: number;
  /** For `color=depth`: a place's depth is it times the first three of these, plus the fourth. */
  readonly depths?: Point;
}

/** The `depths` that go from 0 to 1 across the framed subject, for a viewer who lies `towards` from it. */
export function depthsIn({ target, reach }: Framing, towards: Point): Point {
  const away = towards.map((rate) => -rate / (2 * reach));
  return [...away, 0.5 - dot(away, target)];
}

export function shapesOf(
  shot: Shot,
  panel: Panel,
  slice: Slice,
  colours: Colours,
  detail: Detail,
): Shapes {
  const { look, view, lighting } = shot;
  const spots = spotsOf(shot, panel, slice, REACHES[look.surface]);
  const paints = paintsOf(spots, colours, detail.depths ?? [0, 0, 0, 0.5], lighting.glow);
  const fine = (error: number): number => finenessFor(detail.scale, error, spots.count);
  // The ghost can be seen through, so a cut leaves it whole.
  const uncut = { ...shot, look: { ...look, cut: undefined, mode: 'plain' as const } };
  const near = isListed(slice) && lighting.ghost > 0 && spotsOf(uncut, panel, slice, REACHES.ghost);
  return {
    spots,
    paints,
    boxes:
      look.surface === 'cubes' ? boxesOf(spots, isListed(slice) ? view : undefined) : undefined,
    skin:
      look.surface === 'smooth'
        ? skinOver({ spots, paints }, colours, fine(0.26), shot)
        : undefined,
    ghost: near ? ghostOver(near, finenessFor(detail.scale, 0.4, near.count)) : undefined,
  };
}

export type { Spots };

/** Neighbours overlap a little, so that a row of beads reads as one thing. */
export const BEAD_RADIUS = 0.56;

export const beadRadius = ({ widths }: Spots, i: number): number => BEAD_RADIUS * widths[i];

/** Cells that are `reach` or more from the slice are left out. By default all that show in any way are kept. */
export function spotsOf(shot: Shot, panel: Panel, slice: Slice, reach?: number): Spots {
  const { look, lighting } = shot;
  reach ??= REACHES[lighting.ghost > 0 ? 'ghost' : look.isVolume ? 'volume' : look.surface];
  return slice.kind === 'voxels' ? onGrid(slice) : posed(shot, panel, slice, reach);
}

function onGrid({ shape, voxels: all }: Slice): Spots {
  const voxels = all.filter((voxel) => voxel !== 0);
  const count = voxels.length;
  const places = new Float32Array(3 * count);
  const [, row, layer = Infinity] = stridesOf(shape);
  for (let at = 0, i = 0; at < all.length; at++) {
    if (all[at] === 0) continue;
    places[i++] = (at % row) + 0.5;
    places[i++] = Math.floor((at % layer) / row) + 0.5;
    places[i++] = Math.floor(at / layer) + 0.5;
  }
  const sizes = new Float32Array(count).map((_, i) => sizeOf(voxels[i]));
  const [gaps, offsets] = [count, 0].map((length) => new Float32Array(length));
  const lists = { places, sizes, widths: sizes, values: sizes, gaps, offsets, voxels };
  return { count, isOnGrid: true, hiddenCount: 0, ...lists };
}

let placer: Placer | undefined;

function posed(shot: Shot, { sides }: Panel, slice: ListedSlice, reach: number): Spots {
  const { mode } = shot.look;
  const voxels = mode === 'hidden' ? byHiddenAxis(shot.view, slice) : slice.voxels;
  const spots = (placer ??= new Placer()).place(shot, sides, { ...slice, voxels }, reach);
  if (mode === 'radius' || mode === 'height') tint(spots, sides.length, mode);
  return spots;
}

/** The voxels, coloured by their places along the first hidden axis. */
function byHiddenAxis(view: View, { voxels, points, origin }: ListedSlice): Int32Array {
  const [axis] = hiddenAxes(view);
  if (axis === undefined) return voxels;
  const level = placeOf(view)[axis] - origin[axis];
  const tinted = scratch(Int32Array, voxels.length);
  tinted.set(voxels);
  const layers = points.subarray(axis);
  for (let i = 0; i < voxels.length;) {
    const hue = hiddenHue(layers[i * origin.length] - level, view.whole);
    i = tintLayer(tinted, layers, origin.length, i, hue);
  }
  return tinted;
}

/** Gives a hue to the voxels from `first` on that lie in its layer, and says where they end. */
function tintLayer(
  voxels: Int32Array,
  layers: Int32Array,
  rank: number,
  first: number,
  hue: number,
): number {
  let i = first;
  for (; i < voxels.length && layers[i * rank] === layers[first * rank]; i++)
    if (voxels[i]) voxels[i] = withHue(voxels[i], hue);
  return i;
}

/** The ramp is spread over the spots that are in the slice. */
function tint(spots: Spots, rank: number, mode: 'radius' | 'height'): void {
  const { count, places, sizes, gaps, voxels } = spots;
  const weights = new Float64Array(count);
  const axes = range(rank).map(() => new Float64Array(count));
  for (let i = 0; i < count; i++) {
    weights[i] = 1e-6 + sizes[i] * clamp(2 - 2 * Math.abs(gaps[i]), 0, 1);
    for (let axis = 0; axis < rank; axis++) axes[axis][i] = places[3 * i + axis];
  }
  tintPlaces({ voxels, weights }, axes, mode);
}

/** In the whole view the ramp is spread over the subject, however large that is. */
function hiddenHue(offset: number, radius?: number): number {
  if (!radius) return offsetHue(offset);
  return Math.round((RAMP_END / 2) * (1 + Math.tanh((3.2 * offset) / Math.max(radius, 3))));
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
