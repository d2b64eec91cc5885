/** The light that leaves a face of a voxel on a grid, at a lattice of points on it. */
import { clamp, type Point, range } from '../../engine/shape.js';
import {
  type BitField,
  each,
  Floats,
  Int,
  Ints,
  kernel,
  variable,
  when,
} from '../../engine/wasm/dialect.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { FULL, RAMP_END, solid, VOXEL } from '../../slicer/slice.js';
import { type CoverageCanvas, MAX_STEPS } from '../raster/quads.js';
import type { Colours } from './colours.js';
import type { Eye } from './eye.js';
import type { SunMap } from './floor.js';
import { hazeIn, lampFor, responseOf, seenLight } from './lights.js';
import { Occlusion } from './occlusion.js';
import { ShadowMap } from './shadow-map.js';
import { sizesOf, type VoxelGrid } from './voxel-grid.js';

const SIDE = {
  // How squarely it faces the sun, the lamp and the sky.
  sun: Floats,
  lamp: Floats,
  up: Floats,
  // For each edge, the bytes to the voxel beyond it, and its gain in light if there is none.
  besides: Ints,
  rounded: Floats,
};
/** A voxel's `mix` counts in steps of one part in this many. */
const MIX_STEPS = 30;

export class FaceShader {
  readonly occlusion: Occlusion;
  private readonly shadows: ShadowMap;
  private readonly sides;
  /** `points` is the bytes of a float for each point of the lattice. A bevel fades in a layer thinner than `thin`. */
  private readonly settings;
  /** For each hue, its light, and then the light that it gives as a share of that. */
  private readonly hues;
  /** For each point of the lattice: how far across and along the face it is, and its share of the sky and of the sun. */
  private readonly lists: Record<'us' | 'vs' | 'skies' | 'suns', number>;

  constructor(
    private readonly canvas: CoverageCanvas,
    private readonly grid: VoxelGrid,
    private readonly colours: Colours,
  ) {
    const { space } = canvas;
    this.occlusion = new Occlusion(space, grid);
    this.shadows = new ShadowMap(space, grid);
    this.sides = space.table(SIDE, CUBE_FACES.length);
    this.settings = space.table({ points: Int, bevel: Floats, thin: Floats });
    this.hues = space.table({ paint: Floats }, 256);
    for (const hue of range(256)) {
      const paint = [...colours.hues.subarray(3 * hue, 3 * hue + 3), colours.glow(solid(hue))];
      this.hues.set({ paint }, hue);
    }
    const [us, vs, skies, suns] = range(4).map(() => space.reserve(4 * (MAX_STEPS + 1) ** 2));
    this.lists = { us, vs, skies, suns };
  }

  /** Finds the light in the grid, whose window is `tall` voxels high. */
  prepare(tall: number, eye: Eye, toSun: Point): SunMap {
    const { canvas, grid } = this;
    const { shape, bounds } = grid.slice;
    const { scale } = eye.framing;
    const steps = clamp(Math.round(scale / 6.5), 1, MAX_STEPS);
    const points = (steps + 1) ** 2;
    for (let i = 0; i < points + 3; i++) {
      const point = Math.min(i, points - 1);
      canvas.space.floats[this.lists.us / 4 + i] = (point % (steps + 1)) / steps;
      canvas.space.floats[this.lists.vs / 4 + i] = Math.floor(point / (steps + 1)) / steps;
    }
    // A bevel that would be thinner than a pixel is drawn that wide, and fainter.
    const width = Math.min(0.075 * scale, 0.4 * Math.sqrt(scale));
    canvas.quads.style.set({ steps, bevelWidth: Math.max(1.2, width) });
    const bevel = Math.min(1, width / 1.2);
    this.settings.set({ points: 4 * points, bevel, thin: bounds ? 0.25 : 1e-9 });
    const toLamp = lampFor(eye, toSun);
    CUBE_FACES.forEach(({ axis, way, u, v }, side) => {
      // The axis and the way in which each edge lies from the face's middle.
      const edges = [v, u, v, u].map((each, edge) => [each, edge % 3 ? 1 : -1]);
      const [sun, lamp, up] = [toSun, toLamp, [0, 0, 1]].map((light) => way * light[axis]);
      const besides = edges.map(([axis, way]) => way * grid.strides[axis]);
      const rounded = edges.map(([axis, way]) => {
        const seen = clamp(6 * way * eye.towards[axis], 0, 1);
        return seen * (0.62 + 0.9 * (Math.max(0, way * toSun[axis]) - Math.max(0, sun))) - 0.12;
      });
      this.sides.set({ sun, lamp, up, besides, rounded }, side);
    });
    this.occlusion.measure(clamp(Math.round(Math.max(shape[0], shape[1], tall) / 6), 6, 40));
    return this.shadows.draw(toSun, tall, clamp(Math.round(scale / 3), 2, 64));
  }

  /**
   * Fills the lattice and the bevels for one of the `CUBE_FACES` of the voxel at a place. `depth` is from 0 for the
   * nearest voxel of the subject to 1 for the farthest. Then come the voxel's height, and the x, y and z of the corners.
   */
  readonly shade = kernel(
    [Int, Ints, Floats, Floats, Floats, Floats, Floats],
    (side, place, depth, height, ...corners) => {
      const { us, vs, skies, suns } = this.lists;
      const { lattice, style } = this.canvas.quads;
      const facing = this.sides.row(side);
      const { points } = this.settings.row();
      const open = this.occlusion.openness(place, side);
      each(0, points, 16, (i) => {
        const [u, v] = [us, vs].map((list) => Floats.load(i, list));
        open.x.mix(open.y, u).mix(open.w.mix(open.z, u), v).store(i, skies);
        Floats.of(0).store(i, suns);
        when(facing.sun.gt(0).any(), () => {
          const point = corners.map(({ x, y, w }) => x.mix(y, u).add(w.sub(x).mul(v)));
          this.shadows.sunlight(point, side).store(i, suns);
        });
      });

      const address = place.lane(3);
      const paint = this.paintOf(Int.load(address), depth);
      const incidence = { ...facing, brightest: paint.x.max(paint.y, paint.z), glow: paint.w };
      const response = responseOf(incidence)(paint, (colour) => Floats.of(...colour));
      const { background } = this.colours;
      const haze = depth.squared().mul(hazeIn(background));
      each(0, points, 4, (i) => {
        const [sky, sun] = [skies, suns].map((list) => Floats.loadSplat(i, list));
        seenLight(response, { sky, sun, haze }, Floats.of(...background)).store(i.mul(4), lattice);
      });
      style.row().bevels.set(this.bevelsOf(address, side, height));
    },
  );

  /** What `Colours` gives for a voxel: its colour, and in the last lane its glow. */
  private paintOf(voxel: Int, depth: Floats): Floats {
    const { background, byDepth } = this.colours;
    const shareOf = (field: BitField, most: number): Floats =>
      Floats.splat(voxel.field(field)).div(most);
    const hues = [VOXEL.hue, VOXEL.otherHue].map((field) => variable(voxel.field(field)));
    if (byDepth)
      when(hues[0].le(RAMP_END), () => {
        const deep = depth.mul(1.5).sub(0.1).clamp(0, 1).mul(RAMP_END).round().lane();
        for (const hue of hues) hue.set(deep);
      });
    const [near, far] = hues.map((hue) => this.hues.row(hue).paint);
    const own = near.mix(far, shareOf(VOXEL.mix, MIX_STEPS));
    const fade = shareOf(VOXEL.fade, FULL);
    // A fade is judged by eye, so in light it is about squared.
    const kept = fade.complement().mul(fade.mul(0.6).complement());
    const faded = Floats.of(...background).mix(own, kept);
    return faded.swizzle('xyzW', own);
  }

  /** An edge that another voxel goes on from is a groove. A free one is rounded, and catches the light. */
  private bevelsOf(address: Int, side: Int, height: Floats): Floats {
    const { besides, rounded } = this.sides.row(side);
    const { bevel, thin } = this.settings.row();
    const beside = sizesOf(Ints.gather(Ints.splat(address).add(besides)));
    // One turns into the other as a gap opens, and a seam of a turned slice fades with its layer: nothing pops.
    const joined = sizesOf(Ints.loadSplat(address)).min(beside).mul(4).sub(3).clamp(0, 1);
    return bevel.mul(height.div(thin).min(1), rounded.mix(-0.3, joined));
  }
}
