/** STL and OBJ meshes, as the solids that they enclose. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import earcut from 'earcut';
import { excerpt, InputError } from '../../engine/error.js';
import { range } from '../../engine/shape.js';
import { isWholeStl } from '../../patterns/kinds.js';
import { type MaterialReading, scanArray } from '../../patterns/pattern.js';
import { voxelised } from './voxelise.js';

/** A mesh has no cells of its own, so without `span=` it gets this many along its longest side. */
const DEFAULT_SPAN = 48;
const MAX_TRIANGLES = 5_000_000;
const MAX_CORNERS = 100_000;
/** More than the text of any mesh within the limit on triangles and on a file's length. */
const MAX_WORDS = 45_000_000;

const tooMany = (): InputError =>
  new InputError(
    `it is past the limit of ${MAX_TRIANGLES / 1e6} million triangles, or ${MAX_CORNERS} corners to a face; decimate it`,
  );

/** Gathers vertices and faces. */
class Mesh {
  /** Three numbers to a vertex, and three vertices to a triangle. */
  private readonly places: number[] = [];
  private readonly triangles: number[] = [];

  /** `axes` says which of the file's axes, from 1, is our x, y and z. A negative one is reversed. */
  constructor(private readonly axes: readonly number[]) {}

  get vertices(): number {
    return this.places.length / 3;
  }

  /** Some programs write numbers with the decimal comma of their language. */
  addVertex(place: readonly (string | number)[]): void {
    for (const axis of this.axes) {
      const given = place[Math.abs(axis) - 1];
      const x = typeof given === 'string' ? Number(given.replace(',', '.')) : given;
      if (!Number.isFinite(x)) throw new Error(`"${excerpt(place.join(' '))}" is no vertex`);
      this.places.push(Math.sign(axis) * x);
    }
  }

  addFace(corners: readonly number[]): void {
    const cut = corners.length > 3 ? this.cutUp(corners).map((i) => corners[i]) : corners;
    if (cut.length >= 3) for (const vertex of cut) this.triangles.push(vertex);
    if (this.triangles.length > 3 * MAX_TRIANGLES) throw tooMany();
  }

  /** A face may be concave. It is cut up as it looks along the axis from which it has most area. */
  private cutUp(corners: readonly number[]): number[] {
    if (corners.some((vertex) => !(vertex >= 0 && vertex < this.vertices)))
      throw new Error('a face lacks a corner');
    const seenAlong = (axis: number): number[] =>
      corners.flatMap((vertex) => [1, 2].map((next) => this.offsetOf(vertex, (axis + next) % 3)));
    const views = range(3).map(seenAlong);
    const areas = views.map((flat) => areaOf(flat, range(corners.length)));
    const axis = areas.reduce(
      (best, area, i) => (Math.abs(area) > Math.abs(areas[best]) ? i : best),
      0,
    );
    const cut = earcut(views[axis]);
    // earcut winds its triangles one way, whichever way the face went.
    const total = range(cut.length / 3).reduce(
      (area, i) => area + areaOf(views[axis], cut.slice(3 * i, 3 * i + 3)),
      0,
    );
    return total * areas[axis] < 0 ? cut.reverse() : cut;
  }

  /** From the first vertex, so that a mesh far from the origin keeps its precision in a float32. */
  private offsetOf(vertex: number, axis: number): number {
    return this.places[3 * vertex + axis] - this.places[axis];
  }

  solid(): MaterialReading {
    if (this.triangles.length === 0)
      throw new InputError('the mesh has no faces; export it with them');
    const corners = new Float32Array(3 * this.triangles.length).map((_, i) =>
      this.offsetOf(this.triangles[Math.floor(i / 3)], i % 3),
    );
    if (!corners.every(Number.isFinite)) throw new Error('a face lacks a corner');
    return solidOf(corners);
  }
}

/** Twice the signed area of the polygon through these of the points. */
function areaOf(flat: readonly number[], points: readonly number[]): number {
  return points.reduce((area, from, i) => {
    const to = points[(i + 1) % points.length];
    return area + flat[2 * from] * flat[2 * to + 1] - flat[2 * from + 1] * flat[2 * to];
  }, 0);
}

/** The words are counted first, since a text takes many times its length to parse. */
function textOf(bytes: Buffer): string {
  for (let at = 1, words = 0; at < bytes.length; at++)
    if (bytes[at] > 32 && bytes[at - 1] <= 32 && ++words > MAX_WORDS) throw tooMany();
  return legacyHookDecode(bytes, 'utf-8');
}

export function readStl(bytes: Buffer): MaterialReading {
  // An STL has z up, and its y runs away from the viewer, where the picture's runs towards.
  const mesh = new Mesh([1, -2, 3]);
  let first = 0;
  const endFace = (): void => {
    if (mesh.vertices - first > MAX_CORNERS) throw tooMany();
    mesh.addFace(range(mesh.vertices - first).map(() => first++));
  };
  if (isWholeStl(bytes) || legacyHookDecode(bytes.subarray(0, 999), 'utf-8').includes('\0')) {
    const end = 84 + 50 * bytes.readUInt32LE(80);
    if (end > bytes.length) throw new Error('it is cut short');
    // Each triangle has a normal, three corners and two spare bytes.
    for (let at = 84; at < end; at += 50, endFace())
      for (const corner of [12, 24, 36])
        mesh.addVertex([0, 4, 8].map((axis) => bytes.readFloatLE(at + corner + axis)));
  } else {
    const text = textOf(bytes).trimEnd();
    if (!/end\s*solid/i.test(text.slice(-1000))) throw new Error('it is cut short');
    for (const [, ...place] of text.matchAll(
      /^\s*solid.*|end ?(?:loop|facet)|\bvertex\s+(\S+)\s+(\S+)\s+(\S+)/gim,
    ))
      if (place[0]) mesh.addVertex(place);
      else endFace();
  }
  return mesh.solid();
}

export function readObj(bytes: Buffer): MaterialReading {
  // An OBJ has y up and z towards the viewer.
  const mesh = new Mesh([1, 3, 2]);
  const text = textOf(bytes).replace(/\\[ \t]*\r?\n/g, ' ');
  for (const [, kind, rest] of text.matchAll(/^[ \t]*([vf])[ \t]+([^#\r\n]*)/gm)) {
    const words = rest.trim().split(/\s+/, kind === 'v' ? 3 : MAX_CORNERS + 1);
    if (words.length > MAX_CORNERS) throw tooMany();
    // Vertices count from 1, or back from the latest. After a slash come a texture and a normal.
    const vertexOf = (word: string): number =>
      parseInt(word) + (word[0] === '-' ? mesh.vertices : -1);
    if (kind === 'v') mesh.addVertex(words);
    else mesh.addFace(words.map(vertexOf));
  }
  return mesh.solid();
}

function solidOf(corners: Float32Array, span = DEFAULT_SPAN): MaterialReading {
  const { states, shape } = voxelised(corners, span);
  return {
    rank: 3,
    scan: scanArray(states, shape),
    span,
    atSpan: (other) => solidOf(corners, other),
  };
}
