/** The ways to reflect a pattern and to swap its axes. */
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { isSymmetryOf, type LifeRule } from '../../engine/rule.js';
import { range, type Point } from '../../engine/shape.js';

/** Axis `order[i]` becomes axis i, and is reversed if `flips[i]` is set. */
export interface Turn {
  readonly order: readonly number[];
  readonly flips: readonly boolean[];
}

/** Above this rank there are too many turns to go through. */
export const MAX_TURNED_RANK = 6;

/** All 2^d d! of them. The first changes nothing. */
export function allTurns(d: number): Turn[] {
  const orders = (axes: readonly number[]): number[][] =>
    axes.length === 0
      ? [[]]
      : axes.flatMap((axis, i) => orders(axes.toSpliced(i, 1)).map((rest) => [axis, ...rest]));
  const flipped = range(2 ** d).map((bits) => range(d).map((axis) => (bits >> axis) % 2 === 1));
  return orders(range(d)).flatMap((order) => flipped.map((flips) => ({ order, flips })));
}

/** One turn and then another, as one. */
export function thenTurned(first: Turn, second: Turn): Turn {
  return {
    order: second.order.map((axis) => first.order[axis]),
    flips: second.order.map((axis, i) => first.flips[axis] !== second.flips[i]),
  };
}

export function turnedMove({ order, flips }: Turn, move: Point): Point {
  return order.map((axis, i) => (flips[i] ? 0 - move[axis] : move[axis]));
}

/** The turns after which a pattern still runs as it did, unless that is all of them. */
export function turnsOf(rule: LifeRule, d: number): Turn[] | undefined {
  if (!rule.table && neighbourhoodOf(rule, d).isSymmetric) return undefined;
  if (d > MAX_TURNED_RANK) return [{ order: range(d), flips: range(d).map(() => false) }];
  const all = allTurns(d);
  const kept = all.filter((turn) => isSymmetryOf(rule, d, (move) => turnedMove(turn, move)));
  return kept.length < all.length ? kept : undefined;
}
