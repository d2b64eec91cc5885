import { type Exports, instantiate, PAGE_BYTES } from '../../engine/wasm/assembler.js';
import type { Rgb } from './colour.js';
import type { IndexedImage, Rect } from './draw.js';
import type { Image, Picture } from './image.js';
import { CLEAR, pixelKernels, SPRITE_HEADER, STAMP_WORDS, TABLE_BYTES } from './pixel-kernels.js';

export interface Sprite {
  /** The box that it covers, from the screen position of its cell's corner. */
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** Each pixel's face, in rows that are padded to whole vectors. */
  readonly faces: Uint8Array;
  readonly rowBytes: number;
  /** For a surface: which of its loadings holds a copy, and where. */
  loaded: object | undefined;
  address: number;
}

/** Kernels may touch this many bytes past the end of a region. */
const SLACK = 256;
const QUEUE_WORDS = 512 * STAMP_WORDS;

/** 4:2:0 video needs even sides, so an odd one gains a row or column of margin. */
export function evenSide(side: number): number {
  return side + (side % 2);
}

/**
 * A frame in WebAssembly memory, drawn on again and again. It is `smoothing` times the size that it
 * delivers. The bytes that `image` and `yuv` give are good until the next call.
 */
export class Surface implements IndexedImage, Picture {
  readonly indexed = this;
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  readonly palette = new Uint8Array(768);
  /** How many of the palette's entries are in use. */
  paletteSize = 0;
  clip?: Rect;
  /** Whether the palette's first entry stands for nothing at all. */
  transparent = false;
  private readonly bytes: Uint8Array;
  private readonly table: Int32Array;
  private readonly kernels: Exports;
  private readonly output: number;
  private readonly whole: Rect;
  private readonly queue: Int32Array;
  private queued = 0;
  /** Sprites are copied in as they are first drawn, and all are dropped when their space is full. */
  private loading = {};
  private readonly spriteStart: number;
  private spriteEnd: number;

  constructor(
    width: number,
    height: number,
    readonly smoothing = 1,
  ) {
    this.width = width * smoothing;
    this.height = height * smoothing;
    this.output = TABLE_BYTES + this.width * this.height + SLACK;
    this.whole = { x: 0, y: 0, width: this.width, height: this.height };
    const queueAt = 4 * Math.ceil((this.output + 3 * width * height + SLACK) / 4);
    this.spriteEnd = this.spriteStart = queueAt + 4 * QUEUE_WORDS;
    const memory = new WebAssembly.Memory({
      initial: Math.ceil(
        (this.spriteStart + SPRITE_HEADER + (this.width + 16) * this.height) / PAGE_BYTES,
      ),
    });
    this.kernels = instantiate(pixelKernels(this.width, smoothing), memory);
    this.bytes = new Uint8Array(memory.buffer);
    this.queue = new Int32Array(memory.buffer, queueAt, QUEUE_WORDS);
    this.table = new Int32Array(memory.buffer, 0, 256);
    this.pixels = new Uint8Array(memory.buffer, TABLE_BYTES, this.width * this.height);
  }

  setPalette(colours: readonly Rgb[]): void {
    this.paletteSize = colours.length;
    colours.forEach((colour, i) => {
      for (let channel = 0; channel < 3; channel++)
        this.palette[3 * i + channel] = colour[channel] + 0.5;
    });
  }

  /**
   * Queues a sprite, with `ink` as the index of its first face, to be drawn by `flush`. One that
   * leaves the frame is drawn only if there is a clip.
   */
  stamp(sprite: Sprite, x: number, y: number, ink: number): void {
    if (this.holds(sprite, x, y)) this.stampInside(sprite, x, y, ink);
    else if (this.clip) this.stampPart(sprite, x + sprite.left, y + sprite.top, ink, this.clip);
  }

  /** Whether a sprite at this place would be wholly drawn. */
  holds({ left, top, width, height }: Sprite, x: number, y: number): boolean {
    const area = this.clip ?? this.whole;
    const across = x + left - area.x;
    const down = y + top - area.y;
    return across >= 0 && down >= 0 && across + width <= area.width && down + height <= area.height;
  }

  /** As `stamp`, for a sprite that is known to be wholly drawn. */
  stampInside(sprite: Sprite, x: number, y: number, ink: number): void {
    if (sprite.loaded !== this.loading) this.load(sprite);
    const { queue, queued } = this;
    queue[queued] = (Math.imul(y, this.width) + x) | 0;
    queue[queued + 1] = sprite.address;
    queue[queued + 2] = ink;
    if ((this.queued = queued + STAMP_WORDS) === QUEUE_WORDS) this.flush();
  }

  flush(): void {
    const { byteOffset } = this.queue;
    if (this.queued > 0) this.kernels.stamp(byteOffset, byteOffset + 4 * this.queued);
    this.queued = 0;
  }

  private stampPart(sprite: Sprite, left: number, top: number, ink: number, clip: Rect): void {
    this.flush();
    const right = Math.min(left + sprite.width, clip.x + clip.width);
    const bottom = Math.min(top + sprite.height, clip.y + clip.height);
    for (let y = Math.max(top, clip.y); y < bottom; y++) {
      for (let x = Math.max(left, clip.x); x < right; x++) {
        const face = sprite.faces[(y - top) * sprite.rowBytes + x - left];
        if (face !== CLEAR) this.pixels[y * this.width + x] = ink + face;
      }
    }
  }

  image(): Image {
    const size = { width: this.width / this.smoothing, height: this.height / this.smoothing };
    this.fillTable((red, green, blue) => red | (green << 8) | (blue << 16));
    if (!this.transparent) return { ...size, rgb: this.expand() };
    // With a black background the colours come out multiplied by their cover, which is found likewise.
    this.table[0] = 0;
    const covered = this.expand().slice();
    this.table.fill(255, 1);
    const alpha = this.expand().filter((_, i) => i % 3 === 0);
    return {
      ...size,
      alpha,
      rgb: covered.map((value, i) =>
        Math.min(255, (255 * value) / (alpha[Math.floor(i / 3)] || 1) + 0.5),
      ),
    };
  }

  /** Three bytes of the table's entry for each pixel that is delivered. */
  private expand(): Uint8Array {
    const { smoothing, output } = this;
    const rowBytes = (3 * this.width) / smoothing;
    const rows = this.height / smoothing;
    for (let y = 0; y < rows; y++)
      this.kernels.rgb(this.rowAt(y), output + y * rowBytes, output + (y + 1) * rowBytes);
    return this.bytes.subarray(output, output + rows * rowBytes);
  }

  yuv(): Uint8Array {
    const { smoothing, output, bytes } = this;
    const width = this.width / smoothing;
    const height = this.height / smoothing;
    const wide = evenSide(width);
    const area = evenSide(width) * evenSide(height);
    this.fillTable((red, green, blue) => {
      const luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
      const chroma = (value: number, scale: number): number =>
        128.5 + ((value - luma) * 224) / 255 / scale;
      return (
        chroma(blue, 1.8556) | ((16.5 + (luma * 219) / 255) << 8) | (chroma(red, 1.5748) << 16)
      );
    });
    // With an odd width the kernel takes its last column from the start of the next row, which
    // is the margin's colour, as the missing column would be.
    for (let y = 0; y < height; y += 2) {
      const luma = output + y * wide;
      const u = output + area + (y * wide) / 4;
      this.kernels.yuv(
        this.rowAt(y),
        this.rowAt(Math.min(y + 1, height - 1)),
        luma,
        luma + wide,
        u,
        u + area / 4,
        u + wide / 2,
      );
    }
    return bytes.subarray(output, output + 1.5 * area);
  }

  private rowAt(y: number): number {
    return TABLE_BYTES + y * this.smoothing * this.width;
  }

  private fillTable(pack: (red: number, green: number, blue: number) => number): void {
    const { palette } = this;
    for (let i = 0; i < 256; i++)
      this.table[i] = pack(palette[3 * i], palette[3 * i + 1], palette[3 * i + 2]);
  }

  private load(sprite: Sprite): void {
    const { left, top, rowBytes, faces } = sprite;
    const header = Int32Array.of(TABLE_BYTES + top * this.width + left, rowBytes, faces.length, 0);
    if (this.spriteEnd + SPRITE_HEADER + faces.length > this.bytes.length) {
      this.flush();
      this.loading = {};
      this.spriteEnd = this.spriteStart;
    }
    sprite.loaded = this.loading;
    sprite.address = this.spriteEnd;
    this.bytes.set(new Uint8Array(header.buffer), sprite.address);
    this.bytes.set(faces, sprite.address + SPRITE_HEADER);
    this.spriteEnd += SPRITE_HEADER + faces.length;
  }
}
