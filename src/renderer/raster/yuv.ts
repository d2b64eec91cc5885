/** Planar 4:2:0 video of limited range: a plane of luma, and two of chroma with a sample to each four pixels. */
import { range } from '../../engine/shape.js';
import {
  Bytes,
  each,
  type Exports,
  forEachRow,
  Int,
  Ints,
  kernel,
  type Kernel,
  Shorts,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { evenSide, type Image } from './image.js';

/** The weights of red, green and blue in each plane, times 65536. */
const STANDARDS = {
  bt709: { y: [11966, 40254, 4064], u: [-6596, -22188, 28784], v: [28784, -26145, -2639] },
  bt601: { y: [16829, 33039, 6416], u: [-9714, -19070, 28784], v: [28784, -24103, -4681] },
};

let workspace: Workspace | undefined;
const compiled: Record<string, Exports> = {};

/** An odd side repeats its last pixel. The bytes are good until the next call. */
export function yuvOf(image: Image, standard: keyof typeof STANDARDS = 'bt709'): Uint8Array {
  const space = (workspace ??= new Workspace());
  const { y, u, v } = STANDARDS[standard];
  const planes = (compiled[standard] ??= space.compile({ y: luma(y), u: chroma(u), v: chroma(v) }));
  const [width, height] = [image.width, image.height].map(evenSide);
  const area = width * height;
  return space.briefly(() => {
    const [pixels, yuv] = [3 * area, 1.5 * area].map((bytes) => space.reserve(bytes));
    forEachRow(height, (row) => {
      const from = 3 * image.width * Math.min(row, image.height - 1);
      const end = pixels + 3 * (width * row + image.width);
      space.bytes.set(image.rgb.subarray(from, from + 3 * image.width), end - 3 * image.width);
      space.bytes.copyWithin(end, end - 3, end);
    });
    // A kernel may write past the end of its row, so they go in order.
    planes.y(pixels, 3 * area, yuv);
    for (const [i, plane] of [planes.u, planes.v].entries())
      forEachRow(height / 2, (row) =>
        plane(
          pixels + 6 * width * row,
          3 * width,
          yuv + area + (width * (i * height + 2 * row)) / 4,
        ),
      );
    return space.bytes.subarray(yuv, yuv + 1.5 * area);
  });
}

const luma = (weights: number[]): Kernel<[Int, Int, Int]> =>
  kernel([Int, Int, Int], (row, bytes, target) =>
    each(row, row.add(bytes), 12, (at) =>
      put(
        weighed(at, weights)
          .add(16.5 * 2 ** 16)
          .shr(16),
        target,
      ),
    ),
  );

const chroma = (weights: number[]): Kernel<[Int, Int, Int]> =>
  kernel([Int, Int, Int], (row, bytes, target) =>
    each(row, row.add(bytes), 24, (at) => {
      const [left, right] = [at, at.add(12)].map((upper) =>
        weighed(upper, weights).add(weighed(upper.add(bytes), weights)),
      );
      const squares = left.swizzle('xzXZ', right).add(left.swizzle('ywYW', right), 128.5 * 2 ** 18);
      put(squares.shr(18), target);
    }),
  );

function put(samples: Ints, target: Int): void {
  Bytes.pack(samples, samples, samples, samples).storeLow(4, target);
  target.advance(4);
}

/** Four pixels. Green's weight is too large for 16 bits, so half of it goes with red and half with blue. */
function weighed(address: Int, [red, green, blue]: number[]): Ints {
  const withGreen = (channel: number, weight: number, greenWeight: number): Ints =>
    Shorts.load(address)
      .pickBytes(range(4).flatMap((i) => [3 * i + channel, -1, 3 * i + 1, -1]))
      .dotPairs(Ints.of((weight & 0xffff) | (greenWeight << 16)).as(Shorts));
  return withGreen(0, red, green >> 1).add(withGreen(2, blue, green - (green >> 1)));
}
