/** The colour of each class of voxel, and the legend that names them. */

import { axisName, range } from '../engine/shape.js';
import type { Caption } from '../raster/caption.js';
import { along, mix, type Rgb, type Scheme } from '../raster/colour.js';
import { INK, inksOn } from '../raster/inks.js';
import { AGES, HIDDEN_HUES, axisHue, type ColourMode } from '../slice/slicer.js';
import { hiddenAxes, type View } from '../slice/view.js';
import type { RenderSettings } from './renderer.js';

export const DEPTH_BANDS = 7;

export interface Hue {
  readonly colour: Rgb;
  /** What the legend calls it, if it is listed. */
  readonly name?: string;
}

/** The colour of each class that the slicer gives in this mode. */
export function huesFor(mode: ColourMode, scheme: Scheme, view: View): Hue[] {
  const { visible, hidden, ramp } = scheme;
  const ramped = (names: (string | undefined)[]): Hue[] =>
    names.map((name, i) => ({ name, colour: along(ramp, i / (names.length - 1)) }));
  switch (mode) {
    case 'plain':
      return [{ colour: visible[0], name: 'alive' }];
    case 'age':
      return ramped(
        AGES.map((age, i) => (i === 0 ? 'age 1' : AGES[i + 1] === age + 1 ? `${age}` : `${age}+`)),
      );
    case 'depth':
      return ramped(
        range(DEPTH_BANDS).map((i) =>
          i === 0 ? 'near' : i === DEPTH_BANDS - 1 ? 'far' : undefined,
        ),
      );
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
        const names = range(view.at.length)
          .filter((axis) => axisHue(view, axis) === hue)
          .map(axisName)
          .join(',');
        return { colour, name: hue >= view.axes.length ? `${names} hidden` : names };
      });
    }
  }
}

function projectionHue(scheme: Scheme): Hue {
  return {
    colour: mix(scheme.hidden[0], inksOn(scheme.background)[INK.text], 0.45),
    name: 'all layers',
  };
}

/** The projection's hue, if there is one, is the last. */
export function huesOf({ shows, mode, scheme, view }: RenderSettings): Hue[] {
  return [
    ...(shows.includes('slice') ? huesFor(mode, scheme, view) : []),
    ...(shows.includes('projection') ? [projectionHue(scheme)] : []),
  ];
}

/** `swatchOf` gives the ink that stands for a hue. */
export function captionOf(
  settings: RenderSettings,
  label: readonly string[],
  swatchOf: (hue: number) => number,
): Caption {
  const legend = huesOf(settings).flatMap(({ name }, hue) =>
    name ? [{ text: name, swatch: swatchOf(hue) }] : [],
  );
  return [label.map((text) => ({ text })), settings.noLegend ? [] : legend];
}
