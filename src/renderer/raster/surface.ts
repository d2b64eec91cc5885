import { range } from '../../engine/shape.js';
import { each, Int, kernel, Workspace } from '../../engine/wasm/dialect.js';
import type { Rgb } from './colour.js';
import type { IndexedImage, Rect } from './draw.js';
import { type Image, type Picture } from './image.js';

/**
 * A frame of palette indices in WebAssembly memory, drawn on again and again. It is `smoothing` times
 * the size that it delivers. The bytes that `image` gives are good until the next call.
 */
export class Surface implements IndexedImage, Picture {
  readonly indexed = this;
  readonly space = new Workspace();
  readonly width: number;
  readonly height: number;
  /** The address of the pixels. */
  readonly address: number;
  readonly palette = new Uint8Array(768);
  /** How many of the palette's entries are in use. */
  paletteSize = 0;
  clip?: Rect;
  /** Whether the palette's first entry stands for nothing at all. */
  transparent = false;
  /** The addresses of a word of three bytes for each index, and of the picture that is delivered. */
  private readonly table = this.space.reserve(4 * 256);
  private readonly output: number;
  private readonly compiled;
  private view: Uint8Array = new Uint8Array();

  constructor(
    width: number,
    height: number,
    readonly smoothing = 1,
  ) {
    this.width = width * smoothing;
    this.height = height * smoothing;
    this.address = this.space.reserve(this.width * this.height);
    this.output = this.space.reserve(3 * width * height);
    this.compiled = this.space.compile({ expandRow: this.expandRow });
  }

  /** The view is made again when the memory has grown. */
  get pixels(): Uint8Array {
    if (this.view.length > 0) return this.view;
    const end = this.address + this.width * this.height;
    return (this.view = this.space.bytes.subarray(this.address, end));
  }

  setPalette(colours: readonly Rgb[]): void {
    this.paletteSize = colours.length;
    this.palette.set(colours.flat().map((level) => level + 0.5));
  }

  image(): Image {
    const { palette } = this;
    const size = { width: this.width / this.smoothing, height: this.height / this.smoothing };
    const table = this.space.words.subarray(this.table / 4, this.table / 4 + 256);
    for (let i = 0; i < 256; i++)
      table[i] = palette[3 * i] | (palette[3 * i + 1] << 8) | (palette[3 * i + 2] << 16);
    if (!this.transparent) return { ...size, rgb: this.expand() };
    // With a black background the colours come out multiplied by their cover, which is found likewise.
    table[0] = 0;
    const covered = this.expand().slice();
    table.fill(255, 1);
    const alpha = this.expand().filter((_, i) => i % 3 === 0);
    const rgb = covered.map((value, i) =>
      Math.min(255, (255 * value) / (alpha[Math.floor(i / 3)] || 1) + 0.5),
    );
    return { ...size, alpha, rgb };
  }

  /** Three bytes of the table's entry for each pixel that is delivered. */
  private expand(): Uint8Array {
    const { smoothing, output, width } = this;
    const rowBytes = (3 * width) / smoothing;
    const rows = this.height / smoothing;
    for (let y = 0; y < rows; y++)
      this.compiled.expandRow(this.address + y * smoothing * width, output + y * rowBytes);
    return this.space.bytes.subarray(output, output + rows * rowBytes);
  }

  /** Writes three-byte colours as overlapping words, four at a time, so it may run a little past the row's end. */
  private readonly expandRow = kernel([Int, Int], (row, target) =>
    each(row, row.add(this.width), 4 * this.smoothing, (source) => {
      for (const i of range(4)) this.colourAt(source, i * this.smoothing).store(target, 3 * i);
      target.advance(12);
    }),
  );

  /** The mean of the table's entries for a square of pixels, each of three bytes by itself. */
  private colourAt(source: Int, offset: number): Int {
    const { smoothing, width } = this;
    const colours = range(smoothing ** 2).map((i) => {
      const at = offset + Math.floor(i / smoothing) * width + (i % smoothing);
      return Int.load(Int.loadByte(source, at).mul(4), this.table);
    });
    if (smoothing === 1) return colours[0];
    // The first and third bytes are summed side by side in one word, and the second in another.
    const [outer, inner] = [0xff00ff, 0xff00].map((mask) =>
      colours.map((colour) => colour.and(mask)).reduce((a, b) => a.add(b)),
    );
    // A rounded division, in 16-bit fixed point.
    const share = Math.round(65536 / smoothing ** 2);
    const [red, green, blue] = [outer.and(0xffff), inner.shr(8), outer.shr(16)].map((total) =>
      total.mul(share).add(32768).shr(16).and(255),
    );
    return red.or(green.shl(8), blue.shl(16));
  }
}
