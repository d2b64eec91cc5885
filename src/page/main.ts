/** Start reading the page here. `scene/scene.ts` says what is on screen, and `worker/` draws it. */
import { Editor } from './editor/editor.js';
import { drawGuides } from './editor/guides.js';
import { listenToToolbar, updateToolbar } from './editor/toolbar.js';
import { opened } from './scene/choices.js';
import { Player } from './scene/player.js';
import { Address, plays } from './ui/address.js';
import { listenForComplaints } from './ui/complaints.js';
import { Controls } from './ui/controls.js';
import { CreatureControls } from './ui/creature.js';
import { byId } from './ui/dom.js';
import { listenForFilms } from './ui/film-dialog.js';
import { listenForGestures } from './ui/gestures.js';
import { listenForKeys } from './ui/keyboard.js';
import { listenForOpenings } from './ui/opening.js';
import { updatePlacard } from './ui/placard.js';
import { listenForSaves } from './ui/saving.js';
import { Stage } from './ui/stage.js';

const home = opened({}, JSON.parse(byId('start').textContent || '{}'));

const stage: Stage = new Stage(updateEditor, () => player.ask());
const player = new Player(stage, update, home, plays(home));
const editor = new Editor(player, stage, updateEditor);
const controls = new Controls(player);
const creatures = new CreatureControls(player);
const address = new Address(player, home);

function update(): void {
  const { status } = player;
  byId('frame').ariaBusy = String(player.isBusy);
  if (!status || !stage.shot) return;
  controls.update(status);
  creatures.update(status);
  updatePlacard(status, stage.shot);
  address.keep();
  // One more slider can take room from the picture, which is then not finished after all.
  player.refit();
}

function updateEditor(): void {
  if (!player.status || !stage.shot) return;
  updateToolbar(editor, player.status);
  drawGuides(editor, stage.shot, stage.cells, stage.canvas.matches(':focus-visible'));
}

listenForComplaints(update);
listenForGestures(player, stage, editor);
listenForKeys(player, stage, editor);
listenForOpenings(player, address);
listenForSaves(player, address);
listenForFilms(player);
listenToToolbar(editor);
byId('reset').onclick = () => address.reset();
stage.canvas.onblur = updateEditor;
address.follow();
new ResizeObserver(() => player.refit()).observe(byId('frame'));
