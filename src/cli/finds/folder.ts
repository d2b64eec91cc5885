/** Runs a hunt, a discovery or a table of collisions, and keeps its folder up to date. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Listing, PatternFile } from '../../find/listing.js';
import { atExit, yieldToEventLoop } from '../../io/cleanup.js';
import { prepareFolder, Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { lock } from '../../io/lock.js';
import { threadsFor } from '../../io/threads/machine.js';
import { openWorkers } from '../../io/threads/pool.js';
import { say } from '../console.js';
import { runJobs, withPool, type Work } from './jobs.js';
import {
  CENSUS_FILE,
  keepAside,
  RECORD_FILE,
  type Shard,
  type Share,
  shareAt,
  shareName,
  shareText,
  WHOLE,
} from './shares.js';

/** The options that say where a long command's results go, and how fast. */
export interface FolderOptions {
  readonly out: string;
  readonly shard?: Shard;
  readonly threads?: number;
}

/** A command whose record is a share of the type S. */
export interface Campaign<S extends Share, Job, Result> {
  readonly kind: S['kind'];
  /** Whether a record in the folder is of this same work. Any other is set aside. */
  readonly isOurs: (earlier: S) => boolean;
  /** Goes on from such a record, and says how much that held, such as `12 soups`. */
  readonly resume?: (earlier: S) => string;
  /** What is then left to do, and about how many seconds that takes. */
  readonly work: () => Work<Job, Result> & { readonly seconds: number };
  readonly contents: () => Contents;
}

/** All that a run has to show so far. */
export interface Contents extends Listing, Pick<Share, 'settings' | 'results'> {
  /** Picks the pattern files that are to go, of those that brane wrote and no longer lists. */
  readonly mayRemove?: (name: string) => boolean;
  /** Its last words. `whole` is false if it had no time to write every pattern file. */
  readonly summary: (whole: boolean) => readonly string[];
}

/** A run writes what it has after the first time, and then as often as the second, so that even a kill loses little. */
const FIRST_CHECKPOINT_MS = 1000;
const CHECKPOINT_MS = 10_000;
/** After Ctrl-C, pattern files are written for no longer than this. The next run writes the rest. */
const LAST_WRITES_MS = 400;

const NOUNS = { hunt: 'hunt', search: 'search', discover: 'search', collide: 'collision table' };

export async function runInFolder<S extends Share, Job, Result>(
  { out, shard, threads }: FolderOptions,
  campaign: Campaign<S, Job, Result>,
): Promise<void> {
  const folder = new Folder(out, campaign.kind, shard);
  const earlier = folder.takeUp(campaign.isOurs);
  if (earlier && campaign.resume)
    say(`note: going on from the ${campaign.resume(earlier)} in ${out}`);
  const work = campaign.work();
  let due = performance.now() + FIRST_CHECKPOINT_MS;
  let hasNews = false;
  const forget = atExit(() => {
    if (!hasNews || folder.isBroken) return;
    try {
      say('stopped early; the same command goes on from here');
      folder.finish(campaign.contents(), false);
    } catch (error) {
      say(`brane: ${(error as Error).message}`);
    }
  });
  const take = async (result: Result): Promise<number | void> => {
    const progress = await work.take(result);
    hasNews = true;
    if (performance.now() < due) return progress;
    folder.writeTables(await folder.writePatterns(campaign.contents()), false);
    due = performance.now() + CHECKPOINT_MS;
    return progress;
  };
  // One job may take minutes, so even one thread is a worker, and this one is free to hear Ctrl-C.
  const pool = work.total > 0 && (await openWorkers(threads ?? threadsFor(work.seconds)));
  if (pool) await withPool(pool, () => runJobs(pool, { ...work, take }));
  folder.finish(await folder.writePatterns(campaign.contents()), true);
  forget();
  folder.unlock();
}

class Folder {
  readonly unlock: () => void;
  /** Whether a write has failed. What could not be written then could not be at exit either. */
  isBroken = false;
  private readonly ledger: Ledger;
  /** The version of each pattern file written so far. */
  private readonly written = new Map<string, string>();
  private readonly recordFile: string;

  /** No other run may write the same record meanwhile. With `shard`, the record is that share. */
  constructor(
    private readonly path: string,
    private readonly kind: Share['kind'],
    private readonly shard?: Shard,
  ) {
    prepareFolder(path, `out=${path}`);
    this.recordFile = shard ? shareName(shard, 'share') : RECORD_FILE;
    for (const name of [this.recordFile, CENSUS_FILE]) new Target(join(path, name), 'out');
    this.ledger = new Ledger(path, say);
    this.unlock = lock(join(path, this.recordFile));
  }

  /** A file of the record's name that is no record of today's format is the ledger's to move. */
  takeUp<S extends Share>(isOurs: (earlier: S) => boolean): S | undefined {
    let ours: S | undefined;
    const census = join(this.path, CENSUS_FILE);
    // Version 1.0 kept no record of collisions, so nothing could write its census again.
    if (this.kind === 'collide' && existsSync(census) && !existsSync(join(this.path, RECORD_FILE)))
      say(`note: ${census} has no record, and is kept as ${keepAside(census)}`);
    for (const name of new Set([this.recordFile, RECORD_FILE])) {
      const path = join(this.path, name);
      const earlier = shareAt(path) as S | 'damaged' | undefined;
      if (earlier === 'damaged')
        say(
          `note: ${path} is damaged, so the ${NOUNS[this.kind]} starts again; it is kept as ${keepAside(path)}`,
        );
      else if (earlier && (earlier.kind !== this.kind || !isOurs(earlier))) {
        const aside = keepAside(path, (number) => join(this.path, `earlier-${number || 1}.json`));
        const files = earlier.kind === 'collide' ? '' : ', and its pattern files stay';
        say(
          `note: ${this.path} held another ${NOUNS[earlier.kind]}; its record is now ${aside}, which "brane merge" can write out again${files}`,
        );
      } else if (name === this.recordFile) ours = earlier;
    }
    return ours;
  }

  /** They go first, so that a table never names a missing one. */
  async writePatterns(contents: Contents): Promise<Contents> {
    for (const file of contents.files) if (this.writePattern(file)) await yieldToEventLoop();
    return contents;
  }

  writeTables({ settings, results, tables }: Contents, complete: boolean): void {
    const { kind, shard = WHOLE, recordFile } = this;
    const isRecord = (): boolean => typeof shareAt(join(this.path, recordFile)) === 'object';
    this.write(recordFile, shareText({ kind, shard, complete, settings, results }), isRecord);
    for (const [name, table] of Object.entries(tables)) this.write(name, table);
  }

  finish(contents: Contents, complete: boolean): void {
    const { files, tables, mayRemove, summary } = contents;
    const deadline = performance.now() + LAST_WRITES_MS;
    const whole = files.every((file) => !this.writePattern(file) || performance.now() < deadline);
    this.writeTables(contents, complete);
    const wanted = new Set([...files.map(({ name }) => name), ...Object.keys(tables)]);
    // Another share in this folder may want a file that this one does not.
    const isStale = (name: string): boolean =>
      !this.shard && !wanted.has(name) && (name.endsWith('.csv') || mayRemove?.(name) === true);
    if (complete) this.ledger.close(isStale);
    summary(whole).forEach(say);
  }

  /** Says whether it had to. */
  private writePattern({ name, version = '', text }: PatternFile): boolean {
    if (this.written.get(name) === version) return false;
    this.write(name, text());
    this.written.set(name, version);
    return true;
  }

  private write(...file: Parameters<Ledger['write']>): void {
    this.isBroken = true;
    this.ledger.write(...file);
    this.isBroken = false;
  }
}
