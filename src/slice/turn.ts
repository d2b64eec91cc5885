/**
 * A slice that is turned in the plane of its last axis and the first hidden one. In that plane it
 * is a line through a grid of squares, so it is a stack of layers, one for each square crossed.
 */
import type { World } from '../engine/rule.js';
import { axisName, type Box, sum } from '../engine/shape.js';
import { hiddenAxes, type View } from './view.js';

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
function lineEnds({ shape, edges }: World, view: View): [number, number] {
  if (edges === 'open' || !view.turn) return [-Infinity, Infinity];
  const { degrees, pivot } = view.turn;
  const plane = turnPlane(view);
  const through = [pivot, edges === 'wrap' ? shape[plane[1]] >> 1 : view.at[plane[1]]];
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
  const { degrees = 0, pivot = 0 } = view.turn ?? {};
  const [visible, hidden] = turnPlane(view);
  const direction = directionOf(degrees);
  const ends = lineEnds(world, view);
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

/** Cosine and sine, exact at right angles. */
function directionOf(degrees: number): number[] {
  const radians = ((degrees % 360) * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians)].map((rate) => Math.round(rate * 1e12) / 1e12);
}

/** The part of space that holds a slice however it is turned. */
export function turnWindow(world: World, view: View): Box {
  const [visible] = turnPlane(view);
  const pivot = view.turn?.pivot ?? 0;
  const ends = [0, 90, 180, 270].flatMap((degrees) =>
    lineEnds(world, { ...view, turn: { degrees, pivot } }),
  );
  return {
    low: world.shape.map(() => 0).with(visible, Math.min(...ends)),
    high: world.shape.with(visible, Math.max(...ends)),
  };
}

/** The name of one of a slice's axes. The one that is turned lies between two of the world's. */
export function turnedAxisName(view: View, axis: number): string {
  if (!view.turn || axis !== turnPlane(view)[0]) return axisName(axis);
  const rates = directionOf(view.turn.degrees);
  return turnPlane(view)
    .filter((_, i) => rates[i] !== 0)
    .map(axisName)
    .join('+');
}
