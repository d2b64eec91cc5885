/**
 * Open space as single rows, whose cells are listed for each step: for a line, for a wide rule, and wherever a tile
 * would be nearly all border.
 */
import { boxed, boxOf, cellCount, type CellList, slabOf, type VisitCell } from '../cells/list.js';
import { NeighbourCounter } from '../cells/neighbours.js';
import { OutOfSpace, outOfMemory } from '../error.js';
import { Grid, writeBit } from '../grid.js';
import { type LifeRule, type LifeWorld, nextState } from '../rule.js';
import {
  type Box,
  boxAround,
  dot,
  everywhere,
  filled,
  overlapOf,
  type Point,
  range,
  sidesOf,
  stridesOf,
  sum,
  volume,
  widened,
} from '../shape.js';
import { growTo, instantiate } from '../wasm/assembler.js';
import { GROUP, wideKernel } from '../wide/kernel.js';
import { wideMapOf, WideScheduler } from '../wide/scheduler.js';
import { blockLayoutOf, type FlatStore, Generation, lowestBit } from './blocks.js';

/** Gives `keep` each cell of the next generation that is not dead. */
type ListStep = (list: CellList, keep: VisitCell) => void;

/** The memory that is set aside for each cell: half for three generations, and half for the step. */
export const listBytes = (d: number): number => 2 * (3 * 8 * (d + 3) + 20);

export class ListStore implements FlatStore {
  now: Generation;
  before: Generation;
  private next: Generation;
  private readonly stepList: ListStep;

  constructor(
    private readonly d: number,
    private readonly rule: LifeRule,
    private readonly limit: number,
  ) {
    const layout = blockLayoutOf(filled(d, 1).with(0, 32), rule);
    [this.now, this.before, this.next] = range(3).map(() => new Generation(layout));
    this.stepList = (rule.range ? patchStep : mergeStep)(d, rule, limit);
  }

  set(point: Point, state: number, cells = this.now): void {
    if (state > 0 && cells.occupied * listBytes(this.d) >= this.limit)
      throw outOfMemory(this.limit);
    cells.set(point, state);
  }

  step(): void {
    const { d, now, before, next } = this;
    const cells: number[] = [];
    const list: VisitCell = (point, state) => {
      for (let axis = 0; axis < d; axis++) cells.push(point[axis]);
      cells.push(state);
    };
    // Patches take their cells in any order, which is quicker.
    if (this.rule.range) now.scan(everywhere(d), now.layout.planes, list);
    else now.forEach(everywhere(d), list);
    next.clear();
    if (now.occupied > 0)
      this.stepList(boxed(cells, now.origin), (point, state) => this.set(point, state, next));
    [this.before, this.now, this.next] = [now, next, before];
  }

  clear(): void {
    this.now.clear();
    this.before.clear();
  }

  bytes(): number {
    return this.now.occupied * listBytes(this.d);
  }
}

/** The step of a rule of range 1. */
function mergeStep(d: number, rule: LifeRule, limit: number): ListStep {
  const counter = new NeighbourCounter(rule, d, limit);
  const fewest = rule.birth[0]?.[0] ?? 2 ** 30;
  const point = filled(d, 0);
  return function step(list, keep) {
    const { origin } = list;
    const sides = list.size.map((side) => side + 2);
    if (volume(sides) > Number.MAX_SAFE_INTEGER)
      return split(list).forEach((part) => step(part, keep));
    const strides = stridesOf(sides);
    const margin = sum(strides);
    const visit = (place: number, state: number, seen: number): void => {
      const next = nextState(rule, state, seen);
      if (next === 0) return;
      let left = place + margin;
      for (let axis = d - 1; axis >= 0; axis--) {
        const layer = axis > 0 ? Math.floor(left / strides[axis]) : left;
        left -= layer * strides[axis];
        point[axis] = (origin[axis] + layer - 1) | 0;
      }
      keep(point, next);
    };
    counter.forEach(list, strides, visit, fewest);
  };
}

/** Cuts cells whose box is too large to number at a gap that no cell's neighbourhood spans. */
function split(list: CellList): CellList[] {
  const { cells, origin } = list;
  for (let axis = origin.length - 1; axis >= 0; axis--) {
    const along = cells.filter((_, i) => i % (origin.length + 1) === axis);
    const layers = [...new Set(along)].sort((a, b) => a - b);
    const cuts = layers.filter((layer, i) => layer > layers[i - 1] + 2);
    if (cuts.length === 0) continue;
    const cut = origin[axis] + cuts[cuts.length >> 1];
    return [slabOf(list, axis, -Infinity, cut), slabOf(list, axis, cut, Infinity)];
  }
  throw new OutOfSpace('the pattern spans a box of more than 2^53 cells, with no gap across it');
}

/** Setting a patch up takes as long as stepping this many places. */
const OVERHEAD = 16384;
/** Listing a cell takes as long as stepping this many places, so a patch that is fuller is not cut. */
const PLACES_A_CELL = 128;

/** A dense box of cells. Patches leave out the empty space between them. */
interface Patch {
  /** The cells within range of the part of space that it answers for. */
  readonly list: CellList;
  /** Where in that part a cell can be next. */
  readonly own: Box;
  /** The box that holds both, and its places. */
  readonly box: Box;
  readonly cost: number;
}

/** One memory serves every patch on this thread. */
let memory: WebAssembly.Memory | undefined;

/**
 * The step of a wide rule. The cells are dealt into patches, and each is stepped as a grid with dead edges, in up
 * to half of the `limit` on memory.
 */
function patchStep(d: number, rule: LifeRule, limit: number): ListStep {
  const { range = 1 } = rule;
  const worldOf = ({ box }: Patch): LifeWorld => ({ shape: sidesOf(box), edges: 'dead', rule });
  const module = wideKernel(
    wideMapOf({ shape: filled(d, 1), edges: 'dead', rule }).laneBytes,
    false,
  );
  const heap = (memory ??= new WebAssembly.Memory({ initial: 1 }));
  const kernel = instantiate(module, heap);

  const patchOf = (list: CellList, space: Box): Patch => {
    const around = boxOf(list);
    const own = overlapOf(space, widened(around, range));
    const box = boxAround([own, around]);
    const sides = sidesOf(box);
    return { list, own, box, cost: OVERHEAD + volume(sides.with(0, sides[0] + GROUP / 2)) };
  };

  /** Its halves along its longest axis, if those are worth having. */
  const cut = (patch: Patch): Patch[] | undefined => {
    const { list, own, cost } = patch;
    const fits = cost < limit / 64 || wideMapOf(worldOf(patch)).bytes <= limit / 2;
    if (fits && cost < 2 * OVERHEAD + PLACES_A_CELL * cellCount(list)) return undefined;
    const sides = sidesOf(own);
    const axis = sides.indexOf(Math.max(...sides));
    const middle = own.low[axis] + Math.floor(sides[axis] / 2);
    const halves = [
      patchOf(slabOf(list, axis, -Infinity, middle + range), {
        ...own,
        high: own.high.with(axis, middle),
      }),
      patchOf(slabOf(list, axis, middle - range, Infinity), {
        ...own,
        low: own.low.with(axis, middle),
      }),
    ].filter((half) => half.list.cells.length > 0);
    // A cut across a long patch repeats little, and may lay bare a gap that the next can use.
    const isLong = sides[axis] > (fits ? 12 : 2) * range;
    if (isLong || halves.reduce((total, half) => total + half.cost, 0) < cost) return halves;
    if (!fits) throw outOfMemory(limit);
    return undefined;
  };

  const run = (patch: Patch, keep: VisitCell): void => {
    const world = worldOf(patch);
    const map = wideMapOf(world);
    growTo(heap, map.bytes);
    new Uint8Array(heap.buffer, 0, map.bytes).fill(0);
    const [present, next, ...decay] = map.planes.map(
      (at) => new Int32Array(heap.buffer, at, map.planeBytes / 4),
    );
    const grid = new Grid(world.shape, present, next, decay, map);
    const corner = patch.box.low;
    const point = filled(d, 0);
    const { cells, origin } = patch.list;
    for (let i = 0; i < cells.length; i += d + 1) {
      for (let axis = 0; axis < d; axis++)
        point[axis] = (cells[i + axis] + origin[axis] - corner[axis]) | 0;
      if (cells[i + d] === 1) writeBit(present, dot(point, map.strides), 1);
      else grid.set(point, cells[i + d]);
    }
    new WideScheduler({ module, memory: heap, map, world }, 0, kernel).step(0, 0, 1);
    grid.alive = next;
    const { low, high } = patch.own;
    const place = filled(d, 0);
    // Most words of a patch are empty, so only the others are told where they lie.
    for (let word = 0; word < next.length; word++) {
      let bits = next[word];
      for (let p = 0; p < decay.length; p++) bits |= decay[p][word];
      if (bits === 0) continue;
      let rest = 32 * word;
      let isOwn = true;
      for (let axis = d - 1; axis > 0; axis--) {
        place[axis] = Math.floor(rest / map.strides[axis]);
        rest -= place[axis] * map.strides[axis];
        point[axis] = (place[axis] + corner[axis]) | 0;
        isOwn &&= point[axis] >= low[axis] && point[axis] < high[axis];
      }
      for (; isOwn && bits !== 0; bits &= bits - 1) {
        place[0] = rest + lowestBit(bits);
        point[0] = (place[0] + corner[0]) | 0;
        if (point[0] >= low[0] && point[0] < high[0])
          keep(point, decay.length > 0 ? grid.get(place) : 1);
      }
    }
  };

  return (list, keep) => {
    const pending = [patchOf(list, everywhere(d))];
    for (let patch = pending.pop(); patch; patch = pending.pop()) {
      const halves = cut(patch);
      if (halves) pending.push(...halves);
      else run(patch, keep);
    }
  };
}
