/** What a hunt writes in its folder, and says at its end. */
import { join } from 'node:path';
import { sum } from '../../engine/shape.js';
import type { HuntRecord } from '../../find/hunt/record.js';
import { linearIn, Report, shipsIn, SOUP_FOLDER, speedsIn } from '../../find/hunt/report.js';
import { catalogueNames } from '../../io/built-in.js';
import { counted } from '../../pipeline/world/reporter.js';
import type { Contents } from '../finds/folder.js';
import { CENSUS_FILE } from '../shares.js';
import type { HuntSettings } from './merge.js';

const LISTED_SHIPS = 8;
/** Known ships take from thousands to a hundred million soups each, so fewer than this say little. */
const ENOUGH_SOUPS = 1e6;

export function contentsOf(record: HuntRecord, path: string, run?: HuntSettings['run']): Contents {
  const { hunt } = record;
  const results = record.findings();
  const report = new Report(hunt, results, catalogueNames());
  return {
    record: { kind: 'hunt', settings: { hunt, run }, results },
    files: report.patternFiles(),
    tables: report.tables(),
    // A soup that was among the longest-lived at a checkpoint may be so no longer.
    mayRemove: (name) => name.startsWith(`${SOUP_FOLDER}/longest-`),
    summary: (whole) => summaryOf(report, path, whole),
  };
}

function summaryOf({ totals, finds, isSweep }: Report, path: string, whole: boolean): string[] {
  const total = (field: 'soups' | 'exploded' | 'unsettled'): number =>
    sum(totals.map((census) => census[field]));
  const different = (wanted: (kind: string) => boolean): number =>
    new Set(finds.flatMap(({ specimen: { kind, code } }) => (wanted(kind) ? code : []))).size;
  const ships = different((kind) => kind === 'spaceship');
  const all = different((kind) => kind !== 'linear');
  const objects = isSweep
    ? counted(ships, 'different spaceship')
    : `${counted(all, 'different object')}, with ${counted(ships, 'spaceship')}`;
  const lines = [
    `${counted(total('soups'), 'soup')}, ${total('exploded')} exploded, ${total('unsettled')} unsettled; ${objects}`,
  ];
  for (const each of totals) {
    const linear = linearIn(each);
    if (isSweep && linear + shipsIn(each).length === 0) continue;
    const facts = [
      { yes: 'bounded', no: 'not bounded', untested: 'untested' }[each.bounded] +
        (each.evidence && !isSweep ? ` (${each.evidence})` : ''),
      ...(shipsIn(each).length > 0 ? [`ships at ${speedsIn(each).join(' ')}`] : []),
      ...(linear > 0 ? [`linear growth in ${counted(linear, 'soup')}`] : []),
    ];
    lines.push(`  ${each.rule} sym=${each.sym}: ${facts.join(', ')}`);
  }
  const shipFiles = finds.filter(({ specimen }) => specimen.kind === 'spaceship');
  if (whole && shipFiles.length <= LISTED_SHIPS)
    lines.push(...shipFiles.map(({ file }) => `  pattern=${join(path, file)}`));
  const most = totals.reduce((best, { soups }) => Math.max(best, soups), 0);
  if (ships === 0 && most < ENOUGH_SOUPS)
    lines.push(
      `note: ${counted(most, 'soup')}${isSweep ? ' a rule' : ''} may be too few to expect a ship, as life-4d's glider takes 40,000 at best; raise soups=, or try sym=mirror or a smaller box=`,
    );
  const patterns = whole ? 'a pattern file for each object' : 'some of the pattern files';
  return [...lines, `wrote ${join(path, CENSUS_FILE)}, rules.csv and ${patterns}`];
}
