/** Draws what is see-through, in front of the solid and hidden behind it: the ghost, and the whole view's cage. */
import { type Point, range } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  kernel,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { VERTEX_PART } from '../../slicer/skin/spline.js';
import type { Shot } from '../frame.js';
import type { Eye, Placing } from '../lit/eye.js';
import { coverOn, sideLightsOf } from '../shapes/ghost.js';
import { type CageWire, wiresOf } from '../shapes/wires.js';
import { Culler } from './culler.js';
import type { DepthCanvas } from './depth-canvas.js';
import { PlacedMesh } from './skin.js';

/**
 * A vertex's note is its tint: its light, and how much of what is behind it hides. Tints are added to
 * the canvas's marks, by the share of each pixel's samples at which the layer shows.
 */
export class TransparentLayer extends PlacedMesh {
  /** The ghost's strength, the light of each of its `Sides`, where the eye is, and the way to the sun. */
  private readonly style;
  private readonly culler: Culler;
  private readonly compiled;
  readonly isOpaque = false;

  constructor(
    space: Workspace,
    private readonly canvas: DepthCanvas,
  ) {
    super(space);
    const sides = { lower: Floats, level: Floats, higher: Floats };
    this.style = space.table({ gain: Floats, ...sides, eye: Floats, sun: Floats });
    this.culler = new Culler(space, canvas, this);
    const tint = kernel([Int], (count) => each(0, count, 1, (i) => this.tintGhost(i)));
    this.compiled = space.compile({ tint });
  }

  /** With no ghost, it draws the cage. */
  add(shot: Shot, ghost: Mesh | undefined, { eye, clip }: Placing): void {
    const { space, canvas, compiled } = this;
    const { look, lighting } = shot;
    const [lower, level, higher] = sideLightsOf(look.scheme);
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
      const counts = this.loadMesh(mesh, tints);
      if (ghost) compiled.tint(counts[0]);
      if (ghost) this.culler.survey();
      this.culler.draw(counts);
    });
  }

  draw(canvas: DepthCanvas, index: Int): void {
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
    const mirrored = facing.mul(lit, 2).sub(dot(toEye, sun), 0.7).div(0.3).max(0);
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

/** A wire is drawn in this many pieces, since the box round a long, slanting one is mostly empty. */
const PIECES = 8;
/** The triangles of a piece, among the three vertices at each of its ends. */
const RIBBON = [0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4];

/** A wire is a ribbon that faces the eye and fades outwards from its middle. `half` is its half width in pixels. */
function ribbonsOf(
  wires: readonly CageWire[],
  eye: Eye,
  half: number,
): Mesh & { tints: Float32Array } {
  const count = 3 * (PIECES + 1);
  const [vertices, tints] = [VERTEX, 4].map(
    (each) => new Float32Array(each * count * wires.length),
  );
  const corners = range(PIECES).flatMap((piece) => RIBBON.map((i) => 3 * piece + i));
  const triangles = new Int32Array(corners.length * wires.length);
  wires.forEach(([from, to], wire) => {
    const [along, toEye] = [to.place, eye.position].map((end) =>
      end.map((x, i) => x - from.place[i]),
    );
    const sideways = cross(along, toEye);
    const unit = half / (eye.framing.scale * Math.hypot(...sideways, 1e-9));
    triangles.set(
      corners.map((i) => count * wire + i),
      corners.length * wire,
    );
    forEachRow(count, (i) => {
      const share = Math.floor(i / 3) / PIECES;
      const side = (i % 3) - 1;
      const aside = side * unit * (from.growth + share * (to.growth - from.growth));
      const at = count * wire + i;
      for (let j = 0; j < 3; j++)
        vertices[VERTEX * at + j] = from.place[j] + share * along[j] + aside * sideways[j];
      for (let j = 0; j < 4 && side === 0; j++)
        tints[4 * at + j] = from.tint[j] + share * (to.tint[j] - from.tint[j]);
    });
  });
  return { vertices, triangles, tints };
}

const cross = (a: Point, b: Point): number[] =>
  range(3).map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
