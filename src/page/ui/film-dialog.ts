/** Asks what film to save, and has a worker of its own make it, so that it can be ended at any moment. */
import { proxy } from 'comlink';
import { clamp } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { textsIn, textsOf } from '../../options/texts.js';
import type { Status } from '../messages.js';
import { rateOf } from '../scene/clock.js';
import { Engine } from '../scene/engine.js';
import type { Player } from '../scene/player.js';
import { changed, lacking, PAGE_DEFAULTS, valuesOf } from '../scene/scene.js';
import { byId, download, make, setText } from './dom.js';

/** The generations in a film of a run that has neither an end nor a past. */
const USUAL_STEPS = 48;
const field = (name: string): HTMLInputElement => byId<HTMLInputElement>(`film-${name}`);

export function listenForFilms(player: Player): void {
  const dialog = byId<HTMLDialogElement>('film');
  const engine = new Engine();
  const cancelled = new Error('cancelled');

  byId('save-film').onclick = () => {
    if (!player.status) return;
    player.pause();
    suggest(player.scene.options, player.status);
    // This has WebKitGTK start its media library. Asked for an encoder before that, it crashes the tab.
    make('video').canPlayType('video/mp4');
    const canEncode = 'VideoEncoder' in window;
    report(
      canEncode ? '' : 'This browser cannot encode a film. Use the command, with out=film.mp4.',
    );
    field('save').disabled = !canEncode;
    dialog.showModal();
  };
  field('cancel').onclick = () => dialog.close();
  dialog.onclose = () => engine.stop(cancelled);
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
      const film = await engine.call((calls) => calls.film(request, proxy(onProgress)));
      download('brane.mp4', new Blob([film], { type: 'video/mp4' }));
      dialog.close();
    } catch (error) {
      if (error !== cancelled) report((error as Error).message);
      engine.stop();
    }
    field('save').disabled = false;
  };
}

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
  if (byId<HTMLDialogElement>('film').open) report(`${done} of ${total} ${what}`, done / total);
}

/** With no `share` of the work to show, a text is a refusal. */
function report(text: string, share?: number): void {
  const progress = byId<HTMLProgressElement>('film-progress');
  progress.hidden = share === undefined;
  progress.value = share ?? 0;
  setText(byId('film-report'), text);
  byId('film-report').classList.toggle('refusal', share === undefined);
}
