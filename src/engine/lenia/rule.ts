/**
 * Lenia, Bert Chan's continuous Life. A cell holds a value from 0 to 1. Each kernel takes a weighted
 * mean of the cells around it and turns that into a growth from -1 to 1. A step adds the mean
 * growth, divided by T, and clips the sum.
 */
import { excerpt, InputError } from '../error.js';
import { range, sum } from '../shape.js';

export interface LeniaKernel {
  /** The heights of its concentric rings, from the middle out. */
  readonly rings: readonly number[];
  /** The weighted mean at which growth is greatest, and the width of that peak. */
  readonly m: number;
  readonly s: number;
  /** Its radius, as a share of R. */
  readonly radius: number;
  /** Its weight in the mean of the growths. */
  readonly weight: number;
  /** The shape of a ring and of the peak. Lenia's JSON numbers them from 1, in this order. */
  readonly core: 'polynomial' | 'exponential' | 'step' | 'staircase';
  readonly growth: 'polynomial' | 'exponential' | 'step';
}

export interface LeniaRule {
  readonly family: 'lenia';
  /** The radius of the neighbourhood, in cells. */
  readonly R: number;
  /** The steps in a unit of time. */
  readonly T: number;
  readonly kernels: readonly LeniaKernel[];
}

export const MAX_KERNELS = 8;

/** The height of a ring, from its inner edge at 0 to its outer edge at 1. */
export const CORES: Record<LeniaKernel['core'], (u: number) => number> = {
  polynomial: (u) => (4 * u * (1 - u)) ** 4,
  exponential: (u) => Math.exp(4 - 1 / (u * (1 - u))),
  step: (u) => (u >= 1 / 4 && u <= 3 / 4 ? 1 : 0),
  staircase: (u) => (u < 1 / 4 ? 1 / 2 : u <= 3 / 4 ? 1 : 0),
};

/** The height of the peak, from 0 to 1, at so many widths `s` from `m`. */
const GROWTHS: Record<LeniaKernel['growth'], (z: number) => number> = {
  polynomial: (z) => Math.max(0, 1 - (z * z) / 9) ** 4,
  exponential: (z) => Math.exp((-z * z) / 2),
  step: (z) => (Math.abs(z) <= 1 ? 1 : 0),
};

/** The mean growth, from -1 to 1. A kernel's *potential* is its weighted mean of the cells. */
export function growthOf({ kernels }: LeniaRule, potentials: readonly number[]): number {
  const growths = kernels.map(
    ({ m, s, growth, weight }, k) => weight * (2 * GROWTHS[growth]((potentials[k] - m) / s) - 1),
  );
  return sum(growths) / sum(kernels.map(({ weight }) => weight));
}

/** The greatest offset along an axis that any kernel weighs. */
export function reachOf({ R, kernels }: LeniaRule): number {
  return Math.ceil(R * Math.max(...kernels.map(({ radius }) => radius))) - 1;
}

/** A kernel's height at each squared distance within its radius. */
function heightsOf({ R }: LeniaRule, { rings, radius, core }: LeniaKernel): Float64Array {
  return new Float64Array(Math.ceil((R * radius) ** 2)).map((_, squared) => {
    const place = (rings.length * Math.sqrt(squared)) / (R * radius);
    return (rings[Math.floor(place)] ?? 0) * CORES[core](place % 1);
  });
}

/** The number of cells of a d-dimensional grid at each squared distance below `limit`. */
function shellSizes(d: number, limit: number): Float64Array {
  const sizes = new Float64Array(limit);
  if (d === 0) return sizes.fill(1, 0, 1);
  shellSizes(d - 1, limit).forEach((cells, squared) => {
    for (let x = 0; cells > 0 && squared + x * x < limit; x++)
      sizes[squared + x * x] += x === 0 ? cells : 2 * cells;
  });
  return sizes;
}

/** The sum of a kernel's heights over the cells of a d-dimensional grid. */
export function totalOf(heights: Float64Array, d: number): number {
  return shellSizes(d, heights.length).reduce((total, cells, i) => total + cells * heights[i], 0);
}

/** For each kernel, the weight of a cell at each squared distance. Over all cells they add up to 1. */
export function weightsOf(rule: LeniaRule, d: number): Float64Array[] {
  return rule.kernels.map((kernel) => {
    const heights = heightsOf(rule, kernel);
    const total = totalOf(heights, d);
    return heights.map((height) => height / total);
  });
}

const EXAMPLE = 'R13,T10/m0.15,s0.015';
const NUMBER = '-?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?';
const FRACTION = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?$`);
const CORE_NAMES = Object.keys(CORES) as LeniaKernel['core'][];
const GROWTH_NAMES = Object.keys(GROWTHS) as LeniaKernel['growth'][];
const MAX_REACH = 1000;
/** The most cells in the cube whose side is the reach. No memory would hold a step of much more. */
const MAX_CUBE = 2 ** 28;

/**
 * Reads a rule on one line: `R13,T10/b1,11/12,m0.0334,s0.003/m0.077,s0.0118`. Each kernel follows a
 * slash, and its letters are the keys of Lenia's JSON. It gives nothing for text that is not meant as one.
 */
export function readLenia(given: string): LeniaRule | undefined {
  // PowerShell passes an unquoted comma on as a space.
  const text = given.toLowerCase().replace(/[\s,]*\s[\s,]*/g, ',');
  // Wide rules also start with R, but have no T straight after it, and no m that is a fraction.
  if (!/^r=?\d([\d.e+/]*,?t=?[\d.-]|.*m=?0?\.\d)/.test(text)) return undefined;
  const [, head, tail] = /^(r[\d.,=e+/-]*(?:t[\d.,=e+/-]*)?)(.*)$/.exec(text) as string[];
  const { r: [R] = [], t: [T] = [10] } = fieldsOf(head, ['r', 't']);
  const kernels = tail.split(/\/(?=,?[a-z])/).map(readKernel);
  if (kernels.length > MAX_KERNELS)
    throw new InputError(`a Lenia rule has at most ${MAX_KERNELS} kernels, not ${kernels.length}`);
  demand(R > 0, 'R must be above 0');
  demand(T > 0, 'T must be above 0');
  demand(
    kernels.some(({ weight }) => weight > 0),
    'some h must be above 0',
  );
  return { family: 'lenia', R, T, kernels };
}

function readKernel(text: string): LeniaKernel {
  const fields = fieldsOf(text, ['b', 'm', 's', 'r', 'h', 'kn', 'gn']);
  const { b: rings = [1], m: [m] = [], s: [s] = [], r: [radius] = [1], h: [weight] = [1] } = fields;
  const core = CORE_NAMES[(fields.kn?.[0] ?? 1) - 1];
  const growth = GROWTH_NAMES[(fields.gn?.[0] ?? 1) - 1];
  demand(m !== undefined && s !== undefined, 'each kernel needs m and s');
  demand(s > 0 && radius > 0, 's and r must be above 0');
  demand(core !== undefined, `kn must be from 1 to ${CORE_NAMES.length}`);
  demand(growth !== undefined, `gn must be from 1 to ${GROWTH_NAMES.length}`);
  return { rings, m, s, radius, weight, core, growth };
}

/** The numbers that follow each key. Only `b` has several. */
function fieldsOf(text: string, keys: readonly string[]): Partial<Record<string, number[]>> {
  const fields: Record<string, number[]> = {};
  for (const [, key, list] of text.matchAll(/([a-z]+)=?((?:[^a-z]|(?<=[\d.])e(?=[\d+-]))*)/g)) {
    demand(keys.includes(key), `"${excerpt(key)}" is not one of ${keys.join(', ')}`);
    demand(!(key in fields), `${key} is given twice, so put a slash before each kernel`);
    fields[key] = list
      .replace(/[,/]+$/, '')
      .split(',')
      .map((part) => {
        const [, above, below = 1] = FRACTION.exec(part) ?? [];
        const value = Number(above) / Number(below);
        demand(value >= 0 && value < Infinity, `${key} needs a number that is not negative`);
        return value;
      });
    demand(key === 'b' || fields[key].length === 1, `${key} takes one number`);
  }
  return fields;
}

function demand(holds: boolean, fault: string): void {
  if (!holds) throw new InputError(`${fault}; write a Lenia rule as ${EXAMPLE}`);
}

/** Refuses a rule whose kernels are too wide or too narrow for a d-dimensional grid. */
export function checkLenia(rule: LeniaRule, d: number): void {
  const widest = Math.min(MAX_REACH, Math.floor(MAX_CUBE ** (1 / d) + 1e-9));
  if (reachOf(rule) >= widest)
    throw new InputError(`the radius is past the limit of ${widest} in ${d}D; lower R or d`);
  const empty = rule.kernels.findIndex((kernel) => totalOf(heightsOf(rule, kernel), d) === 0);
  if (empty >= 0)
    throw new InputError(`kernel ${empty + 1} gives no cell any weight; raise R, or its b or r`);
}

/** A kernel under the keys of Lenia's JSON. */
export function kernelFields(kernel: LeniaKernel): Record<string, string | number> {
  const { rings, m, s, radius: r, weight: h, core, growth } = kernel;
  const b = rings.map(writeFraction).join(',');
  return { b, m, s, r, h, kn: CORE_NAMES.indexOf(core) + 1, gn: GROWTH_NAMES.indexOf(growth) + 1 };
}

/** It leaves out each field that has its default, and reads back exactly. */
export function writeLenia({ R, T, kernels }: LeniaRule): string {
  const parts = kernels.map((kernel) =>
    Object.entries(kernelFields(kernel))
      .filter(([key, value]) => key === 'm' || key === 's' || String(value) !== '1')
      .map(([key, value]) => key + value)
      .join(),
  );
  return [`R${R},T${T}`, ...parts].join('/');
}

/** As a fraction such as 11/12, if a small one is exactly the value. */
function writeFraction(value: number): string {
  const below = range(25).find((n) => Math.round(value * n) / n === value) ?? 1;
  return below === 1 ? String(value) : `${Math.round(value * below)}/${below}`;
}
