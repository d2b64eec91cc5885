/** What `brane discover` looks for, and what it finds. Both are plain data, which shares hold. */
import type { FoldedPattern } from '../../engine/cells/symmetry.js';
import type { Neighbours } from '../../engine/neighbourhood.js';
import type { LifeRule } from '../../engine/rule.js';
import type { SoupSymmetry } from '../hunt/soup.js';
import { type Speed, unsigned } from '../objects/cycle.js';
import type { Swimmer } from '../swimmers/search.js';

export type FindKind =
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

export function hasSpeed({ displacement, period }: Speed, wanted: Speed): boolean {
  const sorted = unsigned(displacement);
  const isAlike = (x: number, axis: number): boolean =>
    x * wanted.period === (wanted.displacement[axis] ?? 0) * period;
  return (wanted.displacement.length === 1 ? sorted.slice(0, 1) : sorted).every(isAlike);
}

/** Where the guns of each rank have their lowest birth count. */
export function usualBirth(d: number): [number, number] {
  const known: [number, number][] = [
    [1, 2],
    [2, 3],
    [5, 7],
    [8, 14],
    [14, 34],
  ];
  return known[d - 1] ?? [14 * 2 ** (d - 5), Math.round(34 * 2.4 ** (d - 5))];
}
