/** Edits cells by hand. A flat picture's cells can always be toggled; Build adds tools, and works in a cube. */
import { cellsOf } from '../../engine/cells/list.js';
import { imageOf, type Isometry, transformed } from '../../engine/cells/symmetry.js';
import { clamp, modulo, type Point, range } from '../../engine/shape.js';
import { aimedBall } from '../../renderer/framing.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { pointIn } from '../../slicer/view.js';
import type { Placeable, Status } from '../messages.js';
import { emptied } from '../scene/choices.js';
import { player } from '../scene/player.js';
import { changed, lacking, type Mark, rounded, sceneOf, valuesOf } from '../scene/scene.js';
import { notify } from '../ui/complaints.js';
import { stage } from '../ui/stage.js';
import { boardSheet, type DrawingPlane, EditorCube, type EditTarget, type Sheet } from './sheet.js';

export type Tool = 'look' | 'add' | 'erase' | 'place';

const GHOST = 0.5;
/** A camera that was close on a ship draws back to show at least this many cells each way. */
const ROOM = 10;
/** A stroke that runs off to the horizon is cut to this many cells. */
const LONGEST_LINE = 4096;

/** The point from which a ship starts, and how it moves. */
export interface Course {
  readonly from: Point;
  readonly shift: Point;
}

class Editor {
  isBuilding = false;
  tool: Tool = 'add';
  /** The working plane. */
  plane: DrawingPlane = { across: 2, level: 0 };
  /** Hears of any change to the tools or the cursor. */
  onChange?: () => void;
  /** By the last edit of each ship that was placed, so that undo and redo take its course with it. */
  readonly courses = new WeakMap<Mark, Course>();
  private held?: Placeable;
  /** Where the pointer or the keyboard last was, on the sheet as it then lay. */
  private cursor?: EditTarget;
  /** The places that a drag has drawn on. */
  private stroke?: Set<string>;

  /** The cube that is being built in, unless the view is one that cannot be. */
  get cube(): EditorCube | undefined {
    const { shot } = stage;
    if (!shot || !this.isBuilding || shot.view.turn || shot.view.whole) return undefined;
    const [{ kind, axes }, second] = shot.layout.panels;
    return kind === 'slice' && axes.length === 3 && !second ? new EditorCube(shot) : undefined;
  }

  get sheets(): Sheet[] {
    const { shot } = stage;
    const { cube } = this;
    return cube
      ? [cube]
      : (shot?.layout.panels.flatMap((each) => boardSheet(shot, each) ?? []) ?? []);
  }

  /** The cursor's cell. No two sheets have the same number of axes. */
  get target(): EditTarget | undefined {
    const { cursor } = this;
    const sheet = this.sheets.find(({ axes }) => axes.length === cursor?.place.length);
    return cursor && sheet?.holds(cursor.place) ? { ...cursor, sheet } : undefined;
  }

  /** The pattern that is in hand, if it is of this world's dimension. */
  get piece(): Placeable | undefined {
    return this.held?.cells.size.length === player.status?.shape.length ? this.held : undefined;
  }

  /** The cells that placing a piece would set, and its course. Its middle is at the target, and in a cube it stands on the plane. */
  placed({ cells: list, heading }: Placeable, target: EditTarget): [Mark[], Course | undefined] {
    const standing = this.cube?.axes[target.plane.across];
    const cell = cellOf(target);
    const origin = cell.map((x, axis) =>
      axis === standing ? x : x - ((list.size[axis] - 1) >> 1),
    );
    const from = cell.map((x, axis) => (axis === standing ? x : x + 0.5));
    return [
      cellsOf({ ...list, origin }).map((each) => ({ cell: each.slice(0, -1), state: each.at(-1) })),
      heading && { from, shift: heading.shift },
    ];
  }

  /** Building needs a still camera, and a straight slice of cubes through one layer. */
  setBuilding(builds: boolean): void {
    const { status } = player;
    this.isBuilding = stage.wantsCells = builds && status !== undefined;
    if (!builds || !status || !stage.shot) return this.onChange?.();
    const { inForce, hidden, shape, barred } = status;
    const { axes } = stage.shot.layout.panels[0];
    const pin = status.framing === 'grid' || inForce.view === 'context' ? {} : player.pinning;
    const closest = aimedBall(shape, axes, [], 1).radius / ROOM;
    const isHaunted =
      hidden.length > 0 && inForce.k !== 1 && inForce.light === 'soft' && inForce.ghost === 0;
    player.setPlaying(false);
    player.set({
      ...lacking(['turn', 'sweep', 'orbit', 'cut', 'surface', 'cage']),
      ...pin,
      zoom: pin.zoom && rounded(Math.min(Number(pin.zoom), closest)),
      view: inForce.color === 'hidden' && player.options.color ? 'slice' : '',
      slice: hidden.map(({ at }) => Math.round(at)),
      ...(inForce.k === 4 ? { k: 3, axes: '', slice: '' } : {}),
      ghost: isHaunted && (inForce.view === 'whole' || !barred['ghost=1']) ? GHOST : undefined,
    });
    const { aim } = valuesOf(player.options);
    this.plane = { across: 2, level: Math.round(aim?.[2] ?? shape[axes[2]] >> 1) || 0 };
    this.onChange?.();
  }

  setTool(tool: Tool): void {
    this.tool = tool;
    this.onChange?.();
  }

  /** Puts the working plane across an axis, through the cursor unless a level is given. */
  setPlane(across: number, level?: number): void {
    const { cube, target } = this;
    const grid = stage.shot?.look.grid;
    if (!cube) return;
    const wanted = level ?? (target?.place ?? cube.middle)[across];
    this.plane = { across, level: grid ? clamp(wanted, 0, grid[cube.axes[across]] - 1) : wanted };
    if (target) this.moveCursor([0, 0]);
    else this.onChange?.();
  }

  async choose(name: string): Promise<void> {
    this.held = await player.engine.call((calls) => calls.placeable(name));
    this.setTool('place');
    if (player.status?.inForce.rule === this.held.rule) return;
    if (player.status?.population === 0) this.clear();
    else notify(`${name} lives in the rule ${this.held.rule}. Clear takes that rule.`);
  }

  reorient(isometry: Isometry): void {
    if (!this.piece) return;
    const { cells, heading: before } = this.piece;
    const heading = before && { ...before, shift: imageOf(before.shift, isometry) };
    this.held = { ...this.piece, cells: transformed(cells, isometry), heading };
    this.setTool('place');
  }

  /** Starts an empty world, with the rule of the piece that is in hand. */
  clear(): void {
    const { status, scene } = player;
    const rule = this.tool === 'place' ? this.piece?.rule : undefined;
    if (status) player.open(sceneOf(changed(emptied(scene.options, status), { rule })), false);
  }

  /** Whether a drag from a point would draw, and not move the camera. */
  drawsAt(point: Xy): boolean {
    return this.usedTool !== 'look' && (this.cube ?? this.targetAt(point)) !== undefined;
  }

  begin(point: Xy): void {
    const target = this.targetAt(point);
    this.aim(target);
    if (target && this.use(target)) this.stroke = new Set([String(target.place)]);
  }

  /** Moves the cursor. A stroke keeps to the plane that it began on, and leaves no gaps however quick it is. */
  pointAt(point: Xy): void {
    const { stroke, cursor } = this;
    if (!stroke || !cursor) return this.aim(this.targetAt(point));
    const { sheet, plane } = cursor;
    const end = sheet.placeAt(point, plane) ?? cursor.place;
    const places = lineBetween(cursor.place, end).filter(
      (each) => sheet.holds(each) && !stroke.has(String(each)),
    );
    for (const each of places) stroke.add(String(each));
    this.aim({ ...cursor, place: end });
    if (places.length > 0) player.edit(places.map((place) => this.markAt({ ...cursor, place })));
  }

  end(): void {
    this.stroke = undefined;
  }

  /** Moves the cursor one cell across or down the screen. With no move, it only appears on the working plane. */
  moveCursor(way: Xy): void {
    const { plane, target } = this;
    const sheet = target?.sheet ?? this.sheets.at(-1);
    if (!sheet) return;
    const from = sheet.moved(target?.place ?? sheet.middle, [0, 0], plane);
    const to = sheet.moved(from, way, plane);
    this.aim({ sheet, plane, place: sheet.holds(to) ? to : from });
  }

  /** Uses a tool at the cursor. */
  press(tool?: Tool): void {
    if (!this.target) this.moveCursor([0, 0]);
    if (this.target) this.use(this.target, tool);
  }

  /** Outside Build there is none, and cells are toggled. */
  private get usedTool(): Tool | undefined {
    return this.isBuilding ? this.tool : undefined;
  }

  /** In a cube, a cell is added on the face or the working plane that is nearest, and erased wherever it shows. */
  private targetAt(point: Xy): EditTarget | undefined {
    const { cube, plane } = this;
    const erases = this.tool === 'erase';
    const [ground] = this.sheets.flatMap((sheet) => {
      const place = sheet.placeAt(point, plane);
      return place && sheet.holds(place) ? { sheet, place, plane } : [];
    });
    const cells = stage.answer?.cells?.[1];
    const face = cells && cube?.pick(point, cells, erases ? undefined : ground?.plane);
    if (!face || erases) return face ?? ground;
    const { across, level: own, height } = face.plane;
    const level = height === own ? own - 1 : own + 1;
    const place = face.place.with(across, level);
    return face.sheet.holds(place)
      ? { ...face, place, plane: { across, level, height } }
      : undefined;
  }

  private aim(target?: EditTarget): void {
    this.cursor = target;
    this.onChange?.();
  }

  /** Makes one step of the history, and says whether a stroke may go on from it. */
  private use(target: EditTarget, tool = this.usedTool): boolean | void {
    const { piece } = this;
    const status = player.status as Status;
    if (tool === 'place' && !piece) return notify('Choose a pattern to place.');
    player.checkpoint();
    // The cells that are drawn must not move the camera.
    if (status.framing !== 'grid') player.set(player.pinning);
    const [marks, course] =
      tool === 'place' && piece ? this.placed(piece, target) : [[this.markAt(target, tool)]];
    player.edit(marks.flatMap((each) => onGrid(each, status)));
    const last = player.scene.edits.at(-1);
    if (last && course) this.courses.set(last, course);
    return tool !== 'place';
  }

  private markAt(target: EditTarget, tool = this.usedTool): Mark {
    return { cell: cellOf(target), state: tool === 'add' ? 1 : tool === 'erase' ? 0 : undefined };
  }
}

export const editor = new Editor();

export function cellOf({ sheet: { axes }, place }: EditTarget): Point {
  return pointIn({ axes, at: stage.shot?.view.at ?? [] }, place);
}

/** What passes the edge of a torus comes round, and what passes a wall is lost. */
function onGrid({ cell, state }: Mark, { shape, inForce }: Status): Mark[] {
  const wrapped = cell.map((x, axis) => modulo(x, shape[axis]));
  if (inForce.edges === 'dead' && String(wrapped) !== String(cell)) return [];
  return [{ cell: inForce.edges === 'wrap' ? wrapped : cell, state }];
}

/** The cells of an unbroken line, without its first. */
function lineBetween(from: Point, to: Point): Point[] {
  const length = Math.max(...from.map((x, i) => Math.abs(to[i] - x)));
  return range(Math.min(length, LONGEST_LINE)).map((step) =>
    from.map((x, i) => Math.round(x + ((to[i] - x) * (step + 1)) / length)),
  );
}
