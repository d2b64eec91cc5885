/** Plots the columns of a table against its first, in panels that share that axis. */
import { range } from '../engine/shape.js';
import { mix, type Scheme } from './raster/colour.js';
import { drawLine, fillPolygon, fillRect, type Rect, type Xy } from './raster/draw.js';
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
    const [earlier, later] = [points[points.length - 2], points[points.length - 1]];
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
    const smoothing = width * height > 2 ** 23 ? 1 : 3;
    const surface = new Surface(width, height, smoothing);
    const { background, visible, hidden } = scheme;
    const hues = [visible[0], visible[1], visible[2], visible[1], visible[2], hidden[0]];
    surface.setPalette([
      ...inksOn(background),
      ...hues.flatMap((hue) => [hue, mix(background, hue, 0.16)]),
    ]);
    surface.pixels.fill(INK.background);
    const scale = smoothing * Math.max(1, Math.round(Math.min(width / 600, height / 340)));
    const letter = LETTER_HEIGHT * scale;
    const write = (text: string, x: number, y: number, ink: number, size = scale): void =>
      drawText(surface, text, {
        x: smoothing * Math.round(x / smoothing),
        y: smoothing * Math.round(y / smoothing),
        scale: size,
        ink,
      });

    const [main, ...others] = this.series;
    const shown = [main, ...others.filter(({ points }) => String(points) !== String(main.points))];
    const changes = shown.filter(({ name }) => CHANGES.includes(name));
    const panels = [
      ...shown.filter((each) => !changes.includes(each)).map((each) => [each]),
      changes,
    ]
      .filter(({ length }) => length > 0)
      .map((series) => ({ series, axis: valueAxis(series, Math.max(4, 10 - 2 * shown.length)) }));
    const labels = panels.flatMap(({ axis }) => axis.ticks.map((tick) => labelOf(tick).length));
    const left = (Math.max(...labels) + 4) * LETTER_WIDTH * scale;
    const { first = 0 } = this;
    const last = Math.max(this.last, first + 1);
    const across = surface.width - left - 2 * letter - textWidth(labelOf(last), scale) / 2;
    const room = across / textWidth(`${labelOf(last)}     `, scale);
    const times = ticksIn(first, last, Math.min(9, room), 1);
    const xOf = (x: number): number => left + (across * (x - first)) / (last - first);

    const large = smoothing * Math.ceil((1.5 * scale) / smoothing);
    titles.forEach((title, i) => {
      const size = i === 0 && textWidth(title, large) <= across ? large : scale;
      const fits = Math.floor(across / (LETTER_WIDTH * size));
      const text = title.length > fits ? `${title.slice(0, fits - 3)}...` : title;
      write(text, left, (1.8 + 2.4 * i) * letter, i === 0 ? INK.text : INK.faint, size);
    });
    const top = 6 * letter;
    const bottom = surface.height - 5.5 * letter;
    panels.forEach(({ series, axis }, place) => {
      const pitch = (bottom - top) / panels.length;
      const area = {
        x: left,
        y: top + place * pitch + 3 * letter,
        width: across,
        height: pitch - 3 * letter,
      };
      const yOf = (y: number): number =>
        area.y + (area.height * (axis.high - y)) / (axis.high - axis.low);
      const inkOf = (each: Series): number =>
        INK_STRENGTHS.length +
        2 * (changes.includes(each) ? 3 + CHANGES.indexOf(each.name) : place);
      const lines = series.map(({ points }) => points.map(([x, y]): Xy => [xOf(x), yOf(y)]));
      if (series.length === 1 && axis.low === 0)
        shade(surface, lines[0], area, inkOf(series[0]) + 1);
      for (const x of times)
        drawLine(surface, [xOf(x), area.y], [xOf(x), yOf(axis.low)], smoothing, INK.rule);
      for (const y of axis.ticks) {
        drawLine(
          surface,
          [left, yOf(y)],
          [left + across, yOf(y)],
          smoothing,
          y === 0 ? INK.nearWire : INK.rule,
        );
        write(
          labelOf(y),
          left - letter - textWidth(labelOf(y), scale),
          yOf(y) - letter / 2,
          INK.faint,
        );
      }
      let x = left;
      series.forEach((each, i) => {
        lines[i].forEach((point, j, all) =>
          drawLine(surface, all[j - 1] ?? point, point, scale, inkOf(each)),
        );
        fillRect(surface, x, Math.round(area.y - 1.5 * letter), 2 * letter, scale, inkOf(each));
        write(each.name, x + 2.6 * letter, area.y - 2 * letter, INK.text);
        x += 5 * letter + textWidth(each.name, scale);
      });
    });
    const centred = (text: string, x: number, y: number): void =>
      write(text, x - textWidth(text, scale) / 2, y, INK.faint);
    for (const x of times) centred(labelOf(x), xOf(x), bottom + letter);
    centred(this.header[0], left + across / 2, bottom + 3 * letter);
    return surface.image();
  }
}

function shade(surface: Surface, line: readonly Xy[], { y, height }: Rect, ink: number): void {
  for (let i = 1; i < line.length; i++)
    fillPolygon(
      surface,
      [line[i - 1], line[i], [line[i][0], y + height], [line[i - 1][0], y + height]],
      ink,
    );
}

/** It starts from 0, unless that would flatten the line. */
function valueAxis(
  series: readonly Series[],
  count: number,
): { low: number; high: number; ticks: number[] } {
  const values = series.flatMap(({ points }) => points.map(([, y]) => y));
  const [least, most] = [Math.min(...values), Math.max(...values)];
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
