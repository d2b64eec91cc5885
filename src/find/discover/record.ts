/** All that a search of the rules knows: what it needs to go on, to be merged and to be written out. */
import { unfolded } from '../../engine/cells/symmetry.js';
import { formatRule } from '../../engine/rule.js';
import { type PatternFile, tagOf } from '../listing.js';
import { speedOf, withSpeed } from '../objects/cycle.js';
import { rleOf } from '../objects/pattern.js';
import { swimmerFile } from '../swimmers/search.js';
import type { Results } from './attempts.js';
import type { Find, FindKind, Quest } from './quest.js';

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

export function columnsFor(kind: FindKind): string {
  const own =
    kind === 'swimmer'
      ? 'speed mass file rule'
      : 'displacement cells file rule maxRule emits codes';
  return `kind period ${own} try seed`;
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
