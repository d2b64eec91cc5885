/** Settles the shot that the options ask for: its look, its light, its camera and its slice. */
import { traitsOf } from '../engine/family.js';
import { neighbourhoodOf } from '../engine/neighbourhood.js';
import { isRound } from '../engine/seed.js';
import { clamp, modulo, type Point } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { luminance, type Scheme, schemeOf } from '../renderer/raster/colour.js';
import { type Angles, basisOf, type Camera, USUAL_ANGLES } from '../renderer/camera.js';
import { type Frame, REACHES, type Shot } from '../renderer/frame.js';
import { isLit, type Look, type PanelKind } from '../renderer/look.js';
import { aimedBall } from '../renderer/framing.js';
import { layoutFor } from '../renderer/layout.js';
import type { ColourMode } from '../slicer/colouring.js';
import type { RunConfig } from './world/config.js';
import { labelOf } from './world/summary.js';
import type { Slice } from '../slicer/slice.js';
import { turnPlane, turnWindow } from '../slicer/pose.js';
import { hiddenAxes, type Plane, seamOf, type View } from '../slicer/view.js';
import { Simulation } from './world/simulation.js';

/** `aa=on` draws this many pixels each way for one. */
export const SMOOTHING = 3;
/** What a renderer of true colour holds for each pixel. */
export const TRUE_COLOUR_BYTES = 36;

export function schemeFor({ palette, bg }: Pick<RunOptions, 'palette' | 'bg'>, k: number): Scheme {
  const scheme = Array.isArray(palette) ? schemeOf(palette, k) : palette;
  return { ...scheme, background: bg === undefined || bg === 'none' ? scheme.background : bg };
}

export function zoomOf(config: RunConfig, options: RunOptions): NonNullable<RunOptions['zoom']> {
  const { world, view, placed, start } = config;
  if (options.zoom !== undefined) return options.zoom;
  if (options.aim) return 1;
  const canFollow = view.axes.length > 1 && !config.stacks;
  const loops = options.loop === 'cycle';
  // A creature may swim far, and out of the slice. On a grid, only a loop has to go with it.
  if (world.edges === 'open') return canFollow && (loops || isCreature(config)) ? 'follow' : 'fit';
  if (world.edges === 'wrap' && canFollow && loops && isCreature(config)) return 'follow';
  const isSmall = placed !== undefined || isRound(start.init) || start.init === 'cell';
  return isLit(options) && isSmall && options.view !== 'context' ? 'fit' : 1;
}

/** Whether space is drawn with no walls. A creature that is followed on a torus is drawn so, and can then cross the seam. */
export function isEndless(config: RunConfig, options: RunOptions): boolean {
  const { edges } = config.world;
  if (edges !== 'wrap') return edges === 'open';
  return isCreature(config) && zoomOf(config, options) === 'follow';
}

function isCreature({ world, placed }: RunConfig): boolean {
  return placed !== undefined && traitsOf(world.rule).isContinuous;
}

/** Its camera holds the whole grid. A `Survey` narrows that, where the zoom asks for it. */
export function shotOf(config: RunConfig, options: RunOptions): Shot {
  const camera = cameraOf(config, options);
  const view = viewOf(config, options);
  const { ghost, glow } = options;
  const isFlat = view.axes.length < 3 && options.view !== 'context';
  const lighting = { sun: sunFor(isFlat ? OVER_A_GRID : camera.yaw, options), ghost, glow };
  const shot = { look: lookOf(config, options, camera), lighting, camera, view };
  const { world } = config;
  const window =
    view.turn && !view.whole && world.edges !== 'open' ? turnWindow(world, view) : undefined;
  return inWindow({ ...shot, layout: layoutFor(shot, world.shape) }, window);
}

/** The shot with its slices taken in this window, laid out anew. */
export function inWindow(shot: Shot, window = shot.view.window): Shot {
  const size = window?.high.map((x, axis) => x - window.low[axis]) ?? shot.layout.size;
  return { ...shot, view: { ...shot.view, window }, layout: layoutFor(shot, size) };
}

/** Every frame is put together here. `shown` is the view that its caption tells of, if that moves. */
export function frameOf(
  shot: Shot,
  slices: readonly Slice[],
  config: RunConfig,
  generation: number,
  shown?: View,
): Frame {
  const { look } = shot;
  const label = look.noLegend ? (look.label ?? []) : labelOf(config, generation, shown);
  const { focus } = shot.camera;
  // The view turns about what the camera follows.
  const view = focus
    ? { ...shot.view, pivot: focus.centre, whole: shot.view.whole && focus.radius }
    : shot.view;
  return { ...shot, view, slices, moment: { generation, label } };
}

function cameraOf(config: RunConfig, options: RunOptions): Camera {
  const usual = USUAL_ANGLES[options.light];
  const zoom = zoomOf(config, options);
  const { pivot, whole } = viewOf(config, options);
  const times = typeof zoom === 'number' ? zoom : 1;
  const { shape } = config.world;
  return {
    aim: options.aim && aimedBall(shape, drawnAxes(config, options), options.aim, times),
    focus: pivot && whole ? { centre: pivot, radius: whole } : undefined,
    yaw: options.yaw ?? usual.yaw,
    pitch: options.pitch ?? usual.pitch,
    turning: options.orbit,
    lens: options.lens,
    zoom: options.aim ? 1 : times,
  };
}

/** The axes that the first panel is drawn along. */
export function drawnAxes({ view }: RunConfig, options: RunOptions): number[] {
  return [...view.axes, ...(options.view === 'context' ? hiddenAxes(view) : [])].slice(0, 3);
}

/** A view turns about the middle of the grid. */
export function viewOf(config: RunConfig, options: RunOptions): View {
  const { world } = config;
  const isUnrolled = world.edges === 'wrap' && isEndless(config, options);
  const view = isUnrolled ? { ...config.view, isUnrolled } : config.view;
  const { turn } = options;
  const { shape } = world;
  const isWhole = options.view === 'whole';
  if (turn === undefined && !isWhole) return view;
  const degrees = turn === 'on' ? 0 : turn;
  const seam = seamOf(world, view);
  return {
    ...view,
    turn: degrees === undefined ? undefined : { degrees, planes: planesOf(view, options) },
    pivot: shape.map((side, axis) => (isWhole ? seam[axis] + side / 2 : (side >> 1) + 0.5)),
    whole: isWhole ? Math.hypot(...shape) / 2 : undefined,
  };
}

/** In one plane alone the whole view would keep the hidden axis in line with a visible one, and so hide it. */
export function planesOf(view: View, options: RunOptions): readonly Plane[] {
  const [visible, hidden] = turnPlane(view);
  const second: Plane[] =
    options.view === 'whole' ? [[hidden, view.axes[view.axes.length - 2]]] : [];
  return options.plane ?? [[visible, hidden], ...second];
}

/** A flat grid is lit from its top left, as it would be for a camera at this yaw. */
const OVER_A_GRID = -73;

/** Unless it is placed, the sun stays put as the camera turns: high, and to the left of where that starts. */
function sunFor(yaw: number, { sun }: RunOptions): Point {
  const [bearing, height] = sun ?? [yaw - 62, 50];
  // Light that ran along an axis would graze its faces, so the bearing keeps clear of the right angles.
  const margin = sun ? 0.5 : 14;
  const clear = bearing - modulo(bearing, 90) + clamp(modulo(bearing, 90), margin, 90 - margin);
  return basisOf({ yaw: clear, pitch: Math.min(89, height) }).nearness;
}

export function surfaceOf(
  options: RunOptions,
  config: RunConfig,
): NonNullable<RunOptions['surface']> {
  if (options.surface) return options.surface;
  if (traitsOf(config.world.rule).isContinuous && isLit(options)) return 'volume';
  return options.view === 'whole' ? 'beads' : 'cubes';
}

export function colourModeOf({ world }: RunConfig, options: RunOptions): ColourMode {
  if (options.texts.color) return options.color;
  if (options.view === 'whole') return 'hidden';
  return traitsOf(world.rule).isContinuous ? 'state' : options.color;
}

/** A grid of voxels serves for cubes in a slice that is straight, or that is turned in the usual way about a fixed cell. */
function reachOf(config: RunConfig, options: RunOptions): number {
  const { view } = config;
  const surface = surfaceOf(options, config);
  const follows = zoomOf(config, options) === 'follow';
  const isUsual = String(planesOf(view, options)) === String(turnPlane(view));
  const isOddlyTurned = options.turn !== undefined && (follows || view.beyond || !isUsual);
  const needsList =
    surface !== 'cubes' || options.ghost > 0 || options.view === 'whole' || isOddlyTurned;
  if (!needsList || config.stacks || view.axes.length === 1 || view.axes.length === 4) return 0;
  // In a tween, a slice that moves is up to a layer from where its cells were taken.
  return REACHES[options.ghost > 0 ? 'ghost' : surface] + Number(follows || options.sweep);
}

function lookOf(config: RunConfig, options: RunOptions, angles: Angles): Look {
  const { world, view } = config;
  const { warmup, steps = DEFAULT_STEPS } = options;
  const rank = world.shape.length;
  const reach = reachOf(config, options);
  const lit = isLit(options);
  const shows = PANELS[viewNameOf(options)];
  const [width, height] = options.px ?? (shows.length > 1 ? [1280, 640] : [800, 800]);
  const lastGeneration = config.firstGeneration + warmup + steps;
  const swept = options.sweep
    ? { ...view, at: world.shape, beyond: lit ? world.shape.map(() => 0.11) : view.beyond }
    : undefined;
  const scheme = schemeFor(options, view.axes.length);
  const surface = surfaceOf(options, config);
  const { isContinuous, range } = traitsOf(world.rule);
  const isVolume = surface === 'volume';
  const longest = options.turn === undefined ? swept : viewOf(config, { ...options, turn: 359 });
  return {
    width,
    height,
    light: options.light,
    grid: world.edges === 'open' ? undefined : world.shape,
    axes: view.axes,
    rank,
    past: config.stacks ? { from: warmup, generations: steps + 1 } : undefined,
    shows,
    mode: colourModeOf(config, options),
    scheme,
    transparent: options.bg === 'none',
    cage:
      options.cage ??
      (zoomOf(config, options) !== 'fit' && !(isVolume && isEndless(config, options))),
    floor: options.floor ?? (!isVolume || luminance(scheme.background) > 0.5),
    surface: isVolume ? 'smooth' : surface,
    isVolume,
    isContinuous,
    range,
    reach,
    hexagons:
      !reach && world.rule.family !== 'lenia' && neighbourhoodOf(world.rule, rank).isHexagonal,
    cut: options.cut === 'off' ? undefined : cutWays(options.cut, view, angles),
    smoothing: options.aa && !lit ? SMOOTHING : 1,
    label: config.caption ?? (options.label ? labelOf(config, lastGeneration, longest) : undefined),
    noLegend: config.caption !== undefined,
  };
}

type ViewName = NonNullable<RunOptions['view']>;

export function viewNameOf({ view, color, turn }: RunOptions): ViewName {
  return view ?? (color === 'hidden' && turn === undefined ? 'both' : 'slice');
}

/** In the order in which a player goes through them. */
const PANELS: Record<ViewName, readonly PanelKind[]> = {
  slice: ['slice'],
  whole: ['slice'],
  both: ['slice', 'projection'],
  shadow: ['projection'],
  context: ['world', 'slice'],
};

export const VIEWS = Object.keys(PANELS) as ViewName[];

/** The cut faces the camera where it starts, and stays with the cells as it turns. */
function cutWays(cut: 'octant' | 'half' | number, { axes }: View, angles: Angles): number[] {
  const { nearness } = basisOf(angles);
  const facing = nearness.map(Math.abs);
  const only =
    cut === 'half'
      ? facing.findIndex((rate) => rate > Math.max(...facing) - 1e-9)
      : axes.indexOf(cut as number);
  return nearness.map((rate, i) => (cut === 'octant' || i === only ? (rate < 0 ? -1 : 1) : 0));
}

/** A film's cells are merged only as far as its closest zoom allows, its camera keeps one scale as it turns, and a slice with keys is laid out as a sweep is. */
export function keyedShot({ config }: Simulation, options: RunOptions): Shot {
  const { zoom, yaw, slice } = options.keys;
  const orbit = options.orbit || !!yaw;
  const sweep = options.sweep || !!slice;
  const shot = shotOf(config, { ...options, orbit, sweep });
  if (!zoom) return shot;
  const most = Math.max(...zoom.map(({ value }) => Number(value)));
  // With a hull, a flat picture does not snap to whole pixels as its zoom passes 1.
  return inWindow({ ...shot, camera: { ...shot.camera, hull: [], zoom: most } });
}
