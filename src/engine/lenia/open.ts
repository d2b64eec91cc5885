/**
 * Cuts open space into boxes. The cells are held in *pieces*, each with no empty layer across it, and a
 * step makes *targets*, outside which it can be shown that nothing grows. Both follow from the
 * cells alone, so a run that is saved and opened goes on with the same bits.
 */
import { InputError, outOfMemory } from '../error.js';
import { traitsOf } from '../family.js';
import type { World } from '../rule.js';
import {
  type Box,
  boxAround,
  isEmpty,
  overlapOf,
  type Point,
  range,
  sidesOf,
  sum,
  widened,
} from '../shape.js';
import type { Crew } from '../stepper.js';
import { bytesToStep } from './convolver.js';
import { paddedSize } from './hartley.js';
import { growthOf, type LeniaRule, reachOf } from './rule.js';
import {
  copyPatch,
  forEachRowIn,
  holds,
  indexIn,
  lengthFor,
  LeniaStepper,
  type Patch,
  patchOn,
} from './stepper.js';

interface Piece extends Patch {
  /** For each axis, the mass of each layer. */
  readonly masses: readonly Float64Array[];
}

/** The rounding in a potential is less than this. */
const ROUNDING = 1e-6;

/**
 * Takes from a box the layers that fail a test. It is cut across the first axis that has a gap, and
 * trimmed along those that have none.
 */
function partsOf(box: Box, isKept: (axis: number, x: number) => boolean): Box[] {
  let parts = [box];
  box.low.forEach((first, axis) => {
    const runs: number[][] = [];
    for (let x = first; x < box.high[axis]; x++) {
      if (!isKept(axis, x)) continue;
      if (runs.at(-1)?.[1] === x) runs.at(-1)![1]++;
      else runs.push([x, x + 1]);
    }
    if (runs.length > 1 && parts.length > 1) return;
    parts = parts.flatMap(({ low, high }) =>
      runs.map(([from, to]) => ({ low: low.with(axis, from), high: high.with(axis, to) })),
    );
  });
  return parts;
}

function piecesOf(patch: Patch): Piece[] {
  const { values, low } = patch;
  const masses = sidesOf(patch).map((side) => new Float64Array(side));
  forEachRowIn(patch, patch, (start, from, to) => {
    const alongX = masses[0];
    let mass = 0;
    for (let i = from; i < to; i++)
      if (values[i] > 0) {
        mass += values[i];
        alongX[i - from] += values[i];
      }
    for (let axis = 1; mass > 0 && axis < low.length; axis++)
      masses[axis][start[axis] - low[axis]] += mass;
  });
  const parts = partsOf(patch, (axis, x) => masses[axis][x - low[axis]] > 0);
  if (parts.length !== 1) return parts.flatMap((part) => piecesOf({ ...patch, ...part }));
  const [tight] = parts;
  const kept = masses.map((all, axis) =>
    all.subarray(tight.low[axis] - low[axis], tight.high[axis] - low[axis]),
  );
  return [{ ...patch, ...tight, masses: kept }];
}

/** Sorts boxes into groups that are parted by more than `gap` layers. */
function groupsOf<T extends Box>(boxes: readonly T[], gap: number): T[][] {
  for (const axis of range(boxes.length > 1 ? boxes[0].low.length : 0)) {
    const groups: T[][] = [];
    let end = -Infinity;
    for (const box of boxes.toSorted((a, b) => a.low[axis] - b.low[axis])) {
      if (box.low[axis] > end + gap) groups.push([]);
      groups.at(-1)!.push(box);
      end = Math.max(end, box.high[axis]);
    }
    if (groups.length > 1) return groups.flatMap((group) => groupsOf(group, gap));
  }
  return boxes.length > 0 ? [[...boxes]] : [];
}

/** The box that a piece can reach, and by kernel, axis and layer the most that it adds to a potential there. */
interface Influence extends Box {
  readonly piece: Piece;
  readonly most: readonly (readonly Float64Array[])[];
}

/** For each kernel, its greatest weight in the layer at each distance. */
function ceilingsOf(rule: LeniaRule, weights: readonly Float64Array[]): number[][] {
  return weights.map((all) =>
    range(reachOf(rule) + 1).map((x) => all.subarray(x * x).reduce((a, b) => Math.max(a, b), 0)),
  );
}

interface TargetBox extends Box {
  /** The pieces within its reach. */
  readonly pieces: readonly Piece[];
}

function targetsOf(pieces: readonly Piece[], rule: LeniaRule, ceilings: number[][]): TargetBox[] {
  const reach = reachOf(rule);
  const influences = pieces.map((piece) => ({
    ...widened(piece, reach),
    piece,
    most: ceilings.map((ceiling) =>
      piece.masses.map((masses) => {
        const most = new Float64Array(masses.length + 2 * reach);
        for (let i = 0; i < masses.length; i++)
          for (let x = -reach; x <= reach; x++)
            most[i + reach + x] += masses[i] * ceiling[Math.abs(x)];
        return most;
      }),
    ),
  }));
  return groupsOf(influences, 0).flatMap((group) => narrowed(boxAround(group), group, rule));
}

/** Takes from a box every layer that has no cells and can have no growth. A box that falls apart is narrowed again. */
function narrowed(box: Box, all: readonly Influence[], rule: LeniaRule): TargetBox[] {
  const influences = all.filter((influence) => !isEmpty(overlapOf(influence, box)));
  const inside = influences
    .map(({ piece }) => overlapOf(piece, box))
    .filter((part) => !isEmpty(part));
  const isWanted = (axis: number, x: number): boolean => {
    if (inside.some(({ low, high }) => x >= low[axis] && x < high[axis])) return true;
    // A growth rises until its potential is m.
    const potentials = rule.kernels.map(({ m }, k) => {
      const added = influences.map(({ low, most }) => most[k][axis][x - low[axis]] ?? 0);
      return Math.min(m, ROUNDING + sum(added));
    });
    return growthOf(rule, potentials) > 0;
  };
  const parts = partsOf(box, isWanted);
  if (parts.length !== 1) return parts.flatMap((part) => narrowed(part, influences, rule));
  return [{ ...parts[0], pieces: influences.map(({ piece }) => piece) }];
}

export function checkOpenLenia(rule: LeniaRule): void {
  if (traitsOf(rule).fillsSpace)
    throw new InputError(
      'this rule grows in empty space, so it would fill all of it; raise m, lower s or use edges=wrap',
    );
}

/** Open space. Each creature is stepped in a box of its own, and every other cell is exactly 0. */
export class LeniaSpace extends LeniaStepper {
  private pieces: readonly Piece[] = [];
  /** Cells that are set outside every piece wait in small cubes, which go by their corners. */
  private readonly drafts = new Map<string, Patch>();
  private lastDraft?: Patch;
  private isEdited = false;
  private readonly ceilings: number[][];

  constructor(
    world: World<LeniaRule>,
    private readonly limit: number,
    crew?: Crew,
  ) {
    super(world, crew);
    checkOpenLenia(world.rule);
    this.ceilings = ceilingsOf(world.rule, this.convolver.weights);
  }

  override setRule(rule: LeniaRule): void {
    checkOpenLenia(rule);
    super.setRule(rule);
  }

  get(point: Point): number {
    const patch = this.patchAt(point, false);
    return patch ? patch.values[indexIn(patch, point)] : 0;
  }

  set(point: Point, value: number): void {
    const patch = this.patchAt(point, value > 0);
    if (patch) patch.values[indexIn(patch, point)] = value;
    this.isEdited = true;
  }

  clear(): void {
    this.pieces = this.previous = [];
    this.dropDrafts();
    this.age = 0;
  }

  bounds(): Box | undefined {
    return this.patches().length > 0 ? boxAround(this.pieces) : undefined;
  }

  protected patches(): readonly Piece[] {
    if (!this.isEdited) return this.pieces;
    const groups = groupsOf([...this.pieces, ...this.drafts.values()].flatMap(piecesOf), 0);
    this.demand(4 * sum(groups.map((group) => lengthFor(boxAround(group)))));
    this.pieces = groups.flatMap((group) => {
      const whole = patchOn(boxAround(group));
      for (const part of group) copyPatch(part, whole);
      return piecesOf(whole);
    });
    this.dropDrafts();
    return this.pieces;
  }

  protected stepOnce(): void {
    const pieces = this.patches();
    const targets = targetsOf(pieces, this.world.rule, this.ceilings);
    const held = 4 * sum([...pieces, ...targets].map(lengthFor));
    this.pieces = targets.flatMap((target) => this.stepTarget(target, held));
    this.previous = pieces;
  }

  private stepTarget(target: TargetBox, held: number): Piece[] {
    const { convolver, world } = this;
    const reach = reachOf(world.rule);
    const seen = target.pieces.map((piece) => overlapOf(piece, widened(target, reach)));
    const source = boxAround(seen);
    // The transform wraps round, and must put the image of every source out of every target's reach.
    const extents = target.low.map((low, axis) => {
      const high = target.high[axis];
      const first = source.low[axis];
      const end = source.high[axis];
      const size = paddedSize(Math.max(high - first + reach, end - low + reach, high - low));
      return { size, sources: end - first, targets: high - low, shift: low - first };
    });
    const need = bytesToStep(extents, world.rule, convolver.crew?.threads);
    this.demand(held + need);
    const plan = convolver.prepare(extents, this.limit - need);
    const load = (box: Box, address: number): Patch => {
      const patch = patchOn(box, convolver.floatsAt(address, lengthFor(box)).fill(0));
      for (const piece of target.pieces) copyPatch(piece, patch);
      return patch;
    };
    load(source, plan.source);
    const made = load(target, plan.target);
    convolver.step({ plan, source: plan.source, before: plan.target, after: plan.target });
    return piecesOf({ ...made, values: made.values.slice() });
  }

  private patchAt(point: Point, mayAdd: boolean): Patch | undefined {
    for (const piece of this.pieces) if (holds(piece, point)) return piece;
    if (this.lastDraft && holds(this.lastDraft, point)) return this.lastDraft;
    if (!mayAdd && this.drafts.size === 0) return undefined;
    const sideOf = (axis: number): number => (axis === 0 ? 32 : axis < 4 ? 4 : 1);
    const low = point.map((x, axis) => sideOf(axis) * Math.floor(x / sideOf(axis)));
    const key = low.join();
    if (mayAdd && !this.drafts.has(key)) {
      const draft = patchOn({ low, high: low.map((x, axis) => x + sideOf(axis)) });
      // Drafts are copied into pieces, and a step needs as much again.
      this.demand(4 * draft.values.byteLength * this.drafts.size);
      this.drafts.set(key, draft);
    }
    return (this.lastDraft = this.drafts.get(key));
  }

  private dropDrafts(): void {
    this.drafts.clear();
    this.lastDraft = undefined;
    this.isEdited = false;
  }

  private demand(bytes: number): void {
    if (bytes > this.limit) throw outOfMemory(this.limit);
  }
}
