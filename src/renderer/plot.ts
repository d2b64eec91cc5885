/** Plots the columns of a table against its first, in panels that share that axis. */
import { range } from '../engine/shape.js';
import { mix, type Scheme } from './raster/colour.js';
import { drawLine, fillPolygon, fillRect, type Xy } from './raster/draw.js';
import { drawText, LETTER_HEIGHT, LETTER_WIDTH, textWidth } from './raster/font.js';
import type { Image } from './raster/image.js';
import { INK, INK_STRENGTHS, inksOn } from './raster/inks.js';
import { Surface } from './raster/surface.js';

/** More than a plot has pixels across, so that thinning a long run changes nothing that shows. */
const BINS = 4096;
/** Columns that count the same kind of thing, and so share a panel. */
const CHANGES = ['births', 'deaths', 'hidden_caused'];

/** One column, thinned as it comes to the lowest and the highest point of each bin. */
class Series {
  readonly points: Xy[] = [];
  private bin = -1;

  constructor(readonly name: string) {}

  add(bin: number, x: number, y: number): void {
    const { points } = this;
    if (bin !== this.bin) points.push([x, y], [x, y]);
    this.bin = bin;
    const earlier = points[points.length - 2];
    const later = points[points.length - 1];
    if ((y - earlier[1]) * (y - later[1]) <= 0) return;
    // The one that is farther from the new point is still an extreme.
    if (Math.abs(y - later[1]) > Math.abs(y - earlier[1])) points[points.length - 2] = later;
    points[points.length - 1] = [x, y];
  }
}

export class Plot {
  private readonly series: Series[];
  private first?: number;
  private last = 0;

  /** `span` is the most that the first column will grow by. */
  constructor(
    private readonly header: readonly string[],
    private readonly span: number,
  ) {
    this.series = header.slice(1).map((name) => new Series(name));
  }

  add(row: readonly (number | bigint)[]): void {
    const x = (this.last = Number(row[0]));
    const bin = Math.floor((BINS * (x - (this.first ??= x))) / (this.span || 1));
    this.series.forEach((each, i) => each.add(bin, x, Number(row[i + 1])));
  }

  /** The first title is the larger. A column that only repeats the first is left out. */
  draw([width, height]: readonly number[], scheme: Scheme, titles: readonly string[]): Image {
    const paper = new Paper(width, height, scheme);
    const { letter, scale, surface } = paper;
    const [main, ...others] = this.series;
    const shown = [main, ...others.filter(({ points }) => String(points) !== String(main.points))];
    const alone = shown.filter(({ name }) => !CHANGES.includes(name)).map((each) => [each]);
    const panels = [...alone, shown.slice(alone.length)].filter(({ length }) => length > 0);
    const axes = panels.map((series) => valueAxis(series, Math.max(4, 10 - 2 * shown.length)));
    const labels = axes.flatMap(({ ticks }) => ticks.map((y) => textWidth(labelOf(y), scale)));
    const { first = 0 } = this;
    const last = Math.max(this.last, first + 1);
    const left = Math.max(...labels) + 3.5 * letter;
    const right = surface.width - 2 * letter - textWidth(labelOf(last), scale) / 2;
    const bottom = surface.height - 5.5 * letter;
    const room = (right - left) / (textWidth(labelOf(last), scale) + 4 * letter);
    const times = ticksIn(first, last, Math.min(9, room), 1);
    const xOf = (x: number): number => left + ((right - left) * (x - first)) / (last - first);

    paper.title(titles, left, right - left);
    for (const x of times) paper.write(labelOf(x), [xOf(x), bottom + letter], INK.faint, 0.5);
    paper.write(this.header[0], [(left + right) / 2, bottom + 3 * letter], INK.faint, 0.5);
    const pitch = (bottom - 6 * letter) / panels.length;
    panels.forEach((series, place) => {
      const { low, high, ticks } = axes[place];
      const top = 9 * letter + place * pitch;
      const yOf = (y: number): number => top + ((pitch - 3 * letter) * (high - y)) / (high - low);
      const at = (x: number, y: number): Xy => [xOf(x), yOf(y)];
      const lines = series.map(({ points }) => points.map((point) => at(...point)));
      if (series.length === 1 && low === 0) paper.shade(lines[0], yOf(0), inkOf(place) + 1);
      for (const x of times) paper.stroke([at(x, low), at(x, high)], INK.rule);
      for (const y of ticks) {
        paper.stroke([at(first, y), at(last, y)], y === 0 ? INK.nearWire : INK.rule);
        paper.write(labelOf(y), [left - letter, yOf(y) - letter / 2], INK.faint, 1);
      }
      let x = left;
      series.forEach(({ name }, i) => {
        const ink = inkOf(series.length > 1 ? i + 1 : place);
        paper.stroke(lines[i], ink, scale);
        fillRect(surface, Math.round(x), Math.round(top - 1.5 * letter), 2 * letter, scale, ink);
        paper.write(name, [x + 2.6 * letter, top - 2 * letter], INK.text);
        x += 5 * letter + textWidth(name, scale);
      });
    });
    return surface.image();
  }
}

/** Each hue comes after the inks, and is followed by a dim copy of itself. */
const inkOf = (hue: number): number => INK_STRENGTHS.length + 2 * hue;

/** A surface that smooths lines and keeps letters sharp. */
class Paper {
  readonly surface: Surface;
  /** The side of a dot of the font, and the height of a letter. */
  readonly scale: number;
  readonly letter: number;

  constructor(width: number, height: number, { background, visible, hidden }: Scheme) {
    const smoothing = width * height > 2 ** 23 ? 1 : 3;
    const hues = [...visible.slice(0, 3), hidden[0]];
    const shades = hues.flatMap((hue) => [hue, mix(background, hue, 0.16)]);
    this.surface = new Surface(width, height, smoothing);
    this.surface.setPalette([...inksOn(background), ...shades]);
    this.scale = smoothing * Math.max(1, Math.round(Math.min(width / 600, height / 340)));
    this.letter = LETTER_HEIGHT * this.scale;
  }

  /** `before` is the share of the text that lies to the left of the point. */
  write(text: string, [x, y]: Xy, ink: number, before = 0, scale = this.scale): void {
    const left = this.snapped(x - before * textWidth(text, scale));
    drawText(this.surface, text, { x: left, y: this.snapped(y), scale, ink });
  }

  title(lines: readonly string[], x: number, room: number): void {
    const large = this.snapped(1.5 * this.scale);
    lines.forEach((line, i) => {
      const scale = i === 0 && textWidth(line, large) <= room ? large : this.scale;
      const fits = Math.floor(room / (LETTER_WIDTH * scale));
      const text = line.length > fits ? `${line.slice(0, fits - 3)}...` : line;
      this.write(text, [x, (1.8 + 2.4 * i) * this.letter], i ? INK.faint : INK.text, 0, scale);
    });
  }

  stroke(line: readonly Xy[], ink: number, thickness = this.surface.smoothing): void {
    line.forEach((to, i) => drawLine(this.surface, line[i - 1] ?? to, to, thickness, ink));
  }

  shade(line: readonly Xy[], floor: number, ink: number): void {
    line.forEach((to, i) => {
      const from = line[i - 1] ?? to;
      fillPolygon(this.surface, [from, to, [to[0], floor], [from[0], floor]], ink);
    });
  }

  private snapped(length: number): number {
    return this.surface.smoothing * Math.round(length / this.surface.smoothing);
  }
}

/** It starts from 0, unless that would flatten the line. */
function valueAxis(
  series: readonly Series[],
  count: number,
): { low: number; high: number; ticks: number[] } {
  const values = series.flatMap(({ points }) => points.map(([, y]) => y));
  const least = Math.min(...values);
  const most = Math.max(...values);
  const low = least > 0.6 * most && least < most ? least - (most - least) / 16 : 0;
  const high = (most || 1) + (most - low) / 16;
  return { low, high, ticks: ticksIn(low, high, count, values.every(Number.isInteger) ? 1 : 0) };
}

/** Round numbers between two ends, with at most `count` steps between them, and none under `finest`. */
function ticksIn(low: number, high: number, count: number, finest: number): number[] {
  const least = Math.max(finest, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((i) =>
    Number(((first + i) * step).toPrecision(15)),
  );
}

const labelOf = (value: number): string =>
  value < 1e10
    ? value.toLocaleString('en', { maximumFractionDigits: 9 })
    : value.toExponential().replace('+', '');
