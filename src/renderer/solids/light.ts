/** Lights the pixels that a solid covers. Away from edges it lights one in four, and blends the rest. */
import { type Point, range } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  loop,
  variable,
  when,
} from '../../engine/wasm/dialect.js';
import type { Eye } from '../lit/eye.js';
import { FAR } from '../lit/floor.js';
import { hazeIn, lampFor, responseOf, seenLight } from '../lit/lights.js';
import type { Rgb } from '../raster/colour.js';
import type { CoverageCanvas } from '../raster/quads.js';
import { type DepthCanvas, SAMPLE_XS, SAMPLE_YS } from './depth-canvas.js';
import type { Shade } from './shade.js';
import type { Solid } from './solid.js';

/** Patches are listed for this many pixels, and then lit four at a time. */
const BATCH = 64;
/** A listed patch. `shares` has those of the sun and the sky, its depth, and its share of the pixel whose light is at `address`. */
const PATCH = { normal: Floats, paint: Floats, shares: Floats, address: Int };

export class SolidLight {
  /** The ways to the sun, to the lamp, to the viewer, and half way between that and the sun. */
  private readonly ways;
  private readonly patches;
  /** The address of a pixel that is not shown. */
  private readonly nowhere: number;
  /** The address of a list of the pixels in a row that wait for those on each side. */
  private readonly waiting: number;
  /** For each set of a pixel's samples: where in the pixel it is lit, and its share of the pixel. */
  private readonly sets;
  private readonly compiled;

  constructor(
    private readonly target: CoverageCanvas,
    private readonly canvas: DepthCanvas,
    private readonly solid: Solid,
    private readonly shade: Shade,
    private readonly style: { air: Rgb; gloss: number; blendedFrom: number },
  ) {
    const { space } = target;
    this.ways = space.table({ sun: Floats, lamp: Floats, viewer: Floats, halfway: Floats });
    this.patches = space.table(PATCH, 4 * (BATCH + 1));
    this.nowhere = space.reserve(16);
    this.waiting = space.reserve(4 * canvas.width);
    this.sets = space.table({ place: Floats, share: Floats }, 16);
    for (const bits of range(16).slice(1)) {
      const samples = range(4).filter((i) => (bits >> i) & 1);
      // A seamless shape may stand for samples that it does not cover, and is lit at one that it does.
      const lit = solid.isSeamless ? samples.slice(0, 1) : samples;
      const place = [SAMPLE_XS, SAMPLE_YS].map(
        (xs) => lit.reduce((sum, i) => sum + xs[i], 0) / lit.length,
      );
      this.sets.set({ place, share: samples.length / 4 }, bits);
    }
    this.compiled = space.compile({ find: shade.find, row: this.row, light: this.light });
  }

  /** Puts the light of all that the canvas holds on the target, as if it had been drawn there. */
  draw(eye: Eye, sun: Point): void {
    const between = sun.map((x, axis) => x + eye.towards[axis]);
    const halfway = between.map((x) => x / Math.hypot(...between, 1e-9));
    this.ways.set({ sun, lamp: lampFor(eye, sun), viewer: eye.towards, halfway });
    const { x, y: top, width, height: rows } = this.canvas.drawn;
    // The same rows are blended in every frame, so what stands still keeps its pixels.
    const y = top - (top % 2);
    const height = rows && rows + (top % 2);
    const isBlended = Number(eye.framing.scale >= this.style.blendedFrom);
    // Each odd row comes after both of its neighbours, so that it can be blended from them.
    forEachRow(Math.ceil((height + 1) / 2), (i) => {
      const isLast = 2 * i === height;
      if (!isLast) this.compiled.row(y + 2 * i, x, x + width, isBlended, 0);
      if (i > 0) this.compiled.row(y + 2 * i - 1, x, x + width, isBlended, isLast ? 0 : isBlended);
    });
  }

  /** The last two say whether a pixel may be blended from those on each side, and from those above and below. */
  private readonly row = kernel([Int, Int, Int, Int, Int], (y, left, right, across, down) => {
    const { canvas, target } = this;
    const { light, masks } = target.addresses;
    const blend = (at: Int, step: number): void =>
      Floats.load(at.sub(step), light)
        .mix(Floats.load(at, light + step), 0.5)
        .store(at, light);
    const waiting = variable(this.waiting);
    each(left, right, BATCH, (first) => {
      const count = variable(0);
      each(first, first.add(BATCH).min(right), 1, (x) => {
        const pixel = y.mul(canvas.width).add(x);
        const at = pixel.mul(16);
        const covered = variable(Floats.load(at, canvas.depths).gt(FAR).bitmask());
        const tryBlend = (isAllowed: Int, step: number, write: () => void): void =>
          when(isAllowed.and(covered.eq(0b1111)), () =>
            when(this.isLevel(at, step), () => {
              write();
              covered.set(0);
            }),
          );
        when(covered, () => {
          Int.of(-1).store(pixel.mul(4), masks);
          tryBlend(down, 16 * canvas.width, () => blend(at, 16 * canvas.width));
          tryBlend(across.and(x, x.gt(left), x.add(1).lt(right)), 16, () => {
            at.store(waiting);
            waiting.advance(4);
          });
          when(covered, () => {
            Floats.of(0).store(at, light);
            this.list(at, Floats.splat(x).swizzle('xYxY', Floats.splat(y)), covered, count);
          });
        });
      });
      for (const i of range(3)) this.patches.row(count.add(i)).address.set(this.nowhere);
      this.light(count);
    });
    each(this.waiting, waiting, 4, (entry) => blend(Int.load(entry), 16));
  });

  /** Whether a pixel and the two that are `step` bytes from it lie on one surface, so that its light is the mean of theirs. */
  private isLevel(at: Int, step: number): Int {
    const { depths, marks, camera } = this.canvas;
    const own = Floats.load(at, depths);
    const [before, after] = [at.sub(step), at.add(step)].map((pixel) => {
      const isNear = Floats.load(pixel, depths).sub(own).abs().mul(camera.row().scale).lt(3);
      return this.solid.isSeamless
        ? isNear
        : isNear.and(Ints.load(pixel, marks).eq(Ints.loadSplat(at, marks)));
    });
    return before.and(after).all();
  }

  /** Each shape in the pixel is lit once, and counts for the samples that it has. `count` is that of the list. */
  private list(at: Int, corner: Floats, covered: Int, count: Int): void {
    const { canvas, solid, target } = this;
    const left = variable(covered);
    loop(() => {
      const first = at.add(left.trailingZeros().mul(4));
      const id = Int.load(first, canvas.marks);
      const depth = Floats.loadSplat(first, canvas.depths);
      const same = Ints.load(at, canvas.marks).eq(Ints.splat(id));
      const apart = Floats.load(at, canvas.depths).sub(depth).abs().mul(canvas.camera.row().scale);
      const own = left.and((solid.isSeamless ? same.or(apart.lt(3)) : same).bitmask());
      const { place, share } = this.sets.row(own);
      const { normal, paint, seen } = solid.describe(canvas, id, corner.add(place), this.shade);
      const patch = this.patches.row(count);
      patch.normal.set(normal);
      patch.paint.set(paint);
      patch.shares.set(Floats.join(seen.x, seen.y, depth, share));
      patch.address.set(at.add(target.addresses.light));
      count.advance(1);
      left.set(left.sub(own));
      return left;
    });
  }

  /** Adds the light of the listed patches to their pixels. Each of four is a lane of every vector. */
  private readonly light = kernel([Int], (count) =>
    each(0, count, 4, (first) => {
      const { air, gloss } = this.style;
      const patches = range(4).map((i) => this.patches.row(first, i));
      const [normal, paint, shares] = (['normal', 'paint', 'shares'] as const).map((field) =>
        Floats.transpose(patches.map((patch) => patch[field].read())),
      );
      const [sunShare, sky, depth, share] = shares;
      const way = normal.slice(0, 3);
      const unit = Floats.dot(way, way).add(1e-12).sqrt().reciprocal();
      const [sun, lamp, viewer, halfway] = Object.values(this.ways.row()).map((to) =>
        Floats.dot(way, to.lanes).mul(unit),
      );
      const [red, green, blue, glow] = paint;
      const facing = { up: way[2].mul(unit), sun, lamp, shine: { gloss, viewer, halfway } };
      const response = responseOf({ ...facing, brightest: red.max(green, blue), glow });
      const { perspective, reach } = this.canvas.camera.row();
      const nearness = depth.div(depth.mul(perspective).add(1).mul(reach));
      const haze = nearness.complement().mul(0.5).clamp(0, 1).squared().mul(hazeIn(air));
      const lights = range(3).map((i) => {
        const own = response(paint[i], (colour) => colour[i]);
        return seenLight(own, { sky, sun: sunShare, haze }, Floats.of(air[i])).mul(share);
      });
      Floats.transpose([...lights, share]).forEach((light, i) =>
        light.addTo(patches[i].address.read()),
      );
    }),
  );
}
