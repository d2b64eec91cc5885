/** Counting and the rule, as circuits. A count is a few bit planes, the lowest first. */
import { neighbourhoodOf, type Section } from '../neighbourhood.js';
import { type Counts, includes, type LifeRule } from '../rule.js';
import { range, sum } from '../shape.js';
import { ONE, ZERO, type Circuit, type Wire } from '../wasm/circuit.js';

export interface Count {
  readonly bits: readonly Wire[];
  /** The most that it could be if it never saturated. */
  readonly max: number;
}

/** What the passes of a kernel do. What is known of a cell between two passes is a list of planes. */
export interface Logic {
  /** How many planes there are after so many axes. Before any, the one plane is the live cells. */
  planesAfter(axes: number): number;
  /** The planes of the one or two cells inside a line of three or four along an axis. */
  sumLine(c: Circuit, axis: number, length: number, fetch: Fetch): (readonly Wire[])[];
  /** Whether each cell is alive next, given its planes after the last axis. */
  verdict(c: Circuit, planes: readonly Wire[], alive: Wire): Wire;
}

type Fetch = (plane: number, cell: number) => Wire;

export function bitLength(value: number): number {
  return value < 1 ? 0 : value.toString(2).length;
}

/**
 * The totals at which the rule changes its mind. A total counts the cell itself, so a live cell's
 * is one more than its number of neighbours.
 */
function thresholds(rule: LifeRule, d: number): number[] {
  const most = neighbourhoodOf(rule, d).size;
  return [rule.birth, rule.survive].flatMap((counts, self) =>
    counts.flatMap(([low, high]) => (high < most ? [low + self, high + 1 + self] : [low + self])),
  );
}

/** The total from which the rule tells no two apart, and at which counts may saturate. */
export function capOf(rule: LifeRule, d: number): number {
  return Math.max(1, ...thresholds(rule, d));
}

/** The sum, exact below `cap`. Any larger sum comes out as some number no less than `cap`. */
export function add(c: Circuit, cap: number, ...counts: Count[]): Count {
  const max = sum(counts.map((count) => count.max));
  const width = bitLength(Math.min(max, cap));
  const columns = range(width).map((i) => counts.flatMap((count) => count.bits[i] ?? []));
  const bits: Wire[] = [];
  for (let i = 0; i < width - 1; i++) {
    let total = columns[i].shift() ?? ZERO;
    while (columns[i].length > 0) {
      // A full adder, or with one input left a half adder. A carry arrives last, so it goes in last.
      const [next, last = ZERO] = columns[i].splice(0, 2);
      const odd = c.xor(total, next);
      columns[i + 1].push(c.or(c.and(total, next), c.and(odd, last)));
      total = c.xor(odd, last);
    }
    bits.push(total);
  }
  // Two ones in the top column are an overflow, which switches on just enough high bits to reach `cap`.
  let top = ZERO;
  let overflow = ZERO;
  for (const wire of columns[width - 1]) {
    if (max >= 2 ** width) overflow = c.or(overflow, c.and(top, wire));
    top = c.or(top, wire);
  }
  const saturated = bits.map((bit, i) =>
    2 ** width - 2 ** (i + 1) < cap ? c.or(bit, overflow) : bit,
  );
  return { bits: [...saturated, top], max };
}

/** For a rule of range 1. An axis beyond the last changes nothing. */
export function logicOf(rule: LifeRule, d: number, cap = capOf(rule, d)): Logic {
  const { planesAfter, sumLine, verdict } = rule.table
    ? lookUp(rule.table)
    : counting(rule, d, cap);
  return {
    planesAfter: (axes) => planesAfter(Math.min(axes, d)),
    sumLine: (c, axis, length, fetch) =>
      axis < d
        ? sumLine(c, axis, length, fetch)
        : range(length - 2).map((i) => range(planesAfter(d)).map((plane) => fetch(plane, i + 1))),
    verdict,
  };
}

/** The most planes that lie between two passes. */
export function mostPlanes(logic: Logic, passes: number): number {
  return Math.max(...range(passes).map((axes) => logic.planesAfter(axes)));
}

/** The planes are the counts of each part of the neighbourhood, one after another. */
function counting(rule: LifeRule, d: number, cap: number): Logic {
  const { stages, size } = neighbourhoodOf(rule, d);
  const sizesAfter = (axes: number): number[] => stages[axes - 1]?.map(({ cells }) => cells) ?? [1];
  const widthOf = (max: number): number => bitLength(Math.min(max, cap));
  return {
    planesAfter: (axes) => sum(sizesAfter(axes).map(widthOf)),
    sumLine(c, axis, length, fetch) {
      const line = range(length).map((cell) => {
        let plane = 0;
        return sizesAfter(axis).map((max) => ({
          bits: range(widthOf(max)).map(() => fetch(plane++, cell)),
          max,
        }));
      });
      const sumAt = (i: number, { runs }: Section): Count => {
        const counts = runs.flatMap(({ from, to, part }) =>
          line.slice(i + 1 + from, i + 2 + to).map((cell) => cell[part]),
        );
        if (length === 3 || runs.length > 1 || counts.length < 3)
          return add(c, cap, ...counts.sort((a, b) => a.max - b.max));
        // Both sums hold the middle two, so three additions do the work of four.
        const [outer] = counts.splice(2 * i, 1);
        return add(c, cap, add(c, cap, ...counts), outer);
      };
      return range(length - 2).map((i) => stages[axis].flatMap((part) => sumAt(i, part).bits));
    },
    verdict: (c, bits, alive) => decide(c, { bits, max: size + 1 }, rule, d, alive),
  };
}

/** The planes are the cells themselves, in the order of the digits of the table's index. */
function lookUp(table: string): Logic {
  return {
    planesAfter: (axes) => 3 ** axes,
    sumLine: (_, axis, length, fetch) =>
      range(length - 2).map((i) =>
        range(3).flatMap((cell) => range(3 ** axis).map((plane) => fetch(plane, i + cell))),
      ),
    verdict(c, planes) {
      // Equal gates are built once, so this tree becomes a binary decision diagram.
      const branch = (digit: number, index: number): Wire => {
        if (digit === planes.length) return table[index] === '1' ? ONE : ZERO;
        return c.select(
          planes[digit],
          branch(digit + 1, 2 * index + 1),
          branch(digit + 1, 2 * index),
        );
      };
      return branch(0, 0);
    },
  };
}

/** Whether each cell is alive next: a decision tree over its total, cut short between thresholds. */
export function decide(c: Circuit, total: Count, rule: LifeRule, d: number, alive: Wire): Wire {
  const steps = thresholds(rule, d);
  const wireOf = (counts: Counts, count: number): Wire => (includes(counts, count) ? ONE : ZERO);
  const branch = (bits: number, low: number): Wire => {
    if (steps.some((step) => step > low && step < low + 2 ** bits)) {
      const upper = branch(bits - 1, low + 2 ** (bits - 1));
      return c.select(total.bits[bits - 1], upper, branch(bits - 1, low));
    }
    return c.select(alive, wireOf(rule.survive, low - 1), wireOf(rule.birth, low));
  };
  return branch(total.bits.length, 0);
}

/** Whether the total has reached end 0 but not end 1, whose bits are not known until the step. */
export function isWithin(
  c: Circuit,
  total: readonly Wire[],
  cap: number,
  bitOfEnd: (end: number, bit: number) => Wire,
): Wire {
  const [belowStart, belowStop] = [0, 1].map((end) =>
    // From the lowest bit up: where the two numbers differ, the end's bit says which is larger.
    range(bitLength(cap)).reduce((below, i) => {
      const bit = bitOfEnd(end, i);
      return c.xor(below, c.and(c.xor(bit, total[i] ?? ZERO), c.xor(bit, below)));
    }, ZERO),
  );
  return c.without(belowStop, belowStart);
}

/**
 * Applies decay. `stage` is a binary counter that starts when a live cell fails and returns to zero
 * after `states - 2` generations; no cell is born while it runs.
 */
export function withDecay(
  c: Circuit,
  states: number,
  cell: { alive: Wire; stage: readonly Wire[]; verdict: Wire },
): { alive: Wire; stage: Wire[] } {
  const decaying = cell.stage.reduce((any, bit) => c.or(any, bit), ZERO);
  // The counter never passes its last value, so only that value has all of its one bits.
  const last = cell.stage.reduce(
    (all, bit, i) => (((states - 2) >> i) & 1 ? c.and(all, bit) : all),
    ONE,
  );
  let carry = c.or(decaying, c.without(cell.alive, cell.verdict));
  const stage = cell.stage.map((bit) => {
    const next = c.without(c.xor(bit, carry), last);
    carry = c.and(bit, carry);
    return next;
  });
  return { alive: c.without(cell.verdict, decaying), stage };
}
