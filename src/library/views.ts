/** The present generation, as an array or as pixels. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { readBox } from '../engine/stepper.js';
import { dot, forEachCell, stridesOf, volume } from '../engine/shape.js';
import { framedNow } from '../pipeline/camera/survey.js';
import { checkPicture } from '../pipeline/check-picture.js';
import { optionsOverTime } from '../pipeline/timeline.js';
import { paint } from '../pipeline/output.js';
import { frameOf } from '../pipeline/shot.js';
import { SliceHistory } from '../pipeline/slice-history.js';
import {
  type OptionValues,
  PICTURE,
  RENDER,
  type RunOptions,
  textsFrom,
  VIEW,
} from '../options/run.js';
import { type Options, settle, unknownOption } from '../options/option.js';
import { TIME_AXIS } from '../options/values.js';
import { boxOfWalk, type CellWalk } from '../patterns/write.js';
import { toRgba } from '../renderer/raster/image.js';
import { withView } from '../pipeline/world/config.js';
import type { Simulation } from '../pipeline/world/simulation.js';
import { sliceBox, type View } from '../slicer/view.js';

export const SLICE = { k: VIEW.k, axes: VIEW.axes, slice: VIEW.slice };
const DRAWING = { ...VIEW, ...PICTURE };
const MAX_SLICE_CELLS = 2 ** 30;

/** Any that is left out is as it was when the universe was made. */
export type SliceOptions = Pick<OptionValues, keyof typeof SLICE>;
export type PictureOptions = Pick<OptionValues, keyof typeof DRAWING>;

export interface Slice {
  /** The side of each visible axis: the grid's, or in open space that of the box around the slice's cells. */
  readonly shape: readonly number[];
  /** Where the first state lies on those axes. */
  readonly corner: readonly number[];
  /** The first visible axis varies fastest. Under a continuous rule they are values, in floats. */
  readonly states: Uint8Array | Float32Array;
}

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha for each pixel, row by row from the top left, as `ImageData` takes them. */
  readonly rgba: Uint8ClampedArray<ArrayBuffer>;
}

/** Reads values as the command reads its options, of which only `allowed` may be among them. */
export function optionsAmong(allowed: Options, values: OptionValues): RunOptions {
  if (typeof values !== 'object' || values === null || values.pattern !== undefined)
    throw new InputError(
      'options are an object, such as { d: 4 }; give a pattern to Universe.read, or its path to load',
    );
  const foreign = Object.keys(values).find((name) => !Object.hasOwn(allowed, name));
  if (foreign !== undefined) throw unknownOption(foreign, allowed);
  return settle(RENDER, textsFrom(values));
}

export function arrayOf({ config: { world }, stepper }: Simulation, view: View): Slice {
  const { axes, at } = view;
  const cells: CellWalk = (visit) =>
    stepper.scan(sliceBox(view), 'occupied', (point) => visit(point, 1));
  const grid = { corner: at.map(() => 0), size: world.shape };
  const around = world.edges === 'open' ? boxOfWalk(cells, at.length) : grid;
  const low = at.map((x, axis) => (axes.includes(axis) ? around.corner[axis] : x));
  const sides = around.size.map((side, axis) => (axes.includes(axis) ? side : 1));
  const [corner, shape] = [low, sides].map((each) => axes.map((axis) => each[axis]));
  if (volume(shape) > MAX_SLICE_CELLS)
    throw new InputError(
      `an array of ${shape.join('x')} is past the limit of ${MAX_SLICE_CELLS} cells; take fewer axes, or list the cells`,
    );
  const values = new (traitsOf(world.rule).isContinuous ? Float32Array : Uint8Array)(volume(shape));
  if (values.length > 0)
    readBox(stepper, { low, high: low.map((x, axis) => x + sides[axis]) }, values);
  if (axes.every((axis, i) => axis > (axes[i - 1] ?? -1))) return { shape, corner, states: values };
  const states = values.slice();
  const strides = axes.map((axis) => stridesOf(sides)[axis]);
  let next = 0;
  forEachCell(shape, (place) => (states[next++] = values[dot(place, strides)]));
  return { shape, corner, states };
}

/** A film of one frame. The cells are read before the first wait, so the caller may step on at once. */
export async function pictureOf(simulation: Simulation, values: PictureOptions): Promise<Pixels> {
  const given = optionsAmong(DRAWING, values);
  const film = Object.entries({
    'turn=on': given.turn === 'on',
    'color=age': given.color === 'age',
    't in axes=': given.axes?.[2] === TIME_AXIS,
  }).find(([, isAsked]) => isAsked);
  if (film)
    throw new InputError(
      `${film[0]} needs a film, and this is one frame; use frames() from the main entry`,
    );
  const last = optionsOverTime(given, { length: 2, fps: 1 })(Infinity);
  const options = { ...last, steps: simulation.age };
  const config = withView(simulation.config, options);
  checkPicture(config, options);
  const shot = framedNow(simulation, config, options);
  const { view, look } = shot;
  const slices = new SliceHistory(simulation, shot).take(view);
  const frame = frameOf(shot, slices, config, simulation.generation, view.turn && view);
  const { rgba } = await paint({ frame, encodings: ['rgba'] }, (picture) =>
    toRgba(picture.image()),
  );
  const { buffer } = rgba as Uint8Array<ArrayBuffer>;
  return { width: look.width, height: look.height, rgba: new Uint8ClampedArray(buffer) };
}
