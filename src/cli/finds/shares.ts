/** A share is the record of a long command, or of one shard of it: what it needs to go on, or to be merged. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../engine/error.js';
import { range } from '../../engine/shape.js';
import { causeOf } from '../../io/paths.js';
import { freeName } from '../../io/files.js';

const FORMAT = 'brane-share';
/** Only a hunt's shares have changed since format 1. */
const VERSIONS = { search: 1, hunt: 2, discover: 1, collide: 1 };
export const CENSUS_FILE = 'census.csv';
/** The share that a whole hunt, or a merge, keeps in its folder. */
export const RECORD_FILE = 'census.json';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

export interface Share<Settings = unknown, Results = unknown> {
  readonly kind: keyof typeof VERSIONS;
  readonly shard: Shard;
  /** False if the run was interrupted. */
  readonly complete: boolean;
  readonly settings: Settings;
  readonly results: Results;
}

/** Work is dealt out in turn, so that shares are equally hard. */
export function dealtTo<T>(items: readonly T[], { index, count }: Shard): T[] {
  return items.filter((_, i) => i % count === index - 1);
}

export function dealtCount(total: number, { index, count }: Shard): number {
  return Math.ceil((total - index + 1) / count);
}

export const sameSettings = (a: unknown, b: unknown): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

export function shareName({ index, count }: Shard, stem: string): string {
  return `${stem}-${index}-of-${count}.json`;
}

const digest = (share: unknown): string =>
  createHash('sha256')
    .update(String(JSON.stringify(share)))
    .digest('hex');

export function shareText(share: Share): string {
  const version = VERSIONS[share.kind];
  return `${JSON.stringify({ format: FORMAT, version, sha256: digest(share), share })}\n`;
}

/** A share as it was read. */
export type ShareFile<S extends Share = Share> = S & {
  readonly path: string;
  readonly version: number;
};

/** Puts a full set of shares in order, or names what is wrong with it. */
export function fullSet<S extends ShareFile>(files: readonly S[], of = ''): S[] {
  const identities = files.map(({ kind, shard, settings }) =>
    JSON.stringify([kind, shard.count, settings]),
  );
  // The settings that most shares have are taken as the right ones.
  const tally = new Map<string, number>();
  for (const each of identities) tally.set(each, 1 + (tally.get(each) ?? 0));
  const [[usual]] = [...tally].sort((a, b) => b[1] - a[1]);
  const model = files[identities.indexOf(usual)];
  const shares: S[] = [];
  files.forEach((file, i) => {
    const { index, count } = file.shard;
    const twin = shares[index - 1];
    const fault =
      (identities[i] !== usual &&
        `is from other settings than ${model.path}; run it again with the same options`) ||
      (twin && `is repeated, as ${twin.path} holds it too; name each share once`) ||
      (!file.complete && 'was interrupted; run it again');
    if (fault) throw new InputError(`${file.path}: share ${index}/${count} ${fault}`);
    shares[index - 1] = file;
  });
  const { count } = model.shard;
  const missing = range(count).flatMap((i) => (shares[i] ? [] : `${i + 1}/${count}`));
  if (missing.length === 0) return shares;
  const more = missing.length > 20 ? ` and ${missing.length - 20} more` : '';
  throw new InputError(
    `${missing.length > 1 ? 'shares' : 'share'} ${missing.slice(0, 20).join(', ')}${more}${of} missing; run with shard=${missing[0]} and name that file too`,
  );
}

/** A hunt's folder, or the census in it, stands for the shares there. */
export function readShares(path: string): ShareFile[] {
  if (!existsSync(path))
    throw new InputError(`${path}: no such file; name the files that shard= wrote`);
  const folder = basename(path) === CENSUS_FILE ? dirname(path) : path;
  if (!statSync(folder).isDirectory()) return [readShare(path)];
  const names = readdirSync(folder).filter(
    (name) => name === RECORD_FILE || /-\d+-of-\d+\.json$/.test(name),
  );
  if (names.length > 0) return names.map((name) => readShare(join(folder, name)));
  throw new InputError(
    `${path}: holds no share; name a hunt's folder, or what a run with shard= wrote`,
  );
}

/** The file starts as a share does, but was cut short or changed. */
class DamagedShare extends InputError {}

function readShare(path: string): ShareFile {
  let text = '';
  let file: { format?: string; version: number; sha256: string; share: Share } | undefined;
  try {
    text = legacyHookDecode(readFileSync(path), 'utf-8');
    file = JSON.parse(text) as typeof file;
  } catch (error) {
    if (!(error instanceof SyntaxError))
      throw new InputError(`${path}: cannot read it (${causeOf(error)}); check the file`);
  }
  const start = `{"format":"${FORMAT}"`;
  const Fault = start.startsWith(text.slice(0, start.length)) ? DamagedShare : InputError;
  if (file?.format !== FORMAT)
    throw new Fault(`${path}: not a share, or cut short; name the files that shard= wrote`);
  if (file.share?.kind !== undefined && file.version > (VERSIONS[file.share.kind] ?? 0))
    throw new InputError(`${path}: a newer brane wrote this share; upgrade to merge it`);
  if (digest(file.share) !== file.sha256)
    throw new Fault(`${path}: the share has changed since it was written; copy it or run it again`);
  return { ...file.share, path, version: file.version };
}

/** The share of today's format that lies at a path, if one does. */
export function shareAt(path: string): Share | 'damaged' | undefined {
  try {
    const file = readShare(path);
    return file.version === VERSIONS[file.kind] ? file : undefined;
  } catch (error) {
    return error instanceof DamagedShare ? 'damaged' : undefined;
  }
}

/** Gives the file's new name. */
export function keepAside(
  path: string,
  nameFor = (n: string): string => `${path}.bak${n}`,
): string {
  const aside = freeName(nameFor);
  renameSync(path, aside);
  return aside;
}
