import type { Rgb } from './colour.js';
import type { IndexedImage } from './draw.js';

/** Three bytes a pixel, row by row from the top left. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly rgb: Uint8Array;
  /** A byte a pixel, unless all are opaque. The colours are not multiplied by it. */
  readonly alpha?: Uint8Array;
}

/** What a renderer gives, in each form that an output may want. The bytes are only lent. */
export interface Picture {
  image(): Image;
  /** Missing from a picture in true colour. */
  readonly indexed?: IndexedImage & { readonly paletteSize: number };
}

/** 4:2:0 video needs even sides, so an odd one gains a row or column of margin. */
export function evenSide(side: number): number {
  return side + (side % 2);
}

/** Lays pictures of one size out in rows. */
export function contactSheet(tiles: readonly Image[], columns: number, background: Rgb): Image {
  const width = columns * tiles[0].width;
  const height = Math.ceil(tiles.length / columns) * tiles[0].height;
  const rgb = new Uint8Array(3 * width * height).map((_, i) => background[i % 3]);
  tiles.forEach((tile, i) => {
    const left = (i % columns) * tile.width;
    const top = Math.floor(i / columns) * tile.height;
    const row = 3 * tile.width;
    for (let y = 0; y < tile.height; y++)
      rgb.set(tile.rgb.subarray(y * row, (y + 1) * row), 3 * ((top + y) * width + left));
  });
  return { width, height, rgb };
}

/** Four bytes a pixel. */
export function toRgba({ width, height, rgb, alpha }: Image): Uint8Array<ArrayBuffer> {
  const rgba = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    rgba[4 * i] = rgb[3 * i];
    rgba[4 * i + 1] = rgb[3 * i + 1];
    rgba[4 * i + 2] = rgb[3 * i + 2];
    rgba[4 * i + 3] = alpha ? alpha[i] : 255;
  }
  return rgba;
}
