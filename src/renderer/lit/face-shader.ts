/** The light that leaves a face: the sun, the sky and a lamp by the viewer, on the voxel's own colour. */
import { clamp as clampNumber, type Point, range } from '../../engine/shape.js';
import { MAX_STEPS } from '../raster/coverage-kernels.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import { FULL, RAMP_END, solid } from '../../slicer/slice.js';
import { I32, type Local, V128 } from '../../engine/wasm/assembler.js';
import { each, emit, integer, type Kernel, onlyIf, set, vector } from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  gather,
  int,
  ints,
  load,
  loadSplat,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import { type Table, whole } from '../../engine/wasm/workspace.js';
import type { Colours } from './colours.js';
import type { Eye } from './eye.js';
import { hazeIn, lampFor, SKY, SUN, toned } from './lights.js';
import { Occlusion } from './occlusion.js';
import { ShadowMap } from './shadow-map.js';
import { SIDES } from './sides.js';
import { sizesOf, type Volume } from './volume.js';

const SIDE = [
  // How squarely the sun and the lamp shine on it, and the sky's light with the lamp's.
  'facing',
  'lamp',
  'sky',
  // For each edge, the bytes to the voxel beyond it, and its gain in light if there is none.
  'besides',
  'rounded',
] as const;
/** The bytes of a float for each point of the finest lattice. */
const POINT_BYTES = 4 * (MAX_STEPS + 1) ** 2;

const { add, sub, mul, div, min, max, less, clamp, mix, fromInts, toInts } = floats;

export class FaceShader {
  readonly occlusion: Occlusion;
  readonly shadows: ShadowMap;
  private readonly sides: Table<(typeof SIDE)[number]>;
  /** `points` is the bytes of a float for each point of the lattice. A bevel fades in a layer thinner than `thin`. */
  private readonly settings: Table<'points' | 'bevel' | 'thin'>;
  /** For each hue, its light, and then the light that it gives as a share of that. */
  private readonly hues: number;
  /** For each point of the lattice: how far across and along the face it is, and its share of the sky and of the sun. */
  private readonly us: number;
  private readonly vs: number;
  private readonly opens: number;
  private readonly suns: number;

  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly volume: Volume,
    private readonly colours: Colours,
  ) {
    const { space } = canvas;
    this.occlusion = new Occlusion(space, volume);
    this.shadows = new ShadowMap(space, volume);
    this.sides = space.table(SIDE, SIDES.length);
    this.settings = space.table(['points', 'bevel', 'thin']);
    const hues = range(256).flatMap((hue) => [
      ...colours.hues.subarray(3 * hue, 3 * hue + 3),
      colours.glow(solid(hue)),
    ]);
    this.hues = space.copy(Float32Array.from(hues));
    [this.us, this.vs, this.opens, this.suns] = range(4).map(() => space.reserve(POINT_BYTES));
  }

  /** Finds the light in the volume, whose window is `tall` voxels high. */
  prepare(tall: number, eye: Eye, sun: Point): void {
    const { canvas, volume } = this;
    const { shape, bounds } = volume.slice;
    const { scale } = eye.framing;
    const steps = clampNumber(Math.round(scale / 6.5), 1, MAX_STEPS);
    const points = (steps + 1) ** 2;
    for (let i = 0; i < points + 3; i++) {
      const point = Math.min(i, points - 1);
      canvas.space.floats[this.us / 4 + i] = (point % (steps + 1)) / steps;
      canvas.space.floats[this.vs / 4 + i] = Math.floor(point / (steps + 1)) / steps;
    }
    // A bevel that would be thinner than a pixel is drawn that wide, and fainter.
    const width = Math.min(0.075 * scale, 0.4 * Math.sqrt(scale));
    canvas.shadeWith(steps, Math.max(1.2, width));
    const bevel = Math.min(1, width / 1.2);
    this.settings.set({ points: whole(4 * points), bevel, thin: bounds ? 0.25 : 1e-9 });
    const toLamp = lampFor(eye, sun);
    SIDES.forEach(({ axis, way, edges }, side) => {
      const [facing, lamp] = [sun, toLamp].map((light) => Math.max(0, way * light[axis]));
      const sky = SKY[axis === 2 ? 1 + way : 1].map((light) => light + lamp);
      const besides = whole(...edges.map(([axis, way]) => way * volume.strides[axis]));
      const rounded = edges.map(([axis, way]) => {
        const seen = clampNumber(6 * way * eye.towards[axis], 0, 1);
        return seen * (0.62 + 0.9 * (Math.max(0, way * sun[axis]) - facing)) - 0.12;
      });
      this.sides.set({ facing, lamp, sky, besides, rounded }, side);
    });
    this.occlusion.measure(clampNumber(Math.round(Math.max(shape[0], shape[1], tall) / 6), 6, 40));
    this.shadows.draw(sun, tall, clampNumber(Math.round(scale / 3), 2, 64));
  }

  /**
   * Fills the canvas's lattice and bevels for one of the `SIDES` of the voxel at a place.
   * `depth` is from 0 for the nearest voxel of the subject to 1 for the farthest. Then come the voxel's height, and the x, y and z of the corners.
   */
  readonly shade: Kernel = {
    params: [I32, V128, V128, V128, V128, V128, V128],
    write: (side, place, depth, height, ...corners) => {
      const voxel = integer(ints.lane(place, 3));
      const { lattice, bevels } = this.canvas.kernels;
      const { facing, lamp, sky } = this.sides.get(int.mul(side, this.sides.rowBytes));
      const points = integer(ints.lane(this.settings.get().points));
      const open = this.occlusion.openness(place, side);
      each(0, points, 16, (i) => {
        const [u, v] = [this.us, this.vs].map((list) => vector(load(i, list)));
        const along = (ends: Local, from: number, to: number): Expression =>
          mix(spread(ends, from), spread(ends, to), u);
        emit(store(i, this.opens, mix(vector(along(open, 0, 1)), along(open, 3, 2), v)));
        emit(store(i, this.suns, floats.of(0)));
        onlyIf(ints.lane(less(0, facing)), () => {
          const point = corners.map((ends) =>
            vector(add(along(ends, 0, 1), mul(sub(spread(ends, 3), spread(ends, 0)), v))),
          );
          emit(store(i, this.suns, this.shadows.sunlight(point, side)));
        });
      });

      const paint = this.paintOf(integer(int.load(voxel)), depth);
      const own = vector(div(paint, max(...range(3).map((i) => spread(paint, i)), 1e-6)));
      const skylight = vector(mul(paint, sky, add(0.62, mul(own, 0.38))));
      const glow = vector(mul(paint, spread(paint, 3), add(0.4, mul(own, 0.6)), add(lamp, 0.8)));
      // Light that is shut in bounces off voxels of much the same colour, so hollows deepen in hue and do not go grey.
      const bounced = vector(mul(skylight, own, own, 0.16));
      const shut = vector(add(bounced, mul(glow, 0.6)));
      const fromSky = vector(add(sub(skylight, bounced), glow));
      const fromSun = vector(mul(facing, add(mul(paint, floats.of(...SUN)), 0.02)));
      const { background } = this.colours;
      const haze = vector(mul(depth, depth, hazeIn(background)));
      each(0, points, 4, (i) => {
        const lit = toned(
          add(shut, mul(fromSky, loadSplat(i, this.opens)), mul(fromSun, loadSplat(i, this.suns))),
        );
        emit(store(int.mul(i, 4), lattice, mix(lit, floats.of(...background), haze)));
      });
      emit(store(bevels, 0, this.bevelsOf(voxel, side, height)));
    },
  };

  /** What `Colours` gives for a voxel: its colour, and in the last lane its glow. */
  private paintOf(voxel: Local, depth: Local): Local {
    const { background, byDepth } = this.colours;
    const field = (low: number, bits: number): Expression =>
      int.and(int.shiftRight(voxel, low), 2 ** bits - 1);
    const shareOf = (value: Expression, most: number): Local =>
      vector(div(fromInts(ints.splat(value)), most));
    const hues = [field(12, 8), field(20, 8)].map(integer);
    if (byDepth)
      onlyIf(int.less(hues[0], RAMP_END + 1), () => {
        const deep = ints.lane(toInts(mul(clamp(sub(mul(depth, 1.5), 0.1), 0, 1), RAMP_END)));
        for (const hue of hues) set(hue, deep);
      });
    const [near, far] = hues.map((hue) => vector(load(int.mul(hue, 16), this.hues)));
    const own = vector(mix(near, far, shareOf(field(28, 4), 30)));
    const fade = shareOf(field(6, 6), FULL);
    // A fade is judged by eye, so in light it is about squared.
    const faded = mix(floats.of(...background), own, mul(sub(1, fade), sub(1, mul(fade, 0.6))));
    return vector(blend(ints.of(0, 0, 0, -1), own, faded));
  }

  /** An edge that another voxel goes on from is a groove. A free one is rounded, and catches the light. */
  private bevelsOf(voxel: Local, side: Local, height: Local): Expression {
    const { besides, rounded } = this.sides.get(int.mul(side, this.sides.rowBytes));
    const { bevel, thin } = this.settings.get();
    const size = vector(sizesOf(loadSplat(voxel)));
    const beside = sizesOf(gather(vector(ints.add(ints.splat(voxel), besides))));
    // One turns into the other as a gap opens, and a seam of a turned slice fades with its layer: nothing pops.
    const joined = clamp(sub(mul(min(size, beside), 4), 3), 0, 1);
    return mul(bevel, min(1, div(height, thin)), mix(rounded, -0.3, joined));
  }
}
