/** The buttons, sliders and fields. A field's name is the option that it sets. */
import { NAMED_RULES } from '../../engine/named-rules.js';
import { axisName, modulo, range } from '../../engine/shape.js';
import { PRESETS } from '../../options/presets.js';
import { SCHEMES } from '../../renderer/raster/colour.js';
import { COLOUR_MODES, type ColourMode } from '../../slicer/colouring.js';
import type { OptionTexts, Status } from '../messages.js';
import { slide } from '../scene/camera.js';
import {
  changed,
  chosen,
  isOn,
  isSameWorld,
  lacking,
  presetOptions,
  rounded,
  slicingOf,
  worldOf,
} from '../scene/choices.js';
import { rateOf } from '../scene/clock.js';
import { readGeneration } from '../scene/link.js';
import type { Player } from '../scene/player.js';
import { attempt, retriedWith } from './complaints.js';
import { byId, cssColour, make, rebuild, setText } from './dom.js';
import { PATTERNS } from './patterns.js';

const COLOUR_NAMES: Record<ColourMode, string> = {
  axis: 'Axis with most neighbours',
  cause: 'Cause of each change',
  age: 'Age',
  depth: 'Depth',
  plain: 'Plain',
  radius: 'Radius',
  height: 'Height',
  state: 'State of decay',
  neighbours: 'Neighbours',
  hidden: 'Place on the hidden axis',
};

/** The options whose sliders have their names as ids. */
const SLID = ['turn', 'ghost', 'glow'];

type Field = HTMLInputElement | HTMLSelectElement;
const fields = (): Field[] => [
  ...document.querySelectorAll<Field>('aside input[name], select[name]'),
];
const input = (id: string): HTMLInputElement => byId<HTMLInputElement>(id);

export class Controls {
  /** The field that is being typed in, which keeps its text until that is entered. */
  private edited?: EventTarget | null;
  /** How each k was last sliced, so that going back to it gives the same picture. */
  private readonly slicings = new Map<string, OptionTexts>();

  constructor(private readonly player: Player) {
    fillChoices();
    for (const field of fields())
      field.onchange = () => attempt(() => this.set(field.name, valueOf(field)));
    addEventListener('input', ({ target }) => (this.edited = target));
    for (const type of ['change', 'focusout'])
      addEventListener(type, () => (this.edited = null), true);
    byId('play').onclick = () => player.playOrPause();
    byId('step').onclick = () => player.step(1);
    byId('restart').onclick = () => player.restart();
    byId('undo').onclick = () => player.undo(-1);
    byId('redo').onclick = () => player.undo(1);
    byId('reseed').onclick = () => this.set('seed', String(Math.floor(Math.random() * 1e4)));
    byId('reframe').onclick = () => player.set(lacking(['zoom', 'aim', 'yaw', 'pitch']));
    input('generation').onfocus = () => player.pause();
    input('generation').onchange = () =>
      attempt(() => player.goTo(readGeneration(input('generation').value.replaceAll(',', ''))));
    input('speed').oninput = () =>
      player.set({
        seconds: '',
        fps: String(Number((2 ** input('speed').valueAsNumber).toPrecision(2))),
      });
    for (const name of SLID)
      input(name).oninput = () => player.drag({ [name]: input(name).value.replace(/^0$/, '') });
  }

  private set(name: string, text: string): void {
    const { player, slicings } = this;
    const { status, scene } = player;
    const { options } = scene;
    if (!status) return player.set({ [name]: text });
    const idOf = (k: string): string => `${k} ${worldOf(options)}`;
    if (name === 'k') slicings.set(idOf(status.settled.k), slicingOf(options));
    const before = name === 'k' && slicings.get(idOf(text));
    if (before) return player.setOptions(changed(options, before), [name]);
    const given = [...retriedWith(name), [name, text]];
    const wanted = given.reduce(
      (had, [each, value]) => chosen(had, each, value, status, scene.edits.length > 0),
      options,
    );
    player.setOptions(
      wanted,
      given.map(([each]) => each),
    );
  }

  update(status: Status): void {
    const { player } = this;
    const { options } = player.scene;
    const planes = planesFor(status);
    rebuild(byId('plane'), planes, () => planes.map((value) => make('option', { value }, value)));
    // A control shows what was asked of it at once, though a large world takes a while to answer.
    const values: Record<string, string> = {
      ...status.settled,
      ...(player.isBusy && options),
      rule: options.rule ?? status.settled.rule,
      orbit: isOn(options.orbit) ? 'on' : 'off',
    };
    for (const field of fields()) {
      const isChoice = field.type === 'radio' || field.type === 'checkbox';
      const choice = isChoice ? field.value : '';
      if (isChoice) (field as HTMLInputElement).checked = values[field.name] === choice;
      else this.setValue(field, values[field.name]);
      field.disabled =
        status.barred.includes(`${field.name}=${choice}`) ||
        (field.name === 'k' && Number(choice) > status.shape.length);
      for (const option of field.querySelectorAll('option'))
        option.disabled = status.barred.includes(`${field.name}=${option.value}`);
    }
    input('reseed').disabled = status.barred.includes('seed=');
    const preset = [...PRESETS.keys()].find((name) => isSameWorld(presetOptions(name), options));
    const isListed = PATTERNS.some(({ name }) => name === options.pattern);
    this.setValue(input('preset'), preset ?? '');
    this.setValue(input('ship'), isListed ? options.pattern : '');
    this.setValue(input('generation'), String(status.generation));
    byId('play').ariaLabel = player.isPlaying ? 'Pause' : 'Play';
    input('undo').disabled = !player.history.canUndo;
    input('redo').disabled = !player.history.canRedo;
    this.setSlider(input('speed'), Math.log2(rateOf(options)), `${rateOf(options)}/s`);
    const now = player.options;
    const degrees = Number(now.turn) || 0;
    const within = degrees === 180 ? 180 : Math.round(modulo(degrees + 180, 360) - 180);
    this.setSlider(input('turn'), within, `${within}°`);
    byId('turning').hidden = status.barred.includes('turn=1');
    for (const name of ['ghost', 'glow']) {
      const value = Number(now[name]) || 0;
      this.setSlider(input(name), value, value ? `${Math.round(100 * value)}%` : 'off');
    }
    input('ghost').disabled = status.barred.includes('ghost=1');
    input('glow').disabled = status.settled.light === 'flat';
    this.updateSlices(status);
  }

  private updateSlices({ hidden, settled }: Status): void {
    const slices = byId('slices');
    const names = settled.view === 'whole' ? [] : hidden.map(({ name }) => name);
    rebuild(slices, names, () => names.map((name, i) => this.sliceSlider(name, i)));
    slices.querySelectorAll('input').forEach((slider, i) => {
      const { at, least, most } = hidden[i];
      if (slider !== this.edited) {
        slider.min = String(least);
        slider.max = String(most);
        slider.step = settled.light === 'flat' || settled.k === '1' ? '1' : '0.05';
      }
      this.setSlider(slider, at, rounded(at));
    });
  }

  /** A lit slice glides between layers. Cubes then come to rest in one, and the arrows move by whole layers. */
  private sliceSlider(name: string, index: number): Node {
    const { player } = this;
    const slider = make('input', { type: 'range', ariaLabel: `Slice along ${name}` });
    slider.oninput = () => slide(player, index, () => slider.valueAsNumber);
    slider.onchange = () => {
      if (player.status?.settled.surface === 'cubes') slide(player, index, Math.round);
    };
    slider.onkeydown = (event) => {
      const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!way) return;
      event.preventDefault();
      slide(player, index, (at) => Math.round(at) + way);
    };
    const caption = make('span', {}, 'Slice along ', make('var', {}, name));
    return make('label', { className: 'slider hidden-axis' }, caption, make('output'), slider);
  }

  private setSlider(slider: HTMLInputElement, value: number, text: string): void {
    this.setValue(slider, String(value));
    slider.ariaValueText = text;
    setText(slider.previousElementSibling as Element, text);
  }

  private setValue(field: Field, value: string): void {
    if (field !== this.edited && !field.ariaInvalid && field.value !== value) field.value = value;
  }
}

/** Each visible axis with the first hidden one, and in 4D and above a double rotation. */
function planesFor({ shape, hidden, settled }: Status): string[] {
  const [first] = hidden;
  const seen = range(shape.length)
    .map(axisName)
    .filter((name) => hidden.every((axis) => axis.name !== name));
  const doubles = seen.length === 3 ? [`${seen[0]}${first?.name},${seen[1]}${seen[2]}`] : [];
  return first
    ? [...new Set([settled.plane, ...seen.map((name) => name + first.name), ...doubles])].sort()
    : [];
}

function valueOf(field: Field): string {
  const isOff = field.type === 'checkbox' && !(field as HTMLInputElement).checked;
  return isOff ? (field.dataset.off ?? 'off') : field.value.trim();
}

function fillChoices(): void {
  const option = (value: string, text: string): Node => make('option', { value }, text);
  byId('preset').append(
    ...[...PRESETS].map(([name, { about }]) => option(name, `${name}: ${about}`)),
  );
  byId('rules').append(...[...NAMED_RULES].map(([name, { about }]) => option(name, about)));
  byId('color').append(...COLOUR_MODES.map((mode) => option(mode, COLOUR_NAMES[mode])));
  const most = Math.max(...PATTERNS.map(({ d }) => d));
  for (const d of range(most + 1)) {
    const patterns = PATTERNS.filter((each) => each.d === d);
    const options = patterns.map(({ name, title }) => option(name, `${name}: ${title}`));
    if (options.length > 0) byId('ship').append(make('optgroup', { label: `${d}D` }, ...options));
  }
  for (const [name, { background, ramp }] of Object.entries(SCHEMES)) {
    const swatch = make('input', { type: 'radio', name: 'palette', value: name, title: name });
    swatch.ariaLabel = name;
    swatch.style.background = `linear-gradient(135deg, ${ramp.map(cssColour).join()})`;
    swatch.style.borderBottomColor = cssColour(background);
    byId('palettes').append(swatch);
  }
}
