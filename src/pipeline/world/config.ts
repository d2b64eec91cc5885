/**
 * Settles what to run. A given option wins; then comes what the pattern file states, then the
 * start of a named rule, and then the defaults.
 */
import { InputError } from '../../engine/error.js';
import { FIGURES } from '../../engine/figures.js';
import { namedRule } from '../../engine/named-rules.js';
import type { World } from '../../engine/rule.js';
import { INITS, isRound, middleOf, type Start } from '../../engine/seed.js';
import {
  axisName,
  filled,
  formatShape,
  type Point,
  range,
  type Shape,
} from '../../engine/shape.js';
import { Conflict, over } from '../../options/texts.js';
import { type Idle, idleNotes, type Settled } from '../../options/option.js';
import type { VIEW } from '../../options/picture.js';
import { TIME_AXIS } from '../../options/values.js';
import type { WORLD } from '../../options/world.js';
import type { Pattern } from '../../patterns/pattern.js';
import { roomFor, sizeIn } from '../../patterns/place.js';
import { fitted, withNoise } from '../../patterns/reshape.js';
import { hiddenAxes, movedTo, type View } from '../../slicer/view.js';
import { resolveRule, usualStart } from './resolve-rule.js';
import { checkOpenStart, type Space, spaceFor } from './room.js';

export interface RunConfig extends Space {
  readonly view: View;
  /** Whether the generations of a flat slice are stacked along a third axis, as a sculpture. */
  readonly stacks: boolean;
  readonly start: Start;
  /** The bytes that the machine has. */
  readonly memory: number;
  readonly firstGeneration: number;
  /** The whole caption of every frame, in place of the usual one and its legend. */
  readonly caption?: readonly string[];
}

type ConfigOptions = Settled<typeof WORLD> & Partial<Settled<typeof VIEW>>;

/** `memory` is the bytes that the machine has. */
export function configOf(
  options: ConfigOptions,
  file: Pattern | undefined,
  memory: number,
  { mayBeOpen = true } = {},
): RunConfig {
  const { d, grid, notes, ...read } = resolveRule(options, file);
  const { pattern, rule } = file ? fitted(file, read.rule, options, d) : { ...read, pattern: file };
  const named = pattern ? undefined : namedRule(options.rule?.split(':')[0] ?? '')?.start;
  const usual = usualStart(rule, d, options.rule === undefined);
  const sides = pattern ? roomFor(pattern, d) : filled(d, named?.d === d ? named.n : usual.n);
  const axes = axesOf(options, d);
  const space = spaceFor(options, { rule, grid, pattern, sides }, memory, mayBeOpen);
  const { world, placed } = space;
  const { shape } = world;
  const start: Start = {
    ...options,
    init: options.init ?? named?.init ?? usual.init ?? (d > axes.length ? 'band' : 'noise'),
    dens: options.dens ?? named?.dens ?? usual.dens,
    radius:
      options.radius ??
      named?.radius ??
      Math.max(1.5, Math.min(...shape) / (options.init && options.init in FIGURES ? 3 : 6)),
  };
  checkStart(options, start, shape, pattern);
  if (!pattern) checkOpenStart(start, world, memory);
  const through = placed
    ? middleOfPattern(placed, world, options.at)
    : isRound(start.init) || start.init === 'cell'
      ? middleOf(shape)
      : filled(d, 0);
  const view = over('slice', () => viewThrough({ axes, at: through }, world, options.slice));
  return {
    ...space,
    view,
    stacks: options.axes?.[2] === TIME_AXIS,
    start,
    placed:
      placed && options.init ? { ...placed, pattern: withNoise(placed.pattern, start) } : placed,
    memory,
    firstGeneration: pattern?.generation ?? 0,
    notes: [
      ...notes,
      ...space.notes,
      ...idleOptions(options, pattern && !options.init ? 'pattern' : start.init),
    ],
  };
}

/** The same run, seen another way. What the options leave out stays as it was. */
export function withView(config: RunConfig, options: ConfigOptions): RunConfig {
  const { world, view } = config;
  const axes = options.k || options.axes ? axesOf(options, world.shape.length) : view.axes;
  return { ...config, view: viewThrough({ ...view, axes }, world, options.slice) };
}

/** The visible axes of space. `k` may count time among them, or not. */
function axesOf({ k: count, axes: named }: ConfigOptions, d: number): readonly number[] {
  const axes = named?.filter((axis) => axis !== TIME_AXIS);
  const k = count && count === named?.length ? axes?.length : count;
  if (k !== undefined && k > d)
    throw new Conflict(
      'k',
      `k=${k} is more than d=${d}; a slice has at most d dimensions, so lower k or raise d`,
    );
  if (!axes) return range(k ?? Math.min(3, d));
  const given = `axes=${axes.map(axisName).join(',')}`;
  if (axes.some((axis) => axis >= d))
    throw new Conflict(
      'axes',
      `${given}: the axes at d=${d} are ${range(d).map(axisName).join(',')}`,
    );
  if (k !== undefined && k !== axes.length)
    throw new Conflict(
      'axes',
      `${given} names ${axes.length} axes but k=${k}; make them agree, or leave k out`,
    );
  return axes;
}

function checkStart(options: ConfigOptions, start: Start, shape: Shape, pattern?: Pattern): void {
  const layers = shape[shape.length - 1];
  if (pattern && options.init && options.init !== 'noise')
    throw new InputError(
      `init=${options.init} and pattern= are both starts; give one of them, or init=noise to fill the pattern with noise`,
    );
  for (const name of ['at', 'span', 'thick'] as const)
    if (!pattern && options[name])
      throw new Conflict(
        name,
        `${name}= ${name === 'at' ? 'moves' : 'shapes'} a pattern; give pattern= too`,
      );
  if (start.sym === 'full' && shape.some((side) => side !== shape[0])) {
    throw new Conflict(
      'sym',
      `sym=full swaps axes, so it needs equal sides and not n=${formatShape(shape)}; give one n=, or use sym=mirror`,
    );
  }
  if (!pattern && start.init === 'band' && start.wc - start.wh > layers - 1) {
    throw new InputError(`wc=${start.wc} puts the band outside the grid; use 0 to ${layers - 1}`);
  }
}

/** The starts that each option has an effect on. */
const USED_BY: Record<string, readonly string[]> = {
  wc: ['band'],
  wh: ['band'],
  radius: INITS.filter(isRound),
  seed: INITS.filter((init) => init !== 'cell'),
  dens: INITS.filter((init) => init !== 'cell'),
};

function idleOptions(options: ConfigOptions, start: string): string[] {
  const cases = Object.entries(USED_BY).map(([name, starts]): Idle => [
    [name],
    !starts.includes(start),
    start === 'pattern' && starts.includes('noise')
      ? 'on a pattern; add init=noise to fill it with noise'
      : `on ${start === 'pattern' ? 'a pattern' : `init=${start}`}; it is for init=${starts.join(', ')}`,
  ]);
  return idleNotes(options, cases);
}

/** A file that brane saved remembers its slice, which holds for as long as the pattern stays put. */
function middleOfPattern(
  { pattern, corner }: NonNullable<RunConfig['placed']>,
  { shape, edges }: World,
  moved?: Point,
): Point {
  return sizeIn(pattern, shape.length).map((side, axis) => {
    const saved = pattern.slice?.[axis] ?? NaN;
    const origin = corner[axis] - pattern.corner[axis] - (pattern.offset?.[axis] ?? NaN);
    const stayed = !moved && origin === Math.floor(shape[axis] / 2);
    const middle = corner[axis] + Math.floor(side / 2);
    if (edges === 'open') return stayed && !Number.isNaN(saved) ? saved : middle;
    return stayed && saved >= 0 && saved < shape[axis] ? saved : middle % shape[axis];
  });
}

function viewThrough(view: View, { shape, edges }: World, slice?: Point): View {
  if (!slice) return view;
  const hidden = hiddenAxes(view);
  const given = `slice=${slice.join(',')}`;
  if (slice.length > 1 && slice.length !== hidden.length) {
    throw new InputError(
      `${given} has ${slice.length} values for ${hidden.length} hidden ${hidden.length === 1 ? 'axis' : 'axes'}; give one value, or one for each`,
    );
  }
  const at = [...view.at];
  hidden.forEach((axis, i) => {
    at[axis] = slice[i] ?? slice[0];
    if (edges !== 'open' && (at[axis] < 0 || at[axis] > shape[axis] - 1))
      throw new InputError(
        `${given} is outside the grid; ${axisName(axis)} goes from 0 to ${shape[axis] - 1}`,
      );
  });
  return movedTo(view, at);
}
