/**
 * Draws quadrilaterals from front to back. Each colours the samples that it covers and that are still free,
 * so edges are smooth, there is no depth buffer, and what is hidden is never shaded. Faces are small and a
 * wrong guess at a branch costs as much as a pixel, so a shape is drawn in passes that do not branch: one lists
 * the pixels that it may win, one places them, one takes their samples, and one colours those that it won.
 */
import { range } from '../../engine/shape.js';
import {
  each,
  type Exports,
  Floats,
  Int,
  Ints,
  kernel,
  LANE_NUMBERS,
  loop,
  Shorts,
  variable,
  when,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { cornersWithin, type Rect } from './draw.js';

/**
 * The light that a lit picture's cells give, before it is laid over the backdrop. Each pixel has 32 samples,
 * a bit each in its mask, and four floats: its red, green and blue light, and the share of it that is covered.
 * The light is multiplied by that share. The floats have no meaning while the mask is 0.
 */
export class CoverageCanvas {
  readonly space = new Workspace();
  readonly addresses: Record<'masks' | 'light', number>;
  /** The corners of the area that is drawn on, each as x, y, x and y. */
  readonly clip = this.space.table({ low: Floats, high: Floats });
  private rasteriser?: Quads;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    const [masks, light] = [4, 16].map((bytes) => this.space.reserve(bytes * width * height));
    this.addresses = { masks, light };
  }

  get quads(): Quads {
    return (this.rasteriser ??= new Quads(this));
  }

  clear(): void {
    const { masks } = this.addresses;
    this.space.bytes.fill(0, masks, masks + 4 * this.width * this.height);
  }

  clipTo(area: Rect): void {
    this.clip.set(cornersWithin(area, this));
  }
}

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
/** Rows are listed until there are this many pixels, so that the lists stay in the nearest cache. */
const BATCH = 256;
/** The offsets of the two vectors that hold a word for each of eight pixels. */
const HALVES = [0, 16];
/** What is known of a shape's edges, with one edge in each lane. */
const EDGES = {
  // A pixel's step is a x + b y + c, and `entry` is where the steps for the edge's angle start.
  a: Floats,
  b: Floats,
  c: Floats,
  entry: Floats,
  // The first row starts or ends at the edge in this column, which moves by `slope` with each row.
  column: Floats,
  slope: Floats,
  isEnd: Ints,
};
/** Each list has a word for each pixel of a batch. */
const LISTS = [
  // Its row in the high half and its column in the low, and its offset among the masks.
  'pixels',
  'offsets',
  // Its cell in the lattice, and how far across and down that cell it is.
  'cells',
  'us',
  'vs',
  // The share of it that was won, what its bevels multiply its light by, and the address of the light that it had.
  'shares',
  'gains',
  'kept',
  // The places in the other lists of the pixels that won any samples.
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
    const direction = (4 * Math.floor(entry / DISTANCES)) / ANGLES;
    const x = Math.abs(direction - 2) - 1;
    const y = direction < 1 ? direction : direction < 3 ? 2 - direction : direction - 4;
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

/** A rectangle of pixels: its top left corner, as x and y, and that pixel's offset among the masks. */
interface Block {
  readonly corner: Floats;
  readonly start: Int;
  readonly columns: Int;
  readonly rows: Int;
}

/** Is told of each pixel that a shape has coloured: the offset of its light, and the share of it that is now covered. */
export type OnWon = (at: Int, cover: Floats) => void;

class Quads {
  /**
   * A shape's light is given at a lattice of (steps + 1)^2 points, a vector each, in rows from corner 0 towards
   * corner 1. It grows by a share at each edge, which is that edge's lane of `bevels`, over `bevelWidth` pixels.
   */
  readonly style;
  readonly lattice: number;
  private readonly edges;
  /** The addresses of the two tables. */
  private readonly samples: number;
  private readonly lanes: number;
  /** A pixel that had no light is read from here, which is in the cache. */
  private readonly dark: number;
  /** For each row of the shape, the pixels at which it starts and ends. */
  private readonly spans: number[];
  private readonly lists: Record<(typeof LISTS)[number], number>;
  /** Two more lists for each edge: where the pixel's samples are in the table, and its step. */
  private readonly entries: number[];
  private readonly distances: number[];
  /** What `paint` is given: eight coordinates, and four bevels. */
  private readonly given: number;
  private compiled?: Exports;

  constructor(private readonly canvas: CoverageCanvas) {
    const { space, width, height } = canvas;
    const list = (): number => space.reserve(4 * (BATCH + width));
    this.style = space.table({ steps: Floats, bevelWidth: Floats, bevels: Floats });
    this.lattice = space.reserve(16 * (MAX_STEPS + 1) ** 2);
    this.edges = space.table(EDGES);
    this.samples = space.copy(edgeTable());
    this.lanes = space.copy(laneTable());
    this.dark = space.zeros(16);
    this.spans = range(2).map(() => space.reserve(4 * height));
    this.lists = Object.fromEntries(LISTS.map((name) => [name, list()])) as typeof this.lists;
    this.entries = range(4).map(list);
    this.distances = range(4).map(list);
    this.given = space.reserve(48);
  }

  /** From JavaScript, with a lattice of one step: x and y of each corner, its four points' light, and its bevels. */
  paint(corners: ArrayLike<number>, lattice: ArrayLike<number>, bevels: ArrayLike<number>): void {
    const { space } = this.canvas;
    this.compiled ??= space.compile({
      paint: kernel([], () => {
        const [front, back, bevels] = range(3).map((i) => Floats.load(this.given, 16 * i));
        this.style.row().bevels.set(bevels);
        this.fill(front.swizzle('xzXZ', back), front.swizzle('ywYW', back), () => {});
      }),
    });
    space.floats.set(corners, this.given / 4);
    space.floats.set(bevels, this.given / 4 + 8);
    space.floats.set(lattice, this.lattice / 4);
    this.compiled.paint();
  }

  /** Runs `draw` unless every pixel that a box touches is full. The box's lanes are left, top, right and bottom. */
  unlessHidden(box: Floats, draw: () => void): void {
    const { width, addresses } = this.canvas;
    this.within(box, ({ start, columns, rows }) => {
      const all = variable(Ints.of(-1));
      const isFull = (): Int => all.not().any().not();
      const row = variable(start);
      const end = start.add(rows.mul(4 * width));
      loop(() => {
        each(row, row.add(columns.mul(4)), 16, (at) =>
          all.set(all.and(Ints.load(at, addresses.masks))),
        );
        row.advance(4 * width);
        return isFull().and(row.ne(end));
      });
      when(isFull().not(), draw);
    });
  }

  /** Draws the convex shape with these corners. If any of it shows, `shade` first fills the lattice and the bevels. */
  fill(xs: Floats, ys: Floats, shade: () => void, onWon?: OnWon): void {
    const front = xs.swizzle('xXyY', ys);
    const back = xs.swizzle('zZwW', ys);
    const [low, high] = (['min', 'max'] as const).map((best) => {
      const two = front[best](back);
      return two[best](two.swizzle('zwxy'));
    });
    const [dx, dy] = [xs, ys].map((ends) => ends.sub(ends.swizzle('zwxy')));
    const area = dx.x.mul(dy.y).sub(dy.x.mul(dx.y));
    when(area.abs().gt(1e-3).any(), () =>
      this.within(low.swizzle('xyXY', high), (block) => {
        const { x, y } = block.corner;
        this.findEdges(xs.sub(x, 0.5), ys.sub(y, 0.5), area.div(area.abs()));
        this.findSpans(block);
        const row = variable(0);
        const isShaded = variable(0);
        loop(() => {
          const listed = this.list(block, row);
          this.place(block, listed);
          const won = this.take(listed);
          when(won, () => {
            when(isShaded.not(), shade);
            isShaded.set(1);
            this.colour(listed, won, onWon);
          });
          return row.ne(block.rows);
        });
      }),
    );
  }

  /** Runs `draw` on the pixels of the clip that a box touches, if there are any. */
  private within(box: Floats, draw: (block: Block) => void): void {
    const { low, high } = this.canvas.clip.row();
    const touched = box.floor().add(Floats.of(0, 0, 1, 1));
    const corner = touched.clamp(low, high);
    const ends = corner.round();
    const [left, top, right, bottom] = range(4).map((lane) => ends.lane(lane));
    const columns = right.sub(left);
    const rows = bottom.sub(top);
    const start = top.mul(this.canvas.width).add(left).mul(4);
    when(columns.gt(0).and(rows.gt(0)), () => draw({ corner, start, columns, rows }));
  }

  /** `way` is 1 or -1, for the way that the corners go round. */
  private findEdges(xs: Floats, ys: Floats, way: Floats): void {
    const normal = [ys.sub(ys.swizzle('yzwx')), xs.swizzle('yzwx').sub(xs)];
    const unit = way.div(Floats.dot(normal, normal).add(1e-20).sqrt());
    const [a, b] = normal.map((x) => x.mul(unit));
    const c = Floats.dot([a, b], [xs, ys]).neg();
    const breadth = a.abs().add(b.abs());
    const lean = b.div(breadth.add(1e-20));
    const direction = a.lt(0).select(Floats.of(2).sub(lean), lean.add(4));
    const nearest = direction.mul(ANGLES / 4).round();
    const angle = nearest.and(ANGLES - 1);
    // A level edge is tilted a little, so that it meets every row somewhere.
    const run = a.lt(0).select(1e-6, -1e-6).sub(a);
    const edges = this.edges.row();
    edges.a.set(a.mul(PER_PIXEL));
    edges.b.set(b.mul(PER_PIXEL));
    edges.c.set(c.mul(PER_PIXEL).add(MIDDLE));
    edges.entry.set(angle.mul(DISTANCES).toFloats());
    edges.column.set(c.add(breadth.mul(0.5)).div(run));
    edges.slope.set(b.div(run));
    edges.isEnd.set(run.gt(0));
  }

  /** Finds the pixels at which the shape starts and ends in each row, four rows at a time. */
  private findSpans({ columns, rows }: Block): void {
    const width = Floats.splat(columns);
    const { column, slope, isEnd } = this.edges.row();
    each(0, rows, 4, (row) => {
      const ys = Ints.splat(row).add(LANE_NUMBERS);
      const y = ys.toFloats();
      const met = column.lanes.map((x, i) => x.add(slope.spread(i).mul(y)));
      const start = met.map((x, i) => x.andNot(isEnd.spread(i))).reduce((a, b) => a.max(b));
      const end = met.map((x, i) => isEnd.spread(i).select(x, width)).reduce((a, b) => a.min(b));
      [start, end].forEach((x, i) =>
        x.add(0.5).clamp(0, width).round().add(ys.shl(16)).store(row.mul(4), this.spans[i]),
      );
    });
  }

  /** Lists a batch of the pixels that the shape touches and that are not full. It gives the list's bytes. */
  private list({ start, rows }: Block, row: Int): Int {
    const { width, addresses } = this.canvas;
    const listed = variable(0);
    loop(() => {
      const [pixel, end] = this.spans.map((spans) => variable(Int.load(row.mul(4), spans)));
      const at = variable(start.add(row.mul(width).add(pixel.and(0xffff)).mul(4)));
      // Eight pixels are enough for most rows, so the loop's end is seldom guessed wrongly.
      loop(() => {
        const full = HALVES.map((half) =>
          Ints.load(at.add(half), addresses.masks).eq(-1).bitmask(),
        );
        const left = end.sub(pixel);
        const inRow = left.lt(8).select(Int.of(1).shl(left.max(0)).sub(1), 255);
        const bits = inRow.and(Int.of(255).sub(full[0], full[1].shl(4)));
        const first = Ints.splat(pixel);
        const steps = HALVES.map((half) => Ints.load(bits.mul(32), this.lanes + half));
        steps.forEach((four, i) => first.add(four).store(listed, this.lists.pixels + HALVES[i]));
        listed.advance(bits.popcount().mul(4));
        pixel.advance(8);
        at.advance(32);
        return pixel.lt(end);
      });
      row.advance(1);
      return row.ne(rows).and(listed.lt(4 * BATCH));
    });
    return listed;
  }

  /** Finds where each listed pixel is: on the canvas, and among each edge's samples. */
  private place({ start }: Block, listed: Int): void {
    const { a, b, c, entry } = this.edges.row();
    const strides = Ints.of(1 | (this.canvas.width << 16)).as(Shorts);
    each(0, listed, 16, (i) => {
      const pixels = Ints.load(i, this.lists.pixels);
      const xy = [pixels.and(0xffff).toFloats(), pixels.shr(16).toFloats()];
      const offsets = pixels.as(Shorts).dotPairs(strides).shl(2);
      offsets.add(Ints.splat(start)).store(i, this.lists.offsets);
      const [first, last] = [0, DISTANCES - 1].map((step) => variable(Floats.of(step)));
      for (const edge of range(4)) {
        const step = Floats.dot(xy, [a.spread(edge), b.spread(edge)]).add(c.spread(edge));
        step.store(i, this.distances[edge]);
        const place = step.max(first).min(last).add(entry.spread(edge));
        place.round().shl(2).store(i, this.entries[edge]);
      }
    });
  }

  /** Takes the free samples that the shape covers, and lists the pixels that had any. It gives that list's bytes. */
  private take(listed: Int): Int {
    const { lists } = this;
    const { masks, light } = this.canvas.addresses;
    const won = variable(0);
    each(0, listed, 4, (i) => {
      const at = Int.load(i, lists.offsets);
      const taken = Int.load(at, masks);
      const [first, ...others] = this.entries.map((list) =>
        Int.load(Int.load(i, list), this.samples),
      );
      const all = taken.or(first.and(...others));
      all.store(at, masks);
      all.sub(taken).popcount().store(i, lists.shares);
      taken.select(at.mul(4).add(light), this.dark).store(i, lists.kept);
      i.store(won, lists.winners);
      won.advance(all.ne(taken).mul(4));
    });
    return won;
  }

  /** Adds the light of the samples that were won. */
  private colour(listed: Int, won: Int, onWon?: OnWon): void {
    const { lists, lattice } = this;
    const { steps, bevelWidth, bevels } = this.style.row();
    const reach = bevelWidth.mul(PER_PIXEL);
    const slopes = bevels.div(reach);
    const last = steps.sub(1);
    const across = steps.add(1);
    each(0, listed, 16, (i) => {
      const [middle, least, none] = [MIDDLE, 1e-4, 0].map((x) => variable(Floats.of(x)));
      const inwards = this.distances.map((list) => Floats.load(i, list).sub(middle).max(least));
      const rims = inwards.map((distance) => reach.sub(distance).max(none));
      const samples = Ints.load(i, lists.shares).toFloats();
      const share = samples.mul(1 / 32);
      share.store(i, lists.shares);
      Floats.dot(rims, slopes.lanes).add(1).mul(share).store(i, lists.gains);
      // Edge 3 is opposite edge 1, and edge 0 is opposite edge 2.
      const [u, v] = [3, 0].map((e) => steps.mul(inwards[e]).div(inwards[e].add(inwards[e ^ 2])));
      const [column, row] = [u, v].map((x) => x.floor().min(last));
      row.mul(across).add(column).round().shl(4).store(i, lists.cells);
      u.sub(column).store(i, lists.us);
      v.sub(row).store(i, lists.vs);
    });
    const down = across.round().lane().mul(16);
    each(0, won, 4, (winner) => {
      const i = Int.load(winner, lists.winners);
      const cell = Int.load(i, lists.cells);
      const { us, vs, gains, shares } = lists;
      const [u, v, gain, share] = [us, vs, gains, shares].map((list) => Floats.loadSplat(i, list));
      const [upper, lower] = [cell, cell.add(down)].map((row) =>
        Floats.load(row, lattice).mix(Floats.load(row, lattice + 16), u),
      );
      const own = upper.mix(lower, v).mul(gain).swizzle('xyzW', share);
      const at = Int.load(i, lists.offsets).mul(4);
      const light = Floats.load(Int.load(i, lists.kept)).add(own);
      light.store(at, this.canvas.addresses.light);
      onWon?.(at, light.w);
    });
  }
}
