/** For `make assets`: makes the docs' pictures and the catalogue's tables, or only those whose files' names hold an argument. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { format } from 'prettier';
import { runCommand } from '../cli/arguments.js';
import { runProgram } from '../cli/program.js';
import { speedOf } from '../find/objects/cycle.js';
import { atExit } from '../io/cleanup.js';
import { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { still } from '../io/still.js';
import { SCHEMES } from '../renderer/raster/colour.js';
import { contactSheet, type Image } from '../renderer/raster/image.js';
import { catalogueEntries, withTables } from './catalogue.js';
import { documentedCommands, documentedFiles } from './documented.js';

const PAGE = 'docs/spaceships.md';
/** The sheet has a row for each palette. */
const PORTRAITS = {
  sunset: ['4d-c4-diagonal', '4d-c16-diagonal-22', '4d-3c18-oblique-48', '4d-c11'],
  ember: ['4d-2c7', '4d-6c16-64', '4d-c3-28', '4d-3c6-56'],
  ice: ['4d-20c20-48', '4d-24c24-56', '4d-32c32-160', '4d-48c48-64'],
  aurora: ['5d-2c14-32', '5d-12c12-112', '6d-4c4-224', '4d-replicator-p1'],
};

await runProgram(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'brane-assets-'));
  atExit(() => rmSync(folder, { recursive: true }));
  const files = documentedFiles();
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
  const located = (word: string): string =>
    word.replace(/(?<==).*/, (value) => (files.has(value) ? join(folder, value) : value));
  const makers = new Map([
    ['assets/dimensions.png', drawDimensions],
    ['assets/ships.png', drawShips],
    [PAGE, writeTables],
  ]);
  for (const { picture, words } of documentedCommands()) {
    const options = words.filter((word) => !word.startsWith('out=')).map(located);
    if (picture) makers.set(picture, (path) => runCommand([...options, `out=${path}`]));
  }
  const parts = process.argv.slice(2);
  for (const [path, make] of makers)
    if (parts.length === 0 || parts.some((part) => path.includes(part))) await make(path);
});

async function writeTables(path: string): Promise<void> {
  const page = withTables(readFileSync(path, 'utf8'), catalogueEntries());
  await new Target(path, 'out').write(await format(page, { filepath: path }));
}

/** Each tile has a world of its own, which no sheet's command can give. */
async function drawDimensions(path: string): Promise<void> {
  const modes = [
    { k: 1, d: 3 },
    { k: 2, d: 4 },
    { k: 3, d: 4 },
    { k: 4, d: 4, n: 10 },
  ];
  const tiles = modes.map((mode) =>
    still({ ...mode, steps: 96, px: '520x560', label: true, light: 'soft' }),
  );
  const sheet = contactSheet(await Promise.all(tiles), 2, SCHEMES.night.background);
  await new Target(path, 'out').write(encodePng(sheet, 9, true));
}

/** Each in its fullest phase, with every layer of the hidden axes at once. */
async function drawShips(path: string): Promise<void> {
  const entries = catalogueEntries();
  const look = { light: 'soft', view: 'shadow', color: 'radius', bg: '0d0f1e', px: [320, 290] };
  const tiles: Image[] = [];
  for (const [palette, names] of Object.entries(PORTRAITS))
    for (const pattern of names) {
      const [entry] = entries.filter(({ name }) => name === pattern);
      const populations = entry.ship?.populations;
      const warmup = populations?.indexOf(Math.max(...populations)) ?? 3 * entry.period;
      const scene = { pattern, edges: 'open', warmup, steps: 0, palette, ...look };
      tiles.push(await still(scene, [pattern, speedOf(entry)]));
    }
  const sheet = contactSheet(tiles, 4, SCHEMES.night.background);
  await new Target(path, 'out').write(encodePng(sheet, 9));
}
