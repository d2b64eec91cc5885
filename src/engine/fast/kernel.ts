/**
 * Writes the WebAssembly for one rule and shape: a pass for each axis, which turns the sums over
 * the axes before it into sums over that axis too. The last pass applies the rule in place of
 * storing its sums.
 */
import {
  advance,
  assemble,
  assign,
  call,
  choose,
  type Code,
  doWhile,
  type Func,
  I32,
  i32,
  type Local,
  v128,
  when,
} from '../wasm/assembler.js';
import { Circuit, type Wire, ZERO } from '../wasm/circuit.js';
import type { LifeWorld } from '../rule.js';
import { range } from '../shape.js';
import { between, type Logic, logicOf, withDecay } from './logic.js';
import { overlapBy } from './overlap.js';
import { layerFor, type MemoryMap, type Tuning } from './memory-map.js';

interface Spec extends LifeWorld {
  readonly logic: Logic;
  readonly map: MemoryMap;
  readonly tabled: boolean;
}

type Planes = readonly Wire[];

/** Vectors that one turn of a sheet's loop handles. */
const UNROLL = 4;

export function compileKernel(
  world: LifeWorld,
  map: MemoryMap,
  tuning: Tuning,
): WebAssembly.Module {
  const logic = logicOf(world.rule, world.shape.length, map.cap);
  const spec: Spec = { ...world, logic, map, tabled: tuning.tableCap !== undefined };
  const { sides, sheetAxes } = map;
  const passes = sides.map((_, axis) => (axis < sheetAxes ? sheetPass : rowPass)(spec, axis));
  const funcs: Record<string, Func> = {
    ...Object.fromEntries(passes.entries()),
    trim: trim(map),
    overlap: overlapBy(16),
    isEmpty,
  };
  for (let axis = sheetAxes; axis < sides.length - 1; axis++)
    funcs[`lines${axis}`] = wholeLines(spec, axis);
  return assemble(funcs, map.arenas.length > 1);
}

function write(c: Circuit, spec: Spec, pointer: Local, offset: number, planes: Planes): void {
  planes.forEach((wire, i) => c.store(pointer, offset + i * spec.map.pitch, wire));
}

/**
 * A pass along an axis inside the sheet, where a neighbour is some number of bits away.
 * (source, target, end of target)
 */
function sheetPass(spec: Spec, axis: number): Func {
  const { map } = spec;
  const stride = map.strides[axis];
  const span = stride * map.sides[axis];
  const wrap = map.rims[0] === 'wrap';
  const edgeBits = [0, span - stride].map((start) =>
    bitsOfHalf(start, stride, span, map.sheetBits),
  );
  return {
    params: [I32, I32, I32],
    write([source, target, end], declare) {
      const mask = declare(I32);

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

      const vectors = (count: number, edges: readonly boolean[]): Code => {
        const c = new Circuit(declare);
        for (let offset = 0; offset < 16 * count; offset += 16) {
          const [planes] = spec.logic.sumLine(c, axis, 3, (plane, i) => {
            const side = i === 0 ? 0 : 1;
            const edge = edges[side] ? c.load(mask, offset + side * map.sheetBytes) : ZERO;
            return neighbour(c, offset + plane * map.pitch, i - 1, edge);
          });
          write(c, spec, target, offset, planes);
        }
        return [c.code, [source, target, mask].map((pointer) => advance(pointer, 16 * count))];
      };

      const stop = declare(I32);
      const sheet = stretches(map, axis).map(({ count, edges }) => {
        const looped = count < 2 * UNROLL ? 0 : count - (count % UNROLL);
        const loop = (): Code => [
          assign(stop, i32.add(target, i32.of(16 * looped))),
          doWhile(vectors(UNROLL, edges), i32.ne(target, stop)),
        ];
        return [looped ? loop() : [], vectors(count - looped, edges)];
      });
      // A load's offset cannot be negative, so the source points a margin early.
      return [
        advance(source, -map.margin),
        doWhile([assign(mask, i32.of(map.masks[axis])), sheet], i32.ne(target, end)),
      ];
    },
  };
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
function rowPass(spec: Spec, axis: number): Func {
  const { map } = spec;
  const isLast = axis === map.sides.length - 1;
  const targetRow = map.rowBytes[axis];
  const sourceRow = isLast ? map.layerBytes : targetRow;
  const unit = isLast && map.stripRows ? map.rowBytes[axis - 1] : targetRow;
  const unroll = unit % 32 === 0 ? 2 : 1;
  return {
    params: new Array<number>(isLast ? 9 : 7).fill(I32),
    write([target, before, first, rest, after, count, length, ...state], declare) {
      const fourth = declare(I32);
      const i = declare(I32);

      const rows = (sources: Local[]): Code => {
        const c = new Circuit(declare);
        const bases = [target, ...state, ...sources];
        // A row of one vector needs no loop, and no pointers of its own.
        const looped = sourceRow > 16;
        const pointers = looped ? bases.map(() => declare(I32)) : bases;
        const bytes = 16 * (sources.length === 4 ? unroll : 1);
        for (let at = 0; at < bytes; at += 16) {
          const line = spec.logic.sumLine(c, axis, sources.length, (plane, row) =>
            c.load(pointers[1 + state.length + row], at + plane * map.pitch),
          );
          line.forEach((value, row) => {
            if (isLast) applyRule(c, spec, pointers, at + row * targetRow, value);
            else write(c, spec, pointers[0], at + row * targetRow, value);
          });
        }
        if (!looped) return c.code;
        const aim = pointers.map((pointer, p) => assign(pointer, i32.add(bases[p], i)));
        return [assign(i, i32.of(0)), doWhile([aim, c.code, advance(i, bytes)], i32.ne(i, length))];
      };

      const single = rows([before, first, after]);
      if (map.sides[axis] === 1) return single;
      const twoLeft = i32.atLeast(count, i32.of(2));
      const pair = [
        assign(fourth, choose(i32.eq(count, i32.of(2)), after, i32.add(rest, i32.of(sourceRow)))),
        rows([before, first, rest, fourth]),
        [assign(before, rest), assign(first, fourth), advance(rest, 2 * sourceRow)],
        [target, ...state].map((pointer) => advance(pointer, 2 * targetRow)),
        advance(count, -2),
      ];
      return [when(twoLeft, doWhile(pair, twoLeft)), when(count, single)];
    },
  };
}

/**
 * Calls a row pass for block after block, each of which holds the whole axis.
 * (source, target, end of target, a row of zeros)
 */
function wholeLines({ map }: Spec, axis: number): Func {
  const row = map.rowBytes[axis];
  const side = map.sides[axis];
  return {
    params: [I32, I32, I32, I32],
    write([source, target, end, zeros]) {
      const rowAt = (i: number): Code => i32.add(source, i32.of(i * row));
      const [before, after] = [-1, side].map((beyond) => {
        const layer = layerFor(map.rims, beyond, side);
        return layer === undefined ? zeros : rowAt(layer);
      });
      const pass = call(axis, target, before, source, rowAt(1), after, i32.of(side), i32.of(row));
      return doWhile(
        [pass, advance(source, side * row), advance(target, side * row)],
        i32.ne(target, end),
      );
    },
  };
}

function applyRule(c: Circuit, spec: Spec, pointers: Local[], offset: number, total: Planes): void {
  const { rule, map } = spec;
  const [target, present, decay] = pointers;
  // From the lowest bit up, each column's inputs are finished with before the next is loaded.
  for (const bit of total) c.emit(bit);
  const alive = c.load(present, offset);
  const verdict = spec.tabled
    ? between(c, total, map.cap, (end, bit) => {
        const entry = map.table + 32 * (2 * bit + end);
        return c.xor(c.load(i32.of(0), entry), c.and(alive, c.load(i32.of(0), entry + 16)));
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

/** Clears the padding of each sheet, where the rule may have given birth. (start, end) */
function trim(map: MemoryMap): Func {
  return {
    params: [I32, I32],
    write([sheet, end], declare) {
      const c = new Circuit(declare);
      const tail = map.sheetBytes - 16;
      c.store(sheet, tail, c.and(c.load(sheet, tail), c.load(i32.of(0), map.trim)));
      return doWhile([c.code, advance(sheet, map.sheetBytes)], i32.ne(sheet, end));
    },
  };
}

/** Whether a stretch of memory is all zeros. (start, end) */
const isEmpty: Func = {
  params: [I32, I32],
  result: I32,
  write([at, end], declare) {
    const empty = declare(I32);
    const test = assign(empty, i32.eq(v128.any(v128.load(at, 0)), i32.of(0)));
    return [doWhile([test, advance(at, 16)], i32.and(empty, i32.ne(at, end))), empty];
  },
};
