/** Turns a frame's slices into shapes that WebGL can draw from any side, with no more help. */
import { range, stridesOf, volume } from '../../engine/shape.js';
import { basisOf } from '../../renderer/camera.js';
import type { Frame } from '../../renderer/frame.js';
import { frameCube } from '../../renderer/framing.js';
import type { Panel } from '../../renderer/layout.js';
import { Colours } from '../../renderer/lit/colours.js';
import { type Shapes, shapesOf, depthsIn } from '../../renderer/shapes/shapes.js';
import { beadRadius } from '../../renderer/shapes/spots.js';
import { RAMP } from '../../renderer/volume/glass.js';
import { matterOf } from '../../renderer/volume/matter.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import { RAMP_END, type Slice } from '../../slicer/slice.js';
import { type Model, type Occupancy, SPOT, SPOTS_A_ROW } from '../messages.js';

/** The grid of occupancy has at most about this many places a side, and this many empty ones all round. */
const MAX_PLACES = 64;
const MARGIN = 4;
/** A moving picture makes do with meshes that are this many times coarser. */
const COARSENING = 2;

export function modelOf(frame: Frame): Model {
  const colours = new Colours(frame.look);
  return frame.layout.panels.map((panel, i) => partOf(frame, panel, frame.slices[i], colours));
}

function partOf(frame: Frame, panel: Panel, slice: Slice, colours: Colours): Model[number] {
  const framing = frameCube(frame, panel, panel.area);
  const { scale } = framing;
  const depths = depthsIn(framing, basisOf(frame.camera).nearness);
  if (frame.look.isVolume) {
    const hues = RAMP.map((place) => 3 * Math.round(RAMP_END * place));
    return {
      layers: matterOf(frame, panel, slice, colours, { scale, depths }),
      ramp: hues.flatMap((at) => [...colours.hues.subarray(at, at + 3)]),
    };
  }
  const shapes = shapesOf(frame, panel, slice, colours, { scale: scale / COARSENING, depths });
  const { boxes, skin, ghost } = shapes;
  const spots = new Float32Array(
    SPOT * SPOTS_A_ROW * Math.ceil((shapes.spots.count + 1) / SPOTS_A_ROW),
  );
  const all = pack(shapes, slice, spots);
  return {
    spots,
    count: skin ? 0 : all,
    axes: boxes && Float32Array.from(boxes.axes),
    skin: skin && trimmed(skin),
    ghost: ghost && trimmed(ghost),
    occupancy: occupancyOf(spots.subarray(0, SPOT * all)),
  };
}

/** A mesh is built in arrays with room to spare, all of which would be posted. */
function trimmed({ vertices, triangles }: Mesh): Mesh {
  return { vertices: vertices.slice(), triangles: triangles.slice() };
}

/** Writes each shape that has any size, and gives their number. */
function pack({ spots, paints, boxes }: Shapes, slice: Slice, packed: Float32Array): number {
  const bounds = slice.kind === 'voxels' && slice.bounds;
  let at = 0;
  for (let i = 0; i < spots.count; i++) {
    const radius = boxes ? 0 : beadRadius(spots, i);
    for (let axis = 0; axis < 3; axis++) {
      packed[at + axis] = boxes ? boxes.boxes[6 * i + axis] : spots.places[3 * i + axis];
      packed[at + 4 + axis] = boxes ? boxes.boxes[6 * i + 3 + axis] : radius;
    }
    // In a turned grid, each layer has a thickness of its own.
    if (bounds) {
      const layer = Math.floor(packed[at + 2]);
      packed[at + 2] = (bounds[layer] + bounds[layer + 1]) / 2;
      packed[at + 6] *= bounds[layer + 1] - bounds[layer];
    }
    for (let channel = 0; channel < 4; channel++)
      packed[at + 8 + channel] = paints[4 * i + channel];
    if (packed[at + 4] * packed[at + 5] * packed[at + 6] > 0) at += SPOT;
  }
  return at / SPOT;
}

function occupancyOf(spots: Float32Array): Occupancy {
  const least = range(3).map((axis) => spots[axis] ?? 0);
  const most = [...least];
  for (let at = 0; at < spots.length; at += SPOT) {
    for (let axis = 0; axis < 3; axis++) {
      if (spots[at + axis] < least[axis]) least[axis] = spots[at + axis];
      if (spots[at + axis] > most[axis]) most[axis] = spots[at + axis];
    }
  }
  const longest = Math.max(...most.map((x, axis) => x - least[axis]));
  const pitch = Math.ceil(longest / MAX_PLACES) || 1;
  const low = least.map((x) => Math.floor(x) - MARGIN * pitch);
  const shape = most.map((x, axis) => Math.floor((x - low[axis]) / pitch) + 1 + MARGIN);
  const values = new Uint8ClampedArray(volume(shape));
  const strides = stridesOf(shape);
  const share = (8 * 255) / pitch ** 3;
  for (let at = 0; at < spots.length; at += SPOT) {
    let place = 0;
    for (let axis = 0; axis < 3; axis++)
      place += (((spots[at + axis] - low[axis]) / pitch) | 0) * strides[axis];
    values[place] += share * Math.min(0.125, spots[at + 4] * spots[at + 5] * spots[at + 6]);
  }
  return { values: new Uint8Array(values.buffer), shape, low, pitch };
}
