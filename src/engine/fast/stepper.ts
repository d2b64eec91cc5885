import { Grid, writeBit, type Plane } from '../grid.js';
import type { Rule, Stepper, World } from '../rule.js';
import type { Point } from '../shape.js';
import { PAGE_BYTES } from '../wasm.js';
import { compileKernel } from './kernel.js';
import { lives } from './logic.js';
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
    [this.grid.alive, this.grid.previous] = [this.grid.previous, this.grid.alive];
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
   * Changes the rule of a stepper made with `tableCap`. The new rule must have the same states and
   * neighbourhood, and tell apart no totals above that cap.
   */
  retable(rule: Rule): void {
    const { table, cap } = this.machine.map;
    const entries = this.view(table, 32 * (cap + 1));
    for (let total = 0; total <= cap; total++) {
      const born = lives(rule, 0, total);
      entries.fill(born ? -1 : 0, 8 * total, 8 * total + 4);
      entries.fill(born !== lives(rule, 1, total) ? -1 : 0, 8 * total + 4, 8 * total + 8);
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
