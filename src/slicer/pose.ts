/** How a view turns the world, and where that puts each cell in the picture. */
import { type Point, range, axisName, type Box, sum } from '../engine/shape.js';
import { hiddenAxes, placeOf, type View, type Plane } from './view.js';
import type { World } from '../engine/rule.js';

/** The whole view is seen from this many times its radius away, along each hidden axis in turn. */
export const WHOLE_DISTANCE = 2;
/** Perspective makes a ball's picture this much wider than the ball. */
export const WHOLE_GROWTH = WHOLE_DISTANCE / Math.sqrt(WHOLE_DISTANCE ** 2 - 1);

/** A cell's place is `rows` times the offset of its middle from `pivot`. */
export interface Pose {
  /** One for each of the picture's three axes, all zero for an axis that it lacks; then one for each hidden axis. */
  readonly rows: readonly Point[];
  readonly pivot: Point;
}

export function poseOf(view: View): Pose {
  const { axes, turn, whole } = view;
  const at = placeOf(view);
  const rows = at.map((_, row) => at.map((_, axis) => Number(axis === row)));
  const [cos, sin] = directionOf(turn?.degrees ?? 0);
  for (const [a, b] of turn?.planes ?? []) {
    const first = rows[a];
    const second = rows[b];
    rows[a] = first.map((x, axis) => cos * x + sin * second[axis]);
    rows[b] = second.map((x, axis) => cos * x - sin * first[axis]);
  }
  const shown = range(3).map((i) => rows[axes[i]] ?? at.map(() => 0));
  return {
    rows: [...shown, ...hiddenAxes(view).map((axis) => rows[axis])],
    pivot: at.map(
      (x, axis) => (whole || axes.includes(axis) ? view.pivot?.[axis] : undefined) ?? x + 0.5,
    ),
  };
}

/** Cosine and sine, exact at right angles. */
function directionOf(degrees: number): number[] {
  const radians = ((degrees % 360) * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians)].map((rate) => Math.round(rate * 1e12) / 1e12);
}

/**
 * Draws a posed point in perspective from the hidden axes, the last first, in place. It gives how many
 * times larger things are there. A flat picture keeps the first hidden axis as its depth.
 */
export function projectWhole(place: Float64Array, radius: number, isFlat: boolean): number {
  let growth = 1;
  let distance = WHOLE_DISTANCE * radius;
  if (isFlat) place[2] = place[3] / 4;
  for (let row = place.length - 1; row >= 3; row--, distance *= WHOLE_GROWTH)
    growth *= distance / Math.max(distance / 8, distance - growth * place[row]);
  for (let row = 0; row < 3; row++) place[row] *= growth;
  return growth;
}

/** The share of its width that a cell shows at a distance from the slice. Its area changes evenly. */
export function presence(distance: number): number {
  return distance <= 0.5 ? 1 : distance >= 1 ? 0 : Math.sqrt(2 - 2 * distance);
}

export function turnPlane(view: View): [visible: number, hidden: number] {
  return [view.axes[view.axes.length - 1], hiddenAxes(view)[0]];
}

/**
 * The ends of the line along the picture's last axis. At each right angle it holds the whole of
 * the axis that it lies along, and between them its length eases from one to the next.
 */
function lineEnds({ shape, edges }: World, view: View, plane: Plane, degrees: number): number[] {
  if (edges === 'open') return [-Infinity, Infinity];
  const through = plane.map((axis) =>
    edges === 'wrap' || view.axes.includes(axis) ? shape[axis] >> 1 : view.at[axis],
  );
  const [pivot] = through;
  const reach = (way: number): number =>
    sum(
      directionOf(degrees).map((rate, i) => {
        const forwards = edges === 'wrap' ? way > 0 : way * rate > 0;
        return rate ** 2 * (forwards ? shape[plane[i]] - through[i] - 0.5 : through[i] + 0.5);
      }),
    );
  return [pivot + 0.5 - reach(-1), pivot + 0.5 + reach(1)];
}

/**
 * A slice that is turned in the plane of its last axis and the first hidden one is, in that plane, a
 * line through the middle of the pivot's square. So it is a stack of layers, one for each square that it
 * crosses. This gives the view of each, and where each starts and ends along the picture's last axis.
 */
export function layersOf(world: World, view: View): { layers: View[]; bounds: number[] } {
  const degrees = view.turn?.degrees ?? 0;
  const [visible, hidden] = turnPlane(view);
  const pivot = Math.floor(view.pivot?.[visible] ?? 0);
  const direction = directionOf(degrees);
  const ends = lineEnds(world, view, [visible, hidden], degrees);
  const start = Math.max(ends[0], view.window?.low[visible] ?? -Infinity) - pivot - 0.5;
  const end = Math.min(ends[1], view.window?.high[visible] ?? Infinity) - pivot - 0.5;
  const crossings = [start, end];
  for (const rate of direction.map(Math.abs))
    for (let i = Math.round(start * rate); (i + 0.5) / rate < end; i++)
      crossings.push((i + 0.5) / rate);
  const bounds = crossings
    .sort((a, b) => a - b)
    .filter((x, i) => i === 0 || x - crossings[i - 1] >= 1e-6);
  const layers = bounds.slice(1).map((to, i) => {
    const [along, across] = direction.map((rate) => Math.round((rate * (bounds[i] + to)) / 2));
    const at = view.at.with(visible, pivot + along).with(hidden, view.at[hidden] + across);
    return { ...view, axes: view.axes.slice(0, -1), at };
  });
  return { layers, bounds: bounds.map((x) => x + pivot + 0.5) };
}

/** The part of space that holds a slice however it is turned. */
export function turnWindow(world: World, view: View): Box {
  const low = world.shape.map(() => 0);
  const high = [...world.shape];
  for (const plane of view.turn?.planes ?? [])
    for (const [axis, other] of [plane, plane.toReversed()]) {
      if (!view.axes.includes(axis)) continue;
      const ends = [0, 90, 180, 270].flatMap((angle) =>
        lineEnds(world, view, [axis, other], angle),
      );
      low[axis] = Math.min(low[axis], ...ends);
      high[axis] = Math.max(high[axis], ...ends);
    }
  return { low, high };
}

/** For each visible axis, itself and the axes that a turn mixes it with. */
export function turnGroups({ axes, turn }: View): number[][] {
  const planes = turn?.planes ?? [];
  const grown = (group: number[]): number[] => [
    ...new Set([
      ...group,
      ...planes.filter((plane) => plane.some((x) => group.includes(x))).flat(),
    ]),
  ];
  return axes.map((axis) => planes.reduce(grown, [axis]));
}

/** The name of one of a slice's axes. One that is turned lies between some of the world's. */
export function turnedAxisName(view: View, axis: number): string {
  const row = poseOf(view).rows[view.axes.indexOf(axis)] ?? [];
  const others = range(row.length).filter((other) => other !== axis);
  return [axis, ...others]
    .filter((each) => row[each] !== 0)
    .map(axisName)
    .join('+');
}
