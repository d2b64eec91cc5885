/** Follows a pattern to its end. */
import { PlaneStepper } from '../../engine/box/plane.js';
import { BoxStepper, type Soup } from '../../engine/box/stepper.js';
import { boxed, boxOf, cellCount, type CellList, sorted } from '../../engine/cells/list.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { type Box, clamp, sidesOf, volume } from '../../engine/shape.js';
import {
  cellsAt,
  CycleMemo,
  cycleOf,
  mayMeet,
  type Placed,
  populationAt,
} from '../objects/cycle.js';
import { Runner, RUNNER_MEMORY } from '../objects/runner.js';
import { ashOf, SHIP, withoutEscapers } from './ash.js';
import { periodOf } from './growth.js';

export interface Patience {
  readonly steps: number;
  /** A pattern that passes this many cells has exploded. */
  readonly limit: number;
  /** Asked from `steps` on, whether to go on even so. */
  readonly goesOn?: (populations: readonly number[], generation: number) => boolean;
}

export interface RunEnd {
  readonly ending: 'settled' | 'exploded' | 'unsettled';
  /** When the run was stopped. If it settled, when its population began to repeat. */
  readonly generation: number;
  /** All that it left if it settled, and otherwise the ships that got away. */
  readonly ash: readonly Placed[];
  /** It exploded because the next step would have taken too much memory. */
  readonly outOfSpace?: boolean;
}

/** A ship is taken out of an active soup once it is so many ranges ahead. */
const CLEARANCE = 10;
/** Ships are looked for whenever the box around the soup has grown by this factor. */
const STRETCH = 1.25;
/** Past this generation a soup is looked at less often, and its escaped ships count towards its limit. */
const LONG = 4096;
/** A list of cells takes eight bytes a number, and as much again while it grows. */
const MAX_COORDINATES = RUNNER_MEMORY / 16;
/** The generations of settled soups that are worth a kernel for the plane. */
const PLANE_WORTH = 10_000;
let sharedPlane: PlaneStepper | undefined;

export class Follower {
  /** By generation, in the last run. Escaped ships are included. Later entries are left over. */
  readonly populations: number[] = [];
  readonly runner: Runner;
  memo: CycleMemo;
  private plane?: PlaneStepper;
  private planeCredit = 0;

  private static last?: Follower;

  /** Steppers are costly to make, so a thread keeps one follower, and what it has learned of a rule. */
  static for(rule: LifeRule, d: number): Follower {
    if (Follower.last?.runner.d !== d) Follower.last = new Follower(d);
    const follower = Follower.last;
    if (follower.runner.ruleText === formatRule(rule)) return follower;
    follower.plane = undefined;
    follower.planeCredit = 0;
    follower.memo = new CycleMemo(follower.memo.runner);
    for (const runner of [follower.runner, follower.memo.runner]) runner.use(rule);
    return follower;
  }

  private constructor(d: number) {
    this.runner = new Runner(d);
    this.memo = new CycleMemo(new Runner(d));
  }

  /** Every cell is stepped until the end. */
  follow(start: CellList, patience: Patience): RunEnd {
    this.runner.load(start);
    return this.run(cellCount(start), patience, false) as RunEnd;
  }

  /** Ships are taken out as they leave. If one proves not to have been free, it starts again without that. */
  followSoup(make: (index: number) => Soup, index: number, patience: Patience): RunEnd {
    const { runner } = this;
    const quick = this.plane && this.followInPlane(this.plane, make(index), patience);
    if (quick) return quick;
    runner.loadSoup(make(index));
    const outcome = this.run(runner.population, patience, true);
    this.weigh(outcome);
    if (outcome) return outcome;
    runner.loadSoup(make(index));
    return this.run(runner.population, patience, false) as RunEnd;
  }

  /**
   * The plane's stepper pays where soups last long and then settle, so it is used only while the
   * rule's soups do. That changes no outcome.
   */
  private weigh(outcome: RunEnd | undefined): void {
    if (this.runner.d !== 2 || !BoxStepper.suits(this.runner.rule, 2)) return;
    const gain = outcome?.ending === 'settled' ? outcome.generation : -PLANE_WORTH / 2;
    this.planeCredit = clamp(this.planeCredit + gain, 0, 2 * PLANE_WORTH);
    if (this.planeCredit < PLANE_WORTH) this.plane = undefined;
    else if (!this.plane) (this.plane = sharedPlane ??= new PlaneStepper()).use(this.runner.rule);
  }

  /** Gives up on any soup that does not plainly settle. Ships cost so little here that none is taken out. */
  private followInPlane(
    plane: PlaneStepper,
    soup: Soup,
    { steps, limit }: Patience,
  ): RunEnd | undefined {
    const { populations } = this;
    let cells = plane.seed(soup);
    populations[0] = cells;
    for (
      let generation = 0, retry = 0, failures = 0;
      cells > 0 && cells <= limit && generation < steps;
    ) {
      cells = plane.step();
      populations[++generation] = cells;
      if (cells === 0) return { ending: 'settled', generation, ash: [] };
      if (generation % 32 > 0 || generation < retry || cells < 0 || cells > limit) continue;
      const period = periodOf(populations, generation, generation % 512 === 0 ? Infinity : 64);
      if (!period) continue;
      const list = sorted(boxed(plane.cells(), [0, 0]));
      const ash = ashOf(list, generation, Math.max(SHIP.period, 12 * period), this.memo);
      if (ash) return this.settled(ash, generation);
      retry = generation + Math.min(generation / 4, 2 ** ++failures);
    }
    return undefined;
  }

  private run(cells: number, patience: Patience, release: boolean): RunEnd | undefined {
    const { runner, populations, memo } = this;
    const { steps } = patience;
    const room = MAX_COORDINATES / (runner.d + 1);
    const limit = Math.min(patience.limit, room);
    const escaped: Placed[] = [];
    let before: Box | undefined;
    populations[0] = runner.population;
    for (let generation = 0, retry = 0, failures = 0, span = 0; ;) {
      const from = generation;
      let until = from + (from < 64 ? 16 : from < LONG ? 32 : 128);
      if (from < steps) until = Math.min(until, steps);
      while (generation < until && cells > 0 && cells <= limit) {
        cells = runner.step();
        if (cells < Infinity) populations[++generation] = runner.population;
      }
      if (cells === 0 && escaped.length === 0) return { ending: 'settled', generation, ash: [] };
      for (const ship of escaped)
        for (let at = from + 1; at <= generation; at++) populations[at] += populationAt(ship, at);
      if (cells > room) return { ending: 'exploded', generation, ash: escaped, outOfSpace: true };
      const exploded = cells > limit || (generation > LONG && populations[generation] > limit);
      const over = exploded || (generation >= steps && !patience.goesOn?.(populations, generation));
      // Long periods are rare, and slow to rule out.
      const longest = over || generation % 512 === 0 ? Infinity : 64;
      const period =
        over || generation >= retry ? periodOf(populations, generation, longest) : undefined;
      const box = runner.bounds();
      const size = volume(sidesOf(box));
      // A ship that leaves stretches the box.
      const stretched = release && size > STRETCH * span;
      const near = escaped.filter((ship) => isCaught(ship, generation, box));
      span = Math.min(span, size);
      if (!over && !period && !stretched && near.length === 0 && cells > 0) continue;
      const list = runner.cells();
      if (cells > 0 && near.some((ship) => isCaught(ship, generation, boxOf(list))))
        return undefined;
      if (cells === 0 || (!exploded && (over || period))) {
        const ash =
          ashOf(list, generation, Math.max(SHIP.period, 12 * (period ?? 0)), memo) ??
          (over ? this.lastLook(list, generation, limit) : undefined);
        const meets = (ship: Placed): boolean =>
          ash?.some((other) => mayMeet(ship, other, generation)) === true;
        if (escaped.some(meets)) return undefined;
        if (ash) return this.settled([...escaped, ...ash], generation);
        // Ships may take long to meet, and it is no use to look again at every chance.
        retry = generation + Math.min(generation / 4, 2 ** ++failures);
      }
      if (!stretched && !over) continue;
      if (over) {
        withoutEscapers(list, generation, 2, escaped, memo);
        return { ending: exploded ? 'exploded' : 'unsettled', generation, ash: escaped };
      }
      const rest = withoutEscapers(list, generation, CLEARANCE, escaped, memo, before);
      before = boxOf(rest);
      if (rest !== list) runner.load(rest);
      span = volume(sidesOf(runner.bounds()));
    }
  }

  /** Populations show a period only once it has run twice. This finds one that has run just once. */
  private lastLook(list: CellList, generation: number, limit: number): Placed[] | undefined {
    const { populations } = this;
    const repeats = (at: number): boolean =>
      [0, 1, 2].every((i) => i > at || populations[at - i] === populations[generation - i]);
    let earlier = 0;
    while (!repeats(earlier)) earlier++;
    const cycle = cycleOf(this.memo.runner, list, generation - earlier, limit);
    return cycle && [{ cycle, origin: list.origin, generation }];
  }

  private settled(ash: readonly Placed[], generation: number): RunEnd {
    // Most of the ash has one population in all of its phases, and is counted once.
    const varies = ({ cycle }: Placed): boolean =>
      cycle.populations.some((x) => x !== cycle.populations[0]);
    const changing = ash.filter(varies);
    const total = (some: readonly Placed[], at: number): number =>
      some.reduce((all, each) => all + populationAt(each, at), 0);
    const steady = total(ash, generation) - total(changing, generation);
    const expected = (at: number): number => steady + total(changing, at);
    while (generation > 0 && this.populations[generation - 1] === expected(generation - 1))
      generation--;
    return { ending: 'settled', generation, ash };
  }
}

/** Whether the ship has come within reach of the box around the rest. */
function isCaught(ship: Placed, generation: number, { low, high }: Box): boolean {
  const { origin, size } = cellsAt(ship, generation);
  const { reach } = ship.cycle;
  return origin.every((x, axis) => x < high[axis] + reach && low[axis] < x + size[axis] + reach);
}
