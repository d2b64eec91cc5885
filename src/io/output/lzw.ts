/**
 * A GIF's compression. A _code_ stands for a string of pixels that has come before, and each string that
 * is written makes a new code, one pixel longer. So a frame shrinks if its pixels may differ a little
 * from what was asked, wherever that lets a string go on.
 */
import type { Indexer } from '../../renderer/raster/indexer.js';

const CLEAR = 256;
const END = 257;
const CODES = 4096;
/** The entry of the palette that leaves a pixel as the last frame had it. */
export const UNCHANGED = 255;

export class Lzw {
  /** At 256 times a code plus an entry: the code of the longer string, or 0. */
  private readonly longer = new Uint16Array(256 * CODES);
  /** For each code: its place in `longer`, the newest code that extends it, and the next that extends the same one. */
  private readonly places = new Int32Array(CODES);
  private readonly newest = new Uint16Array(CODES);
  private readonly siblings = new Uint16Array(CODES);
  private readonly bytes: Uint8Array;
  /** The entries that are on the screen. */
  private readonly shown: Uint8Array;
  /** The string so far, and the next code to be made. */
  private code = CLEAR;
  private free = END;
  private length = 0;
  /** Bits that do not yet fill a byte, and how many they are. */
  private waiting = 0;
  private bits = 0;

  constructor(pixels: number) {
    this.bytes = new Uint8Array(2 * pixels + 16);
    this.shown = new Uint8Array(pixels).fill(UNCHANGED);
  }

  /** The bytes are only lent. */
  exact(indices: Uint8Array): Uint8Array {
    for (let i = 0; i < indices.length; i++) this.add(indices[i]);
    return this.end();
  }

  /** The same for the frame that an indexer holds, as changes to the one before. */
  lossy({ indices, leeway, palette }: Indexer): Uint8Array {
    const { shown, longer, places, newest, siblings } = this;
    const { levels } = palette;
    // Each pixel takes on most of the error of those before it, so that a gradient keeps its mean.
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let i = 0; i < indices.length; i++) {
      const { code } = this;
      const wanted = indices[i];
      const old = shown[i];
      if (old === wanted && longer[256 * code + UNCHANGED]) {
        this.code = longer[256 * code + UNCHANGED];
        continue;
      }
      red = (((3 * red) / 4) | 0) + levels[3 * wanted];
      green = (((3 * green) / 4) | 0) + levels[3 * wanted + 1];
      blue = (((3 * blue) / 4) | 0) + levels[3 * wanted + 2];
      let least = leeway[i] * leeway[i];
      const mayStay =
        old === wanted || (old !== UNCHANGED && palette.errorOf(old, red, green, blue) <= least);
      let entry = mayStay ? UNCHANGED : wanted;
      if (longer[256 * code + entry] === 0) {
        if (longer[256 * code + wanted]) entry = wanted;
        else
          for (let next = newest[code]; next > 0; next = siblings[next]) {
            const other = places[next] & 255;
            const error = other === UNCHANGED ? least : palette.errorOf(other, red, green, blue);
            if (error >= least) continue;
            least = error;
            entry = other;
          }
      }
      this.add(entry);
      if (entry !== UNCHANGED) shown[i] = entry;
      red -= levels[3 * shown[i]];
      green -= levels[3 * shown[i] + 1];
      blue -= levels[3 * shown[i] + 2];
    }
    return this.end();
  }

  private add(entry: number): void {
    const { code, free } = this;
    const place = 256 * code + entry;
    if ((this.code = this.longer[place])) return;
    this.code = entry;
    if (code !== CLEAR) this.put(code);
    if (code === CLEAR || free === CODES) return this.clear();
    this.longer[place] = free;
    this.places[free] = place;
    this.siblings[free] = this.newest[code];
    this.newest[code] = this.free++;
  }

  private clear(): void {
    this.put(CLEAR);
    for (let code = END + 1; code < CODES; code++) this.longer[this.places[code]] = 0;
    this.newest.fill(0);
    this.free = END + 1;
  }

  /** A code has as many bits as the highest one so far. */
  private put(code: number): void {
    this.waiting |= code << this.bits;
    for (this.bits += 32 - Math.clz32(this.free - 1); this.bits >= 8; this.bits -= 8) {
      this.bytes[this.length++] = this.waiting;
      this.waiting >>= 8;
    }
  }

  private end(): Uint8Array {
    this.put(this.code);
    // A reader makes a code for the last string too.
    this.free = Math.min(CODES, this.free + 1);
    this.put(END);
    this.bytes[this.length] = this.waiting;
    const frame = this.bytes.subarray(0, this.length + Math.sign(this.bits));
    this.code = CLEAR;
    this.free = END;
    this.length = this.waiting = this.bits = 0;
    return frame;
  }
}
