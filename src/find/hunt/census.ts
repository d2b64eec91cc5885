/** Counts what soups leave. Censuses add up in any order, so threads and machines can share them. */
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { Follower, type Patience } from '../identify/follow.js';
import { type LinearGrowth, linearGrowthOf } from '../identify/growth.js';
import { describe, type Description } from '../objects/code.js';
import type { Cycle } from '../objects/cycle.js';
import { objectsIn } from '../objects/separate.js';
import { type SoupConfig, soupMaker, type SoupSymmetry } from './soup.js';
import { type BaysTrial, runTrial } from './trial.js';

/** Which soup: its seed, and its number. */
export interface SoupId {
  readonly seed: number;
  readonly soup: number;
}

/** An object, with the first soup that left one. */
export interface Sighting extends Description, SoupId {
  readonly count: number;
}

const ODDITIES = ['longest', 'exploded', 'unsettled'] as const;

/** A soup that is worth a second look. */
export interface OddSoup extends SoupId {
  readonly why: (typeof ODDITIES)[number];
  /** When it settled, or was stopped. */
  readonly generation: number;
}

/** What came of some soups of one rule and symmetry. */
export interface Census {
  readonly rule: string;
  readonly sym: SoupSymmetry;
  readonly soups: number;
  readonly exploded: number;
  readonly unsettled: number;
  /** By code. */
  readonly specimens: Readonly<Record<string, Sighting>>;
  readonly odd: readonly OddSoup[];
}

export interface Batch {
  readonly config: SoupConfig & Patience;
  /** The soups' numbers are `first`, `first + stride`, and so on. */
  readonly first: number;
  readonly stride: number;
  readonly count: number;
  /**
   * In a sweep, how many more soups may explode or stay unsettled before the rule is dropped. A
   * sweep keeps only ships, rare oscillators and linear growth.
   */
  readonly lives?: number;
}

/** So many soups of each odd kind are kept. */
const SAMPLE = 5;

/** Most oscillators have a period of 2 or 4, and those from this one up are as rare as ships. */
const RARE_PERIOD = 5;

const isRare = ({ kind, period }: Cycle): boolean => kind === 'spaceship' || period >= RARE_PERIOD;

export function takeCensus({ config, first, stride, count, lives }: Batch): Census {
  const { rule, sym, seed, box } = config;
  const follower = Follower.for(rule, box.length);
  const make = soupMaker(config);
  const sweep = lives !== undefined;
  const ends = { settled: 0, exploded: 0, unsettled: 0 };
  const specimens: Record<string, Sighting & { count: number }> = {};
  const enter = (description: Description, soup: number): void =>
    void (specimens[description.code] ??= { ...description, seed, soup, count: 0 }).count++;
  let odd: OddSoup[] = [];
  let longest = sweep ? Infinity : 0;
  let soups = 0;
  for (; soups < count && ends.exploded + ends.unsettled !== lives; soups++) {
    const soup = first + soups * stride;
    const { ending, generation, ash } = follower.followSoup(make, soup, config);
    ends[ending]++;
    for (const { cycle } of ash) {
      if (sweep && !isRare(cycle)) continue;
      for (const object of objectsIn(cycle, follower.memo))
        if (!sweep || cycle.kind === 'spaceship' || isRare(object))
          enter(describe(object, follower.memo), soup);
    }
    const settled = ending === 'settled';
    const linear = settled ? undefined : linearGrowthOf(follower.populations, generation);
    if (linear) enter(describeGrowth(linear), soup);
    else if (settled ? generation > longest : !sweep) {
      odd = sampleOf([...odd, { why: settled ? 'longest' : ending, seed, soup, generation }]);
      longest = odd[SAMPLE - 1]?.why === 'longest' ? odd[SAMPLE - 1].generation : 0;
    }
  }
  const { exploded, unsettled } = ends;
  return { rule: formatRule(rule), sym, soups, exploded, unsettled, specimens, odd };
}

function describeGrowth({ period, gain }: LinearGrowth): Description {
  return { code: `yl${period}_${gain}`, kind: 'linear', period, displacement: [], cells: gain };
}

const earlier = (a: SoupId, b: SoupId): number => a.soup - b.soup || a.seed - b.seed;

/** The longest-lived of the soups that settled, and the first of the others. */
function sampleOf(soups: readonly OddSoup[]): OddSoup[] {
  return ODDITIES.flatMap((why) =>
    soups
      .filter((soup) => soup.why === why)
      .sort((a, b) => (why === 'longest' && b.generation - a.generation) || earlier(a, b))
      .slice(0, SAMPLE),
  );
}

/** The census of the soups of both, which are of one rule and symmetry. */
export function addCensus(a: Census | undefined, b: Census): Census {
  if (!a) return b;
  const specimens = { ...a.specimens };
  for (const specimen of Object.values(b.specimens)) {
    const twin = specimens[specimen.code];
    specimens[specimen.code] = twin
      ? { ...(earlier(twin, specimen) < 0 ? twin : specimen), count: twin.count + specimen.count }
      : specimen;
  }
  return {
    ...a,
    soups: a.soups + b.soups,
    exploded: a.exploded + b.exploded,
    unsettled: a.unsettled + b.unsettled,
    specimens,
    odd: sampleOf([...a.odd, ...b.odd]),
  };
}

/** What a hunt asks of a thread: a batch of soups, or a rule's trial. */
export type HuntJob = Batch | { readonly rule: LifeRule; readonly d: number };
export type HuntResult = Census | { readonly rule: string; readonly trial: BaysTrial };

export function doHuntJob(job: HuntJob): HuntResult {
  if ('config' in job) return takeCensus(job);
  return { rule: formatRule(job.rule), trial: runTrial(job.rule, job.d) };
}
