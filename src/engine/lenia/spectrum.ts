import { range, type Shape, volume } from '../shape.js';
import { pitchesOf } from './plan.js';

/**
 * Writes what convolving with a kernel does to each number of a transformed box, laid out as the
 * buffers are. `weights` go by squared distance, and `d` axes count in that distance.
 *
 * The kernel is its own mirror image, so this is a sum of cosines along each axis in turn. What is
 * left to sum depends only on the squared distance along the other axes, so no grid of weights is made.
 */
export function writeSpectrum(
  spectrum: Float32Array,
  weights: Float64Array,
  sizes: Shape,
  d: number,
): void {
  const pitches = pitchesOf(sizes).map((bytes, axis) => (axis === 0 ? 1 : bytes / 4));
  const offsets = sizes.map((_, axis) => range(axis < d ? Math.sqrt(weights.length) : 1));
  // These are the squared distances that occur within the axes below each one.
  const distances = [[0]];
  for (const along of offsets.slice(0, -1)) {
    const all = new Set<number>();
    for (const squared of distances.at(-1)!)
      for (const x of along) if (squared + x * x < weights.length) all.add(squared + x * x);
    distances.push([...all]);
  }
  const cosines = sizes.map((size) =>
    Float64Array.from(range(size), (i) => Math.cos((2 * Math.PI * i) / size)),
  );
  const sums = sizes.map(() => new Float64Array(weights.length));
  const scale = 1 / volume(sizes);
  const write = (axis: number, left: Float64Array, first: number): void => {
    const size = sizes[axis];
    const pitch = pitches[axis];
    const cosine = cosines[axis];
    const next = sums[axis];
    const reach = offsets[axis].length;
    for (let k = 0; 2 * k <= size; k++) {
      for (const squared of distances[axis]) {
        let sum = left[squared];
        for (let x = 1, angle = k; x < reach && squared + x * x < left.length; x++, angle += k) {
          if (angle >= size) angle -= size;
          sum += 2 * cosine[angle] * left[squared + x * x];
        }
        next[squared] = sum;
      }
      const row = first + k * pitch;
      const mirror = first + ((size - k) % size) * pitch;
      if (axis === 0) spectrum[row] = spectrum[mirror] = scale * next[0];
      else write(axis - 1, next, row);
      if (axis > 0 && axis < sizes.length - 1) spectrum.copyWithin(mirror, row, row + pitch);
    }
  };
  spectrum.fill(0);
  write(sizes.length - 1, weights, 0);
}
