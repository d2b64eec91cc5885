/** Blurs a grid of floats of any rank, four at a time. */
import {
  advance,
  assemble,
  assign,
  doWhile,
  type Exports,
  I32,
  i32,
  instantiate,
  PAGE_BYTES,
  V128,
  v128,
} from './assembler.js';
import { f32x4 } from './floats.js';

/** The weights of a value itself, of each of its neighbours, and of each of the next ones out. */
export type Taps = readonly [number, number, number];

/** Close to a Gaussian with a deviation of one stride. */
export const BELL: Taps = [6 / 16, 4 / 16, 1 / 16];

const TAP_BYTES = 48;
let engine: { memory: WebAssembly.Memory; kernels: Exports } | undefined;

/**
 * Blurs along each of the strides in turn, in place. The values are one long line, so the caller
 * leaves margins wide enough that one row does not leak into the next.
 */
export function blur(values: Float32Array, strides: readonly number[], taps: Taps = BELL): void {
  const { memory, kernels } = (engine ??= start());
  const margin = 2 * Math.max(...strides) + 4;
  const span = values.length + margin;
  const first = TAP_BYTES / 4 + margin;
  const lacking = 4 * (first + 2 * span) - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
  const floats = new Float32Array(memory.buffer);
  taps.forEach((tap, i) => floats.fill(tap, 4 * i, 4 * i + 4));
  floats.fill(0, first - margin, first);
  floats.set(values, first);
  let from = first;
  let to = first + span;
  for (const stride of strides) {
    for (const end of [from, to]) floats.fill(0, end + values.length, end + span);
    kernels.pass(4 * (from - 2 * stride), 4 * to, 4 * (to + values.length - 1), 4 * stride);
    [from, to] = [to, from];
  }
  values.set(floats.subarray(from, from + values.length));
}

function start(): NonNullable<typeof engine> {
  const { add, mul } = f32x4;
  const module = assemble({
    pass: {
      params: [I32, I32, I32, I32],
      write([source, target, last, stride], declare) {
        const taps = [V128, V128, V128].map(declare);
        const at = (steps: number): ReturnType<typeof add> =>
          v128.load(i32.add(source, i32.mul(stride, i32.of(steps))), 0);
        const sides = add(mul(taps[1], add(at(1), at(3))), mul(taps[2], add(at(0), at(4))));
        const four = v128.store(target, 0, add(mul(taps[0], at(2)), sides));
        return [
          taps.map((tap, i) => assign(tap, v128.load(i32.of(0), 16 * i))),
          doWhile([four, advance(source, 16), advance(target, 16)], i32.atLeast(last, target)),
        ];
      },
    },
  });
  const memory = new WebAssembly.Memory({ initial: 1 });
  return { memory, kernels: instantiate(module, memory) };
}
