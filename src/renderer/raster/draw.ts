/** A picture whose pixels, row by row from the top left, are indices into 256 RGB triples. */
export interface IndexedImage {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  readonly palette: Uint8Array;
  /** Nothing is drawn outside it. */
  clip?: Rect;
}

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export type Xy = readonly [x: number, y: number];

export function scaleRect({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x * by, y: y * by, width: width * by, height: height * by };
}

/** The corners of the part of an area that is on a canvas, each as x, y, x and y. */
export function cornersWithin(
  { x, y, width, height }: Rect,
  canvas: { width: number; height: number },
): Record<'low' | 'high', number[]> {
  const low = [Math.max(0, x), Math.max(0, y)];
  const high = [Math.min(canvas.width, x + width), Math.min(canvas.height, y + height)];
  return { low: [...low, ...low], high: [...high, ...high] };
}

export function fillRect(
  frame: IndexedImage,
  x: number,
  y: number,
  width: number,
  height: number,
  ink: number,
): void {
  const { clip } = frame;
  const left = Math.max(clip?.x ?? 0, x);
  const right = Math.min(clip ? clip.x + clip.width : frame.width, x + width);
  const bottom = Math.min(clip ? clip.y + clip.height : frame.height, y + height);
  for (let row = Math.max(clip?.y ?? 0, y); row < bottom; row++) {
    const start = row * frame.width;
    if (width > 24) frame.pixels.fill(ink, start + left, start + Math.max(left, right));
    else for (let i = start + left; i < start + right; i++) frame.pixels[i] = ink;
  }
}

export function drawLine(
  frame: IndexedImage,
  [x0, y0]: Xy,
  [x1, y1]: Xy,
  thickness: number,
  ink: number,
): void {
  const steps = Math.max(1, Math.ceil(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0))));
  const back = (thickness - 1) / 2;
  for (let i = 0; i <= steps; i++) {
    const x = Math.floor(x0 + ((x1 - x0) * i) / steps - back);
    const y = Math.floor(y0 + ((y1 - y0) * i) / steps - back);
    if (thickness > 1 || frame.clip) fillRect(frame, x, y, thickness, thickness, ink);
    else if (x >= 0 && x < frame.width) frame.pixels[y * frame.width + x] = ink;
  }
}

/** A line of whole blocks of a grid that is `block` pixels to a side. */
export function drawBlockLine(
  frame: IndexedImage,
  from: Xy,
  to: Xy,
  block: number,
  ink: number,
): void {
  const [[x0, y0], [x1, y1]] = [from, to].map((end) =>
    end.map((value) => Math.floor(value / block)),
  );
  const steps = Math.max(1, Math.abs(x1 - x0), Math.abs(y1 - y0));
  const along = (a: number, b: number, i: number): number =>
    block * Math.round(a + ((b - a) * i) / steps);
  for (let i = 0; i <= steps; i++)
    fillRect(frame, along(x0, x1, i), along(y0, y1, i), block, block, ink);
}

/** Fills the pixels whose centres lie in a convex polygon. */
export function fillPolygon(frame: IndexedImage, corners: readonly Xy[], ink: number): void {
  const rows = corners.map((corner) => Math.round(corner[1]));
  for (let y = Math.min(...rows), end = Math.max(...rows); y < end; y++) {
    let left = Infinity;
    let right = -Infinity;
    for (let i = 0; i < corners.length; i++) {
      const a = corners[i];
      const b = corners[(i + 1) % corners.length];
      if (a[1] < y + 0.5 === b[1] < y + 0.5) continue;
      const x = Math.round(a[0] + ((b[0] - a[0]) * (y + 0.5 - a[1])) / (b[1] - a[1]));
      left = Math.min(left, x);
      right = Math.max(right, x);
    }
    if (right > left) fillRect(frame, left, y, right - left, 1, ink);
  }
}

export function fillDisc(frame: IndexedImage, [x, y]: Xy, radius: number, ink: number): void {
  for (let row = Math.floor(y - radius); row < y + radius; row++) {
    const half = Math.sqrt(Math.max(0, radius ** 2 - (row + 0.5 - y) ** 2));
    fillRect(frame, Math.round(x - half), row, Math.round(x + half) - Math.round(x - half), 1, ink);
  }
}
