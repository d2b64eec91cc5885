/** A tile of a contact sheet: a picture over its label. */
import type { Rgb } from './colour.js';
import { LETTER_WIDTH, LINE_HEIGHT, drawText, textWidth } from './font.js';
import type { Image } from './image.js';
import { INK, inksOn } from './inks.js';

const WARNING: Rgb = [255, 92, 76];

const scaleFor = (width: number): number => Math.max(1, Math.round(width / 210));

/** Sets words in lines that fit a tile. A word that is longer than a line is broken. */
export function labelLines(words: readonly string[], width: number): string[] {
  const columns = Math.max(1, Math.floor(width / (LETTER_WIDTH * scaleFor(width))) - 1);
  const line = new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S{${columns}}`, 'gu');
  return words.join(' ').match(line) ?? [];
}

export function labelHeight(rows: number, width: number): number {
  return rows && (rows * LINE_HEIGHT + 6) * scaleFor(width);
}

/** The label has room for `rows` lines. A `mark` is written across the picture, and reddens the label. */
export function labelled(
  picture: Image,
  background: Rgb,
  { lines, rows, mark }: { lines: readonly string[]; rows: number; mark?: string },
): Image {
  const { width } = picture;
  const scale = scaleFor(width);
  const height = picture.height + labelHeight(rows, width);
  const text = { width, height, pixels: new Uint8Array(width * height), palette: new Uint8Array() };
  const write = (line: string, y: number): void =>
    drawText(text, line, { x: (width - textWidth(line, scale)) >> 1, y, scale, ink: 1 });
  lines.forEach((line, row) => write(line, picture.height + (row * LINE_HEIGHT + 4) * scale));
  if (mark) write(mark, (picture.height >> 1) - 4 * scale);
  const rgb = new Uint8Array(3 * width * height);
  rgb.set(picture.rgb);
  const ink = mark ? WARNING : inksOn(background)[INK.text];
  text.pixels.forEach((isText, i) => {
    if (isText || 3 * i >= picture.rgb.length) rgb.set(isText ? ink : background, 3 * i);
  });
  return { width, height, rgb };
}
