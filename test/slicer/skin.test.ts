import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { edgesOfCase } from '../../src/slicer/skin/cube.js';
import { VERTEX } from '../../src/slicer/skin/contour.js';
import { skinOf, welded } from '../../src/slicer/skin/skin.js';
import { blur } from '../../src/engine/wasm/blur.js';
import { check, random } from '../helpers.js';

const skin = (cells, fine = 2) =>
  welded(
    skinOf(
      Float32Array.from(
        cells.flatMap((cell) => [...cell.map((x) => x + 0.5), 1, 1, 1, 0.2, 0.4, 0.6]),
      ),
      { fine, least: 0.04, isOnGrid: fine !== 1.25, isFlattened: false, tightness: 1 },
    ),
  );
const vertexOf = ({ vertices }, i) => [...vertices.subarray(VERTEX * i, VERTEX * (i + 1))];
const trianglesOf = ({ triangles }) =>
  range(triangles.length / 3).map((i) => [...triangles.subarray(3 * i, 3 * i + 3)]);

function volumeOf(mesh) {
  const triple = ([a, b, c]) =>
    range(3).reduce(
      (total, i) =>
        total + a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]),
      0,
    );
  return trianglesOf(mesh).reduce(
    (total, each) => total + triple(each.map((i) => vertexOf(mesh, i))) / 6,
    0,
  );
}

test('each case of the table has a corner on just the edges that the surface crosses', () => {
  range(256)
    .map(edgesOfCase)
    .forEach((edges, inside) => {
      const crossed = range(24).filter((edge) => {
        const step = 1 << (edge >> 3);
        return (
          !(edge & step & 7) &&
          ((inside >> (edge & 7)) & 1) !== ((inside >> ((edge & 7) | step)) & 1)
        );
      });
      expect([...new Set(edges)].sort((a, b) => a - b)).toEqual(crossed);
    });
});

test('the skin of any cells is closed and faces outwards, even where it is made in parts', () => {
  const property = fc.property(
    fc.nat(1e6),
    fc.constantFrom(6, 14, 400),
    fc.constantFrom(1, 1.25, 1.75, 2),
    (seed, length, fine) => {
      const next = random(seed);
      const cells = range(120).map(() => [length, 6, 6].map((side) => Math.floor(side * next())));
      const mesh = skin(cells, fine);
      const edges = trianglesOf(mesh).flatMap(([a, b, c]) => [
        `${a} ${b}`,
        `${b} ${c}`,
        `${c} ${a}`,
      ]);
      const all = new Set(edges);
      expect(all.size).toBe(edges.length);
      expect(edges.filter((edge) => !all.has(edge.split(' ').reverse().join(' ')))).toEqual([]);
      expect(volumeOf(mesh)).toBeGreaterThan(20);
    },
  );
  check(property, 12);
});

test('a ball of cells has a round skin of its own volume, with true normals and its colour', () => {
  const cells = range(21 ** 3)
    .map((i) => [i % 21, Math.floor(i / 21) % 21, Math.floor(i / 441)])
    .filter((cell) => Math.hypot(...cell.map((x) => x - 10)) <= 8);
  const mesh = skin(cells, 1);
  expect(volumeOf(mesh) / cells.length).toBeCloseTo(1.05, 0.8);
  for (const i of range(mesh.vertices.length / VERTEX)) {
    const vertex = vertexOf(mesh, i);
    const offset = vertex.slice(0, 3).map((x) => x - 10.5);
    const radius = Math.hypot(...offset);
    expect(Math.abs(radius - 8.1)).toBeLessThan(0.4);
    expect(
      offset.reduce((total, x, axis) => total + x * vertex[3 + axis], 0) / radius,
    ).toBeGreaterThan(0.97);
    expect(vertex[7]).toBeCloseTo(0.4, 4);
  }
});

test('two lone cells a million apart each show, and the space between them costs nothing', () => {
  const one = skin([[0, 0, 0]]);
  expect(volumeOf(one)).toBeGreaterThan(1);
  expect(
    skin([
      [0, 0, 0],
      [1e6, 1e6, 1e6],
    ]).triangles,
  ).toHaveLength(2 * one.triangles.length);
});

test('a blur is the sum that its taps say, at any length and stride', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 70 }),
    fc.integer({ min: 1, max: 9 }),
    (length, stride) => {
      const next = random(length);
      const values = new Float32Array(length).map(next);
      const pass = (line, by) =>
        line.map((_, i) =>
          range(5).reduce(
            (total, j) => total + [0.1, 0.2, 0.4, 0.2, 0.1][j] * (line[i + (j - 2) * by] ?? 0),
            0,
          ),
        );
      const wanted = pass(pass([...values], stride), 1);
      blur(values, [stride, 1], [0.4, 0.2, 0.1]);
      wanted.forEach((value, i) => expect(values[i]).toBeCloseTo(value, 5));
    },
  );
  check(property, 40);
});
