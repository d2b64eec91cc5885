/** `brane sheet explore=12`: tries random growths, or the neighbours of a scene, and keeps a few that live and differ. */
import { traitsOf } from '../../engine/family.js';
import { hashOf } from '../../engine/hash.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { type Counts, formatRule, intervalRule, normalise, type Rule } from '../../engine/rule.js';
import { clamp, range } from '../../engine/shape.js';
import { oneFrom, type Random, within } from '../../find/random.js';
import { nodeHost } from '../../io/host.js';
import type { Pool } from '../../io/threads/pool.js';
import { textsFrom, DEFAULT_STEPS } from '../../options/run.js';
import type { Texts } from '../../options/option.js';
import type { SheetTile } from '../../options/sheet.js';
import { withoutOptions } from '../../options/texts.js';
import { DRAWING, loadOptions, type Resolved } from '../../pipeline/resolve.js';
import { say } from '../console.js';
import { runJobs } from '../finds/jobs.js';
import { sameSettings } from '../finds/shares.js';
import { audition, type Audition } from './audition.js';

const task = { module: 'cli/sheet/audition.js', name: 'audition', run: audition };
/** A continuous rule's steps cost more, and more of its neighbours live. */
const TRIES_PER_TILE = { whole: 40, continuous: 5 };
/** How long a random growth may take. */
const MAX_AGE = 48;

const PALETTES = 'sunset aurora gold coral orchid jade glacier'.split(' ');

type Tried = Audition & { readonly tile: SheetTile };

/**
 * Explores around each of the `bases`: the tiles that the other options would have made. Its seeds
 * are words, as near numbers give related noise, unless it is to remake a sheet that `hasNumbers`.
 */
export async function explore(
  bases: readonly SheetTile[],
  count: number,
  pool: Pool,
  hasNumbers = false,
): Promise<SheetTile[]> {
  const scenes = await Promise.all(
    bases.map(({ texts }) => loadOptions(DRAWING, [{ texts }], nodeHost(), true)),
  );
  const family = traitsOf(scenes[0].config.world.rule).isContinuous ? 'continuous' : 'whole';
  const tries = range(count * TRIES_PER_TILE[family]).map((i) =>
    vary(bases[i % bases.length], scenes[i % bases.length], i, hasNumbers ? '' : 'rose'),
  );
  const jobs = tries.map(({ tile, most }) => ({ texts: tile.texts, most }));
  const lively: Tried[] = [];
  let done = 0;
  const take = (result: Audition | undefined): void => {
    const { tile, timing } = tries[done++];
    if (result) lively.push({ ...result, tile: changed(tile, timing(result.age)) });
  };
  await runJobs(pool, { task, jobs, unit: 'scenes tried', total: jobs.length, take });
  say(`${lively.length} of ${tries.length} scenes did not die, freeze or fill the grid`);
  if (lively.length === 0)
    throw new Error('explore= found nothing to show; try another seed=, or start from a preset=');
  return varied(lively, count).map(({ tile }, i) => {
    const isPlain = !['palette', 'preset', 'pattern'].some((name) => name in tile.texts);
    return isPlain ? changed(tile, { palette: [PALETTES[i % PALETTES.length]] }) : tile;
  });
}

interface Try {
  readonly tile: SheetTile;
  readonly most: number;
  /** The options that end it at an age. */
  timing(age: number): Texts;
}

function vary(base: SheetTile, { options, config }: Resolved, index: number, stem: string): Try {
  const { world, placed } = config;
  const d = world.shape.length;
  const letters = Array.from(String(options.seed), (letter) => letter.charCodeAt(0));
  let draws = 0;
  const random = (): number => hashOf(letters, [index, draws++, 0, 0]) / 2 ** 53;
  const isRandom = !options.texts.rule && !placed;
  const start = isRandom ? withoutOptions(randomScene(d, random), Object.keys(options.texts)) : {};
  const rule = start.rule?.[0] ?? formatRule(nearbyRule(world.rule, d, random));
  const seed = placed ? undefined : stem + oneFrom(random, 1, 999);
  const { texts, own } = changed(changed(base, start), textsFrom({ rule, d, seed }));
  const { warmup, steps = isRandom ? MAX_AGE : DEFAULT_STEPS } = options;
  return {
    tile: { texts, own: [...own, 'rule', ...(seed ? ['seed'] : [])] },
    most: warmup + steps,
    timing(age) {
      // A random growth is shown from when it has a shape, and a scene keeps its share of warm-up.
      const skipped = Math.round(age * (isRandom ? 0.4 : warmup / Math.max(1, warmup + steps)));
      return age === warmup + steps && !isRandom
        ? {}
        : textsFrom({ warmup: skipped, steps: age - skipped });
    },
  };
}

/** The tile with these options in place of its own. */
function changed({ texts, own }: SheetTile, changes: Texts): SheetTile {
  const kept = withoutOptions(texts, Object.keys(changes));
  return { texts: { ...kept, ...changes }, own: own.filter((name) => name in kept) };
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
    left = left.filter(({ tile }) => !sameSettings(tile.texts, best.tile.texts));
  }
  return chosen;
}

/** The side of the grid in each dimension, from 1D, at which a try takes some hundredths of a second. */
const SIDES = [200, 160, 64, 44, 22, 12];

/** What a random growth in `d` dimensions starts from. The user's own options lie over these. */
function randomScene(d: number, random: Random): Texts {
  const neighbours = 3 ** d - 1;
  const interval = (low: number, spread: number): Counts[number] =>
    [low, low * within(random, 1, 1 + spread)].map((count) =>
      clamp(Math.round(count), 1, neighbours),
    ) as [number, number];
  // Growth is slow and keeps a shape where a birth takes between a twelfth and a fifth of the neighbours.
  const birth = Math.max(d > 2 ? 4 : d, neighbours * within(random, 0.08, 0.21));
  const rule = {
    ...intervalRule(interval(birth * within(random, 0.9, 2), 0.7), interval(birth, 0.6)),
    states: random() < 0.15 ? 2 : Math.round(within(random, 4, 14)),
  };
  return textsFrom({
    rule: formatRule(rule),
    d,
    n: SIDES[d - 1] ?? 7,
    init: 'ball',
    radius: Math.round(within(random, 3, 6)),
    dens: within(random, 0.2, 0.5).toFixed(2),
    sym: random() < 0.7 ? 'full' : 'mirror',
    light: 'soft',
    color: 'radius',
  });
}

/** Moves about half of the ends of a rule's ranges a little, and its number of states; or else each m and s. */
function nearbyRule(rule: Rule, d: number, random: Random): Rule {
  if (rule.family === 'lenia') {
    const nudged = (x: number, share: number): number =>
      Number((x * within(random, 1 - share, 1 + share)).toPrecision(3));
    const kernels = rule.kernels.map((k) => ({ ...k, m: nudged(k.m, 0.08), s: nudged(k.s, 0.16) }));
    return { ...rule, kernels };
  }
  const most = neighbourhoodOf(rule, d).size;
  const moved = (count: number, least: number): number => {
    const by = random() < 0.5 ? 0 : within(random, -1, 1) * Math.max(1.4, 0.15 * count);
    return clamp(Math.round(count + by), Math.min(count, least), most);
  };
  const near = (counts: Counts, least: number): Counts =>
    normalise(
      counts.map(
        (ends) => ends.map((end) => moved(end, least)).sort((a, b) => a - b) as [number, number],
      ),
    );
  const states =
    rule.states > 2 ? clamp(rule.states + Math.round(within(random, -3, 3)), 3, 256) : 2;
  return { ...rule, survive: near(rule.survive, 0), birth: near(rule.birth, 1), states };
}
