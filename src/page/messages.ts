/** What the page asks of its worker, and what comes back. */
import type { Point, Shape } from '../engine/shape.js';
import type { Shot } from '../renderer/frame.js';
import type { Board } from '../renderer/board.js';
import type { Hue } from '../renderer/hues.js';
import type { Mesh } from '../slicer/skin/contour.js';

/** Options as they would be typed. */
export type OptionTexts = Readonly<Record<string, string>>;

/** A cell that the user has set to a state or, with none, has toggled. */
export interface Edit {
  readonly generation: number;
  readonly cell: Point;
  readonly state?: number;
}

/** All that decides the cells and their picture. */
export interface Scene {
  readonly options: OptionTexts;
  /** The names of those that were set last. In a conflict, the others give way. */
  readonly chosen?: readonly string[];
  /** What `pattern=` names, if that is not built in. */
  readonly file?: File;
  /** Without it, the first after any warm-up. */
  readonly generation?: number;
  readonly edits: readonly Edit[];
}

/** A file as the worker gets it: a WebKit worker cannot read a Blob in a page that is on a disk. */
export interface HeldFile {
  /** It tells apart two files of one name. */
  readonly id: number;
  readonly name: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** A request describes the whole picture, so a new worker can take over from any other. */
export interface Request extends Omit<Scene, 'file'> {
  readonly size: readonly [width: number, height: number];
  /** The canvas's pixels to one of the page's. */
  readonly density: number;
  /** The milliseconds that drawing may take. At rest there is no limit. */
  readonly budget: number;
  /** Whether the camera or the slice is on the move. */
  readonly isDragged: boolean;
  /** Whether the page can draw a model, and the `cellsId` of the one that it holds. */
  readonly takesModel: boolean;
  readonly modelId?: number;
  /** Whether it wants the slice's cells, to build on, and the `cellsId` of those that it holds. */
  readonly takesCells: boolean;
  readonly cellsId?: number;
}

export interface Picture {
  readonly image: ImageData;
  /** Whether it has a clear background, for the lit picture's to show through. */
  readonly isCutOut: boolean;
}

export interface Answer {
  readonly status: Status;
  readonly shot: Shot;
  /** It stays the same for as long as only the camera moves. */
  readonly cellsId: number;
  /** Without one, the page is to draw the model. That is sent only if the page lacks it. */
  readonly picture?: Picture;
  readonly model?: Model;
  readonly cells?: Layers;
}

/** The visible coordinates of each cell, one after another: in the slice, and a layer to each side of it. */
export type Layers = Readonly<Record<'own' | 'lower' | 'higher', Int32Array>>;

/** The shapes of each panel, in its voxels, for WebGL to draw from any side. */
export type Model = readonly Part[];

export interface Part {
  /** For each box or bead: its middle, its half sides, and its red, green, blue and glow. */
  readonly spots: Float32Array;
  readonly count: number;
  /** The three vectors that a box's sides lie along. Beads have none. */
  readonly axes?: Float32Array;
  readonly skin?: Mesh;
  readonly ghost?: Mesh;
  readonly fullness: Fullness;
}

/** The numbers of one spot. Each four are a texel, and two of them are spare. */
export const SPOT = 12;
/** `spots` is padded to whole rows of this many. */
export const SPOTS_A_ROW = 512;

/** How full space is, from 0 to 255, on a grid round the shapes. */
export interface Fullness {
  readonly values: Uint8Array;
  readonly shape: Shape;
  /** Its low corner, and the voxels to each of its places. */
  readonly low: Point;
  readonly pitch: number;
}

/** A built-in pattern, to be placed by hand. */
export interface Piece {
  readonly name: string;
  readonly rule: string;
  readonly cells: readonly { readonly point: Point; readonly state: number }[];
  /** How far a ship moves in a period. */
  readonly heading?: { readonly shift: Point; readonly period: number };
}

export interface Status {
  readonly generation: number;
  /** The one that was asked for, which takes several requests if it is far off. */
  readonly target: number;
  /** The first, the first after any warm-up, and where `steps` ends the run. */
  readonly first: number;
  readonly start: number;
  readonly last?: number;
  /** Whether it then starts again. */
  readonly loops: boolean;
  readonly population: number;
  readonly visible: number;
  readonly hiddenShare: string;
  readonly shape: Shape;
  readonly hidden: readonly HiddenAxis[];
  /** The value in force of each option that has a control or that shapes the start. */
  readonly settled: OptionTexts;
  /** The names of the options that did not give way. */
  readonly kept: readonly string[];
  /** The choices, as `name=value`, that cannot be had with the other options. */
  readonly barred: readonly string[];
  readonly legend: readonly Hue[];
  readonly panels: readonly PanelStatus[];
  /** What the camera frames. With `grid` it does not move with the cells. */
  readonly framing: 'fit' | 'follow' | 'grid';
  /** The options that would fix the camera where it is. A line has none. */
  readonly pin?: OptionTexts;
  /** Whether the picture is a quick one, in place of that which the options ask for. */
  readonly isDraft: boolean;
  /** The options with which the command draws this picture. */
  readonly command: readonly (readonly [name: string, text: string])[];
  readonly notes: readonly string[];
  /** Why options gave way. */
  readonly givenWay: readonly string[];
  /** Why the run cannot go on. */
  readonly failure?: string;
}

export interface HiddenAxis {
  readonly name: string;
  readonly at: number;
  readonly least: number;
  readonly most: number;
}

export interface PanelStatus {
  readonly title: string;
  /** Of its axes. */
  readonly names: readonly string[];
  readonly board?: Board;
}
