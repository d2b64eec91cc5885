/** Draws a network: a triangle of neurons for each cell, and the links into one cell. */
import { formatRule } from '../engine/rule.js';
import { forEachCell, range, type Point } from '../engine/shape.js';
import { captionHeight, drawCaption, textScale, type Caption } from './raster/caption.js';
import { SCHEMES, mix, type Rgb, type Scheme } from './raster/colour.js';
import {
  drawLine,
  fillDisc,
  fillPolygon,
  fillRect,
  type IndexedImage,
  type Xy,
} from './raster/draw.js';
import { INK, inksOn } from './raster/inks.js';
import type { Surface } from './raster/surface.js';
import { pointIn, type View } from '../slicer/view.js';
import type { LifeNet } from '../engine/net/life-net.js';

/** Palette indices, after the inks. Each colour is followed by a dim copy of itself. */
const FIRST = 8;
const SECOND = 10;
const EXCITES = 12;
const INHIBITS = 14;

export function patternColours({ visible }: Scheme): Rgb[] {
  return [visible[2], visible[0]];
}

/** A list of one or two colours is for the two patterns, and the links keep their own. */
export function netScheme(scheme: Scheme, listed?: readonly Rgb[]): Scheme {
  if (!listed || listed.length > 2) return scheme;
  const { visible, hidden } = SCHEMES.night;
  return { ...scheme, visible: [listed[1] ?? visible[0], visible[1], listed[0]], hidden };
}

export function drawNet(
  surface: Surface,
  plane: NetPlane,
  highlighted: Point,
  scheme: Scheme,
): void {
  const { net, columns, rows } = plane;
  const { width, height, smoothing } = surface;
  const { background } = scheme;
  const colours = [...patternColours(scheme), scheme.visible[1], scheme.hidden[0]];
  surface.setPalette([
    ...inksOn(background),
    ...colours.flatMap((colour, i) => [colour, mix(background, colour, [0.3, 0.3, 0.42, 0.65][i])]),
  ]);
  surface.pixels.fill(INK.background);

  const margin = Math.round(Math.min(width, height) / 40);
  const scale = textScale(width / smoothing, height / smoothing) * smoothing;
  const legend = [
    { text: 'first pattern', swatch: FIRST },
    { text: 'second', swatch: SECOND },
    { text: 'excites', swatch: EXCITES },
    { text: 'inhibits', swatch: INHIBITS },
  ];
  const caption: Caption = [
    [formatRule(net.world.rule), ...plane.describe().slice(0, 2)].map((text) => ({ text })),
    legend,
    [{ text: 'top: state' }, { text: 'left: alive next' }, { text: 'right: dead next' }],
  ];
  const below = Math.min(height / 2, captionHeight(caption, width - 2 * margin, scale));
  const pitch = Math.min((width - 2 * margin) / columns, (height - 2 * margin - below) / rows);
  const left = (width - columns * pitch) / 2;
  const top = (height - below - rows * pitch) / 2;
  const radius = pitch * Math.min(0.115, 0.34 / (net.perCell - 1));
  const line = Math.max(smoothing, Math.round(pitch / 70));

  /** Alive neurons lie along the left of the triangle's base, and dead ones along the right. */
  const spot = ([column, row]: Point, neuron: number): Xy => {
    const place = neuron % net.perCell;
    const outwards = 0.28 - (0.56 * Math.floor((place - 1) / 2)) / (net.perCell - 2);
    const [x, y] = place === 0 ? [0.5, 0.25] : [0.5 + (place % 2 ? -outwards : outwards), 0.735];
    return [left + (column + x) * pitch, top + (row + y) * pitch];
  };
  const inkOf = (neuron: number): number => [FIRST, SECOND][net.carrier(neuron)];
  const forEachShown = (visit: (place: Point, first: number) => void): void =>
    forEachCell([columns, rows], (place) => visit(place, plane.topAt(place)));

  const [hx, hy] = [left + highlighted[0] * pitch, top + highlighted[1] * pitch].map(Math.round);
  fillRect(surface, hx, hy, Math.round(pitch), Math.round(pitch), INK.rule);
  forEachShown((place, first) => {
    const corners = range(3).map((i) => spot(place, first + i));
    fillPolygon(surface, corners, net.network.firing[first] ? inkOf(first) + 1 : INK.floor);
    corners.forEach((corner, i) =>
      drawLine(surface, corner, corners[(i + 1) % 3], line, INK.farWire),
    );
  });
  // Links that carry a signal are drawn bright, and over the others.
  for (const firing of [0, 1]) {
    for (const to of range(net.perCell).map((i) => plane.topAt(highlighted) + i)) {
      for (const { from, weight } of net.network.linksInto(to)) {
        const place = plane.placeOf(from);
        if (!place || net.network.firing[from] !== firing) continue;
        const ink = (weight > 0 ? EXCITES : INHIBITS) + 1 - firing;
        drawLink(surface, spot(place, from), spot(highlighted, to), {
          radius,
          line: line + firing * smoothing,
          ink,
          excites: weight > 0,
        });
      }
    }
  }
  forEachShown((place, first) => {
    for (let neuron = first; neuron < first + net.perCell; neuron++) {
      const fires = net.network.firing[neuron] === 1;
      fillDisc(
        surface,
        spot(place, neuron),
        Math.max(0.7, radius),
        fires ? inkOf(neuron) : INK.nearWire,
      );
      if (!fires) fillDisc(surface, spot(place, neuron), radius - line, INK.background);
    }
  });
  drawCaption(
    surface,
    caption,
    { x: margin, y: Math.round(height - margin - below), width: width - 2 * margin, height: below },
    scale,
  );
}

/** An exciting link ends in an arrow and an inhibiting one in a bar, so colour is not the only sign. */
function drawLink(
  frame: IndexedImage,
  from: Xy,
  to: Xy,
  style: { radius: number; line: number; ink: number; excites: boolean },
): void {
  const { radius, line, ink } = style;
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const dx = (to[0] - from[0]) / length;
  const dy = (to[1] - from[1]) / length;
  const near = (back: number, aside: number): Xy => [
    to[0] - radius * (back * dx + aside * dy),
    to[1] - radius * (back * dy - aside * dx),
  ];
  drawLine(frame, from, near(1.35, 0), line, ink);
  if (style.excites) fillPolygon(frame, [near(1, 0), near(1.8, 0.3), near(1.8, -0.3)], ink);
  else drawLine(frame, near(1.35, 0.6), near(1.35, -0.6), 2 * line, ink);
}

/** The two-dimensional slice of a network that is shown. A line is a slice of one row. */
export class NetPlane {
  readonly columns: number;
  readonly rows: number;

  constructor(
    readonly net: LifeNet,
    private readonly view: View,
    private readonly hasSecond = false,
  ) {
    [this.columns, this.rows = 1] = view.axes.map((axis) => net.world.shape[axis]);
  }

  topAt(place: Point): number {
    return this.net.topOf(pointIn(this.view, place));
  }

  /** The column and row of a neuron's cell, if that is in the slice. */
  placeOf(neuron: number): [number, number] | undefined {
    const cell = this.net.cellOf(neuron);
    const [column, row = 0] = this.view.axes.map((axis) => cell[axis]);
    return this.topAt([column, row]) === this.net.topOf(cell) ? [column, row] : undefined;
  }

  /** Such as `tick 3`, `generation 1.5` and what the top neurons hold. */
  describe(): string[] {
    const { ticks } = this.net;
    const odd = this.hasSecond ? 'second pattern on top' : 'first pattern below';
    const top = ticks % 2 === 0 ? 'first pattern on top' : odd;
    return [`tick ${ticks}`, `generation ${(ticks / 2).toFixed(1)}`, top];
  }
}
