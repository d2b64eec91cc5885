/** The user's moves of the camera and the slice, as changes of options. */
import { clamp, modulo } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { basisOf } from '../../renderer/camera.js';
import { notify } from '../ui/complaints.js';
import { aimed, stage } from '../ui/stage.js';
import { optionsNow } from './clock.js';
import { player } from './player.js';
import { changed, rounded, valuesOf } from './scene.js';

/** The options are ahead of the picture while it is dragged, so each move starts from them. */
export function orbit(turn: number, tilt: number): void {
  const { pitch = stage.shot?.camera.pitch ?? 0 } = valuesOf(player.options);
  player.drag({
    yaw: yawFor(turn, valuesOf(player.scene.options).orbit),
    pitch: rounded(clamp(pitch + tilt, -90, 90)),
  });
}

/** The `yaw=` that puts the camera so many degrees on from where it is. An orbit adds its own angle to that. */
export function yawFor(turn: number, orbits: boolean): number {
  const { scene, status, options } = player;
  const { yaw = stage.shot?.camera.yaw ?? 0 } = valuesOf(options);
  const fromZero = { ...scene, options: changed(scene.options, { yaw: 0, orbit: orbits }) };
  return rounded(modulo(yaw + turn - (valuesOf(optionsNow(fromZero, status)).yaw ?? 0), 360));
}

/** A camera that follows a ship goes on following it. One that fits the cells is fixed where it is. */
export function zoom(by: number): void {
  const { status, options } = player;
  if (!status) return;
  const { framing, inForce } = status;
  const follows = framing === 'follow' && inForce.edges === 'open';
  // No options magnify such a view, so no link or command could have it.
  if (follows && options.turn && inForce.view !== 'whole')
    return notify('A turned slice that follows its cells is framed by them.');
  const pin = follows || framing === 'grid' ? {} : pinning();
  const from = valuesOf({ ...options, ...pin });
  const [least, most] = from.aim ? [0.001, 1000] : [0.1, 20];
  const wanted = clamp((Number(from.zoom) || 1) * by, least, most);
  // A number would bring back the cage that a fit leaves out.
  player.drag({ ...pin, ...(inForce.cage ? {} : { cage: 'off' }), zoom: +wanted.toPrecision(4) });
}

/** The changes that fix the camera where it is, if it is not fixed yet. */
export function pinning(): Texts {
  return player.options.aim ? {} : (player.status?.pin ?? {});
}

/** Moves the picture across and down by so many of the page's pixels. */
export function pan(across: number, down: number): void {
  const pin = pinning();
  const { shot, density } = stage;
  const from = { ...player.options, ...pin };
  const { aim } = valuesOf(from);
  if (!shot || !player.status || !aim) return;
  const { camera } = aimed(shot, from, player.status);
  const { area, axes } = shot.layout.panels[0];
  const cells = (2 * density * (camera.aim?.radius ?? 0)) / Math.min(area.width, area.height);
  const { steps } = basisOf(axes.length > 2 ? camera : { yaw: 0, pitch: 90 });
  const moved = aim.map((x, i) => x - cells * (across * steps[i][0] + down * steps[i][1]));
  player.drag({ ...pin, aim: moved.map(rounded) });
}

/** Where the slice lies along each hidden axis. As with the camera, the options may be ahead of the picture. */
export function sliceOf(): number[] {
  const { slice } = valuesOf(player.options);
  return (player.status?.hidden ?? []).map(({ at }, i) => slice?.[i] ?? slice?.[0] ?? at);
}

/** Moves the slice along one of the hidden axes, and round a grid's ends. */
export function slide(index: number, to: (at: number) => number): void {
  const { hidden = [], inForce } = player.status ?? {};
  if (index >= hidden.length) return;
  const at = sliceOf();
  const moved = to(at[index]);
  at[index] = inForce?.edges === 'open' ? moved : modulo(moved, hidden[index].most + 1);
  player.drag({ slice: at.map(rounded) });
}
