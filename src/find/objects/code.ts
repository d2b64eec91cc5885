/** An object's code: the apgcode in 2D, and its extension above. `docs/codes.md` is the format. */
import { type CellList, cellListOf, cellsOf, populationOf } from '../../engine/cells/list.js';
import { transformed } from '../../engine/cells/symmetry.js';
import { InputError } from '../../engine/error.js';
import { bitLength } from '../../engine/fast/logic.js';
import { hashOf } from '../../engine/noise.js';
import { filled, MAX_RANK, type Point, range } from '../../engine/shape.js';
import { canonicalForm, formsOf, orientationsOf } from './canonical.js';
import { type Cycle, type CycleMemo, unsigned } from './cycle.js';

/** A character stands for a column of so many cells. */
const STRIP = 5;
/** `yz` stands for so many empty columns. */
const MAX_ZEROS = 39;
/** The axes that lie in a sheet. */
const SHEET = 2;
const CODE = /^(x[spq]\d+)_([\da-z_-]+)$/;

export function prefixOf({ kind, period, populations }: Cycle): string {
  return kind === 'still'
    ? `xs${populations[0]}`
    : `x${kind === 'oscillator' ? 'p' : 'q'}${period}`;
}

/** The shortest spelling of any phase and orientation, and of those the first in ASCII order. */
export function codeOf(cycle: Cycle): string {
  const body = cycle.phases
    .flatMap((phase) =>
      Array.from(orientationsOf(phase, cycle, SHEET).values(), (isometry) =>
        spell(transformed(phase, isometry)),
      ),
    )
    .reduce((best, each) =>
      (each.length - best.length || (each < best ? -1 : 1)) < 0 ? each : best,
    );
  return `${prefixOf(cycle)}_${body}`;
}

/** With decay, there is a part for each bit of the states. */
function spell(list: CellList): string {
  const d = list.size.length;
  const cells = cellsOf(list);
  const bits = bitLength(cells.reduce((most, cell) => Math.max(most, cell[d]), 1));
  const parts = range(bits).map((bit) => cells.filter((cell) => (cell[d] >> bit) & 1));
  return parts.map((part) => spellBlock(part, d, d)).join('_');
}

/** Spells cells that agree on every axis from `rank` up. */
function spellBlock(cells: readonly Point[], rank: number, d: number): string {
  if (cells.length === 0) return '0';
  if (rank <= SHEET) return spellSheet(cells, d);
  // The last axis shows two layers even if one is empty, so that a code states its rank.
  const layers: Point[][] = rank === d ? [[], []] : [];
  for (const cell of cells) (layers[cell[rank - 1]] ??= []).push(cell);
  return Array.from(layers, (layer = []) => spellBlock(layer, rank - 1, d)).join(
    '-'.repeat(rank - SHEET),
  );
}

/** The extended Wechsler format. */
function spellSheet(cells: readonly Point[], d: number): string {
  const strips: Map<number, number>[] = [];
  for (const cell of cells) {
    const y = d < SHEET ? 0 : cell[1];
    const columns = (strips[Math.floor(y / STRIP)] ??= new Map());
    columns.set(cell[0], (columns.get(cell[0]) ?? 0) | (1 << (y % STRIP)));
  }
  return Array.from(strips, (columns) => (columns ? spellStrip(columns) : '')).join('z');
}

function spellStrip(columns: ReadonlyMap<number, number>): string {
  let text = '';
  let next = 0;
  for (const [x, column] of [...columns].sort(([a], [b]) => a - b)) {
    const zeros = (x - next) % MAX_ZEROS;
    text += 'yz'.repeat((x - next - zeros) / MAX_ZEROS);
    text += (['', '0', 'w', 'x'][zeros] ?? `y${(zeros - 4).toString(36)}`) + column.toString(32);
    next = x + 1;
  }
  return text;
}

/** As on Catagolue, a rule may follow a code: after `/`, or after `_` if it starts as `b3s23` does. */
export function splitCode(text: string): { code: string; rule?: string } {
  const [, code, slashed] = /^(x[^/]*)\/(.+)$/.exec(text) ?? [];
  const [, bare, rule] = /^(x.*_.*)_((?:g\d+|r\d+)?b\d[^_]*s[^_]*)$/i.exec(text) ?? [];
  return slashed ? { code, rule: slashed } : { code: bare ?? text, rule };
}

export function isCode(text: string): boolean {
  return CODE.test(splitCode(text).code);
}

/** The cells that a code spells, in the rank that it shows, and what it says that they do. */
export function readCode(code: string): { list: CellList; prefix: string } {
  const [, prefix, body] = CODE.exec(code) as RegExpExecArray;
  const d =
    (body.match(/-+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0) + SHEET;
  const parts = body.split('_');
  if (d > MAX_RANK || parts.length > 8 || /(^|_)(-|_|$)|-(_|$)/.test(body))
    throw new InputError('the code is malformed; copy it again, whole');
  const states = new Map<string, number[]>();
  parts.forEach((part, bit) => {
    const at = filled(d, 0);
    for (const [token] of part.matchAll(/-+|y.?|./g)) {
      if (token[0] === '-') at.fill(0, 0, token.length + 1)[token.length + 1]++;
      else if (token === 'z') {
        at[0] = 0;
        at[1] += STRIP;
      } else if (token[0] === 'y') at[0] += 4 + parseInt(token.slice(1), 36);
      else if (token > 'v') at[0] += token === 'w' ? 2 : 3;
      else {
        for (const row of range(STRIP).filter((i) => (parseInt(token, 32) >> i) & 1)) {
          const point = at.with(1, at[1] + row);
          const cell = states.get(point.join()) ?? [...point, 0];
          cell[d] |= 1 << bit;
          states.set(point.join(), cell);
        }
        at[0]++;
      }
      if (Number.isNaN(at[0])) throw new InputError('the code is cut short; copy it again, whole');
    }
  });
  if (states.size === 0) throw new InputError('the code holds no cells; copy it again, whole');
  const list = cellListOf(d, (visit) => states.forEach((cell) => visit(cell, cell[d])));
  return { list, prefix };
}

/** What a census says of an object. */
export interface Description {
  readonly code: string;
  readonly kind: Cycle['kind'] | 'linear';
  readonly period: number;
  readonly displacement: readonly number[];
  /** The population of the smallest phase, or what linear growth gains in a period. */
  readonly cells: number;
  /** The canonical form. Linear growth has none, and its soup stands for it. */
  readonly grid?: CellList;
}

const byCycle = new WeakMap<Cycle, Description>();
/** For each rule's memo, by the hash of any form. An object turns up in hundreds of orientations. */
const byForm = new WeakMap<CycleMemo, Map<number, Description>>();
const MAX_FORMS = 1e6;

export function describe(object: Cycle, memo: CycleMemo): Description {
  let forms = byForm.get(memo);
  if (!forms || forms.size > MAX_FORMS) byForm.set(memo, (forms = new Map()));
  let description = byCycle.get(object) ?? forms.get(hashOf(formsOf(object, 1)[0].cells));
  if (!description) {
    const { kind, period } = object;
    const grid = canonicalForm(object);
    const displacement = unsigned(object.displacement);
    const cells = populationOf(grid);
    description = { code: codeOf(object), kind, period, displacement, cells, grid };
    for (const form of formsOf(object)) forms.set(hashOf(form.cells), description);
  }
  byCycle.set(object, description);
  return description;
}
