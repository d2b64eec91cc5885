import type { OutFormat } from '../formats.js';

export type MeshFormat = 'glb' | 'stl' | 'vox';

export const isMesh = (format: OutFormat): format is MeshFormat =>
  format === 'glb' || format === 'stl' || format === 'vox';

export const holdsOneFrame = (format: OutFormat): boolean =>
  format === 'png' || format === 'ppm' || isMesh(format);

/** `frames` is the format of those in a folder. */
export const holdsAlpha = (format: OutFormat, frames: 'ppm' | 'png'): boolean =>
  format === 'png' || format === 'webp' || (format === 'folder' && frames === 'png');
