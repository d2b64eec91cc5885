/** Draws what is see-through, in front of the solid and hidden behind it: the ghost, and the whole view's cage. */
import { type Point, range } from '../../engine/shape.js';
import {
  each,
  Floats,
  Int,
  kernel,
  type Kernel,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { VERTEX_PART } from '../../slicer/skin/spline.js';
import type { Shot } from '../frame.js';
import type { Eye, Placing } from '../lit/eye.js';
import { coverOn, sidesOf, type Wire, wiresOf } from '../shapes/veils.js';
import type { DepthCanvas } from './depth-canvas.js';
import { PlacedMesh } from './skin.js';
import { inBatches } from './solid.js';

/**
 * A vertex's note is its tint: its light, and how much of what is behind it hides. Tints are added to
 * the canvas's marks, by the share of each pixel's samples at which the layer shows.
 */
export class TransparentLayer extends PlacedMesh {
  /** The ghost's strength, the light of each of its `Sides`, where the eye is, and the way to the sun. */
  private readonly style;
  private readonly compiled;

  constructor(
    space: Workspace,
    private readonly canvas: DepthCanvas,
  ) {
    super(space);
    const sides = { lower: Floats, level: Floats, higher: Floats };
    this.style = space.table({ gain: Floats, ...sides, eye: Floats, sun: Floats });
    const forEach = (write: (index: Int) => void): Kernel<[Int, Int]> =>
      kernel([Int, Int], (from, to) => each(from, to, 1, write));
    this.compiled = space.compile({
      tint: forEach((i) => this.tintGhost(i)),
      place: forEach((i) => this.place(canvas, i)),
      add: forEach((i) => this.addTriangle(i)),
    });
  }

  /** With no ghost, it draws the cage. */
  draw(shot: Shot, ghost: Mesh | undefined, { eye, clip }: Placing): void {
    const { space, canvas, compiled } = this;
    const { look, lighting } = shot;
    const [lower, level, higher] = sidesOf(look.scheme);
    const gain = lighting.ghost * coverOn(look.scheme);
    this.style.set({ gain, lower, level, higher, eye: eye.position, sun: lighting.sun });
    canvas.fill(canvas.marks, 0, clip);
    space.briefly(() => {
      const half = Math.max(1.1, Math.min(canvas.width, canvas.height) / 450);
      const mesh = ghost ?? ribbonsOf(wiresOf(shot, [lower, level, higher]), eye, half);
      const tints =
        'tints' in mesh
          ? space.copy(mesh.tints as Float32Array)
          : space.reserve((16 * mesh.vertices.length) / VERTEX);
      const [points, triangles] = this.loadMesh(mesh, tints);
      if (ghost) inBatches(points, compiled.tint);
      inBatches(points, compiled.place);
      inBatches(triangles, compiled.add);
    });
  }

  private addTriangle(index: Int): void {
    const { canvas } = this;
    canvas.polygon(
      this.pointsOf(index),
      ({ at, won }, tint) =>
        tint.max(0).mul(Floats.of(0.25).and(won).total()).addTo(at, canvas.marks),
      this.cornersOf(index).map(({ note }) => note.read()),
    );
  }

  /** A shell is plainest at its rim, where the eye looks along it, and it catches the sun as glass does. */
  private tintGhost(index: Int): void {
    const { gain, lower, level, higher, eye, sun } = this.style.row();
    const { address, note } = this.vertexAt(index);
    const [place, normal, traits] = Object.values(VERTEX_PART).map((part) =>
      Floats.load(address, part).swizzle('xyzW', Floats.of(0)),
    );
    const [side, nearness] = traits.lanes;
    const dot = (a: Floats, b: Floats): Floats => a.mul(b).total();
    const offset = eye.sub(place);
    const toEye = offset.div(dot(offset, offset).sqrt());
    const facing = dot(toEye, normal);
    const lit = dot(sun, normal);
    const mirrored = facing
      .mul(lit, 2)
      .sub(dot(toEye, sun))
      .sub(0.7)
      .mul(1 / 0.3)
      .max(0);
    const grazing = facing.abs().complement();
    const strength = gain.mul(nearness, facing.gt(0).select(1, 0.6));
    const cover = strength.mul(grazing.polynomial([0.008, 0.05, 0, 0, 1.15]));
    const glint = strength.mul(mirrored.squared().squared(), mirrored, 0.3);
    const colour = level.mix(side.lt(0).select(lower, higher), side.abs().mul(2).min(1));
    const shell = colour.mul(lit.mul(0.35).add(1.25)).add(grazing.squared().mul(grazing, 0.12));
    const light = cover.mul(shell).add(glint.mul(colour.add(1), 0.5));
    note.set(light.swizzle('xyzW', cover.add(glint)));
  }
}

/** A wire is a ribbon that faces the eye and fades outwards from its middle. `half` is its half width in pixels. */
function ribbonsOf(wires: readonly Wire[], eye: Eye, half: number): Mesh & { tints: Float32Array } {
  const vertices = new Float32Array(6 * VERTEX * wires.length);
  const tints = new Float32Array(6 * 4 * wires.length);
  wires.forEach((ends, wire) => {
    const along = ends[1].place.map((x, axis) => x - ends[0].place[axis]);
    const sideways = cross(
      along,
      eye.position.map((x, axis) => x - ends[0].place[axis]),
    );
    const unit = half / (eye.framing.scale * Math.hypot(...sideways, 1e-9));
    ends.forEach(({ place, growth, tint }, end) => {
      const first = 6 * wire + 3 * end;
      tints.set(tint, 4 * (first + 1));
      for (const i of range(3))
        vertices.set(
          place.map((x, axis) => x + (i - 1) * growth * unit * sideways[axis]),
          VERTEX * (first + i),
        );
    });
  });
  const ribbon = [0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4];
  const triangles = Int32Array.from(wires.flatMap((_, wire) => ribbon.map((i) => 6 * wire + i)));
  return { vertices, triangles, tints };
}

const cross = (a: Point, b: Point): number[] =>
  range(3).map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
