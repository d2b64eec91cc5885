import { outOfMemory } from '../../error.js';
import { type Exports, instantiate, keptModule } from '../../wasm/assembler.js';
import { bitsAt, countBits, type BitPlane } from '../../grid.js';
import { ScanProbe } from '../../probe.js';
import { type LifeRule } from '../../rule.js';
import type { Box, Point, Shape } from '../../shape.js';
import type { Probe, Selection } from '../../stepper.js';
import { type Crew, type PartStepper, type TileJob, tileStepperFor } from './crew.js';
import type { FlatStore } from '../store.js';
import { TileCells } from './cells.js';
import { changeAt, EDITED, Reach } from './changes.js';
import { compileTileKernel } from './kernel.js';
import { CHANGES, OCCUPIED, POPULATION, tileLayoutOf } from './layout.js';
import { TileMap } from './map.js';
import { TileNeighbours } from './neighbours.js';

/** Empty tiles are dropped once there may be this many, and as many as there are others. */
const SPARE_TILES = 48;
/** About as many tiles as the processor's cache holds. */
const CACHED_TILES = 512;
/** With fewer awake cells than these bytes hold, meeting after a step costs more than sharing it saves. */
const MIN_SHARED_BYTES = 2 ** 20;

/**
 * Open space as a map of small dense tiles. A step writes over the generation before last, so a tile
 * whose surroundings are as they were then already holds its answer and sleeps: empty space, still
 * lifes and period 2 cost nothing.
 */
export class Tiles implements FlatStore {
  private map!: TileMap;
  private cells!: TileCells;
  private kernel?: Exports[string][];
  /** Once there are enough tiles to share among the crew. */
  private shared?: { job: TileJob; own: PartStepper };
  /** Which of a tile's two generations is the present one. */
  private turn = 0;
  /** Laid out like the counts that start a tile. */
  private readonly totals = new Float64Array(4);
  /** The tiles that differ from two generations ago. Only the first `changedCount` are current. */
  private readonly changed: number[] = [];
  private changedCount = 0;
  private readonly awake: number[] = [];
  private awakeCount = 0;
  private sweepAt = SPARE_TILES;
  private readonly reaches: Reach[];

  constructor(
    private readonly sides: Shape,
    private rule: LifeRule,
    private readonly limit: number,
    /** With a crew, the rule must stay the same. */
    private crew?: Crew,
  ) {
    this.reaches = [0, 1].map((turn) => new Reach(sides, turn));
    this.layOut();
  }

  get(point: Point): number {
    const tile = this.cells.locate(point, this.turn);
    return this.cells.stateAt(tile, this.turn, this.cells.bit);
  }

  wasAlive(point: Point): boolean {
    const tile = this.cells.locate(point, 1 - this.turn);
    return this.cells.stateAt(tile, 1 - this.turn, this.cells.bit) === 1;
  }

  set(point: Point, state: number): void {
    const { cells, turn } = this;
    const found = cells.locate(point, turn);
    const old = cells.stateAt(found, turn, cells.bit);
    if (state === old) return;
    const tile = found || this.addTile();
    cells.write(tile, turn, cells.bit, state);
    const born = Number(state === 1) - Number(old === 1);
    this.noteEdit(tile, cells.bit, born, Math.sign(state) - Math.sign(old));
  }

  addRun(start: Point, length: number, bits: BitPlane): void {
    const { cells, turn, sides } = this;
    const point = [...start];
    for (let i = 0; i < length;) {
      point[0] = start[0] + i;
      let tile = cells.locate(point, turn);
      const end = Math.min(length, i + sides[0] - (cells.bit & (sides[0] - 1)));
      const row = bitsAt(bits, i, end - i);
      i = end;
      if (row === 0) continue;
      tile ||= this.addTile();
      this.map.words[((tile + this.map.layout.cells[turn]) >> 2) + (cells.bit >> 5)] |=
        row << cells.bit;
      const born = countBits(row);
      this.noteEdit(tile, cells.bit + 31 - Math.clz32(row & -row), born, born);
      this.noteEdit(tile, cells.bit + 31 - Math.clz32(row), 0, 0);
    }
  }

  step(): void {
    if (this.map.index.size > this.sweepAt || !this.wake()) {
      this.sweep();
      if (!this.wake()) throw outOfMemory(this.map.limit);
      this.sweepAt = 2 * this.map.index.size + SPARE_TILES;
    }
    const { awake, awakeCount, changed, totals } = this;
    const { planeBytes } = this.map.layout;
    const isShared = this.crew && awakeCount * planeBytes >= MIN_SHARED_BYTES && this.share();
    const { words, parts, shift } = this.map;
    const stepTile = isShared ? undefined : (this.kernel ?? this.compile())[this.turn];
    const list = isShared && this.stepOnCrew();
    const turn = (this.turn ^= 1);
    let count = 0;
    let born = 0;
    let added = 0;
    for (let i = 0; i < awakeCount; i++) {
      const tile = awake[i];
      const header = tile >> 2;
      if (stepTile) {
        born -= words[header + POPULATION + turn];
        added -= words[header + OCCUPIED + turn];
      }
      const before = words[header + CHANGES];
      // An edited generation does not follow from the one before, so it must be written over too.
      const made = list
        ? list[2 * i + 2]
        : (stepTile as Exports[string])(tile, parts[tile >> shift], 0);
      const changes = made | (before & EDITED ? before ^ EDITED : 0);
      born += words[header + POPULATION + turn];
      added += words[header + OCCUPIED + turn];
      words[header + CHANGES] = changes;
      parts[tile >> shift] = 0;
      if (changes !== 0) changed[count++] = tile;
    }
    this.changedCount = count;
    totals[POPULATION + turn] += born;
    totals[OCCUPIED + turn] += added;
  }

  /** Gives the list with the tiles' changes in it, and takes their old counts from the totals. */
  private stepOnCrew(): Int32Array {
    const { awake, awakeCount, totals } = this;
    const { words, parts, shift } = this.map;
    const { job, own } = this.shared as NonNullable<Tiles['shared']>;
    const written = 1 - this.turn;
    job.list[0] = awakeCount;
    for (let i = 0; i < awakeCount; i++) {
      const tile = awake[i];
      job.list[2 * i + 1] = tile;
      job.list[2 * i + 2] = parts[tile >> shift];
      totals[POPULATION + written] -= words[(tile >> 2) + POPULATION + written];
      totals[OCCUPIED + written] -= words[(tile >> 2) + OCCUPIED + written];
    }
    this.crew?.run(job, own, this.turn);
    return job.list;
  }

  /** Whether the tiles are in shared memory, where they are moved the first time. */
  private share(): boolean {
    const { map } = this;
    if (this.shared) return true;
    if (!map.share()) {
      this.crew = undefined;
      return false;
    }
    const { layout, memory } = map;
    const list = new Int32Array(
      new SharedArrayBuffer(4 + 8 * Math.ceil(map.limit / layout.tileBytes)),
    );
    const job = {
      module: compileTileKernel(layout, this.rule, true),
      memory,
      list,
      scratchBytes: layout.scratchBytes,
    };
    this.shared = { job, own: tileStepperFor(job, 0) };
    this.kernel = undefined;
    return true;
  }

  private clear(): void {
    const { map } = this;
    const { words, layout } = map;
    // A few tiles are kept, since the next pattern is likely to want the same ones.
    if (map.index.size > SPARE_TILES) map.index.clear();
    for (let id = 0; id < map.index.size; id++) {
      const tile = map.address(id);
      if (!this.isNeeded(tile)) continue;
      words.fill(0, (tile + layout.cells[0]) >> 2, (tile + layout.tileBytes) >> 2);
      for (let word = 0; word <= CHANGES; word++) words[(tile >> 2) + word] = 0;
    }
    for (let i = 0; i < this.totals.length; i++) this.totals[i] = 0;
    this.turn = this.changedCount = this.awakeCount = 0;
    this.sweepAt = SPARE_TILES;
  }

  reset(rule: LifeRule): void {
    const { states, neighbourhood, table } = this.rule;
    this.clear();
    if (rule !== this.rule) this.kernel = undefined;
    this.rule = rule;
    if (rule.states !== states || rule.neighbourhood !== neighbourhood || !rule.table !== !table)
      this.layOut();
  }

  bytes(): number {
    return this.map.address(this.map.index.size);
  }

  population(): number {
    return this.totals[POPULATION + this.turn];
  }

  occupied(): number {
    return this.totals[OCCUPIED + this.turn];
  }

  bounds(): Box | undefined {
    return this.cells.bounds(this.turn);
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.cells.forEach(this.turn, visit);
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const turn = which === 'wasAlive' ? 1 - this.turn : this.turn;
    this.cells.scan(box, turn, which === 'occupied' ? this.map.layout.planes : 1, visit);
  }

  probe(axes: readonly number[]): Probe {
    const neighbours = new TileNeighbours(axes, this.sides.length);
    return new ScanProbe(this.rule, axes, (point, which, visit) =>
      neighbours.scan(this.cells, point, which === 'alive' ? this.turn : 1 - this.turn, visit),
    );
  }

  /** Makes the tile that `locate` did not find. */
  private addTile(): number {
    const tile = this.map.add(this.cells.position);
    if (tile === 0) throw outOfMemory(this.map.limit);
    return tile;
  }

  /** Notes a change at this bit, and that so many more cells are alive, and are not dead. */
  private noteEdit(tile: number, bit: number, born: number, added: number): void {
    const { turn, totals } = this;
    const { words } = this.map;
    const header = tile >> 2;
    words[header + POPULATION + turn] += born;
    totals[POPULATION + turn] += born;
    words[header + OCCUPIED + turn] += added;
    totals[OCCUPIED + turn] += added;
    if (words[header + CHANGES] === 0) this.changed[this.changedCount++] = tile;
    words[header + CHANGES] |= EDITED | changeAt(this.sides, turn, bit);
  }

  private layOut(): void {
    const memory = this.map?.memory ?? new WebAssembly.Memory({ initial: 1 });
    this.map = new TileMap(
      tileLayoutOf(this.sides, this.rule, this.crew?.threads),
      memory,
      this.limit,
    );
    this.cells = new TileCells(this.map);
  }

  private compile(): Exports[string][] {
    const { layout, memory } = this.map;
    const { rule, shared } = this;
    const module =
      shared?.job.module ??
      keptModule(['tiles', layout, rule], () => compileTileKernel(layout, rule, false));
    const exports = instantiate(module, memory);
    return (this.kernel = [exports[0], exports[1]]);
  }

  /** Lists the tiles that read a changed cell, making those that are missing, if there is room. */
  private wake(): boolean {
    const { map, changed, awake } = this;
    const links = map.layout.links[1 - this.turn] >> 2;
    const reach = this.reaches[this.turn];
    const { shift } = map;
    let { words, parts } = map;
    let count = 0;
    for (let i = 0; i < this.changedCount; i++) {
      const header = changed[i] >> 2;
      const changes = words[header + CHANGES];
      const borders = reach.borders(changes);
      // Every subset of the borders, the empty one last: that is the tile itself.
      for (let axes = borders; ; axes = (axes - 1) & borders) {
        let tile = words[header + links + axes];
        if (tile === 0) {
          tile = map.addNeighbour(changed[i], axes, 2 * this.turn - 1);
          ({ words, parts } = map);
        }
        if (tile === 0) {
          while (count > 0) parts[awake[--count] >> shift] = 0;
          return false;
        }
        if (parts[tile >> shift] === 0) awake[count++] = tile;
        parts[tile >> shift] |= reach.part(changes, axes);
        if (axes === 0) break;
      }
    }
    this.awakeCount = count;
    if (count > Math.max(CACHED_TILES, map.index.size / 8)) this.sortAwake();
    return true;
  }

  /**
   * Puts the awake tiles in the order of memory, which is mostly that of space, and in the direction
   * in which the tiles that each reads come just before it.
   */
  private sortAwake(): void {
    const { map, awake, turn } = this;
    const { size } = map.index;
    for (let i = 0, count = 0; i < size; i++) {
      const tile = map.address(turn === 0 ? size - 1 - i : i);
      if (map.parts[tile >> map.shift] !== 0) awake[count++] = tile;
    }
  }

  private isNeeded(tile: number): boolean {
    const { words } = this.map;
    const header = tile >> 2;
    return (
      (words[header + OCCUPIED] | words[header + OCCUPIED + 1] | words[header + CHANGES]) !== 0
    );
  }

  /** Drops the empty tiles. */
  private sweep(): void {
    const { map } = this;
    map.keep((tile) => this.isNeeded(tile));
    this.changedCount = 0;
    for (let id = 0; id < map.index.size; id++) {
      const tile = map.address(id);
      if (map.words[(tile >> 2) + CHANGES] !== 0) this.changed[this.changedCount++] = tile;
    }
  }
}
