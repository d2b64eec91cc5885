/** Blurs a grid of floats of any rank, four at a time. */
import { each, type Exports, Floats, Int, kernel, Workspace } from './dialect.js';

/** The weights of a value itself, of each of its neighbours, and of each of the next ones out. */
export type Taps = readonly [number, number, number];

/** Close to a Gaussian with a deviation of one stride. */
const BELL: Taps = [6 / 16, 4 / 16, 1 / 16];

let tools: { space: Workspace; compiled: Exports } | undefined;

/**
 * Blurs along each of the strides in turn, in place. The values are one long line, so the caller
 * leaves margins wide enough that one row does not leak into the next.
 */
export function blur(values: Float32Array, strides: readonly number[], taps: Taps = BELL): void {
  const { space, compiled } = (tools ??= start());
  const margin = 8 * Math.max(...strides) + 16;
  const bytes = values.byteLength;
  space.briefly(() => {
    const weights = space.copy(Float32Array.from(taps));
    const lines = [0, 1].map(() => space.reserve(bytes + 2 * margin) + margin);
    space.floats.set(values, lines[0] / 4);
    for (const stride of strides) {
      const [from, to] = lines;
      space.bytes.fill(0, from - margin, from).fill(0, from + bytes, from + bytes + margin);
      compiled[taps[2] ? 'wide' : 'narrow'](from, to, bytes, 4 * stride, weights);
      lines.reverse();
    }
    values.set(space.floats.subarray(lines[0] / 4, (lines[0] + bytes) / 4));
  });
}

function start(): NonNullable<typeof tools> {
  const [narrow, wide] = [[1], [1, 2]].map((reaches) =>
    kernel([Int, Int, Int, Int, Int], (from, to, bytes, stride, weights) => {
      const taps = Floats.load(weights).lanes;
      each(from, from.add(bytes), 16, (at) => {
        const pairs = reaches.map((i) =>
          Floats.load(at.sub(stride.mul(i))).add(Floats.load(at.add(stride.mul(i)))),
        );
        Floats.dot([Floats.load(at), ...pairs], taps).store(to);
        to.advance(16);
      });
    }),
  );
  const space = new Workspace();
  return { space, compiled: space.compile({ narrow, wide }) };
}
