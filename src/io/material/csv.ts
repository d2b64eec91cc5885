/**
 * A table as cells: a row for each cell under a header such as `x,y,z,state`, or with no header a grid
 * of numbers. Where spaces part the numbers, a list of cells needs no header.
 */
import papa from 'papaparse';
import { excerpt } from '../../engine/error.js';
import { AXIS_LETTERS, MAX_RANK, range } from '../../engine/shape.js';
import { type Reading, lineError, linesOf } from '../../patterns/reading.js';
import { TABLE_HEADER } from '../../patterns/kinds.js';
import { textOf } from '../../patterns/read.js';
import { axisField } from '../../patterns/write.js';
import { arrayReading } from './array.js';

/** A title may stand above the rows, but a line with a field that is a number is one of them. */
const HAS_NUMBER = /(?:^|[,;\t])[ "]*-?\d[\d.e+-]*[ "]*(?:[,;\t]|$)|^ *(?:-?\d[\d.e+-]* +){2}/i;
/** The names of a column that says whether a cell lives, and of one that says when. */
const LIFE = /^(?:is_?|cell_?)?(?:alive|live|living|active|occupied|filled|on|value|val|status)$/;
const TIME = /^(?:gen|generation|t|time|timestep|step|frame|tick|iter|iteration)$/;
const BOOLEAN = /^\s*(?:(true|yes|alive)|false|no|dead)\s*$/i;

type Field = string | number;
/** Rows of text, and the line of the first. */
type Table = { readonly text: string; readonly delimiter: string; readonly line: number };

export function readCsv(bytes: Buffer): Reading {
  const text = textOf(bytes);
  const top = [...linesOf(text.slice(0, 2 ** 16))];
  const header = top.find((line) => TABLE_HEADER.test(line.text.slice(0, 1000)));
  const first = header ?? top.find((line) => HAS_NUMBER.test(line.text)) ?? top[0];
  const delimiter =
    /[;\t]/.exec(first.text.replace(/"[^"]*"/g, ''))?.[0] ?? /,/.exec(first.text)?.[0] ?? ' ';
  const rest = text.slice(first.start);
  const table = delimiter === ' ' ? rest.replace(/^[ #]*(?="?x)|^ +| +$| (?= )/gim, '') : rest;
  const rows = { text: table, delimiter, line: first.number };
  const [heading] = table.split('\n', 1);
  const names = papa.parse<string[]>(heading, { delimiter }).data[0] ?? [];
  const below = { ...rows, text: table.slice(heading.length + 1), line: rows.line + 1 };
  if (header) return listOf(names, rows.line, below);
  // Voxel tools put a colour after x, y and z.
  const hasColour = names.length === 4 && /^#?[\da-f]{6,8}$/i.test(names[3]);
  const isList =
    delimiter === ' ' &&
    names.length <= AXIS_LETTERS.length &&
    (hasColour || table.split(/\s+/, 9999).some((field) => +field > 1 || +field < 0));
  const axes = range(hasColour ? 3 : names.length).map(axisField);
  return isList ? listOf(axes, rows.line, rows) : gridOf(rows);
}

const [NEWLINE, MINUS, ZERO] = [...'\n-0'].map((character) => character.charCodeAt(0));

/** Visits each row that is not blank, with its line. */
function forEachRow(
  { text, delimiter, line }: Table,
  visit: (fields: readonly Field[], line: number) => void,
): void {
  // Rows of whole numbers alone are most of any large table, and are read several times faster here.
  const parting = delimiter.charCodeAt(0);
  const numbers: number[] = [];
  let start = 0;
  for (let at = 0, column = 0; at < text.length; at++) {
    const isNegative = text.charCodeAt(at) === MINUS;
    const first = isNegative ? ++at : at;
    let value = 0;
    let code = text.charCodeAt(at);
    for (; code >= ZERO && code < ZERO + 10; code = text.charCodeAt(++at))
      value = 10 * value + code - ZERO;
    if (at === first || (code !== parting && code !== NEWLINE)) break;
    numbers[column++] = isNegative ? -value : value;
    if (code !== NEWLINE) continue;
    if (numbers.length > column) numbers.length = column;
    visit(numbers, line++);
    start = at + 1;
    column = 0;
  }
  papa.parse<string[]>(text.slice(start), {
    delimiter,
    newline: '\n',
    chunkSize: 2 ** 22,
    step({ data, errors }: papa.ParseStepResult<string[]>) {
      if (errors.length > 0)
        throw lineError(line, 'a quotation mark is not closed at the end of its field; remove it');
      const row = data.join(delimiter);
      if (row.trim() !== '' || data.length > 1) visit(data, line);
      line += row.includes('\n') ? row.split('\n').length : 1;
    },
  } as papa.ParseConfig<string[]>);
}

/** Columns may come in any order. Others among them are passed over, unless they may say which cells live. */
function listOf(heading: readonly string[], headerLine: number, table: Table): Reading {
  const names = heading.map((name) => name.replace(/[\s#"']/g, '').toLowerCase());
  const all = range(MAX_RANK).map((axis) => names.indexOf(axisField(axis)));
  const columns = all.slice(0, all.findLastIndex((column) => column >= 0) + 1);
  if (columns.includes(-1) || columns.length === 0)
    throw lineError(
      headerLine,
      `there is no column ${axisField(Math.max(0, columns.indexOf(-1)))}; the axes are x, y, z, w, u and v`,
    );
  const rank = columns.length;
  const hasStates = names.includes('state');
  const life = names.findIndex((name) => (hasStates ? name === 'state' : LIFE.test(name)));
  const time = names.findIndex((name) => TIME.test(name));
  /** Of each other named column, whether it has held a 0, a 1 and anything else, as bits. */
  const others = names.flatMap((name, column) =>
    life < 0 && name && column !== time && !columns.includes(column) ? { column, held: 0 } : [],
  );
  // A coordinate takes two characters at least. Memory costs nothing until it is written to.
  const room = (rank + 1) * Math.ceil(table.text.length / (2 * rank));
  /** Each cell's coordinates and state, in float32 for as long as that holds them exactly. */
  let cells: Float32Array | Float64Array = new Float32Array(room);
  let length = 0;
  let highestState = { state: 0, line: 0 };
  let latest: number | undefined;
  let note: string | undefined;
  let isContinuous = false;
  forEachRow(table, (fields, line) => {
    if (typeof fields[0] === 'string') {
      const row = fields.join();
      if (/^[\s,]*$|^#(\s|,|$)/.test(row) || row === heading.join()) return;
    }
    if (time >= 0) {
      const now = numberIn(fields[time], line);
      if (now !== (latest ?? now))
        note = `holds several values of ${names[time]}, so it starts from the last`;
      if (now < (latest ?? now)) return;
      if (now !== latest) length = 0;
      latest = now;
    }
    for (const other of others) other.held |= [1, 2][truthIn(fields[other.column])] ?? 4;
    const given = life < 0 ? 1 : numberIn(fields[life], line);
    const state =
      hasStates && given >= 1 ? numberIn(given, line, true) : Math.fround(Math.min(1, given));
    if (hasStates && (state < 0 || state > 255))
      throw lineError(line, `a state is from 0 to 255, and not ${state}; write 1 for alive`);
    if (state <= 0) return;
    if (state > highestState.state) highestState = { state, line };
    isContinuous ||= state < 1;
    if (isContinuous && highestState.state > 1)
      throw lineError(line, 'states are whole numbers, and values at most 1; use one or the other');
    for (let axis = 0; axis < rank; axis++) {
      const x = numberIn(fields[columns[axis]], line, true);
      if (Math.fround(x) !== x && cells instanceof Float32Array) {
        const held = cells.subarray(0, length);
        (cells = new Float64Array(room)).set(held);
      }
      cells[length++] = x;
    }
    cells[length++] = state;
  });
  const doubtful = others.find(({ held }) => held === 3);
  if (doubtful)
    throw lineError(
      headerLine,
      `the column "${excerpt(heading[doubtful.column])}" may say which cells live; name it state, or remove it`,
    );
  const scan: Reading['scan'] = (visit) => {
    const point = range(rank);
    for (let at = 0; at < length; at += rank + 1) {
      for (let axis = 0; axis < rank; axis++) point[axis] = cells[at + axis];
      visit(point, 1, cells[at + rank], highestState.line);
    }
  };
  return { rank, scan, isAbsolute: true, isContinuous, note };
}

/** It is laid out as it looks: x runs along a row, and y down. */
function gridOf(table: Table): Reading {
  const grid: Float32Array[] = [];
  forEachRow(table, (fields, line) => {
    const wrong = fields.find((field) => !(+field >= 0 && +field <= 1));
    if (wrong !== undefined && !/^#(\s|$)/.test(`${fields[0]}`))
      throw lineError(
        line,
        `"${excerpt(`${wrong}`)}" is not from 0 to 1; if each row is a cell's place, put a header such as ${[...'xyz'].join(table.delimiter)} above them`,
      );
    if (wrong === undefined) grid.push(Float32Array.from(fields, Number));
  });
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const numbers = new Float32Array(width * grid.length);
  grid.forEach((row, y) => numbers.set(row, y * width));
  return arrayReading(numbers, [width, grid.length]);
}

/** 1 or 0 for a word of truth, and otherwise the number. */
function truthIn(field: Field = ''): number {
  if (typeof field === 'number') return field;
  const word = BOOLEAN.exec(field);
  if (word) return word[1] ? 1 : 0;
  return Number(field.trim().replace(/^(-?0),/, '$1.') || NaN);
}

/** A coordinate must be whole. */
function numberIn(field: Field = '', line: number, isWhole = false): number {
  const value = isWhole && typeof field === 'string' ? Number(field.trim() || NaN) : truthIn(field);
  if (isWhole ? Number.isSafeInteger(value) : Number.isFinite(value)) return value;
  throw lineError(
    line,
    `"${excerpt(`${field}`)}" is not a ${isWhole ? 'whole ' : ''}number; each row needs one for each axis and any state`,
  );
}
