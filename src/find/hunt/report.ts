/** The results of a hunt as tables and pattern files. */
import type { CellList } from '../../engine/cells/list.js';
import { hashOf } from '../../engine/hash.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { formatShape, sum, volume } from '../../engine/shape.js';
import { csvOf, type PatternFile, tagOf } from '../listing.js';
import { speedOf, withSpeed } from '../objects/cycle.js';
import { nameOf } from '../objects/names.js';
import { rleOf } from '../objects/pattern.js';
import { cellsOfSoup } from '../objects/runner.js';
import { addCensus, type Census, type OddSoup, type SoupId, type Specimen } from './census.js';
import { type Findings, type Hunt, rulesOf, usualBox, usualLimit, usualSteps } from './record.js';
import { type SoupConfig, soupMaker } from './soup.js';
import { type Trial, UNTESTED } from './trial.js';

/** The census of one rule and symmetry, over all its seeds. */
export interface Total extends Census, Trial {
  readonly seeds: readonly number[];
}

export const SOUP_FOLDER = 'soups';
const USUAL_SEED = 42;

export function shipsIn({ specimens }: Census): Specimen[] {
  return Object.values(specimens).filter(({ kind }) => kind === 'spaceship');
}

export function speedsIn(census: Census): string[] {
  return [...new Set(shipsIn(census).map(speedOf))].sort();
}

export function linearIn({ specimens }: Census): number {
  return sum(Object.values(specimens).map(({ kind, count }) => (kind === 'linear' ? count : 0)));
}

export class HuntReport {
  readonly isSweep: boolean;
  readonly totals: readonly Total[];
  /** In the order of the totals, and in each the commonest first. */
  readonly finds: readonly { total: Total; specimen: Specimen; file: string }[];
  private readonly rules: Map<string, LifeRule>;

  constructor(
    private readonly hunt: Hunt,
    { parts, trials }: Findings,
    /** The names of built-in patterns, by their codes. */
    private readonly catalogue: ReadonlyMap<string, string>,
  ) {
    this.isSweep = 'ranges' in hunt.field;
    const totals = new Map<string, Total>();
    for (const part of parts) {
      const name = `${part.rule} ${part.sym}`;
      const before = totals.get(name);
      const seeds = [...(before?.seeds ?? []), part.seed];
      totals.set(name, { ...addCensus(before, part), ...(trials[part.rule] ?? UNTESTED), seeds });
    }
    this.totals = [...totals.values()];
    this.rules = new Map(rulesOf(hunt).map((rule) => [formatRule(rule), rule]));
    this.finds = this.totals.flatMap((total) =>
      Object.values(total.specimens)
        .map((specimen) => ({ total, specimen, file: fileOf(total.rule, specimen) }))
        .sort((a, b) => b.specimen.count - a.specimen.count || (a.file < b.file ? -1 : 1)),
    );
  }

  /** A sweep's census is of ships, so its rare oscillators have a table of their own. */
  tables(): Record<string, string> {
    const isApart = ({ specimen }: HuntReport['finds'][number]): boolean =>
      this.isSweep && specimen.kind === 'oscillator';
    return {
      'census.csv': this.censusCsv(this.finds.filter((find) => !isApart(find))),
      'rules.csv': this.rulesCsv(),
      ...(this.isSweep
        ? { 'oscillators.csv': this.censusCsv(this.finds.filter(isApart)) }
        : { 'soups.csv': this.soupsCsv() }),
    };
  }

  private censusCsv(finds: HuntReport['finds']): string {
    const rows = finds.map(({ total: { rule, sym }, specimen, file }) => {
      const { kind, period, displacement, cells, count, soup, code, seed } = specimen;
      const name = nameOf(rule, code) ?? this.catalogue.get(code) ?? '';
      const speed = displacement.join(' ');
      return [kind, period, speed, cells, count, file, rule, sym, soup, code, name, seed];
    });
    return csvOf('kind period displacement cells count file rule sym soup code name seed', rows);
  }

  private rulesCsv(): string {
    const rows = this.totals.map((total) => {
      const { rule, sym, soups, exploded, unsettled, bounded, seeds, evidence } = total;
      const ships = shipsIn(total);
      const sightings = sum(ships.map(({ count }) => count));
      return [
        ...[rule, sym, soups, exploded, unsettled, bounded, ships.length, sightings],
        ...[speedsIn(total).join(' '), linearIn(total), seeds.join(' '), evidence],
      ];
    });
    const header =
      'rule sym soups exploded unsettled bounded ships sightings speeds linear seeds evidence';
    return csvOf(header, rows);
  }

  private soupsCsv(): string {
    const rows = this.totals.flatMap((total) =>
      total.odd.map((odd) => {
        const { why, generation, soup, seed } = odd;
        return [why, generation, soupFileOf(total, odd), total.rule, total.sym, soup, seed];
      }),
    );
    return csvOf('why generation file rule sym soup seed', rows);
  }

  /** An object that several symmetries gave has one file, which tells of the first of them. */
  patternFiles(): PatternFile[] {
    const files = new Map<string, PatternFile>();
    /** Without an object, the file holds the soup. */
    const add = (
      name: string,
      total: Total,
      id: SoupId,
      title: string,
      object?: Specimen,
    ): void => {
      const { sym } = total;
      const rule = this.rules.get(total.rule) as LifeRule;
      const from = `#C From soup ${id.soup}, the last of: ${this.commandFor(total, id)}`;
      const comments = [`#N ${title} in ${total.rule}`, '#O found by brane hunt', from];
      if (object) comments.push(`#C code ${object.code}`);
      const text = (): string =>
        rleOf(object?.grid ?? soupOf(this.hunt, { ...id, rule, sym }), rule, comments);
      if (!files.has(name)) files.set(name, { name, version: from, text });
    };
    for (const { total, specimen, file } of this.finds)
      add(file, total, specimen, specimenTitleOf(specimen), specimen);
    for (const total of this.totals)
      for (const odd of total.odd) add(soupFileOf(total, odd), total, odd, soupTitleOf(odd));
    return [...files.values()];
  }

  private commandFor({ rule, sym }: Census, { seed, soup }: SoupId): string {
    const { box, dens, steps, limit } = this.hunt;
    const d = box.length;
    const options = [
      ['seed', seed, USUAL_SEED],
      ['box', formatShape(box), formatShape(usualBox(d, this.rules.get(rule)?.range))],
      ['dens', dens, undefined],
      ['steps', steps, usualSteps(d, false)],
      ['limit', limit, usualLimit(volume(box))],
    ].flatMap(([name, value, usual]) => (value === usual ? [] : [` ${name}=${value}`]));
    return `brane hunt d=${d} rule=${rule} sym=${sym} soups=${soup + 1}${options.join('')}`;
  }
}

export function soupOf(
  { box, dens }: Hunt,
  id: SoupId & Pick<SoupConfig, 'rule' | 'sym'>,
): CellList {
  return cellsOfSoup(soupMaker({ ...id, box, dens })(id.soup));
}

/** The same object in the same rule always gets the same name, whatever soups it came from. */
function fileOf(rule: string, { kind, period, cells, grid, code }: Specimen): string {
  const form = grid ? hashOf(grid.cells).toString(36).padStart(11, '0') : code;
  // The middle word keeps the names that asymmetric soups' objects have always had.
  return `${kind}-p${period}-c${cells}-${tagOf(`${rule} none ${form}`)}.rle`;
}

function soupFileOf({ sym }: Census, { why, seed, soup }: OddSoup): string {
  return `${SOUP_FOLDER}/${why}-${sym}-${seed}-${soup}.rle`;
}

function specimenTitleOf(specimen: Specimen): string {
  const { kind, period, cells } = specimen;
  if (kind === 'linear') return `Soup that gains ${cells} cells every ${period} generations`;
  return kind === 'still' ? 'Still life' : withSpeed(kind, specimen);
}

function soupTitleOf({ why, generation }: OddSoup): string {
  const fate = { longest: 'settles', exploded: 'explodes', unsettled: 'is still active' }[why];
  return `Soup that ${fate} at generation ${generation}`;
}
