/** The buttons, sliders and fields. A field's name is the option that it sets. */
import { blame, excerpt } from '../../engine/error.js';
import { NAMED_RULES } from '../../engine/named-rules.js';
import { axisName, modulo } from '../../engine/shape.js';
import { PRESETS } from '../../options/presets.js';
import { SCHEMES } from '../../renderer/raster/colour.js';
import { COLOUR_MODES, type ColourMode } from '../../slicer/colouring.js';
import type { Texts } from '../../options/option.js';
import { whole } from '../../options/values.js';
import type { Status } from '../messages.js';
import { chosen, isSameWorld, presetOptions } from '../scene/choices.js';
import { isKeyed, rateOf } from '../scene/clock.js';
import { player } from '../scene/player.js';
import { lacking, valuesOf } from '../scene/scene.js';
import { attempt, retriedWith } from './complaints.js';
import {
  byId,
  cssColour,
  input,
  make,
  option,
  setChildren,
  setSlider,
  setText,
  setValue,
  showSliders,
} from './dom.js';
import { slide, sliceOf, yawFor } from './input.js';

const COLOUR_NAMES: Record<ColourMode, string> = {
  axis: 'Axis with most neighbours',
  cause: 'Cause of each change',
  age: 'Age',
  depth: 'Depth',
  plain: 'Plain',
  radius: 'Radius',
  height: 'Height',
  state: 'Value, or state of decay',
  neighbours: 'Neighbours',
  hidden: 'Place on the hidden axis',
};

type Field = HTMLInputElement | HTMLSelectElement;

for (const [name, { about }] of PRESETS) byId('preset').append(option(name, `${name}: ${about}`));
for (const [name, { about }] of NAMED_RULES) byId('rules').append(option(name, about));
for (const mode of COLOUR_MODES) byId('color').append(option(mode, COLOUR_NAMES[mode]));
for (const [name, { background, ramp }] of Object.entries(SCHEMES)) {
  const swatch = make('input', { type: 'radio', name: 'palette', value: name, title: name });
  swatch.ariaLabel = name;
  swatch.style.background = `linear-gradient(135deg, ${ramp.map(cssColour).join()})`;
  swatch.style.borderBottomColor = cssColour(background);
  byId('palettes').append(swatch);
}

const fields = document.querySelectorAll<Field>('aside input[name], select[name]');
for (const field of fields) field.onchange = () => attempt(() => set(field.name, valueOf(field)));
byId('play').onclick = () => player.setPlaying(!player.state.isPlaying);
byId('step').onclick = () => player.step(1);
byId('back').onclick = () => player.step(-1);
byId('restart').onclick = () => player.restart();
byId('undo').onclick = () => player.travel('past');
byId('redo').onclick = () => player.travel('future');
byId('reseed').onclick = () => set('seed', `rose${Math.floor(Math.random() * 1e4)}`);
byId('reframe').onclick = () => player.set(lacking(['zoom', 'aim', 'yaw', 'pitch']));
input('generation').onfocus = () => player.setPlaying(false);
input('generation').onchange = () => {
  const text = input('generation').value.replaceAll(',', '');
  attempt(() => player.goTo(blame(`generation=${excerpt(text)}`, () => whole(0)(text))));
};
input('speed').oninput = () => {
  const fps = Number((2 ** input('speed').valueAsNumber).toPrecision(2));
  player.set({ seconds: '', tween: '', fps });
};
for (const name of ['turn', 'ghost', 'glow'])
  input(name).oninput = () => player.drag({ [name]: input(name).value.replace(/^0$/, '') });
// The arrows move a slice by whole layers.
byId('slices').onkeydown = (event) => {
  const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  const index = [...byId('slices').children].findIndex((each) => each.matches(':focus-within'));
  if (!way) return;
  event.preventDefault();
  slide(index, (at) => Math.round(at) + way);
};

function set(name: string, text: string): void {
  const { status, scene } = player;
  const { options } = scene;
  if (!status) return player.set({ [name]: text });
  if (name === 'orbit') return player.set({ orbit: text, yaw: yawFor(0, text !== '') });
  const given = [...retriedWith(name), [name, text]];
  const wanted = given.reduce(
    (had, [each, value]) => chosen(had, each, value, status, scene.edits.length > 0),
    options,
  );
  player.setOptions(wanted, Object.keys(Object.fromEntries(given)));
}

export function updateControls(status: Status): void {
  const { options } = player.scene;
  const { inForce, barred } = status;
  setChildren('plane', planesFor(status));
  for (const field of fields) updateField(field, status);
  input('reseed').disabled = Boolean(barred['seed=']);
  setValue(input('preset'), presetOf(options));
  setValue(input('generation'), String(status.generation));
  byId('play').ariaLabel = player.state.isPlaying ? 'Pause' : 'Play';
  input('undo').disabled = player.state.past.length === 0;
  input('redo').disabled = player.state.future.length === 0;
  const rate = Number(rateOf(options, status).toPrecision(2));
  setSlider(input('speed'), Math.log2(rate), `${rate}/s`);
  // Keys are timed in seconds, which leaves no speed to choose.
  byId('pace').hidden = isKeyed(options) && 'seconds' in options;
  const { turn, ghost, glow } = valuesOf(player.options);
  const degrees = turn === 180 ? 180 : Math.round(modulo(Number(turn ?? 0) + 180, 360) - 180);
  setSlider(input('turn'), degrees, `${degrees}°`);
  byId('turning').hidden = Boolean(barred['turn=1']);
  const share = (value: number): string => (value ? `${Math.round(100 * value)}%` : 'off');
  setSlider(input('ghost'), ghost, share(ghost));
  setSlider(input('glow'), glow, share(glow));
  input('ghost').disabled = Boolean(barred['ghost=1']);
  input('glow').disabled = inForce.light === 'flat';
  setText(byId('no-ghost'), ghostReason(status));
  updateSlices(status);
}

/** A control shows what was asked of it at once, though a large world takes a while to answer. */
function updateField(field: Field, { inForce, barred, shape }: Status): void {
  const { isBusy, scene } = player;
  const { name, type } = field;
  const isSwitch = typeof inForce[name] === 'boolean';
  const typed = isSwitch ? valuesOf(scene.options)[name as 'cage'] : scene.options[name]?.[0];
  const isAsTyped = isBusy || (name === 'rule' && scene.tunings.length === 0);
  const value = (isAsTyped ? typed : undefined) ?? inForce[name];
  const choice = type === 'radio' || type === 'checkbox' ? field.value : '';
  if (choice) (field as HTMLInputElement).checked = value === true || String(value) === choice;
  else setValue(field, String(value));
  const reason = barred[`${name}=${choice}`];
  field.disabled = Boolean(reason) || (name === 'k' && Number(choice) > shape.length);
  if (name !== 'palette') field.title = reason ?? '';
  for (const each of field.querySelectorAll('option'))
    each.disabled = Boolean(barred[`${name}=${each.value}`]);
}

/** A lit slice glides between layers. Cubes then come to rest in one. */
function updateSlices({ hidden, inForce }: Status): void {
  const step = inForce.light === 'flat' || inForce.k === 1 ? 1 : 0.05;
  const sliders = sliceOf().map((at, i) => ({
    name: ['Slice along ', hidden[i].name] as const,
    range: { min: hidden[i].least, max: hidden[i].most, step },
    value: Number(at.toFixed(2)),
    isHiddenAxis: true,
    onInput: (value: number) => slide(i, () => value),
    onChange: () => inForce.surface === 'cubes' && slide(i, Math.round),
  }));
  showSliders('slices', inForce.view === 'whole' ? [] : sliders);
}

const SCENES = [...PRESETS.keys()].map((name) => ({ name, own: presetOptions(name) }));

/** Of the built-in scenes that have this world, the one that differs in the fewest options. */
function presetOf(options: Texts): string {
  const differences = (own: Texts): number =>
    Object.keys({ ...own, ...options }).filter((name) => !isSameWorld(own, options, [name])).length;
  const alike = SCENES.filter(({ own }) => isSameWorld(own, options));
  return alike.sort((a, b) => differences(a.own) - differences(b.own))[0]?.name ?? '';
}

function ghostReason({ barred, inForce }: Status): string {
  if (inForce.view === 'whole') return 'No ghost: the whole view shows every cell already.';
  return barred['ghost=1']?.replace(/^ghost= (.*)/, 'The ghost $1.') ?? '';
}

/** Each visible axis with the first hidden one, and in 4D and above a double rotation. */
function planesFor({ shape, hidden, inForce }: Status): Element[] {
  const names = hidden.map(({ name }) => name);
  const seen = shape.map((_, axis) => axisName(axis)).filter((name) => !names.includes(name));
  const doubles = seen.length === 3 ? [`${seen[0]}${names[0]},${seen[1]}${seen[2]}`] : [];
  const planes = new Set([inForce.plane, ...seen.map((name) => name + names[0]), ...doubles]);
  return names.length > 0 ? [...planes].sort().map((each) => option(each)) : [];
}

function valueOf(field: Field): string {
  const isOff = field.type === 'checkbox' && !(field as HTMLInputElement).checked;
  return isOff ? (field.dataset.off ?? 'off') : field.value.trim();
}
