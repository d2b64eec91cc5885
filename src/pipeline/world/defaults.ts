/** The rule and density that a dimension gets when no rule is given. `docs/search.md` has the method. */
const DEFAULTS: Record<number, { rule: string; dens: number }> = {
  1: { rule: 'S0,2/B1', dens: 0.3 },
  2: { rule: 'S2-3/B3', dens: 0.16 },
  5: { rule: 'S16-37/B6-7', dens: 0.16 },
  6: { rule: 'S36-75/B24-27', dens: 0.04 },
  7: { rule: 'S88-175/B48-55', dens: 0.045 },
  8: { rule: 'S416-767/B320-351', dens: 0.07 },
};

export const USUAL = { rule: 'S4/B4', dens: 0.16 };

export function defaultsFor(d: number): { rule: string; dens: number } {
  return DEFAULTS[d] ?? USUAL;
}
