/** Reads hunts' shares, of any format, and adds them up. */
import type { CellList } from '../../engine/cells/list.js';
import { InputError } from '../../engine/error.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { filled, sum } from '../../engine/shape.js';
import type { Census, Sighting } from '../../find/hunt/census.js';
import {
  differenceOf,
  type Findings,
  type Hunt,
  HuntRecord,
  rulesOf,
} from '../../find/hunt/record.js';
import type { SoupSymmetry } from '../../find/hunt/soup.js';
import { Follower } from '../../find/identify/follow.js';
import { describe } from '../../find/objects/code.js';
import { cycleOf } from '../../find/objects/cycle.js';
import { counted } from '../../pipeline/world/summary.js';
import { note } from '../console.js';
import { fullSet, type Share, type ShareFile } from './shares.js';

export interface HuntSettings {
  readonly hunt: Hunt;
  /** What the shares of one run have in common. A whole hunt has no need of it. */
  readonly run?: { readonly seed: number; readonly syms: readonly SoupSymmetry[] };
}

export type HuntShare = Share<HuntSettings, Findings>;
type HuntFile = ShareFile<HuntShare>;

export function joinHunts(given: readonly ShareFile[]): HuntRecord {
  const files = given.map(upgrade);
  const record = new HuntRecord(files[0].settings.hunt);
  const runs = new Map<unknown, HuntFile[]>();
  for (const file of files) {
    const { path, shard, settings } = file;
    const difference = differenceOf(record.hunt, settings.hunt);
    if (difference)
      throw new InputError(
        `${path} is from other settings than ${files[0].path}, as their ${difference} differ${difference === 'ranges' ? '' : 's'}; only seed=, sym= and soups= may`,
      );
    const run = shard.count > 1 ? JSON.stringify([settings.run, shard.count]) : runs.size;
    runs.set(run, [...(runs.get(run) ?? []), file]);
  }
  const repeated = sum(
    [...runs.values()].map((run) => record.absorb(joinShares(run, runs.size > 1))),
  );
  if (repeated > 0) note(`the hunts have ${counted(repeated, 'soup')} in common, counted once`);
  return record;
}

function joinShares(files: readonly HuntFile[], amongOthers: boolean): Findings {
  const { hunt, run } = files[0].settings;
  // A whole hunt is sound wherever it was stopped.
  if (!run) return files[0].results;
  const shares = fullSet(files, amongOthers ? ` of seed=${run.seed} sym=${run.syms}` : '');
  // Soups are dealt in turn, so shares that stopped at different places would leave holes.
  const next = shares.map(({ results }, i) => i + shares.length * (results.parts[0]?.soups ?? 0));
  const wanted = next.reduce((a, b) => Math.max(a, b)) - shares.length + 1;
  const short = shares.find((_, i) => next[i] < wanted);
  if (short && 'rule' in hunt.field && short.version > 1)
    throw new InputError(
      `${short.path}: share ${short.shard.index}/${shares.length} is from other settings, with fewer soups; run it again with soups=${wanted}`,
    );
  const record = new HuntRecord(hunt);
  for (const { results } of shares) {
    record.absorb({ ...results, parts: [] });
    for (const part of results.parts) record.add(part);
  }
  return record.findings();
}

interface Format1Settings {
  readonly recipe: Omit<Hunt, 'field' | 'box'> & { d: number; seed: number; box: number };
  readonly field: Hunt['field'];
  readonly syms: readonly SoupSymmetry[];
  readonly soups: number;
}

type Format1Census = Omit<Census, 'specimens' | 'odd'> & {
  specimens: Record<string, { period: number; cloud: CellList; count: number; soup: number }>;
};

/** Format 1 had no codes, no odd soups and no trial, and dealt soups out in batches. */
export function upgrade(file: ShareFile): HuntFile {
  if (file.version > 1) return file as HuntFile;
  const share = file as Share as Share<Format1Settings, Format1Census[]>;
  const { recipe, field, syms, soups } = share.settings;
  const { d, seed, box, dens, steps, limit } = recipe;
  const hunt = { field, box: filled(d, box), dens, steps, limit };
  const rules = new Map(rulesOf(hunt).map((rule) => [formatRule(rule), rule]));
  const parts = share.results.map((census) => {
    const specimens = Object.values(census.specimens).map(({ cloud, period, count, soup }) => {
      const { runner, memo } = Follower.for(rules.get(census.rule) as LifeRule, d);
      const cycle = cycleOf(runner, cloud, period, Infinity);
      if (!cycle)
        throw new InputError(`${file.path}: an object in it does not repeat; run it again`);
      const specimen: Sighting = { ...describe(cycle, memo), seed, soup, count };
      return [specimen.code, specimen] as const;
    });
    return { ...census, specimens: Object.fromEntries(specimens), odd: [], seed };
  });
  // With its number of soups in `run`, such a share joins only those that were dealt as it was.
  const run = { seed, syms, soups };
  const results = { parts, trials: {}, wantsTrial: true };
  return { ...file, settings: { hunt, run }, results };
}
