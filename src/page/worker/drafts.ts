/** What stands in for a picture that is on the move: a quicker picture, or a model that WebGL can draw from any side. */
import { range, stridesOf, volume } from '../../engine/shape.js';
import { rendererFor } from '../../pipeline/output.js';
import { inWindow } from '../../pipeline/shot.js';
import { basisOf } from '../../renderer/camera.js';
import type { Frame } from '../../renderer/frame.js';
import { frameCube } from '../../renderer/framing.js';
import type { Panel } from '../../renderer/layout.js';
import { Colours } from '../../renderer/lit/colours.js';
import { isLit, isSolid, type Look } from '../../renderer/look.js';
import { type Picture, toRgba } from '../../renderer/raster/image.js';
import { INK } from '../../renderer/raster/inks.js';
import { beadRadius, depthsIn, type Shapes, shapesOf } from '../../renderer/shapes/shapes.js';
import { RAMP } from '../../renderer/volume/glass.js';
import { matterOf } from '../../renderer/volume/matter.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import { RAMP_END, type Slice } from '../../slicer/slice.js';
import {
  type Answer,
  type Model,
  type Occupancy,
  type Request,
  SPOT,
  SPOTS_A_ROW,
} from '../messages.js';

type Quality = 'full' | 'half' | 'flat' | 'model';

/** A run is slow only if this many frames in a row are, since the first are slow while code warms up. */
const TRIALS = 3;
/** The grid of occupancy has at most about this many places a side, and this many empty ones all round. */
const MAX_PLACES = 64;
const MARGIN = 4;
/** A moving picture makes do with meshes that are this many times coarser. */
const COARSENING = 2;

export class Drafts {
  /** What the last few pictures took that were drawn in full, at rest or not. */
  times: number[] = [];

  /** With no picture, the page is to draw the frame's model. */
  async draw(frame: Frame, request: Request): Promise<Answer['picture']> {
    const [quality, shown] = this.choose(frame, request);
    if (quality === 'model') return undefined;
    const began = performance.now();
    const image = imageOf((await rendererFor(shown.look)).render(shown), shown.look);
    if (quality === 'full') this.times = [...this.times, performance.now() - began].slice(-TRIALS);
    return { image, isCutOut: quality === 'flat' };
  }

  /** The frame itself if that should keep up, and otherwise a draft with the same camera. A drag takes any model. */
  choose(frame: Frame, request: Request): [Quality, Frame] {
    const { budget, isDragged } = request;
    const draft = budget < Infinity && isLit(frame.look) && draftOf(frame, request);
    const trials = isDragged ? 1 : TRIALS;
    const isSlow = this.times.length >= trials && Math.min(...this.times.slice(-trials)) > budget;
    return draft && (isSlow || (isDragged && draft[0] === 'model')) ? draft : ['full', frame];
  }
}

/** A flat picture is quickest through its palette. A draft has a clear background, for the lit picture's to show through. */
function imageOf(picture: Picture, { width, draft, transparent }: Look): ImageData {
  if (!picture.indexed)
    return new ImageData(new Uint8ClampedArray(toRgba(picture.image()).buffer), width);
  const { pixels, palette: rgb } = picture.indexed;
  const words = new Uint32Array(toRgba({ width: rgb.length / 3, height: 1, rgb }).buffer);
  if (draft || transparent) words[INK.background] = 0;
  const rgba = new Uint32Array(pixels.length);
  for (let i = 0; i < rgba.length; i++) rgba[i] = words[pixels[i]];
  return new ImageData(new Uint8ClampedArray(rgba.buffer), width);
}

/** WebGL draws only single cubes. A draft that would merge other cells than the frame does is of no use. */
function draftOf(frame: Frame, { takesModel }: Request): [Quality, Frame] | undefined {
  const { look, view, layout } = frame;
  if (takesModel && layout.panels.every(({ axes }) => axes.length === 3)) return ['model', frame];
  // The flat renderer has no perspective, and draws only cubes on a grid.
  const isGrid = !view.turn && !look.reach && look.surface === 'cubes';
  const isFlat = isGrid && (frame.camera.lens === 0 || !isSolid(look));
  const flat = { ...look, light: 'flat' as const, draft: true };
  const half = { ...look, width: look.width >> 1, height: look.height >> 1 };
  const draft = { ...frame, ...inWindow({ ...frame, look: isFlat ? flat : half }) };
  const places = ({ layout: { panels } }: Frame): string =>
    String(panels.map(({ resolution, trailRows }) => [resolution, trailRows]));
  return places(draft) === places(frame) ? [isFlat ? 'flat' : 'half', draft] : undefined;
}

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
  const rows = Math.floor(shapes.spots.count / SPOTS_A_ROW) + 1;
  const spots = new Float32Array(SPOT * SPOTS_A_ROW * rows);
  const all = pack(shapes, slice, spots);
  return {
    spots,
    count: all,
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
