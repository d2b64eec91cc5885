import { cellListOf, forEachIn } from '../../engine/cells/list.js';
import type { Rule } from '../../engine/rule.js';
import { MAX_PACKED_CELLS } from '../../options/stamp.js';
import type { WorldSnapshot } from '../../patterns/write.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import { type Changes, type Tuning, tuningAt } from '../scene/scene.js';

/** The m and s of each kernel, one after another. A rule of whole states has none. */
export function growthsOf(rule: Rule): number[] {
  return rule.family === 'lenia' ? rule.kernels.flatMap(({ m, s }) => [m, s]) : [];
}

/** A run in which the user's edits and tunings are made, each as its generation comes. */
export class EditedSimulation extends Simulation {
  private changes: Changes = { edits: [], tunings: [] };
  private made = 0;
  /** The world just after the last change, once the run has gone on from there. */
  private kept?: WorldSnapshot;

  get rule(): Rule {
    const { rule } = this.config.world;
    const now = tuningAt(this.changes, this.generation);
    if (!now || rule.family !== 'lenia') return rule;
    const kernels = rule.kernels.map((each, i) => ({ ...each, m: now[2 * i], s: now[2 * i + 1] }));
    return { ...rule, kernels };
  }

  /** The age of the last change that options cannot tell, if there is one. A tuning at the start is only another rule. */
  get changedAt(): number | undefined {
    const first = this.config.firstGeneration;
    const { edits, tunings } = this.changes;
    const last = [edits.at(-1), tunings.findLast((each) => each.generation > first)];
    const ages = last.flatMap((each) => (each ? Math.max(0, each.generation - first) : []));
    return ages.length > 0 ? Math.max(...ages) : undefined;
  }

  /** The world from which a plain run gives this one, unless it has too many cells to be worth keeping. */
  get lastChange(): WorldSnapshot | undefined {
    if (this.age !== this.changedAt) return this.kept;
    return this.stepper.population() > MAX_PACKED_CELLS ? undefined : this.snapshot();
  }

  /** Whether these changes leave the run's past as it was, so that it need not start again. */
  allows({ edits, tunings }: Changes): boolean {
    const { generation, made } = this;
    const past = (all: readonly Tuning[]): Tuning[] =>
      all.filter((each) => each.generation < generation);
    const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
    return (
      (edits[made]?.generation ?? Infinity) >= generation &&
      same(edits.slice(0, made), this.changes.edits.slice(0, made)) &&
      same(past(tunings), past(this.changes.tunings))
    );
  }

  /** Takes changes that it `allows`, and says whether that set any cell. */
  take(changes: Changes): boolean {
    const { made } = this;
    this.changes = changes;
    this.change();
    return this.made > made;
  }

  override restart(config?: RunConfig, changes = this.changes): void {
    super.restart(config);
    this.made = 0;
    this.kept = undefined;
    this.take(changes);
  }

  override snapshot(view = this.config.view): WorldSnapshot {
    const { rule } = this;
    return { ...super.snapshot(view), rule, world: { ...this.config.world, rule } };
  }

  override stepHere(generations = 1, until = Infinity): void {
    const { edits, tunings } = this.changes;
    const target = this.generation + generations;
    do {
      if (this.age === this.changedAt) this.keep();
      const tuning = tunings.find((each) => each.generation > this.generation);
      const stops = [edits[this.made], tuning].map((each) => each?.generation ?? target);
      super.stepHere(Math.min(target, ...stops) - this.generation, until);
      this.change();
    } while (this.generation < target && performance.now() < until);
  }

  private keep(): void {
    const now = this.lastChange;
    const list = now && cellListOf(now.d, now.cells);
    this.kept = now && list && { ...now, cells: (visit) => forEachIn(list, visit) };
  }

  private change(): void {
    const { stepper } = this;
    const { edits } = this.changes;
    for (; edits[this.made]?.generation <= this.generation; this.made++) {
      const { cell, state } = edits[this.made];
      stepper.set(cell, state ?? (stepper.get(cell) === 1 ? 0 : 1));
    }
    stepper.setRule?.(this.rule);
  }
}
