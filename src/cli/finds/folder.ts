/** Runs a hunt, a discovery or a table of collisions, and keeps its folder up to date. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Listing } from '../../find/listing.js';
import { atExit, lock, yieldToEventLoop } from '../../io/cleanup.js';
import { prepareFolder, Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { openWorkers, threadsFor } from '../../io/threads/pool.js';
import { note, say } from '../console.js';
import { runJobs, type Work } from './jobs.js';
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
interface Campaign<S extends Share, Job, Result> {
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
/** Pattern files are written for so long at a stretch. Ctrl-C leaves time for one more, and the next run writes the rest. */
const STRETCH_MS = 300;

const NOUNS = { hunt: 'hunt', search: 'search', discover: 'search', collide: 'collision table' };

/** No other run may write the same record meanwhile. With `shard`, the record is that share. */
export async function runInFolder<S extends Share, Job, Result>(
  { out, shard, threads }: FolderOptions,
  campaign: Campaign<S, Job, Result>,
): Promise<void> {
  const recordFile = shard ? shareName(shard, 'share') : RECORD_FILE;
  prepareFolder(out, `out=${out}`);
  for (const name of [recordFile, CENSUS_FILE]) new Target(join(out, name), 'out');
  const unlock = lock(join(out, recordFile));
  const ledger = new Ledger(out, say);
  takeUp(out, recordFile, campaign);

  /** The version of each pattern file written so far. */
  const written = new Map<string, string>();
  let hasNews = false;
  /** Says whether it wrote them all. They go first, so that a table never names a missing one. */
  const writePatterns = ({ files }: Contents): boolean => {
    const deadline = performance.now() + STRETCH_MS;
    return files.every(({ name, version = '', text }) => {
      if (written.get(name) === version) return true;
      ledger.write(name, text());
      written.set(name, version);
      return performance.now() < deadline;
    });
  };
  const writeTables = ({ settings, results, tables }: Contents, complete: boolean): void => {
    const share = { kind: campaign.kind, shard: shard ?? WHOLE, complete, settings, results };
    ledger.write(
      recordFile,
      shareText(share),
      () => typeof shareAt(join(out, recordFile)) === 'object',
    );
    for (const [name, table] of Object.entries(tables)) ledger.write(name, table);
  };
  const save = async (complete: boolean): Promise<Contents> => {
    const contents = campaign.contents();
    try {
      while (!writePatterns(contents)) await yieldToEventLoop();
      writeTables(contents, complete);
      return contents;
    } catch (error) {
      // What could not be written now could not be at exit either.
      forget();
      throw error;
    }
  };
  const forget = atExit(() => {
    if (!hasNews) return;
    try {
      say('stopped early; the same command goes on from here');
      const contents = campaign.contents();
      const whole = writePatterns(contents);
      writeTables(contents, false);
      contents.summary(whole).forEach(say);
    } catch (error) {
      say(`brane: ${(error as Error).message}`);
    }
  });

  const work = campaign.work();
  let due = performance.now() + FIRST_CHECKPOINT_MS;
  const take = async (result: Result): Promise<number | void> => {
    const progress = await work.take(result);
    hasNews = true;
    if (performance.now() < due) return progress;
    await save(false);
    due = performance.now() + CHECKPOINT_MS;
    return progress;
  };
  // One job may take minutes, so even one thread is a worker, and this one is free to hear Ctrl-C.
  const pool = work.total > 0 && (await openWorkers(threads ?? threadsFor(work.seconds)));
  if (pool) await runJobs(pool, { ...work, take }).finally(pool.close);
  const { files, tables, mayRemove, summary } = await save(true);
  const wanted = new Set([...files.map(({ name }) => name), ...Object.keys(tables)]);
  // Another share in this folder may want a file that this one does not.
  ledger.close(
    (name) => !shard && !wanted.has(name) && (name.endsWith('.csv') || mayRemove?.(name) === true),
  );
  summary(true).forEach(say);
  forget();
  unlock();
}

/** Resumes the folder's record, or sets it aside. A file of its name that is no record of today's format is the ledger's to move. */
function takeUp<S extends Share>(
  out: string,
  recordFile: string,
  { kind, isOurs, resume }: Pick<Campaign<S, never, never>, 'kind' | 'isOurs' | 'resume'>,
): void {
  const census = join(out, CENSUS_FILE);
  // Version 1.0 kept no record of collisions, so nothing could write its census again.
  if (kind === 'collide' && existsSync(census) && !existsSync(join(out, RECORD_FILE)))
    note(`${census} has no record, and is kept as ${keepAside(census)}`);
  for (const name of new Set([recordFile, RECORD_FILE])) {
    const path = join(out, name);
    const earlier = shareAt(path) as S | 'damaged' | undefined;
    if (earlier === 'damaged')
      note(
        `${path} is damaged, so the ${NOUNS[kind]} starts again; it is kept as ${keepAside(path)}`,
      );
    else if (earlier && (earlier.kind !== kind || !isOurs(earlier))) {
      const aside = keepAside(path, (number) => join(out, `earlier-${number || 1}.json`));
      const files = earlier.kind === 'collide' ? '' : ', and its pattern files stay';
      note(
        `${out} held another ${NOUNS[earlier.kind]}; its record is now ${aside}, which "brane merge" can write out again${files}`,
      );
    } else if (earlier && resume && name === recordFile)
      note(`going on from the ${resume(earlier)} in ${out}`);
  }
}
