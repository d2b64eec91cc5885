/** The built-in creatures by name, and the notation `NAME:heading:place+NAME...` that aims them. */
import { excerpt, InputError } from '../../engine/error.js';
import type { Point } from '../../engine/shape.js';
import type { Pattern } from '../pattern.js';
import { CATALOGUE } from './catalogue.js';
import { type Aimed, alongX, type Creature, lift } from './lift.js';

export interface NamedCreature extends Creature {
  readonly name: string;
  readonly about: string;
}

const MAX_GROUP = 100;
const MAX_PLACE = 1e6;

export function builtInCreatures(): NamedCreature[] {
  return CATALOGUE.trim()
    .split('\n')
    .map((line) => {
      const [name, about, rule, profile] = line.split(' | ');
      return { name, d: Number(name.at(-2)), about, rule, profile };
    });
}

/** The pattern that the text names, unless it does not start with the name of a creature. */
export function creaturePattern(text: string): Pattern | undefined {
  const first = /^[\w-]+(?=[:+]|$)/.exec(text)?.[0].toLowerCase();
  const creatures = builtInCreatures();
  const leader = creatures.find(({ name }) => name === first);
  if (!leader) return undefined;
  const refuse = (cause: string): never => {
    throw new InputError(`pattern=${excerpt(text)}: ${cause}`);
  };
  const vectorOf = (part: string | undefined, what: string, usual: Point): Point => {
    if (!part) return usual;
    // PowerShell turns an unquoted comma into a space.
    const numbers = part.split(/, ?| /).map((each) => (each ? Number(each) : NaN));
    if (numbers.length > leader.d || !numbers.every((x) => Math.abs(x) <= MAX_PLACE))
      refuse(`a ${what} is up to ${leader.d} numbers, such as 1,-2, none past ${MAX_PLACE}`);
    return usual.map((_, axis) => numbers[axis] ?? 0);
  };
  const parts = text.split('+');
  if (parts.length > MAX_GROUP) refuse(`it has ${parts.length} creatures; give up to ${MAX_GROUP}`);
  const group = parts.map((part): Aimed => {
    const [name, aim, at, ...rest] = part.split(':');
    const creature =
      creatures.find((each) => each.name === name.toLowerCase()) ??
      refuse(`"${excerpt(name)}" is not a built-in creature; see "brane list creature"`);
    if (creature.rule !== leader.rule || creature.d !== leader.d)
      refuse(`${leader.name} and ${creature.name} have different rules; join creatures of one`);
    if (rest.length > 0) refuse('write NAME:heading:place, and join creatures with +');
    const usual = alongX(creature);
    const heading = vectorOf(aim, 'heading', usual.heading);
    if (Math.hypot(...heading) === 0) refuse('a heading of 0 points nowhere; try 1,0 for along x');
    return { creature, heading, place: vectorOf(at, 'place', usual.place) };
  });
  return lift(group, text);
}
