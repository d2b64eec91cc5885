/** One smooth skin round a set of cells, made in parts so that empty space costs nothing. */
import { type Box, range, volume } from '../../engine/shape.js';
import { Workspace } from '../../engine/wasm/dialect.js';
import { matches } from '../list.js';
import { scratch } from '../scratch.js';
import { Contour, type Mesh, VERTEX } from './contour.js';
import { SPLAT, FieldMaker, type SkinStyle, SPREAD } from './field.js';

/** A grid is split while it has more places than this for each splat, or more than this in all. */
const SPARSEST = 150;
const LARGEST = 2 ** 21;
const SMALLEST = 24 ** 3;

let tools: { space: Workspace; maker: FieldMaker; contour: Contour } | undefined;

export function skinOf(splats: Float32Array, style: SkinStyle): Mesh {
  const space = tools?.space ?? new Workspace();
  const { maker, contour } = (tools ??= {
    space,
    maker: new FieldMaker(space),
    contour: new Contour(space),
  });
  let address = 0;
  const cover = (members: Int32Array, part: Box): void => {
    if (members.length === 0) return;
    const bounds = boundsOf(splats, members);
    const low = bounds.low.map((x, axis) => Math.max(x - 2, part.low[axis]));
    const high = bounds.high.map((x, axis) => Math.min(x + 2, part.high[axis]));
    const sides = low.map((x, axis) => high[axis] - x);
    if (sides.some((side) => side <= 0)) return;
    if (volume(sides) <= Math.min(LARGEST, Math.max(SMALLEST, SPARSEST * members.length))) {
      return space.briefly(() =>
        contour.add(maker.make(address, members, bounds, style), { low, high }, style.fine),
      );
    }
    const axis = sides.indexOf(Math.max(...sides));
    const middle = low[axis] + (sides[axis] >> 1);
    const past = (at: number): number => splats[at + axis] - 0.5 - middle;
    cover(
      members.filter((at) => past(at) < SPREAD + 3),
      { low, high: high.with(axis, middle) },
    );
    cover(
      members.filter((at) => past(at) > -SPREAD - 3),
      { low: low.with(axis, middle), high },
    );
  };
  const all = scratch(Int32Array, splats.length / SPLAT);
  for (let i = 0; i < all.length; i++) all[i] = SPLAT * i;
  const everywhere = { low: range(3).fill(-Infinity), high: range(3).fill(Infinity) };
  return space.briefly(() => {
    address = space.copy(splats);
    return { ...contour.collect(() => cover(all, everywhere)), step: 1 / style.fine };
  });
}

/** The first and the last cells that the splats touch. The grid has a point in the middle of each cell. */
function boundsOf(splats: Float32Array, members: Int32Array): Box {
  const [low, high] = [-1, 1].map((way) =>
    range(3).map((axis) => way * Math.ceil(farthest(splats, members, axis, way)) + 0),
  );
  return { low, high };
}

function farthest(splats: Float32Array, members: Int32Array, axis: number, way: number): number {
  let most = -Infinity;
  for (let i = 0; i < members.length; i++) {
    const x = way * (splats[members[i] + axis] - 0.5);
    if (x > most) most = x;
  }
  return most;
}

/** The mesh as one piece. Where two parts of space meet, each has made its own copy of the vertices. */
export function welded({ vertices, triangles }: Mesh): Mesh {
  const places = vertices.filter((_, i) => i % VERTEX < 3);
  const bits = new Int32Array(places.buffer);
  const twins = matches(bits, bits, 3);
  let count = 0;
  const numbers = twins.map((twin, i) => (twin === i ? count++ : -1));
  return {
    vertices: vertices.filter((_, i) => numbers[Math.floor(i / VERTEX)] >= 0),
    triangles: triangles.map((vertex) => numbers[twins[vertex]]),
  };
}
