import { InputError, outOfMemory } from '../error.js';
import { traitsOf } from '../family.js';
import type { Crew } from '../stepper.js';
import type { World } from '../rule.js';
import { type Box, boxAround, overlapOf, type Point, sum, widened } from '../shape.js';
import { bytesToStep, Convolver } from './convolver.js';
import { paddedSize } from './line.js';
import { copyPatch, holds, indexIn, lengthFor, type Patch, patchOn } from './patch.js';
import { ceilingsOf, groupsOf, type Piece, piecesOf, type TargetBox, targetsOf } from './pieces.js';
import { type LeniaRule, reachOf } from './rule.js';
import { LeniaStepper } from './stepper.js';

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
    super(world, new Convolver(world.rule, world.shape.length, limit, crew));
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
    this.demand(held + bytesToStep(extents, world.rule));
    const plan = convolver.prepare(extents);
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
