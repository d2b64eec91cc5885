/** Edits cells by hand. A flat picture's cells can always be toggled; Build adds tools, and works in a cube. */
import { cellsOf } from '../../engine/cells/list.js';
import { imageOf, type Isometry, transformed } from '../../engine/cells/symmetry.js';
import { clamp, modulo, type Point } from '../../engine/shape.js';
import { aimedBall } from '../../pipeline/camera/aim.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { pointIn } from '../../slicer/view.js';
import type { Placeable, Status } from '../messages.js';
import { pinning } from '../scene/camera.js';
import { emptied } from '../scene/choices.js';
import type { Player } from '../scene/player.js';
import {
  changed,
  type Edit,
  lacking,
  type Mark,
  rounded,
  sceneOf,
  valuesOf,
} from '../scene/scene.js';
import { complain, notify } from '../ui/complaints.js';
import type { Stage } from '../ui/stage.js';
import { boardSheet, EditorCube, lineBetween, type DrawingPlane, type Sheet } from './sheet.js';

export const TOOLS = ['look', 'add', 'erase', 'place'] as const;
export type Tool = (typeof TOOLS)[number];

const GHOST = 0.5;
/** A camera that was close on a ship draws back to show at least this many cells each way. */
const ROOM = 10;

/** A cell of a sheet. In a cube, `across` is the axis that the sheet lies across. */
export interface EditTarget {
  readonly sheet: Sheet;
  readonly place: Point;
  readonly across?: number;
}

/** Where a ship was put down, the axis that it stands along, and how it moves. */
export interface Course {
  readonly from: Point;
  readonly standing?: number;
  readonly shift: Point;
}

export class Editor {
  isBuilding = false;
  tool: Tool = 'add';
  /** The working plane. */
  plane: DrawingPlane = { across: 2, level: 0 };
  private held?: Placeable;
  /** Where the pointer or the keyboard last was. */
  private cursor?: Omit<EditTarget, 'sheet'> & { readonly axes: string };
  private stroke?: { sheet: Sheet; last?: Point; done: Set<string> };
  /** By the last edit of each ship, so that undo and redo take its course with it. */
  private readonly launched = new WeakMap<Edit, Course>();

  /** `update` hears of any change to the tools or the cursor. */
  constructor(
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly update: () => void,
  ) {}

  /** The cube that is being built in, unless the view is one that cannot be. */
  get cube(): EditorCube | undefined {
    const { shot } = this.stage;
    const [panel, second] = shot?.layout.panels ?? [];
    const isPlain = panel?.kind === 'slice' && !second && !shot?.view.turn && !shot?.view.whole;
    return shot && this.isBuilding && isPlain && panel.axes.length === 3
      ? new EditorCube(shot)
      : undefined;
  }

  /** The cursor's cell. */
  get target(): EditTarget | undefined {
    const { cursor, sheets } = this;
    const sheet = sheets.find(({ axes }) => String(axes) === cursor?.axes);
    return sheet && cursor && sheet.holds(cursor.place) ? { ...cursor, sheet } : undefined;
  }

  /** Those of the ships that were placed in this generation. */
  get courses(): Course[] {
    const { scene, status } = this.player;
    return scene.edits.flatMap(
      (edit) => (edit.generation === status?.generation && this.launched.get(edit)) || [],
    );
  }

  get sheets(): Sheet[] {
    const { cube, plane } = this;
    return cube ? [cube.sheetOn(plane)] : this.boards.map(({ sheet }) => sheet);
  }

  /** The pattern that is in hand, if it is of this world's dimension. */
  get piece(): Placeable | undefined {
    return this.held?.cells.size.length === this.player.status?.shape.length
      ? this.held
      : undefined;
  }

  /** The cells that placing the piece would set: their middle is at the target, and they stand on its plane. */
  cellsAt(target: EditTarget): Mark[] {
    const list = this.piece?.cells;
    if (!list) return [];
    const standing = target.sheet.axes[target.across ?? -1];
    const origin = this.cellOf(target).map((x, axis) =>
      axis === standing ? x : x - ((list.size[axis] - 1) >> 1),
    );
    return cellsOf({ ...list, origin }).map((each) => ({
      cell: each.slice(0, -1),
      state: each.at(-1),
    }));
  }

  cellOf({ sheet: { axes }, place }: EditTarget): Point {
    return pointIn({ axes, at: this.stage.shot?.view.at ?? [] }, place);
  }

  /** Building needs a still camera, and a straight slice of cubes through one layer. */
  setBuilding(builds: boolean): void {
    const { player, stage } = this;
    const { status } = player;
    this.isBuilding = stage.wantsCells = builds && status !== undefined;
    if (!this.isBuilding || !status || !stage.shot) return this.update();
    const { inForce, hidden, shape, barred } = status;
    const { axes } = stage.shot.layout.panels[0];
    const pin = status.framing === 'grid' || inForce.view === 'context' ? {} : pinning(player);
    const closest = aimedBall(shape, axes, [], 1).radius / ROOM;
    const isHaunted =
      hidden.length > 0 && inForce.k !== 1 && inForce.light === 'soft' && inForce.ghost === 0;
    player.pause();
    player.set({
      ...lacking(['turn', 'sweep', 'orbit', 'cut', 'surface']),
      ...pin,
      zoom: pin.zoom && rounded(Math.min(Number(pin.zoom), closest)),
      view: inForce.color === 'hidden' && player.options.color ? 'slice' : '',
      ...(inForce.k === 4
        ? { k: 3, axes: '', slice: '' }
        : { slice: hidden.map(({ at }) => Math.round(at)) }),
      ghost: isHaunted && (inForce.view === 'whole' || !barred['ghost=1']) ? GHOST : undefined,
      cage: '',
    });
    const { aim } = valuesOf(player.options);
    this.plane = { across: 2, level: Math.round(aim?.[2] ?? shape[axes[2]] >> 1) || 0 };
    this.update();
  }

  setTool(tool: Tool): void {
    this.tool = tool;
    this.update();
  }

  /** Puts the working plane across an axis, through the cursor unless a level is given. */
  setPlane(across: number, level?: number): void {
    const { cube, cursor } = this;
    const grid = this.stage.shot?.look.grid;
    if (!cube) return;
    const wanted = level ?? this.target?.place[across] ?? cube.middle[across];
    this.plane = { across, level: grid ? clamp(wanted, 0, grid[cube.axes[across]] - 1) : wanted };
    if (cursor?.place.length === 3)
      this.cursor = { ...cursor, across, place: cursor.place.with(across, this.plane.level) };
    this.update();
  }

  async choose(name: string): Promise<void> {
    try {
      this.held = await this.player.engine.call((calls) => calls.placeable(name));
    } catch (error) {
      return complain((error as Error).message);
    }
    this.setTool('place');
    const { status } = this.player;
    if (status?.inForce.rule === this.held.rule) return;
    if (status?.population === 0) this.clear();
    else notify(`${name} lives in the rule ${this.held.rule}. Clear takes that rule.`);
  }

  reorient(isometry: Isometry): void {
    const { piece } = this;
    const heading = piece?.heading && {
      ...piece.heading,
      shift: imageOf(piece.heading.shift, isometry),
    };
    if (piece) this.held = { ...piece, cells: transformed(piece.cells, isometry), heading };
    this.setTool('place');
  }

  /** Starts an empty world, with the rule of the piece that is in hand. */
  clear(): void {
    const { player, piece } = this;
    const { status, scene } = player;
    if (!status) return;
    const rule = this.tool === 'place' ? piece?.rule : undefined;
    player.open(sceneOf(changed(emptied(scene.options, status), { rule })), false);
  }

  hover(point?: Xy): void {
    this.aim(point && this.targetAt(point));
  }

  /** Whether a drag from a point would draw, and not move the camera. */
  drawsAt(point: Xy): boolean {
    return (
      (!this.isBuilding || this.tool !== 'look') &&
      (this.cube ?? this.targetAt(point)) !== undefined
    );
  }

  begin(point: Xy): void {
    const target = this.targetAt(point);
    this.aim(target);
    this.stroke = target && this.apply(target);
  }

  /** A stroke keeps to the sheet that it began on, and leaves no gaps however quick it is. */
  extend(point: Xy): void {
    const { stroke, cursor } = this;
    const place = stroke?.sheet.placeAt(point);
    if (!stroke || !place) return this.hover(point);
    const places = lineBetween(stroke.last ?? place, place).filter(
      (each) => stroke.sheet.holds(each) && !stroke.done.has(String(each)),
    );
    stroke.last = place;
    for (const each of places) stroke.done.add(String(each));
    this.aim({ sheet: stroke.sheet, place, across: cursor?.across });
    if (places.length > 0)
      this.player.edit(places.map((each) => this.editOf({ sheet: stroke.sheet, place: each })));
  }

  end(): void {
    this.stroke = undefined;
  }

  /** Moves the cursor one cell across or down the screen. With no move, it only appears. */
  moveCursor(way: Xy): void {
    const { cube, plane, target } = this;
    const board = this.boards.at(-1);
    const sheet = cube?.sheetOn(plane) ?? board?.sheet;
    if (!sheet) return;
    const step = cube && way.some(Boolean) ? cube.stepFor(way, plane) : [...way, 0];
    const had =
      target && String(target.sheet.axes) === String(sheet.axes) ? target.place : undefined;
    const start = had ?? cube?.middle ?? board?.middle ?? [];
    const from = cube ? start.with(plane.across, plane.level) : start;
    const moved = from.map((x, i) => x + step[i]);
    this.aim({ sheet, place: sheet.holds(moved) ? moved : from, across: cube && plane.across });
  }

  /** Uses a tool at the cursor. */
  press(tool = this.tool): void {
    if (!this.target) this.moveCursor([0, 0]);
    if (this.target) this.apply(this.target, tool);
  }

  private get boards(): { sheet: Sheet; isAt(point: Xy): boolean; middle: Point }[] {
    const panels = this.stage.shot?.layout.panels ?? [];
    return panels.flatMap((panel, i) => {
      const board = this.player.status?.panels[i]?.board;
      const { x, y, width, height } = panel.area;
      if (!board) return [];
      return {
        sheet: boardSheet(panel, board),
        isAt: ([column, row]: Xy) =>
          column >= x && column < x + width && row >= y && row < y + height,
        middle: board.low.map((least, axis) => (least + board.high[axis]) >> 1),
      };
    });
  }

  /** In a cube, a cell is added on the face or the working plane that is nearest, and erased wherever it shows. */
  private targetAt(point: Xy): EditTarget | undefined {
    const { cube, plane, tool } = this;
    if (!cube) {
      const sheet = this.boards.find((board) => board.isAt(point))?.sheet;
      const place = sheet?.placeAt(point);
      return sheet && place && sheet.holds(place) ? { sheet, place } : undefined;
    }
    const face = this.stage.cells && cube.pick(point, this.stage.cells.own);
    const met = cube.meet(point, plane, cube.heightOf(plane));
    const ground = met && cube.holds(met.place) ? met : undefined;
    if (!face || (ground && tool !== 'erase' && ground.distance < face.distance))
      return ground && { sheet: cube.sheetOn(plane), place: ground.place, across: plane.across };
    const { across, out } = face;
    const place = face.place.with(across, face.place[across] + (tool === 'erase' ? 0 : out));
    const sheet = cube.sheetOn(
      { across, level: place[across] },
      face.place[across] + Number(out > 0),
    );
    return cube.holds(place) ? { sheet, place, across } : undefined;
  }

  private aim(target?: EditTarget): void {
    this.cursor = target && {
      place: target.place,
      across: target.across,
      axes: String(target.sheet.axes),
    };
    this.update();
  }

  /** Makes one step of the history, and gives the stroke that may go on from it. */
  private apply(target: EditTarget, tool = this.tool): Editor['stroke'] {
    const { player } = this;
    const status = player.status as Status;
    const places = this.isBuilding && tool === 'place';
    if (places && !this.piece) return void notify('Choose a pattern to place.');
    player.checkpoint();
    // The cells that are drawn must not move the camera.
    if (status.framing !== 'grid') player.set(pinning(player));
    if (places) return void this.place(target, status);
    player.edit([this.editOf(target, tool)]);
    return { sheet: target.sheet, last: target.place, done: new Set([String(target.place)]) };
  }

  private place(target: EditTarget, status: Status): void {
    const edits = this.cellsAt(target).flatMap((each) => onGrid(each, status));
    this.player.edit(edits);
    const shift = this.piece?.heading?.shift;
    if (!shift || edits.length === 0) return;
    const standing = target.sheet.axes[target.across ?? -1];
    const last = this.player.scene.edits.at(-1) as Edit;
    this.launched.set(last, { from: this.cellOf(target), standing, shift });
  }

  private editOf(target: EditTarget, tool = this.tool): Mark {
    const toggles = !this.isBuilding || tool === 'look';
    return { cell: this.cellOf(target), state: toggles ? undefined : Number(tool === 'add') };
  }
}

/** What passes the edge of a torus comes round, and what passes a wall is lost. */
function onGrid({ cell, state }: Mark, { shape, inForce }: Status): Mark[] {
  const wrapped = cell.map((x, axis) => modulo(x, shape[axis]));
  if (inForce.edges === 'dead' && String(wrapped) !== String(cell)) return [];
  return [{ cell: inForce.edges === 'wrap' ? wrapped : cell, state }];
}
