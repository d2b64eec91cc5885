import { range } from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { emit, integer, onlyIf, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  ints,
  load,
  pick,
  reorder,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import type { Shapes } from '../shapes/shapes.js';
import { type DepthCanvas, lanesOf } from './depth-canvas.js';
import type { Shade } from './shade.js';
import { itemOf, keepSeen, type Patch, type Solid } from './solid.js';

const { add, sub, mul, div } = floats;

/** A mesh in a workspace, and where its vertices fall on a canvas. */
export class PlacedMesh {
  protected readonly lists: Table<'vertices' | 'triangles' | 'points' | 'notes'>;

  constructor(protected readonly space: Workspace) {
    this.lists = space.table(['vertices', 'triangles', 'points', 'notes']);
  }

  /** `notes` is the address of a list of what else is kept for each vertex. */
  protected loadMesh({ vertices, triangles }: Mesh, notes: number): [number, number] {
    const { space } = this;
    const count = vertices.length / VERTEX;
    this.lists.set({
      vertices: whole(space.copy(vertices)),
      triangles: whole(space.copy(triangles)),
      points: whole(space.reserve(16 * count)),
      notes: whole(notes),
    });
    return [count, triangles.length / 3];
  }

  place(canvas: DepthCanvas, index: Local): void {
    const { vertices, points } = this.lists.get();
    const point = canvas.place(vector(load(itemOf(vertices, index, 4 * VERTEX))));
    emit(store(itemOf(points, index, 16), 0, point));
  }

  /** A triangle's three vertices, and where they fall. */
  protected cornersOf(triangle: Local): { indices: Local[]; points: Local[] } {
    const { triangles, points } = this.lists.get();
    const first = itemOf(triangles, triangle, 12);
    const indices = range(3).map((i) => integer(int.load(first, 4 * i)));
    return { indices, points: indices.map((index) => vector(load(itemOf(points, index, 16)))) };
  }
}

/** A smooth mesh. Its notes are the sun and the sky that each vertex sees, or are below zero until that is found. */
export class Skin extends PlacedMesh implements Solid {
  readonly gloss = 0.8;
  readonly isSeamless = true;

  load({ skin }: Shapes): [number, number] {
    const mesh = skin as Mesh;
    const length = (2 * mesh.vertices.length) / VERTEX;
    const seen = this.space.reserve(4 * length);
    this.space.floats.fill(-1, seen / 4, seen / 4 + length);
    return this.loadMesh(mesh, seen);
  }

  draw(canvas: DepthCanvas, index: Local): void {
    const id = vector(ints.splat(index));
    canvas.polygon(this.cornersOf(index).points, (fragment) => canvas.keep(fragment, id));
  }

  describe(_canvas: DepthCanvas, id: Local, xy: Local, shade: Shade): Patch {
    const lists = this.lists.get();
    const { indices, points } = this.cornersOf(id);
    const vertices = indices.map((index) => itemOf(lists.vertices, index, 4 * VERTEX));
    const notes = indices.map((index) => itemOf(lists.notes, index, 8));
    notes.forEach((note, i) =>
      onlyIf(int.less(int.load(note), 0), () =>
        keepSeen(note, shade.find(load(vertices[i]), load(vertices[i], 12), floats.of(0))),
      ),
    );
    // A corner weighs as the triangle that the point makes with the other two.
    const [xs, ys] = lanesOf([...points, points[0]]).map((lanes, i) =>
      vector(sub(lanes, spread(xy, i))),
    );
    const next = [1, 2, 0, 0];
    const last = [2, 0, 1, 1];
    const areas = vector(
      sub(
        mul(reorder(xs, ...next), reorder(ys, ...last)),
        mul(reorder(xs, ...last), reorder(ys, ...next)),
      ),
    );
    const shares = vector(div(areas, add(...range(3).map((i) => spread(areas, i)))));
    const weights = range(3).map((i) => vector(spread(shares, i)));
    const blended = (addresses: Local[], offset: number): Expression =>
      add(...addresses.map((address, i) => mul(load(address, offset), weights[i])));
    return {
      normal: blended(vertices, 12),
      paint: pick(blended(vertices, 24), floats.of(0), [0, 1, 2, 4]),
      seen: blended(notes, 0),
    };
  }
}
