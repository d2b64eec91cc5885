/**
 * A camera that `aim=` has fixed. It frames a ball round that point, whatever the cells do. At
 * `zoom=1` the ball would just hold the grid, which in open space is the box that the run starts in.
 */
import type { Point, Shape } from '../../engine/shape.js';
import { type Ball, basisOf } from '../../renderer/camera.js';
import { originOf, type Shot } from '../../renderer/frame.js';
import { frameCube, placeGrid } from '../../renderer/framing.js';
import { toPlace } from '../../renderer/lattice.js';

function unzoomedRadius(shape: Shape, axes: readonly number[]): number {
  const sides = axes.slice(0, 3).map((axis) => shape[axis]);
  return (axes.length > 2 ? Math.hypot(...sides) : Math.max(...sides)) / 2;
}

/** `aim` has a coordinate for each of the first three `axes`, and a whole one is the middle of a cell. */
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
