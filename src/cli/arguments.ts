/** Reads the command line, and runs the command that it names. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { type CommanderError, Command as Parser } from 'commander';
import { excerpt, InputError } from '../engine/error.js';
import { nearest, repeatNotes, settle, type Texts, unknownOption } from '../options/option.js';
import { PRESETS } from '../options/presets.js';
import { type Command, COMMANDS, DEFAULT_COMMAND } from './commands/index.js';
import { note, print } from './console.js';
import { completionFor, helpOn } from './help.js';

const HOMES = [['', DEFAULT_COMMAND] as const, ...Object.entries(COMMANDS)];
const NAMES = new Set(HOMES.flatMap(([, { options }]) => Object.keys(options)));

/** `words` are those that follow `brane`. */
export async function runCommand(words: readonly string[]): Promise<void> {
  const { texts, bare, help, version } = readWords(words);
  const [name = '', topic] = bare;
  const isNamed = Object.hasOwn(COMMANDS, name);
  if (version) return print(`${createRequire(import.meta.url)('../../package.json').version}\n`);
  if (help || name === 'help') return print(helpOn(isNamed ? name : topic));
  if (name === 'completion') return print(completionFor(topic));
  const command = isNamed ? COMMANDS[name] : DEFAULT_COMMAND;
  const operands = bare.slice(isNamed ? 1 : 0);
  const unknown = operands.flatMap((word) => /^--([^=]*)/.exec(word)?.[1] ?? []);
  for (const each of [...unknown, ...Object.keys(texts)]) {
    if (Object.hasOwn(command.options, each)) continue;
    const home = HOMES.find(([, { options }]) => Object.hasOwn(options, each));
    throw unknownOption(each, command.options, home && `brane ${home[0]}`.trim());
  }
  if (operands.length > 0 && !command.operands) throw await strayWord(operands[0], command);
  const options = settle(command.options, texts);
  note(...repeatNotes(command.options, texts));
  await command.run(options, operands);
}

/** One parser takes every command's options, so that they may stand before the command's name. */
export function readWords(words: readonly string[]): {
  texts: Texts;
  bare: string[];
  help?: boolean;
  version?: boolean;
} {
  const parser = new Parser()
    .helpOption(false)
    .option('-h, --help')
    .option('-V, --version')
    .allowUnknownOption()
    .allowExcessArguments()
    .configureOutput({ writeErr: () => undefined })
    .exitOverride(({ message }: CommanderError) => {
      const name = /--(\w+)/.exec(message)?.[1];
      throw new InputError(`--${name} needs a value; write ${name}=VALUE`);
    });
  // Each value is kept, as some options repeat. Most shells leave the tilde in `out=~/a.gif` alone.
  for (const name of NAMES)
    parser.option(`--${name} <value>`, '', (text, earlier: string[] = []) => [
      ...earlier,
      text.startsWith('~/') ? homedir() + text.slice(1) : text,
    ]);
  // A package manager may leave a `--` in. Commander reads `key=value` and `-key` once they have two dashes.
  const dashed = words
    .filter((word) => word !== '--')
    .map((word, i, all) =>
      NAMES.has(/^--?(\w+)$/.exec(all[i - 1] ?? '')?.[1] ?? '')
        ? word
        : word.replace(/^-?(?=\w[\w-]*=)|^-(?![hV]$)(?=[a-zA-Z])/, '--'),
    );
  const { help, version, ...texts } = parser.parse(dashed, { from: 'user' }).opts();
  return { texts, bare: parser.args, help, version };
}

/** Says what a bare word may have been meant for. That takes the built-in names, which `--help` should not wait for. */
async function strayWord(word: string, command: Command): Promise<InputError> {
  const takes = (option: string): boolean => Object.hasOwn(command.options, option);
  if (takes(word))
    return new InputError(`"${word}" needs a value; write ${word}=VALUE, with no spaces`);
  const { builtIns } = await import('../io/built-in.js');
  const { namedRule } = await import('../engine/named-rules.js');
  const shown = excerpt(word);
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
  return new InputError(
    `"${shown}" is not ${isMain ? 'a command or ' : ''}a key=value option; ${guess ? `did you mean ${guess}?` : 'see --help'}`,
  );
}
