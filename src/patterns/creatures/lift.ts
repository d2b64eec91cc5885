/** Lifts profiles into space, at any size and in any direction. */
import { InputError } from '../../engine/error.js';
import { readLenia, writeLenia } from '../../engine/lenia/notation.js';
import type { LeniaRule } from '../../engine/lenia/rule.js';
import type { Box, Point } from '../../engine/shape.js';
import { dot, filled, forEachPoint, sidesOf, sum, volume } from '../../engine/shape.js';
import { measuresOf, type Pattern, patternOf, type Reading } from '../pattern.js';
import { profileExtent, lengthOf, type Profile, readProfile, sampleProfile } from './profile.js';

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
export function lift(group: readonly Aimed[], source: string, span?: number): Pattern {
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
  const reading = {
    rank,
    scan,
    measures: { ...counts, corner: half.map((x) => -x), size: half.map((x) => 2 * x + 1) },
    hasHeader: true,
    isContinuous: true,
    rule: { text: writeLenia({ ...rule, R }), line: 0 },
    name: source,
    span: span ?? ownSpan,
    atSpan: (other: number) => lift(group, source, other),
  };
  return patternOf(reading, source, () => source);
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
