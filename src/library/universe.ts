import { type CellList, cellListOf, forEachIn } from '../engine/cells/list.js';
import { excerpt, InputError } from '../engine/error.js';
import { type Traits, traitsOf } from '../engine/family.js';
import { MAX_COORDINATE } from '../engine/open/stepper.js';
import { formatRule, type World } from '../engine/rule.js';
import {
  everywhere,
  forEachPoint,
  formatShape,
  MIN_SIDE,
  modulo,
  type Point,
  range,
  volume,
} from '../engine/shape.js';
import { countIn } from '../engine/stepper.js';
import { verdictOn } from '../find/identify/identify.js';
import { isCode } from '../find/objects/code.js';
import { cellListIn, patternOfCode } from '../find/objects/pattern.js';
import { type OptionValues, WORLD } from '../options/run.js';
import { checkFormat, ownFormat, SAVE_FORMATS, type SaveFormat } from '../patterns/formats.js';
import type { Pattern } from '../patterns/pattern.js';
import { readPattern } from '../patterns/read.js';
import { underRule } from '../patterns/reshape.js';
import { configOf, withView } from '../pipeline/world/config.js';
import { Simulation } from '../pipeline/world/simulation.js';
import { RunSummary } from '../pipeline/world/summary.js';
import { type Cell, checkCount, MEMORY, placed, type Placement } from './placement.js';
import {
  arrayOf,
  optionsAmong,
  pictureOf,
  type PictureOptions,
  type Pixels,
  SLICE,
  type Slice,
  type SliceOptions,
} from './views.js';

const OPTIONS = { ...WORLD, ...SLICE };
/** The command's options for the world, its start and the slice. */
export type UniverseOptions = Pick<OptionValues, Exclude<keyof typeof OPTIONS, 'pattern'>>;

export type Verdict = ReturnType<typeof verdictOn>;

type CellArray = Pick<Slice, 'shape'> & { corner?: Point; states: ArrayLike<number> };

const MAX_PLACED = 2 ** 22;

/** These two are for the library's entry for Node, which has files. The built-in patterns are among them. */
export const builtIn: { named?: (name: string) => Pattern | undefined } = {};
export const simulations = new WeakMap<Universe, Simulation>();

/** Cells under a rule, in any dimension. Bad input throws an `InputError` and changes nothing. */
export class Universe {
  readonly #simulation: Simulation;
  readonly #traits: Traits;

  /** Starts as the command does with the same options. Only `read` and `load` can give it a `pattern`. */
  constructor(options: UniverseOptions = {}, pattern?: Pattern) {
    const config = configOf(optionsAmong(OPTIONS, options), pattern, MEMORY);
    this.#simulation = new Simulation(config);
    this.#traits = traitsOf(config.world.rule);
    simulations.set(this, this.#simulation);
  }

  /** One with no cells. */
  static empty(options: UniverseOptions = {}): Universe {
    const universe = new Universe({ ...options, init: 'cell' });
    universe.#simulation.stepper.clear();
    return universe;
  }

  /** Starts from what a pattern file holds, a code or a built-in name, as `pattern=` does. */
  static read(pattern: string | Uint8Array, options: UniverseOptions = {}): Universe {
    return new Universe(options, patternIn(pattern));
  }

  /** Starts from what `toArray` gives. The grid has the array's shape, unless `n` gives a larger one. */
  static fromArray({ shape, states, corner }: CellArray, options: UniverseOptions = {}): Universe {
    if (!Array.isArray(shape) || !shape.every(Number.isInteger) || states?.length !== volume(shape))
      throw new InputError(
        `the shape is ${String(shape)} for ${states?.length} states; give { shape, states }, with a state for each cell`,
      );
    const n = shape.map((side) => Math.max(MIN_SIDE, side));
    const universe = Universe.empty({ d: shape.length, n, ...options });
    const { stepper } = universe.#simulation;
    const low = universe.#placeOf(corner ?? shape.map(() => 0));
    const high = shape.map((side, axis) => low[axis] + side);
    if (universe.#world.edges !== 'open' && high.some((x, axis) => x > stepper.shape[axis]))
      throw new InputError(
        `an array of ${shape.join('x')} at ${low} is outside n=${formatShape(stepper.shape)}; raise n`,
      );
    let next = 0;
    forEachPoint(low, high, (point) => {
      const state = states[next++];
      if (state !== 0 && state !== 1) universe.#checkState(state);
      if (state > 0) stepper.set(point, state);
    });
    return universe;
  }

  get #world(): World {
    return this.#simulation.config.world;
  }

  /** The side of each axis. In open space it is only the box in which the start was laid out. */
  get shape(): readonly number[] {
    return [...this.#world.shape];
  }

  /** In its canonical form. */
  get rule(): string {
    return formatRule(this.#world.rule);
  }

  /** What the command would say: how it read the options and the pattern, and what has come of the steps so far. */
  get notes(): readonly string[] {
    const notes = [...this.#simulation.config.notes];
    const say = (message: string): void => void notes.push(message.replace(/^\w+: /, ''));
    const reporter = { say, progress: async () => undefined };
    if (this.#simulation.age > 0)
      new RunSummary(this.#simulation, reporter, { slice: false, causes: false }).conclude();
    return notes;
  }

  get generation(): number {
    return this.#simulation.generation;
  }

  /** The cells in state 1, or under a continuous rule those above 0. */
  get population(): number {
    return this.#simulation.stepper.population();
  }

  /** The same, where that may be past 2^53. */
  get exactPopulation(): bigint {
    return countIn(this.#simulation.stepper, everywhere(this.#world.shape.length));
  }

  /** The sum of the values, under a continuous rule. Under any other it is the population. */
  get mass(): number {
    return this.#simulation.stepper.mass?.() ?? this.population;
  }

  step(generations = 1): this {
    checkCount('the number of generations', generations);
    this.#simulation.stepHere(generations);
    return this;
  }

  /** A state is as in a `Cell`, and 0 is dead. On a torus, coordinates wrap. */
  get(point: readonly number[]): number {
    const place = this.#locate(point);
    return place ? this.#simulation.stepper.get(place) : 0;
  }

  set(point: readonly number[], state: number): this {
    this.#checkState(state);
    this.#simulation.stepper.set(this.#placeOf(point), state);
    return this;
  }

  /** The cells that are not dead, x fastest, as they were when it was called. */
  cells(): IterableIterator<Cell> {
    const d = this.#world.shape.length;
    const numbers: number[] = [];
    this.#simulation.stepper.forEach((point, state) => numbers.push(...point, state));
    return (function* () {
      for (let i = 0; i < numbers.length; i += d + 1)
        yield { point: numbers.slice(i, i + d), state: numbers[i + d] };
    })();
  }

  /** Adds the cells of a pattern, or of another universe. They follow this one's rule. */
  place(pattern: string | Uint8Array | Universe, placement: Placement = {}): this {
    const d = this.#world.shape.length;
    const from =
      pattern instanceof Universe
        ? pattern.#list()
        : listOf(underRule(patternIn(pattern), this.#world.rule));
    if (from.size.slice(d).some((side) => side > 1))
      throw new InputError(`a ${from.size.length}D pattern does not fit in ${d}D; raise d`);
    forEachIn(from, (_, state) => this.#checkState(state));
    const raised = from.size.length === d ? from : cellListOf(d, (visit) => forEachIn(from, visit));
    const list = placed(raised, this.#world, placement);
    // Every cell is checked before any is set. None can fail on a torus.
    if (this.#world.edges !== 'wrap') forEachIn(list, (point) => this.#placeOf(point));
    forEachIn(list, (point, state) => this.set(point, state));
    return this;
  }

  /** What `save=` would write to a file with this ending. With none, it is the format that goes on exactly. */
  write(format?: Exclude<SaveFormat, 'npy'>): string;
  write(format: 'npy'): Uint8Array;
  write(format: SaveFormat = ownFormat(this.#world.rule)): string | Uint8Array {
    if (!Object.hasOwn(SAVE_FORMATS, format))
      throw new InputError(
        `the format is ${String(format)}; give one of ${Object.keys(SAVE_FORMATS).join(', ')}`,
      );
    checkFormat(format, this.#world);
    return SAVE_FORMATS[format].write(this.#simulation.snapshot());
  }

  /** What becomes of these cells in open space, as `brane identify` says it. */
  identify({ steps, limit }: { readonly steps?: number; readonly limit?: number } = {}): Verdict {
    checkCount('steps', steps ?? 0);
    checkCount('limit', limit ?? 0);
    return verdictOn(this.#list(), this.#world.rule, { steps, limit });
  }

  /** The states of the cells in a slice. */
  slice(options: SliceOptions = {}): Slice {
    const { view } = withView(this.#simulation.config, optionsAmong(SLICE, options));
    return arrayOf(this.#simulation, view);
  }

  /** The same for the whole world. */
  toArray(): Slice {
    const { view } = this.#simulation.config;
    return arrayOf(this.#simulation, { ...view, axes: range(view.at.length) });
  }

  /** A slice as the command would draw it. */
  picture(options: PictureOptions = {}): Promise<Pixels> {
    return pictureOf(this.#simulation, options);
  }

  #list(): CellList {
    return cellListOf(this.#world.shape.length, (visit) => this.#simulation.stepper.forEach(visit));
  }

  #checkState(state: number): void {
    const { isContinuous, decay } = this.#traits;
    const isNumber = isContinuous ? Number.isFinite(state) : Number.isInteger(state);
    if (isNumber && state >= 0 && state <= decay + 1) return;
    const kind = isContinuous ? 'number' : 'whole number';
    throw new InputError(
      `under ${this.rule}, a cell's state is ${String(state)}; give a ${kind} from 0 to ${decay + 1}`,
    );
  }

  #placeOf(point: Point): Point {
    const place = this.#locate(point);
    if (place) return place;
    const { shape, edges } = this.#world;
    const bound =
      edges === 'open'
        ? `open space, which reaches ${MAX_COORDINATE} each way`
        : `n=${formatShape(shape)}`;
    throw new InputError(`the cell at ${point.join(',')} is outside ${bound}; move it in`);
  }

  /** Nothing if the point is beyond the edge. */
  #locate(point: Point): Point | undefined {
    const { shape, edges } = this.#world;
    let isWhole = point?.length === shape.length;
    let isInside = true;
    for (let axis = 0; isWhole && axis < shape.length; axis++) {
      const x = point[axis];
      isWhole = Number.isInteger(x);
      isInside &&= edges === 'open' ? Math.abs(x) <= MAX_COORDINATE : x >= 0 && x < shape[axis];
    }
    if (!isWhole)
      throw new InputError(
        `the point is ${String(point)}; give a list of ${shape.length} whole numbers`,
      );
    if (isInside) return point;
    return edges === 'wrap' ? shape.map((side, axis) => modulo(point[axis], side)) : undefined;
  }
}

function patternIn(text: string | Uint8Array): Pattern {
  const isLine = typeof text === 'string' && !text.includes('\n');
  const named =
    isLine &&
    (builtIn.named?.(text) ?? (isCode(text) && { ...patternOfCode(text), needsRule: true }));
  if (named) return named;
  if (typeof text !== 'string' && !ArrayBuffer.isView(text))
    throw new InputError('a pattern is the text or the bytes of its file');
  try {
    return readPattern(text, 'the pattern');
  } catch (error) {
    if (!(error instanceof InputError) || !isLine || !/^[\w./\\:-]+$/.test(text)) throw error;
    throw new InputError(
      `"${excerpt(text)}" looks like a name or a path; give the file's text, or a code${builtIn.named ? ' or a built-in name; load opens a path' : ''}`,
    );
  }
}

function listOf(pattern: Pattern): CellList {
  if (pattern.cells > MAX_PLACED)
    throw new InputError(
      `the pattern's ${pattern.cells} cells are past the limit of ${MAX_PLACED} for place; use Universe.read`,
    );
  return cellListIn(pattern, pattern.rank);
}
