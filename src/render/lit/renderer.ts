/** Draws slices in true colour, under a sun and a sky. `docs/how-it-works.md` has the method. */
import { volume } from '../../engine/shape.js';
import type { Rgb } from '../../raster/colour.js';
import { CoverageCanvas } from '../../raster/coverage.js';
import type { IndexedImage, Rect, Xy } from '../../raster/draw.js';
import type { Image, Picture } from '../../raster/image.js';
import { INK, INK_STRENGTHS, inksOn } from '../../raster/inks.js';
import { evenSide } from '../../raster/surface.js';
import { toYuv } from '../../raster/yuv.js';
import type { Slice } from '../../slice/slice.js';
import { annotate, numberCubes } from '../annotate.js';
import { cageOf, frameCube, type Framing } from '../framing.js';
import { huesOf } from '../hues.js';
import { cubesIn, layoutFor, placeIn, type Layout, type Panel } from '../layout.js';
import { originOf, type FrameSpec, type RenderSettings, type Renderer } from '../renderer.js';
import { Backdrop } from './backdrop.js';
import { drawCage } from './cage.js';
import { Colours } from './colours.js';
import { develop } from './develop.js';
import { Eye } from './eye.js';
import { FaceShader } from './face-shader.js';
import { FloorShadow } from './floor.js';
import { drawTiles } from './squares.js';
import { drawVoxels } from './voxels.js';

export class LitRenderer implements Renderer {
  private readonly layout: Layout;
  private readonly canvas: CoverageCanvas;
  private readonly backdrop: Backdrop;
  private readonly colours: Colours;
  private readonly shader: FaceShader;
  private readonly image: Image;
  /** The inks, and then the legend's colours. */
  private readonly inks: Rgb[];
  private text?: IndexedImage;
  private video?: Uint8Array;
  /** Fitting a hull takes a while, so each panel's is kept for as long as it holds. */
  private framings = { key: '', byPanel: new Map<Panel, Framing>() };

  constructor(private readonly settings: RenderSettings) {
    const { width, height, scheme, transparent, angles } = settings;
    this.layout = layoutFor(settings);
    const solid = this.layout.panels.some(({ axes }) => axes.length > 2);
    this.canvas = new CoverageCanvas(width, height);
    this.backdrop = new Backdrop(width, height, scheme, solid && !transparent);
    this.colours = new Colours(settings);
    this.shader = new FaceShader(this.colours, angles);
    this.inks = [...inksOn(scheme.background), ...huesOf(settings).map(({ colour }) => colour)];
    this.image = {
      width,
      height,
      rgb: new Uint8Array(3 * width * height),
      alpha: transparent ? new Uint8Array(width * height) : undefined,
    };
  }

  render(frame: FrameSpec): Picture {
    const { canvas, backdrop, layout, image } = this;
    canvas.clear();
    backdrop.clear();
    layout.panels.forEach((panel, i) => {
      if (panel.axes.length > 2) return this.drawCubes(frame, panel, frame.slices[i]);
      canvas.clipTo(panel.area);
      drawTiles(canvas, this.colours, frame, panel, frame.slices[i]);
    });
    const text =
      this.settings.label || layout.panels[0].axes.length > 3 ? this.write(frame) : undefined;
    develop(canvas, backdrop, this.inks[INK.text], image);
    for (let i = 0; text && i < text.length; i++) {
      if (text[i] === 0) continue;
      image.rgb.set(this.inks[text[i]], 3 * i);
      if (image.alpha) image.alpha[i] = 255;
    }
    return {
      image: () => image,
      yuv: () =>
        toYuv(
          image,
          (this.video ??= new Uint8Array(1.5 * evenSide(image.width) * evenSide(image.height))),
        ),
    };
  }

  private drawCubes(frame: FrameSpec, panel: Panel, slice: Slice): void {
    const { canvas, backdrop, shader, settings } = this;
    const angles = { ...settings.angles, yaw: frame.yaw };
    const areas = cubesIn(panel).map(({ cube }) => cube);
    const framing = this.framingOf(frame, panel, areas[0]);
    const alone = areas.length === 1 && this.layout.panels.length === 1;
    const whole = {
      x: 0,
      y: 0,
      width: settings.width,
      height: settings.label ? this.layout.caption.y : settings.height,
    };
    const cage = cageOf(frame, panel);
    const level =
      cage && !frame.focus
        ? cage.low[2]
        : framing.bottom - (frame.focus ? 0 : 0.03 * framing.reach);
    const shape = slice.shape.slice(0, 3);
    const tall = panel.resolution[2];
    areas.forEach((area, i) => {
      const centre: Xy = [
        framing.centre[0] + area.x - areas[0].x,
        framing.centre[1] + area.y - areas[0].y,
      ];
      const eye = new Eye({ ...framing, centre }, angles);
      const cube = {
        ...slice,
        shape,
        voxels: slice.voxels.subarray(i * volume(shape), (i + 1) * volume(shape)),
      };
      const clip = alone ? whole : area;
      shader.prepare(cube, tall, eye);
      canvas.clipTo(clip);
      drawVoxels(canvas, shader, cube, eye);
      if (eye.position[2] > level)
        backdrop.castShadow(
          new FloorShadow(shader, shape, tall, level),
          level,
          eye,
          clip,
          !alone || settings.transparent || settings.label !== undefined,
        );
      if (settings.cage)
        drawCage(
          backdrop,
          eye,
          clip,
          level,
          placeIn(
            panel,
            originOf(frame),
            settings.size.map(() => 0),
          ),
          cage,
        );
    });
  }

  private framingOf(frame: FrameSpec, panel: Panel, area: Rect): Framing {
    const key = JSON.stringify([
      this.settings.angles.turning || frame.yaw,
      frame.focus,
      originOf(frame),
    ]);
    if (this.framings.key !== key) this.framings = { key, byPanel: new Map() };
    const framing = this.framings.byPanel.get(panel) ?? frameCube(frame, panel, area);
    this.framings.byPanel.set(panel, framing);
    return framing;
  }

  /** Gives the ink of each pixel that has text on it. */
  private write(frame: FrameSpec): Uint8Array {
    const { width, height } = this.settings;
    const image = (this.text ??= {
      width,
      height,
      pixels: new Uint8Array(width * height),
      palette: new Uint8Array(),
    });
    image.pixels.fill(0);
    const line = (from: Xy, to: Xy): void =>
      this.backdrop.drawLine(from, to, [0.7, 0.7], { x: 0, y: 0, width, height });
    annotate(
      { image, smoothing: 1, swatchOf: (hue) => INK_STRENGTHS.length + hue, line },
      frame,
      this.layout,
    );
    for (const panel of this.layout.panels) numberCubes(image, 1, frame, panel);
    return image.pixels;
  }
}
