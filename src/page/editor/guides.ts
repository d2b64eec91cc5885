/** Draws over the picture what a tool would do: the working plane, the cursor, the piece in hand, and where ships will go. */
import { type Point, range } from '../../engine/shape.js';
import { luminance } from '../../renderer/raster/colour.js';
import type { Shot } from '../../renderer/frame.js';
import { hiddenAxes } from '../../slicer/view.js';
import { player } from '../scene/player.js';
import { byId, cssColour, penFor } from '../ui/dom.js';
import { stage } from '../ui/stage.js';
import { type Course, editor } from './editor.js';
import type { EditorCube, EditTarget, Sheet } from './sheet.js';

/** The working plane is ruled this many cells each way from the cursor. */
const RULED = 7;
/** The cells of the next layers are outlined up to this far from it. */
const OUTLINED = 4.5;
/** Of a larger piece, only so many cells are shown. */
const MOST_SHOWN = 3000;
/** A ship's course is drawn for at most this many cells. */
const COURSE = 64;
const ERASER = '#ff6b6b';
/** The corners of each face of a cube, with a bit for each axis. The first face is a square's. */
const FACES = ['0132', '4576', '0154', '2376', '0264', '1375'];

const canvas = byId<HTMLCanvasElement>('guides');
let pen: CanvasRenderingContext2D;

/** The cursor of a picture that is not being built in is shown only to the keyboard. */
export function drawGuides(shot: Shot): void {
  const { cube, target, tool, piece, isBuilding } = editor;
  const { width, height, scheme } = shot.look;
  canvas.hidden = !isBuilding && !(target && stage.canvas.matches(':focus-visible'));
  if (canvas.hidden) return;
  const ink = luminance(scheme.background) > 0.5 ? '#14162b' : '#ffffff';
  // What lies on the lower side of the slice and on the higher has the colours of the ghost.
  const inks = [cssColour(scheme.visible[0]), ink, cssColour(scheme.hidden[0])];
  pen = penFor('guides', width, height);
  pen.lineJoin = 'round';
  dip(ink, 1);
  if (cube) drawPlane(cube, shot, target?.place ?? cube.middle);
  dip(ink, 2);
  for (const edit of isBuilding ? player.scene.edits : []) {
    const course = edit.generation === player.status?.generation && editor.courses.get(edit);
    if (course) for (const sheet of editor.sheets) drawCourse(sheet, course, shot, 1);
  }
  if (!target || (isBuilding && tool === 'look')) return;
  const { sheet } = target;
  if (isBuilding && tool !== 'place') drawNeighbours(target, inks);
  else if (isBuilding && piece) {
    const [marks, course] = editor.placed(piece, target);
    const { at } = shot.view;
    if (course) drawCourse(sheet, course, shot, 0.55);
    const hidden = hiddenAxes({ axes: sheet.axes, at });
    const cells = marks.slice(0, MOST_SHOWN).map(({ cell }) => ({
      side: hidden.map((axis) => cell[axis] - at[axis]).find(Boolean) ?? 0,
      place: sheet.axes.map((axis) => cell[axis]),
    }));
    for (const { side, place } of cells.sort((a, b) => Math.abs(b.side) - Math.abs(a.side))) {
      dip(inks[1 + Math.sign(side)], 1);
      drawCell(sheet, place, side ? 0.45 : 0.7);
    }
  }
  dip(isBuilding && tool === 'erase' ? ERASER : ink, 2);
  drawCell(sheet, target.place, 1);
}

/** The width is in the page's pixels. */
function dip(colour: string, width: number): void {
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = width * stage.density;
}

/** Draws a line through places, unless one is behind the eye. With a `fill`, it is closed. */
function trace(sheet: Sheet, places: readonly Point[], strength: number, fill = 0): void {
  const points = places.flatMap((place) => [sheet.project(place)].filter((each) => !!each));
  if (points.length < places.length) return;
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  if (fill) pen.closePath();
  pen.globalAlpha = fill;
  pen.fill();
  pen.globalAlpha = strength;
  pen.stroke();
}

function drawPlane(cube: EditorCube, { look: { grid } }: Shot, near: Point): void {
  const { plane } = editor;
  const [a, b] = range(3).filter((i) => i !== plane.across);
  const at = (u: number, v: number): Point =>
    range(3).map((i) => (i === a ? u : i === b ? v : cube.heightOf(plane)));
  const [[left, right], [top, bottom]] = [a, b].map((i) =>
    grid
      ? [0, grid[cube.axes[i]]]
      : [-1, 1].map((way) => cube.middle[i] + way * Math.ceil(cube.reach)),
  );
  trace(cube, [at(left, top), at(right, top), at(right, bottom), at(left, bottom)], 0.4, 0.045);
  for (let u = near[a] - RULED; u <= near[a] + RULED; u++) {
    for (let v = near[b] - RULED; v <= near[b] + RULED; v++) {
      const strength = 1 - Math.hypot(u - near[a], v - near[b]) / RULED;
      if (strength > 0 && cube.holds(at(u, v).with(plane.across, plane.level)))
        trace(cube, [at(u + 1, v), at(u, v), at(u, v + 1)], 0.45 * strength);
    }
  }
}

/** A dash for each cell of the way, unless the ship keeps to another layer. */
function drawCourse(sheet: Sheet, { from, shift }: Course, { view }: Shot, strength: number): void {
  const { axes } = sheet;
  const isApart = (axis: number): boolean => !shift[axis] && from[axis] !== view.at[axis] + 0.5;
  const speed = Math.max(...axes.map((axis) => Math.abs(shift[axis])));
  if (!speed || hiddenAxes({ axes, at: view.at }).some(isApart)) return;
  const at = (far: number): Point => axes.map((axis) => from[axis] + (far * shift[axis]) / speed);
  for (let far = 1; far < COURSE && sheet.holds(at(far + 0.5)); far++)
    trace(sheet, [at(far), at(far + 0.5)], strength);
}

/** The ghost shows where the next layers have cells. Near the cursor, these outlines show just which. */
function drawNeighbours({ sheet, place }: EditTarget, inks: readonly string[]): void {
  for (const side of [0, 2]) {
    const cells = stage.answer?.cells?.[side] ?? new Int32Array();
    dip(inks[side], 1);
    for (let at = 0; at < cells.length; at += place.length) {
      let squares = 0;
      for (let i = 0; i < place.length; i++) squares += (cells[at + i] - place[i]) ** 2;
      const strength = 1 - Math.sqrt(squares) / OUTLINED;
      if (strength > 0) drawCell(sheet, [...cells.subarray(at, at + place.length)], strength);
    }
  }
}

/** A square, or each face of a cube. */
function drawCell(sheet: Sheet, [x, y = 0, z]: Point, strength: number): void {
  const faces = z === undefined ? FACES.slice(0, 1) : FACES;
  const corner = (bits: number): Point => [x + (bits & 1), y + ((bits >> 1) & 1), z + (bits >> 2)];
  for (const face of faces)
    trace(
      sheet,
      [...face].map(Number).map(corner),
      0.7 * strength,
      strength / (2 * faces.length + 2),
    );
}
