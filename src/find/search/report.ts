/** The results of a search as CSV and as Markdown. */
import { stringify } from 'csv-stringify/sync';
import { CONWAY, formatRule } from '../../engine/rule.js';
import { STROBING, leadersAmong, type Leader } from './leaders.js';
import type { Trial } from './measure.js';
import { finalTrials, ranked, type SearchConfig, type Entry } from './rounds.js';
import { structureOf } from './score.js';

export interface Result {
  readonly config: SearchConfig;
  readonly first: readonly Entry[];
  /** Best first. */
  readonly finals: readonly Entry[];
  /** Each yardstick's first round and final. Only the report's first dimension has them. */
  readonly yardsticks: readonly (readonly [first: Entry, final: Entry])[];
}

const MEASURES = [
  'mean',
  'peak',
  'density',
  'turnover',
  'flicker',
  'clustering',
  'persistence',
  'renewal',
  'drift',
] as const;

export function firstRoundCsv(rounds: readonly Pick<Result, 'config' | 'first'>[]): string {
  const rows = rounds.flatMap(({ config, first }) =>
    ranked(first).map(({ name, score, measures }) => {
      const numbers = [score, ...MEASURES.map((each) => measures[each]), structureOf(measures)];
      return [name, ...numbers.map((value) => value.toFixed(6)), measures.fate, config.trial.d];
    }),
  );
  return stringify([['rule', 'score', ...MEASURES, 'structure', 'fate', 'd'], ...rows]);
}

export function leadersOf({ finals }: Result, count: number): Leader[] {
  return leadersAmong(finals).slice(0, count);
}

/** The options of the first of a finalist's runs. */
export function showing({ config }: Result, { name }: Entry): Record<string, string | number> {
  const { d, n, dens, seed } = finalTrials(config.trial)[0];
  return { d, n, rule: name, init: 'noise', dens, seed };
}

const HEADINGS = ['score', 'mean', 'peak', 'turnover', 'flicker', 'structure'];

function figures({ score, measures }: Entry): string[] {
  const { mean, peak, turnover, flicker } = measures;
  return [score, mean, peak, turnover, flicker, structureOf(measures)].map((value) =>
    value.toFixed(3),
  );
}

export function table(headings: readonly string[], rows: readonly unknown[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function twinsOf({ twins }: Leader): string {
  const named = twins.slice(0, 3).map(({ name }) => `\`${name}\``);
  return named.join(', ') + (twins.length > 3 ? ` and ${twins.length - 3} more` : '');
}

function leaderboard(result: Result, count: number): string {
  const { config, first, finals } = result;
  const rows = leadersOf(result, count).map((leader, i) => {
    const command = Object.entries(showing(result, leader)).map((pair) => pair.join('='));
    return [
      String(i + 1),
      `\`${leader.name}\``,
      ...figures(leader),
      `\`brane ${command.join(' ')}\``,
      twinsOf(leader),
    ];
  });
  const settings = ({ n, steps }: Trial): string => `n=${n} for ${steps} generations`;
  const trials = finalTrials(config.trial);
  const living = first.filter(({ measures }) => measures.fate === 'lives').length;
  return [
    rows.length > 0
      ? table(['#', 'rule', ...HEADINGS, 'watch it', 'near-twins'], rows)
      : 'No rule lived steadily from every seed.',
    `Of ${first.length} rules, ${living} lived through the first round (${settings(config.trial)}, dens=${config.trial.dens}, seed=${config.trial.seed}). ` +
      `The best ${finals.length} ran again at ${settings(trials[0])}, from ${trials.length} other seeds. The score is that of the worst seed; the other figures are means. A rule that looks like a better one is listed as its near-twin.`,
  ].join('\n\n');
}

function standing(result: Result): string {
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
  return table(['rule', 'first round', 'final', ...HEADINGS, 'in the final it'], rows);
}

export function markdownReport(
  results: readonly Result[],
  pictures: { leaders?: string; space?: string },
): string {
  const [main, ...others] = results;
  const { d } = main.config.trial;
  const picture = (alt: string, path?: string): string[] => (path ? [`![${alt}](${path})`] : []);
  const parts = [
    '# Rules worth watching',
    `## ${d}D`,
    leaderboard(main, 20),
    ...(pictures.leaders
      ? [
          'The first leaders at the end of their runs, with `light=soft color=age`: new cells are pale, and old ones blue.',
        ]
      : []),
    ...picture(`The leading ${d}D rules at the end of their final runs`, pictures.leaders),
    ...(main.yardsticks.length > 0
      ? ["### Where S4/B4 and Conway's rule stand", standing(main)]
      : []),
    ...(pictures.space
      ? [
          '### The rule space',
          'Each square is a rule, coloured by its first-round score. Within a block, survival spans more counts towards the right and birth spans more downwards.',
        ]
      : []),
    ...picture(`The first-round score of every ${d}D rule`, pictures.space),
    ...others.flatMap((result) => [`## ${result.config.trial.d}D`, leaderboard(result, 8)]),
    '## Method',
    '`brane search` writes this file. `docs/search.md` in the brane repository defines the measures and the score.',
  ];
  return `${parts.join('\n\n')}\n`;
}
