/** Frames to planar 4:2:0 video: BT.709, limited range. */
import type { Frame } from './frame.js';
import { toRgb } from './rgb.js';

/** 4:2:0 needs even sides, so an odd one gains a copy of its last row or column. */
export function evenSide(side: number): number {
  return side + (side % 2);
}

/** Y in the low byte, then U and V in ten bits each, so that four of each can be summed at once. */
function packYuv(red: number, green: number, blue: number): number {
  const luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  const y = 16.5 + luma * (219 / 255);
  const u = 128.5 + (blue - luma) * (224 / 255 / 1.8556);
  const v = 128.5 + (red - luma) * (224 / 255 / 1.5748);
  return y | (u << 10) | (v << 20);
}

export function toYuv(frame: Frame, zoom: number, allocate: (length: number) => Uint8Array): Uint8Array {
  const [width, height] = [frame.width / zoom, frame.height / zoom];
  const [wide, high] = [evenSide(width), evenSide(height)];
  const yuv = allocate(1.5 * wide * high);
  const readRow = rowReader(frame, zoom);
  const [upper, lower] = [new Int32Array(wide), new Int32Array(wide)];
  const [uPlane, vPlane] = [wide * high, 1.25 * wide * high];
  for (let y = 0, chroma = 0; y < high; y += 2) {
    readRow(y, upper);
    readRow(Math.min(y + 1, height - 1), lower);
    upper[wide - 1] = upper[width - 1];
    lower[wide - 1] = lower[width - 1];
    for (let x = 0, at = y * wide; x < wide; x += 2, at += 2, chroma++) {
      const total = (yuv[at] = upper[x]) + (yuv[at + 1] = upper[x + 1]) + (yuv[at + wide] = lower[x]) + (yuv[at + wide + 1] = lower[x + 1]) + ((2 << 10) | (2 << 20));
      yuv[uPlane + chroma] = total >> 12;
      yuv[vPlane + chroma] = total >> 22;
    }
  }
  return yuv;
}

function rowReader(frame: Frame, zoom: number): (y: number, row: Int32Array) => void {
  const { pixels, palette } = frame;
  const width = frame.width / zoom;
  if (zoom > 1) {
    const rgb = toRgb(frame, zoom);
    return (y, row) => {
      for (let x = 0, at = 3 * y * width; x < width; x++, at += 3) row[x] = packYuv(rgb[at], rgb[at + 1], rgb[at + 2]);
    };
  }
  const colours = Int32Array.from({ length: 256 }, (_, i) => packYuv(palette[3 * i], palette[3 * i + 1], palette[3 * i + 2]));
  return (y, row) => {
    for (let x = 0, at = y * width; x < width; x++, at++) row[x] = colours[pixels[at]];
  };
}
