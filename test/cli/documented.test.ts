import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readWords } from '../../dist/cli/arguments.js';
import { nodeHost } from '../../dist/io/host.js';
import { PRESETS } from '../../dist/options/presets.js';
import { DEFAULT_STEPS } from '../../dist/options/run.js';
import { DRAWING, loadOptions } from '../../dist/pipeline/resolve.js';
import { Simulation } from '../../dist/pipeline/world/simulation.js';
import { documentedCommands } from '../../dist/tasks/documented.js';
import { ROOT } from '../helpers.js';

const isMoving = (word) => /^out=.*\.(gif|mp4|webp)$/.test(word);
/** Other commands draw no world, and a reader's own file is not here. */
const needsMore = (word) => !word.includes('=') || /^(pattern|preset)=(-$|.*\.)/.test(word);

const loops = documentedCommands()
  .map(({ words }) => words)
  .filter((words) => words.some(isMoving) && !words.some(needsMore));

test.each(loops.map((words) => words.join(' ')))('cells come and go in %s', async (line) => {
  const { options, config } = await loadOptions(DRAWING, [readWords(line.split(' '))], nodeHost());
  // A creature takes long to step. Its own tests show that it swims.
  if (config.world.rule.family === 'lenia') return expect(options.steps).not.toBe(0);
  const { warmup, steps = DEFAULT_STEPS } = options;
  const { keys } = options;
  const last = warmup + Math.max(steps, ...(keys.steps ?? []).map(({ value }) => value));
  const simulation = new Simulation(config);
  const { axes, at } = config.view;
  const isWhole =
    ['shadow', 'both', 'context', 'whole'].includes(options.view) || options.zoom === 'follow';
  const box = {
    low: at.map((x, axis) => (isWhole || axes.includes(axis) ? -Infinity : x)),
    high: at.map((x, axis) => (isWhole || axes.includes(axis) ? Infinity : x + 1)),
  };
  const shown = () => {
    const cells = new Set();
    simulation.stepper.scan(box, 'alive', (point) => cells.add(String(point)));
    return cells;
  };
  while (simulation.age < warmup) simulation.stepHere();
  // Where time is held still, the view moves instead.
  if (options.sweep || last === warmup) {
    const moves =
      options.sweep || options.orbit || options.turn === 'on' || Object.keys(keys).length > 0;
    return expect([moves, simulation.stepper.population() > 0]).toEqual([true, true]);
  }
  let [before, born, died] = [shown(), false, false];
  while (simulation.age < last && !(born && died)) {
    simulation.stepHere();
    const [then, now] = [before, (before = shown())];
    born ||= [...now].some((cell) => !then.has(cell));
    died ||= [...then].some((cell) => !now.has(cell));
  }
  expect({ born, died }).toEqual({ born: true, died: true });
});

test('the gallery names each scene, and gives the options of its twelve', () => {
  const gallery = readFileSync(join(ROOT, 'docs/gallery.md'), 'utf8');
  const shown = readdirSync(join(ROOT, 'assets/gallery')).map((file) => file.replace('.webp', ''));
  expect(shown).toHaveLength(12);
  for (const [name, { options }] of PRESETS)
    expect(gallery).toContain(shown.includes(name) ? `# ${options}\n` : `\`${name}\``);
});

test('assets/ holds the pictures that the pages show, and is under 20 MB', () => {
  const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const text = ['README.md', 'rules.md', ...pages.map((name) => `docs/${name}`)]
    .map((page) => readFileSync(join(ROOT, page), 'utf8'))
    .join('');
  const named = new Set(text.match(/\bassets\/[\w/-]+\.(gif|png|webp)/g));
  const files = readdirSync(join(ROOT, 'assets'), { recursive: true }).map((name) =>
    `assets/${name}`.replaceAll('\\', '/'),
  );
  expect(files.filter((file) => /\.(gif|png|webp)$/.test(file) && !named.has(file))).toEqual([]);
  expect([...named].filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
  expect(files.reduce((total, file) => total + statSync(join(ROOT, file)).size, 0)).toBeLessThan(
    20e6,
  );
});

test('the manual has at most 24 pages, and every link in it leads somewhere', () => {
  const pages = readdirSync(join(ROOT, 'docs')).map((name) => join(ROOT, 'docs', name));
  expect(pages.length).toBeLessThanOrEqual(24);
  const prose = (page) => readFileSync(page, 'utf8').replace(/```[^]*?```/g, '');
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [join(ROOT, 'README.md'), ...pages].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
