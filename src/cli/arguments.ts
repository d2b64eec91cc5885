/** The command line to a command and its options. */
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import type * as commander from 'commander';
import { InputError, excerpt } from '../engine/error.js';
import {
  nearest,
  readOptions,
  unknownOption,
  type Given,
  type Options,
} from '../options/option.js';
import { COMMANDS, DEFAULT_COMMAND, type Command } from './commands/index.js';

const require = createRequire(import.meta.url);
// Importing a CommonJS package has it parsed twice, which --help would feel.
const { Command: Parser, CommanderError } = require('commander') as typeof commander;

const FLAGS = ['-h', '--help', '-V', '--version'];

export interface Invocation {
  readonly command: Command;
  readonly given: Given<Options>;
  readonly operands: string[];
}

/** Gives nothing if `--help` or `--version` has been answered. */
export function parseArguments(words: readonly string[]): Invocation | undefined {
  const { pairs, bare, flags } = sortWords(words);
  if (bare[0] === 'help') flags.push(`--${bare.shift()}`);
  const name = Object.hasOwn(COMMANDS, bare[0] ?? '') ? bare.shift() : undefined;
  const command = name ? COMMANDS[name] : DEFAULT_COMMAND;
  if (flags.length === 0) {
    for (const [key, value] of pairs) {
      if (!Object.hasOwn(command.options, key))
        throw misplaced(key, command) ?? unknownOption(key, command.options);
      if (value === undefined) throw new InputError(`--${key} needs a value; write ${key}=VALUE`);
    }
    if (bare.length > 0 && !command.operands) throw stray(bare[0], command);
  }
  const parser = parserFor(name, command);
  try {
    parser.parse(
      flags.length > 0 ? flags : pairs.map(([key, value]) => `--${key}=${atHome(value)}`),
      {
        from: 'user',
      },
    );
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return undefined;
    throw error;
  }
  return {
    command,
    operands: bare,
    given: readOptions(command.options, Object.entries(parser.opts<Record<string, string[]>>())),
  };
}

/** Most shells leave the tilde in `out=~/a.gif` alone. */
function atHome(value = ''): string {
  return value.startsWith('~/') ? homedir() + value.slice(1) : value;
}

/** Takes `key=value`, `--key=value` and `--key value` alike. */
function sortWords(words: readonly string[]): {
  pairs: [string, string?][];
  bare: string[];
  flags: string[];
} {
  const sorted: ReturnType<typeof sortWords> = { pairs: [], bare: [], flags: [] };
  for (let i = 0; i < words.length; i++) {
    const pair = /^-{0,2}([\w-]+)=(.*)$/s.exec(words[i]);
    if (words[i] === '--') continue;
    if (FLAGS.includes(words[i])) sorted.flags.push(words[i]);
    else if (pair) sorted.pairs.push([pair[1], pair[2]]);
    else if (/^--?[a-z]/i.test(words[i]))
      sorted.pairs.push([words[i].replace(/^--?/, ''), words[++i]]);
    else sorted.bare.push(words[i]);
  }
  return sorted;
}

function misplaced(key: string, command: Command): InputError | undefined {
  const homes = [['', DEFAULT_COMMAND] as const, ...Object.entries(COMMANDS)];
  const home = homes.find(([, other]) => Object.hasOwn(other.options, key));
  if (!home) return undefined;
  const guess = nearest(key, Object.keys(command.options));
  const mend =
    guess && key.length > 2 ? `did you mean ${guess}=?` : 'see --help for the options here';
  return new InputError(
    `unknown option "${key}" here, as it belongs to "${`brane ${home[0]}`.trim()}"; ${mend}`,
  );
}

function stray(word: string, command: Command): InputError {
  if (Object.hasOwn(command.options, word))
    return new InputError(`"${word}" needs a value; write ${word}=VALUE, with no spaces`);
  if (command === COMMANDS.identify || /\.(rle3?|cells|life?|gz)$/i.test(word))
    return new InputError(`"${excerpt(word)}" is not an option; to open it, write pattern=${word}`);
  const guess = command === DEFAULT_COMMAND ? nearest(word, Object.keys(COMMANDS)) : undefined;
  return new InputError(
    `"${excerpt(word)}" is not a command or a key=value option; ${guess ? `did you mean "brane ${guess}"?` : 'see --help'}`,
  );
}

function parserFor(
  name: string | undefined,
  { summary, options, operands, examples }: Command,
): commander.Command {
  const { version } = require('../../package.json') as { version: string };
  const parser = new Parser(name ? `brane ${name}` : 'brane')
    .usage([name ? operands : '[command]', '[key=value ...]'].filter(Boolean).join(' '))
    .description(`${summary}\nAn option is key=value, --key value or --key=value.`)
    .configureHelp({
      optionTerm: ({ flags, required, long }) => (required ? `${long?.slice(2)}=` : flags),
    })
    .exitOverride();
  for (const [key, { help, shown }] of Object.entries(options)) {
    parser.option(
      `--${key} <value>`,
      `${help} [${shown}]`,
      (text: string, texts: string[] = []) => [...texts, text],
    );
  }
  const section = (title: string, lines: readonly string[]): string =>
    `\n${title}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
  const commands = Object.entries(COMMANDS).map(
    ([word, command]) => word.padEnd(10) + command.summary,
  );
  if (!name) parser.addHelpText('after', section('Commands, each with its own --help', commands));
  return parser.version(version).addHelpText('after', section('Examples', examples));
}
