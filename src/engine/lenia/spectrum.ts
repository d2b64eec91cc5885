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
  // Each offset but 0 stands for its mirror image too.
  const waves = sizes.map((size, axis) =>
    range(Math.floor(size / 2) + 1).map((k) =>
      Float64Array.from(
        offsets[axis],
        (x) => Math.min(x + 1, 2) * Math.cos((2 * Math.PI * k * x) / size),
      ),
    ),
  );
  const sums = sizes.map(() => new Float64Array(weights.length));
  const scale = 1 / volume(sizes);
  const write = (axis: number, left: Float64Array, first: number): void => {
    const size = sizes[axis];
    const pitch = pitches[axis];
    for (let k = 0; 2 * k <= size; k++) {
      const row = first + k * pitch;
      const mirror = k === 0 ? row : first + (size - k) * pitch;
      const wave = waves[axis][k];
      if (axis === 0) {
        spectrum[row] = spectrum[mirror] = scale * sumAlong(wave, left, 0);
        continue;
      }
      for (const squared of distances[axis]) sums[axis][squared] = sumAlong(wave, left, squared);
      write(axis - 1, sums[axis], row);
      if (axis < sizes.length - 1) spectrum.copyWithin(mirror, row, row + pitch);
    }
  };
  spectrum.fill(0);
  write(sizes.length - 1, weights, 0);
}

/** Sums the weights along a line that lies at this squared distance, each times the wave. */
function sumAlong(wave: Float64Array, weights: Float64Array, squared: number): number {
  let sum = 0;
  for (let x = 0; x < wave.length && squared + x * x < weights.length; x++)
    sum += wave[x] * weights[squared + x * x];
  return sum;
}
