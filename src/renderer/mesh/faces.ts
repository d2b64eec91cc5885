/** The faces of a model that can be seen. */
import { InputError } from '../../engine/error.js';
import { forEachVoxel, type Solid } from './model.js';

const MAX_FACES = 4_000_000;

export type Vector = readonly [number, number, number];

export interface Side {
  readonly normal: Vector;
  /** On the unit cube, anticlockwise as seen from outside. */
  readonly corners: readonly Vector[];
}

export const SIDES = [0, 1, 2].flatMap((axis) =>
  [0, 1].map((level): Side => {
    const turned = (...along: number[]): Vector => [
      along[(3 - axis) % 3],
      along[(4 - axis) % 3],
      along[(5 - axis) % 3],
    ];
    const corners = [0, 1, 3, 2].map((bits) => turned(level, bits & 1, bits >> 1));
    return { normal: turned(2 * level - 1, 0, 0), corners: level ? corners : corners.reverse() };
  }),
);

export interface Faces {
  readonly count: number;
  /** The faces of one voxel come together, with the same `cell`. */
  forEach(visit: (cell: Vector, side: Side) => void): void;
}

/** Two triangles count as a face. */
export function checkFaces(count: number): void {
  if (count <= MAX_FACES) return;
  throw new InputError(
    `the slice has more than the ${MAX_FACES / 1e6} million faces of a mesh; use a smaller n=`,
  );
}

/** A face is buried between two voxels that both fill their cells. */
export function facesOf(model: Solid, isWhole: (voxel: number) => boolean): Faces {
  const forEach: Faces['forEach'] = (visit) =>
    forEachVoxel(model, (x, y, z) => {
      const cell = [x, y, z] as const;
      for (const side of SIDES) {
        const next = model.at(x + side.normal[0], y + side.normal[1], z + side.normal[2]);
        if (!(isWhole(next) && isWhole(model.at(x, y, z)))) visit(cell, side);
      }
    });
  let count = 0;
  forEach(() => checkFaces(++count));
  return { count, forEach };
}

/** A point of a cell, given as fractions of its sides. */
export function pointIn({ planes }: Solid, cell: Vector, fractions: readonly number[]): number[] {
  return planes.map(
    (along, axis) =>
      along[cell[axis]] * (1 - fractions[axis]) + along[cell[axis] + 1] * fractions[axis],
  );
}
