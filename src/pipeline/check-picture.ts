/** Options of the picture that cannot go together, and those that do nothing. */
import { traitsOf } from '../engine/family.js';
import { axisName, range } from '../engine/shape.js';
import type { Idle } from '../options/option.js';
import { Conflict } from '../options/texts.js';
import type { RunOptions } from '../options/run.js';
import { isLit } from '../renderer/look.js';
import { isByPlace } from '../slicer/colouring.js';
import { drawnAxes, surfaceOf } from './shot.js';
import { secondsOf } from './timeline.js';
import { type RunConfig, withView } from './world/config.js';

/** A message that starts with the option to blame, or nothing if all is well. */
type Fault = string | undefined;

const NEEDS_HIDDEN_AXIS = 'needs a hidden axis; raise d or lower k';

const namesOf = (axes: readonly number[], comma = ','): string => axes.map(axisName).join(comma);
const asGiven = ({ texts }: RunOptions, name: string): string => `${name}=${texts[name]?.at(-1)}`;

export function checkPicture(config: RunConfig, options: RunOptions): void {
  // A value never goes beyond its keys, so if each of those will do, all will.
  const keyed = Object.entries(options.keys).flatMap(([name, keys = []]) =>
    keys.map(({ value }) => ({ ...options, [name]: value })),
  );
  for (const each of [options, ...keyed]) {
    const conflict = conflictIn(withView(config, each), each);
    if (conflict) throw conflict;
  }
}

/** A player asks this before it offers a choice. */
export function conflictIn(config: RunConfig, options: RunOptions): Conflict | undefined {
  const checks = [sculptureFault, timeFault, viewFault, offGridFault, cameraFault];
  const fault = checks.map((check) => check(config, options)).find(Boolean);
  if (!fault) return undefined;
  // Another option that the fault names may give way instead, if it has keys.
  const [option, ...others] = fault.split(';')[0].match(/\w+(?==)/g) as string[];
  const rival = others.find((name) => name in options.keys);
  return new Conflict(option, fault, rival);
}

function timeFault({ view }: RunConfig, options: RunOptions): Fault {
  const { keys, sweep, loop, turn } = options;
  const keyed = ['slice', 'steps'].find((name) => keys[name]);
  const turns = (turn === 'on' || keys.turn) && options.view !== 'whole';
  const mover = sweep ? 'sweep' : keys.slice ? 'slice' : turns && 'turn';
  if (options.orbit && keys.yaw)
    return 'orbit=on and keys on yaw= both turn the camera; give one of them';
  if (sweep && keyed)
    return `sweep=on moves the slice and holds time, so ${keyed}= cannot have keys; use keys on slice= alone`;
  if (loop !== 'off' && keys.steps)
    return `loop=${loop} and keys on steps= both set the pace; for a loop, end on the first key, as in steps=0..40..0`;
  if (options.color === 'age' && mover)
    return `color=age follows one slice through time, and ${asGiven(options, mover)} moves it; use another color=`;
  if (view.axes.length === 1 && keys.slice)
    return 'slice= cannot move a line over its own past; use sweep=on, or k=2';
  if (sweep && view.axes.length === view.at.length) return `sweep=on ${NEEDS_HIDDEN_AXIS}`;
  if (sweep && loop !== 'off' && loop !== 'bounce')
    return `loop=${loop} is for time, which sweep=on holds still; leave loop= out`;
}

/** A sculpture is the history of one flat slice that stays where it is. */
function sculptureFault({ stacks }: RunConfig, options: RunOptions): Fault {
  const barred = {
    turn: options.turn !== undefined,
    ghost: options.ghost,
    sweep: options.sweep,
    aim: options.aim,
    slice: options.keys.slice,
    view: options.view === 'whole' || options.view === 'context',
    zoom: options.zoom === 'follow',
    loop: options.loop === 'cycle',
  };
  const [name] = Object.entries(barred).find(([, isGiven]) => isGiven) ?? [];
  if (stacks && name)
    return `${asGiven(options, name)} cannot go with t in axes=, which stacks one fixed slice; leave one out`;
}

function viewFault({ world, view: { axes } }: RunConfig, options: RunOptions): Fault {
  const { view, color, ghost } = options;
  const k = axes.length;
  const d = world.shape.length;
  if (view === 'context' && d > 3)
    return `view=context draws the whole world, which needs d=3 or less; at d=${d} use view=both`;
  if (view === 'context' && k === d)
    return `view=context marks a slice in its world, but k=${k} is all of it; lower k`;
  if (color === 'hidden' && k === d) return `color=hidden ${NEEDS_HIDDEN_AXIS}`;
  if ((color === 'cause' || color === 'neighbours') && traitsOf(world.rule).isContinuous)
    return `color=${color} counts live neighbours, which a continuous rule does not; use color=state`;
  if (view === 'whole' && options.sweep)
    return 'sweep=on moves a slice, and view=whole has none; use turn=on';
  if (view === 'whole' && ghost)
    return 'ghost= shows cells near the slice, and view=whole shows them all; leave one out';
  if (view === 'shadow' && ghost)
    return 'ghost= is for the slice, which view=shadow does not show; use view=slice or view=both';
  if ((view === 'shadow' || view === 'context') && options.turn !== undefined)
    return `turn= turns the slice, which view=${view} does not show turned; use view=slice or view=both`;
}

/** Whatever shows cells from outside the slice has the same three needs. */
function offGridFault(config: RunConfig, options: RunOptions): Fault {
  const { view, surface, turn, plane = [] } = options;
  const k = config.view.axes.length;
  const d = config.world.shape.length;
  const given =
    view === 'whole' ? 'view=whole' : options.ghost ? 'ghost=' : turn !== undefined && 'turn=';
  const hasCubes = surfaceOf(options, config) === 'cubes';
  const planes = `plane=${plane.map((pair) => namesOf(pair, '')).join(',')}`;
  if (given && k === d) return `${given} ${NEEDS_HIDDEN_AXIS}`;
  if (given && k !== 2 && k !== 3) return `${given} is for k=2 and k=3; use one of those`;
  if (given && !isLit(options))
    return `${given} draws cells off the grid, which needs light=soft; add that`;
  if (!hasCubes && !isLit(options))
    return `surface=${surface} is ${surface === 'volume' ? 'see-through' : 'curved'}, which needs light=soft; add that`;
  if (plane.flat().some((axis) => axis >= d))
    return `${planes}: the axes at d=${d} are ${namesOf(range(d))}`;
  if (
    turn !== undefined &&
    view !== 'whole' &&
    hasCubes &&
    new Set(plane.flat()).size < 2 * plane.length
  )
    return `${planes} uses an axis twice, which cuts cubes into other shapes; add surface=beads or surface=smooth`;
}

function cameraFault(config: RunConfig, options: RunOptions): Fault {
  const { cut, aim, zoom } = options;
  const cube = config.view.axes.slice(0, 3);
  const drawn = drawnAxes(config, options);
  if (options.orbit && !showsCube(config, options)) return 'orbit=on turns a cube; use k=3 or k=4';
  if (cut !== 'off' && !showsCube(config, options)) return 'cut= opens up a cube; use k=3 or k=4';
  if (typeof cut === 'number' && !cube.includes(cut))
    return `cut=${axisName(cut)} is not an axis of the cube; use ${namesOf(cube, ', ')}, half or octant`;
  if (aim && drawn.length === 1)
    return 'aim= cannot move a line over its own past; use k=2 or more';
  if (aim && aim.length !== drawn.length)
    return `aim=${aim.join(',')} needs ${drawn.length} values, one for each of ${namesOf(drawn)}`;
  if (aim && typeof zoom === 'string')
    return `zoom=${zoom} moves the camera, which aim= fixes; give zoom= a number`;
  if (!aim && typeof zoom === 'number' && (zoom < 0.1 || zoom > 20))
    return `zoom=${zoom}: expected fit, follow or a number from 0.1 to 20; add aim= to go farther`;
  if (zoom === 'follow' && cube.length === 1)
    return 'zoom=follow cannot move a line over its own past; use zoom=fit';
}

export function idlePictureOptions(config: RunConfig, options: RunOptions): Idle[] {
  const { color, view, loop } = options;
  const { decay, isContinuous } = traitsOf(config.world.rule);
  const solid = showsCube(config, options);
  const lit = isLit(options);
  const lacksWalls = !lit && solid && config.world.edges === 'open';
  const isTimed = secondsOf(options) !== undefined && loop !== 'blend';
  const hasTwoStates = decay === 0 && !isContinuous;
  const isGrey = view === 'shadow' && color !== 'hidden' && !isByPlace(color);
  return [
    [['yaw', 'pitch', 'lens'], !solid, 'on a flat grid; it is for k=3 and k=4'],
    [['lens', 'glow', 'sun', 'floor'], !lit, 'on a flat picture; add light=soft'],
    [['floor'], !solid, 'on a flat grid; it is for k=3 and k=4'],
    [['plane'], options.turn === undefined, 'without turn='],
    [['aa'], lit, 'with light=soft, whose edges are always smooth'],
    [['cage'], lacksWalls, 'on a flat picture of open space, which has no walls'],
    [['tween'], isTimed, 'with seconds=, which sets the number of frames'],
    [['color'], color === 'state' && hasTwoStates, 'as state without decay; use a rule with /C'],
    [['color'], isGrey, 'on view=shadow, unless it is hidden, radius or height'],
  ];
}

export function showsCube({ world, view, stacks }: RunConfig, options: RunOptions): boolean {
  return stacks || view.axes.length > 2 || (options.view === 'context' && world.shape.length === 3);
}
