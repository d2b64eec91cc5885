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

export const option = (value: unknown, text = String(value)): Node =>
  make('option', { value: String(value) }, text);

/** A slider under its name and its value, which goes so far each way from its middle. */
export function slider(
  name: (Node | string)[],
  middle = 0,
  reach = 1,
  step = 1,
): [HTMLElement, HTMLInputElement] {
  const caption = make('span', {}, ...name);
  const [min, max] = [middle - reach, middle + reach].map((x) => x.toPrecision(8));
  const field = make('input', { type: 'range', min, max, step: step.toPrecision(1) });
  field.ariaLabel = caption.textContent;
  return [make('label', { className: 'slider' }, caption, make('output'), field), field];
}

/** The field that is being typed in or dragged, which keeps its value until that is entered. */
let edited: EventTarget | null = null;
addEventListener('input', ({ target }) => (edited = target), true);
for (const type of ['change', 'focusout']) addEventListener(type, () => (edited = null), true);

export const isEdited = (field: Element): boolean => field === edited;

export function setValue(field: HTMLInputElement | HTMLSelectElement, value: string): void {
  if (field !== edited && !field.ariaInvalid && field.value !== value) field.value = value;
}

export function setSlider(field: HTMLInputElement, value: number, text = String(value)): void {
  setValue(field, String(value));
  field.ariaValueText = text;
  setText(field.previousElementSibling as Element, text);
}

/** Leaves alone a text that is right, and with it any selection. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const builtFrom = new WeakMap<Element, string>();

/** Makes an element's children anew if what they are made from has changed. */
export function rebuild(element: Element, from: unknown, children: () => (Node | string)[]): void {
  const text = JSON.stringify(from);
  if (builtFrom.get(element) !== text) element.replaceChildren(...children());
  builtFrom.set(element, text);
}

export function cssColour(colour: Rgb): string {
  return `rgb(${colour.map(Math.round).join(' ')})`;
}

/** Setting a canvas's size clears it and is slow, so it is set only if it differs. */
export function resize(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width === width && canvas.height === height) return;
  canvas.width = width;
  canvas.height = height;
}

/** Gives the pen of an empty canvas of that size. */
export function penFor(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  resize(canvas, width, height);
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.clearRect(0, 0, width, height);
  pen.globalAlpha = 1;
  return pen;
}
