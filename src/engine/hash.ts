/** A 53-bit hash of lists of 32-bit words. */
export function hashOf(...lists: ArrayLike<number>[]): number {
  let a = 1;
  let b = 2;
  for (const words of lists) {
    for (let i = 0; i < words.length; i++) {
      a = (Math.imul(a ^ (a >>> 15) ^ words[i], 0x2c1b3c6d) + 1) | 0;
      b = Math.imul((b ^ (b >>> 13)) + words[i], 0x297a2d39) ^ a;
    }
  }
  return (a >>> 0) * 2 ** 21 + (b >>> 11);
}
