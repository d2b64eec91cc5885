/** Finds the surface on which a field is zero, by marching cubes through its cubic B-spline. */
import { type Box, range } from '../../engine/shape.js';
import {
  Bytes,
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  loop,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { scratch } from '../scratch.js';
import { edgesOfCase } from './cube.js';
import type { SkinField } from './field.js';
import { Spline, VERTEX } from './spline.js';

export { VERTEX };

/** The triangles go round so that the cross product of their sides points out of the solid. */
export interface Mesh {
  readonly vertices: Float32Array;
  readonly triangles: Int32Array;
  /** The side of the cubes that were marched to make it. */
  readonly step?: number;
}

/** A row of the table of cases is the count of its triangles' corners, and then the edge of each. */
const CASE_BYTES = 37;
/** About this many cubes are marched in one call, and there is room for all that they could make. */
const BATCH = 4096;

/**
 * A cube is known by the sample at its highest corner, and makes the vertices on the three edges that end
 * there. Its other edges are those of cubes before it. The first sample along each axis is taken twice, so
 * that the surface has its vertices on the low faces of the box too; those flat cubes make no triangles.
 */
export class Contour {
  private readonly spline: Spline;
  private readonly cases: number;
  /** The cases of sixteen cubes. */
  private readonly found: number;
  private readonly state;
  private readonly compiled;
  private vertices: Float32Array = new Float32Array();
  private triangles: Int32Array = new Int32Array();
  private count = 0;
  private corners = 0;

  constructor(private readonly space: Workspace) {
    this.spline = new Spline(space);
    this.cases = space.zeros(256 * CASE_BYTES);
    for (const inside of range(256)) {
      const edges = edgesOfCase(inside);
      space.bytes.set([edges.length, ...edges], this.cases + CASE_BYTES * inside);
    }
    this.found = space.reserve(16);
    this.state = space.table({
      // The samples in a row, the place of the first, and the way from one to the next.
      width: Int,
      first: Floats,
      step: Floats,
      // The address of a vector for each sample of two planes, with the vertex on each edge that ends there.
      known: Int,
      // The number of the next vertex, and the addresses at which it and the next triangle go.
      count: Int,
      vertex: Int,
      corner: Int,
    });
    this.compiled = space.compile({ sign: this.sign, march: this.march });
  }

  /** Gives the mesh of all that `work` adds, which is unlikely to be twice as large as the last. */
  collect(work: () => void): Mesh {
    this.vertices = scratch(Float32Array, 2 * VERTEX * this.count);
    this.triangles = scratch(Int32Array, 2 * this.corners);
    this.count = this.corners = 0;
    work();
    return {
      vertices: this.vertices.subarray(0, VERTEX * this.count),
      triangles: this.triangles.subarray(0, this.corners),
    };
  }

  /**
   * Adds the part of the surface that lies in a box of cells. The spline is sampled at every
   * multiple of one over `fine`, so boxes that touch agree where they meet.
   */
  add(field: SkinField, box: Box, fine: number): void {
    const { space, spline, compiled } = this;
    const first = box.low.map((x) => Math.round(x * fine));
    const sides = box.high.map((x, axis) => Math.round(x * fine) - first[axis] + 2);
    const sample = spline.sampler(
      field,
      sides.map((side, axis) =>
        range(side).map((i) => (first[axis] + Math.max(0, i - 1)) / fine - field.origin[axis]),
      ),
    );
    const [nx, ny, nz] = sides;
    // Two planes take turns. A kernel may write past the end of one, so there is a gap.
    const plane = nx * ny + 16;
    const [samples, signs, known] = [4, 1, 16].map((bytes) => space.reserve(2 * bytes * plane));
    const rows = Math.ceil(BATCH / nx);
    const [vertex, corner] = [3 * VERTEX, CASE_BYTES].map((words) =>
      space.reserve(4 * words * nx * rows),
    );
    // From a cube's place in `known` to the vertex on each of its edges, when its top is in either plane.
    const edges = [plane, -plane].map((below) => {
      const offsets = range(24).map((edge) => {
        const end = (edge & 7) | (1 << (edge >> 3));
        return (
          16 * ((end & 1 ? 0 : -1) + (end & 2 ? 0 : -nx) + (end & 4 ? 0 : below)) + 4 * (edge >> 3)
        );
      });
      return space.copy(Int32Array.from(offsets));
    });
    this.state.set({ width: nx, first: first.map((x) => x - 1), step: 1 / fine, known });
    forEachRow(nz, (z) => {
      const [top, bottom] = [z & 1, ~z & 1].map((side) => side * plane);
      sample(z, samples + 4 * top);
      compiled.sign(samples + 4 * top, signs + top, nx * ny);
      for (let y = 1; z > 0 && y < ny; y += rows) {
        this.state.set({ count: this.count, vertex, corner });
        compiled.march(
          y,
          Math.min(ny, y + rows),
          z,
          top,
          bottom - top,
          samples,
          signs,
          edges[z & 1],
        );
        this.keep(vertex, corner);
      }
    });
  }

  /** Moves what a batch has made into the mesh. */
  private keep(vertex: number, corner: number): void {
    const { space, state } = this;
    const ends = [state.get('vertex'), state.get('corner')];
    this.spline.finish(vertex, ends[0]);
    const vertices = space.floats.subarray(vertex / 4, ends[0] / 4);
    const triangles = space.words.subarray(corner / 4, ends[1] / 4);
    this.vertices = withValues(this.vertices, VERTEX * this.count, vertices);
    this.triangles = withValues(this.triangles, this.corners, triangles);
    this.count += vertices.length / VERTEX;
    this.corners += triangles.length;
  }

  /** Writes a byte of ones for each sample that is inside. */
  private readonly sign = kernel([Int, Int, Int], (samples, signs, count) =>
    each(0, count, 16, (i) => {
      const [a, b, c, d] = range(4).map((j) => Floats.load(samples.add(i.mul(4)), 16 * j).gt(0));
      a.narrow(b).narrow(c.narrow(d)).store(signs.add(i));
    }),
  );

  /** Marches some rows of the cubes under plane `z`. That starts at sample `top`, and the one before it `below` from there. */
  private readonly march = kernel(
    [Int, Int, Int, Int, Int, Int, Int, Int],
    (from, to, z, top, below, samples, signs, edges) => {
      const { width, known } = this.state.row();
      const back = [Int.of(-1), Int.of(0).sub(width), below];
      each(from, to, 1, (y) =>
        each(1, width, 16, (left) => {
          const start = top.add(y.mul(width), left);
          const bits = range(8).map((corner) => {
            const at = signs.add(start, ...back.filter((_, axis) => !((corner >> axis) & 1)));
            return Bytes.load(at).and(1 << corner);
          });
          const cases = bits.reduce((a, b) => a.or(b));
          const inRow = Int.of(1).shl(width.sub(left).min(16)).sub(1);
          const crossed = variable(cases.eq(0).or(cases.eq(-1)).not().bitmask().and(inRow));
          cases.store(this.found);
          when(crossed, () =>
            loop(() => {
              const i = crossed.trailingZeros();
              const inside = Int.loadByte(i, this.found);
              const x = left.add(i);
              const own = known.add(start.add(i).mul(16));
              const at = samples.add(start.add(i).mul(4));
              const values = [...back.map((step) => at.add(step.mul(4))), at];
              this.addVertices(
                [x, y, z],
                values.map((each) => Floats.loadSplat(each)),
                inside,
                own,
              );
              when(x.min(y).min(z).gt(1), () => this.addTriangles(inside, own, edges));
              crossed.set(crossed.and(crossed.sub(1)));
              return crossed;
            }),
          );
        }),
      );
    },
  );

  /** `values` are those of the samples before this one along each axis, and then its own. There is no branch. */
  private addVertices(sample: Int[], values: Floats[], inside: Int, known: Int): void {
    const { first, step, count, vertex } = this.state.row();
    const [x, y, z] = sample.map((i) => Floats.splat(i));
    const place = Floats.join(x, y, z, z).add(first);
    const own = values[3];
    const before = Floats.join(values[0], values[1], values[2], own);
    // A vertex that lay on a corner would be another edge's too.
    const ways = own.div(own.sub(before)).clamp(0.01, 0.99);
    const next = variable(count);
    const address = variable(vertex);
    for (const axis of range(3)) {
      const way = ways.and(Ints.of(...range(4).map((lane) => -(lane === axis))));
      place.sub(way).mul(step).add(0.5).store(address);
      next.store(known, 4 * axis);
      const isCrossed = inside.shr(7).xor(inside.field([7 - 2 ** axis, 1]));
      next.advance(isCrossed);
      address.advance(isCrossed.mul(4 * VERTEX));
    }
    count.set(next);
    vertex.set(address);
  }

  private addTriangles(inside: Int, known: Int, edges: Int): void {
    const row = inside.mul(CASE_BYTES);
    const corner = variable(this.state.row().corner);
    each(row, row.add(Int.loadByte(row, this.cases)), 3, (triangle) => {
      for (const i of range(3)) {
        const edge = Int.loadByte(triangle, this.cases + 1 + i);
        Int.load(known.add(Int.load(edges.add(edge.mul(4))))).store(corner, 4 * i);
      }
      corner.advance(12);
    });
    this.state.row().corner.set(corner);
  }
}

/** A list with some values put in at a place. It is a longer copy if there was no room. */
function withValues<T extends Float32Array | Int32Array>(list: T, at: number, values: T): T {
  const room = at + values.length <= list.length;
  const whole = room
    ? list
    : scratch(list.constructor as typeof Float32Array, 2 * (at + values.length));
  if (!room) whole.set(list);
  whole.set(values, at);
  return whole as T;
}
