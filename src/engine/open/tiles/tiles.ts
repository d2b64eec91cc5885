import { outOfMemory } from '../../error.js';
import { bitsAt, countBits, type BitPlane } from '../../grid.js';
import type { LifeRule } from '../../rule.js';
import type { Point, Shape } from '../../shape.js';
import type { Crew, PartStepper } from '../../stepper.js';
import { keptModule } from '../../wasm/assembler.js';
import { type FlatStore, lowestBit } from '../blocks.js';
import { compileTileKernel, type TileJob, tileStepperFor } from './kernel.js';
import { changeAt, CHANGES, EDITED, OCCUPIED, POPULATION, Reach, tileLayoutOf } from './layout.js';
import { TileCells, TileMap } from './map.js';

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
  private readonly map: TileMap;
  /** By turn. */
  private readonly generations: TileCells[];
  /** It is made for the first step, and again once there are enough tiles to share among the crew. */
  private work?: { job: TileJob; own: PartStepper; isShared: boolean };
  /** Which of a tile's two generations is the present one. */
  private turn = 0;
  /** The tiles that differ from two generations ago. Only the first `changedCount` are current. */
  private readonly changed: number[] = [];
  private changedCount = 0;
  private readonly awake: number[] = [];
  private awakeCount = 0;
  private sweepAt = SPARE_TILES;
  private readonly reaches: Reach[];

  constructor(
    private readonly sides: Shape,
    private readonly rule: LifeRule,
    limit: number,
    private crew?: Crew,
  ) {
    this.map = new TileMap(tileLayoutOf(sides, rule, crew?.threads), limit);
    this.generations = [0, 1].map((turn) => new TileCells(this.map, turn));
    this.reaches = [0, 1].map((turn) => new Reach(sides, turn));
  }

  get now(): TileCells {
    return this.generations[this.turn];
  }

  get before(): TileCells {
    return this.generations[1 - this.turn];
  }

  set(point: Point, state: number): void {
    const { now } = this;
    const id = now.idAt(point);
    if (id < 0 && state === 0) return;
    const tile = this.tileOf(id);
    const block = (tile + this.map.layout.cells[this.turn]) >> 2;
    const bit = now.bitOf(point);
    const old = now.write(block, bit, state);
    if (state === old) return;
    const born = Number(state === 1) - Number(old === 1);
    this.noteEdit(tile, bit, born, Math.sign(state) - Math.sign(old));
  }

  addRun(start: Point, length: number, bits: BitPlane): void {
    const { now, map, sides } = this;
    const point = [...start];
    for (let i = 0; i < length;) {
      point[0] = start[0] + i;
      const bit = now.bitOf(point);
      const end = Math.min(length, i + sides[0] - (bit & (sides[0] - 1)));
      const row = bitsAt(bits, i, end - i);
      i = end;
      if (row === 0) continue;
      const tile = this.tileOf(now.idAt(point));
      map.words[((tile + map.layout.cells[this.turn]) >> 2) + (bit >> 5)] |= row << bit;
      const born = countBits(row);
      this.noteEdit(tile, bit + lowestBit(row), born, born);
      this.noteEdit(tile, bit + 31 - Math.clz32(row), 0, 0);
    }
  }

  step(): void {
    if (this.map.index.size > this.sweepAt || !this.wake()) {
      this.sweep();
      if (!this.wake()) throw outOfMemory(this.map.limit);
      this.sweepAt = 2 * this.map.index.size + SPARE_TILES;
    }
    const { awake, awakeCount, changed, before: written } = this;
    const isLarge = awakeCount * this.map.layout.planeBytes >= MIN_SHARED_BYTES;
    const { job, own, isShared } = this.workFor(isLarge);
    const { list } = job;
    const { words, parts, shift } = this.map;
    const turn = 1 - this.turn;
    let { population, occupied } = written;
    list[0] = awakeCount;
    for (let i = 0; i < awakeCount; i++) {
      const tile = (list[2 * i + 1] = awake[i]);
      list[2 * i + 2] = parts[tile >> shift];
      parts[tile >> shift] = 0;
      population -= words[(tile >> 2) + POPULATION + turn];
      occupied -= words[(tile >> 2) + OCCUPIED + turn];
    }
    if (isShared && isLarge) this.crew?.run(job, own, this.turn);
    else own.step(this.turn, 0, 1);
    this.turn = turn;
    this.changedCount = 0;
    for (let i = 0; i < awakeCount; i++) {
      const header = awake[i] >> 2;
      const before = words[header + CHANGES];
      // An edited generation does not follow from the one before, so it must be written over too.
      const changes = list[2 * i + 2] | (before & EDITED ? before ^ EDITED : 0);
      population += words[header + POPULATION + turn];
      occupied += words[header + OCCUPIED + turn];
      words[header + CHANGES] = changes;
      if (changes !== 0) changed[this.changedCount++] = awake[i];
    }
    written.population = population;
    written.occupied = occupied;
  }

  clear(): void {
    this.map.index.clear();
    for (const cells of this.generations) cells.population = cells.occupied = 0;
    this.turn = this.changedCount = this.awakeCount = 0;
    this.sweepAt = SPARE_TILES;
  }

  bytes(): number {
    return this.map.address(this.map.index.size);
  }

  /** The first large step moves the tiles to shared memory, if there is a crew and room for that. */
  private workFor(isLarge: boolean): NonNullable<Tiles['work']> {
    const { map, rule, work } = this;
    const wantsSharing = isLarge && this.crew !== undefined && !work?.isShared;
    if (work && !wantsSharing) return work;
    const isShared = wantsSharing && map.share();
    if (wantsSharing && !isShared) this.crew = undefined;
    const { layout, memory } = map;
    const compile = (): WebAssembly.Module => compileTileKernel(layout, rule, isShared);
    const module = keptModule(['tiles', layout, rule, isShared], compile);
    const listBytes = 4 + 8 * Math.ceil(map.limit / layout.tileBytes);
    const list = isShared ? new Int32Array(new SharedArrayBuffer(listBytes)) : [];
    const job = { module, memory, list, scratchBytes: layout.scratchBytes };
    return (this.work = { job, own: tileStepperFor(job, 0), isShared });
  }

  /** The tile that `idAt` has just looked for, which is made if it was not found. */
  private tileOf(id: number): number {
    const tile = id < 0 ? this.map.add(this.now.position) : this.map.address(id);
    if (tile === 0) throw outOfMemory(this.map.limit);
    return tile;
  }

  /** Notes a change at this bit, and that so many more cells are alive, and are not dead. */
  private noteEdit(tile: number, bit: number, born: number, added: number): void {
    const { turn, now } = this;
    const { words } = this.map;
    const header = tile >> 2;
    words[header + POPULATION + turn] += born;
    now.population += born;
    words[header + OCCUPIED + turn] += added;
    now.occupied += added;
    if (words[header + CHANGES] === 0) this.changed[this.changedCount++] = tile;
    words[header + CHANGES] |= EDITED | changeAt(this.sides, turn, bit);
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

  /** Drops the empty tiles. */
  private sweep(): void {
    const { map } = this;
    const counts = [OCCUPIED, OCCUPIED + 1, CHANGES];
    map.keep((tile) => counts.some((word) => map.words[(tile >> 2) + word] !== 0));
    this.changedCount = 0;
    for (let id = 0; id < map.index.size; id++) {
      const tile = map.address(id);
      if (map.words[(tile >> 2) + CHANGES] !== 0) this.changed[this.changedCount++] = tile;
    }
  }
}
