/**
 * Unbounded space, folded along a pattern's mirrors. A symmetric pattern stays symmetric, so one
 * cell can stand for its orbit: all of its images, which in 4D are up to 384.
 */
import type { CellList } from '../../engine/cells/list.js';
import {
  fold,
  type FoldedPattern,
  type Mirrors,
  orbitSize,
  unfolded,
} from '../../engine/cells/symmetry.js';
import { neighbourhoodOf, type Neighbours } from '../../engine/neighbourhood.js';
import { PointIndex } from '../../engine/open/point-index.js';
import { type Counts, type LifeRule, nextState, normalise } from '../../engine/rule.js';
import { filled, forEachPoint, type Point, range } from '../../engine/shape.js';

const UNDECIDED = -1;

/** Says whether a cell in this state, with so many live neighbours, is alive after the step. */
export type Decide = (state: number, count: number) => boolean;

/** A rule whose counts are decided one by one, each when a run first needs it. */
export class PartialRule {
  /** 1, 0 or `UNDECIDED`, for each situation: a cell's count, plus `countsEach` if it is alive. */
  readonly fates: Int8Array;

  constructor(
    private readonly space: FoldedSpace,
    private readonly decide: Decide,
  ) {
    this.fates = new Int8Array(2 * space.countsEach).fill(UNDECIDED, 1);
  }

  settle(situation: number): number {
    const { countsEach } = this.space;
    return (this.fates[situation] = +this.decide(
      +(situation >= countsEach),
      situation % countsEach,
    ));
  }

  /** The rule with only the counts that were decided for. */
  least(): LifeRule {
    return this.ruleWith((fate) => fate === 1);
  }

  /** The rule with all the counts that were not decided against. */
  greatest(): LifeRule {
    return this.ruleWith((fate) => fate !== 0);
  }

  private ruleWith(lives: (fate: number) => boolean): LifeRule {
    const { neighbours, countsEach } = this.space;
    const counts = (first: number): Counts =>
      normalise(range(countsEach).flatMap((i) => (lives(this.fates[first + i]) ? [[i, i]] : [])));
    return { ...neighbours, survive: counts(countsEach), birth: counts(0), states: 2 };
  }
}

/** A pattern, as the numbers of its live orbits. */
export type Orbits = readonly number[];

/** The spaces that a thread keeps are dropped once they hold so many links in all. */
const MAX_LINKS = 1e7;
const spaces = new Map<string, FoldedSpace>();
let linksKept = 0;

export class FoldedSpace {
  /** How many axes have no mirror. They are the first. */
  readonly free: number;
  readonly range: number;
  /** How many counts a cell can have: one more than its neighbours. */
  readonly countsEach: number;
  /** By orbit: the cell that stands for it, and how many cells it has. */
  readonly points: Point[] = [];
  readonly sizes: number[] = [];
  /** By orbit: how far it lies from the nearest axis, which is its second largest coordinate. */
  readonly offAxis: number[] = [];
  /** What random seeds, and bugs, are cut from. The first try that needs either finds it. */
  boxes?: readonly Orbits[];
  nearOrigin?: Orbits;
  private readonly index: PointIndex;
  private readonly offsets: readonly Point[];
  /** By orbit, in pairs: an orbit that it touches, and what it adds to that one's situation. */
  private readonly links: (Int32Array | undefined)[] = [];
  /** By orbit. They are zero between steps. */
  private situations = new Int32Array(64);
  private touched = new Int32Array(64);

  /** Links are costly to find, so a thread keeps its spaces. */
  static for(d: number, { between, swaps }: Mirrors, neighbours: Neighbours): FoldedSpace {
    if (linksKept > MAX_LINKS) {
      spaces.clear();
      linksKept = 0;
    }
    const name = `${d} ${between} ${swaps} ${Object.values(neighbours)}`;
    let space = spaces.get(name);
    if (!space) spaces.set(name, (space = new FoldedSpace(d, { between, swaps }, neighbours)));
    return space;
  }

  private constructor(
    readonly d: number,
    readonly mirrors: Mirrors,
    readonly neighbours: Neighbours,
  ) {
    this.free = d - mirrors.between.length;
    this.index = new PointIndex(d);
    const neighbourhood = neighbourhoodOf(neighbours, d);
    this.range = neighbourhood.range;
    this.countsEach = neighbourhood.size + 1;
    this.offsets = neighbourhood.offsets();
  }

  /** A rule that is known, as one that tells which of its counts a run has needed. */
  watching(rule: LifeRule): PartialRule {
    return new PartialRule(this, (state, count) => nextState(rule, state, count) === 1);
  }

  /** The orbit of any point, which it folds in place. */
  orbitOf(point: number[]): number {
    const known = this.index.find(fold(point, this.mirrors));
    if (known >= 0) return known;
    this.points.push([...point]);
    this.sizes.push(orbitSize(point, this.mirrors));
    this.offAxis.push(point.map(Math.abs).sort((a, b) => b - a)[1] ?? 0);
    this.links.push(undefined);
    return this.index.add(point);
  }

  orbitsIn(low: Point, high: Point): Orbits {
    const orbits = new Set<number>();
    forEachPoint(low, high, (point) => orbits.add(this.orbitOf([...point])));
    return [...orbits];
  }

  /** The next generation, or nothing if it has more than `limit` cells. */
  step(pattern: Orbits, rule: PartialRule, limit = Infinity): Orbits | undefined {
    for (const each of pattern) this.links[each] ??= this.linksOf(each);
    if (this.situations.length < this.points.length) {
      this.situations = new Int32Array(2 * this.points.length);
      this.touched = new Int32Array(2 * this.points.length);
    }
    const { situations, touched, sizes } = this;
    let count = 0;
    for (const each of pattern) {
      const links = this.links[each] as Int32Array;
      for (let i = 0; i < links.length; i += 2) {
        const other = links[i];
        const before = situations[other];
        touched[count] = other;
        count += +(before === 0);
        situations[other] = before + links[i + 1];
      }
    }
    const { fates } = rule;
    const next: number[] = [];
    for (let i = 0; i < count; i++) {
      const each = touched[i];
      const situation = situations[each];
      situations[each] = 0;
      const fate = fates[situation];
      // Past the limit no more counts are decided, since they could change nothing.
      if (fate === 0 || limit < 0 || (fate === UNDECIDED && !rule.settle(situation))) continue;
      next.push(each);
      limit -= sizes[each];
    }
    return limit < 0 ? undefined : next;
  }

  population(pattern: Orbits): number {
    return pattern.reduce((total, each) => total + this.sizes[each], 0);
  }

  /** The move is along free axes. */
  moved(pattern: Orbits, by: Point): Orbits {
    if (!by.some(Boolean)) return pattern;
    return pattern.map((each) => this.orbitOf(this.points[each].map((x, axis) => x + by[axis])));
  }

  folded(pattern: Orbits): FoldedPattern {
    return { ...this.mirrors, points: pattern.map((each) => this.points[each]) };
  }

  unfolded(pattern: Orbits): CellList {
    return unfolded(this.folded(pattern), this.d);
  }

  private linksOf(source: number): Int32Array {
    const from = this.points[source];
    const point = filled(this.d, 0);
    const met = new Map<number, number>([[source, this.countsEach]]);
    for (const offset of this.offsets) {
      for (let axis = 0; axis < this.d; axis++) point[axis] = from[axis] + offset[axis];
      const other = this.orbitOf(point);
      met.set(other, (met.get(other) ?? 0) + 1);
    }
    linksKept += met.size + 64;
    const links = new Int32Array(2 * met.size);
    let i = 0;
    for (const [other, times] of met) {
      links[i++] = other;
      // The pairs of neighbours between two orbits are as many, whichever counts them.
      links[i++] = (times * this.sizes[source]) / this.sizes[other];
    }
    return links;
  }
}

export function sameOrbits(a: Orbits, b: Orbits): boolean {
  if (a.length !== b.length) return false;
  const present = new Set(a);
  return b.every((each) => present.has(each));
}

export interface RunBounds {
  readonly steps: number;
  /** The most cells. */
  readonly limit: number;
  /** A run ends well once it has gone so far from the origin. */
  readonly reach: number;
  /** Whether a generation that has gone so far is too large to be worth another step. */
  readonly isWild?: (pattern: Orbits, distance: number) => boolean;
}

export interface History {
  readonly space: FoldedSpace;
  /** It has the counts that the run decided. */
  readonly rule: PartialRule;
  readonly phases: readonly Orbits[];
  /** `cycled`: the last phase has the shape that it had `period` generations before. */
  readonly ending: 'lost' | 'cycled' | 'reached';
  readonly period: number;
}

/** Runs a seed, and keeps each generation. */
export function runFrom(
  space: FoldedSpace,
  seed: Orbits,
  rule: PartialRule,
  { steps, limit, reach, isWild }: RunBounds,
): History {
  const phases = [seed];
  const hashes: number[] = [];
  for (let now: Orbits | undefined = seed; now?.length;) {
    const corner = leastCornerOf(space, now);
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
    const before = earlier >= 0 && phases[earlier];
    if (before && sameOrbits(now, space.moved(before, moveBetween(space, before, now))))
      return { space, rule, phases, ending: 'cycled', period: hashes.length - earlier };
    if (isWild?.(now, distance)) break;
    if (distance >= reach) return { space, rule, phases, ending: 'reached', period: 0 };
    if (hashes.push(hash) > steps) break;
    now = space.step(now, rule, limit);
    if (now) phases.push(now);
  }
  return { space, rule, phases, ending: 'lost', period: 0 };
}

/** The least coordinate along each free axis, and 0 along the others. */
function leastCornerOf({ d, free, points }: FoldedSpace, pattern: Orbits): Point {
  const corner = filled(d, 0);
  for (let axis = 0; axis < free; axis++) {
    corner[axis] = points[pattern[0]][axis];
    for (const each of pattern) corner[axis] = Math.min(corner[axis], points[each][axis]);
  }
  return corner;
}

export const difference = (a: Point, b: Point): number[] => a.map((x, axis) => x - b[axis]);

/** How far a pattern's least corner has moved. */
export function moveBetween(space: FoldedSpace, a: Orbits, b: Orbits): Point {
  return difference(leastCornerOf(space, b), leastCornerOf(space, a));
}
