/** The options that say where a run's results go. */
import { derived, fixed, group, repeated } from './option.js';
import { expected, expecting, oneOf, path, whole, number } from './values.js';
import { SAVE } from './world.js';

export const DEFAULT_QUALITY = 65;
export const THREADS = derived(whole(1, 256), 'the cores that pay', 'how many threads to use');

/** `5MB`, `800 kB` or `8MiB`. A bare number under 1,000 has surely lost its unit. */
function bytes(text: string): number {
  const [, count, unit = '', binary] = /^\s*(\d*\.?\d+)\s*(?:([kmg])(i)?)?b?\s*$/i.exec(text) ?? [];
  const size =
    Number(count) * (binary ? 1024 : 1000) ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
  return size >= 1000 ? Math.floor(size) : expected('a size such as 5MB or 800kB');
}

export const OUTPUT = group('Output', {
  out: repeated(path, 'frames', 'a file, a folder for frames, or - for stdout; repeat for several'),
  format: fixed(
    oneOf('ppm', 'png', 'glb', 'stl', 'vox'),
    'ppm',
    'of the frames in a folder: ppm, png, glb, stl or vox',
  ),
  frames: fixed(
    expecting('last or all; the length of a film is steps= or seconds=', oneOf('last', 'all')),
    'last',
    'all makes a GLB an animation',
  ),
  base: fixed(number(0, 1000), '0', 'thickness in cells of a plate under an STL'),
  join: fixed(
    number(0, 0.9),
    '0',
    "width in cells of joins between an STL's cubes that barely touch",
  ),
  fps: derived(
    number(0.01, 1000),
    '6 (Lenia: 25) times tween, up to 50; 30 with seconds',
    'frame rate of a loop',
  ),
  quality: fixed(
    whole(1, 100),
    String(DEFAULT_QUALITY),
    'from 1 to 100: trades bytes for looks in MP4, WebP and lit GIF',
  ),
  budget: derived(bytes, 'none', 'the most that a GIF, MP4 or WebP may take, such as 5MB'),
  save: SAVE,
  threads: THREADS,
});
