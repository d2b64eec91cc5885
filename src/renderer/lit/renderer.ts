/** Draws slices in true colour, under a sun and a sky. `docs/how-it-works.md` has the method. */
import { volume } from '../../engine/shape.js';
import type { Rgb } from '../raster/colour.js';
import { CoverageCanvas } from '../raster/quads.js';
import type { IndexedImage, Rect, Xy } from '../raster/draw.js';
import type { Picture } from '../raster/image.js';
import { INK, INK_STRENGTHS, inksOn } from '../raster/inks.js';
import { emptySlice, type Slice } from '../../slicer/slice.js';
import { annotate, numberCubes } from '../annotate.js';
import { type Frame, type Renderer, stanceOf } from '../frame.js';
import { hasPool, type Look, type PanelKind } from '../look.js';
import { floorLevel, frameCube, type Framing, placeGrid } from '../framing.js';
import { huesOf } from '../hues.js';
import { cubesIn, type Panel } from '../layout.js';
import { SolidScene } from '../solids/scene.js';
import { VolumeScene } from '../volume/scene.js';
import { Air } from './air.js';
import { Backdrop } from './backdrop.js';
import { drawCage } from './cage.js';
import { Colours } from './colours.js';
import { Compositor } from './composite.js';
import { Eye } from './eye.js';
import { drawTiles } from './squares.js';
import { Voxels } from './voxels.js';

export class LitRenderer implements Renderer {
  private readonly canvas: CoverageCanvas;
  private readonly backdrop: Backdrop;
  private readonly colours: Colours;
  private readonly compositor: Compositor;
  private voxels?: Voxels;
  /** The inks, and then the legend's colours. */
  private readonly inks: Rgb[];
  private shapes?: SolidScene;
  private volumes?: VolumeScene;
  private air?: Air;
  private text?: IndexedImage;
  /** Fitting a hull takes a while, so each panel's is kept for as long as it holds. */
  private framings = { id: '', byPanel: new Map<PanelKind, Framing>() };

  constructor(private readonly look: Look) {
    const { width, height, scheme, transparent } = look;
    this.canvas = new CoverageCanvas(width, height);
    this.backdrop = new Backdrop(width, height, scheme, hasPool(look));
    this.colours = new Colours(look);
    this.inks = [...inksOn(scheme.background), ...huesOf(look).map(({ colour }) => colour)];
    this.compositor = new Compositor(this.canvas, this.backdrop, this.inks[INK.text], transparent);
  }

  render(frame: Frame): Picture {
    const { canvas, backdrop } = this;
    const { layout } = frame;
    canvas.clear();
    backdrop.clear();
    if (this.shapes) this.shapes.layered = undefined;
    // The slice is drawn last, since its transparent layer stays in the scene's canvas until the picture is composited.
    const isSlice = ({ kind }: Panel): number => Number(kind === 'slice');
    for (const panel of layout.panels.toSorted((a, b) => isSlice(a) - isSlice(b))) {
      const slice = frame.slices[layout.panels.indexOf(panel)];
      if (panel.axes.length > 2) this.drawCubes(frame, panel, slice);
      else this.drawGrid(frame, panel, slice);
    }
    const text =
      this.look.label || layout.panels[0].axes.length > 3 ? this.write(frame) : undefined;
    const { glow } = frame.lighting;
    const layered = this.shapes?.layered;
    if (glow > 0 || layered)
      (this.air ??= new Air(canvas, this.look.transparent)).add(
        glow,
        this.shapes?.canvas.marks,
        layered,
      );
    const image = this.compositor.composite();
    for (let i = 0; text && i < text.length; i++) {
      if (text[i] === 0) continue;
      image.rgb.set(this.inks[text[i]], 3 * i);
      if (image.alpha) image.alpha[i] = 255;
    }
    return { image: () => image };
  }

  /** The scene that draws a slice, unless that is plain cubes on a grid. */
  private shapesFor(slice: Slice): SolidScene | VolumeScene | undefined {
    if (this.look.isVolume) return (this.volumes ??= new VolumeScene(this.colours, this.canvas));
    if (slice.kind === 'voxels' && this.look.surface === 'cubes') return undefined;
    return (this.shapes ??= new SolidScene(this.colours, this.canvas));
  }

  /** Shapes stand on a flat grid, and are seen from straight above. */
  private drawGrid(frame: Frame, panel: Panel, slice: Slice): void {
    const shapes = this.shapesFor(slice);
    const { area } = panel;
    if (shapes) {
      const { left, top, pitch } = placeGrid(frame, panel);
      const centre: Xy = [area.x + area.width / 2, area.y + area.height / 2];
      const target = [(centre[0] - left) / pitch, (centre[1] - top) / pitch, 0.5];
      const reach = Math.hypot(area.width, area.height) / (2 * pitch);
      const framing = { target, centre, scale: pitch, perspective: 0, reach, bottom: 0 };
      const eye = new Eye(framing, { yaw: 0, pitch: 90 });
      const isAlone = frame.layout.panels.length === 1 && !this.look.label && !this.look.cage;
      const { width, height } = this.look;
      shapes.draw(frame, panel, slice, {
        eye,
        clip: isAlone ? { x: 0, y: 0, width, height } : area,
      });
    }
    this.canvas.clipTo(area);
    if (!frame.view.whole && !this.look.isVolume)
      drawTiles(
        this.canvas,
        this.colours,
        frame,
        panel,
        shapes || slice.kind !== 'voxels' ? emptySlice([0, 0]) : slice,
      );
  }

  private drawCubes(frame: Frame, panel: Panel, slice: Slice): void {
    const { backdrop, look } = this;
    const { camera, layout } = frame;
    const areas = cubesIn(panel).map(({ cube }) => cube);
    const framing = this.framingOf(frame, panel, areas[0]);
    const alone = areas.length === 1 && layout.panels.length === 1;
    const whole = {
      x: 0,
      y: 0,
      width: look.width,
      height: look.label ? layout.caption.y : look.height,
    };
    const level = floorLevel(frame, panel, framing);
    const shape = slice.shape.slice(0, 3);
    areas.forEach((area, i) => {
      const centre: Xy = [
        framing.centre[0] + area.x - areas[0].x,
        framing.centre[1] + area.y - areas[0].y,
      ];
      const eye = new Eye({ ...framing, centre }, camera);
      const cube = {
        ...slice,
        shape,
        voxels: slice.voxels.subarray(i * volume(shape), (i + 1) * volume(shape)),
      };
      const clip = alone ? whole : area;
      const placing = {
        eye,
        clip,
        level: look.floor && eye.position[2] > level ? level : undefined,
      };
      const shapes = this.shapesFor(slice);
      const shadow = shapes
        ? shapes.draw(frame, panel, cube, placing)
        : (this.voxels ??= new Voxels(this.canvas, this.colours)).draw(
            { ...cube, kind: 'voxels' },
            panel.resolution[2],
            frame.lighting.sun,
            placing,
          );
      const fades = !alone || look.transparent || look.label !== undefined;
      if (shadow) backdrop.castShadow(shadow, level, eye, clip, fades);
      drawCage(backdrop, frame, panel, placing);
    });
  }

  private framingOf(frame: Frame, panel: Panel, area: Rect): Framing {
    const { camera } = frame;
    const id = stanceOf(camera.turning ? { ...frame, camera: { ...camera, yaw: 0 } } : frame);
    if (this.framings.id !== id) this.framings = { id, byPanel: new Map() };
    const framing = this.framings.byPanel.get(panel.kind) ?? frameCube(frame, panel, area);
    this.framings.byPanel.set(panel.kind, framing);
    return framing;
  }

  /** Gives the ink of each pixel that has text on it. */
  private write(frame: Frame): Uint8Array {
    const { width, height } = this.look;
    const image = (this.text ??= {
      width,
      height,
      pixels: new Uint8Array(width * height),
      palette: new Uint8Array(),
    });
    image.pixels.fill(0);
    const line = (from: Xy, to: Xy): void =>
      this.backdrop.drawLine(from, to, [0.7, 0.7], { x: 0, y: 0, width, height });
    annotate({ image, smoothing: 1, swatchOf: (hue) => INK_STRENGTHS.length + hue, line }, frame);
    for (const panel of frame.layout.panels) numberCubes(image, 1, frame, panel);
    return image.pixels;
  }
}
