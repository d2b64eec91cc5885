/** The matter that a slice's spots stand for, with no camera: the lit renderer and the page's WebGL both start here. */
import { clamp, type Point } from '../../engine/shape.js';
import { scratch } from '../../slicer/scratch.js';
import { hueOf, RAMP_END, type Slice } from '../../slicer/slice.js';
import { REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import type { Detail } from '../shapes/shapes.js';
import { paintsOf, type Spots, spotsOf } from '../shapes/spots.js';
import { sideLightsOf } from '../shapes/ghost.js';
import { ghostOf, type Glass, glassOn } from './glass.js';
import { gridOf, type MatterGrid, spline } from './grid.js';

export interface Matter {
  readonly grid: MatterGrid;
  readonly glass: Glass;
  /** Whether its colour is that of the ramp at its value, in place of the grid's. */
  readonly byValue: boolean;
}

/** The grid's points are at least this many pixels apart. */
const FINEST = 2.5;
/** The sum of a grid's values above which it is a crowd, unless the rule's range is long and its bodies large. */
const CROWD = 4000;

/** The ghost, if there is one, and then the body. */
export function matterOf(
  shot: Shot,
  panel: Panel,
  slice: Slice,
  colours: Colours,
  { scale, depths = [0, 0, 0, 0.5] }: Detail,
): Matter[] {
  const { look, view, lighting } = shot;
  const spots = spotsOf(shot, panel, slice);
  const glass = glassOn(look.scheme);
  // Perspective spreads the near cells of the whole view apart, and their lattice must not show.
  const step = Math.max(view.whole ? 1.3 : 1, FINEST / scale);
  const isFlat = panel.axes.length < 3;
  // A flat picture is given some thickness, to catch the light.
  const pitch: Point = [step, step, isFlat ? step * Math.max(1.5, look.range / 4) : step];
  const hiddenCount = look.rank - look.axes.length;
  const depth = view.whole && Math.max(1, 0.42 * look.range) ** hiddenCount;
  const paints = paintsOf(spots, colours, depths, 0);
  const byValue = look.isContinuous && look.mode === 'state' && panel.kind !== 'projection';
  // A grid of voxels has no values, but their hues tell them.
  const amounts =
    byValue && slice.kind === 'voxels'
      ? Float32Array.from(spots.voxels, (voxel) => 1 - hueOf(voxel) / RAMP_END)
      : amountsIn(spots, look.isContinuous);
  const body = gridOf(spots, paints, amounts, {
    pitch,
    depth,
    isSoftened: look.isContinuous && !isFlat,
  });
  const all: Matter[] = body
    ? [{ grid: body, glass: isFlat ? glass : exposed(glass, body, look.range), byValue }]
    : [];
  if (lighting.ghost === 0 || slice.kind === 'voxels') return all;
  // The ghost can be seen through, so a cut leaves it whole.
  const uncut = look.cut
    ? spotsOf({ ...shot, look: { ...look, cut: undefined } }, panel, slice)
    : spots;
  const ghost = ghostGrid(shot, uncut, pitch);
  return ghost
    ? [{ grid: ghost, glass: ghostOf(glass, lighting.ghost), byValue: false }, ...all]
    : all;
}

/** A crowd gives less light, or all its layers would add up to white. */
function exposed(glass: Glass, { matter }: MatterGrid, range: number): Glass {
  let mass = 0;
  for (let at = 3; at < matter.length; at += 4) mass += matter[at];
  const gain = Math.min(1, Math.sqrt((CROWD * Math.max(1, range / 12) ** 3) / mass));
  const [shaded, sunlit] = glass.light;
  return { ...glass, light: [shaded, gain * sunlit] };
}

/** How much of each spot is in the slice. Values are blended smoothly across layers, and states only between them. */
function amountsIn(
  { count, values, offsets, hiddenCount }: Spots,
  isContinuous: boolean,
): Float32Array {
  const amounts = scratch(Float32Array, count);
  for (let i = 0; i < count; i++) {
    amounts[i] = values[i];
    for (let at = hiddenCount * i; at < hiddenCount * (i + 1); at++)
      amounts[i] *= isContinuous ? spline(offsets[at]) : Math.max(0, 1 - Math.abs(offsets[at]));
  }
  return amounts;
}

/** All the layers within the ghost's reach, laid on one. Their colour tells their side, and dims with distance. */
function ghostGrid({ look }: Shot, spots: Spots, pitch: Point): MatterGrid | undefined {
  const { count, values, gaps } = spots;
  const [lower, level, higher] = sideLightsOf(look.scheme);
  const paints = scratch(Float32Array, 4 * count);
  const amounts = scratch(Float32Array, count);
  for (let i = 0; i < count; i++) {
    const nearness = Math.max(0, 1 - Math.abs(gaps[i]) / REACHES.ghost);
    const aside = clamp(Math.abs(gaps[i]) / 1.5, 0, 1);
    const side = gaps[i] < 0 ? lower : higher;
    amounts[i] = values[i] * Math.min(1, 2 * nearness) ** 2;
    for (let channel = 0; channel < 3; channel++)
      paints[4 * i + channel] = level[channel] + aside * (side[channel] - level[channel]);
  }
  return gridOf(spots, paints, amounts, {
    pitch,
    depth: Math.max(1, look.range / 4) ** spots.hiddenCount,
  });
}
