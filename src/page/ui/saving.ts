/** The buttons that keep what is on screen: as a link, a command, a picture or a pattern. */
import metaPng from 'meta-png';
import { commandLine } from '../../options/texts.js';
import { writeStamp } from '../../options/stamp.js';
import type { Player } from '../scene/player.js';
import { shortened } from '../start.js';
import type { Address } from './address.js';
import { complain, notify } from './complaints.js';
import { byId, download, setText } from './dom.js';

export function listenForSaves(player: Player, address: Address): void {
  onCopy('copy-command', () => commandLine(player.status?.command ?? {}));
  onCopy('copy-link', () => {
    const { options } = player.scene;
    const { link } = address;
    const name = shortened(options).pattern;
    if (name !== options.pattern && link.includes('pattern='))
      notify(`${name} is too large for a link. Send it too, and the link will ask for it.`);
    return location.href.split('#')[0] + link;
  });
  byId('save-picture').onclick = () =>
    player.whenDrawn(async ({ generation, command: texts }) => {
      const canvas = byId<HTMLCanvasElement>('picture');
      const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
      const bytes = new Uint8Array((await png?.arrayBuffer()) ?? []);
      const stamped = texts ? metaPng.addMetadata(bytes, 'Comment', writeStamp({ texts })) : bytes;
      if (!texts) notify('The picture cannot hold so many cells. To keep them, save the pattern.');
      download(`brane-${generation}.png`, new Blob([stamped as BlobPart], { type: 'image/png' }));
    });
  byId('save-pattern').onclick = () =>
    player.whenDrawn(({ generation }) =>
      player.engine
        .call((calls) => calls.pattern())
        .then(
          ([text, ending]) => download(`brane-${generation}.${ending}`, new Blob([text])),
          ({ message }: Error) => complain(message),
        ),
    );
}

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
