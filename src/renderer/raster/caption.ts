/** The lines of text and colour swatches under a picture. */
import { fillRect, type IndexedImage, type Rect } from './draw.js';
import { LETTER_HEIGHT, LETTER_WIDTH, LINE_HEIGHT, drawText } from './font.js';
import { INK } from './inks.js';

interface Item {
  readonly text: string;
  /** The palette index of a swatch before the text. */
  readonly swatch?: number;
}

/** Rows of items. A row that is too long for the canvas wraps. */
export type Caption = readonly (readonly Item[])[];

const letters = ({ text, swatch }: Item): number => text.length + (swatch === undefined ? 0 : 2);

export function textScale(width: number, height: number): number {
  return Math.max(1, Math.round(Math.min(width, 1.25 * height) / 400));
}

function wrap(caption: Caption, columns: number): Item[][] {
  return caption.flatMap((row) => {
    const lines: Item[][] = [];
    let used = Infinity;
    for (const item of row) {
      if (used + letters(item) > columns) {
        lines.push([]);
        used = 0;
      }
      lines[lines.length - 1].push(item);
      used += letters(item) + 2;
    }
    return lines;
  });
}

export function captionHeight(caption: Caption, width: number, scale: number): number {
  return wrap(caption, width / (LETTER_WIDTH * scale)).length * LINE_HEIGHT * scale;
}

export function drawCaption(
  frame: IndexedImage,
  caption: Caption,
  area: Rect,
  scale: number,
): void {
  const advance = LETTER_WIDTH * scale;
  const side = LETTER_HEIGHT * scale;
  wrap(caption, area.width / advance).forEach((line, row) => {
    const y = area.y + (row * LINE_HEIGHT + 4) * scale;
    let x = area.x;
    for (const item of line) {
      if (item.swatch === undefined) drawText(frame, item.text, { x, y, scale, ink: INK.text });
      else {
        fillRect(frame, x, y, side, side, item.swatch);
        drawText(frame, item.text, { x: x + 2 * advance - scale, y, scale, ink: INK.faint });
      }
      x += (letters(item) + 2) * advance;
    }
  });
}
