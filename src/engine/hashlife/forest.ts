/**
 * Space as a tree in which equal cubes are one node. A *leaf*, at level 0, is a block of cells. A node
 * at any higher level has 2^d children, and bit k of a child's place says in which half of axis k it
 * lies. A node is its number: 0 for empty space at any level, and negative for a leaf.
 */
import { type BlockLayout, blockLayoutOf } from '../open/blocks.js';
import { PointIndex } from '../open/point-index.js';
import type { LifeRule } from '../rule.js';
import { filled, type Point } from '../shape.js';
import { Nodes } from './kernel.js';

/** A cube of space: a node, its level and its lowest corner. */
export interface Tree {
  readonly root: number;
  readonly level: number;
  readonly corner: Point;
}

/** A row of a leaf is at most one word. */
const MAX_LEAF_SIDE = 32;
/** The most cells in a node at level 1, which is stepped as a grid. */
const MAX_GRID = 2 ** 20;
/** The sides that measure best, from 1D up. Above these it is 2. */
const LEAF_SIDES = [32, 16, 8, 4, 4];

/** A leaf is at least twice the range wide. There is none if that is too large to be worth having. */
export function leafSideOf({ range = 1 }: LifeRule, d: number): number | undefined {
  const side = Math.max(LEAF_SIDES[d - 1] ?? 2, 1 << Math.ceil(Math.log2(2 * range)));
  return side <= MAX_LEAF_SIDE && (2 * side) ** d <= MAX_GRID ? side : undefined;
}

/** The corner of a node's child, given half of the node's side. */
export function cornerOf(corner: Point, place: number, half: number): number[] {
  return corner.map((x, axis) => x + ((place >> axis) & 1) * half);
}

export class Forest {
  readonly leafSide: number;
  readonly layout: BlockLayout;
  readonly leaves: PointIndex;
  readonly nodes: Nodes;

  /** `limit` is on its memory, in bytes. */
  constructor(
    readonly d: number,
    readonly rule: LifeRule,
    readonly limit: number,
  ) {
    this.leafSide = leafSideOf(rule, d) as number;
    this.layout = blockLayoutOf(filled(d, this.leafSide), rule);
    this.leaves = new PointIndex(this.layout.planes * this.layout.planeWords);
    this.nodes = new Nodes(d);
    this.leaves.add(new Int32Array(this.leaves.d));
  }

  /** The share of its limit that it is using. */
  get load(): number {
    return (this.leaves.bytes + this.nodes.bytes) / this.limit;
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
    return 0 - this.leaves.add(words);
  }

  /** A leaf's first word, among those of all leaves. */
  blockOf(leaf: number): number {
    return 0 - leaf * this.leaves.pitch;
  }

  /** The same cells in the middle of a cube that is twice as wide. The level is at least 1. */
  widen({ root, level, corner }: Tree): Tree {
    const { nodes } = this;
    const children = this.children(root).map((child, place) =>
      nodes.add(new Int32Array(nodes.width).with(nodes.width - 1 - place, child)),
    );
    const half = this.sideAt(level - 1);
    return { root: nodes.add(children), level: level + 1, corner: corner.map((x) => x - half) };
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
    if (node <= 0) copy = this.leafOf(other.leaves.read(-node));
    else copy = this.nodes.add(other.children(node).map((each) => this.adopt(other, each, copies)));
    copies.set(node, copy);
    return copy;
  }
}
