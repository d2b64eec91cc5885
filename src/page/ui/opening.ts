/** The ways to another scene: a preset, a built-in pattern, a file, and options that are typed. */
import { textsIn } from '../../options/texts.js';
import { fileTooLong, MAX_FILE_BYTES } from '../../patterns/pattern.js';
import { opened, patternOptions, presetOptions } from '../scene/choices.js';
import type { Player } from '../scene/player.js';
import { changed, type Scene, sceneOf, valuesOf } from '../scene/scene.js';
import { type Address, stillness } from './address.js';
import { attempt, complain } from './complaints.js';
import { byId } from './dom.js';
import { PATTERNS, pickFrom } from './patterns.js';

export function listenForOpenings(player: Player, address: Address): void {
  /** With reduced motion, a scene that has an end opens there. */
  function open(scene: Scene): void {
    const { warmup, steps } = valuesOf(scene.options);
    const opensAtEnd = stillness.matches && steps !== undefined && scene.time === undefined;
    address.open({ ...scene, generation: opensAtEnd ? warmup + steps : undefined });
  }
  function openPattern(pattern: string): void {
    open({ ...sceneOf(patternOptions(pattern, player.scene.options)), chosen: ['pattern'] });
  }
  /** The file that a link has asked for takes its place in that link's scene. */
  async function openFile(file: File, picked?: string): Promise<void> {
    const { name, size } = file;
    const { awaited } = address;
    const [path, named] = awaited?.options.pattern[0].split('#') ?? [];
    const isAwaited = awaited && path.split(/[\\/]/).at(-1) === name;
    const species = picked ?? (isAwaited ? named : undefined);
    try {
      if (size > MAX_FILE_BYTES) throw fileTooLong(name, 'holds');
      // A WebKit worker cannot read a Blob in a page that is on a disk.
      const bytes = new Uint8Array(await file.arrayBuffer());
      const { pattern, titles } = await player.engine.call((calls) =>
        calls.readFile(name, bytes, species),
      );
      complain('');
      if (!pattern)
        pickFrom(
          titles.map((about, i) => ({ name: String(i + 1), about, group: name })),
          (place) => openFile(file, place),
        );
      else if (!isAwaited) openPattern(pattern);
      else address.open({ ...awaited, options: changed(awaited.options, { pattern }) });
    } catch (error) {
      complain((error as Error).message);
    }
  }
  function onChoice(id: string, action: (value: string, field: HTMLInputElement) => void): void {
    const field = byId<HTMLInputElement>(id);
    field.onchange = () => field.value && attempt(() => action(field.value, field));
  }

  onChoice('preset', (name) => open(sceneOf(presetOptions(name))));
  byId('ship').onclick = () => pickFrom(PATTERNS, openPattern);
  onChoice('file', (_, field) => {
    for (const file of field.files ?? []) void openFile(file);
    field.value = '';
  });
  onChoice('more', (words, field) => {
    const given = textsIn(words.replace(/^\s*brane +(play|run)\b/, 'brane'));
    const isWhole = /^\s*brane\b/.test(words) || 'preset' in given;
    const scene = opened(isWhole ? {} : player.scene.options, given);
    if (isWhole) open(scene);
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
      if (type === 'drop' && file) void openFile(file);
    });
}
