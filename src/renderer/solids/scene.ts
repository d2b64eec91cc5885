/** Draws cells that are off the grid: as beads, boxes or a smooth skin, with their ghost and their shadow. */
import { clamp, dot } from '../../engine/shape.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Rect } from '../raster/draw.js';
import { borrowing } from '../../slicer/scratch.js';
import type { Slice } from '../../slicer/slice.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { each, type Kernel } from '../../engine/wasm/kernel.js';
import type { Frame } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { Eye, type Placing } from '../lit/eye.js';
import type { FloorShadow } from '../lit/floor.js';
import type { Look } from '../look.js';
import { type Shapes, shapesOf } from '../shapes/shapes.js';
import { type Sides, sidesOf, wiresOf } from '../shapes/veils.js';
import { Beads } from './beads.js';
import { Boxes } from './boxes.js';
import { DepthCanvas } from './depth-canvas.js';
import { SolidFloor } from './floor.js';
import { SolidLight } from './light.js';
import { Shade } from './shade.js';
import { Skin } from './skin.js';
import type { Solid } from './solid.js';
import { tintedGhost, tintedWires, Veil } from './veil.js';

const SOLIDS = { cubes: Boxes, beads: Beads, smooth: Skin };
/** A kernel is made faster only between calls, so it draws this many shapes at a time. */
const BATCH = 1024;

export class SolidScene {
  readonly canvas: DepthCanvas;
  /** Where the last picture that was drawn has a veil, in the canvas's marks. */
  veiled?: Rect;
  private readonly sun: DepthCanvas;
  private readonly solid: Solid;
  private readonly veil: Veil;
  private readonly shade: Shade;
  private readonly light: SolidLight;
  private readonly floor: SolidFloor;
  private readonly sides: Sides;
  private readonly kernels: Exports;

  constructor(
    look: Look,
    private readonly colours: Colours,
    private readonly target: CoverageCanvas,
  ) {
    const { space, width, height } = target;
    const tiles = look.axes.length > 3 ? 3 : 1;
    const side = clamp(Math.round(Math.min(width, height) / 2 / tiles), 96, 1536);
    const canvas = (this.canvas = new DepthCanvas(space, width, height));
    const sun = (this.sun = new DepthCanvas(space, side, side));
    const solid = (this.solid = new SOLIDS[look.surface](space));
    const veil = (this.veil = new Veil(space));
    this.shade = new Shade(space, sun, canvas, solid.isSeamless ? 2.6 : 1.2);
    this.light = new SolidLight(target, canvas, solid, this.shade, colours.background);
    this.floor = new SolidFloor(space, sun);
    this.sides = sidesOf(look.scheme);
    const forEach = (write: (index: Local) => void): Kernel => ({
      params: [I32, I32],
      write: (from, to) => each(from, to, 1, write),
    });
    this.kernels = space.compile({
      placeSun: forEach((i) => solid.place(sun, i)),
      drawSun: forEach((i) => solid.draw(sun, i)),
      placeSolid: forEach((i) => solid.place(canvas, i)),
      drawSolid: forEach((i) => solid.draw(canvas, i)),
      placeVeil: forEach((i) => veil.place(canvas, i)),
      drawVeil: forEach((i) => veil.draw(canvas, i)),
      shade: this.shade.kernel,
      light: this.light.kernel,
    });
  }

  draw(frame: Frame, panel: Panel, slice: Slice, placing: Placing): FloorShadow | undefined {
    const { space } = this.target;
    const { eye, level } = placing;
    const { target, reach, scale } = eye.framing;
    const away = eye.towards.map((rate) => -rate / (2 * reach));
    const detail = { scale, depths: [...away, 0.5 - dot(away, target)] };
    const sunEye = this.sunEye(frame, eye);
    borrowing(() => {
      const shapes = shapesOf(frame, panel, slice, this.colours, detail);
      space.briefly(() => this.drawSolid(frame, shapes, placing, sunEye));
      space.briefly(() => this.drawVeil(frame, shapes, placing));
    });
    return level === undefined ? undefined : this.floor.shadowOf(sunEye, this.shade, level);
  }

  private drawSolid(frame: Frame, shapes: Shapes, { eye, clip }: Placing, sunEye: Eye): void {
    const { canvas, sun } = this;
    const counts = this.solid.load(shapes);
    sun.start(sunEye, { x: 0, y: 0, width: sun.width, height: sun.height });
    this.run('Sun', counts);
    canvas.start(eye, clip);
    this.run('Solid', counts);
    this.shade.measure(shapes.spots, eye.framing);
    this.light.aim(eye, frame.lighting.sun);
    const { x, y, width, height } = canvas.drawn;
    for (let row = y; row < y + height; row++) this.kernels.light(row, x, x + width);
  }

  private drawVeil(frame: Frame, { ghost }: Shapes, { eye, clip }: Placing): void {
    const { canvas, sides } = this;
    const half = Math.max(1.1, Math.min(canvas.width, canvas.height) / 450);
    const isCaged = frame.look.cage && frame.view.whole !== undefined;
    const tinted = ghost
      ? tintedGhost(ghost, eye, sides, frame)
      : isCaged && tintedWires(wiresOf(frame, sides), eye, half);
    if (!tinted) return;
    canvas.fill(canvas.marks, 0, clip);
    this.run('Veil', this.veil.load(tinted));
    this.veiled = canvas.drawn;
  }

  private run(name: 'Sun' | 'Solid' | 'Veil', counts: readonly number[]): void {
    ['place', 'draw'].forEach((step, i) => {
      for (let from = 0; from < counts[i]; from += BATCH)
        this.kernels[step + name](from, Math.min(counts[i], from + BATCH));
    });
  }

  /** The sun looks at the same ball as the camera, from very far off. */
  private sunEye({ lighting: { sun } }: Frame, { framing }: Eye): Eye {
    const middle = this.sun.width / 2;
    const scale = middle / (1.12 * framing.reach + 1);
    const angles = {
      yaw: (Math.atan2(sun[0], sun[1]) * 180) / Math.PI,
      pitch: (Math.asin(sun[2]) * 180) / Math.PI,
    };
    return new Eye({ ...framing, centre: [middle, middle], scale, perspective: 0 }, angles);
  }
}
