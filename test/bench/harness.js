/** Timing and reporting for the benchmark. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BRANE = [process.execPath, join(ROOT, 'dist/cli/main.js')];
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

/** Takes the measurements in turn, several times over, and gives each one's quickest. */
export async function inTurn(rounds, ...measurements) {
  const best = measurements.map(() => undefined);
  for (let round = 0; round < rounds; round++) {
    for (const [i, measurement] of measurements.entries()) {
      const result = await measurement?.();
      if (result && !(best[i]?.seconds <= result.seconds)) best[i] = result;
    }
  }
  return best;
}

/** The seconds that one call takes, once it is warm. */
export async function perCall(action, seconds = 0.3) {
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

export function table(title, ...headings) {
  console.log(`\n### ${title}\n`);
  row(...headings);
  row(...headings.map(() => '---'));
}

export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
