/**
 * Writes the WebAssembly for one rule and shape: a pass for each axis, which turns the sums over
 * the axes before it into sums over that axis too. The last pass applies the rule in place of
 * storing its sums.
 */
import {
  compileKernels,
  Double,
  each,
  Int,
  type Kernel,
  kernel,
  type Kernels,
  Long,
  Longs,
  leave,
  loop,
  variable,
  when,
} from '../wasm/dialect.js';
import { Circuit, type Wire, ZERO } from '../wasm/circuit.js';
import type { LifeWorld } from '../rule.js';
import { range } from '../shape.js';
import { isWithin, type Logic, logicOf, withDecay } from './logic.js';
import { tableEntryOf, layerFor, type MemoryMap, type GridTuning } from './memory-map.js';

interface Spec extends LifeWorld {
  readonly logic: Logic;
  readonly map: MemoryMap;
  readonly tabled: boolean;
}

type Planes = readonly Wire[];

const ints = (count: number): (typeof Int)[] => range(count).map(() => Int);

/** Vectors that one turn of a sheet's loop handles. */
const UNROLL = 4;

export function compileKernel(
  world: LifeWorld,
  map: MemoryMap,
  tuning: GridTuning,
): WebAssembly.Module {
  const logic = logicOf(world.rule, world.shape.length, map.cap);
  const spec: Spec = { ...world, logic, map, tabled: tuning.tableCap !== undefined };
  const { sides, sheetAxes } = map;
  const passes = sides.map((_, axis) => (axis < sheetAxes ? sheetPass : rowPass)(spec, axis));
  const kernels: Kernels = {
    ...Object.fromEntries(passes.entries()),
    trim: trim(map),
    overlap: overlapBy(16),
    isEmpty,
  };
  for (let axis = sheetAxes; axis < sides.length - 1; axis++)
    kernels[`lines${axis}`] = wholeLines(map, axis, passes[axis]);
  return compileKernels(kernels, { shared: map.arenas.length > 1 });
}

function write(c: Circuit, spec: Spec, pointer: Int, offset: number, planes: Planes): void {
  planes.forEach((wire, i) => c.store(pointer, offset + i * spec.map.pitch, wire));
}

/**
 * A pass along an axis inside the sheet, where a neighbour is some number of bits away.
 * (source, target, end of target)
 */
function sheetPass(spec: Spec, axis: number): Kernel<Int[]> {
  const { map } = spec;
  const stride = map.strides[axis];
  const span = stride * map.sides[axis];
  const wrap = map.rims[0] === 'wrap';
  const edgeBits = [0, span - stride].map((start) =>
    bitsOfHalf(start, stride, span, map.sheetBits),
  );
  return kernel(ints(3), (source, target, end) => {
    const mask = variable(0);

    /** The 128 bits that start `bits` after the vector at `offset`, right in these bits of each half. */
    const shifted = (c: Circuit, offset: number, bits: number, [first, last] = [0, 63]): Wire => {
      const load = (byte: number): Wire => c.load(source, map.margin + offset + byte);
      const byte = Math.floor(bits / 8);
      const rest = bits & 7;
      if (rest === 0) return load(byte);
      if (last + rest < 64) return c.shift(load(byte), 64, -rest);
      if (first + rest >= 8) return c.shift(load(byte + 1), 64, 8 - rest);
      const half = 8 * Math.floor(bits / 64);
      return c.or(
        c.shift(load(half), 64, -(bits & 63)),
        c.shift(load(half + 8), 64, 64 - (bits & 63)),
      );
    };

    const neighbour = (c: Circuit, offset: number, way: number, edge: Wire): Wire => {
      if (way === 0) return shifted(c, offset, 0);
      const mirrored = map.rims[way < 0 ? 0 : 1] === 'mirror' ? shifted(c, offset, 0) : ZERO;
      if (span === 16 || span === 32 || span === 64 || (span === 128 && wrap)) {
        // The axis fills a SIMD lane or a whole vector exactly, so wrapping is a rotation.
        const lane = span === 128 ? 64 : span;
        const here = shifted(c, offset, 0);
        const spilt = span === 128 ? c.window(here, here, 8) : here;
        return c.or(
          c.shift(here, lane, -way * stride),
          wrap ? c.shift(spilt, lane, way * (lane - stride)) : c.and(edge, mirrored),
        );
      }
      const around = wrap
        ? shifted(c, offset, -way * (span - stride), edgeBits[way < 0 ? 0 : 1])
        : mirrored;
      return c.select(edge, around, shifted(c, offset, way * stride));
    };

    const vectors = (count: number, edges: readonly boolean[]): void => {
      const c = new Circuit();
      for (let offset = 0; offset < 16 * count; offset += 16) {
        const [planes] = spec.logic.sumLine(c, axis, 3, (plane, i) => {
          const side = i === 0 ? 0 : 1;
          const edge = edges[side] ? c.load(mask, offset + side * map.sheetBytes) : ZERO;
          return neighbour(c, offset + plane * map.pitch, i - 1, edge);
        });
        write(c, spec, target, offset, planes);
      }
      for (const pointer of [source, target, mask]) pointer.advance(16 * count);
    };

    // A load's offset is free only if it is not negative, so the source points a margin early.
    source.advance(-map.margin);
    loop(() => {
      mask.set(map.masks[axis]);
      for (const { count, edges } of stretches(map, axis)) {
        const looped = count < 2 * UNROLL ? 0 : count - (count % UNROLL);
        const stop = target.add(16 * looped);
        if (looped)
          loop(() => {
            vectors(UNROLL, edges);
            return target.ne(stop);
          });
        vectors(count - looped, edges);
      }
      return target.ne(end);
    });
  });
}

/** The first and last bit of a 64-bit half that runs of `length` bits touch, if one starts every `span`. */
function bitsOfHalf(start: number, length: number, span: number, end: number): [number, number] {
  const starts = range(Math.min(64, end / span)).map((run) => (start + run * span) % 64);
  const last = Math.max(...starts) + length - 1;
  return last < 64 ? [Math.min(...starts), last] : [0, 63];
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
function rowPass(spec: Spec, axis: number): Kernel<Int[]> {
  const { map } = spec;
  const isLast = axis === map.sides.length - 1;
  const targetRow = map.rowBytes[axis];
  const sourceRow = isLast ? map.layerBytes : targetRow;
  const unit = isLast && map.stripRows ? map.rowBytes[axis - 1] : targetRow;
  const unroll = unit % 32 === 0 ? 2 : 1;
  return kernel(
    ints(isLast ? 9 : 7),
    (target, before, first, rest, after, count, length, ...state) => {
      const rows = (...sources: Int[]): void => {
        const bytes = 16 * (sources.length === 4 ? unroll : 1);
        const vectors = (pointers: Int[]): void => {
          const c = new Circuit();
          for (let at = 0; at < bytes; at += 16) {
            const line = spec.logic.sumLine(c, axis, sources.length, (plane, row) =>
              c.load(pointers[1 + state.length + row], at + plane * map.pitch),
            );
            line.forEach((value, row) => {
              if (isLast) applyRule(c, spec, pointers, at + row * targetRow, value);
              else write(c, spec, pointers[0], at + row * targetRow, value);
            });
          }
        };
        const bases = [target, ...state, ...sources];
        // A row of one vector needs no loop, and no pointers of its own.
        if (sourceRow === 16) vectors(bases);
        else each(0, length, bytes, (i) => vectors(bases.map((base) => base.add(i))));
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

/** Calls a row pass for block after block, each of which holds the whole axis. */
function wholeLines(map: MemoryMap, axis: number, pass: Kernel<Int[]>): Kernel<Int[]> {
  const row = map.rowBytes[axis];
  const side = map.sides[axis];
  return kernel(ints(4), (source, start, end, zeros) =>
    each(start, end, side * row, (target) => {
      const [before, after] = [-1, side].map((beyond) => {
        const layer = layerFor(map.rims, beyond, side);
        return layer === undefined ? zeros : source.add(layer * row);
      });
      pass(target, before, source, source.add(row), after, side, row);
      source.advance(side * row);
    }),
  );
}

function applyRule(c: Circuit, spec: Spec, pointers: Int[], offset: number, total: Planes): void {
  const { rule, map } = spec;
  const [target, present, decay] = pointers;
  // From the lowest bit up, each column's inputs are finished with before the next is loaded.
  for (const bit of total) c.emit(bit);
  const alive = c.load(present, offset);
  const verdict = spec.tabled
    ? isWithin(c, total, map.cap, (end, bit) => {
        const { ofDead, differs } = tableEntryOf(map.table, end, bit);
        return c.xor(c.load(0, ofDead), c.and(alive, c.load(0, differs)));
      })
    : spec.logic.verdict(c, total, alive);
  const offsets = map.planes.slice(2).map((plane) => offset + plane - map.planes[2]);
  const stage = offsets.map((at) => c.load(decay, at));
  const next = withDecay(c, rule.states, { alive, stage, verdict });
  c.store(target, offset, next.alive);
  // The stages change in place, so every one is computed before any is stored.
  for (const wire of next.stage) c.emit(wire);
  next.stage.forEach((wire, p) => c.store(decay, offsets[p], wire));
}

/** Clears the padding of each sheet, where the rule may have given birth. */
function trim({ sheetBytes, trim: mask }: MemoryMap): Kernel<Int[]> {
  return kernel(ints(2), (start, end) =>
    each(start, end, sheetBytes, (sheet) => {
      const last = Longs.at(sheet, sheetBytes - 16);
      last.set(last.and(Longs.load(mask)));
    }),
  );
}

/** Whether a stretch of memory is all zeros. */
const isEmpty = kernel(
  [Int, Int],
  (start, end) => {
    each(start, end, 16, (at) => when(Longs.load(at).any(), () => leave(Int.of(0))));
    return Int.of(1);
  },
  Int,
);

/** Counts the bits that are set in both of two stretches of memory, so many bytes at a time. */
export function overlapBy(bytes: 4 | 16): Kernel<[Int, Int, Int], Double> {
  const write = (start: Int, other: Int, end: Int): Double => {
    const total = variable(Long.of(0));
    const load = (at: Int, offset: number): Long =>
      bytes === 4 ? Int.load(at).toLong() : Long.load(at, offset);
    each(start, end, bytes, (at) => {
      for (let offset = 0; offset < bytes; offset += 8)
        total.advance(load(at, offset).and(load(other, offset)).popcount());
      other.advance(bytes);
    });
    return total.toDouble();
  };
  return kernel([Int, Int, Int], write, Double);
}
