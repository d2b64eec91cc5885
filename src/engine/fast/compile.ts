/** Chooses between a grid's two kernels: bit planes for range 1, and running sums for any wider rule. */
import { keptModule, memoryOf } from '../wasm/assembler.js';
import { writeBit } from '../grid.js';
import type { LifeWorld } from '../rule.js';
import { wideKernel } from '../wide/kernel.js';
import { type WideMap, wideMapOf } from '../wide/memory-map.js';
import { type WideKernel, WideScheduler } from '../wide/scheduler.js';
import { compileKernel } from './kernel.js';
import { type MemoryMap, memoryMapOf, type GridTuning } from './memory-map.js';
import { PassScheduler, type SlicedKernel } from './scheduler.js';

export type CompiledKernel = SlicedKernel | WideKernel;
export type Scheduler = PassScheduler | WideScheduler;

export function mapOf(world: LifeWorld, tuning: GridTuning = {}): MemoryMap | WideMap {
  return world.rule.range ? wideMapOf(world, tuning.threads) : memoryMapOf(world, tuning);
}

export function compile(world: LifeWorld, tuning: GridTuning): CompiledKernel {
  const map = mapOf(world, tuning);
  const shared = map.arenas.length > 1;
  const memory = memoryOf(map.bytes, shared);
  if ('laneBytes' in map) return { module: wideKernel(map.laneBytes, shared), memory, map, world };
  writeMasks(map, memory);
  const { shape, edges, rule } = world;
  // A kernel that reads its rule from a table serves every grid of its shape.
  const known = tuning.tableCap === undefined ? rule : [rule.states, rule.neighbourhood];
  const key = ['grid', shape, edges, known, tuning];
  return { module: keptModule(key, () => compileKernel(world, map, tuning)), memory, map };
}

export function schedulerFor(compiled: CompiledKernel, thread: number): Scheduler {
  return 'world' in compiled
    ? new WideScheduler(compiled, thread)
    : new PassScheduler(compiled, thread);
}

function writeMasks(map: MemoryMap, { buffer }: WebAssembly.Memory): void {
  const { masks, trim, sheetBits, sheetBytes, strides, sides } = map;
  masks.forEach((address, axis) => {
    const mask = new Int32Array(buffer, address, sheetBytes / 2);
    const span = strides[axis] * sides[axis];
    for (let start = 0; start < sheetBits; start += span) {
      for (let i = 0; i < strides[axis]; i++) {
        writeBit(mask, start + i, 1);
        writeBit(mask, sheetBytes * 8 + start + span - 1 - i, 1);
      }
    }
  });
  const real = new Int32Array(buffer, trim, 4);
  for (let bit = 0; bit < sheetBits % 128; bit++) writeBit(real, bit, 1);
}
