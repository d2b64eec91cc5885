/** What a run that finds patterns has to write: a file for each, and tables that name the files. */
import { hashOf } from '../../engine/hash.js';

export interface PatternFile {
  readonly name: string;
  /** Differs whenever the text would. */
  readonly version: string;
  readonly text: () => string;
}

export interface Listing {
  readonly files: readonly PatternFile[];
  /** The text of each, by its file's name. */
  readonly tables: Readonly<Record<string, string>>;
}

/** Eight letters and digits that tell a file from others of its kind. */
export function tagOf(text: string): string {
  return hashOf(new TextEncoder().encode(text)).toString(36).slice(-8);
}
