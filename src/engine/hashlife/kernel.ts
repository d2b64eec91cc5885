/**
 * The table of nodes, and the recursion of Bill Gosper's HashLife. The middle half of a cube depends on nothing
 * outside the cube for a number of generations, its *reach*, that doubles with its side. That future is made from
 * the futures of smaller cubes, and is remembered, so whatever repeats in space or in time is worked out once.
 */
import { filled, offsetsOf, roundUp, stridesOf } from '../shape.js';
import { type Exports, growTo, instantiate, keptModule } from '../wasm/assembler.js';
import {
  compileKernels,
  each,
  Int,
  type Kernel,
  kernel,
  leave,
  loop,
  variable,
  when,
} from '../wasm/dialect.js';

/** The times at which a node remembers its middle: now, at its reach, and one between. */
const NOW = 0;
const FARTHEST = 1;
const BETWEEN = 2;
/** A node has a word for each of them after its children, and then one that says which time `BETWEEN` was. */
const MEMO_WORDS = 4;
/** A word of 0 means that nothing is remembered, so this stands for an empty middle. */
const EMPTY = -(2 ** 31);
/** No tree is taller, since its side is at most 2^54. */
const LEVELS = 56;
/** About how many words are handled between two looks at the clock. */
const WORK_A_LOOK = 50_000;

/** The addresses of the number of nodes, of the number that there is room for, and of the work left before a look. */
const SIZE = 0;
const CAPACITY = 4;
const WORK = 8;
/** Each level's plan is three words: a number for its time `BETWEEN`, and the times of its two rounds. */
const PLANS = 12;
/** The children that are to be joined. */
const LIST = PLANS + 12 * LEVELS;

/** After that list come `cornersIn` the sides 2 and 3, a cube of side 4 for each level, and the nodes. */
function addressesOf(d: number): Record<'twos' | 'threes' | 'cubes' | 'nodes', number> {
  const twos = LIST + 4 * 2 ** d;
  const threes = twos + 4 * 2 ** d;
  const cubes = threes + 4 * 3 ** d;
  return { twos, threes, cubes, nodes: roundUp(cubes + LEVELS * 4 * 4 ** d, 64) };
}

/** A node's grandchildren make a cube of side 4. These are the bytes to each point of a smaller cube in it. */
function cornersIn(d: number, side: number): number[] {
  return offsetsOf(filled(d, side), stridesOf(filled(d, 4))).map((words) => 4 * words);
}

/** What the recursion asks of its user. Either function may throw. */
export interface JumpHost {
  /** The reach of a node at level 1, and its middle so many generations on. */
  readonly firstReach: number;
  stepFirst(node: number, generations: number): number;
  lookAtClock(): void;
}

/** Gives equal lists of children one number. After the nodes come the slots of a hash table, at most half full. */
export class Nodes {
  /** A node's children, and the words from one node to the next. */
  readonly width: number;
  readonly pitch: number;
  /** The nodes, and the whole memory. Adding a node may replace both. */
  words!: Int32Array;
  private all!: Int32Array;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly kernel: Exports;
  private host?: JumpHost;
  /** In this jump, the generations that each time stands for at level 1. */
  private firstSteps: number[] = [];
  /** A number for each time that has been `BETWEEN`. */
  private readonly times = new Map<number, number>();

  constructor(private readonly d: number) {
    this.width = 1 << d;
    this.pitch = this.width + MEMO_WORDS;
    const module = keptModule(['hashlife', d], () => compile(d));
    this.kernel = instantiate(module, this.memory, {
      grow: () => this.makeRoom(this.all[CAPACITY / 4], 2 * this.all[CAPACITY / 4]),
      stepFirst: (node: number, time: number) => this.host?.stepFirst(node, this.firstSteps[time]),
      lookAtClock: () => this.host?.lookAtClock(),
    });
    this.makeRoom(0, 256);
    this.all.set([...cornersIn(d, 2), ...cornersIn(d, 3)], addressesOf(d).twos / 4);
    this.all[SIZE / 4] = 1;
  }

  get bytes(): number {
    return 4 * (this.all[SIZE / 4] * this.pitch + 2 * this.all[CAPACITY / 4]);
  }

  add(children: Int32Array): number {
    this.all.set(children, LIST / 4);
    return this.kernel.join();
  }

  /**
   * The middle of a node so many generations on, which are split level by level. Of a level's two rounds, the first
   * goes as far as it can or not at all, and the second goes the rest. So no level has more than one time `BETWEEN`.
   */
  middleOf(node: number, top: number, generations: number, host: JumpHost): number {
    const { times } = this;
    this.host = host;
    for (let level = top; level > 0; level--) {
      const time = times.get(generations) ?? times.set(generations, times.size + 1).size;
      this.firstSteps = [0, host.firstReach, generations];
      const half = host.firstReach * 2 ** (level - 2);
      const isLong = generations > half;
      if (isLong) generations -= half;
      const plan = [time, isLong ? FARTHEST : NOW, generations === half ? FARTHEST : BETWEEN];
      this.all.set(plan, PLANS / 4 + 3 * level);
    }
    return this.kernel.middleOf(node, top, BETWEEN);
  }

  private makeRoom(old: number, capacity: number): void {
    const { nodes } = addressesOf(this.d);
    growTo(this.memory, nodes + 4 * capacity * (this.pitch + 2));
    this.all = new Int32Array(this.memory.buffer);
    this.words = this.all.subarray(nodes / 4).fill(0, old * this.pitch, old * (this.pitch + 2));
    this.all[CAPACITY / 4] = capacity;
    this.kernel.rehash();
  }
}

function compile(d: number): WebAssembly.Module {
  const width = 2 ** d;
  const { twos, threes, cubes, nodes } = addressesOf(d);
  const entryOf = (node: Int): Int => node.mul(4 * (width + MEMO_WORDS)).add(nodes);
  const wordOf = (list: Int | number, offset: Int | number): Int =>
    Int.load(Int.of(list).add(offset));
  const childAt = (node: Int, offset: Int | number): Int => wordOf(entryOf(node), offset);
  /** Writes a statement for the offset of each child. A few are written out, and more are a loop. */
  const eachChild = (write: (offset: Int | number) => void): void => {
    if (width > 4) each(0, 4 * width, 4, write);
    else for (let i = 0; i < width; i++) write(4 * i);
  };
  const grow = kernel([]);
  const stepFirst = kernel([Int, Int], undefined, Int);
  const lookAtClock = kernel([]);

  /** Tries the slots in turn from the hash of a list, and gives the address of the first that is free. */
  const search = (list: Int | number, tryNode?: (node: Int) => void): Int => {
    const hash = variable(0);
    const slot = variable(0);
    eachChild((offset) => {
      const mixed = hash.add(wordOf(list, offset), 1).mul(0x2c1b3c6d);
      hash.set(mixed.xor(mixed.shr(15)));
    });
    const capacity = Int.load(CAPACITY);
    loop(() => {
      slot.set(entryOf(capacity).add(hash.and(capacity.mul(2).sub(1)).mul(4)));
      const node = Int.load(slot);
      if (tryNode) when(node, () => tryNode(node));
      hash.advance(1);
      return node;
    });
    return slot;
  };
  const returnIfListed = (node: Int): void => {
    const entry = entryOf(node);
    const differences = variable(0);
    eachChild((at) => differences.set(differences.or(wordOf(entry, at).xor(wordOf(LIST, at)))));
    when(differences.not(), () => leave(node));
  };
  const joined = (): Int => {
    returnIfListed(Int.of(0));
    const slot = search(LIST, returnIfListed);
    const node = Int.load(SIZE);
    when(node.eq(Int.load(CAPACITY)), () => {
      grow();
      leave(join());
    });
    eachChild((offset) => wordOf(LIST, offset).store(entryOf(node).add(offset)));
    node.store(slot);
    node.add(1).store(SIZE);
    return node;
  };
  const join: Kernel<[], Int> = kernel([], joined, Int);
  const rehash = kernel([], () =>
    each(1, Int.load(SIZE), 1, (node) => node.store(search(entryOf(node)))),
  );
  const nodeOf = (child: (offset: Int | number) => Int): Int => {
    eachChild((offset) => child(offset).store(offset, LIST));
    return join();
  };

  const planOf = (level: Int, word: number): Int => Int.load(level.mul(12), PLANS + 4 * word);
  const remembered = (node: Int, level: Int, time: Int): Int => {
    when(node.not(), () => leave(node));
    const memo = entryOf(node).add(4 * width);
    const word = Int.at(memo.add(time.mul(4)));
    const between = Int.at(memo, 12);
    const middle = variable(word);
    const isStale = time.eq(BETWEEN).and(between.ne(planOf(level, 0)));
    when(isStale.select(0, middle), () => leave(middle.eq(EMPTY).select(0, middle)));

    when(
      level.eq(1),
      () => middle.set(stepFirst(node, time)),
      () => middle.set(combine(node, level, time)),
    );
    word.set(middle.select(middle, EMPTY));
    when(time.eq(BETWEEN), () => between.set(planOf(level, 0)));
    const work = Int.at(WORK);
    work.set(work.sub(level.eq(1).select(128 * width, 6 ** d)));
    when(work.lt(0), () => {
      work.set(WORK_A_LOOK);
      lookAtClock();
    });
    return middle;
  };

  /** The bytes from the corner of a cube of side 2 to each of its points. */
  const pairAt = (offset: Int | number): Int | number =>
    typeof offset === 'number' ? cornersIn(d, 2)[offset / 4] : Int.load(offset, twos);
  /** Each of two rounds replaces every cube of side 2 with its middle, which takes the side from 4 to 3 to 2. */
  const combined = (node: Int, level: Int, time: Int): Int => {
    const inmost = (offset: Int | number): Int =>
      childAt(childAt(node, offset), Int.of(4 * (width - 1)).sub(offset));
    when(time.eq(NOW), () => leave(nodeOf(inmost)));
    const cube = level.mul(4 * 4 ** d).add(cubes);
    eachChild((outer) => {
      const child = childAt(node, outer);
      const corner = cube.add(pairAt(outer), pairAt(outer));
      eachChild((inner) => childAt(child, inner).store(corner.add(pairAt(inner))));
    });
    const nodeAt = (corner: Int): Int => nodeOf((offset) => wordOf(corner, pairAt(offset)));
    [threes, twos].forEach((corners, round) => {
      const then = time.eq(FARTHEST).select(FARTHEST, planOf(level, 1 + round));
      // A cube's middle takes the place of its lowest corner, which no later cube of the round reads.
      each(0, 4 * (3 - round) ** d, 4, (i) => {
        const corner = cube.add(Int.load(i, corners));
        middleOf(nodeAt(corner), level.sub(1), then).store(corner);
      });
    });
    return nodeAt(cube);
  };
  const [middleOf, combine] = [remembered, combined].map((write): Kernel<[Int, Int, Int], Int> =>
    kernel([Int, Int, Int], write, Int),
  );
  return compileKernels({ grow, stepFirst, lookAtClock, join, rehash, middleOf, combine });
}
