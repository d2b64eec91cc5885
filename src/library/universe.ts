import { excerpt, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { MAX_COORDINATE } from '../engine/open/stepper.js';
import { formatRule, lifeRule, type World } from '../engine/rule.js';
import { countIn } from '../engine/stepper.js';
import { everywhere, formatShape, modulo, type Point } from '../engine/shape.js';
import { identify, type Verdict } from '../find/identify/identify.js';
import { isCode, patternOfCode } from '../find/objects/code-pattern.js';
import { cellsIn } from '../find/objects/sparse-grid.js';
import { builtIn } from './built-in.js';
import { optionsAmong, type OptionValues } from '../options/from-values.js';
import { WORLD } from '../options/world.js';
import { SAVE_FORMATS } from '../patterns/formats.js';
import type { Pattern } from '../patterns/pattern.js';
import { readPattern } from '../patterns/read.js';
import { configOf } from '../pipeline/world/config.js';
import { Simulation } from '../pipeline/world/simulation.js';
import { type Cell, checkCount, inRank, placed, type Placement } from './placement.js';
import {
  pictureOf,
  type PictureOptions,
  type Pixels,
  SLICE,
  type Slice,
  sliceOf,
  type SliceOptions,
} from './views.js';

const OPTIONS = { ...WORLD, ...SLICE };
/** The command's options for the world, its start and the slice. */
export type UniverseOptions = Pick<OptionValues, Exclude<keyof typeof OPTIONS, 'pattern'>>;

/** All that WebAssembly can address, since a browser does not say how much memory there is. */
const MEMORY = 2 ** 32;
const MAX_PLACED = 2 ** 22;
const TEXT_FORMATS = ['rle', 'rle3', 'cells', 'lif', 'csv'] as const;
/** The patterns that `read` passes to the constructor, by their options. */
const starts = new WeakMap<UniverseOptions, Pattern>();

/** Cells under a rule, in any dimension. Bad input throws an `InputError` and changes nothing. */
export class Universe {
  readonly #simulation: Simulation;

  /** Starts as the command does with the same options. */
  constructor(options: UniverseOptions = {}) {
    const config = configOf(optionsAmong(OPTIONS, options), starts.get(options), MEMORY);
    this.#simulation = new Simulation(config);
  }

  /** One with no cells. */
  static empty(options: UniverseOptions = {}): Universe {
    const universe = new Universe({ ...options, init: 'cell' });
    universe.#simulation.stepper.clear();
    return universe;
  }

  /** Starts from what a pattern file holds, a code or a built-in name, as `pattern=` does. */
  static read(pattern: string | Uint8Array, options: UniverseOptions = {}): Universe {
    const own = { ...options };
    starts.set(own, patternIn(pattern));
    return new Universe(own);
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

  /** What the command would have said about how it read the options and the pattern. */
  get notes(): readonly string[] {
    return this.#simulation.config.notes;
  }

  get generation(): number {
    return this.#simulation.generation;
  }

  /** The cells in state 1. */
  get population(): number {
    return this.#simulation.stepper.population();
  }

  /** The same, where that may be past 2^53. */
  get exactPopulation(): bigint {
    return countIn(this.#simulation.stepper, everywhere(this.#world.shape.length));
  }

  step(generations = 1): this {
    checkCount('the number of generations', generations);
    this.#simulation.stepHere(generations);
    return this;
  }

  /** 0 is dead, 1 is alive, and any above is a stage of decay. On a torus, coordinates wrap. */
  get(point: readonly number[]): number {
    const place = this.#locate(point);
    return place ? this.#simulation.stepper.get(place) : 0;
  }

  set(point: readonly number[], state: number): this {
    return this.#setAll([{ point, state }]);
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
      pattern instanceof Universe ? [...pattern.cells()] : cellsToPlace(patternIn(pattern));
    const isOutside = ({ point }: Cell): boolean =>
      point.some((x, axis) => axis >= d && x !== from[0].point[axis]);
    if (from.some(isOutside))
      throw new InputError(`a ${from[0].point.length}D pattern does not fit in ${d}D; raise d`);
    for (const { state } of from) this.#checkState(state);
    const cells = from.map(({ point, state }) => ({ point: inRank(point, d), state }));
    return this.#setAll(placed(cells, this.#world, placement));
  }

  /** The text that `save=` would write to a file with this ending. */
  write(format: (typeof TEXT_FORMATS)[number] = 'rle'): string {
    if (!TEXT_FORMATS.includes(format))
      throw new InputError(
        `the format is ${String(format)}; give one of ${TEXT_FORMATS.join(', ')}`,
      );
    SAVE_FORMATS[format].check?.(this.#world);
    return SAVE_FORMATS[format].write(this.#simulation.snapshot()) as string;
  }

  /** What becomes of these cells in open space, as `brane identify` says it. */
  identify({ steps, limit }: { readonly steps?: number; readonly limit?: number } = {}): Verdict {
    checkCount('steps', steps ?? 0);
    checkCount('limit', limit ?? 0);
    const cells = Array.from(this.cells(), ({ point, state }) => [...point, state]);
    return identify(cells, this.#world.shape.length, lifeRule(this.#world.rule, 'identify'), {
      steps,
      limit,
    });
  }

  /** The states of the cells in a slice. */
  slice(options: SliceOptions = {}): Slice {
    return sliceOf(this.#simulation, options);
  }

  /** A slice as the command would draw it. */
  picture(options: PictureOptions = {}): Promise<Pixels> {
    return pictureOf(this.#simulation, options);
  }

  #setAll(cells: readonly Cell[]): this {
    const places = cells.map(({ point, state }) => {
      this.#checkState(state);
      const place = this.#locate(point);
      if (place) return place;
      const { shape, edges } = this.#world;
      const bound =
        edges === 'open'
          ? `open space, which reaches ${MAX_COORDINATE} each way`
          : `n=${formatShape(shape)}`;
      throw new InputError(`the cell at ${point.join(',')} is outside ${bound}; move it in`);
    });
    places.forEach((place, i) => this.#simulation.stepper.set(place, cells[i].state));
    return this;
  }

  #checkState(state: number): void {
    checkCount(`under ${this.rule}, a cell's state`, state, traitsOf(this.#world.rule).decay + 1);
  }

  /** Nothing if the point is beyond the edge. */
  #locate(point: Point): Point | undefined {
    const { shape, edges } = this.#world;
    if (point?.length !== shape.length || !point.every(Number.isInteger))
      throw new InputError(
        `the point is ${String(point)}; give a list of ${shape.length} whole numbers`,
      );
    if (edges === 'wrap') return shape.map((side, axis) => modulo(point[axis], side));
    const isInside = (x: number, axis: number): boolean =>
      edges === 'open' ? Math.abs(x) <= MAX_COORDINATE : x >= 0 && x < shape[axis];
    return point.every(isInside) ? point : undefined;
  }
}

function patternIn(text: string | Uint8Array): Pattern {
  if (typeof text === 'string' && isCode(text)) return { ...patternOfCode(text), needsRule: true };
  const named = typeof text === 'string' && /^[\w-]+$/.test(text) && builtIn.named?.(text);
  if (named) return named;
  if (typeof text !== 'string' && !ArrayBuffer.isView(text))
    throw new InputError('a pattern is the text or the bytes of its file');
  try {
    return readPattern(text, 'the pattern');
  } catch (error) {
    if (
      !(error instanceof InputError) ||
      typeof text !== 'string' ||
      /[^\w./\\:-]/.test(text) ||
      text === ''
    )
      throw error;
    throw new InputError(
      `"${excerpt(text)}" looks like a name or a path; give the file's text, or a code${builtIn.named ? ' or a built-in name' : ''}`,
    );
  }
}

function cellsToPlace(pattern: Pattern): Cell[] {
  if (pattern.cells > MAX_PLACED)
    throw new InputError(
      `the pattern's ${pattern.cells} cells are past the limit of ${MAX_PLACED} for place; use Universe.read`,
    );
  const { rank } = pattern;
  return cellsIn(pattern, rank).map((cell) => ({ point: cell.slice(0, rank), state: cell[rank] }));
}
