/** Built-in scenes, for `preset=NAME`. */
export interface Preset {
  readonly about: string;
  /** As they would be typed. */
  readonly options: string;
}

const scene = (name: string, about: string, cells: string, look: string): [string, Preset] => [
  name,
  { about, options: `${cells} light=soft ${look}` },
];

/** No two of these are near enough to feel each other. */
const SHOAL = [
  '-22,0,8,-8',
  '22,0,10,8',
  '0,0,24,0',
  '-8,0,-6,20',
  '8,0,-8,-20',
  '-20,0,-24,0',
  '20,0,-22,0',
];

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
  scene(
    'visitor',
    'a 4D jellyfish swims out of nowhere, through our space, and away',
    'pattern=medusa-4d:0.45,0,1,0.44 span=26 at=0,0,0,0 slice=28 warmup=24 steps=236',
    'zoom=follow ghost=0..0.3..0.3..0.3..0.3..0.3..0 palette=sunset bg=02040a glow=0.4 yaw=10 pitch=-18 seconds=10 time=6',
  ),
  scene(
    'miss',
    'two creatures seem to pass through each other, until a turn shows that they miss along w',
    'pattern=spine-4d:1:-20,0,0,-13+spine-4d:-1:20,0,0,13 steps=0@0..46@3..62@7..108@10',
    'view=whole turn=0@0..0@3..90@5..0@7..0@10 plane=zw zoom=1.2 bg=000000 glow=0.3 yaw=12 pitch=10 seconds=10 time=5',
  ),
  scene(
    'shoal',
    'seven creatures, seen whole, grow and shrink as the view turns them along the hidden axis',
    `pattern=${SHOAL.map((place) => `salp-4d:0,0,1:${place}`).join('+')} steps=48`,
    'view=whole turn=on plane=xw palette=60e8ff,ffb040 bg=06284a glow=0.3 yaw=0 pitch=-10 loop=blend seconds=10',
  ),
  scene(
    'cells',
    'a 4D fog condenses into cells, which come and go as the slice drifts',
    'rule=cells-4d seed=rose steps=100',
    'slice=0..9 palette=jade glow=0.2 cage=off zoom=1.15 yaw=20..60 seconds=10',
  ),
  scene(
    'heart',
    'the slice goes through a beating creature, from its nose to its tail',
    'pattern=heart-4d:0,0,1,0.7 span=28 at=0,0,0,0 warmup=10 steps=93',
    'slice=28.8..11 palette=sorbet yaw=10 pitch=10 sun=-20,70 seconds=10 time=5',
  ),
  scene(
    'spine',
    'a segmented swimmer turns through the hidden axis, and comes out as its own mirror image',
    'pattern=spine-4d:1,0,0.45 span=30 warmup=20 steps=100',
    'turn=on plane=xw palette=aurora glow=0.3 yaw=-15 pitch=14 loop=cycle cycles=3 seconds=10',
  ),
  scene(
    'worms',
    'worms spread over a flat world',
    'rule=lenia n=112 steps=110',
    'palette=ember cage=off zoom=1.06 seconds=8',
  ),
  scene(
    'embryo',
    'a 4D ball of whole cells, drawn as glass, swells and divides into eight',
    'rule=S18-28/B16-25/C6 d=4 n=48 init=ball radius=5 dens=0.2 seed=6 sym=full warmup=22 steps=30',
    'surface=volume color=radius palette=gold orbit=on loop=bounce seconds=12',
  ),
  scene(
    'gun',
    'a 4D gun, seen whole: it turns, and two more streams of ships swing out of the hidden axis',
    'pattern=gun-4d edges=open warmup=34 steps=16',
    'view=whole turn=36..-36..36 plane=zw,wx zoom=1.3 glow=1 floor=off cage=off bg=04040c loop=blend seconds=10',
  ),
  scene(
    'bug',
    'a hollow 4D creature swims through the slice inside its ghost, with a corner cut away',
    'pattern=bug-4d-range-4 n=24x24x24x22 warmup=6 steps=44',
    'surface=smooth ghost=0.8 cut=octant color=plain palette=ffb030,9a50ff bg=120820 glow=0.3 loop=cycle seconds=8',
  ),
  scene(
    'rock',
    'a rock reshapes itself as the slice moves through it',
    'rule=S40-80/B41-80 d=4 n=36x36x72x24 init=noise edges=dead dens=0.498 seed=6 warmup=12 steps=0',
    'slice=12..18..12..6..12 surface=smooth zoom=fit color=height palette=porcelain seconds=12',
  ),
  scene(
    'tesseract',
    'the edges of a 4D cube turn inside out',
    'rule=S0-80/B d=4 n=40 init=frame radius=15 dens=1 steps=0',
    'view=whole turn=on plane=xw surface=smooth palette=ffc020,e8203a bg=1848c0 seconds=12',
  ),
  scene(
    'arrivals',
    'ships come from nowhere through their green ghosts, and leave in magenta ones',
    'pattern=fleet-4d steps=36',
    'view=slice ghost=0.8 color=hidden palette=aurora glow=0.4 zoom=1.6 yaw=14 pitch=16 cage=off loop=cycle seconds=9',
  ),
  scene(
    'islands',
    'islands part and join as the slice moves, though no cell changes',
    'rule=S38-80/B41-80 d=4 n=48x48x14x20 init=noise edges=dead dens=0.487 seed=3 warmup=10 steps=0',
    'slice=7..12..7 zoom=fit color=height palette=ffffff,9be060,2fa050,c89858,7a5038 bg=58b0e8 pitch=34 lens=35 seconds=8',
  ),
  scene(
    'corners',
    'the sixteen corners of a tesseract become a gun',
    'pattern=gun-4d-corners edges=open steps=0@0..0@2..2@4..40@10',
    'view=whole turn=0..35 surface=cubes zoom=follow palette=10a090,ff6a20 bg=f6efe2 seconds=11',
  ),
  scene(
    'rings',
    'the slice turns through a Clifford torus, and two rings join and part the other way',
    'rule=S0-80/B d=4 n=48 init=torus radius=22 dens=1 steps=0',
    'turn=43..60..45..30..43 plane=xw surface=smooth color=height palette=coral seconds=10',
  ),
  scene(
    'lava',
    'a flat slice sinks through a 4D foam that stands still',
    'rule=S40-80/B41-80 d=4 k=2 n=48x48x12x16 init=noise dens=0.5 seed=3 warmup=10',
    'sweep=on surface=smooth color=neighbours palette=ember cage=off zoom=1.12 seconds=10',
  ),
  scene(
    'halo',
    'a ring of cells rolls through the hidden axis, and its inside becomes its outside',
    'rule=S0-80/B d=4 n=32 init=torus radius=15 dens=0.11 steps=0',
    'view=whole turn=on plane=zw palette=20e0a0,b060ff glow=0.5 pitch=42 seconds=12',
  ),
  scene(
    'jelly',
    'a 4D cage bursts, and gathers into eight smooth jellyfish',
    'rule=S18-28/B16-25/C6 d=4 n=48 init=ball radius=5 dens=0.2 seed=6 sym=full warmup=22 steps=30',
    'surface=smooth color=radius palette=orchid glow=0.4 orbit=on loop=bounce seconds=12',
  ),
  scene(
    'volley',
    'a gun with one stream fires at us along the hidden axis, and its ships grow as they come',
    'pattern=gun-4d-p10-104 edges=open axes=wyz slice=28 warmup=46 steps=10',
    'view=whole turn=60 plane=wx palette=20c8ff,ffa020 glow=0.6 yaw=52 pitch=34 lens=60 zoom=2.7 floor=off cage=off bg=0a1428 seconds=3',
  ),
  scene(
    'medusa',
    'a 4D cage bursts, and gathers into eight jellyfish',
    'rule=S18-28/B16-25/C6 d=4 n=48 init=ball radius=5 dens=0.2 seed=6 sym=full warmup=22 steps=30',
    'color=radius palette=coral orbit=on loop=bounce seconds=12',
  ),
  scene(
    'lotus',
    'six petals open round a 4D core',
    'rule=S15-24/B12-16/C10 d=4 n=48 init=ball radius=4 dens=0.5 seed=2 sym=full warmup=13 steps=14',
    'color=radius palette=orchid yaw=40 pitch=30 loop=bounce seconds=6',
  ),
  scene(
    'lantern',
    'a hollow 4D ball with windows',
    'rule=S16-24/B16-26/C7 d=4 n=48 init=ball radius=6 dens=0.5 seed=4 sym=full warmup=14 steps=18',
    'color=radius palette=gold yaw=34 pitch=16 lens=38 loop=bounce seconds=6',
  ),
  scene(
    'prism',
    'a 4D growth keeps only the edges of an octahedron',
    'rule=S16-23/B7-8/C10 d=4 n=48 edges=open init=ball radius=4 dens=0.35 seed=5 sym=full warmup=13 steps=14',
    'color=radius palette=sorbet yaw=24 pitch=16 orbit=on loop=bounce seconds=10',
  ),
  scene(
    'geode',
    'a 4D ball, cut open as it grows',
    'rule=S15-21/B12-14 d=4 n=48 init=ball radius=5 dens=0.25 sym=full warmup=30 steps=24',
    'cut=octant color=radius palette=sunset loop=bounce seconds=8',
  ),
  scene(
    'aurora',
    'a 4D star puts out six finned arms',
    'rule=S14-22/B8/C14 d=4 n=48 init=ball radius=4 dens=0.5 seed=6 sym=full warmup=6 steps=10',
    'color=radius palette=aurora yaw=30 pitch=20 loop=bounce seconds=5',
  ),
  scene(
    'casket',
    'a 5D ball grows until it fills its torus',
    'rule=S32-62/B30-43/C5 d=5 n=28 init=ball radius=4 dens=0.4 seed=2 sym=full warmup=28 steps=17',
    'color=radius palette=jade yaw=45 pitch=35 lens=0 loop=bounce seconds=8',
  ),
  scene(
    'gyre',
    'the slice turns through the fourth axis, and plates fuse into domes',
    'rule=S16-26/B14-22/C6 d=4 n=48 init=ball radius=6 dens=0.35 seed=4 sym=full warmup=17 steps=2',
    'color=radius palette=night yaw=38 pitch=18 turn=on loop=bounce seconds=16',
  ),
  scene(
    'wildfire',
    'rings of flame spread through a thin 4D slab',
    'rule=S8-10/B10-13/C10 d=4 n=112x112x6x6 init=ball radius=9 dens=0.25 seed=1 warmup=52 steps=18',
    'color=state palette=ember pitch=62 lens=40 loop=blend seconds=5',
  ),
  scene(
    'mandala',
    'a flat slice through the middle of a 4D blast',
    'rule=S13-18/B12-18/C10 d=4 k=2 n=72 init=ball radius=6 dens=0.35 seed=5 sym=full warmup=20 steps=22',
    'color=state palette=ice loop=bounce seconds=8',
  ),
  scene(
    'weave',
    'waves lock into an exact cycle on a 4D sheet, three cells thick',
    'rule=S10-22/B16-80/C10 d=4 k=2 n=96x96x3x3 init=noise dens=0.08 seed=8 warmup=180',
    'color=state palette=coral cage=off loop=cycle tween=3',
  ),
  scene(
    'manifold',
    'six pipes push out of a 5D knot',
    'rule=S43-56/B29-43/C9 d=5 n=28 init=ball radius=4 dens=0.35 seed=4 sym=full warmup=10 steps=6',
    'color=radius palette=fff2c0,ffa030,e83c28,584868,8890b0,e8ecf8 yaw=52 pitch=28 lens=45 loop=bounce seconds=5',
  ),
  scene(
    'spire',
    'a 3D crystal puts out six towers',
    'rule=S4/B4-5/C14 d=3 n=80 init=ball radius=6 dens=0.5 seed=4 sym=full warmup=12 steps=21',
    'color=radius palette=glacier yaw=28 pitch=12 loop=bounce seconds=6',
  ),
  scene(
    'delft',
    'a block of 3D noise wears down to a carving',
    'rule=clouds n=80 edges=dead dens=0.51 seed=5 sym=full warmup=10 steps=19',
    'color=radius palette=porcelain zoom=fit loop=bounce seconds=8',
  ),
  scene(
    'bloom',
    'eight shells part in 3D',
    'rule=pyroclastic n=72 sym=full seed=6 warmup=64 steps=36',
    'color=radius palette=sunset loop=bounce seconds=8',
  ),
]);
