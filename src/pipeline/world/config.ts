/**
 * Settles what to run, and whether there is room for it. A given option wins; then comes what the pattern file states, then the
 * start of a named rule, and then the defaults.
 */
import { checkMemory, checkWorld, fitsInMemory, openLimit } from '../../engine/choose.js';
import { blame, formatBytes, InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { namedRule } from '../../engine/named-rules.js';
import type { StatedGrid } from '../../engine/notation.js';
import { bytesForNoise, canPlant } from '../../engine/open/stepper.js';
import { isLenia, lifeWorld, type World } from '../../engine/rule.js';
import { extentOf, FIGURES, INITS, isRound, middleOf, type Start } from '../../engine/seed.js';
import {
  axisName,
  filled,
  formatShape,
  MAX_SIDE,
  MIN_SIDE,
  type Point,
  range,
  type Shape,
  sidesOf,
  volume,
} from '../../engine/shape.js';
import { type Idle, idleNotes, type Settled } from '../../options/option.js';
import { Conflict, over } from '../../options/texts.js';
import type { VIEW, WORLD } from '../../options/run.js';
import { TIME_AXIS } from '../../options/values.js';
import type { Pattern } from '../../patterns/pattern.js';
import { cornerFor, MAX_OPEN_CELLS, roomFor, sizeIn } from '../../patterns/place.js';
import { fitted, withNoise } from '../../patterns/reshape.js';
import { hiddenAxes, movedTo, type View } from '../../slicer/view.js';
import { resolveRule, usualStart } from './resolve-rule.js';

/** The most cells that noise is drawn for in open space. */
const MAX_OPEN_DRAWS = 2 ** 32;
/** About what a continuous rule takes there for each cell of its start's box. */
const CONTINUOUS_BYTES = 16;

export interface RunConfig {
  readonly world: World;
  /** A pattern takes the place of the start's noise. */
  readonly placed?: { readonly pattern: Pattern; readonly corner: Point };
  /** Whether space is open only because nothing stated a grid for the pattern. */
  readonly isOpenByDefault: boolean;
  /** Things that the user should be told about how the options were read. */
  readonly notes: readonly string[];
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
): RunConfig {
  const { d, grid, notes, ...read } = resolveRule(options, file);
  const { pattern, rule } = file ? fitted(file, read.rule, options, d) : { ...read, pattern: file };
  const named = pattern ? undefined : namedRule(options.rule?.split(':')[0] ?? '')?.start;
  const usual = usualStart(rule, d, options.rule === undefined);
  const sides = pattern ? roomFor(pattern, d) : filled(d, named?.d === d ? named.n : usual.n);
  const axes = axesOf(options, d);
  const space = spaceFor(options, { rule, shape: sides }, grid, pattern, memory);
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
  const view = viewThrough({ axes, at: through }, world, options.slice);
  return {
    ...space,
    view,
    stacks: options.axes?.[2] === TIME_AXIS,
    start,
    placed:
      placed && options.init ? { ...placed, pattern: withNoise(placed.pattern, start) } : placed,
    memory,
    firstGeneration: pattern?.generation ?? 0,
    notes: [...notes, ...space.notes, ...idleOptions(options, pattern ? options.init : start.init)],
  };
}

/** The same run, seen another way. What the options leave out stays as it was. */
export function withView(config: RunConfig, options: ConfigOptions): RunConfig {
  const { world, view } = config;
  const axes = options.k || options.axes ? axesOf(options, world.shape.length) : view.axes;
  return { ...config, view: viewThrough({ ...view, axes }, world, options.slice) };
}

/** Throws a message that starts with the option to blame, which may then give way. */
function conflict(message: string): never {
  throw new Conflict(message.split('=')[0], message);
}

/** The visible axes of space. `k` may count time among them, or not. */
function axesOf({ k: count, axes: named }: ConfigOptions, d: number): readonly number[] {
  const axes = named?.filter((axis) => axis !== TIME_AXIS);
  const k = count && count === named?.length ? axes?.length : count;
  if (k && k > d)
    conflict(`k=${k} is more than d=${d}; a slice has at most d dimensions, so lower k or raise d`);
  if (!axes) return range(k ?? Math.min(3, d));
  const given = `axes=${axes.map(axisName).join(',')}`;
  if (axes.some((axis) => axis >= d))
    conflict(`${given}: the axes at d=${d} are ${range(d).map(axisName).join(',')}`);
  if (k && k !== axes.length)
    conflict(`${given} names ${axes.length} axes but k=${k}; make them agree, or leave k out`);
  return axes;
}

function checkStart(options: ConfigOptions, start: Start, shape: Shape, pattern?: Pattern): void {
  const { at, init } = options;
  const d = shape.length;
  const last = shape[d - 1] - 1;
  const shaper = (['at', 'span', 'thick'] as const).find((name) => options[name]);
  if (!pattern && shaper)
    conflict(`${shaper}= ${at ? 'moves' : 'shapes'} a pattern; give pattern= too`);
  if (at && at.length > d)
    throw new InputError(`at=${at.join(',')} has more values than d=${d}; give one for each axis`);
  if (pattern && init && init !== 'noise')
    throw new InputError(
      `init=${init} and pattern= are both starts; give one of them, or init=noise to fill the pattern with noise`,
    );
  if (start.sym === 'full' && shape.some((side) => side !== shape[0]))
    conflict(
      `sym=full swaps axes, so it needs equal sides and not n=${formatShape(shape)}; give one n=, or use sym=mirror`,
    );
  if (!pattern && start.init === 'band' && start.wc - start.wh > last)
    throw new InputError(`wc=${start.wc} puts the band outside the grid; use 0 to ${last}`);
}

/** Notes for the options that mean nothing to a start, which is an `init` or else a pattern. */
function idleOptions(options: ConfigOptions, init?: string): string[] {
  const usedBy = (names: string[], inits: readonly string[]): Idle => [
    names,
    !init || !inits.includes(init),
    !init && inits.includes('noise')
      ? 'on a pattern; add init=noise to fill it with noise'
      : `on ${init ? `init=${init}` : 'a pattern'}; it is for init=${inits.join(', ')}`,
  ];
  const random = INITS.filter((each) => each !== 'cell');
  return idleNotes(options, [
    usedBy(['wc', 'wh'], ['band']),
    usedBy(['radius'], INITS.filter(isRound)),
    usedBy(['seed', 'dens'], random),
  ]);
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
  const axes = hidden.length === 1 ? '1 hidden axis' : `${hidden.length} hidden axes`;
  if (slice.length > 1 && slice.length !== hidden.length)
    conflict(`${given} has ${slice.length} values for ${axes}; give one value, or one for each`);
  const at = [...view.at];
  hidden.forEach((axis, i) => {
    at[axis] = slice[i] ?? slice[0];
    if (edges !== 'open' && (at[axis] < 0 || at[axis] > shape[axis] - 1))
      conflict(`${given} is outside the grid; ${axisName(axis)} goes from 0 to ${shape[axis] - 1}`);
  });
  return movedTo(view, at);
}

/** The options decide first, then the `grid` that the rule or the file states, and then the sides that suit the start. */
function spaceFor(
  { n, at, ...options }: ConfigOptions,
  { rule, shape: sides }: Omit<World, 'edges'>,
  grid: StatedGrid | undefined,
  pattern: Pattern | undefined,
  memory: number,
): Pick<RunConfig, 'world' | 'placed' | 'isOpenByDefault' | 'notes'> {
  const d = sides.length;
  const mayBeOpen = !options.edges && !traitsOf(rule).fillsSpace;
  const mayGoOpen = mayBeOpen && !n;
  // A stated side of 0 has no edges, which only open space can give.
  const isEndless = mayGoOpen && grid?.sides.includes(0);
  // A pattern that states no grid was made for unbounded space. Material, such as a mesh, was made for none.
  const isOpenByDefault = mayGoOpen && pattern !== undefined && !pattern.isMaterial && !grid;
  const edges = options.edges ?? (isEndless || isOpenByDefault ? 'open' : (grid?.edges ?? 'wrap'));
  // The box that a run in open space started in says nothing of the grid that it would need now.
  const own = grid?.edges !== 'open' || edges === 'open' ? grid?.sides : undefined;
  const stated = own?.length === 1 ? filled(pattern?.rank ?? d, own[0]) : own;
  if (n && n.length > 1 && n.length !== d)
    conflict(
      `n=${n.join('x')} gives ${n.length} sides but d=${d}; give one side, or ${d}, or set d=${n.length}`,
    );
  const shape = sides.map((side, axis) =>
    n ? (n[axis] ?? n[0]) : stated?.[axis] || Math.min(side, MAX_SIDE),
  );
  if (shape.some((side) => side < MIN_SIDE || side > MAX_SIDE))
    throw new InputError(
      `${pattern?.source ?? 'rule'}: a grid of ${formatShape(shape)} is not possible, as sides go from ${MIN_SIDE} to ${MAX_SIDE}; give n=`,
    );
  const walls = shape.map((side, axis) => (stated?.[axis] === 0 ? 0 : side));
  const tube = grid && isEndless && walls.some(Boolean) && { sides: walls, edges: grid.edges };
  const world: World = tube ? { shape, rule, edges, tube } : { shape, rule, edges };
  const isChosen = !n && shape.some((_, axis) => !stated?.[axis]);
  const placed =
    pattern &&
    blame(pattern.source, () => {
      if (edges === 'open') checkOpenPattern(pattern, world);
      else checkRoom(pattern, world, memory, mayBeOpen);
      if (!n) checkMemory(world, memory);
      return { pattern, corner: cornerFor(pattern, world, stated, at, isChosen) };
    });
  over('n', () => checkWorld(world, memory));
  // Cells that have a rule may have been meant for more room than brane chose.
  const wraps = pattern && isChosen && !options.edges && edges === 'wrap';
  const mend = mayGoOpen
    ? 'it states no space of its own; give edges=open for no walls'
    : 'its rule would fill open space; give n= for more room';
  const notes =
    wraps && (!pattern.isMaterial || options.rule)
      ? [`${pattern.source} wraps round n=${formatShape(shape)}, as ${mend}`]
      : [];
  return { world, placed, isOpenByDefault, notes };
}

/** Refuses a pattern that its grid cannot hold, with a way out that would work. */
function checkRoom(pattern: Pattern, world: World, memory: number, mayBeOpen: boolean): void {
  const { shape } = world;
  const size = sizeIn(pattern, shape.length);
  const least = size.map((side) => Math.max(side, MIN_SIDE));
  const enough = [
    filled(shape.length, Math.max(...least)),
    least.map((side, axis) => Math.max(side, shape[axis])),
    least,
  ].find(
    (sides) => Math.max(...sides) <= MAX_SIDE && fitsInMemory({ ...world, shape: sides }, memory),
  );
  const is = `the pattern is ${size.join('x')}`;
  const other = pattern.isMaterial ? ', or a smaller span=' : mayBeOpen ? ', or edges=open' : '';
  if (!enough)
    throw new InputError(
      `${is}, and no grid that large fits in memory; use a part of it${other || ', or open space'}`,
    );
  if (size.some((side, axis) => side > shape[axis]))
    throw new InputError(
      `${is} and does not fit n=${formatShape(shape)}; use n=${formatShape(enough)} or more${other}`,
    );
}

function checkOpenPattern(pattern: Pattern, world: World): void {
  const { tree, cells, rank } = pattern;
  const size = sizeIn(pattern, world.shape.length);
  if (world.tube?.sides.some((side, axis) => side > 0 && side < size[axis]))
    throw new InputError(
      `the pattern is ${size.join('x')} and does not fit its own grid; give n=, or edges=open`,
    );
  if (cells <= MAX_OPEN_CELLS) return;
  if (tree && canPlant(lifeWorld(world, 'a macrocell file'), tree.cube, rank)) return;
  throw new InputError(
    `its ${cells} cells are past the limit of ${MAX_OPEN_CELLS} in open space; use a part of it`,
  );
}

function checkOpenStart(start: Start, world: World, memory: number): void {
  const { shape, edges } = world;
  if (edges !== 'open') return;
  const { box, share } = extentOf(shape, start);
  const places = volume(sidesOf(box));
  const cause = `edges=open: init=${start.init} at n=${formatShape(shape)} and d=${shape.length}`;
  const mend = `lower ${isRound(start.init) ? 'radius=' : 'n=, or use init=ball'}`;
  if (places > MAX_OPEN_DRAWS)
    throw new InputError(`${cause} covers more than the limit of ${MAX_OPEN_DRAWS} cells; ${mend}`);
  const needed = isLenia(world)
    ? CONTINUOUS_BYTES * places
    : share * bytesForNoise(lifeWorld(world, 'noise in open space'), box, start.dens);
  const limit = openLimit(memory);
  if (needed > limit)
    throw new InputError(
      `${cause} needs about ${formatBytes(needed)} of memory and the limit is ${formatBytes(limit)}; ${mend}`,
    );
}
