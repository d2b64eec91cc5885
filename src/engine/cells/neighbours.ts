/**
 * What the cells of a list see of each other. Cells are numbered so that a move along an axis adds a
 * constant, and a sum along that axis is then a merge of sorted lists.
 */
import { outOfMemory } from '../error.js';
import { type Neighbourhood, neighbourhoodOf } from '../neighbourhood.js';
import { CONWAY, type LifeRule } from '../rule.js';
import { cellCount, type CellList } from './list.js';

/** Places in their order, each followed by a total. The place Infinity follows the last. */
type Sums = Float64Array;

/** Some sums, moved by so many places and multiplied by a weight. */
type Term = readonly [sums: Sums, move: number, weight: number];

const NOTHING: Term = [Float64Array.of(Infinity), 0, 0];

export class NeighbourCounter {
  private readonly stages: Neighbourhood['stages'];
  /** The sums take turns in these, which are kept from one list to the next. */
  private readonly arrays: Sums[] = [];
  private alive = new Float64Array(0);
  private bytes = 0;

  /** The sums take up to half of the `limit` on memory. */
  constructor(
    private readonly rule: LifeRule,
    d: number,
    private readonly limit = Infinity,
  ) {
    this.stages = neighbourhoodOf(rule.table ? CONWAY : rule, d).stages;
  }

  /**
   * Visits, in order, each cell that is not dead or has at least the `fewest` live neighbours. Its `place` is its
   * offsets from the list's corner times the `strides`, and `seen` is as `nextState` takes it: a count, or an index.
   */
  forEach(
    list: CellList,
    strides: readonly number[],
    visit: (place: number, state: number, seen: number) => void,
    fewest = 1,
  ): void {
    const { cells } = list;
    const d = strides.length;
    const count = cellCount(list);
    if (this.alive.length <= 2 * count) this.alive = new Float64Array(3 * count + 1);
    const { alive } = this;
    for (let cell = 0; cell < count; cell++) {
      let place = 0;
      for (let axis = 0; axis < d; axis++) place += cells[cell * (d + 1) + axis] * strides[axis];
      alive[2 * cell] = place;
      alive[2 * cell + 1] = cells[cell * (d + 1) + d] === 1 ? 1 : 0;
    }
    alive[2 * count] = Infinity;
    const sums = this.sumAround(strides);
    const itself = this.rule.table ? 0 : 1;
    for (let i = 0, cell = 0; sums[i] < Infinity; i += 2) {
      const state = alive[2 * cell] === sums[i] ? cells[cell++ * (d + 1) + d] : 0;
      const total = sums[i + 1] | 0;
      if (state > 0 || total >= fewest) visit(sums[i], state, state === 1 ? total - itself : total);
    }
  }

  /** Each part of a stage is summed from the parts of the stage before. */
  private sumAround(strides: readonly number[]): Sums {
    let before: Sums[] = [this.alive];
    this.stages.forEach((parts, axis) => {
      before = parts.map(({ runs }, i) => {
        const terms: Term[] = [];
        for (const { from, to, part } of runs)
          for (let move = from; move <= to; move++) {
            // In a lookup rule's index, the cells of the box are the binary digits, x fastest.
            const weight = this.rule.table ? 1 << ((1 - move) * 3 ** axis) : 1;
            terms.push([before[part], -move * strides[axis], weight]);
          }
        let pass = 0;
        do
          terms.unshift([
            this.add(terms.splice(0, 3), 4 * i + 2 * (axis & 1) + (pass++ & 1)),
            0,
            1,
          ]);
        while (terms.length > 1);
        return terms[0][0];
      });
    });
    return before[0];
  }

  /** Adds up to three terms, in one of the arrays. */
  private add([first, second = NOTHING, third = NOTHING]: Term[], array: number): Sums {
    const [one, moveA, weightA] = first;
    const [two, moveB, weightB] = second;
    const [three, moveC, weightC] = third;
    let sums = this.arrays[array] ?? this.grow(array);
    for (let n = 0, i = 0, j = 0, k = 0; ; n += 2) {
      if (n === sums.length) sums = this.grow(array);
      const a = one[i] + moveA;
      const b = two[j] + moveB;
      const c = three[k] + moveC;
      const place = (sums[n] = a < b ? (a < c ? a : c) : b < c ? b : c);
      if (place === Infinity) return sums;
      let total = a === place ? weightA * one[(i += 2) - 1] : 0;
      if (b === place) total += weightB * two[(j += 2) - 1];
      if (c === place) total += weightC * three[(k += 2) - 1];
      sums[n + 1] = total;
    }
  }

  private grow(array: number): Sums {
    const old = this.arrays[array] ?? [];
    const added = Math.min(3 * old.length + 8, 2 * Math.floor((this.limit / 2 - this.bytes) / 32));
    if (added < 2) throw outOfMemory(this.limit);
    this.bytes += 8 * added;
    (this.arrays[array] = new Float64Array(old.length + added)).set(old);
    return this.arrays[array];
  }
}
