/** The finds of a search of the rules, as a table and pattern files. */
import { stringify } from 'csv-stringify/sync';
import { formatRule } from '../../engine/rule.js';
import { speedOf } from '../objects/cycle.js';
import { tagOf, type Listing } from '../objects/listing.js';
import { visitorOf } from '../objects/sparse-grid.js';
import { unfolded } from '../objects/symmetry.js';
import { writeRle } from '../../patterns/write.js';
import { travels, type Find, type Quest } from './quest.js';

export function listingOf(quest: Quest, finds: readonly Find[]): Listing {
  const { d, kind, seed } = quest;
  const rows = finds.map((find) => {
    const { period, displacement, cells, rule, maxRule, emits, attempt } = find;
    const codes = emits.map(({ code }) => code).join(' ');
    return [
      ...[kind, period, displacement.join(' '), cells, fileOf(quest, find), formatRule(rule)],
      ...[maxRule, emissionOf(find), codes, attempt, seed],
    ];
  });
  const header = 'kind period displacement cells file rule maxRule emits codes try seed';
  const files = finds.map((find) => {
    const { rule, pattern, emits } = find;
    const comments = [
      `#N ${titleOf(quest, find)} in ${formatRule(rule)}`,
      '#O found by brane discover',
      ...(emits.length > 0 ? [`#C It emits ${emissionOf(find)} in each period.`] : []),
    ];
    const text = (): string =>
      writeRle({ d, rule, comments, cells: visitorOf(unfolded(pattern, d)) });
    return { name: fileOf(quest, find), version: '', text };
  });
  return { files, tables: { 'census.csv': stringify([header.split(' '), ...rows]) } };
}

export function fileOf({ kind }: Quest, { period, cells, rule, pattern }: Find): string {
  return `${kind}-p${period}-c${cells}-${tagOf(`${formatRule(rule)} ${JSON.stringify(pattern)}`)}.rle`;
}

export function titleOf({ kind }: Quest, find: Find): string {
  return travels(kind) ? `${speedOf(find)} ${kind}` : `Period ${find.period} ${kind}`;
}

/** Such as `8 at (1,0,0,0)c/2`. */
export function emissionOf({ emits }: Find): string {
  return emits.map((ships) => `${ships.count} at ${speedOf(ships)}`).join(' and ');
}
