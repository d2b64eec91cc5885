/** Runs a seed in folded space, and keeps each generation. */
import { filled, type Point } from '../../engine/shape.js';
import { type FoldedSpace, holds, type Orbits } from './folded-space.js';
import type { PartialRule } from './partial-rule.js';

export interface Bounds {
  readonly steps: number;
  /** The most cells. */
  readonly limit: number;
  /** A run ends well once it has gone so far from the origin. */
  readonly reach: number;
  /** Whether a generation that has gone so far is too large to be worth another step. */
  readonly isWild?: (pattern: Orbits, distance: number) => boolean;
}

export interface History {
  readonly phases: readonly Orbits[];
  /** `cycled`: the last phase has the shape that it had `period` generations before. */
  readonly ending: 'lost' | 'cycled' | 'reached';
  readonly period: number;
}

export function runFrom(
  space: FoldedSpace,
  seed: Orbits,
  rule: PartialRule,
  { steps, limit, reach, isWild }: Bounds,
): History {
  const phases = [seed];
  const hashes: number[] = [];
  for (let now: Orbits | undefined = seed; now?.length;) {
    const corner = cornerOf(space, now);
    let hash = 0;
    let distance = 0;
    for (const each of now) {
      const point = space.points[each];
      let mixed = 1;
      for (let axis = 0; axis < point.length; axis++) {
        mixed = Math.imul((mixed ^ (mixed >>> 15)) + point[axis] - corner[axis], 0x2c1b3c6d);
        distance = Math.max(distance, Math.abs(point[axis]));
      }
      hash = (hash + (mixed ^ (mixed >>> 13))) & 0x3fffffff;
    }
    const earlier = hashes.lastIndexOf(hash);
    if (earlier >= 0 && sameShape(space, phases[earlier], now))
      return { phases, ending: 'cycled', period: hashes.length - earlier };
    if (isWild?.(now, distance)) break;
    if (distance >= reach) return { phases, ending: 'reached', period: 0 };
    if (hashes.push(hash) > steps) break;
    now = space.step(now, rule, limit);
    if (now) phases.push(now);
  }
  return { phases, ending: 'lost', period: 0 };
}

/** The least coordinate along each free axis, and 0 along the others. */
export function cornerOf({ d, free, points }: FoldedSpace, pattern: Orbits): Point {
  const corner = filled(d, 0);
  for (let axis = 0; axis < free; axis++) {
    corner[axis] = points[pattern[0]][axis];
    for (const each of pattern) corner[axis] = Math.min(corner[axis], points[each][axis]);
  }
  return corner;
}

export const difference = (a: Point, b: Point): number[] => a.map((x, axis) => x - b[axis]);

function sameShape(space: FoldedSpace, a: Orbits, b: Orbits): boolean {
  const by = difference(cornerOf(space, b), cornerOf(space, a));
  return a.length === b.length && holds(b, space.moved(a, by));
}
