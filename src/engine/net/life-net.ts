/**
 * Compiles a two-state rule into threshold neurons. Each cell has a *top* neuron that holds its
 * state, and for each range of the rule an *alive* and a *dead* neuron that judge the next.
 */
import { excerpt, InputError } from '../error.js';
import { largestSide } from '../choose.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import { formatRule, type LifeWorld } from '../rule.js';
import {
  dot,
  filled,
  forEachCell,
  formatShape,
  MIN_SIDE,
  modulo,
  type Point,
  range,
  stridesOf,
  volume,
} from '../shape.js';

const MAX_LINKS = 20_000_000;
export const KINDS = ['top', 'alive', 'dead'] as const;

/** A lower neuron fires when its cell's live neighbours, and `self` if the cell is alive, reach `threshold`. */
interface Judge {
  readonly threshold: number;
  readonly self: number;
}

/**
 * An alive and a dead neuron for each range. "Alive" fires from the range's start and "dead" from
 * just past its end. The threshold is set for birth, and the cell's own weight moves it to where
 * survival wants it. Conway's rule gets 3 with weight 1, and 4 with weight 0.
 */
function judgesOf({ rule, shape }: LifeWorld): Judge[] {
  const never = neighbourhoodOf(rule, shape.length).size + 1;
  return range(Math.max(1, rule.birth.length, rule.survive.length)).flatMap((i) => {
    const [birth, survive] = [rule.birth[i], rule.survive[i]].map((counts) =>
      counts ? [counts[0], counts[1] + 1] : [never, never],
    );
    return birth.map((threshold, end) => ({ threshold, self: threshold - survive[end] }));
  });
}

function linkCount(world: LifeWorld): number {
  const { size } = neighbourhoodOf(world.rule, world.shape.length);
  return volume(world.shape) * judgesOf(world).length * (size + 2);
}

function checkNet(world: LifeWorld): void {
  const d = world.shape.length;
  if (world.rule.states > 2)
    throw new InputError(
      `rule=${formatRule(world.rule)}: a neuron has two states, so a network cannot decay; use a rule without /C`,
    );
  if (world.rule.table)
    throw new InputError(
      `rule=${excerpt(formatRule(world.rule))}: a neuron only counts, so "brane net" cannot run an isotropic, MAP or Wolfram rule; use one such as B3/S23`,
    );
  if (linkCount(world) <= MAX_LINKS) return;
  const side = largestSide((n) => linkCount({ ...world, shape: filled(d, n) }) <= MAX_LINKS);
  const mend = side < MIN_SIDE ? 'lower d' : `the largest that fits is n=${side}`;
  throw new InputError(
    `n=${formatShape(world.shape)} at d=${d} needs ${linkCount(world)} links and the limit is ${MAX_LINKS}; ${mend}`,
  );
}

/** A network of threshold neurons. It knows nothing of Life. */
class Network {
  readonly thresholds: Int32Array;
  /** The links into neuron i are those from `firstLink[i]` up to `firstLink[i + 1]`. */
  readonly firstLink: Uint32Array;
  readonly sources: Uint32Array;
  readonly weights: Int32Array;
  /** 1 for each neuron that is firing. */
  firing: Uint8Array;
  private next: Uint8Array;
  private neurons = 0;

  /** Makes room for exactly this many neurons, and at most this many links. */
  constructor(neurons: number, links: number) {
    this.thresholds = new Int32Array(neurons);
    this.firstLink = new Uint32Array(neurons + 1);
    this.sources = new Uint32Array(links);
    this.weights = new Int32Array(links);
    this.firing = new Uint8Array(neurons);
    this.next = new Uint8Array(neurons);
  }

  addNeuron(threshold: number): void {
    this.thresholds[this.neurons] = threshold;
    this.firstLink[this.neurons + 1] = this.firstLink[this.neurons];
    this.neurons++;
  }

  /** Links `source` into the neuron that was added last. */
  addLink(source: number, weight: number): void {
    const link = this.firstLink[this.neurons]++;
    this.sources[link] = source;
    this.weights[link] = weight;
  }

  linksInto(neuron: number): { from: number; weight: number }[] {
    const first = this.firstLink[neuron];
    return Array.from(this.sources.subarray(first, this.firstLink[neuron + 1]), (from, i) => ({
      from,
      weight: this.weights[first + i],
    }));
  }

  /** All neurons at once: each fires if the weights from those that were firing reach its threshold. */
  tick(): void {
    const { firing, next, firstLink, sources, weights, thresholds } = this;
    for (let neuron = 0; neuron < firing.length; neuron++) {
      let input = 0;
      for (let link = firstLink[neuron]; link < firstLink[neuron + 1]; link++)
        input += weights[link] * firing[sources[link]];
      next[neuron] = input >= thresholds[neuron] ? 1 : 0;
    }
    this.firing = next;
    this.next = firing;
  }
}

export class LifeNet {
  readonly network: Network;
  /** A cell's neurons are consecutive: the top, then each pair of alive and dead. */
  readonly perCell: number;
  ticks = 0;
  private readonly strides: number[];

  constructor(readonly world: LifeWorld) {
    checkNet(world);
    const judges = judgesOf(world);
    this.perCell = 1 + judges.length;
    this.strides = stridesOf(world.shape);
    const network = new Network(volume(world.shape) * this.perCell, linkCount(world));
    this.network = network;
    const offsets = neighbourhoodOf(world.rule, world.shape.length).offsets();
    forEachCell(world.shape, (cell) => {
      const top = this.topOf(cell);
      const neighbours = offsets
        .map((offset) => this.topNear(cell, offset))
        .filter((neuron) => neuron >= 0);
      // A dead neuron cancels the alive one of its range, so the sum is 1 inside a range and 0 outside.
      network.addNeuron(1);
      judges.forEach((_, i) => network.addLink(top + 1 + i, i % 2 === 0 ? 1 : -1));
      for (const { threshold, self } of judges) {
        network.addNeuron(threshold);
        for (const neighbour of neighbours) network.addLink(neighbour, 1);
        if (self !== 0) network.addLink(top, self);
      }
    });
  }

  topOf(cell: Point): number {
    return this.perCell * dot(cell, this.strides);
  }

  cellOf(neuron: number): number[] {
    return this.strides.map(
      (stride, axis) => Math.floor(neuron / this.perCell / stride) % this.world.shape[axis],
    );
  }

  /** An index into `KINDS`. */
  kindOf(neuron: number): number {
    const place = neuron % this.perCell;
    return place === 0 ? 0 : 2 - (place % 2);
  }

  /** Which pattern the neuron carries at this tick: 0 for the first, 1 for the second. */
  carrier(neuron: number): number {
    return (this.ticks + Math.sign(this.kindOf(neuron))) % 2;
  }

  /** At tick 0 the first pattern is in the top neurons, and the second one tick away from them. */
  place(cell: Point, pattern: 0 | 1): void {
    this.network.firing[this.topOf(cell) + pattern] = 1;
  }

  tick(): void {
    this.network.tick();
    this.ticks++;
  }

  /** How many neurons of each kind are firing. */
  census(): number[] {
    const counts = [0, 0, 0];
    this.network.firing.forEach((fires, neuron) => (counts[this.kindOf(neuron)] += fires));
    return counts;
  }

  /** The top neuron of the cell at an offset, or -1 beyond a dead edge. */
  private topNear(cell: Point, offset: Point): number {
    const { shape, edges } = this.world;
    let index = 0;
    for (let axis = 0; axis < cell.length; axis++) {
      const x = cell[axis] + offset[axis];
      if (edges === 'dead' && (x < 0 || x >= shape[axis])) return -1;
      index += modulo(x, shape[axis]) * this.strides[axis];
    }
    return this.perCell * index;
  }
}

/** So many neurons are written at a time. */
const PIECE = 256;

/** The network as JSON, in pieces, since the whole may be longer than a string can be. */
export function* netAsJson(net: LifeNet): Generator<string> {
  const { rule, shape, edges } = net.world;
  const { thresholds, firing } = net.network;
  const neurons = (id: number): object => ({
    id,
    kind: KINDS[net.kindOf(id)],
    cell: net.cellOf(id),
    threshold: thresholds[id],
    firing: firing[id] === 1,
  });
  const links = (to: number): object[] =>
    net.network.linksInto(to).map(({ from, weight }) => ({ from, to, weight }));
  yield JSON.stringify({
    format: 'brane-net',
    version: 1,
    rule: formatRule(rule),
    shape,
    edges,
  }).slice(0, -1);
  for (const [name, itemsOf] of Object.entries({ neurons, links }))
    for (let first = 0; first < firing.length; first += PIECE) {
      const items = range(Math.min(PIECE, firing.length - first)).flatMap((i) =>
        itemsOf(first + i),
      );
      const lines = items.map((item) => JSON.stringify(item)).join(',\n');
      yield `${first ? ',' : `,\n"${name}": [`}\n${lines}${first + PIECE < firing.length ? '' : '\n]'}`;
    }
  yield '}\n';
}
