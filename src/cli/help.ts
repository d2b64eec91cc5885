/** What brane says of its commands and options: to a person as help, and to a shell for completion. */
import { createRequire } from 'node:module';
import { Help } from 'commander';
import { InputError } from '../engine/error.js';
import { nearest, type Options } from '../options/option.js';
import { KEYED, OUTPUT, PICTURE, SCENE, TIME, VIEW, WORLD } from '../options/run.js';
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

const KEYS = `These options can change during a film:
${KEYED.join(', ')} and steps.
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

/** The options of a picture, by topic. */
const SECTIONS: Readonly<Record<string, [heading: string, Options]>> = {
  scene: ['The scene', SCENE],
  world: ['The world and its start', WORLD],
  slice: ['The slice', VIEW],
  time: ['Time', TIME],
  picture: ['The picture', PICTURE],
  output: ['Output', OUTPUT],
};

const TOPICS = [...Object.keys(SECTIONS), 'keys', 'rule', 'find', 'completion', 'all'];
const NAMES = Object.keys(COMMANDS);

/** Fits a terminal of 80 by 24. */
function overview(): string {
  const inTwoColumns = (items: string[][]): string =>
    items
      .map(([name, text]) => `${name.padEnd(8)} ${text}`)
      .map((cell, i) => (i % 2 === 0 ? `\n  ${cell.padEnd(39)}` : cell))
      .join('')
      .trimEnd();
  return `${DEFAULT_COMMAND.summary}

  ${DEFAULT_COMMAND.examples.slice(0, 3).join('\n  ')}

Commands, as in "brane list":${inTwoColumns(NAMES.map((name) => [name, `${COMMANDS[name].brief}`]))}

Options:${inTwoColumns(Object.entries(ESSENTIALS))}

"brane help TOPIC" has more: ${TOPICS.slice(1, -3).join(', ')},
find (which command finds what), completion, all, or any command or option.
`;
}

export function helpOn(topic?: string): string {
  if (!topic) return overview();
  const word = topic.toLowerCase().replace(/^-+|=$/g, '');
  const pages = { rule: RULES, keys: KEYS, find: FINDERS, completion: COMPLETION };
  if (Object.hasOwn(pages, word)) return pages[word as keyof typeof pages];
  if (word === 'all') return commandHelp('', DEFAULT_COMMAND);
  if (NAMES.includes(word)) return commandHelp(word, COMMANDS[word]);
  if (TOPICS.includes(word)) return listOf(SECTIONS[word][1]);
  const commands = [DEFAULT_COMMAND, ...Object.values(COMMANDS)];
  const option = commands.find(({ options }) => Object.hasOwn(options, word))?.options[word];
  const keys = option?.keyed ? 'It can change during a film: see "brane help keys".\n' : '';
  if (option) return listOf({ [word]: option }) + keys;
  const guess = nearest(word, [...TOPICS, ...NAMES, ...Object.keys(DEFAULT_COMMAND.options)]);
  return guess ? helpOn(guess) : `There is no help on that.\n${overview()}`;
}

function commandHelp(name: string, { summary, examples, operands = '', options }: Command): string {
  const usage = ['brane', name, operands, '[key=value ...]'].filter(Boolean).join(' ');
  const manual = createRequire(import.meta.url).resolve('../../README.md');
  return [
    `Usage: ${usage}\n${new Help().boxWrap(summary, WIDTH)}\n`,
    `Examples:\n  ${examples.join('\n  ')}\n`,
    // Only a command that takes the options of a picture has enough of them to need headings.
    listOf(options, 'preset' in options),
    name && FINDERS.includes(`brane ${name}`) && FINDERS,
    'An option is key=value, --key value or --key=value. Defaults are in brackets.',
    `The manual starts at ${manual}\n`,
  ]
    .filter(Boolean)
    .join('\n');
}

function listOf(options: Options, hasSections = true): string {
  const help = new Help();
  help.helpWidth = Math.max(WIDTH, process.stdout.columns || 0);
  const widest = Math.max(...Object.keys(options).map((name) => name.length + 1));
  const sections = new Map<string, string>();
  for (const [name, { help: meaning, shown }] of Object.entries(options)) {
    const [heading] = (hasSections && Object.values(SECTIONS).find(([, own]) => name in own)) || [
      'Options',
    ];
    const item = help.formatItem(`${name}=`, widest, `${meaning} [${shown}]`, help);
    sections.set(heading, `${sections.get(heading) ?? `${heading}:\n`}${item}\n`);
  }
  return [...sections.values()].join('\n');
}

/** A script with which a shell completes the commands and the names of their options. */
export function completionFor(shell?: string): string {
  const keysOf = ({ options }: Command): string[] => Object.keys(options).map((name) => `${name}=`);
  // The words that may follow each command, and those that may come before any.
  const after = [
    ['help', [...TOPICS, ...NAMES].join(' ')],
    ...NAMES.map((name) => [name, keysOf(COMMANDS[name]).join(' ')]),
  ];
  const first = ['help', ...NAMES, ...keysOf(DEFAULT_COMMAND)].join(' ');
  const cases = `${after.map(([name, words]) => `*" ${name} "*) all="${words}" ;;\n    `).join('')}*) all="${first}" ;;`;
  // After an equals sign nothing matches, and the shell then completes file names.
  if (shell === 'bash')
    return `_brane() {
  local each all
  COMPREPLY=()
  [ "\${COMP_WORDS[COMP_CWORD-1]}" = "=" ] && return
  case " \${COMP_WORDS[*]:1:COMP_CWORD-1} " in
    ${cases}
  esac
  for each in $(compgen -W "$all" -- "\${COMP_WORDS[COMP_CWORD]}"); do
    case $each in *=) COMPREPLY+=("$each") ;; *) COMPREPLY+=("$each ") ;; esac
  done
}
complete -o nospace -o default -F _brane brane
`;
  if (shell === 'zsh')
    return `_brane() {
  local all
  compset -P '*=' && { _files; return }
  case " \${words[2,CURRENT-1]} " in
    ${cases}
  esac
  compadd -- \${\${=all}:#*=}; compadd -S '' -- \${(M)\${=all}:#*=}
}
compdef _brane brane
`;
  if (shell === 'fish')
    return [
      `complete -c brane -n 'not __fish_seen_subcommand_from help ${NAMES.join(' ')}' -a '${first}'\n`,
      ...after.map(
        ([name, words]) =>
          `complete -c brane -n '__fish_seen_subcommand_from ${name}' -a '${words}'\n`,
      ),
    ].join('');
  throw new InputError(
    'name a shell: bash, zsh or fish; for bash, put eval "$(brane completion bash)" in ~/.bashrc',
  );
}
