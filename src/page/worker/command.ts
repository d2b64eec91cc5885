/** The options with which `brane` draws what the page shows. */
import { aimedBall, aimOf } from '../../pipeline/camera/aim.js';
import { takesSliceAlong } from '../../pipeline/camera/survey.js';
import { showsCube } from '../../pipeline/check-picture.js';
import { liveZoom } from '../../pipeline/live-view.js';
import type { Resolved } from '../../pipeline/resolve.js';
import { zoomOf } from '../../pipeline/shot.js';
import { RENDER, type RunOptions } from '../../options/run.js';
import { type Pair, pairsOf } from '../../options/words.js';
import { abilitiesOf } from '../../renderer/abilities.js';
import type { Frame } from '../../renderer/frame.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { hiddenAxes, placeOf } from '../../slicer/view.js';
import type { OptionTexts } from '../messages.js';
import { rounded } from '../scene/choices.js';

/** `fittedFrom` is the first age whose cells `zoom=fit` holds. A `pin` takes the place of the camera. */
export function commandFor(
  { config, age }: Simulation,
  options: RunOptions,
  fittedFrom: number,
  pin?: OptionTexts,
): Pair[] {
  const zoom = liveZoom(config, options);
  // A film of one frame is framed round that frame alone, and its camera has not begun to orbit.
  const warmup = zoom === 'follow' || options.orbit ? age : zoom === 'fit' ? fittedFrom : 0;
  // Naming the zoom would bring back the cage that a fit leaves out.
  const cage = (options.cage ?? zoomOf(config, options) !== 'fit') ? {} : { cage: 'off' };
  const texts: Record<string, string | number | undefined> = {
    ...Object.fromEntries(pairsOf(options.texts)),
    ...(zoom === 'follow' && options.zoom === undefined ? { zoom, ...cage } : {}),
    ...(showsCube(config, options) && abilitiesOf(options).perspective ? {} : { lens: undefined }),
    ...pin,
    fps: undefined,
    sweep: undefined,
    loop: undefined,
    warmup: warmup || undefined,
    steps: age - warmup,
    out: 'brane.png',
  };
  const names = Object.keys(RENDER).filter((name) => texts[name] !== undefined);
  return names.map((name) => [name, String(texts[name])]);
}

/** The options that fix the camera, and a slice that it has taken along, where a frame has them. */
export function pinOf(frame: Frame, { config, options }: Resolved): OptionTexts | undefined {
  const { view, look, layout } = frame;
  if (layout.panels[0].axes.length === 1) return undefined;
  const { aim, zoom } = aimOf(frame, config.world.shape);
  const slice = hiddenAxes(view).map((axis) => rounded(placeOf(view)[axis]));
  const isTaken = liveZoom(config, options) === 'follow' && takesSliceAlong(config, options);
  return {
    aim: aim.map(rounded).join(','),
    zoom: String(Number(zoom.toPrecision(5))),
    ...(look.cage ? {} : { cage: 'off' }),
    ...(isTaken && slice.length > 0 && !view.whole ? { slice: slice.join(',') } : {}),
  };
}

/** The frame with the camera that those options give. */
export function pinned(frame: Frame, { world }: RunConfig, pin: OptionTexts): Frame {
  const { camera, layout, view } = frame;
  const place = pin.aim.split(',').map(Number);
  const aim = aimedBall(world.shape, layout.panels[0].axes, place, Number(pin.zoom));
  return {
    ...frame,
    camera: { ...camera, aim, zoom: 1, focus: view.whole ? camera.focus : undefined },
  };
}
