/** What `pattern=` takes besides a file: a built-in name, a creature, a code, or RLE typed in place. */
import { excerpt } from '../../engine/error.js';
import { parseNotation, ruleIn } from '../../engine/notation.js';
import { formatRule, type LifeRule, lifeRule } from '../../engine/rule.js';
import { bareName } from '../../engine/named-rules.js';
import { builtInCreatures, creaturePattern } from '../../patterns/creatures/catalogue.js';
import type { Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import { HEADER } from '../../patterns/rle.js';
import { isCode } from './code.js';
import { NAMES } from './names.js';
import { linesOfFinds, patternOfCode, patternOfFind } from './pattern.js';

/** The few that a newcomer wants. */
export const FIRST_PATTERNS = `glider lwss pulsar gosper-gun r-pentomino acorn glider-4555
  4d-c4-diagonal gun-4d bug-4d-range-4 squid-4d jelly-4d`.split(/\s+/);

const OTHER_NAMES = new Map([
  ['lightweightspaceship', 'lwss'],
  ['middleweightspaceship', 'mwss'],
  ['heavyweightspaceship', 'hwss'],
  ['eater', 'eater-1'],
  ['galaxy', 'koks-galaxy'],
  ['glidergun', 'gosper-gun'],
  ['gosperglidergun', 'gosper-gun'],
  ['simkinglidergun', 'simkin-gun'],
]);

/** The objects that `identify` names. One that has a file too is read from that. */
const KNOWN = Object.entries(NAMES).flatMap(([rule, titles]) =>
  Object.entries(titles).map(([code, title]) => {
    const name = OTHER_NAMES.get(bareName(title)) ?? title.replaceAll(' ', '-');
    const kind = { s: 'a still life', p: 'an oscillator' }[code[1]] ?? 'a spaceship';
    const period = code[1] === 's' ? '' : ` of period ${parseInt(code.slice(2))}`;
    const about = `${title[0].toUpperCase()}${title.slice(1)}${title.endsWith('spaceship') ? '' : `, ${kind}`}${period}`;
    return { name, about, code: `${code}/${rule}` };
  }),
);

/** RLE has its closing mark, or else only counts, `b`, `o` and the ends of rows. */
const RLE = /^[\dbop-yA-X.$/%()\s]+!\s*$|^(?=.*[\d$])(?=.*o)[\dbo$\s]+$|^#.*?\n/s;
const KIND = /still life|oscillator|methuselah|gun|puffer|rake|bug|ship|glider/i;

export interface Listed {
  readonly name: string;
  readonly d: number;
  /** Such as `oscillator`, `ship`, `gun`, `creature` or `other`. */
  readonly kind: string;
  readonly about: string;
  readonly rule: string;
}

export class BuiltIns {
  /** `files` are the names of the `.rle` files without that ending, and `textOf` gives one of them or `finds.txt`. */
  constructor(
    private readonly files: readonly string[],
    private readonly textOf: (file: string) => string,
  ) {}

  /** Those of `FIRST_PATTERNS` come first. */
  names(): string[] {
    const others = [...KNOWN, ...builtInCreatures()].map(({ name }) => name);
    const finds = linesOfFinds(this.textOf('finds.txt')).keys();
    return [...new Set([...FIRST_PATTERNS, ...others, ...this.files.toSorted(), ...finds])];
  }

  /** A name may be typed in any case, and with or without its spaces and hyphens. */
  named(typed: string): Pattern | undefined {
    if (isCode(typed)) return { ...patternOfCode(typed, (d) => this.rulesIn(d)), needsRule: true };
    if (HEADER.test(typed) || RLE.test(typed))
      return readPattern(typed, excerpt(typed.replace(/\s+/g, ' ')));
    const wanted = bareName(OTHER_NAMES.get(bareName(typed)) ?? typed);
    const name = this.files.includes(typed)
      ? typed
      : this.names().find((each) => bareName(each) === wanted);
    return name ? this.load(name) : creaturePattern(typed);
  }

  /** The name must be one of `names`. */
  load(name: string): Pattern {
    if (this.files.includes(name)) return readPattern(this.textOf(`${name}.rle`), name);
    const known = KNOWN.find((each) => each.name === name);
    if (known) return { ...patternOfCode(known.code), source: name, name: known.about };
    const line = linesOfFinds(this.textOf('finds.txt')).get(name);
    return line ? patternOfFind(line) : (creaturePattern(name) as Pattern);
  }

  listed(names = this.names()): Listed[] {
    const creatures = builtInCreatures();
    return names.map((name) => {
      const creature = creatures.find((each) => each.name === name);
      if (creature)
        return {
          name,
          d: creature.d,
          kind: 'creature',
          about: creature.about,
          rule: creature.rule,
        };
      const pattern = this.load(name);
      const { name: title = name, credit, rank: d } = pattern;
      const kind =
        KIND.exec(title.replace(/^.*, (?=an? )|glider (?=gun)/i, ''))?.[0].toLowerCase() ?? 'other';
      const about = credit ? `${title} (${credit})` : title;
      return {
        name,
        d,
        kind: kind.replace('glider', 'ship'),
        about,
        rule: formatRule(ruleOf(pattern)),
      };
    });
  }

  /** The rules in which to try a code that has none. */
  private rulesIn(d: number): LifeRule[] {
    const patterns = this.files
      .toSorted()
      .map((name) => this.load(name))
      .filter(({ rank }) => rank === d);
    return [...new Map(patterns.map((each) => [each.rule?.text, each])).values()].map(ruleOf);
  }
}

function ruleOf({ rule, rank }: Pattern): LifeRule {
  return lifeRule(ruleIn(parseNotation(rule?.text ?? ''), rank, rank === 2).rule, 'a code');
}
