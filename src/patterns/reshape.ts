/** `span=`, `thick=` and `init=noise`: a pattern scaled, given thickness in the axes that it lacks, and filled with noise. */
import { blame, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { checkLenia } from '../engine/lenia/notation.js';
import { formatRule, type Rule } from '../engine/rule.js';
import { draws, MAX_DRAWS } from '../engine/noise.js';
import type { Start } from '../engine/seed.js';
import { dot, forEachCell, range, type Shape, stridesOf, volume } from '../engine/shape.js';
import { withRuns, checkBox, type Pattern, scanArray } from './pattern.js';
import { zoomed } from './resample.js';

const MAX_SOURCE_CELLS = 2 ** 28;

/**
 * The pattern as it starts a run under the rule, and the rule to run. That differs only for a
 * creature under its own, whose R grows with it.
 */
export function fitted(
  file: Pattern,
  rule: Rule,
  options: { span?: number; thick?: Shape; rule?: string },
  d: number,
): { pattern: Pattern; rule: Rule } {
  const { span } = options;
  if (rule.family !== 'lenia' || !span || options.rule !== undefined || !file.rule || !file.cells)
    return { pattern: reshaped(file, rule, options, d), rule };
  const grown = { ...rule, R: +((rule.R * span) / spanOf(file)).toFixed(2) };
  blame(`span=${span} scales R to ${grown.R}`, () => checkLenia(grown, d));
  const own = { ...file.rule, text: formatRule(grown) };
  return { pattern: { ...reshaped(file, rule, options, d), rule: own }, rule: grown };
}

const spanOf = ({ span, size }: Pattern): number => span ?? Math.max(...size);

/** Levels of grey are values under a continuous rule. Under one of two states, any value or level above 0 is alive. */
export function underRule(pattern: Pattern, rule: Rule): Pattern {
  const { isContinuous, decay } = traitsOf(rule);
  const isGrey = pattern.isLevels && decay === 0;
  if (!isGrey && (isContinuous || !pattern.isContinuous)) return pattern;
  return {
    ...pattern,
    isContinuous,
    isLevels: false,
    highestState: { state: 1, line: 0 },
    forEachRun: (visit) =>
      pattern.forEachRun((start, length, level) =>
        visit(start, length, isContinuous ? Math.fround(level / 255) : 1),
      ),
  };
}

/** The page settles its options for every frame, so each file keeps its last scaling. */
const scalings = new WeakMap<Pattern, { key: string; sized: Pattern }>();

function reshaped(
  file: Pattern,
  rule: Rule,
  { span, thick }: { span?: number; thick?: Shape },
  d: number,
): Pattern {
  const { isContinuous, decay } = traitsOf(rule);
  const key = [span, isContinuous, decay].join();
  let last = scalings.get(file);
  if (last?.key !== key) {
    const ruled = underRule(file, rule);
    last = { key, sized: span ? blame(file.source, () => scaled(ruled, span)) : ruled };
    scalings.set(file, last);
  }
  return thick ? thickened(last.sized, thick, d) : last.sized;
}

/** With `span` cells along its longest side. A cell takes the lowest state that, with those below it, covers half of it. */
function scaled(pattern: Pattern, span: number): Pattern {
  const { size, cells } = pattern;
  const longest = spanOf(pattern);
  if (longest === span || cells === 0) return pattern;
  if (pattern.atSpan) return pattern.atSpan(span);
  if (pattern.isContinuous) return zoomed(pattern, span / longest);
  const shape = size.map((side) => Math.max(1, Math.round((side * span) / longest)));
  checkBox(shape);
  if (cells > MAX_SOURCE_CELLS)
    throw new InputError(
      `span= scales up to ${MAX_SOURCE_CELLS} cells, and it has ${cells}; use a part of it`,
    );
  const states = new Uint8Array(volume(shape));
  const cover = new Float32Array(states.length);
  const strides = stridesOf(shape);
  const present = new Set([1]);
  if (pattern.highestState.state > 1) pattern.forEachRun((_, __, state) => present.add(state));
  for (const wanted of [...present].sort((a, b) => a - b)) {
    pattern.forEachRun((start, length, state) => {
      const spread = (axis: number, at: number, share: number): void => {
        if (axis < 0) return void ((cover[at] += share) > 0.499 && (states[at] ||= state));
        const from = (start[axis] * shape[axis]) / size[axis];
        const to = ((start[axis] + (axis === 0 ? length : 1)) * shape[axis]) / size[axis];
        for (let x = Math.floor(from); x < to; x++)
          spread(
            axis - 1,
            at + x * strides[axis],
            share * (Math.min(to, x + 1) - Math.max(from, x)),
          );
      };
      if (state === wanted) spread(shape.length - 1, 0, 1);
    });
  }
  if (!states.some(Boolean))
    throw new InputError(
      `span=${span} leaves no cell half covered; raise it, or thicken the lines`,
    );
  return withRuns(pattern, { scan: scanArray(states, shape) });
}

/** In `d` dimensions. The last of the `sides` serves for any further axes. */
function thickened(pattern: Pattern, sides: Shape, d: number): Pattern {
  const { rank, size, cells, highestState } = pattern;
  if (sides.length > d - rank)
    throw new InputError(
      `thick=${sides.join(',')} is for the axes that a ${rank}D pattern lacks, and d=${d} has ${Math.max(0, d - rank)}; raise d`,
    );
  const added = range(d - rank).map((i) => sides[Math.min(i, sides.length - 1)]);
  const point = range(d);
  return withRuns(pattern, {
    rank: d,
    measures: {
      corner: point.map(() => 0),
      size: [...size, ...added],
      cells: cells * volume(added),
      highestState,
    },
    scan: (visit) =>
      pattern.forEachRun((start, length, state) => {
        start.forEach((x, axis) => (point[axis] = x));
        forEachCell(added, (layer) => {
          layer.forEach((x, i) => (point[rank + i] = x));
          visit(point, length, state, 0);
        });
      }),
  });
}

/** Its cells become the place where noise is seeded. It keeps its box, so that it lies where the whole would. */
export function withNoise(pattern: Pattern, { seed, dens }: Pick<Start, 'seed' | 'dens'>): Pattern {
  const { size, cells } = pattern;
  const strides = stridesOf(size);
  return withRuns(pattern, {
    measures: { corner: size.map(() => 0), size, cells, highestState: { state: 1, line: 0 } },
    scan: (visit) =>
      pattern.forEachRun((start, length) => {
        const point = [...start];
        for (let done = 0; done < length; done += MAX_DRAWS) {
          const count = Math.min(MAX_DRAWS, length - done);
          const values = draws(seed, (dot(start, strides) + done) % 2 ** 52, 1, count);
          for (let i = 0; i < count; i++) {
            point[0] = start[0] + done + i;
            if (values[i] < dens) visit(point, 1, 1, 0);
          }
        }
      }),
  });
}
