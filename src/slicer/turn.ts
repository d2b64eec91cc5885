/**
 * A slice that is turned in the plane of its last axis and the first hidden one. In that plane it
 * is a line through a grid of squares, so it is a stack of layers, one for each square crossed.
 */
import type { World } from '../engine/rule.js';
import { axisName, type Box, range, sum } from '../engine/shape.js';
import { directionOf, poseOf } from './pose.js';
import { hiddenAxes, type Plane, type View } from './view.js';

export interface Layer {
  /** The square: its coordinates on the last visible axis and on the hidden one. */
  readonly square: readonly [number, number];
  /** Where the line enters and leaves it, along the picture's last axis. */
  readonly from: number;
  readonly to: number;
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

/** The line passes through the middle of the pivot's square. On a torus the squares are not wrapped here. */
export function layersOf(world: World, view: View): Layer[] {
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
  crossings.sort((a, b) => a - b);
  return crossings.slice(1).flatMap((to, i) => {
    const from = crossings[i];
    if (to - from < 1e-6) return [];
    const [along, across] = direction.map((rate) => Math.round((rate * (from + to)) / 2));
    const square = [pivot + along, view.at[hidden] + across] as const;
    return [{ square, from: from + pivot + 0.5, to: to + pivot + 0.5 }];
  });
}

/** The part of space that holds a slice however it is turned. */
export function turnWindow(world: World, view: View): Box {
  const low = world.shape.map(() => 0);
  const high = [...world.shape];
  for (const plane of view.turn?.planes.flatMap(([a, b]): Plane[] => [
    [a, b],
    [b, a],
  ]) ?? []) {
    const [axis] = plane;
    if (!view.axes.includes(axis)) continue;
    const ends = [0, 90, 180, 270].flatMap((degrees) => lineEnds(world, view, plane, degrees));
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
