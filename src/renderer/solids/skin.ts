import { range } from '../../engine/shape.js';
import { Floats, Int, Ints, when, type Workspace } from '../../engine/wasm/dialect.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { VERTEX_PART } from '../../slicer/skin/spline.js';
import type { Shapes } from '../shapes/shapes.js';
import { areaOf, crossesOf, type DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';
import type { Drawable, Outline, SurfacePoint, Solid } from './solid.js';

/** A mesh in a workspace, and where its vertices fall on a canvas. */
export abstract class PlacedMesh {
  abstract readonly isOpaque: boolean;
  /** `points` and `notes` have a vector for each vertex: its place on the canvas, and whatever else is kept for it. */
  protected readonly lists;

  constructor(protected readonly space: Workspace) {
    this.lists = space.table({ vertices: Int, triangles: Int, points: Int, notes: Int });
  }

  /** It gives the numbers of vertices and triangles. */
  protected loadMesh(mesh: Mesh, notes: number): [number, number] {
    const { space } = this;
    const count = mesh.vertices.length / VERTEX;
    const [vertices, triangles] = [mesh.vertices, mesh.triangles].map((list) => space.copy(list));
    this.lists.set({ vertices, triangles, points: space.reserve(16 * count), notes });
    return [count, mesh.triangles.length / 3];
  }

  place(canvas: DepthCanvas, index: Int): void {
    const { address, point } = this.vertexAt(index);
    point.set(canvas.place(Floats.load(address, VERTEX_PART.place)));
  }

  outlineOf(_canvas: DepthCanvas, index: Int): Outline {
    const [a, b, c] = this.pointsOf(index);
    // What is see-through shows from both sides.
    const isShown = this.isOpaque ? areaOf([a, b, c]).gt(0) : Ints.of(-1);
    return { low: a.min(b, c), high: a.max(b, c), isShown };
  }

  protected vertexAt(index: Int): { address: Int; point: Floats; note: Floats } {
    const { vertices, points, notes } = this.lists.row();
    const [point, note] = [points, notes].map((list) => Floats.at(list.add(index.mul(16))));
    return { address: vertices.add(index.mul(4 * VERTEX)), point, note };
  }

  protected cornersOf(triangle: Int): ReturnType<PlacedMesh['vertexAt']>[] {
    const first = this.lists.row().triangles.add(triangle.mul(12));
    return range(3).map((i) => this.vertexAt(Int.load(first, 4 * i)));
  }

  protected pointsOf(triangle: Int): Floats[] {
    return this.cornersOf(triangle).map(({ point }) => point.read());
  }
}

/** A smooth mesh. A vertex's note is the sun and the sky that it sees, and is all zeros until they are found. */
export class Skin extends PlacedMesh implements Solid {
  readonly isOpaque = true;
  readonly isSeamless = true;

  private readonly balls = this.space.table({ radius: Floats });

  /** A ball under each vertex that faces the sun casts much the same shadow as the triangles, and is far quicker to draw. */
  readonly caster: Drawable = {
    isOpaque: true,
    outlineOf: (sun, index) => {
      const { address, point } = this.vertexAt(index);
      const { radius } = this.balls.row();
      const normal = Floats.load(address, VERTEX_PART.normal);
      const centre = Floats.load(address, VERTEX_PART.place).sub(normal.mul(radius));
      const middle = sun.place(centre).mul(Floats.of(1).swizzle('xyzW', radius));
      point.set(middle);
      const reach = middle.w.swizzle('xyZw', radius);
      return { low: middle.sub(reach), high: middle.add(reach), isShown: sun.seen(normal).z.gt(0) };
    },
    draw: (sun, index) => sun.ball(this.vertexAt(index).point, this.balls.row().radius, Ints.of(0)),
  };

  load({ skin }: Shapes): [number, number] {
    const mesh = skin as Mesh;
    // They are just large enough to leave no gaps.
    this.balls.set({ radius: 0.75 * (mesh.step ?? 1) });
    return this.loadMesh(mesh, this.space.zeros((16 * mesh.vertices.length) / VERTEX));
  }

  draw(canvas: DepthCanvas, index: Int): void {
    const id = Ints.splat(index);
    canvas.polygon(this.pointsOf(index), (fragment) => canvas.keep(fragment, id));
  }

  describe(_canvas: DepthCanvas, id: Int, xy: Floats, shade: Shade): SurfacePoint {
    const corners = this.cornersOf(id);
    for (const { address, note } of corners)
      when(note.any().not(), () => {
        const [place, normal] = [VERTEX_PART.place, VERTEX_PART.normal].map((part) =>
          Floats.load(address, part),
        );
        note.set(shade.find(place, normal, 0).swizzle('xyZW', Floats.of(1)));
      });
    // A corner weighs as the triangle that the point makes with the other two.
    const [a, b, c] = corners.map(({ point }) => point.read());
    const areas = crossesOf([b, c, a, b], xy);
    const weights = areas.div(areas.total()).lanes;
    const [normal, traits] = [VERTEX_PART.normal, VERTEX_PART.traits].map((part) =>
      Floats.dot(
        corners.map(({ address }) => Floats.load(address, part)),
        weights,
      ),
    );
    const seen = Floats.dot(
      corners.map(({ note }) => note),
      weights,
    );
    return { normal, paint: traits.swizzle('xyzW', Floats.of(0)), seen };
  }
}
