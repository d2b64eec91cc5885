/** Stamps the sprites of a volume's voxels on a surface, from back to front. Its sums are in doubles, so that every pixel is promised. */
import { range, type Shape, sum, volume } from '../../engine/shape.js';
import { Bytes, Double, each, Int, Ints, kernel, loop } from '../../engine/wasm/dialect.js';
import { variable, when } from '../../engine/wasm/dialect.js';
import { FULL, RAMP_END } from '../../slicer/slice.js';
import type { Basis } from '../camera.js';
import { DEPTH_BANDS } from '../hues.js';
import { VOXEL } from '../raster/packed.js';
import type { Xy } from '../raster/draw.js';
import type { Surface } from '../raster/surface.js';
import { DEEPEST, type FlatPalette } from './palette.js';
import { CLEAR, type Sprite } from './sprite.js';

/** How much of its colour the farthest voxel loses. */
const FOG = 0.84;

const AXIS = {
  side: Int,
  // The coordinate of its far end, 1 or -1 for the way from there, and the bytes to the next voxel that way.
  far: Int,
  way: Int,
  nearer: Int,
  // What a step along it adds on the screen, and what a step towards the viewer takes off the depth.
  across: Double,
  down: Double,
  fog: Double,
};
/** A sprite's pixels lie from `address` to `end`, which is 0 until it is first wanted. It fits at places from `least` to `most`. */
const SPRITE = { address: Int, end: Int, rowBytes: Int, offset: Int, least: Ints, most: Ints };

export class Stamper {
  private readonly axes;
  private readonly sprites;
  /** Where the volume's corner falls, and the address of its voxels. */
  private readonly volume;
  /** The address of the palette's first index for each hue. */
  private readonly firsts: number;
  private readonly compiled;
  private spriteOf!: (size: number) => Sprite;

  /** `byDepth` is whether hue follows the distance from the viewer. */
  constructor(
    private readonly surface: Surface,
    private readonly palette: FlatPalette,
    private readonly byDepth: boolean,
  ) {
    const { space } = surface;
    this.axes = space.table(AXIS, 3);
    this.sprites = space.table(SPRITE, FULL + 1);
    this.volume = space.table({ left: Double, top: Double, voxels: Int });
    this.firsts = space.copy(palette.firsts);
    const { load, stampPart, layer } = this;
    const imports = { load: this.loadSprite.bind(this), stampPart: this.drawPart.bind(this) };
    this.compiled = space.compile({ load, stampPart, layer }, imports);
  }

  /** `spriteOf` gives the sprite of a voxel of each size. One that leaves the frame is drawn only if there is a clip. */
  draw(
    voxels: Int32Array,
    shape: Shape,
    basis: Basis,
    origin: Xy,
    spriteOf: typeof this.spriteOf,
  ): void {
    const { space } = this.surface;
    const { steps, nearness } = basis;
    // Fog depends on the place in the volume alone, so it is the same in every frame.
    const span = sum(shape.map((side, axis) => side * Math.abs(nearness[axis])));
    shape.forEach((side, axis) => {
      const way = nearness[axis] < 0 ? -1 : 1;
      const walk = {
        far: way < 0 ? side - 1 : 0,
        way,
        nearer: 4 * way * volume(shape.slice(0, axis)),
      };
      const [across, down] = steps[axis];
      this.axes.set({ side, ...walk, across, down, fog: Math.abs(nearness[axis]) / span }, axis);
    });
    this.spriteOf = spriteOf;
    for (let size = 0; size <= FULL; size++) this.sprites.set({ end: 0 }, size);
    space.briefly(() => {
      const address = space.copy(voxels.subarray(0, volume(shape)));
      this.volume.set({ left: origin[0], top: origin[1], voxels: address });
      for (let k = 0; k < shape[2]; k++) this.compiled.layer(k);
    });
  }

  private loadSprite(size: number): void {
    const { surface } = this;
    const { left, top, width, height, faces, rowBytes } = this.spriteOf(size);
    const area = surface.clip ?? { x: 0, y: 0, width: surface.width, height: surface.height };
    const least = [area.x - left, area.y - top];
    const most = [least[0] + area.width - width, least[1] + area.height - height];
    const address = surface.space.copy(width > area.width ? new Uint8Array() : faces);
    const offset = surface.address + top * surface.width + left;
    this.sprites.set({ address, end: address + faces.length, rowBytes, offset, least, most }, size);
  }

  private drawPart(size: number, across: number, down: number, ink: number): void {
    const { clip, pixels, width } = this.surface;
    if (!clip) return;
    const sprite = this.spriteOf(size);
    const left = across + sprite.left;
    const top = down + sprite.top;
    const right = Math.min(left + sprite.width, clip.x + clip.width);
    const bottom = Math.min(top + sprite.height, clip.y + clip.height);
    for (let y = Math.max(top, clip.y); y < bottom; y++) {
      for (let x = Math.max(left, clip.x); x < right; x++) {
        const face = sprite.faces[(y - top) * sprite.rowBytes + x - left];
        if (face !== CLEAR) pixels[y * width + x] = ink + face;
      }
    }
  }

  private readonly load = kernel([Int]);
  private readonly stampPart = kernel([Int, Int, Int, Int]);

  /** Walking every axis from its far end to its near one puts each voxel after all that it hides. */
  private readonly layer = kernel([Int], (k) => {
    const axes = range(3).map((axis) => this.axes.row(axis));
    const [along, beside, above] = axes;
    const { left, top, voxels } = this.volume.row();
    const placeOf = (axis: number, steps: Int): Int =>
      axes[axis].far.add(axes[axis].way.mul(steps));
    const z = placeOf(2, k);
    each(0, beside.side, 1, (j) => {
      const y = placeOf(1, j);
      const row = voxels.add(z.mul(beside.side).add(y).mul(along.side, 4));
      const rowX = left.add(y.toDouble().mul(beside.across), z.toDouble().mul(above.across));
      const rowY = top.add(y.toDouble().mul(beside.down), z.toDouble().mul(above.down));
      const sunk = [Int.of(0), j, k].map((steps, axis) =>
        steps.toDouble().add(0.5).mul(axes[axis].fog),
      );
      const deepest = Double.of(1).sub(...sunk);
      const isInside = j.add(1).lt(beside.side).and(k.add(1).lt(above.side));
      this.eachFilled(row, (i) => {
        const x = placeOf(0, i);
        const at = row.add(x.mul(4));
        const hasNext = isInside.and(i.add(1).lt(along.side));
        const covers = axes.map(({ nearer }) => Int.load(at.add(nearer.mul(hasNext))));
        const sizes = Int.of(FULL).and(...covers);
        const isBuried = hasNext.and(sizes.eq(FULL));
        when(isBuried.not(), () => {
          const pixelOf = (start: Double, step: Double): Int =>
            start.add(x.toDouble().mul(step), 0.5).floor().toInt();
          const voxel = Int.load(at);
          const ink = this.inkOf(voxel, deepest.sub(i.toDouble().mul(along.fog)));
          this.stamp(
            voxel.field(VOXEL.size),
            pixelOf(rowX, along.across),
            pixelOf(rowY, along.down),
            ink,
          );
        });
      });
    });
  });

  /** Visits the steps from its far end at which a row has a voxel. They are found 32 at a time, with no branch. */
  private eachFilled(row: Int, visit: (steps: Int) => void): void {
    const { side, way } = this.axes.row(0);
    each(0, side, 32, (first) => {
      const count = side.sub(first).min(32);
      const start = row.add(way.gt(0).select(first, side.sub(first, count)).mul(4));
      const fours = range(8).map((i) => Ints.load(start, 16 * i).eq(0));
      const empty = Int.of(0).or(...fours.map((tests, i) => tests.bitmask().shl(4 * i)));
      const inRow = Int.of(-1).shr(Int.of(32).sub(count));
      const filled = variable(empty.xor(-1).and(inRow));
      when(filled, () =>
        loop(() => {
          const bit = way.gt(0).select(filled.trailingZeros(), filled.leadingZeros().xor(31));
          filled.set(filled.xor(Int.of(1).shl(bit)));
          visit(first.add(way.gt(0).select(bit, count.sub(1, bit))));
          return filled;
        }),
      );
    });
  }

  /** What `FlatPalette.index` gives for a voxel at a depth from 0 to 1 in the fog. */
  private inkOf(voxel: Int, depth: Double): Int {
    const { levels, faces } = this.palette;
    const own = voxel.field(VOXEL.hue);
    const place = depth.mul(1.6).sub(0.25).mul(DEPTH_BANDS).floor().toInt();
    const band = place.max(0).min(DEPTH_BANDS - 1);
    const hue = this.byDepth ? own.le(RAMP_END).select(band, own) : own;
    const fogged = Double.of(1).sub(depth.sub(0.3).div(0.7).max(0).mul(FOG));
    const faded = Double.of(1).sub(voxel.field(VOXEL.fade).toDouble().div(FULL));
    const sunk = Double.of(1).sub(fogged.mul(faded));
    const last = levels - 1;
    const level = sunk.div(DEEPEST).mul(last).add(0.5).toInt().min(last);
    return Int.load(hue.mul(4), this.firsts).add(level.mul(faces));
  }

  private stamp(size: Int, across: Int, down: Int, ink: Int): void {
    const { address, end, rowBytes, offset, least, most } = this.sprites.row(size);
    const { width } = this.surface;
    when(end.not(), () => this.load(size));
    const place = Ints.splat(across).swizzle('xYxY', Ints.splat(down));
    const stampWhole = (): void => {
      const inks = Bytes.splat(ink);
      const row = variable(offset.add(down.mul(width), across));
      const length = rowBytes.read();
      each(address, end, length, (line) => {
        each(0, length, 16, (x) => {
          const faces = Bytes.load(line.add(x));
          const target = Bytes.at(row.add(x));
          target.set(faces.lt(0).select(target, faces.add(inks)));
        });
        row.advance(width);
      });
    };
    const isOutside = place.lt(least).or(place.gt(most)).bitmask().and(0b11);
    when(isOutside, () => this.stampPart(size, across, down, ink), stampWhole);
  }
}
