import type { Point } from '../shape.js';
import { instantiate, type Exports } from '../wasm/assembler.js';
import { layerFor, type MemoryMap } from './memory-map.js';

export interface PassJob {
  /** The modules of the sums, and of the last pass. */
  readonly module: WebAssembly.Module;
  readonly last: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly map: MemoryMap;
}

/**
 * Calls the kernel's passes in an order that keeps partial sums in cache. It streams along the last
 * axis, a batch of layers at a time, and never holds sums for the whole grid.
 */
export class PassScheduler {
  private readonly kernel: Exports;
  /** The passes along the last two axes. */
  private readonly rowPass: Exports[string];
  private readonly lastPass: Exports[string];
  /** By axis, what `sumsUpTo` made. */
  private readonly sums: Exports[string][];
  private readonly memory: WebAssembly.Memory;
  private readonly map: MemoryMap;
  private readonly last: number;
  private readonly arena: number;
  private readonly zeros: number;
  private readonly written?: Uint8Array;

  constructor({ module, last, memory, map }: PassJob, thread: number) {
    const kernel = (this.kernel = instantiate(module, memory));
    this.rowPass = kernel[`pass${map.sides.length - 2}`];
    this.lastPass = instantiate(last, memory).pass;
    this.sums = map.tileBytes.map((_, axis) => kernel[axis]);
    this.memory = memory;
    this.map = map;
    this.last = map.sides.length - 1;
    this.arena = map.arenas[thread];
    this.zeros = this.arena + map.zeros;
    if (map.written && map.skipsEmptyLayers)
      this.written = new Uint8Array(memory.buffer, map.written, map.sides[this.last]);
  }

  /** To be told of a cell that is set. */
  touch(point: Point): void {
    if (this.written) this.written[point[this.last] ?? 0] = 1;
  }

  /** Steps one of `parts` equal parts of the last axis, from plane `turn` into the other. */
  step(turn: number, part: number, parts: number): void {
    const side = this.map.sides[this.last];
    const from = Math.floor((side * part) / parts);
    const to = Math.floor((side * (part + 1)) / parts);
    if (this.map.skipsEmptyLayers) this.stepOccupied(turn, from, to);
    else this.stepLayers(turn, from, to);
  }

  /** Leaves out the layers that have no cell in or beside them, as most have while a band is thin. */
  private stepOccupied(turn: number, from: number, to: number): void {
    const { planes, sides, rowBytes } = this.map;
    const side = sides[this.last];
    const bytes = rowBytes[this.last];
    const isEmpty = (plane: number, layer: number): boolean => {
      const real = (layer + side) % side;
      const start = planes[plane] + real * bytes;
      return this.written?.[real] === 0 || this.kernel.isEmpty(start, start + bytes) === 1;
    };
    let first = from;
    for (let layer = from - 2, emptyRun = 0; layer < to; layer++) {
      emptyRun = isEmpty(turn, layer + 1) ? emptyRun + 1 : 0;
      if (emptyRun < 3 || planes.some((_, plane) => plane > 1 && !isEmpty(plane, layer))) continue;
      if (first < layer) this.stepLayers(turn, first, layer);
      first = layer + 1;
      // Memory that was never written takes no room, so it is only cleared if it must be.
      if (isEmpty(1 - turn, layer)) continue;
      new Uint8Array(this.memory.buffer, planes[1 - turn] + layer * bytes, bytes).fill(0);
    }
    if (first < to) this.stepLayers(turn, first, to);
  }

  private stepLayers(turn: number, from: number, to: number): void {
    const { sides, stripRows } = this.map;
    const side = sides[this.last - 1];
    this.written?.fill(1, from, to);
    if (!stripRows) return this.stepStrip(turn, from, to, 0, 0);
    for (let row = 0; row < side; row += stripRows)
      this.stepStrip(turn, from, to, row, Math.min(stripRows, side - row));
  }

  /** Steps layers `from` to `to`: `rows` rows of each from `row`, or all of each if `rows` is 0. */
  private stepStrip(turn: number, from: number, to: number, row: number, rows: number): void {
    const { map, last, arena, zeros } = this;
    const { layerBytes, planes } = map;
    const side = map.sides[last];
    const stride = map.rowBytes[last];
    const start = row * map.rowBytes[last - 1];
    const length = rows ? rows * map.rowBytes[last - 1] : stride;

    /** Sums `count` layers from `layer` into `target`. Only one beyond an edge is ever asked for. */
    const sumLayers = (layer: number, count: number, target: number): number => {
      const real = side === 1 && layer !== 0 ? undefined : layerFor(map.rims, layer, side);
      if (real === undefined) return zeros;
      const source = planes[turn] + real * stride;
      if (!rows) this.sums[last - 1](source, target, count * stride, arena);
      for (let i = 0; rows && i < count; i++) {
        this.sumStrip(source + i * stride, target + i * layerBytes, row, rows);
      }
      return target;
    };

    let before = sumLayers(from - 1, 1, arena + map.batches[1]);
    let first = sumLayers(from, 1, arena + map.batches[1] + layerBytes);
    for (let layer = from, batch = 0; layer < to; layer += map.batchLayers, batch ^= 1) {
      const count = Math.min(map.batchLayers, to - layer);
      const rest = arena + map.batches[batch];
      let after = rest + (count - 1) * layerBytes;
      const inside = layer + count < side ? count : count - 1;
      sumLayers(layer + 1, inside, rest);
      if (inside < count) after = sumLayers(side, 1, after);
      const at = layer * stride + start;
      const target = planes[1 - turn] + at;
      const decay = planes.length > 2 ? planes[2] + at : 0;
      const present = planes[turn] + at;
      this.lastPass(target, before, first, rest, after, count, length, present, decay);
      if (map.sheetBits % 128 !== 0) this.kernel.trim(target, count * stride, length);
      before = after - layerBytes;
      first = after;
    }
  }

  /** Sums `rows` rows of one layer, from `row`, over every axis but the last. */
  private sumStrip(layer: number, target: number, row: number, rows: number): void {
    const axis = this.last - 1;
    const side = this.map.sides[axis];
    const bytes = this.map.rowBytes[axis];
    const sumRows = (from: number, count: number): number => {
      const real = layerFor(this.map.rims, from, side);
      if (real === undefined) return this.zeros;
      const sums = this.arena + this.map.scratch[axis] + (from - row + 1) * bytes;
      this.sums[axis - 1](layer + real * bytes, sums, count * bytes, this.arena);
      return sums;
    };
    const before = sumRows(row - 1, 1);
    const first = sumRows(row, rows);
    const after = sumRows(row + rows, 1);
    this.rowPass(target, before, first, first + bytes, after, rows, bytes);
  }
}
