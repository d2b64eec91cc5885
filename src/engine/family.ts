/** What each family of rules can do. Code outside `engine/` asks this, and does not read a rule's parts. */
import { growthOf, type LeniaRule, reachOf } from './lenia/rule.js';
import { includes, type LifeRule, type Rule } from './rule.js';
import { filled } from './shape.js';

export interface Traits {
  /** Whether a cell holds a value from 0 to 1, in place of a whole state. */
  readonly isContinuous: boolean;
  /** The stages of decay between life and death. */
  readonly decay: number;
  /** How far a cell sees along an axis. */
  readonly range: number;
  /** Whether empty space comes to life, so that open space has no meaning. */
  readonly fillsSpace: boolean;
  /** The density at which noise is likeliest to live, if the rule tells. */
  readonly dens?: number;
}

const FAMILIES = {
  life: (rule: LifeRule): Traits => ({
    isContinuous: false,
    decay: rule.states - 2,
    range: rule.range ?? 1,
    fillsSpace: includes(rule.birth, 0),
  }),
  lenia: (rule: LeniaRule): Traits => ({
    isContinuous: true,
    decay: 0,
    range: reachOf(rule),
    fillsSpace: growthOf(rule, filled(rule.kernels.length, 0)) > 0,
    dens: Math.min(1, ...rule.kernels.map(({ m }) => 1.1 * m)),
  }),
};

export function traitsOf(rule: Rule): Traits {
  return rule.family === 'lenia' ? FAMILIES.lenia(rule) : FAMILIES.life(rule);
}
