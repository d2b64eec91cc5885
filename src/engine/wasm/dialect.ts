/**
 * The dialect in which every kernel is written. A kernel is a TypeScript function that runs once, on
 * values that stand for what the WebAssembly will compute, so it reads as the program that it makes:
 *
 *     const normalise = kernel([Int, Int], (start, end) =>
 *       each(start, end, 16, (at) => {
 *         const point = Floats.load(at);
 *         point.div(point.squared().total().sqrt()).store(at);
 *       }),
 *     );
 *     space.compile({ normalise }).normalise(points, points + 16 * count);
 *
 * A plain number stands for that constant. TypeScript's own `if` and `for` run while the kernel is written,
 * so they choose and unroll; `when`, `loop` and `each` are the kernel's. Only a `variable` changes.
 */
export { compileKernels, type Exports, instantiate, type Kernels, leave } from './assembler.js';
export { breakIf, each, type Kernel, kernel, loop, when } from './control.js';
export { type BitField, Double, Int, Long, variable } from './scalars.js';
export { type Fields, forEachRow, Workspace } from './workspace.js';
export { Bytes, Floats, Ints, LANE_NUMBERS, Longs, Shorts } from './vectors.js';
