/** The ways to another scene: a link, a preset, a built-in pattern, a file, and options that are typed. */
import { textsIn } from '../../options/texts.js';
import { fileTooLong, MAX_FILE_BYTES } from '../../patterns/pattern.js';
import { opened, patternOptions, presetOptions } from '../scene/choices.js';
import { readLink, writeLink } from '../scene/link.js';
import { home, player, plays, stillness } from '../scene/player.js';
import { changed, type Scene, sceneOf, shortened, valuesOf } from '../scene/scene.js';
import { attempt, complain } from './complaints.js';
import { byId, input } from './dom.js';
import { PATTERNS, pickFrom } from './patterns.js';

/** Browsers limit how often a page may change its address. */
const LINK_MS = 400;
/** The name of a file has an ending, which no built-in pattern's has. */
const FILE_NAME = /^[^$!]+\.\w*[a-z]\w*(#.*)?$/i;

/** The scene of a link that names a file, until the user opens that. */
let awaited: Scene | undefined;
/** The address's fragment as the page last read or wrote it. */
let fragment = '';
/** The last link that was followed, to which the page can be reset. */
let followed = '';
let linkTimer: ReturnType<typeof setTimeout> | undefined;

export function followLink(): void {
  clearTimeout(linkTimer);
  linkTimer = undefined;
  fragment = followed = location.hash;
  attempt(() => open(fragment.length > 1 ? readLink(fragment, home.options) : home));
  if (!player.isBusy) player.ask();
}

/** Call after any change. While it plays, the address names no moment, so that a reload plays too. */
export function keepLink(): void {
  linkTimer ??= setTimeout(() => {
    const { scene, isPlaying } = player.state;
    const playing = { ...scene, generation: undefined, time: undefined, camera: undefined };
    const link = writeLink(isPlaying ? playing : scene, home.options);
    linkTimer = undefined;
    // A link that was refused stays in the address, to be mended, and so does one that is yet to be read.
    if (!byId('error').hidden || location.hash !== fragment || link === (fragment || '#')) return;
    history.replaceState(null, '', link);
    fragment = location.hash;
  }, LINK_MS);
}

/** A scene may name a file that the page holds already. Any other is asked for. */
function open(scene: Scene): void {
  const [name = ''] = scene.options.pattern ?? [];
  const holder = [player.scene, home].find((each) => shortened(each.options).pattern?.[0] === name);
  const options = changed(scene.options, { pattern: holder?.options.pattern });
  awaited = FILE_NAME.test(name) && !holder ? scene : undefined;
  if (!awaited) return player.open({ ...scene, options }, plays(scene));
  complain(`This scene needs the file ${name}. Open it, or drop it on the page.`);
  byId('find-file').hidden = false;
}

/** With reduced motion, a scene that has an end opens there. */
function start(scene: Scene): void {
  const { warmup, steps } = valuesOf(scene.options);
  const opensAtEnd = stillness.matches && steps !== undefined && scene.time === undefined;
  open({ ...scene, generation: opensAtEnd ? warmup + steps : undefined });
}

function startPattern(pattern: string): void {
  start({ ...sceneOf(patternOptions(pattern, player.scene.options)), chosen: ['pattern'] });
}

/** The file that a link has asked for takes its place in that link's scene. */
function openFile(file: File, picked?: string): void {
  const { name, size } = file;
  const [path, named] = awaited?.options.pattern[0].split('#') ?? [];
  const scene = path?.split(/[\\/]/).at(-1) === name ? awaited : undefined;
  attempt(async () => {
    if (size > MAX_FILE_BYTES) throw fileTooLong(name, 'holds');
    // A WebKit worker cannot read a Blob in a page that is on a disk.
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { pattern, titles } = await player.engine.call((calls) =>
      calls.readFile(name, bytes, picked ?? (scene && named)),
    );
    const species = titles.map((about, i) => ({ name: String(i + 1), about, group: name }));
    if (!pattern) pickFrom(species, (place) => openFile(file, place));
    else if (scene) open({ ...scene, options: changed(scene.options, { pattern }) });
    else startPattern(pattern);
  });
}

function onChoice(id: string, action: (value: string, field: HTMLInputElement) => void): void {
  const field = input(id);
  field.onchange = () => field.value && attempt(() => action(field.value, field));
}

addEventListener('hashchange', followLink);
byId('reset').onclick = () => {
  history.replaceState(null, '', followed || '#');
  followLink();
};
onChoice('preset', (name) => start(sceneOf(presetOptions(name))));
byId('ship').onclick = () => pickFrom(PATTERNS, startPattern);
onChoice('file', (_, field) => {
  for (const file of field.files ?? []) openFile(file);
  field.value = '';
});
onChoice('more', (words, field) => {
  const given = textsIn(words.replace(/^\s*brane +(play|run)\b/, 'brane'));
  const isWhole = /^\s*brane\b/.test(words) || 'preset' in given;
  const scene = opened(isWhole ? {} : player.scene.options, given);
  if (isWhole) start(scene);
  else if (given.time) player.open({ ...player.scene, ...scene, generation: undefined }, false);
  else player.setOptions(scene.options, scene.chosen);
  field.value = '';
});
for (const id of ['open', 'find-file']) byId(id).onclick = () => byId('file').click();
for (const type of ['dragover', 'dragleave', 'drop'] as const)
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    const [file] = event.dataTransfer?.files ?? [];
    if (type === 'drop' && file) openFile(file);
  });
