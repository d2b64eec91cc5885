/** What there is to draw, how a voxel is packed, and how one slice turns into another. */
import {
  clamp,
  dot,
  forEachPoint,
  type Point,
  type Shape,
  stridesOf,
  volume,
} from '../engine/shape.js';

/** What there is to draw. */
export type Slice = VoxelSlice | PointSlice | FieldSlice;
export type ListedSlice = PointSlice | FieldSlice;

/** A dense array of packed voxels, the first visible axis fastest. */
export interface VoxelSlice {
  readonly kind: 'voxels';
  readonly shape: Shape;
  readonly voxels: Int32Array;
  /** In a turned slice the layers of the last axis differ in thickness: where each starts and ends. */
  readonly bounds?: readonly number[];
}

/** A list of cells, and no grid, with a packed voxel for each. */
interface PointSlice {
  readonly kind: 'points';
  /** One side: the length of the list. */
  readonly shape: Shape;
  readonly voxels: Int32Array;
  /** Each cell's coordinates, counted from `origin`, which is 0 unless they would not fit in 32 bits. */
  readonly points: Int32Array;
  readonly origin: Point;
}

/** The cells of a continuous rule that are above 0. Their voxels are for what draws cells one by one. */
interface FieldSlice extends Omit<PointSlice, 'kind'> {
  readonly kind: 'field';
  readonly values: Float32Array;
}

/** The first bit and the width of each part of a voxel, which is 0 if it is empty. Only a tween has the last two. */
export const VOXEL = {
  size: [0, 6],
  fade: [6, 6],
  hue: [12, 8],
  otherHue: [20, 8],
  mix: [28, 4],
} as const;
/** The largest size and fade. */
export const FULL = 63;
/** A hue is a colour class, or a place on a ramp up to here. */
export const RAMP_END = 252;
/** The hue of the dots that mark a slice in its world, and of every cell of a plain projection. */
export const MARKER_HUE = 254;
export const PROJECTION_HUE = 255;

/** `fade` and `size` are fractions. */
export function packVoxel(hue: number, fade = 0, size = 1): number {
  const steps = Math.round(size * FULL);
  return steps === 0 ? 0 : (hue << 12) | (Math.round(fade * FULL) << 6) | steps;
}

/** A cell at full size and strength. */
export const solid = (hue: number): number => (hue << 12) | FULL;
export const withHue = (voxel: number, hue: number): number => (voxel & 0xfff) | (hue << 12);
export const fadeOf = (voxel: number): number => ((voxel >> 6) & FULL) / FULL;
export const sizeOf = (voxel: number): number => (voxel & FULL) / FULL;
/** The nearer of its two hues. */
export const hueOf = (voxel: number): number => (voxel >> 12) & 255;
/** The farther of its two hues, and how much of that is mixed in: a half at most. */
export const otherHueOf = (voxel: number): number => (voxel >> 20) & 255;
export const mixOf = (voxel: number): number => (voxel >>> 28) / 30;
/** The voxel in its nearer hue, faded by this much at least. */
export const faded = (voxel: number, fade: number): number =>
  packVoxel(hueOf(voxel), Math.max(fade, fadeOf(voxel)), sizeOf(voxel));

/** A full continuous cell is at the start of the ramp, as a live one is under a rule with decay. */
export const valueHue = (value: number): number => Math.round(RAMP_END * (1 - value));

/** From this value up, a continuous cell is drawn as a whole one. */
const SOLID_VALUE = 0.35;
/** A faint value is a small cube in a volume, and a dim square on a flat grid. */
export const valueSize = (value: number): number => Math.min(1, value / SOLID_VALUE);
export const valueFade = (value: number): number => (1 - valueSize(value)) ** 2;

/** Goes from 0 to 1 as `t` does, and is level at both ends and beyond them. */
export function smoothstep(t: number): number {
  const within = clamp(t, 0, 1);
  return within * within * (3 - 2 * within);
}

export function emptySlice(shape: Shape): VoxelSlice {
  return { kind: 'voxels', shape, voxels: new Int32Array(volume(shape)) };
}

export interface Tween {
  /** Each cell takes half the time, at a moment of its own, so that the whole dissolves. */
  readonly stagger?: boolean;
  /**
   * With this the picture changes at one rate throughout, and without it eases in and out. It is 1 for
   * cells that cover the square of their size, 0 for those that cover the size itself, and below
   * 0 for those that show most of their change while they are small.
   */
  readonly pacing?: number;
  /** Whether cells come and go by fading, as faint values do on a flat grid, and not by their size. */
  readonly fades?: boolean;
  /** Whether each hue is a `valueHue`, so that a cell can pass through the values between. */
  readonly byValue?: boolean;
}

/** Multiplying by this, which is 2^32 over the golden ratio, scatters whole numbers evenly. */
const SCATTER = 0x9e3779b1;

/** The picture a fraction `t` of the way from one slice to another: cells grow and shrink. */
export function between<T extends Slice>(from: T, to: T, time: number, way: Tween): T {
  const { stagger, pacing } = way;
  const t = pacing && !stagger ? paced(from.voxels, to.voxels, time, pacing) : time;
  const voxels = from.voxels.slice();
  const ends = to.voxels;
  for (let i = 0; i < voxels.length; i++) {
    if (voxels[i] === ends[i]) continue;
    const delay = ((Math.imul(i + 1, SCATTER) >>> 0) / 2 ** 32) * 0.5;
    voxels[i] = voxelBetween(voxels[i], ends[i], stagger ? clamp(2 * (t - delay), 0, 1) : t, way);
  }
  return { ...from, voxels };
}

const mixed = (from: number, to: number, t: number): number => from * (1 - t) + to * t;
const valueIn = (voxel: number): number => voxel && 1 - hueOf(voxel) / RAMP_END;

function voxelBetween(start: number, end: number, t: number, way: Tween): number {
  const eased = way.pacing === undefined ? smoothstep(t) : t;
  const absent = way.fades && packVoxel(hueOf(start || end), 1);
  const a = start || absent || end;
  const b = end || absent || start;
  const size = way.fades ? 1 : mixed(sizeOf(start), sizeOf(end), eased);
  const fade = mixed(fadeOf(a), fadeOf(b), eased);
  if (way.byValue) {
    const value = mixed(valueIn(start), valueIn(end), eased);
    return packVoxel(valueHue(value), way.fades ? valueFade(value) : fade, size);
  }
  const voxel = packVoxel(hueOf(t < 0.5 ? a : b), fade, size);
  const mix = Math.round(30 * Math.min(eased, 1 - eased));
  return voxel && voxel | (hueOf(t < 0.5 ? b : a) << 20) | (mix << 28);
}

/**
 * How far through their change of width the cells are, when that share of the picture's change is done.
 * A cell covers the square of its width, so one that grows starts slowly and one that shrinks ends slowly.
 */
function paced(starts: Int32Array, ends: Int32Array, share: number, pacing: number): number {
  // After a fraction t, the area that has changed is steady * t + quickening * t^2.
  let steady = 1e-9;
  let quickening = 0;
  for (let i = 0; i < starts.length; i++) {
    const change = (ends[i] & FULL) - (starts[i] & FULL);
    if (change === 0) continue;
    steady += 2 * (starts[i] & FULL) * Math.abs(change);
    quickening += change * Math.abs(change);
  }
  const total = steady + quickening;
  const t =
    pacing > 0
      ? (2 * share * total) /
        (steady + Math.sqrt(Math.max(0, steady ** 2 + 4 * quickening * share * total)))
      : (share * (steady + quickening * share)) / total;
  return share + Math.abs(pacing) * (t - share);
}

/** The contents of a window that has moved by `by` places along each axis, and now has these `sides`. */
export function shifted<T extends Int32Array | Uint8Array>(
  values: T,
  shape: Shape,
  by: Point,
  sides = shape,
): T {
  if (sides === shape && by.every((x) => x === 0)) return values;
  const moved = new (values.constructor as new (length: number) => T)(volume(sides));
  const [from, to] = [shape, sides].map(stridesOf);
  const low = by.map((x) => Math.max(0, -x));
  const high = by.map((x, axis) => Math.min(sides[axis], shape[axis] - x));
  const offset = dot(by, from);
  forEachPoint(low, high.with(0, Math.min(high[0], low[0] + 1)), (row) => {
    const at = dot(row, from) + offset;
    moved.set(values.subarray(at, at + high[0] - low[0]), dot(row, to));
  });
  return moved;
}
