/** Settles how a run voxels. */
import { InputError } from '../engine/error.js';
import { formatBytes } from '../engine/limits.js';
import { formatRule, invisibleFraction } from '../engine/rule.js';
import { AXIS_LETTERS, axisName } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { schemeOf, type Scheme } from '../raster/colour.js';
import { ISOMETRIC_PITCH } from '../render/camera.js';
import type { RenderSettings } from '../render/renderer.js';
import { hiddenAxes, type View } from '../slice/view.js';
import type { RunConfig } from './config.js';

/** `aa=on` draws this many pixels each way for one. */
export const SMOOTHING = 3;
const MAX_CANVAS = 8192;

/** Browsers slow down any GIF that is faster. */
export const MAX_GIF_FPS = 50;

export function fpsOf({ fps, tween }: RunOptions): number {
  return fps ?? Math.min(6 * tween, MAX_GIF_FPS);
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

export function labelOf(config: RunConfig, generation: number, sweeping?: View): string[] {
  const { world, view } = config;
  const position = sweeping ? [slicePosition(sweeping)] : [];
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
  return { ...scheme, background: bg ?? scheme.background };
}

export function settingsOf(config: RunConfig, options: RunOptions): RenderSettings {
  const { world, view } = config;
  const both = options.view === 'both';
  const [width, height] = options.px ?? (both ? [1280, 640] : [800, 800]);
  checkCanvas([width, height], options.aa);
  if (options.orbit && view.axes.length < 3)
    throw new InputError('orbit=on turns a cube; use k=3 or k=4');
  if (options.sweep && hiddenAxes(view).length === 0)
    throw new InputError('sweep=on needs a hidden axis; raise d or lower k');
  if (options.sweep && options.loop !== 'off')
    throw new InputError(
      `loop=${options.loop} is for time, which sweep=on holds still; leave loop= out`,
    );
  if (options.sweep && options.color === 'age')
    throw new InputError(
      'color=age follows one slice through time, which sweep=on holds still; use another color=',
    );
  const lastGeneration = config.firstGeneration + options.warmup + (options.steps ?? DEFAULT_STEPS);
  const farthest = options.sweep ? { ...view, at: world.shape } : undefined;
  return {
    ...{ width, height, view },
    shape: world.shape,
    shows:
      options.view === 'both'
        ? ['slice', 'projection']
        : [options.view === 'shadow' ? 'projection' : 'slice'],
    mode: options.color,
    smoothing: options.aa ? SMOOTHING : 1,
    scheme: schemeFor(options, view.axes.length),
    angles: { yaw: options.yaw, pitch: options.pitch ?? ISOMETRIC_PITCH, turning: options.orbit },
    label: options.label ? labelOf(config, lastGeneration, farthest) : undefined,
  };
}
