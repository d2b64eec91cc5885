import { clamp, range, stridesOf } from '../../engine/shape.js';
import type { CoverageCanvas } from '../../raster/coverage.js';
import { FULL, sizeOf, type Slice } from '../../slice/slice.js';
import type { Eye } from './eye.js';
import type { FaceShader } from './face-shader.js';

/** Draws the faces of a volume that look towards the eye, nearest voxel first. */
export function drawVoxels(
  canvas: CoverageCanvas,
  shader: FaceShader,
  slice: Slice,
  eye: Eye,
): void {
  const { shape, voxels, bounds } = slice;
  const [nx, ny] = shape;
  const { target, centre, scale, perspective, reach } = eye.framing;
  const [right, down, towards, position] = [eye.right, eye.down, eye.towards, eye.position].map(
    (vector) => Float64Array.from(vector),
  );
  const [centreX, centreY] = centre;
  const strides = stridesOf(shape);
  const [xs, ys, zs] = range(3).map((axis) =>
    awayFrom(position[axis], shape[axis], axis === 2 ? bounds : undefined),
  );
  // How far a voxel's corners can be from its middle, in each of the camera's directions.
  const [halfWidth, halfHeight, halfDepth] = [right, down, towards].map(
    ([x, y, z]) => (Math.abs(x) + Math.abs(y) + (bounds ? 1.5 : 1) * Math.abs(z)) / 2,
  );
  const { place, low, high } = shader;
  const { corners } = canvas;

  const drawFace = (axis: number, way: number): void => {
    const across = axis === 0 ? 1 : 0;
    const along = axis === 2 ? 1 : 2;
    const level = (way > 0 ? high[axis] : low[axis]) - target[axis];
    for (let corner = 0; corner < 4; corner++) {
      const u = (corner === 1 || corner === 2 ? high[across] : low[across]) - target[across];
      const v = (corner >= 2 ? high[along] : low[along]) - target[along];
      const growth =
        scale /
        (1 - perspective * (level * towards[axis] + u * towards[across] + v * towards[along]));
      corners[2 * corner] =
        centreX + growth * (level * right[axis] + u * right[across] + v * right[along]);
      corners[2 * corner + 1] =
        centreY + growth * (level * down[axis] + u * down[across] + v * down[along]);
    }
    shader.axis = axis;
    shader.way = way;
    canvas.fill(shader);
  };

  const drawVoxel = (x: number, y: number, z: number, index: number): void => {
    // Along each axis the walk came from the voxel that is next towards the eye.
    const behind = x !== xs[0] && y !== ys[0] && z !== zs[0];
    if (
      behind &&
      (voxels[index + (x < xs[0] ? 1 : -1)] &
        voxels[index + (y < ys[0] ? nx : -nx)] &
        voxels[index + (z < zs[0] ? nx * ny : -nx * ny)] &
        FULL) ===
        FULL
    )
      return;
    const thickness = bounds ? bounds[z + 1] - bounds[z] : 1;
    const middle = (bounds ? bounds[z] : z) + thickness / 2;
    const dx = x + 0.5 - target[0];
    const dy = y + 0.5 - target[1];
    const dz = middle - target[2];
    const nearness = dx * towards[0] + dy * towards[1] + dz * towards[2];
    const closest = 1 - perspective * (nearness + halfDepth);
    if (closest < 0.02) return;
    const growth = 1 / (1 - perspective * nearness);
    const across = growth * (dx * right[0] + dy * right[1]);
    const below = growth * (dx * down[0] + dy * down[1] + dz * down[2]);
    const wide = (halfWidth + Math.abs(across) * perspective * halfDepth) / closest;
    const tall = (halfHeight + Math.abs(below) * perspective * halfDepth) / closest;
    if (
      canvas.hides(
        (centreX + scale * (across - wide)) | 0,
        (centreY + scale * (below - tall)) | 0,
        (centreX + scale * (across + wide)) | 0,
        (centreY + scale * (below + tall)) | 0,
      )
    )
      return;
    const half = sizeOf(voxels[index]) / 2;
    place[0] = x;
    place[1] = y;
    place[2] = z;
    low[0] = x + 0.5 - half;
    low[1] = y + 0.5 - half;
    low[2] = middle - half * thickness;
    high[0] = x + 0.5 + half;
    high[1] = y + 0.5 + half;
    high[2] = middle + half * thickness;
    shader.index = index;
    shader.depth = clamp(0.5 - nearness / (2 * reach), 0, 1);
    for (let axis = 0; axis < 3; axis++) {
      const way = position[axis] > high[axis] ? 1 : position[axis] < low[axis] ? -1 : 0;
      const next = place[axis] + way;
      const buried =
        next >= 0 &&
        next < shape[axis] &&
        (voxels[index + way * strides[axis]] & FULL) === FULL &&
        half === 0.5;
      if (way !== 0 && !buried) drawFace(axis, way);
    }
  };

  for (let k = 0; k < zs.length; k++) {
    for (let j = 0; j < ny; j++) {
      const row = (zs[k] * ny + ys[j]) * nx;
      for (let i = 0; i < nx; i++)
        if (voxels[row + xs[i]] !== 0) drawVoxel(xs[i], ys[j], zs[k], row + xs[i]);
    }
  }
}

/** The layers of an axis, outwards from the eye's. Nested, these put each voxel before all that it hides. */
function awayFrom(eye: number, side: number, bounds?: readonly number[]): Int32Array {
  const first = clamp(
    bounds ? bounds.findLastIndex((bound) => bound <= eye) : Math.floor(eye),
    0,
    side - 1,
  );
  return Int32Array.from({ length: side }, (_, i) => (i <= first ? first - i : i));
}
