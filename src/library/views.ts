/** A slice of the present generation, as states or as pixels. */
import { InputError } from '../engine/error.js';
import { dot, stridesOf, volume } from '../engine/shape.js';
import { surveyFor } from '../pipeline/camera/survey.js';
import { checkPicture } from '../pipeline/check-picture.js';
import { optionsOverTime } from '../pipeline/keys.js';
import { paint } from '../pipeline/paint.js';
import { frameOf, shotOf } from '../pipeline/shot.js';
import { SliceHistory } from '../pipeline/slice-history.js';
import { optionsAmong, type OptionValues } from '../options/from-values.js';
import { PICTURE, VIEW } from '../options/picture.js';
import { TIME_AXIS } from '../options/values.js';
import { boxAround } from '../patterns/write.js';
import { toRgba } from '../renderer/raster/image.js';
import { withView } from '../pipeline/world/config.js';
import type { Simulation } from '../pipeline/world/simulation.js';
import { sliceBox } from '../slicer/view.js';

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
  /** The first visible axis varies fastest. */
  readonly states: Uint8Array;
}

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha for each pixel, row by row from the top left, as `ImageData` takes them. */
  readonly rgba: Uint8ClampedArray<ArrayBuffer>;
}

export function sliceOf({ config, stepper }: Simulation, values: SliceOptions): Slice {
  const { world, view } = withView(config, optionsAmong(SLICE, values));
  const { axes } = view;
  const scan = (visit: (place: number[], state: number) => void): void =>
    stepper.scan(sliceBox(view), 'occupied', (point) =>
      visit(
        axes.map((axis) => point[axis]),
        stepper.get(point),
      ),
    );
  const { corner, size } =
    world.edges === 'open'
      ? boxAround(scan, axes.length)
      : { corner: axes.map(() => 0), size: axes.map((axis) => world.shape[axis]) };
  if (volume(size) > MAX_SLICE_CELLS)
    throw new InputError(
      `a slice of ${size.join('x')} is past the limit of ${MAX_SLICE_CELLS} cells; use cells()`,
    );
  const states = new Uint8Array(volume(size));
  const strides = stridesOf(size);
  const first = dot(corner, strides);
  scan((place, state) => (states[dot(place, strides) - first] = state));
  return { shape: size, corner, states };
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
  const plain = shotOf(config, options);
  const survey = surveyFor(simulation, config, plain, options);
  survey?.add(plain.view);
  const shot = survey?.conclude().shotAt(0, plain.view) ?? plain;
  const { view, look } = shot;
  const slices = new SliceHistory(simulation, shot).take(view);
  const frame = frameOf(shot, slices, config, simulation.generation, view.turn && view);
  const { rgba } = await paint({ frame, encodings: ['rgba'] }, (picture) =>
    toRgba(picture.image()),
  );
  const { buffer } = rgba as Uint8Array<ArrayBuffer>;
  return { width: look.width, height: look.height, rgba: new Uint8ClampedArray(buffer) };
}
