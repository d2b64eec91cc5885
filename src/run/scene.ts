import type { Layout } from '../render/layout.js';
import type { Design } from '../render/painter.js';
import { withTrail, type Slice } from '../slice/slice.js';
import { Slicer } from '../slice/slicer.js';
import type { View } from '../slice/view.js';
import type { Simulation } from './simulation.js';

/** Takes the pictures of a simulation, one for each panel, and keeps what they remember of the past. */
export class Scene {
  private readonly slicer: Slicer;
  private trails: Slice[] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly design: Design,
    private readonly layout: Layout,
  ) {
    this.slicer = new Slicer(simulation.stepper, design.mode, layout.resolution);
  }

  /** Generations to be taken before one that is shown, for it to look as it would in a longer run. */
  get memory(): number {
    return this.slicer.memory + (this.layout.resolution.length === 1 ? this.layout.trailRows : 0);
  }

  /** `again` takes the same generation anew, after an edit or a move, and leaves the past as it was. */
  take(view: View, again = false): Slice[] {
    const { age } = this.simulation;
    const slices = this.design.shows.map((kind) =>
      kind === 'slice'
        ? this.slicer.slice(view, { stepped: age > 0, older: !again })
        : this.slicer.shadow(view),
    );
    if (view.axes.length > 1) return slices;
    if (again && this.trails.length > 0) {
      return (this.trails = this.trails.map(({ shape, looks }, i) => {
        const copy = looks.slice();
        copy.set(slices[i].looks);
        return { shape, looks: copy };
      }));
    }
    return (this.trails = slices.map((line, i) =>
      withTrail(line, this.trails[i], this.layout.trailRows),
    ));
  }
}
