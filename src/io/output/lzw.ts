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
  /** The codes, hashed by their keys. It is small enough to stay in the processor's cache. */
  private readonly table = new Uint16Array(4 * CODES);
  /**
   * For each code: its _key_, which is 256 times the code that it extends plus its last entry; the newest code
   * that extends it; and the next that extends the same one.
   */
  private readonly keys = new Int32Array(CODES);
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
    const { shown, table, keys, newest, siblings } = this;
    const { levels } = palette;
    // Each pixel takes on most of the error of those before it, so that a gradient keeps its mean.
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let i = 0; i < indices.length; i++) {
      const { code } = this;
      const wanted = indices[i];
      const old = shown[i];
      let next = old === wanted ? table[this.placeOf(code, UNCHANGED)] : 0;
      if (next) {
        this.code = next;
        continue;
      }
      red = (((3 * red) / 4) | 0) + levels[3 * wanted];
      green = (((3 * green) / 4) | 0) + levels[3 * wanted + 1];
      blue = (((3 * blue) / 4) | 0) + levels[3 * wanted + 2];
      let least = leeway[i] * leeway[i];
      const mayStay =
        old === wanted || (old !== UNCHANGED && palette.errorOf(old, red, green, blue) <= least);
      next = (mayStay && table[this.placeOf(code, UNCHANGED)]) || table[this.placeOf(code, wanted)];
      for (let other = next ? 0 : newest[code]; other > 0; other = siblings[other]) {
        const last = keys[other] & 255;
        const error = last === UNCHANGED ? least : palette.errorOf(last, red, green, blue);
        if (error >= least) continue;
        least = error;
        next = other;
      }
      const entry = next ? keys[next] & 255 : mayStay ? UNCHANGED : wanted;
      if (next) this.code = next;
      else this.add(entry);
      if (entry !== UNCHANGED) shown[i] = entry;
      red -= levels[3 * shown[i]];
      green -= levels[3 * shown[i] + 1];
      blue -= levels[3 * shown[i] + 2];
    }
    return this.end();
  }

  /** Where the table has the code that is one entry longer, or would have it. */
  private placeOf(code: number, entry: number): number {
    const { table, keys } = this;
    const key = 256 * code + entry;
    let place = Math.imul(key, 0x9e3779b1) >>> 18;
    while (table[place] > 0 && keys[table[place]] !== key) place = (place + 1) & (4 * CODES - 1);
    return place;
  }

  private add(entry: number): void {
    const { code, free } = this;
    const place = this.placeOf(code, entry);
    if ((this.code = this.table[place])) return;
    this.code = entry;
    if (code !== CLEAR) this.put(code);
    if (code === CLEAR || free === CODES) return this.clear();
    this.table[place] = free;
    this.keys[free] = 256 * code + entry;
    this.siblings[free] = this.newest[code];
    this.newest[code] = this.free++;
  }

  private clear(): void {
    this.put(CLEAR);
    this.table.fill(0);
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
