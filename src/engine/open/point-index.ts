const FIRST_CAPACITY = 16;

/** Numbers distinct points, or any lists of d words, 0, 1, 2, ... in the order in which they are added. */
export class PointIndex {
  size = 0;
  /** Each point, and after it some spare words for the user, which start as 0. Adding a point may replace it. */
  words: Int32Array;
  /** The words from one point to the next. */
  readonly pitch: number;
  /** A point's number plus one, in the first free slot from its hash. Never more than half full. */
  private slots = new Int32Array(2 * FIRST_CAPACITY);
  /** The point last found, which is often the next one wanted. */
  private recent = 0;

  constructor(
    readonly d: number,
    spare = 0,
  ) {
    this.pitch = d + spare;
    this.words = new Int32Array(this.pitch * FIRST_CAPACITY);
  }

  /** About the memory that it is using. */
  get bytes(): number {
    return 4 * (this.size * this.pitch + this.slots.length);
  }

  /** The point's number, or -1. */
  find(point: ArrayLike<number>): number {
    if (this.recent < this.size && this.isAt(this.recent, point)) return this.recent;
    const id = this.slots[this.slotOf(point)] - 1;
    if (id >= 0) this.recent = id;
    return id;
  }

  /** The point's number, which it is given if it has none. */
  add(point: ArrayLike<number>): number {
    const slot = this.slotOf(point);
    const { d, pitch, words, slots, size } = this;
    if (slots[slot] > 0) return slots[slot] - 1;
    for (let i = 0; i < pitch; i++) words[size * pitch + i] = i < d ? point[i] : 0;
    slots[slot] = ++this.size;
    if (2 * this.size === slots.length) this.grow();
    return size;
  }

  /** A copy of point number `id`. */
  read(id: number): Int32Array {
    return this.words.slice(id * this.pitch, id * this.pitch + this.d);
  }

  /** Forgets every point. `read` still gives each until its number is used again. */
  clear(): void {
    // A table that was once large must not make every later `clear` slow.
    if (this.slots.length > 64 * (this.size + FIRST_CAPACITY)) {
      this.slots = new Int32Array(2 * FIRST_CAPACITY);
    } else this.slots.fill(0);
    this.size = 0;
  }

  private slotOf(point: ArrayLike<number>, start = 0): number {
    const { d, slots } = this;
    let hash = 0;
    for (let axis = 0; axis < d; axis++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ point[start + axis], 0x2c1b3c6d);
    let slot = hash >>> (Math.clz32(slots.length) + 1);
    while (slots[slot] !== 0 && !this.isAt(slots[slot] - 1, point, start))
      slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private isAt(id: number, point: ArrayLike<number>, start = 0): boolean {
    const { d, words, pitch } = this;
    let axis = 0;
    while (axis < d && words[id * pitch + axis] === point[start + axis]) axis++;
    return axis === d;
  }

  private grow(): void {
    const { size, words, pitch } = this;
    if (words.length < 2 * size * pitch) {
      this.words = new Int32Array(2 * size * pitch);
      this.words.set(words);
    }
    this.slots = new Int32Array(4 * size);
    for (let id = 0; id < size; id++) this.slots[this.slotOf(words, id * pitch)] = id + 1;
  }
}
