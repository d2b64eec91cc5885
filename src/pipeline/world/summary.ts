/** What a run says about itself: before, in its caption, and after. */
import { traitsOf } from '../../engine/family.js';
import { formatRule, invisibleFraction } from '../../engine/rule.js';
import { formatShape, modulo } from '../../engine/shape.js';
import type { Frame } from '../../renderer/frame.js';
import { type Causes, countCauses } from '../../slicer/cause.js';
import {
  countVisible,
  hiddenAxes,
  nearestCell,
  slicePosition,
  type View,
} from '../../slicer/view.js';
import type { RunConfig } from './config.js';
import type { Simulation } from './simulation.js';
import { blankOf } from '../blank.js';

/** The one channel through which work tells of itself. */
export interface Reporter {
  say(message: string): void;
  /** Awaiting it also lets signals and finished writes be handled. */
  progress(what: string, done: number, total: number): Promise<void>;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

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
  const size = world.edges === 'open' && !world.tube ? '' : ` n=${formatShape(world.shape)},`;
  say(`brane: ${seen},${size} edges=${world.edges}, rule ${formatRule(world.rule)}${unseen}`);
  for (const note of config.notes) say(`note: ${note}`);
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
    this.everVisible ||= countVisible(simulation.stepper, view) > 0;
    if (!this.watch.causes || simulation.age === 0) return { births: 0, deaths: 0, hidden: 0 };
    const causes = countCauses(simulation.stepper, view);
    for (const kind of ['births', 'deaths', 'hidden'] as const) total[kind] += causes[kind];
    return causes;
  }

  /** `still` is the frame that a still keeps, if there is one. */
  conclude(still?: Frame): void {
    const { births, deaths, hidden } = this.total;
    const { say } = this.reporter;
    const share = percent(hidden / Math.max(1, births + deaths));
    if (this.watch.causes)
      say(
        `hidden cause: ${share} of ${births + deaths} visible changes, beside an invisible fraction of ${hiddenShare(this.simulation.config)}`,
      );
    const warning = this.warning(still);
    if (warning) say(`warning: ${warning}`);
  }

  private warning(still?: Frame): string | undefined {
    const { simulation } = this;
    const { config, stepper, generation } = simulation;
    const { fillsSpace, isContinuous } = traitsOf(config.world.rule);
    if (stepper.population() === 0) {
      const mend = config.placed
        ? 'another rule= or fewer steps='
        : `another seed=, dens= or rule=; "brane ${isContinuous ? 'list" has' : 'search" finds'} rules that live`;
      // Under B0 an empty grid comes back to life.
      return fillsSpace
        ? undefined
        : `everything has died by generation ${generation}; try ${mend}`;
    }
    if (!this.everVisible) {
      const { init, wc } = config.start;
      const isBanded = !config.placed && init === 'band';
      const mend = isBanded ? `try slice=${Math.round(wc)}` : whereabouts(simulation, config.view);
      return `the slice stayed empty, though there is life outside it; ${mend}, more steps= or view=shadow`;
    }
    const blank = still && blankOf(still);
    if (!blank) return undefined;
    const fact = `the picture of generation ${still.moment.generation} has no cell in it`;
    if (blank === 'out of sight')
      return `${fact}, as they all lie outside the frame; lower zoom=, move aim=, or use zoom=fit`;
    const isNow = still.moment.generation === generation && countVisible(stepper, still.view) === 0;
    const mend = isNow ? whereabouts(simulation, still.view) : 'try another slice=';
    return `${fact}; ${mend}${config.world.edges === 'open' ? ', zoom=follow' : ''} or view=shadow`;
  }
}

/** The way to the nearest slice that has a cell. */
function whereabouts({ stepper }: Simulation, view: View): string {
  const nearest = nearestCell(stepper, view, (x, axis) => Math.abs(x - view.at[axis])) ?? view.at;
  const place = hiddenAxes(view).map((axis) => nearest[axis]);
  return `the slice is at ${slicePosition(view)}, so try slice=${place.join(',')}`;
}
