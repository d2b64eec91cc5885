/**
 * Writes the WebAssembly that steps one tile. It sums each sheet along x and y, those of the border
 * too, into the scratch space, and then sums that in place along each further axis. The last pass
 * applies the rule, and notes where the result differs from that of two generations ago.
 */
import {
  advance,
  assemble,
  assign,
  choose,
  type Code,
  type Declare,
  doWhile,
  type Func,
  I32,
  i32,
  type Local,
  V128,
  v128,
  when,
} from '../../wasm/assembler.js';
import { Circuit, type Wire, ZERO } from '../../wasm/circuit.js';
import { type Logic, logicOf, withDecay } from '../../fast/logic.js';
import type { LifeRule } from '../../rule.js';
import { range, stridesOf, sum } from '../../shape.js';
import { firstPair, PAIRS } from './changes.js';
import type { TileLayout } from './layout.js';
import { type ChangedCells, countCells, sheetChanges } from './summary.js';

/**
 * Exports a function for each turn. It takes a tile, the part to step and the offset of the thread's
 * scratch space, and returns the tile's changes.
 */
export function compileTileKernel(
  layout: TileLayout,
  rule: LifeRule,
  isShared: boolean,
): WebAssembly.Module {
  const step = (turn: number): Func => ({
    params: [I32, I32, I32],
    result: I32,
    write: ([tile, part, arena], declare) =>
      new TileStep(layout, rule, turn, tile, arena, declare).write(part),
  });
  return assemble({ 0: step(0), 1: step(1) }, isShared);
}

/** A value that is kept up in loops: where it starts, and what a layer along an axis adds to it. */
type Running = readonly [variable: Local, start: Code, term: (axis: number, layer: Local) => Code];

class TileStep {
  private readonly logic: Logic;
  /** The axes beyond the sheet. */
  private readonly outerAxes: readonly number[];
  /** Bytes from a scratch entry to the next, along each of them. */
  private readonly entryStrides: readonly number[];
  /** The layers to step along each of them. */
  private readonly spans: readonly { from: Local; to: Local }[];
  private readonly changes: Local;
  private readonly changed: ChangedCells;

  constructor(
    private readonly layout: TileLayout,
    private readonly rule: LifeRule,
    private readonly turn: number,
    private readonly tile: Local,
    private readonly arena: Local,
    private readonly declare: Declare,
  ) {
    this.logic = logicOf(rule, layout.sides.length);
    this.outerAxes = range(layout.sides.length).slice(2);
    const entries = stridesOf(layout.sides.map((side, axis) => (axis > 1 ? side + 2 : 1)));
    this.entryStrides = entries.map((stride) => stride * layout.entryBytes);
    this.spans = layout.sides.map(() => ({ from: declare(I32), to: declare(I32) }));
    this.changes = declare(I32);
    const all = declare(V128);
    this.changed = { all, border: layout.sheetBytes > 16 ? declare(V128) : all };
  }

  write(part: Local): Code {
    const { layout, tile, changes, changed, declare } = this;
    const written = 1 - this.turn;
    const summary = [
      assign(changes, i32.or(changes, sheetChanges(layout, written, changed))),
      countCells(layout, written, tile, declare),
    ];
    return [
      this.outerAxes.map((axis) => this.findSpan(axis, part)),
      this.sheetPass(),
      this.outerAxes.map((axis) => this.rowPass(axis)),
      when(v128.any(changed.all), summary),
      changes,
    ];
  }

  /** Where the cells that a step reads begin along an axis, in two tiles laid end to end. */
  private start(axis: number): number {
    return this.turn === 0 ? 0 : this.layout.sides[axis] - 2;
  }

  private findSpan(axis: number, part: Local): Code {
    const pairs = i32.and(i32.shiftRight(part, i32.of(firstPair(axis))), i32.of(2 ** PAIRS - 1));
    const { from, to } = this.spans[axis];
    return [
      assign(from, times(i32.trailingZeros(pairs), 2)),
      assign(to, times(i32.sub(i32.of(32), i32.leadingZeros(pairs)), 2)),
    ];
  }

  /**
   * The loops of the pass along one axis, over every axis beyond the sheet. Those that are yet to be
   * summed have a border of two more layers.
   */
  private loops(pass: number, values: readonly Running[], body: Code): Code {
    const nest = (axis: number, totals: readonly Code[]): Code => {
      if (axis < 2) return [values.map(([variable], i) => assign(variable, totals[i])), body];
      const layer = this.declare(I32);
      const here = values.map(() => this.declare(I32));
      const { from, to } = this.spans[axis];
      const round = [
        values.map(([, , term], i) => assign(here[i], i32.add(totals[i], term(axis, layer)))),
        nest(axis - 1, here),
        advance(layer, axis === pass ? 2 : 1),
      ];
      return [
        assign(layer, from),
        doWhile(round, i32.ne(layer, i32.add(to, i32.of(axis > pass ? 2 : 0)))),
      ];
    };
    return nest(
      this.layout.sides.length - 1,
      values.map(([, start]) => start),
    );
  }

  private entries(entry: Local): Running {
    return [entry, this.arena, (axis, layer) => times(layer, this.entryStrides[axis])];
  }

  private sheetPass(): Code {
    const { layout, logic, turn, declare } = this;
    const { lane, sides, strides, sheetBytes, planeBytes } = layout;
    const rows = 128 / lane;
    const vectors = sheetBytes / 16;
    const [link, offset, entry] = [I32, I32, I32].map(declare);
    /** The sheet in each of the four tiles that meet here, low x and low y first. */
    const sheets = range(4).map(() => declare(I32));
    const c = new Circuit(declare);

    /** Vector `v` of the two sheets along y, from `k` cells after the start along x. */
    const alongX = (plane: number, v: number, k: number): Wire => {
      const at = layout.cells[turn] + plane * planeBytes + 16 * (v % vectors);
      const [low, high] = [0, 1].map((x) => c.load(sheets[x + (v < vectors ? 0 : 2)], at));
      const by = this.start(0) + k;
      if (by % lane === 0) return by === 0 ? low : high;
      return c.or(c.shift(low, lane, -by), c.shift(high, lane, lane - by));
    };
    /** Vector `v` of a column of vectors, from `k` rows after the start along y. */
    const alongY = (column: (v: number) => Wire, v: number, k: number): Wire => {
      const row = this.start(1) + v * rows + k;
      const first = Math.floor(row / rows);
      const bytes = ((row % rows) * lane) / 8;
      return bytes === 0 ? column(first) : c.window(column(first), column(first + 1), bytes);
    };
    const rowSums: (readonly Wire[])[] = [];
    const rowSum = (v: number): readonly Wire[] =>
      (rowSums[v] ??= logic.sumLine(c, 0, 3, (_, k) => alongX(0, v, k))[0]);

    for (let v = 0; v < vectors; v++) {
      const [tally] = logic.sumLine(c, 1, 3, (plane, k) => alongY((u) => rowSum(u)[plane], v, k));
      const state = range(layout.planes).map((plane) => alongY((u) => alongX(plane, u, 1), v, 1));
      if (this.outerAxes.length === 0) this.applyRule(c, this.tile, 16 * v, state, tally);
      else this.storeEntry(c, entry, 16 * v, [...state, ...tally]);
    }

    const read = (axis: number, layer: Local): Code => i32.add(layer, i32.of(this.start(axis)));
    // The side is a power of two, so a layer's one high bit says which of the two tiles holds it.
    const linkOf = (axis: number, layer: Local): Code => {
      const own = i32.of(0);
      const other = i32.of(4 << axis);
      const high = i32.and(read(axis, layer), i32.of(sides[axis]));
      return turn === 0 ? choose(high, other, own) : choose(high, own, other);
    };
    const offsetOf = (axis: number, layer: Local): Code =>
      times(i32.and(read(axis, layer), i32.of(sides[axis] - 1)), strides[axis] / 8);
    const aim = sheets.map((sheet, corner) => {
      const address = i32.load(link, layout.links[turn] + 4 * (turn === 0 ? corner : 3 - corner));
      return assign(sheet, i32.add(address, offset));
    });
    return this.loops(
      1,
      [[link, this.tile, linkOf], [offset, i32.of(0), offsetOf], this.entries(entry)],
      [aim, c.code],
    );
  }

  /** Sums two sheets at a time along an axis beyond the sheet. */
  private rowPass(axis: number): Code {
    const { layout, logic, entryStrides, declare } = this;
    const { planes, sheetBytes, strides } = layout;
    const isLast = axis === layout.sides.length - 1;
    const [entry, target, pairs] = [I32, I32, I32].map(declare);
    const c = new Circuit(declare);
    const load = (at: number, plane: number): Wire =>
      c.load(entry, layout.scratch + at + plane * sheetBytes);

    const differences = range(sheetBytes / 16).flatMap((v) => {
      const line = logic.sumLine(c, axis, 4, (plane, i) =>
        load(16 * v + i * entryStrides[axis], planes + plane),
      );
      return line.map((tally, i) => {
        const at = 16 * v + i * entryStrides[axis];
        if (isLast) {
          // Each sum has moved to the lowest of its three entries, and the cell itself has stayed.
          const middle = sum(entryStrides.slice(2));
          const state = range(planes).map((plane) => load(at + middle, plane));
          return this.applyRule(c, target, 16 * v + (i * strides[axis]) / 8, state, tally);
        }
        this.storeEntry(c, entry, at + planes * sheetBytes, tally);
        return ZERO;
      });
    });
    if (!isLast) return this.loops(axis, [this.entries(entry)], c.code);

    const differs = v128.any(c.emit(differences.reduce((a, b) => c.or(a, b))));
    const note = assign(this.changes, i32.or(this.changes, choose(differs, pairs, i32.of(0))));
    const pairOf = (along: number, layer: Local): Code =>
      i32.shiftLeft(i32.of(1 << firstPair(along)), i32.shiftRight(layer, i32.of(1)));
    const sheetOf = (along: number, layer: Local): Code => times(layer, strides[along] / 8);
    return this.loops(
      axis,
      [this.entries(entry), [target, this.tile, sheetOf], [pairs, i32.of(0), pairOf]],
      [c.code, note],
    );
  }

  private storeEntry(c: Circuit, entry: Local, offset: number, wires: readonly Wire[]): void {
    const { scratch, sheetBytes } = this.layout;
    // The sums change in place, so every one is computed before any is stored.
    for (const wire of wires) c.emit(wire);
    wires.forEach((wire, plane) => c.store(entry, scratch + offset + plane * sheetBytes, wire));
  }

  /** Writes a vector of the next generation, and gives the cells that differ from those that were there. */
  private applyRule(
    c: Circuit,
    target: Local,
    offset: number,
    [alive, ...stage]: readonly Wire[],
    tally: readonly Wire[],
  ): Wire {
    const { layout, rule, changed } = this;
    for (const bit of tally) c.emit(bit);
    const verdict = this.logic.verdict(c, tally, alive);
    const next = withDecay(c, rule.states, { alive, stage, verdict });
    const wires = [next.alive, ...next.stage];
    const offsets = wires.map(
      (_, plane) => layout.cells[1 - this.turn] + offset + plane * layout.planeBytes,
    );
    const differs = wires.reduce(
      (any, wire, i) => c.or(any, c.xor(wire, c.load(target, offsets[i]))),
      ZERO,
    );
    const isBorder = offset % layout.sheetBytes === (this.turn === 0 ? layout.sheetBytes - 16 : 0);
    const value = c.emit(differs);
    for (const all of new Set([changed.all, isBorder ? changed.border : changed.all]))
      c.code.push(assign(all, [all, value, v128.or]));
    wires.forEach((wire, plane) => c.store(target, offsets[plane], wire));
    return differs;
  }
}

function times(value: Code, factor: number): Code {
  return i32.mul(value, i32.of(factor));
}
