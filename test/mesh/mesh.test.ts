import { NodeIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { readdirSync } from 'node:fs';
import readVox from 'vox-reader';
import { expect, test } from 'vitest';
import { render } from '../../dist/index.js';
import { parseCsv, workshop } from '../helpers.js';

const SOUP = { d: 3, n: 7, dens: 0.4, steps: 0, seed: 3 };

async function made(options, ...names) {
  const shop = workshop();
  await render({ ...options, out: names.map((name) => shop.path(name)), save: shop.path('a.csv') });
  return { ...shop, cells: parseCsv(shop.read('a.csv')).map(({ x, y, z }) => [x, y, z]) };
}

async function quadsOf(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes));
  expect(issues.messages).toEqual([]);
  const document = await new NodeIO().readBinary(new Uint8Array(bytes));
  const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
  const read = (name, i) => primitive.getAttribute(name).getElement(i, []);
  const indices = primitive.getIndices().getArray();
  return Array.from({ length: indices.length / 6 }, (_, i) => ({
    triangles: [0, 3].map((j) => [0, 1, 2].map((k) => read('POSITION', indices[6 * i + j + k]))),
    normal: read('NORMAL', indices[6 * i]),
    colour: read('COLOR_0', indices[6 * i]),
  }));
}

const trianglesOf = (stl) =>
  Array.from({ length: stl.readUInt32LE(80) }, (_, i) =>
    [1, 2, 3].map((j) => [0, 1, 2].map((k) => stl.readFloatLE(84 + 50 * i + 12 * j + 4 * k))),
  );

const volumeOf = (triangles) =>
  triangles.reduce(
    (total, [a, b, c]) =>
      total +
      [0, 1, 2].reduce(
        (sum, i) =>
          sum + a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]),
        0,
      ) /
        6,
    0,
  );

function expectClosed(triangles) {
  const edges = triangles.flatMap((points) => points.map((p, i) => [p, points[(i + 1) % 3]]));
  const forwards = new Set(edges.map(([a, b]) => `${a} ${b}`));
  expect(forwards.size).toBe(edges.length);
  expect(edges.filter(([a, b]) => !forwards.has(`${b} ${a}`))).toEqual([]);
}

test('a GLB is valid, and has each exposed face once, facing outwards, unmirrored', async () => {
  const { bytes, cells } = await made(SOUP, 'a.glb');
  const quads = await quadsOf(bytes('a.glb'));
  const filled = new Set(cells.map(String));
  const steps = [0, 1, 2].flatMap((axis) => [-1, 1].map((way) => [0, 0, 0].with(axis, way)));
  // Swapping y and z both stands the model up and makes our left-handed axes right-handed.
  const expected = cells.flatMap(([x, y, z]) =>
    steps
      .filter(([i, j, k]) => !filled.has(String([x + i, y + j, z + k])))
      .map(([i, j, k]) => `${[x - 3 + i / 2, z + 0.5 + k / 2, y - 3 + j / 2]} ${[i, k, j]}`),
  );
  const found = quads.map(
    ({ triangles: [[a, , c]], normal }) => `${a.map((x, i) => (x + c[i]) / 2)} ${normal}`,
  );
  expect(found.sort()).toEqual(expected.sort());
  expect(volumeOf(quads.flatMap(({ triangles }) => triangles))).toBeCloseTo(cells.length);
});

test('an STL is closed, with two triangles to an edge even where cubes only touch', async () => {
  const { bytes, cells } = await made(SOUP, 'a.stl');
  const triangles = trianglesOf(bytes('a.stl'));
  expect(bytes('a.stl').length).toBe(84 + 50 * triangles.length);
  expectClosed(triangles);
  expect(volumeOf(triangles)).toBeCloseTo(cells.length, 0);
});

test('a .vox has the cells with y reversed, and the same colours as the GLB', async () => {
  const palette = 'ff0000,0000ff';
  const { bytes, cells } = await made({ ...SOUP, color: 'height', palette }, 'a.vox', 'a.glb');
  const { size, xyzi, rgba } = readVox(bytes('a.vox'));
  expect(size).toEqual({ x: 7, y: 7, z: 7 });
  expect(xyzi.values.map(({ x, y, z }) => String([x, 6 - y, z])).sort()).toEqual(
    cells.map(String).sort(),
  );
  const levelOf = (light) => 255 * (1.055 * light ** (1 / 2.4) - 0.055);
  const quads = await quadsOf(bytes('a.glb'));
  for (const [z, strong, channel] of [
    [6, 'r', 0],
    [0, 'b', 2],
  ]) {
    const colour = rgba.values[xyzi.values.find((voxel) => voxel.z === z).i - 1];
    const face = quads.find(({ triangles }) => triangles[0].every(([, y]) => y === (z && 7)));
    expect(colour[strong]).toBeGreaterThan(200);
    expect(Math.abs(levelOf(face.colour[channel]) - colour[strong])).toBeLessThan(1);
  }
});

test('cut= takes its part from a mesh, and a flat slice is one cell thick', async () => {
  const full = { d: 3, n: 4, dens: 1, steps: 0 };
  const cut = await made({ ...full, cut: 'octant' }, 'a.stl');
  expect(volumeOf(trianglesOf(cut.bytes('a.stl')))).toBeCloseTo(56);
  const flat = await made({ pattern: 'glider', steps: 0 }, 'a.vox');
  expect(readVox(flat.bytes('a.vox'))).toMatchObject({ size: { x: 3, y: 3, z: 1 } });
});

test('a turned slice keeps the thickness of its layers', async () => {
  const turned = { n: 6, init: 'noise', dens: 0.4, steps: 0, light: 'soft', turn: 30 };
  const { bytes, rejects } = await made(turned, 'a.stl', 'a.glb');
  const triangles = trianglesOf(bytes('a.stl'));
  expectClosed(triangles);
  const quads = await quadsOf(bytes('a.glb'));
  const heights = quads.flatMap(({ triangles }) => triangles.flat().map(([, y]) => y));
  expect(heights.some((y) => Math.abs(y - Math.round(y)) > 0.1)).toBe(true);
  expect(Math.max(...heights)).toBeCloseTo(6);
  expect(volumeOf(triangles)).toBeCloseTo(volumeOf(quads.flatMap((quad) => quad.triangles)), 0);
  await rejects('n=6 init=noise steps=0 light=soft turn=30 out=b.vox', /uneven thickness/);
});

test.each([
  ['k=4 n=6 out=a.glb', /out=a.glb: .*use k=3/],
  ['d=3 n=100 px=64 out=a.stl', /100x100x100 cells is merged .*larger px=/],
  ['d=3 n=300x4x4 steps=0 out=a.vox', /holds 256 a side/],
  ['n=6 dens=0 steps=0 out=a.glb', /no cells/],
])('%s is refused, and writes nothing', async (args, message) => {
  const { rejects, dir } = workshop();
  await rejects(args, message);
  expect(readdirSync(dir)).toEqual([]);
});
