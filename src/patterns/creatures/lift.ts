/**
 * A creature that is symmetric about its line of travel is a function of two numbers: x, along that
 * line from tail to nose, and r, the distance from it. Its profile is a table of that function, which
 * is lifted into space at any size and in any direction.
 */
import { InputError } from '../../engine/error.js';
import { type LeniaRule, readLenia, writeLenia } from '../../engine/lenia/rule.js';
import {
  type Box,
  dot,
  filled,
  forEachPoint,
  type Point,
  sidesOf,
  sum,
  volume,
} from '../../engine/shape.js';
import { type Pattern, patternOf } from '../pattern.js';
import { measuresOf, type Reading } from '../reading.js';
import { cubicWeight } from '../reshape.js';

export interface Profile {
  /** The values in a row, which lie at r = 1/2, 3/2 and so on. Rows are one cell apart. */
  readonly width: number;
  readonly values: Float32Array;
}

/** Anything fainter is ringing from the interpolation. */
const FAINTEST = 1 / 512;

export const lengthOf = ({ width, values }: Profile): number => values.length / width;
export const profileExtent = (each: Profile): number => Math.max(lengthOf(each), 2 * each.width);

/** Its width, a colon, and its values as 255ths in base64. */
export function writeProfile({ width, values }: Profile): string {
  const bytes = Array.from(values, (value) => Math.round(255 * value));
  return `${width}:${btoa(String.fromCharCode(...bytes))}`;
}

export function readProfile(text: string): Profile {
  const [width, bytes] = text.split(':');
  const values = Float32Array.from(atob(bytes), (byte) => byte.charCodeAt(0) / 255);
  return { width: Number(width), values };
}

/** The value at any point, with x counted from the middle row. */
export function sampleProfile(profile: Profile, x: number, r: number): number {
  const { width, values } = profile;
  if (r > width + 1) return 0;
  const length = lengthOf(profile);
  const row = x + (length - 1) / 2;
  const column = r - 0.5;
  let total = 0;
  for (let i = Math.max(0, Math.ceil(row - 2)); i < Math.min(length, row + 2); i++) {
    let across = 0;
    // Columns before the first are its mirror image in the line of travel.
    for (let j = Math.ceil(column - 2); j < Math.min(width, column + 2); j++)
      across += cubicWeight(column - j) * values[i * width + (j < 0 ? -1 - j : j)];
    total += cubicWeight(row - i) * across;
  }
  return total < FAINTEST ? 0 : Math.min(1, total);
}

/** A profile and its rule, both as text. */
export interface Creature {
  readonly d: number;
  readonly rule: string;
  readonly profile: string;
}

export const ruleOf = ({ rule }: Creature): LeniaRule => readLenia(rule) as LeniaRule;

export interface Aimed {
  readonly creature: Creature;
  /** Its direction of travel, of any length but 0. */
  readonly heading: Point;
  /** Where its middle lies, in cells at its own size. */
  readonly place: Point;
}

type Body = Box & { readonly valueAt: (point: Point) => number };

/** The most cells in the boxes around the creatures, each of which is sampled. */
const MAX_SAMPLES = 2 ** 27;

/**
 * One pattern of creatures that share a rule. Its span is the length or breadth of the largest,
 * whatever their headings. Its box is centred on place 0, so that this lands in the middle of a grid.
 */
export const lift = (group: readonly Aimed[], source: string, span?: number): Pattern =>
  patternOf(lifted(group, source, span), source);

function lifted(group: readonly Aimed[], source: string, span?: number): Reading {
  const rank = group[0].creature.d;
  const rule = ruleOf(group[0].creature);
  const profiles = group.map(({ creature }) => readProfile(creature.profile));
  const ownSpan = Math.max(...profiles.map(profileExtent));
  const R = Number(((rule.R * (span ?? ownSpan)) / ownSpan).toFixed(2));
  const bodies = group.map((aimed, i) => bodyOf(aimed, profiles[i], R / rule.R));
  if (sum(bodies.map((body) => volume(sidesOf(body)))) > MAX_SAMPLES)
    throw new InputError(`${source} would fill more than ${MAX_SAMPLES} cells; lower span=`);

  // A cell in which creatures overlap is given once, by the first of them.
  const scan: Reading['scan'] = (visit) =>
    bodies.forEach(({ low, high, valueAt }, i) =>
      forEachPoint(low, high, (point) => {
        let value = valueAt(point);
        for (let other = 0; other < bodies.length && value > 0; other++) {
          const more = other === i ? 0 : bodies[other].valueAt(point);
          value = more > 0 && other < i ? 0 : value + more;
        }
        if (value > 0) visit(point, 1, Math.fround(Math.min(1, value)), 0);
      }),
    );
  const { corner, size, ...counts } = measuresOf({ rank, scan });
  const half = corner.map((low, axis) => Math.max(-low, low + size[axis] - 1));
  return {
    rank,
    scan,
    measures: { ...counts, corner: half.map((x) => -x), size: half.map((x) => 2 * x + 1) },
    isContinuous: true,
    rule: { text: writeLenia({ ...rule, R }), line: 0 },
    name: source,
    span: span ?? ownSpan,
    atSpan: (other) => lifted(group, source, other),
    bare: () => source,
  };
}

/** The box is that of the cylinder which the table sweeps out. */
function bodyOf({ heading, place }: Aimed, profile: Profile, scale: number): Body {
  const forward = heading.map((x) => x / Math.hypot(...heading));
  const middle = place.map((x) => x * scale);
  const reach = forward.map(
    (cos) => (lengthOf(profile) / 2) * Math.abs(cos) + profile.width * Math.sin(Math.acos(cos)),
  );
  const low = middle.map((x, axis) => Math.ceil(x - scale * reach[axis]));
  const high = middle.map((x, axis) => Math.floor(x + scale * reach[axis]) + 1);
  const ahead = dot(middle, forward);
  const valueAt = (point: Point): number => {
    let squared = 0;
    for (let axis = 0; axis < point.length; axis++) {
      if (point[axis] < low[axis] || point[axis] >= high[axis]) return 0;
      squared += (point[axis] - middle[axis]) ** 2;
    }
    const x = dot(point, forward) - ahead;
    return sampleProfile(profile, x / scale, Math.sqrt(Math.max(0, squared - x * x)) / scale);
  };
  return { low, high, valueAt };
}

/** At place 0, heading along x. */
export function alongX(creature: Creature): Aimed {
  const place = filled(creature.d, 0);
  return { creature, heading: place.with(0, 1), place };
}
