/** What `--help` and `brane help TOPIC` print. */
import { createRequire } from 'node:module';
import { Help } from 'commander';
import { range } from '../engine/shape.js';
import { nearest, type Options } from '../options/option.js';
import { KEYED } from '../options/run.js';
import { type Command, COMMANDS, DEFAULT_COMMAND } from './commands/index.js';

const WIDTH = 80;

const ESSENTIALS = {
  'preset=': 'a scene, or an options file',
  'out=': '.gif .mp4 .png .html .glb ...',
  'rule=': 'such as S4/B4, or a name',
  'pattern=': 'a file, a name or RLE',
  'd=': "the world's dimension",
  'k=': "the slice's dimension",
  'n=': "the grid's side",
  'steps=': 'generations to run',
  'seed=': 'which random start',
  'light=': 'flat, or soft for shadows',
  'view=': 'slice, or whole: all cells',
  'px=': 'such as 800 or 1080x1920',
};

const RULES = `rule= takes any of these. S is the counts of live neighbours at which a cell
survives, and B those at which one is born. "brane list" has the named rules.

  S4/B4   S2-4,7/B3           counts and ranges, in any dimension
  B3/S23   23/3               Golly's digits; add d=2 for a plane
  4555   3D4,5/5              Bays' four digits, and Golly's 3D rules
  S/B2/C3   345/2/4           C states: a cell that dies decays through them
  4/4/5/M                     survive/birth/states/neighbourhood
  B2/S013V   B2/S34H          only the neighbours across faces; hexagons
  R5,C0,M1,S34..58,B34..45,NM
                              Larger than Life: range 5, the cell itself counted
  R3,C2,S0,7-12,B8,20-27,N2   the same with lists, as HROT writes it
  B2-a/S12   MAP...           in 2D, by where the neighbours lie
  W30                         Wolfram's rules, in 1D
  R13,T10/m0.15,s0.015        Lenia, with values from 0 to 1: radius R, T steps
                              to a unit of time, growth at mean m and width s
  R13,T10/b1,0.5,m0.2,s0.02/m0.1,s0.01
                              a slash before each kernel; b has its rings
  life   amoeba   life-4d     a name
  B3/S23:T20,30               on a torus of that size; :P has dead edges
`;

const FINDERS = `you have                  you want                        use
nothing                   rules that are good to watch    brane search
nothing                   scenes that are good to film    brane sheet explore=12
a rule                    the ships and objects it makes  brane hunt
a kind, such as a gun     a rule that has one             brane discover
two objects               all that their crashes leave    brane collide
`;

const KEYS = `These options can change during a film: ${KEYED.join(', ')} and steps.
A key is a value that one of them passes through.

  yaw=0..90         from the first frame to the last, eased
  pitch=10..60..10  through several values, evenly spaced
  zoom=4@0..1@3     at those seconds; held before the first and after the last
  steps=0@0..40@4..40@6..0@9
                    run 40 generations, hold for two seconds, and run backwards
`;

const COMPLETION = `A shell can complete the commands and the names of their options. Add to

  ~/.bashrc                   eval "$(brane completion bash)"
  ~/.zshrc, after compinit    eval "$(brane completion zsh)"
  ~/.config/fish/config.fish  brane completion fish | source
`;

/** The topics that are a heading among the options of a picture. */
const HEADINGS: Readonly<Record<string, string>> = {
  world: 'The world and its start',
  slice: 'The slice',
  time: 'Time',
  picture: 'The picture',
  output: 'Output',
};

export const TOPICS = [...Object.keys(HEADINGS), 'keys', 'rule', 'find', 'all'];

const manual = (): string =>
  `The manual starts at ${createRequire(import.meta.url).resolve('../../README.md')}\n`;

/** Fits a terminal of 80 by 24. */
export function overview(): string {
  const commands = Object.entries(COMMANDS).map(([name, { brief }]) => [name, brief ?? '']);
  return [
    `${DEFAULT_COMMAND.summary}\n\n`,
    ...DEFAULT_COMMAND.examples.slice(0, 3).map((line) => `  ${line}\n`),
    `\nCommands, as in "brane list":\n${inTwoColumns(commands)}`,
    `\nOptions:\n${inTwoColumns(Object.entries(ESSENTIALS))}`,
    `\n"brane help TOPIC" has more: ${TOPICS.slice(0, -2).join(', ')},\n`,
    'find (which command finds what), completion, all, or any command or option.\n',
  ].join('');
}

function inTwoColumns(items: readonly (readonly string[])[]): string {
  const cells = items.map(([name, text]) => `${name.padEnd(8)} ${text}`);
  const rows = range(Math.ceil(cells.length / 2));
  return rows
    .map((i) => `  ${cells[2 * i].padEnd(39)}${cells[2 * i + 1] ?? ''}`.trimEnd() + '\n')
    .join('');
}

export function helpOn(topic: string): string {
  const word = topic.toLowerCase().replace(/^-+|=$/g, '');
  const among = (options: Options, isWanted: (name: string) => boolean): Options =>
    Object.fromEntries(Object.entries(options).filter(([name]) => isWanted(name)));
  const { options } = DEFAULT_COMMAND;
  if (word === 'all') return commandHelp('', DEFAULT_COMMAND);
  if (word === 'completion') return COMPLETION;
  if (word === 'rule' || word === 'rules') return RULES;
  if (word === 'find') return FINDERS;
  if (word === 'keys')
    return new Help().boxWrap(KEYS.split('\n')[0], WIDTH) + KEYS.slice(KEYS.indexOf('\n'));
  if (Object.hasOwn(COMMANDS, word)) return commandHelp(word, COMMANDS[word]);
  if (Object.hasOwn(HEADINGS, word))
    return listOf(among(options, (name) => options[name].group === HEADINGS[word]));
  const commands = [DEFAULT_COMMAND, ...Object.values(COMMANDS)];
  const home = commands.find((each) => Object.hasOwn(each.options, word));
  const keys = options[word]?.readKeys
    ? 'It can change during a film: see "brane help keys".\n'
    : '';
  if (home) return listOf(among(home.options, (name) => name === word)) + keys;
  const guess = nearest(word, [...TOPICS, ...Object.keys(COMMANDS), ...Object.keys(options)]);
  return guess ? helpOn(guess) : `There is no help on that.\n${overview()}`;
}

function commandHelp(name: string, { summary, examples, operands = '', options }: Command): string {
  const usage = ['brane', name, operands, '[key=value ...]'].filter(Boolean).join(' ');
  return [
    `Usage: ${usage}\n${new Help().boxWrap(summary, WIDTH)}\n`,
    `Examples:\n${examples.map((line) => `  ${line}\n`).join('')}`,
    listOf(options),
    name && FINDERS.includes(`brane ${name}`) && FINDERS,
    `An option is key=value, --key value or --key=value. Defaults are in brackets.\n${manual()}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function listOf(options: Options): string {
  const help = new Help();
  help.helpWidth = Math.max(WIDTH, process.stdout.columns || 0);
  const entries = Object.entries(options);
  const widest = Math.max(...entries.map(([name]) => name.length + 1));
  const headings = new Set(entries.map(([, { group }]) => group));
  const sections = [...headings].map((heading) => {
    const lines = entries
      .filter(([, { group }]) => group === heading)
      .map(([name, each]) =>
        help.formatItem(`${name}=`, widest, `${each.help} [${each.shown}]`, help),
      );
    return `${heading ?? 'Options'}:\n${lines.join('\n')}\n`;
  });
  return sections.join('\n');
}
