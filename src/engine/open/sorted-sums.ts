export const SUM_BYTES = 12;

/** Numbered cells in ascending order, each with a count. The key Infinity follows the last. */
export class Sums {
  keys = new Float64Array(0);
  values = new Int32Array(0);
  length = 0;

  setOnes(keys: readonly number[]): void {
    this.reserve(keys.length, Infinity);
    this.keys.set(keys);
    this.values.fill(1, 0, keys.length);
    this.close(keys.length);
  }

  /**
   * Becomes `centre`, plus `sides` moved one stride down and one stride up. Returns false if that
   * has more than `most` entries.
   */
  setSum(centre: Sums, sides: Sums, stride: number, most: number): boolean {
    this.reserve(centre.length + 2 * sides.length, most);
    const { keys, values } = this;
    const { keys: sideKeys, values: sideValues, length: sideCount } = sides;
    const { keys: centreKeys, values: centreValues, length: centreCount } = centre;
    let length = 0;
    for (let down = 0, here = 0, up = 0; up < sideCount || here < centreCount; length++) {
      if (length === keys.length - 1) return false;
      const a = sideKeys[down] - stride;
      const b = centreKeys[here];
      const c = sideKeys[up] + stride;
      const key = a < b ? (a < c ? a : c) : b < c ? b : c;
      let total = 0;
      if (a === key) total += sideValues[down++];
      if (b === key) total += centreValues[here++];
      if (c === key) total += sideValues[up++];
      keys[length] = key;
      values[length] = total;
    }
    this.close(length);
    return true;
  }

  private reserve(entries: number, most: number): void {
    if (Math.min(entries, most) < this.keys.length) return;
    const length = Math.min(2 * entries, most) + 1;
    this.keys = new Float64Array(length);
    this.values = new Int32Array(length);
  }

  private close(length: number): void {
    this.length = length;
    this.keys[length] = Infinity;
  }
}
