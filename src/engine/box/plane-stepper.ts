/** Steps a soup in the plane, in time that follows its active cells and not the box around its ash. */
import { instantiate, memoryOf, type Exports } from '../wasm/assembler.js';
import { bitAt } from '../grid.js';
import type { LifeRule } from '../rule.js';
import { TILE, VECTOR } from './kernel.js';
import { AT, COLUMN, compilePlaneKernel, SIDES, USED_MARK } from './plane-kernel.js';
import type { Soup } from './stepper.js';

/** The plane is full once a tile this near its edge has been used. */
const MARGIN = 8;
/** In so many generations a pattern cannot cross that margin. */
const LOOK_EVERY = 32;

/** It takes the rules that `BoxStepper` does. */
export class PlaneStepper {
  private readonly memory = memoryOf(AT.end);
  private readonly bytes = new Uint8Array(this.memory.buffer);
  private readonly rows = new Uint16Array(this.memory.buffer);
  private readonly words = new Int32Array(this.memory.buffer);
  /** The step from an even generation, and from an odd one. */
  private from0: Exports[string] = () => 0;
  private from1 = this.from0;
  private generation = 0;
  /** The population of generation 1, which `sow` makes at once. */
  private first = 0;
  /** The bytes of the used list that are known to be clear of the edge. */
  private checked = 0;

  use(rule: LifeRule): void {
    const kernel = instantiate(compilePlaneKernel(rule), this.memory);
    this.from0 = kernel.from0;
    this.from1 = kernel.from1;
  }

  /** Replaces the cells with a soup's, and gives their number, or -1 if it does not fit. */
  seed({ sides, sources, noise }: Soup): number {
    const { bytes, rows, words } = this;
    const [across, down] = sides.map((side, axis) => Math.ceil(side / TILE[axis]));
    if (Math.max(across, down) > SIDES[0] / 4) return -1;
    this.clear();
    const corner = (SIDES[0] >> 1) * COLUMN + (SIDES[1] >> 1) * VECTOR;
    let population = 0;
    for (let y = 0, i = 0; y < sides[1]; y++) {
      for (let x = 0; x < sides[0]; x++) {
        const bit = bitAt(noise, sources[i++]);
        rows[((AT.cells[0] + corner + (x >> 4) * COLUMN) >> 1) + y] |= bit << (x & 15);
        population += bit;
      }
    }
    let queued = 0;
    for (let x = -1; x <= across; x++) {
      for (let y = -1; y <= down; y++) {
        const tile = corner + x * COLUMN + y * VECTOR;
        words[AT.queues[0] / 4 + queued++] = tile;
        bytes[AT.marks + tile] = 1;
      }
    }
    words[AT.queued[0] / 4] = 4 * queued;
    words[AT.populations[0] / 4] = population;
    // The first step puts every queued tile in the used list, and only those are cleared.
    this.generation = 0;
    this.first = this.from0(-1);
    return population;
  }

  /** Gives the new population, or -1 if the pattern has reached the edge. */
  step(): number {
    if (this.generation % LOOK_EVERY === 0 && this.isFull()) return -1;
    if (this.generation++ === 0) return this.first;
    return this.generation & 1 ? this.from0(0) : this.from1(0);
  }

  private isFull(): boolean {
    const { words } = this;
    for (; this.checked < words[AT.used >> 2]; this.checked += 4) {
      const tile = words[(AT.usedList + this.checked) >> 2];
      const x = (tile / COLUMN) | 0;
      const y = (tile - x * COLUMN) / VECTOR;
      if (Math.min(x, y, SIDES[0] - x, SIDES[1] - y) <= MARGIN) return true;
    }
    return false;
  }

  /** Each cell's x, y and state, in no order and from no particular origin. */
  cells(): number[] {
    const { rows, words } = this;
    const plane = AT.cells[this.generation & 1];
    const cells: number[] = [];
    for (let i = 0; i < words[AT.used >> 2]; i += 4) {
      const tile = words[(AT.usedList + i) >> 2];
      const x = (tile / COLUMN) | 0;
      const top = (tile - x * COLUMN) >> 1;
      for (let y = 0; y < TILE[1]; y++)
        for (let row = rows[((plane + tile) >> 1) + y]; row !== 0; row &= row - 1)
          cells.push(TILE[0] * x + 31 - Math.clz32(row & -row), top + y, 1);
    }
    return cells;
  }

  private clear(): void {
    const { bytes, words } = this;
    for (let i = 0; i < words[AT.used >> 2]; i += 4) {
      const tile = words[(AT.usedList + i) >> 2];
      bytes[AT.marks + tile + USED_MARK] = 0;
      for (let word = 0; word < VECTOR / 4; word++) {
        words[((AT.cells[0] + tile) >> 2) + word] = 0;
        words[((AT.cells[1] + tile) >> 2) + word] = 0;
      }
    }
    for (let parity = 0; parity < 2; parity++)
      for (let i = 0; i < words[AT.queued[parity] >> 2]; i += 4)
        bytes[AT.marks + words[(AT.queues[parity] + i) >> 2] + parity] = 0;
    words.fill(0, 0, AT.used / 4 + 1);
    this.checked = 0;
  }
}
