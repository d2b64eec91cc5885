import type { Frame } from '../renderer/frame.js';
import type { Simulation } from './world/simulation.js';

/** `png` is quick, for sequences; `small-png` takes longer. */
export type Encoding = 'rgb' | 'rgba' | 'ppm' | 'png' | 'small-png' | 'indexed' | 'yuv';
export type Encoded = Partial<Record<Encoding, Uint8Array>>;

export interface EncodedFrame {
  /** Its place among the `length` frames of its animation. */
  readonly index: number;
  readonly length: number;
  /** Whether it is the one that a still keeps. */
  readonly isStill: boolean;
  readonly encoded: Encoded;
  /** What it was drawn from, for an output that takes cells and not pixels. A net's pictures have none. */
  readonly frame?: Frame;
}

/** The frames that an output keeps. The others need not be made, and for none nothing is run. */
export type Keeps = 'every' | 'still' | 'none';

/**
 * Somewhere that frames go. A file that was there before stays until `finish` succeeds. A folder is
 * filled frame by frame, and the frames of an earlier run in it give way as it goes.
 */
export interface Output {
  readonly keeps: Keeps;
  /** What a frame must be encoded as. */
  encodings(isStill: boolean): Encoding[];
  write(frame: EncodedFrame): void | Promise<void>;
  finish(simulation?: Simulation): void | Promise<void>;
  abort?(): void;
}
