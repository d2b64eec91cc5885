import { Grid, writeBit, type Plane } from '../grid.js';
import type { Rule, Stepper, World } from '../rule.js';
import type { Point } from '../shape.js';
import { PAGE_BYTES } from '../wasm.js';
import { compileKernel } from './kernel.js';
import { bitLength, intervalEnds } from './logic.js';
import { memoryMapOf, type Tuning } from './memory-map.js';
import { Stream, type Machine } from './stream.js';

/** The bit-sliced SIMD stepper that every command uses. */
export class FastStepper implements Stepper {
  readonly grid: Grid;
  readonly machine: Machine;
  readonly stream: Stream;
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
    this.machine = { module: compileKernel(world, map, tuning), memory, map, edges: world.edges };
    this.stream = new Stream(this.machine, 0);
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

  step(): void {
    this.stream.step(this.turn, 0, 1);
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
    return this.stream.kernel.overlap(a.byteOffset, b.byteOffset, a.byteOffset + a.byteLength);
  }

  /**
   * Changes the rule of a stepper made with `tableCap` to another interval rule, with the same
   * states and neighbourhood and no end above that cap.
   */
  retable(rule: Rule): void {
    const { table, cap } = this.machine.map;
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
    return new Int32Array(this.machine.memory.buffer, address, bytes / 4);
  }

  private writeMasks(): void {
    const { masks, trim, sheetBits, sheetBytes, strides, sides } = this.machine.map;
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
