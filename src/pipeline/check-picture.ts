/** Options of the picture that cannot go together, and those that do nothing. */
import { traitsOf } from '../engine/family.js';
import { axisName, range } from '../engine/shape.js';
import { Conflict, over } from '../options/texts.js';
import type { Idle } from '../options/option.js';
import type { RunOptions } from '../options/run.js';
import { type RunConfig, withView } from './world/config.js';
import { drawnAxes, surfaceOf } from './shot.js';
import { secondsOf } from './timeline.js';
import { isLit } from '../renderer/look.js';

type Fault = readonly [holds: boolean, option: string, message: string, rival?: string];

export function checkPicture(config: RunConfig, options: RunOptions): void {
  // A value never goes beyond its keys, so if each of those will do, all will.
  const keyed = Object.entries(options.keys).flatMap(([name, keys = []]) =>
    keys.map(({ value }) => ({ ...options, [name]: value })),
  );
  for (const each of [options, ...keyed]) {
    const seen = options.keys.slice ? over('slice', () => withView(config, each)) : config;
    const conflict = conflictIn(seen, each);
    if (conflict) throw conflict;
  }
}

/** A player asks this before it offers a choice. */
export function conflictIn(config: RunConfig, options: RunOptions): Conflict | undefined {
  const { world, view } = config;
  const k = view.axes.length;
  const d = world.shape.length;
  const { sweep, color, loop, cut, aim, zoom } = options;
  const drawn = drawnAxes(config, options);
  const turns = options.turn !== undefined;
  const context = options.view === 'context';
  const solid = showsCube(config, options);
  const lit = isLit(options);
  const whole = options.view === 'whole';
  const ghost = options.ghost > 0;
  const planes = options.plane ?? [];
  const plane = `plane=${planes.map((pair) => pair.map(axisName).join('')).join(',')}`;
  /** Whatever shows cells from outside the slice has the same three needs. */
  const offSliceFaults = (isGiven: boolean, name: string, given: string): Fault[] => [
    [isGiven && k === d, name, `${given} needs a hidden axis; raise d or lower k`],
    [isGiven && k !== 2 && k !== 3, name, `${given} is for k=2 and k=3; use one of those`],
    [isGiven && !lit, name, `${given} draws cells off the grid, which needs light=soft; add that`],
  ];
  const faults: Fault[] = [
    ...keyFaults(options, k),
    ...(config.stacks ? sculptureFaults(options) : []),
    [options.orbit && !solid, 'orbit', 'orbit=on turns a cube; use k=3 or k=4'],
    [sweep && k === d, 'sweep', 'sweep=on needs a hidden axis; raise d or lower k'],
    [
      sweep && loop !== 'off' && loop !== 'bounce',
      'loop',
      `loop=${loop} is for time, which sweep=on holds still; leave loop= out`,
    ],
    [
      context && d > 3,
      'view',
      `view=context draws the whole world, which needs d=3 or less; at d=${d} use view=both`,
    ],
    [
      context && k === d,
      'view',
      `view=context marks a slice in its world, but k=${k} is all of it; lower k`,
    ],
    [
      color === 'hidden' && k === d,
      'color',
      'color=hidden needs a hidden axis; raise d or lower k',
    ],
    [
      (color === 'cause' || color === 'neighbours') && traitsOf(world.rule).isContinuous,
      'color',
      `color=${color} counts live neighbours, which a continuous rule does not; use color=state`,
    ],
    ...offSliceFaults(whole, 'view', 'view=whole'),
    [whole && sweep, 'sweep', 'sweep=on moves a slice, and view=whole has none; use turn=on'],
    [
      ghost && whole,
      'ghost',
      'ghost= shows cells near the slice, and view=whole shows them all; leave one out',
    ],
    [
      ghost && options.view === 'shadow',
      'ghost',
      'ghost= is for the slice, which view=shadow does not show; use view=slice or view=both',
    ],
    ...offSliceFaults(ghost, 'ghost', 'ghost='),
    [
      surfaceOf(options, config) !== 'cubes' && !lit,
      'surface',
      `surface=${options.surface} is ${options.surface === 'volume' ? 'see-through' : 'curved'}, which needs light=soft; add that`,
    ],
    [
      planes.flat().some((axis) => axis >= d),
      'plane',
      `${plane}: the axes at d=${d} are ${range(d).map(axisName).join(',')}`,
    ],
    [
      turns &&
        !whole &&
        surfaceOf(options, config) === 'cubes' &&
        new Set(planes.flat()).size < 2 * planes.length,
      'plane',
      `${plane} uses an axis twice, which cuts cubes into other shapes; add surface=beads or surface=smooth`,
    ],
    ...offSliceFaults(turns, 'turn', 'turn='),
    [
      turns && (context || options.view === 'shadow'),
      'turn',
      `turn= turns the slice, which view=${options.view} does not show turned; use view=slice or view=both`,
    ],
    [cut !== 'off' && !solid, 'cut', 'cut= opens up a cube; use k=3 or k=4'],
    [
      typeof cut === 'number' && !view.axes.slice(0, 3).includes(cut),
      'cut',
      `cut=${axisName(cut as number)} is not an axis of the cube; use ${view.axes.slice(0, 3).map(axisName).join(', ')}, half or octant`,
    ],
    [
      aim !== undefined && drawn.length === 1,
      'aim',
      'aim= cannot move a line over its own past; use k=2 or more',
    ],
    [
      aim !== undefined && aim.length !== drawn.length,
      'aim',
      `aim=${aim?.join(',')} needs ${drawn.length} values, one for each of ${drawn.map(axisName).join(',')}`,
    ],
    [
      aim !== undefined && typeof zoom === 'string',
      'zoom',
      `zoom=${zoom} moves the camera, which aim= fixes; give zoom= a number`,
    ],
    [
      !aim && typeof zoom === 'number' && (zoom < 0.1 || zoom > 20),
      'zoom',
      `zoom=${zoom}: expected fit, follow or a number from 0.1 to 20; add aim= to go farther`,
    ],
    [
      options.zoom === 'follow' && k === 1,
      'zoom',
      'zoom=follow cannot move a line over its own past; use zoom=fit',
    ],
  ];
  const fault = faults.find(([holds]) => holds);
  return fault && new Conflict(fault[1], fault[2], fault[3]);
}

function keyFaults(options: RunOptions, k: number): Fault[] {
  const { keys, orbit, sweep, loop, color, turn, view } = options;
  const moving = ['slice', 'steps'].find((name) => keys[name]);
  const mover = sweep
    ? 'sweep'
    : keys.slice
      ? 'slice'
      : (turn === 'on' || keys.turn) && view !== 'whole'
        ? 'turn'
        : undefined;
  return [
    [
      orbit && 'yaw' in keys,
      'orbit',
      'orbit=on and keys on yaw= both turn the camera; give one of them',
      'yaw',
    ],
    [
      sweep && moving !== undefined,
      'sweep',
      `sweep=on moves the slice and holds time, so ${moving}= cannot have keys; use keys on slice= alone`,
      moving,
    ],
    [
      loop !== 'off' && 'steps' in keys,
      'loop',
      `loop=${loop} and keys on steps= both set the pace; for a loop, end on the first key, as in steps=0..40..0`,
      'steps',
    ],
    [
      color === 'age' && mover !== undefined,
      'color',
      `color=age follows one slice through time, and ${mover}=${options.texts[mover ?? '']?.at(-1)} moves it; use another color=`,
    ],
    [
      k === 1 && 'slice' in keys,
      'slice',
      'slice= cannot move a line over its own past; use sweep=on, or k=2',
    ],
  ];
}

/** A sculpture is the history of one flat slice that stays where it is. */
function sculptureFaults(options: RunOptions): Fault[] {
  const barred = {
    turn: options.turn !== undefined,
    ghost: options.ghost > 0,
    sweep: options.sweep,
    aim: options.aim !== undefined,
    slice: 'slice' in options.keys,
    view: options.view === 'whole' || options.view === 'context',
    zoom: options.zoom === 'follow',
    loop: options.loop === 'cycle',
  };
  return Object.entries(barred).map(([name, holds]) => [
    holds,
    name,
    `${name}=${options.texts[name]?.at(-1)} cannot go with t in axes=, which stacks one fixed slice; leave one out`,
  ]);
}

export function idlePictureOptions(config: RunConfig, options: RunOptions): Idle[] {
  const { rule, edges } = config.world;
  const solid = showsCube(config, options);
  const lit = isLit(options);
  return [
    [['yaw', 'pitch', 'lens'], !solid, 'on a flat grid; it is for k=3 and k=4'],
    [['lens', 'glow', 'sun', 'floor'], !lit, 'on a flat picture; add light=soft'],
    [['floor'], !solid, 'on a flat grid; it is for k=3 and k=4'],
    [['plane'], options.turn === undefined, 'without turn='],
    [['aa'], lit, 'with light=soft, whose edges are always smooth'],
    [
      ['cage'],
      !lit && solid && edges === 'open',
      'on a flat picture of open space, which has no walls',
    ],
    [
      ['tween'],
      secondsOf(options) !== undefined && options.loop !== 'blend',
      'with seconds=, which sets the number of frames',
    ],
    [
      ['color'],
      options.color === 'state' && traitsOf(rule).decay === 0 && !traitsOf(rule).isContinuous,
      'as state without decay; use a rule with /C',
    ],
    [
      ['color'],
      options.view === 'shadow' && !['hidden', 'radius', 'height'].includes(options.color),
      'on view=shadow, unless it is hidden, radius or height',
    ],
  ];
}

export function showsCube({ world, view, stacks }: RunConfig, options: RunOptions): boolean {
  return stacks || view.axes.length > 2 || (options.view === 'context' && world.shape.length === 3);
}
