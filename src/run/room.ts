/** Whether there is room for a start, and if not, the way out that would work. */
import { InputError } from '../engine/error.js';
import { fitsInMemory, largestSide } from '../engine/limits.js';
import type { World } from '../engine/rule.js';
import type { Start } from '../engine/seed.js';
import { MAX_SIDE, MIN_SIDE, filled, formatShape, volume, type Shape } from '../engine/shape.js';
import type { Pattern } from '../patterns/pattern.js';
import { sizeIn } from '../patterns/place.js';

/** In open space a start is set a cell at a time, so there are limits on the cells set and those drawn for. */
const MAX_OPEN_CELLS = 2 ** 28;
const MAX_OPEN_DRAWS = 2 ** 32;

/** `isChosen` says that brane chose the grid's size, and `mayBeOpen` that the command has open space. */
export function checkRoom(
  pattern: Pattern,
  world: World,
  memory: number,
  { isChosen = false, mayBeOpen = true },
): void {
  const { shape, edges } = world;
  if (edges === 'open') {
    if (pattern.cells <= MAX_OPEN_CELLS) return;
    throw new InputError(
      `its ${pattern.cells} cells are past the limit of ${MAX_OPEN_CELLS} in open space; use a part of it`,
    );
  }
  const size = sizeIn(pattern, shape.length);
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
  const is = `the pattern is ${size.join('x')}`;
  if (!enough)
    throw new InputError(
      `${is}, and no grid that large fits in the limit on memory; use ${mayBeOpen ? 'edges=open' : 'a part of it'}`,
    );
  const orOpen = mayBeOpen ? ', or edges=open' : '';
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

export function checkOpenStart({ init, radius, wh }: Start, shape: Shape): void {
  const across = (reach: number, side: number): number => Math.min(side, 2 * reach + 1);
  const drawn = {
    cell: [1],
    noise: shape,
    band: shape.with(-1, across(wh, shape[shape.length - 1])),
    ball: shape.map((side) => across(radius, side)),
  }[init];
  if (volume(drawn) <= MAX_OPEN_DRAWS) return;
  throw new InputError(
    `edges=open: init=${init} at n=${formatShape(shape)} and d=${shape.length} covers more than the limit of ${MAX_OPEN_DRAWS} cells; lower ${init === 'ball' ? 'radius=' : 'n=, or use init=ball'}`,
  );
}
