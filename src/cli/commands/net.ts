import { InputError } from '../../engine/error.js';
import { emptyGrid } from '../../engine/grid.js';
import { LifeNet, netAsJson } from '../../engine/net/life-net.js';
import { formatRule, lifeWorld } from '../../engine/rule.js';
import { formatShape, type Point } from '../../engine/shape.js';
import { loadBuiltIn } from '../../io/built-in.js';
import { Target } from '../../io/files.js';
import { endingOf, formatNamed, outFormatOf } from '../../io/formats.js';
import { encode } from '../../io/output/encode.js';
import { Outputs } from '../../io/output/open.js';
import { checkPaths } from '../../io/paths.js';
import { loadPattern } from '../../io/pattern-files.js';
import { machineMemory } from '../../io/threads/pool.js';
import type { NET } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import type { WORLD } from '../../options/run.js';
import type { Pattern } from '../../patterns/pattern.js';
import { sizeIn } from '../../patterns/place.js';
import { bySmoothing, type Encoded } from '../../pipeline/output.js';
import { schemeFor, SMOOTHING } from '../../pipeline/shot.js';
import { configOf, type RunConfig } from '../../pipeline/world/config.js';
import { resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { seedStart } from '../../pipeline/world/simulation.js';
import { drawNet, NetPlane, netScheme } from '../../renderer/net-picture.js';
import type { Scheme } from '../../renderer/raster/colour.js';
import { Surface } from '../../renderer/raster/surface.js';
import { csvTo, note, noteIdle, reporter, say } from '../console.js';
import { NetPlayer } from '../tui/net-player.js';
import { isInteractive, screensOf } from '../tui/terminal.js';

type Options = Settled<typeof NET>;

export async function main(options: Options): Promise<void> {
  checkPaths(options);
  if (options.export !== undefined)
    formatNamed('export', options.export, endingOf(options.export), '; end the name in .json');
  const formats = (options.out ?? []).map(outFormatOf);
  const configs = await configsOf(options);
  const { world, view } = configs[0];
  const net = new LifeNet(lifeWorld(world, 'a net'));
  configs.forEach((config, phase) => {
    const grid = emptyGrid(world.shape);
    seedStart(config, grid);
    grid.forEach((cell) => net.place(cell, phase ? 1 : 0));
  });
  const plane = new NetPlane(net, view, configs.length > 1);
  const cell = chosenCell(plane, options.cell);
  const exported = options.export === undefined ? undefined : new Target(options.export, 'export');
  const [width, height] = options.px;
  const outputs =
    options.out && (await Outputs.open(options.out, { ...options, width, height }, reporter));

  const { firing, firstLink } = net.network;
  say(
    `brane net: ${firing.length} neurons and ${firstLink[firing.length]} links for ${formatRule(world.rule)} at d=${world.shape.length}, n=${formatShape(world.shape)}, edges=${world.edges}`,
  );
  const isPlayed =
    !outputs && !exported && isInteractive([options.pattern, options.second].includes('-'));
  note(...configs.flatMap(({ notes }) => notes));
  noteIdle(options, [
    [['px', 'aa', 'bg', 'format'], !outputs, 'without out='],
    [
      ['palette', 'fps', 'cell', 'axes', 'slice'],
      !outputs && !isPlayed,
      'on the CSV; add out= for a picture',
    ],
    [['steps'], isPlayed, 'in the terminal, where it runs until you quit'],
    [['format'], !formats.includes('folder'), 'without a folder of frames'],
    [
      ['fps'],
      !isPlayed && formats.every((format) => ['folder', 'stream', 'png', 'ppm'].includes(format)),
      'without a loop, such as out=net.gif',
    ],
  ]);
  await exported?.writePieces(netAsJson(net));
  if (exported) say(`wrote ${exported.name}`);
  if (outputs) await record(plane, cell, outputs, options);
  else if (isPlayed) {
    const player = new NetPlayer(plane, cell, colours(options), options.fps);
    for await (const screen of screensOf(player)) player.draw(screen);
  } else if (options.export !== '-') {
    const table = csvTo(['tick', 'top', 'alive', 'dead']);
    for (const tick of ticksOf(net, options.steps)) await table.add([tick, ...net.census()]);
    await table.finish();
  }
}

const colours = (options: Options): Scheme =>
  netScheme(schemeFor(options, 2), Array.isArray(options.palette) ? options.palette : undefined);

/** The config of the first pattern and, if there is one, of the second on the same grid. */
async function configsOf(options: Options): Promise<RunConfig[]> {
  const pattern = options.pattern === undefined ? undefined : await loadPattern(options.pattern);
  const { d, rule, grid: stated } = resolveLifeRule(options, pattern, 'a net', 2);
  const grid = stated?.edges === 'open' ? undefined : stated;
  if (options.axes && options.axes.length !== Math.min(2, d))
    throw new InputError('axes= names the two axes that are drawn; give two, such as axes=xz');
  const wantsNoise = ['init', 'seed', 'dens'].some((name) => options.given.includes(name));
  const isLife6 = !pattern && !wantsNoise && d === 2;
  const first = isLife6 ? loadBuiltIn('glider') : pattern;
  const second =
    options.second === undefined ? undefined : await loadPattern(options.second, 'second');
  if (second && formatRule(resolveLifeRule({ d }, second, 'a net').rule) !== formatRule(rule))
    note(`both patterns run under ${formatRule(rule)}, and not the rule of ${second.source}`);
  const sides = [first, second].flatMap((each) => (each ? sizeIn(each, d) : []));
  const k = Math.min(2, d);
  const configFor = (each: Pattern | undefined, own: Partial<Settled<typeof WORLD>>): RunConfig =>
    configOf({ ...options, d, k, ...own }, each, machineMemory());
  const config = configFor(first, {
    rule: isLife6 ? (options.rule ?? formatRule(rule)) : options.rule,
    n: options.n ?? (grid ? undefined : [Math.max(...sides) > 6 ? Math.max(...sides) + 6 : 6]),
    edges: options.edges ?? (grid?.edges === 'wrap' ? 'wrap' : 'dead'),
    at: options.at ?? (isLife6 ? [0, 0] : undefined),
    init: options.init ?? (first ? undefined : 'noise'),
  });
  if (!second) return [config];
  const { shape, edges } = config.world;
  // The options that place or fill a pattern are for the first alone.
  const asItIs = { at: undefined, span: undefined, thick: undefined, init: undefined, given: [] };
  return [
    config,
    configFor(second, { ...asItIs, rule: formatRule(config.world.rule), n: [...shape], edges }),
  ];
}

function chosenCell(
  { columns, rows }: NetPlane,
  cell: Point = [(columns - 1) >> 1, (rows - 1) >> 1],
): Point {
  const [column, row = 0] = cell;
  if (cell.length <= 2 && column < columns && row < rows) return [column, row];
  throw new InputError(
    `cell=${cell.join(',')} is not in the picture; give a column up to ${columns - 1} and a row up to ${rows - 1}`,
  );
}

function* ticksOf(net: LifeNet, steps: number): Generator<number> {
  for (yield 0; net.ticks < 2 * steps; yield net.ticks) net.tick();
}

async function record(
  plane: NetPlane,
  cell: Point,
  outputs: Outputs,
  options: Options,
): Promise<void> {
  const length = 2 * options.steps + 1;
  const scheme = colours(options);
  const surfaces: Surface[] = [];
  for (const index of ticksOf(plane.net, options.steps)) {
    const encoded: Encoded = {};
    for (const [smoothing, group] of bySmoothing(
      outputs.encodings(index === length - 1),
      options.aa ? SMOOTHING : 1,
    )) {
      drawNet((surfaces[smoothing] ??= new Surface(...options.px, smoothing)), plane, cell, scheme);
      for (const encoding of group) encoded[encoding] ??= encode(surfaces[smoothing], encoding);
    }
    await outputs.write({ index, length, encoded, isStill: index === length - 1 });
  }
  await outputs.finish();
}
