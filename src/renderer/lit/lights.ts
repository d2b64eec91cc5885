/** The lights that every lit surface stands under, and the one formula by which kernels and the page's shaders light it. */
import { dot, type Point, range } from '../../engine/shape.js';
import type { Rgb } from '../raster/colour.js';
import type { Eye } from './eye.js';

const SUN = [1.42, 1.26, 1.04];
/** The sky's light on a face that looks down, sideways and up. */
const SKY = [
  [0.15, 0.14, 0.18],
  [0.24, 0.26, 0.36],
  [0.38, 0.42, 0.54],
];
/** The tangent of the sun's apparent radius. */
export const SUN_SIZE = 0.08;
const LAMP = 0.27;
const HAZE = 0.3;
/** How much each surface shines, from 0 to 1. Cubes on a grid do not. */
export const GLOSS = { cubes: 0.25, beads: 1, smooth: 0.8 };

/** The way to the lamp by the viewer, times its strength. */
export function lampFor({ towards, right }: Eye, sun: Point): Point {
  // As an orbit takes the viewer round from the sun, a second lamp to the left makes up for it.
  const level = (vector: Point): Point =>
    vector.slice(0, 2).map((x) => x / Math.hypot(vector[0], vector[1], 1e-9));
  const backlit = Math.max(0, 0.2 - dot(level(towards), level(sun)));
  return towards.map((rate, axis) => LAMP * rate + 0.42 * backlit * (rate - 0.6 * right[axis]));
}

/** How much of its colour the farthest cell loses to the air. Bright air would turn a shaded hollow grey. */
export function hazeIn(air: Rgb): number {
  return HAZE * (1 - 0.85 * Math.min(1, 2 * air[1]));
}

/** Points that fill the unit disc evenly, at which a soft shadow is sampled. */
export const spiral = (count: number): Point[] =>
  range(count).map((i) =>
    [Math.cos, Math.sin].map((wave) => Math.sqrt((i + 0.5) / count) * wave(2.39996 * i)),
  );

/** The arithmetic that the formula needs. A kernel's `Floats` have it, and so has an expression in GLSL. */
export type Arithmetic<T> = Record<
  'add' | 'sub' | 'mul' | 'min' | 'max',
  (...others: (T | number)[]) => T
> &
  Record<'abs' | 'squared' | 'complement', () => T> & { reciprocal(numerator?: number): T };

/** A point of a surface, whatever the channel. */
export interface Incidence<T> {
  /** Its unit normal's upward part, and that normal's dot products with the ways to the sun and to the lamp. */
  readonly up: T;
  readonly sun: T;
  readonly lamp: T;
  /** The brightest channel of its paint, and the light that it gives as a share of its paint. */
  readonly brightest: T;
  readonly glow?: T;
  /** If it shines: how much, and its dot products with the way to the viewer and with that half way to the sun. */
  readonly shine?: { readonly gloss: number; readonly viewer: T; readonly halfway: T };
}

/** The light that leaves a point which sees neither the sky nor the sun, and what all of each adds. */
export interface Response<T> {
  readonly shut: T;
  readonly bySky: T;
  readonly bySun: T;
}

/** Gives the response in a channel. `channel` picks that channel of a colour, or makes a vector of all three. */
export function responseOf<T extends Arithmetic<T>>(
  at: Incidence<T>,
): (paint: T, channel: (colour: readonly number[]) => T | number) => Response<T> {
  const [below, level, above] = SKY;
  const matte = 1 - 0.2 * (at.shine?.gloss ?? 0);
  const [sun, lamp, up] = [at.sun, at.lamp, at.up].map((cosine) => cosine.max(0));
  const down = up.sub(at.up);
  const unit = at.brightest.max(1e-6).reciprocal();
  const given = at.glow?.mul(lamp.add(0.8));
  const shine = at.shine && shineOf(at.shine, at.sun);
  const sheen = sun.mul(0.02).add(shine?.highlight ?? 0);
  return (paint, channel) => {
    const [rise, fall] = [above, below].map((end) => channel(end.map((x, i) => x - level[i])));
    const sky = up.mul(rise).add(down.mul(fall), channel(level));
    const own = paint.mul(unit);
    /** Goes from `least` in the paint's weakest channels to 1 in its brightest, which keeps its hue under any light. */
    const tinted = (least: number): T => own.mul(1 - least).add(least);
    const diffuse = paint.mul(matte);
    const skylight = diffuse.mul(sky.add(lamp), tinted(0.62));
    // Light that is shut in bounces off cells of much the same colour, so hollows deepen in hue and do not go grey.
    const bounced = skylight.mul(own.squared(), 0.16);
    const glow = given ? [diffuse.mul(given, tinted(0.4))] : [];
    const soaked = shine ? [diffuse.mul(shine.soaked, own, channel(SUN))] : [];
    const rim = shine ? [shine.rim.mul(sky, tinted(0.3))] : [];
    return {
      shut: bounced.add(...glow.map((light) => light.mul(0.6))),
      bySky: skylight.sub(bounced).add(...glow, ...soaked, ...rim),
      bySun: diffuse.mul(sun).add(sheen).mul(channel(SUN)),
    };
  };
}

function shineOf<T extends Arithmetic<T>>(
  { gloss, viewer, halfway }: NonNullable<Incidence<T>['shine']>,
  sun: T,
): Record<'soaked' | 'rim' | 'highlight', T> {
  // Powers of a small number would be too small for the processor's quick path.
  const broad = halfway.max(0.6).squared().squared().squared().squared();
  const grazing = viewer.abs().complement().squared().squared();
  const sharp = broad.squared().mul(broad).squared();
  return {
    // A little sunlight soaks round into the shade, and takes the surface's colour on its way.
    soaked: sun.abs().mul(-0.19).add(0.12).max(0),
    rim: grazing.mul(1.2 * gloss).add(0.02 * gloss),
    highlight: broad.mul(0.07 * gloss).add(sharp.mul(0.75 * gloss)),
  };
}

/** The light that reaches the eye from a point that sees these shares of the sky and the sun, through a share of haze. */
export function seenLight<T extends Arithmetic<T>>(
  { shut, bySky, bySun }: Response<T>,
  { sky, sun, haze }: Record<'sky' | 'sun' | 'haze', T>,
  air: T,
): T {
  const light = shut.add(bySky.mul(sky), bySun.mul(sun));
  // Above 0.7, light rolls off towards white, as on film.
  const mapped = light.min(light.sub(0.4).max(0.3).reciprocal(0.09).complement());
  return mapped.add(air.sub(mapped).mul(haze));
}

/** The share of its light that the floor loses, from the shares of the sun and of the sky that are hidden from it. */
export function floorShade<T extends Arithmetic<T>>(sunless: T, skyless: T): T {
  return sunless.mul(0.52).complement().mul(skyless.mul(0.5).complement()).complement();
}
