import { InputError, OutOfSpace } from '../error.js';
import type { BitPlane } from '../grid.js';
import { cubeOfTree, treeOfBlocks, treeOfCube } from '../hashlife/build.js';
import { Forest, leafSideOf, type Tree } from '../hashlife/forest.js';
import { TreeStore } from '../hashlife/tree-store.js';
import { formatRule, includes, type LifeRule, type LifeWorld } from '../rule.js';
import { type Cube, setBits } from '../seed.js';
import {
  type Box,
  everywhere,
  MAX_SIDE,
  overlapOf,
  type Point,
  type Shape,
  sidesOf,
  volume,
} from '../shape.js';
import type { Crew, Probe, Selection, Stepper } from '../stepper.js';
import type { Blocks, FlatStore, Store } from './blocks.js';
import { listBytes, ListStore } from './list-store.js';
import { neighbourScan } from './neighbours.js';
import { TreePace } from './pace.js';
import { marginOf, tileLayoutOf, tileShapeOf } from './tiles/layout.js';
import { Tiles } from './tiles/tiles.js';
import { cellsBeyond, imagesOf, insideOf, mendEdges } from './tube.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import { probeOf } from '../probe.js';

/** How far from the origin a cell may lie along any axis, in a tree and in a flat store. */
export const MAX_COORDINATE = 2 ** 50;
const MAX_FLAT = 2 ** 31 - 2 ** 20;
const DEFAULT_MEMORY = 2 ** 30;
/** A flat store is timed over this many milliseconds. */
const BURST_MS = 10;

export function checkOpenRule(rule: LifeRule): void {
  if (!includes(rule.birth, 0)) return;
  throw new InputError(
    `rule=${formatRule(rule)}: B0 fills unbounded space in one step; use a rule without it`,
  );
}

/** Whether this world can take a cube of this rank as a tree. */
export function canPlant(
  { shape, rule, edges, tube }: LifeWorld,
  { level }: Cube,
  rank: number,
): boolean {
  const side = leafSideOf(rule, rank) ?? 0;
  const suits = side >= 8 && side < 2 ** level && 2 ** level <= MAX_COORDINATE;
  return suits && edges === 'open' && !tube && shape.length === rank;
}

/** About the least limit on memory under which a box of noise can be seeded. */
export function bytesForNoise(
  { rule, shape }: LifeWorld,
  { low, high }: Box,
  density: number,
): number {
  const cells = density * volume(sidesOf({ low, high }));
  const sides = tileShapeOf(shape.length, rule);
  if (!sides) return cells * listBytes(shape.length);
  const tileAt = (x: number, side: number): number => Math.floor((x + marginOf(side)) / side);
  const tiles = volume(
    sides.map((side, axis) => tileAt(high[axis] - 1, side) - tileAt(low[axis], side) + 1),
  );
  return tiles * (1 - Math.exp(-cells / tiles)) * tileLayoutOf(sides, rule).tileBytes;
}

/**
 * Steps unbounded space. The cells lie in a flat store, whose time and memory follow the active cells,
 * and move to a HashLife tree for as long as that is quicker.
 */
export class OpenStepper implements Stepper {
  age = 0;
  private store: Store;
  /** It is kept, out of date, while a tree has the cells. */
  private readonly flat: FlatStore;
  private readonly memory: number;
  /** All of space, or the tube. */
  private readonly inside: Box;
  private readonly range: number;
  private readonly canJump: boolean;
  private pace?: TreePace;
  /** The flat store is not offered more cells than this. */
  private mostCells = 2 ** 26;
  /** No cell lies further from the origin than this. */
  private farthest = MAX_SIDE;

  /** The world's shape gives only the rank. `memory` is the limit, in bytes. */
  constructor(
    readonly world: LifeWorld,
    { memory = DEFAULT_MEMORY, crew }: { readonly memory?: number; readonly crew?: Crew } = {},
  ) {
    const { shape, rule, tube } = world;
    checkOpenRule(rule);
    const d = shape.length;
    const sides = tileShapeOf(d, rule);
    this.flat = sides ? new Tiles(sides, rule, memory, crew) : new ListStore(d, rule, memory);
    this.store = this.flat;
    this.memory = memory;
    this.inside = tube ? insideOf(tube) : everywhere(d);
    this.range = rule.range ?? 1;
    this.canJump = !tube && leafSideOf(rule, d) !== undefined;
  }

  /** The box of the world's shape, in which a start is seeded. */
  get shape(): Shape {
    return this.world.shape;
  }

  get(point: Point): number {
    return this.store.now.get(point);
  }

  set(point: Point, state: number): void {
    let far = this.farthest;
    for (let axis = 0; axis < point.length; axis++) far = Math.max(far, Math.abs(point[axis]));
    if (far > this.reach && (far > MAX_COORDINATE || !this.moveToTree())) {
      throw new InputError(
        `the cell at ${point.join(',')} is more than ${this.canJump ? MAX_COORDINATE : MAX_FLAT} from the origin; move it nearer`,
      );
    }
    this.farthest = far;
    const { tube } = this.world;
    if (!tube) this.store.set(point, state);
    else for (const image of imagesOf(tube, point, this.range)) this.store.set(image, state);
  }

  addRun(start: Point, length: number, bits: BitPlane): void {
    if (this.store.addRun && !this.world.tube) this.store.addRun(start, length, bits);
    else setBits(this, start, length, bits);
  }

  plant(cube: Cube, corner: Point): boolean {
    const grow = (forest: Forest): Tree => treeOfCube(forest, cube, corner);
    if (!canPlant(this.world, cube, corner.length) || !this.moveToTree(grow)) return false;
    this.measure();
    if (this.farthest <= MAX_COORDINATE) return true;
    throw new InputError(
      `the pattern lies more than ${MAX_COORDINATE} from the origin; move it nearer`,
    );
  }

  tree(): { cube: Cube; corner: Point } | undefined {
    const { store } = this;
    if (!(store instanceof TreeStore) || store.now.forest.leafSide < 8) return undefined;
    return { cube: cubeOfTree(store.now), corner: store.now.origin };
  }

  wasAlive(point: Point): boolean {
    return this.store.before.get(point) === 1;
  }

  step(generations = 1, until = Infinity): void {
    const goal = this.age + generations;
    // One step at a time, the cells leave the flat store only if they go too far for it.
    if (generations === 1 && this.stepFlat()) return;
    if (!this.pace && this.store !== this.flat)
      (this.pace = new TreePace()).stake(generations, this.occupied());
    const pace = (this.pace ??= new TreePace());
    while (this.age < goal) {
      const left = goal - this.age;
      const mayLeave = this.store === this.flat && this.canJump;
      if (mayLeave && pace.wantsTree(left, this.occupied()) && !this.moveToTree())
        pace.noteFailure();
      if (this.store instanceof TreeStore) this.jump(this.store, pace, left, until);
      else this.burst(pace, goal);
      if (performance.now() >= until) return;
    }
  }

  clear(): void {
    this.flat.clear();
    this.store = this.flat;
    this.pace = undefined;
    this.farthest = MAX_SIDE;
    this.age = 0;
  }

  population(): number {
    return this.store.now.population - this.ghosts(1).length;
  }

  count(box: Box): bigint | undefined {
    return this.store instanceof TreeStore ? this.store.now.count(box, 1) : undefined;
  }

  /** Cells in any state but dead. */
  occupied(): number {
    return this.store.now.occupied - this.ghosts(this.allPlanes).length;
  }

  /** The box around the cells that are not dead, if there are any. Across a tube, it is the whole side. */
  bounds(): Box | undefined {
    const sides = this.world.tube?.sides ?? [];
    const box = this.store.now.bounds();
    return (
      box && {
        low: box.low.map((x, axis) => (sides[axis] ? 0 : x)),
        high: box.high.map((x, axis) => sides[axis] || x),
      }
    );
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.store.now.forEach(this.inside, visit);
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    this.cellsOf(which).scan(
      overlapOf(box, this.inside),
      which === 'occupied' ? this.allPlanes : 1,
      visit,
    );
  }

  probe(axes: readonly number[]): Probe | undefined {
    if (this.flat instanceof ListStore) return undefined;
    const d = this.shape.length;
    const { isFaces } = neighbourhoodOf(this.world.rule, d);
    return probeOf(axes, neighbourScan(d, axes, isFaces, this.cellsOf));
  }

  private readonly cellsOf = (which: Selection): Blocks =>
    which === 'wasAlive' ? this.store.before : this.store.now;

  private get allPlanes(): number {
    return this.store.now.layout.planes;
  }

  /** The cells outside a tube. */
  private ghosts(planes: number): Point[] {
    const { tube } = this.world;
    return tube ? cellsBeyond(tube, this.store.now, planes) : [];
  }

  private get reach(): number {
    return this.store === this.flat ? MAX_FLAT : MAX_COORDINATE;
  }

  /** How many of so many steps can be taken before a cell might pass the store's reach. */
  private safeSteps(wanted: number): number {
    const { range } = this;
    if (this.farthest + wanted * range <= this.reach) return wanted;
    this.measure();
    const safe = Math.min(wanted, Math.floor((this.reach - this.farthest) / range));
    if (safe > 0 || (this.store === this.flat && this.moveToTree())) return Math.max(1, safe);
    throw new OutOfSpace(`the pattern has gone ${this.reach} cells from the origin`);
  }

  private measure(): void {
    const { low = [], high = [] } = this.bounds() ?? {};
    this.farthest = Math.max(MAX_SIDE, ...low.map((x) => -x), ...high.map((x) => x - 1));
  }

  private stepped(generations: number): void {
    this.age += generations;
    this.farthest += generations * this.range;
  }

  /** Gives false if the cells are in a tree, or have to move to one. */
  private stepFlat(): boolean {
    const { flat, range } = this;
    const { tube } = this.world;
    this.safeSteps(1);
    if (this.store !== flat) return false;
    flat.step();
    if (tube) mendEdges(tube, flat, range);
    this.stepped(1);
    return true;
  }

  private burst(pace: TreePace, goal: number): void {
    const { age } = this;
    const start = performance.now();
    while (this.stepFlat() && this.age < goal && performance.now() < start + BURST_MS);
    pace.noteSteps(this.age - age, performance.now() - start, this.occupied());
  }

  private jump(tree: TreeStore, pace: TreePace, left: number, until: number): void {
    const generations = this.safeSteps(Math.min(left, tree.stride));
    const cells = this.occupied();
    const start = performance.now();
    const allowance = pace.allowance(generations, cells);
    // A tree that the flat store could not take over has all the time that it needs.
    if (allowance <= 0 && this.moveToFlat(pace)) return void this.stepFlat();
    const end = allowance > 0 ? Math.min(until, start + allowance) : until;
    try {
      const taken = tree.jump(generations, end) ? generations : 0;
      this.stepped(taken);
      if (pace.noteJump(taken, performance.now() - start, left - taken, cells))
        tree.stride = Math.min(tree.stride, taken || 1);
    } catch (error) {
      if (!(error instanceof OutOfSpace && this.moveToFlat(pace))) throw error;
      this.stepFlat();
    }
  }

  private moveToTree(
    grow = (forest: Forest): Tree | undefined => treeOfBlocks(forest, this.flat.now),
  ): boolean {
    if (!this.canJump) return false;
    // The flat store keeps its memory, and the tree needs room to copy the nodes that it keeps.
    const room = (this.memory - this.flat.bytes()) / 2;
    const forest = new Forest(this.shape.length, this.world.rule, room);
    const tree = grow(forest);
    if (!tree || forest.load > 1) return false;
    this.store = new TreeStore(forest, tree);
    return true;
  }

  private moveToFlat(pace: TreePace): boolean {
    const { flat, store } = this;
    this.measure();
    if (this.farthest > MAX_FLAT / 2 || this.occupied() > this.mostCells) return false;
    flat.clear();
    try {
      store.now.scan(this.inside, this.allPlanes, (point, state) => flat.set(point, state));
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      this.mostCells = this.occupied() / 2;
      return false;
    }
    pace.noteFailure();
    this.store = flat;
    return true;
  }
}
