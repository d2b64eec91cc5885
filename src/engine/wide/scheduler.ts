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
  /** For each axis, the layers in a batch, and a batch of sums for each part of the stage before. That of x holds the totals. */
  readonly batchLayers: readonly number[];
  readonly batches: readonly (readonly number[])[];
  readonly zeros: number;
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

  const arena = new Regions(0);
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
      axis === 0
        ? [takeLanes(lead + batchCells(1))]
        : stages[axis - 1].map(() => takeLanes(batchCells(axis), axis === 1 ? 2 * lead : 0)),
    ),
    zeros: takeLanes(lead + Math.max(...range(sides.length).map(batchCells))),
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

/** One part of a stage, as the pass along an axis adds it up. */
interface Sum {
  /** Where its layers go. */
  readonly batch: number;
  /** The windows that it adds up, each over the sums of a part of the stage after. */
  readonly terms: readonly (LayerRun & { readonly source: number })[];
  readonly slide: Exports[string];
  readonly axis: number;
  /** Of a layer of the batch, and of a source, which for the last axis is bits. */
  readonly layerBytes: number;
  readonly sourceBytes: number;
}

export class WideScheduler {
  private readonly map: WideMap;
  private readonly world: LifeWorld;
  private readonly words: Int32Array;
  /** By axis. */
  private readonly sums: readonly Sum[][];
  private readonly zeros: number;
  private turn = 0;

  constructor(
    { module, memory, map, world }: WideJob,
    thread: number,
    private readonly kernel = instantiate(module, memory),
  ) {
    const arena = map.arenas[thread];
    const { stages } = neighbourhoodOf(world.rule, world.shape.length);
    this.map = map;
    this.world = world;
    this.words = new Int32Array(memory.buffer);
    this.zeros = arena + map.zeros;
    this.sums = map.batches.map((batches, axis) => {
      const isLast = axis === map.sides.length - 1;
      const sections = stages[axis] ?? [{ runs: [{ from: 0, to: 0, part: 0 }] }];
      const sums = batches.map((batch) => ({
        batch: arena + batch,
        terms: [] as Sum['terms'][0][],
        slide: isLast ? kernel.slideBits : kernel.slide,
        axis,
        layerBytes: map.layerCells[axis] * map.laneBytes,
        sourceBytes: map.layerCells[axis] * (isLast ? 1 / 8 : map.laneBytes),
      }));
      sections.forEach(({ runs }, i) => {
        const source = isLast ? 0 : arena + map.batches[axis + 1][i];
        for (const { from, to, part } of runs) sums[part].terms.push({ from, to, part, source });
      });
      return sums;
    });
  }

  /** Steps one of `parts` equal parts of the last axis, from plane `turn` into the other. */
  step(turn: number, part: number, parts: number): void {
    const { sides, planes } = this.map;
    const [from, to] = [part, part + 1].map((i) => Math.floor((sides.at(-1)! * i) / parts));
    this.turn = turn;
    this.sweep(sides.length - 1, planes[turn], from, to, 0);
  }

  /** Steps layers `from` to `to`. Their sources start `offset` bytes in, and the axis at this cell. */
  private sweep(axis: number, offset: number, from: number, to: number, cell: number): void {
    const { batchLayers, layerCells, laneBytes, sides } = this.map;
    const cells = layerCells[axis];
    for (let layer = from; layer < to; layer += batchLayers[axis]) {
      const count = Math.min(batchLayers[axis], to - layer);
      for (const sum of this.sums[axis]) {
        if (layer === from) this.start(sum, offset, layer);
        else this.slideOn(sum, offset, layer, 0, 1);
        if (count > 1) this.slideOn(sum, offset, layer + 1, 1, count - 1);
      }
      if (axis === 1) this.finish(count, cell + layer * cells);
      for (let i = 0; axis > 1 && i < count; i++)
        this.sweep(axis - 1, i * cells * laneBytes, 0, sides[axis - 1], cell + (layer + i) * cells);
    }
  }

  /** Adds up the windows at one layer from nothing. */
  private start(sum: Sum, offset: number, layer: number): void {
    const { batch, slide, layerBytes } = sum;
    let base = this.zeros;
    for (const { from, to, source } of sum.terms)
      for (let at = layer + from; at <= layer + to; at++, base = batch)
        slide(batch, batch + layerBytes, base, this.layerAt(sum, source + offset, at), this.zeros);
  }

  /** Writes the sums of `count` layers from `layer` on, from this slot of the batch. The slot before has those of the layer before. */
  private slideOn(sum: Sum, offset: number, layer: number, slot: number, count: number): void {
    const { batch, terms, axis, layerBytes } = sum;
    const side = this.map.sides[axis];
    const target = batch + slot * layerBytes;
    const before = batch + ((slot || this.map.batchLayers[axis]) - 1) * layerBytes;
    // Several windows over several layers first add up their changes, and those are then run together.
    const isDirect = count === 1 || terms.length === 1;
    let base = isDirect ? before : this.zeros;
    for (const { from, to, source } of terms) {
      for (let done = 0, layers; done < count; done += layers) {
        const enters = layer + done + to;
        const leaves = layer + done + from - 1;
        // Layers lie side by side in memory only as far as an edge.
        layers = Math.min(count - done, side - modulo(enters, side), side - modulo(leaves, side));
        const at = target + done * layerBytes;
        const entering = this.layerAt(sum, source + offset, enters);
        const leaving = this.layerAt(sum, source + offset, leaves);
        sum.slide(at, at + layers * layerBytes, base + done * layerBytes, entering, leaving);
      }
      base = target;
    }
    if (!isDirect)
      this.kernel.slide(target, target + count * layerBytes, before, target, this.zeros);
  }

  private layerAt({ axis, sourceBytes }: Sum, source: number, layer: number): number {
    const side = this.map.sides[axis];
    if (layer >= 0 && layer < side) return source + layer * sourceBytes;
    return this.world.edges === 'wrap' ? source + modulo(layer, side) * sourceBytes : this.zeros;
  }

  /** Sums a batch of rows along x, and applies the rule to them. */
  private finish(rows: number, cell: number): void {
    const { map, kernel, zeros } = this;
    const { laneBytes } = map;
    const { rule, edges } = this.world;
    const pitch = map.layerCells[1] * laneBytes;
    const length = map.sides[0] * laneBytes;
    const halo = (rule.range ?? 1) * laneBytes;
    for (const { batch } of edges === 'wrap' ? this.sums[1] : [])
      kernel.surround(batch, batch + rows * pitch, pitch, length, halo, Math.min(16, length));
    const [{ batch: totals, terms }] = this.sums[0];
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
    words.fill(0, next, next + rows * pitch);
    // A live cell is in its own total.
    const { birth, survive } = this.world.rule;
    for (let self = 0; self < 2; self++)
      for (const [low, high] of self ? survive : birth)
        kernel.judge(totals, end, 4 * next, 4 * present, self, low + self, high + self);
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
