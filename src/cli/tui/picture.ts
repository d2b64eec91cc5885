/** A run's picture, fitted to a terminal. */
import { volume } from '../../engine/shape.js';
import { rendererFor } from '../../pipeline/output.js';
import type { Image } from '../../renderer/raster/image.js';
import { INK, inksOn } from '../../renderer/raster/inks.js';
import { type Frame, originOf } from '../../renderer/frame.js';
import { isLit, isSolid, type Look } from '../../renderer/look.js';
import { huesOf } from '../../renderer/hues.js';
import { cubesIn, tileName } from '../../renderer/layout.js';
import { FULL, hueOf, solid } from '../../slicer/slice.js';
import type { Screen } from './screen.js';

/** A voxel is often smaller than a terminal's pixel, so cubes are drawn larger and averaged down. */
const COARSE = 4;
/** The voxels that a crowded projection keeps, as a share of those on one face of its cube. */
const COVER = 0.4;

/** `rows` are the terminal's, each two pixels high. */
export function fitTerminal(look: Look, columns: number, rows: number): Look {
  const coarse = isSolid(look) ? COARSE : 1;
  return {
    ...look,
    width: coarse * columns,
    height: coarse * 2 * rows,
    coarse,
    smoothing: 1,
    transparent: false,
    label: undefined,
  };
}

/**
 * Voxels that are smaller than a pixel would blur a crowded projection into one block, so it keeps
 * only as many of its fullest places as can be seen between, at full size.
 */
function withClearProjection(frame: Frame): Frame {
  const slices = frame.slices.map((slice, i) => {
    if (frame.look.shows[i] !== 'projection' || slice.kind !== 'voxels' || slice.shape.length < 3)
      return slice;
    const room = COVER * volume(slice.shape.slice(0, 3)) ** (2 / 3) * (slice.shape[3] ?? 1);
    const counts = new Uint32Array(FULL + 1);
    for (const voxel of slice.voxels) counts[voxel & FULL]++;
    if (slice.voxels.length - counts[0] < 4 * room) return slice;
    let least = counts.findLastIndex(Boolean);
    for (let kept = counts[least]; (kept += counts[least - 1]) <= room;) least--;
    const voxels = slice.voxels.map((voxel) => ((voxel & FULL) < least ? 0 : solid(hueOf(voxel))));
    return { ...slice, voxels };
  });
  return { ...frame, slices };
}

export async function drawPicture(screen: Screen, whole: Frame): Promise<void> {
  const frame = withClearProjection(whole);
  const { look, slices } = frame;
  const { coarse = 1, scheme } = look;
  const drawn = (await rendererFor(look)).render(frame).image();
  const image = isLit(look) ? averaged(drawn, coarse) : drawn;
  const { panels } = frame.layout;
  // Without colour a crowded cube would be one solid shape, so only its bright cells are lit.
  const contrasts = panels.map(({ kind, axes }, i) => {
    if (axes.length < 3) return 0.14;
    const isCrowded = slices[i].voxels.filter(Boolean).length > (image.width * image.height) / 16;
    return !isCrowded ? 0.14 : kind === 'projection' ? 0.3 : 0.44;
  });
  screen.image(image, scheme.background, (x, y) => {
    const within = panels.findLastIndex(({ area }) => x * coarse >= area.x && y * coarse >= area.y);
    return contrasts[Math.max(0, within)];
  });
  const colour = inksOn(scheme.background)[INK.faint];
  for (const panel of panels.filter(({ axes }) => axes.length > 3)) {
    cubesIn(panel).forEach(({ cube }, i) => {
      const name = tileName(panel, originOf(frame), i);
      if (cube.width / coarse > name.length)
        screen.text(Math.round(cube.x / coarse), Math.floor(cube.y / coarse / 2), name, { colour });
    });
  }
}

/** The flat renderer averages its own picture down, and the lit one does not. */
function averaged(image: Image, by: number): Image {
  const width = image.width / by;
  const height = image.height / by;
  const sums = new Uint16Array(3 * width * height);
  for (let y = 0, i = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const at = 3 * (Math.floor(y / by) * width + Math.floor(x / by));
      for (let channel = 0; channel < 3; channel++) sums[at + channel] += image.rgb[i++];
    }
  }
  return { width, height, rgb: Uint8Array.from(sums, (sum) => Math.round(sum / by ** 2)) };
}

/** One row that names the colours. Those with no name join their neighbours in a ramp. */
export function drawLegend(screen: Screen, row: number, look: Look): void {
  const hues = huesOf(look);
  const step = hues.length > 16 ? 2 : 1;
  let column = 1;
  hues.forEach(({ colour, name }, i) => {
    if (!name && i % step !== 0) return;
    const opensRamp = i === 0 && hues.some((hue) => !hue.name);
    const write = (text: string, style = {}): void => {
      screen.text(column, row, text, style);
      column += text.length;
    };
    if (opensRamp) write(`${name} `);
    write('■', { colour });
    if (name && !opensRamp) write(` ${name}${hues[i + 1]?.name ? '  ' : ' '}`);
  });
}
