/** The shadow that a solid casts on the floor: the sun's, softer the farther it has fallen, and the sky's. */
import { range } from '../../engine/shape.js';
import type { Xy } from '../raster/draw.js';
import { type Exports, I32 } from '../../engine/wasm/assembler.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  bump,
  each,
  emit,
  integer,
  type Kernel,
  onlyIf,
  vector,
} from '../../engine/wasm/kernel.js';
import { floats, int, ints, load, loadSplat, storeLane } from '../../engine/wasm/operators.js';
import { forEachRow, type Table, type Workspace } from '../../engine/wasm/workspace.js';
import type { Eye } from '../lit/eye.js';
import type { FloorShadow } from '../lit/floor.js';
import { type DepthCanvas, FAR, total } from './depth-canvas.js';
import { type Shade, SIDE } from './shade.js';

/** The sun's picture is reduced to this many texels a side, with this margin round it. */
const TEXELS = 96;
const MARGIN = 20;
const WIDE = TEXELS + 2 * MARGIN;
/** Each texel is sampled this many times each way. */
const SAMPLES = 2;
/** Shadows are sorted by the height that they fall from, into this many degrees of blur. */
const BANDS = 3;
const SUN_SHARE = 0.52;
const SKY_SHARE = 0.5;

const { add, sub, mul, max, abs, less, clamp, fromInts } = floats;

/** Finds the shadows of what the sun's canvas holds. */
export class SolidFloor {
  /** A sample's band is its depth times `byDepth`, plus its row times `byRow`, plus `first`. */
  private readonly settings: Table<'first' | 'byRow' | 'byDepth'>;
  /** The addresses of the offset in a row of each column of samples, and of a grid for each band. */
  private readonly columns: number;
  private readonly bands: number;
  private readonly compiled: Exports;

  constructor(
    private readonly space: Workspace,
    private readonly canvas: DepthCanvas,
  ) {
    this.settings = space.table(['first', 'byRow', 'byDepth']);
    this.columns = space.copy(
      Int32Array.from(range(SAMPLES * TEXELS), (i) => 16 * this.pixelOf(i)),
    );
    this.bands = space.reserve(4 * BANDS * WIDE * WIDE);
    this.compiled = space.compile({ sort: this.sort });
  }

  /** `eye` is the sun's. */
  shadowOf(eye: Eye, shade: Shade, level: number): FloorShadow {
    const { space, canvas } = this;
    const { target, reach, scale } = eye.framing;
    const perHeight = (BANDS - 1) / (1.6 * reach);
    const byRow = (perHeight * eye.down[2]) / scale;
    const first = perHeight * (target[2] - level) - (byRow * canvas.width) / 2;
    this.settings.set({ first, byRow, byDepth: perHeight * eye.towards[2] });
    const bands = space.floats
      .subarray(this.bands / 4, this.bands / 4 + BANDS * WIDE * WIDE)
      .fill(0);
    forEachRow(SAMPLES * TEXELS, (row) => {
      const texel = (MARGIN + Math.floor(row / SAMPLES)) * WIDE + MARGIN;
      this.compiled.sort(this.pixelOf(row), this.bands + 4 * texel);
    });
    const fromSun = new Float32Array(WIDE * WIDE);
    // What has fallen farthest goes through every blur, and what is nearest through only the finest.
    for (const band of range(BANDS).reverse()) {
      addTo(fromSun, bands, band * fromSun.length);
      blur(fromSun, [band + 1, (band + 1) * WIDE]);
    }
    const { fullness, density, corner } = shade;
    const columns = new Float32Array(SIDE * SIDE);
    forEachRow(SIDE, (layer) => addTo(columns, fullness, layer * columns.length));
    const fromSky = columns.map((full) => 1 - 1 / (1 + 0.5 * full));
    blur(fromSky, [1, SIDE, 1, SIDE, 1, SIDE]);
    const shrink = TEXELS / canvas.width;
    const origin = eye.project([0, 0, level]) as Xy;
    const steps = [eye.right, eye.down].map((way) =>
      range(2).map((axis) => way[axis] * eye.framing.scale * shrink),
    );
    const places = Float64Array.from([
      ...range(2).flatMap((i) => [MARGIN - 0.5 + origin[i] * shrink, ...steps[i]]),
      ...[-density * corner[0], -density * corner[1], density],
    ]);
    return new SolidShadow(fromSun, fromSky, places);
  }

  private pixelOf(sample: number): number {
    return Math.floor(((sample + 0.5) * this.canvas.width) / (SAMPLES * TEXELS));
  }

  /** Adds a row of the canvas to a row of texels in each band, by how much of it is at that band's height. */
  private readonly sort: Kernel = {
    params: [I32, I32],
    write: (y, texel) => {
      const { first, byRow, byDepth } = this.settings.get();
      const row = integer(int.mul(y, 16 * this.canvas.width));
      const base = vector(add(first, mul(byRow, fromInts(ints.splat(y)))));
      each(0, 4 * SAMPLES * TEXELS, 4 * SAMPLES, (column) => {
        const depths = range(SAMPLES).map((i) =>
          vector(load(int.add(row, int.load(column, this.columns + 4 * i)), this.canvas.depths)),
        );
        onlyIf(ints.any(less(FAR / 2, max(...depths))), () => {
          const places = depths.map((depth) =>
            vector(clamp(add(base, mul(depth, byDepth)), 0, BANDS - 1)),
          );
          for (const band of range(BANDS)) {
            const shares = places.map((place, i) =>
              ints.and(less(FAR / 2, depths[i]), max(0, sub(1, abs(sub(place, band))))),
            );
            const grid = 4 * band * WIDE * WIDE;
            const share = mul(total(add(...shares)), 1 / (4 * SAMPLES * SAMPLES));
            emit(storeLane(texel, grid, add(loadSplat(texel, grid), share)));
          }
        });
        bump(texel, 4);
      });
    },
  };
}

function addTo(sums: Float32Array, values: Float32Array, first: number): void {
  for (let i = 0; i < sums.length; i++) sums[i] += values[first + i];
}

class SolidShadow implements FloorShadow {
  /** `places` has, for each of the two grids' two axes, where the floor's origin lies and its steps along x and y. */
  constructor(
    private readonly fromSun: Float32Array,
    private readonly fromSky: Float32Array,
    private readonly places: Float64Array,
  ) {}

  at(x: number, y: number): number {
    const { places: p } = this;
    const sun = bilinear(
      this.fromSun,
      WIDE,
      p[0] + p[1] * x + p[2] * y,
      p[3] + p[4] * x + p[5] * y,
    );
    const sky = bilinear(this.fromSky, SIDE, p[6] + p[8] * x, p[7] + p[8] * y);
    return 1 - (1 - SUN_SHARE * sun) * (1 - SKY_SHARE * sky);
  }
}

/** A square grid's value between its points. It dies away at the edges. */
function bilinear(grid: Float32Array, side: number, u: number, v: number): number {
  if (!(u > 0 && v > 0 && u < side - 1 && v < side - 1)) return 0;
  const i = (v | 0) * side + (u | 0);
  const near = grid[i] + (u - (u | 0)) * (grid[i + 1] - grid[i]);
  const far = grid[i + side] + (u - (u | 0)) * (grid[i + side + 1] - grid[i + side]);
  const value = near + (v - (v | 0)) * (far - near);
  if (u > 4 && v > 4 && u < side - 5 && v < side - 5) return value;
  return (value * Math.min(u, v, side - 1 - u, side - 1 - v)) / 4;
}
