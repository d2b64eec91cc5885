import type { Point } from '../../engine/shape.js';
import type { Rect, Xy } from '../raster/draw.js';
import { basisOf, type Angles } from '../camera.js';
import type { Framing } from '../framing.js';

/** Where one picture of cells goes. */
export interface Placing {
  readonly eye: Eye;
  readonly clip: Rect;
  /** The height of the floor, if there is one and it is seen from above. */
  readonly level?: number;
}

/** A camera with a lens. */
export class Eye {
  /** Unit vectors: to the right of the picture, down it, and towards the viewer. */
  readonly right: Point;
  readonly down: Point;
  readonly towards: Point;
  /** Where the eye is, which for an orthographic camera is very far off. */
  readonly position: Point;

  constructor(
    readonly framing: Framing,
    angles: Angles,
  ) {
    const { steps, nearness } = basisOf(angles);
    [this.right, this.down] = [0, 1].map((i) => steps.map((step) => step[i]));
    this.towards = nearness;
    const distance = 1 / Math.max(1e-7, framing.perspective);
    this.position = framing.target.map((x, axis) => x + distance * nearness[axis]);
  }

  /** Nothing for a point that is behind the eye, or nearly. */
  project(point: Point): Xy | undefined {
    const { target, centre, scale, perspective } = this.framing;
    const { right, down, towards } = this;
    const x = point[0] - target[0];
    const y = point[1] - target[1];
    const z = point[2] - target[2];
    const depth = 1 - perspective * (x * towards[0] + y * towards[1] + z * towards[2]);
    if (depth < 0.05) return undefined;
    return [
      centre[0] + (scale * (x * right[0] + y * right[1])) / depth,
      centre[1] + (scale * (x * down[0] + y * down[1] + z * down[2])) / depth,
    ];
  }

  /** Gives the x and y at which a pixel's ray meets the level `z`, and whether it does. */
  floorFinder(z: number): (column: number, row: number, found: Float64Array) => boolean {
    const { target, centre, scale, perspective } = this.framing;
    const { right, down, towards } = this;
    return (column, row, found) => {
      const across = (column - centre[0]) / scale;
      const below = (row - centre[1]) / scale;
      const rise = below * down[2];
      const fall = towards[2] - perspective * rise;
      const travel = (target[2] + rise - z) / fall;
      const spread = 1 + perspective * travel;
      for (let axis = 0; axis < 2; axis++)
        found[axis] =
          target[axis] +
          spread * (across * right[axis] + below * down[axis]) -
          travel * towards[axis];
      return fall > 0.01 && spread > 0;
    };
  }
}
