/** What the writers of files have in common. */
import type { Encoding, Keeps } from '../../pipeline/output.js';
import type { Resolved } from '../../pipeline/resolve.js';
import type { Reporter } from '../../pipeline/world/summary.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import type { Frame, Shot } from '../../renderer/frame.js';

/** What a file is told before the first frame. */
export interface VideoFormat {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** Of the frames in a folder. */
  readonly format: 'ppm' | 'png' | 'glb' | 'stl' | 'vox';
  /** The rest are for a run's pictures. The defaults suit an opaque one of 256 fixed colours. */
  readonly trueColour?: boolean;
  /** Whether the colours of the palette change from frame to frame. */
  readonly shifting?: boolean;
  /** Whether the backdrop changes smoothly from place to place, and is not one colour. */
  readonly graded?: boolean;
  readonly transparent?: boolean;
  readonly bounces?: boolean;
  readonly quality?: number;
  /** The most bytes that a film may take. */
  readonly budget?: number;
  /** The options that made it, for the file to carry. */
  readonly stamp?: string;
}

/** The run whose frames they are, for the files that hold its cells and not its pixels. */
export interface OutputSubject extends Resolved {
  readonly shot: Shot;
}

/** One value of `out=`. */
export interface OutputRequest {
  readonly path: string;
  /** Whether the path is a folder, for a file of each frame. */
  readonly isFolder: boolean;
  readonly video: VideoFormat;
  readonly reporter: Reporter;
  /** Whether the run has no other result. */
  readonly isAlone: boolean;
  readonly subject?: OutputSubject;
}

/** One of the things that `out=` and `save=` name. */
export interface FileOutput {
  /** None, if it takes no pixels. */
  readonly encoding?: Encoding;
  /** Every frame, unless it says otherwise. */
  readonly keeps?: Keeps;
  /** Settles once the bytes are no longer needed. Several calls may be under way, made in order. */
  write?(bytes: Uint8Array, index: number, length: number, frame?: Frame): void | Promise<void>;
  /** Says what was written, if there is anything to say. */
  finish(length: number, simulation?: Simulation): Promise<string | undefined>;
  abort?(): void;
}
