/** The text of a frame: its caption and legend, its panels' titles, and the names of axes and cubes. */
import { axisName } from '../engine/shape.js';
import { drawCaption } from './raster/caption.js';
import { type IndexedImage, scaleRect, type Xy } from './raster/draw.js';
import { drawText, LINE_HEIGHT, textWidth } from './raster/font.js';
import { INK } from './raster/inks.js';
import { turnedAxisName } from '../slicer/pose.js';
import { hiddenAxes, slicePosition } from '../slicer/view.js';
import { basisOf } from './camera.js';
import { type Frame, originOf, type Shot } from './frame.js';
import { captionOf } from './hues.js';
import { cubesIn, type Panel, tileName } from './layout.js';

/** Where text is drawn, `smoothing` times as large as it is delivered. */
export interface TextLayer {
  readonly image: IndexedImage;
  readonly smoothing: number;
  /** The ink that stands for one of `huesOf`. */
  readonly swatchOf: (hue: number) => number;
  readonly line: (from: Xy, to: Xy) => void;
}

export function annotate(layer: TextLayer, frame: Frame): void {
  const { look, layout } = frame;
  const { image, smoothing } = layer;
  const scale = layout.textScale * smoothing;
  if (!look.label) return;
  drawCaption(
    image,
    captionOf(look, frame.moment.label, layer.swatchOf),
    scaleRect(layout.caption, smoothing),
    scale,
  );
  if (look.noLegend) return;
  for (const panel of layout.panels) {
    if (panel.axes.length === 3 && panel.area.height > 150) drawAxes(layer, frame, panel, scale);
    if (panel.title.height === 0) continue;
    const { x, y, width } = scaleRect(panel.title, smoothing);
    const title = titlesOf(frame, panel).find((each) => textWidth(each, scale) <= width) ?? '';
    drawText(image, title, {
      x: x + ((width - textWidth(title, scale)) >> 1),
      y,
      scale,
      ink: INK.text,
    });
  }
}

/** Under each cube of a panel with four axes, its place on the fourth. */
export function numberCubes(
  image: IndexedImage,
  smoothing: number,
  frame: Frame,
  panel: Panel,
): void {
  cubesIn(panel).forEach(({ label }, i) => {
    if (label.height === 0) return;
    const strip = scaleRect(label, smoothing);
    const text = tileName(panel, originOf(frame), i);
    const scale = strip.height / LINE_HEIGHT;
    const x = strip.x + ((strip.width - textWidth(text, scale)) >> 1);
    drawText(image, text, { x, y: strip.y + 2 * scale, scale, ink: INK.faint });
  });
}

export function axisNamesOf({ view }: Shot, { kind, axes }: Panel): string[] {
  return axes.map((axis) =>
    axis === view.at.length ? 't' : kind === 'slice' ? turnedAxisName(view, axis) : axisName(axis),
  );
}

/** The fullest first. */
function titlesOf(frame: Frame, panel: Panel): string[] {
  const { view } = frame;
  const { kind } = panel;
  const [across, down = 'past', up] = axisNamesOf(frame, panel);
  const hidden = hiddenAxes(view);
  const name = {
    slice: hidden.length > 0 ? `the slice at ${slicePosition(view)}` : 'the whole world',
    projection: `all layers of ${hidden.map(axisName).join(',') || 'it'}`,
    world: 'the whole world',
  }[kind];
  const arrows = up ? '' : `  ${across}→ ${down}↓`;
  return [name + arrows, name.replace('the ', '') + arrows, name.replace('the ', '')];
}

/** Three named lines, in the panel's corner, that point along its axes. */
function drawAxes(
  { image, smoothing, line }: TextLayer,
  frame: Frame,
  panel: Panel,
  scale: number,
): void {
  const area = scaleRect(panel.area, smoothing);
  const length = 13 * scale;
  const x = area.x + 1.6 * length;
  const y = area.y + area.height - 1.5 * length;
  basisOf(frame.camera).steps.forEach(([dx, dy], i) => {
    const size = Math.hypot(dx, dy);
    if (size < 0.2) return;
    line([x, y], [x + dx * length, y + dy * length]);
    const reach = length + (6 * scale) / size;
    const name = axisNamesOf(frame, panel)[i];
    const pen = {
      x: Math.round(x + dx * reach - (3 * name.length - 0.5) * scale),
      y: Math.round(y + dy * reach - 4.5 * scale),
      scale,
      ink: INK.text,
    };
    drawText(image, name, pen);
  });
}
