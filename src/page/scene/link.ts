/** The address's fragment, which holds how a scene differs from the one that the page was written with. */
import { InputError, blame, excerpt } from '../../engine/error.js';
import { inLastingSpelling, withStateCount } from '../../engine/rule-tables.js';
import type { Texts } from '../../options/option.js';
import { textsOf, withoutOptions } from '../../options/texts.js';
import { COMMA, list, number, type Reader, signedPoint, whole } from '../../options/values.js';
import { type Edit, only, type Scene, shortened, type Tuning } from './scene.js';
import { opened } from './choices.js';

/** The parts of a scene that are not options. Semicolons divide the items of each. */
const PARTS = ['generation', 'camera', 'toggle', 'growth'];
const OF_CAMERA = ['steps', 'aim', 'zoom', 'cage', 'slice'];

/** Hexagonal `MAP` rules have two orders of cells, and a link must mean the one that it always has. */
const withRule = (texts: Texts, spell: (rule: string) => string): Texts =>
  texts.rule ? { ...texts, rule: texts.rule.map(spell) } : texts;

/** An option with no value is taken away, and `preset=` takes the place of all the page's own. */
export function readLink(fragment: string, base: Texts): Scene {
  // A plus joins creatures, and is no space here.
  const given = new Map(new URLSearchParams(fragment.replace(/^#/, '').replaceAll('+', '%2B')));
  const texts = withRule(textsOf(given), withStateCount);
  const part = <T>(name: string, reader: Reader<T>): T[] => {
    const [text] = texts[name] ?? [];
    return text ? blame(`${name}=${excerpt(text)}`, () => list(/;/, reader)(text)) : [];
  };
  const inOrder = (a: Edit | Tuning, b: Edit | Tuning): number => a.generation - b.generation;
  const camera = textsOf(part('camera', (text) => [text.split(':')[0], text.split(':')[1] ?? '']));
  return {
    ...opened(base, withoutOptions(texts, PARTS)),
    generation: part('generation', whole(0))[0],
    camera: camera.steps && only(camera, OF_CAMERA),
    edits: part('toggle', readEdit).sort(inOrder),
    tunings: part('growth', readTuning).sort(inOrder),
  };
}

export function writeLink(scene: Scene, base: Texts): string {
  const { options, generation, time, camera = {}, edits, tunings } = scene;
  const parts = {
    toggle: edits.map((edit) => [edit.generation, edit.cell, ...[edit.state ?? []].flat()]),
    growth: tunings.map((tuning) => [tuning.generation, tuning.growths]),
    camera: Object.entries(camera),
    time: time === undefined ? [] : [[time]],
    generation: generation === undefined ? [] : [[generation]],
  };
  const spelled = withRule(shortened(options), inLastingSpelling);
  const pairs = [
    ...Object.keys({ ...options, ...base })
      .filter((name) => options[name]?.[0] !== base[name]?.[0])
      .map((name) => [name, spelled[name]?.[0] ?? '']),
    ...Object.entries(parts)
      .filter(([, items]) => items.length > 0)
      .map(([name, items]) => [name, items.map((item) => item.join(':')).join(';')]),
  ];
  const escaped = (text: string): string =>
    encodeURIComponent(text).replace(/%(2B|2C|2F|3A|3B)/g, decodeURIComponent);
  return `#${pairs.map((pair) => pair.map(escaped).join('=')).join('&')}`;
}

function readEdit(text: string): Edit {
  const [generation, cell, state] = text.split(':');
  if (!cell) throw new InputError('expected generations and cells, such as 0:4,5;0:5,5');
  return {
    generation: whole(0)(generation),
    cell: signedPoint(cell),
    state: state === undefined ? undefined : whole(0)(state),
  };
}

function readTuning(text: string): Tuning {
  const [generation, growths] = text.split(':');
  if (!growths) throw new InputError("expected a generation and each kernel's m,s: 9:0.15,0.017");
  return { generation: whole(0)(generation), growths: list(COMMA, number(1e-6, 1))(growths) };
}
