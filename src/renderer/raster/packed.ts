import type { BitField } from '../../engine/wasm/dialect.js';

/** The bits of a packed voxel, as `VoxelSlice` describes them. */
export const VOXEL = {
  size: [0, 6],
  fade: [6, 6],
  hue: [12, 8],
  otherHue: [20, 8],
  mix: [28, 4],
} satisfies Record<string, BitField>;
