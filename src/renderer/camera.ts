/** The camera. The first two visible axes span the floor, and the third points up. */
import { sum, type Point, type Shape } from '../engine/shape.js';
import type { Rect, Xy } from './raster/draw.js';

/** The pitch at which the three axes look equally long. */
const ISOMETRIC_PITCH = (Math.atan(Math.SQRT1_2) * 180) / Math.PI;

/** Where the camera stands by default, for each `light=`. */
export const USUAL_ANGLES = {
  flat: { yaw: 45, pitch: ISOMETRIC_PITCH },
  soft: { yaw: 32, pitch: 24 },
};

export interface Angles {
  /** In degrees. At yaw 0 and pitch 90 the floor looks as it does in 2D. */
  readonly yaw: number;
  readonly pitch: number;
}

export interface Ball {
  readonly centre: Point;
  readonly radius: number;
}

/** Its points have a coordinate for each axis of the world. */
export interface Camera extends Angles {
  /** Whether it will orbit, so that the picture must fit at every yaw. */
  readonly turning: boolean;
  /** The angle of view, in degrees. */
  readonly lens: number;
  /** How many times larger the subject is drawn than would just fit. */
  readonly zoom: number;
  /** The subject: the corners of the hull of every cell in the film, or with none the whole window, ... */
  readonly hull?: readonly Point[];
  /** ... or a ball that moves with the cells. */
  readonly focus?: Ball;
  /** A ball that `aim=` has fixed, which is framed in place of either. */
  readonly aim?: Ball;
}

/** How a camera with no perspective sees each axis. */
export interface Basis {
  /** For each axis, where a step along it moves on the screen, in pixels, ... */
  readonly steps: readonly Xy[];
  /** ... and how far it comes towards the viewer, in cells. */
  readonly nearness: readonly number[];
}

export function basisOf({ yaw, pitch }: Angles): Basis {
  const [bearing, tilt] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
  const sin = Math.sin(bearing);
  const cos = Math.cos(bearing);
  return {
    steps: [
      [cos, sin * Math.sin(tilt)],
      [-sin, cos * Math.sin(tilt)],
      [0, -Math.cos(tilt)],
    ],
    nearness: [sin * Math.cos(tilt), cos * Math.cos(tilt), Math.sin(tilt)],
  };
}

function mapped({ steps, nearness }: Basis, change: (pixels: number) => number): Basis {
  return { nearness, steps: steps.map(([x, y]) => [change(x), change(y)]) };
}

export const scaledBasis = (angles: Angles, scale: number): Basis =>
  mapped(basisOf(angles), (x) => x * scale);

function extent(steps: readonly Xy[], shape: Shape): number[] {
  return [0, 1].map((i) => sum(steps.map((step, axis) => Math.abs(step[i]) * shape[axis])));
}

/** The pixels to a cell's edge at which the volume fills the area. */
export function fittingScale(shape: Shape, area: Rect, angles: Camera): number {
  const { steps } = basisOf(angles);
  const diagonal = Math.hypot(shape[0], shape[1]);
  const swept = [
    diagonal,
    diagonal * Math.hypot(steps[0][1], steps[1][1]) + shape[2] * Math.abs(steps[2][1]),
  ];
  const [width, height] = angles.turning ? swept : extent(steps, shape);
  return Math.min(area.width / width, area.height / height);
}

/** A basis that fits the volume in the area, drawn `zoom` times as large. */
export function fitBasis(shape: Shape, area: Rect, angles: Camera, zoom: number): Basis {
  const best = fittingScale(shape, area, angles);
  const round = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));
  // With whole pixels to a step, every voxel meets its neighbours alike and the lattice is crisp.
  // Only the isometric view can be rounded so without rotating it.
  if (!angles.turning && angles.pitch === ISOMETRIC_PITCH && Math.abs(angles.yaw % 90) === 45)
    for (let scale = best; scale >= Math.max(4, 0.85 * best); scale -= 0.1) {
      const whole = mapped(scaledBasis(angles, scale), round);
      const [width, height] = extent(whole.steps, shape);
      if (width <= area.width && height <= area.height) return mapped(whole, (x) => x * zoom);
    }
  return mapped(scaledBasis(angles, best), (x) => x * zoom);
}

export function project({ steps }: Basis, origin: Xy, [x, y, z]: Point): Xy {
  return [
    origin[0] + x * steps[0][0] + y * steps[1][0] + z * steps[2][0],
    origin[1] + x * steps[0][1] + y * steps[1][1] + z * steps[2][1],
  ];
}

/**
 * How bright each of a voxel's `FACES` is. The lamp moves with the viewer: to the left, and
 * on the side of whichever of top and bottom is seen.
 */
export function lighting(angles: Angles): number[] {
  const { steps, nearness } = basisOf(angles);
  const walls = [0, 1].map((axis) => 0.66 - 0.2 * steps[axis][0] * (nearness[axis] < 0 ? -1 : 1));
  return [...walls, 1.06, 1.42];
}
