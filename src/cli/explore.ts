/** `brane sheet explore=12`: tries random growths, or the neighbours of a scene, and keeps a few that live and differ. */
import { boxed, cellCount, type CellList, forEachIn } from '../engine/cells/list.js';
import { InputError, OutOfSpace } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { hashOf } from '../engine/noise.js';
import { neighbourhoodOf } from '../engine/neighbourhood.js';
import { type Counts, formatRule, intervalRule, normalise, type Rule } from '../engine/rule.js';
import { clamp, dot, filled, range, stridesOf, sum, volume } from '../engine/shape.js';
import { oneFrom, type Random, within } from '../find/random.js';
import { nodeHost } from '../io/host.js';
import type { Pool } from '../io/threads/pool.js';
import type { Texts } from '../options/option.js';
import { DEFAULT_STEPS, textsFrom } from '../options/run.js';
import type { SheetTile } from '../options/sheet.js';
import { withoutOptions } from '../options/texts.js';
import { DRAWING, loadOptions, type Resolved } from '../pipeline/resolve.js';
import { Simulation } from '../pipeline/world/simulation.js';
import { sliceBox } from '../slicer/view.js';
import { say } from './console.js';
import { mapJobs } from './finds/jobs.js';
import { sameSettings } from './finds/shares.js';

const task = { module: 'cli/explore.js', name: 'audition', run: audition };
/** A continuous rule's steps cost more, and more of its neighbours live. */
const TRIES_PER_TILE = { whole: 40, continuous: 5 };
/** How long a random growth may take. */
const MAX_AGE = 48;

const PALETTES = 'sunset aurora gold coral orchid jade glacier'.split(' ');

/** A scene to run for `warmup` and `steps`, or until it meets the wall. */
interface Try {
  readonly tile: SheetTile;
  readonly warmup: number;
  readonly steps: number;
  readonly isRandom: boolean;
}

interface Tried {
  /** It ends while the scene can still be shown. */
  readonly tile: SheetTile;
  /** How likely it is to please, from 0 to 1. */
  readonly score: number;
  /** Measures of its shape, each from about 0 to 1. Scenes that look alike have like ones. */
  readonly traits: readonly number[];
}

/**
 * Explores around each of the `bases`: the tiles that the other options would have made. Its seeds
 * are words, as near numbers give related noise, unless it is to remake a sheet that `hasNumbers`.
 */
export async function explore(
  bases: readonly (SheetTile & Resolved)[],
  count: number,
  pool: Pool,
  hasNumbers = false,
): Promise<SheetTile[]> {
  const family = traitsOf(bases[0].config.world.rule).isContinuous ? 'continuous' : 'whole';
  const tries = range(count * TRIES_PER_TILE[family]).map((i) =>
    vary(bases[i % bases.length], i, hasNumbers ? '' : 'rose'),
  );
  const lively = (await mapJobs(pool, task, tries, 'scenes tried')).flatMap((each) => each ?? []);
  say(`${lively.length} of ${tries.length} scenes did not die, freeze or fill the grid`);
  if (lively.length === 0)
    throw new Error('explore= found nothing to show; try another seed=, or start from a preset=');
  return varied(lively, count).map(({ tile }, i) => {
    const isPlain = !['palette', 'preset', 'pattern'].some((name) => name in tile.texts);
    return isPlain ? changed(tile, { palette: [PALETTES[i % PALETTES.length]] }) : tile;
  });
}

function vary(base: SheetTile & Resolved, index: number, stem: string): Try {
  const { options, config } = base;
  const { world, placed } = config;
  const d = world.shape.length;
  const letters = Array.from(String(options.seed), (letter) => letter.charCodeAt(0));
  let draws = 0;
  const random = (): number => hashOf(letters, [index, draws++, 0, 0]) / 2 ** 53;
  const isRandom = !options.texts.rule && !placed;
  const start = isRandom ? withoutOptions(randomScene(d, random), Object.keys(options.texts)) : {};
  const rule = start.rule?.[0] ?? formatRule(nearbyRule(world.rule, d, random));
  const seed = placed ? undefined : stem + oneFrom(random, 1, 999);
  const { texts, own } = changed(changed(base, start), textsFrom({ rule, d, seed }));
  const { warmup, steps = isRandom ? MAX_AGE : DEFAULT_STEPS } = options;
  const tile = { texts, own: [...own, 'rule', ...(seed ? ['seed'] : [])] };
  return { tile, warmup, steps, isRandom };
}

/** The tile with these options in place of its own. */
function changed({ texts, own }: SheetTile, changes: Texts): SheetTile {
  const kept = withoutOptions(texts, Object.keys(changes));
  return { texts: { ...kept, ...changes }, own: own.filter((name) => name in kept) };
}

/** The best, and then each time the one that is best for being unlike all that have been chosen. */
function varied(tried: readonly Tried[], count: number): Tried[] {
  const chosen: Tried[] = [];
  const worth = ({ score, traits }: Tried): number => {
    const gaps = chosen.map((other) => Math.hypot(...traits.map((x, i) => x - other.traits[i])));
    return score * Math.min(0.3, ...gaps);
  };
  let left = [...tried];
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((a, b) => (worth(b) > worth(a) ? b : a));
    chosen.push(best);
    left = left.filter(({ tile }) => !sameSettings(tile.texts, best.tile.texts));
  }
  return chosen;
}

/** The side of the grid in each dimension, from 1D, at which a try takes some hundredths of a second. */
const SIDES = [200, 160, 64, 44, 22, 12];

/** What a random growth in `d` dimensions starts from. The user's own options lie over these. */
function randomScene(d: number, random: Random): Texts {
  const neighbours = 3 ** d - 1;
  const interval = (low: number, spread: number): Counts[number] =>
    [low, low * within(random, 1, 1 + spread)].map((count) =>
      clamp(Math.round(count), 1, neighbours),
    ) as [number, number];
  // Growth is slow and keeps a shape where a birth takes between a twelfth and a fifth of the neighbours.
  const birth = Math.max(d > 2 ? 4 : d, neighbours * within(random, 0.08, 0.21));
  const rule = {
    ...intervalRule(interval(birth * within(random, 0.9, 2), 0.7), interval(birth, 0.6)),
    states: random() < 0.15 ? 2 : Math.round(within(random, 4, 14)),
  };
  return textsFrom({
    rule: formatRule(rule),
    d,
    n: SIDES[d - 1] ?? 7,
    init: 'ball',
    radius: Math.round(within(random, 3, 6)),
    dens: within(random, 0.2, 0.5).toFixed(2),
    sym: random() < 0.7 ? 'full' : 'mirror',
    light: 'soft',
    color: 'radius',
  });
}

/** Moves about half of the ends of a rule's ranges a little, and its number of states; or else each m and s. */
function nearbyRule(rule: Rule, d: number, random: Random): Rule {
  if (rule.family === 'lenia') {
    const nudged = (x: number, share: number): number =>
      Number((x * within(random, 1 - share, 1 + share)).toPrecision(3));
    const kernels = rule.kernels.map((k) => ({ ...k, m: nudged(k.m, 0.08), s: nudged(k.s, 0.16) }));
    return { ...rule, kernels };
  }
  const most = neighbourhoodOf(rule, d).size;
  const moved = (count: number, least: number): number => {
    const by = random() < 0.5 ? 0 : within(random, -1, 1) * Math.max(1.4, 0.15 * count);
    return clamp(Math.round(count + by), Math.min(count, least), most);
  };
  const near = (counts: Counts, least: number): Counts =>
    normalise(
      counts.map(
        (ends) => ends.map((end) => moved(end, least)).sort((a, b) => a - b) as [number, number],
      ),
    );
  const states =
    rule.states > 2 ? clamp(rule.states + Math.round(within(random, -3, 3)), 3, 256) : 2;
  return { ...rule, survive: near(rule.survive, 0), birth: near(rule.birth, 1), states };
}

/** A growth that meets the wall sooner than this has exploded. */
const LEAST_AGE = 14;
/** Under a continuous rule, fainter cells than this hardly show. */
const FAINT = 0.1;

/**
 * Runs a scene with no picture. It gives nothing if that dies, freezes, fills its grid or cannot run.
 * @public A worker finds it by its name.
 */
export async function audition(scene: Try): Promise<Tried | undefined> {
  try {
    const { config } = await loadOptions(DRAWING, [scene.tile], nodeHost(), true);
    return perform(new Simulation(config), scene);
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfSpace) return undefined;
    throw error;
  }
}

function perform(
  simulation: Simulation,
  { tile, warmup, steps, isRandom }: Try,
): Tried | undefined {
  const most = warmup + steps;
  const { stepper, config } = simulation;
  const room = config.view.axes.map((axis) => config.world.shape[axis]);
  const isOpen = config.world.edges === 'open';
  const fits = ({ size }: CellList): boolean => size.every((side, i) => side < room[i] - 2);
  let figure = figureOf(simulation);
  let before = figure;
  let age = 0;
  let isFrozen = false;
  // Noise is at the wall from the start, and open space has none to stop an explosion.
  const grows = fits(figure) && cellCount(figure) > 0 && !isOpen;
  const { isContinuous } = traitsOf(config.world.rule);
  const limit = isOpen ? 4 * stepper.population() + (isContinuous ? 0 : 20_000) : Infinity;
  // A continuous rule changes little in a step.
  const stride = isContinuous ? 16 : 2;
  while (age < most) {
    const earlier = stepper.population();
    simulation.stepHere(Math.min(stride, most - age));
    const population = stepper.population();
    if (population === 0 || population > limit) return undefined;
    const now = figureOf(simulation);
    if (grows && !fits(now)) break;
    // Cells that are still decaying would hide that the live ones have stopped.
    isFrozen = !isContinuous && population === earlier && !config.placed;
    before = figure;
    figure = now;
    age = simulation.age;
  }
  const isFull = !isOpen && cellCount(figure) > 0.5 * volume(room);
  if (isFull || isFrozen || age < Math.min(most, LEAST_AGE)) return undefined;
  // A random growth is shown from when it has a shape, and a scene keeps its share of warm-up.
  const skipped = Math.round(age * (isRandom ? 0.4 : warmup / Math.max(1, most)));
  const timing = age === most && !isRandom ? {} : { warmup: skipped, steps: age - skipped };
  const verdict = judge(figure, before, volume(room));
  return verdict && { ...verdict, tile: changed(tile, textsFrom(timing)) };
}

/** The cells of the slice that show. They are left unsorted, as nothing here needs their order. */
function figureOf({ stepper, config: { view, world } }: Simulation): CellList {
  const { isContinuous } = traitsOf(world.rule);
  const cells: number[] = [];
  stepper.scan(sliceBox(view), 'occupied', (point) => {
    if (isContinuous && stepper.get(point) < FAINT) return;
    for (const axis of view.axes) cells.push(point[axis]);
    cells.push(1);
  });
  return boxed(cells, filled(view.axes.length, 0));
}

const MAX_BOX = 2 ** 24;

function judge(figure: CellList, before: CellList, room: number): Omit<Tried, 'tile'> | undefined {
  const count = cellCount(figure);
  const k = figure.size.length;
  const box = volume(figure.size);
  if (count < 4 ** k || box > MAX_BOX) return undefined;
  const sides = figure.size.map((side) => side + 1);
  const strides = stridesOf(sides);
  const corner = dot(figure.origin, strides);
  const isFilled = new Uint8Array(volume(sides));
  const indices: number[] = [];
  forEachIn(figure, (point) => indices.push(dot(point, strides) - corner));
  for (const index of indices) isFilled[index] = 1;
  let stayed = 0;
  forEachIn(before, (point) => (stayed += isFilled[dot(point, strides) - corner] ?? 0));
  const change = 1 - stayed / Math.max(count, cellCount(before));
  if (change < 0.02) return undefined;

  const joined =
    sum(strides.map((by) => indices.filter((at) => isFilled[at + by]).length)) / k / count;
  const fill = count / box;
  const relief = reliefOf(figure);
  const size = Math.min(1, (box / room) ** (1 / k));
  // The eye likes solid parts with air between them. In noise, cells are joined only as often as the box is filled.
  const clumping = (joined - fill) / (1 - fill + 1e-9);
  const detail = Math.min(1, count / 10 ** k) ** 0.5;
  // A growth that has closed into a plain ball is dull, but noise has no outline to be judged by.
  const outline = size < 1 ? clamp(relief / 0.35, 0.1, 1) ** 2 : 1;
  const score = Math.max(0, clumping) ** 2 * outline * detail * Math.min(1, 1.6 * size);
  const traits = [joined, 2 * fill, Math.min(1.5, relief) / 1.5, size / 2, change / 2];
  return { score, traits };
}

/** Directions from the middle are told apart in this many steps to a side. */
const BEARINGS = 4;

/** How far the outline is from a ball: the deviation of its distance from the middle, over the mean. */
function reliefOf(figure: CellList): number {
  const { origin, size } = figure;
  const k = size.length;
  const farthest = new Map<string, number>();
  forEachIn(figure, (point) => {
    const offset = size.map((side, i) => point[i] + 0.5 - origin[i] - side / 2);
    const longest = Math.max(1e-9, ...offset.map(Math.abs));
    const bearing = String(offset.map((x) => Math.round((BEARINGS * x) / longest)));
    farthest.set(bearing, Math.max(farthest.get(bearing) ?? 0, Math.hypot(...offset)));
  });
  const bearings = (2 * BEARINGS + 1) ** k - (2 * BEARINGS - 1) ** k;
  const mean = sum([...farthest.values()]) / bearings;
  const meanSquare = sum([...farthest.values()].map((distance) => distance ** 2)) / bearings;
  return Math.sqrt(Math.max(0, meanSquare - mean ** 2)) / mean;
}
