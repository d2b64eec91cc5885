/** A terminal's characters and colours, and the escape codes that turn one screen into the next. */
import { range } from '../../engine/shape.js';
import { luminance, type Rgb } from '../../renderer/raster/colour.js';
import type { Image } from '../../renderer/raster/image.js';

export type Depth = 'true' | '256' | 'none';
/** In place of a colour: the terminal's own. */
const DEFAULT = -1;
const CUBE = [0, 95, 135, 175, 215, 255];
/** The colours that every 256-colour terminal agrees on, from number 16: a cube, then greys. */
const FIXED: Rgb[] = range(240).map((i) =>
  i < 216
    ? [CUBE[Math.floor(i / 36)], CUBE[Math.floor(i / 6) % 6], CUBE[i % 6]]
    : [10 * i - 2152, 10 * i - 2152, 10 * i - 2152],
);
const nearestFixed = new Map<number, number>();

export interface Style {
  readonly colour?: Rgb;
  readonly inverse?: boolean;
}

export class Screen {
  private readonly glyphs: string[];
  private readonly inks: Int32Array;
  private readonly papers: Int32Array;
  private readonly inverse: Uint8Array;

  constructor(
    readonly columns: number,
    readonly rows: number,
    readonly depth: Depth,
  ) {
    this.glyphs = new Array<string>(columns * rows).fill(' ');
    this.inks = new Int32Array(columns * rows).fill(DEFAULT);
    this.papers = new Int32Array(columns * rows).fill(DEFAULT);
    this.inverse = new Uint8Array(columns * rows);
  }

  /** Writes characters that are one column wide, over whatever background is there. */
  text(column: number, row: number, text: string, { colour, inverse }: Style = {}): void {
    [...text].forEach((glyph, i) => {
      if (row < 0 || row >= this.rows || column + i < 0 || column + i >= this.columns) return;
      const at = row * this.columns + column + i;
      this.glyphs[at] = glyph;
      this.inks[at] = colour ? this.code(colour[0], colour[1], colour[2]) : DEFAULT;
      this.inverse[at] = inverse ? 1 : 0;
    });
  }

  /** Draws from the top left, two pixels to a character. Without colour, a pixel is lit if it differs from the background in brightness by more than the contrast there. */
  image(
    { width, height, rgb }: Image,
    background: Rgb,
    contrastAt: (x: number, y: number) => number,
  ): void {
    const pixel = (at: number): number => {
      if (this.depth !== 'none') return this.code(rgb[at], rgb[at + 1], rgb[at + 2]);
      const contrast = contrastAt((at / 3) % width, Math.floor(at / 3 / width));
      return Number(
        Math.abs(luminance([rgb[at], rgb[at + 1], rgb[at + 2]]) - luminance(background)) > contrast,
      );
    };
    for (let row = 0; row < Math.min(this.rows, height >> 1); row++) {
      for (let column = 0; column < Math.min(this.columns, width); column++) {
        const at = row * this.columns + column;
        const upper = pixel(3 * (2 * row * width + column));
        const lower = pixel(3 * ((2 * row + 1) * width + column));
        if (this.depth === 'none') this.glyphs[at] = ' ▀▄█'[upper + 2 * lower];
        else if (upper === lower) this.papers[at] = lower;
        else {
          this.glyphs[at] = '▀';
          this.inks[at] = upper;
          this.papers[at] = lower;
        }
      }
    }
  }

  /** What to send to a terminal that shows `before`, or anything at all if that is missing. */
  changesFrom(before?: Screen): string {
    const comparable = before?.columns === this.columns && before.rows === this.rows;
    const old = comparable ? before : new Screen(this.columns, this.rows, this.depth);
    let output = comparable ? '' : '\x1b[0m\x1b[2J';
    let cursor = -1;
    let ink = DEFAULT;
    let paper = DEFAULT;
    let inverse = 0;
    this.glyphs.forEach((glyph, at) => {
      const same =
        glyph === old.glyphs[at] &&
        this.inks[at] === old.inks[at] &&
        this.papers[at] === old.papers[at] &&
        this.inverse[at] === old.inverse[at];
      if (same) return;
      if (at !== cursor || at % this.columns === 0)
        output += `\x1b[${Math.floor(at / this.columns) + 1};${(at % this.columns) + 1}H`;
      if (this.inks[at] !== ink && (glyph !== ' ' || this.inverse[at]))
        output += this.escape((ink = this.inks[at]), 38);
      if (this.papers[at] !== paper) output += this.escape((paper = this.papers[at]), 48);
      if (this.inverse[at] !== inverse) output += this.inverse[at] ? '\x1b[7m' : '\x1b[27m';
      inverse = this.inverse[at];
      output += glyph;
      cursor = at + 1;
    });
    return output && `${output}\x1b[0m`;
  }

  private code(red: number, green: number, blue: number): number {
    if (this.depth === 'none') return DEFAULT;
    if (this.depth === 'true') return (red << 16) | (green << 8) | blue;
    const id = ((red >> 2) << 12) | ((green >> 2) << 6) | (blue >> 2);
    if (!nearestFixed.has(id)) {
      const distances = FIXED.map(
        ([r, g, b]) =>
          (r - (red | 3) + 2) ** 2 + (g - (green | 3) + 2) ** 2 + (b - (blue | 3) + 2) ** 2,
      );
      nearestFixed.set(id, 16 + distances.indexOf(Math.min(...distances)));
    }
    return nearestFixed.get(id) ?? DEFAULT;
  }

  /** `layer` is 38 for the ink and 48 for the paper. */
  private escape(code: number, layer: number): string {
    if (code === DEFAULT) return `\x1b[${layer + 1}m`;
    return this.depth === '256'
      ? `\x1b[${layer};5;${code}m`
      : `\x1b[${layer};2;${code >> 16};${(code >> 8) & 255};${code & 255}m`;
  }
}

/** Draws the status line and under it the keys, wrapped, and gives the rows that are left above. */
export function drawFooter(
  screen: Screen,
  status: readonly string[],
  keys: readonly string[],
): number {
  const lines = [''];
  for (const key of [...keys, 'q quit']) {
    if (lines[lines.length - 1].length + key.length + 1 > screen.columns) lines.push('');
    lines[lines.length - 1] += ` ${key} `;
  }
  const top = Math.max(screen.rows >> 1, screen.rows - lines.length - 1);
  screen.text(0, top, ` ${status.filter(Boolean).join('  ')}`.padEnd(screen.columns), {
    inverse: true,
  });
  lines.forEach((line, i) => screen.text(0, top + 1 + i, line));
  return top;
}
