/** Draws a slice as see-through matter: `surface=volume`. `docs/how-it-works.md` has the method. */
import { clamp, range } from '../../engine/shape.js';
import { each, type Exports, Floats, forEachRow, Int, kernel } from '../../engine/wasm/dialect.js';
import { borrowing } from '../../slicer/scratch.js';
import type { Slice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { cornersOf } from '../framing.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import type { Placing } from '../lit/eye.js';
import type { FloorShadow } from '../lit/floor.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import type { Rect } from '../raster/draw.js';
import { BEAM, Marcher, type RayImage } from './marcher.js';
import { type Matter, matterOf } from './matter.js';
import { shadowOf } from './shadow.js';
import { depthsIn } from '../shapes/shapes.js';

/**
 * The rays across a step of the grid: the least, the number past which they are about two pixels
 * apart, and the most. A smooth field has no finer detail, however large it is drawn.
 */
const RAYS = { least: 6, enough: 12, most: 26 };
/** A pixel is blended from the four nearest rays each way, so rays go this far past the pixels. */
const BORDER = 3;

export class VolumeScene {
  private readonly marcher: Marcher;
  private readonly compiled: Exports;

  constructor(
    private readonly colours: Colours,
    private readonly canvas: CoverageCanvas,
  ) {
    this.marcher = new Marcher(canvas.space, colours.hues);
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
      const spacing =
        pixels / clamp(pixels / 2.3, clamp(pixels, RAYS.least, RAYS.enough), RAYS.most);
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
    const across = space.copy(tapsOf(area.x - left, area.width, spacing));
    const down = space.copy(tapsOf(area.y - top, area.height, spacing));
    const row = space.reserve(rowBytes);
    forEachRow(area.height, (y) =>
      this.compiled.enlarge(
        address,
        rowBytes,
        row,
        down + 32 * y,
        across,
        (area.y + y) * width + area.x,
        area.width,
      ),
    );
  }

  private readonly enlarge = kernel(
    [Int, Int, Int, Int, Int, Int, Int],
    (rays, rowBytes, row, down, across, first, count) => {
      const { light, masks } = this.canvas.addresses;
      const blended = (taps: Int, start: Int, stride: Int): Floats => {
        const from = start.add(Floats.load(taps, 16).round().lane().mul(stride));
        const four = range(4).map((i) => Floats.load(from.add(stride.mul(i))));
        return Floats.dot(four, Floats.load(taps).lanes);
      };
      each(0, rowBytes, 16, (at) => blended(down, rays.add(at), rowBytes).store(row.add(at)));
      each(0, count, 1, (x) => {
        const pixel = blended(across.add(x.mul(32)), row, Int.of(16)).clamp(0, 1);
        pixel.store(first.add(x).mul(16), light);
        pixel.gt(1e-4).lane(3).store(first.add(x).mul(4), masks);
      });
    },
  );
}

/** For each pixel of a line that starts `offset` pixels into the rays: four Catmull-Rom weights, and then the first one's ray. */
function tapsOf(offset: number, pixels: number, spacing: number): Float32Array {
  const taps = new Float32Array(8 * pixels);
  for (let x = 0; x < pixels; x++) {
    const ray = (offset + x + 0.5) / spacing - 0.5;
    const t = ray % 1;
    const u = 1 - t;
    const weights = [
      (-t * u * u) / 2,
      1 - t * t * (2.5 - 1.5 * t),
      1 - u * u * (2.5 - 1.5 * u),
      (-u * t * t) / 2,
    ];
    taps.set([...weights, Math.floor(ray) - 1], 8 * x);
  }
  return taps;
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
