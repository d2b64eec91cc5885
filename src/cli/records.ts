/** The files that `brane run` can write. */
import * as fs from 'node:fs';
import { formatBytes, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { formatRule } from '../engine/rule.js';
import { dot, forEachPoint, formatShape, stridesOf, volume } from '../engine/shape.js';
import type { Target } from '../io/files.js';
import { encodePng } from '../io/output/encode.js';
import { isPrivate, stampFor, stampPng } from '../io/stamps.js';
import { arrayOf, type Slice } from '../library/views.js';
import type { Stamp } from '../options/stamp.js';
import { MAX_ARRAY_BYTES, npyHeader } from '../patterns/formats.js';
import type { Resolved } from '../pipeline/resolve.js';
import { schemeFor } from '../pipeline/shot.js';
import type { Simulation } from '../pipeline/world/simulation.js';
import { Plot } from '../renderer/plot.js';
import { slicePosition } from '../slicer/view.js';
import { csvTo, type Recorder } from './console.js';

interface Recorded extends Resolved {
  readonly stamp: Stamp;
  readonly header: readonly string[];
  /** The generations from the first row to the last. */
  readonly span: number;
  readonly simulation: Simulation;
}

/** By the ending of the file's name. */
export const RECORDERS: Record<string, typeof table> = { csv: table, png: plot, npy: slices };

function table(target: Target, { header }: Recorded): Recorder {
  const draft = target.draft();
  const { add, finish } = csvTo(header, draft.append);
  return {
    add,
    async finish() {
      await finish();
      await draft.commit();
      return target.name;
    },
  };
}

function plot(target: Target, { options, config, stamp, header, span }: Recorded): Recorder {
  const { px = [1200, 675], pattern = '' } = options;
  const { world, view, placed, start } = config;
  const d = world.shape.length;
  const source = !placed
    ? `init=${start.init}, seed=${options.texts.seed?.at(-1) ?? start.seed}`
    : !isPrivate(pattern) && pattern;
  const grid =
    world.edges === 'open' ? 'open space' : `n=${formatShape(world.shape)}, edges=${world.edges}`;
  const slice = view.axes.length < d && `slice at ${slicePosition(view)}`;
  const titles = [
    `${formatRule(world.rule)} in ${d}D`,
    [source, grid, slice].filter(Boolean).join(', '),
  ];
  const drawing = new Plot(header, span);
  return {
    add: (row) => drawing.add(row),
    async finish() {
      const png = encodePng(drawing.draw(px, schemeFor(options, 3), titles));
      await target.write(
        stampPng(png, await stampFor(stamp, new Map([[pattern, placed?.pattern]]))),
      );
      return `${target.name} (a plot)`;
    },
  };
}

/** With the first axis fastest, each slice follows the last. In open space each has its own box until the end. */
function slices(target: Target, { config: { world, view }, simulation }: Recorded): Recorder {
  const isOpen = world.edges === 'open';
  const unit = traitsOf(world.rule).isContinuous ? 4 : 1;
  const headerFor = (shape: readonly number[]): Uint8Array => npyHeader(shape, world.rule, true);
  const spool = target.draft();
  const boxes: Omit<Slice, 'states'>[] = [];
  let length = 0;
  let low = view.axes.map(() => Infinity);
  let high = view.axes.map(() => -Infinity);
  const sides = (): number[] => low.map((x, i) => Math.max(0, high[i] - x));
  if (!isOpen) spool.append(headerFor([]));

  function* inOneBox(): Generator<Uint8Array> {
    const file = fs.openSync(spool.path, 'r');
    const strides = stridesOf(sides()).map((stride) => stride * unit);
    yield headerFor([...sides(), length]);
    for (const { shape, corner } of boxes) {
      const whole = new Uint8Array(volume(sides()) * unit);
      const from = corner.map((x, i) => x - low[i]);
      const to = from.map((x, i) => x + (i === 0 ? Math.sign(shape[0]) : shape[i]));
      forEachPoint(from, to, (row) =>
        fs.readSync(file, whole, dot(row, strides), shape[0] * unit, null),
      );
      yield whole;
    }
    fs.closeSync(file);
  }

  return {
    add() {
      const { shape, corner, states } = arrayOf(simulation, view);
      spool.append(new Uint8Array(states.buffer));
      length++;
      if (isOpen) boxes.push({ shape, corner });
      if (states.length > 0) {
        low = low.map((x, i) => Math.min(x, corner[i]));
        high = high.map((x, i) => Math.max(x, corner[i] + shape[i]));
      }
      if (!isOpen || volume(sides()) * length * unit <= MAX_ARRAY_BYTES) return;
      throw new InputError(
        `out=${target.path}: by generation ${simulation.generation} the box around the cells makes an array past ${formatBytes(MAX_ARRAY_BYTES)}; use every= or fewer steps=`,
      );
    },
    async finish() {
      if (isOpen) await target.writePieces(inOneBox()).finally(spool.discard);
      else {
        fs.writeFileSync(spool.path, headerFor([...sides(), length]), { flag: 'r+' });
        await spool.commit();
      }
      const corner = isOpen && volume(sides()) > 0 ? `, with its corner at ${low}` : '';
      return `${target.name} (an array of ${[...sides(), length].join('x')}${corner})`;
    },
  };
}
