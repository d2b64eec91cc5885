/** The built-in patterns, whose cells are in the worker, and the list that is searched for one. */
import { byId, input, make } from './dom.js';

interface Entry {
  readonly name: string;
  readonly about: string;
  /** The heading that it stands under. */
  readonly group: string;
}

/** Filled in by `tasks/bundle.ts`, in the order of the list. */
declare const PATTERN_LIST: readonly (Entry & { d: number; kind: string; rule: string })[];

export const PATTERNS = PATTERN_LIST;

const dialog = byId<HTMLDialogElement>('picker');
const search = input('search');
const list = byId('found');

/** Shows the entries that have every word that is typed. */
export function pickFrom(entries: readonly Entry[], onPick: (name: string) => void): void {
  const itemOf = ({ name, about }: Entry): Node =>
    make(
      'button',
      { value: name, onclick: () => onPick(name) },
      make('b', {}, name),
      make('span', {}, about),
    );
  const fill = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = entries.filter(({ name, about, group }) =>
      words.every((word) => `${name} ${about} ${group}`.toLowerCase().includes(word)),
    );
    // Those to start with stand in their own groups too, and a search finds each once.
    const found = matches.filter(
      (each) => !search.value || matches.findLast(({ name }) => name === each.name) === each,
    );
    const sections = [...new Set(found.map(({ group }) => group))].map((heading) => {
      const own = found.filter(({ group }) => group === heading);
      const title = make('h2', {}, heading, make('span', {}, String(own.length)));
      return make('section', {}, title, ...own.map(itemOf));
    });
    const none = make('p', { className: 'hint' }, 'No pattern has all of those words.');
    list.replaceChildren(...(found.length > 0 ? sections : [none]));
    list.scrollTop = 0;
  };
  search.oninput = fill;
  search.value = '';
  fill();
  dialog.showModal();
}

// The arrows go through the list. Enter takes a name that is typed in full, or else the first.
dialog.onkeydown = (event) => {
  const items = [...list.querySelectorAll('button')];
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!way && (event.key !== 'Enter' || event.target !== search)) return;
  event.preventDefault();
  const named = items.find(({ value }) => value === search.value.trim().toLowerCase());
  if (way) [search, ...items][items.indexOf(event.target as HTMLButtonElement) + 1 + way]?.focus();
  else (named ?? items[0])?.click();
};
dialog.onclick = ({ target }) => {
  if (target === dialog || (target as Element).closest('button')) dialog.close();
};
