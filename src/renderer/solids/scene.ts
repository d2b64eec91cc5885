/** Draws cells that are off the grid: as beads, boxes or a smooth skin, with their ghost and their shadow. */
import { clamp, type Point, type Shape, volume } from '../../engine/shape.js';
import type { Workspace } from '../../engine/wasm/dialect.js';
import { emptySlice, FULL, type Slice, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import type { Look } from '../look.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { Eye, type Placing } from '../lit/eye.js';
import { type Caster, Floor, type FloorShadow } from '../lit/floor.js';
import { GLOSS } from '../lit/lights.js';
import type { CoverageCanvas } from '../raster/quads.js';
import type { Rect } from '../raster/draw.js';
import { depthsIn, type Shapes, shapesOf, type Spots } from '../shapes/shapes.js';
import { Voxels } from '../lit/voxels.js';
import { Beads } from './beads.js';
import { Boxes } from './boxes.js';
import { Culler } from './culler.js';
import { DepthCanvas } from './depth-canvas.js';
import { TransparentLayer } from './layer.js';
import { SolidLight } from './light.js';
import { Shade } from './shade.js';
import { Skin } from './skin.js';
import type { Solid } from './solid.js';
import { borrowing } from '../../slicer/scratch.js';

const SOLIDS = { cubes: Boxes, beads: Beads, smooth: Skin };
/** With fewer pixels to a cell than these, a highlight or a bevel is too small to be lit at every other pixel. */
const BLENDED_FROM = { cubes: 12, beads: 32, smooth: 12 };

/** Cubes are drawn from a grid if that has at most this many places. */
const MAX_GRID = 2 ** 22;

export class SolidScene {
  readonly canvas: DepthCanvas;
  /** Where the last picture that was drawn has a transparent layer, in the canvas's marks. */
  layered?: Rect;
  private solids?: Solids;
  private voxels?: Voxels;
  private layer?: TransparentLayer;

  constructor(
    private readonly colours: Colours,
    private readonly target: CoverageCanvas,
  ) {
    this.canvas = new DepthCanvas(target.space, target.width, target.height, true);
  }

  draw(frame: Frame, panel: Panel, slice: Slice, placing: Placing): FloorShadow | undefined {
    return borrowing(() => this.drawShapes(frame, panel, slice, placing));
  }

  private drawShapes(
    frame: Frame,
    panel: Panel,
    slice: Slice,
    placing: Placing,
  ): FloorShadow | undefined {
    const { canvas, colours, target } = this;
    const { eye, clip } = placing;
    const detail = { scale: eye.framing.scale, depths: depthsIn(eye.framing, eye.towards) };
    const shapes = shapesOf(frame, panel, slice, colours, detail);
    const grid = shapes.boxes && gridOf(shapes.spots, panel.sides);
    canvas.start(eye, clip);
    let shadow: FloorShadow | undefined;
    if (grid) {
      this.voxels ??= new Voxels(target, colours, (middle) => canvas.coverer(middle));
      shadow = this.voxels.draw(grid, grid.shape[2], frame.lighting.sun, placing);
    } else {
      this.solids ??= new Solids(frame.look, colours, target, canvas);
      shadow = this.solids.draw(shapes, frame.lighting.sun, placing);
    }
    if (shapes.ghost || (frame.look.cage && frame.view.whole !== undefined)) {
      this.layer ??= new TransparentLayer(target.space, canvas);
      this.layer.add(frame, shapes.ghost, placing);
      this.layered = canvas.drawn;
    }
    return shadow;
  }
}

/** Spots as voxels, if they are on a grid, since those are drawn in a third of the time. The widest on a place shows. */
function gridOf(
  { count, isOnGrid, places, widths, voxels }: Spots,
  shape: Shape,
): VoxelSlice | undefined {
  if (!isOnGrid || shape.length !== 3 || volume(shape) > MAX_GRID) return undefined;
  const grid = emptySlice(shape);
  for (let i = 0; i < count; i++) {
    let at = 0;
    for (let axis = 2; axis >= 0; axis--) {
      const x = Math.floor(places[3 * i + axis]);
      at = x >= 0 && x < shape[axis] ? at * shape[axis] + x : NaN;
    }
    const size = Math.round(FULL * widths[i]);
    if (at >= 0 && size > (grid.voxels[at] & FULL)) grid.voxels[at] = (voxels[i] & ~FULL) | size;
  }
  return grid;
}

/** Draws shapes on a canvas, and again as the sun sees them, and then lights them. */
class Solids {
  private readonly space: Workspace;
  private readonly sun: DepthCanvas;
  private readonly solid: Solid;
  private readonly cullers: Culler[];
  private readonly shade: Shade;
  private readonly light: SolidLight;
  private readonly floor: Floor;

  constructor(look: Look, colours: Colours, target: CoverageCanvas, canvas: DepthCanvas) {
    const { space, width, height } = target;
    const tiles = look.axes.length > 3 ? 3 : 1;
    const side = clamp(Math.round(Math.min(width, height) / 3 / tiles), 96, 1536);
    const sun = (this.sun = new DepthCanvas(space, side, side, false));
    const solid: Solid = (this.solid = new SOLIDS[look.surface](space));
    this.space = space;
    this.cullers = [
      new Culler(space, sun, solid.caster ?? solid),
      new Culler(space, canvas, solid),
    ];
    this.shade = new Shade(space, sun, canvas, solid.isSeamless ? 2.6 : 1.6);
    const style = {
      air: colours.background,
      gloss: GLOSS[look.surface],
      blendedFrom: BLENDED_FROM[look.surface],
    };
    this.light = new SolidLight(target, canvas, solid, this.shade, style);
    this.floor = new Floor(space);
  }

  draw(shapes: Shapes, toSun: Point, { eye, level }: Placing): FloorShadow | undefined {
    const { sun, solid } = this;
    const sunEye = this.sunEye(toSun, eye);
    this.space.briefly(() => {
      const counts = solid.load(shapes);
      sun.start(sunEye, { x: 0, y: 0, width: sun.width, height: sun.height });
      this.cullers[0].draw(solid.caster ? [0, counts[0]] : counts);
      this.cullers[1].draw(counts);
      this.shade.measure(shapes.spots, eye.framing);
      this.light.draw(eye, toSun);
    });
    return level === undefined ? undefined : this.floor.shadowOf(this.casterOf(sunEye), level);
  }

  /** The sun looks at the same ball as the camera, from very far off. */
  private sunEye(sun: Point, { framing }: Eye): Eye {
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
      body: this.shade,
    };
  }
}
