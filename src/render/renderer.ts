import type { Shape } from '../engine/shape.js';
import type { Scheme } from '../raster/colour.js';
import type { Picture } from '../raster/image.js';
import type { Slice } from '../slice/slice.js';
import type { ColourMode } from '../slice/slicer.js';
import type { View } from '../slice/view.js';
import type { Angles } from './camera.js';

/** All that stays the same from frame to frame. It can be posted to a worker. */
export interface RenderSettings {
  readonly width: number;
  readonly height: number;
  readonly shape: Shape;
  readonly view: View;
  readonly shows: readonly ('slice' | 'projection')[];
  readonly mode: ColourMode;
  readonly scheme: Scheme;
  readonly angles: Angles;
  /** The flat renderer draws this many pixels, each way, for one. */
  readonly smoothing: number;
  /** The longest that each part of the caption will be. Without it there is no caption or legend. */
  readonly label?: readonly string[];
  /** Makes `label` the whole caption of every frame, with no legend. */
  readonly noLegend?: boolean;
  /** For a terminal: how many times the picture will be averaged down. Wires thicken, and numbers go. */
  readonly coarse?: number;
}

/** What one frame shows. */
export interface FrameSpec {
  readonly settings: RenderSettings;
  /** One for each of the settings' `shows`. */
  readonly slices: readonly Slice[];
  readonly yaw: number;
  readonly label: readonly string[];
}

export interface Renderer {
  /** The picture is good until the next call. */
  render(frame: FrameSpec): Picture;
}
