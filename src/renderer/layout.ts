/** Divides the canvas, and decides how many cells the picture has room for. */
import { axisName, type Point, range, type Shape, volume } from '../engine/shape.js';
import { captionHeight, textScale } from './raster/caption.js';
import { type Rect, scaleRect } from './raster/draw.js';
import { LINE_HEIGHT } from './raster/font.js';
import { hiddenAxes } from '../slicer/view.js';
import { type Camera, fittingScale } from './camera.js';
import { captionOf } from './hues.js';
import { isSolid, type Look, type PanelKind, isStaged } from './look.js';

/** More cells than this are merged even on a large canvas, to bound the memory of a picture. */
const MAX_CELLS = 2 ** 25;
/** The least side of one cube's tile when k is 4. */
const MIN_TILE = 16;

export interface Panel {
  readonly kind: PanelKind;
  readonly area: Rect;
  /** The strip above the area, for its title. Its height is 0 if it has none. */
  readonly title: Rect;
  /** The axes that it shows, and the window's side along each. Time is the axis after the world's last. */
  readonly axes: readonly number[];
  readonly sides: Shape;
  /** The sides, or less where a cell would be smaller than a pixel. */
  readonly resolution: Shape;
  /** For a line, the generations shown; otherwise 0. */
  readonly trailRows: number;
}

export interface Layout {
  readonly size: Shape;
  readonly panels: readonly Panel[];
  readonly caption: Rect;
  readonly textScale: number;
}

/** `size` is the sides of the window: the part of space that the slices hold. */
export function layoutFor({ look, camera }: { look: Look; camera: Camera }, size: Shape): Layout {
  const { width, height, label, shows } = look;
  const view = { axes: look.axes, at: size };
  const { zoom, aim } = camera;
  const margin = Math.max(1, Math.round(Math.min(width, height) / 40));
  const scale = textScale(width, height);
  const inner = width - 2 * margin;
  const caption = label ? captionOf(look, label, () => 0) : [];
  const below = Math.min(captionHeight(caption, inner, scale), height >> 1);
  const titled = label && !look.noLegend && height > 100 && (shows.length > 1 || !isSolid(look));
  const above = titled ? LINE_HEIGHT * scale : 0;
  const stacked = isStaged(look) && height > width;
  const [across, down] = [inner, height - 2 * margin - below].map((room, i) => {
    const count = stacked === (i === 1) ? shows.length : 1;
    return Math.max(1, Math.floor((room - (count - 1) * margin) / count));
  });
  const panels = shows.map((kind, i): Panel => {
    const x = margin + (stacked ? 0 : i * (across + margin));
    const y = margin + (stacked ? i * (down + margin) : 0);
    const area = { x, y: y + above, width: across, height: Math.max(1, down - above) };
    const more = look.past ? [look.rank] : kind === 'world' ? hiddenAxes(view) : [];
    const axes = [...view.axes, ...more];
    const sides = axes.map((axis) => size[axis] ?? look.past?.generations);
    const magnified = aim ? Math.hypot(...sides.slice(0, 3)) / (2 * aim.radius) : zoom;
    // A listed slice has no grid to fit, so its cells never merge.
    const resolution =
      kind === 'slice' && look.reach
        ? sides
        : resolutionIn(scaleRect(area, Math.max(1, magnified)), sides, camera);
    const cell = Math.max(
      1,
      Math.floor(Math.min((zoom * across) / resolution[0], area.height / 8)),
    );
    const trailRows = axes.length === 1 ? Math.floor(area.height / cell) : 0;
    return {
      kind,
      area,
      title: { x, y, width: across, height: above },
      axes,
      sides,
      resolution,
      trailRows,
    };
  });
  return {
    size,
    panels,
    caption: { x: margin, y: height - margin - below, width: inner, height: below },
    textScale: scale,
  };
}

/** Where a point of the world lies among a panel's voxels, when its window starts at `origin`. */
export function placeIn({ axes, sides, resolution }: Panel, origin: Point, point: Point): number[] {
  return axes.map(
    (axis, i) => (((point[axis] ?? 0) - (origin[axis] ?? 0)) * resolution[i]) / sides[i],
  );
}

/** The tile of each cube in a panel: one, or with four axes one for each layer of the fourth. */
export function cubesIn({ area, resolution }: Panel): Tile[] {
  return resolution.length > 3
    ? tilesIn(area, resolution[3])
    : [{ cube: area, label: { ...area, height: 0 } }];
}

function resolutionIn(panel: Rect, sides: Shape, camera: Camera): Shape {
  const scaled = (shape: Shape, by: number): number[] =>
    shape.map((side) => Math.max(1, Math.floor(side * Math.min(1, by))));
  if (sides.length <= 2)
    return scaled(
      sides,
      Math.min(
        panel.width / sides[0],
        panel.height / (sides[1] ?? 1),
        Math.sqrt((MAX_CELLS * 2) / volume(sides)),
      ),
    );
  const room = Math.max(
    1,
    Math.floor(panel.width / MIN_TILE) * Math.floor(panel.height / MIN_TILE),
  );
  const cubes = sides.slice(3).map((side) => Math.min(side, room));
  const cube = sides.slice(0, 3);
  const area = cubes.length > 0 ? tilesIn(panel, cubes[0])[0].cube : panel;
  const affordable = Math.cbrt(MAX_CELLS / volume([...cube, ...cubes]));
  return [...scaled(cube, Math.min(fittingScale(cube, area, camera), affordable)), ...cubes];
}

export interface Tile {
  readonly cube: Rect;
  /** The strip under the cube for its number. Its height is 0 if there is no room. */
  readonly label: Rect;
}

/** Rows of equal tiles, in reading order, with as many columns as makes them largest. */
function tilesIn(panel: Rect, count: number): Tile[] {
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
export function tileName({ axes, sides, resolution }: Panel, origin: Point, tile: number): string {
  return `${axisName(axes[3])}=${origin[axes[3]] + Math.ceil((tile * sides[3]) / resolution[3])}`;
}
