import type { Simulation } from './simulation.js';

/** `png` is quick, for sequences; `still` is a PNG that takes longer and is smaller. */
export type Encoding = 'rgb' | 'rgba' | 'ppm' | 'png' | 'still' | 'indexed' | 'yuv';
export type Encoded = Partial<Record<Encoding, Uint8Array>>;

export interface Frame {
  /** Its place among the `length` frames of its animation. */
  readonly index: number;
  readonly length: number;
  readonly encoded: Encoded;
}

/** Somewhere that frames go. Nothing that was there before is lost unless `finish` succeeds. */
export interface Output {
  /** What a frame must be encoded as. */
  encodings(isLast: boolean): Encoding[];
  /** Whether it keeps only the last frame, so that the others need not be made. */
  readonly lastOnly?: boolean;
  write(frame: Frame): void | Promise<void>;
  finish(simulation: Simulation): void | Promise<void>;
  abort?(): void;
}
