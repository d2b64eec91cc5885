/** A sheet is what the pointer draws on: a flat picture's board, or a plane of cells in a cube. */
import { dot, type Point, range } from '../../engine/shape.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { type Board, frameCube } from '../../renderer/framing.js';
import { originOf, type Shot } from '../../renderer/frame.js';
import { cellUnder, toPixels } from '../../renderer/lattice.js';
import type { Panel } from '../../renderer/layout.js';
import { Eye } from '../../renderer/lit/eye.js';

/** A place has a coordinate for each of the sheet's axes, and a point is in the canvas's pixels. */
export interface Sheet {
  readonly axes: readonly number[];
  /** The cell at a point, even one that is past the sheet's edge. */
  placeAt(point: Xy): Point | undefined;
  holds(place: Point): boolean;
  /** Where a corner of a cell is drawn. */
  project(place: Point): Xy | undefined;
}

/** A layer of cells across one of a cube's three axes. */
export interface DrawingPlane {
  readonly across: number;
  readonly level: number;
}

/** In open space, a plane reaches this many times as far as the camera frames. */
const REACH = 3;

export function boardSheet({ axes }: Panel, board: Board): Sheet {
  const { origin, low, high } = board;
  return {
    axes,
    placeAt: ([x, y]) => cellUnder(board, [x - origin[0], y - origin[1]]).slice(0, axes.length),
    holds: (place) => place.every((x, i) => x >= low[i] && x < high[i]),
    project(place) {
      const [x, y] = toPixels(board, place);
      return [origin[0] + x, origin[1] + y];
    },
  };
}

/** The cube of a shot's first panel, as the camera sees it. */
export class EditorCube {
  readonly eye: Eye;
  readonly axes: readonly number[];
  /** The cell that the camera looks at, and about how many it frames each way. */
  readonly middle: Point;
  readonly reach: number;
  private readonly origin: Point;
  /** The cells to a voxel. */
  private readonly merged: number;

  constructor(private readonly shot: Shot) {
    const [panel] = shot.layout.panels;
    this.axes = panel.axes;
    this.eye = new Eye(frameCube(shot, panel, panel.area), shot.camera);
    this.origin = panel.axes.map((axis) => originOf(shot)[axis]);
    this.merged = panel.sides[0] / panel.resolution[0];
    this.middle = this.inWorld(this.eye.framing.target).map(Math.floor);
    this.reach = this.eye.framing.reach * this.merged;
  }

  project(place: Point): Xy | undefined {
    return this.eye.project(place.map((x, i) => (x - this.origin[i]) / this.merged));
  }

  holds(place: Point): boolean {
    const { grid } = this.shot.look;
    return place.every((x, i) =>
      grid ? x >= 0 && x < grid[this.axes[i]] : Math.abs(x - this.middle[i]) < REACH * this.reach,
    );
  }

  /** Cells stand on the side of their plane that faces the viewer, unless the plane is given its own height. */
  heightOf({ across, level }: DrawingPlane): number {
    return level + Number(this.eye.towards[across] < 0);
  }

  sheetOn(plane: DrawingPlane, height = this.heightOf(plane)): Sheet {
    return {
      axes: this.axes,
      placeAt: (point) => this.meet(point, plane, height)?.place,
      holds: (place) => this.holds(place),
      project: (place) => this.project(place),
    };
  }

  /** The cell of a plane that is under a point, and how far off it is. */
  meet(
    point: Xy,
    { across, level }: DrawingPlane,
    height: number,
  ): { place: Point; distance: number } | undefined {
    const { from, way, least } = this.rayAt(point);
    const distance = (height - from[across]) / way[across];
    if (!(distance > least && distance < Infinity)) return undefined;
    const place = from.map((x, i) => (i === across ? level : Math.floor(x + distance * way[i])));
    return { place, distance };
  }

  /** The nearest of the cells that is under a point, and the face of it that is: its axis, and the way that it looks. */
  pick(
    point: Xy,
    cells: Int32Array,
  ): { place: Point; across: number; out: number; distance: number } | undefined {
    const { from, way, least } = this.rayAt(point);
    let nearest = { at: -1, across: 0, distance: Infinity };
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
    const { at, across, distance } = nearest;
    if (at < 0) return undefined;
    return {
      place: [...cells.subarray(at, at + 3)],
      across,
      out: -Math.sign(way[across]),
      distance,
    };
  }

  /** The step within a plane that best goes a way on the screen. Each of the four ways gets a step of its own. */
  stepFor([x, y]: Xy, { across }: DrawingPlane): Point {
    const { right, down } = this.eye;
    const [sideways, other] = range(3)
      .filter((i) => i !== across)
      .sort((a, b) => Math.abs(right[b]) - Math.abs(right[a]));
    const axis = x ? sideways : other;
    const sign = dot([right[axis], down[axis]], [x, y]) < 0 ? -1 : 1;
    return range(3).map((i) => (i === axis ? sign : 0));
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

/** A stroke that runs off to the horizon is cut to this many cells. */
const LONGEST_LINE = 4096;

/** The cells of an unbroken line, without its first. */
export function lineBetween(from: Point, to: Point): Point[] {
  const length = Math.max(...from.map((x, i) => Math.abs(to[i] - x)));
  return range(Math.min(length, LONGEST_LINE)).map((step) =>
    from.map((x, i) => Math.round(x + ((to[i] - x) * (step + 1)) / length)),
  );
}
