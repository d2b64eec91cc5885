/**
 * Writes the WebAssembly for a grid: a pass for each axis, which turns the sums over
 * the axes before it into sums over that axis too. The last pass applies the rule in place of
 * storing its sums.
 */
import { writeBit } from '../grid.js';
import type { LifeRule } from '../rule.js';
import { range } from '../shape.js';
import { keptModule } from '../wasm/assembler.js';
import { Circuit, type Wire, ZERO } from '../wasm/circuit.js';
import {
  compileKernels,
  each,
  Int,
  type Kernel,
  kernel,
  type Kernels,
  Longs,
  loop,
  variable,
  when,
} from '../wasm/dialect.js';
import { bitLength, isWithin, type Logic, logicOf, withDecay } from './logic.js';
import { layerFor, type MemoryMap } from './memory-map.js';
import { PLANE_KERNELS } from './planes.js';

/** Does something with a cell's planes after a pass. The pointers are the target, and the last pass's state. */
type Finish = (c: Circuit, pointers: Int[], offset: number, planes: readonly Wire[]) => void;

const ints = (count: number): (typeof Int)[] => range(count).map(() => Int);

/** Vectors that one turn of a sheet's loop handles. */
const UNROLL = 4;

/** Every pass but the last. These serve all rules with the same neighbourhood and cap. */
export function sumsKernel(rule: LifeRule, map: MemoryMap): WebAssembly.Module {
  return keptModule(['sums', map, rule.neighbourhood, !rule.table], () => {
    const logic = logicOf(rule, map.strides.length, map.cap);
    const store: Finish = (c, [target], offset, planes) =>
      planes.forEach((wire, i) => c.store(target, offset + i * map.pitch, wire));
    const kernels: Kernels = { ...PLANE_KERNELS, trim: trim(map) };
    let below: Kernel<Int[]> | undefined;
    for (const axis of range(map.sides.length - 1)) {
      const pass = (axis < map.sheetAxes ? sheetPass : rowPass)(map, logic, axis, store);
      kernels[`pass${axis}`] = pass;
      kernels[axis] = below = sumsUpTo(map, axis, pass, below);
    }
    return compileKernels(kernels, { shared: map.arenas.length > 1 });
  });
}

/** The last pass. One that `isTabled` is slower, but serves any interval rule that `writeTable` gives it. */
export function ruleKernel(rule: LifeRule, map: MemoryMap, isTabled: boolean): WebAssembly.Module {
  const logic = logicOf(rule, map.strides.length, map.cap);
  const applyRule: Finish = (c, [target, present, decay], offset, total) => {
    // From the lowest bit up, each column's inputs are finished with before the next is loaded.
    for (const bit of total) c.emit(bit);
    const alive = c.load(present, offset);
    const verdict = isTabled
      ? isWithin(c, total, map.cap, (end, bit) => {
          const entry = entryOf(map, end, bit);
          return c.xor(c.load(0, entry), c.and(alive, c.load(0, entry + 16)));
        })
      : logic.verdict(c, total, alive);
    const offsets = map.planes.slice(2).map((plane) => offset + plane - map.planes[2]);
    const stage = offsets.map((at) => c.load(decay, at));
    const next = withDecay(c, rule.states, { alive, stage, verdict });
    c.store(target, offset, next.alive);
    // The stages change in place, so every one is computed before any is stored.
    for (const wire of next.stage) c.emit(wire);
    next.stage.forEach((wire, p) => c.store(decay, offsets[p], wire));
  };
  return keptModule(['rule', map, isTabled ? [rule.states, rule.neighbourhood] : rule], () => {
    const pass = rowPass(map, logic, map.sides.length - 1, applyRule);
    return compileKernels({ pass }, { shared: map.arenas.length > 1 });
  });
}

/** For one bit of one end of an interval, a table has two vectors: that bit for a dead cell, and whether a live cell's differs. */
const entryOf = ({ table }: MemoryMap, end: number, bit: number): number =>
  table + 32 * (2 * bit + end);

export function writeTable(rule: LifeRule, map: MemoryMap, { buffer }: WebAssembly.Memory): void {
  // These are the totals at which life starts and stops. A live cell is in its own total.
  const [dead, live] = [rule.birth, rule.survive].map(([counts], self) =>
    counts ? [counts[0] + self, counts[1] + 1 + self] : [0, 0],
  );
  const words = new Int32Array(buffer);
  for (let bit = bitLength(map.cap) - 1; bit >= 0; bit--)
    for (let end = 0; end < 2; end++)
      for (let i = 0, first = entryOf(map, end, bit) / 4; i < 8; i++)
        words[first + i] = -(((i < 4 ? dead[end] : dead[end] ^ live[end]) >> bit) & 1);
}

export function writeMasks(map: MemoryMap, { buffer }: WebAssembly.Memory): void {
  const { masks, trim, sheetBits, sheetBytes, strides, sides } = map;
  masks.forEach((address, axis) => {
    const mask = new Int32Array(buffer, address, sheetBytes / 2);
    const span = strides[axis] * sides[axis];
    for (let start = 0; start < sheetBits; start += span) {
      for (let i = 0; i < strides[axis]; i++) {
        writeBit(mask, start + i, 1);
        writeBit(mask, sheetBytes * 8 + start + span - 1 - i, 1);
      }
    }
  });
  const real = new Int32Array(buffer, trim, 4);
  for (let bit = 0; bit < sheetBits % 128; bit++) writeBit(real, bit, 1);
}

/**
 * A pass along an axis inside the sheet, where a neighbour is some number of bits away.
 * (source, target, end of target)
 */
function sheetPass(map: MemoryMap, logic: Logic, axis: number, finish: Finish): Kernel<Int[]> {
  const stride = map.strides[axis];
  const span = stride * map.sides[axis];
  const wrap = map.rims[0] === 'wrap';
  return kernel(ints(3), (source, target, end) => {
    const mask = variable(0);

    /** The cells of a vector that lie one way along the axis. `edge` has those for which that is beyond its end. */
    const neighbour = (c: Circuit, offset: number, way: number, edge: Wire): Wire => {
      const load = (byte: number): Wire => c.load(source, map.margin + offset + byte);
      /** The 128 bits that start so many bits further on. */
      const shifted = (bits: number): Wire => {
        if (bits % 8 === 0) return load(bits / 8);
        const half = 8 * Math.floor(bits / 64);
        const rest = bits & 63;
        return c.or(c.shift(load(half), 64, -rest), c.shift(load(half + 8), 64, 64 - rest));
      };
      const here = load(0);
      if (way === 0) return here;
      const mirrored = map.rims[way < 0 ? 0 : 1] === 'mirror' ? here : ZERO;
      if (span === 16 || span === 32 || span === 64 || (span === 128 && wrap)) {
        // The axis fills a SIMD lane or a whole vector exactly, so wrapping is a rotation.
        const lane = span === 128 ? 64 : span;
        const spilt = span === 128 ? c.window(here, here, 8) : here;
        return c.or(
          c.shift(here, lane, -way * stride),
          wrap ? c.shift(spilt, lane, way * (lane - stride)) : c.and(edge, mirrored),
        );
      }
      const around = wrap ? shifted(-way * (span - stride)) : mirrored;
      return c.select(edge, around, shifted(way * stride));
    };

    const vectors = (count: number, edges: readonly boolean[]): void => {
      const c = new Circuit();
      for (let offset = 0; offset < 16 * count; offset += 16) {
        const [planes] = logic.sumLine(c, axis, 3, (plane, i) => {
          const side = i === 0 ? 0 : 1;
          const edge = edges[side] ? c.load(mask, offset + side * map.sheetBytes) : ZERO;
          return neighbour(c, offset + plane * map.pitch, i - 1, edge);
        });
        finish(c, [target], offset, planes);
      }
      for (const pointer of [source, target, mask]) pointer.advance(16 * count);
    };

    // A load's offset is free only if it is not negative, so the source points a margin early.
    source.advance(-map.margin);
    loop(() => {
      mask.set(map.masks[axis]);
      for (const { count, edges } of stretches(map, axis)) {
        const looped = count < 2 * UNROLL ? 0 : count - (count % UNROLL);
        if (looped) each(0, looped, UNROLL, () => vectors(UNROLL, edges));
        vectors(count - looped, edges);
      }
      return target.ne(end);
    });
  });
}

/**
 * Cuts a sheet into stretches of vectors, by whether they may hold cells on the low and the high
 * edge of the axis. The sheet's last axis has its edges at the two ends, and needs no masks between.
 */
function stretches(map: MemoryMap, axis: number): { count: number; edges: boolean[] }[] {
  const all = map.sheetBytes / 16;
  const inner = axis < map.sheetAxes - 1;
  const lowEnds = inner ? all : Math.ceil(map.strides[axis] / 128);
  const highStarts = inner ? 0 : Math.floor((map.sheetBits - map.strides[axis]) / 128);
  const cuts = [...new Set([0, lowEnds, highStarts, all])].sort((a, b) => a - b);
  return cuts.slice(1).map((cut, i) => ({
    count: cut - cuts[i],
    edges: [cuts[i] < lowEnds, cuts[i] >= highStarts],
  }));
}

/**
 * A pass along an axis outside the sheet, where a neighbour is at the same place in another row.
 * It reads `count + 2` rows of `length` bytes: `before`, `first`, those from `rest` on, and `after`.
 * The last pass also takes the addresses of the cells' present state and decay stage.
 */
function rowPass(map: MemoryMap, logic: Logic, axis: number, finish: Finish): Kernel<Int[]> {
  const isLast = axis === map.sides.length - 1;
  const targetRow = map.rowBytes[axis];
  const sourceRow = isLast ? map.layerBytes : targetRow;
  return kernel(
    ints(isLast ? 9 : 7),
    (target, before, first, rest, after, count, length, ...state) => {
      const rows = (...sources: Int[]): void => {
        const vectors = (pointers: Int[]): void => {
          const c = new Circuit();
          const starts = pointers.slice(-sources.length);
          logic
            .sumLine(c, axis, sources.length, (plane, row) =>
              c.load(starts[row], plane * map.pitch),
            )
            .forEach((planes, row) => finish(c, pointers, row * targetRow, planes));
        };
        const bases = [target, ...state, ...sources];
        // A row of one vector needs no loop, and no pointers of its own.
        if (sourceRow === 16) vectors(bases);
        else each(0, length, 16, (i) => vectors(bases.map((base) => base.add(i))));
      };

      if (map.sides[axis] === 1) return rows(before, first, after);
      when(count.gt(1), () =>
        loop(() => {
          const fourth = count.eq(2).select(after, rest.add(sourceRow));
          rows(before, first, rest, fourth);
          before.set(rest);
          first.set(fourth);
          rest.advance(2 * sourceRow);
          for (const pointer of [target, ...state]) pointer.advance(2 * targetRow);
          count.advance(-2);
          return count.gt(1);
        }),
      );
      when(count, () => rows(before, first, after));
    },
  );
}

/** Sums whole lines of cells over axes 0 to `axis`, a tile at a time. `below` does so for the axes before it. */
function sumsUpTo(
  map: MemoryMap,
  axis: number,
  pass: Kernel<Int[]>,
  below?: Kernel<Int[]>,
): Kernel<Int[]> {
  const row = map.rowBytes[axis];
  const side = map.sides[axis];
  return kernel(ints(4), (cells, target, bytes, arena) =>
    each(0, bytes, map.tileBytes[axis], (done) => {
      const length = bytes.sub(done).min(map.tileBytes[axis]);
      const source = variable(below ? arena.add(map.scratch[axis]) : cells.add(done));
      const start = target.add(done);
      below?.(cells.add(done), source, length, arena);
      if (axis < map.sheetAxes) return pass(source, start, start.add(length));
      each(start, start.add(length), side * row, (line) => {
        const [before, after] = [-1, side].map((beyond) => {
          const layer = layerFor(map.rims, beyond, side);
          return layer === undefined ? arena.add(map.zeros) : source.add(layer * row);
        });
        pass(line, before, source, source.add(row), after, side, row);
        source.advance(side * row);
      });
    }),
  );
}

/** Clears the padding of each sheet, where the rule may have given birth, in `length` bytes of each of some layers. */
function trim({ sheetBytes, rowBytes, trim: mask }: MemoryMap): Kernel<Int[]> {
  return kernel(ints(3), (start, bytes, length) =>
    each(0, bytes, rowBytes.at(-1)!, (layer) =>
      each(start.add(layer), start.add(layer, length), sheetBytes, (sheet) => {
        const last = Longs.at(sheet, sheetBytes - 16);
        last.set(last.and(Longs.load(mask)));
      }),
    ),
  );
}
