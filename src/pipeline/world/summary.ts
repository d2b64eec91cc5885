/** What a run says about itself: before, in its caption, and after. */
import { traitsOf } from '../../engine/family.js';
import { formatRule, invisibleFraction } from '../../engine/rule.js';
import { axisName, formatShape, modulo } from '../../engine/shape.js';
import { type Causes, countCauses } from '../../slicer/cause.js';
import { hiddenAxes, slicePosition, type View } from '../../slicer/view.js';
import type { RunConfig } from './config.js';
import type { Reporter } from './reporter.js';
import type { Simulation } from './simulation.js';

export const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

export function hiddenShare({ world, view }: RunConfig): string {
  return percent(invisibleFraction(world.rule, view.axes.length, world.shape.length));
}

/** The parts of a caption. `moving` is the view, if that changes from frame to frame. */
export function labelOf(config: RunConfig, generation: number, moving?: View): string[] {
  const { world, view } = config;
  const turned = moving?.turn && `turn ${Math.round(modulo(moving.turn.degrees, 360))}°`;
  return [
    `k=${view.axes.length} d=${world.shape.length}`,
    formatRule(world.rule),
    `${hiddenShare(config)} hidden`,
    `gen ${generation}`,
    ...(moving ? [turned ?? slicePosition(moving)] : []),
  ];
}

/** `isWhole` says that every cell is drawn, whatever the slice. */
export function introduce(config: RunConfig, { say }: Reporter, isWhole = false): void {
  const { world, view } = config;
  const k = view.axes.length;
  const d = world.shape.length;
  const seen =
    isWhole || k === d ? `all of ${d}D` : `a ${k}D slice of ${d}D at ${slicePosition(view)}`;
  const unseen = isWhole ? '' : `, invisible fraction ${hiddenShare(config)}`;
  say(
    `brane: ${seen}, n=${formatShape(world.shape)}, edges=${world.edges}, rule ${formatRule(world.rule)}${unseen}`,
  );
  for (const note of config.notes) say(`note: ${note}`);
}

/** A still that has no cell in it. */
export interface Blank {
  readonly generation: number;
  readonly view: View;
  /** Whether its slice has cells, which the camera misses. */
  readonly isOutOfSight: boolean;
}

/** Watches a run's generations go by in order to sum them up. */
export class RunSummary {
  private everVisible: boolean;
  private readonly total: Causes = { births: 0, deaths: 0, hidden: 0 };

  /** `slice` is whether an empty slice would spoil the result; `causes` is whether to count them. */
  constructor(
    private readonly simulation: Simulation,
    private readonly reporter: Reporter,
    private readonly watch: { slice: boolean; causes: boolean },
  ) {
    this.everVisible = !watch.slice;
  }

  /** Whether it has anything more to learn from the generations before the last. */
  get isWatching(): boolean {
    return this.watch.causes || !this.everVisible;
  }

  /** Looks at the present generation, and gives the changes that brought it if causes are counted. */
  observe(view = this.simulation.config.view): Causes {
    const { simulation, total } = this;
    this.everVisible ||= simulation.visible(view) > 0;
    if (!this.watch.causes || simulation.age === 0) return { births: 0, deaths: 0, hidden: 0 };
    const causes = countCauses(simulation.stepper, view);
    for (const kind of ['births', 'deaths', 'hidden'] as const) total[kind] += causes[kind];
    return causes;
  }

  conclude(blank?: Blank): void {
    const { simulation, total } = this;
    const { config } = simulation;
    const { say } = this.reporter;
    if (this.watch.causes) {
      const changes = total.births + total.deaths;
      say(
        `hidden cause: ${percent(total.hidden / Math.max(1, changes))} of ${changes} visible changes, beside an invisible fraction of ${hiddenShare(config)}`,
      );
    }
    if (simulation.stepper.population() === 0) {
      // Under B0 an empty grid comes back to life.
      const { fillsSpace, isContinuous } = traitsOf(config.world.rule);
      if (fillsSpace) return;
      const mend = config.placed
        ? 'another rule= or fewer steps='
        : `another seed=, dens= or rule=; "brane ${isContinuous ? 'list" has' : 'search" finds'} rules that live`;
      say(`warning: everything has died by generation ${simulation.generation}; try ${mend}`);
    } else if (!this.everVisible) {
      const banded = !config.placed && config.start.init === 'band';
      const mend = banded
        ? `try slice=${Math.round(config.start.wc)}`
        : whereabouts(simulation, config.view);
      say(
        `warning: the slice stayed empty, though there is life outside it; ${mend}, more steps= or view=shadow`,
      );
    } else if (blank?.isOutOfSight) {
      say(
        `warning: the picture of generation ${blank.generation} has no cell in it, as they all lie outside the frame; lower zoom=, move aim=, or use zoom=fit`,
      );
    } else if (blank) {
      const isNow =
        blank.generation === simulation.generation && simulation.visible(blank.view) === 0;
      const mend = isNow ? whereabouts(simulation, blank.view) : 'try another slice=';
      const follow = config.world.edges === 'open' ? ', zoom=follow' : '';
      say(
        `warning: the picture of generation ${blank.generation} has no cell in it; ${mend}${follow} or view=shadow`,
      );
    }
  }
}

/** Where the cells lie along the hidden axes, and the nearest slice that has one. */
function whereabouts({ stepper }: Simulation, view: View): string {
  const hidden = hiddenAxes(view);
  const low = hidden.map(() => Infinity);
  const high = hidden.map(() => -Infinity);
  let nearest = { distance: Infinity, place: low };
  stepper.forEach((point) => {
    let distance = 0;
    hidden.forEach((axis, i) => {
      low[i] = Math.min(low[i], point[axis]);
      high[i] = Math.max(high[i], point[axis]);
      distance += Math.abs(point[axis] - view.at[axis]);
    });
    if (distance < nearest.distance)
      nearest = { distance, place: hidden.map((axis) => point[axis]) };
  });
  const spans = hidden.map(
    (axis, i) => `${axisName(axis)}=${low[i]}${high[i] > low[i] ? ` to ${high[i]}` : ''}`,
  );
  return `the cells are at ${spans.join(', ')} and the slice at ${slicePosition(view)}, so try slice=${nearest.place.join(',')}`;
}
