/** Start reading the page here. `scene/scene.ts` says what is on screen, and `worker/` draws it. */
import { editor } from './editor/editor.js';
import { drawGuides } from './editor/guides.js';
import { updateToolbar } from './editor/toolbar.js';
import { player } from './scene/player.js';
import { updateControls } from './ui/controls.js';
import { updateCreature } from './ui/creature.js';
import { byId } from './ui/dom.js';
import './ui/input.js';
import { followLink, keepLink } from './ui/opening.js';
import { updatePlacard } from './ui/placard.js';
import './ui/saving.js';
import { stage } from './ui/stage.js';

let shown: typeof player.status;

function update(): void {
  const { status } = player;
  byId('frame').ariaBusy = String(player.isBusy);
  // A drag's moves are shown when they are answered.
  if (!status || !stage.shot || (status === shown && player.isDragged)) return;
  shown = status;
  updateControls(status);
  updateCreature(status);
  updatePlacard(status, stage.shot);
  keepLink();
  // One more slider can take room from the picture, which is then not finished after all.
  player.refit();
}

function updateEditor(): void {
  if (!player.status || !stage.shot) return;
  updateToolbar(player.status);
  drawGuides(stage.shot);
}

player.onChange = update;
stage.onLoss = () => player.ask();
editor.onChange = stage.onShow = stage.canvas.onblur = updateEditor;
byId('dismiss').addEventListener('click', update);
followLink();
new ResizeObserver(() => player.refit()).observe(byId('frame'));
