/** All that a search of the rules knows: what it needs to go on, and to be merged. */
import type { Results } from './attempts.js';
import type { Find } from './quest.js';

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
