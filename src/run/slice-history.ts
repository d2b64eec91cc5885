import { layoutFor, type Layout } from '../render/layout.js';
import type { RenderSettings } from '../render/renderer.js';
import { withTrail, type Slice } from '../slice/slice.js';
import { Slicer } from '../slice/slicer.js';
import type { View } from '../slice/view.js';
import type { Simulation } from './simulation.js';

/** Takes the pictures of a simulation, one for each panel, and keeps what they remember of the past. */
export class SliceHistory {
  private readonly slicer: Slicer;
  readonly layout: Layout;
  private trails: Slice[] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly settings: RenderSettings,
  ) {
    this.layout = layoutFor(settings);
    this.slicer = new Slicer(simulation.stepper, settings.mode, this.layout.resolution);
  }

  /** Generations to be taken before one that is shown, for it to look as it would in a longer run. */
  get memory(): number {
    return this.slicer.memory + (this.layout.resolution.length === 1 ? this.layout.trailRows : 0);
  }

  /** `again` takes the same generation anew, after an edit or a move, and leaves the past as it was. */
  take(view: View, again = false): Slice[] {
    const { age } = this.simulation;
    const slices = this.settings.shows.map((kind) =>
      kind === 'slice'
        ? this.slicer.slice(view, { stepped: age > 0, older: !again })
        : this.slicer.projection(view),
    );
    if (view.axes.length > 1) return slices;
    if (again && this.trails.length > 0) {
      return (this.trails = this.trails.map(({ shape, voxels }, i) => {
        const copy = voxels.slice();
        copy.set(slices[i].voxels);
        return { shape, voxels: copy };
      }));
    }
    return (this.trails = slices.map((line, i) =>
      withTrail(line, this.trails[i], this.layout.trailRows),
    ));
  }
}
