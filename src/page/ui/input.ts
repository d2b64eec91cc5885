/** The moves of the mouse, the fingers and the keys. Those of the camera and the slice become changes of options. */
import { clamp, modulo } from '../../engine/shape.js';
import { basisOf } from '../../renderer/camera.js';
import { notify } from './complaints.js';
import { aimed, stage } from './stage.js';
import { optionsNow } from '../scene/clock.js';
import { player } from '../scene/player.js';
import { changed, rounded, valuesOf } from '../scene/scene.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { editor } from '../editor/editor.js';

const DEGREES_A_PIXEL = 0.4;
/** A finger draws once it has moved this far, and two pan once their middle has. */
const SLOP = 6;
const PINCH_SLOP = 24;
/** An arrow orbits or pans as a drag of so many pixels does. */
const ORBIT_PIXELS = 15;
const PAN_PIXELS = 32;
const ARROWS: Record<string, Xy> = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };

/** For a drag of so many of the page's pixels. The options are then ahead of the picture, so each move starts from them. */
function orbit(across: number, down: number): void {
  const { pitch = stage.shot?.camera.pitch ?? 0 } = valuesOf(player.options);
  player.drag({
    yaw: yawFor(-across * DEGREES_A_PIXEL, valuesOf(player.scene.options).orbit),
    pitch: rounded(clamp(pitch + down * DEGREES_A_PIXEL, -90, 90)),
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
function zoom(by: number): void {
  const { status, options } = player;
  if (!status) return;
  const { framing, inForce } = status;
  const follows = framing === 'follow' && inForce.edges === 'open';
  // No options magnify such a view, so no link or command could have it.
  if (follows && options.turn && inForce.view !== 'whole')
    return notify('A turned slice that follows its cells is framed by them.');
  const pin = follows || framing === 'grid' ? {} : player.pinning;
  const from = valuesOf({ ...options, ...pin });
  const [least, most] = from.aim ? [0.001, 1000] : [0.1, 20];
  const wanted = clamp((Number(from.zoom) || 1) * by, least, most);
  // A number would bring back the cage that a fit leaves out.
  player.drag({ ...pin, ...(inForce.cage ? {} : { cage: 'off' }), zoom: +wanted.toPrecision(4) });
}

/** Moves the picture across and down by so many of the page's pixels. */
function pan(across: number, down: number): void {
  const pin = player.pinning;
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

/** A finger that is `waiting` may be the first of two, so it draws only once it lifts or moves. */
type Gesture = 'draw' | 'waiting' | 'orbit' | 'pan' | 'pinch' | 'pinch and pan';

const { canvas } = stage;
const pointers = new Map<number, PointerEvent>();
let gesture: Gesture | undefined;
/** The point at which the gesture began, and where the middle of the pointers then was. */
let start: { point: Xy; middle: number[] };

/** The middle of the first two pointers, and how far apart they are. */
function grip(): { middle: number[]; spread: number } {
  const [a, b = a] = pointers.values();
  const spread = Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
  return { middle: [(a.x + b.x) / 2, (a.y + b.y) / 2], spread };
}

function gestureFor(event: PointerEvent): Gesture {
  if (pointers.size > 1) return 'pinch';
  if (event.shiftKey || event.button === 1) return 'pan';
  if (event.button === 0 && editor.drawsAt(stage.pointOf(event)))
    return event.pointerType === 'touch' ? 'waiting' : 'draw';
  return stage.isSolid ? 'orbit' : 'pan';
}

canvas.oncontextmenu = (event) => event.preventDefault();
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  editor.end();
  gesture = gestureFor(event);
  start = { point: stage.pointOf(event), middle: grip().middle };
  if (gesture === 'draw') editor.begin(start.point);
};
canvas.onpointermove = (event) => {
  if (!pointers.has(event.pointerId)) return editor.pointAt(stage.pointOf(event));
  const before = grip();
  pointers.set(event.pointerId, event);
  const { middle, spread } = grip();
  const [across, down] = middle.map((x, i) => x - before.middle[i]);
  const strayed = Math.hypot(...middle.map((x, i) => x - start.middle[i]));
  if (gesture === 'waiting' && strayed > SLOP) {
    gesture = 'draw';
    editor.begin(start.point);
  }
  if (gesture === 'pinch' && strayed > PINCH_SLOP) gesture = 'pinch and pan';
  if (gesture === 'draw') editor.pointAt(stage.pointOf(event));
  if (gesture === 'orbit') orbit(across, down);
  if (gesture?.startsWith('pinch')) zoom(spread / before.spread);
  if (gesture?.endsWith('pan')) pan(across, down);
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (gesture === 'waiting' && event.type === 'pointerup') editor.begin(start.point);
  pointers.delete(event.pointerId);
  gesture = undefined;
  editor.end();
};
canvas.onwheel = (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
  const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
  zoom(Math.exp(-pixels / 600));
};

type Actions = Record<string, (() => void) | undefined>;

/** The shortcuts that have no button. The others are in each button's `aria-keyshortcuts`. */
const ANYWHERE: Actions = {
  '[': () => slide(0, (at) => Math.ceil(at) - 1),
  ']': () => slide(0, (at) => Math.floor(at) + 1),
  '+': () => zoom(1.2),
  '=': () => zoom(1.2),
  '-': () => zoom(1 / 1.2),
  p: () => editor.setPlane((editor.plane.across + 1) % 3),
};

function onPicture({ key, shiftKey }: KeyboardEvent): Actions[string] {
  const way = ARROWS[key.replace('Arrow', '')];
  if (key === 'Enter') return () => editor.press();
  if (/Delete|Backspace/.test(key) && editor.isBuilding) return () => editor.press('erase');
  if (!way) return undefined;
  const [across, down] = way;
  if (shiftKey) return () => pan(-PAN_PIXELS * across, -PAN_PIXELS * down);
  const orbits = stage.isSolid && (!editor.cube || editor.tool === 'look');
  return () =>
    orbits ? orbit(ORBIT_PIXELS * across, ORBIT_PIXELS * down) : editor.moveCursor(way);
}

/** Space presses a button that was reached with Tab, but not one that was only clicked. */
let isTabbing = false;
addEventListener('pointerdown', () => (isTabbing = false), true);

// A shortcut works wherever the focus is, unless its key means something there.
addEventListener('keydown', (event) => {
  const { key, shiftKey } = event;
  const target = event.target as HTMLInputElement;
  const isControl = event.ctrlKey || event.metaKey;
  const isText = target.matches('[type=text]');
  isTabbing ||= key === 'Tab';
  if (target.closest('dialog') || event.altKey) return;
  // Entering a text ends the typing.
  if (key === 'Enter' && (isText || target.type === 'number')) return target.blur();
  const isTyped = isText || (target.type === 'number' && !/^[a-df-z[\] ]$/.test(key));
  // A list takes letters to find an item by, and space to open.
  if (key !== 'Escape' && (isTyped || (target.matches('select') && !isControl))) return;
  if (key === ' ' && isTabbing && target.matches('button, [type=checkbox]')) return;
  const name = isControl ? `Control+${shiftKey ? 'Shift+' : ''}${key}` : key.replace(' ', 'Space');
  const button = document.querySelector<HTMLElement>(
    `[aria-keyshortcuts~="${CSS.escape(name)}" i]:not([hidden] *)`,
  );
  const own = target === (canvas as Element) && !isControl ? onPicture(event) : undefined;
  const action = button ? () => button.click() : (own ?? ANYWHERE[name.toLowerCase()]);
  if (action) event.preventDefault();
  action?.();
});
