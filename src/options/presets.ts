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

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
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
