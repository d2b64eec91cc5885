/** For `make assets`: writes the catalogue's page and its sheet, from the pattern files. */
import { format, resolveConfig } from 'prettier';
import { runProgram } from '../cli/program.js';
import { populationOf } from '../engine/cells/list.js';
import { formatRule } from '../engine/rule.js';
import { runTrial } from '../find/hunt/trial.js';
import { markdownTable } from '../find/listing.js';
import { speedOf } from '../find/objects/cycle.js';
import { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { still } from '../io/still.js';
import { SCHEMES } from '../renderer/raster/colour.js';
import { contactSheet, type Image } from '../renderer/raster/image.js';
import { catalogueEntries, type Entry } from './catalogue-entries.js';
import { findsSection } from './catalogue-finds.js';

const PAGE = 'docs/spaceships.md';
const SHEET = 'assets/ships.png';
/** The sheet has a row for each palette. */
const PORTRAITS = {
  sunset: ['4d-c4-diagonal', '4d-c16-diagonal-22', '4d-3c18-oblique-48', '4d-c11'],
  ember: ['4d-2c7', '4d-6c16-64', '4d-c3-28', '4d-3c6-56'],
  ice: ['4d-20c20-48', '4d-24c24-56', '4d-32c32-160', '4d-48c48-64'],
  aurora: ['5d-2c14-32', '5d-12c12-112', '6d-4c4-224', '4d-replicator-p1'],
};

await runProgram(async () => {
  const entries = catalogueEntries();
  const options = { ...(await resolveConfig(PAGE)), filepath: PAGE };
  await new Target(PAGE, 'out').write(await format(pageOf(entries), options));
  const tiles: Image[] = [];
  for (const [palette, names] of Object.entries(PORTRAITS))
    for (const name of names)
      tiles.push(await portrait(entries.find((entry) => entry.name === name) as Entry, palette));
  const sheet = contactSheet(tiles, 4, SCHEMES.night.background);
  await new Target(SHEET, 'out').write(encodePng(sheet, 9));
});

/** Its fullest phase, with every layer of the hidden axes at once. */
function portrait(entry: Entry, palette: string): Promise<Image> {
  const populations = entry.ship?.populations;
  const steps = populations?.indexOf(Math.max(...populations)) ?? 3 * entry.period;
  const look = { light: 'soft', view: 'shadow', color: 'radius', palette, bg: '0d0f1e' };
  return still(
    { pattern: entry.name, edges: 'open', warmup: steps, steps: 0, px: [320, 290], ...look },
    [entry.name, speedOf(entry)],
  );
}

function pageOf(entries: readonly Entry[]): string {
  const ships = entries.filter(({ kind }) => kind === 'spaceship');
  const ranks = [...new Set(ships.map(({ d }) => d))].sort((a, b) => a - b);
  const inRank = (d: number): Entry[] => ships.filter((ship) => ship.d === d);
  const counts = ranks.map((d) => `${inRank(d).length} in ${d}D`).join(', ');
  const copies = ships.filter(({ thickened }) => thickened).length;
  const slow = ships.filter(({ displacement, period }) => displacement[0] < period).length;
  return `<!-- src/tasks/catalogue.ts writes this page from assets/patterns/. -->

# Spaceships, guns and bugs

![Fifteen ships and a replicator, each as its shadow in three dimensions](../${SHEET})

[\`brane hunt\`](hunt.md) found these ${ships.length} ships: ${counts}. No two have a shape in common, and
${slow} are slower than light. ${copies} are only thickened copies of ships in fewer dimensions, and are marked so.
They may well be known: Lee Meeker studied 4D Life in 1998. [A Game of Life in 4D](life-4d.md) is about the
rules that pass both of Bays' tests.

A speed of (1,1,0,0)c/4 is one cell along x and one along y in four generations. Cells and size are those
of the smallest phase. "Bounded" is the verdict of the rule's [trial](hunt.md#bounded-or-not), and "soups" the
symmetry of the soup that gave it. Each file in \`assets/patterns/\` has the command that finds it again.

\`\`\`sh
brane pattern=4d-2c7 edges=open zoom=follow light=soft view=shadow loop=cycle tween=3 out=ship.gif
brane identify pattern=4d-2c7   # its code, and all the rules in which it works
\`\`\`
${ranks.map((d) => `\n## In ${d}D\n\n${tableOf(inRank(d), 'copy of')}`).join('')}
## Patterns that grow

A puffer comes back at the given speed and leaves debris behind, and a rake leaves ships. A replicator
becomes two copies of itself, which move apart at that speed. Cells and size are those of the file.

${tableOf(
  entries.filter(({ kind }) => kind !== 'spaceship'),
  'kind',
)}
${findsSection()}`;
}

/** The slowest first. */
function tableOf(entries: readonly Entry[], last: 'copy of' | 'kind'): string {
  const pace = ({ displacement, period }: Entry): number => displacement[0] / period;
  const cells = ({ grid }: Entry): number => populationOf(grid);
  const rows = entries
    .toSorted(
      (a, b) => a.d - b.d || pace(a) - pace(b) || a.period - b.period || cells(a) - cells(b),
    )
    .map((entry) => [
      `\`${entry.name}\``,
      speedOf(entry),
      cells(entry),
      entry.grid.size.join('×'),
      formatRule(entry.rule),
      runTrial(entry.rule, entry.d).bounded,
      /sym=(\w+)/.exec(entry.command)?.[1],
      last === 'kind' ? entry.kind : entry.thickened ? `a ${entry.thickened}D ship` : '',
    ]);
  return `${markdownTable(['name', 'speed', 'cells', 'size', 'rule', 'bounded', 'soups', last], rows)}\n`;
}
