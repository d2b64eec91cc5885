/** The end of a tile's kernel, which runs only if a cell has changed. `turn` is the one just written. */
import {
  assign,
  type Code,
  type Declare,
  I32,
  i32,
  I64,
  i64,
  type Local,
  repeat,
  v128,
} from '../../wasm/assembler.js';
import { range, sum } from '../../shape.js';
import { CHANGED, onBorder } from './changes.js';
import { OCCUPIED, POPULATION, type TileLayout } from './layout.js';

/** The changed cells of all sheets, laid over each other. */
export interface ChangedCells {
  /** Those of every vector. */
  readonly all: Local;
  /** Those of the vector that holds y's border. */
  readonly border: Local;
}

/** The low bits of the tile's word of changes. */
export function sheetChanges(
  { lane, sides }: TileLayout,
  turn: number,
  changed: ChangedCells,
): Code {
  const touches = (cells: Local, test: (bit: number) => boolean): Code => {
    const byte = (at: number): number => sum(range(8).map((i) => Number(test(8 * at + i)) << i));
    return v128.any([cells, v128.of(range(16).map(byte)), v128.and]);
  };
  const firstRow = turn === 0 ? 0 : sides[1] - 128 / lane;
  const x = touches(changed.all, (bit) => onBorder(sides[0], turn, bit % lane));
  const y = touches(changed.border, (bit) =>
    onBorder(sides[1], turn, firstRow + Math.floor(bit / lane)),
  );
  return i32.or(i32.of(CHANGED), i32.or(x, i32.shiftLeft(y, i32.of(1))));
}

/** Counts the tile's cells into its first words. */
export function countCells(
  { cells, planes, planeBytes }: TileLayout,
  turn: number,
  tile: Local,
  declare: Declare,
): Code {
  const chunk = Math.min(128, planeBytes);
  const cellsIn = (count: number): Code => {
    const total = declare(I64);
    const done = declare(I32);
    const word = (at: number): Code =>
      range(count)
        .map((plane) => i64.load(i32.add(tile, done), cells[turn] + plane * planeBytes + at))
        .reduce((any, bits) => i64.or(any, bits));
    const tally = (i: number): Code => assign(total, i64.add(total, i64.popcount(word(8 * i))));
    return [repeat(done, planeBytes, chunk, range(chunk / 8).map(tally)), i32.wrap(total)];
  };
  const [population, occupied] = [POPULATION, OCCUPIED].map((word) => 4 * (word + turn));
  return [
    i32.store(tile, population, cellsIn(1)),
    i32.store(tile, occupied, planes > 1 ? cellsIn(planes) : i32.load(tile, population)),
  ];
}
