/** A sheet is what the pointer draws on: a flat picture's board, or the cells of a cube. */
import { dot, type Point, range } from '../../engine/shape.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { boardIn, frameCube } from '../../renderer/framing.js';
import { type Frame, originOf } from '../../renderer/frame.js';
import { cellUnder, toPixels } from '../../renderer/lattice.js';
import type { Panel } from '../../renderer/layout.js';
import { Eye } from '../../renderer/lit/eye.js';

/** A place has a coordinate for each of the sheet's axes, and a point is in the canvas's pixels. A board ignores planes. */
export interface Sheet {
  readonly axes: readonly number[];
  /** The cell that the camera looks at. */
  readonly middle: Point;
  holds(place: Point): boolean;
  /** Where a corner of a cell is drawn. */
  project(place: Point): Xy | undefined;
  /** The cell of a plane that is at a point, even one that is past the sheet's edge. */
  placeAt(point: Xy, plane: DrawingPlane): Point | undefined;
  /** A place once it is laid on a plane, and has gone one cell there in a way on the screen. */
  moved(place: Point, way: Xy, plane: DrawingPlane): Point;
}

/** A layer of cells across one of a cube's three axes. One that lies on a cell's face has that face's height. */
export interface DrawingPlane {
  readonly across: number;
  readonly level: number;
  readonly height?: number;
}

export interface EditTarget {
  readonly sheet: Sheet;
  readonly place: Point;
  readonly plane: DrawingPlane;
}

/** In open space, a plane reaches this many times as far as the camera frames. */
const REACH = 3;

export function boardSheet(shot: Frame, panel: Panel): Sheet | undefined {
  const { axes, area } = panel;
  const board = shot.view.whole ? undefined : boardIn(shot, panel);
  if (!board) return undefined;
  const { origin, low, high } = board;
  return {
    axes,
    middle: low.map((least, i) => (least + high[i]) >> 1),
    holds: (place) => place.every((x, i) => x >= low[i] && x < high[i]),
    project(place) {
      const [x, y] = toPixels(board, place);
      return [origin[0] + x, origin[1] + y];
    },
    placeAt([x, y]) {
      const place = cellUnder(board, [x - origin[0], y - origin[1]]);
      if (axes.length > 1) return place;
      // A line takes a click anywhere in its past.
      return y >= area.y && y < area.y + area.height ? [place[0]] : undefined;
    },
    moved: (place, way) => place.map((x, i) => x + way[i]),
  };
}

/** The cube of a shot's first panel, as the camera sees it. */
export class EditorCube implements Sheet {
  readonly axes: readonly number[];
  readonly middle: Point;
  /** About how many cells the camera frames each way. */
  readonly reach: number;
  private readonly eye: Eye;
  private readonly origin: Point;
  /** The cells to a voxel. */
  private readonly merged: number;

  constructor(private readonly shot: Frame) {
    const [panel] = shot.layout.panels;
    this.axes = panel.axes;
    this.eye = new Eye(frameCube(shot, panel, panel.area), shot.camera);
    this.origin = panel.axes.map((axis) => originOf(shot)[axis]);
    this.merged = panel.sides[0] / panel.resolution[0];
    this.middle = this.inWorld(this.eye.framing.target).map(Math.floor);
    this.reach = this.eye.framing.reach * this.merged;
  }

  holds(place: Point): boolean {
    const { grid } = this.shot.look;
    return place.every((x, i) =>
      grid ? x >= 0 && x < grid[this.axes[i]] : Math.abs(x - this.middle[i]) < REACH * this.reach,
    );
  }

  project(place: Point): Xy | undefined {
    return this.eye.project(place.map((x, i) => (x - this.origin[i]) / this.merged));
  }

  placeAt(point: Xy, plane: DrawingPlane): Point | undefined {
    const { from, way, least } = this.rayAt(point);
    const { across, level } = plane;
    const distance = (this.heightOf(plane) - from[across]) / way[across];
    const place = from.map((x, i) => (i === across ? level : Math.floor(x + distance * way[i])));
    return distance > least && distance < Infinity ? place : undefined;
  }

  /** Each of the four ways on the screen gets a step of its own. */
  moved(place: Point, [x, y]: Xy, { across, level }: DrawingPlane): Point {
    const { right, down } = this.eye;
    const [sideways, other] = range(3)
      .filter((i) => i !== across)
      .sort((a, b) => Math.abs(right[b]) - Math.abs(right[a]));
    const axis = x ? sideways : other;
    const step = Math.sign(dot([right[axis] || 1e-9, down[axis] || 1e-9], [x, y]));
    return place.with(across, level).with(axis, place[axis] + step);
  }

  /** Cells stand on the side of their plane that faces the viewer. */
  heightOf({ across, level, height }: DrawingPlane): number {
    return height ?? level + Number(this.eye.towards[across] < 0);
  }

  /** The nearest of the cells under a point, with the plane of the face that shows. A `ground` hides those behind it. */
  pick(point: Xy, cells: Int32Array, ground?: DrawingPlane): EditTarget | undefined {
    const { from, way, least } = this.rayAt(point);
    const limit = ground && (this.heightOf(ground) - from[ground.across]) / way[ground.across];
    let nearest = { at: -1, across: 0, distance: (limit ?? Infinity) + 1e-6 };
    for (let at = 0; at < cells.length; at += 3) {
      let enters = least;
      let leaves = nearest.distance;
      let across = -1;
      for (let i = 0; i < 3 && enters < leaves; i++) {
        const near = (cells[at + i] + Number(way[i] < 0) - from[i]) / way[i];
        if (near > enters) across = i;
        enters = Math.max(enters, near);
        leaves = Math.min(leaves, near + 1 / Math.abs(way[i]));
      }
      if (enters < leaves && across >= 0) nearest = { at, across, distance: enters };
    }
    const { at, across } = nearest;
    if (at < 0) return undefined;
    const cell = [...cells.subarray(at, at + 3)];
    const height = cell[across] + Number(way[across] < 0);
    return { sheet: this, place: cell, plane: { across, level: cell[across], height } };
  }

  /** The line of sight through a point is `from` plus any multiple of `way` that is above `least`. */
  private rayAt([column, row]: Xy): { from: Point; way: Point; least: number } {
    const { right, down, towards, framing } = this.eye;
    const { target, centre, scale, perspective } = framing;
    const offset = range(3).map(
      (i) => ((column - centre[0]) * right[i] + (row - centre[1]) * down[i]) / scale,
    );
    return {
      from: this.inWorld(target.map((x, i) => x + offset[i])),
      way: offset.map((x, i) => perspective * x - towards[i] || 1e-9),
      least: -this.merged / perspective,
    };
  }

  private inWorld(voxel: Point): Point {
    return voxel.map((x, i) => this.origin[i] + x * this.merged);
  }
}
