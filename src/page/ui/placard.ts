/** What the page says of its picture: the title, the counts, the legend and the command. */
import { commandLine } from '../../options/words.js';
import type { Shot } from '../../renderer/frame.js';
import type { Panel } from '../../renderer/layout.js';
import type { Scene, Status } from '../messages.js';
import { byId, cssColour, make, rebuild, setText } from './dom.js';

export function updatePlacard(status: Status, { edits }: Scene, { layout }: Shot): void {
  const { settled, generation, target, population, visible, legend } = status;
  const { k, d } = settled;
  const isAll = k === d || settled.view === 'whole';
  const title = isAll ? `All of a ${d}D world` : `A ${k}D slice of a ${d}D world`;
  const count = (value: number): string => value.toLocaleString('en');
  const notes = [
    ...(generation < target ? [`On the way to generation ${count(target)}…`] : []),
    ...status.notes,
  ];
  document.title = `${settled.rule} in ${d}D · brane`;
  setText(byId('title'), title);
  setText(byId('population'), count(population));
  setText(byId('visible'), count(visible));
  setText(byId('share'), status.hiddenShare);
  setText(byId('notes'), notes.join('\n'));
  setText(byId('command'), commandLine(status.command));
  setText(byId('caption'), captionOf(status, layout.panels));
  byId('toggled').hidden = edits.length === 0;
  byId('picture').ariaLabel =
    `${title}, at generation ${generation}, with ${visible} cells in view`;
  rebuild(byId('legend'), legend, () => legendItems(legend));
}

/** The caption is outside the picture, where it can hide no cell. */
function captionOf({ panels }: Status, [first, second]: readonly Panel[]): string {
  if (!second) return panels[0].title.replace(/^./, (letter) => letter.toUpperCase());
  const places = second.area.x > first.area.x ? ['Left', 'Right'] : ['Above', 'Below'];
  return panels.map(({ title }, i) => `${places[i]}: ${title}.`).join(' ');
}

/** A named colour is a dot. Where colours with no name lie between, the whole is one ramp. */
function legendItems(hues: Status['legend']): Node[] {
  const rampEnd = hues.findLastIndex(({ name }) => !name) + 2;
  const ramp = rampEnd > 1 ? hues.slice(0, rampEnd) : [];
  const item = (className: string, background: string, ...names: string[]): Node => {
    const swatch = make('i');
    swatch.style.background = background;
    return make('li', { className }, swatch, ...names.map((name) => make('span', {}, name)));
  };
  const gradient = `linear-gradient(90deg, ${ramp.map(({ colour }) => cssColour(colour)).join()})`;
  return [
    ...(ramp.length > 0 ? [item('ramp', gradient, ...ramp.flatMap(({ name }) => name ?? []))] : []),
    ...hues.slice(ramp.length).map(({ name = '', colour }) => item('', cssColour(colour), name)),
  ];
}
