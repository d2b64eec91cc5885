/** What `brane discover` looks for, and what it finds. Both are plain data, which shares hold. */
import { type FoldedPattern, unfolded } from '../../engine/cells/symmetry.js';
import type { Neighbours } from '../../engine/neighbourhood.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import type { SoupSymmetry } from '../hunt/soup.js';
import { type PatternFile, tagOf } from '../listing.js';
import { type Speed, speedOf, withSpeed } from '../objects/cycle.js';
import { rleOf } from '../objects/pattern.js';
import { type Swimmer, swimmerFile } from '../swimmers/search.js';

type FindKind =
  'gun' | 'spaceship' | 'oscillator' | 'puffer' | 'rake' | 'replicator' | 'bug' | 'swimmer';

export interface Quest {
  readonly d: number;
  readonly kind: FindKind;
  readonly neighbours: Neighbours;
  readonly seed: number;
  /** The symmetry of random seeds. */
  readonly sym: SoupSymmetry;
  /** The lowest and highest count at which birth may start. */
  readonly birth: readonly [number, number];
  readonly period?: number;
  /** Of the find if it moves, and of a gun's ships. One number is the largest distance alone. */
  readonly speed?: Speed;
  /** The cells that every try starts from, in place of a random seed. */
  readonly shape?: FoldedPattern;
  /** A try ends once it has more cells than this. */
  readonly limit?: number;
  /** Whether the tries go through every rule for the shape, and not through random ones. */
  readonly isExhaustive?: boolean;
}

export type Find = LifeFind | (Swimmer & Pick<LifeFind, 'attempt'>);

export interface LifeFind {
  /** The number of the try that gave it. */
  readonly attempt: number;
  /** Finds with the same id are the same find. */
  readonly id: string;
  readonly pattern: FoldedPattern;
  readonly cells: number;
  readonly period: number;
  /** Positive and descending. */
  readonly displacement: readonly number[];
  /** It works in every rule from this one to `maxRule`. */
  readonly rule: LifeRule;
  readonly maxRule: string;
  /** The ships that it emits in a period: how many of each code, and their speed. */
  readonly emits: readonly (Speed & { readonly code: string; readonly count: number })[];
}

export const repeatsItself = (kind: FindKind): boolean =>
  kind === 'spaceship' || kind === 'oscillator' || kind === 'bug';

/** Whether it must have an axis with no mirror, to move along. */
export const mustMove = (kind: FindKind): boolean => kind !== 'gun' && kind !== 'oscillator';

export interface Results {
  /** In a share, it counts the tries that were dealt to it. */
  readonly tries: number;
  readonly finds: readonly Find[];
}

/**
 * Adds the next tries, which are `stride` apart, up to the one that brings the different finds to
 * `wanted`. It forgets those after that, so the result does not depend on how they were batched.
 */
export function extended(known: Results, next: Results, wanted = Infinity, stride = 1): Results {
  const byId = new Map(known.finds.map((find) => [find.id, find]));
  let last = Infinity;
  for (const find of next.finds) {
    // One try may give many finds, and a record holds whole tries.
    if (find.attempt > last) break;
    if (!byId.has(find.id)) byId.set(find.id, find);
    if (byId.size >= wanted) last = find.attempt;
  }
  const tries = last < Infinity ? Math.floor(last / stride) + 1 : known.tries + next.tries;
  return { tries, finds: [...byId.values()] };
}

/** A find's file, with what it is in words and its columns of the census. */
export function exhibitOf(
  { d, kind, seed }: Quest,
  find: Find,
): PatternFile & Record<string, unknown> {
  const { period } = find;
  const row = { ...find, kind, seed, try: find.attempt };
  if ('profile' in find) {
    const name = `swimmer-m${Math.round(find.mass)}-${tagOf(`${find.rule} ${find.profile}`)}.json`;
    const title = `Swimmer at ${find.speed} cells a step${period ? `, with a beat of ${period} steps` : ''}`;
    return { ...row, name, file: name, title, text: () => swimmerFile(find, title) };
  }
  const rule = formatRule(find.rule);
  const name = `${kind}-p${period}-c${find.cells}-${tagOf(`${rule} ${JSON.stringify(find.pattern)}`)}.rle`;
  const heading = `${withSpeed(kind, find)} in ${rule}`;
  const emits = find.emits.map((each) => `${each.count} at ${speedOf(each)}`).join(' and ');
  const codes = find.emits.map(({ code }) => code);
  const comments = [`#N ${heading}`, '#O found by brane discover'];
  if (emits) comments.push(`#C It emits ${emits} in each period.`);
  const title = emits ? `${heading}, emitting ${emits}` : heading;
  const text = (): string => rleOf(unfolded(find.pattern, d), find.rule, comments);
  return { ...row, name, file: name, rule, emits, codes, title, text };
}
