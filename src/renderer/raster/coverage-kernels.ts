/**
 * The inner loops of `CoverageCanvas`. Faces are small and a wrong guess at a branch costs as much as
 * a pixel, so a shape is drawn in passes that do not branch: one lists the pixels that it may win, one
 * places them, one takes their samples, and one colours those that it won.
 */
import { range } from '../../engine/shape.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { ROUNDER } from '../../engine/wasm/floats.js';
import { bump, each, emit, integer, loop, onlyIf, set, vector } from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  pick,
  reorder,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import type { Table, Workspace } from '../../engine/wasm/workspace.js';

const ANGLES = 128;
/** An edge is looked up at this many distances from a pixel's middle, out to `REACH` either way. */
const DISTANCES = 64;
const REACH = 0.72;
const PER_PIXEL = DISTANCES / (2 * REACH);
/** Two shapes that share an edge overlap by this share of a step, so that rounding leaves no crack. */
const OVERLAP = 0.05;
/** The step, in that look-up, of a pixel whose middle is on the edge. */
const MIDDLE = DISTANCES / 2 - 0.5 + OVERLAP;
export const MAX_STEPS = 32;
export const LATTICE_BYTES = 16 * (MAX_STEPS + 1) ** 2;
/** Rows are listed until there are this many pixels, so that the lists stay in the nearest cache. */
const BATCH = 256;
/** What is known of a shape's edges, with one edge in each lane. */
const EDGE = [
  // A pixel's step is a x + b y + c, and `entry` is where the steps for the edge's angle start.
  'a',
  'b',
  'c',
  'entry',
  // The first row starts or ends at the edge in this column, which moves by `slope` with each row.
  'column',
  'slope',
  'isEnd',
] as const;
/** Each list has a word for each pixel of a batch. */
const LISTS = [
  // Its row in the high half and its column in the low, and its offset among the masks.
  'spots',
  'offsets',
  // Its cell in the lattice, and how far across and down that cell it is.
  'cells',
  'us',
  'vs',
  // The samples that it won, the address of the light that it had, and the share of the lattice's light that it gets.
  'counts',
  'kept',
  'gains',
  // The places in the other lists of the pixels that won any.
  'winners',
] as const;

/**
 * For each of a pixel's 32 columns, the row of its sample. They were chosen by annealing, so that an
 * edge at any angle takes its fair share and never many at once.
 */
const SAMPLE_ROWS = [
  4, 22, 16, 26, 12, 7, 31, 20, 2, 11, 24, 15, 28, 3, 8, 21, 14, 0, 25, 10, 19, 30, 5, 17, 27, 9, 1,
  23, 13, 18, 6, 29,
];

/** The samples on the inner side of an edge, by its direction and distance. */
function edgeTable(): Int32Array {
  return new Int32Array(ANGLES * DISTANCES).map((_, entry) => {
    // Directions are counted round a diamond, which needs no arc tangent to look up.
    const turn = (4 * Math.floor(entry / DISTANCES)) / ANGLES;
    const x = Math.abs(turn - 2) - 1;
    const y = turn < 1 ? turn : turn < 3 ? 2 - turn : turn - 4;
    const distance =
      (((entry % DISTANCES) + 0.5 - DISTANCES / 2) / PER_PIXEL) * Math.sqrt(x * x + y * y);
    let mask = 0;
    for (let i = 0; i < 32; i++)
      if (x * (i - 15.5) + y * (SAMPLE_ROWS[i] - 15.5) + 32 * distance > 0) mask |= 1 << i;
    return mask;
  });
}

/** For each byte, the numbers of its bits that are set, in a row of eight. */
function laneTable(): Int32Array {
  const table = new Int32Array(8 * 256);
  for (const byte of range(256))
    table.set(
      range(8).filter((bit) => (byte >> bit) & 1),
      8 * byte,
    );
  return table;
}

const { add, sub, mul, div, min, max, abs, sqrt, floor, less, clamp, mix, fromInts, toInts } =
  floats;

/** A rectangle of pixels: its top left corner, as x, y, x and y, and that pixel's offset among the masks. */
interface Pixels {
  readonly corner: Local;
  readonly start: Local;
  readonly columns: Local;
  readonly rows: Local;
}

/** The canvas's buffers, and the statements that draw on them. */
export class CoverageKernels {
  /** The addresses of what `CoverageCanvas` and its `Shader` describe. */
  readonly masks: number;
  readonly light: number;
  readonly lattice: number;
  readonly steps: number;
  readonly bevels: number;
  readonly bevelWidth: number;
  /** The corners of the area that is drawn on, each as x, y, x and y. */
  readonly area: Table<'low' | 'high'>;
  private readonly samples: number;
  private readonly lanes: number;
  /** A pixel that had no light is read from here, which is in the cache. */
  private readonly dark: number;
  private readonly edges: number;
  /** For each row of the shape, the spots at which it starts and ends. */
  private readonly spans: number[];
  private readonly lists: Record<(typeof LISTS)[number], number>;
  /** Two more lists for each edge: where the pixel's samples are in the table, and its step. */
  private readonly entries: number[];
  private readonly distances: number[];

  constructor(
    space: Workspace,
    private readonly width: number,
    height: number,
  ) {
    const list = (): number => space.reserve(4 * (BATCH + width));
    this.area = space.table(['low', 'high']);
    this.steps = space.reserve(4);
    this.bevelWidth = space.reserve(4);
    this.samples = space.copy(edgeTable());
    this.lanes = space.copy(laneTable());
    this.dark = space.zeros(16);
    this.edges = space.reserve(16 * EDGE.length);
    this.spans = range(2).map(() => space.reserve(4 * height));
    this.bevels = space.reserve(16);
    this.lattice = space.reserve(LATTICE_BYTES);
    this.lists = Object.fromEntries(LISTS.map((name) => [name, list()])) as typeof this.lists;
    this.entries = range(4).map(list);
    this.distances = range(4).map(list);
    this.masks = space.reserve(4 * width * height);
    this.light = space.reserve(16 * width * height);
  }

  /** Runs `draw` unless every pixel that a box touches is full. The box's lanes are left, top, right and bottom. */
  unlessHidden(box: Expression, draw: () => void): void {
    this.within(box, ({ start, columns, rows }) => {
      const all = vector(ints.of(-1));
      const isFull = int.eq(ints.bitmask(ints.eq(all, -1)), 15);
      loop(() => {
        each(start, int.add(start, int.mul(columns, 4)), 16, (at) =>
          set(all, ints.and(all, load(at, this.masks))),
        );
        bump(start, 4 * this.width);
        bump(rows, -1);
        return int.and(isFull, int.ne(rows, 0));
      });
      onlyIf(int.not(isFull), draw);
    });
  }

  /** Draws the convex shape with these corners. If any of it shows, `shade` first fills the lattice and the bevels. */
  fill(xs: Local, ys: Local, shade: () => void): void {
    const front = vector(pick(xs, ys, [0, 4, 1, 5]));
    const back = vector(pick(xs, ys, [2, 6, 3, 7]));
    const [low, high] = [min, max].map((best) => {
      const two = vector(best(front, back));
      return best(two, reorder(two, 2, 3, 0, 1));
    });
    const [dx, dy] = [xs, ys].map((ends) => vector(sub(ends, reorder(ends, 2, 3, 0, 1))));
    const area = vector(sub(mul(spread(dx, 0), spread(dy, 1)), mul(spread(dy, 0), spread(dx, 1))));
    onlyIf(ints.any(less(1e-3, abs(area))), () =>
      this.within(pick(low, high, [0, 1, 4, 5]), (pixels) => {
        const [x, y] = [xs, ys].map((ends, i) => vector(sub(ends, spread(pixels.corner, i), 0.5)));
        this.findEdges(x, y, div(area, abs(area)));
        this.findSpans(pixels);
        const row = integer(0);
        const isShaded = integer(0);
        loop(() => {
          const listed = this.list(pixels, row);
          this.place(pixels, listed);
          const won = this.take(listed);
          onlyIf(won, () => {
            onlyIf(int.not(isShaded), shade);
            set(isShaded, int.of(1));
            this.colour(listed, won);
          });
          return int.ne(row, pixels.rows);
        });
      }),
    );
  }

  /** Runs `draw` on the pixels of the area that a box touches, if there are any. */
  private within(box: Expression, draw: (pixels: Pixels) => void): void {
    const { low, high } = this.area.get();
    const ends = vector(clamp(add(floor(box), floats.of(0, 0, 1, 1)), low, high));
    const whole = vector(toInts(ends));
    const [left, top] = [0, 1].map((lane) => integer(ints.lane(whole, lane)));
    const columns = integer(int.sub(ints.lane(whole, 2), left));
    const rows = integer(int.sub(ints.lane(whole, 3), top));
    const start = integer(int.mul(int.add(int.mul(top, this.width), left), 4));
    onlyIf(int.and(int.less(0, columns), int.less(0, rows)), () =>
      draw({ corner: ends, start, columns, rows }),
    );
  }

  /** `way` is 1 or -1, for the way that the corners go round. */
  private findEdges(xs: Local, ys: Local, way: Expression): void {
    const a = vector(sub(ys, reorder(ys, 1, 2, 3, 0)));
    const b = vector(sub(reorder(xs, 1, 2, 3, 0), xs));
    const unit = vector(div(way, sqrt(add(mul(a, a), mul(b, b), 1e-20))));
    set(a, mul(a, unit));
    set(b, mul(b, unit));
    const c = vector(sub(0, add(mul(a, xs), mul(b, ys))));
    const lean = vector(div(b, add(abs(a), abs(b), 1e-20)));
    const turn = blend(less(a, 0), sub(2, lean), add(4, lean));
    // A level edge is tilted a little, so that it meets every row somewhere.
    const run = vector(blend(less(a, 0), sub(1e-6, a), sub(-1e-6, a)));
    const angle = ints.and(toInts(mul(turn, ANGLES / 4)), ANGLES - 1);
    const edges = {
      a: mul(a, PER_PIXEL),
      b: mul(b, PER_PIXEL),
      c: add(mul(c, PER_PIXEL), MIDDLE),
      entry: add(fromInts(ints.mul(angle, DISTANCES)), ROUNDER),
      column: div(add(c, mul(add(abs(a), abs(b)), 0.5)), run),
      slope: div(b, run),
      isEnd: less(0, run),
    };
    EDGE.forEach((name, i) => emit(store(this.edges, 16 * i, edges[name])));
  }

  /** One edge's values, each in all four lanes. */
  private edge(edge: number): Record<(typeof EDGE)[number], Expression> {
    const values = EDGE.map((name, i) => [name, loadSplat(0, this.edges + 16 * i + 4 * edge)]);
    return Object.fromEntries(values);
  }

  /** Finds the spots at which the shape starts and ends in each row, four rows at a time. */
  private findSpans({ columns, rows }: Pixels): void {
    const width = vector(fromInts(ints.splat(columns)));
    each(0, rows, 4, (row) => {
      const rows = vector(ints.add(ints.splat(row), ints.of(0, 1, 2, 3)));
      const y = vector(fromInts(rows));
      const edges = range(4).map((i) => this.edge(i));
      const met = edges.map(({ column, slope }) => vector(add(column, mul(slope, y))));
      const isEnds = edges.map(({ isEnd }) => vector(isEnd));
      const start = max(...met.map((x, i) => ints.without(x, isEnds[i])));
      const end = min(...met.map((x, i) => blend(isEnds[i], x, width)));
      [start, end].forEach((x, i) => {
        const spots = ints.add(toInts(clamp(add(x, 0.5), 0, width)), ints.shiftLeft(rows, 16));
        emit(store(int.mul(row, 4), this.spans[i], spots));
      });
    });
  }

  /** Lists a batch of the pixels that the shape touches and that are not full. It gives the list's bytes. */
  private list({ start, rows }: Pixels, row: Local): Local {
    const listed = integer(0);
    loop(() => {
      const [spot, end] = this.spans.map((spans) => integer(int.load(int.mul(row, 4), spans)));
      const at = integer(
        int.add(start, int.mul(int.add(int.mul(row, this.width), int.and(spot, 0xffff)), 4)),
      );
      // Eight pixels are enough for most rows, so the loop's end is seldom guessed wrongly.
      loop(() => {
        const full = [0, 16].map((offset) =>
          ints.bitmask(ints.eq(load(at, this.masks + offset), -1)),
        );
        const left = integer(int.sub(end, spot));
        const within = int.choose(
          int.less(left, 8),
          int.sub(int.shiftLeft(1, int.choose(int.less(left, 0), 0, left)), 1),
          255,
        );
        const bits = integer(int.and(within, int.sub(255, full[0], int.shiftLeft(full[1], 4))));
        const first = vector(ints.splat(spot));
        for (const offset of [0, 16])
          emit(
            store(
              listed,
              this.lists.spots + offset,
              ints.add(first, load(int.mul(bits, 32), this.lanes + offset)),
            ),
          );
        bump(listed, int.mul(int.popcount(bits), 4));
        bump(spot, 8);
        bump(at, 32);
        return int.less(spot, end);
      });
      bump(row, 1);
      return int.and(int.ne(row, rows), int.less(listed, 4 * BATCH));
    });
    return listed;
  }

  /** Finds where each listed pixel is: on the canvas, and among each edge's samples. */
  private place({ start }: Pixels, listed: Local): void {
    const { lists } = this;
    each(0, listed, 16, (i) => {
      const spots = vector(load(i, lists.spots));
      const x = vector(fromInts(ints.and(spots, 0xffff)));
      const y = vector(fromInts(ints.shiftRight(spots, 16)));
      const offsets = ints.shiftLeft(ints.dotPairs(spots, 1 | (this.width << 16)), 2);
      emit(store(i, lists.offsets, ints.add(offsets, ints.splat(start))));
      const [first, last] = [0, DISTANCES - 1].map((step) => vector(floats.of(step)));
      const rounder = vector(floats.of(ROUNDER));
      range(4).forEach((edge) => {
        const { a, b, c, entry } = this.edge(edge);
        const step = vector(add(mul(a, x), mul(b, y), c));
        emit(store(i, this.distances[edge], step));
        emit(
          store(
            i,
            this.entries[edge],
            ints.shiftLeft(ints.sub(add(min(max(step, first), last), entry), rounder), 2),
          ),
        );
      });
    });
  }

  /** Takes the free samples that the shape covers, and lists the pixels that had any. It gives that list's bytes. */
  private take(listed: Local): Local {
    const { lists } = this;
    const won = integer(0);
    each(0, listed, 4, (i) => {
      const at = integer(int.load(i, lists.offsets));
      const taken = integer(int.load(at, this.masks));
      const inside = int.and(
        ...this.entries.map((entries) => int.load(int.load(i, entries), this.samples)),
      );
      const all = integer(int.or(taken, inside));
      emit(int.store(at, this.masks, all));
      emit(int.store(i, lists.counts, int.popcount(int.sub(all, taken))));
      emit(
        int.store(i, lists.kept, int.choose(taken, int.add(int.mul(at, 4), this.light), this.dark)),
      );
      emit(int.store(won, lists.winners, i));
      bump(won, int.mul(int.ne(all, taken), 4));
    });
    return won;
  }

  /** Adds the light of the samples that were won. */
  private colour(listed: Local, won: Local): void {
    const { lists } = this;
    const steps = vector(loadSplat(0, this.steps));
    const reach = vector(mul(loadSplat(0, this.bevelWidth), PER_PIXEL));
    const bevels = vector(div(load(this.bevels), reach));
    const [last, across] = [sub, add].map((move) => vector(move(steps, 1)));
    each(0, listed, 16, (i) => {
      const [middle, least, none] = [MIDDLE, 1e-4, 0].map((value) => vector(floats.of(value)));
      const inwards = this.distances.map((distances) =>
        vector(max(sub(load(i, distances), middle), least)),
      );
      const rims = inwards.map((distance, edge) =>
        mul(spread(bevels, edge), max(sub(reach, distance), none)),
      );
      emit(store(i, lists.gains, mul(add(1, ...rims), fromInts(load(i, lists.counts)), 1 / 32)));
      // Edge 3 is opposite edge 1, and edge 0 is opposite edge 2.
      const [[column, u], [row, v]] = [3, 0].map((edge) => {
        const place = vector(div(mul(steps, inwards[edge]), add(inwards[edge], inwards[edge ^ 2])));
        const cell = vector(min(floor(place), last));
        return [cell, sub(place, cell)];
      });
      emit(store(i, lists.cells, ints.shiftLeft(toInts(add(mul(row, across), column)), 4)));
      emit([store(i, lists.us, u), store(i, lists.vs, v)]);
    });
    const down = integer(int.mul(ints.lane(toInts(across)), 16));
    each(0, won, 4, (winner) => {
      const i = integer(int.load(winner, lists.winners));
      const cell = integer(int.load(i, lists.cells));
      const u = vector(loadSplat(i, lists.us));
      const [upper, lower] = [cell, integer(int.add(cell, down))].map((row) =>
        vector(mix(vector(load(row, this.lattice)), load(row, this.lattice + 16), u)),
      );
      const own = mul(mix(upper, lower, loadSplat(i, lists.vs)), loadSplat(i, lists.gains));
      const at = integer(int.mul(int.load(i, lists.offsets), 4));
      emit(store(at, this.light, add(load(int.load(i, lists.kept)), own)));
    });
  }
}
