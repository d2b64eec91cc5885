/** All that a hunt knows: what it needs to go on, and to be added to another. */
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { filled, type Shape } from '../../engine/shape.js';
import { candidateRules, type Ranges } from '../search/candidates.js';
import { addCensus, type Census } from './census.js';
import { type SoupSymmetry, widestSoup } from './soup.js';
import type { BaysTrial } from './trial.js';

/** Hunts that agree on this can be added up. */
export interface Hunt {
  readonly field: { readonly rule: LifeRule } | { readonly ranges: Ranges };
  /** Its length is the dimension. */
  readonly box: Shape;
  readonly dens?: number;
  readonly steps: number;
  readonly limit: number;
}

/** A wide rule needs a wider soup, as far as a soup may be. */
export function usualBox(d: number, range = 1): Shape {
  const side = [32, 16, 6, 4, 4, 4][d - 1] ?? (d < 9 ? 3 : 2);
  return filled(d, Math.max(side, Math.min(side * range, widestSoup(d))));
}

/** One in a hundred of Conway's soups outlasts 4000 generations. A sweep cannot wait for them. */
export function usualSteps(d: number, sweep: boolean): number {
  return d > 2 ? 300 : sweep ? 4000 : 40_000;
}

export function usualLimit(cells: number): number {
  return Math.max(2000, 2 * cells);
}

export function rulesOf({ field, box }: Hunt): LifeRule[] {
  return 'rule' in field ? [field.rule] : candidateRules(box.length, field.ranges);
}

/** The option on which two hunts differ, if there is one. */
export function differenceOf(a: Hunt, b: Hunt): string | undefined {
  if (a.box.length !== b.box.length) return 'd=';
  if (JSON.stringify(a.field) !== JSON.stringify(b.field))
    return 'rule' in a.field || 'rule' in b.field ? 'rule=' : 'ranges';
  const names = ['box', 'dens', 'steps', 'limit'] as const;
  const name = names.find((each) => String(a[each]) !== String(b[each]));
  return name && `${name}=`;
}

/** A seed's first soups, with none left out. In a share, they are the first of those dealt to it. */
export interface HuntPart extends Census {
  readonly seed: number;
}

/** As it is saved. */
export interface Findings {
  readonly parts: readonly HuntPart[];
  /** By rule. */
  readonly trials: Readonly<Record<string, BaysTrial>>;
  /** False under `trial=off`. */
  readonly wantsTrial: boolean;
}

type PartId = Pick<HuntPart, 'rule' | 'sym' | 'seed'>;
const nameOf = ({ rule, sym, seed }: PartId): string => `${rule} ${sym} ${seed}`;
const SYMMETRIES: readonly SoupSymmetry[] = ['none', 'mirror', 'full'];

export class HuntRecord {
  readonly trials: Record<string, BaysTrial> = {};
  wantsTrial = false;
  private readonly parts = new Map<string, HuntPart>();
  private readonly order: Map<string, number>;

  constructor(readonly hunt: Hunt) {
    this.order = new Map(rulesOf(hunt).map((rule, i) => [formatRule(rule), i]));
  }

  part(id: PartId): HuntPart | undefined {
    return this.parts.get(nameOf(id));
  }

  /** Adds soups that it does not have yet. */
  add(part: HuntPart): void {
    this.parts.set(nameOf(part), { ...addCensus(this.part(part), part), seed: part.seed });
  }

  /**
   * Takes in another record. Of two runs of one seed the longer holds the shorter, so only it is
   * kept. Gives the number of soups that both had.
   */
  absorb({ parts, trials, wantsTrial }: Findings): number {
    Object.assign(this.trials, trials);
    this.wantsTrial ||= wantsTrial;
    let repeated = 0;
    for (const part of parts) {
      const known = this.part(part)?.soups ?? 0;
      repeated += Math.min(known, part.soups);
      if (part.soups > known) this.parts.set(nameOf(part), part);
    }
    return repeated;
  }

  /** In the order of the rules, however they came in. */
  findings(): Findings {
    const rank = ({ rule }: HuntPart): number => this.order.get(rule) ?? 0;
    const kind = ({ sym }: HuntPart): number =>
      SYMMETRIES.findIndex((each) => sym.startsWith(each));
    const parts = [...this.parts.values()].sort(
      (a, b) =>
        rank(a) - rank(b) || kind(a) - kind(b) || a.sym.localeCompare(b.sym) || a.seed - b.seed,
    );
    const byCode = (part: HuntPart): HuntPart => {
      const entries = Object.entries(part.specimens).sort(([a], [b]) => (a < b ? -1 : 1));
      return { ...part, specimens: Object.fromEntries(entries) };
    };
    const tried = [...this.order.keys()].filter((rule) => rule in this.trials);
    const trials = Object.fromEntries(tried.map((rule) => [rule, this.trials[rule]]));
    return { parts: parts.map(byCode), trials, wantsTrial: this.wantsTrial };
  }
}
