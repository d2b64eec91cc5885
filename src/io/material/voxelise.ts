/**
 * Turns triangles into cells. A ray goes through each row of cells along each of the three axes, and
 * votes on which of them are inside. A ray that leaves through a hole can tell, and does not vote, so a
 * mesh need not be closed. A sheet too thin to hold a cell's centre becomes the cells that it crosses.
 */
import { InputError } from '../../engine/error.js';
import { clamp, range, type Shape, stridesOf, volume } from '../../engine/shape.js';
import { type Reading, scanArray } from '../../patterns/reading.js';
import { checkBox } from '../../patterns/reshape.js';

/** A mesh has no cells of its own, so without `span=` it gets this many along its longest side. */
const DEFAULT_SPAN = 48;
/** Along one axis: the most pairs of a ray and a triangle that are tried, and the most crossings besides two for each cell. */
const MAX_TRIES = 2 ** 25;
const MAX_CROSSINGS = 2 ** 20;
/** Rays are moved off the cells' centres by these amounts, so that none runs along the edge of a triangle. */
const NUDGE = [1.37e-4, 0.79e-4];

/** Crossings nearer than this are two sides of one face. */
const SAME_PLACE = 1e-4;

/** Where a ray crosses a triangle, plus 1, and negated if it goes out there. */
type Crossing = number;
const placeOf = (crossing: Crossing): number => Math.abs(crossing) - 1;

/** `corners` are nine numbers to a triangle. The solid has `span` cells along its longest side. */
export function solidOf(corners: Float32Array, span = DEFAULT_SPAN): Reading {
  if (corners.length === 0) throw new InputError('the mesh has no faces; export it with them');
  if (corners.includes(NaN)) throw new Error('a face lacks a corner');
  const low = range(3).map((axis) => extreme(corners, axis, Math.min));
  const sides = range(3).map((axis) => extreme(corners, axis, Math.max) - low[axis]);
  const scale = span / Math.max(...sides);
  if (!(scale > 0 && scale < Infinity))
    throw new InputError('the mesh is a single point, or has no end; export it again');
  const shape = sides.map((side) => Math.max(1, Math.round(side * scale)));
  checkBox(shape);
  const shift = sides.map((side, axis) => (shape[axis] - side * scale) / 2 - low[axis] * scale);
  const places = new Float32Array(corners.length);
  for (let i = 0; i < places.length; i++) places[i] = corners[i] * scale + shift[i % 3];
  const strides = stridesOf(shape);
  const rays = range(3).map((axis) => crossingsAlong(axis, places, shape));

  const votes = new Uint8Array(volume(shape));
  const insides = new Uint8Array(votes.length);
  const forEachRay = (visit: (crossings: Crossing[], first: number, axis: number) => void): void =>
    rays.forEach((along, axis) => {
      const [u, v] = acrossOf(axis);
      for (let j = 0; j < shape[v]; j++)
        for (let i = 0; i < shape[u]; i++)
          visit(along.get(i + j * shape[u]) ?? [], i * strides[u] + j * strides[v], axis);
    });
  forEachRay((all, first, axis) => {
    const crossings = oneSided(all);
    // Overlapping solids need the count of ways in and out. Faces that are wound at random leave only parity.
    const isWound = crossings.reduce((total, crossing) => total + Math.sign(crossing), 0) === 0;
    if (!isWound && crossings.length % 2 === 1) return;
    for (let x = 0, passed = 0, depth = 0; x < shape[axis]; x++) {
      while (passed < crossings.length && placeOf(crossings[passed]) < x + 0.5)
        depth += Math.sign(crossings[passed++]);
      votes[first + x * strides[axis]]++;
      if (isWound ? depth !== 0 : passed % 2 === 1) insides[first + x * strides[axis]]++;
    }
  });
  // A cell that has no vote goes with the one before it.
  const states = votes;
  for (let i = 0; i < states.length; i++)
    states[i] = votes[i] > 0 ? +(2 * insides[i] > votes[i]) : i % shape[0] > 0 ? states[i - 1] : 0;
  const solid = states.slice();
  forEachRay((crossings, first, axis) => {
    const cellAt = (x: number): number =>
      first + clamp(Math.floor(x), 0, shape[axis] - 1) * strides[axis];
    for (const place of crossings.map(placeOf))
      if (!solid[cellAt(place - 0.5)] && !solid[cellAt(place + 0.5)]) states[cellAt(place)] = 1;
  });
  const atSpan = (other: number): Reading => solidOf(corners, other);
  return { rank: 3, scan: scanArray(states, shape), isMaterial: true, span, atSpan };
}

/** Outside any solid, a face that is written both ways leads in, and the next such face out. */
function oneSided(crossings: Crossing[]): Crossing[] {
  const kept: Crossing[] = [];
  for (let i = 0, depth = 0, way = -1; i < crossings.length;) {
    let end = i;
    let net = 0;
    while (placeOf(crossings[end]) - placeOf(crossings[i]) < SAME_PLACE)
      net += Math.sign(crossings[end++]);
    const isTwoSided = net === 0 && depth === 0;
    for (; i < end; i += isTwoSided ? 2 : 1)
      kept.push(isTwoSided ? (way = -way) * Math.abs(crossings[i]) : crossings[i]);
    depth += net;
  }
  return kept;
}

/** A mesh is first made at the default size whatever `span=` says, so only above that does a lower one help. */
const tooManyFaces = (shape: Shape): InputError =>
  new InputError(
    `the mesh has too many large faces, one behind another; ${Math.max(...shape) > DEFAULT_SPAN ? 'lower span=' : 'remove those inside it, or remesh it'}`,
  );

const acrossOf = (axis: number): number[] => [(axis + 1) % 3, (axis + 2) % 3];

function extreme(corners: Float32Array, axis: number, pick: typeof Math.min): number {
  let found = corners[axis];
  for (let at = axis; at < corners.length; at += 3) found = pick(found, corners[at]);
  return found;
}

/** For each ray that meets the mesh, its crossings in order. */
function crossingsAlong(axis: number, p: Float32Array, shape: Shape): Map<number, Crossing[]> {
  const [u, v] = acrossOf(axis);
  const rays = new Map<number, Crossing[]>();
  /** The first and the last ray along an axis that may meet the triangle that starts at `a`. */
  const first = (a: number, along: number): number =>
    Math.max(0, Math.ceil(Math.min(p[a + along], p[a + 3 + along], p[a + 6 + along]) - 0.501));
  const last = (a: number, along: number): number =>
    Math.min(
      shape[along] - 1,
      Math.floor(Math.max(p[a + along], p[a + 3 + along], p[a + 6 + along]) - 0.499),
    );
  let room = MAX_CROSSINGS + 2 * volume(shape);
  let tries = MAX_TRIES;
  /** Twice the area between a ray and the side from one corner to another. */
  const area = (from: number, to: number, x: number, y: number): number =>
    (p[from + u] - x) * (p[to + v] - y) - (p[from + v] - y) * (p[to + u] - x);
  for (let a = 0, b = 3, c = 6; a < p.length; a += 9, b += 9, c += 9) {
    const whole = area(b, c, p[a + u], p[a + v]);
    if (whole === 0) continue;
    for (let j = first(a, v), top = last(a, v); j <= top; j++) {
      for (let i = first(a, u), right = last(a, u); i <= right; i++) {
        if (--tries < 0 || room < 0) throw tooManyFaces(shape);
        const x = i + 0.5 + NUDGE[0];
        const y = j + 0.5 + NUDGE[1];
        const ofA = area(b, c, x, y) / whole;
        const ofB = area(c, a, x, y) / whole;
        const ofC = area(a, b, x, y) / whole;
        if (ofA < 0 || ofB < 0 || ofC < 0) continue;
        room--;
        const place = ofA * p[a + axis] + ofB * p[b + axis] + ofC * p[c + axis];
        const ray = i + j * shape[u];
        if (!rays.has(ray)) rays.set(ray, []);
        rays.get(ray)?.push(Math.sign(whole) * (place + 1));
      }
    }
  }
  for (const crossings of rays.values()) crossings.sort((a, b) => placeOf(a) - placeOf(b));
  return rays;
}
