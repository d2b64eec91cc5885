import { range } from '../../engine/shape.js';
import {
  Bytes,
  each,
  type Exports,
  Int,
  Ints,
  kernel,
  Shorts,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { evenSide, type Image } from './image.js';

/** The weights of red, green and blue in the standard, times 65536. */
const WEIGHTS = { y: [11966, 40254, 4064], u: [-6596, -22188, 28784], v: [28784, -26145, -2639] };

let converter: { space: Workspace; compiled: Exports } | undefined;

/** Planar 4:2:0 video: BT.709, limited range. An odd side repeats its last pixel. */
export function toYuv({ width, height, rgb }: Image, yuv: Uint8Array): Uint8Array {
  const { space, compiled } = (converter ??= converterIn(new Workspace()));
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

function converterIn(space: Workspace): NonNullable<typeof converter> {
  /** Turns two rows of pixels into two of luma and one of each chroma, eight columns at a time. */
  const convert = kernel([Int, Int, Int, Int, Int, Int, Int], (width, upper, lower, ...planes) =>
    each(0, width, 8, (x) => {
      const rows = [upper, lower].map((row) => [0, 12].map((at) => pairsAt(row.add(x.mul(3)), at)));
      rows.forEach((halves, row) => {
        const [left, right] = halves.map((pairs) =>
          weighed(pairs, WEIGHTS.y)
            .add(16.5 * 2 ** 16)
            .shr(16),
        );
        Bytes.pack(left, right, left, right).store(planes[row].add(x));
      });
      const squares = range(2).map((pair) => {
        const [left, right] = range(2).map((side) => rows[0][side][pair].add(rows[1][side][pair]));
        return left.swizzle('xzXZ', right).add(left.swizzle('ywYW', right));
      });
      [WEIGHTS.u, WEIGHTS.v].forEach((weights, i) => {
        const chroma = weighed(squares, weights)
          .add(128.5 * 2 ** 18)
          .shr(18);
        Bytes.pack(chroma, chroma, chroma, chroma).storeLow(4, planes[2 + i].add(x.shr(1)));
      });
    }),
  );
  return { space, compiled: space.compile({ convert }) };
}

/** Four pixels as pairs of 16 bits: red and green, and blue and green. Green's weight is too large for one. */
function pairsAt(address: Int, offset: number): Ints[] {
  const bytes = Ints.load(address, offset);
  return [0, 2].map((first) =>
    bytes.pickBytes(range(4).flatMap((i) => [3 * i + first, -1, 3 * i + 1, -1])),
  );
}

function weighed([reds, blues]: Ints[], [red, green, blue]: number[]): Ints {
  const dotted = (pairs: Ints, first: number, second: number): Ints =>
    pairs.as(Shorts).dotPairs(Ints.of((first & 0xffff) | (second << 16)).as(Shorts));
  return dotted(reds, red, green >> 1).add(dotted(blues, blue, green - (green >> 1)));
}
