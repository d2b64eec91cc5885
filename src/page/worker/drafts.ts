/** Chooses how well to draw a picture that is on the move. */
import { type Encoder, paint } from '../../pipeline/paint.js';
import { inWindow } from '../../pipeline/shot.js';
import { toRgba } from '../../renderer/raster/image.js';
import { INK } from '../../renderer/raster/inks.js';
import type { Frame } from '../../renderer/frame.js';
import { isSolid, isLit } from '../../renderer/look.js';
import type { Answer, Request } from '../messages.js';

type Quality = 'full' | 'half' | 'flat' | 'model';

/** A run is slow only if this many frames in a row are, since the first are slow while code warms up. */
const TRIALS = 3;
/** While a run is drawn in draft, it tries light again after this many frames. */
const PATIENCE = 24;

export class Drafts {
  /** What the last few pictures took that were drawn in full. */
  private times: number[] = [];
  private skipped = 0;

  /** With no picture, the page is to draw the frame's model. */
  async draw(frame: Frame, request: Request): Promise<Answer['picture']> {
    const [quality, shown] = this.choose(frame, request);
    if (quality === 'model') return undefined;
    const began = performance.now();
    const { rgba } = await paint({ frame: shown, encodings: ['rgba'] }, encode);
    const failed = quality === 'full' && this.took(performance.now() - began, request);
    if (failed) return this.draw(frame, request);
    const pixels = new Uint8ClampedArray(rgba?.buffer as ArrayBuffer);
    return { image: new ImageData(pixels, shown.look.width), isCutOut: quality === 'flat' };
  }

  /** The frame itself if that should keep up, and otherwise a draft with the same camera. */
  choose(frame: Frame, request: Request): [Quality, Frame] {
    const draft = request.budget < Infinity && isLit(frame.look) && draftOf(frame, request);
    // A model is close enough to the lit picture not to be worth the hitch of a trial.
    if (draft && draft[0] === 'model' && (request.isDragged || this.isSlow(request))) return draft;
    const skips = draft && this.isSlow(request);
    this.skipped = skips ? this.skipped + Number(!request.isDragged) : 0;
    return skips && this.skipped <= PATIENCE ? draft : ['full', frame];
  }

  /** Whether a full picture that took this long was a trial that failed, and so is better not shown. */
  took(milliseconds: number, request: Request): boolean {
    const wasTrial = this.skipped > PATIENCE;
    this.skipped = 0;
    this.times = [...this.times, milliseconds].slice(-TRIALS);
    return wasTrial && this.isSlow(request);
  }

  private isSlow({ budget, isDragged }: Request): boolean {
    const trials = isDragged ? 1 : TRIALS;
    return this.times.length >= trials && Math.min(...this.times.slice(-trials)) > budget;
  }
}

/** A flat picture is quickest through its palette. A draft has a clear background, for the lit picture's to show through. */
const encode: Encoder = (picture, _encoding, { draft, transparent }) => {
  if (!picture.indexed || (transparent && !draft)) return toRgba(picture.image());
  const { pixels, palette } = picture.indexed;
  const words = new Uint32Array(
    toRgba({ width: palette.length / 3, height: 1, rgb: palette }).buffer,
  );
  if (draft) words[INK.background] = 0;
  const rgba = new Uint32Array(pixels.length);
  for (let i = 0; i < rgba.length; i++) rgba[i] = words[pixels[i]];
  return new Uint8Array(rgba.buffer);
};

/** WebGL draws only single cubes. A draft that would merge other cells than the frame does is of no use. */
function draftOf(frame: Frame, { takesModel }: Request): [Quality, Frame] | undefined {
  const { look, view, layout } = frame;
  if (takesModel && layout.panels.every(({ axes }) => axes.length === 3)) return ['model', frame];
  // The flat renderer has no perspective, and draws only cubes on a grid.
  const isGrid = !view.turn && !look.reach && look.surface === 'cubes';
  const isFlat = isGrid && (frame.camera.lens === 0 || !isSolid(look));
  const flat = { ...look, light: 'flat' as const, draft: true };
  const half = { ...look, width: look.width >> 1, height: look.height >> 1 };
  const draft = { ...frame, ...inWindow({ ...frame, look: isFlat ? flat : half }) };
  const places = ({ layout: { panels } }: Frame): string =>
    String(panels.map(({ resolution, trailRows }) => [resolution, trailRows]));
  return places(draft) === places(frame) ? [isFlat ? 'flat' : 'half', draft] : undefined;
}
