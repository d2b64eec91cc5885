import type { World } from '../rule.js';
import { clamp, dot, filled, forEachCell, forEachPoint, modulo, stridesOf } from '../shape.js';
import { growthOf, type LeniaRule, reachOf, weightsOf } from './rule.js';

/**
 * The specification of a step, and the oracle of the property tests: each live cell adds to the
 * potentials of the cells around it, one at a time. `values` holds a grid, x fastest.
 */
export function stepPlainly(world: World<LeniaRule>, values: Float64Array): Float64Array {
  const { shape, edges, rule } = world;
  const d = shape.length;
  const reach = reachOf(rule);
  const strides = stridesOf(shape);
  const potentials = weightsOf(rule, d).map((weights) => {
    const potential = new Float64Array(values.length);
    forEachPoint(filled(d, -reach), filled(d, reach + 1), (offset) => {
      const weight = weights[dot(offset, offset)];
      if (!weight) return;
      forEachCell(shape, (cell) => {
        const value = values[dot(cell, strides)];
        if (value === 0) return;
        const reached = cell.map((x, axis) => x + offset[axis]);
        const wrapped = reached.map((x, axis) => modulo(x, shape[axis]));
        if (edges === 'wrap' || wrapped.every((x, axis) => x === reached[axis]))
          potential[dot(wrapped, strides)] += weight * value;
      });
    });
    return potential;
  });
  return values.map((value, i) => {
    const here = potentials.map((potential) => potential[i]);
    return clamp(value + growthOf(rule, here) / rule.T, 0, 1);
  });
}
