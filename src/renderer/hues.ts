/** The colour of each class of voxel, and the legend that names them. */
import { axisName, filled, range } from '../engine/shape.js';
import type { Caption } from './raster/caption.js';
import { along, luminance, mix, type Rgb, type Scheme } from './raster/colour.js';
import { INK, inksOn } from './raster/inks.js';
import { AGES, axisHue, type ColourMode, HIDDEN_HUES, isRamp } from '../slicer/colouring.js';
import { MARKER_HUE, PROJECTION_HUE, RAMP_END } from '../slicer/slice.js';
import { hiddenAxes, type View } from '../slicer/view.js';
import type { Look } from './look.js';

export const DEPTH_BANDS = 7;

export interface Hue {
  readonly colour: Rgb;
  /** What the legend calls it, if it is listed. */
  readonly name?: string;
  /** Its number in a voxel, if that is not its place in the list. */
  readonly id?: number;
}

export function rampFor(mode: ColourMode, scheme: Scheme): readonly Rgb[] {
  if (mode !== 'hidden') return scheme.ramp;
  const onPaper = luminance(scheme.background) > 0.5;
  return [scheme.visible[0], onPaper ? [215, 215, 222] : [255, 255, 255], scheme.hidden[0]];
}

/** The colour of each class that the slicer gives in this mode. */
export function huesFor(mode: ColourMode, scheme: Scheme, view: View, isContinuous = false): Hue[] {
  const { visible, hidden } = scheme;
  /** So many colours of the ramp, with these names spread evenly over them. */
  const ramped = (count: number, names: readonly string[]): Hue[] =>
    range(count).map((i) => ({
      name: names[(i * (names.length - 1)) / (count - 1)],
      colour: along(rampFor(mode, scheme), i / (count - 1)),
    }));
  // As many bands as a palette has room for. A cube needs four shades of each.
  const bands = view.at.length > 2 ? 11 : 25;
  const axis = axisName(hiddenAxes(view)[0] ?? 0);
  const ageName = (age: number, i: number): string =>
    i === 0 ? 'age 1' : AGES[i + 1] === age + 1 ? `${age}` : `${age}+`;
  switch (mode) {
    case 'plain':
      return [{ colour: visible[0], name: 'alive' }];
    case 'age':
      return ramped(AGES.length, AGES.map(ageName));
    case 'depth':
      return ramped(DEPTH_BANDS, ['near', 'far']);
    case 'radius':
      return ramped(bands, ['inner', 'outer']);
    case 'height':
      return ramped(bands, ['top', 'bottom']);
    case 'state':
      return ramped(bands, isContinuous ? ['1', '0'] : ['alive', 'nearly gone']);
    case 'neighbours':
      return ramped(bands, ['most neighbours', 'fewest']);
    case 'hidden':
      return ramped(bands, [`lower ${axis}`, `same ${axis}`, `higher ${axis}`]);
    case 'cause':
      return [
        { colour: inksOn(scheme.background)[INK.faint], name: 'stayed' },
        { colour: visible[1], name: 'visible cause' },
        { colour: hidden[0], name: 'hidden cause' },
      ];
    case 'axis': {
      const colours = [
        ...visible.slice(0, view.axes.length),
        ...hidden.slice(0, Math.min(HIDDEN_HUES, hiddenAxes(view).length)),
      ];
      return colours.map((colour, hue) => {
        const axes = range(view.at.length).filter((axis) => axisHue(view, axis) === hue);
        const names = axes.map(axisName).join(',');
        return { colour, name: hue >= view.axes.length ? `${names} hidden` : names };
      });
    }
  }
}

export function huesOf({ shows, mode, scheme, axes, rank, isContinuous }: Look): Hue[] {
  const view = { axes, at: filled(rank, 0) };
  const tinted = mode === 'hidden' || mode === 'radius' || mode === 'height';
  const ink = inksOn(scheme.background)[INK.text];
  const marker = { colour: ink, name: 'the slice', id: MARKER_HUE };
  const colour = mix(scheme.hidden[0], ink, 0.45);
  const layers = { colour, name: 'all layers', id: PROJECTION_HUE };
  return [
    ...(shows.includes('slice') || tinted ? huesFor(mode, scheme, view, isContinuous) : []),
    ...(shows.includes('projection') && !tinted ? [layers] : []),
    ...(shows.includes('world') ? [marker] : []),
  ];
}

/** For each hue that a voxel may have, the nearest in `huesOf`. */
export function nearestHues(look: Look): number[] {
  const ids = huesOf(look).map(({ id }) => id);
  const last = ids.lastIndexOf(undefined);
  return range(256).map((hue) => {
    const place = isRamp(look.mode) ? Math.round((hue * last) / RAMP_END) : Math.min(hue, last);
    return Math.max(0, hue > RAMP_END ? ids.indexOf(hue) : place);
  });
}

/** `swatchOf` gives the ink that stands for a hue. */
export function captionOf(
  look: Look,
  label: readonly string[],
  swatchOf: (hue: number) => number,
): Caption {
  const legend = huesOf(look).flatMap(({ name }, hue) =>
    name ? [{ text: name, swatch: swatchOf(hue) }] : [],
  );
  return [label.map((text) => ({ text })), look.noLegend ? [] : legend];
}
