/** The controls of a continuous rule: m and s, and the heading and place of each built-in creature. */
import { axisName, type Point, range } from '../../engine/shape.js';
import { COMMA } from '../../options/values.js';
import type { Status } from '../messages.js';
import { worldOf } from '../scene/choices.js';
import { player } from '../scene/player.js';
import { sceneOf } from '../scene/scene.js';
import { byId, input, make, option, rebuild, setSlider, slider } from './dom.js';
import { PATTERNS } from './patterns.js';

/** A slider for m or s reaches this share of its value each way, since a creature lives only close to its own. */
const GROWTH_REACH = { m: 0.3, s: 0.6 };
/** Another creature starts this many cells ahead, just out of the first one's reach. */
const AHEAD = 40;
const FARTHEST = 64;

/** One part of `pattern=NAME:heading:place+...`. */
interface Member {
  readonly name: string;
  readonly heading: Point;
  readonly place: Point;
}

const members = byId<HTMLSelectElement>('group');
/** Which of the creatures the sliders aim. */
let aimed = 0;
let isTuning = false;

byId('untune').onclick = () => player.open(sceneOf(player.scene.options));
members.onchange = () => {
  aimed = members.selectedIndex;
  player.onChange?.();
};
byId('add-creature').onclick = add;
byId('remove-creature').onclick = () => set(groupNow().toSpliced(aimed, 1));

export function updateCreature(status: Status): void {
  const { growths, shape } = status;
  const { scene } = player;
  const group = groupNow();
  byId('creature').hidden = growths.length === 0;
  byId('untune').hidden = scene.tunings.length === 0;
  const { options } = player.shown?.scene ?? scene;
  rebuild(byId('growths'), worldOf(options), () => growths.map((_, i) => growthSlider(growths, i)));
  const now = (player.isBusy && scene.tunings.at(-1)?.growths) || growths;
  inputsIn('growths').forEach((field, i) => setSlider(field, now[i]));
  byId('aiming').hidden = group.length === 0;
  if (group.length === 0) return;
  aimed = Math.min(aimed, group.length - 1);
  rebuild(members, group.length, () => group.map((_, i) => option(i, `No. ${i + 1}`)));
  members.selectedIndex = aimed;
  input('add-creature').disabled = group.length > 1;
  input('remove-creature').disabled = group.length === 1;
  // A lone creature is followed wherever it is, so its place makes no difference.
  const parts = group.length > 1 ? (['heading', 'place'] as const) : (['heading'] as const);
  const rows = range(shape.length).flatMap((axis) => parts.map((part) => ({ part, axis })));
  rebuild(byId('course'), rows, () => rows.map(({ part, axis }) => courseSlider(part, axis)));
  inputsIn('course').forEach((field, i) =>
    setSlider(field, group[aimed][rows[i].part][rows[i].axis] ?? 0),
  );
}

/** None, unless the pattern is made of built-in creatures. */
function groupNow(): Member[] {
  const parts = player.scene.options.pattern?.[0].slice(0, 1e4).split('+') ?? [];
  return parts.flatMap((part) => {
    const [name, heading, place] = part.toLowerCase().split(':');
    const d = PATTERNS.find((each) => each.name === name && each.kind === 'creature')?.d;
    const vector = (text: string): Point =>
      range(d ?? 0).map((axis) => Number(text.split(COMMA)[axis]) || 0);
    return d ? { name, heading: vector(heading || '1'), place: vector(place ?? '') } : [];
  });
}

function set(group: readonly Member[]): void {
  const parts = group.map(({ name, heading, place }) =>
    [name, heading, ...(place.some(Boolean) ? [place] : [])].join(':'),
  );
  const options = { ...player.scene.options, pattern: [parts.join('+')] };
  const tunings = player.scene.tunings.slice(-1).map((each) => ({ ...each, generation: 0 }));
  player.open({ ...sceneOf(options), tunings });
}

function add(): void {
  const [first] = groupNow();
  const gain = AHEAD / Math.hypot(...first.heading);
  const place = first.place.map((x, axis) => Math.round(x + gain * first.heading[axis]));
  aimed = 1;
  set([first, { ...first, heading: first.heading.map((x) => 0 - x), place }]);
}

function growthSlider(growths: readonly number[], index: number): Node {
  const letter = index % 2 ? 's' : 'm';
  const step = 10 ** Math.floor(Math.log10(growths[index]) - 2);
  const reach = step * Math.round((growths[index] * GROWTH_REACH[letter]) / step);
  const name = make('var', {}, `${letter}${growths.length > 2 ? (index >> 1) + 1 : ''}`);
  const meaning = letter === 'm' ? ' centre' : ' width';
  const [label, field] = slider([name, meaning], growths[index], reach, step);
  field.oninput = () => {
    if (!isTuning) player.checkpoint();
    isTuning = true;
    const now = player.scene.tunings.at(-1)?.growths ?? player.status?.growths ?? growths;
    player.tune(now.with(index, Math.min(1, field.valueAsNumber)));
  };
  field.onchange = () => (isTuning = false);
  return label;
}

/** Each new course lifts the creature again, so it is taken when the slider is let go. */
function courseSlider(part: 'heading' | 'place', axis: number): Node {
  const [title, reach, step] = part === 'heading' ? ['Heading ', 1, 0.05] : ['Place ', FARTHEST, 1];
  const name = axisName(axis);
  const [label, field] = slider([title, make('var', {}, name)], 0, reach, step);
  if (player.status?.hidden.some((each) => each.name === name)) label.classList.add('hidden-axis');
  field.oninput = () => setSlider(field, field.valueAsNumber);
  field.onchange = () => {
    const group = groupNow();
    const vector = group[aimed][part].with(axis, field.valueAsNumber);
    // A heading of 0 points nowhere, so it passes straight on to the hidden axis, or the first.
    const other = axis === vector.length - 1 ? 0 : vector.length - 1;
    const isNone = part === 'heading' && !vector.some(Boolean);
    const member = { ...group[aimed], [part]: isNone ? vector.with(other, 1) : vector };
    set(group.with(aimed, member));
  };
  return label;
}

const inputsIn = (id: string): HTMLInputElement[] => [...byId(id).querySelectorAll('input')];
