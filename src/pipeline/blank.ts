/** Tells whether a frame has any cell in sight. */
import type { Frame } from '../renderer/frame.js';
import type { Slice } from '../slicer/slice.js';
import { hiddenAxes, placeOf } from '../slicer/view.js';
import type { Panel } from '../renderer/layout.js';
import { Eye } from '../renderer/lit/eye.js';
import { frameCube, placeGrid } from '../renderer/framing.js';
import { stridesOf } from '../engine/shape.js';

/** Why a frame shows no cell, if it shows none. */
export function blankOf(frame: Frame): 'empty' | 'out of sight' | undefined {
  const { slices, layout } = frame;
  if (!slices.some((slice) => holdsCells(frame, slice))) return 'empty';
  const isSeen = slices.some((slice, i) => isInSight(frame, layout.panels[i], slice));
  return isSeen ? undefined : 'out of sight';
}

/** A listed slice also lists cells that are only near it, which show as a ghost or once it is turned. */
function holdsCells({ view, lighting }: Frame, slice: Slice): boolean {
  const hidden = lighting.ghost > 0 || view.turn || view.whole ? [] : hiddenAxes(view);
  const place = placeOf(view);
  const isNear = (cell: number): boolean =>
    slice.kind === 'voxels' ||
    hidden.every(
      (axis) =>
        Math.abs(slice.points[cell * place.length + axis] + slice.origin[axis] - place[axis]) < 1,
    );
  return slice.voxels.some((voxel, cell) => voxel !== 0 && isNear(cell));
}

/** Only a camera that is zoomed or aimed can miss the cells. Those that are off the grid are taken to be seen. */
function isInSight(frame: Frame, panel: Panel, slice: Slice): boolean {
  if (slice.kind !== 'voxels') return true;
  const { shape, voxels, bounds } = slice;
  const { camera, look } = frame;
  if ((camera.zoom <= 1 && !camera.aim) || bounds || shape.length > 3 || look.hexagons) return true;
  const eye = shape.length > 2 && new Eye(frameCube(frame, panel, panel.area), camera);
  const { left, top, pitch } = placeGrid(frame, panel);
  // A voxel reaches about so many pixels from where its middle falls.
  const size = eye ? eye.framing.scale : pitch / 2;
  const strides = stridesOf(shape);
  return voxels.some((voxel, i) => {
    if (voxel === 0) return false;
    const place = shape.map((side, axis) => (Math.floor(i / strides[axis]) % side) + 0.5);
    const [x, y] = eye
      ? (eye.project(place) ?? [NaN, NaN])
      : [left + place[0] * pitch, top + place[1] * pitch];
    return x > -size && x < look.width + size && y > -size && y < look.height + size;
  });
}
