/** The rule and density that a dimension gets when no rule is given. `docs/search.md` has the method. */
const DEFAULTS: Record<number, { rule: string; dens: number }> = {
  1: { rule: 'S0/B1', dens: 0.16 },
  2: { rule: 'S2-3/B3', dens: 0.16 },
};

export const USUAL = { rule: 'S4/B4', dens: 0.16 };

export function defaultsFor(d: number): { rule: string; dens: number } {
  return DEFAULTS[d] ?? USUAL;
}
