/**
 * Sends rays through a grid of matter, and gathers their light from front to back. The field is a
 * cubic spline, which is costly, so it is found only along every fourth ray each way: a *column*.
 * Four columns bound a *beam*, whose sixteen rays are blended from them, four to a vector.
 */
import { clamp, dot, type Point, range, stridesOf, volume } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  breakIf,
  each,
  type Exports,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { cornersOf } from '../framing.js';
import type { Eye } from '../lit/eye.js';
import {
  type FieldSample,
  fleshAt,
  type Layer,
  LEAST_FLESH,
  MATERIAL,
  SAMPLES,
  SHELL,
  shellBetween,
  toneMapped,
} from './glass.js';
import type { Matter } from './matter.js';

/** The rays along a beam's side. */
export const BEAM = 4;
/** Where the field, blurred widely, is below this, the field itself is too low to show. */
const EMPTY = 0.008;
/** The steepest slope is at least this. It would come to a point along a ridge, where the columns would show. */
const LEVEL_SLOPE = 0.004;
/** A column starts with its first and its last sample that hold anything, and a sample is two vectors. */
const HEADER = 16;
const SAMPLE = 32;

/** A picture of rays: a vector for each, of light and opacity. */
export interface RayImage {
  readonly address: number;
  /** Its corner on the canvas, the pixels from one ray to the next, and its sides in beams. */
  readonly left: number;
  readonly top: number;
  readonly spacing: number;
  readonly columns: number;
  readonly rows: number;
}

const SETTINGS = {
  ...MATERIAL,
  // In the grid's coordinates: the first column's first sample, and the steps to the next column, row and sample.
  start: Floats,
  across: Floats,
  down: Floats,
  back: Floats,
  // Perspective fans the columns out: these are added to `back` for each column and row.
  fanAcross: Floats,
  fanDown: Floats,
  last: Floats,
  pitch: Floats,
  strides: Ints,
  sun: Floats,
  halfway: Floats,
  samples: Int,
  // The samples that a ray may pass over where there is nothing near.
  skipped: Int,
  columnBytes: Int,
  values: Int,
  blurred: Int,
  // The address of the grid's colours, or 0 if they are not used.
  matter: Int,
};

const sumOf = (offsets: Ints): Int => offsets.lane(0).add(offsets.lane(1), offsets.lane(2));

export class Marcher {
  private readonly settings;
  private readonly compiled: Exports;

  constructor(private readonly space: Workspace) {
    this.settings = space.table(SETTINGS);
    this.compiled = space.compile({ column: this.column, beam: this.beam });
  }

  /** Lays the matter over what the image holds. */
  march({ grid, glass, ramp }: Matter, eye: Eye, sun: Point, image: RayImage): void {
    const { space, compiled } = this;
    const { corner, pitch, shape, matter } = grid;
    const { target, centre, scale, perspective } = eye.framing;
    const values = new Float32Array(volume(shape));
    for (let i = 0; i < values.length; i++) values[i] = matter[4 * i + 3];
    const blurred = values.slice();
    blur(blurred, stridesOf(shape));
    // Samples lie in planes that face the camera, at fixed distances from its target.
    // Small cells need fewer of them, and so does a flat picture, whose grid is deeper than it is wide.
    const perPitch = clamp(Math.round((scale * pitch[0]) / image.spacing / 2.5), 2, SAMPLES);
    const step = Math.hypot(...pitch.map((each, axis) => each * eye.towards[axis])) / perPitch;
    const high = corner.map((x, axis) => x + pitch[axis] * shape[axis]);
    const depths = cornersOf({ low: corner, high }).map(
      (point) => (dot(point, eye.towards) - dot(target, eye.towards)) / step,
    );
    const nearest = step * Math.floor(Math.min(Math.max(...depths), 0.9 / (perspective * step)));
    const samples = Math.max(0, Math.ceil(nearest / step - Math.min(...depths)));
    const inGrid = (write: (axis: number) => number): Point =>
      range(3).map((axis) => write(axis) / pitch[axis]);
    const aside = (axis: number): number =>
      ((image.left - centre[0]) * eye.right[axis] + (image.top - centre[1]) * eye.down[axis]) /
      scale;
    const width = (BEAM * image.spacing) / scale;
    const narrowing = 1 - perspective * nearest;
    const halfway = sun.map((x, axis) => x + eye.towards[axis]);
    const columnBytes = HEADER + SAMPLE * (samples + 2);
    space.briefly(() => {
      this.settings.set({
        ...glass,
        shellColour: ramp?.slice(0, 3) ?? 0,
        outerColour: ramp?.slice(3, 6) ?? 0,
        innerColour: ramp?.slice(6) ?? 0,
        start: inGrid(
          (i) => target[i] + narrowing * aside(i) + nearest * eye.towards[i] - corner[i],
        ),
        across: inGrid((i) => narrowing * width * eye.right[i]),
        down: inGrid((i) => narrowing * width * eye.down[i]),
        back: inGrid((i) => step * (perspective * aside(i) - eye.towards[i])),
        fanAcross: inGrid((i) => step * perspective * width * eye.right[i]),
        fanDown: inGrid((i) => step * perspective * width * eye.down[i]),
        last: shape.map((side) => side - 3.01),
        pitch: [...pitch.map((each) => each / step), 1],
        strides: stridesOf(shape).map((stride) => 4 * stride),
        sun,
        halfway: halfway.map((x) => x / (Math.hypot(...halfway) + 1e-6)),
        samples,
        skipped: perPitch - 1,
        columnBytes,
        values: space.copy(values),
        blurred: space.copy(blurred),
        matter: ramp ? 0 : space.copy(matter),
      });
      const rows = [0, 1].map(() => space.zeros(columnBytes * (image.columns + 1)));
      forEachRow(image.rows + 1, (row) => {
        const [upper, lower] = rows.reverse();
        const rays = image.address + 16 * BEAM ** 2 * image.columns * (row - 1);
        forEachRow(image.columns + 1, (i) => {
          compiled.column(lower + i * columnBytes, i, row);
          const left = (i - 1) * columnBytes;
          for (let y = 0; y < BEAM && row > 0 && i > 0; y++)
            compiled.beam(
              upper + left,
              lower + left,
              y,
              rays + 16 * BEAM * (y * image.columns + i - 1),
            );
        });
      });
    });
  }

  /**
   * A sample holds the value and its slope along the ray, towards the sun and halfway between them;
   * and then the colour, and the steepest slope. Slopes are by the step from one sample to the next.
   */
  private readonly column = kernel([Int, Int, Int], (column, i, row) => {
    const { start, across, down, back, fanAcross, fanDown } = this.settings.row();
    const counts = [Floats.splat(i), Floats.splat(row)];
    const from = Floats.dot(counts, [across, down]).add(start);
    const onward = Floats.dot(counts, [fanAcross, fanDown]).add(back);
    const { last, pitch, strides, sun, halfway, samples, skipped, blurred } = this.settings.row();
    each(Int.load(column), Int.load(column, 4), 16, (at) =>
      Floats.of(0).store(column.add(at), HEADER),
    );
    // The ray is within the grid from the last of its three ways in to the first of its ways out.
    const ends = [Floats.of(1.01), last].map((wall) => wall.sub(from).div(onward));
    const entry = ends[0].min(ends[1]);
    const exit = ends[0].max(ends[1]);
    const most = Floats.splat(samples);
    const first = entry.x.max(entry.y, entry.z).clamp(0, most).add(0.5).round().lane().add(1);
    const end = exit.x.min(exit.y, exit.z).clamp(0, most).sub(0.5).round().lane().max(0);
    const way = onward.mul(pitch);
    const along = way.div(way.squared().total().sqrt());
    const filledFrom = variable(2 ** 30);
    const filledTo = variable(0);
    each(first, end, 1, (k) => {
      const place = from.add(onward.mul(Floats.splat(k)));
      const near = Floats.loadSplat(blurred.add(sumOf(place.round().mul(strides))));
      when(
        near.gt(EMPTY).any(),
        () => {
          const spline = this.splineAt(place);
          const gradient = spline.div(pitch);
          const parts = [along, sun, halfway, gradient].map((each) => each.mul(gradient));
          const slopes = Floats.sum(Floats.transpose(parts).slice(0, 3));
          const at = k.mul(SAMPLE);
          spline.swizzle('wXYZ', slopes).store(column.add(at), HEADER);
          this.colourAt(place)
            .swizzle('xyzW', slopes.add(LEVEL_SLOPE ** 2).sqrt())
            .store(column.add(at), HEADER + 16);
          filledFrom.set(filledFrom.min(at));
          filledTo.set(at.add(SAMPLE));
        },
        () => k.advance(near.eq(0).any().mul(skipped)),
      );
    });
    filledFrom.store(column);
    filledTo.store(column, 4);
  });

  /** The slope along each axis of the cubic B-spline of the grid's values, and then the spline itself. */
  private splineAt(place: Floats): Floats {
    const { strides, values } = this.settings.row();
    const cell = place.floor();
    const first = values.add(sumOf(cell.round().sub(1).mul(strides)));
    const terms = [
      [1, 4, 1, 0],
      [-3, 0, 3, 0],
      [3, -6, 3, 0],
      [-1, 3, -3, 1],
    ];
    const scaled = (lanes: number[], by: number): Floats =>
      Floats.of(...lanes.map((x) => (x * by) / 6));
    const [x, y, z] = place
      .sub(cell)
      .lanes.slice(0, 3)
      .map((t) => ({
        weights: t.polynomial(terms.map((lanes) => scaled(lanes, 1))),
        rates: t.polynomial(terms.slice(1).map((lanes, i) => scaled(lanes, i + 1))),
      }));
    const layers = range(4).map((k) => {
      const layer = first.add(strides.lane(2).mul(k));
      return range(4).map((j) => Floats.load(layer.add(strides.lane(1).mul(j))));
    });
    const [levels, slopes] = [y.weights, y.rates].map(({ lanes }) =>
      layers.map((rows) => Floats.dot(rows, lanes)),
    );
    const depths = z.weights.lanes;
    const row = Floats.dot(levels, depths);
    const across = [Floats.dot(slopes, depths), Floats.dot(levels, z.rates.lanes), row];
    return Floats.sum(
      Floats.transpose([row.mul(x.rates), ...across.map((each) => each.mul(x.weights))]),
    );
  }

  private colourAt(place: Floats): Floats {
    const { strides, matter } = this.settings.row();
    const colour = variable(Floats.of(0));
    when(matter, () => {
      const cell = place.floor();
      const shares = place.sub(cell).lanes;
      const blended = (at: Int, axis: number): Floats =>
        axis < 0
          ? Floats.load(at)
          : blended(at, axis - 1).mix(
              blended(at.add(strides.lane(axis).mul(4)), axis - 1),
              shares[axis],
            );
      const mixed = blended(matter.add(sumOf(cell.round().mul(strides)).mul(4)), 2);
      colour.set(mixed.div(mixed.w.add(1e-9)));
    });
    return colour;
  }

  /** Marches one row of a beam's rays, from the left ones of its upper and lower columns. */
  private readonly beam = kernel([Int, Int, Int, Int], (upper, lower, row, rays) => {
    const below = Floats.splat(row).add(0.5).div(BEAM);
    const settings = this.settings.row();
    const columns = [0, settings.columnBytes].flatMap((step) => [upper.add(step), lower.add(step)]);
    const shares = Floats.of(...range(BEAM).map((i) => (i + 0.5) / BEAM));
    /** The four numbers of half a sample, each for the four rays. */
    const blended = (at: Int, half: number): Floats[] => {
      const [a, b, c, d] = columns.map((column) => Floats.load(column.add(at), HEADER + 16 * half));
      const left = a.mix(b, below);
      const rise = c.mix(d, below).sub(left).lanes;
      return left.lanes.map((each, i) => each.add(rise[i].mul(shares)));
    };
    const sampleOf = ([value, along, sunward, halfway]: Floats[], at: Int): FieldSample => {
      const [red, green, blue, steepest] = blended(at, 1);
      return { value, along, sunward, halfway, steepest, colour: [red, green, blue] };
    };
    const gathered = range(3).map(() => variable(Floats.of(0)));
    const clear = variable(Floats.of(1));
    const before = variable(Floats.of(0));
    const alongBefore = variable(Floats.of(0));
    const absorb = ({ light, opacity }: Layer): void => {
      gathered.forEach((each, i) => each.set(each.add(clear.mul(light[i]))));
      clear.set(clear.mul(opacity.complement()));
    };
    const first = columns.map((column) => Int.load(column)).reduce((a, b) => a.min(b));
    const end = columns.map((column) => Int.load(column, 4)).reduce((a, b) => a.max(b));
    each(first, end.add(SAMPLE), SAMPLE, (at) => {
      const front = blended(at, 0);
      const [value, along] = front;
      const isInside = value.max(before).gt(SHELL[0]);
      when(isInside.any(), () => {
        const sample = sampleOf(front, at);
        const bend = along.sub(alongBefore);
        when(isInside.and(value.min(before).lt(SHELL[1])).any(), () => {
          const earlier = at.sub(SAMPLE);
          absorb(shellBetween(sampleOf(blended(earlier, 0), earlier), sample, bend, settings));
        });
        when(value.gt(LEAST_FLESH).any(), () => absorb(fleshAt(sample, bend, settings)));
      });
      before.set(value);
      alongBefore.set(along);
      breakIf(clear.lt(0.01).all());
    });
    Floats.transpose(toneMapped(gathered, clear, settings)).forEach((ray, i) =>
      ray.add(Floats.load(rays, 16 * i).mul(ray.w.complement())).store(rays, 16 * i),
    );
  });
}
