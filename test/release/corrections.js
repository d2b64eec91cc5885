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
