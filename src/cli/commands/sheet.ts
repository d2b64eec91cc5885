import { availableParallelism } from 'node:os';
import { InputError } from '../../engine/error.js';
import { idlePictureOptions } from '../../pipeline/check-picture.js';
import { DRAWING, load } from '../../pipeline/resolve.js';
import { shotOf } from '../../pipeline/shot.js';
import { Target } from '../../io/files.js';
import { outFormatOf } from '../../io/formats.js';
import { nodeHost } from '../../io/host.js';
import { encodePng } from '../../io/output/encode.js';
import { withPacked } from '../../io/packed-pattern.js';
import { checkPaths, descriptorOf, isStream } from '../../io/paths.js';
import { loadStamp } from '../../io/stamp-files.js';
import { stampPng } from '../../io/stamps.js';
import { ReaderGone } from '../../io/stream.js';
import { mapInOrder, openPool, type Pool } from '../../io/threads/pool.js';
import { merged, stack } from '../../options/layers.js';
import { idleNotes, settle, type Settled, type Texts } from '../../options/option.js';
import { SHEET, type Tile, TILE_SIDE, tilesOf } from '../../options/sheet.js';
import { commandLine, textsOf, without, writeStamp } from '../../options/words.js';
import type { Pattern } from '../../patterns/pattern.js';
import { contactSheet, type Image } from '../../renderer/raster/image.js';
import { labelHeight, labelled, labelLines } from '../../renderer/raster/sheet.js';
import { abilitiesOf } from '../../renderer/abilities.js';
import type { Look } from '../../renderer/look.js';
import { counted } from '../../pipeline/world/reporter.js';
import { print, printable, reporter, say } from '../console.js';
import { drawTile } from '../sheet/tile.js';

const DRAW = { module: 'cli/sheet/tile.js', name: 'drawTile', run: drawTile };
const MAX_PIXELS = 2 ** 27;

interface Planned extends Tile {
  readonly texts: Texts;
  readonly look: Look;
  readonly pattern?: Pattern;
  readonly lines: readonly string[];
}

export async function main(given: Settled<typeof SHEET>): Promise<void> {
  const options = redrawn(given);
  const { out = 'sheet.png', texts, threads = availableParallelism() } = options;
  checkFiles(out, texts);
  const { tiles, run } = tilesOf(without(texts, ['out', 'columns', 'threads', 'explore']));
  const plans = await planAll(tiles);
  const target = new Target(out, 'out');
  const pool = await openPool(Math.min(options.explore ? Infinity : tiles.length, threads));
  try {
    if (!options.explore) return await draw(plans, run, options, target, pool);
    const { explore } = await import('../sheet/explore.js');
    const found = await planAll(await explore(tiles, options.explore, pool));
    await draw(found, 1, options, target, pool);
  } finally {
    await pool.close();
  }
}

/** `run` is how many tiles in a row differ only in the last option that varies. */
async function draw(
  plans: readonly Planned[],
  run: number,
  options: Settled<typeof SHEET>,
  target: Target,
  pool: Pool,
): Promise<void> {
  const { width, height } = plans[0].look;
  const rows = Math.max(...plans.map(({ lines }) => lines.length));
  const columns = Math.min(plans.length, options.columns ?? columnsFor(plans.length, run));
  const places = columns * Math.ceil(plans.length / columns);
  if (places * width * (height + labelHeight(rows, width)) > MAX_PIXELS)
    throw new InputError(
      `px=${width}x${height} for ${counted(plans.length, 'tile')} is past the ${Math.floor(MAX_PIXELS / 1e6)} million pixels of a sheet; give a smaller px= or fewer values`,
    );
  const images: Image[] = [];
  const marks: string[] = [];
  const jobs = plans.map((plan) => plan.texts);
  for await (const { image, mark, failure } of mapInOrder(pool, DRAW, jobs)) {
    const { pairs, own, lines, look } = plans[images.length];
    const picture = image ?? { width, height, rgb: new Uint8Array(3 * width * height) };
    images.push(labelled(picture, look.scheme.background, { lines, rows, mark }));
    if (mark) marks.push(mark);
    if (failure) say(`warning: ${[...own.map((pair) => pair.join('=')), failure].join(': ')}`);
    await print(`${printable(commandLine(pairs))}\n`).catch((error: unknown) => {
      if (!(error instanceof ReaderGone)) throw error;
    });
    await reporter.progress('tiles', images.length, plans.length);
  }
  const sheet = contactSheet(images, columns, plans[0].look.scheme.background);
  const stamp = writeStamp({ kind: 'sheet', texts: withPacked(options.texts, plans[0].pattern) });
  await target.write(stampPng(encodePng(sheet, 6, abilitiesOf(plans[0].look).trueColour), stamp));
  const tally = [...new Set(marks)].map(
    (mark) => `, ${marks.filter((each) => each === mark).length} marked "${mark}"`,
  );
  say(`wrote ${target.name} (${counted(plans.length, 'tile')}${tally.join('')})`);
}

/** A preset that is itself a sheet gives its ranges and repeats. */
function redrawn(options: Settled<typeof SHEET>): Settled<typeof SHEET> {
  const [name, ...others] = options.texts.preset ?? [];
  const earlier =
    name === undefined || others.length > 0 ? undefined : loadStamp(name, options.texts);
  if (earlier?.kind !== 'sheet') return options;
  const layers = [earlier, { texts: without(options.texts, ['preset']) }];
  return settle(SHEET, merged(stack(SHEET, layers)));
}

function checkFiles(out: string, { pattern = [], preset }: Texts): void {
  checkPaths({ out, pattern, preset });
  if (descriptorOf(out) === 1 || !/\.png$/i.test(out) || outFormatOf(out) !== 'png')
    throw new InputError(`out=${out}: a sheet is a PNG file; end its name in .png`);
  const stream = pattern.find(isStream);
  if (stream !== undefined)
    throw new InputError(`pattern=${stream} can be read only once; for a sheet, put it in a file`);
}

/** Settles every tile, so that a bad value is refused before any is drawn. */
async function planAll(tiles: readonly Tile[]): Promise<Planned[]> {
  const notes = new Set<string>();
  const host = nodeHost();
  const plans: Planned[] = [];
  for (const tile of tiles) {
    const texts = { px: [String(TILE_SIDE)], ...textsOf(tile.pairs) };
    const { options, config } = await load(DRAWING, [{ texts }], host, true);
    const { look } = shotOf(config, options);
    const first = plans[0]?.look ?? look;
    if (look.width !== first.width || look.height !== first.height)
      throw new InputError('px= is the size of every tile; give one');
    if (look.transparent)
      throw new InputError('bg=none is for single pictures; give the sheet a colour, or no bg=');
    const idle = idleNotes(options, idlePictureOptions(config, options));
    for (const note of [...config.notes, ...idle]) notes.add(`note: ${note}`);
    const words = tile.own.map(([name, value]) =>
      name === 'preset' || name === 'rule' ? value : `${name}=${value}`,
    );
    const lines = labelLines(words, look.width).slice(0, 4);
    plans.push({ ...tile, texts: options.texts, pattern: config.placed?.pattern, look, lines });
  }
  notes.forEach(say);
  return plans;
}

/** A little wider than tall. Where several options vary, each row holds whole runs of the last. */
function columnsFor(count: number, run: number): number {
  const wanted = Math.ceil(Math.sqrt(1.5 * count));
  if (run > 2 * wanted) return wanted;
  if (run > 1) return run * Math.max(1, Math.floor(wanted / run));
  return Math.ceil(count / Math.ceil(count / wanted));
}
