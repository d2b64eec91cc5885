import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule } from '../../engine/rule.js';
import { filled, formatShape, type Shape, volume } from '../../engine/shape.js';
import {
  type Hunt,
  HuntRecord,
  rulesOf,
  usualBox,
  usualLimit,
  usualSteps,
} from '../../find/hunt/record.js';
import { MAX_SOUP_CELLS, widestSoup } from '../../find/hunt/soup.js';
import { HUNT } from '../../options/hunt.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { RANGES } from '../../options/search.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { HUNT_REACH, rangesFor } from '../../find/search/candidates.js';
import { checkSymmetry, hasSwaps, mirrorCount } from '../../find/objects/symmetry.js';
import { print, say } from '../console.js';
import { runHunt, type Order } from '../hunt/run.js';
import { soupOf } from '../hunt/soup.js';

type Options = Settled<typeof HUNT>;

export async function main(options: Options): Promise<void> {
  const { seed, sym, shard, soup, trial } = options;
  if (soup !== undefined) return print(soupOf(options, soup, () => huntOf(options)));
  const record = new HuntRecord(huntOf(options));
  const sweep = options.rule === undefined;
  const syms: Order['syms'] = sym ? [sym] : sweep ? ['none', 'mirror'] : ['none'];
  const soups = options.soups ?? (sweep ? 200 : 10_000);
  const { field, box } = record.hunt;
  const rules =
    'rule' in field
      ? `rule ${formatRule(field.rule)}`
      : counted(rulesOf(record.hunt).length, 'rule');
  say(`brane: hunting in ${box.length}D, box=${box.join('x')}, ${rules}`);
  await runHunt(record, { seed, syms, soups, shard, trial }, options);
}

function huntOf(options: Options): Hunt {
  const sides = options.box?.length ?? 1;
  const { d, rule, notes } = resolveRule(options, undefined, sides > 1 ? sides : undefined);
  const sweep = options.rule === undefined;
  const box = boxOf(options, d, sweep ? 1 : rule.range);
  const ranges = { ...rangesFor(d, options, HUNT_REACH), gaps: options.gaps || undefined };
  const hunt: Hunt = {
    field: sweep ? { ranges } : { rule },
    box,
    dens: options.dens,
    steps: options.steps ?? usualSteps(d, sweep),
    limit: options.limit ?? usualLimit(volume(box)),
  };
  rulesOf(hunt).forEach(checkOpenRule);
  const idle = idleNotes(options, [
    [[...Object.keys(RANGES), 'gaps'], !sweep, 'beside rule=; leave rule= out to sweep'],
  ]);
  for (const note of [...notes, ...idle]) say(`note: ${note}`);
  return hunt;
}

function boxOf({ box: given, sym = 'none' }: Options, d: number, range?: number): Shape {
  const box = given?.length === 1 ? filled(d, given[0]) : (given ?? usualBox(d, range));
  const name = `box=${given?.join('x') ?? formatShape(box)}`;
  const isCube = box.every((side) => side === box[0]);
  if (box.length !== d)
    throw new InputError(`${name} has ${box.length} sides, but d=${d}; give one side, or ${d}`);
  if (volume(box) < 2) throw new InputError(`${name} is a single cell; use box=2 or more`);
  checkSymmetry(sym, d);
  if (hasSwaps(sym) && box.slice(0, mirrorCount(sym, d)).some((side) => side !== box[0]))
    throw new InputError(`${name}: sym=${sym} needs equal sides; give one side, or use sym=mirror`);
  if (volume(box) <= MAX_SOUP_CELLS) return box;
  const most = widestSoup(d);
  const mend = !isCube ? 'shorten a side' : most < 2 ? 'lower d' : `use box=${most} or less`;
  throw new InputError(
    `${name} at d=${d} is more than the ${MAX_SOUP_CELLS} cells that a soup may fill; ${mend}`,
  );
}
