/** For `make assets`: draws every picture in the docs but the hero's and the search's. */
import { readFileSync, readdirSync } from 'node:fs';
import { parseArguments } from '../cli/arguments.js';
import { runProgram } from '../cli/program.js';
import { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { builtInPatterns, loadBuiltIn } from '../io/pattern-files.js';
import { still } from '../io/still.js';
import { SCHEMES } from '../raster/colour.js';
import { contactSheet, type Image } from '../raster/image.js';

await runProgram(async () => {
  for (const page of ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)])
    await runCommandsIn(readFileSync(page, 'utf8'));
  const modes = [
    { k: 1, d: 3 },
    { k: 2, d: 4 },
    { k: 3, d: 4 },
    { k: 4, d: 4, n: 10 },
  ];
  await writeSheet(
    'dimensions',
    2,
    modes.map((mode) => still({ ...mode, steps: 96, px: '520x560', label: true })),
  );
  const schemes = [...Object.keys(SCHEMES), '2b6cb0,90cdf4,ffffff,ff5a36'];
  await writeSheet(
    'palettes',
    3,
    schemes.map((palette) =>
      still({ palette, n: 14, steps: 30, px: '300x340', aa: true }, [
        palette in SCHEMES ? palette : 'four hex colours',
      ]),
    ),
  );
  for (const name of builtInPatterns().filter((each) => /^\dd-/.test(each)))
    await writeSheet(`ships/${name}`, 1, [portrait(name)]);
});

/** A page gives the command for each of its pictures, so the two cannot drift apart. */
async function runCommandsIn(page: string): Promise<void> {
  for (const [, options, name] of page.matchAll(/brane ([^`\n|]*)out=([\w-]+\.(?:gif|png))/g)) {
    const invocation = page.includes(`assets/${name})`)
      ? parseArguments(`${options}out=assets/${name}`.split(' '))
      : undefined;
    await invocation?.command.run(invocation.given, []);
  }
}

async function writeSheet(name: string, columns: number, tiles: Promise<Image>[]): Promise<void> {
  const sheet = contactSheet(await Promise.all(tiles), columns, SCHEMES.night.background);
  new Target(`assets/${name}.png`, 'out').write(encodePng(sheet, 9));
}

/** A cube for each layer of a ship along w. A fifth axis is flattened into a shadow. */
function portrait(name: string): Promise<Image> {
  const { size } = loadBuiltIn(name);
  const side = Math.max(3, ...size.slice(0, 3));
  const n = size.map((length, axis) => (axis < 3 ? side : Math.max(3, length)));
  return still({
    pattern: name,
    k: 4,
    n,
    steps: 0,
    px: [420, 130],
    aa: true,
    view: size.length > 4 ? 'shadow' : 'slice',
  });
}
