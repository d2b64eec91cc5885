/** The picture: the worker's pixels, or WebGL's while things move. */
import { clamp } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { aimedBall, floorLevel, frameCube } from '../../renderer/framing.js';
import { luminance } from '../../renderer/raster/colour.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { toRgba } from '../../renderer/raster/image.js';
import { basisOf } from '../../renderer/camera.js';
import { axisNamesOf } from '../../renderer/annotate.js';
import type { Frame } from '../../renderer/frame.js';
import { hasPool, isSolid, type Look } from '../../renderer/look.js';
import { Backdrop } from '../../renderer/lit/backdrop.js';
import { drawCage } from '../../renderer/lit/cage.js';
import { Eye, type Placing } from '../../renderer/lit/eye.js';
import { INK, inksOn } from '../../renderer/raster/inks.js';
import { sideLightsOf } from '../../renderer/shapes/ghost.js';
import { wiresOf } from '../../renderer/shapes/wires.js';
import { Painter } from '../gl/painter.js';
import type { Answer, Model, Request, Status } from '../messages.js';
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
/** The glow is a small copy of the model, which the style sheet blurs. */
const GLOW_SIDE = 96;
/** After a lost context, a model that is too large or any other failure of WebGL, the worker draws for this long. */
const RETRY_MS = 10_000;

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
  /** These hear of each new picture, and that one is needed from the worker after all. */
  onShow?: () => void;
  onLoss?: () => void;
  /** Whether WebGL2 is there, as far as is known. It is not started until something moves. */
  takesModel = 'WebGL2RenderingContext' in window;
  /** The frame that is shown, without its slices. */
  shot?: Frame;
  /** Whether answers are to have the cells in and beside the slice. */
  wantsCells = false;
  /** The latest, which may be ahead of that frame. */
  answer?: Answer;
  private readonly frame = byId('frame');
  private backdropId = '';
  private painter?: Painter;
  /** The last model that came, and its `cellsId`. */
  private held?: { model: Model; id: number };
  /** The options whose camera is to be drawn at the display's next frame. */
  private next?: Texts;

  constructor() {
    byId('model').addEventListener('webglcontextlost', (event) => {
      // This asks the browser to give the context back when it can.
      event.preventDefault();
      this.giveUp();
    });
  }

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
    const { size, takesModel, held, wantsCells } = this;
    return { size, takesModel, modelId: held?.id, takesCells: wantsCells };
  }

  /** A picture that the camera has `overtaken` is not shown in place of a model that has kept up. */
  show(answer: Answer, options: Texts, overtaken: boolean): void {
    const { canvas, frame } = this;
    const { picture, model, cellsId, frame: shot, status } = answer;
    this.answer = answer;
    if (model) this.held = { model, id: cellsId };
    const isPainted = picture && !(overtaken && this.held?.id === cellsId);
    frame.ariaBusy = 'false';
    canvas.dataset.quality = isPainted && status.isStill ? 'full' : 'draft';
    frame.style.background = cssColour(shot.look.scheme.background);
    frame.classList.toggle('paper', luminance(shot.look.scheme.background) > 0.5);
    frame.classList.toggle('solid', isSolid(shot.look));
    if (!isPainted) return this.follow(options);
    const { image, isCutOut } = picture;
    penFor('picture', image.width, image.height).putImageData(image, 0, 0);
    this.next = undefined;
    this.present(shot, isCutOut ? 'cut-out' : 'picture');
  }

  /** Has WebGL draw the model from the camera of these options, if it holds the present one. */
  follow(options: Texts): void {
    if (!this.next) requestAnimationFrame(() => this.drawModel());
    this.next = options;
  }

  private drawModel(): void {
    const { answer, next, held } = this;
    const canvas = byId<HTMLCanvasElement>('model');
    this.next = undefined;
    if (!answer || !next || held?.id !== answer.cellsId) return;
    const shot = aimed(answer.frame, next, answer.status);
    const placings = placingsOf(shot);
    try {
      this.painter ??= new Painter(canvas.getContext('webgl2') as WebGL2RenderingContext);
      this.painter.draw(held.model, shot, placings);
    } catch {
      return this.giveUp();
    }
    drawLines(shot, placings);
    const { glow } = shot.lighting;
    byId('halo').hidden = glow === 0;
    byId('halo').style.opacity = String(0.8 * glow ** 0.6);
    if (glow) penFor('halo', GLOW_SIDE, GLOW_SIDE).drawImage(canvas, 0, 0, GLOW_SIDE, GLOW_SIDE);
    this.present(shot, 'model');
  }

  private giveUp(): void {
    this.takesModel = false;
    this.painter = this.held = undefined;
    setTimeout(() => (this.takesModel = true), RETRY_MS);
    this.onLoss?.();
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
    penFor('backdrop', side, side).putImageData(new ImageData(pixels, side), 0, 0);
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

function placingsOf(shot: Frame): Placing[] {
  const { look, layout } = shot;
  return layout.panels.map((panel) => {
    const eye = new Eye(frameCube(shot, panel, panel.area), shot.camera);
    const level = floorLevel(shot, panel, eye.framing);
    const clip = layout.panels.length > 1 ? panel.area : { ...look, x: 0, y: 0 };
    return { eye, clip, level: look.floor && eye.position[2] > level ? level : undefined };
  });
}

/** The cage of a model, and the wires of the whole view. */
function drawLines(shot: Frame, placings: readonly Placing[]): void {
  const { look, layout, view } = shot;
  const pen = penFor('lines', look.width, look.height);
  const side = Math.min(look.width, look.height);
  const stroke = (from: Xy, to: Xy): void => pen.stroke(new Path2D(`M${from}L${to}`));
  const drawLine = (from: Xy, to: Xy, [first, last]: Xy): void => {
    pen.globalAlpha = (first + last) / 2;
    if (pen.globalAlpha > 0) stroke(from, to);
  };
  pen.strokeStyle = cssColour(inksOn(look.scheme.background)[INK.text]);
  pen.lineWidth = Math.max(1, side / 900);
  placings.forEach((placing, i) => {
    const { x, y, width, height } = placing.clip;
    pen.save();
    pen.clip(new Path2D(`M${x} ${y}h${width}v${height}H${x}`));
    drawCage({ drawLine }, shot, layout.panels[i], placing);
    pen.restore();
  });
  for (const ends of look.cage && view.whole ? wiresOf(shot, sideLightsOf(look.scheme)) : []) {
    const [from, to] = ends.map(({ place }) => placings[0].eye.project(place));
    if (!from || !to) continue;
    const colours = pen.createLinearGradient(...from, ...to);
    ends.forEach(({ tint: [red, green, blue, cover] }, i) => {
      const light = [red, green, blue].map((channel) => channel / cover);
      colours.addColorStop(i, `color(srgb-linear ${light.join(' ')} / ${Math.sqrt(cover)})`);
    });
    pen.strokeStyle = colours;
    pen.lineWidth = ends[0].growth * Math.max(1.3, side / 380);
    stroke(from, to);
  }
}
