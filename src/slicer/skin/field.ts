/**
 * The field whose zero is the skin. The cells are blurred twice, a little and a lot. The skin lies
 * where the first blur passes a level that rises with the second: about a half beside a large body,
 * and low enough in empty space that a lone cell shows.
 */
import { type Box, type Point, range, type Shape, stridesOf, volume } from '../../engine/shape.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { blur, type Taps } from '../../engine/wasm/blur.js';
import { each, emit, integer, type Kernel, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  pick,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';

/**
 * A dab is what one cell adds to the field, and is nine numbers: its place, its weights in the
 * narrow blur and the wide one, a weight for its traits, and those three traits.
 */
export const DAB = 9;

export interface SkinStyle {
  /** How many cubes are marched along each cell. */
  readonly fine: number;
  /** The weight of a lone cell's dab. */
  readonly lone: number;
  /** Whether every dab is in the middle of a cell. */
  readonly isOnGrid: boolean;
  /** Whether many layers fall on one place, and count as one there. */
  readonly isFlattened: boolean;
  /** Above 1 the skin lies closer to the cells, and below 1 farther out. */
  readonly tightness: number;
}

/** Grids in a workspace, with a point in the middle of each cell, x fastest. */
export interface Field {
  /** The cell of the first point. */
  readonly origin: Point;
  readonly shape: Shape;
  /** The address of a float for each point, which is above zero inside the skin. */
  readonly values: number;
  /** The address of a vector for each: a weight, and three traits that are multiplied by it. */
  readonly traits: number;
}

/** A dab changes the field up to this many cells away, and the skin two cells farther. */
export const SPREAD = 4;
/** The level that the skin nears inside a large body, and how quickly it rises to that. */
const TOP_LEVEL = 0.56;
const RISE = 1.15;
/** The level in empty space, for a cell of weight 1: its peak after the blur and the spline is 0.07. */
const LEAST_LEVEL = 0.04;
/** A dab that is off the grid has been spread already, and so is blurred a little less. */
const NARROW: Record<'onGrid' | 'offGrid', Taps> = {
  onGrid: [0.5, 0.25, 0],
  offGrid: [0.56, 0.22, 0],
};
const WIDE: Taps = [0.26, 0.22, 0.15];

const { add, sub, mul, div, min, sqrt, floor, toInts } = floats;

export class FieldMaker {
  private readonly settings: Table<
    'origin' | 'strides' | 'narrow' | 'wide' | 'traits' | 'least' | 'tightness'
  >;
  private readonly kernels: Exports;

  constructor(private readonly space: Workspace) {
    this.settings = space.table([
      'origin',
      'strides',
      'narrow',
      'wide',
      'traits',
      'least',
      'tightness',
    ]);
    const { flatten, level } = this;
    this.kernels = space.compile({
      onGrid: this.deposit(1),
      offGrid: this.deposit(3),
      flatten,
      level,
    });
  }

  /** `dabs` is their address, and `members` are the places among them of those that lie in the `bounds`. */
  make(dabs: number, members: Int32Array, bounds: Box, style: SkinStyle): Field {
    const { space, kernels } = this;
    const origin = bounds.low.map((x) => x - SPREAD);
    const shape = bounds.high.map((x, axis) => x + SPREAD + 2 - origin[axis]);
    const size = volume(shape);
    const strides = stridesOf(shape);
    const [narrow, wide, traits] = [4, 4, 16].map((bytes) => space.zeros(bytes * size));
    const list = space.copy(members);
    this.settings.set({ origin: origin.map((x) => x + 0.5), strides: whole(...strides) });
    this.settings.set({ narrow: whole(narrow), wide: whole(wide), traits: whole(traits) });
    this.settings.set({ least: LEAST_LEVEL * style.lone, tightness: style.tightness });
    const kind = style.isOnGrid ? 'onGrid' : 'offGrid';
    kernels[kind](dabs, list, list + members.byteLength);
    const grid = (address: number, each = 1): Float32Array =>
      space.floats.subarray(address / 4, address / 4 + each * size);
    for (const address of [narrow, wide]) {
      if (style.isFlattened) kernels.flatten(address, address + 4 * size);
      blur(grid(address), strides, NARROW[kind]);
    }
    blur(grid(wide), strides, WIDE);
    blur(
      grid(traits, 4),
      strides.map((stride) => 4 * stride),
      NARROW[kind],
    );
    kernels.level(4 * size);
    return { origin, shape, values: narrow, traits };
  }

  /** Shares each dab among `side` points each way. Three, weighed by a quadratic spline, leave no moiré. */
  private deposit(side: 1 | 3): Kernel {
    const write = (dabs: Local, first: Local, end: Local): void => {
      const settings = this.settings.get();
      const [narrow, wide, traits] = [settings.narrow, settings.wide, settings.traits].map((list) =>
        integer(ints.lane(list)),
      );
      const [row, layer] = [1, 2].map((axis) => integer(ints.lane(settings.strides, axis)));
      each(first, end, 4, (member) => {
        const dab = integer(int.add(dabs, int.mul(int.load(member), 4)));
        const place = vector(sub(load(dab), settings.origin));
        const nearest = vector(floor(add(place, 0.5)));
        const cell = vector(ints.mul(toInts(sub(nearest, side >> 1)), settings.strides));
        const corner = integer(int.add(...range(3).map((axis) => ints.lane(cell, axis))));
        const own = vector(
          mul(pick(floats.of(1), load(dab, 20), [0, 5, 6, 7]), loadSplat(dab, 20)),
        );
        const off = vector(sub(place, nearest));
        const ends = [sub(0.5, off), add(0.5, off)].map(vector).map((t) => vector(mul(t, t, 0.5)));
        const shares =
          side === 1
            ? [vector(floats.of(1))]
            : [ends[0], vector(sub(0.75, mul(off, off))), ends[1]];
        const along = vector(
          side === 1
            ? floats.of(1, 0)
            : pick(
                pick(shares[0], shares[1], [0, 4, 0, 0]),
                pick(shares[2], floats.of(0), [0, 4, 0, 0]),
                [0, 1, 4, 5],
              ),
        );
        for (const [j, k] of range(side * side).map((i) => [i % side, Math.floor(i / side)])) {
          const at = integer(int.add(corner, int.mul(row, j), int.mul(layer, k)));
          const weights = vector(mul(along, spread(shares[j], 1), spread(shares[k], 2)));
          const addTo = (
            grid: Local,
            bytes: number,
            offset: number,
            value: Expression,
            isOne = false,
          ): void => {
            const address = integer(int.add(grid, int.mul(at, bytes)));
            const sum = add((isOne ? loadSplat : load)(address, offset), value);
            emit((isOne ? storeLane : store)(address, offset, sum));
          };
          [narrow, wide].forEach((grid, i) =>
            addTo(grid, 4, 0, mul(weights, loadSplat(dab, 12 + 4 * i)), side === 1),
          );
          for (const i of range(side)) addTo(traits, 16, 16 * i, mul(own, spread(weights, i)));
        }
      });
    };
    return { params: [I32, I32, I32], write };
  }

  private readonly flatten: Kernel = {
    params: [I32, I32],
    write: (first, end) => each(first, end, 16, (at) => emit(store(at, 0, min(1, load(at))))),
  };

  /** Takes the level from the narrow blur. */
  private readonly level: Kernel = {
    params: [I32],
    write: (bytes) => {
      const { narrow, wide, least, tightness } = this.settings.get();
      each(0, bytes, 16, (at) => {
        const own = integer(int.add(ints.lane(narrow), at));
        const wanted = vector(add(least, mul(load(int.add(ints.lane(wide), at)), RISE)));
        const level = div(
          mul(wanted, tightness),
          sqrt(add(1, mul(wanted, wanted, TOP_LEVEL ** -2))),
        );
        emit(store(own, 0, sub(load(own), level)));
      });
    },
  };
}
