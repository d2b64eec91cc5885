/** The matter that a slice's spots stand for, with no camera: the lit renderer and the page's WebGL both start here. */
import {
  clamp,
  dot,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import { each, Floats, Int, Ints, kernel, Workspace } from '../../engine/wasm/dialect.js';
import { scratch } from '../../slicer/scratch.js';
import { hueOf, RAMP_END, type Slice } from '../../slicer/slice.js';
import { REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { type Detail, paintsOf, spotsOf } from '../shapes/shapes.js';
import type { Spots } from '../shapes/placer.js';
import { sideLightsOf } from '../shapes/ghost.js';
import { ghostOf, type Glass, glassOn, RAMP } from './glass.js';

export interface MatterGrid {
  /** The place of its first point, and the distance between points along each axis. */
  readonly corner: Point;
  readonly pitch: Point;
  readonly shape: Shape;
  /** For each point, x fastest: its red, green and blue light, each times its value, and then the value. */
  readonly matter: Float32Array;
}

export interface Matter {
  readonly grid: MatterGrid;
  readonly glass: Glass;
  /** Whether its colour is that of the ramp at its value, in place of the grid's. */
  readonly byValue: boolean;
  /** If so, the light of the shell, the outer flesh and the inner. */
  readonly ramp?: readonly number[];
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
      ? Float32Array.from(
          spots.voxels.subarray(0, spots.count),
          (voxel) => 1 - hueOf(voxel) / RAMP_END,
        )
      : amountsIn(spots, look.isContinuous);
  const body = gridOf(spots, paints, amounts, {
    pitch,
    depth,
    isSoftened: look.isContinuous && !isFlat,
  });
  const hues = RAMP.map((place) => 3 * Math.round(RAMP_END * place));
  const ramp = byValue ? hues.flatMap((at) => [...colours.hues.subarray(at, at + 3)]) : undefined;
  const all: Matter[] = [];
  if (lighting.ghost > 0 && slice.kind !== 'voxels') {
    // The ghost can be seen through, so a cut leaves it whole.
    const uncut = { ...shot, look: { ...look, cut: undefined } };
    const grid = ghostGrid(shot, look.cut ? spotsOf(uncut, panel, slice) : spots, pitch);
    if (grid) all.push({ grid, glass: ghostOf(glass, lighting.ghost), byValue: false });
  }
  if (body)
    all.push({
      grid: body,
      glass: isFlat ? glass : exposed(glass, body, look.range),
      byValue,
      ramp,
    });
  return all;
}

/** A crowd gives less light, or all its layers would add up to white. */
function exposed(glass: Glass, { matter }: MatterGrid, ruleRange: number): Glass {
  let mass = 0;
  for (let at = 3; at < matter.length; at += 4) mass += matter[at];
  const gain = Math.min(1, Math.sqrt((CROWD * Math.max(1, ruleRange / 12) ** 3) / mass));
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
    paints[4 * i + 3] = 0;
  }
  return gridOf(spots, paints, amounts, {
    pitch,
    depth: Math.max(1, look.range / 4) ** spots.hiddenCount,
  });
}

/** The empty points on each side, which filters may read. */
const MARGIN = 5;
const MAX_POINTS = 2 ** 22;

let splatter: ReturnType<typeof makeSplatter> | undefined;

/**
 * Each spot adds `amounts` of its paint. `pitch` is widened if the grid would be too large. Where
 * several layers fall on one place, `depth` of them count as about one. A field whose edge is steep for its cells is
 * `isSoftened`, or its outline would have corners.
 */
function gridOf(
  { count, places }: Spots,
  paints: Float32Array,
  amounts: Float32Array,
  { pitch: finest, depth, isSoftened }: { pitch: Point; depth?: number; isSoftened?: boolean },
): MatterGrid | undefined {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < count; i++) {
    for (let axis = 0; axis < 3 && amounts[i] > 0; axis++) {
      low[axis] = Math.min(low[axis], places[3 * i + axis]);
      high[axis] = Math.max(high[axis], places[3 * i + axis]);
    }
  }
  if (low[0] === Infinity) return undefined;
  const shapeAt = (pitch: Point): number[] =>
    pitch.map((step, axis) => Math.ceil((high[axis] - low[axis]) / step) + 2 * MARGIN + 2);
  let pitch = finest;
  while (volume(shapeAt(pitch)) > MAX_POINTS) pitch = pitch.map((step) => 1.25 * step);
  const shape = shapeAt(pitch);
  // Points lie in the middles of cells, wherever the matter is, so that the grid does not slide under it.
  const corner = pitch.map((step, i) => 0.5 + step * (Math.floor((low[i] - 0.5) / step) - MARGIN));
  const matter = (splatter ??= makeSplatter())({ corner, pitch, shape }, places, paints, amounts);
  const strides = stridesOf(shape).map((stride) => 4 * stride);
  if (isSoftened) blur(matter, strides, [0.76, 0.12, 0]);
  // A flat picture is one layer of cells, which the spline would thin to about half.
  const share =
    low[2] === high[2] && pitch[2] > pitch[0] ? 1.85 / pitch[0] ** 2 : 1 / volume(pitch);
  for (let at = 0; at < matter.length; at += 4) {
    const total = share * matter[at + 3];
    if (total === 0) continue;
    const gain = depth ? (share * (1 - Math.exp(-total / depth))) / total : share;
    // The mean colour of many layers is pale, so most of its grey is taken out.
    const most = Math.max(matter[at], matter[at + 1], matter[at + 2], 1e-12);
    const grey = depth ? 0.85 * Math.min(matter[at], matter[at + 1], matter[at + 2]) : 0;
    for (let channel = 0; channel < 3; channel++)
      matter[at + channel] = (gain * (matter[at + channel] - grey) * most) / (most - grey);
    matter[at + 3] *= gain;
  }
  return { corner, pitch, shape, matter };
}

/** The quadratic B-spline. Its copies on a lattice add up to nearly 1 however the lattice is turned, so no grid shows. */
function spline(distance: number): number {
  const x = Math.abs(distance);
  return x < 0.5 ? 0.75 - x * x : x < 1.5 ? (1.5 - x) ** 2 / 2 : 0;
}

/** Gives the matter of spots on a grid. Each is spread over the 27 points around it. */
function makeSplatter(): (
  grid: Omit<MatterGrid, 'matter'>,
  ...lists: Float32Array[]
) => Float32Array {
  const space = new Workspace();
  const layout = space.table({ corner: Floats, rates: Floats, strides: Ints });
  const splat = kernel([Int, Int, Int, Int, Int], (grid, places, paints, amounts, count) => {
    const { corner, rates, strides } = layout.row();
    each(0, count, 1, (i) => {
      const amount = Floats.loadSplat(amounts.add(i.mul(4)));
      const place = Floats.load(places.add(i.mul(12)))
        .sub(corner)
        .mul(rates)
        .and(amount.gt(0))
        .max(1);
      const nearest = place.round();
      const past = place.sub(nearest.toFloats());
      const weights = [
        past.sub(0.5).squared().mul(0.5),
        past.squared().neg().add(0.75),
        past.add(0.5).squared().mul(0.5),
      ];
      const paint = Floats.load(paints.add(i.mul(16)))
        .swizzle('xyzW', Floats.of(1))
        .mul(amount);
      const offsets = nearest.mul(strides);
      const first = grid.add(...range(3).map((axis) => offsets.lane(axis)));
      const alongX = weights.map(({ x }) => paint.mul(x));
      for (const z of range(3)) {
        for (const y of range(3)) {
          const row = first.add(strides.lane(1).mul(y), strides.lane(2).mul(z));
          const weight = weights[y].y.mul(weights[z].z);
          alongX.forEach((part, x) => part.mul(weight).addTo(row, 16 * x));
        }
      }
    });
  });
  const compiled = space.compile({ splat });
  return ({ corner, pitch, shape }, ...lists) =>
    space.briefly(() => {
      const address = space.zeros(16 * volume(shape));
      const strides = stridesOf(shape).map((stride) => 16 * stride);
      layout.set({ corner, rates: pitch.map((step) => 1 / step), strides });
      compiled.splat(
        address - dot(strides, [1, 1, 1]),
        ...lists.map((list) => space.copy(list)),
        lists[2].length,
      );
      return space.floats.slice(address / 4, address / 4 + 4 * volume(shape));
    });
}
