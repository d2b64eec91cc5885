/** The well-known 2D rules, by the names that Golly and the LifeWiki give them. */
const LIFE_LIKE: Readonly<Record<string, string>> = {
  '2x2': 'B36/S125',
  '34life': 'B34/S34',
  anneal: 'B4678/S35678',
  assimilation: 'B345/S4567',
  coagulations: 'B378/S235678',
  coral: 'B3/S45678',
  dayandnight: 'B3678/S34678',
  daynight: 'B3678/S34678',
  diamoeba: 'B35678/S5678',
  drylife: 'B37/S23',
  eightlife: 'B3/S238',
  flock: 'B3/S12',
  fredkin: 'B1357/S02468',
  gnarl: 'B1/S1',
  honeylife: 'B38/S238',
  lifewithoutdeath: 'B3/S012345678',
  livefreeordie: 'B2/S0',
  longlife: 'B345/S5',
  maze: 'B3/S12345',
  mazectric: 'B3/S1234',
  morley: 'B368/S245',
  move: 'B368/S245',
  pedestrianlife: 'B38/S23',
  pseudolife: 'B357/S238',
  replicator: 'B1357/S1357',
  seeds: 'B2/S',
  serviettes: 'B234/S',
  stains: 'B3678/S235678',
  vote: 'B5678/S45678',
  walledcities: 'B45678/S2345',
};

/** The rule with commas between its counts, so that it means the same in any dimension. */
export function lifeLikeRule(name: string): string | undefined {
  const bare = name.toLowerCase().replace(/[\s_'&-]/g, '');
  return Object.hasOwn(LIFE_LIKE, bare) ? LIFE_LIKE[bare].replace(/\d(?=\d)/g, '$&,') : undefined;
}
