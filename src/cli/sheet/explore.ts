/** `brane sheet explore=12`: tries many scenes, and keeps a few that live and differ from each other. */
import { formatRule, lifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { DRAWING, load, type Resolved } from '../../pipeline/resolve.js';
import { nodeHost } from '../../io/host.js';
import { mapInOrder, type Pool } from '../../io/threads/pool.js';
import { DEFAULT_STEPS } from '../../options/run.js';
import type { Tile } from '../../options/sheet.js';
import { type Pair, textsOf } from '../../options/words.js';
import { reporter, say } from '../console.js';
import { audition, type Audition } from './audition.js';
import { chanceFor, nearbyRule, randomScene } from './candidates.js';

const AUDITION = { module: 'cli/sheet/audition.js', name: 'audition', run: audition };
const TRIES_PER_TILE = 40;
/** How long a random growth may take. */
const MAX_AGE = 48;

const PALETTES = 'sunset aurora gold coral orchid jade glacier'.split(' ');

type Tried = Audition & { readonly tile: Tile };

/** Explores around each of the `bases`: the tiles that the other options would have made. */
export async function explore(bases: readonly Tile[], count: number, pool: Pool): Promise<Tile[]> {
  const scenes = await Promise.all(
    bases.map(({ pairs }) => load(DRAWING, [{ texts: textsOf(pairs) }], nodeHost(), true)),
  );
  const tries = range(count * TRIES_PER_TILE).map((i) =>
    vary(bases[i % bases.length], scenes[i % bases.length], i),
  );
  const jobs = tries.map(({ tile, most }) => ({ texts: textsOf(tile.pairs), most }));
  const lively: Tried[] = [];
  let done = 0;
  for await (const result of mapInOrder(pool, AUDITION, jobs)) {
    const { tile, timing } = tries[done++];
    if (result) lively.push({ ...result, tile: over(tile, timing(result.age), false) });
    await reporter.progress('scenes tried', done, tries.length);
  }
  say(`${lively.length} of ${tries.length} scenes did not die, freeze or fill the grid`);
  if (lively.length === 0)
    throw new Error('explore= found nothing to show; try another seed=, or start from a preset=');
  return varied(lively, count).map(({ tile }, i) => {
    const isPlain = !tile.pairs.some(([name]) => ['palette', 'preset', 'pattern'].includes(name));
    return isPlain ? over(tile, [['palette', PALETTES[i % PALETTES.length]]], false) : tile;
  });
}

interface Try {
  readonly tile: Tile;
  readonly most: number;
  /** The options that end it at an age. */
  timing(age: number): Pair[];
}

function vary(base: Tile, { options, config }: Resolved, index: number): Try {
  const { world, placed } = config;
  const d = world.shape.length;
  const chance = chanceFor(String(options.seed), index);
  const isRandom = !options.texts.rule && !placed;
  const given = Object.keys(options.texts);
  const start = isRandom ? randomScene(d, chance).filter(([name]) => !given.includes(name)) : [];
  const rule = isRandom
    ? start[0][1]
    : formatRule(nearbyRule(lifeRule(world.rule, 'explore='), d, chance));
  const seed: Pair[] = placed ? [] : [['seed', String(1 + Math.floor(999 * chance()))]];
  const tile = over(over(base, start, false), [['rule', rule], ['d', String(d)], ...seed], true);
  const { warmup, steps = isRandom ? MAX_AGE : DEFAULT_STEPS } = options;
  return {
    tile: { ...tile, own: tile.own.filter(([name]) => name !== 'd') },
    most: warmup + steps,
    timing(age) {
      // A random growth is shown from when it has a shape, and a scene keeps its share of warm-up.
      const skipped = Math.round(age * (isRandom ? 0.4 : warmup / Math.max(1, warmup + steps)));
      const pairs: Pair[] = [
        ['warmup', String(skipped)],
        ['steps', String(age - skipped)],
      ];
      return age === warmup + steps && !isRandom ? [] : pairs;
    },
  };
}

/** The tile with these options in place of its own. Those that are `shown` go in its label. */
function over({ pairs, own }: Tile, changes: readonly Pair[], shown: boolean): Tile {
  const isKept = ([name]: Pair): boolean => !changes.some(([changed]) => changed === name);
  return {
    pairs: [...pairs.filter(isKept), ...changes],
    own: [...own.filter(isKept), ...(shown ? changes : [])],
  };
}

/** The best, and then each time the one that is best for being unlike all that have been chosen. */
function varied(tried: readonly Tried[], count: number): Tried[] {
  const chosen: Tried[] = [];
  const worth = ({ score, traits }: Tried): number => {
    const gaps = chosen.map((other) => Math.hypot(...traits.map((x, i) => x - other.traits[i])));
    return score * Math.min(0.3, ...gaps);
  };
  let left = [...tried];
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((a, b) => (worth(b) > worth(a) ? b : a));
    chosen.push(best);
    left = left.filter(({ tile }) => String(tile.pairs) !== String(best.tile.pairs));
  }
  return chosen;
}
