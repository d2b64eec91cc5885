import { formatRule, invisibleFraction } from '../../engine/rule.js';
import { modulo } from '../../engine/shape.js';
import { slicePosition, type View } from '../../slicer/view.js';
import type { RunConfig } from './config.js';

/** The words that describe a run, in its caption and its messages. */

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

export function hiddenShare({ world, view }: RunConfig): string {
  return percent(invisibleFraction(world.rule, view.axes.length, world.shape.length));
}

export function labelOf(config: RunConfig, generation: number, moving?: View): string[] {
  const { world, view } = config;
  const position = moving
    ? [
        moving.turn
          ? `turn ${Math.round(modulo(moving.turn.degrees, 360))}°`
          : slicePosition(moving),
      ]
    : [];
  return [
    `k=${view.axes.length} d=${world.shape.length}`,
    formatRule(world.rule),
    `${hiddenShare(config)} hidden`,
    `gen ${generation}`,
    ...position,
  ];
}
