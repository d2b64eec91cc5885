/**
 * Arrays for work that lasts one frame. Making megabytes of them anew each time costs as much as
 * filling them, so inside `borrowing` they are cut from one buffer. Outside it they are ordinary arrays.
 */
let buffer = new ArrayBuffer(0);
/** The bytes that have been asked for, while they are being lent. */
let used: number | undefined;

type Kind<T> = {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  new (length: number): T;
  BYTES_PER_ELEMENT: number;
};

/** It may hold anything until it is written. */
export function scratch<T extends Float32Array | Float64Array | Int32Array>(
  kind: Kind<T>,
  length: number,
): T {
  if (used === undefined) return new kind(length);
  const start = used;
  used += 8 * Math.ceil((length * kind.BYTES_PER_ELEMENT) / 8);
  return used > buffer.byteLength ? new kind(length) : new kind(buffer, start, length);
}

/** No array from `scratch` may be kept after the work is done. */
export function borrowing<Result>(work: () => Result): Result {
  used = 0;
  try {
    return work();
  } finally {
    if (used > buffer.byteLength) buffer = new ArrayBuffer(2 * used);
    used = undefined;
  }
}
