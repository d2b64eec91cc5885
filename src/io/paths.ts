/** Where a path leads, why it cannot be used, and whether a command's paths get in each other's way. */
import * as fs from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../engine/error.js';

/** Such as "no space left on device". */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function writeFailure(path: string, error: unknown): Error {
  return new Error(`cannot write ${path}: ${causeOf(error)}`);
}

/** Does the action, and blames the path if that fails. */
export function writing(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Nothing if the path leads nowhere, for whatever reason. */
export function statsOf(path: string): fs.Stats | undefined {
  return fs.existsSync(path) ? fs.statSync(path) : undefined;
}

/** The most symbolic links that Linux follows. */
const MAX_LINKS = 40;

/** The absolute path after every symbolic link, even one whose target is not there yet. */
export function realPathOf(path: string, links = 0): string {
  const parent = dirname(path);
  const folder = fs.existsSync(parent)
    ? fs.realpathSync.native(parent)
    : parent === path
      ? parent
      : realPathOf(parent, links);
  const here = join(folder, basename(path));
  if (descriptorAt(here) !== undefined || links === MAX_LINKS) return here;
  try {
    const next = fs.readlinkSync(here);
    return realPathOf(isAbsolute(next) ? next : folder + sep + next, links + 1);
  } catch {
    return here;
  }
}

function descriptorAt(destination: string): number | undefined {
  const number = /^\/(?:dev|proc\/\d+)\/fd\/(\d+)$/.exec(destination)?.[1];
  return number === undefined ? undefined : Number(number);
}

/** The open file that a name such as `-`, `/dev/stdout` or `/dev/fd/3` stands for. */
export function descriptorOf(path: string): number | undefined {
  return path === '-' ? 1 : descriptorAt(realPathOf(path));
}

/** Whether the path is an open file, a FIFO or a device: it is written to, and never replaced. */
export function isStream(path: string): boolean {
  const stats = statsOf(path);
  return (
    descriptorOf(path) !== undefined || Boolean(stats && !stats.isFile() && !stats.isDirectory())
  );
}

const READ = ['pattern', 'second', 'preset'] as const;
const WRITTEN = ['out', 'save', 'export'] as const;
/** An input that an output may replace, since it is a later state of the same thing. */
const UPDATES = ['pattern save', 'preset out'];

export type Paths = {
  readonly [Option in (typeof READ | typeof WRITTEN)[number]]?: string | readonly string[];
};

interface Named {
  readonly option: string;
  readonly path: string;
  readonly identity: string;
}

/** The same for every name of one file. */
function identityOf(path: string): string {
  if (descriptorOf(path) === 1) return 'stdout';
  const stats = fs.existsSync(path) ? fs.statSync(path, { bigint: true }) : undefined;
  return stats?.ino ? `${stats.dev}:${stats.ino}` : realPathOf(path);
}

/** Refuses options that would write over an input, or over each other. `operands` are inputs too. */
export function checkPaths(paths: Paths, operands: readonly string[] = []): void {
  const named = (option: string, given: Paths['out'] = []): Named[] =>
    [given].flat().map((path) => ({ option, path, identity: identityOf(path) }));
  const shown = ({ option, path }: Named): string => (option ? `${option}=${path}` : path);
  const read = READ.flatMap((option) => named(option, paths[option]));
  const piped = read.filter(({ path }) => path === '-');
  if (piped.length > 1)
    throw new InputError(`${piped.map(shown).join(' and ')} both read stdin; put one in a file`);
  const inputs = [...read, ...named('', operands)].filter(
    ({ path }) => path !== '-' && statsOf(path)?.isFile(),
  );
  const outputs = WRITTEN.flatMap((option) => named(option, paths[option])).filter(
    ({ path, identity }) => identity === 'stdout' || !statsOf(path)?.isCharacterDevice(),
  );
  for (const output of outputs) {
    const { option, path, identity } = output;
    const input = inputs.find(
      (each) => each.identity === identity && !UPDATES.includes(`${each.option} ${option}`),
    );
    if (input)
      throw new InputError(
        `${shown(output)} would replace the input ${shown(input)}; name another file`,
      );
    const rival = outputs.find(
      (each) =>
        each.identity === identity &&
        (each.option !== option ||
          extname(each.path).toLowerCase() !== extname(path).toLowerCase()),
    );
    if (rival)
      throw new InputError(
        `${rival.option}= and ${option}= both name ${identity === 'stdout' ? identity : path}; give each its own file`,
      );
    const isFrame = /^\d{4,}\.(ppm|png|glb|stl|vox)$/.test(basename(path));
    const folder = isFrame && outputs.find((each) => each.identity === identityOf(dirname(path)));
    if (folder)
      throw new InputError(
        `${shown(output)} is the name of a frame in ${shown(folder)}; name another file`,
      );
  }
}
