/** The results of a hunt as tables and pattern files. */
import type { CellList } from '../../engine/cells/list.js';
import { hashOf } from '../../engine/noise.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { formatShape, sum, volume } from '../../engine/shape.js';
import { csvOf, type Listing, type PatternFile, tagOf } from '../listing.js';
import { speedOf, withSpeed } from '../objects/cycle.js';
import { nameOf } from '../objects/names.js';
import { rleOf } from '../objects/pattern.js';
import { cellsOfSoup } from '../objects/runner.js';
import { addCensus, type Census, type OddSoup, type Sighting, type SoupId } from './census.js';
import { type Findings, type Hunt, rulesOf, usualBox, usualLimit, usualSteps } from './record.js';
import { type SoupConfig, soupMaker } from './soup.js';
import { type BaysTrial, UNTESTED } from './trial.js';

/** The census of one rule and symmetry, over all its seeds. `hunt.md` says what each column is. */
interface Total extends Census, BaysTrial {
  readonly seeds: readonly number[];
  readonly ships: number;
  readonly sightings: number;
  readonly speeds: readonly string[];
  readonly linear: number;
}

/** A soup, or an object from one, that has a file. */
type Row = Pick<Census, 'rule' | 'sym'> & SoupId & { readonly file: string };

export interface HuntReport extends Listing {
  readonly isSweep: boolean;
  readonly totals: readonly Total[];
  /** In the order of the totals, and in each the commonest first. */
  readonly finds: readonly (Row & Sighting)[];
}

export const SOUP_FOLDER = 'soups';
const USUAL_SEED = 42;
const OBJECTS = 'kind period displacement cells count file rule sym soup code name seed';
const RULES =
  'rule sym soups exploded unsettled bounded ships sightings speeds linear seeds evidence';
const FATES = { longest: 'settles', exploded: 'explodes', unsettled: 'is still active' };

/** `catalogue` has the names of built-in patterns, by their codes. */
export function reportOf(
  hunt: Hunt,
  findings: Findings,
  catalogue: ReadonlyMap<string, string>,
): HuntReport {
  const isSweep = 'ranges' in hunt.field;
  const totals = totalsOf(findings);
  const finds = totals.flatMap(({ rule, sym, specimens }) =>
    Object.values(specimens)
      .map((each) => {
        const name = nameOf(rule, each.code) ?? catalogue.get(each.code);
        return { ...each, rule, sym, name, file: fileOf(rule, each) };
      })
      .sort((a, b) => b.count - a.count || (a.file < b.file ? -1 : 1)),
  );
  const soups = totals.flatMap(({ rule, sym, odd }) =>
    odd.map((each) => {
      const file = `${SOUP_FOLDER}/${each.why}-${sym}-${each.seed}-${each.soup}.rle`;
      return { ...each, rule, sym, file };
    }),
  );
  // A sweep's census is of ships, so its rare oscillators have a table of their own.
  const isApart = ({ kind }: Sighting): boolean => isSweep && kind === 'oscillator';
  const listed = finds.filter((find) => !isApart(find));
  const tables = {
    'census.csv': csvOf(OBJECTS, listed),
    'rules.csv': csvOf(RULES, totals),
    ...(isSweep
      ? { 'oscillators.csv': csvOf(OBJECTS, finds.filter(isApart)) }
      : { 'soups.csv': csvOf('why generation file rule sym soup seed', soups) }),
  };
  return { isSweep, totals, finds, tables, files: filesOf(hunt, [...finds, ...soups]) };
}

function totalsOf({ parts, trials }: Findings): Total[] {
  const sums = new Map<string, Census & { seeds: number[] }>();
  for (const part of parts) {
    const name = `${part.rule} ${part.sym}`;
    const before = sums.get(name);
    sums.set(name, { ...addCensus(before, part), seeds: [...(before?.seeds ?? []), part.seed] });
  }
  return Array.from(sums.values(), (census) => {
    const [ships, growths] = ['spaceship', 'linear'].map((wanted) =>
      Object.values(census.specimens).filter(({ kind }) => kind === wanted),
    );
    const [sightings, linear] = [ships, growths].map((all) => sum(all.map(({ count }) => count)));
    const speeds = [...new Set(ships.map(speedOf))].sort();
    const trial = trials[census.rule] ?? UNTESTED;
    return { ...census, ...trial, ships: ships.length, sightings, speeds, linear };
  });
}

/** An object that several symmetries gave has one file, which tells of the first of them. */
function filesOf(hunt: Hunt, rows: readonly (Row & (Sighting | OddSoup))[]): PatternFile[] {
  const rules = new Map(rulesOf(hunt).map((rule) => [formatRule(rule), rule]));
  const files = new Map<string, PatternFile>();
  for (const row of rows) {
    const rule = rules.get(row.rule) as LifeRule;
    const from = `#C From soup ${row.soup}, the last of: ${commandFor(hunt, row, rule.range)}`;
    const comments = [`#N ${titleFor(row)} in ${row.rule}`, '#O found by brane hunt', from];
    if ('code' in row) comments.push(`#C code ${row.code}`);
    const text = (): string =>
      rleOf(('code' in row && row.grid) || soupOf(hunt, { ...row, rule }), rule, comments);
    if (!files.has(row.file)) files.set(row.file, { name: row.file, version: from, text });
  }
  return [...files.values()];
}

function commandFor({ box, dens, steps, limit }: Hunt, row: Row, range?: number): string {
  const d = box.length;
  const options = [
    ['seed', row.seed, USUAL_SEED],
    ['box', formatShape(box), formatShape(usualBox(d, range))],
    ['dens', dens, undefined],
    ['steps', steps, usualSteps(d, false)],
    ['limit', limit, usualLimit(volume(box))],
  ].flatMap(([name, value, usual]) => (value === usual ? [] : [` ${name}=${value}`]));
  return `brane hunt d=${d} rule=${row.rule} sym=${row.sym} soups=${row.soup + 1}${options.join('')}`;
}

export function soupOf(hunt: Hunt, id: SoupId & Pick<SoupConfig, 'rule' | 'sym'>): CellList {
  return cellsOfSoup(soupMaker({ ...id, ...hunt })(id.soup));
}

/** The same object in the same rule always gets the same name, whatever soups it came from. */
function fileOf(rule: string, { kind, period, cells, grid, code }: Sighting): string {
  const form = grid ? hashOf(grid.cells).toString(36).padStart(11, '0') : code;
  // The middle word keeps the names that asymmetric soups' objects have always had.
  return `${kind}-p${period}-c${cells}-${tagOf(`${rule} none ${form}`)}.rle`;
}

function titleFor(row: Sighting | OddSoup): string {
  if ('why' in row) return `Soup that ${FATES[row.why]} at generation ${row.generation}`;
  const { kind, period, cells } = row;
  if (kind === 'linear') return `Soup that gains ${cells} cells every ${period} generations`;
  return kind === 'still' ? 'Still life' : withSpeed(kind, row);
}
