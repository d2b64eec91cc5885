/** The built-in patterns, whose cells are in the worker, and the list that is searched for one. */
import { byId, make } from './dom.js';

interface Entry {
  readonly name: string;
  readonly about: string;
  /** The heading that it stands under. */
  readonly group: string;
}

/** Filled in by `tasks/bundle.ts`, in the order of the list. */
declare const PATTERN_LIST: readonly (Entry & { d: number; kind: string; rule: string })[];

export const PATTERNS = PATTERN_LIST;

/** Shows the entries that have every word that is typed. Enter takes the first, and the arrows go through them. */
export function pickFrom(entries: readonly Entry[], onPick: (name: string) => void): void {
  const dialog = byId<HTMLDialogElement>('picker');
  const search = byId<HTMLInputElement>('search');
  const list = byId('found');
  const itemOf = ({ name, about }: Entry): Node => {
    const item = make('button', { value: name }, make('b', {}, name), make('span', {}, about));
    item.onclick = () => {
      dialog.close();
      onPick(name);
    };
    return item;
  };
  const fill = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = entries.filter(({ name, about, group }) =>
      words.every((word) => `${name} ${about} ${group}`.toLowerCase().includes(word)),
    );
    // Those to start with stand in their own groups too, and a search finds each once.
    const found = search.value
      ? matches.filter((each) => matches.findLast(({ name }) => name === each.name) === each)
      : matches;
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
  dialog.onkeydown = (event) => {
    const stops = [search, ...list.querySelectorAll('button')];
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const takesFirst = event.key === 'Enter' && event.target === search;
    if (way || takesFirst) event.preventDefault();
    if (way) stops[stops.indexOf(event.target as HTMLButtonElement) + way]?.focus();
    // A name that is typed in full is the one that is meant.
    const named = stops.findLast(({ value }) => value === search.value.trim().toLowerCase());
    if (takesFirst) (named && named !== search ? named : stops[1])?.click();
  };
  dialog.onclick = ({ target }) => {
    if (target === dialog || target === byId('close-picker')) dialog.close();
  };
  search.value = '';
  fill();
  dialog.showModal();
}
