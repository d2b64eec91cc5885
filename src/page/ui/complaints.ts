/** What the page has to say of the user's last action. A refusal stands beside the text that caused it. */
import { byId, setText } from './dom.js';

/** Size and Dimensions limit each other, so one that was refused is tried again with the other. */
const OF_GRID = '[name=d], [name=n]';

/** A page's user may have no terminal, and has the page's own lists. */
const TERMINAL_HINT = /[;,] (?:or )?(?:see|try|run) "brane [^;]*/g;

const error = byId('error');
/** The fields that were last entered, until the worker has taken or refused what they held. */
let entered: { field: HTMLInputElement; text: string }[] = [];

/** An empty message takes the last one away, with any notice. */
export function complain(message: string): void {
  for (const each of document.querySelectorAll('[aria-invalid]')) each.ariaInvalid = null;
  setText(byId('message'), message.replace(TERMINAL_HINT, ''));
  error.hidden = message === '';
  byId('find-file').hidden = true;
  if (!message) return notify('');
  const field = entered.at(-1)?.field;
  for (const each of entered.splice(0))
    Object.assign(each.field, { value: each.text, ariaInvalid: 'true' });
  if (!field) return byId('frame').append(error);
  (field.closest('.fields > *, .transport') ?? field).after(error);
  error.scrollIntoView({ block: 'nearest' });
}

/** Tells of something that was done besides what the user asked for. */
export function notify(message: string): void {
  setText(byId('notice'), message);
}

/** Call when what was entered has been taken. */
export function accept(): void {
  entered = [];
}

/** The options that were refused before, and have been entered again with the one that is named. */
export function retriedWith(name: string): [string, string][] {
  return entered.at(-1)?.field.name === name
    ? entered.slice(0, -1).map(({ field, text }) => [field.name, text.trim()])
    : [];
}

/** Runs what the user asked for, and shows its refusal if there is one. */
export function attempt(action: () => Promise<void> | void): void {
  complain('');
  const run = async (): Promise<void> => action();
  run().catch(({ message }: Error) => complain(message));
}

/** A message goes with the next action. One that is beside a field waits for a change, since the text is to be mended. */
function onChange({ target }: Event): void {
  const field = target as HTMLInputElement;
  const refused = [...document.querySelectorAll<HTMLInputElement>('[aria-invalid]')].filter(
    (each) => each !== field && each.matches(OF_GRID) && field.matches(OF_GRID),
  );
  complain('');
  entered = field.matches('[type=text], [type=number]')
    ? [...refused, field].map((each) => ({ field: each, text: each.value }))
    : [];
}

addEventListener('change', onChange, true);
addEventListener('keydown', ({ key }) => key === 'Tab' || notify(''), true);
addEventListener('pointerdown', ({ target }) => {
  if (!error.contains(target as Node) && !document.querySelector('[aria-invalid]')) complain('');
});
byId('dismiss').onclick = () => complain('');
