/** Whether there is room for a start, and if not, the way out that would work. */
import { openLimit } from '../../engine/choose.js';
import { InputError } from '../../engine/error.js';
import { fitsInMemory, formatBytes, largestSide } from '../../engine/limits.js';
import { bytesForNoise, canPlant } from '../../engine/open/stepper.js';
import { lifeWorld, type World } from '../../engine/rule.js';
import { extentOf, isRound, type Start } from '../../engine/seed.js';
import { MAX_SIDE, MIN_SIDE, filled, formatShape, volume, type Shape } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';
import { MAX_OPEN_CELLS, sizeIn } from '../../patterns/place.js';

/** The most cells that noise is drawn for in open space. */
const MAX_OPEN_DRAWS = 2 ** 32;

/** `isChosen` says that brane chose the grid's size, and `mayBeOpen` that the command has open space. */
export function checkRoom(
  pattern: Pattern,
  world: World,
  memory: number,
  { isChosen = false, mayBeOpen = true },
): void {
  const { shape, edges, tube } = world;
  const size = sizeIn(pattern, shape.length);
  if (tube?.sides.some((side, axis) => side > 0 && side < size[axis]))
    throw new InputError(
      `the pattern is ${size.join('x')} and does not fit its own grid; give n=, or edges=open`,
    );
  if (edges === 'open') {
    if (pattern.cells <= MAX_OPEN_CELLS) return;
    if (
      pattern.tree &&
      canPlant(lifeWorld(world, 'a macrocell file'), pattern.tree.cube, pattern.rank)
    )
      return;
    throw new InputError(
      `its ${pattern.cells} cells are past the limit of ${MAX_OPEN_CELLS} in open space; use a part of it`,
    );
  }
  const isPossible = (sides: Shape): boolean =>
    Math.max(...sides) <= MAX_SIDE && fitsInMemory({ ...world, shape: sides }, memory);
  const holds = size.every((side, axis) => side <= shape[axis]);
  if (holds && isPossible(shape)) return;
  const least = size.map((side) => Math.max(side, MIN_SIDE));
  const enough = [
    filled(shape.length, Math.max(...least)),
    least.map((side, axis) => Math.max(side, shape[axis])),
    least,
  ].find(isPossible);
  const orSmaller = pattern.isMaterial ? ', or a smaller span=' : '';
  const is = `the pattern is ${size.join('x')}`;
  if (!enough)
    throw new InputError(
      `${is}, and no grid that large fits in the limit on memory; use ${mayBeOpen ? 'edges=open' : 'a part of it'}${orSmaller}`,
    );
  const orOpen = orSmaller || (mayBeOpen ? ', or edges=open' : '');
  if (!holds)
    throw new InputError(
      `${is} and does not fit n=${formatShape(shape)}; use n=${formatShape(enough)} or more${orOpen}`,
    );
  if (!isChosen) return;
  const side = largestSide((n) => isPossible(filled(shape.length, n)));
  const most = side >= Math.max(...least) ? side : formatShape(least);
  throw new InputError(
    `${is}, and n=${formatShape(shape)}, which would leave it room, is past the limit on memory; use n=${most}${orOpen}`,
  );
}

export function checkOpenStart(start: Start, world: World, memory: number): void {
  const { shape } = world;
  const { box, share } = extentOf(shape, start);
  const places = volume(box.low.map((x, axis) => box.high[axis] - x));
  const cause = `edges=open: init=${start.init} at n=${formatShape(shape)} and d=${shape.length}`;
  const mend = `lower ${isRound(start.init) ? 'radius=' : 'n=, or use init=ball'}`;
  if (places > MAX_OPEN_DRAWS)
    throw new InputError(`${cause} covers more than the limit of ${MAX_OPEN_DRAWS} cells; ${mend}`);
  const needed = share * bytesForNoise(lifeWorld(world, 'noise in open space'), box, start.dens);
  const limit = openLimit(memory);
  if (needed > limit)
    throw new InputError(
      `${cause} needs about ${formatBytes(needed)} of memory and the limit is ${formatBytes(limit)}; ${mend}`,
    );
}
