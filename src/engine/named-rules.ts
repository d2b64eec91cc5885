/** Rules by name: brane's own, which come with a start, and the well-known ones of the plane. */

/** A rule with a name, and the options that show it well. Any option that is given overrides them. */
interface NamedRule {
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

/** The columns are the name; d, n, init, dens and radius; the rule; and what it is like. */
const SHOWN = `
life           | 2 96 noise 0.35  | S2-3/B3                     | John Conway's Game of Life
highlife       | 2 96 noise 0.35  | S2-3/B3,6                   | Life with a replicator
brians-brain   | 2 128 noise 0.2  | S/B2/C3                     | Brian Silverman's swarms of ships
star-wars      | 2 128 noise 0.3  | S3-5/B2/C4                  | ships among fixed wreckage
bosco          | 2 256 noise 0.5  | R5,C0,M1,S34..58,B34..45,NM | Kellie Evans' bugs, at range 5
445            | 3 48 ball 0.2 9  | S4/B4/C5                    | sparse, branching sparks (Softology)
amoeba         | 3 80 ball 0.35 5 | S9-26/B5-7,12-13,15/C5      | a blob that swells (Softology)
clouds         | 3 96 noise 0.5   | S13-26/B13-14,17-19         | noise that clots (Softology)
pyroclastic    | 3 64 ball 0.35 6 | S4-7/B6-8/C10               | billows of ash (Softology)
builder        | 3 64 ball 0.35 6 | S2,6,9/B4,6,8-9/C10         | restless scaffolding (Softology)
crystal-growth | 3 63 cell        | S0-6/B1,3V                  | a crystal from one cell (Softology)
life-4d        | 4 32 noise 0.14  | S9-11/B10                   | noise dies down, and gliders arise
lenia          | 2 192 noise 0.15 | R13,T10/m0.15,s0.015        | Bert Chan's continuous Life: worms spread from noise
fingerprint    | 2 192 noise 0.25 | R13,T10/m0.29,s0.043        | Lenia that settles into ridges
sponge-3d      | 3 48 noise 0.17  | R26,T10/m0.2,s0.03          | Lenia that grows one tangle of tubes
cells-3d       | 3 56 noise 0.07  | R24,T10/m0.06,s0.016/m0.22,s0.07,r0.35,h0.75 | Lenia that condenses into hollow cells
cells-4d       | 4 36 noise 0.045 | R16,T10/m0.035,s0.012/m0.16,s0.05,r0.4,h0.75 | Lenia that condenses into cells with nuclei`;

export const NAMED_RULES: ReadonlyMap<string, NamedRule> = new Map(
  SHOWN.trim()
    .split('\n')
    .map((line) => {
      const [name, options, rule, about] = line.split(/ +\| /);
      const [d, n, init, dens, radius] = options.split(' ').map((word) => Number(word) || word);
      return [name, { rule, about, start: { d, n, init, dens, radius } } as NamedRule];
    }),
);

const OTHER_NAMES = new Map([
  ['conway', 'life'],
  ['conwayslife', 'life'],
  ['boscosrule', 'bosco'],
  ['crystal', 'crystalgrowth'],
]);

/** A name without its case, spaces and punctuation. */
export const bareName = (name: string): string => name.toLowerCase().replace(/[\s_'&-]/g, '');

/** Looks a name up whatever its case, spaces and punctuation: `Crystal Growth`, `crystal`. */
export function namedRule(text: string): NamedRule | undefined {
  const wanted = OTHER_NAMES.get(bareName(text)) ?? bareName(text);
  return [...NAMED_RULES].find(([name]) => bareName(name) === wanted)?.[1];
}

/** By the names that Golly, MCell, LifeViewer and the LifeWiki give them, and in Golly's notations. */
const WELL_KNOWN = `
  2x2=B36/S125 2x22=B3678/S1258 34life=B34/S34 amoeba=B357/S1358 anneal=B4678/S35678
  antilife=B0123478/S01234678 assimilation=B345/S4567 bacteria=B34/S456 blinkers=B345/S2
  bugs=B3567/S15678 coagulations=B378/S235678 conwaysgameoflife=B3/S23 coral=B3/S45678
  corrosionofconformity=B3/S124 dance=B34/S35 dayandnight=B3678/S34678 daynight=B3678/S34678
  diamoeba=B35678/S5678 dotlife=B3/S023 drighlife=B367/S23 dryflock=B37/S12 drylife=B37/S23
  drylifewithoutdeath=B37/S012345678 eightflock=B3/S128 eightlife=B3/S238
  electrifiedmaze=B45/S12345 eppstein=B35/S236 flakes=B3/S012345678 flock=B3/S12
  forestofls=B168/S236 fredkin=B1357/S02468 gems=B3457/S4568 gemsminor=B34578/S456 gnarl=B1/S1
  highflock=B36/S12 highlifewithoutdeath=B36/S012345678 holstein=B35678/S4678 honeyflock=B38/S128
  honeylife=B38/S238 htrees=B1/S012345678 iceballs=B25678/S5678 invertamaze=B028/S0124
  ironflock=B36/S128 ironlife=B36/S238 landrush=B36/S234578 lifeskyhigh=B368/S236
  lifewithoutdeath=B3/S012345678 livefreeordie=B2/S0 longlife=B345/S5 lowdeath=B368/S238
  lowdeathwithoutdeath=B368/S012345678 lowflockdeath=B368/S128 lowlife=B3/S13
  majority=B45678/S5678 maze=B3/S12345 mazectric=B3/S1234 mazectricwithmice=B37/S1234
  mazewithmice=B37/S12345 morley=B368/S245 move=B368/S245 neonblobs=B08/S4 pedestrianflock=B38/S12
  pedestrianlife=B38/S23 pedestrianlifewithoutdeath=B38/S012345678 persianrug=B234/S
  plowworld=B378/S012345678 pseudolife=B357/S238 replicator=B1357/S1357 ringsnslugs=B56/S14568
  seeds=B2/S serviettes=B234/S shootsandroots=B3/S245678 slowblob=B367/S125678 snowlife=B3/S1237
  stains=B3678/S235678 virus=B36/S235 vote=B5678/S45678 vote4/5=B4678/S35678
  walledcities=B45678/S2345
  banners=2367/3457/5 belzhab=23/23/8 belzhabsediment=145678/23/8 bloomerang=234/34678/24
  bombers=345/24/25 brain5=/2/5 brain6=6/246/3 burst=0235678/3468/9 burstii=235678/3468/9
  caterpillars=124567/378/4 chenille=05678/24567/6 circuitgenesis=2345/1234/8 constellations=/23/3
  cooties=23/2/8 ebbflow=012478/36/18 ebbflowii=012468/37/18 faders=2/2/25 fireworks=2/13/21
  flamingstarbows=347/23/8 freestar=0345/2/10 frogs=12/34/3 frozenspirals=356/23/6
  glisserati=035678/245678/7 glissergy=035678/245678/5 lava=12345/45678/8 lines=012345/458/3
  livingontheedge=345/3/6 meteorguns=01245678/3/8 nova=45678/2478/25 orthogo=3/2/4
  prairieonfire=345/34/6 rainzha=2/23/8 rake=3467/2678/6 sedimental=45678/25678/4 snake=03467/25/6
  softfreeze=13458/38/6 spirals=2/234/5 sticks=3456/2/6 swirl=23/34/8 tadpoles=0125678/345678/64
  thrillgrill=1234/34/48 transers=345/26/5 transersii=0345/26/6 wallplicators=345/25678/7
  wanderers=345/34678/5 worms=3467/25/6 xtasy=1456/2356/16
  bugsmovie=R10,C0,M1,S123..212,B123..170,NM globe=R8,C0,M0,S163..223,B74..252,NM
  hexagonallife=B2/S34H justfriends=B2-a/S12 majorly=R7,C0,M1,S113..225,B113..225,NM
  modernart=R10,C255,M1,S2..3,B3..3,NM snowflakes=B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e
  tlife=B3/S2-i34q waffle=R7,C0,M1,S100..200,B75..170,NM`;

/** Its text has a digit to a count, in whatever dimension it runs. */
export function wellKnownRule(name: string): string | undefined {
  return WELL_KNOWN.split(` ${bareName(name)}=`)[1]?.split(/\s/, 1)[0];
}
