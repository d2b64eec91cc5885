/** The picture: the worker's pixels, or WebGL's while things move. */
import { clamp } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { aimedBall } from '../../pipeline/camera/aim.js';
import { luminance } from '../../renderer/raster/colour.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { toRgba } from '../../renderer/raster/image.js';
import { basisOf } from '../../renderer/camera.js';
import { axisNamesOf } from '../../renderer/annotate.js';
import type { Frame } from '../../renderer/frame.js';
import { hasPool, isSolid, type Look } from '../../renderer/look.js';
import { Backdrop } from '../../renderer/lit/backdrop.js';
import { StandIn } from '../gl/stand-in.js';
import type { Answer, Request, Status } from '../messages.js';
import { valuesOf } from '../scene/scene.js';
import { byId, cssColour, penFor } from './dom.js';

/** A dense screen gets no more pixels than this, as the time to light a picture grows with them. */
const MAX_PIXELS = 2.4e6;
const AXIS_LENGTH = 20;
/** The name of a turned axis, such as y+z+w, is kept within the drawing of the axes. */
const AXES_WIDTH = 72;
const LETTER_WIDTH = 11.5;
/** The pool of light that a lit picture stands in is smooth, so a small one will do. */
const BACKDROP_SIDE = 48;

/** A shot that the worker made, with the camera that the options have come to since. */
export function aimed(shot: Frame, options: Texts, { shape }: Status): Frame {
  const { camera, layout, view } = shot;
  const { zoom, aim: place, yaw = camera.yaw, pitch = camera.pitch } = valuesOf(options);
  const times = typeof zoom === 'number' ? zoom : 1;
  const aim = place && aimedBall(shape, layout.panels[0].axes, place, times);
  const focus = aim && !view.whole ? undefined : camera.focus;
  return { ...shot, camera: { ...camera, aim, focus, zoom: aim ? 1 : times, yaw, pitch } };
}

class Stage {
  readonly canvas = byId<HTMLCanvasElement>('picture');
  readonly standIn = new StandIn();
  /** Hears of each new picture. */
  onShow?: () => void;
  /** The frame that is shown, without its slices. */
  shot?: Frame;
  /** Whether answers are to have the cells in and beside the slice. */
  wantsCells = false;
  private readonly frame = byId('frame');
  answer?: Answer;
  private backdropId = '';
  /** The options whose camera is to be drawn at the display's next frame. */
  private next?: Texts;

  get isSolid(): boolean {
    return this.shot !== undefined && isSolid(this.shot.look);
  }

  /** The pixels of the shot to one of the page's. */
  get density(): number {
    return (this.shot?.look.width ?? 1) / this.frame.clientWidth;
  }

  /** Where the pointer is, in the shot's pixels. */
  pointOf({ clientX, clientY }: MouseEvent): Xy {
    const { left, top } = this.frame.getBoundingClientRect();
    return [(clientX - left) * this.density, (clientY - top) * this.density];
  }

  get size(): Request['size'] {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    const [across, down] = [width, height].map((side) => Math.max(32, Math.round(side * density)));
    return [across, down];
  }

  wants(): Pick<Request, 'size' | 'takesModel' | 'modelId' | 'takesCells'> {
    const { size, standIn, wantsCells } = this;
    return { size, takesModel: standIn.isAble, modelId: standIn.id, takesCells: wantsCells };
  }

  /** A picture that the camera has `overtaken` is not shown in place of a model that has kept up. */
  show(answer: Answer, options: Texts, overtaken: boolean): void {
    const { canvas, frame, standIn } = this;
    const { picture, model, cellsId, frame: shot, status } = answer;
    this.answer = answer;
    if (model) standIn.hold(model, cellsId);
    const isPainted = picture && !(overtaken && standIn.id === cellsId);
    frame.ariaBusy = 'false';
    canvas.dataset.quality = isPainted && status.isStill ? 'full' : 'draft';
    frame.style.background = cssColour(shot.look.scheme.background);
    frame.classList.toggle('paper', luminance(shot.look.scheme.background) > 0.5);
    frame.classList.toggle('solid', isSolid(shot.look));
    if (!isPainted) return this.follow(options);
    const { image, isCutOut } = picture;
    penFor(canvas, image.width, image.height).putImageData(image, 0, 0);
    this.next = undefined;
    this.present(shot, isCutOut ? 'cut-out' : 'picture');
  }

  /** Has WebGL draw the model from the camera of these options, if it holds the present one. */
  follow(options: Texts): void {
    if (!this.next) requestAnimationFrame(() => this.drawModel());
    this.next = options;
  }

  private drawModel(): void {
    const { answer, next, standIn } = this;
    this.next = undefined;
    if (!answer || !next || standIn.id !== answer.cellsId) return;
    const shot = aimed(answer.frame, next, answer.status);
    if (standIn.draw(shot)) this.present(shot, 'model');
  }

  /** The style sheet shows the layers that each `kind` needs. */
  private present(shot: Frame, kind: 'picture' | 'cut-out' | 'model'): void {
    this.shot = shot;
    this.frame.dataset.shows = kind;
    if (kind !== 'picture') this.drawBackdrop(shot.look);
    this.drawAxes(shot);
    this.onShow?.();
  }

  private drawBackdrop(look: Look): void {
    const id = JSON.stringify([look.scheme, hasPool(look)]);
    if (id === this.backdropId) return;
    this.backdropId = id;
    const side = BACKDROP_SIDE;
    const { bytes: rgb } = new Backdrop(side, side, look.scheme, hasPool(look));
    const pixels = new Uint8ClampedArray(toRgba({ width: side, height: side, rgb }));
    penFor(byId('backdrop'), side, side).putImageData(new ImageData(pixels, side), 0, 0);
  }

  private drawAxes(shot: Frame): void {
    const names = axisNamesOf(shot, shot.layout.panels[0]);
    const { steps } = basisOf(this.isSolid ? shot.camera : { yaw: 0, pitch: 90 });
    document.querySelectorAll('#axes g').forEach((group, i) => {
      const [line, label] = group.children;
      const [x, y] = steps[i].map((rate) => rate * AXIS_LENGTH);
      const reach = 1 + 9 / Math.hypot(x, y);
      const isShown = i < names.length && Math.hypot(x, y) > 4;
      group.setAttribute('visibility', isShown ? 'visible' : 'hidden');
      if (!isShown) return;
      line.setAttribute('d', `M0 0L${x} ${y}`);
      const most = (AXES_WIDTH - LETTER_WIDTH * names[i].length) / 2;
      label.setAttribute('transform', `translate(${clamp(x * reach, -most, most)} ${y * reach})`);
      label.textContent = names[i];
    });
  }
}

export const stage = new Stage();
