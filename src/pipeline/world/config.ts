/**
 * Settles what to run. A given option wins; then comes what the pattern file states, then the
 * start of a named rule, and then the defaults.
 */
import { checkWorld } from '../../engine/choose.js';
import { blame, InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { FIGURES } from '../../engine/figures.js';
import { checkMemory } from '../../engine/limits.js';
import { namedRule } from '../../engine/named-rules.js';
import type { StatedGrid } from '../../engine/notation.js';
import type { World } from '../../engine/rule.js';
import { INITS, isRound, middleOf, type Start } from '../../engine/seed.js';
import {
  axisName,
  filled,
  formatShape,
  MAX_SIDE,
  MIN_SIDE,
  type Point,
  range,
  type Shape,
} from '../../engine/shape.js';
import { Conflict, over } from '../../options/layers.js';
import { type Idle, idleNotes, type Settled } from '../../options/option.js';
import type { VIEW } from '../../options/picture.js';
import { TIME_AXIS } from '../../options/values.js';
import type { WORLD } from '../../options/world.js';
import type { Pattern } from '../../patterns/pattern.js';
import { cornerFor, roomFor, sizeIn } from '../../patterns/place.js';
import { fitted, withNoise } from '../../patterns/reshape.js';
import { hiddenAxes, movedTo, type View } from '../../slicer/view.js';
import { defaultsFor, resolveAnyRule } from './resolve-rule.js';
import { checkOpenStart, checkRoom } from './room.js';

export interface RunConfig {
  readonly world: World;
  readonly view: View;
  /** Whether the generations of a flat slice are stacked along a third axis, as a sculpture. */
  readonly stacks: boolean;
  readonly start: Start;
  /** A pattern takes the place of the start's noise. */
  readonly placed?: { readonly pattern: Pattern; readonly corner: Point };
  /** Whether it runs in open space only because nothing stated a grid for its pattern. */
  readonly isOpenByDefault: boolean;
  readonly isSizeChosen?: boolean;
  /** The bytes that the machine has. */
  readonly memory: number;
  readonly firstGeneration: number;
  /** Things that the user should be told about how the options were read. */
  readonly notes: readonly string[];
}

export type ConfigOptions = Settled<typeof WORLD> & Partial<Settled<typeof VIEW>>;

/** `memory` is the bytes that the machine has. */
export function configOf(
  options: ConfigOptions,
  file: Pattern | undefined,
  memory: number,
  { mayBeOpen = true } = {},
): RunConfig {
  const { d, grid, notes, ...read } = resolveAnyRule(options, file);
  const { pattern, rule } = file ? fitted(file, read.rule, options, d) : { ...read, pattern: file };
  const suggested =
    pattern || options.rule === undefined
      ? undefined
      : namedRule(options.rule.split(':')[0])?.start;
  const mayGoOpen = !options.edges && !options.n && mayBeOpen && !traitsOf(rule).fillsSpace;
  // A stated side of 0 has no edges, which only open space can give.
  const isEndless = mayGoOpen && grid?.sides.includes(0);
  const roomy = pattern ? roomFor(pattern, d) : filled(d, suggested?.d === d ? suggested.n : 32);
  // A pattern that states no grid was made for unbounded space. Material, such as a mesh, was made for none.
  const isOpenByDefault = mayGoOpen && pattern !== undefined && !pattern.isMaterial && !grid;
  const edges = options.edges ?? (isEndless || isOpenByDefault ? 'open' : (grid?.edges ?? 'wrap'));
  // The box that a run in open space started in says nothing of the grid that it would need now.
  const stated =
    grid && (grid.edges !== 'open' || edges === 'open')
      ? statedSides(grid, pattern?.rank ?? d)
      : undefined;
  const shape = options.n
    ? over('n', () => givenShape(options.n as Shape, d))
    : roomy.map((side, axis) => stated?.[axis] || Math.min(side, MAX_SIDE));
  if (shape.some((side) => side < MIN_SIDE || side > MAX_SIDE)) {
    throw new InputError(
      `${pattern?.source ?? 'rule'}: a grid of ${formatShape(shape)} is not possible, as sides go from ${MIN_SIDE} to ${MAX_SIDE}; give n=`,
    );
  }
  const sides = shape.map((side, axis) => (stated?.[axis] === 0 ? 0 : side));
  const world: World =
    grid && isEndless && sides.some(Boolean)
      ? { shape, rule, edges, tube: { sides, edges: grid.edges } }
      : { shape, rule, edges };
  const axes = axesOf(options, d);
  const isSizeChosen = !options.n && shape.some((_, axis) => !stated?.[axis]);
  const placed =
    pattern &&
    blame(pattern.source, () => {
      checkRoom(pattern, world, memory, { isChosen: isSizeChosen, mayBeOpen });
      if (!options.n) checkMemory(world, memory);
      if (options.at && options.at.length > d)
        throw new InputError(
          `at=${options.at.join(',')} has more values than d=${d}; give one for each axis`,
        );
      return { pattern, corner: cornerFor(pattern, world, stated, options.at, isSizeChosen) };
    });
  over('n', () => checkWorld(world, memory));

  const start: Start = {
    ...options,
    init: options.init ?? suggested?.init ?? (d > axes.length ? 'band' : 'noise'),
    dens:
      options.dens ??
      suggested?.dens ??
      defaultsFor(options.rule === undefined ? d : undefined).dens,
    radius:
      options.radius ??
      suggested?.radius ??
      Math.max(1.5, Math.min(...shape) / (options.init && options.init in FIGURES ? 3 : 6)),
  };
  checkStart(options, start, shape, pattern);
  if (edges === 'open' && !pattern) checkOpenStart(start, world, memory);
  const through = placed
    ? middleOfPattern(placed, world, options.at)
    : isRound(start.init) || start.init === 'cell'
      ? middleOf(shape)
      : filled(d, 0);
  const view = over('slice', () => viewThrough({ axes, at: through }, world, options.slice));
  return {
    world,
    view,
    stacks: options.axes?.[2] === TIME_AXIS,
    start,
    placed:
      placed && options.init ? { ...placed, pattern: withNoise(placed.pattern, start) } : placed,
    isOpenByDefault,
    memory,
    firstGeneration: pattern?.generation ?? 0,
    notes: [
      ...notes,
      ...(pattern && isSizeChosen ? unaskedTorus(options, pattern, world) : []),
      ...idleOptions(options, pattern && !options.init ? 'pattern' : start.init),
    ],
  };
}

/** A note for cells that have a rule, and wrap round a grid that nobody asked for. */
function unaskedTorus(options: ConfigOptions, pattern: Pattern, world: World): string[] {
  if (options.edges || world.edges !== 'wrap' || (pattern.isMaterial && !options.rule)) return [];
  const mend = traitsOf(world.rule).fillsSpace
    ? 'its rule would fill open space; give n= for more room'
    : 'it states no space of its own; give edges=open for no walls';
  return [`${pattern.source} wraps round n=${formatShape(world.shape)}, as ${mend}`];
}

/** The same run, seen another way. What the options leave out stays as it was. */
export function withView(config: RunConfig, options: ConfigOptions): RunConfig {
  const { world, view } = config;
  const axes = options.k || options.axes ? axesOf(options, world.shape.length) : view.axes;
  return { ...config, view: viewThrough({ ...view, axes }, world, options.slice) };
}

export function statedSides({ sides }: StatedGrid, rank: number): Shape {
  return sides.length === 1 ? filled(rank, sides[0]) : sides;
}

function givenShape(sides: Shape, d: number): Shape {
  if (sides.length === 1) return filled(d, sides[0]);
  if (sides.length === d) return sides;
  throw new InputError(
    `n=${sides.join('x')} gives ${sides.length} sides but d=${d}; give one side, or ${d}, or set d=${sides.length}`,
  );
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
