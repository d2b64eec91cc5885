/** A frame is plain data: a shot, a moment, and a slice for each panel. It can be posted to a worker. */
import type { Point } from '../engine/shape.js';
import type { Picture } from './raster/image.js';
import type { Slice } from '../slicer/slice.js';
import type { View } from '../slicer/view.js';
import type { Camera } from './camera.js';
import type { Layout } from './layout.js';
import type { Look } from './look.js';

/** What may change in the look from one frame to the next. */
interface Lighting {
  /** A unit vector towards the sun. */
  readonly sun: Point;
  /** How strong the ghost and the glow are, from 0 to 1. */
  readonly ghost: number;
  readonly glow: number;
}

/** How many layers from the slice a cell still shows in each surface, and in the ghost. */
export const REACHES = { cubes: 1.5, beads: 1, smooth: 2.5, volume: 1.5, ghost: 9 };

/** All of a frame but its cells. */
export interface Shot {
  readonly look: Look;
  readonly lighting: Lighting;
  readonly camera: Camera;
  /** Where the slice lies. */
  readonly view: View;
  readonly layout: Layout;
}

export interface Frame extends Shot {
  /** The generation that is shown, or the nearer of two in a tween, and its caption. */
  readonly moment: { readonly generation: number; readonly label: readonly string[] };
  /** One for each panel of the layout. */
  readonly slices: readonly Slice[];
}

export interface Renderer {
  /** The picture is good until the next call. */
  render(frame: Frame): Picture;
}

/** The low corner of a shot's window. */
export function originOf({ view }: Shot): Point {
  return view.window?.low ?? view.at.map(() => 0);
}

/** The same for any two shots whose cubes fall on the same pixels, for a renderer to keep its work by. */
export function stanceOf(shot: Shot): string {
  return JSON.stringify([shot.camera, shot.layout.panels, originOf(shot)]);
}
