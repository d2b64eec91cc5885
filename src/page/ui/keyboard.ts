/** The shortcuts. They work wherever the focus is, unless the key means something there. */
import { type Editor, TOOLS } from '../editor/editor.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { orbit, pan, slide, zoom } from '../scene/camera.js';
import type { Player } from '../scene/player.js';
import { byId } from './dom.js';
import type { Stage } from './stage.js';

type Actions = Record<string, (() => void) | undefined>;

const ARROWS: Readonly<Record<string, Xy | undefined>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ORBIT_DEGREES = 6;
const PAN_PIXELS = 32;

export function listenForKeys(player: Player, stage: Stage, editor: Editor): void {
  /** Space presses a button that was reached with Tab, but not one that was only clicked. */
  let isTabbing = false;
  addEventListener('pointerdown', () => (isTabbing = false), true);
  addEventListener('keydown', (event) => {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const target = event.target as HTMLInputElement;
    isTabbing ||= key === 'Tab';
    if (key === 'Escape' && !byId('error').hidden) return byId('dismiss').click();
    if (target.closest('dialog') || event.altKey) return;
    const isText = target.matches('[type=text]');
    // Entering a text ends the typing.
    if (key === 'Enter' && (isText || target.type === 'number')) return target.blur();
    if (isText || (target.type === 'number' && !/^[a-df-z[\] ]$/.test(key))) return;
    // A list takes letters to find an item by, and space to open.
    if (target.matches('select') && !ctrlKey && !metaKey) return;
    if (key === ' ' && isTabbing && target.matches('button, [type=checkbox]')) return;
    const actions: Actions =
      ctrlKey || metaKey
        ? { z: () => player.undo(shiftKey ? 1 : -1), y: () => player.undo(1) }
        : {
            ...anywhere(player, editor),
            ...(editor.isBuilding ? whileBuilding(editor) : {}),
            ...(event.target === stage.canvas ? onPicture(event, player, stage, editor) : {}),
          };
    const action = actions[key.length === 1 ? key.toLowerCase() : key];
    if (action) event.preventDefault();
    action?.();
  });
}

function anywhere(player: Player, editor: Editor): Actions {
  return {
    ' ': () => player.playOrPause(),
    n: () => player.step(1),
    b: () => player.step(-1),
    r: () => player.restart(),
    '[': () => slide(player, 0, (at) => Math.ceil(at) - 1),
    ']': () => slide(player, 0, (at) => Math.floor(at) + 1),
    '+': () => zoom(player, 1.2),
    '=': () => zoom(player, 1.2),
    '-': () => zoom(player, 1 / 1.2),
    e() {
      editor.setBuilding(!editor.isBuilding);
      byId('picture').focus();
    },
  };
}

function whileBuilding(editor: Editor): Actions {
  const { across, level } = editor.plane;
  return {
    ...Object.fromEntries(TOOLS.map((tool, i) => [i + 1, () => editor.setTool(tool)])),
    ',': () => editor.setPlane(across, level - 1),
    '.': () => editor.setPlane(across, level + 1),
    p: () => editor.setPlane((across + 1) % 3),
    t: () => byId('turn-piece').click(),
    m: () => byId('mirror-piece').click(),
  };
}

function onPicture(
  { key, shiftKey }: KeyboardEvent,
  player: Player,
  stage: Stage,
  editor: Editor,
): Actions {
  const { shot, density, isSolid } = stage;
  const way = ARROWS[key];
  const orbits = isSolid && (!editor.cube || editor.tool === 'look');
  const erase = editor.isBuilding ? () => editor.press('erase') : undefined;
  if (!way || !shot) return { Enter: () => editor.press(), Delete: erase, Backspace: erase };
  const [across, down] = way;
  const pixels = -PAN_PIXELS * density;
  if (shiftKey) return { [key]: () => pan(player, shot, pixels * across, pixels * down) };
  if (orbits) return { [key]: () => orbit(player, -ORBIT_DEGREES * across, ORBIT_DEGREES * down) };
  return { [key]: () => editor.moveCursor(way) };
}
