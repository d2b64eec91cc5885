/** Keeps the scene in the address's fragment, and follows a fragment that the user gives. */
import { readLink, writeLink } from '../scene/link.js';
import type { Player } from '../scene/player.js';
import { changed, type Scene } from '../scene/scene.js';
import { shortened } from '../start.js';
import { attempt, complain } from './complaints.js';
import { byId } from './dom.js';

/** Browsers limit how often a page may change its address. */
const LINK_MS = 400;
/** The name of a file has an ending, which no built-in pattern's has. */
const FILE_NAME = /^[^$!]+\.\w*[a-z]\w*(#.*)?$/i;

export const stillness = matchMedia('(prefers-reduced-motion: reduce)');

/** A scene that names a moment opens paused there. */
export const plays = ({ generation, time }: Scene): boolean =>
  generation === undefined && time === undefined && !stillness.matches;

export class Address {
  /** The scene of a link that names a file, until the user opens that. */
  awaited?: Scene;
  /** The fragment as the page last read or wrote it. */
  private fragment = '';
  /** The last link that was followed, to which the page can be reset. */
  private followed = '';
  private timer?: ReturnType<typeof setTimeout>;

  /** `home` is the scene that the page was written with. */
  constructor(
    private readonly player: Player,
    private readonly home: Scene,
  ) {
    addEventListener('hashchange', () => this.follow());
  }

  /** The fragment that opens what is on screen, paused there. */
  get link(): string {
    const { scene, shown, isPlaying } = this.player;
    return writeLink((isPlaying && shown) || scene, this.home.options);
  }

  follow(): void {
    const { player, home } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.fragment = location.hash;
    this.followed = location.hash;
    attempt(() =>
      this.open(location.hash.length > 1 ? readLink(location.hash, home.options) : home),
    );
    if (!player.isBusy) player.ask();
  }

  reset(): void {
    history.replaceState(null, '', this.followed || '#');
    this.follow();
  }

  /** A scene may name a file that the page holds already. Any other is asked for. */
  open(scene: Scene): void {
    const { player } = this;
    const [name = ''] = scene.options.pattern ?? [];
    const holder = [player.scene.options, this.home.options].find(
      (each) => shortened(each).pattern?.[0] === name,
    );
    this.awaited = FILE_NAME.test(name) && !holder ? scene : undefined;
    if (!this.awaited) {
      const options = changed(scene.options, { pattern: holder?.pattern });
      return player.open({ ...scene, options }, plays(scene));
    }
    complain(`This scene needs the file ${name}. Open it, or drop it on the page.`);
    byId('find-file').hidden = false;
  }

  /** Call after any change. */
  keep(): void {
    this.timer ??= setTimeout(() => this.write(), LINK_MS);
  }

  /** While it plays, the address names no moment, so that a reload plays too. */
  private write(): void {
    const { scene, isPlaying } = this.player;
    const playing = { ...scene, generation: undefined, time: undefined, camera: undefined };
    const link = writeLink(isPlaying ? playing : scene, this.home.options);
    this.timer = undefined;
    // A link that was refused stays in the address, to be mended, and so does one that is yet to be read.
    if (!byId('error').hidden || location.hash !== this.fragment || link === (this.fragment || '#'))
      return;
    history.replaceState(null, '', link);
    this.fragment = location.hash;
  }
}
