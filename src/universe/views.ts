/** A slice of the present generation, as states or as pixels. */
import { InputError } from '../engine/error.js';
import { dot, stridesOf, volume } from '../engine/shape.js';
import type { OptionValues } from '../options/from-values.js';
import { PICTURE, VIEW } from '../options/run.js';
import { boxAround } from '../patterns/write.js';
import { toRgba } from '../raster/image.js';
import { rendererFor } from '../render/choose.js';
import { withView } from '../run/config.js';
import { labelOf, settingsOf, zoomOf } from '../run/settings.js';
import type { Simulation } from '../run/simulation.js';
import { SliceHistory } from '../run/slice-history.js';
import { Survey, fixedCoverage } from '../run/survey.js';
import { turnWindow } from '../slice/turn.js';
import { sliceBox, type View } from '../slice/view.js';
import { optionsAmong } from './options.js';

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
  const [states, strides] = [new Uint8Array(volume(size)), stridesOf(size)];
  const first = dot(corner, strides);
  scan((place, state) => (states[dot(place, strides) - first] = state));
  return { shape: size, corner, states };
}

/** A film of one frame. The cells are read before the first wait, so the caller may step on at once. */
export async function pictureOf(simulation: Simulation, values: PictureOptions): Promise<Pixels> {
  const given = optionsAmong(DRAWING, values);
  if (given.color === 'age' || given.turn === 'on')
    throw new InputError(
      `${given.turn === 'on' ? 'turn=on' : 'color=age'} needs a film, and this is one frame; use frames() from the main entry`,
    );
  const options = { ...given, steps: simulation.age };
  const config = withView(simulation.config, options);
  const { world } = config;
  const pivot = world.shape[config.view.axes[config.view.axes.length - 1]] >> 1;
  const plain: View = {
    ...config.view,
    turn: given.turn === undefined ? undefined : { pivot, degrees: given.turn },
  };
  const zoom = zoomOf(config, options);
  let coverage = fixedCoverage(settingsOf(config, options), plain.turn && turnWindow(world, plain));
  if (world.edges === 'open' || typeof zoom !== 'number') {
    const follows = zoom === 'follow';
    const chases = follows && world.edges === 'open' && !options.slice;
    const survey = new Survey(
      simulation.stepper,
      settingsOf(config, options),
      follows ? zoom : 'fit',
      chases,
    );
    survey.add(plain);
    coverage = survey.conclude();
  }
  const { settings } = coverage;
  const view = coverage.viewAt(0, plain);
  const frame = {
    ...{ settings, view },
    slices: new SliceHistory(simulation, settings).take(view),
    focus: coverage.focusAt(0),
    yaw: settings.angles.yaw,
    label: labelOf(config, simulation.generation, view.turn && view),
  };
  const image = (await rendererFor(settings)).render(frame).image();
  return {
    width: image.width,
    height: image.height,
    rgba: new Uint8ClampedArray(toRgba(image).buffer),
  };
}
