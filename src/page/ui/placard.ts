/** What the page says of its picture: the title, the counts, the legend and the command. */
import { axisName } from '../../engine/shape.js';
import { commandLine } from '../../options/texts.js';
import type { Shot } from '../../renderer/frame.js';
import { type Hue, huesOf } from '../../renderer/hues.js';
import { hiddenAxes, slicePosition } from '../../slicer/view.js';
import type { Status } from '../messages.js';
import { byId, cssColour, make, setChildren, setText } from './dom.js';

const count = new Intl.NumberFormat('en').format;

export function updatePlacard(status: Status, shot: Shot): void {
  const { inForce, generation, target, population, mass, visible, command } = status;
  const { k, d } = inForce;
  const isAll = k === d || inForce.view === 'whole';
  const title = isAll ? `All of a ${d}D world` : `A ${k}D slice of a ${d}D world`;
  const notes = [
    ...(generation < target ? [`On the way to generation ${count(target)}…`] : []),
    ...status.notes,
  ];
  setText(document.querySelector('title') as Element, `${inForce.rule} in ${d}D · brane`);
  setText(byId('title'), title);
  setText(byId('amount'), mass === undefined ? 'Population' : 'Mass');
  setText(byId('population'), count(Math.round(mass ?? population)));
  setText(byId('visible'), count(visible));
  setText(byId('share'), status.hiddenShare);
  setText(byId('notes'), notes.join('\n'));
  // Packed cells are no reading matter, so only Copy gives them whole.
  const line = command ? commandLine(command) : '';
  setText(byId('command'), line.replace(/(?<=packed:\S{12})\S+/, '…'));
  byId('top').classList.toggle('paired', shot.layout.panels.length > 1);
  setText(byId('caption'), captionOf(shot));
  const lack = status.isStill
    ? 'No command can hold so many cells that you changed. Save the pattern, or copy the link.'
    : 'Pause for a command that holds what you changed.';
  byId<HTMLButtonElement>('copy-command').disabled = !command;
  setText(byId('no-command'), command ? '' : lack);
  byId('picture').ariaLabel =
    `${title}, at generation ${generation}, with ${visible} cells in view`;
  setChildren('legend', legendItems(huesOf(shot.look)));
}

/** The caption is outside the picture, where it can hide no cell. */
function captionOf({ view, layout }: Shot): string {
  const [first, second] = layout.panels;
  const hidden = hiddenAxes(view).map(axisName).join(', ');
  const turned = view.turn ? `, turned ${Math.round(view.turn.degrees)}°` : '';
  const past = view.axes.length === 1 ? ' and its past' : '';
  const slice = view.whole
    ? `every cell, seen along ${hidden}`
    : `the slice at ${slicePosition(view)}`;
  const titles = {
    slice: hidden ? `${slice}${turned}${past}` : `every cell${past}`,
    projection: `all layers of ${hidden || 'it'}`,
    world: 'the whole world',
  };
  if (!second) return titles[first.kind].replace(/^./, (letter) => letter.toUpperCase());
  const places = second.area.x > first.area.x ? ['Left', 'Right'] : ['Above', 'Below'];
  return layout.panels.map(({ kind }, i) => `${places[i]}: ${titles[kind]}.`).join(' ');
}

/** A named colour is a dot. Where colours with no name lie between, the whole is one ramp. */
function legendItems(hues: readonly Hue[]): Element[] {
  const rampEnd = hues.findLastIndex(({ name }) => !name) + 2;
  const ramp = rampEnd > 1 ? hues.slice(0, rampEnd) : [];
  const item = (className: string, background: string, ...names: string[]): Element => {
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
