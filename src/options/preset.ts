/** What `preset=` brings to a run from a scene, a text file or a stamp, and what a run leaves in its pictures for `preset=` to find. */
import { blame, excerpt, InputError } from '../engine/error.js';
import { overlaid, textsIn, withoutOptions } from './texts.js';
import { nearest, settle, type Texts } from './option.js';
import { PRESETS } from './presets.js';
import { RENDER } from './run.js';
import { type Stamp, UNSTAMPED } from './stamp.js';

/** The options that make a scene a loop. */
function loopIn(texts: Texts): Texts {
  const turns = texts.turn?.[0] === 'on' ? ['turn'] : [];
  // Keys need the film's length, to say what its last frame shows.
  const isTimed = String(Object.values(texts)).includes('@');
  const pace = isTimed ? [] : ['tween', 'seconds', 'fps'];
  const names = ['loop', 'cycles', 'orbit', ...pace, ...turns];
  return Object.fromEntries(Object.entries(texts).filter(([name]) => names.includes(name)));
}

/**
 * The options of a file's stamp, or with no file those of a built-in scene. A still of a scene or
 * of a loop that bounces shows it fully grown, from where its camera starts, so `loop` is set apart,
 * unless `time=` asks for a frame of that loop.
 */
export function presetOf(
  name: string,
  stamp: Stamp | undefined,
  isStill: boolean,
): { texts: Texts; loop?: Texts } {
  if (stamp?.kind === 'sheet')
    throw new InputError(
      `preset=${name} is a sheet; give it to "brane sheet", which prints each tile's command`,
    );
  const scene = stamp ? stamp.lines && stamp.texts.preset?.at(-1) : name;
  const beneath = scene ? builtInScene(scene) : {};
  const texts = withoutOptions(overlaid(RENDER, beneath, stamp?.texts ?? {}), ['preset']);
  const bounces = texts.loop?.[0] === 'bounce' && /\.(gif|mp4|webp)$/i.test(name);
  if (!isStill || texts.time || (stamp && !bounces && stamp.kind !== 'still')) return { texts };
  const loop = loopIn(texts);
  return { texts: withoutOptions(texts, Object.keys(loop)), loop };
}

export function builtInScene(name: string): Texts {
  const scene = PRESETS.get(name.toLowerCase());
  if (scene) return textsIn(scene.options);
  const guess = nearest(name, [...PRESETS.keys()]);
  throw new InputError(
    `preset=${excerpt(name)}: no such file or built-in scene; ${guess ? `did you mean ${guess}?` : 'see "brane list"'}`,
  );
}

/** Options as they would be typed, with `#` comments. As with a stamp, what says where results go is not believed. */
export function readOptionFile(text: string): Stamp {
  const lines: Record<string, number> = {};
  const texts: Record<string, string[]> = {};
  text.split(/\r*\n|\r/).forEach((line, i) =>
    blame(`line ${i + 1}`, () => {
      const typed = settle(RENDER, textsIn(line)).texts;
      const scene = typed.preset?.find((name) => !PRESETS.has(name.toLowerCase()));
      if (scene !== undefined)
        throw new InputError(
          `preset=${excerpt(scene)} is not a built-in scene, and a file can start from no other; see "brane list"`,
        );
      for (const [name, values] of Object.entries(typed)) {
        (texts[name] ??= []).push(...values);
        lines[name] = i + 1;
      }
    }),
  );
  if (Object.keys(texts).length === 0)
    throw new InputError('it holds no options; write some, such as n=24 steps=40');
  return { texts: withoutOptions(texts, UNSTAMPED), lines };
}

/**
 * The value that counts of each option that was `used`, in the order that they are declared. A still
 * keeps its preset's loop, unless options that were `given` would be taken for a part of that.
 */
export function stampOf(used: Texts, given: Texts, loop?: Texts): Stamp {
  const keepsLoop = loop && Object.keys(loopIn(given)).length === 0;
  const all = { ...(keepsLoop && loop), ...used };
  const names = Object.keys(RENDER).filter((name) => all[name]);
  const texts = Object.fromEntries(names.map((name) => [name, all[name].slice(-1)]));
  return { kind: keepsLoop ? 'still' : undefined, texts };
}
