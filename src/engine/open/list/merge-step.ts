/**
 * Steps a list of cells under a rule of range 1. Cells are numbered so that a move along an axis
 * adds a constant, and a three-wide sum is then a merge of three sorted lists.
 */
import { OutOfSpace, outOfMemory } from '../../error.js';
import { neighbourhoodOf } from '../../neighbourhood.js';
import { CONWAY, lives, nextState, type LifeRule } from '../../rule.js';
import { filled, stridesOf, volume } from '../../shape.js';
import type { Generation, ListStep } from './generation.js';

/** The sums take up to half of the `limit` on memory. */
export function mergeStep(d: number, rule: LifeRule, limit: number): ListStep {
  const { stages } = neighbourhoodOf(rule.table ? CONWAY : rule, d);
  const alive = new Sums();
  const none = new Sums();
  none.setOnes([]);
  // A part that is only the cell itself needs no list of its own.
  const needed = stages.map((parts) => parts.filter(({ cells }) => cells > 1).length);
  const most = Math.floor(limit / 2 / (2 * Math.max(...needed) * SUM_BYTES));
  const pools: Sums[][] = [[], []];

  const sumAround = (strides: readonly number[]): Sums =>
    stages.reduce(
      (before, parts, axis) =>
        parts.map(({ runs, cells }, i) => {
          if (cells === 1 && runs[0].from === 0 && before[runs[0].part] === alive) return alive;
          const line = [-1, 0, 1].map(
            (move) =>
              before[runs.find(({ from, to }) => from <= move && move <= to)?.part ?? -1] ?? none,
          );
          const sums = (pools[axis & 1][i] ??= new Sums());
          if (sums.setSum(line, strides[axis], rule.table ? 2 ** (3 ** axis) : 1, most))
            return sums;
          throw outOfMemory(limit);
        }),
      [alive],
    )[0];

  /** Steps a sorted list of cells that no other cell is near. */
  const stepCells = (
    now: Generation,
    ids: readonly number[],
    keep: Parameters<ListStep>[1],
  ): void => {
    const { low, high } = now.boxAround(ids);
    const sides = low.map((x, axis) => high[axis] - x + 2);
    if (volume(sides) > Number.MAX_SAFE_INTEGER)
      return split(now, ids).forEach((part) => stepCells(now, part, keep));
    const strides = stridesOf(sides);
    const places = ids.map((id) => {
      let place = 0;
      for (let axis = 0; axis < d; axis++)
        place += (now.index.coordinates[id * d + axis] - low[axis] + 1) * strides[axis];
      return place;
    });
    alive.setOnes(places.filter((_, i) => now.states[ids[i]] === 1));
    const sums = sumAround(strides);

    const point = filled(d, 0);
    const keepAt = (place: number, state: number): void => {
      for (let axis = 0; axis < d; axis++) {
        const rest = Math.floor(place / sides[axis]);
        point[axis] = (place - rest * sides[axis] + low[axis] - 1) | 0;
        place = rest;
      }
      keep(point, state);
    };
    const fewest = rule.birth.length > 0 ? rule.birth[0][0] : 2 ** 30;
    for (let i = 0, cell = 0; cell <= ids.length; cell++) {
      const place = cell < ids.length ? places[cell] : Infinity;
      for (; sums.places[i] < place; i++) {
        if (sums.values[i] >= fewest && lives(rule, false, sums.values[i]))
          keepAt(sums.places[i], 1);
      }
      if (cell === ids.length) break;
      const total = sums.places[i] === place ? sums.values[i++] : 1;
      const state = nextState(rule, now.states[ids[cell]], rule.table ? total : total - 1);
      if (state > 0) keepAt(place, state);
    }
  };
  return (now, keep) => stepCells(now, now.sorted(), keep);
}

/** Cuts cells whose box is too large to number at a gap that no cell's neighbourhood spans. */
function split(now: Generation, ids: readonly number[]): number[][] {
  const { d, coordinates } = now.index;
  for (let axis = d - 1; axis >= 0; axis--) {
    const along = (id: number): number => coordinates[id * d + axis];
    const layers = [...new Set(ids.map(along))].sort((a, b) => a - b);
    const cuts = layers.filter((layer, i) => layer > layers[i - 1] + 2);
    const cut = cuts.at(cuts.length >> 1);
    if (cut !== undefined)
      return [ids.filter((id) => along(id) < cut), ids.filter((id) => along(id) >= cut)];
  }
  throw new OutOfSpace('the pattern spans a box of more than 2^53 cells, with no gap across it');
}

export const SUM_BYTES = 12;

/** Cells in the order of their places in a box, each with a count. The place Infinity follows the last. */
class Sums {
  places = new Float64Array(0);
  values = new Int32Array(0);
  length = 0;

  setOnes(places: readonly number[]): void {
    this.reserve(places.length, Infinity);
    this.places.set(places);
    this.values.fill(1, 0, places.length);
    this.close(places.length);
  }

  /**
   * Gives each place the first list's count one stride below it, the second's at it and the third's
   * one stride above, as three digits in a base. Returns false if that makes more than `most` entries.
   */
  setSum([lower, centre, upper]: Sums[], stride: number, base: number, most: number): boolean {
    this.reserve(lower.length + centre.length + upper.length, most);
    const { places, values } = this;
    const { places: lowerPlaces, values: lowerValues } = lower;
    const { places: centrePlaces, values: centreValues } = centre;
    const { places: upperPlaces, values: upperValues } = upper;
    let length = 0;
    for (let down = 0, here = 0, up = 0; ; length++) {
      const a = lowerPlaces[down] + stride;
      const b = centrePlaces[here];
      const c = upperPlaces[up] - stride;
      const place = a < b ? (a < c ? a : c) : b < c ? b : c;
      if (place === Infinity) break;
      if (length === places.length - 1) return false;
      let total = a === place ? base * lowerValues[down++] : 0;
      if (b === place) total += centreValues[here++];
      total *= base;
      if (c === place) total += upperValues[up++];
      places[length] = place;
      values[length] = total;
    }
    this.close(length);
    return true;
  }

  private reserve(entries: number, most: number): void {
    if (Math.min(entries, most) < this.places.length) return;
    const length = Math.min(2 * entries, most) + 1;
    this.places = new Float64Array(length);
    this.values = new Int32Array(length);
  }

  private close(length: number): void {
    this.length = length;
    this.places[length] = Infinity;
  }
}
