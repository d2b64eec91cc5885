/** Chooses how well to draw a picture that is on the move. */
import { type Encoder, paint } from '../../pipeline/paint.js';
import { inWindow } from '../../pipeline/shot.js';
import type { IndexedImage } from '../../renderer/raster/draw.js';
import { toRgba } from '../../renderer/raster/image.js';
import { INK } from '../../renderer/raster/inks.js';
import type { Frame } from '../../renderer/frame.js';
import { isSolid, type Look, isLit } from '../../renderer/look.js';
import type { Answer, Request } from '../messages.js';
import { canModel } from './model.js';

export type Quality = 'full' | 'half' | 'flat' | 'model';

/** A run is slow only if this many frames in a row are, since the first are slow while code warms up. */
const TRIALS = 3;
/** While a run is drawn in draft, it tries light again after this many frames. */
const PATIENCE = 24;

export class Drafts {
  private readonly times: Record<Quality, number[]> = { full: [], half: [], flat: [], model: [] };
  private skipped = 0;

  /** With no picture, the page is to draw the frame's model. */
  async draw(frame: Frame, request: Request): Promise<Answer['picture']> {
    const [quality, shown] = this.choose(frame, request);
    if (quality === 'model') return undefined;
    const began = performance.now();
    const { rgba } = await paint({ frame: shown, encodings: ['rgba'] }, encode);
    const failed = this.took(quality, performance.now() - began, request);
    if (failed && this.choose(frame, request)[0] !== quality) return this.draw(frame, request);
    const pixels = new Uint8ClampedArray(rgba?.buffer as ArrayBuffer);
    return { image: new ImageData(pixels, shown.look.width), isCutOut: quality === 'flat' };
  }

  /** The best form of the frame that should keep up, or else the quickest. All have one camera. */
  choose(frame: Frame, request: Request): [Quality, Frame] {
    const { budget, isDragged } = request;
    if (budget === Infinity) return ['full', frame];
    const forms = formsOf(frame, request);
    const chosen =
      forms.find(([quality]) => {
        const times = this.times[quality].slice(isDragged ? -1 : -TRIALS);
        const isUntried = times.length < (isDragged ? 1 : TRIALS);
        return isUntried || Math.min(...times) <= budget;
      }) ?? forms[forms.length - 1];
    // A model is close enough to the lit picture not to be worth the hitch of a trial.
    const retries = !isDragged && chosen[0] !== 'model' && ++this.skipped > PATIENCE;
    if (chosen === forms[0] || retries) this.skipped = 0;
    return retries ? forms[Math.max(0, forms.indexOf(chosen) - 1)] : chosen;
  }

  /** Whether a frame that took this long was a trial that failed, and so is better not shown. */
  took(quality: Quality, milliseconds: number, { budget }: Request): boolean {
    const before = this.times[quality];
    this.times[quality] = [...before, milliseconds].slice(-TRIALS);
    const failed = before.length === TRIALS && Math.min(milliseconds, ...before) > budget;
    return failed && this.skipped === 0;
  }
}

const encode: Encoder = (picture, _encoding, { draft }) =>
  draft && picture.indexed ? cutOut(picture.indexed) : toRgba(picture.image());

/** A draft with a clear background, for the lit picture's to show through. */
function cutOut({ pixels, palette }: IndexedImage): Uint8Array {
  const colours = toRgba({ width: palette.length / 3, height: 1, rgb: palette });
  const words = new Uint32Array(colours.buffer);
  words[INK.background] = 0;
  const rgba = new Uint32Array(pixels.length);
  for (let i = 0; i < rgba.length; i++) rgba[i] = words[pixels[i]];
  return new Uint8Array(rgba.buffer);
}

function formsOf(frame: Frame, { density, takesModel, isDragged }: Request): [Quality, Frame][] {
  const { look, view } = frame;
  if (!isLit(look)) return [['full', frame]];
  const model: [Quality, Frame] = ['model', frame];
  if (takesModel && canModel(frame)) return isDragged ? [model] : [['full', frame], model];
  const places = ({ layout }: Frame): string =>
    String(layout.panels.map(({ resolution, trailRows }) => [resolution, trailRows]));
  // The flat renderer has no perspective, and draws only cubes on a grid.
  const isGrid = !view.turn && !look.reach && look.surface === 'cubes';
  const canBeFlat = isGrid && (frame.camera.lens === 0 || !isSolid(look));
  const half = { ...look, width: look.width >> 1, height: look.height >> 1 };
  const flat = { ...look, light: 'flat' as const, draft: true };
  const forms: [Quality, Look, boolean][] = [
    ['full', look, true],
    ['half', half, (isSolid(look) && density > 1.4) || !canBeFlat],
    ['flat', flat, canBeFlat],
  ];
  return forms
    .filter(([, , isOffered]) => isOffered)
    .map(([quality, each]): [Quality, Frame] => [
      quality,
      { ...frame, ...inWindow({ ...frame, look: each }) },
    ])
    .filter(([, each]) => places(each) === places(frame));
}
