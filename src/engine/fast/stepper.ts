import { PAGE_BYTES } from '../../wasm/assembler.js';
import { Grid, bitAt, writeBit, type Plane } from '../grid.js';
import type { Rule, World } from '../rule.js';
import { clip, dot, type Box, type Point } from '../shape.js';
import type { Selection, Stepper } from '../stepper.js';
import { compileKernel } from './kernel.js';
import { bitLength, intervalEnds } from './logic.js';
import { memoryMapOf, type Tuning } from './memory-map.js';
import { PassScheduler, type CompiledKernel } from './scheduler.js';

/** The bit-sliced SIMD stepper that every command uses. */
export class FastStepper implements Stepper {
  readonly grid: Grid;
  readonly compiled: CompiledKernel;
  readonly scheduler: PassScheduler;
  /** Which of the two planes holds the live cells. */
  turn = 0;

  constructor(
    public world: World,
    tuning: Tuning = {},
  ) {
    const map = memoryMapOf(world, tuning);
    const pages = Math.ceil(map.bytes / PAGE_BYTES);
    const shared = map.arenas.length > 1;
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
    this.compiled = { module: compileKernel(world, map, tuning), memory, map, edges: world.edges };
    this.scheduler = new PassScheduler(this.compiled, 0);
    const [alive, previous, ...decay] = map.planes.map((at) => this.view(at, map.planeBytes));
    this.grid = new Grid(world.shape, alive, previous, decay);
    this.writeMasks();
    if (tuning.tableCap !== undefined) this.retable(world.rule);
  }

  get(point: Point): number {
    return this.grid.get(point);
  }

  set(point: Point, state: number): void {
    this.grid.set(point, state);
  }

  wasAlive(point: Point): boolean {
    return bitAt(this.grid.previous, dot(point, this.grid.strides)) === 1;
  }

  clear(): void {
    this.grid.clear();
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.grid.forEach(visit);
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const { grid } = this;
    const planes =
      which === 'occupied' ? grid.planes() : [which === 'alive' ? grid.alive : grid.previous];
    grid.scan(clip(box, grid.shape), planes, visit);
  }

  step(): void {
    this.scheduler.step(this.turn, 0, 1);
    this.flip();
  }

  /** Makes the plane that was just written the present one. */
  flip(): void {
    const { grid } = this;
    const written = grid.previous;
    grid.previous = grid.alive;
    grid.alive = written;
    this.turn ^= 1;
  }

  population(): number {
    return this.overlap(this.grid.alive, this.grid.alive);
  }

  /** Cells that are alive now and were a generation ago. */
  survivors(): number {
    return this.overlap(this.grid.alive, this.grid.previous);
  }

  /** Counts the bits set in both of two equally long parts of this grid's planes. */
  overlap(a: Plane, b: Plane): number {
    return this.scheduler.kernel.overlap(a.byteOffset, b.byteOffset, a.byteOffset + a.byteLength);
  }

  /**
   * Changes the rule of a stepper made with `tableCap` to another interval rule, with the same
   * states and neighbourhood and no end above that cap.
   */
  retable(rule: Rule): void {
    const { table, cap } = this.compiled.map;
    const [dead, live] = intervalEnds(rule) as number[][];
    // For each bit of each end: a vector of its value for a dead cell, then of how a live one's differs.
    const words = this.view(table, 64 * bitLength(cap));
    for (let i = 0; i < words.length; i++) {
      const end = (i >> 3) & 1;
      words[i] = -(((i & 4 ? dead[end] ^ live[end] : dead[end]) >> (i >> 4)) & 1);
    }
    this.world = { ...this.world, rule };
  }

  private view(address: number, bytes: number): Plane {
    return new Int32Array(this.compiled.memory.buffer, address, bytes / 4);
  }

  private writeMasks(): void {
    const { masks, trim, sheetBits, sheetBytes, strides, sides } = this.compiled.map;
    masks.forEach((address, axis) => {
      const mask = this.view(address, 2 * sheetBytes);
      const span = strides[axis] * sides[axis];
      for (let start = 0; start < sheetBits; start += span) {
        for (let i = 0; i < strides[axis]; i++) {
          writeBit(mask, start + i, 1);
          writeBit(mask, sheetBytes * 8 + start + span - 1 - i, 1);
        }
      }
    });
    const real = this.view(trim, 16);
    for (let bit = 0; bit < sheetBits % 128; bit++) writeBit(real, bit, 1);
  }
}
