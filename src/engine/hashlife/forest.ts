/**
 * Space as a tree in which equal cubes are one node. A *leaf*, at level 0, is a small cube of cells. A
 * node at any higher level has 2^d children, and bit k of a child's place says in which half of axis k
 * it lies. A node is its number: 0 for empty space at any level, and negative for a leaf.
 */
import { bitLength } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import { MEMO_WORDS, tablesOf } from './kernel.js';
import { ListPool, PoolFull } from './pool.js';

/** A cube of space: a node, its level and its lowest corner. */
export interface Tree {
  readonly root: number;
  readonly level: number;
  readonly corner: readonly number[];
}

/** A row of a leaf is one word. */
const MAX_LEAF_SIDE = 32;
/** The most cells in a node at level 1, which is stepped as a grid. */
const MAX_BLOCK = 2 ** 20;
/** The sides that measure best, from 1D up. Above these it is 2. */
const LEAF_SIDES = [32, 16, 8, 4, 4];

/** A leaf is at least twice the range wide. There is none if that is too large to be worth having. */
export function leafSideOf({ range = 1 }: LifeRule, d: number): number | undefined {
  const side = Math.max(LEAF_SIDES[d - 1] ?? 2, 2 ** Math.ceil(Math.log2(2 * range)));
  return side <= MAX_LEAF_SIDE && (2 * side) ** d <= MAX_BLOCK ? side : undefined;
}

export class Forest {
  readonly leafSide: number;
  /** A leaf is its rows along x for the live cells, and then for each bit of the decay stage. */
  readonly rows: number;
  readonly planes: number;
  readonly leaves: ListPool;
  readonly nodes: ListPool;
  /** The most bytes that the pools may take. */
  limit: number;
  bytes = 0;

  constructor(
    readonly d: number,
    readonly rule: LifeRule,
    limit: number,
  ) {
    this.limit = limit;
    this.leafSide = leafSideOf(rule, d) as number;
    this.rows = this.leafSide ** (d - 1);
    this.planes = 1 + bitLength(rule.states - 2);
    const reserve = (bytes: number): void => {
      if (this.bytes + bytes > this.limit) throw new PoolFull();
      this.bytes += bytes;
    };
    this.leaves = new ListPool(this.rows * this.planes, reserve);
    this.nodes = new ListPool(2 ** d, reserve, {
      spareWords: MEMO_WORDS,
      scratchBytes: tablesOf(d).bytes,
    });
  }

  sideAt(level: number): number {
    return this.leafSide * 2 ** level;
  }

  child(node: number, place: number): number {
    return this.nodes.words[node * this.nodes.pitch + place];
  }

  children(node: number): Int32Array {
    const { words, pitch, width } = this.nodes;
    return words.slice(node * pitch, node * pitch + width);
  }

  leafOf(words: Int32Array): number {
    return 0 - this.leaves.numberOf(words);
  }

  /** One row of the first so many planes, laid over each other. */
  row(leaf: number, row: number, planes = this.planes): number {
    const { words, pitch } = this.leaves;
    let bits = 0;
    for (let p = 0; p < planes; p++) bits |= words[p * this.rows + row - leaf * pitch];
    return bits;
  }

  stateIn(leaf: number, row: number, x: number): number {
    const { words, pitch } = this.leaves;
    let bits = 0;
    for (let p = 0; p < this.planes; p++)
      bits |= ((words[p * this.rows + row - leaf * pitch] >>> x) & 1) << p;
    return bits > 1 ? (bits >> 1) + 1 : bits;
  }

  /** Sets a cell in the words of a leaf that is being made, which start at `start`. */
  write(words: Int32Array, start: number, x: number, state: number): void {
    const bits = state > 1 ? (state - 1) << 1 : state;
    for (let p = 0, at = start; p < this.planes; p++, at += this.rows)
      words[at] = (words[at] & ~(1 << x)) | (((bits >> p) & 1) << x);
  }

  /** The same cells in the middle of a cube that is twice as wide. The level is at least 1. */
  widen({ root, level, corner }: Tree): Tree {
    const { width } = this.nodes;
    const children = this.children(root).map((child, place) => {
      const around = new Int32Array(width);
      around[width - 1 - place] = child;
      return this.nodes.numberOf(around);
    });
    const half = this.sideAt(level - 1);
    return {
      root: this.nodes.numberOf(children),
      level: level + 1,
      corner: corner.map((x) => x - half),
    };
  }

  /** Whether all the cells lie in the middle half of every axis. */
  isCentred({ root, level }: Tree): boolean {
    const inmost = this.nodes.width - 1;
    return (
      level > 1 &&
      this.children(root).every((child, place) =>
        this.children(child).every((inner, i) => inner === 0 || i === inmost - place),
      )
    );
  }

  /** Copies a node of another forest into this one. */
  adopt(other: Forest, node: number, copies: Map<number, number>): number {
    let copy = copies.get(node);
    if (copy !== undefined) return copy;
    const { words, pitch } = other.leaves;
    if (node > 0)
      copy = this.nodes.numberOf(
        other.children(node).map((child) => this.adopt(other, child, copies)),
      );
    else copy = this.leafOf(words.subarray(-node * pitch, (1 - node) * pitch));
    copies.set(node, copy);
    return copy;
  }
}
