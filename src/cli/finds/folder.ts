/** The folder that a hunt, a search for guns, a table of collisions or a merge writes. */
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { yieldToEventLoop } from '../../io/cleanup.js';
import { freeName, prepareFolder, Target } from '../../io/files.js';
import { Ledger } from '../../io/ledger.js';
import { lock } from '../../io/lock.js';
import type { Listing, PatternFile } from '../../find/objects/listing.js';
import { say } from '../console.js';
import {
  CENSUS_FILE,
  isDamagedShare,
  readShare,
  RECORD_FILE,
  type Shard,
  type Share,
  shareName,
  shareText,
  WHOLE,
} from '../shares.js';

/** All that a run has to show so far. */
export interface Contents extends Listing {
  /** What it needs to go on, or to be merged. */
  readonly record?: Pick<Share, 'kind' | 'settings' | 'results'>;
  /** Picks the pattern files of earlier checkpoints that are to go, of those no longer listed. */
  readonly mayRemove?: (name: string) => boolean;
  /** Its last words. `whole` is false if it had no time to write every pattern file. */
  readonly summary: (whole: boolean) => readonly string[];
}

/** After Ctrl-C, pattern files are written for no longer than this. The next run writes the rest. */
const LAST_WRITES_MS = 400;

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

  /** Gives the folder's record if it `isOurs`, and otherwise sets that aside. */
  takeUp<S extends Share>(kind: S['kind'], isOurs: (earlier: S) => boolean): S | undefined {
    let ours: S | undefined;
    for (const name of new Set([this.recordFile, RECORD_FILE])) {
      const earlier = this.read(name) as S | undefined;
      if (!earlier) this.noteDamage(name);
      else if (earlier.kind !== kind || !isOurs(earlier)) this.setAside(name, earlier);
      else if (name === this.recordFile) ours = earlier;
    }
    return ours;
  }

  /** Writes what has been found so far: the patterns first, so that a table never names a missing one. */
  async checkpoint(contents: Contents): Promise<void> {
    for (const file of contents.files) {
      this.writePattern(file);
      await yieldToEventLoop();
    }
    this.writeTables(contents, false);
  }

  finish(contents: Contents, complete: boolean): void {
    const { files, mayRemove, summary } = contents;
    const deadline = performance.now() + LAST_WRITES_MS;
    const whole = files.every((file) => {
      this.writePattern(file);
      return complete || performance.now() < deadline;
    });
    this.writeTables(contents, complete);
    const wanted = new Set(files.map(({ name }) => name));
    // Another share in this folder may want a file that this one does not.
    if (complete)
      this.ledger.close((name) => !this.shard && !wanted.has(name) && mayRemove?.(name) === true);
    summary(whole).forEach(say);
  }

  private writePattern({ name, version, text }: PatternFile): void {
    if (this.written.get(name) === version) return;
    const data = text();
    // brane 1.0 kept no list of its files, and wrote no code in them.
    this.ledger.write(name, data, (earlier) => `${earlier}` === data.replace(/^#C code .*\n/m, ''));
    this.written.set(name, version);
  }

  private writeTables({ record, tables }: Contents, complete: boolean): void {
    if (record) {
      const { kind, settings, results } = record;
      const text = shareText({ kind, shard: this.shard ?? WHOLE, complete, settings, results });
      this.ledger.write(this.recordFile, text, () => this.read(this.recordFile) !== undefined);
    }
    for (const [name, text] of Object.entries(tables)) this.ledger.write(name, text);
  }

  /** A file of that name that is no record of today's format is the ledger's to move aside. */
  private read(name: string): Share | undefined {
    try {
      const { share, isCurrent } = readShare(join(this.path, name));
      return share.kind !== 'search' && isCurrent ? share : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private noteDamage(name: string): void {
    const path = join(this.path, name);
    if (!existsSync(path) || !isDamagedShare(path)) return;
    const aside = freeName((number) => `${path}.bak${number}`);
    renameSync(path, aside);
    say(`note: ${path} is damaged, so the hunt starts again; it is kept as ${aside}`);
  }

  private setAside(name: string, { kind }: Share): void {
    const aside = freeName((number) => join(this.path, `earlier-${number || 1}.json`));
    renameSync(join(this.path, name), aside);
    say(
      `note: ${this.path} held another ${kind === 'hunt' ? 'hunt' : 'search'}; its record is now ${aside}, which "brane merge" can write out again, and its pattern files stay`,
    );
  }
}
