/** What a run says about itself, before and after. */
import { formatRule } from '../engine/rule.js';
import { formatShape } from '../engine/shape.js';
import { hiddenShare, percent, slicePosition } from '../run/design.js';
import type { Plan } from '../run/plan.js';
import type { Simulation } from '../run/simulation.js';
import { countCauses, type Causes } from '../slice/cause.js';
import { say } from './console.js';

export function introduce(plan: Plan): void {
  const { world, view } = plan;
  const [k, d] = [view.axes.length, world.shape.length];
  const seen = k === d ? `all of ${d}D` : `a ${k}D slice of ${d}D at ${slicePosition(view)}`;
  const edges = world.edges === 'dead' ? ', dead edges' : '';
  say(
    `brane: ${seen}, n=${formatShape(world.shape)}${edges}, rule ${formatRule(world.rule)}, invisible fraction ${hiddenShare(plan)}`,
  );
  for (const note of plan.notes) say(`note: ${note}`);
}

/** Watches the generations go by, in order to sum them up. */
export class Commentary {
  private everVisible: boolean;
  private readonly total: Causes = { births: 0, deaths: 0, hidden: 0 };

  /** `slice` is whether an empty slice would spoil the result; `causes` is whether to count them. */
  constructor(
    private readonly simulation: Simulation,
    private readonly watch: { slice: boolean; causes: boolean },
  ) {
    this.everVisible = !watch.slice;
  }

  /** Looks at the present generation, and gives the changes that brought it if causes are counted. */
  observe(): Causes {
    const { simulation, total } = this;
    this.everVisible ||= simulation.visible() > 0;
    if (!this.watch.causes || simulation.age === 0) return { births: 0, deaths: 0, hidden: 0 };
    const causes = countCauses(simulation.stepper, simulation.plan.view);
    for (const key of ['births', 'deaths', 'hidden'] as const) total[key] += causes[key];
    return causes;
  }

  conclude(): void {
    const { simulation, total } = this;
    const { plan } = simulation;
    if (this.watch.causes) {
      const changes = total.births + total.deaths;
      say(
        `hidden cause: ${percent(total.hidden / Math.max(1, changes))} of ${changes} visible changes, beside an invisible fraction of ${hiddenShare(plan)}`,
      );
    }
    if (simulation.stepper.population() === 0) {
      const mend = plan.placed
        ? 'another rule= or fewer steps='
        : 'another dens= or rule=; "brane search" finds rules that live';
      say(`warning: everything has died by generation ${simulation.generation}; try ${mend}`);
    } else if (!this.everVisible) {
      const banded = !plan.placed && plan.start.init === 'band';
      say(
        `warning: the slice stayed empty, though there is life outside it; try ${banded ? `slice=${Math.round(plan.start.wc)}` : 'another slice='}, more steps= or view=shadow`,
      );
    }
  }
}
