import { growTo, MAX_PAGES, PAGE_BYTES } from '../../wasm/assembler.js';
import { HashedBlocks, NO_BLOCK } from '../blocks.js';
import { PointIndex } from '../point-index.js';
import { ID, marginOf, OCCUPIED, type TileLayout } from './layout.js';

/** Addresses stay positive as 32-bit integers. */
const MAX_BYTES = (MAX_PAGES * PAGE_BYTES) / 2;

/** The tiles that exist, each linked to its neighbours. A tile is known by its address in the memory. */
export class TileMap {
  readonly index: PointIndex;
  memory = new WebAssembly.Memory({ initial: 1 });
  /** The whole memory. Adding a tile may replace it. */
  words: Int32Array;
  /**
   * The part of each tile that is to be stepped, at the tile's address shifted right by `shift`.
   * Many tiles wake each one, so this lies apart from them, where it stays in cache.
   */
  parts: Int32Array;
  readonly shift: number;
  readonly limit: number;
  private readonly probe: Int32Array;

  constructor(
    readonly layout: TileLayout,
    limit: number,
  ) {
    this.limit = Math.min(limit, MAX_BYTES);
    this.index = new PointIndex(layout.sides.length);
    this.probe = new Int32Array(layout.sides.length);
    this.shift = 31 - Math.clz32(layout.tileBytes);
    this.words = new Int32Array(this.memory.buffer);
    this.parts = new Int32Array(this.words.byteLength >>> this.shift);
    this.reserve(layout.firstTile);
  }

  /** Moves the tiles to a memory that threads can share. Gives false if there is no room for one. */
  share(): boolean {
    const pages = { initial: this.words.byteLength / PAGE_BYTES, maximum: MAX_BYTES / PAGE_BYTES };
    try {
      this.memory = new WebAssembly.Memory({ ...pages, shared: true });
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
    const used = this.words.subarray(0, this.address(this.index.size) >> 2);
    this.words = new Int32Array(this.memory.buffer);
    this.words.set(used);
    return true;
  }

  address(id: number): number {
    return this.layout.firstTile + id * this.layout.tileBytes;
  }

  /** Makes an empty tile where there is none. Returns 0 if there is no room for it. */
  add(position: Int32Array): number {
    const { size, bytes } = this.index;
    const tile = this.address(size);
    const end = this.address(size + 1);
    // Beside the memory, a tile has its place in the index, in `parts` and in the stepper's lists.
    if (end + 2 * bytes + 24 * size > this.limit) return 0;
    this.reserve(end);
    this.words.fill(0, tile >> 2, end >> 2);
    this.link(tile, position);
    return tile;
  }

  /** Adds the tile that is `way` tiles from this one along each axis whose bit is set. */
  addNeighbour(tile: number, axes: number, way: number): number {
    const position = this.index.read(this.words[(tile >> 2) + ID]);
    for (let axis = 0; axis < position.length; axis++) position[axis] += ((axes >> axis) & 1) * way;
    return this.add(position);
  }

  /** Drops the tiles that fail the test. The others move down, and so change their addresses. */
  keep(test: (tile: number) => boolean): void {
    const { index, words, layout } = this;
    const count = index.size;
    index.clear();
    for (let id = 0; id < count; id++) {
      const from = this.address(id);
      const to = this.address(index.size);
      if (!test(from)) continue;
      if (to < from) words.copyWithin(to >> 2, from >> 2, (from + layout.tileBytes) >> 2);
      words.fill(0, (to + layout.links[0]) >> 2, (to + layout.cells[0]) >> 2);
      this.link(to, index.read(id));
    }
  }

  private link(tile: number, position: Int32Array): void {
    const { words, probe, layout } = this;
    const d = probe.length;
    words[(tile >> 2) + ID] = this.index.add(position);
    for (let turn = 0; turn < 2; turn++) {
      for (let axes = 0; axes < 1 << d; axes++) {
        for (let axis = 0; axis < d; axis++)
          probe[axis] = position[axis] + ((axes >> axis) & 1) * (1 - 2 * turn);
        const id = this.index.find(probe);
        if (id < 0) continue;
        const other = this.address(id);
        words[((tile + layout.links[turn]) >> 2) + axes] = other;
        words[((other + layout.links[1 - turn]) >> 2) + axes] = tile;
      }
    }
  }

  private reserve(bytes: number): void {
    const held = this.words.byteLength;
    if (bytes <= held) return;
    // Pages that are never touched cost nothing, and each growth costs a pause.
    growTo(this.memory, Math.max(bytes, Math.min(4 * held, MAX_BYTES)));
    this.words = new Int32Array(this.memory.buffer);
    const { parts } = this;
    this.parts = new Int32Array(this.words.byteLength >>> this.shift);
    this.parts.set(parts);
  }
}

/** The generation of one turn, in every tile. */
export class TileCells extends HashedBlocks {
  constructor(
    private readonly map: TileMap,
    private readonly turn: number,
  ) {
    const origin = map.layout.sides.map((side) => turn - marginOf(side));
    super(map.layout, origin, map.index);
  }

  get words(): Int32Array {
    return this.map.words;
  }

  blockOf(id: number): number {
    const { map, turn } = this;
    const tile = map.address(id);
    return map.words[(tile >> 2) + OCCUPIED + turn] > 0
      ? (tile + map.layout.cells[turn]) >> 2
      : NO_BLOCK;
  }
}
