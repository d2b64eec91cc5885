/** The buttons that keep what is on screen: as a link, a command, a picture, a pattern or a film. */
import { proxy } from 'comlink';
import metaPng from 'meta-png';
import { clamp } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { writeStamp } from '../../options/stamp.js';
import { commandLine, textsIn, textsOf } from '../../options/texts.js';
import { Engine, type Status } from '../messages.js';
import { rateOf } from '../scene/clock.js';
import { writeLink } from '../scene/link.js';
import { home, player } from '../scene/player.js';
import { changed, lacking, PAGE_DEFAULTS, shortened, valuesOf } from '../scene/scene.js';
import type { Calls } from '../worker/main.js';
import { attempt, notify } from './complaints.js';
import { byId, input, make, setText } from './dom.js';
import { stage } from './stage.js';

/** The generations in a film of a run that has neither an end nor a past. */
const USUAL_STEPS = 48;

onCopy('copy-command', () => commandLine(player.status?.command ?? {}));
onCopy('copy-link', () => {
  // While it plays, the scene is a little ahead of the one on screen.
  const { scene } = (player.state.isPlaying && player.shown) || player;
  const link = writeLink(scene, home.options);
  const name = shortened(scene.options).pattern;
  if (name !== scene.options.pattern && link.includes('pattern='))
    notify(`${name} is too large for a link. Send it too, and the link will ask for it.`);
  return location.href.split('#')[0] + link;
});
byId('save-picture').onclick = async () => {
  const { generation, command: texts } = await player.rest();
  const png = await new Promise<Blob | null>((resolve) => stage.canvas.toBlob(resolve));
  const bytes = new Uint8Array((await png?.arrayBuffer()) ?? []);
  const stamped = texts ? metaPng.addMetadata(bytes, 'Comment', writeStamp({ texts })) : bytes;
  if (!texts) notify('The picture cannot hold so many cells. To keep them, save the pattern.');
  download(`brane-${generation}.png`, stamped as BlobPart, 'image/png');
};
byId('save-pattern').onclick = () =>
  attempt(async () => {
    await player.rest();
    download(...(await player.engine.call((calls) => calls.pattern())));
  });

/** Where the clipboard is closed to the page, the text is shown to be copied by hand. */
function onCopy(id: string, text: () => string): void {
  const button = byId(id);
  const label = button.textContent;
  button.onclick = async () => {
    const copied = text();
    try {
      await navigator.clipboard.writeText(copied);
      setText(button, 'Copied');
      setTimeout(() => setText(button, label), 1500);
    } catch {
      prompt(label, copied);
    }
  };
}

function download(name: string, data: BlobPart, type?: string): void {
  const href = URL.createObjectURL(new Blob([data], { type }));
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const dialog = byId<HTMLDialogElement>('film');
const field = (name: string): HTMLInputElement => input(`film-${name}`);
/** A film has a worker of its own, so that it can be ended at any moment. */
const filming = new Engine<Calls>();

byId('save-film').onclick = () => {
  if (!player.status) return;
  player.setPlaying(false);
  suggest(player.scene.options, player.status);
  // This has WebKitGTK start its media library. Asked for an encoder before that, it crashes the tab.
  make('video').canPlayType('video/mp4');
  const canEncode = 'VideoEncoder' in window;
  report(canEncode ? '' : 'This browser cannot encode a film. Use the command, with out=film.mp4.');
  field('save').disabled = !canEncode;
  dialog.showModal();
};
field('cancel').onclick = () => dialog.close();
dialog.onclose = () => filming.stop(new Error(''));
field('form').onsubmit = async (event) => {
  event.preventDefault();
  const { scene, status } = player;
  field('save').disabled = true;
  report('Starting…', 0);
  try {
    const asked = answers(status?.first ?? 0);
    const beneath = { ...PAGE_DEFAULTS, ...following(status), ...scene.options };
    const options = changed(beneath, { ...lacking(['fps', 'tween']), ...asked });
    const request = { ...scene, options, chosen: Object.keys(asked) };
    const film = await filming.call((calls) => calls.makeFilm(request, proxy(onProgress)));
    download('brane.mp4', film, 'video/mp4');
    dialog.close();
  } catch (error) {
    report((error as Error).message);
    filming.stop();
  }
  field('save').disabled = false;
};

/** A scene that has an end is filmed whole, and any other up to the generation that is shown. */
function suggest(options: Texts, status: Status): void {
  const { start, last, generation, barred } = status;
  const { sweep, loop, keys, seconds } = valuesOf(options);
  const shown = (last ?? generation) - start;
  const steps = shown > 0 || sweep || seconds ? Math.max(0, shown) : USUAL_STEPS;
  const length = ((loop === 'bounce' ? 2 : 1) * steps) / rateOf(options, status);
  field('warmup').value = String(start);
  field('steps').value =
    keys.steps || loop === 'cycle' ? (options.steps?.[0] ?? '') : String(steps);
  field('seconds').value = String(seconds ?? Number(clamp(length, 3, 30).toFixed(1)));
  field('motion').value = '';
  for (const option of field('motion').querySelectorAll('option'))
    option.disabled = Boolean(barred[option.value.replace('turn=on', 'turn=1')]);
}

/** The page follows a ship in open space, where a film would by default hold all of its path. */
function following(status?: Status): Texts {
  const cage = status?.inForce.cage;
  return status?.framing === 'follow' ? changed({}, { zoom: 'follow', cage }) : {};
}

function answers(first: number): Texts {
  const from = field('warmup').value.trim();
  return {
    warmup: [/^\d+$/.test(from) ? String(Math.max(0, Number(from) - first)) : from],
    ...textsOf(['steps', 'seconds', 'px'].map((name) => [name, field(name).value.trim()])),
    ...textsIn(`${field('motion').value} ${field('more').value}`),
  };
}

function onProgress(what: string, done: number, total: number): void {
  if (dialog.open) report(`${done} of ${total} ${what}`, done / total);
}

/** With no `share` of the work to show, a text is a refusal. */
function report(text: string, share?: number): void {
  const progress = byId<HTMLProgressElement>('film-progress');
  progress.hidden = share === undefined;
  progress.value = share ?? 0;
  setText(byId('film-report'), text);
  byId('film-report').classList.toggle('refusal', share === undefined);
}
