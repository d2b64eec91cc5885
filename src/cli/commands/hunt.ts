import { InputError } from '../../engine/error.js';
import { clamp } from '../../engine/shape.js';
import { addCensus, type Batch } from '../../hunt/census.js';
import { checkUnbounded } from '../../hunt/identify.js';
import { MAX_SOUP_CELLS } from '../../hunt/soup.js';
import { atExit } from '../../io/cleanup.js';
import { HuntFolder, recipesOf, type Hunt } from '../../io/hunt-folder.js';
import { WHOLE, shareName, writeShare, type Shard } from '../../io/shares.js';
import { mapInOrder, openPool, threadsFor } from '../../io/threads/pool.js';
import { HUNT } from '../../options/hunt.js';
import { settle, type Given, type Settled } from '../../options/option.js';
import { resolveRule } from '../../run/resolve-rule.js';
import { HUNT_REACH, rangesFor } from '../../search/candidates.js';
import { reporter, say } from '../console.js';

/** A hunt writes what it has this often, so that even a kill loses little. */
const CHECKPOINT_MS = 10_000;

export async function main(given: Given<typeof HUNT>): Promise<void> {
  const options = settle(HUNT, given);
  const { shard } = options;
  const hunt = huntOf(options);
  const folder = new HuntFolder(options.out, hunt, reporter);
  const { count, batches } = batchesOf(hunt, shard ?? WHOLE);
  const write = (complete: boolean): void => {
    folder.write();
    if (shard)
      writeShare(folder.target(shareName(shard, 'share')), {
        kind: 'hunt',
        shard,
        complete,
        settings: hunt,
        results: folder.censuses(),
      });
  };
  const forget = atExit(() => {
    if (folder.totals.size === 0) return;
    say('stopped early; keeping what was found');
    write(false);
    folder.summarise();
  });
  const pool = await openPool(options.threads ?? threadsFor(count / 20));
  try {
    let [done, checkpoint] = [0, performance.now()];
    for await (const census of mapInOrder(pool, 'takeCensus', batches, 32)) {
      addCensus(folder.totals, census);
      await reporter.progress(
        'rule' in hunt.field ? 'batches of soups' : 'rules and symmetries',
        ++done,
        count,
      );
      if (performance.now() - checkpoint < CHECKPOINT_MS) continue;
      write(false);
      checkpoint = performance.now();
    }
  } finally {
    await pool.close();
  }
  forget();
  write(true);
  folder.summarise();
}

function huntOf(options: Settled<typeof HUNT>): Hunt {
  const { d, rule, notes } = resolveRule(options);
  for (const note of notes) say(`note: ${note}`);
  const sweep = options.rule === undefined;
  const box = options.box ?? [32, 16, 6, 4, 4, 4][d - 1] ?? (d < 9 ? 3 : 2);
  if (box ** d > MAX_SOUP_CELLS) {
    const most = Math.floor(MAX_SOUP_CELLS ** (1 / d) + 1e-9);
    throw new InputError(
      `box=${box} at d=${d} is more than the ${MAX_SOUP_CELLS} cells that a soup may fill; ${most < 2 ? 'lower d' : `use box=${most} or less`}`,
    );
  }
  const { seed, dens } = options;
  const recipe = {
    d,
    seed,
    box,
    dens,
    steps: options.steps ?? (d <= 2 ? 4000 : 300),
    limit: options.limit ?? Math.max(2000, 2 * box ** d),
  };
  const names = ['seed', 'box', 'dens', 'steps', 'limit'] as const;
  const hunt: Hunt = {
    recipe,
    field: sweep ? { ranges: rangesFor(d, options, HUNT_REACH) } : { rule },
    syms: options.sym ? [options.sym] : sweep ? ['none', 'mirror'] : ['none'],
    soups: options.soups ?? (sweep ? 200 : 10_000),
    given: names
      .filter((name) => options[name] !== HUNT[name].value)
      .map((name) => `${name}=${options[name]}`)
      .join(' '),
  };
  for (const each of recipesOf(hunt)) checkUnbounded(each.rule);
  return hunt;
}

/** One rule's soups are dealt out a few at a time, and a sweep's a whole rule at a time. */
function batchesOf(
  hunt: Hunt,
  { index, count: shares }: Shard,
): { count: number; batches: Iterable<Batch> } {
  const recipes = recipesOf(hunt);
  const sweep = 'ranges' in hunt.field;
  // Small batches even out the threads, and large ones spare the messages. 2D soups live long.
  const size = sweep
    ? hunt.soups
    : clamp(Math.ceil(hunt.soups / 200), 5, hunt.recipe.d <= 2 ? 20 : 500);
  const total = sweep ? recipes.length : Math.ceil(hunt.soups / size);
  function* batches(): Generator<Batch> {
    for (let i = index - 1; i < total; i += shares) {
      const from = sweep ? 0 : i * size;
      yield { recipe: recipes[sweep ? i : 0], from, to: Math.min(hunt.soups, from + size), sweep };
    }
  }
  return { count: Math.max(0, Math.ceil((total - index + 1) / shares)), batches: batches() };
}
