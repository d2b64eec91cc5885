/** Between lists of cells and pattern files. */
import { type CellList, cellListOf, forEachIn } from '../../engine/cells/list.js';
import type { LifeRule } from '../../engine/rule.js';
import type { Pattern } from '../../patterns/pattern.js';
import { writeRle } from '../../patterns/write.js';

/** A pattern's cells in d dimensions, counted from its corner. */
export function cellListIn(pattern: Pattern, d: number): CellList {
  return cellListOf(d, (visit) =>
    pattern.forEachRun((start, length, state) => {
      for (let i = 0; i < length; i++) visit(start.with(0, start[0] + i), state);
    }),
  );
}

export function rleOf(list: CellList, rule: LifeRule, comments?: readonly string[]): string {
  return writeRle({
    d: list.size.length,
    rule,
    comments,
    cells: (visit) => forEachIn(list, visit),
  });
}
