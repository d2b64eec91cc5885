import type { Encoding } from './encode.js';

/** What a sink is told before the first frame. */
export interface VideoFormat {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** Whether the colours of the palette change from frame to frame. */
  readonly shifting: boolean;
}

/** Somewhere that frames go. Nothing that was there before is lost unless `finish` succeeds. */
export interface Sink {
  readonly encoding: Encoding;
  /** Whether it keeps only the last frame. */
  readonly lastOnly?: boolean;
  /** Settles once the bytes are no longer needed. Several calls may be under way, made in order. */
  write(bytes: Uint8Array, index: number, length: number): Promise<void>;
  /** Says what was written. */
  finish(length: number): Promise<string>;
  abort(): void;
}

export function frameCount(length: number): string {
  return `${length} ${length === 1 ? 'frame' : 'frames'}`;
}
