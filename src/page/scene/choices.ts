/** The scene that follows from a choice in the page. */
import { namedRule } from '../../engine/named-rules.js';
import { stack, withoutOptions } from '../../options/texts.js';
import { settle, type Texts } from '../../options/option.js';
import { builtInScene } from '../../options/stamp.js';
import { RENDER, WORLD } from '../../options/run.js';
import type { Status } from '../messages.js';
import { changed, forPage, lacking, only, type Scene, sceneOf, valuesOf } from './scene.js';

const OF_WORLD = Object.keys(WORLD);
/** The options that were chosen to suit one start: where it lies, and when it is worth seeing. */
const OF_START = ['slice', 'aim', 'steps', 'warmup', 'loop', 'cycles', 'seconds'];
/** The options that make sense only for some k. */
const OF_SLICE = 'k axes slice turn plane sweep cut orbit view ghost aim zoom color'.split(' ');

/** The scene of options that were typed or linked over others. A preset takes the place of those, and `time=` is the scene's. */
export function opened(base: Texts, typed: Texts): Scene {
  const { preset: [preset] = [], time, ...rest } = typed;
  const chosen = Object.keys(rest);
  const options = changed(preset ? presetOptions(preset, chosen) : base, forPage(rest));
  return { ...sceneOf(options), chosen, time: settle(RENDER, changed({}, { time })).time };
}

/** What is left of some options once others, of these names, are put over them. */
export function beneath(texts: Texts, names: readonly string[]): Texts {
  return stack(RENDER, [{ texts }, { texts: lacking(names) }])[0].texts;
}

/** The part of a built-in scene that holds beside the options that are `given`. Its `time=` is only for a still. */
export function presetOptions(name: string, given: readonly string[] = []): Texts {
  return forPage(beneath(builtInScene(name), [...given, 'time']));
}

/** A zoom that goes with an aim means nothing without it. */
function leaving(options: Texts, names: readonly string[]): Texts {
  return withoutOptions(options, names.includes('aim') && options.aim ? [...names, 'zoom'] : names);
}

/** A pattern brings its own world, and the look stays. Keys go, with the film that they were timed for. */
export function patternOptions(pattern: string, options: Texts): Texts {
  const keyed = Object.keys(valuesOf(options).keys);
  return changed(leaving(options, [...OF_WORLD, ...OF_START, ...keyed]), { pattern });
}

/** The same world, with no cells in it, seen from the same place. */
export function emptied(options: Texts, { inForce, hidden, pin }: Status): Texts {
  return changed(withoutOptions(options, [...OF_WORLD, ...OF_START]), {
    ...only(inForce, ['d', 'rule', 'n', 'edges']),
    ...(options.aim ? only(options, ['aim']) : inForce.edges === 'open' ? pin : { zoom: '' }),
    init: 'noise',
    dens: 0,
    slice: hidden.map(({ at }) => Math.round(at)),
  });
}

/** The options with which each k was last left, so that going back to it gives the same picture. */
const slicings = new Map<number, Texts>();

/** The options after another k is chosen. The slice stays where it is, along the axes that stay hidden. */
function withK(options: Texts, k: number, { inForce, hidden, shape }: Status): Texts {
  const before = slicings.get(k);
  slicings.set(inForce.k, options);
  // `keepingStart` may have named the start since.
  if (before && isSameWorld({ ...before, init: options.init }, options))
    return { ...withoutOptions(options, OF_SLICE), ...only(before, OF_SLICE) };
  const slice = shape.map((_, axis) => hidden.at(axis - shape.length)?.at ?? 0).slice(k);
  const left = leaving(beneath(options, ['k']), ['aim']);
  return changed(left, { k, slice: options.slice && (options.axes ? '' : slice) });
}

/** Another k must not change the start, whose default depends on whether any axis is hidden. */
export function keepingStart(options: Texts, { inForce: { d, k, init } }: Status): Texts {
  const values = valuesOf(options);
  const shown = values.k ?? values.axes?.length ?? Math.min(3, d);
  const flips = (shown === d) !== (k === d);
  return flips && !options.pattern ? { init: [init], ...options } : options;
}

/** The options after a control has set one. With `isDrawn`, the user's own cells are part of the start. */
export function chosen(
  options: Texts,
  name: string,
  text: string,
  status: Status,
  isDrawn: boolean,
): Texts {
  const left = beneath(options, [name]);
  if (name === 'rule') return changed(beforeRule(options, text, status, isDrawn), { rule: text });
  if (name === 'k') return withK(options, Number(text), status);
  if (name === 'd') {
    // A rule and a pattern can go up a dimension, though they may not come down.
    const kept = [
      'seed',
      'n',
      'edges',
      ...(Number(text) > status.inForce.d ? ['rule', 'pattern'] : []),
    ];
    const world = OF_WORLD.filter((each) => !kept.includes(each));
    return changed(leaving(left, [...world, ...OF_START]), { d: text });
  }
  return changed(leaving(left, name === 'n' ? ['aim'] : []), { [name]: text });
}

/** A named rule brings a world that shows it well. Any other rule is tried on the start that there is. */
function beforeRule(options: Texts, rule: string, { inForce }: Status, isDrawn: boolean): Texts {
  const own = namedRule(rule)?.start;
  if (options.pattern) return options;
  if (own && !(isDrawn && own.d === inForce.d))
    return leaving(options, [...OF_WORLD.filter((name) => name !== 'seed'), ...OF_START]);
  const ofNoise = { cell: [], ball: ['dens', 'radius'] }[inForce.init] ?? ['dens'];
  const start = ['d', 'n', 'init', ...ofNoise];
  const wasSuggested = own ?? namedRule(options.rule?.[0] ?? '');
  const kept = only(inForce, wasSuggested ? start : inForce.d === 4 ? [] : ['d']);
  return { ...changed({}, kept), ...options };
}

export function isSameWorld(a: Texts, b: Texts, names = OF_WORLD): boolean {
  return names.every((name) => a[name]?.[0] === b[name]?.[0]);
}

/** The scene from its start. Cells that were drawn there are part of it, and so is the last tuning. */
export function restarted(scene: Scene, status?: Status): Scene {
  const start = status?.start ?? 0;
  return {
    ...sceneOf(scene.options),
    chosen: scene.chosen,
    edits: scene.edits.filter(({ generation }) => generation <= start),
    tunings: scene.tunings.slice(-1).map((each) => ({ ...each, generation: status?.first ?? 0 })),
  };
}

/** The scene in another world. A drawing stays where it fits, unless the dimension or the pattern is another. */
export function inWorld(scene: Scene, options: Texts, status?: Status): Scene {
  const before = scene.options;
  const values = valuesOf(options);
  // Only a named rule can bring another dimension with no word of `d`.
  const d = values.d ?? (options.pattern ? undefined : namedRule(values.rule ?? '')?.start.d);
  const isOther = (d ?? status?.inForce.d) !== status?.inForce.d;
  if (!status || isOther || !isSameWorld(options, before, ['pattern'])) return sceneOf(options);
  const others = OF_WORLD.filter((name) => name !== 'n' && name !== 'edges');
  const goesOn = scene.edits.length > 0 && isSameWorld(options, before, others);
  const { edits, tunings, generation } = goesOn ? scene : restarted(scene, status);
  const sides = values.n ?? status.shape;
  const isOpen = (values.edges ?? (values.n ? 'wrap' : status.inForce.edges)) === 'open';
  return {
    options,
    generation,
    edits: edits.filter(
      ({ cell }) => isOpen || cell.every((x, axis) => x >= 0 && x < (sides[axis] ?? sides[0])),
    ),
    tunings: isSameWorld(options, before, ['rule']) ? tunings : [],
  };
}
