/** The folder that a hunt, or a merge of its shares, writes. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatRule, type Rule } from '../engine/rule.js';
import type { Symmetry } from '../engine/seed.js';
import { sum } from '../engine/shape.js';
import type { Census } from '../hunt/census.js';
import {
  censusCsv,
  findsOf,
  isBounded,
  shipsIn,
  soupsCsv,
  speedOf,
  speedsIn,
  type Find,
} from '../hunt/report.js';
import type { SoupConfig } from '../hunt/soup.js';
import { cellsOf } from '../hunt/sparse-grid.js';
import { writeRle } from '../patterns/write.js';
import { counted, type Reporter } from '../run/reporter.js';
import { candidateRules, type Ranges } from '../search/candidates.js';
import { Target, prepareFolder } from './files.js';
import { CENSUS_FILE } from './shares.js';

/** All that decides a hunt's result. */
export interface Hunt {
  readonly recipe: Omit<SoupConfig, 'rule' | 'sym'>;
  readonly field: { readonly rule: Rule } | { readonly ranges: Ranges };
  readonly syms: readonly Symmetry[];
  readonly soups: number;
  /** The given options that a command needs to make the same soups. */
  readonly given: string;
}

export function recipesOf({ recipe, field, syms }: Hunt): SoupConfig[] {
  const rules = 'rule' in field ? [field.rule] : candidateRules(recipe.d, field.ranges);
  return rules.flatMap((rule) => syms.map((sym) => ({ ...recipe, rule, sym })));
}

export class HuntFolder {
  /** Censuses so far, as `addCensus` keeps them. */
  readonly totals = new Map<string, Census>();
  /** The soup that each pattern file written so far names. */
  private readonly written = new Map<string, number>();
  private readonly recipes: Map<string, SoupConfig>;

  constructor(
    readonly path: string,
    private readonly hunt: Hunt,
    private readonly reporter: Reporter,
  ) {
    this.recipes = new Map(
      recipesOf(hunt).map((recipe) => [`${formatRule(recipe.rule)} ${recipe.sym}`, recipe]),
    );
    prepareFolder(path, `out=${path}`);
    if (existsSync(join(path, CENSUS_FILE)))
      this.reporter.say(
        `note: this replaces the census in ${path}; the earlier pattern files stay`,
      );
  }

  target(name: string): Target {
    return new Target(join(this.path, name), 'out');
  }

  /** In the order of the rules, however they came in. */
  censuses(): Census[] {
    return [...this.recipes.keys()].flatMap((key) => this.totals.get(key) ?? []);
  }

  /** Writes what has been found so far: the patterns first, so that the census never names a missing one. */
  write(): void {
    const censuses = this.censuses();
    const finds = findsOf(censuses);
    for (const find of finds) {
      if (this.written.get(find.file) !== find.specimen.soup)
        this.target(find.file).write(this.patternOf(find));
      this.written.set(find.file, find.specimen.soup);
    }
    this.target(CENSUS_FILE).write(censusCsv(finds));
    this.target('rules.csv').write(soupsCsv(censuses));
  }

  summarise(): void {
    const censuses = this.censuses();
    const total = (field: 'soups' | 'exploded' | 'unsettled'): number =>
      sum(censuses.map((census) => census[field]));
    const ships = censuses.flatMap(shipsIn);
    const objects =
      'rule' in this.hunt.field
        ? `${counted(findsOf(censuses).length, 'different object')}, with ${counted(ships.length, 'spaceship')}`
        : counted(ships.length, 'different spaceship');
    this.reporter.say(
      `${counted(total('soups'), 'soup')}, ${total('exploded')} exploded, ${total('unsettled')} unsettled; ${objects}`,
    );
    for (const census of censuses.filter((each) => shipsIn(each).length > 0)) {
      const speeds = speedsIn(census).join(' ');
      this.reporter.say(
        `  ${census.rule} sym=${census.sym}: ${isBounded(census) ? 'bounded' : 'not bounded'}, ships at ${speeds}`,
      );
    }
    this.reporter.say(
      `wrote ${join(this.path, CENSUS_FILE)}, rules.csv and a pattern file for each object`,
    );
  }

  private patternOf({ census, specimen }: Find): string {
    const { d, rule } = this.recipes.get(`${census.rule} ${census.sym}`) as SoupConfig;
    const { kind, period, soup, cloud } = specimen;
    const name = {
      still: 'Still life',
      oscillator: `Period ${period} oscillator`,
      spaceship: `${speedOf(specimen)} spaceship`,
    }[kind];
    const command =
      `brane hunt d=${d} rule=${census.rule} sym=${census.sym} soups=${soup + 1} ${this.hunt.given}`.trim();
    return writeRle({
      d,
      rule,
      comments: [
        `#N ${name} in ${census.rule}`,
        '#O found by brane hunt',
        `#C From soup ${soup}, the last of: ${command}`,
      ],
      cells: (visit) => cellsOf(cloud).forEach((cell) => visit(cell.slice(0, d), cell[d])),
    });
  }
}
