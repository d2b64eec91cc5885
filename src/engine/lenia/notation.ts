/**
 * A Lenia rule on one line: `R13,T10/b1,11/12,m0.0334,s0.003/m0.077,s0.0118`. Each kernel follows a
 * slash, and its letters are the keys of Lenia's JSON.
 */
import { excerpt, InputError } from '../error.js';
import { range } from '../shape.js';
import {
  CORES,
  GROWTHS,
  heightsOf,
  type LeniaKernel,
  type LeniaRule,
  MAX_KERNELS,
  reachOf,
  totalOf,
} from './rule.js';

const EXAMPLE = 'R13,T10/m0.15,s0.015';
const NUMBER = '-?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?';
const FRACTION = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?$`);
export const CORE_NAMES = Object.keys(CORES) as LeniaKernel['core'][];
export const GROWTH_NAMES = Object.keys(GROWTHS) as LeniaKernel['growth'][];
const MAX_REACH = 1000;
/** The most cells in the cube whose side is the reach. No memory would hold a step of much more. */
const MAX_CUBE = 2 ** 28;

/** Gives nothing for text that is not meant as a Lenia rule. */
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

/** It leaves out each field that has its default, and reads back exactly. */
export function writeLenia({ R, T, kernels }: LeniaRule): string {
  const parts = kernels.map(({ rings, m, s, radius, weight, core, growth }) =>
    Object.entries({
      b: rings.map(writeFraction).join(','),
      m,
      s,
      r: radius,
      h: weight,
      kn: CORE_NAMES.indexOf(core) + 1,
      gn: GROWTH_NAMES.indexOf(growth) + 1,
    })
      .filter(([key, value]) => key === 'm' || key === 's' || String(value) !== '1')
      .map(([key, value]) => key + value)
      .join(','),
  );
  return [`R${R},T${T}`, ...parts].join('/');
}

/** As a fraction such as 11/12, if a small one is exactly the value. */
export function writeFraction(value: number): string {
  const below = range(25).find((n) => Math.round(value * n) / n === value) ?? 1;
  return below === 1 ? String(value) : `${Math.round(value * below)}/${below}`;
}
