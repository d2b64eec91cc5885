/**
 * A canvas on which quadrilaterals are drawn from front to back. Each pixel has 32 samples, a bit
 * each, and a shape colours those that it covers and that are still free. So edges are smooth, there
 * is no depth buffer, and what is hidden is never shaded.
 */
import type { Rect } from './draw.js';

const ANGLES = 128;
/** An edge is looked up at this many distances from a pixel's middle, out to `REACH` either way. */
const DISTANCES = 64;
const REACH = 0.72;
const PER_PIXEL = DISTANCES / (2 * REACH);
/** Two shapes that share an edge overlap by a hair, so that rounding leaves no crack. */
const MIDDLE = DISTANCES / 2 + 0.01;

/** The samples on the inner side of an edge, by its direction and distance. */
const EDGE_MASKS = new Int32Array(ANGLES * DISTANCES).map((_, entry) => {
  // Directions are counted round a diamond, which needs no arc tangent to look up.
  const turn = (4 * Math.floor(entry / DISTANCES)) / ANGLES;
  const [x, y] = [Math.abs(turn - 2) - 1, turn < 1 ? turn : turn < 3 ? 2 - turn : turn - 4];
  const distance =
    (((entry % DISTANCES) + 0.5 - DISTANCES / 2) / PER_PIXEL) * Math.sqrt(x * x + y * y);
  let mask = 0;
  // The samples are a lattice with one in each row and each column.
  for (let i = 0; i < 32; i++)
    if (x * (i - 15.5) + y * (((13 * i) & 31) - 15.5) + 32 * distance > 0) mask |= 1 << i;
  return mask;
});

/** Colours a quadrilateral. It is asked at most once, and only if some of the shape shows. */
export interface Shader {
  /** Fills `lattice` and `bevels`. */
  shade(): void;
  /** Red, green and blue light at each of (steps + 1)^2 points, in rows from corner 0 towards corner 1. */
  readonly lattice: Float32Array;
  readonly steps: number;
  /** By what share the light grows at each edge, and over how many pixels that dies away. */
  readonly bevels: Float64Array;
  readonly bevelWidth: number;
}

export class CoverageCanvas {
  /** The samples of each pixel that are taken, and the light from them: of no meaning while none is. */
  readonly masks: Int32Array;
  readonly light: Float32Array;
  /** The x and y of each corner of the shape to be drawn, in order round it. */
  readonly corners = new Float64Array(8);
  /** A bit for each pixel that is full. */
  private readonly full: Int32Array;
  private readonly rowWords: number;
  /** For each edge, its distance from a point is a x + b y + c. The fourth number is its row of masks. */
  private readonly edges = new Float64Array(16);
  private left = 0;
  private top = 0;
  private right = 0;
  private bottom = 0;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.masks = new Int32Array(width * height);
    this.light = new Float32Array(3 * width * height);
    this.rowWords = Math.ceil(width / 32);
    this.full = new Int32Array(this.rowWords * height);
  }

  clear(): void {
    this.masks.fill(0);
    this.full.fill(0);
  }

  clipTo({ x, y, width, height }: Rect): void {
    [this.left, this.top] = [Math.max(0, x), Math.max(0, y)];
    [this.right, this.bottom] = [
      Math.min(this.width, x + width),
      Math.min(this.height, y + height),
    ];
  }

  /** Whether nothing inside these limits could show. */
  hides(left: number, top: number, right: number, bottom: number): boolean {
    const first = Math.max(this.left, left) | 0;
    const last = (Math.min(this.right, right + 1) | 0) - 1;
    const end = Math.min(this.bottom, bottom + 1) | 0;
    const { full, rowWords } = this;
    if (last < first) return true;
    for (let word = first >> 5; word <= last >> 5; word++) {
      const wanted =
        (word === first >> 5 ? -1 << (first & 31) : -1) &
        (word === last >> 5 ? -1 >>> (31 - (last & 31)) : -1);
      for (let y = Math.max(this.top, top) | 0; y < end; y++)
        if (~full[y * rowWords + word] & wanted) return false;
    }
    return true;
  }

  /** Draws the convex shape in `corners`, behind all that is drawn. */
  fill(shader: Shader): void {
    const { corners: p, edges: e, masks, light, full, width, rowWords } = this;
    const minX = Math.min(p[0], p[2], p[4], p[6]);
    const maxX = Math.max(p[0], p[2], p[4], p[6]);
    const minY = Math.min(p[1], p[3], p[5], p[7]);
    const maxY = Math.max(p[1], p[3], p[5], p[7]);
    if (this.hides(minX, minY, maxX, maxY) || !this.findEdges()) return;
    const left = Math.max(this.left, minX) | 0;
    const right = Math.min(this.right, maxX + 1) | 0;
    const bottom = Math.min(this.bottom, maxY + 1) | 0;
    const a0 = e[0],
      a1 = e[4],
      a2 = e[8],
      a3 = e[12];
    const row0 = e[3] | 0,
      row1 = e[7] | 0,
      row2 = e[11] | 0,
      row3 = e[15] | 0;
    const { lattice, bevels, steps } = shader;
    const down = 3 * (steps + 1);
    const bevel = shader.bevelWidth;
    let shaded = false;
    for (let y = Math.max(this.top, minY) | 0; y < bottom; y++) {
      const c0 = e[1] * y + e[2],
        c1 = e[5] * y + e[6],
        c2 = e[9] * y + e[10],
        c3 = e[13] * y + e[14];
      let entered = false;
      for (let x = left, at = y * width + left; x < right; x++, at++) {
        const taken = masks[at];
        if (taken === -1) continue;
        let d0 = a0 * x + c0,
          d1 = a1 * x + c1,
          d2 = a2 * x + c2,
          d3 = a3 * x + c3;
        if (d0 <= -REACH || d1 <= -REACH || d2 <= -REACH || d3 <= -REACH) {
          if (entered) break;
          continue;
        }
        entered = true;
        const won =
          ~taken & inside(row0, d0) & inside(row1, d1) & inside(row2, d2) & inside(row3, d3);
        if (won === 0) continue;
        if (!shaded) shader.shade();
        shaded = true;
        d0 = positive(d0);
        d1 = positive(d1);
        d2 = positive(d2);
        d3 = positive(d3);
        const rim =
          bevels[0] * positive(bevel - d0) +
          bevels[1] * positive(bevel - d1) +
          bevels[2] * positive(bevel - d2) +
          bevels[3] * positive(bevel - d3);
        const weight = countBits(won) * (1 / 32 + rim / (32 * bevel));
        const u = (steps * d3) / (d3 + d1 + 1e-6);
        const v = (steps * d0) / (d0 + d2 + 1e-6);
        const i = 3 * (u | 0) + down * (v | 0);
        const lower = weight * (v - (v | 0));
        const w11 = lower * (u - (u | 0));
        const w10 = (weight - lower) * (u - (u | 0));
        const w01 = lower - w11;
        const w00 = weight - lower - w10;
        const j = i + down;
        const kept = taken === 0 ? 0 : 1;
        light[3 * at] =
          kept * light[3 * at] +
          w00 * lattice[i] +
          w10 * lattice[i + 3] +
          w01 * lattice[j] +
          w11 * lattice[j + 3];
        light[3 * at + 1] =
          kept * light[3 * at + 1] +
          w00 * lattice[i + 1] +
          w10 * lattice[i + 4] +
          w01 * lattice[j + 1] +
          w11 * lattice[j + 4];
        light[3 * at + 2] =
          kept * light[3 * at + 2] +
          w00 * lattice[i + 2] +
          w10 * lattice[i + 5] +
          w01 * lattice[j + 2] +
          w11 * lattice[j + 5];
        masks[at] = taken | won;
        if ((taken | won) === -1) full[y * rowWords + (x >> 5)] |= 1 << (x & 31);
      }
    }
  }

  /** Says whether the shape has any area. */
  private findEdges(): boolean {
    const { corners: p, edges } = this;
    const area = (p[4] - p[0]) * (p[7] - p[3]) - (p[5] - p[1]) * (p[6] - p[2]);
    if (!(Math.abs(area) > 1e-4)) return false;
    for (let i = 0; i < 8; i += 2) {
      const dx = p[(i + 2) & 7] - p[i];
      const dy = p[(i + 3) & 7] - p[i + 1];
      const unit = (area > 0 ? 1 : -1) / Math.sqrt(dx * dx + dy * dy);
      const a = -dy * unit;
      const b = dx * unit;
      const slope = b / (Math.abs(a) + Math.abs(b));
      const turn = a < 0 ? 2 - slope : 4 + slope;
      edges[2 * i] = a;
      edges[2 * i + 1] = b;
      edges[2 * i + 2] = a * (0.5 - p[i]) + b * (0.5 - p[i + 1]);
      edges[2 * i + 3] = DISTANCES * (((turn * ANGLES) / 4 + 0.5) & (ANGLES - 1));
    }
    return true;
  }
}

/** Written without a branch, as which way it goes cannot be foreseen. */
function positive(value: number): number {
  return 0.5 * (value + Math.abs(value));
}

function inside(row: number, distance: number): number {
  const step = (distance * PER_PIXEL + MIDDLE) | 0;
  // Past the last step all bits are set, and the last step is taken.
  return EDGE_MASKS[row + ((step | ((DISTANCES - 1 - step) >> 31)) & (DISTANCES - 1))];
}

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
