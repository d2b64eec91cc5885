/** Runs a world again beside the one that is shown, for the ages, fading colours and trail that a still of it has. */
import { pastIdOf } from '../../pipeline/live-view.js';
import { SliceHistory } from '../../pipeline/slice-history.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import type { Shot } from '../../renderer/frame.js';
import type { Slice } from '../../slicer/slice.js';
import { type Changes, EditedSimulation } from './edited-simulation.js';

export class Replay {
  private readonly simulation: EditedSimulation;
  private id?: string;
  private history!: SliceHistory;
  /** The last age that the history has taken. */
  private taken = -1;

  constructor(config: RunConfig) {
    this.simulation = new EditedSimulation(config);
  }

  /** The slices of a shot at an age, or nothing if the deadline comes first. The next call then goes on. */
  slicesAt(age: number, shot: Shot, changes: Changes, deadline: number): Slice[] | undefined {
    const { simulation } = this;
    const id = JSON.stringify([pastIdOf(shot), shot.view, changes]);
    if (id !== this.id || age < simulation.age) {
      simulation.restart(undefined, changes);
      this.id = id;
      this.history = new SliceHistory(simulation, shot);
      this.taken = -1;
    }
    const from = Math.max(simulation.changedAt ?? 0, age - this.history.lookBack);
    while (simulation.age < age) {
      if (performance.now() > deadline) return undefined;
      if (simulation.age >= from) this.history.remember(shot.view, this.takesAgain());
      simulation.stepHere(Math.max(1, from - simulation.age), deadline);
    }
    return this.history.take(shot.view, this.takesAgain());
  }

  private takesAgain(): boolean {
    const again = this.taken === this.simulation.age;
    this.taken = this.simulation.age;
    return again;
  }
}
