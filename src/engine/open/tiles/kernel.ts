/**
 * Writes the WebAssembly that steps one tile. It sums each sheet along x and y, those of the border
 * too, into the scratch space, and then sums that in place along each further axis. The last pass
 * applies the rule, and notes where the result differs from that of two generations ago.
 */
import {
  Bytes,
  compileKernels,
  each,
  Int,
  kernel,
  Long,
  Longs,
  loop,
  variable,
  when,
} from '../../wasm/dialect.js';
import { Circuit, type LaneBits, type Wire, ZERO } from '../../wasm/circuit.js';
import { logicOf, withDecay } from '../../fast/logic.js';
import type { LifeRule } from '../../rule.js';
import { range, stridesOf, sum } from '../../shape.js';
import type { PartStepper } from '../../stepper.js';
import { instantiate } from '../../wasm/assembler.js';
import {
  CHANGED,
  firstPair,
  OCCUPIED,
  onBorder,
  PAIRS,
  POPULATION,
  type TileLayout,
} from './layout.js';

/**
 * Exports a function for each turn. It takes a tile, the part to step and the offset of the thread's
 * scratch space, and returns the tile's changes.
 */
export function compileTileKernel(
  layout: TileLayout,
  rule: LifeRule,
  shared: boolean,
): WebAssembly.Module {
  const steps = [0, 1].map((turn) =>
    kernel(
      [Int, Int, Int],
      (tile, part, arena) => writeStep(layout, rule, turn, tile, part, arena),
      Int,
    ),
  );
  return compileKernels(Object.fromEntries(steps.entries()), { shared });
}

/** All that a thread needs to step tiles. It can be posted to a worker. */
export interface TileJob {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** The number of tiles to step, and for each its address and its part, which a step replaces with its changes. */
  readonly list: Int32Array | number[];
  readonly scratchBytes: number;
}

export function tileStepperFor(
  { module, memory, list, scratchBytes }: TileJob,
  thread: number,
): PartStepper {
  const kernel = instantiate(module, memory);
  return {
    step(turn, part, parts) {
      const stepTile = kernel[turn];
      // Parts are taken from the last to the first, and the list is in the order that suits the cache.
      const end = Math.floor((list[0] * (parts - part)) / parts);
      for (let i = Math.floor((list[0] * (parts - 1 - part)) / parts); i < end; i++)
        list[2 * i + 2] = stepTile(list[2 * i + 1], list[2 * i + 2], thread * scratchBytes);
    },
  };
}

/** A value that is kept up in loops: where it starts, and what a layer along an axis adds to it. */
type Running = readonly [start: Int, term: (axis: number, layer: Int) => Int];

function writeStep(
  layout: TileLayout,
  rule: LifeRule,
  turn: number,
  tile: Int,
  part: Int,
  arena: Int,
): Int {
  const { sides, strides, cells, planes, sheetBytes, planeBytes, tileBytes } = layout;
  const lane = sides[0] as LaneBits;
  const written = 1 - turn;
  const logic = logicOf(rule, sides.length);
  /** The axes beyond the sheet. */
  const outerAxes = range(sides.length).slice(2);
  /** Bytes from a scratch entry to the next, along each of them. */
  const entryStrides = stridesOf(sides.map((side, axis) => (axis > 1 ? side + 2 : 1))).map(
    (stride) => stride * layout.entryBytes,
  );
  const entries: Running = [arena, (axis, layer) => layer.mul(entryStrides[axis])];
  /** The layers to step along each of them. */
  const spans = sides.map((_, axis) => {
    const pairs = part.field([firstPair(axis), PAIRS]);
    return { from: pairs.trailingZeros().mul(2), to: Int.of(32).sub(pairs.leadingZeros()).mul(2) };
  });
  const changes = variable(0);
  /** The changed cells of all sheets, laid over each other: of every vector, and of the one that holds y's border. */
  const changed = variable(Longs.of(0));
  const changedBorder = sheetBytes > 16 ? variable(Longs.of(0)) : changed;

  sheetPass();
  outerAxes.forEach(rowPass);
  when(changed.any(), () => {
    noteBorders();
    countCells();
  });
  return changes;

  /** Where the cells that a step reads begin along an axis, in two tiles laid end to end. */
  function start(axis: number): number {
    return turn === 0 ? 0 : sides[axis] - 2;
  }

  /**
   * The loops of the pass along one axis, over every axis beyond the sheet. Those that are yet to be
   * summed have a border of two more layers.
   */
  function loops(pass: number, values: readonly Running[], body: (...totals: Int[]) => void): void {
    const nest = (axis: number, totals: readonly Int[]): void => {
      if (axis < 2) return body(...totals);
      const layer = variable(spans[axis].from);
      loop(() => {
        nest(
          axis - 1,
          values.map(([, term], i) => totals[i].add(term(axis, layer))),
        );
        layer.advance(axis === pass ? 2 : 1);
        return layer.ne(spans[axis].to.add(axis > pass ? 2 : 0));
      });
    };
    nest(
      sides.length - 1,
      values.map(([start]) => start),
    );
  }

  function sheetPass(): void {
    // The side is a power of two, so a layer's one high bit says which of the two tiles holds it.
    const linkOf = (axis: number, layer: Int): Int => {
      const high = layer.add(start(axis)).and(sides[axis]);
      return turn === 0 ? high.select(4 << axis, 0) : high.select(0, 4 << axis);
    };
    const offsetOf = (axis: number, layer: Int): Int =>
      layer
        .add(start(axis))
        .and(sides[axis] - 1)
        .mul(strides[axis] / 8);
    loops(1, [[tile, linkOf], [Int.of(0), offsetOf], entries], (link, offset, entry) => {
      const corners = turn === 0 ? [0, 1, 2, 3] : [3, 2, 1, 0];
      sumSheet(
        corners.map((i) => Int.load(link, layout.links[turn] + 4 * i).add(offset)),
        entry,
      );
    });
  }

  /** `sheets` has the sheet in each of the four tiles that meet here, low x and low y first. */
  function sumSheet(sheets: readonly Int[], entry: Int): void {
    const rows = 128 / lane;
    const vectors = sheetBytes / 16;
    const c = new Circuit();

    /** Vector `v` of the two sheets along y, from `k` cells after the start along x. */
    const alongX = (plane: number, v: number, k: number): Wire => {
      const at = cells[turn] + plane * planeBytes + 16 * (v % vectors);
      const [low, high] = [0, 1].map((x) => c.load(sheets[x + (v < vectors ? 0 : 2)], at));
      const by = start(0) + k;
      if (by % lane === 0) return by === 0 ? low : high;
      return c.or(c.shift(low, lane, -by), c.shift(high, lane, lane - by));
    };
    /** Vector `v` of a column of vectors, from `k` rows after the start along y. */
    const alongY = (column: (v: number) => Wire, v: number, k: number): Wire => {
      const row = start(1) + v * rows + k;
      const first = Math.floor(row / rows);
      const bytes = ((row % rows) * lane) / 8;
      return bytes === 0 ? column(first) : c.window(column(first), column(first + 1), bytes);
    };
    const rowSums: (readonly Wire[])[] = [];
    const rowSum = (v: number): readonly Wire[] =>
      (rowSums[v] ??= logic.sumLine(c, 0, 3, (_, k) => alongX(0, v, k))[0]);

    for (let v = 0; v < vectors; v++) {
      const [tally] = logic.sumLine(c, 1, 3, (plane, k) => alongY((u) => rowSum(u)[plane], v, k));
      const state = range(planes).map((plane) => alongY((u) => alongX(plane, u, 1), v, 1));
      if (outerAxes.length === 0) applyRule(c, tile, 16 * v, state, tally);
      else storeEntry(c, entry, 16 * v, [...state, ...tally]);
    }
  }

  /** Sums two sheets at a time along an axis beyond the sheet. */
  function rowPass(axis: number): void {
    const isLast = axis === sides.length - 1;
    const targets: Running = [tile, (along, layer) => layer.mul(strides[along] / 8)];
    const pairs: Running = [
      Int.of(0),
      (along, layer) => Int.of(1 << firstPair(along)).shl(layer.shr(1)),
    ];
    loops(axis, [entries, targets, pairs], (entry, target, pair) => {
      const c = new Circuit();
      const load = (at: number, plane: number): Wire =>
        c.load(entry, tileBytes + at + plane * sheetBytes);
      let differs = ZERO;
      for (let v = 0; v < sheetBytes; v += 16) {
        const line = logic.sumLine(c, axis, 4, (plane, i) =>
          load(v + i * entryStrides[axis], planes + plane),
        );
        line.forEach((tally, i) => {
          const at = v + i * entryStrides[axis];
          if (!isLast) return storeEntry(c, entry, at + planes * sheetBytes, tally);
          // Each sum has moved to the lowest of its three entries, and the cell itself has stayed.
          const state = range(planes).map((plane) => load(at + sum(entryStrides.slice(2)), plane));
          differs = c.or(differs, applyRule(c, target, v + (i * strides[axis]) / 8, state, tally));
        });
      }
      if (isLast) changes.set(changes.or(c.emit(differs).any().select(pair, 0)));
    });
  }

  function storeEntry(c: Circuit, entry: Int, offset: number, wires: readonly Wire[]): void {
    // The sums change in place, so every one is computed before any is stored.
    for (const wire of wires) c.emit(wire);
    wires.forEach((wire, plane) => c.store(entry, tileBytes + offset + plane * sheetBytes, wire));
  }

  /** Writes a vector of the next generation, and gives the cells that differ from those that were there. */
  function applyRule(
    c: Circuit,
    target: Int,
    offset: number,
    [alive, ...stage]: readonly Wire[],
    tally: readonly Wire[],
  ): Wire {
    for (const bit of tally) c.emit(bit);
    const verdict = logic.verdict(c, tally, alive);
    const next = withDecay(c, rule.states, { alive, stage, verdict });
    const wires = [next.alive, ...next.stage];
    const offsets = wires.map((_, plane) => cells[written] + offset + plane * planeBytes);
    const differs = wires.reduce(
      (any, wire, i) => c.or(any, c.xor(wire, c.load(target, offsets[i]))),
      ZERO,
    );
    const isBorder = offset % sheetBytes === (turn === 0 ? sheetBytes - 16 : 0);
    const value = c.emit(differs);
    for (const all of new Set([changed, isBorder ? changedBorder : changed]))
      all.set(all.or(value));
    wires.forEach((wire, plane) => c.store(target, offsets[plane], wire));
    return differs;
  }

  /** Adds the low bits of the tile's word of changes. */
  function noteBorders(): void {
    const touches = (vector: Longs, axis: number, layerOf: (bit: number) => number): Int => {
      const isOn = (bit: number): number => Number(onBorder(sides[axis], written, layerOf(bit)));
      const mask = range(16).map((byte) => sum(range(8).map((i) => isOn(8 * byte + i) << i)));
      return vector.and(Bytes.of(...mask)).any();
    };
    const firstRow = written === 0 ? 0 : sides[1] - 128 / lane;
    const x = touches(changed, 0, (bit) => bit % lane);
    const y = touches(changedBorder, 1, (bit) => firstRow + Math.floor(bit / lane));
    changes.set(changes.or(CHANGED, x, y.shl(1)));
  }

  /** Counts the tile's cells into its first words. */
  function countCells(): void {
    const chunk = Math.min(128, planeBytes);
    const cellsIn = (count: number): Int => {
      const total = variable(Long.of(0));
      each(tile, tile.add(planeBytes), chunk, (words) => {
        for (let at = cells[written]; at < cells[written] + chunk; at += 8) {
          const [first, ...rest] = range(count).map((plane) =>
            Long.load(words, at + plane * planeBytes),
          );
          total.advance(first.or(...rest).popcount());
        }
      });
      return total.toInt();
    };
    const alive = cellsIn(1);
    alive.store(tile, 4 * (POPULATION + written));
    (planes > 1 ? cellsIn(planes) : alive).store(tile, 4 * (OCCUPIED + written));
  }
}
