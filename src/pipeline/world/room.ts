/** The space that a start gets, whether there is room for it, and if not, the way out that would work. */
import { checkWorld, openLimit } from '../../engine/choose.js';
import { blame, InputError } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { checkMemory, fitsInMemory, formatBytes, largestSide } from '../../engine/limits.js';
import type { StatedGrid } from '../../engine/notation.js';
import { bytesForNoise, canPlant } from '../../engine/open/stepper.js';
import { isLenia, lifeWorld, type Rule, type World } from '../../engine/rule.js';
import { extentOf, isRound, type Start } from '../../engine/seed.js';
import {
  MAX_SIDE,
  MIN_SIDE,
  filled,
  formatShape,
  volume,
  type Point,
  type Shape,
} from '../../engine/shape.js';
import { over } from '../../options/texts.js';
import type { Settled } from '../../options/option.js';
import type { WORLD } from '../../options/world.js';
import type { Pattern } from '../../patterns/pattern.js';
import { cornerFor, MAX_OPEN_CELLS, sizeIn } from '../../patterns/place.js';

/** The most cells that noise is drawn for in open space. */
const MAX_OPEN_DRAWS = 2 ** 32;
/** About what a continuous rule takes there for each cell of its start's box. */
const CONTINUOUS_BYTES = 16;

export interface Space {
  readonly world: World;
  /** A pattern takes the place of the start's noise. */
  readonly placed?: { readonly pattern: Pattern; readonly corner: Point };
  /** Whether it is open only because nothing stated a grid for its pattern. */
  readonly isOpenByDefault: boolean;
  /** Things that the user should be told about how the options were read. */
  readonly notes: readonly string[];
}

/** The options decide first, then the `grid` that the rule or the file states, and then the `sides` that suit the start. */
export function spaceFor(
  { n, at, ...options }: Settled<typeof WORLD>,
  {
    rule,
    grid,
    pattern,
    sides,
  }: { rule: Rule; grid?: StatedGrid; pattern?: Pattern; sides: Shape },
  memory: number,
  mayBeOpen: boolean,
): Space {
  const d = sides.length;
  const mayGoOpen = !options.edges && !n && mayBeOpen && !traitsOf(rule).fillsSpace;
  // A stated side of 0 has no edges, which only open space can give.
  const isEndless = mayGoOpen && grid?.sides.includes(0);
  // A pattern that states no grid was made for unbounded space. Material, such as a mesh, was made for none.
  const isOpenByDefault = mayGoOpen && pattern !== undefined && !pattern.isMaterial && !grid;
  const edges = options.edges ?? (isEndless || isOpenByDefault ? 'open' : (grid?.edges ?? 'wrap'));
  // The box that a run in open space started in says nothing of the grid that it would need now.
  const holds = grid && (grid.edges !== 'open' || edges === 'open');
  const stated = holds ? statedSides(grid, pattern?.rank ?? d) : undefined;
  const shape = n
    ? over('n', () => givenShape(n, d))
    : sides.map((side, axis) => stated?.[axis] || Math.min(side, MAX_SIDE));
  if (shape.some((side) => side < MIN_SIDE || side > MAX_SIDE))
    throw new InputError(
      `${pattern?.source ?? 'rule'}: a grid of ${formatShape(shape)} is not possible, as sides go from ${MIN_SIDE} to ${MAX_SIDE}; give n=`,
    );
  const walls = shape.map((side, axis) => (stated?.[axis] === 0 ? 0 : side));
  const tube = grid && isEndless && walls.some(Boolean) && { sides: walls, edges: grid.edges };
  const world: World = tube ? { shape, rule, edges, tube } : { shape, rule, edges };
  const isChosen = !n && shape.some((_, axis) => !stated?.[axis]);
  const placed =
    pattern &&
    blame(pattern.source, () => {
      checkRoom(pattern, world, memory, { isChosen, mayBeOpen });
      if (!n) checkMemory(world, memory);
      if (at && at.length > d)
        throw new InputError(
          `at=${at.join(',')} has more values than d=${d}; give one for each axis`,
        );
      return { pattern, corner: cornerFor(pattern, world, stated, at, isChosen) };
    });
  over('n', () => checkWorld(world, memory));
  // Cells that have a rule may have been meant for more room than brane chose.
  const wraps = pattern && isChosen && !options.edges && edges === 'wrap';
  const mend = mayGoOpen
    ? 'it states no space of its own; give edges=open for no walls'
    : 'its rule would fill open space; give n= for more room';
  const notes =
    wraps && (!pattern.isMaterial || options.rule)
      ? [`${pattern.source} wraps round n=${formatShape(shape)}, as ${mend}`]
      : [];
  return { world, placed, isOpenByDefault, notes };
}

export function statedSides({ sides }: StatedGrid, rank: number): Shape {
  return sides.length === 1 ? filled(rank, sides[0]) : sides;
}

function givenShape(sides: Shape, d: number): Shape {
  if (sides.length === 1) return filled(d, sides[0]);
  if (sides.length === d) return sides;
  throw new InputError(
    `n=${sides.join('x')} gives ${sides.length} sides but d=${d}; give one side, or ${d}, or set d=${sides.length}`,
  );
}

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
  const { shape, edges } = world;
  if (edges !== 'open') return;
  const { box, share } = extentOf(shape, start);
  const places = volume(box.low.map((x, axis) => box.high[axis] - x));
  const cause = `edges=open: init=${start.init} at n=${formatShape(shape)} and d=${shape.length}`;
  const mend = `lower ${isRound(start.init) ? 'radius=' : 'n=, or use init=ball'}`;
  if (places > MAX_OPEN_DRAWS)
    throw new InputError(`${cause} covers more than the limit of ${MAX_OPEN_DRAWS} cells; ${mend}`);
  const needed = isLenia(world)
    ? CONTINUOUS_BYTES * places
    : share * bytesForNoise(lifeWorld(world, 'noise in open space'), box, start.dens);
  const limit = openLimit(memory);
  if (needed > limit)
    throw new InputError(
      `${cause} needs about ${formatBytes(needed)} of memory and the limit is ${formatBytes(limit)}; ${mend}`,
    );
}
