import type { Local } from '../../engine/wasm/assembler.js';
import { each, emit, integer, onlyIf, set, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  ints,
  load,
  pick,
  reorder,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import type { Shapes } from '../shapes/shapes.js';
import type { DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';

/** What a solid is like at one point. */
export interface Patch {
  /** It need not be of length 1. */
  readonly normal: Expression;
  /** Red, green and blue, and the light that it gives as a share of those. */
  readonly paint: Expression;
  /** The shares of the sun and of the sky that it sees. */
  readonly seen: Expression;
}

/** Beads, boxes or a skin. All but `load` write the statements of a kernel. */
export interface Solid {
  /** How much it shines, from 0 to 1. */
  readonly gloss: number;
  /** Whether shapes that touch have no line between them, so that a pixel on two is lit once. */
  readonly isSeamless: boolean;
  /** Copies a frame's shapes into the workspace, and says how many there are to place and then to draw. */
  load(shapes: Shapes): [toPlace: number, toDraw: number];
  place(canvas: DepthCanvas, index: Local): void;
  draw(canvas: DepthCanvas, index: Local): void;
  /** Describes one of the shapes that were last drawn, at the place on the canvas in the first two lanes of `xy`. */
  describe(canvas: DepthCanvas, id: Local, xy: Local, shade: Shade): Patch;
}

/** The address of one of a list's items. `list` has the list's own address in its first lane. */
export const itemOf = (list: Expression, index: Expression, bytes: number): Local =>
  integer(int.add(ints.lane(list), int.mul(index, bytes)));

/** Stores the two shares that `Shade` has found. */
export function keepSeen(address: Local, seen: Expression): void {
  const shares = vector(seen);
  emit(storeLane(address, 0, shares, 0));
  emit(storeLane(address, 4, shares, 1));
}

export const MAX_STEPS = 48;
const POOL_BYTES = 2 ** 22;

/**
 * The sun and the sky that shapes see. They are found at a square lattice of points on each shape,
 * only where it shows, and blended between. A point is two floats, which are below zero until then.
 */
export class Lattices {
  /** `starts` is a list of the address of each shape's lattice, or 0. The lattices come after it, and end at `end`. */
  private readonly settings: Table<'starts' | 'pool' | 'end'>;
  /** The address of the address of the next lattice. */
  private readonly next: number;

  constructor(private readonly space: Workspace) {
    this.settings = space.table(['starts', 'pool', 'end']);
    this.next = space.reserve(4);
  }

  load(count: number): void {
    const { space } = this;
    const starts = space.zeros(4 * count);
    const pool = space.reserve(POOL_BYTES);
    space.words[this.next / 4] = pool;
    this.settings.set({ starts: whole(starts), pool: whole(pool), end: whole(pool + POOL_BYTES) });
  }

  /**
   * `uv` is a place on a shape, from 0 to 1 in its first two lanes, and `steps` is whole. `find`
   * gives the shares at another such place.
   */
  blend(id: Local, steps: Local, uv: Expression, find: (uv: Local) => Expression): Expression {
    const { mul, add, sub, div, min, less, mix, floor, clamp, toInts, fromInts } = floats;
    const side = integer(int.add(ints.lane(toInts(steps)), 1));
    const row = integer(int.mul(side, 8));
    const slot = itemOf(this.settings.get().starts, id, 4);
    onlyIf(int.not(int.load(slot)), () => this.add(slot, integer(int.mul(row, side))));
    const place = vector(mul(clamp(uv, 0, 0.999), steps));
    const corner = vector(floor(place));
    const cell = vector(toInts(corner));
    const first = integer(
      int.add(int.load(slot), int.mul(ints.lane(cell), 8), int.mul(ints.lane(cell, 1), row)),
    );
    const second = integer(int.add(first, row));
    onlyIf(ints.any(less(min(load(first), load(second)), 0)), () =>
      each(0, 4, 1, (i) => {
        const [right, down] = [int.and(i, 1), int.shiftRight(i, 1)].map(integer);
        const point = integer(int.add(first, int.mul(right, 8), int.mul(down, row)));
        const offset = fromInts(pick(ints.splat(right), ints.splat(down), [0, 4, 0, 4]));
        onlyIf(int.less(int.load(point), 0), () =>
          keepSeen(point, find(vector(div(add(corner, offset), steps)))),
        );
      }),
    );
    set(place, sub(place, corner));
    const ends = vector(mix(load(first), load(second), spread(place, 1)));
    return mix(ends, reorder(ends, 2, 3, 2, 3), spread(place, 0));
  }

  /** When the pool is full, every lattice is forgotten, and those that are still wanted are found again. */
  private add(slot: Local, bytes: Local): void {
    const { starts, pool, end } = this.settings.get();
    const start = integer(int.load(this.next));
    onlyIf(int.less(int.sub(ints.lane(end), start), bytes), () => {
      each(ints.lane(starts), ints.lane(pool), 16, (at) => emit(store(at, 0, ints.of(0))));
      set(start, ints.lane(pool));
    });
    each(start, int.add(start, bytes), 16, (at) => emit(store(at, 0, floats.of(-1))));
    emit(int.store(slot, 0, start));
    emit(int.store(this.next, 0, int.add(start, bytes)));
  }
}
