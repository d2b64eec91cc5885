/** A terminal's characters and colours, and the escape codes that turn one screen into the next. */
import { clamp, sum } from '../../engine/shape.js';
import { luminance, type Rgb } from '../../renderer/raster/colour.js';
import type { Image } from '../../renderer/raster/image.js';

export type Depth = 'true' | '256' | 'none';

export interface Style {
  readonly colour?: Rgb;
  readonly inverse?: boolean;
}

/** A character, with the codes for its ink and its paper. Those of the ink say if the two are swapped. */
interface Cell {
  readonly glyph: string;
  readonly ink: string;
  readonly paper: string;
}

const BLANK: Cell = { glyph: ' ', ink: '39', paper: '49' };
/** Every 256-colour terminal has a cube of these levels from number 16, and 24 greys from 232. */
const CUBE = [0, 95, 135, 175, 215, 255];

export class Screen {
  private readonly cells: Cell[];

  constructor(
    readonly columns: number,
    readonly rows: number,
    readonly depth: Depth,
  ) {
    this.cells = new Array<Cell>(columns * rows).fill(BLANK);
  }

  /** Writes characters that are one column wide, over whatever background is there. */
  text(column: number, row: number, text: string, { colour, inverse }: Style = {}): void {
    const own = colour && this.depth !== 'none' ? `38;${this.code(colour)}` : BLANK.ink;
    [...text].forEach((glyph, i) => {
      if (row < 0 || row >= this.rows || column + i < 0 || column + i >= this.columns) return;
      const at = row * this.columns + column + i;
      this.cells[at] = { ...this.cells[at], glyph, ink: inverse ? `7;${own}` : own };
    });
  }

  /**
   * Draws from the top left, two pixels to a character. Without colour, a pixel is lit if it differs
   * from the background in brightness by more than the contrast there.
   */
  image(
    { width, height, rgb }: Image,
    background: Rgb,
    contrastAt: (x: number, y: number) => number,
  ): void {
    const pixel = (x: number, y: number): Rgb => {
      const at = 3 * (y * width + x);
      return [rgb[at], rgb[at + 1], rgb[at + 2]];
    };
    const lit = (x: number, y: number): number =>
      Number(Math.abs(luminance(pixel(x, y)) - luminance(background)) > contrastAt(x, y));
    const cellAt = (x: number, y: number): Cell => {
      if (this.depth === 'none') return { ...BLANK, glyph: ' ▀▄█'[lit(x, y) + 2 * lit(x, y + 1)] };
      const [upper, lower] = [y, y + 1].map((each) => this.code(pixel(x, each)));
      return { glyph: upper === lower ? ' ' : '▀', ink: `38;${upper}`, paper: `48;${lower}` };
    };
    for (let row = 0; row < Math.min(this.rows, height >> 1); row++)
      for (let column = 0; column < Math.min(this.columns, width); column++)
        this.cells[row * this.columns + column] = cellAt(column, 2 * row);
  }

  /** What to send to a terminal that shows `before`, or anything at all if that is missing. */
  changesFrom(before?: Screen): string {
    const isComparable = before?.columns === this.columns && before.rows === this.rows;
    let output = isComparable ? '' : '\x1b[0m\x1b[2J';
    let cursor = -1;
    const pen = { ...BLANK };
    this.cells.forEach(({ glyph, ink, paper }, at) => {
      const old = isComparable ? before.cells[at] : BLANK;
      if (glyph === old.glyph && ink === old.ink && paper === old.paper) return;
      if (at !== cursor || at % this.columns === 0)
        output += `\x1b[${Math.floor(at / this.columns) + 1};${(at % this.columns) + 1}H`;
      if (ink !== pen.ink) output += `\x1b[${pen.ink[0] === '7' ? '27;' : ''}${(pen.ink = ink)}m`;
      if (paper !== pen.paper) output += `\x1b[${(pen.paper = paper)}m`;
      output += glyph;
      cursor = at + 1;
    });
    return output && `${output}\x1b[0m`;
  }

  /** A colour as it follows 38 for the ink or 48 for the paper. Of 256, it is the nearest in the cube or the nearest grey. */
  private code(colour: Rgb): string {
    if (this.depth === 'true') return `2;${colour[0] | 0};${colour[1] | 0};${colour[2] | 0}`;
    const place = colour.map((x) => CUBE.findIndex((level, i) => !(2 * x > level + CUBE[i + 1])));
    const grey = clamp(Math.round((sum(colour) / 3 - 8) / 10), 0, 23);
    const gain = sum(colour.map((x, i) => (x - CUBE[place[i]]) ** 2 - (x - 8 - 10 * grey) ** 2));
    return `5;${gain > 0 ? 232 + grey : 16 + 36 * place[0] + 6 * place[1] + place[2]}`;
  }
}
