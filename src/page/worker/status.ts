/** What the page shows beside a picture. */
import { formatRule } from '../../engine/rule.js';
import { axisName, dot, formatShape, sum } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import { conflictIn } from '../../pipeline/check-picture.js';
import { liveZoom } from '../../pipeline/live-view.js';
import { firstAge } from '../../pipeline/plan.js';
import { planesOf, viewNameOf, VIEWS } from '../../pipeline/shot.js';
import { RENDER, type RunOptions } from '../../options/run.js';
import { axisNamesOf } from '../../renderer/annotate.js';
import { boardIn } from '../../renderer/board.js';
import type { Frame } from '../../renderer/frame.js';
import { huesOf } from '../../renderer/hues.js';
import type { Panel } from '../../renderer/layout.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { hiddenShare } from '../../pipeline/world/label.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { COLOUR_MODES } from '../../slicer/colouring.js';
import { scanNear } from '../../slicer/loose.js';
import { poseOf } from '../../slicer/pose.js';
import { countVisible, hiddenAxes, placeOf, slicePosition, type View } from '../../slicer/view.js';
import type { HiddenAxis, PanelStatus, Status } from '../messages.js';
import { EARLIER } from './sources.js';

const CHOICES = [
  ...VIEWS.map((view) => `view=${view}`),
  ...COLOUR_MODES.map((mode) => `color=${mode}`),
  ...['cut=half', 'cut=octant', 'orbit=on', 'turn=1', 'sweep=on', 'ghost=1'],
  ...['surface=beads', 'surface=smooth'],
];

export function statusOf(
  simulation: Simulation,
  options: RunOptions,
  frame: Frame,
): Omit<Status, 'target' | 'isDraft' | 'command'> {
  const { config, stepper, generation } = simulation;
  const { world, firstGeneration: first } = config;
  const { look, view } = frame;
  const population = stepper.population();
  const edge = `The pattern met an edge of the grid at generation ${simulation.metEdge}.`;
  const gaveWay = (note: string): boolean => note.startsWith(EARLIER);
  return {
    generation,
    first,
    start: first + firstAge(options),
    population,
    last:
      options.steps === undefined || options.loop === 'cycle'
        ? undefined
        : first + options.warmup + options.steps,
    loops: options.loop !== 'off',
    visible: view.whole ? population : countInSlice(stepper, view),
    hiddenShare: hiddenShare(config),
    shape: world.shape,
    hidden: hiddenAxes(view).map((axis) => hiddenAxis(stepper, axis, placeOf(view)[axis])),
    settled: settledOf(config, options, frame),
    kept: Object.keys(options.texts),
    barred: [
      ...CHOICES.filter((choice) => !allows(config, options, choice)),
      ...(config.placed || config.start.init === 'cell' ? ['seed='] : []),
    ],
    legend: huesOf(look),
    panels: frame.layout.panels.map((panel) => panelStatus(frame, panel)),
    framing: options.aim ? 'grid' : liveZoom(config, options),
    givenWay: config.notes.filter(gaveWay),
    notes: [
      ...config.notes.filter((note) => !gaveWay(note)),
      ...(population === 0 && generation > first ? ['Everything has died.'] : []),
      ...(simulation.metEdge === undefined || options.n ? [] : [edge]),
    ],
  };
}

function settledOf(
  { world, start }: RunConfig,
  options: RunOptions,
  { look, view, camera, lighting }: Frame,
): Status['settled'] {
  const planes = hiddenAxes(view).length > 0 ? planesOf(view, options) : [];
  const values = {
    rule: formatRule(world.rule),
    d: world.shape.length,
    k: view.axes.length,
    n: formatShape(world.shape),
    edges: world.edges,
    seed: options.texts.seed?.[0] ?? RENDER.seed.shown,
    init: start.init,
    dens: start.dens,
    radius: start.radius,
    view: viewNameOf(options),
    plane: planes.map((plane) => plane.map(axisName).join('')),
    surface: look.surface,
    color: look.mode,
    palette: options.texts.palette?.[0].toLowerCase() ?? RENDER.palette.shown,
    cut: typeof options.cut === 'number' ? axisName(options.cut) : options.cut,
    light: options.light,
    cage: look.cage ? 'on' : 'off',
    floor: look.floor ? 'on' : 'off',
    ghost: lighting.ghost,
    glow: lighting.glow,
    yaw: camera.yaw,
    pitch: camera.pitch,
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

/** A choice that only makes another option give way is allowed. */
function allows(config: RunConfig, options: RunOptions, choice: string): boolean {
  const [name, text] = choice.split('=') as [keyof typeof RENDER, string];
  const value = RENDER[name].read([text], name);
  return conflictIn(config, { ...options, [name]: value })?.option !== name;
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
  scanNear(stepper, view, 1, 'alive', (point) => {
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

function panelStatus(frame: Frame, panel: Panel): PanelStatus {
  const { view } = frame;
  const { kind, axes } = panel;
  const hidden = hiddenAxes(view).map(axisName).join(', ');
  const turned = view.turn ? `, turned ${Math.round(view.turn.degrees)}°` : '';
  const past = axes.length === 1 ? ' and its past' : '';
  const slice = view.whole
    ? `every cell, seen along ${hidden}`
    : `the slice at ${slicePosition(view)}`;
  const title = {
    slice: hidden ? `${slice}${turned}${past}` : `every cell${past}`,
    projection: `all layers of ${hidden || 'it'}`,
    world: 'the whole world',
  }[kind];
  const board = view.whole ? undefined : boardIn(frame, panel);
  return { title, names: axisNamesOf(frame, panel), board };
}
