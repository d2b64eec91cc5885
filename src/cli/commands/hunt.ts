import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { filled, formatShape, type Shape, volume } from '../../engine/shape.js';
import {
  type Hunt,
  HuntRecord,
  type Part,
  rulesOf,
  usualBox,
  usualLimit,
  usualSteps,
} from '../../find/hunt/record.js';
import { soupOf } from '../../find/hunt/report.js';
import {
  checkSymmetry,
  hasSwaps,
  MAX_SOUP_CELLS,
  mirrorCount,
  type SoupSymmetry,
  widestSoup,
} from '../../find/hunt/soup.js';
import { rleOf } from '../../find/objects/pattern.js';
import { HUNT_REACH, rangesFor } from '../../find/search/candidates.js';
import type { HUNT } from '../../options/hunt.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { RANGES } from '../../options/search.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveAnyRule, resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { print, say } from '../console.js';
import { upgrade } from '../finds/hunt-shares.js';
import { runHunt } from '../finds/hunt.js';
import { readShareFiles } from '../finds/shares.js';

type Options = Settled<typeof HUNT>;

export async function main(options: Options): Promise<void> {
  const { seed, sym, shard, soup, trial } = options;
  if (soup !== undefined) return print(soupFileOf(options, soup));
  const record = new HuntRecord(huntOf(options));
  const sweep = options.rule === undefined;
  const syms: SoupSymmetry[] = sym ? [sym] : sweep ? ['none', 'mirror'] : ['none'];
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
  const { d, rule, notes } = resolveLifeRule(
    options,
    undefined,
    'brane hunt',
    sides > 1 ? sides : undefined,
  );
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

/** `soup=N`: one soup of the hunt in the folder, unless `rule=` is given without `out=`. */
function soupFileOf(options: Options, soup: number): string {
  const { given, out, seed, sym } = options;
  const textOf = (hunt: Hunt, rule: LifeRule, id: Pick<Part, 'sym' | 'seed'>): string =>
    rleOf(soupOf(hunt, { ...id, rule, soup }), rule, [
      `#N Soup ${soup} of seed=${id.seed} sym=${id.sym} in ${formatRule(rule)}`,
    ]);
  if (given.includes('rule') && !given.includes('out')) {
    const hunt = huntOf(options);
    return textOf(hunt, rulesOf(hunt)[0], { sym: sym ?? 'none', seed });
  }
  const shares = existsSync(out) ? readShareFiles([out]) : [];
  const hunts = shares.filter(({ share }) => share.kind === 'hunt').map(upgrade);
  if (hunts.length === 0)
    throw new InputError(
      `soup= needs a hunt, and ${out} holds none; give its folder as out=, or its options`,
    );
  const { hunt } = hunts[0].share.settings;
  const parts = hunts.flatMap(({ share }) => share.results.parts);
  const d = hunt.box.length;
  const rule = options.rule && formatRule(resolveAnyRule({ rule: options.rule, d }).rule);
  const wanted = { rule, sym, seed: given.includes('seed') ? seed : undefined };
  const names = ['rule', 'sym', 'seed'] as const;
  const fitting = parts.filter((part) =>
    names.every((name) => part[name] === (wanted[name] ?? part[name])),
  );
  const [first] = fitting;
  if (!first)
    throw new InputError(
      `${out} has no soups of that rule=, sym= and seed=; see ${join(out, 'rules.csv')}`,
    );
  const open = names.filter((name) => fitting.some((part) => part[name] !== first[name]));
  if (open.length > 0)
    throw new InputError(
      `${out} has more than one soup ${soup}; give ${open.map((name) => `${name}=`).join(' and ')}, as in its row of the census`,
    );
  const same = rulesOf(hunt).filter((each) => formatRule(each) === first.rule);
  return textOf(hunt, same[0], first);
}
