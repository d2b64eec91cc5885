import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { InputError } from '../../engine/error.js';
import { Target } from '../../io/files.js';
import { outFormatOf } from '../../io/formats.js';
import { type LastFrame, lastFrame } from '../../io/still.js';
import { nodeHost } from '../../io/host.js';
import { Ledger } from '../../io/ledger.js';
import { encodePng } from '../../io/output/encode.js';
import { checkPaths, descriptorOf, isStream, statsOf } from '../../io/paths.js';
import { loadStamp } from '../../io/stamp-files.js';
import { stampFor, stampPng } from '../../io/stamps.js';
import { openPool, type Pool } from '../../io/threads/pool.js';
import { idleNotes, settle, type Settled, type Texts } from '../../options/option.js';
import { SHEET, SHEET_TILE_SIDE, type SheetTile, tilesOf } from '../../options/sheet.js';
import { commandLine, overlaid, withoutOptions } from '../../options/texts.js';
import { idlePictureOptions } from '../../pipeline/check-picture.js';
import { DRAWING, loadOptions, type Resolved } from '../../pipeline/resolve.js';
import { shotOf } from '../../pipeline/shot.js';
import { counted } from '../../pipeline/world/summary.js';
import { isLit, type Look } from '../../renderer/look.js';
import { contactSheet, type Image } from '../../renderer/raster/image.js';
import { labelHeight, labelled, labelLines } from '../../renderer/raster/sheet.js';
import { note, printable, printIfRead, say } from '../console.js';
import { runJobs, withPool } from '../finds/jobs.js';

const task = { module: 'cli/commands/sheet.js', name: 'drawTile', run: drawTile };
const MAX_PIXELS = 2 ** 27;
const USUAL_NAME = 'sheet.png';

interface Planned extends SheetTile, Resolved {
  readonly look: Look;
  readonly lines: readonly string[];
}

export async function main(given: Settled<typeof SHEET>): Promise<void> {
  const { options, isOld } = await redrawn(given);
  const { out = USUAL_NAME, texts, threads = availableParallelism() } = options;
  checkFiles(out, texts);
  const { tiles, run } = tilesOf(withoutOptions(texts, ['out', 'columns', 'threads', 'explore']));
  const plans = await planAll(tiles, isOld);
  const target = new Target(out, 'out');
  const { explore: count } = options;
  const pool = await openPool(Math.min(count ? Infinity : tiles.length, threads));
  const { image, summary } = await withPool(pool, async () => {
    const found = count && (await import('../explore.js')).explore(plans, count, pool, isOld);
    const shown = found ? await planAll(await found) : plans;
    return draw(shown, options.columns ?? columnsFor(shown.length, found ? 1 : run), pool);
  });
  const patterns = new Map(
    plans.map((plan) => [plan.texts.pattern?.[0], plan.config.placed?.pattern]),
  );
  const edges = texts.edges ?? plans[0].texts.edges;
  const stamp = await stampFor(
    { kind: 'sheet', texts: edges ? { ...texts, edges } : texts },
    patterns,
  );
  const png = stampPng(encodePng(image, 6, isLit(plans[0].look)), stamp);
  if (options.out === undefined) {
    const ledger = new Ledger('.', say);
    ledger.write(USUAL_NAME, png);
    ledger.close();
  } else await target.write(png);
  say(`wrote ${target.name} (${summary})`);
}

/** A tile with a `mark` has nothing to show, and a `failure` says why if its run could not end. */
type Tile = Partial<LastFrame> & { failure?: string };

export function drawTile(texts: Texts): Promise<Tile> {
  return lastFrame(texts).catch(({ message }: Error) => ({ mark: 'failed', failure: message }));
}

/** Prints each tile's command too. */
async function draw(
  plans: readonly Planned[],
  mostColumns: number,
  pool: Pool,
): Promise<{ image: Image; summary: string }> {
  const { width, height, scheme } = plans[0].look;
  const rows = Math.max(...plans.map(({ lines }) => lines.length));
  const columns = Math.min(plans.length, mostColumns);
  const places = columns * Math.ceil(plans.length / columns);
  if (places * width * (height + labelHeight(rows, width)) > MAX_PIXELS)
    throw new InputError(
      `px=${width}x${height} for ${counted(plans.length, 'tile')} is past the ${Math.floor(MAX_PIXELS / 1e6)} million pixels of a sheet; give a smaller px= or fewer values`,
    );
  const jobs = plans.map(({ options }) => options.texts);
  const marks = new Map<string, number>();
  const images: Image[] = [];
  const take = async ({ image, mark, failure }: Tile): Promise<void> => {
    const { texts, own, lines, look } = plans[images.length];
    if (mark) marks.set(mark, 1 + (marks.get(mark) ?? 0));
    if (failure)
      say(`warning: ${own.map((name) => `${name}=${texts[name]}: `).join('')}${failure}`);
    const picture = image ?? { width, height, rgb: new Uint8Array(3 * width * height) };
    images.push(labelled(picture, look.scheme.background, { lines, rows, mark }));
    await printIfRead(`${printable(commandLine(texts))}\n`);
  };
  await runJobs(pool, { task, jobs, unit: 'tiles', total: jobs.length, take });
  const tally = Array.from(marks, ([mark, count]) => `, ${count} marked "${mark}"`);
  const summary = counted(plans.length, 'tile') + tally.join('');
  return { image: contactSheet(images, columns, scheme.background), summary };
}

/** A preset that is itself a sheet gives its ranges and repeats. One that `isOld` is from before version 2. */
async function redrawn(
  options: Settled<typeof SHEET>,
): Promise<{ options: Settled<typeof SHEET>; isOld?: boolean }> {
  const [name, ...others] = options.texts.preset ?? [];
  const earlier =
    name === undefined || others.length > 0 ? undefined : await loadStamp(name, options.texts);
  if (earlier?.kind !== 'sheet') return { options };
  const texts = overlaid(SHEET, earlier.texts, withoutOptions(options.texts, ['preset']));
  return { options: settle(SHEET, texts), isOld: earlier.assumesTorus };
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
async function planAll(tiles: readonly SheetTile[], assumesTorus?: boolean): Promise<Planned[]> {
  const notes: string[] = [];
  const host = nodeHost();
  const plans: Planned[] = [];
  for (const { texts, own } of tiles) {
    const layer = { texts: { px: [String(SHEET_TILE_SIDE)], ...texts }, assumesTorus };
    const { options, config } = await loadOptions(DRAWING, [layer], host, true);
    const { look } = shotOf(config, options);
    const first = plans[0]?.look ?? look;
    if (look.width !== first.width || look.height !== first.height)
      throw new InputError('px= is the size of every tile; give one');
    if (look.transparent)
      throw new InputError('bg=none is for single pictures; give the sheet a colour, or no bg=');
    const idle = idleNotes(options, idlePictureOptions(config, options));
    notes.push(...config.notes, ...idle);
    const labels = own.map((name) => labelOf(name, texts[name][0]));
    const lines = labelLines(labels, look.width).slice(0, 4);
    const { edges } = options.texts;
    const whole = assumesTorus && texts.pattern && edges ? { ...texts, edges } : texts;
    plans.push({ texts: whole, own, options, config, look, lines });
  }
  note(...new Set(notes));
  return plans;
}

/** A sheet is for sharing, so it shows no folder's name. */
function labelOf(name: string, value: string): string {
  const shown =
    name === 'preset' || (name === 'pattern' && statsOf(value)) ? basename(value) : value;
  return name === 'preset' || name === 'rule' ? shown : `${name}=${shown}`;
}

/** A little wider than tall. Where several options vary, each row holds whole runs of the last. */
function columnsFor(count: number, run: number): number {
  const wanted = Math.ceil(Math.sqrt(1.5 * count));
  if (run > 2 * wanted) return wanted;
  if (run > 1) return run * Math.max(1, Math.floor(wanted / run));
  return Math.ceil(count / Math.ceil(count / wanted));
}
