/** The command line to a command and its options. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { CommanderError, Option, Command as Parser } from 'commander';
import { excerpt, InputError } from '../engine/error.js';
import {
  nearest,
  type Options,
  otherNameOf,
  settle,
  type Settled,
  unknownOption,
} from '../options/option.js';
import { PRESETS } from '../options/presets.js';
import { type Command, COMMANDS, DEFAULT_COMMAND } from './commands/index.js';
import { completionFor } from './completion.js';
import { helpOn, overview } from './help.js';

const require = createRequire(import.meta.url);

const HOMES = [['', DEFAULT_COMMAND] as const, ...Object.entries(COMMANDS)];
const NAMES = new Set(HOMES.flatMap(([, { options }]) => Object.keys(options)));

export interface Invocation {
  readonly command: Command;
  readonly given: Settled<Options>;
  readonly operands: string[];
}

/** Gives nothing if a request for help, completion or the version has been answered, through `writeOut`. */
export function parseArguments(
  words: readonly string[],
  writeOut: (text: string) => void = () => undefined,
): Invocation | undefined {
  let invocation: Invocation | undefined;
  const program = new Parser('brane')
    .version((require('../../package.json') as { version: string }).version)
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ writeOut, writeErr: () => undefined });
  const lenient = (parser: Parser, help: () => string): Parser =>
    parser.configureHelp({ formatHelp: help }).allowUnknownOption().allowExcessArguments();
  for (const [name, command] of HOMES) {
    const parser = name ? program.command(name) : program;
    lenient(parser, name ? () => helpOn(name) : overview).action(() => {
      invocation = invocationOf(command, program.opts(), parser.args);
    });
  }
  lenient(program.command('help [topic]'), overview).action((topic?: string) =>
    writeOut(topic ? helpOn(topic) : overview()),
  );
  lenient(program.command('completion [shell]'), overview).action((shell?: string) =>
    writeOut(completionFor(shell)),
  );
  // The program takes every command's options, so that they may stand before the command's name.
  for (const name of NAMES) program.addOption(optionFor(name));
  try {
    program.parse(withDashes(words), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const name = /'--(\S+) <value>' argument missing/.exec(error.message)?.[1];
    if (name) throw new InputError(`--${name} needs a value; write ${name}=VALUE`);
    if (error.exitCode !== 0)
      throw new InputError(`${error.message.replace('error: ', '')}; see --help`);
  }
  return invocation;
}

/** Turns `key=value` and `-key` into the long options that commander reads. */
function withDashes(words: readonly string[]): string[] {
  // Only merge takes file names. For the rest `--` means nothing, and npm may leave one in.
  const end =
    words.includes('--') && words.indexOf('--') > words.indexOf('merge') && words.includes('merge')
      ? words.indexOf('--')
      : words.length;
  const isOption = (word: string): boolean => NAMES.has(/^-*(\w+)=/.exec(word)?.[1] ?? '');
  const tail = words.slice(end);
  const head = [...words.slice(0, end).filter((word) => word !== '--'), ...tail.filter(isOption)];
  const dashed = head.map((word, i) => {
    const isValue = /^--?\w+$/.test(head[i - 1] ?? '') && NAMES.has(head[i - 1].replace(/^-+/, ''));
    return isValue ? word : word.replace(/^-?(?=\w[\w-]*=)|^-(?![hV]$)(?=[a-zA-Z])/, '--');
  });
  // Commander takes a --help that comes before a command's name to be the program's own.
  if (/^(--help|-h)$/.test(dashed[0])) dashed.push(dashed.shift() as string);
  return [...dashed, ...tail.filter((word) => !isOption(word))];
}

/** Each value is kept, as some options repeat. Most shells leave the tilde in `out=~/a.gif` alone. */
function optionFor(name: string): Option {
  return new Option(`--${name} <value>`).argParser((text, texts: string[] = []) => [
    ...texts,
    text.startsWith('~/') ? homedir() + text.slice(1) : text,
  ]);
}

function invocationOf(
  command: Command,
  texts: Record<string, string[]>,
  operands: string[],
): Invocation {
  const unknown = operands
    .filter((word) => word.startsWith('--'))
    .map((word) => word.slice(2).split('=')[0]);
  const foreign = [...unknown, ...Object.keys(texts)].find(
    (name) => !Object.hasOwn(command.options, name),
  );
  if (foreign !== undefined)
    throw misplaced(foreign, command) ?? unknownOption(foreign, command.options);
  if (operands.length > 0 && !command.operands) {
    const run = (): Promise<void> => refuseStray(operands[0], command);
    return { command: { ...command, run }, operands: [], given: settle(command.options, {}) };
  }
  return { command, operands, given: settle(command.options, texts) };
}

function misplaced(name: string, command: Command): InputError | undefined {
  const home = HOMES.find(([, other]) => Object.hasOwn(other.options, name));
  if (!home) return undefined;
  const guess =
    otherNameOf(name, command.options) ??
    (name.length > 2 && nearest(name, Object.keys(command.options)));
  const mend = guess ? `did you mean ${guess}=?` : 'see --help for the options here';
  return new InputError(
    `unknown option "${name}" here, as it belongs to "${`brane ${home[0]}`.trim()}"; ${mend}`,
  );
}

/** Says what a bare word may have been meant for. That takes the built-in names, which `--help` should not wait for. */
async function refuseStray(word: string, command: Command): Promise<never> {
  const shown = excerpt(word);
  if (Object.hasOwn(command.options, word))
    throw new InputError(`"${word}" needs a value; write ${word}=VALUE, with no spaces`);
  const { builtIns } = await import('../io/built-in.js');
  const { namedRule } = await import('../engine/named-rules.js');
  const takes = (option: string): boolean => Object.hasOwn(command.options, option);
  const isPicture = /\.(gif|mp4|webp|png|glb|html)$/i.test(word);
  const meanings = Object.entries({
    pattern: !isPicture && /\.[a-z]\w*(#|$)/i.test(word),
    preset: isPicture ? existsSync(word) : PRESETS.has(word),
    out: isPicture && !existsSync(word),
    rule: namedRule(word) !== undefined || /^[BSR]?\d[\w,.-]*\/[\w,./-]*$/i.test(word),
  }).flatMap(([option, isLikely]) => (isLikely && takes(option) ? `${option}=${shown}` : []));
  const isMain = command === DEFAULT_COMMAND;
  const names = {
    '"brane %"': isMain ? [...Object.keys(COMMANDS), 'help', 'completion'] : [],
    'preset=%': takes('preset') ? [...PRESETS.keys()] : [],
    'pattern=%': takes('pattern') ? builtIns().names() : [],
  };
  const near = nearest(word, Object.values(names).flat()) ?? '';
  const form = Object.entries(names).find(([, all]) => all.includes(near))?.[0];
  const guess = meanings.join(' or ') || form?.replace('%', near);
  throw new InputError(
    `"${shown}" is not ${isMain ? 'a command or ' : ''}a key=value option; ${guess ? `did you mean ${guess}?` : 'see --help'}`,
  );
}
