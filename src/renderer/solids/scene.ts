/** Draws cells that are off the grid: as beads, boxes or a smooth skin, with their ghost and their shadow. */
import { clamp, type Point } from '../../engine/shape.js';
import { borrowing } from '../../slicer/scratch.js';
import type { Slice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import type { Look } from '../look.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { Eye, type Placing } from '../lit/eye.js';
import { type Caster, Floor, type FloorShadow } from '../lit/floor.js';
import { GLOSS } from '../lit/lights.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Rect } from '../raster/draw.js';
import { type Shapes, shapesOf, depthsIn } from '../shapes/shapes.js';
import { Beads } from './beads.js';
import { Boxes } from './boxes.js';
import { Culler } from './culler.js';
import { DepthCanvas } from './depth-canvas.js';
import { TransparentLayer } from './layer.js';
import { SolidLight } from './light.js';
import { Shade } from './shade.js';
import { Skin } from './skin.js';
import type { Solid } from './solid.js';

const SOLIDS = { cubes: Boxes, beads: Beads, smooth: Skin };
/** With fewer pixels to a cell than these, a highlight or a bevel is too small to be lit at every other pixel. */
const BLENDED_FROM = { cubes: 12, beads: 32, smooth: 12 };

export class SolidScene {
  readonly canvas: DepthCanvas;
  /** Where the last picture that was drawn has a transparent layer, in the canvas's marks. */
  layered?: Rect;
  private readonly sun: DepthCanvas;
  private readonly solid: Solid;
  private readonly cullers: Culler[];
  private readonly shade: Shade;
  private readonly light: SolidLight;
  private layer?: TransparentLayer;
  private floor?: Floor;

  constructor(
    look: Look,
    private readonly colours: Colours,
    private readonly target: CoverageCanvas,
  ) {
    const { space, width, height } = target;
    const tiles = look.axes.length > 3 ? 3 : 1;
    const side = clamp(Math.round(Math.min(width, height) / 3 / tiles), 96, 1536);
    const canvas = (this.canvas = new DepthCanvas(space, width, height, true));
    const sun = (this.sun = new DepthCanvas(space, side, side, false));
    const solid: Solid = (this.solid = new SOLIDS[look.surface](space));
    this.cullers = [
      new Culler(space, sun, solid.caster ?? solid),
      new Culler(space, canvas, solid),
    ];
    this.shade = new Shade(space, sun, canvas, solid.isSeamless ? 2.6 : 1.2);
    const style = {
      air: colours.background,
      gloss: GLOSS[look.surface],
      blendedFrom: BLENDED_FROM[look.surface],
    };
    this.light = new SolidLight(target, canvas, solid, this.shade, style);
  }

  draw(frame: Frame, panel: Panel, slice: Slice, placing: Placing): FloorShadow | undefined {
    const { space } = this.target;
    const { eye, level } = placing;
    const { scale } = eye.framing;
    const detail = { scale, depths: depthsIn(eye.framing, eye.towards) };
    const sunEye = this.sunEye(frame, eye);
    borrowing(() => {
      const shapes = shapesOf(frame, panel, slice, this.colours, detail);
      space.briefly(() => this.drawSolid(frame, shapes, placing, sunEye));
      if (!shapes.ghost && !(frame.look.cage && frame.view.whole !== undefined)) return;
      this.layer ??= new TransparentLayer(space, this.canvas);
      this.layer.add(frame, shapes.ghost, placing);
      this.layered = this.canvas.drawn;
    });
    if (level === undefined) return undefined;
    return (this.floor ??= new Floor(space)).shadowOf(this.casterOf(sunEye), level);
  }

  private drawSolid(frame: Frame, shapes: Shapes, { eye, clip }: Placing, sunEye: Eye): void {
    const { canvas, sun } = this;
    const counts = this.solid.load(shapes);
    sun.start(sunEye, { x: 0, y: 0, width: sun.width, height: sun.height });
    canvas.start(eye, clip);
    this.cullers[0].draw(this.solid.caster ? [0, counts[0]] : counts);
    this.cullers[1].draw(counts);
    this.shade.measure(shapes.spots, eye.framing);
    this.light.draw(eye, frame.lighting.sun);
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

  private casterOf(sunEye: Eye): Caster {
    const { depths: address, width, height } = this.sun;
    const { framing, down, towards } = sunEye;
    const { target, reach, scale } = framing;
    const [low, high] = [-1, 1].map((way) => target.map((x) => x + (way * width) / (2 * scale)));
    const byRow = down[2] / scale;
    const heights = [towards[2], byRow, target[2] - (byRow * height) / 2];
    const rayThrough = (point: Point): Point => sunEye.project(point) as Point;
    return {
      box: { low, high: high.with(2, target[2] + 0.8 * reach) },
      sun: towards,
      map: { address, width, height, bytes: 16, density: scale, rayThrough, heights },
      above: (x, y) => this.shade.above(x, y),
    };
  }
}
