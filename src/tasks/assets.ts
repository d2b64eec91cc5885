/** For `make assets`: draws the docs' pictures from their commands, or only those whose names hold an argument. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Invocation, parseArguments } from '../cli/arguments.js';
import { runProgram } from '../cli/program.js';
import { atExit } from '../io/cleanup.js';
import { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { still } from '../io/still.js';
import { SCHEMES } from '../renderer/raster/colour.js';
import { contactSheet } from '../renderer/raster/image.js';
import { documentedCommands, documentedFiles } from './documented.js';

const parts = process.argv.slice(2);
const isWanted = (path: string): boolean =>
  parts.length === 0 || parts.some((part) => path.includes(part));

await runProgram(async () => {
  const commands = new Map(documentedCommands().map(({ picture, words }) => [picture, words]));
  const folder = mkdtempSync(join(tmpdir(), 'brane-assets-'));
  atExit(() => rmSync(folder, { recursive: true }));
  const files = documentedFiles();
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
  const located = (word: string): string =>
    word.replace(/(?<==).*/, (value) => (files.has(value) ? join(folder, value) : value));
  for (const [picture, words] of commands) {
    if (!picture || !isWanted(picture)) continue;
    const options = words.filter((word) => !word.startsWith('out=')).map(located);
    const { command, given } = parseArguments([...options, `out=${picture}`]) as Invocation;
    await command.run(given, []);
  }
  if (isWanted('assets/dimensions.png')) await drawDimensions();
});

/** Each tile has a world of its own, which no sheet's command can give. */
async function drawDimensions(): Promise<void> {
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
  await new Target('assets/dimensions.png', 'out').write(encodePng(sheet, 9, true));
}
