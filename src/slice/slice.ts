import { volume, type Shape } from '../engine/shape.js';

/**
 * What there is to draw: a dense array of voxels, the first visible axis fastest. A packed voxel holds a
 * cell's size (bits 0-5), fade (6-11) and colour class (12-15), and is 0 for an empty cell.
 */
export interface Slice {
  readonly shape: Shape;
  readonly voxels: Uint16Array;
}

/** The largest size and fade. */
export const FULL = 63;

/** `fade` and `size` are fractions. */
export function packVoxel(hue: number, fade = 0, size = 1): number {
  const steps = Math.round(size * FULL);
  return steps === 0 ? 0 : (hue << 12) | (Math.round(fade * FULL) << 6) | steps;
}

/** A cell at full size and strength. */
export const solid = (hue: number): number => (hue << 12) | FULL;
export const hueOf = (cell: number): number => cell >> 12;
export const fadeOf = (cell: number): number => ((cell >> 6) & FULL) / FULL;
export const sizeOf = (cell: number): number => (cell & FULL) / FULL;

export function emptySlice(shape: Shape): Slice {
  return { shape, voxels: new Uint16Array(volume(shape)) };
}

/**
 * The picture a fraction `t` of the way from one slice to another: cells grow and shrink. With
 * `stagger`, each cell takes half the time, at a moment of its own, so that the whole dissolves.
 */
export function between(from: Slice, to: Slice, t: number, stagger = false): Slice {
  const voxels = new Uint16Array(from.voxels);
  for (let i = 0; i < voxels.length; i++) {
    if (voxels[i] === to.voxels[i]) continue;
    const delay = ((Math.imul(i + 1, 0x9e3779b1) >>> 0) / 2 ** 32) * 0.5;
    const own = stagger ? Math.min(1, Math.max(0, 2 * (t - delay))) : t;
    const eased = own * own * (3 - 2 * own);
    const [a, b] = [voxels[i] || to.voxels[i], to.voxels[i] || voxels[i]];
    const size = sizeOf(voxels[i]) * (1 - eased) + sizeOf(to.voxels[i]) * eased;
    voxels[i] = packVoxel(
      hueOf(own < 0.5 ? a : b),
      fadeOf(a) * (1 - eased) + fadeOf(b) * eased,
      size,
    );
  }
  return { shape: from.shape, voxels };
}

/** Puts a line above its own past, which moves down a row and dims. */
export function withTrail(line: Slice, past: Slice | undefined, rows: number): Slice {
  const width = line.shape[0];
  const trail = emptySlice([width, rows]);
  trail.voxels.set(line.voxels);
  for (let i = width; past && i < trail.voxels.length; i++) {
    const cell = past.voxels[i - width];
    const fade = 0.3 + (0.58 * Math.floor(i / width)) / rows;
    if (cell) trail.voxels[i] = packVoxel(hueOf(cell), Math.max(fade, fadeOf(cell)), sizeOf(cell));
  }
  return trail;
}
