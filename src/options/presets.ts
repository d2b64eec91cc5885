/** Built-in scenes, for `preset=NAME`. */
export interface Preset {
  readonly about: string;
  /** As they would be typed. */
  readonly options: string;
}

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
  [
    'geode',
    {
      about: 'a 4D ball, cut open as it grows',
      options:
        'rule=S15-21/B12-14 d=4 n=48 init=ball radius=5 dens=0.25 sym=full steps=54 light=soft cut=octant color=radius palette=sunset',
    },
  ],
  [
    'bloom',
    {
      about: 'eight shells part in 3D',
      options:
        'rule=pyroclastic n=72 sym=full seed=6 steps=100 light=soft color=radius palette=sunset',
    },
  ],
]);
