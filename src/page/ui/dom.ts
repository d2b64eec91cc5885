/** Text reaches the page only as text nodes, never as markup. */
import type { Rgb } from '../../renderer/raster/colour.js';

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const input = byId<HTMLInputElement>;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const option = (value: unknown, text = String(value)): Element =>
  make('option', { value: String(value) }, text);

/** The field that is being typed in or dragged, which keeps its value until that is entered. */
let edited: EventTarget | null = null;
addEventListener('input', ({ target }) => (edited = target), true);
for (const type of ['change', 'focusout']) addEventListener(type, () => (edited = null), true);

export function setValue(field: HTMLInputElement | HTMLSelectElement, value: string): void {
  if (field !== edited && !field.ariaInvalid && field.value !== value) field.value = value;
}

export function setSlider(field: HTMLInputElement, value: number, text = String(value)): void {
  setValue(field, String(value));
  field.ariaValueText = text;
  setText(field.previousElementSibling as Element, text);
}

export interface Slider {
  /** The words of its name, about a letter such as an axis's. */
  readonly name: readonly [before: string, letter: string, after?: string];
  readonly range: { readonly min: number; readonly max: number; readonly step: number };
  readonly value: number;
  readonly isHiddenAxis?: boolean;
  /** These hear of each move, and of the value at which it is let go. */
  readonly onInput?: (value: number) => void;
  readonly onChange: (value: number) => void;
}

/** Makes these the sliders in an element. One that is being dragged keeps its range and its value. */
export function showSliders(id: string, sliders: readonly Slider[]): void {
  const labels = sliders.map(({ name: [before, letter, after = ''], isHiddenAxis }) => {
    const caption = make('span', {}, before, make('var', {}, letter), after);
    const field = make('input', { type: 'range', ariaLabel: caption.textContent });
    const className = isHiddenAxis ? 'slider hidden-axis' : 'slider';
    return make('label', { className }, caption, make('output'), field);
  });
  setChildren(id, labels);
  document.querySelectorAll<HTMLInputElement>(`#${id} input`).forEach((field, i) => {
    const { range, value, onChange } = sliders[i];
    const show = (shown: number): void => setSlider(field, shown, `${+shown.toPrecision(6)}`);
    if (field !== edited) Object.assign(field, range);
    field.oninput = () => (sliders[i].onInput ?? show)(field.valueAsNumber);
    field.onchange = () => onChange(field.valueAsNumber);
    show(value);
  });
}

/** Leaves alone a text that is right, and with it any selection. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const built = new WeakMap<Element, string>();

/** Leaves alone children that were made alike, and with them any focus, choice or drag. */
export function setChildren(id: string, children: readonly Element[]): void {
  const html = children.map(({ outerHTML }) => outerHTML).join();
  if (built.get(byId(id)) !== html) byId(id).replaceChildren(...children);
  built.set(byId(id), html);
}

export function cssColour(colour: Rgb): string {
  return `rgb(${colour.map(Math.round).join(' ')})`;
}

/** Gives the pen of an empty canvas of that size. */
export function penFor(id: string, width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(byId<HTMLCanvasElement>(id), { width, height });
  return canvas.getContext('2d') as CanvasRenderingContext2D;
}
