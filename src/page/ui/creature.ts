/** The controls of a continuous rule: m and s, and the heading and place of each built-in creature. */
import { axisName, type Point, range } from '../../engine/shape.js';
import { COMMA } from '../../options/values.js';
import type { Status } from '../messages.js';
import { player } from '../scene/player.js';
import { sceneOf, tuningAt } from '../scene/scene.js';
import { byId, input, option, setChildren, showSliders, type Slider } from './dom.js';
import { PATTERNS } from './patterns.js';

/** A slider for m or s reaches this share of its value each way, since a creature lives only close to its own. */
const GROWTH_REACH = { m: 0.3, s: 0.6 };
/** Another creature starts this many cells ahead, just out of the first one's reach. */
const AHEAD = 40;
const RANGES = { heading: { min: -1, max: 1, step: 0.05 }, place: { min: -64, max: 64, step: 1 } };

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

export function updateCreature({ growths, generation, hidden }: Status): void {
  const { scene } = player;
  const group = groupNow();
  byId('creature').hidden = growths.length === 0;
  byId('untune').hidden = scene.tunings.length === 0;
  const tuned = tuningAt(scene, scene.generation ?? generation) ?? growths;
  const tuners = growths.map((own, i) => growthSlider(own, tuned, i));
  showSliders('growths', tuners);
  byId('aiming').hidden = group.length === 0;
  if (group.length === 0) return;
  aimed = Math.min(aimed, group.length - 1);
  const numbers = group.map((_, i) => option(i, `No. ${i + 1}`));
  setChildren('group', numbers);
  members.selectedIndex = aimed;
  input('add-creature').disabled = group.length > 1;
  input('remove-creature').disabled = group.length === 1;
  // A lone creature is followed wherever it is, so its place makes no difference.
  const parts = group.length > 1 ? (['heading', 'place'] as const) : (['heading'] as const);
  const sliders = group[aimed].heading.flatMap((_, axis) => {
    const isHiddenAxis = hidden.some(({ name }) => name === axisName(axis));
    return parts.map((part) => ({ ...courseSlider(group, part, axis), isHiddenAxis }));
  });
  showSliders('course', sliders);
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

/** `own` is the value that the rule has before any tuning. */
function growthSlider(own: number, tuned: readonly number[], index: number): Slider {
  const letter = index % 2 ? 's' : 'm';
  const step = Number(`1e${Math.floor(Math.log10(own)) - 2}`);
  const reach = step * Math.round((own * GROWTH_REACH[letter]) / step);
  const [min, max] = [own - reach, own + reach].map((x) => Number(x.toPrecision(8)));
  return {
    name: [
      '',
      letter + (tuned.length > 2 ? (index >> 1) + 1 : ''),
      index % 2 ? ' width' : ' centre',
    ],
    range: { min, max, step },
    value: tuned[index] ?? own,
    onInput(value) {
      if (!isTuning) player.checkpoint();
      isTuning = true;
      player.tune(tuned.with(index, Math.min(1, value)));
    },
    onChange: () => (isTuning = false),
  };
}

/** Each new course lifts the creature again, so it is taken when the slider is let go. */
function courseSlider(group: readonly Member[], part: keyof typeof RANGES, axis: number): Slider {
  return {
    name: [part === 'heading' ? 'Heading ' : 'Place ', axisName(axis)],
    range: RANGES[part],
    value: group[aimed][part][axis],
    onChange(value) {
      const vector = [...group[aimed][part].with(axis, value)];
      // A heading of 0 points nowhere, so it passes straight on to the hidden axis, or the first.
      if (part === 'heading' && !vector.some(Boolean))
        vector[axis === vector.length - 1 ? 0 : vector.length - 1] = 1;
      set(group.with(aimed, { ...group[aimed], [part]: vector }));
    },
  };
}
