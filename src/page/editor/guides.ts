/** Draws over the picture what a tool would do: the working plane, the cursor, the piece in hand, and where ships will go. */
import { type Point, range } from '../../engine/shape.js';
import { luminance } from '../../renderer/raster/colour.js';
import type { Xy } from '../../renderer/raster/draw.js';
import type { Shot } from '../../renderer/frame.js';
import type { Look } from '../../renderer/look.js';
import { hiddenAxes } from '../../slicer/view.js';
import type { Layers } from '../messages.js';
import { byId, cssColour, penFor } from '../ui/dom.js';
import type { Course, Editor, EditTarget } from './editor.js';
import type { EditorCube, DrawingPlane, Sheet } from './sheet.js';

type Pen = CanvasRenderingContext2D;

/** The working plane is ruled this many cells each way from the cursor. */
const RULED = 7;
/** The cells of the next layers are outlined up to this far from it. */
const OUTLINED = 4.5;
/** Of a larger piece, only so many cells are shown. */
const MOST_SHOWN = 3000;
/** A ship's course is drawn for at most this many cells. */
const COURSE = 64;
const ERASER = '#ff6b6b';

/** The cursor of a picture that is not being built in is shown only to the keyboard. */
export function drawGuides(
  editor: Editor,
  shot: Shot,
  layers: Layers | undefined,
  hasKeyboard: boolean,
): void {
  const { cube, target, plane, tool, isBuilding } = editor;
  const { width, height, scheme } = shot.look;
  const canvas = byId<HTMLCanvasElement>('guides');
  canvas.hidden = !isBuilding && !(hasKeyboard && target);
  if (canvas.hidden) return;
  const pen = penFor(canvas, width, height);
  const ink = luminance(scheme.background) > 0.5 ? '#14162b' : '#ffffff';
  const unit = width / canvas.clientWidth;
  pen.lineJoin = 'round';
  pen.lineWidth = unit;
  pen.strokeStyle = pen.fillStyle = ink;
  if (cube) drawPlane(pen, cube, plane, shot, target?.place ?? cube.middle);
  pen.lineWidth = 2 * unit;
  for (const course of isBuilding ? editor.courses : [])
    for (const sheet of editor.sheets) drawCourse(pen, sheet, course, shot);
  pen.lineWidth = unit;
  if (!target || (isBuilding && tool === 'look')) return;
  if (isBuilding && tool !== 'place' && layers) drawNeighbours(pen, target, layers, shot);
  if (isBuilding && tool === 'place') drawPiece(pen, editor, target, shot, ink);
  pen.lineWidth = 2 * unit;
  pen.strokeStyle = pen.fillStyle = isBuilding && tool === 'erase' ? ERASER : ink;
  drawCell(pen, target.sheet, target.place, 1);
}

function trace(pen: Pen, points: readonly (Xy | undefined)[]): void {
  pen.beginPath();
  if (points.every(Boolean)) for (const point of points as Xy[]) pen.lineTo(...point);
}

function drawPlane(
  pen: Pen,
  cube: EditorCube,
  plane: DrawingPlane,
  { look }: Shot,
  near: Point,
): void {
  const [a, b] = range(3).filter((i) => i !== plane.across);
  const at = (u: number, v: number): Point =>
    range(3).map((i) => (i === a ? u : i === b ? v : cube.heightOf(plane)));
  const [[left, right], [top, bottom]] = [a, b].map((i) =>
    look.grid
      ? [0, look.grid[cube.axes[i]]]
      : [-1, 1].map((way) => cube.middle[i] + way * Math.ceil(cube.reach)),
  );
  const corners = [at(left, top), at(right, top), at(right, bottom), at(left, bottom)];
  trace(
    pen,
    corners.map((corner) => cube.project(corner)),
  );
  pen.closePath();
  pen.globalAlpha = 0.045;
  pen.fill();
  pen.globalAlpha = 0.4;
  pen.stroke();
  for (let u = near[a] - RULED; u <= near[a] + RULED; u++) {
    for (let v = near[b] - RULED; v <= near[b] + RULED; v++) {
      const strength = 1 - Math.hypot(u - near[a], v - near[b]) / RULED;
      if (strength <= 0 || !cube.holds(at(u, v).with(plane.across, plane.level))) continue;
      pen.globalAlpha = 0.45 * strength;
      trace(
        pen,
        [at(u + 1, v), at(u, v), at(u, v + 1)].map((corner) => cube.project(corner)),
      );
      pen.stroke();
    }
  }
}

/** A dash for each cell of the way, unless the ship keeps to another layer. */
function drawCourse(
  pen: Pen,
  sheet: Sheet,
  { from, standing, shift }: Course,
  { view }: Shot,
): void {
  const { axes } = sheet;
  const isApart = (axis: number): boolean => !shift[axis] && from[axis] !== view.at[axis];
  const speed = Math.max(...axes.map((axis) => Math.abs(shift[axis])));
  if (!speed || hiddenAxes({ axes, at: view.at }).some(isApart)) return;
  const at = (far: number): Point =>
    axes.map((axis) => from[axis] + (axis === standing ? 0 : 0.5) + (far * shift[axis]) / speed);
  pen.globalAlpha = 1;
  for (let far = 1; far < COURSE && sheet.holds(at(far + 0.5)); far++) {
    trace(pen, [sheet.project(at(far)), sheet.project(at(far + 0.5))]);
    pen.stroke();
  }
}

/** The ghost shows where the next layers have cells. Near the cursor, these outlines show just which. */
function drawNeighbours(
  pen: Pen,
  { sheet, place }: EditTarget,
  layers: Layers,
  { look }: Shot,
): void {
  [layers.lower, layers.higher].forEach((cells, side) => {
    pen.strokeStyle = pen.fillStyle = sideColours(look)[side];
    for (let at = 0; at < cells.length; at += place.length) {
      let squares = 0;
      for (let i = 0; i < place.length; i++) squares += (cells[at + i] - place[i]) ** 2;
      const strength = 1 - Math.sqrt(squares) / OUTLINED;
      if (strength > 0) drawCell(pen, sheet, [...cells.subarray(at, at + place.length)], strength);
    }
  });
}

/** For what lies on the lower side of the slice, and on the higher. */
function sideColours({ scheme }: Look): string[] {
  return [scheme.visible[0], scheme.hidden[0]].map(cssColour);
}

/** Cells in other layers have the colours of the ghost, and an arrow shows where a ship heads. */
function drawPiece(
  pen: Pen,
  editor: Editor,
  target: EditTarget,
  { look, view }: Shot,
  ink: string,
): void {
  const { sheet, place } = target;
  const hidden = hiddenAxes({ axes: sheet.axes, at: view.at });
  const [lower, higher] = sideColours(look);
  const cells = editor
    .cellsAt(target)
    .slice(0, MOST_SHOWN)
    .map(({ cell: point }) => ({
      side: hidden.map((axis) => point[axis] - view.at[axis]).find(Boolean) ?? 0,
      place: sheet.axes.map((axis) => point[axis]),
    }));
  for (const cell of cells.sort((a, b) => Math.abs(b.side) - Math.abs(a.side))) {
    pen.strokeStyle = pen.fillStyle = cell.side < 0 ? lower : cell.side > 0 ? higher : ink;
    drawCell(pen, sheet, cell.place, cell.side ? 0.45 : 0.7);
  }
  const shift = sheet.axes.map((axis) => editor.piece?.heading?.shift[axis] ?? 0);
  const gain = 1 / Math.hypot(...shift);
  const [from, to] = [2.5, 7].map((far) =>
    sheet.project(place.map((x, i) => x + 0.5 + far * gain * shift[i])),
  );
  if (gain === Infinity || !from || !to) return;
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  pen.lineWidth *= 2;
  const barb = (turn: number): Xy => [
    to[0] - 6 * pen.lineWidth * Math.cos(angle + turn),
    to[1] - 6 * pen.lineWidth * Math.sin(angle + turn),
  ];
  pen.strokeStyle = ink;
  pen.globalAlpha = 1;
  trace(pen, [from, to, barb(0.45), to, barb(-0.45)]);
  pen.stroke();
}

/** A square, or each face of a cube. */
function drawCell(pen: Pen, sheet: Sheet, [x, y = 0, z]: Point, strength: number): void {
  const square = [0, 1, 3, 2];
  const faces =
    z === undefined
      ? [square]
      : [1, 2, 4].flatMap((bit) => {
          const [u, v] = [1, 2, 4].filter((other) => other !== bit);
          return [0, bit].map((base) => [base, base | u, base | u | v, base | v]);
        });
  for (const face of faces) {
    trace(
      pen,
      face.map((bits) => sheet.project([x + (bits & 1), y + ((bits >> 1) & 1), z + (bits >> 2)])),
    );
    pen.closePath();
    pen.globalAlpha = (strength * 0.5) / (faces.length + 1);
    pen.fill();
    pen.globalAlpha = 0.7 * strength;
    pen.stroke();
  }
}
