/**
 * Wrong results of a release that have been put right. The record itself never changes: each entry
 * is named by a script, says what was wrong, and edits what is expected of that script.
 */
export const CORRECTIONS = {
  // A gun was called unsettled until its gliders outnumbered its own swings.
  'identify pattern=gosper-gun steps=400'({ stdout }) {
    stdout.kind = 'grows';
  },
  // An object's file had a different name under each `sym=`. It now has that of `sym=none`.
  'hunt d=4 rule=S9-11/B10 soups=1500 sym=mirror'(files) {
    files['hunt/census.csv']['5 file'] = '5af05b8864a86a72';
  },
  'hunt rule=5766 soups=100 sym=full shard=1/2; hunt rule=5766 soups=100 sym=full shard=2/2; merge hunt'(
    files,
  ) {
    files['hunt/census.csv']['5 file'] = 'd6e458d82a2a5571';
  },
};

/** Scripts that need an upgrade step of CHANGELOG.md to give what they gave. Each entry makes that step. */
export const UPGRADES = {
  'run --pattern gosper-gun --steps=40 at=1,2 save=a.rle.gz; run pattern=a.rle.gz steps=20 save=b.rle':
    (script) => script.replace(';', ' edges=wrap;'),
  'preset=spire pattern=glider steps=4 light=flat px=64 out=a.png': (script) =>
    `${script} edges=wrap`,
  'run pattern=glider edges=open steps=9 save=a.csv; run pattern=glider steps=9 save=a.npy; run pattern=glider steps=9 save=a.cells; run pattern=glider steps=9 save=a.lif':
    (script) => script.replaceAll('glider steps', 'glider edges=wrap steps'),
};
