/** Timing and figures for the benchmark. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const { bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
export const BRANE = [process.execPath, join(ROOT, bin.brane)];
export const scratch = mkdtempSync(join(tmpdir(), 'brane-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const has = (program) => !spawnSync(program, ['--version']).error;
const GNU_TIME = spawnSync('/usr/bin/time', ['-f', '%M', 'true']).status === 0;

/** Runs a program, and gives its output, its wall time and, with GNU time, its peak memory in MB. */
export function run(command, cwd = scratch) {
  const report = join(scratch, 'memory');
  const [program, ...args] = GNU_TIME
    ? ['/usr/bin/time', '-f', '%M', '-o', report, ...command]
    : command;
  // Extra certificates would add 100 ms to every start of Node, and brane uses no network.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, MAKEFLAGS: undefined };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  return {
    stdout,
    seconds,
    megabytes: GNU_TIME ? Number(readFileSync(report, 'utf8')) * 0.001024 : NaN,
  };
}

export const brane = (args) => run([...BRANE, ...args.split(' ')]);

/** Runs a command of the checkout that BRANE_RELEASE names, if it is set. The manual has no such rows. */
export const release =
  !process.argv.includes('--write') &&
  process.env.BRANE_RELEASE &&
  ((args) =>
    run([
      process.execPath,
      inRelease(JSON.parse(readFileSync(inRelease('package.json'), 'utf8')).bin.brane),
      ...args.split(' '),
    ]));

/** A path in that checkout. */
export const inRelease = (path) => resolve(process.env.BRANE_RELEASE, path);

/** Runs a measurement with nothing left of the last one's output. */
export const fresh = (measure) => () => {
  for (const name of ['frames', 'hunt'])
    rmSync(join(scratch, name), { recursive: true, force: true });
  return measure();
};

export const valuesOf = (args) =>
  Object.fromEntries(args.split(' ').map((word) => word.split('=')));

/** Takes the measurements in turn, an odd number of times over, and gives each one's median by time. */
export async function inTurn(rounds, ...measurements) {
  const results = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, measurement] of measurements.entries())
      if (measurement) results[i].push(await measurement());
  }
  return results.map((all) => all.sort((a, b) => a.seconds - b.seconds)[all.length >> 1]);
}

/** The seconds that an action takes. */
export async function timed(action) {
  const start = performance.now();
  await action();
  return { seconds: (performance.now() - start) / 1000 };
}

/** The seconds that one call takes, once it is warm. */
export async function perCall(action, seconds = 0.2) {
  let [start, calls] = [0, 0];
  for (const duration of [seconds / 2, seconds]) {
    [start, calls] = [performance.now(), 0];
    do await action();
    while (++calls && performance.now() - start < 1000 * duration);
  }
  return { seconds: (performance.now() - start) / 1000 / calls };
}

export const figure = (value, unit = '') =>
  Number.isFinite(value) ? `${Number(value.toPrecision(3))}${unit}` : '';

/** How many times as long the first took as the second. */
export const ratio = (slower, quicker) => figure(slower?.seconds / quicker?.seconds, 'x');
export const seconds = (result) => figure(result?.seconds, ' s');
export const megabytes = (result) => figure(result?.megabytes, ' MB');
