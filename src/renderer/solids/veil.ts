/** Draws what is see-through, in front of the solid and hidden behind it: the ghost, and the whole view's cage. */
import { type Point, range } from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { emit } from '../../engine/wasm/kernel.js';
import { floats, ints, load, store } from '../../engine/wasm/operators.js';
import type { Shot } from '../frame.js';
import type { Eye } from '../lit/eye.js';
import { coverOn, type Sides, type Wire } from '../shapes/veils.js';
import { type DepthCanvas, total } from './depth-canvas.js';
import { PlacedMesh } from './skin.js';
import { itemOf } from './solid.js';

/** A mesh with four floats for each vertex: its light, and how much of what is behind it hides. */
export interface Tinted {
  readonly mesh: Mesh;
  readonly tints: Float32Array;
}

/** It adds its tints to the canvas's marks, by the share of each pixel's samples at which it shows. */
export class Veil extends PlacedMesh {
  load({ mesh, tints }: Tinted): [number, number] {
    return this.loadMesh(mesh, this.space.copy(tints));
  }

  draw(canvas: DepthCanvas, index: Local): void {
    const { add, mul, max } = floats;
    const { indices, points } = this.cornersOf(index);
    const tints = indices.map((vertex) => load(itemOf(this.lists.get().notes, vertex, 16)));
    canvas.polygon(
      points,
      ({ at, won, value }) => {
        const tint = mul(max(0, value), total(ints.and(won, floats.of(0.25))));
        emit(store(at, canvas.marks, add(load(at, canvas.marks), tint)));
      },
      tints,
    );
  }
}

/** A shell is plainest at its rim, where the eye looks along it, and it catches the sun as glass does. */
export function tintedGhost(
  mesh: Mesh,
  eye: Eye,
  [lower, level, higher]: Sides,
  shot: Shot,
): Tinted {
  const gain = shot.lighting.ghost * coverOn(shot.look.scheme);
  const { vertices } = mesh;
  const count = vertices.length / VERTEX;
  const tints = new Float32Array(4 * count);
  const [eyeX, eyeY, eyeZ] = eye.position;
  const [sunX, sunY, sunZ] = shot.lighting.sun;
  for (let i = 0, at = 0; i < count; i++, at += VERTEX) {
    const x = eyeX - vertices[at];
    const y = eyeY - vertices[at + 1];
    const z = eyeZ - vertices[at + 2];
    const unit = 1 / Math.sqrt(x * x + y * y + z * z);
    const facing = unit * (x * vertices[at + 3] + y * vertices[at + 4] + z * vertices[at + 5]);
    const lit = sunX * vertices[at + 3] + sunY * vertices[at + 4] + sunZ * vertices[at + 5];
    const mirrored = 2 * facing * lit - unit * (x * sunX + y * sunY + z * sunZ);
    const grazing = 1 - Math.abs(facing);
    const cube = grazing * grazing * grazing;
    const side = vertices[at + 6];
    const strength = gain * vertices[at + 7] * (facing > 0 ? 1 : 0.6);
    const cover = strength * (0.008 + 0.05 * grazing + 1.15 * cube * grazing);
    const glint = mirrored > 0.7 ? strength * 0.3 * ((mirrored - 0.7) / 0.3) ** 5 : 0;
    const end = side < 0 ? lower : higher;
    const towards = Math.min(1, 2 * Math.abs(side));
    for (let channel = 0; channel < 3; channel++) {
      const colour = level[channel] + towards * (end[channel] - level[channel]);
      tints[4 * i + channel] =
        cover * (colour * (1.25 + 0.35 * lit) + 0.12 * cube) + glint * (0.5 + 0.5 * colour);
    }
    tints[4 * i + 3] = cover + glint;
  }
  return { mesh, tints };
}

/** A wire is a ribbon that faces the eye and fades outwards from its middle. `half` is its half width in pixels. */
export function tintedWires(wires: readonly Wire[], eye: Eye, half: number): Tinted {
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
  return { mesh: { vertices, triangles }, tints };
}

const cross = (a: Point, b: Point): number[] =>
  range(3).map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
