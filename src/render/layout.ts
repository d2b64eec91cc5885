/** Divides the canvas, and decides how many cells the picture has room for. */
import { axisName, range, volume, type Shape } from '../engine/shape.js';
import { captionHeight, textScale } from '../raster/caption.js';
import type { Rect } from '../raster/draw.js';
import { LINE_HEIGHT } from '../raster/font.js';
import { fittingScale, type Angles } from './camera.js';
import { captionOf } from './hues.js';
import type { RenderSettings } from './renderer.js';

/** More cells than this are merged even on a large canvas, to bound the memory of a picture. */
const MAX_CELLS = 2 ** 25;
/** The least side of one cube's tile when k is 4. */
const MIN_TILE = 16;

export interface Layout {
  /** One for the slice or the shadow, or two for both. */
  readonly panels: readonly Rect[];
  readonly caption: Rect;
  readonly textScale: number;
  /** The slice's shape, or less where a cell would be smaller than a pixel. */
  readonly resolution: Shape;
  /** When k is 1: the generations shown. */
  readonly trailRows: number;
}

export function layoutFor(settings: RenderSettings): Layout {
  const { width, height, angles, label } = settings;
  const sides = settings.view.axes.map((axis) => settings.shape[axis]);
  const count = settings.shows.length;
  const caption = label ? captionOf(settings, label, () => 0) : [];
  const margin = Math.max(1, Math.round(Math.min(width, height) / 40));
  const scale = textScale(width, height);
  const inner = width - 2 * margin;
  const below = Math.min(captionHeight(caption, inner, scale), height >> 1);
  const panelWidth = Math.max(1, Math.floor((inner - (count - 1) * margin) / count));
  const panels = range(count).map((i) => ({
    x: margin + i * (panelWidth + margin),
    y: margin,
    width: panelWidth,
    height: Math.max(1, height - 2 * margin - below),
  }));
  const resolution = resolutionIn(panels[0], sides, angles);
  const cell = Math.max(1, Math.floor(Math.min(panelWidth / resolution[0], panels[0].height / 8)));
  return {
    panels,
    caption: { x: margin, y: height - margin - below, width: inner, height: below },
    textScale: scale,
    resolution,
    trailRows: Math.floor(panels[0].height / cell),
  };
}

function resolutionIn(panel: Rect, sides: Shape, angles: Angles): Shape {
  const scaled = (shape: Shape, by: number): number[] =>
    shape.map((side) => Math.max(1, Math.floor(side * Math.min(1, by))));
  if (sides.length <= 2)
    return scaled(sides, Math.min(panel.width / sides[0], panel.height / (sides[1] ?? 1)));
  const room = Math.max(
    1,
    Math.floor(panel.width / MIN_TILE) * Math.floor(panel.height / MIN_TILE),
  );
  const cubes = sides.slice(3).map((side) => Math.min(side, room));
  const cube = sides.slice(0, 3);
  const area = cubes.length > 0 ? tilesIn(panel, cubes[0])[0].cube : panel;
  const affordable = Math.cbrt(MAX_CELLS / volume([...cube, ...cubes]));
  return [...scaled(cube, Math.min(fittingScale(cube, area, angles), affordable)), ...cubes];
}

export interface Tile {
  readonly cube: Rect;
  /** The strip under the cube for its number. Its height is 0 if there is no room. */
  readonly label: Rect;
}

/** Rows of equal tiles, in reading order, with as many columns as makes them largest. */
export function tilesIn(panel: Rect, count: number): Tile[] {
  const sideWith = (columns: number): number =>
    Math.min((panel.width / columns) * 1.2, panel.height / Math.ceil(count / columns));
  let columns = 1;
  for (let more = 2; more <= count; more++) if (sideWith(more) > sideWith(columns)) columns = more;
  const rows = Math.ceil(count / columns);
  const width = Math.floor(panel.width / columns);
  const height = Math.min(Math.floor(panel.height / rows), Math.ceil(1.3 * width));
  const strip = height < 36 ? 0 : LINE_HEIGHT * Math.max(1, Math.round(height / 150));
  const pad = Math.max(1, Math.round(width / 40));
  return range(count).map((i) => {
    const x = panel.x + (i % columns) * width;
    const y = panel.y + ((panel.height - rows * height) >> 1) + Math.floor(i / columns) * height;
    return {
      cube: {
        x: x + pad,
        y: y + pad,
        width: Math.max(1, width - 2 * pad),
        height: Math.max(1, height - strip - pad),
      },
      label: { x, y: y + height - strip, width, height: strip },
    };
  });
}

/** Such as `w=3`, for one of the cubes when k is 4. */
export function tileName({ view, shape }: RenderSettings, layout: Layout, tile: number): string {
  const axis = view.axes[3];
  return `${axisName(axis)}=${Math.ceil((tile * shape[axis]) / layout.resolution[3])}`;
}
