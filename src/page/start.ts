/** What a page is written with: the options of the command that made it, and its pattern. */
export interface Start {
  readonly options: Readonly<Record<string, string>>;
  /** The text of the file that `pattern=` names. */
  readonly pattern?: string;
}

/** The options that shape only a file or a film, and so have no part in a page. */
export const PAGE_IGNORES = [
  'px',
  'tween',
  'seconds',
  'loop',
  'aa',
  'format',
  'quality',
  'threads',
];
/** Nor have these, which name files. */
const FILES = ['out', 'save', 'preset'];

export function pageOptions(options: Iterable<readonly [string, string]>): Record<string, string> {
  const left = [...PAGE_IGNORES, ...FILES];
  return Object.fromEntries([...options].filter(([name]) => !left.includes(name)));
}

const EMPTY = '<script id="start" type="application/json"></script>';

/** With every `<` escaped, no text in the start can end its element. */
export function withStart(viewer: string, start: Start): string {
  const json = JSON.stringify(start).replaceAll('<', '\\u003c');
  return viewer.replace(EMPTY, () => EMPTY.replace('><', () => `>${json}<`));
}
