/** What the page asks of its worker, what comes back, and the page's end of that exchange. */
import { type Remote, wrap } from 'comlink';
import type { CellList } from '../engine/cells/list.js';
import type { Point, Shape } from '../engine/shape.js';
import type { Texts } from '../options/option.js';
import type { Frame } from '../renderer/frame.js';
import type { Matter } from '../renderer/volume/matter.js';
import type { Mesh } from '../slicer/skin/contour.js';
import type { Scene } from './scene/scene.js';

/** The worker's source, which `tasks/bundle.ts` fills in. */
declare const WORKER_SOURCE: string;
let address: string | undefined;

export class Engine<Calls> {
  private running?: { worker: Worker; calls: Remote<Calls> };
  /** Each fails a call that has had no reply yet. */
  private readonly waiting = new Set<(error: Error) => void>();

  call<T>(action: (calls: Remote<Calls>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      const reply = action((this.running ??= this.start()).calls);
      void reply.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  /** Ends the worker, whatever it is doing. The next call starts another. */
  stop(reason = new Error('stopped')): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const fail of this.waiting) fail(reason);
    this.waiting.clear();
  }

  private start(): NonNullable<Engine<Calls>['running']> {
    address ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
    const worker = new Worker(address);
    worker.onerror = ({ message = 'this browser cannot run the engine' }) =>
      this.stop(new Error(message));
    return { worker, calls: wrap<Calls>(worker) };
  }
}

/** A request describes the whole picture, so a new worker can take over from any other. Its options have no keys. */
export interface Request extends Scene {
  /** With no generation, it is this many steps after the warm-up. */
  readonly steps: number;
  readonly size: readonly [width: number, height: number];
  /** The milliseconds that drawing may take. At rest there is no limit. */
  readonly budget: number;
  /** Whether the camera or the slice is on the move. */
  readonly isDragged: boolean;
  /** Whether the page can draw a model, and the `cellsId` of the one that it holds. */
  readonly takesModel: boolean;
  readonly modelId?: number;
  /** Whether it wants the slice's cells, to build on. */
  readonly takesCells: boolean;
}

export interface Answer {
  readonly status: Status;
  /** Without its slices. */
  readonly frame: Frame;
  /** It stays the same for as long as only the camera moves. */
  readonly cellsId: number;
  /** A cut-out has a clear background. With no picture, the page is to draw the model, which is sent if it lacks that. */
  readonly picture?: { readonly image: ImageData; readonly isCutOut: boolean };
  readonly model?: Model;
  readonly cells?: Layers;
}

/** The visible coordinates of each cell, one after another: a layer below the slice, in it, and a layer above. */
export type Layers = readonly Int32Array[];

/** The shapes of each panel, in its voxels, for WebGL to draw from any side. */
export type Model = readonly (Part | Volume)[];

/** See-through matter: any ghost, and then the body. `ramp` has the three lights of colour by value. */
export interface Volume {
  readonly layers: readonly Matter[];
  readonly ramp: readonly number[];
}

export interface Part {
  /** For each box or bead: its middle, its half sides, and its red, green, blue and glow. */
  readonly spots: Float32Array;
  readonly count: number;
  /** The three vectors that a box's sides lie along. Beads have none. */
  readonly axes?: Float32Array;
  readonly skin?: Mesh;
  readonly ghost?: Mesh;
  readonly occupancy: Occupancy;
}

/** The numbers of one spot. Each four are a texel, and two of them are spare. */
export const SPOT = 12;
/** `spots` is padded to whole rows of this many. */
export const SPOTS_A_ROW = 512;

/** How full space is, from 0 to 255, on a grid round the shapes. */
export interface Occupancy {
  readonly values: Uint8Array;
  readonly shape: Shape;
  /** Its low corner, and the voxels to each of its places. */
  readonly low: Point;
  readonly pitch: number;
}

/** A built-in pattern, to be placed by hand. */
export interface Placeable {
  readonly name: string;
  readonly rule: string;
  readonly cells: CellList;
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
  /** The sum of the values, under a continuous rule. */
  readonly mass?: number;
  /** The m and s of each kernel of a continuous rule, one after another, before any tuning. */
  readonly growths: readonly number[];
  readonly visible: number;
  readonly hiddenShare: string;
  readonly shape: Shape;
  readonly hidden: readonly HiddenAxis[];
  readonly inForce: InForce;
  /** The names of the options that did not give way. */
  readonly kept: readonly string[];
  /** The choices, as `name=value`, that cannot be had with the other options, and why not. */
  readonly barred: Readonly<Record<string, string | undefined>>;
  /** What the camera frames. With `grid` it does not move with the cells. */
  readonly framing: 'fit' | 'follow' | 'grid';
  /** The options that would fix the camera where it is. A line has none. */
  readonly pin?: Texts;
  /** The scene's `camera`, if this picture needs one. */
  readonly camera?: Texts;
  /** Whether the picture is the command's own, and not one that was made to keep up. */
  readonly isStill: boolean;
  /** The options with which the command draws this picture. Cells that the user changed are packed only at rest, and if they fit. */
  readonly command?: Texts;
  readonly notes: readonly string[];
  /** Why options gave way. */
  readonly givenWay: readonly string[];
  /** Why the run cannot go on. */
  readonly failure?: string;
}

/** The value in force of each option that has a control or that shapes the start. */
export type InForce = Record<string, string | number | boolean> &
  Record<'rule' | 'edges' | 'init' | 'view' | 'plane' | 'surface' | 'light', string> &
  Record<'d' | 'k' | 'ghost', number>;

export interface HiddenAxis {
  readonly name: string;
  readonly at: number;
  readonly least: number;
  readonly most: number;
}
