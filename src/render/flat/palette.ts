/**
 * A frame's 256 colours: a few inks, then hue x level x face. A level is how far a colour has sunk
 * into the background, by fog or by fading.
 */
import { axisName, range } from '../../engine/shape.js';
import { AGES, HIDDEN_HUES, PROJECTION_HUE, axisHue, type ColourMode } from '../../slice/slicer.js';
import { hiddenAxes, type View } from '../../slice/view.js';
import { along, luminance, mix, type Rgb, type Scheme } from '../../raster/colour.js';

export const INK = {
  background: 0,
  text: 1,
  faint: 2,
  nearWire: 3,
  farWire: 4,
  rule: 5,
  floor: 6,
  wall: 7,
};
/** How far each ink is from the background towards the opposite of it. */
const INK_STRENGTHS = [0, 0.88, 0.55, 0.42, 0.24, 0.11, 0.065, 0.035];
export const DEPTH_BANDS = 7;
/** A voxel's faces: those across x, y and z, and then its lit edges. */
export const FACES = 4;
const DEEPEST = 0.86;

export interface Hue {
  readonly colour: Rgb;
  /** What the legend calls it, if it is listed. */
  readonly name?: string;
}

export function inksOn(background: Rgb): Rgb[] {
  const opposite: Rgb = luminance(background) > 0.5 ? [24, 28, 48] : [214, 224, 255];
  return INK_STRENGTHS.map((strength) => mix(background, opposite, strength));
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

export function projectionHue(scheme: Scheme): Hue {
  return {
    colour: mix(scheme.hidden[0], inksOn(scheme.background)[INK.text], 0.45),
    name: 'all layers',
  };
}

export class Palette {
  readonly levels: number;

  /** The shadow's hue, if there is one, is the last. `faces` is 1 for a flat picture. */
  constructor(
    readonly hues: readonly Hue[],
    private readonly background: Rgb,
    private readonly faces: number,
  ) {
    const room = Math.floor((256 - INK_STRENGTHS.length) / (hues.length * faces));
    this.levels = Math.min(room, faces === 1 ? 32 : 7);
  }

  /** The index of a hue's first face, when a fraction `sunk` of it is lost to the background. */
  index(hue: number, sunk: number): number {
    const level = Math.min(this.levels - 1, ((sunk / DEEPEST) * (this.levels - 1) + 0.5) | 0);
    const slot = hue === PROJECTION_HUE ? this.hues.length - 1 : hue;
    return INK_STRENGTHS.length + (slot * this.levels + level) * this.faces;
  }

  /** `light` is how bright each face is: 1 shows the hue itself, and above that it pales. */
  colours(light: readonly number[]): Rgb[] {
    const colours = inksOn(this.background);
    for (const { colour } of this.hues) {
      const lit = light.map((amount) =>
        amount > 1 ? mix(colour, [255, 255, 255], amount - 1) : mix([10, 8, 36], colour, amount),
      );
      for (let level = 0; level < this.levels; level++) {
        colours.push(
          ...lit.map((face) => mix(face, this.background, (DEEPEST * level) / (this.levels - 1))),
        );
      }
    }
    return colours;
  }
}
