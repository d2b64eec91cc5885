/** The options with which `brane` draws what the page shows. A picture at rest is drawn from these. */
import { formatRule } from '../../engine/rule.js';
import { RENDER, textsFrom, WORLD } from '../../options/run.js';
import { settle, type Texts } from '../../options/option.js';
import { withoutOptions } from '../../options/texts.js';
import { packed } from '../../options/stamp.js';
import { ownFormat, SAVE_FORMATS } from '../../patterns/formats.js';
import { aimOf } from '../../renderer/framing.js';
import { framedNow, takesSliceAlong } from '../../pipeline/camera/survey.js';
import { showsCube } from '../../pipeline/check-picture.js';
import { liveZoom } from '../../pipeline/live-view.js';
import type { Resolved } from '../../pipeline/resolve.js';
import { shotOf, inWindow, zoomOf } from '../../pipeline/shot.js';
import { withView } from '../../pipeline/world/config.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import type { Shot } from '../../renderer/frame.js';
import { isLit } from '../../renderer/look.js';
import { hiddenAxes, placeOf } from '../../slicer/view.js';
import { changed, lacking, only, rounded, shortened } from '../scene/scene.js';
import type { EditedSimulation } from './edited-simulation.js';

const OF_FILM = ['fps', 'tween', 'seconds', 'sweep', 'loop', 'cycles'];
/** In base64 this is about as long as one word of a command line can be. */
const MAX_DRAWN_BYTES = 96_000;

/** The options that fix the camera, and a slice that it has taken along, where a shot has them. */
export function pinOf(shot: Shot, { config, options }: Resolved): Texts | undefined {
  const { view, look, layout } = shot;
  if (layout.panels[0].axes.length === 1 || config.stacks) return undefined;
  const { aim, zoom } = aimOf(shot, config.world.shape);
  const place = hiddenAxes(view).map((axis) => rounded(placeOf(view)[axis]));
  const isTaken = liveZoom(config, options) === 'follow' && takesSliceAlong(config, options);
  return textsFrom({
    aim: aim.map(rounded),
    zoom: Number(zoom.toPrecision(5)),
    cage: look.cage ? undefined : 'off',
    slice: isTaken && place.length > 0 && !view.whole ? place : undefined,
  });
}

/**
 * The scene's `camera` for a shot that no film of the plain options has. It makes the picture a film
 * of one frame. A view that turns about its cells cannot be aimed, so that is framed by them anew.
 */
export function cameraOf(shot: Shot, resolved: Resolved): Texts {
  const { config, options } = resolved;
  const { turn, whole } = shot.view;
  const steps = ['0'];
  if (turn && !whole && liveZoom(config, options) === 'follow') return { steps, zoom: ['follow'] };
  // A cut goes through the middle of the window, which for an aimed camera is the whole grid.
  const movesCut = shot.look.cut && shot.look.grid;
  return { steps, ...(options.aim || whole || movesCut ? {} : pinOf(shot, resolved)) };
}

/** The command for the present cells of a run that nobody has changed. */
export function commandFor({ config, options }: Resolved, age: number, camera?: Texts): Texts {
  const zoom = liveZoom(config, options);
  // A film of one frame is framed round that frame alone, and its camera has not begun to orbit.
  const isAlone = camera || zoom === 'follow' || options.orbit;
  const own = zoom === 'fit' || config.stacks ? Math.min(age, options.warmup) : 0;
  const warmup = isAlone && !config.stacks ? age : own;
  const hasLens = showsCube(config, options) && isLit(options);
  const namesZoom = zoom !== 'grid' && typeof options.zoom !== 'number' && !options.aim;
  const texts = changed(shortened(options.texts), {
    ...lacking([...OF_FILM, ...(hasLens ? [] : ['lens'])]),
    // Naming the zoom would bring back the cage that a fit leaves out.
    ...((namesZoom || camera) && !shotOf(config, options).look.cage ? { cage: 'off' } : {}),
    ...(namesZoom ? { zoom } : {}),
    ...camera,
    warmup: warmup || '',
    steps: age - warmup,
    out: 'brane.png',
  });
  return inOrder(texts);
}

/** As the manual lists them. */
function inOrder(texts: Texts): Texts {
  return textsFrom(Object.fromEntries(Object.keys(RENDER).map((name) => [name, texts[name]])));
}

/** The shot of a command's last frame. `surveyed` is how its film is framed, if that has several frames. */
export function stillShot(simulation: Simulation, command: Texts, surveyed?: Shot): Shot {
  const options = settle(RENDER, command);
  const config = withView(simulation.config, options);
  if (!surveyed) return framedNow(simulation, config, options);
  const { look, camera } = shotOf(config, options);
  const { hull, focus } = surveyed.camera;
  return inWindow({ ...surveyed, look, camera: { ...camera, hull, focus } });
}

/** The options of a run that the user has changed: it starts from the last change, if that can be packed. */
export async function fromLastChange(
  texts: Texts,
  simulation: EditedSimulation,
  { config, options }: Resolved,
): Promise<Texts | undefined> {
  const { changedAt, rule, lastChange } = simulation;
  if (changedAt === undefined)
    return rule === config.world.rule ? texts : inOrder(changed(texts, { rule: formatRule(rule) }));
  if (!lastChange) return undefined;
  const text = SAVE_FORMATS[ownFormat(rule)].write(lastChange) as string;
  const pattern = await packed(text, MAX_DRAWN_BYTES);
  if (!pattern) return undefined;
  const { warmup, steps = 0 } = settle(RENDER, only(texts, ['warmup', 'steps']));
  const skipped = Math.max(0, warmup - changedAt);
  const left = { warmup: skipped || '', steps: warmup + steps - changedAt - skipped };
  // A start that is a pattern has another default for the zoom.
  const start = textsFrom({ pattern, zoom: zoomOf(config, options) });
  return changed(
    { ...start, ...withoutOptions(texts, Object.keys(WORLD)) },
    changedAt > 0 ? left : {},
  );
}
