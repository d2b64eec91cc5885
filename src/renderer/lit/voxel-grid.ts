/** A slice's voxels, where kernels can read them, and the order in which they are visited. */
import { clamp, type Point, range, volume } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  variable,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { FULL, VOXEL, type VoxelSlice } from '../../slicer/slice.js';

/** Voxels are visited in chunks of this many to a side. Those cover few pixels, which stay in the cache, and many are wholly hidden. */
const CHUNK = 8;
/**
 * Each axis of a chunk is a record of vectors: the middle of its cells and half their extent, in
 * that axis's lane; the bytes of what follows; and for each cell, what it adds to a voxel's `place`.
 */
const AXIS = { middle: 0, reach: 16, length: 32, cells: 48, bytes: 48 + 16 * CHUNK };

/** A box's middle, and how far it reaches from there, with x, y and z in their lanes. */
export interface VoxelBox {
  readonly middle: Floats;
  readonly reach: Floats;
}

export interface Voxel extends VoxelBox {
  /** Its x, y and z as integers, and then its address. */
  readonly place: Ints;
  readonly address: Int;
}

/** Voxels as their sizes, from 0 to 1. */
export const sizesOf = (voxels: Ints): Floats => voxels.field(VOXEL.size).toFloats().div(FULL);

/**
 * There is an empty cell between rows, an empty row between layers, and an empty layer at each end,
 * so every voxel has six neighbours that can be read.
 */
export class VoxelGrid {
  /** The bytes from a cell to the next along each axis, the address of the first, and the bytes of all. */
  strides: readonly number[] = [];
  first = 0;
  bytes = 0;
  slice!: VoxelSlice;
  /** `heights` is the address of where each layer starts, and the last one ends. */
  readonly settings;
  /** For each axis, the addresses of its chunks' records. */
  private chunks: number[][] = [];
  private readonly live: number;

  constructor(private readonly space: Workspace) {
    this.settings = space.table({ shape: Ints, strides: Ints, heights: Int });
    this.live = space.reserve(16 * CHUNK ** 3);
  }

  load(slice: VoxelSlice, eye: Point): void {
    const { space } = this;
    const { shape, voxels, bounds } = slice;
    const [nx, ny, nz] = shape;
    const [, row, layer] = (this.strides = [4, 4 * (nx + 1), 4 * (nx + 1) * (ny + 1)]);
    this.slice = slice;
    this.bytes = 4 * volume([nx + 1, ny + 1, nz + 2]);
    this.first = space.zeros(this.bytes + row) + 4 + row + layer;
    forEachRow(ny * nz, (i) => {
      const address = this.first + (i % ny) * row + Math.floor(i / ny) * layer;
      space.words.set(voxels.subarray(i * nx, (i + 1) * nx), address / 4);
    });
    const edges = [range(nx + 1), range(ny + 1), bounds ?? range(nz + 1)];
    this.chunks = edges.map((each, axis) => this.chunksAlong(axis, each, eye[axis]));
    const heights = space.copy(Float32Array.from(edges[2]));
    this.settings.set({ shape: [nx, ny, nz], strides: this.strides, heights });
  }

  /** Each axis is walked outwards from the eye, which puts a voxel before all that it hides. */
  private chunksAlong(axis: number, edges: readonly number[], eye: number): number[] {
    const { space } = this;
    const side = edges.length - 1;
    const nearest = clamp(
      edges.findLastIndex((edge) => edge <= eye),
      0,
      side - 1,
    );
    const order = range(side).map((i) => (i <= nearest ? nearest - i : i));
    return range(Math.ceil(side / CHUNK)).map((chunk) => {
      const cells = order.slice(CHUNK * chunk, CHUNK * (chunk + 1));
      const low = edges[Math.min(...cells)];
      const high = edges[Math.max(...cells) + 1];
      const at = space.zeros(AXIS.bytes);
      space.floats[(at + AXIS.middle) / 4 + axis] = (low + high) / 2;
      space.floats[(at + AXIS.reach) / 4 + axis] = (high - low) / 2;
      space.words[(at + AXIS.length) / 4] = 16 * cells.length;
      cells.forEach((cell, i) => {
        const place = (at + AXIS.cells) / 4 + 4 * i;
        space.words[place + axis] = cell;
        space.words[place + 3] = cell * this.strides[axis] + (axis === 0 ? this.first : 0);
      });
      return at;
    });
  }

  /** Calls a kernel for each chunk, nearest first. A chunk is three numbers, which the statements below take. */
  eachChunk(kernel: (...chunk: number[]) => void): void {
    const [xs, ys, zs] = this.chunks;
    for (const z of zs) for (const y of ys) for (const x of xs) kernel(x, y, z);
  }

  boxOf(chunk: Int[]): VoxelBox {
    const sum = (part: number): Floats => Floats.sum(chunk.map((at) => Floats.load(at, part)));
    return { middle: sum(AXIS.middle), reach: sum(AXIS.reach) };
  }

  eachVoxel(chunk: Int[], visit: (voxel: Voxel) => void): void {
    // The voxels are listed first, since a branch on each cell could not be foretold.
    const end = variable(this.live);
    const list = (axis: number, outer: Ints): void =>
      each(chunk[axis], chunk[axis].add(Int.load(chunk[axis], AXIS.length)), 16, (cell) => {
        const place = outer.add(Ints.load(cell, AXIS.cells));
        if (axis > 0) return list(axis - 1, place);
        place.store(end);
        end.advance(Int.load(place.lane(3)).ne(0).mul(16));
      });
    list(2, Ints.of(0));
    each(this.live, end, 16, (entry) => {
      const place = Ints.load(entry);
      const [z, address] = [8, 12].map((lane) => Int.load(entry, lane));
      const layer = this.settings.row().heights.add(z.mul(4));
      const low = place.toFloats().swizzle('xyZw', Floats.loadSplat(layer));
      const half = Floats.of(1).swizzle('xyZw', Floats.loadSplat(layer, 4).sub(low)).mul(0.5);
      const reach = half.mul(sizesOf(Ints.loadSplat(address)));
      visit({ place, address, middle: low.add(half), reach });
    });
  }
}
