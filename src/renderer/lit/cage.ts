/** The lines of a lit picture's cage. Only those behind the cells are drawn, so none crosses the subject. */
import { modulo, type Point, range } from '../../engine/shape.js';
import { forEachRow } from '../../engine/wasm/dialect.js';
import { originOf, type Shot } from '../frame.js';
import { cageOf, cornersOf } from '../framing.js';
import { type Panel, placeIn } from '../layout.js';
import type { Backdrop } from './backdrop.js';
import type { Placing } from './eye.js';

const WIRE = 0.2;
const RULE = 0.09;
/** A line is drawn in this many pieces, as part of it may be behind the eye or fade out. */
const PIECES = 12;

type Strength = (point: Point) => number;

export function drawCage(
  backdrop: Pick<Backdrop, 'drawLine'>,
  shot: Shot,
  panel: Panel,
  { eye, clip, level }: Placing,
): void {
  if (!shot.look.cage || shot.view.whole) return;
  const cage = shot.camera.focus ? undefined : cageOf(shot, panel);
  // The floor's lines are counted from the world's own origin.
  const origin = placeIn(
    panel,
    originOf(shot),
    shot.view.at.map(() => 0),
  );
  const { target, reach, scale } = eye.framing;
  const line = (from: Point, axis: number, end: number, strengthAt: Strength): void => {
    const points = range(PIECES + 1).map((i) =>
      from.with(axis, from[axis] + ((end - from[axis]) * i) / PIECES),
    );
    const places = points.map((point) => eye.project(point));
    forEachRow(PIECES, (i) => {
      const a = places[i];
      const b = places[i + 1];
      if (a && b) backdrop.drawLine(a, b, [strengthAt(points[i]), strengthAt(points[i + 1])], clip);
    });
  };
  // Open space has a floor without end, which fades away from the subject.
  const { low, high } = cage ?? {
    low: target.map((x) => x - 2 * reach),
    high: target.map((x) => x + 2 * reach),
  };
  const fading = (point: Point): number =>
    1.8 *
    RULE *
    Math.max(0, 1 - Math.hypot(point[0] - target[0], point[1] - target[1]) / (2 * reach));
  const spacing =
    2 ** Math.max(0, Math.ceil(Math.log2(Math.min(clip.width, clip.height) / 24 / scale)));
  for (const axis of level === undefined ? [] : [0, 1]) {
    const first = low[axis] + modulo(origin[axis] - low[axis], spacing);
    const strength = cage ? () => RULE : fading;
    for (let x = first; x <= high[axis]; x += spacing)
      line([low[0], low[1], level ?? 0].with(axis, x), 1 - axis, high[1 - axis], strength);
  }
  if (!cage) return;
  // An edge is drawn if either of its walls is seen from inside.
  const isBehind = (corner: Point, axis: number): boolean =>
    corner[axis] === high[axis] ? eye.position[axis] < high[axis] : eye.position[axis] > low[axis];
  for (const corner of cornersOf(cage))
    for (const axis of range(3).filter((axis) => corner[axis] === low[axis]))
      if (isBehind(corner, (axis + 1) % 3) || isBehind(corner, (axis + 2) % 3))
        line(corner, axis, high[axis], () => WIRE);
}
