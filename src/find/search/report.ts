/** The results of a search as CSV, as Markdown and as a picture. */
import { CONWAY, formatRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { drawCaption } from '../../renderer/raster/caption.js';
import { along, mix, type Rgb, SCHEMES } from '../../renderer/raster/colour.js';
import { fillRect } from '../../renderer/raster/draw.js';
import { drawText, textWidth } from '../../renderer/raster/font.js';
import type { Image } from '../../renderer/raster/image.js';
import { INK, inksOn } from '../../renderer/raster/inks.js';
import { Surface } from '../../renderer/raster/surface.js';
import { csvOf, markdownTable } from '../listing.js';
import type { SearchTrial } from './measure.js';
import {
  type Entry,
  finalTrials,
  type FirstRound,
  type Leader,
  leadersAmong,
  ranked,
  type SearchResult,
  STROBING,
  structureOf,
} from './rounds.js';

export function firstRoundCsv(rounds: readonly FirstRound[]): string {
  const rows = rounds.flatMap(({ config, first }) =>
    ranked(first).map(({ name, score, measures: { fate, ...measures } }) => {
      const numbers = Object.entries({ score, ...measures, structure: structureOf(measures) });
      const figures = Object.fromEntries(numbers.map(([column, x]) => [column, x.toFixed(6)]));
      return { rule: name, ...figures, fate, d: config.trial.d };
    }),
  );
  const measures = 'mean peak density turnover flicker clustering persistence renewal drift';
  return csvOf(`rule score ${measures} structure fate d`, rows);
}

function leadersOf({ finals }: SearchResult, count: number): Leader[] {
  return leadersAmong(finals).slice(0, count);
}

/** The options of the first of a finalist's runs. */
function showing({ config }: SearchResult, { name }: Entry): Record<string, string | number> {
  const { d, n, dens, seed } = finalTrials(config.trial)[0];
  return { d, n, rule: name, init: 'noise', dens, seed };
}

/** The options and the caption of each picture: the leaders, and last of all S4/B4 to compare them with. */
export function portraitsOf(result: SearchResult): [options: object, caption: string][] {
  const { steps } = finalTrials(result.config.trial)[0];
  const look = { steps, light: 'soft', color: 'age', px: '320x350' };
  const shown = [
    ...leadersOf(result, 7).map((leader, i) => [leader, `${i + 1}. ${leader.name}`] as const),
    ...result.yardsticks
      .slice(0, 1)
      .map(([, final]) => [final, `${final.name}, to compare`] as const),
  ];
  return shown.map(([entry, caption]) => [{ ...showing(result, entry), ...look }, caption]);
}

const HEADINGS = ['score', 'mean', 'peak', 'turnover', 'flicker', 'structure'];

function figures({ score, measures }: Entry): string[] {
  const { mean, peak, turnover, flicker } = measures;
  return [score, mean, peak, turnover, flicker, structureOf(measures)].map((value) =>
    value.toFixed(3),
  );
}

function twinsOf({ twins }: Leader): string {
  const named = twins.slice(0, 3).map(({ name }) => `\`${name}\``);
  return named.join(', ') + (twins.length > 3 ? ` and ${twins.length - 3} more` : '');
}

function leaderboard(result: SearchResult, count: number): string {
  const { config, first, finals } = result;
  const rows = leadersOf(result, count).map((leader, i) => {
    const command = Object.entries(showing(result, leader)).map((pair) => pair.join('='));
    const watch = `\`brane ${command.join(' ')}\``;
    return [i + 1, `\`${leader.name}\``, ...figures(leader), watch, twinsOf(leader)];
  });
  const settings = ({ n, steps }: SearchTrial): string => `n=${n} for ${steps} generations`;
  const trials = finalTrials(config.trial);
  const living = first.filter(({ measures }) => measures.fate === 'lives').length;
  return [
    rows.length > 0
      ? markdownTable(['#', 'rule', ...HEADINGS, 'watch it', 'near-twins'], rows)
      : 'No rule lived steadily from every seed.',
    `Of ${first.length} rules, ${living} lived through the first round (${settings(config.trial)}, dens=${config.trial.dens}, seed=${config.trial.seed}). ` +
      `The best ${finals.length} ran again at ${settings(trials[0])}, from ${trials.length} other seeds. The score is that of the worst seed; the other figures are means. A rule that looks like a better one is listed as its near-twin.`,
  ].join('\n\n');
}

function standing(result: SearchResult): string {
  const rows = result.yardsticks.map(([first, final]) => {
    const { fate, flicker } = final.measures;
    const verdict = fate !== 'lives' ? fate : flicker >= STROBING ? 'lives and strobes' : 'lives';
    const rank = (entries: readonly Entry[], { name, score }: Entry): string => {
      const others = entries.filter((other) => other.name !== name);
      return `${1 + others.filter((other) => other.score > score).length} of ${others.length + 1}`;
    };
    const isConway = first.name === formatRule(CONWAY);
    return [
      `\`${first.name}\`${isConway ? ' (Conway)' : ''}`,
      rank(result.first, first),
      rank(result.finals, final),
      ...figures(final),
      verdict,
    ];
  });
  return markdownTable(['rule', 'first round', 'final', ...HEADINGS, 'in the final it'], rows);
}

export function markdownReport(
  results: readonly SearchResult[],
  pictures: { leaders?: string; space?: string },
): string {
  const [main, ...others] = results;
  const { d } = main.config.trial;
  const parts = ['# Rules worth watching', `## ${d}D`, leaderboard(main, 20)];
  if (pictures.leaders)
    parts.push(
      'The first leaders at the end of their runs, with `light=soft color=age`: new cells are pale, and old ones blue.',
      `![The leading ${d}D rules at the end of their final runs](${pictures.leaders})`,
    );
  if (main.yardsticks.length > 0)
    parts.push("### Where S4/B4 and Conway's rule stand", standing(main));
  if (pictures.space)
    parts.push(
      '### The rule space',
      'Each square is a rule, coloured by its first-round score. Within a block, survival spans more counts towards the right and birth spans more downwards.',
      `![The first-round score of every ${d}D rule](${pictures.space})`,
    );
  parts.push(
    ...others.flatMap((result) => [`## ${result.config.trial.d}D`, leaderboard(result, 8)]),
    '## Method',
    '`brane search` writes this file. `docs/search.md` in the brane repository defines the measures and the score.',
  );
  return `${parts.join('\n\n')}\n`;
}

type Interval = readonly [low: number, high: number];

const SHADES = 64;
const LEFT = 64;
const TOP = 44;
const BOTTOM = 80;

/** A heat map of interval rules: survival across, birth down. Each has the colour of its first round, but the leaders are marked. */
export function drawRuleSpace(result: SearchResult): Image {
  const { config, first } = result;
  const best = first.reduce((most, { score }) => Math.max(most, score), Number.MIN_VALUE);
  const leaders = new Set(leadersOf(result, 20).map(({ name }) => name));
  const across = axisOf(first.map(({ rule }) => rule.survive[0]));
  const down = axisOf(first.map(({ rule }) => rule.birth[0]));
  const cell = Math.max(1, Math.min(24, Math.floor(1100 / Math.max(across.length, down.length))));
  const width = Math.max(760, LEFT + across.length * cell + 20);
  const height = TOP + down.length * cell + BOTTOM;
  const surface = new Surface(width, height);
  const { background, hidden } = SCHEMES.night;
  const inks = inksOn(background);
  const ramp: Rgb[] = [[28, 44, 104], ...SCHEMES.night.ramp.toReversed()];
  const explodes = inks.length;
  const mark = inks.length + 1;
  const firstShade = inks.length + 2;
  surface.setPalette([
    ...inks,
    mix(background, [200, 70, 60], 0.4),
    hidden[0],
    ...range(SHADES).map((i) => along(ramp, i / (SHADES - 1))),
  ]);

  const gap = cell > 4 ? 1 : 0;
  for (const { rule, name, score, measures } of first) {
    const x = LEFT + across.placeOf(rule.survive[0]) * cell;
    const y = TOP + down.placeOf(rule.birth[0]) * cell;
    const lives = firstShade + Math.round((score / best) * (SHADES - 1));
    const ink = leaders.has(name) ? mark : { dies: INK.floor, explodes, lives }[measures.fate];
    fillRect(surface, x, y, cell - gap, cell - gap, ink);
  }
  const pen = { scale: 1, ink: INK.faint };
  for (const [low, place] of across.starts)
    drawText(surface, `S${low}`, { ...pen, x: LEFT + place * cell, y: TOP - 12 });
  for (const [low, place] of down.starts)
    drawText(surface, `B${low}`, {
      ...pen,
      x: LEFT - 8 - textWidth(`B${low}`, 1),
      y: TOP + place * cell,
    });
  const legend = [
    { text: 'dies', swatch: INK.floor },
    { text: 'explodes', swatch: explodes },
    { text: 'low score', swatch: firstShade },
    { text: 'high', swatch: firstShade + SHADES - 1 },
    { text: 'leader', swatch: mark },
  ];
  const title = `${first.length} rules in ${config.trial.d}D`;
  const place = { x: LEFT, y: height - BOTTOM + 12, width: width - LEFT, height: BOTTOM };
  drawCaption(surface, [[{ text: title }], legend], place, 2);
  return surface.image();
}

/** Intervals in order of start and then end, with a gap before each new start. */
function axisOf(intervals: readonly Interval[]): {
  length: number;
  starts: Map<number, number>;
  placeOf: (interval: Interval) => number;
} {
  const places = new Map<string, number>();
  const starts = new Map<number, number>();
  let length = 0;
  for (const interval of intervals.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    if (places.has(interval.join())) continue;
    if (!starts.has(interval[0])) starts.set(interval[0], starts.size === 0 ? 0 : ++length);
    places.set(interval.join(), length++);
  }
  return { length, starts, placeOf: (interval) => places.get(interval.join()) ?? 0 };
}
