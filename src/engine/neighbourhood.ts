/** Who a cell's neighbours are. */
import type { Point } from './shape.js';

/**
 * A cell lies within the range along every axis. Each of its moves has a cost, and the cell is a
 * neighbour if the costs add up to a total that the outline holds. Staying put costs nothing.
 */
interface Outline {
  readonly cost: (move: number, axis: number) => number;
  readonly holds: (total: number, range: number) => boolean;
  /** Set if a mirror or a swap of axes can change it. */
  readonly isSkew?: true;
}

const moves = (move: number): number => Number(move !== 0);
const square = (move: number): number => move ** 2;
/** The cost of a move down an axis, where a move up costs 1, so that the two are counted apart. */
const DOWN = 64;

const OUTLINES = {
  moore: { cost: () => 0, holds: () => true },
  vonNeumann: { cost: Math.abs, holds: (total, range) => total <= range },
  ball: { cost: square, holds: (total, range) => total < (range + 0.5) ** 2 },
  euclidean: { cost: square, holds: (total, range) => total <= range ** 2 },
  cross: { cost: moves, holds: (total) => total <= 1 },
  edges: { cost: moves, holds: (total) => total === 0 || total === 2 },
  corners: { cost: moves, holds: (total) => total === 0 || total === 3 },
  hexagonal: {
    cost: (move, axis) => (axis === 0 ? move : -move),
    holds: (total, range) => Math.abs(total) <= range,
    isSkew: true,
  },
  hexahedral: {
    cost: (move) => (move < 0 ? DOWN : move),
    holds: (total) => total % DOWN <= 1 && total < 2 * DOWN,
    isSkew: true,
  },
} satisfies Record<string, Outline>;

/** The part of a rule that says who the neighbours are. Saved files hold it, so it is plain data. */
export interface Neighbours {
  readonly neighbourhood: keyof typeof OUTLINES;
  /** It is left out when it is 1. */
  readonly range?: number;
}

/** The layers from `from` to `to` along an axis, which all hold the same part of the stage before. */
export interface LayerRun {
  readonly from: number;
  readonly to: number;
  readonly part: number;
}

/** A cross-section of the neighbourhood and its centre, along the first few axes. */
export interface Section {
  readonly runs: readonly LayerRun[];
  readonly cells: number;
}

export interface Neighbourhood {
  /** The farthest that a neighbour lies along any axis. */
  readonly range: number;
  /** How many neighbours a cell has. It is not one of its own. */
  readonly size: number;
  /** Whether they fill the box within the range. */
  readonly isBox: boolean;
  /** Whether they are just the cells across the faces. */
  readonly isFaces: boolean;
  /** Whether the cells are hexagons, of which each row lies half a cell to the left of the one above. */
  readonly isHexagonal: boolean;
  /** Whether no mirror and no swap of axes changes it. */
  readonly isSymmetric: boolean;
  /**
   * How to sum it an axis at a time. Stage k lists its different cross-sections along axes 0 to k,
   * and the last stage has only the whole. A box has one part at each stage, of one run.
   */
  readonly stages: readonly (readonly Section[])[];
  /** The moves from a cell to its neighbours, x fastest. */
  offsets(): Point[];
}

const known = new Map<string, Neighbourhood>();

export function neighbourhoodOf(
  { neighbourhood, range = 1 }: Neighbours,
  d: number,
): Neighbourhood {
  const name = `${neighbourhood} ${range} ${d}`;
  const found = known.get(name);
  if (found) return found;
  const outline: Outline = OUTLINES[neighbourhood];
  const stages = stagesOf(outline, range, d);
  const size = (stages.at(-1)?.[0].cells ?? 1) - 1;
  const made: Neighbourhood = {
    range,
    size,
    isBox: size === (2 * range + 1) ** d - 1,
    isFaces: neighbourhood === 'vonNeumann' && range === 1,
    isHexagonal: neighbourhood === 'hexagonal',
    isSymmetric: !outline.isSkew,
    stages,
    offsets: () => cellsOf(stages, d - 1, 0).filter((offset) => offset.some(Boolean)),
  };
  known.set(name, made);
  return made;
}

function stagesOf({ cost, holds }: Outline, range: number, d: number): Section[][] {
  const stages = Array.from({ length: d }, (): Section[] => []);
  const byCost = stages.map(() => new Map<number, number>());
  const byRuns = stages.map(() => new Map<string, number>());
  /** The part that is left along the axes up to this one once so much is spent, or -1 if none is. */
  const partAt = (axis: number, spent: number): number => {
    if (axis < 0) return holds(spent, range) ? 0 : -1;
    const seen = byCost[axis].get(spent);
    if (seen !== undefined) return seen;
    const runs: { from: number; to: number; part: number }[] = [];
    let cells = 0;
    for (let move = -range; move <= range; move++) {
      const part = partAt(axis - 1, spent + cost(move, axis));
      if (part < 0) continue;
      const last = runs.at(-1);
      if (last?.part === part && last.to === move - 1) last.to = move;
      else runs.push({ from: move, to: move, part });
      cells += axis === 0 ? 1 : stages[axis - 1][part].cells;
    }
    const name = JSON.stringify(runs);
    const part =
      cells === 0 ? -1 : (byRuns[axis].get(name) ?? stages[axis].push({ runs, cells }) - 1);
    byRuns[axis].set(name, part);
    byCost[axis].set(spent, part);
    return part;
  };
  partAt(d - 1, 0);
  return stages;
}

function cellsOf(stages: Neighbourhood['stages'], axis: number, part: number): Point[] {
  if (axis < 0) return [[]];
  return stages[axis][part].runs.flatMap(({ from, to, part: inner }) => {
    const layer = cellsOf(stages, axis - 1, inner);
    const layers = Array.from({ length: to - from + 1 }, (_, i) => from + i);
    return layers.flatMap((move) => layer.map((offset) => [...offset, move]));
  });
}
