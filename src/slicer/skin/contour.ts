/** Finds the surface on which a field is zero, by marching cubes through its cubic B-spline. */
import { type Box, range } from '../../engine/shape.js';
import { forEachRow, type Workspace } from '../../engine/wasm/workspace.js';
import { scratch } from '../scratch.js';
import { CASES } from './cases.js';
import type { Field } from './field.js';
import { CUBES_A_WORD, type Spline, VERTEX } from './spline.js';

export { VERTEX };

/** The triangles go round so that the cross product of their sides points out of the solid. */
export interface Mesh {
  readonly vertices: Float32Array;
  readonly triangles: Int32Array;
}

/** Two planes of samples, which take turns, and what has been found of them. */
interface Planes {
  /** The samples along each axis, and the words of signs in a row. */
  readonly nx: number;
  readonly ny: number;
  readonly words: number;
  /** How far apart the two planes are. A kernel may write past the end of one, so there is a gap. */
  readonly plane: number;
  readonly samples: Float32Array;
  readonly signs: Int32Array;
  /** For each sample and axis, the vertex on the edge that starts there, if the surface crosses that. */
  readonly known: Int32Array;
  /** Where the samples lie along each axis, and how many there are to a cell. */
  readonly places: readonly Float64Array[];
  readonly fine: number;
}

export class MeshBuilder {
  private vertices = scratch(Float32Array, VERTEX << 13);
  private triangles = scratch(Int32Array, 3 << 14);
  private count = 0;
  private corners = 0;

  constructor(
    private readonly space: Workspace,
    private readonly spline: Spline,
  ) {}

  get mesh(): Mesh {
    return {
      vertices: this.vertices.subarray(0, VERTEX * this.count),
      triangles: this.triangles.subarray(0, this.corners),
    };
  }

  /**
   * Adds the part of the surface that lies in a box of cells. The spline is sampled at every
   * multiple of one over `fine`, so boxes that touch agree where they meet.
   */
  add(field: Field, box: Box, fine: number): void {
    const { space, spline } = this;
    const first = box.low.map((x) => Math.round(x * fine));
    const [nx, ny, nz] = box.high.map((x, axis) => Math.round(x * fine) - first[axis] + 1);
    const places = [nx, ny, nz].map((count, axis) =>
      new Float64Array(count).map((_, i) => (first[axis] + i) / fine - field.origin[axis]),
    );
    const firstVertex = this.count;
    const plane = nx * ny + 4;
    const words = Math.ceil((nx - 1) / CUBES_A_WORD);
    const [samplesAt, signsAt, knownAt] = [2 * plane + 32, 2 * ny * words, 6 * plane].map(
      (length) => space.reserve(4 * length),
    );
    spline.start(field, places);
    const planes = {
      nx,
      ny,
      words,
      plane,
      fine,
      samples: space.floats.subarray(samplesAt / 4),
      signs: space.words.subarray(signsAt / 4),
      known: space.words.subarray(knownAt / 4),
      places: places.map((each, axis) => each.map((x) => x + field.origin[axis] + 0.5)),
    };
    // From a cube's place in `known` to that of each of its edges, when its top is in either plane.
    const offsets = range(2).map((side) =>
      Int32Array.from(range(24), (edge) => {
        const sample = (edge & 4 ? side : 1 - side) * plane + (edge & 2 ? nx : 0) + (edge & 1);
        return 3 * sample + (edge >> 3);
      }),
    );
    forEachRow(nz, (z) => {
      const side = z & 1;
      spline.sample(z, samplesAt + 4 * side * plane, signsAt + 4 * side * ny * words);
      for (let axis = 0; axis < (z > 0 ? 3 : 2); axis++) this.addVertices(planes, z, axis);
      if (z > 0) this.addTriangles(planes, side, offsets[side]);
    });
    spline.complete(this.vertices.subarray(VERTEX * firstVertex, VERTEX * this.count));
  }

  /** Puts a vertex on each edge along an axis that the surface crosses and that ends in plane `z`. */
  private addVertices(planes: Planes, z: number, axis: number): void {
    const { nx, ny, words, plane, samples, signs, known, places, fine } = planes;
    const level = axis === 2 ? z - 1 : z;
    const side = level & 1;
    const turn = side ? -1 : 1;
    const toWord = axis === 0 ? 0 : axis === 1 ? words : turn * ny * words;
    const toSample = axis === 0 ? 1 : axis === 1 ? nx : turn * plane;
    for (let row = 0, word = side * ny * words; row < (axis === 1 ? ny - 1 : ny); row++) {
      for (let left = 0; left < nx - 1; left += CUBES_A_WORD, word++) {
        let crossed = signs[word] ^ (axis === 0 ? signs[word] >> 1 : signs[word + toWord]);
        if (crossed === 0) continue;
        // The last word of a row also has the edges along y and z at the row's end.
        const cubes = nx - 1 - left;
        crossed &=
          (1 << (cubes > CUBES_A_WORD ? CUBES_A_WORD : axis === 0 ? cubes : cubes + 1)) - 1;
        if (VERTEX * (this.count + 32) > this.vertices.length)
          this.vertices = doubled(this.vertices);
        const { vertices } = this;
        for (; crossed !== 0; crossed &= crossed - 1) {
          const column = left + 31 - Math.clz32(crossed & -crossed);
          const start = side * plane + row * nx + column;
          const t = samples[start] / (samples[start] - samples[start + toSample]);
          const at = VERTEX * this.count;
          vertices[at] = places[0][column];
          vertices[at + 1] = places[1][row];
          vertices[at + 2] = places[2][level];
          // A vertex that lay on a corner would be another edge's too.
          vertices[at + axis] += (t < 0.01 ? 0.01 : t > 0.99 ? 0.99 : t) / fine;
          known[3 * start + axis] = this.count++;
        }
      }
    }
  }

  /** Marches the cubes between the planes, of which `side` is the upper. */
  private addTriangles(
    { nx, ny, words, signs, known }: Planes,
    side: number,
    offsets: Int32Array,
  ): void {
    const lower = (1 - side) * ny * words;
    const upper = side * ny * words;
    let { corners } = this;
    for (let row = 0, word = 0; row < ny - 1; row++) {
      for (let left = 0; left < nx - 1; left += CUBES_A_WORD, word++) {
        const a = signs[lower + word];
        const b = signs[lower + word + words];
        const c = signs[upper + word];
        const d = signs[upper + word + words];
        const some = a | b | c | d;
        if (some === 0) continue;
        const all = a & b & c & d;
        let crossed =
          (some | (some >> 1)) &
          ~(all & (all >> 1)) &
          ((1 << Math.min(CUBES_A_WORD, nx - 1 - left)) - 1);
        if (corners + 36 * CUBES_A_WORD > this.triangles.length)
          this.triangles = doubled(this.triangles);
        const { triangles } = this;
        for (; crossed !== 0; crossed &= crossed - 1) {
          const bit = 31 - Math.clz32(crossed & -crossed);
          const edges =
            CASES[
              ((a >> bit) & 3) |
                (((b >> bit) & 3) << 2) |
                (((c >> bit) & 3) << 4) |
                (((d >> bit) & 3) << 6)
            ];
          const cube = 3 * (row * nx + left + bit);
          for (let i = 0; i < edges.length; i++)
            triangles[corners++] = known[cube + offsets[edges[i]]];
        }
      }
    }
    this.corners = corners;
  }
}

function doubled<T extends Float32Array | Int32Array>(values: T): T {
  const larger = scratch(values.constructor as typeof Float32Array, 2 * values.length);
  larger.set(values);
  return larger as T;
}
