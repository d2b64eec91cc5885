/**
 * Writes the WebAssembly that steps one tile. It sums each sheet along x and y, those of the border
 * too, into the scratch space, and then sums that in place along each further axis. The last pass
 * applies the rule, and notes where the result differs from that of two generations ago.
 */
import {
  I32,
  I64,
  V128,
  assemble,
  assign,
  choose,
  i32,
  i64,
  repeat,
  v128,
  when,
} from '../../wasm/assembler.js';
import type { Code, Declare, Func, Local } from '../../wasm/assembler.js';
import { Circuit, ZERO, type Wire } from '../../wasm/circuit.js';
import { capOf, decide, planesOf, sumLine, tallyOf, withDecay } from '../fast/logic.js';
import type { Counting, Tally } from '../fast/logic.js';
import type { Rule } from '../rule.js';
import { range, stridesOf, sum } from '../shape.js';
import { CHANGED, OCCUPIED, POPULATION, type TileLayout } from './tile-layout.js';

/** Exports a function for each turn, which takes a tile's address and returns its changes. */
export function compileTileKernel(layout: TileLayout, rule: Rule): WebAssembly.Module {
  const step = (turn: number): Func => ({
    params: [I32],
    result: I32,
    write: ([tile], declare) => new TileStep(layout, rule, turn, tile, declare).write(),
  });
  return assemble({ 0: step(0), 1: step(1) });
}

/** For each axis beyond the sheet, a place along it. */
type Place = readonly Local[];

class TileStep {
  private readonly counting: Counting;
  private readonly outerSides: readonly number[];
  /** Bytes from a scratch entry to the next, along each axis beyond the sheet. */
  private readonly entryStrides: readonly number[];
  private readonly changes: Local;
  /** The changed cells of all sheets laid over each other: of every vector, and of the one on y's border. */
  private readonly changed: { all: Local; border: Local };

  constructor(
    private readonly layout: TileLayout,
    private readonly rule: Rule,
    private readonly turn: number,
    private readonly tile: Local,
    private readonly declare: Declare,
  ) {
    this.counting = { neighbourhood: rule.neighbourhood, cap: capOf(rule, layout.sides.length) };
    this.outerSides = layout.sides.slice(2);
    this.entryStrides = stridesOf(this.outerSides.map((side) => side + 2)).map(
      (stride) => stride * layout.entryBytes,
    );
    this.changes = declare(I32);
    this.changed = { all: declare(V128), border: declare(V128) };
  }

  write(): Code {
    return [
      this.sheetPass(),
      this.outerSides.map((_, outer) => this.rowPass(outer)),
      when(v128.any(this.changed.all), [this.noteSheetBorders(), this.count()]),
      this.changes,
    ];
  }

  /** Where the cells that a step reads begin along an axis, in two tiles laid end to end. */
  private start(axis: number): number {
    return this.turn === 0 ? 0 : this.layout.sides[axis] - 2;
  }

  /** Whether the next step of another tile reads this layer of the generation being written. */
  private onBorder(axis: number, layer: number): boolean {
    return this.turn === 0 ? layer >= this.layout.sides[axis] - 2 : layer < 2;
  }

  private sheetPass(): Code {
    const { layout, counting, turn, declare } = this;
    const { lane, sides, strides, sheetBytes, planeBytes } = layout;
    const [rows, vectors] = [128 / lane, sheetBytes / 16];
    const [link, offset, entry] = [I32, I32, I32].map(declare);
    const place = this.outerSides.map(() => declare(I32));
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
      const [first, bytes] = [Math.floor(row / rows), ((row % rows) * lane) / 8];
      return bytes === 0 ? column(first) : c.window(column(first), column(first + 1), bytes);
    };
    const sumThree = (axis: number, fetch: (plane: number, k: number) => Wire): Tally =>
      sumLine(
        c,
        counting,
        range(3).map((k) => tallyOf(counting, axis, (plane) => fetch(plane, k))),
      )[0];
    const rowSums: (readonly Wire[])[] = [];
    const rowSum = (v: number): readonly Wire[] =>
      (rowSums[v] ??= planesOf(
        counting,
        sumThree(0, (_, k) => alongX(0, v, k)),
      ));

    for (let v = 0; v < vectors; v++) {
      const tally = sumThree(1, (plane, k) => alongY((u) => rowSum(u)[plane], v, k));
      const state = range(layout.planes).map((plane) => alongY((u) => alongX(plane, u, 1), v, 1));
      if (place.length === 0) this.applyRule(c, this.tile, 16 * v, state, tally, i32.of(0));
      else this.storeEntry(c, entry, 16 * v, [...state, ...planesOf(counting, tally)]);
    }

    const layers = place.map((at, outer) => i32.add(at, i32.of(this.start(outer + 2))));
    // The side is a power of two, so a layer's one high bit says which of the two tiles holds it.
    const links = layers.map((layer, outer) => {
      const [own, other] = [i32.of(0), i32.of(16 << outer)];
      const high = i32.and(layer, i32.of(sides[outer + 2]));
      return turn === 0 ? choose(high, other, own) : choose(high, own, other);
    });
    const within = layers.map((layer, outer) => i32.and(layer, i32.of(sides[outer + 2] - 1)));
    const aim = [
      assign(
        link,
        links.reduce((all, one) => i32.add(all, one), this.tile),
      ),
      assign(
        offset,
        dot(
          within,
          strides.slice(2).map((bits) => bits / 8),
        ),
      ),
      assign(entry, dot(place, this.entryStrides)),
      sheets.map((sheet, corner) => {
        const address = i32.load(link, layout.links[turn] + 4 * (turn === 0 ? corner : 3 - corner));
        return assign(sheet, i32.add(address, offset));
      }),
    ];
    return place.reduce<Code>(
      (body, at, outer) => repeat(at, sides[outer + 2] + 2, 1, body),
      [aim, c.code],
    );
  }

  /** Sums two sheets at a time along an axis beyond the sheet. */
  private rowPass(outer: number): Code {
    const { layout, counting, outerSides, entryStrides, declare } = this;
    const { planes, sheetBytes } = layout;
    const isLast = outer === outerSides.length - 1;
    const [vector, entry, target] = [I32, I32, I32].map(declare);
    const place = outerSides.map(() => declare(I32));
    const sheetStrides = layout.strides.slice(2).map((bits) => bits / 8);
    const c = new Circuit(declare);
    const load = (at: number, plane: number): Wire =>
      c.load(entry, layout.scratch + at + plane * sheetBytes);

    const line = range(4).map((i) =>
      tallyOf(counting, outer + 2, (plane) => load(i * entryStrides[outer], planes + plane)),
    );
    sumLine(c, counting, line).forEach((tally, i) => {
      const at = i * entryStrides[outer];
      if (!isLast)
        return this.storeEntry(c, entry, at + planes * sheetBytes, planesOf(counting, tally));
      // Each sum has moved to the lowest of its three entries, and the cell itself has stayed.
      const state = range(planes).map((plane) => load(at + sum(entryStrides), plane));
      this.applyRule(
        c,
        target,
        i * sheetStrides[outer],
        state,
        tally,
        this.bordersOf(place),
        vector,
      );
    });

    const aim = [
      assign(entry, i32.add(vector, dot(place, entryStrides))),
      isLast ? assign(target, i32.add(i32.add(this.tile, vector), dot(place, sheetStrides))) : [],
    ];
    return place.reduce(
      (body, at, other) =>
        repeat(at, outerSides[other] + (other > outer ? 2 : 0), other === outer ? 2 : 1, body),
      repeat(vector, sheetBytes, 16, [aim, c.code]),
    );
  }

  private storeEntry(c: Circuit, entry: Local, offset: number, wires: readonly Wire[]): void {
    const { scratch, sheetBytes } = this.layout;
    // The sums change in place, so every one is computed before any is stored.
    for (const wire of wires) c.emit(wire);
    wires.forEach((wire, plane) => c.store(entry, scratch + offset + plane * sheetBytes, wire));
  }

  /** A bit for each axis beyond the sheet on whose border the place lies. */
  private bordersOf(place: Place): Code {
    return place.reduce((borders: Code, at, outer) => {
      const first = this.turn === 0 ? this.outerSides[outer] - 2 : 0;
      const isBorder = i32.eq(i32.and(at, i32.of(~1)), i32.of(first));
      return i32.or(borders, i32.shiftLeft(isBorder, i32.of(outer + 2)));
    }, i32.of(0));
  }

  /** Writes a vector of the next generation, `offset` bytes after `target`, which is `vector` bytes into its sheet. */
  private applyRule(
    c: Circuit,
    target: Local,
    offset: number,
    [alive, ...stage]: readonly Wire[],
    { count }: Tally,
    borders: Code,
    vector?: Local,
  ): void {
    const { layout, rule, changed, changes } = this;
    const verdict = decide(c, count, rule, layout.sides.length, alive);
    const next = withDecay(c, rule.states, { alive, stage, verdict });
    const wires = [next.alive, ...next.stage];
    const offsets = wires.map(
      (_, plane) => layout.cells[1 - this.turn] + offset + plane * layout.planeBytes,
    );
    const differs = c.emit(
      wires.reduce((any, wire, i) => c.or(any, c.xor(wire, c.load(target, offsets[i]))), ZERO),
    );
    wires.forEach((wire, plane) => c.store(target, offsets[plane], wire));

    const gather = (all: Local): Code => assign(all, [all, differs, v128.or]);
    const borderVector = this.turn === 0 ? layout.sheetBytes - 16 : 0;
    c.code.push(gather(changed.all));
    if (!vector) return void c.code.push(offset === borderVector ? gather(changed.border) : []);
    c.code.push(
      layout.sheetBytes === 16
        ? gather(changed.border)
        : when(i32.eq(vector, i32.of(borderVector)), gather(changed.border)),
      assign(changes, i32.or(changes, choose(v128.any(differs), borders, i32.of(0)))),
    );
  }

  private noteSheetBorders(): Code {
    const { lane, sides } = this.layout;
    const firstRow = this.turn === 0 ? sides[1] - 128 / lane : 0;
    const touches = (cells: Local, test: (bit: number) => boolean): Code => {
      const mask = range(16).map((byte) =>
        sum(range(8).map((i) => Number(test(8 * byte + i)) << i)),
      );
      return v128.any([cells, v128.of(mask), v128.and]);
    };
    const x = touches(this.changed.all, (bit) => this.onBorder(0, bit % lane));
    const y = touches(this.changed.border, (bit) =>
      this.onBorder(1, firstRow + Math.floor(bit / lane)),
    );
    return assign(
      this.changes,
      i32.or(i32.or(this.changes, i32.of(CHANGED)), i32.or(x, i32.shiftLeft(y, i32.of(1)))),
    );
  }

  /** Counts the cells that were written, into the tile's first words. */
  private count(): Code {
    const { layout, tile, declare } = this;
    const written = 1 - this.turn;
    const chunk = Math.min(128, layout.planeBytes);
    const cellsIn = (planes: number): Code => {
      const [total, done] = [declare(I64), declare(I32)];
      const word = (at: number): Code =>
        range(planes)
          .map((plane) =>
            i64.load(i32.add(tile, done), layout.cells[written] + plane * layout.planeBytes + at),
          )
          .reduce((any, bits) => i64.or(any, bits));
      const words = range(chunk / 8).map((i) =>
        assign(total, i64.add(total, i64.popcount(word(8 * i)))),
      );
      return [repeat(done, layout.planeBytes, chunk, words), i32.wrap(total)];
    };
    const population = 4 * (POPULATION + written);
    return [
      i32.store(tile, population, cellsIn(1)),
      i32.store(
        tile,
        4 * (OCCUPIED + written),
        layout.planes > 1 ? cellsIn(layout.planes) : i32.load(tile, population),
      ),
    ];
  }
}

function dot(values: readonly Code[], strides: readonly number[]): Code {
  return values.reduce(
    (total: Code, value, i) => i32.add(total, i32.mul(value, i32.of(strides[i]))),
    i32.of(0),
  );
}
