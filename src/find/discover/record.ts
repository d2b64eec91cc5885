/** All that a search of the rules knows: what it needs to go on, to be merged and to be written out. */
import { unfolded } from '../../engine/cells/symmetry.js';
import { formatRule } from '../../engine/rule.js';
import { csvOf, type PatternFile, tagOf } from '../listing.js';
import { speedOf, withSpeed } from '../objects/cycle.js';
import { rleOf } from '../objects/pattern.js';
import { swimmerFile } from '../swimmers/search.js';
import type { Results } from './attempts.js';
import type { Find, Quest } from './quest.js';

/**
 * Keeps the first so many different finds, and forgets the tries after the last of them. So the
 * record does not depend on how the tries were batched.
 */
export class Discoveries {
  /** In a share, it counts the tries that were dealt to it. */
  tries = 0;
  private readonly byId = new Map<string, Find>();

  constructor(private readonly stride: number) {}

  get count(): number {
    return this.byId.size;
  }

  /** Adds the next tries, up to the one that brings the finds to `wanted`. */
  add({ tries, finds }: Results, wanted = Infinity): void {
    if (this.count >= wanted) return;
    let last: number | undefined;
    for (const find of finds) {
      // One try may give many finds, and a record holds whole tries.
      if (find.attempt > (last ?? Infinity)) break;
      if (!this.byId.has(find.id)) this.byId.set(find.id, find);
      if (this.count >= wanted) last = find.attempt;
    }
    this.tries = last === undefined ? this.tries + tries : Math.floor(last / this.stride) + 1;
  }

  results(): Results {
    return { tries: this.tries, finds: [...this.byId.values()] };
  }
}

/** The results of the first tries, as far as the shares leave no hole in them. */
export function joined(shares: readonly Results[]): Results {
  const tries = Math.min(...shares.map((share, i) => i + shares.length * share.tries));
  const finds = shares.flatMap((share) => share.finds).filter(({ attempt }) => attempt < tries);
  return { tries, finds: finds.sort((a, b) => a.attempt - b.attempt) };
}

/** A find's file, its row of the census, and what it is in words. */
export interface Exhibit extends PatternFile {
  readonly row: readonly unknown[];
  readonly title: string;
}

export function censusOf({ kind }: Quest, exhibits: readonly Exhibit[]): string {
  const columns =
    kind === 'swimmer'
      ? 'speed mass file rule'
      : 'displacement cells file rule maxRule emits codes';
  return csvOf(
    `kind period ${columns} try seed`,
    exhibits.map(({ row }) => row),
  );
}

export function exhibitOf({ d, kind, seed }: Quest, find: Find): Exhibit {
  if ('profile' in find) {
    const { period, speed, mass, rule, profile, attempt } = find;
    const name = `swimmer-m${Math.round(mass)}-${tagOf(`${rule} ${profile}`)}.json`;
    const title = `Swimmer at ${speed} cells a step${period ? `, with a beat of ${period} steps` : ''}`;
    const row = [kind, period, speed, mass, name, rule, attempt, seed];
    return { name, row, title, text: () => swimmerFile(find, title) };
  }
  const { period, displacement, cells, pattern, maxRule, emits, attempt } = find;
  const rule = formatRule(find.rule);
  const name = `${kind}-p${period}-c${cells}-${tagOf(`${rule} ${JSON.stringify(pattern)}`)}.rle`;
  const title = `${withSpeed(kind, find)} in ${rule}`;
  const ships = emits.map((each) => `${each.count} at ${speedOf(each)}`).join(' and ');
  const codes = emits.map(({ code }) => code).join(' ');
  const comments = [`#N ${title}`, '#O found by brane discover'];
  if (ships) comments.push(`#C It emits ${ships} in each period.`);
  return {
    name,
    row: [
      kind,
      period,
      displacement.join(' '),
      cells,
      name,
      rule,
      maxRule,
      ships,
      codes,
      attempt,
      seed,
    ],
    title: ships ? `${title}, emitting ${ships}` : title,
    text: () => rleOf(unfolded(pattern, d), find.rule, comments),
  };
}
