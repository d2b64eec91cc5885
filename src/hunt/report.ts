/** The results of a hunt as tables and pattern files. */
import { hashOf } from '../engine/hash.js';
import { sum } from '../engine/shape.js';
import type { Census, Specimen } from './census.js';
import { toCsv } from '../search/csv.js';

export interface Find {
  readonly census: Census;
  readonly specimen: Specimen;
  /** The same object in the same rule always gets the same name. */
  readonly file: string;
}

/** In the order of the censuses, and in each the commonest first. */
export function findsOf(censuses: readonly Census[]): Find[] {
  return censuses.flatMap((census) => {
    const finds = Object.entries(census.specimens).map(([key, specimen]) => {
      const code = hashOf(new TextEncoder().encode(`${census.rule} ${census.sym} ${key}`))
        .toString(36)
        .slice(-8);
      return {
        census,
        specimen,
        file: `${specimen.kind}-p${specimen.period}-c${specimen.cells}-${code}.rle`,
      };
    });
    return finds.sort((a, b) => b.specimen.count - a.specimen.count || (a.file < b.file ? -1 : 1));
  });
}

export function censusCsv(finds: readonly Find[]): string {
  const rows = finds.map(
    ({ census, specimen: { kind, period, displacement, cells, count, soup }, file }) => [
      kind,
      period,
      displacement.join(' '),
      cells,
      count,
      file,
      census.rule,
      census.sym,
      soup,
    ],
  );
  return toCsv([
    ['kind', 'period', 'displacement', 'cells', 'count', 'file', 'rule', 'sym', 'soup'],
    ...rows,
  ]);
}

export function shipsIn(census: Census): Specimen[] {
  return Object.values(census.specimens).filter(({ kind }) => kind === 'spaceship');
}

export function speedsIn(census: Census): string[] {
  return [...new Set(shipsIn(census).map(speedOf))];
}

export function isBounded({ exploded, unsettled }: Census): boolean {
  return exploded + unsettled === 0;
}

/** A row for each rule and symmetry. */
export function soupsCsv(censuses: readonly Census[]): string {
  const rows = censuses.map((census) => {
    const { rule, sym, soups, exploded, unsettled } = census;
    const ships = shipsIn(census);
    const speeds = speedsIn(census).sort().join(' ');
    return [
      rule,
      sym,
      soups,
      exploded,
      unsettled,
      isBounded(census) ? 'yes' : 'no',
      ships.length,
      sum(ships.map(({ count }) => count)),
      speeds,
    ];
  });
  return toCsv([
    ['rule', 'sym', 'soups', 'exploded', 'unsettled', 'bounded', 'ships', 'sightings', 'speeds'],
    ...rows,
  ]);
}

/** Such as `(1,1,0,0)c/4`. */
export function speedOf({
  displacement,
  period,
}: Pick<Specimen, 'displacement' | 'period'>): string {
  return `(${displacement.join(',')})c/${period}`;
}
