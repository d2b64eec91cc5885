/** Lights each pixel that a solid covers: the sun, the sky and a lamp by the viewer, with a shine. */
import { type Point, range } from '../../engine/shape.js';
import type { Rgb } from '../raster/colour.js';
import type { CoverageCanvas } from '../raster/coverage.js';
import { I32, type Local } from '../../engine/wasm/assembler.js';
import {
  bump,
  each,
  emit,
  integer,
  type Kernel,
  loop,
  onlyIf,
  set,
  transposed,
  vector,
} from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  pick,
  store,
} from '../../engine/wasm/operators.js';
import type { Table } from '../../engine/wasm/workspace.js';
import type { Eye } from '../lit/eye.js';
import { hazeIn, lampFor, SKY, SUN, toned } from '../lit/lights.js';
import { type DepthCanvas, FAR, SAMPLE_XS, SAMPLE_YS } from './depth-canvas.js';
import type { Shade } from './shade.js';
import type { Solid } from './solid.js';

const { add, sub, mul, div, min, max, abs, sqrt, less, clamp, mix, fromInts } = floats;
const line = (start: number, rate: number, x: Expression): Expression => add(start, mul(x, rate));

/** Patches are listed for this many pixels, and then lit four at a time. */
const BATCH = 64;
/** A listed patch: its normal, its paint, its shares of the sun and the sky with its depth and its share of the pixel, and that pixel's light. */
const PATCH = { normal: 0, paint: 16, shares: 32, address: 48, bytes: 64 };
const WAYS = ['sun', 'viewer', 'halfway', 'lamp'] as const;

export class SolidLight {
  private readonly settings: Table<'perDepth' | 'joined'>;
  /** A row for each axis of four vectors: to the sun, to the viewer, half way between those, and to the lamp. */
  private readonly ways: Table<(typeof WAYS)[number]>;
  /** The addresses of the list, and of a pixel that is not shown. */
  private readonly patches: number;
  private readonly nowhere: number;
  /** For each set of a pixel's samples: where in the pixel it is lit, and its share of the pixel. */
  private readonly sets: Table<'place' | 'share'>;

  constructor(
    private readonly target: CoverageCanvas,
    private readonly canvas: DepthCanvas,
    private readonly solid: Solid,
    private readonly shade: Shade,
    private readonly air: Rgb,
  ) {
    this.settings = target.space.table(['perDepth', 'joined']);
    this.ways = target.space.table(WAYS, 3);
    this.patches = target.space.reserve(4 * (BATCH + 1) * PATCH.bytes);
    this.nowhere = target.space.reserve(16);
    this.sets = target.space.table(['place', 'share'], 16);
    for (const bits of range(16).slice(1)) {
      const samples = range(4).filter((i) => (bits >> i) & 1);
      // A seamless shape may stand for samples that it does not cover, and is lit at one that it does.
      const lit = solid.isSeamless ? samples.slice(0, 1) : samples;
      const place = [SAMPLE_XS, SAMPLE_YS].map(
        (xs) => lit.reduce((sum, i) => sum + xs[i], 0) / lit.length,
      );
      this.sets.set({ place, share: samples.length / 4 }, bits);
    }
  }

  aim(eye: Eye, sun: Point): void {
    const between = sun.map((x, axis) => x + eye.towards[axis]);
    const half = between.map((x) => x / Math.hypot(...between, 1e-9));
    const lamp = lampFor(eye, sun);
    for (const axis of range(3))
      this.ways.set(
        { sun: sun[axis], viewer: eye.towards[axis], halfway: half[axis], lamp: lamp[axis] },
        axis,
      );
    const { reach, scale } = eye.framing;
    this.settings.set({ perDepth: 0.5 / reach, joined: 3 / scale });
  }

  /** Puts the light of a row's pixels, from one column up to another, on the target as if they had been drawn there. */
  readonly kernel: Kernel = {
    params: [I32, I32, I32],
    write: (y, left, right) =>
      each(left, right, BATCH, (first) => {
        const { canvas, target, patches } = this;
        const end = integer(patches);
        const last = int.add(first, BATCH);
        each(first, int.choose(int.less(last, right), last, right), 1, (x) => {
          const pixel = integer(int.add(int.mul(y, canvas.width), x));
          const at = integer(int.mul(pixel, 16));
          const covered = integer(ints.bitmask(less(FAR / 2, load(at, canvas.depths))));
          onlyIf(covered, () => {
            this.list(
              at,
              vector(fromInts(pick(ints.splat(x), ints.splat(y), [0, 4, 0, 4]))),
              covered,
              end,
            );
            emit(store(at, target.kernels.light, floats.of(0)));
            // Each of the four samples stands for eight of the target's.
            emit(int.store(int.mul(pixel, 4), target.kernels.masks, int.mul(covered, 0x11111111)));
          });
        });
        for (const i of range(3))
          emit(int.store(end, i * PATCH.bytes + PATCH.address, int.of(this.nowhere)));
        each(patches, end, 4 * PATCH.bytes, (four) => this.light(four));
      }),
  };

  /** Each shape in the pixel is lit once, and counts for the samples that it has. `end` is that of the list. */
  private list(at: Local, corner: Local, covered: Local, end: Local): void {
    const { canvas, solid, target } = this;
    const left = integer(covered);
    loop(() => {
      const first = integer(int.add(at, int.mul(int.trailingZeros(left), 4)));
      const id = integer(int.load(first, canvas.marks));
      const depth = vector(loadSplat(first, canvas.depths));
      const same = ints.eq(load(at, canvas.marks), ints.splat(id));
      const near = less(abs(sub(load(at, canvas.depths), depth)), this.settings.get().joined);
      const own = integer(
        int.and(left, ints.bitmask(solid.isSeamless ? ints.or(same, near) : same)),
      );
      const { place, share } = this.sets.get(integer(int.mul(own, this.sets.rowBytes)));
      const patch = solid.describe(canvas, id, vector(add(corner, place)), this.shade);
      const shares = pick(patch.seen, pick(depth, share, [0, 4, 1, 5]), [0, 1, 4, 5]);
      emit([store(end, PATCH.normal, patch.normal), store(end, PATCH.paint, patch.paint)]);
      emit([
        store(end, PATCH.shares, shares),
        int.store(end, PATCH.address, int.add(at, target.kernels.light)),
      ]);
      bump(end, PATCH.bytes);
      set(left, int.sub(left, own));
      return left;
    });
  }

  /** Adds the light of four patches to their pixels. Each is a lane of every vector. */
  private light(four: Local): void {
    const fieldOf = (offset: number): Local[] =>
      transposed(range(4).map((i) => vector(load(four, i * PATCH.bytes + offset))));
    const [sunny, open, depth, share] = fieldOf(PATCH.shares);
    const nearness = div(depth, add(1, mul(depth, this.canvas.settings.get().perspective)));
    const far = vector(clamp(sub(0.5, mul(nearness, this.settings.get().perDepth)), 0, 1));
    const haze = vector(mul(far, far, hazeIn(this.air)));
    const channels = this.lit(
      fieldOf(PATCH.normal).slice(0, 3),
      fieldOf(PATCH.paint),
      sunny,
      open,
    ).map((light, i) => vector(mul(mix(light, this.air[i], haze), share)));
    transposed([...channels, share]).forEach((light, i) => {
      const address = integer(int.load(four, i * PATCH.bytes + PATCH.address));
      emit(store(address, 0, add(load(address), light)));
    });
  }

  /** The red, green and blue light. The last of the paint's four parts is its glow. */
  private lit(normal: Local[], paint: Local[], sunny: Local, open: Local): Local[] {
    const { gloss } = this.solid;
    const unit = vector(div(1, sqrt(add(...normal.map((x) => mul(x, x)), 1e-12))));
    const [toSun, toViewer, halfway, toLamp] = WAYS.map((way) =>
      vector(
        mul(
          add(...normal.map((x, axis) => mul(x, this.ways.get(axis * this.ways.rowBytes)[way]))),
          unit,
        ),
      ),
    );
    const sun = vector(mul(max(0, toSun), sunny));
    const lamp = vector(max(0, toLamp));
    const [up, down] = [max, min].map((part) => vector(part(0, mul(normal[2], unit))));
    const brightest = vector(div(1, max(1e-6, ...paint.slice(0, 3))));
    const shut = vector(mul(sub(1, open), 0.16));
    const given = vector(mul(paint[3], add(open, 0.6), add(lamp, 0.8)));
    // A little sunlight soaks round into the shade, and takes the surface's colour on its way.
    const soaked = vector(mul(open, max(0, line(0.12, -0.19, abs(toSun)))));
    const rim = vector(mul(open, line(0.02 * gloss, 1.2 * gloss, power(sub(1, abs(toViewer)), 2))));
    // Powers of a small number would be too small for the processor's quick path.
    const broad = power(max(0.6, halfway), 4);
    const sharp = power(mul(broad, broad, broad), 1);
    const shine = vector(
      add(mul(sunny, add(mul(broad, 0.07 * gloss), mul(sharp, 0.75 * gloss))), mul(sun, 0.02)),
    );
    return range(3).map((i) => {
      const [below, level, above] = SKY.map((light) => light[i]);
      const sky = vector(add(line(level, above - level, up), mul(down, level - below)));
      const own = vector(mul(paint[i], brightest));
      // Light that is shut in bounces off cells of much the same colour, so hollows deepen in hue and do not go grey.
      const ambient = mul(add(sky, lamp), add(open, mul(shut, own, own)), line(0.62, 0.38, own));
      const direct = mul(add(sun, mul(soaked, own)), SUN[i]);
      const matte = mul(
        paint[i],
        add(ambient, mul(given, line(0.4, 0.6, own)), direct),
        1 - 0.2 * gloss,
      );
      return toned(add(matte, mul(rim, sky, line(0.3, 0.7, own)), mul(shine, SUN[i])));
    });
  }
}

/** A number squared so many times. */
function power(x: Expression, times: number): Local {
  const result = vector(x);
  for (let i = 0; i < times; i++) set(result, mul(result, result));
  return result;
}
