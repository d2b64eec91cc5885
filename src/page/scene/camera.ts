/** The user's moves of the camera and the slice, as changes of options. */
import { clamp, modulo } from '../../engine/shape.js';
import { basisOf } from '../../renderer/camera.js';
import type { Shot } from '../../renderer/frame.js';
import type { OptionTexts } from '../messages.js';
import { aimed } from './aimed.js';
import { numbersIn, rounded } from './choices.js';
import type { Player } from './player.js';

/** The options are ahead of the picture while it is dragged, so each move starts from them. */
export function orbit(player: Player, turn: number, tilt: number): void {
  const { yaw, pitch } = { ...player.status?.settled, ...player.options };
  player.drag({
    yaw: rounded(modulo(Number(yaw) + turn, 360)),
    pitch: rounded(clamp(Number(pitch) + tilt, -90, 90)),
  });
}

/** A camera that follows a ship goes on following it. One that fits the cells is fixed where it is. */
export function zoom(player: Player, by: number): void {
  const { status, options } = player;
  if (!status) return;
  const follows = status.framing === 'follow' && status.settled.edges === 'open';
  const pin = follows || status.framing === 'grid' ? {} : pinning(player);
  const from = { ...options, ...pin };
  const [least, most] = from.aim ? [0.001, 1000] : [0.1, 20];
  const wanted = clamp((Number(from.zoom) || 1) * by, least, most);
  // A number would bring back the cage that a fit leaves out.
  const cage: OptionTexts = status.settled.cage === 'off' ? { cage: 'off' } : {};
  player.drag({ ...pin, ...cage, zoom: String(Number(wanted.toPrecision(4))) });
}

/** The changes that fix the camera where it is, if it is not fixed yet. */
export function pinning({ status, options }: Player): OptionTexts {
  return options.aim ? {} : (status?.pin ?? {});
}

/** Moves the picture across and down by so many of the canvas's pixels. */
export function pan(player: Player, shot: Shot, across: number, down: number): void {
  const pin = pinning(player);
  const { status } = player;
  const from = { ...player.options, ...pin };
  if (!status || !from.aim) return;
  const { camera } = aimed(shot, from, status);
  const { area, axes } = shot.layout.panels[0];
  const cells = (2 * (camera.aim?.radius ?? 0)) / Math.min(area.width, area.height);
  const { steps } = basisOf(axes.length > 2 ? camera : { yaw: 0, pitch: 90 });
  const aim = numbersIn(from.aim).map(
    (x, i) => x - cells * (across * steps[i][0] + down * steps[i][1]),
  );
  player.drag({ ...pin, aim: aim.map(rounded).join(',') });
}

/** Moves the slice along one of the hidden axes, and round a grid's ends. */
export function slide(player: Player, index: number, to: (at: number) => number): void {
  const { hidden = [], settled } = player.status ?? {};
  if (index >= hidden.length) return;
  const given = numbersIn(player.options.slice ?? '');
  const at =
    player.options.slice && given.length === hidden.length ? given : hidden.map((axis) => axis.at);
  const moved = to(at[index]);
  at[index] = settled?.edges === 'open' ? moved : modulo(moved, hidden[index].most + 1);
  player.drag({ slice: at.map(rounded).join(',') });
}
