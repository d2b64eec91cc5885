/** As `corrections.js`, for pictures. `label=on` now gives panels a title and names their axes. */
const relabelled = (file, pixels) => (expected) => (expected[file] = pixels);

export const PICTURE_CORRECTIONS = {
  // A report's sheet of leaders is now lit.
  'search d=3 rule=S4/B4 rule=S5-7/B6 n=10 dens=0.2 seed=3 steps=20 finalists=1 out=a.csv out=a.md threads=1':
    (expected) => delete expected['assets/a-leaders.png'],
  'k=1 d=3 steps=40 label=on px=120 out=a.png': relabelled('a.png', '120x120 1bada50d7d039edb'),
  'n=10 steps=9 view=both label=on palette=colorblind out=a.png': relabelled(
    'a.png',
    '1280x640 efe5977ce99cbe32',
  ),
};
