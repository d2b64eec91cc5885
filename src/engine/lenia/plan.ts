/**
 * Where everything lies for the step of one box. Each axis has a buffer whose rows are that axis's
 * layers, already transformed along every lower axis. Only layers that hold cells come in, and only
 * those that are wanted go out, so a lone creature costs far less than the box around its reach.
 */
import { filled, modulo, range, roundUp, type Shape, volume } from '../shape.js';
import { BATCH_BYTES, PARK_BYTES, type Pass, passesOf, writePrograms } from './hartley.js';
import type { LeniaKernel, LeniaRule } from './rule.js';

/** What a step is to do along one axis. */
export interface Extent {
  /** The length of the transform. */
  readonly size: number;
  /** The layers that it reads, and those that it makes. */
  readonly sources: number;
  readonly targets: number;
  /** The place of the first target, counting from the first source. */
  readonly shift: number;
  /** On a torus that is padded, the layers that are repeated at each end. */
  readonly overlap?: number;
}

export interface Axis extends Extent {
  /** The address of its first kernel's buffer, and the bytes from there to the next kernel's. */
  readonly buffer: number;
  readonly apart: number;
  /** The bytes of a row of the buffer. A row of zeros comes before the first, and a spare row after the last. */
  readonly pitch: number;
  /** The bytes from a layer of cells to the next. */
  readonly sourceStride: number;
  readonly targetStride: number;
  readonly forward: readonly Pass[];
  readonly backward: readonly Pass[];
}

/** It is plain data, so that other threads can read it. */
export interface Plan {
  readonly axes: readonly Axis[];
  readonly growths: readonly LeniaKernel['growth'][];
  /** The addresses of each kernel's spectrum, of the source cells and of the target cells. */
  readonly spectra: readonly number[];
  readonly source: number;
  readonly target: number;
  /** Scratch, for the passes of a line and for two sets of rows. */
  readonly batch: number;
  readonly park: number;
  readonly scratch: readonly number[];
  /** Each thread has its own scratch and buffers, so far apart. Only the last axis's buffers are shared. */
  readonly threadBytes: number;
  readonly end: number;
}

/** Lines along x are turned on their side so many at a time. Their axis's buffer holds one such *strip*. */
export const STRIP = BATCH_BYTES / 4;

/** Cells are stored x fastest, with the first two sides rounded up to whole blocks of 4 by 4. */
export function storedShape(sides: Shape): Shape {
  return [sides[0], sides[1] ?? 1, ...sides.slice(2)].map((side, axis) =>
    axis < 2 ? roundUp(side, 4) : side,
  );
}

/** The bytes of a row, for each axis but x. Rows at a multiple of 512 would crowd into a few sets of the cache. */
export function pitchesOf(sizes: Shape): number[] {
  const pitches = [0];
  sizes.slice(0, -1).forEach((size, axis) => {
    const bytes = axis === 0 ? 4 * roundUp(size, 4) : size * pitches[axis];
    pitches.push(bytes % 512 === 0 ? bytes + 64 : bytes);
  });
  return pitches;
}

export function spectrumBytes(sizes: Shape): number {
  return pitchesOf(sizes).at(-1)! * (Math.floor(sizes.at(-1)! / 2) + 1);
}

/** Lays a step out from the address `start`. It touches no memory. */
export function planOf(
  extents: readonly Extent[],
  { kernels }: LeniaRule,
  threads: number,
  spectra: number,
  start: number,
): Plan {
  let end = start;
  const reserve = (bytes: number): number => {
    const address = roundUp(end, 64);
    end = address + bytes;
    return address;
  };
  const sizes = extents.map(({ size }) => size);
  const layers = extents.map(({ sources, targets }) => roundUp(Math.max(sources, targets), 4));
  const pitches = pitchesOf(sizes).with(0, 4 * Math.min(STRIP, layers[1]));
  const bufferOf = (axis: number): Pick<Axis, 'buffer' | 'apart' | 'pitch'> => {
    const pitch = pitches[axis];
    const apart = roundUp(pitches[axis] * (layers[axis] + 2), 64);
    return { buffer: reserve(apart * kernels.length) + pitch, apart, pitch };
  };
  const sources = storedShape(extents.map((extent) => extent.sources));
  const targets = storedShape(extents.map((extent) => extent.targets));
  const [source, target] = [sources, targets].map((shape) => reserve(4 * volume(shape)));
  const passes = sizes.map((size, axis) => ({
    sourceStride: 4 * volume(sources.slice(0, axis)),
    targetStride: 4 * volume(targets.slice(0, axis)),
    forward: passesOf(size, reserve),
    backward: passesOf(size, reserve),
  }));
  const shared = bufferOf(sizes.length - 1);
  const batch = reserve(BATCH_BYTES * Math.max(...sizes));
  const park = reserve(PARK_BYTES);
  const rowBytes = Math.max(pitches[0] * roundUp(sizes[0], 4), BATCH_BYTES * sizes.at(-1)!);
  const scratch = filled(2, rowBytes).map(reserve);
  const buffers = [...range(sizes.length - 1).map(bufferOf), shared];
  const threadBytes = reserve(0) - batch;
  return {
    axes: extents.map((extent, axis) => ({ ...extent, ...buffers[axis], ...passes[axis] })),
    growths: kernels.map(({ growth }) => growth),
    spectra: kernels.map((_, k) => spectra + k * spectrumBytes(sizes)),
    source,
    target,
    batch,
    park,
    scratch,
    threadBytes,
    end: batch + threads * threadBytes,
  };
}

/** Writes a plan's programs and its rows of zeros. */
export function writePlan(memory: WebAssembly.Memory, plan: Plan, threads: number): void {
  const bytes = new Uint8Array(memory.buffer);
  plan.axes.forEach((each, axis) => {
    const { size, sources, targets, shift, overlap = 0, buffer, pitch } = each;
    const isLast = axis === plan.axes.length - 1;
    const spectral = range(size).map((k) => k * (isLast ? BATCH_BYTES : pitch));
    const inputs = range(size).map((place) => {
      const layer = place < size - overlap ? place : place - size;
      return layer < sources + overlap ? modulo(layer, sources) * pitch : -pitch;
    });
    const outputs = range(size).map(
      (place) => Math.min(targets, modulo(place - shift, size)) * pitch,
    );
    writePrograms(memory, each.forward, inputs, spectral);
    writePrograms(memory, each.backward, spectral, outputs);
    for (const thread of range(isLast ? 1 : threads)) {
      const first = buffer + thread * plan.threadBytes;
      bytes.fill(0, first - pitch, first);
    }
  });
}
