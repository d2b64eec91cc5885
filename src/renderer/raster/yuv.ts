import { range } from '../../engine/shape.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { each, emit, type Kernel, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  int,
  ints,
  load,
  pick,
  pickBytes,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { Workspace } from '../../engine/wasm/workspace.js';
import type { Image } from './image.js';
import { evenSide } from './surface.js';

/** The weights of red, green and blue in the standard, times 65536. */
const WEIGHTS = { y: [11966, 40254, 4064], u: [-6596, -22188, 28784], v: [28784, -26145, -2639] };

let converter: { space: Workspace; compiled: Exports } | undefined;

/** Planar 4:2:0 video: BT.709, limited range. An odd side repeats its last pixel. */
export function toYuv({ width, height, rgb }: Image, yuv: Uint8Array): Uint8Array {
  const { space, compiled } = (converter ??= start());
  const wide = evenSide(width);
  const area = wide * evenSide(height);
  space.briefly(() => {
    const [upper, lower, ...planes] = range(6).map(() => space.reserve(3 * wide));
    const take = (y: number, row: number): void => {
      const end = 3 * width * (Math.min(y, height - 1) + 1);
      space.bytes.set(rgb.subarray(end - 3 * width, end), row);
      space.bytes.copyWithin(row + 3 * width, row + 3 * width - 3, row + 3 * width);
    };
    const give = (plane: number, length: number, to: number): void =>
      yuv.set(space.bytes.subarray(planes[plane], planes[plane] + length), to);
    for (let y = 0; y < height; y += 2) {
      take(y, upper);
      take(y + 1, lower);
      compiled.convert(wide, upper, lower, ...planes);
      give(0, wide, y * wide);
      give(1, wide, (y + 1) * wide);
      give(2, wide / 2, area + (y * wide) / 4);
      give(3, wide / 2, 1.25 * area + (y * wide) / 4);
    }
  });
  return yuv;
}

function start(): NonNullable<typeof converter> {
  const space = new Workspace();
  return { space, compiled: space.compile({ convert }) };
}

/** Four pixels as pairs of 16 bits: red and green, and blue and green. Green's weight is too large for one. */
type Pairs = readonly Expression[];

function pairsAt(address: Expression, offset: number): Pairs {
  const bytes = vector(load(address, offset));
  return [0, 2].map((first) =>
    vector(
      pickBytes(
        bytes,
        range(4).flatMap((i) => [3 * i + first, -1, 3 * i + 1, -1]),
      ),
    ),
  );
}

function weighed(pairs: Pairs, [red, green, blue]: number[]): Expression {
  const half = green >> 1;
  const weights = [(red & 0xffff) | (half << 16), (blue & 0xffff) | ((green - half) << 16)];
  return ints.add(...pairs.map((pair, i) => ints.dotPairs(pair, weights[i])));
}

/** Turns two rows of pixels into two of luma and one of each chroma, eight columns at a time. */
const convert: Kernel = {
  params: new Array<number>(7).fill(I32),
  write: (width, upper, lower, upperLuma, lowerLuma, u, v) =>
    each(0, width, 8, (x) => {
      const rows = [upper, lower].map((row) =>
        [0, 12].map((offset) => pairsAt(int.add(row, int.mul(x, 3)), offset)),
      );
      [upperLuma, lowerLuma].forEach((luma, row) => {
        const [left, right] = rows[row].map((pairs) =>
          vector(ints.shiftRight(ints.add(weighed(pairs, WEIGHTS.y), 16.5 * 2 ** 16), 16)),
        );
        emit(store(int.add(luma, x), 0, ints.toBytes(left, right, left, right)));
      });
      const squares = range(2).map((pair): Local => {
        const [left, right] = range(2).map((side) =>
          vector(ints.add(rows[0][side][pair], rows[1][side][pair])),
        );
        return vector(ints.add(pick(left, right, [0, 2, 4, 6]), pick(left, right, [1, 3, 5, 7])));
      });
      for (const [plane, weights] of [
        [u, WEIGHTS.u],
        [v, WEIGHTS.v],
      ] as const) {
        const chroma = vector(
          ints.shiftRight(ints.add(weighed(squares, weights), 128.5 * 2 ** 18), 18),
        );
        emit(
          storeLane(
            int.add(plane, int.shiftRight(x, 1)),
            0,
            ints.toBytes(chroma, chroma, chroma, chroma),
          ),
        );
      }
    }),
};
