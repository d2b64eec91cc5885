/** The folder that a hunt, a discovery or a table of collisions keeps up to date, with its record. */
import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import type { Listing, PatternFile } from '../../find/listing.js';
import { atExit, yieldToEventLoop } from '../../io/cleanup.js';
import { prepareFolder, Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { lock } from '../../io/lock.js';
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
export interface Destination {
  readonly out: string;
  readonly shard?: Shard;
  readonly threads?: number;
}

/** All that a run has to show so far. */
export interface Contents extends Listing {
  /** What it needs to go on, or to be merged. */
  readonly record: Pick<Share, 'kind' | 'settings' | 'results'>;
  /** Picks the pattern files that are to go, of those that brane wrote and no longer lists. */
  readonly mayRemove?: (name: string) => boolean;
  /** Its last words. `whole` is false if it had no time to write every pattern file. */
  readonly summary: (whole: boolean) => readonly string[];
}

/** After Ctrl-C, pattern files are written for no longer than this. The next run writes the rest. */
const LAST_WRITES_MS = 400;

/** A run writes what it has after the first time, and then as often as the second, so that even a kill loses little. */
const FIRST_CHECKPOINT_MS = 1000;
const CHECKPOINT_MS = 10_000;

const HOLDINGS = {
  hunt: 'hunt',
  search: 'search',
  discover: 'search',
  collide: 'table of collisions',
};

export class Folder {
  private readonly ledger: Ledger;
  /** The version of each pattern file written so far. */
  private readonly written = new Map<string, string>();
  private readonly recordFile: string;

  /** No other run may write the same record meanwhile. With `shard`, the record is that share. */
  static async use(
    path: string,
    shard: Shard | undefined,
    work: (folder: Folder) => Promise<void>,
  ): Promise<void> {
    const folder = new Folder(path, shard);
    const held = lock(join(path, folder.recordFile));
    if ('heldBy' in held)
      throw new InputError(
        `out=${path}: another run is writing there, and holds ${held.heldBy}; wait for it, or give another out= and join the two with "brane merge"`,
      );
    await work(folder).finally(held.release);
  }

  private constructor(
    readonly path: string,
    private readonly shard?: Shard,
  ) {
    prepareFolder(path, `out=${path}`);
    this.recordFile = shard ? shareName(shard, 'share') : RECORD_FILE;
    for (const name of [this.recordFile, CENSUS_FILE]) new Target(join(path, name), 'out');
    this.ledger = new Ledger(path, say);
  }

  /**
   * Gives the folder's record if it `isOurs`, and otherwise sets that aside. A file of that name that
   * is no record of today's format is the ledger's to move.
   */
  takeUp<S extends Share>(kind: S['kind'], isOurs: (earlier: S) => boolean): S | undefined {
    let ours: S | undefined;
    for (const name of new Set([this.recordFile, RECORD_FILE])) {
      const path = join(this.path, name);
      const earlier = shareAt(path) as S | 'damaged' | undefined;
      if (earlier === 'damaged')
        say(
          `note: ${path} is damaged, so the ${HOLDINGS[kind]} starts again; it is kept as ${keepAside(path)}`,
        );
      else if (earlier && (earlier.kind !== kind || !isOurs(earlier))) {
        const aside = keepAside(path, (number) => join(this.path, `earlier-${number || 1}.json`));
        const files = earlier.kind === 'collide' ? '' : ', and its pattern files stay';
        say(
          `note: ${this.path} held another ${HOLDINGS[earlier.kind]}; its record is now ${aside}, which "brane merge" can write out again${files}`,
        );
      } else if (name === this.recordFile) ours = earlier;
    }
    return ours;
  }

  /** One job may take minutes, so even one thread is a worker, and this one is free to hear Ctrl-C. */
  async fill<Job, Result>(
    work: Work<Job, Result>,
    threads: number,
    contents: () => Contents,
  ): Promise<void> {
    let hasNews = false;
    const forget = atExit(() => {
      if (!hasNews) return;
      try {
        say('stopped early; the same command goes on from here');
        this.finish(contents(), false);
      } catch (error) {
        say(`brane: ${(error as Error).message}`);
      }
    });
    // The patterns go first, so that a table never names a missing one.
    const checkpoint = async (complete: boolean): Promise<void> => {
      const now = contents();
      try {
        for (const file of now.files) if (this.writePattern(file)) await yieldToEventLoop();
        if (complete) this.finish(now, true);
        else this.writeTables(now, false);
      } catch (error) {
        // What could not be written now could not be at exit either.
        forget();
        throw error;
      }
    };
    let due = performance.now() + FIRST_CHECKPOINT_MS;
    const take = async (result: Result): Promise<number> => {
      const progress = await work.take(result);
      hasNews = true;
      if (performance.now() < due) return progress;
      await checkpoint(false);
      due = performance.now() + CHECKPOINT_MS;
      return progress;
    };
    if (work.total > 0)
      await withPool(await openWorkers(threads), (pool) => runJobs(pool, { ...work, take }));
    await checkpoint(true);
    forget();
  }

  finish(contents: Contents, complete: boolean): void {
    const { files, tables, mayRemove, summary } = contents;
    const deadline = performance.now() + LAST_WRITES_MS;
    const whole = files.every((file) => {
      this.writePattern(file);
      return complete || performance.now() < deadline;
    });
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
    const data = text();
    // brane 1.0 kept no list of its files, and wrote no code in them.
    this.ledger.write(name, data, (earlier) => `${earlier}` === data.replace(/^#C code .*\n/m, ''));
    this.written.set(name, version);
    return true;
  }

  private writeTables(
    { record: { kind, settings, results }, tables }: Contents,
    complete: boolean,
  ): void {
    const text = shareText({ kind, shard: this.shard ?? WHOLE, complete, settings, results });
    const isRecord = (): boolean => typeof shareAt(join(this.path, this.recordFile)) === 'object';
    this.ledger.write(this.recordFile, text, isRecord);
    for (const [name, table] of Object.entries(tables)) this.ledger.write(name, table);
  }
}
