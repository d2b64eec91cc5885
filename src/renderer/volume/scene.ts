/** Draws a slice as see-through matter: `surface=volume`. `docs/how-it-works.md` has the method. */
import { clamp, forEachCell, type Point, range, volume } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import { each, type Exports, Floats, forEachRow, Int, kernel } from '../../engine/wasm/dialect.js';
import { borrowing } from '../../slicer/scratch.js';
import type { Slice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { cornersOf } from '../framing.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import type { Placing } from '../lit/eye.js';
import { type FloorShadow } from '../lit/floor.js';
import type { CoverageCanvas } from '../raster/quads.js';
import type { Rect } from '../raster/draw.js';
import { BEAM, Marcher, type RayImage } from './marcher.js';
import { type Matter, type MatterGrid, matterOf } from './matter.js';
import { depthsIn } from '../shapes/shapes.js';

/**
 * The rays across a step of the grid: the least, the number past which they are about two pixels
 * apart, and the most. A smooth field has no finer detail, however large it is drawn.
 */
const RAYS = { least: 6, enough: 12, most: 26 };
/** A grid of more live and dead cells than this may be a tangle of rims, in which half of the rays are not missed. */
const CROWD = 2 ** 17;
/** A pixel is blended from the four nearest rays each way, so rays go this far past the pixels. */
const BORDER = 3;
/** The four weights, as a polynomial in how far the pixel is past the second ray. */
const CATMULL_ROM = [
  [0, 1, 0, 0],
  [-0.5, 0, 0.5, 0],
  [1, -2.5, 2, -0.5],
  [-0.5, 1.5, -1.5, 0.5],
];

export class VolumeScene {
  private readonly marcher: Marcher;
  private readonly scaling;
  private readonly compiled: Exports;

  constructor(
    private readonly colours: Colours,
    private readonly canvas: CoverageCanvas,
  ) {
    this.marcher = new Marcher(canvas.space);
    this.scaling = canvas.space.table({
      firstRay: Floats,
      rate: Floats,
      rays: Int,
      rowBytes: Int,
      row: Int,
    });
    this.compiled = canvas.space.compile({ enlarge: this.enlarge });
  }

  draw(frame: Frame, panel: Panel, slice: Slice, placing: Placing): FloorShadow | undefined {
    const { eye, level } = placing;
    const { reach, scale } = eye.framing;
    const { space } = this.canvas;
    const { sun } = frame.lighting;
    const detail = { scale, depths: depthsIn(eye.framing, eye.towards) };
    let all: Matter[] = [];
    borrowing(() => (all = matterOf(frame, panel, slice, this.colours, detail)));
    const area = all.length > 0 && areaOf(all, placing);
    if (area) {
      const pixels = scale * all[0].grid.pitch[0];
      const isCrowd = frame.look.grid && !frame.look.isContinuous && volume(panel.sides) > CROWD;
      const finest = clamp(pixels, RAYS.least, RAYS.enough) / (isCrowd ? Math.SQRT2 : 1);
      const spacing = pixels / clamp(pixels / 2.3, finest, RAYS.most);
      // Rays keep their places about the camera's target, so that nothing shimmers as the area changes.
      const [left, top] = [area.x, area.y].map((x, i) => {
        const middle = eye.framing.centre[i];
        return middle + BEAM * spacing * Math.floor(((x - middle) / spacing - BORDER) / BEAM);
      });
      const [columns, rows] = [area.x + area.width - left, area.y + area.height - top].map((side) =>
        Math.ceil((side / spacing + BORDER) / BEAM),
      );
      space.briefly(() => {
        const address = space.zeros(16 * BEAM ** 2 * columns * rows);
        const image = { address, left, top, spacing, columns, rows };
        for (const matter of all) this.marcher.march(matter, eye, sun, image);
        this.lay(image, area);
      });
    }
    const body = all.findLast(({ glass }) => glass.flesh[0] > 0);
    return level === undefined || !body ? undefined : shadowOf(body.grid, sun, level, reach);
  }

  /** Resamples the rays to the canvas's pixels. */
  private lay({ address, left, top, spacing, columns }: RayImage, area: Rect): void {
    const { space, width } = this.canvas;
    const rowBytes = 16 * BEAM * columns;
    const row = space.reserve(rowBytes);
    const firstRay = [area.x - left, area.y - top].map((offset) => (offset + 0.5) / spacing - 0.5);
    this.scaling.set({ firstRay, rate: 1 / spacing, rays: address, rowBytes, row });
    forEachRow(area.height, (y) =>
      this.compiled.enlarge(y, (area.y + y) * width + area.x, area.width),
    );
  }

  /** Blends a row of rays from four, and then each of `count` pixels from four of those. */
  private readonly enlarge = kernel([Int, Int, Int], (y, first, count) => {
    const { light, masks } = this.canvas.addresses;
    const { firstRay, rate, rays, rowBytes, row } = this.scaling.row();
    const blender = (ray: Floats, stride: Int): ((start: Int) => Floats) => {
      const weights = ray
        .sub(ray.floor())
        .polynomial(CATMULL_ROM.map((terms) => Floats.of(...terms))).lanes;
      const offsets = range(4).map((i) =>
        ray
          .floor()
          .round()
          .lane()
          .add(i - 1)
          .mul(stride),
      );
      return (start) =>
        Floats.dot(
          offsets.map((offset) => Floats.load(start.add(offset))),
          weights,
        );
    };
    const down = blender(Floats.splat(y).mul(rate).add(firstRay.y), rowBytes);
    each(0, rowBytes, 16, (at) => down(rays.add(at)).store(row.add(at)));
    each(0, count, 1, (x) => {
      const across = blender(Floats.splat(x).mul(rate).add(firstRay.x), Int.of(16));
      const pixel = across(row).clamp(0, 1);
      pixel.store(first.add(x).mul(16), light);
      pixel.gt(1e-4).lane(3).store(first.add(x).mul(4), masks);
    });
  });
}

/** The pixels that the grids may cover. */
function areaOf(all: readonly Matter[], { eye, clip }: Placing): Rect | undefined {
  const corners = all.flatMap(({ grid: { corner, pitch, shape } }) => {
    const inset = (steps: (axis: number) => number): number[] =>
      corner.map((x, axis) => x + pitch[axis] * steps(axis));
    return cornersOf({ low: inset(() => 2), high: inset((axis) => shape[axis] - 3) });
  });
  const places = corners.map((point) => eye.project(point));
  if (!places.every((place) => place !== undefined)) return clip;
  const [xs, ys] = [0, 1].map((i) => places.map((place) => place[i]));
  const x = Math.max(clip.x, Math.floor(Math.min(...xs)));
  const y = Math.max(clip.y, Math.floor(Math.min(...ys)));
  const width = Math.min(clip.x + clip.width, Math.ceil(Math.max(...xs))) - x;
  const height = Math.min(clip.y + clip.height, Math.ceil(Math.max(...ys))) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The shadow is found on a square of this many texels, which is this many times the subject's reach. */
const TEXELS = 96;
const REACHES = 7;

/** The soft shadow of see-through matter: darker where the sun has come through more of it. */
function shadowOf(
  { corner, pitch, shape, matter }: MatterGrid,
  sun: Point,
  level: number,
  reach: number,
): FloorShadow {
  const density = TEXELS / (REACHES * reach);
  const fallen = (axis: number, x: number, z: number): number =>
    x - ((z - level) * sun[axis]) / sun[2];
  const middle = corner.map((x, axis) => x + (pitch[axis] * shape[axis]) / 2);
  const [left, top] = [0, 1].map(
    (axis) => Math.round(density * fallen(axis, middle[axis], middle[2])) - TEXELS / 2,
  );
  const depths = new Float32Array(TEXELS ** 2);
  const unit = (pitch[0] * pitch[1] * pitch[2] * density ** 2) / (0.12 * reach);
  let at = -1;
  forEachCell(shape, ([i, j, k]) => {
    const amount = unit * matter[(at += 4)];
    const z = corner[2] + k * pitch[2];
    const u = density * fallen(0, corner[0] + i * pitch[0], z) - left;
    const v = density * fallen(1, corner[1] + j * pitch[1], z) - top;
    if (amount === 0 || Math.min(u, v) < 0 || Math.max(u, v) >= TEXELS - 1) return;
    // It is shared among the four texels around it.
    for (let y = Math.floor(v); y < v + 1; y++)
      for (let x = Math.floor(u); x < u + 1; x++)
        depths[y * TEXELS + x] += amount * (1 - Math.abs(x - u)) * (1 - Math.abs(y - v));
  });
  blur(depths, [1, TEXELS, 1, TEXELS]);
  const shade = depths.map((depth) => (0.42 * depth) / (depth + 1));
  const [x, y] = [left, top].map((edge) => (edge - 0.5) / density);
  return { shade, width: TEXELS, height: TEXELS, density, left: x, top: y };
}
