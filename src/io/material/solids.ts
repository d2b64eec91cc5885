/** STL and OBJ meshes, as the solids that they enclose. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import earcut from 'earcut';
import { excerpt, InputError } from '../../engine/error.js';
import { range } from '../../engine/shape.js';
import { isWholeStl } from '../../patterns/kinds.js';
import type { Reading } from '../../patterns/reading.js';
import { solidOf } from './voxelise.js';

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
  /** Places count from the first vertex, so that a mesh far from the origin keeps its precision in a float32. */
  private readonly origin: number[] = [];

  /** `axes` says which of the file's axes, from 1, is our x, y and z. A negative one is reversed. */
  constructor(private readonly axes: readonly number[]) {}

  get vertices(): number {
    return this.places.length / 3;
  }

  /** Some programs write numbers with the decimal comma of their language. */
  addVertex(words: readonly string[]): void {
    for (const axis of this.axes) {
      const x = Number(words[Math.abs(axis) - 1]?.replace(',', '.'));
      if (!Number.isFinite(x)) throw new Error(`"${excerpt(words.join(' '))}" is no vertex`);
      const own = this.places.length % 3;
      this.places.push(Math.sign(axis) * (x - (this.origin[own] ??= x)));
    }
  }

  addFace(corners: readonly number[]): void {
    if (corners.length > MAX_CORNERS || this.triangles.length > 3 * MAX_TRIANGLES) throw tooMany();
    const fan: number[] = [];
    for (let i = 2; i < corners.length; i++) fan.push(corners[0], corners[i - 1], corners[i]);
    for (const vertex of corners.length > 3 ? this.cutUp(corners, fan) : fan)
      this.triangles.push(vertex);
  }

  /** The fan from the first corner serves unless a triangle of it faces backwards, as in a concave face. */
  private cutUp(corners: readonly number[], fan: number[]): number[] {
    const areas = [0, 1, 2].map((axis) => this.areaAlong(axis, fan));
    const axis = areas.reduce(
      (best, area, i) => (Math.abs(area) > Math.abs(areas[best]) ? i : best),
      0,
    );
    const facesBack = (triangles: number[]): boolean =>
      this.areaAlong(axis, triangles) * areas[axis] < 0;
    if (!fan.some((_, i) => i % 3 === 0 && facesBack(fan.slice(i, i + 3)))) return fan;
    const flat = corners.flatMap((vertex) =>
      [1, 2].map((next) => this.places[3 * vertex + ((axis + next) % 3)]),
    );
    const cut = earcut(flat).map((i) => corners[i]);
    // earcut winds its triangles one way, whichever way the face went.
    return facesBack(cut) ? cut.reverse() : cut;
  }

  /** Twice the signed area of the triangles, seen along an axis. */
  private areaAlong(axis: number, triangles: readonly number[]): number {
    const side = (first: number, corner: number, next: number): number =>
      this.places[3 * triangles[first + corner] + ((axis + next) % 3)] -
      this.places[3 * triangles[first] + ((axis + next) % 3)];
    let area = 0;
    for (let i = 0; i < triangles.length; i += 3)
      area += side(i, 1, 1) * side(i, 2, 2) - side(i, 1, 2) * side(i, 2, 1);
    return area;
  }

  /** Nine numbers to a triangle. */
  corners(): Float32Array {
    const corners = new Float32Array(3 * this.triangles.length);
    for (let i = 0; i < corners.length; i++)
      corners[i] = this.places[3 * this.triangles[Math.floor(i / 3)] + (i % 3)];
    return corners;
  }
}

/** The words are counted first, since a text takes many times its length to parse. */
function textOf(bytes: Buffer): string {
  for (let at = 1, words = 0; at < bytes.length; at++)
    if (bytes[at] > 32 && bytes[at - 1] <= 32 && ++words > MAX_WORDS) throw tooMany();
  return legacyHookDecode(bytes, 'utf-8');
}

/** An STL has z up, and its y runs away from the viewer, where the picture's runs towards. */
export function readStl(bytes: Buffer): Reading {
  if (isWholeStl(bytes) || legacyHookDecode(bytes.subarray(0, 999), 'utf-8').includes('\0'))
    return solidOf(binaryCorners(bytes));
  const text = textOf(bytes).trimEnd();
  if (!/end\s*solid/i.test(text.slice(-1000))) throw new Error('it is cut short');
  const mesh = new Mesh([1, -2, 3]);
  let first = 0;
  const parts = /solid.*|end ?(?:loop|facet)|vertex\s+(\S+)\s+(\S+)\s+(\S+)/gi;
  for (const [, ...words] of text.matchAll(parts))
    if (words[0]) mesh.addVertex(words);
    else mesh.addFace(range(mesh.vertices - first).map(() => first++));
  return solidOf(mesh.corners());
}

/** After 84 bytes, each triangle has 50: a normal, three corners and two to spare. */
function binaryCorners(bytes: Buffer): Float32Array {
  const count = bytes.readUInt32LE(80);
  if (84 + 50 * count > bytes.length) throw new Error('it is cut short');
  const view = new DataView(bytes.buffer, bytes.byteOffset + 84);
  const corners = new Float32Array(9 * count);
  for (let i = 0; i < corners.length; i++)
    corners[i] =
      view.getFloat32(50 * Math.floor(i / 9) + 12 + 4 * (i % 9), true) * (i % 3 === 1 ? -1 : 1);
  return corners;
}

export function readObj(bytes: Buffer): Reading {
  // An OBJ has y up and z towards the viewer.
  const mesh = new Mesh([1, 3, 2]);
  const text = textOf(bytes).replace(/\\[ \t]*\r?\n/g, ' ');
  // A scanner's cloud of points may have millions, which are not worth reading.
  if (!/^[ \t]*f[ \t]/m.test(text)) return solidOf(mesh.corners());
  for (const [, kind, rest] of text.matchAll(/^[ \t]*([vf])[ \t]+([^#\r\n]*)/gm)) {
    const words = rest.trim().split(/\s+/, kind === 'v' ? 3 : MAX_CORNERS + 1);
    // Vertices count from 1, or back from the latest. After a slash come a texture and a normal.
    const vertexOf = (word: string): number =>
      parseInt(word) + (word[0] === '-' ? mesh.vertices : -1);
    if (kind === 'v') mesh.addVertex(words);
    else mesh.addFace(words.map(vertexOf));
  }
  return solidOf(mesh.corners());
}
