import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { neighbourhoodOf } from '../src/engine/neighbourhood.js';
import { normalise } from '../src/engine/rule.js';
import { forEachCell, volume } from '../src/engine/shape.js';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const MAIN = join(ROOT, 'dist/cli/brane.cjs');
export const fixture = (...parts) => join(ROOT, 'test/fixtures', ...parts);
export const KNOWN = JSON.parse(readFileSync(fixture('known-answers.json'), 'utf8'));

/** Whether a program is missing. `setup.ts` says so, and in CI refuses to go on. */
export const lacks = (program) => Boolean(spawnSync(program, ['--version']).error);

// Loading extra certificates triples the time that Node takes to start.
export const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const words = (args) => (Array.isArray(args) ? args : args.split(' ').filter(Boolean));

/** An empty folder in which to run the built command. */
export function workshop() {
  const dir = mkdtempSync(join(process.env.BRANE_TEST_SCRATCH, 'w-'));
  const path = (...parts) => join(dir, ...parts);
  const attempt = (args, { env = {}, input = '' } = {}) =>
    spawnSync(process.execPath, [MAIN, ...words(args)], {
      cwd: dir,
      env: { ...ENV, ...env },
      input,
      encoding: 'utf8',
      maxBuffer: 1e9,
      timeout: 100_000,
      killSignal: 'SIGKILL',
    });
  const brane = (args, options = {}) => {
    const result = attempt(args, options);
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  return {
    dir,
    path,
    attempt,
    brane,
    read: (name) => readFileSync(path(name), 'utf8'),
    bytes: (name) => readFileSync(path(name)),
    write: (name, data) => writeFileSync(path(name), data),
    rows: (args, options = {}) => parseCsv(brane(args, options).stdout),
    /** Expects one line on stderr, nothing on stdout, and the exit code. */
    refuses(args, message, status = 2, options = {}) {
      const result = attempt(args, options);
      expect(result.stderr).toMatch(message);
      expect(result.stderr).toMatch(/^brane: .*\n$/);
      expect([result.status, result.stdout]).toEqual([status, '']);
    },
    /** As `refuses`, without the cost of a process: the built command runs in this one. */
    async rejects(args, message) {
      const { runCommand } = await import(join(ROOT, 'dist/cli/arguments.js'));
      const before = process.cwd();
      process.chdir(dir);
      const running = runCommand(words(args)).finally(() => process.chdir(before));
      await expect(running).rejects.toMatchObject({
        name: 'InputError',
        message: expect.stringMatching(message),
      });
      await expect(running).rejects.not.toThrow(/\n/);
    },
    start(args, env = {}) {
      const child = spawn(process.execPath, [MAIN, ...words(args)], {
        cwd: dir,
        env: { ...ENV, ...env },
      });
      let stderr = '';
      child.stderr.on('data', (data) => (stderr += data));
      return {
        child,
        ended: new Promise((resolve) =>
          // A shell reports a death by signal as 128 plus its number.
          child.on('close', (status, signal) =>
            resolve({ status: status ?? 128 + constants.signals[signal], stderr }),
          ),
        ),
      };
    },
  };
}

export function parseCsv(text) {
  const fields = (line) =>
    [...`${line},`.matchAll(/"([^"]*)",|([^,]*),/g)].map((match) => match[1] ?? match[2]);
  const [header, ...rows] = text.trimEnd().split('\n').map(fields);
  const value = (field) => (/^-?[\d.]+$/.test(field) ? Number(field) : field);
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, value(row[i])])));
}

export const column = (rows, name) => rows.map((row) => row[name]);

/** A PPM or PNG file as width, height and three bytes a pixel. */
export function readImage(path) {
  const bytes = readFileSync(path);
  if (path.endsWith('.png')) {
    const { width, height, data } = PNG.sync.read(bytes);
    return { width, height, rgb: Buffer.from(data.filter((_, i) => i % 4 < 3)) };
  }
  const [header, width, height] = /^P6\n(\d+) (\d+)\n255\n/.exec(bytes.toString('latin1', 0, 30));
  return { width: Number(width), height: Number(height), rgb: bytes.subarray(header.length) };
}

/** The mean difference of two pictures, in levels of a channel. */
export function difference(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += Math.abs(a[i] - b[i]);
  return total / a.length;
}

/** From the golden image of that name. `GOLDEN=update npm test` writes those anew: look before you commit. */
export function goldenDifference(name, { width, height, rgb }) {
  const path = fixture('golden', `${name}.png`);
  const options = { colorType: 2, inputColorType: 2, inputHasAlpha: false };
  if (process.env.GOLDEN === 'update')
    writeFileSync(path, PNG.sync.write({ width, height, data: rgb }, options));
  return difference(rgb, readImage(path).rgb);
}

export const until = (test) => expect.poll(test, { timeout: 30_000, interval: 25 });

/** Runs a property with a fixed seed, so that a failure can be had again. */
export const check = (property, numRuns) => fc.assert(property, { numRuns, seed: 20261225 });

/** A small seeded generator of numbers in [0, 1). */
export function random(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Worlds of the given ranks, with awkward sides and rules whose counts noise will reach. */
export function worlds({
  ranks,
  maxCells,
  sides = [3, 4, 5, 8, 10, 16, 31, 32, 33, 64, 65, 130],
  decay = true,
}) {
  return fc.constantFrom(...ranks).chain((d) =>
    fc.constantFrom('moore', 'moore', 'vonNeumann').chain((neighbourhood) => {
      const most = neighbourhoodOf({ neighbourhood }, d).size;
      const share = fc.integer({ min: 0, max: 1000 }).map((value) => value / 1000);
      const interval = fc.tuple(share, share).map(([start, length]) => {
        const low = Math.round(start * start * most);
        return [low, Math.min(most, low + Math.round(length ** 2 * most))];
      });
      const counts = fc.array(interval, { maxLength: 3 }).map(normalise);
      const shape = fc
        .array(fc.constantFrom(...sides), { minLength: d, maxLength: d })
        .map((drawn) => {
          const fitted = [...drawn];
          for (let axis = d - 1; volume(fitted) > maxCells && axis >= 0; axis--)
            fitted[(axis + drawn[0]) % d] = 3;
          return fitted;
        });
      const states = decay ? fc.constantFrom(2, 2, 2, 3, 4, 5, 6, 10, 30) : fc.constant(2);
      const rule = fc.record({
        survive: counts,
        birth: counts,
        states,
        neighbourhood: fc.constant(neighbourhood),
      });
      return fc.record({ shape, edges: fc.constantFrom('wrap', 'dead'), rule });
    }),
  );
}

/** Gives the steppers the same random cells. */
export function scatter({ seed, density: given = undefined }, ...steppers) {
  const { shape, rule } = steppers[0].world;
  const next = random(seed);
  next();
  const density = given ?? 0.05 + 0.6 * next();
  forEachCell(shape, (point) => {
    const state = next() < density ? 1 : next() < 0.2 ? Math.floor(next() * rule.states) : 0;
    for (const stepper of steppers) stepper.set(point, state);
  });
}

export function statesOf(stepper) {
  const states = [];
  forEachCell(stepper.world.shape, (point) => states.push(stepper.get(point)));
  return states.join();
}

/** Each live neighbour's offset, found by looking at every one of the 3^d - 1. */
export function liveNeighbours(stepper, point) {
  const { shape, edges, rule } = stepper.world;
  const found = [];
  forEachCell(
    shape.map(() => 3),
    (digits) => {
      const offset = digits.map((digit) => digit - 1);
      const moved = offset.filter(Boolean).length;
      if (moved === 0 || (moved > 1 && rule.neighbourhood === 'vonNeumann')) return;
      const there = point.map((x, axis) => x + offset[axis]);
      if (edges === 'dead' && there.some((x, axis) => x < 0 || x >= shape[axis])) return;
      if (stepper.get(there.map((x, axis) => (x + shape[axis]) % shape[axis])) === 1)
        found.push(offset);
    },
  );
  return found;
}

export const among = (counts, count) => counts.some(([low, high]) => low <= count && count <= high);
