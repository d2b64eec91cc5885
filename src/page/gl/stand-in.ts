/** The picture that stands in for the lit one while things move: WebGL's shapes, over the cage's lines. */
import { clamp } from '../../engine/shape.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { INK, inksOn } from '../../renderer/raster/inks.js';
import type { Shot } from '../../renderer/frame.js';
import { floorLevel, frameCube } from '../../renderer/framing.js';
import { drawCage } from '../../renderer/lit/cage.js';
import { Eye, type Placing } from '../../renderer/lit/eye.js';
import { sideLightsOf, wiresOf } from '../../renderer/shapes/ghost.js';
import type { Model } from '../messages.js';
import { byId, cssColour, penFor, resize } from '../ui/dom.js';
import { Painter } from './painter.js';

/** The glow is a small copy of the shapes, which the style sheet blurs. */
const GLOW_SIDE = 96;
/** The least and the most rays across a cell of a volume. It gets fewer while a frame takes longer than this. */
const RAYS = [3, 18] as const;
const SLOW_MS = 60;
/** After a lost context, a model that is too large or any other failure, the worker draws for this long. */
const RETRY_MS = 10_000;

export class StandIn {
  /** Whether WebGL2 is there, as far as is known. It is not started until something moves. */
  isAble = 'WebGL2RenderingContext' in window;
  /** The `cellsId` of the model that it holds. */
  id?: number;
  /** Hears that it can no longer draw. */
  onLoss?: () => void;
  private readonly canvas = byId<HTMLCanvasElement>('model');
  private painter?: Painter;
  private rays = 6;

  constructor() {
    this.canvas.addEventListener('webglcontextlost', (event) => {
      // This asks the browser to give the context back when it can.
      event.preventDefault();
      this.giveUp();
    });
  }

  hold(model: Model, id: number): void {
    try {
      this.painter ??= new Painter(this.canvas.getContext('webgl2') as WebGL2RenderingContext);
      this.painter.hold(model);
      this.id = id;
    } catch {
      this.giveUp();
    }
  }

  /** Says whether it could. */
  draw(shot: Shot): boolean {
    const { canvas, painter } = this;
    const { look, layout, lighting } = shot;
    if (!painter) return false;
    const placings = layout.panels.map((panel): Placing => {
      const framing = frameCube(shot, panel, panel.area);
      const eye = new Eye(framing, shot.camera);
      const level = floorLevel(shot, panel, framing);
      const whole = { x: 0, y: 0, width: look.width, height: look.height };
      return {
        eye,
        clip: layout.panels.length > 1 ? panel.area : whole,
        level: look.floor && eye.position[2] > level ? level : undefined,
      };
    });
    const coarse = look.isVolume ? Math.ceil(placings[0].eye.framing.scale / this.rays) : 1;
    resize(canvas, Math.round(look.width / coarse), Math.round(look.height / coarse));
    try {
      painter.draw(shot, placings);
    } catch {
      this.giveUp();
      return false;
    }
    if (look.isVolume) this.pace();
    drawLines(shot, placings);
    const glow = byId<HTMLCanvasElement>('halo');
    glow.hidden = lighting.glow === 0;
    glow.style.opacity = String(0.8 * lighting.glow ** 0.6);
    if (!glow.hidden)
      penFor(glow, GLOW_SIDE, GLOW_SIDE).drawImage(canvas, 0, 0, GLOW_SIDE, GLOW_SIDE);
    return true;
  }

  /** WebGL draws in its own time, which shows only in how late the frame after next is. */
  private pace(): void {
    const began = Date.now();
    const adjust = (): void => {
      const frame = (Date.now() - began) / 2;
      const gain = frame > SLOW_MS ? 0.7 : frame < SLOW_MS / 2 ? 1.2 : 1;
      this.rays = clamp(this.rays * gain, ...RAYS);
    };
    requestAnimationFrame(() => requestAnimationFrame(adjust));
  }

  private giveUp(): void {
    this.isAble = false;
    this.painter = this.id = undefined;
    setTimeout(() => (this.isAble = true), RETRY_MS);
    this.onLoss?.();
  }
}

function drawLines(shot: Shot, placings: readonly Placing[]): void {
  const { look, layout, view } = shot;
  const pen = penFor(byId('lines'), look.width, look.height);
  const side = Math.min(look.width, look.height);
  const stroke = (from: Xy, to: Xy): void => {
    pen.beginPath();
    pen.moveTo(...from);
    pen.lineTo(...to);
    pen.stroke();
  };
  const drawLine = (from: Xy, to: Xy, [first, last]: Xy): void => {
    pen.globalAlpha = (first + last) / 2;
    if (pen.globalAlpha > 0) stroke(from, to);
  };
  pen.strokeStyle = cssColour(inksOn(look.scheme.background)[INK.text]);
  pen.lineWidth = Math.max(1, side / 900);
  placings.forEach((placing, i) => {
    const { x, y, width, height } = placing.clip;
    pen.save();
    pen.beginPath();
    pen.rect(x, y, width, height);
    pen.clip();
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
