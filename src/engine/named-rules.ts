import { bareName } from './spelling/names.js';

/** A rule with a name, and the options that show it well. Any option that is given overrides them. */
export interface NamedRule {
  readonly rule: string;
  readonly about: string;
  readonly start: {
    readonly d: number;
    readonly n: number;
    readonly init: 'noise' | 'ball' | 'cell';
    readonly dens?: number;
    readonly radius?: number;
  };
}

type Start = NamedRule['start'];

const soup = (d: number, n: number, dens: number): Start => ({ d, n, init: 'noise', dens });
const ball = (n: number, radius: number, dens: number): Start => ({
  ...soup(3, n, dens),
  init: 'ball',
  radius,
});

export const NAMED_RULES: ReadonlyMap<string, NamedRule> = new Map([
  ['life', { rule: 'S2-3/B3', about: "John Conway's Game of Life", start: soup(2, 96, 0.35) }],
  ['highlife', { rule: 'S2-3/B3,6', about: 'Life with a replicator', start: soup(2, 96, 0.35) }],
  [
    'brians-brain',
    { rule: 'S/B2/C3', about: "Brian Silverman's swarms of ships", start: soup(2, 128, 0.2) },
  ],
  [
    'star-wars',
    { rule: 'S3-5/B2/C4', about: 'ships among fixed wreckage', start: soup(2, 128, 0.3) },
  ],
  [
    'bosco',
    {
      rule: 'R5,C0,M1,S34..58,B34..45,NM',
      about: "Kellie Evans' bugs, at range 5",
      start: soup(2, 256, 0.5),
    },
  ],
  [
    '445',
    { rule: 'S4/B4/C5', about: 'sparse, branching sparks (Softology)', start: ball(48, 9, 0.2) },
  ],
  [
    'amoeba',
    {
      rule: 'S9-26/B5-7,12-13,15/C5',
      about: 'a blob that swells (Softology)',
      start: ball(80, 5, 0.35),
    },
  ],
  [
    'clouds',
    { rule: 'S13-26/B13-14,17-19', about: 'noise that clots (Softology)', start: soup(3, 96, 0.5) },
  ],
  [
    'pyroclastic',
    { rule: 'S4-7/B6-8/C10', about: 'billows of ash (Softology)', start: ball(64, 6, 0.35) },
  ],
  [
    'builder',
    {
      rule: 'S2,6,9/B4,6,8-9/C10',
      about: 'restless scaffolding (Softology)',
      start: ball(64, 6, 0.35),
    },
  ],
  [
    'crystal-growth',
    {
      rule: 'S0-6/B1,3V',
      about: 'a crystal from one cell (Softology)',
      start: { d: 3, n: 63, init: 'cell' },
    },
  ],
  [
    'life-4d',
    { rule: 'S9-11/B10', about: 'noise dies down, and gliders arise', start: soup(4, 32, 0.14) },
  ],
  [
    'lenia',
    {
      rule: 'R13,T10/m0.15,s0.015',
      about: "Bert Chan's continuous Life: worms spread from noise",
      start: soup(2, 192, 0.15),
    },
  ],
  [
    'fingerprint',
    {
      rule: 'R13,T10/m0.29,s0.043',
      about: 'Lenia that settles into ridges',
      start: soup(2, 192, 0.25),
    },
  ],
  [
    'sponge-3d',
    {
      rule: 'R26,T10/m0.2,s0.03',
      about: 'Lenia that grows one tangle of tubes',
      start: soup(3, 48, 0.17),
    },
  ],
  [
    'cells-3d',
    {
      rule: 'R24,T10/m0.06,s0.016/m0.22,s0.07,r0.35,h0.75',
      about: 'Lenia that condenses into hollow cells',
      start: soup(3, 56, 0.07),
    },
  ],
  [
    'cells-4d',
    {
      rule: 'R16,T10/m0.035,s0.012/m0.16,s0.05,r0.4,h0.75',
      about: 'Lenia that condenses into cells with nuclei',
      start: soup(4, 36, 0.045),
    },
  ],
]);

/** Looks a name up whatever its case, spaces and punctuation: `Crystal Growth`, `crystal`. */
export function namedRule(text: string): NamedRule | undefined {
  const aliases = new Map([
    ['conway', 'life'],
    ['conwayslife', 'life'],
    ['boscosrule', 'bosco'],
    ['crystal', 'crystalgrowth'],
  ]);
  const wanted = aliases.get(bareName(text)) ?? bareName(text);
  return [...NAMED_RULES].find(([name]) => bareName(name) === wanted)?.[1];
}
