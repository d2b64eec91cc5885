/** What the page shows beside a picture. */
import { formatRule } from '../../engine/rule.js';
import { axisName, dot, formatShape, sum } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import { conflictIn } from '../../pipeline/check-picture.js';
import { liveZoom } from '../../pipeline/live-view.js';
import { firstAge } from '../../pipeline/plan.js';
import { planesOf, surfaceOf, viewNameOf, VIEWS } from '../../pipeline/shot.js';
import { RENDER, type RunOptions } from '../../options/run.js';
import type { Frame } from '../../renderer/frame.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { hiddenShare } from '../../pipeline/world/summary.js';
import { COLOUR_MODES } from '../../slicer/colouring.js';
import { boxNear } from '../../slicer/list.js';
import { poseOf } from '../../slicer/pose.js';
import { countVisible, hiddenAxes, placeOf, type View, scanBox } from '../../slicer/view.js';
import type { HiddenAxis, InForce, Status } from '../messages.js';
import { type EditedSimulation, growthsOf } from './edited-simulation.js';
import { EARLIER } from './sources.js';

const CHOICES = [
  ...VIEWS.map((view) => `view=${view}`),
  ...COLOUR_MODES.map((mode) => `color=${mode}`),
  ...['cut=half', 'cut=octant', 'orbit=on', 'turn=1', 'sweep=on', 'ghost=1', 'seed='],
  ...['surface=beads', 'surface=smooth', 'surface=volume'],
];

export function statusOf(
  simulation: EditedSimulation,
  options: RunOptions,
  frame: Frame,
): Omit<Status, 'target' | 'isStill'> {
  const { config, stepper, generation } = simulation;
  const { world, firstGeneration: first } = config;
  const { view } = frame;
  const population = stepper.population();
  const gaveWay = (note: string): boolean => note.startsWith(EARLIER);
  return {
    generation,
    first,
    start: first + firstAge(options),
    population,
    mass: stepper.mass?.(),
    growths: growthsOf(world.rule),
    last:
      options.steps === undefined || options.loop === 'cycle'
        ? undefined
        : first + options.warmup + options.steps,
    loops: options.loop !== 'off',
    visible: view.whole ? population : countInSlice(stepper, view),
    hiddenShare: hiddenShare(config),
    shape: world.shape,
    hidden: hiddenAxes(view).map((axis) => hiddenAxis(stepper, axis, placeOf(view)[axis])),
    inForce: inForceOf(simulation, options, frame),
    kept: Object.keys(options.texts),
    barred: Object.fromEntries(CHOICES.map((each) => [each, reasonAgainst(config, options, each)])),
    framing: options.aim ? 'grid' : liveZoom(config, options),
    givenWay: config.notes.filter(gaveWay),
    notes: [
      ...config.notes.filter((note) => !gaveWay(note)),
      ...(population === 0 && generation > first ? ['Everything has died.'] : []),
    ],
  };
}

function inForceOf(
  { config, rule }: EditedSimulation,
  options: RunOptions,
  { look, view, lighting }: Frame,
): InForce {
  const { world, start } = config;
  const planes = hiddenAxes(view).length > 0 ? planesOf(view, options) : [];
  return {
    rule: formatRule(rule),
    d: world.shape.length,
    k: view.axes.length,
    n: formatShape(world.shape),
    edges: world.edges,
    seed: options.texts.seed?.[0] ?? RENDER.seed.shown,
    init: start.init,
    dens: start.dens,
    radius: start.radius,
    view: viewNameOf(options),
    plane: planes.map((plane) => plane.map(axisName).join('')).join(),
    surface: surfaceOf(options, config),
    color: look.mode,
    palette: options.texts.palette?.[0].toLowerCase() ?? RENDER.palette.shown,
    cut: typeof options.cut === 'number' ? axisName(options.cut) : options.cut,
    light: options.light,
    cage: look.cage,
    floor: look.floor,
    orbit: options.orbit,
    ghost: lighting.ghost,
  };
}

/** A choice that only makes another option give way has none. */
function reasonAgainst(config: RunConfig, options: RunOptions, choice: string): string | undefined {
  const isSown = config.placed ? options.init : config.start.init !== 'cell';
  if (choice === 'seed=') return isSown ? undefined : 'this start has no noise';
  const [name, text] = choice.split('=') as [keyof typeof RENDER, string];
  const conflict = conflictIn(config, { ...options, [name]: RENDER[name].parse(text) });
  return conflict?.option === name ? conflict.message.split(';')[0] : undefined;
}

/** The live cells that a slice passes through. Each counts once, however many slivers of it show. */
function countInSlice(stepper: Stepper, view: View): number {
  if (!view.turn) return countVisible(stepper, { ...view, window: undefined });
  const { rows, pivot } = poseOf(view);
  // A cell is cut if its middle is less than half its width from the slice, along each hidden way.
  const ways = rows.slice(3).map((row) => ({
    row,
    level: dot(row, pivot) - sum(row) / 2,
    half: sum(row.map(Math.abs)) / 2 - 1e-9,
  }));
  let count = 0;
  scanBox(stepper, view, boxNear(view, 1), 'alive', (point) => {
    if (ways.every(({ row, level, half }) => Math.abs(dot(row, point) - level) < half)) count++;
  });
  return count;
}

/** In open space a slider reaches a little past the cells. */
function hiddenAxis(stepper: Stepper, axis: number, at: number): HiddenAxis {
  const name = axisName(axis);
  if (stepper.world.edges !== 'open')
    return { name, at, least: 0, most: stepper.world.shape[axis] - 1 };
  const layer = Math.round(at);
  const box = stepper.bounds?.();
  const [low, high] = box ? [box.low[axis], box.high[axis]] : [layer, layer + 1];
  return { name, at, least: Math.min(layer - 1, low - 4), most: Math.max(layer + 1, high + 3) };
}
