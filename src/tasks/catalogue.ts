/** For `make assets`: writes the tables of the catalogue's page, and its sheet, from the pattern files. */
import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { runProgram } from '../cli/program.js';
import { populationOf } from '../engine/cells/list.js';
import { formatRule } from '../engine/rule.js';
import { runTrial } from '../find/hunt/trial.js';
import { markdownTable } from '../find/listing.js';
import { type Cycle, speedOf } from '../find/objects/cycle.js';
import { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { still } from '../io/still.js';
import { SCHEMES } from '../renderer/raster/colour.js';
import { contactSheet, type Image } from '../renderer/raster/image.js';
import {
  catalogueEntries,
  type CatalogueEntry,
  cycleIn,
  firingOf,
  storedFinds,
} from './catalogue-entries.js';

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
  // A comment names each table, and the text around them is left as it is.
  const page = readFileSync(PAGE, 'utf8').replace(
    /<!-- table of (\w+) -->\n+(?:\|.*\n)*/g,
    (_, name: string) => `<!-- table of ${name} -->\n\n${tableNamed(name, entries)}\n`,
  );
  await new Target(PAGE, 'out').write(await format(page, options));
  const tiles: Image[] = [];
  for (const [palette, names] of Object.entries(PORTRAITS))
    for (const name of names)
      tiles.push(
        await portrait(entries.find((entry) => entry.name === name) as CatalogueEntry, palette),
      );
  const sheet = contactSheet(tiles, 4, SCHEMES.night.background);
  await new Target(SHEET, 'out').write(encodePng(sheet, 9));
});

/** Its fullest phase, with every layer of the hidden axes at once. */
function portrait(entry: CatalogueEntry, palette: string): Promise<Image> {
  const populations = entry.ship?.populations;
  const steps = populations?.indexOf(Math.max(...populations)) ?? 3 * entry.period;
  const look = { light: 'soft', view: 'shadow', color: 'radius', palette, bg: '0d0f1e' };
  return still(
    { pattern: entry.name, edges: 'open', warmup: steps, steps: 0, px: [320, 290], ...look },
    [entry.name, speedOf(entry)],
  );
}

/** The name is `guns`, `bugs`, `growth`, or a rank such as `4D` for its ships. */
function tableNamed(name: string, entries: readonly CatalogueEntry[]): string {
  if (name === 'guns') {
    const rows = storedFinds('gun').map((gun) => [`\`${gun.name}\``, firingOf(gun)]);
    return markdownTable(['name', 'ships in a period'], rows);
  }
  if (name === 'bugs') {
    const rows = storedFinds('bug').map((bug) => {
      const { displacement, period, phases, populations } = cycleIn(bug) as Cycle;
      const speed = speedOf({ displacement: displacement.map(Math.abs), period });
      return [
        `\`${bug.name}\``,
        speed,
        populations[0],
        phases[0].size.join('×'),
        formatRule(bug.rule),
      ];
    });
    return markdownTable(['name', 'speed', 'cells', 'size', 'rule'], rows);
  }
  const listed = entries.filter(
    ({ kind, d }) => (kind === 'spaceship' ? `${d}D` : 'growth') === name,
  );
  return tableOf(listed, name === 'growth' ? 'kind' : 'copy of');
}

/** The slowest first. */
function tableOf(entries: readonly CatalogueEntry[], last: 'copy of' | 'kind'): string {
  const pace = ({ displacement, period }: CatalogueEntry): number => displacement[0] / period;
  const cells = ({ grid }: CatalogueEntry): number => populationOf(grid);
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
  return markdownTable(['name', 'speed', 'cells', 'size', 'rule', 'bounded', 'soups', last], rows);
}
