import type { Crew } from '../stepper.js';
import type { World } from '../rule.js';
import { filled, type Point } from '../shape.js';
import { bytesToStep, Convolver } from './convolver.js';
import { isQuickSize, paddedSize } from './line.js';
import { indexIn, lengthFor, type Patch, patchOn } from './patch.js';
import type { Extent, Plan } from './plan.js';
import { type LeniaRule, reachOf } from './rule.js';
import { LeniaStepper } from './stepper.js';

/** A transform wraps round by itself. Dead edges need a margin of zeros, and an awkward side one of copies. */
function extentsOf({ shape, edges, rule }: World<LeniaRule>): Extent[] {
  const reach = reachOf(rule);
  return shape.map((side) => {
    const whole = { sources: side, targets: side, shift: 0 };
    if (edges === 'dead') return { ...whole, size: paddedSize(side + reach) };
    if (isQuickSize(side)) return { ...whole, size: side };
    return { ...whole, size: paddedSize(side + 2 * reach), overlap: reach };
  });
}

export function leniaGridBytes(world: World<LeniaRule>, threads = 1): number {
  return bytesToStep(extentsOf(world), world.rule, threads);
}

/** A torus or a grid with dead edges. It has two patches, and each step makes one from the other. */
export class LeniaGrid extends LeniaStepper {
  private readonly plan: Plan;
  private cells: Patch;

  constructor(world: World<LeniaRule>, crew?: Crew) {
    super(world, new Convolver(world.rule, world.shape.length, Infinity, crew));
    this.plan = this.convolver.prepare(extentsOf(world));
    const box = { low: filled(world.shape.length, 0), high: world.shape };
    [this.cells, ...this.previous] = [this.plan.source, this.plan.target].map((address) =>
      patchOn(box, this.convolver.floatsAt(address, lengthFor(box))),
    );
  }

  get(point: Point): number {
    return this.cells.values[indexIn(this.cells, point)];
  }

  set(point: Point, value: number): void {
    this.cells.values[indexIn(this.cells, point)] = value;
  }

  setRun(start: Point, length: number, value: number): void {
    const first = indexIn(this.cells, start);
    this.cells.values.fill(value, first, first + length);
  }

  clear(): void {
    for (const { values } of [this.cells, ...this.previous]) values.fill(0);
    this.age = 0;
  }

  protected patches(): readonly Patch[] {
    return [this.cells];
  }

  protected stepOnce(): void {
    const [next] = this.previous;
    const [before, after] = [this.cells, next].map(({ values }) => values.byteOffset);
    this.convolver.step({ plan: this.plan, source: before, before, after });
    this.previous = [this.cells];
    this.cells = next;
  }
}
