/** Where the cells of a flat picture lie, for a player's pointer or cursor. */
import type { Point } from '../engine/shape.js';
import { type Frame, originOf } from './frame.js';
import { boardOf, placeGrid } from './framing.js';
import { type Lattice, toPixels } from './lattice.js';
import type { Panel } from './layout.js';

export interface Board extends Lattice {
  /** In pixels: where the world's origin lies. */
  readonly origin: readonly number[];
  /** The cells that are shown, along the panel's axes. */
  readonly low: Point;
  readonly high: Point;
}

/** Nothing, unless each square of the panel stands for a cell of the world. */
export function boardIn(frame: Frame, panel: Panel): Board | undefined {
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
