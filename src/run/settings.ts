/** Settles how a run voxels. */
import { InputError } from '../engine/error.js';
import { formatBytes } from '../engine/limits.js';
import { formatRule, invisibleFraction } from '../engine/rule.js';
import { AXIS_LETTERS, axisName, modulo } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { schemeOf, type Scheme } from '../raster/colour.js';
import { ISOMETRIC_PITCH, unitCamera, type Angles } from '../render/camera.js';
import type { PanelKind, RenderSettings } from '../render/renderer.js';
import { hiddenAxes, type View } from '../slice/view.js';
import { checkPicture } from './check-picture.js';
import type { RunConfig } from './config.js';

/** `aa=on` draws this many pixels each way for one. */
export const SMOOTHING = 3;
const MAX_CANVAS = 8192;

/** Browsers slow down any GIF that is faster. */
export const MAX_GIF_FPS = 50;

export function fpsOf({ fps, tween, seconds }: RunOptions): number {
  return fps ?? (seconds ? 30 : Math.min(6 * tween, MAX_GIF_FPS));
}

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

export function hiddenShare({ world, view }: RunConfig): string {
  return percent(invisibleFraction(world.rule.neighbourhood, view.axes.length, world.shape.length));
}

/** Such as `w=0 u=0`, or `slice=0,0,0,0` once the axes have run out of letters. */
export function slicePosition(view: View): string {
  const hidden = hiddenAxes(view);
  if (view.at.length > AXIS_LETTERS.length)
    return `slice=${hidden.map((axis) => view.at[axis]).join(',')}`;
  return hidden.map((axis) => `${axisName(axis)}=${view.at[axis]}`).join(' ');
}

export function labelOf(config: RunConfig, generation: number, moving?: View): string[] {
  const { world, view } = config;
  const position = moving
    ? [
        moving.turn
          ? `turn ${Math.round(modulo(moving.turn.degrees, 360))}°`
          : slicePosition(moving),
      ]
    : [];
  return [
    `k=${view.axes.length} d=${world.shape.length}`,
    formatRule(world.rule),
    `${hiddenShare(config)} hidden`,
    `gen ${generation}`,
    ...position,
  ];
}

export function checkCanvas([width, height]: readonly number[], smooth: boolean): void {
  if (Math.max(width, height) <= MAX_CANVAS) return;
  const bytes = width * height * (3 + (smooth ? SMOOTHING ** 2 : 1));
  throw new InputError(
    `px=${width}x${height} needs ${formatBytes(bytes)} of memory for each frame; the largest canvas is px=${MAX_CANVAS}`,
  );
}

export function schemeFor({ palette, bg }: Pick<RunOptions, 'palette' | 'bg'>, k: number): Scheme {
  const scheme = Array.isArray(palette) ? schemeOf(palette, k) : palette;
  return { ...scheme, background: bg === undefined || bg === 'none' ? scheme.background : bg };
}

export function zoomOf(
  { world, placed, start }: RunConfig,
  options: RunOptions,
): NonNullable<RunOptions['zoom']> {
  if (options.zoom !== undefined) return options.zoom;
  if (world.edges === 'open') return options.loop === 'cycle' ? 'follow' : 'fit';
  const isSmall = placed !== undefined || start.init === 'ball' || start.init === 'cell';
  return options.light === 'soft' && isSmall && options.view !== 'context' ? 'fit' : 1;
}

/** The camera frames the whole grid here. `frameFilm` narrows that, where the zoom asks for it. */
export function settingsOf(config: RunConfig, options: RunOptions): RenderSettings {
  const { world, view } = config;
  const { light, color } = options;
  const shows =
    PANELS[options.view ?? (color === 'hidden' && options.turn === undefined ? 'both' : 'slice')];
  const [width, height] = options.px ?? (shows.length > 1 ? [1280, 640] : [800, 800]);
  checkCanvas([width, height], options.aa);
  checkPicture(config, options);
  const zoom = zoomOf(config, options);
  const angles = {
    yaw: options.yaw ?? (light === 'soft' ? 32 : 45),
    pitch: options.pitch ?? (light === 'soft' ? 24 : ISOMETRIC_PITCH),
    turning: options.orbit,
  };
  const lastGeneration = config.firstGeneration + options.warmup + (options.steps ?? DEFAULT_STEPS);
  const turned =
    options.turn === undefined ? undefined : { ...view, turn: { degrees: 359, pivot: 0 } };
  return {
    ...{ width, height, light, view, shows, angles },
    grid: world.edges === 'open' ? undefined : world.shape,
    size: world.shape,
    mode: color,
    scheme: schemeFor(options, view.axes.length),
    transparent: options.bg === 'none',
    lens: options.lens,
    zoom: typeof zoom === 'number' ? zoom : 1,
    cage: options.cage ?? zoom !== 'fit',
    cut: options.cut === 'off' ? undefined : { ways: cutWays(options.cut, view, angles) },
    smoothing: options.aa && light === 'flat' ? SMOOTHING : 1,
    label: options.label
      ? labelOf(
          config,
          lastGeneration,
          turned ?? (options.sweep ? { ...view, at: world.shape } : undefined),
        )
      : undefined,
  };
}

const PANELS: Record<NonNullable<RunOptions['view']>, readonly PanelKind[]> = {
  slice: ['slice'],
  shadow: ['projection'],
  both: ['slice', 'projection'],
  context: ['world', 'slice'],
};

/** The cut faces the camera where it starts, and stays with the cells as it turns. */
function cutWays(cut: 'octant' | 'half' | number, { axes }: View, angles: Angles): number[] {
  const { nearness } = unitCamera(angles);
  const facing = nearness.map(Math.abs);
  const only =
    cut === 'half'
      ? facing.findIndex((rate) => rate > Math.max(...facing) - 1e-9)
      : axes.indexOf(cut as number);
  return nearness.map((rate, i) => (cut === 'octant' || i === only ? (rate < 0 ? -1 : 1) : 0));
}
