/** Where the camera stands, and how large it draws, for a subject to fill an area. */
import {
  type Box,
  boxAround,
  clamp,
  everywhere,
  overlapOf,
  type Point,
  range,
  type Shape,
  sidesOf,
} from '../engine/shape.js';
import type { Rect, Xy } from './raster/draw.js';
import { WHOLE_GROWTH } from '../slicer/pose.js';
import { centreOf, hiddenAxes } from '../slicer/view.js';
import { type Ball, basisOf, type Camera } from './camera.js';
import { originOf, type Shot } from './frame.js';
import { isLit, isStaged } from './look.js';
import { type Lattice, toPixels, toPlace } from './lattice.js';
import { type Panel, placeIn } from './layout.js';

/** What must be in the picture, in a panel's voxels: a ball of this radius round each point. */
interface Subject {
  readonly points: readonly Point[];
  readonly radius: number;
}

export interface Framing {
  /** The point that the camera turns about, and where that falls on the canvas. */
  readonly target: Point;
  readonly centre: Xy;
  /** Pixels to a voxel at the target. */
  readonly scale: number;
  /** One over the distance from the eye to the target: 0 if orthographic. */
  readonly perspective: number;
  /** The radius of a ball about the target that holds the subject, and the subject's lowest height. */
  readonly reach: number;
  readonly bottom: number;
}

/** A lit subject is raised by this share of the picture, to leave room for its shadow. */
const LIFT = 0.02;
/** A turning camera is fitted at this many yaws. */
const YAWS = 72;

function subjectOf(frame: Shot, panel: Panel): Subject {
  const { hull, aim, focus } = frame.camera;
  const place = (point: Point): Point => placeIn(panel, originOf(frame), point).slice(0, 3);
  // The whole view's ball grows with each axis that it is seen along, though few cells are at its very edge.
  const growth =
    frame.view.whole && !aim ? 0.95 * WHOLE_GROWTH ** hiddenAxes(frame.view).length : 1;
  const ball = aim ?? focus;
  if (ball)
    return {
      points: [place(ball.centre)],
      radius: (growth * ball.radius * panel.resolution[0]) / panel.sides[0],
    };
  return {
    points: hull?.length ? hull.map(place) : cornersOf({ low: [0, 0, 0], high: panel.resolution }),
    radius: 0,
  };
}

/** The grid's box among a panel's voxels, if it is to be drawn. */
export function cageOf(frame: Shot, panel: Panel): Box | undefined {
  const { cage, grid, past } = frame.look;
  if (!cage || !grid || frame.view.whole || frame.view.isUnrolled) return undefined;
  const [low, high] = [grid.map(() => 0), [...grid, past?.generations ?? 0]].map((corner) =>
    placeIn(panel, originOf(frame), corner).slice(0, 3),
  );
  return { low, high };
}

/** The height of a lit picture's floor, among a panel's voxels. */
export function floorLevel(frame: Shot, panel: Panel, { bottom, reach }: Framing): number {
  const { aim, focus } = frame.camera;
  const grounded = focus ? undefined : cageOf(frame, panel)?.low[2];
  // A camera may be aimed far from the cells, and their shadow must not have that far to fall.
  if (aim) return grounded ?? clamp(bottom, -2 * reach, panel.resolution[2]);
  return grounded ?? bottom - (focus ? 0 : 0.03 * reach);
}

export function cornersOf({ low, high }: Box): Point[] {
  return range(8).map((corner) =>
    range(3).map((axis) => ((corner >> axis) & 1 ? high : low)[axis]),
  );
}

/** The framing of a panel's cube in an area. */
export function frameCube(frame: Shot, panel: Panel, area: Rect): Framing {
  const staged = isStaged(frame.look);
  const { camera } = frame;
  // An upright canvas has room for the shadow below, so its subject may take the whole width.
  const upright = clamp(2 * (frame.look.height / frame.look.width - 1.1), 0, 1);
  const fill = staged ? 0.92 + 0.08 * upright : 0.98;
  const filling = {
    ...camera,
    lens: isLit(frame.look) ? camera.lens : 0,
    zoom: fill * camera.zoom,
  };
  const framing = frameSubject(subjectOf(frame, panel), area, filling);
  if (!staged) return framing;
  // Perspective and the shadow put the target off the middle. The closer the camera, the less that is wanted.
  const kept = 1 / Math.max(1, camera.zoom) ** 3;
  const middle = [area.x + area.width / 2, area.y + area.height / 2];
  const [x, y] = middle.map((x, i) => x + kept * (framing.centre[i] - i * LIFT * area.height - x));
  return { ...framing, centre: [x, y] };
}

/** `zoom` is 1 for a subject that touches the area's edges. */
function frameSubject({ points, radius }: Subject, area: Rect, camera: Camera): Framing {
  const { lens, zoom } = camera;
  const box = boxOfPoints(points);
  const target = centreOf(box);
  const offsets = points.map((point) => point.map((x, axis) => x - target[axis]));
  const reach = radius + offsets.reduce((most, offset) => Math.max(most, Math.hypot(...offset)), 0);
  const perspective = Math.sin((lens * Math.PI) / 360) / reach;
  const pad = radius / Math.sqrt(1 - (radius * perspective) ** 2);
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const yaw of camera.turning ? range(YAWS).map((i) => (360 * i) / YAWS) : [camera.yaw]) {
    const { steps, nearness } = basisOf({ yaw, pitch: camera.pitch });
    for (const [x, y, z] of offsets) {
      const growth = 1 / (1 - perspective * (x * nearness[0] + y * nearness[1] + z * nearness[2]));
      for (let way = 0; way < 2; way++) {
        const place = (x * steps[0][way] + y * steps[1][way] + z * steps[2][way]) * growth;
        low[way] = Math.min(low[way], place - pad);
        high[way] = Math.max(high[way], place + pad);
      }
    }
  }
  const fit = zoom * Math.min(area.width / (high[0] - low[0]), area.height / (high[1] - low[1]));
  // One voxel need never be more than the whole picture.
  const scale = Math.min(fit, area.width, area.height);
  const centre: Xy = [
    area.x + (area.width - scale * (low[0] + high[0])) / 2,
    area.y + (area.height - scale * (low[1] + high[1])) / 2,
  ];
  return { target, centre, scale, perspective, reach, bottom: box.low[2] - radius };
}

/** Whether a frame shows just its whole window, which the flat renderer snaps to whole pixels. */
export function isUnframed({ look, camera: { zoom, hull, focus, aim } }: Shot): boolean {
  return zoom === 1 && !hull && !focus && !aim && !isStaged(look);
}

export interface PlacedGrid extends Lattice {
  /** Where the grid's origin lies. */
  readonly left: number;
  readonly top: number;
}

/** Where a flat grid of `columns` by `rows` voxels lies, and the pixels to a voxel. */
export function placeGrid(frame: Shot, panel: Panel): PlacedGrid {
  const { area, trailRows } = panel;
  const [columns, rows = trailRows] = panel.resolution;
  const hexagons = frame.look.hexagons === true && !trailRows;
  const whole = hexagons
    ? hexagonSpan(frame, panel)
    : { middle: [columns / 2, rows / 2], size: [columns, rows] };
  const fit = Math.min(area.width / whole.size[0], area.height / whole.size[1]);
  if (isUnframed(frame) && !hexagons) {
    const pitch = Math.max(1, Math.floor(fit));
    return {
      left: area.x + ((area.width - columns * pitch) >> 1),
      top: area.y + ((area.height - rows * pitch) >> 1),
      pitch,
      hexagons,
    };
  }
  const { zoom, aim } = frame.camera;
  const focus = trailRows ? undefined : (aim ?? frame.camera.focus);
  const { points, radius } = subjectOf(frame, panel);
  // Slanting rows make a circle of cells this much longer one way.
  const stretch = hexagons ? Math.sqrt(1.5) : 1;
  const unzoomed = focus ? Math.min(area.width, area.height) / (2 * radius * stretch) : fit;
  const pitch = trailRows
    ? Math.min((zoom * area.width) / columns, area.height / rows)
    : zoom * unzoomed;
  const [x, y] = toPixels({ pitch, hexagons }, focus ? points[0] : whole.middle);
  return { left: area.x + area.width / 2 - x, top: area.y + area.height / 2 - y, pitch, hexagons };
}

/** The middle of the hexagons that must show, and their width and height in pitches. */
function hexagonSpan(frame: Shot, panel: Panel): { middle: Point; size: Point } {
  const unit = { pitch: 1, hexagons: true };
  const box = boxOfPoints(subjectOf(frame, panel).points.map((point) => toPixels(unit, point)));
  return { middle: toPlace(unit, centreOf(box)), size: sidesOf(box).map((side) => side + 1) };
}

const boxOfPoints = (points: readonly Point[]): Box =>
  boxAround(points.map((point) => ({ low: point, high: point })));

/** The squares of a flat picture's board: those that are both on the grid and in the panel. */
export function boardOf(frame: Shot, panel: Panel): Box {
  const grid = placeGrid(frame, panel);
  const { x, y, width, height } = panel.area;
  const cage = cageOf(frame, panel);
  const board = cage ?? everywhere(2);
  const { low, high } = overlapOf(
    {
      low: toPlace(grid, [x - grid.left, y - grid.top]),
      high: toPlace(grid, [x + width - grid.left, y + height - grid.top]),
    },
    panel.trailRows ? { low: [board.low[0], 0], high: [board.high[0], panel.trailRows] } : board,
  );
  return { low: low.map(Math.floor), high: high.map(Math.ceil) };
}

/** Where the cells of a flat picture lie, for a player's pointer or cursor. */
export interface Board extends Lattice {
  /** In pixels: where the world's origin lies. */
  readonly origin: readonly number[];
  /** The cells that are shown, along the panel's axes. */
  readonly low: Point;
  readonly high: Point;
}

/** Nothing, unless each square of the panel stands for a cell of the world. */
export function boardIn(frame: Shot, panel: Panel): Board | undefined {
  const { kind, axes, sides, resolution } = panel;
  if (axes.length > 2 || kind === 'projection' || frame.view.turn) return undefined;
  const { grid } = frame.look;
  const { left, top, pitch, hexagons } = placeGrid(frame, panel);
  const corner = originOf(frame);
  const merged = sides[0] / resolution[0];
  const squares = boardOf(frame, panel);
  const [low, high] = [squares.low, squares.high].map((end, isHigh) =>
    axes.map((axis, i) => {
      const x = corner[axis] + Math.round(end[i] * merged);
      return !grid ? x : isHigh ? Math.min(x, grid[axis]) : Math.max(x, 0);
    }),
  );
  const lattice = { pitch: pitch / merged, hexagons };
  const [x, y] = toPixels(
    lattice,
    axes.map((axis) => corner[axis]),
  );
  return { ...lattice, origin: [left - x, top - y], low, high };
}

/** At `zoom=1` an aimed camera would just hold the grid, which in open space is the box that the run starts in. */
function unzoomedRadius(shape: Shape, axes: readonly number[]): number {
  const sides = axes.slice(0, 3).map((axis) => shape[axis]);
  return (axes.length > 2 ? Math.hypot(...sides) : Math.max(...sides)) / 2;
}

/**
 * A camera that `aim=` has fixed frames a ball round that point, whatever the cells do. `aim` has a
 * coordinate for each of the first three `axes`, and a whole one is the middle of a cell.
 */
export function aimedBall(shape: Shape, axes: readonly number[], aim: Point, zoom: number): Ball {
  return {
    centre: shape.map((side, axis) => (aim[axes.indexOf(axis)] ?? side >> 1) + 0.5),
    radius: unzoomedRadius(shape, axes) / zoom,
  };
}

/** The `aim=` and `zoom=` that put each cell where a shot has it, however that was framed. */
export function aimOf(shot: Shot, shape: Shape): { aim: Point; zoom: number } {
  const [panel] = shot.layout.panels;
  const { axes, area, sides, resolution } = panel;
  const origin = originOf(shot);
  const fixed = (middle: Point, radius: number): ReturnType<typeof aimOf> => ({
    aim: middle.map((x, i) => origin[axes[i]] + (x * sides[i]) / resolution[i] - 0.5),
    zoom: unzoomedRadius(shape, axes) / radius,
  });
  if (axes.length < 3) {
    const grid = placeGrid(shot, panel);
    const { left, top, pitch } = grid;
    const middle = [area.x + area.width / 2 - left, area.y + area.height / 2 - top];
    const radius = (Math.min(area.width, area.height) * sides[0]) / (2 * pitch * resolution[0]);
    return fixed(toPlace(grid, middle), radius);
  }
  // A trial ball shows where an aimed camera puts its target, and how large it draws.
  const ball = aimedBall(shape, axes, [], 1);
  const trial = frameCube({ ...shot, camera: { ...shot.camera, aim: ball, zoom: 1 } }, panel, area);
  const { target, centre, scale } = frameCube(shot, panel, area);
  const [across, down] = centre.map((x, i) => (trial.centre[i] - x) / scale);
  const { steps } = basisOf(shot.camera);
  return fixed(
    target.map((x, i) => x + across * steps[i][0] + down * steps[i][1]),
    (ball.radius * trial.scale) / scale,
  );
}
