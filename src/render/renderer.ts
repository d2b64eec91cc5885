import type { Point, Shape } from '../engine/shape.js';
import type { Scheme } from '../raster/colour.js';
import type { Picture } from '../raster/image.js';
import type { ColourMode } from '../slice/colouring.js';
import type { Slice } from '../slice/slice.js';
import { windowOf, type View } from '../slice/view.js';
import type { Angles } from './camera.js';

export type PanelKind = 'slice' | 'projection' | 'world';

/** All that stays the same from frame to frame. It can be posted to a worker. */
export interface RenderSettings {
  readonly width: number;
  readonly height: number;
  readonly light: 'flat' | 'soft';
  /** Has a flat picture stand in for a lit one, and so be laid out and framed as that is. */
  readonly draft?: boolean;
  /** The grid's sides, or nothing in open space. */
  readonly grid?: Shape;
  /** The sides of the window: the part of space that the slices hold. */
  readonly size: Shape;
  readonly view: View;
  readonly shows: readonly PanelKind[];
  readonly mode: ColourMode;
  readonly scheme: Scheme;
  readonly transparent: boolean;
  readonly angles: Angles;
  /** The angle of view, in degrees. */
  readonly lens: number;
  /** How many times larger the subject is drawn than would just fit. */
  readonly zoom: number;
  /** What the camera frames, if not the whole window: the corners of the hull of every cell in the film. */
  readonly hull?: readonly Point[];
  readonly cage: boolean;
  /** Without a centre, it is made at the middle of the window. */
  readonly cut?: { readonly ways: readonly number[]; readonly centre?: Point };
  /** The flat renderer draws this many pixels, each way, for one. */
  readonly smoothing: number;
  /** The longest that each part of the caption will be. Without it there is no caption or legend. */
  readonly label?: readonly string[];
  /** Makes `label` the whole caption of every frame, with no legend or titles. */
  readonly noLegend?: boolean;
  /** For a terminal: how many times the picture will be averaged down. Wires thicken, and numbers go. */
  readonly coarse?: number;
}

/** What one frame shows. Its points have a coordinate for each axis of the world. */
export interface FrameSpec {
  readonly settings: RenderSettings;
  /** One for each of the settings' `shows`. */
  readonly slices: readonly Slice[];
  /** The view that they were taken with. */
  readonly view: View;
  /** A ball for the camera to frame, in place of the settings' subject. */
  readonly focus?: { readonly centre: Point; readonly radius: number };
  readonly yaw: number;
  readonly label: readonly string[];
}

export interface Renderer {
  /** The picture is good until the next call. */
  render(frame: FrameSpec): Picture;
}

/** The low corner of a frame's window. */
export function originOf({ view, settings }: FrameSpec): Point {
  return windowOf(view, settings.size).low;
}
