/**
 * Steps a grid under a rule of any range, by running sums. From the last axis down, a window slides
 * along: it adds the layer that enters and takes away the layer that leaves, so its width costs
 * nothing. Each layer of sums is then the source for the axis below, and only one is ever kept.
 */
import { bitLength } from '../fast/logic.js';
import { Regions } from '../fast/planes.js';
import type { BitLayout } from '../grid.js';
import { type LayerRun, neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import { clamp, modulo, range, roundUp, stridesOf, volume } from '../shape.js';
import { type Exports, instantiate } from '../wasm/assembler.js';
import { GROUP } from './kernel.js';

/** The bytes of sums that a pass writes in a call, so that they stay in the first cache. */
const BATCH_BYTES = 8192;

/**
 * Where everything lies in memory, in bytes. Lanes lie just as the bits of a plane do, and each row
 * along x has a gap after it, as wide as the windows at its ends need.
 */
export interface WideMap extends BitLayout {
  /** The grid's sides. A line has a second one, of 1, to stream along. */
  readonly sides: readonly number[];
  /** Cells from a layer to the next along each of those axes, gaps included. */
  readonly layerCells: readonly number[];
  readonly laneBytes: number;
  /** The cells before a batch of rows from which the running sum along x starts. */
  readonly lead: number;
  /** The two planes of live cells, which take turns, and the decay planes. */
  readonly planes: readonly number[];
  /** Each thread's sums. The offsets below count from here. */
  readonly arenas: readonly number[];
  /** For each axis but x, the layers in a batch, and a batch of sums for each part of the stage before. */
  readonly batchLayers: readonly number[];
  readonly batches: readonly (readonly number[])[];
  readonly zeros: number;
  readonly totals: number;
  readonly bytes: number;
}

export function wideMapOf({ shape, rule, edges }: LifeWorld, threads = 1): WideMap {
  const { range: reach, size, stages } = neighbourhoodOf(rule, shape.length);
  const sides = shape.length > 1 ? shape : [...shape, 1];
  const laneBytes = size + 1 < 2 ** 16 ? 2 : 4;
  // A torus's rows are repeated in whole vectors, which spill further from a row shorter than one.
  const halo = roundUp(reach, 8) + (sides[0] < 8 ? 8 : 0);
  const pitch = roundUp(sides[0] + (edges === 'wrap' ? 2 * halo : reach), GROUP);
  const padded = sides.with(0, pitch);
  const layerCells = stridesOf(padded);
  const lead = roundUp(halo + reach + 1, GROUP);
  const batchLayers = sides.map((side, axis) =>
    clamp(Math.floor(BATCH_BYTES / laneBytes / layerCells[axis]), 1, side),
  );
  const batchCells = (axis: number): number => batchLayers[axis] * layerCells[axis];

  const arena = new Regions();
  const takeLanes = (cells: number, margin = 0): number =>
    arena.take(laneBytes * cells, laneBytes * margin);
  const all = new Regions();
  const planeBytes = volume(padded) / 8;
  return {
    sheetAxes: 1,
    sheetBits: sides[0],
    sheetBytes: pitch / 8,
    strides: layerCells.slice(0, shape.length),
    planeBytes,
    sides,
    layerCells,
    laneBytes,
    lead,
    batchLayers,
    batches: sides.map((_, axis) =>
      (stages[axis - 1] ?? []).map(() => takeLanes(batchCells(axis), axis === 1 ? 2 * lead : 0)),
    ),
    zeros: takeLanes(lead + Math.max(...range(sides.length).map(batchCells))),
    totals: takeLanes(lead + batchCells(1)),
    planes: range(2 + bitLength(rule.states - 2)).map(() => all.take(planeBytes)),
    arenas: range(threads).map(() => all.take(arena.end)),
    bytes: all.end,
  };
}

export interface WideJob {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly map: WideMap;
  readonly world: LifeWorld;
}

/** A run of one of the parts that have been summed so far. */
type Term = LayerRun & { readonly source: number };

/** The pass along one axis. */
interface Pass {
  /** For each part of the stage before, where its sums go and the windows that they add up. */
  readonly sums: readonly { readonly batch: number; readonly terms: readonly Term[] }[];
  readonly slide: Exports[string];
  readonly side: number;
  /** Of a layer of the target, and of the source, which for the last axis is bits. */
  readonly layerBytes: number;
  readonly sourceBytes: number;
}

export class WideScheduler {
  private readonly kernel: Exports;
  private readonly map: WideMap;
  private readonly world: LifeWorld;
  private readonly words: Int32Array;
  private readonly passes: readonly Pass[];
  /** The totals at which a cell lives. `self` is 1 for a live cell, which is in its own total. */
  private readonly intervals: readonly { self: number; low: number; high: number }[];
  private readonly arena: number;
  private readonly zeros: number;
  private readonly wrap: boolean;
  private turn = 0;

  constructor(
    { module, memory, map, world }: WideJob,
    thread: number,
    kernel = instantiate(module, memory),
  ) {
    this.kernel = kernel;
    this.map = map;
    this.world = world;
    this.words = new Int32Array(memory.buffer);
    this.arena = map.arenas[thread];
    this.zeros = this.arena + map.zeros;
    this.wrap = world.edges === 'wrap';
    this.intervals = [world.rule.birth, world.rule.survive].flatMap((counts, self) =>
      counts.map(([low, high]) => ({ self, low: low + self, high: high + self })),
    );
    this.passes = map.sides.map((_, axis) => this.passAlong(axis));
  }

  /** Steps one of `parts` equal parts of the last axis, from plane `turn` into the other. */
  step(turn: number, part: number, parts: number): void {
    const last = this.passes.length - 1;
    const { side } = this.passes[last];
    this.turn = turn;
    const [from, to] = [part, part + 1].map((i) => Math.floor((side * i) / parts));
    this.sweep(last, this.map.planes[turn], from, to, 0);
  }

  private passAlong(axis: number): Pass {
    const { map, world, arena } = this;
    const { stages } = neighbourhoodOf(world.rule, world.shape.length);
    const isLast = axis === map.sides.length - 1;
    const targets = axis === 0 ? [map.totals] : map.batches[axis];
    const sums = targets.map((batch) => ({ batch: arena + batch, terms: [] as Term[] }));
    (stages[axis] ?? [{ runs: [{ from: 0, to: 0, part: 0 }] }]).forEach(({ runs }, i) => {
      const source = isLast ? 0 : arena + map.batches[axis + 1][i];
      for (const { from, to, part } of runs) sums[part].terms.push({ from, to, part, source });
    });
    const layerBytes = map.layerCells[axis] * map.laneBytes;
    const slide = isLast ? this.kernel.slideBits : this.kernel.slide;
    return {
      sums,
      slide,
      side: map.sides[axis],
      layerBytes,
      sourceBytes: isLast ? map.layerCells[axis] / 8 : layerBytes,
    };
  }

  /** Steps layers `from` to `to`. Their sources start `offset` bytes in, and the axis at this cell. */
  private sweep(axis: number, offset: number, from: number, to: number, cell: number): void {
    const pass = this.passes[axis];
    const { sums, layerBytes } = pass;
    const layers = this.map.batchLayers[axis];
    const layerCells = this.map.layerCells[axis];
    for (let layer = from; layer < to; layer += layers) {
      const count = Math.min(layers, to - layer);
      for (const { batch, terms } of sums) {
        if (layer === from) this.start(pass, terms, batch, offset, layer);
        else this.slideOn(pass, terms, batch, batch + (layers - 1) * layerBytes, offset, layer, 1);
        if (count > 1)
          this.slideOn(pass, terms, batch + layerBytes, batch, offset, layer + 1, count - 1);
      }
      if (axis === 1) this.finish(count, cell + layer * layerCells);
      for (let i = 0; axis > 1 && i < count; i++)
        this.sweep(
          axis - 1,
          i * layerBytes,
          0,
          this.passes[axis - 1].side,
          cell + (layer + i) * layerCells,
        );
    }
  }

  /** Adds up the windows at one layer from nothing. */
  private start(
    pass: Pass,
    terms: readonly Term[],
    target: number,
    offset: number,
    layer: number,
  ): void {
    const { zeros } = this;
    let base = zeros;
    for (const { from, to, source } of terms) {
      for (let at = layer + from; at <= layer + to; at++, base = target)
        pass.slide(
          target,
          target + pass.layerBytes,
          base,
          this.layerAt(pass, source + offset, at),
          zeros,
        );
    }
  }

  /** Writes the sums of `count` layers from `layer` on, given those of the layer before at `before`. */
  private slideOn(
    pass: Pass,
    terms: readonly Term[],
    target: number,
    before: number,
    offset: number,
    layer: number,
    count: number,
  ): void {
    const { layerBytes } = pass;
    // Several windows over several layers first add up their changes, and those are then run together.
    const isDirect = count === 1 || terms.length === 1;
    let base = isDirect ? before : this.zeros;
    for (const { from, to, source } of terms) {
      for (let done = 0; done < count;) {
        const enters = layer + done + to;
        const leaves = layer + done + from - 1;
        const layers = Math.min(count - done, this.toEdge(pass, enters), this.toEdge(pass, leaves));
        const at = target + done * layerBytes;
        const entering = this.layerAt(pass, source + offset, enters);
        const leaving = this.layerAt(pass, source + offset, leaves);
        pass.slide(at, at + layers * layerBytes, base + done * layerBytes, entering, leaving);
        done += layers;
      }
      base = target;
    }
    if (!isDirect)
      this.kernel.slide(target, target + count * layerBytes, before, target, this.zeros);
  }

  private layerAt({ side, sourceBytes }: Pass, source: number, layer: number): number {
    if (layer >= 0 && layer < side) return source + layer * sourceBytes;
    return this.wrap ? source + modulo(layer, side) * sourceBytes : this.zeros;
  }

  /** How many layers from this one lie side by side in memory. */
  private toEdge({ side }: Pass, layer: number): number {
    return side - modulo(layer, side);
  }

  /** Sums a batch of rows along x, and applies the rule to them. */
  private finish(rows: number, cell: number): void {
    const { map, kernel, zeros } = this;
    const { laneBytes } = map;
    const { rule } = this.world;
    const pitch = this.passes[1].layerBytes;
    const length = map.sides[0] * laneBytes;
    const halo = (rule.range ?? 1) * laneBytes;
    if (this.wrap) {
      for (const { batch } of this.passes[1].sums)
        kernel.surround(batch, batch + rows * pitch, pitch, length, halo, Math.min(16, length));
    }
    const [{ batch: totals, terms }] = this.passes[0].sums;
    const lead = map.lead * laneBytes;
    const end = totals + lead + rows * pitch;
    for (let i = 0; i < terms.length; i++) {
      const { from, to, source } = terms[i];
      const entering = source - lead + to * laneBytes;
      const leaving = source - lead + (from - 1) * laneBytes;
      const add = i < terms.length - 1 ? kernel.slide : kernel.accumulate;
      add(totals, end, i === 0 ? zeros : totals, entering, leaving);
    }
    this.applyRule(totals + lead, end, rows, cell / 32);
  }

  /** Writes the next generation of some rows, which start at this word of a plane. */
  private applyRule(totals: number, end: number, rows: number, first: number): void {
    const { words, map, kernel } = this;
    const present = map.planes[this.turn] / 4 + first;
    const next = map.planes[1 - this.turn] / 4 + first;
    const pitch = map.sheetBytes / 4;
    let earlier = this.zeros;
    for (const { self, low, high } of this.intervals) {
      kernel.judge(totals, end, 4 * next, earlier, 4 * present, self, low, high);
      earlier = 4 * next;
    }
    if (this.intervals.length === 0) words.fill(0, next, next + rows * pitch);
    // The gap after each row is no place to be born.
    const last = Math.ceil(map.sides[0] / 32) - 1;
    for (let row = next; row < next + rows * pitch; row += pitch) {
      words[row + last] &= -1 >>> -map.sides[0];
      for (let i = last + 1; i < pitch; i++) words[row + i] = 0;
    }
    for (let i = 0; map.planes.length > 2 && i < rows * pitch; i++)
      words[next + i] &= ~this.decay(first + i, words[present + i] & ~words[next + i]);
  }

  /** Moves a word of cells on a stage, as `withDecay` does, and gives those that were decaying. */
  private decay(word: number, failed: number): number {
    const { words } = this;
    const { planes } = this.map;
    const lastStage = this.world.rule.states - 2;
    let decaying = 0;
    let last = -1;
    for (let p = 2; p < planes.length; p++) {
      const bits = words[planes[p] / 4 + word];
      decaying |= bits;
      if ((lastStage >> (p - 2)) & 1) last &= bits;
    }
    for (let p = 2, carry = decaying | failed; p < planes.length; p++) {
      const bits = words[planes[p] / 4 + word];
      words[planes[p] / 4 + word] = (bits ^ carry) & ~last;
      carry &= bits;
    }
    return decaying;
  }
}
