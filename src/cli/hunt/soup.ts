/** `brane hunt soup=N`: one soup of a hunt, as a pattern file. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { formatRule } from '../../engine/rule.js';
import { rulesOf, type Hunt, type Part } from '../../find/hunt/record.js';
import { soupText } from '../../find/hunt/report.js';
import type { HUNT } from '../../options/hunt.js';
import type { Settled } from '../../options/option.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { readShareFiles } from '../shares.js';
import { upgrade } from './merge.js';

/** The hunt is the one in the folder, unless `rule=` is given without `out=`. */
export function soupOf(options: Settled<typeof HUNT>, soup: number, described: () => Hunt): string {
  const { given, out, seed, sym } = options;
  if (given.includes('rule') && !given.includes('out')) {
    const hunt = described();
    return soupText(hunt, { rule: rulesOf(hunt)[0], sym: sym ?? 'none', seed, soup });
  }
  const { hunt, parts } = huntIn(out);
  const d = hunt.box.length;
  const rule = options.rule && formatRule(resolveRule({ rule: options.rule, d }).rule);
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
  return soupText(hunt, { ...first, rule: same[0], soup });
}

function huntIn(folder: string): { hunt: Hunt; parts: readonly Part[] } {
  if (!existsSync(folder))
    throw new InputError(
      `soup= needs a hunt, and ${folder} holds none; give its folder as out=, or its options`,
    );
  const files = readShareFiles([folder])
    .filter(({ share }) => share.kind === 'hunt')
    .map(upgrade);
  if (files.length === 0)
    throw new InputError(`${folder} holds no hunt; give a hunt's folder as out=`);
  return {
    hunt: files[0].share.settings.hunt,
    parts: files.flatMap(({ share }) => share.results.parts),
  };
}
