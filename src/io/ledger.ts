/**
 * Some files get their names from brane and not from the user: frames, a hunt's finds, a report's
 * pictures. A hidden list beside them records what was written, so that a later run replaces its own
 * work and moves anything else aside.
 */
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { counted } from '../pipeline/world/summary.js';
import { freeName, Target } from './files.js';
import { statsOf, writing } from './paths.js';

export const FRAME_LIST = '.brane-frames';
export const isFrame = (name: string): boolean => /^\d+\.(?:ppm|png|glb|stl|vox)$/.test(name);
const FILE_LIST = '.brane-files';

/** A line of the list is a name, a size and a stamp: a frame's time of change, or another file's SHA-256. */
function lineFor(name: string, size: number, stamp: number | string): string {
  return `${encodeURI(name)} ${size} ${stamp}`;
}

function hashedLine(name: string, bytes: Uint8Array): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256').update(bytes);
  return lineFor(name, bytes.length, hash.digest('hex'));
}

export class Ledger {
  private readonly list: string;
  private lines: Set<string>;
  private moved: string[] = [];

  /** Names are paths from `folder`, which must exist by the first write. */
  constructor(
    private readonly folder: string,
    private readonly say: (message: string) => void,
    list = FILE_LIST,
  ) {
    this.list = join(folder, list);
    this.lines = this.read();
  }

  /** `isOwn` may vouch for an earlier file that the list lacks, such as one from brane 1.0. */
  write(name: string, data: string | Uint8Array, isOwn?: (earlier: Buffer) => boolean): void {
    const path = join(this.folder, name);
    const bytes = Buffer.from(data);
    const draft = new Target(path, 'out').draft();
    draft.append(bytes);
    const earlier = statsOf(path)?.isFile() ? fs.readFileSync(path) : bytes;
    if (!earlier.equals(bytes) && !this.has(hashedLine(name, earlier)) && !isOwn?.(earlier)) {
      draft.discard();
      this.moveAside(path);
      return this.write(name, data);
    }
    this.record(name, bytes);
    void draft.commit();
  }

  /** Lists a file that was written some other way. */
  record(name: string, data: string | Uint8Array): void {
    this.add(hashedLine(name, Buffer.from(data)));
  }

  /** Puts a whole temporary file in a frame's place. Frames are many and large, so they are not hashed. */
  async place(temporary: string, name: string): Promise<void> {
    const path = join(this.folder, name);
    const { size, mtimeMs } = fs.statSync(temporary);
    const earlier = fs.lstatSync(path, { throwIfNoEntry: false });
    this.add(lineFor(name, size, mtimeMs));
    if (earlier) {
      const isOwn =
        this.lines.has(lineFor(name, earlier.size, earlier.mtimeMs)) ||
        (earlier.isFile() &&
          earlier.size === size &&
          fs.readFileSync(path).equals(fs.readFileSync(temporary)));
      // ext4 flushes a file that is renamed over another, which would triple the time of a rerun.
      if (isOwn) await fs.promises.rm(path, { force: true });
      else this.moveAside(path);
    }
    fs.renameSync(temporary, path);
  }

  /** Says what else was moved, and trims the list. `remove` picks files to delete, if they are unchanged. */
  close(remove?: (name: string) => boolean): void {
    const more = this.moved.slice(1);
    const names = more.slice(0, 3).map((path) => basename(path));
    if (more.length > 0)
      this.say(
        `note: moved ${counted(more.length, 'more file')} aside in the same way, to ${names.join(', ')}${more.length > 3 ? ', ...' : ''}`,
      );
    this.moved = [];
    const all = [...this.read()];
    const present = new Map<string, string | undefined>();
    const kept = all.filter((line) => {
      const name = decodeURI(line.split(' ')[0]);
      if (!present.has(name)) present.set(name, this.presentLine(name));
      if (present.get(name) !== line) return false;
      if (!remove?.(name)) return true;
      fs.unlinkSync(join(this.folder, name));
      return false;
    });
    if (kept.length === 0) fs.rmSync(this.list, { force: true });
    else if (kept.length < all.length)
      void new Target(this.list, 'out').write(`${kept.join('\n')}\n`);
    this.lines = new Set(kept);
  }

  private presentLine(name: string): string | undefined {
    const path = join(this.folder, name);
    const stats = statsOf(path);
    if (!stats?.isFile()) return undefined;
    return this.list.endsWith(FRAME_LIST)
      ? lineFor(name, stats.size, stats.mtimeMs)
      : hashedLine(name, fs.readFileSync(path));
  }

  private read(): Set<string> {
    const text = statsOf(this.list) ? fs.readFileSync(this.list, 'utf8') : '';
    return new Set(text.match(/^(?:[^\s%]|%[\dA-F]{2})+ \d+ [\da-f.]+$/gm));
  }

  /** Shards share a folder, so a line that is not known may have been added since the list was read. */
  private has(line: string): boolean {
    return this.lines.has(line) || (this.lines = this.read()).has(line);
  }

  private add(line: string): void {
    if (this.lines.has(line)) return;
    writing(this.list, () => fs.appendFileSync(this.list, `${line}\n`));
    this.lines.add(line);
  }

  /** The new name has a new ending, so that a script's `*.png` does not pick it up. */
  private moveAside(path: string): void {
    const aside = freeName((number) => `${path}.bak${number}`);
    writing(aside, () => fs.renameSync(path, aside));
    if (this.moved.push(aside) === 1)
      this.say(
        `note: moved ${path} to ${aside}, as brane did not write it or it has changed since`,
      );
  }
}
