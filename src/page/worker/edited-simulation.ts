import type { RunConfig } from '../../pipeline/world/config.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import type { Edit } from '../messages.js';

/** A run in which the user's edits are made, each as its generation comes. */
export class EditedSimulation extends Simulation {
  private edits: readonly Edit[] = [];
  private made = 0;

  get isEdited(): boolean {
    return this.made > 0;
  }

  /** Whether these edits leave the run's past as it was, so that it need not start again. */
  allows(edits: readonly Edit[]): boolean {
    const isMade = (edit: Edit, i: number): boolean => {
      const { generation, cell, state } = edits[i] ?? {};
      const isSameCell = edit.cell.every((x, axis) => x === cell?.[axis]);
      return generation === edit.generation && state === edit.state && isSameCell;
    };
    const next = edits[this.made]?.generation ?? Infinity;
    return next >= this.generation && this.edits.slice(0, this.made).every(isMade);
  }

  /** Takes edits that it `allows`, and says whether that changed any cell. */
  take(edits: readonly Edit[]): boolean {
    const { made } = this;
    this.edits = edits;
    this.edit();
    return this.made > made;
  }

  override restart(config?: RunConfig, edits = this.edits): void {
    super.restart(config);
    this.made = 0;
    this.take(edits);
  }

  override stepHere(generations = 1, until = Infinity): void {
    const target = this.generation + generations;
    do {
      const stop = Math.min(target, this.edits[this.made]?.generation ?? Infinity);
      super.stepHere(stop - this.generation, until);
      this.edit();
    } while (this.generation < target && performance.now() < until);
  }

  private edit(): void {
    const { stepper, edits } = this;
    for (; edits[this.made]?.generation <= this.generation; this.made++) {
      const { cell, state } = edits[this.made];
      stepper.set(cell, state ?? (stepper.get(cell) === 1 ? 0 : 1));
    }
  }
}
