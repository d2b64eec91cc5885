/** The controls of a continuous rule: m and s, and the heading and place of each built-in creature. */
import { axisName, type Point, range } from '../../engine/shape.js';
import { COMMA } from '../../options/values.js';
import type { Status } from '../messages.js';
import { worldOf } from '../scene/choices.js';
import type { Player } from '../scene/player.js';
import { sceneOf } from '../scene/scene.js';
import { byId, make, rebuild, setSlider, slider } from './dom.js';
import { PATTERNS } from './patterns.js';

/** A slider for m or s reaches this share of its value each way, since a creature lives only close to its own. */
const GROWTH_REACH = { m: 0.3, s: 0.6 };
/** Another creature starts this many cells ahead, just out of the first one's reach. */
const AHEAD = 40;
const FARTHEST = 64;
const MOST_CREATURES = 4;

/** One part of `pattern=NAME:heading:place+...`. */
interface Member {
  readonly name: string;
  readonly heading: Point;
  readonly place: Point;
}

export class CreatureControls {
  /** Which of the creatures the sliders aim. */
  private index = 0;
  private isTuning = false;

  constructor(private readonly player: Player) {
    byId('untune').onclick = () => player.open(sceneOf(player.scene.options), player.isPlaying);
    byId('add-creature').onclick = () => this.add();
    byId('remove-creature').onclick = () => this.set(this.group.toSpliced(this.index, 1));
  }

  update(status: Status): void {
    const { growths, shape } = status;
    const { scene } = this.player;
    const { group } = this;
    byId('creature').hidden = growths.length === 0;
    byId('untune').hidden = scene.tunings.length === 0;
    const { options } = this.player.shown ?? scene;
    rebuild(byId('growths'), worldOf(options), () =>
      growths.map((_, i) => this.growthSlider(growths, i)),
    );
    const now = (this.player.isBusy && scene.tunings.at(-1)?.growths) || growths;
    inputsIn('growths').forEach((field, i) => setSlider(field, now[i]));
    byId('aiming').hidden = group.length === 0;
    if (group.length === 0) return;
    this.index = Math.min(this.index, group.length - 1);
    rebuild(byId('group'), group.length, () => group.map((_, i) => this.tab(i)));
    inputsIn('group')[this.index].checked = true;
    byId<HTMLButtonElement>('add-creature').disabled = group.length >= MOST_CREATURES;
    byId<HTMLButtonElement>('remove-creature').disabled = group.length === 1;
    // A lone creature is followed wherever it is, so its place makes no difference.
    const parts = group.length > 1 ? (['heading', 'place'] as const) : (['heading'] as const);
    const rows = range(shape.length).flatMap((axis) => parts.map((part) => ({ part, axis })));
    rebuild(byId('course'), rows, () =>
      rows.map(({ part, axis }) => this.courseSlider(part, axis)),
    );
    inputsIn('course').forEach((field, i) =>
      setSlider(field, group[this.index][rows[i].part][rows[i].axis] ?? 0),
    );
  }

  /** None, unless the pattern is made of built-in creatures. */
  private get group(): Member[] {
    const parts = this.player.scene.options.pattern?.[0].slice(0, 1e4).split('+') ?? [];
    return parts.flatMap((part) => {
      const [name, heading, place] = part.toLowerCase().split(':');
      const d = PATTERNS.find((each) => each.name === name && each.kind === 'creature')?.d;
      const vector = (text: string): Point =>
        range(d ?? 0).map((axis) => Number(text.split(COMMA)[axis]) || 0);
      return d ? { name, heading: vector(heading || '1'), place: vector(place ?? '') } : [];
    });
  }

  private set(group: readonly Member[]): void {
    const { player } = this;
    const parts = group.map(({ name, heading, place }) =>
      [name, heading, ...(place.some(Boolean) ? [place] : [])].join(':'),
    );
    const options = { ...player.scene.options, pattern: [parts.join('+')] };
    const tunings = player.scene.tunings.slice(-1).map((each) => ({ ...each, generation: 0 }));
    player.open({ ...sceneOf(options), tunings }, player.isPlaying);
  }

  private add(): void {
    const { group, index } = this;
    const { name, heading, place } = group[index];
    const gain = AHEAD / Math.hypot(...heading);
    const ahead = place.map((x, axis) => Math.round(x + gain * heading[axis]));
    // Where one stands there already, the next comes from the side.
    const isTaken = group.some((each) => String(each.place) === String(ahead));
    const side = heading.map(Math.abs).indexOf(Math.min(...heading.map(Math.abs)));
    const way = group.length % 2 ? -1 : 1;
    const middle = place.map((x, axis) => Math.round((x + ahead[axis]) / 2));
    const added = isTaken
      ? {
          name,
          heading: heading.map((_, axis) => (axis === side ? -way : 0)),
          place: middle.with(side, middle[side] + way * AHEAD),
        }
      : { name, heading: heading.map((x) => 0 - x), place: ahead };
    this.index = group.length;
    this.set([...group, added]);
  }

  private tab(index: number): Node {
    const radio = make('input', { type: 'radio' });
    radio.onchange = () => {
      for (const other of inputsIn('group')) other.checked = other === radio;
      this.index = index;
      this.update(this.player.status as Status);
    };
    return make('label', {}, radio, String(index + 1));
  }

  private growthSlider(growths: readonly number[], index: number): Node {
    const { player } = this;
    const letter = index % 2 ? 's' : 'm';
    const step = 10 ** Math.floor(Math.log10(growths[index]) - 2);
    const [min, max] = [-1, 1].map((way) =>
      (step * Math.round((growths[index] * (1 + way * GROWTH_REACH[letter])) / step)).toPrecision(
        4,
      ),
    );
    const name = `${letter}${growths.length > 2 ? (index >> 1) + 1 : ''}`;
    const meaning = letter === 'm' ? 'centre' : 'width';
    const [label, field] = slider(
      { min, max, step: step.toPrecision(1) },
      '',
      make('var', {}, name),
      ` ${meaning}`,
    );
    field.oninput = () => {
      if (!this.isTuning) player.mark();
      this.isTuning = true;
      const now = player.scene.tunings.at(-1)?.growths ?? player.status?.growths ?? growths;
      player.tune(now.with(index, Math.min(1, field.valueAsNumber)));
    };
    field.onchange = () => (this.isTuning = false);
    return label;
  }

  /** Each new course lifts the creature again, so it is taken when the slider is let go. */
  private courseSlider(part: 'heading' | 'place', axis: number): Node {
    const [most, step] = part === 'heading' ? [1, '0.05'] : [FARTHEST, '1'];
    const name = part === 'heading' ? 'Heading ' : 'Place ';
    const isHidden = this.player.status?.hidden.some((each) => each.name === axisName(axis));
    const [label, field] = slider(
      { min: String(-most), max: String(most), step },
      isHidden ? 'hidden-axis' : '',
      name,
      make('var', {}, axisName(axis)),
    );
    field.oninput = () => setSlider(field, field.valueAsNumber);
    field.onchange = () => {
      const { group, index } = this;
      const vector = group[index][part].with(axis, field.valueAsNumber);
      // A heading of 0 points nowhere, so it passes straight on to the hidden axis, or the first.
      const other = axis === vector.length - 1 ? 0 : vector.length - 1;
      const isNone = part === 'heading' && !vector.some(Boolean);
      this.set(
        group.with(index, { ...group[index], [part]: isNone ? vector.with(other, 1) : vector }),
      );
    };
    return label;
  }
}

const inputsIn = (id: string): HTMLInputElement[] => [...byId(id).querySelectorAll('input')];
