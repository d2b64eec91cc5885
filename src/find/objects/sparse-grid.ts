import { cellsOf } from '../../engine/cells/list.js';
import type { Pattern } from '../../patterns/pattern.js';
import { cellListIn } from './pattern.js';

export const cellsIn = (pattern: Pattern, d: number): number[][] => cellsOf(cellListIn(pattern, d));
