import { NodeIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { readdirSync, readFileSync } from 'node:fs';
import readVox from 'vox-reader';
import { expect, test } from 'vitest';
import { render } from '../../dist/index.js';
import { solidAsStl } from '../../src/renderer/mesh/stl.js';
import { parseCsv, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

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

/** Two triangles to each edge, running along it opposite ways, and one fan of them round each vertex. */
function expectClosed(triangles) {
  const fans = new Map();
  let edges = 0;
  for (const points of triangles.map((triangle) => triangle.map(String)))
    points.forEach((vertex, i) => {
      if (!fans.has(vertex)) fans.set(vertex, new Map());
      fans.get(vertex).set(points[(i + 1) % 3], points[(i + 2) % 3]);
    });
  const broken = [...fans].filter(([, fan]) => {
    const [first] = fan.keys();
    let length = 1;
    for (let at = fan.get(first); at !== first && length <= fan.size; at = fan.get(at)) length++;
    edges += fan.size;
    return length !== fan.size;
  });
  expect([broken.map(([vertex]) => vertex), edges]).toEqual([[], 3 * triangles.length]);
}

/** How many of a closed mesh's shells enclose a solid, and not a hollow. */
function piecesOf(triangles) {
  const parents = new Map();
  const root = (vertex) => {
    const path = [];
    for (; parents.has(vertex); vertex = parents.get(vertex)) path.push(vertex);
    for (const each of path) parents.set(each, vertex);
    return vertex;
  };
  for (const [a, ...others] of triangles)
    for (const b of others)
      if (root(`${a}`) !== root(`${b}`)) parents.set(root(`${b}`), root(`${a}`));
  const volumes = new Map();
  for (const triangle of triangles) {
    const shell = root(`${triangle[0]}`);
    volumes.set(shell, (volumes.get(shell) ?? 0) + volumeOf([triangle]));
  }
  return [...volumes.values()].filter((volume) => volume > 0).length;
}

async function documentOf(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes));
  expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  return (await new NodeIO().readBinary(new Uint8Array(bytes))).getRoot();
}

function trianglesIn(mesh) {
  const [primitive] = mesh.listPrimitives();
  const corners = [...primitive.getIndices().getArray()].map((i) =>
    primitive.getAttribute('POSITION').getElement(i, []),
  );
  return corners.flatMap((_, i) => (i % 3 ? [] : [corners.slice(i, i + 3)]));
}

const lowOf = (triangles) =>
  [0, 1, 2].map((axis) => Math.min(...triangles.flat().map((point) => point[axis])));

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
  ['d=3 n=400 dens=0.0001 steps=0 out=a.stl', /400x400x400 cells is too large for a mesh/],
  ['n=6 frames=all out=a.stl', /use out=FOLDER format=stl/],
  ['n=6 frames=9 out=a.glb', /the length of a film is steps=/],
  ['n=6 surface=smooth base=1 out=a.stl', /use surface=cubes/],
  ['net out=f format=glb', /writes pictures only/],
  ['d=3 n=300x4x4 steps=0 out=a.vox', /holds 256 a side/],
  ['n=6 dens=0 steps=0 out=a.glb', /no cells/],
])('%s is refused, and writes nothing', async (args, message) => {
  const { rejects, dir } = workshop();
  await rejects(args, message);
  expect(readdirSync(dir)).toEqual([]);
});

test('each of the 255 ways to fill the cells round a vertex makes a manifold', () => {
  for (let filled = 1; filled < 256; filled++) {
    const at = (...cell) =>
      +cell.every((x) => x === 0 || x === 1) & (filled >> (cell[0] + 2 * cell[1] + 4 * cell[2]));
    const stl = solidAsStl({ size: [2, 2, 2], planes: [0, 1, 2].map(() => [0, 1, 2]), at });
    expectClosed(trianglesOf(Buffer.from(stl)));
  }
});

test('a mesh does not depend on px=, nor a picture on the mesh beside it', async () => {
  const { brane, write, bytes } = quickWorkshop();
  write('rod.rle', 'x = 256, y = 2, z = 2, rule = S4/B4\n256o$o/o!');
  await brane('pattern=rod.rle steps=0 out=a.vox');
  const { size, xyzi } = readVox(bytes('a.vox'));
  expect([size, xyzi.numVoxels]).toEqual([{ x: 256, y: 2, z: 2 }, 258]);
  const { stderr } = await brane('pattern=rod.rle steps=0 px=40 out=b.vox out=b.ppm save=b.rle');
  await brane('pattern=rod.rle steps=0 px=40 out=a.ppm');
  expect([bytes('b.vox'), bytes('b.ppm')]).toEqual([bytes('a.vox'), bytes('a.ppm')]);
  expect(stderr.match(/^(brane:|wrote \S+)/gm)).toEqual([
    'brane:',
    'wrote b.ppm',
    'wrote b.rle',
    'wrote b.vox',
  ]);
});

test('joins hold cubes that touch, and with a base the whole is one piece', async () => {
  const { brane, bytes } = quickWorkshop();
  const counts = [];
  for (const args of ['base=1', 'join=0.3', 'base=1.5 join=0.3']) {
    const { stderr } = await brane(`d=3 n=7 dens=0.1 seed=3 steps=0 ${args} out=a.stl`);
    const triangles = trianglesOf(bytes('a.stl'));
    expectClosed(triangles);
    counts.push([Number(/in (\d+) piece/.exec(stderr)[1]), piecesOf(triangles)]);
  }
  expect(counts[0][0]).toBeGreaterThan(counts[1][0]);
  expect(counts[1][0]).toBeGreaterThan(1);
  expect(counts.slice(1)).toEqual([
    [counts[1][0], counts[1][0]],
    [1, 1],
  ]);
});

test('the generations of a flat pattern stand on their base in one piece', async () => {
  const { brane, bytes } = quickWorkshop();
  await brane('pattern=glider edges=open steps=8 axes=xyt base=2 join=0.25 out=a.stl');
  const triangles = trianglesOf(bytes('a.stl'));
  expectClosed(triangles);
  expect([piecesOf(triangles), Math.max(...triangles.flat().map(([, , z]) => z))]).toEqual([
    1, 11.25,
  ]);
});

test.each(['surface=smooth', 'surface=beads', 'view=whole surface=cubes'])(
  'with %s a GLB and an STL are closed, face outwards and are not mirrored',
  async (args) => {
    const { brane, bytes, write } = quickWorkshop();
    // A block at the front left of the floor, and a lone cell at the back right, above it.
    write('a.rle', 'x = 7, y = 7, z = 5, w = 1\n5$2o$2o/5$2o$2o3/6bo!');
    await brane(`pattern=a.rle steps=0 ${args} out=a.glb out=a.stl`);
    const stl = trianglesOf(bytes('a.stl'));
    const glb = trianglesIn((await documentOf(bytes('a.glb'))).listMeshes()[0]);
    expectClosed(stl);
    expect(volumeOf(glb)).toBeGreaterThan(2);
    // In an STL each of the nine cubes fills its cell.
    expect(volumeOf(stl)).toBeCloseTo(args.includes('cubes') ? 9 : volumeOf(glb), 1);
    for (const [x, y] of stl.flat().filter(([, , z]) => z > 4))
      expect([x > 4, y > 4]).toEqual([true, true]);
    for (const [x, , z] of glb.flat().filter(([, y]) => y > 4))
      expect([x > 1, z < -1]).toEqual([true, true]);
  },
);

const FLIGHT = 'pattern=glider edges=open steps=8';

test('frames=all shows one mesh at a time, each where its cells are', async () => {
  const { brane, bytes } = quickWorkshop();
  await brane(`${FLIGHT} fps=4 frames=all out=a.glb`);
  const root = await documentOf(bytes('a.glb'));
  const channels = root.listAnimations()[0].listChannels();
  const shownAt = (time) =>
    channels.filter((channel) => {
      const sampler = channel.getSampler();
      const step = sampler
        .getInput()
        .getArray()
        .findLastIndex((start) => start <= time);
      return (
        sampler.getInterpolation() === 'STEP' && sampler.getOutput().getElement(step, [])[0] === 1
      );
    });
  const shown = [0, 1, 1.2, 2, 9].map((time) =>
    shownAt(time).map((channel) => channel.getTargetNode()),
  );
  expect(shown.map((nodes) => nodes.map((node) => node.getName()).join())).toEqual(
    [0, 4, 4, 8, 8].map((frame) => `frame 000${frame}`),
  );
  const [first, , , last] = shown.map(([node]) => trianglesIn(node.getMesh()));
  expect(volumeOf(last)).toBeCloseTo(5);
  expect(lowOf(last).map((x, axis) => x - lowOf(first)[axis])).toEqual([2, 0, 2]);
});

test.each([
  ['stl', (file) => lowOf(trianglesOf(file)).map(Math.round), [2, -2, 0]],
  ['vox', (file) => lowOf([readVox(file).xyzi.values.map(({ x, y, z }) => [x, y, z])]), [2, -2, 0]],
  ['glb', async (file) => lowOf(trianglesIn((await documentOf(file)).listMeshes()[0])), [2, 0, 2]],
])('format=%s writes every frame in one frame of reference', async (format, cornerOf, move) => {
  const { brane, path } = quickWorkshop();
  await brane(`${FLIGHT} steps=10 format=${format} out=f`);
  await brane(`${FLIGHT} format=${format} out=f`);
  const names = readdirSync(path('f')).filter((name) => name[0] !== '.');
  expect([names.length, names[8]]).toEqual([9, `0008.${format}`]);
  const [first, last] = await Promise.all(
    [0, 8].map((i) => cornerOf(readFileSync(path('f', names[i])))),
  );
  expect(last.map((x, axis) => x - first[axis])).toEqual(move);
});

test('a film goes on through frames with no cells', async () => {
  const { brane, bytes } = quickWorkshop();
  await brane('d=3 n=5 init=cell steps=2 frames=all out=a.glb out=f format=stl');
  expect((await documentOf(bytes('a.glb'))).listNodes().map((node) => !node.getMesh())).toEqual([
    false,
    true,
    true,
  ]);
  expect(['0000', '0002'].map((name) => trianglesOf(bytes(`f/${name}.stl`)).length)).toEqual([
    12, 0,
  ]);
});

test('a film of too many triangles is refused', () => {
  const film = 'd=3 n=60 rule=S0-26/B dens=0.3 steps=200 frames=all out=a.glb';
  const { status, stderr } = workshop().attempt(film);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/of the 201 frames pass the limit/)]);
});

test("a creature's skin is closed, and lies a little within its faintest cells", async () => {
  const shop = workshop();
  const squid = { pattern: 'squid-4d', steps: 0 };
  await render({ ...squid, surface: 'smooth', out: shop.path('a.stl') });
  const triangles = trianglesOf(shop.bytes('a.stl'));
  expectClosed(triangles);
  await render({ ...squid, surface: 'cubes', out: shop.path('b.stl') });
  const share = volumeOf(triangles) / volumeOf(trianglesOf(shop.bytes('b.stl')));
  expect([share > 0.6, share < 0.8]).toEqual([true, true]);
});
