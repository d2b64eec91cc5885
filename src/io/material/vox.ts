/**
 * MagicaVoxel's files: models of voxels, and a graph of nodes that places and turns them. The parsers
 * on npm make an object or a mesh of each voxel, at gigabytes for a full model, so the chunks are read here.
 */
import { composed, imageOf, type Isometry, reflection } from '../../engine/cells/symmetry.js';
import { InputError } from '../../engine/error.js';
import { type Point, range } from '../../engine/shape.js';
import type { Reading, VisitRun } from '../../patterns/reading.js';

const MAX_VOXELS = 2 ** 26;
const MAX_DEPTH = 1000;
const MAX_PLACINGS = 2 ** 16;

interface Model {
  readonly size: readonly number[];
  /** Four bytes each: x, y, z and a colour. */
  readonly voxels: Buffer;
}

/** A rotation by quarter turns or a mirror, and then a move. */
type Pose = Isometry & { readonly move: Point };

interface Node {
  readonly children?: readonly number[];
  readonly model?: number;
  readonly pose?: Pose;
  readonly layer?: number;
  readonly isHidden?: boolean;
}

/** Reads the fields of a chunk in turn. Past its end, Buffer throws. */
class Fields {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  int(): number {
    return this.bytes.readInt32LE((this.at += 4) - 4);
  }

  /** A count, and then that many items. */
  list<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let left = this.int(); left > 0; left--) items.push(item());
    return items;
  }

  /** A count, and then that many items of `width` bytes. */
  block(width: number): Buffer {
    const length = width * this.int();
    if (length < 0 || this.at + length > this.bytes.length) throw new Error('a chunk is cut short');
    return this.bytes.subarray(this.at, (this.at += length));
  }

  attributes(): Record<string, string | undefined> {
    return Object.fromEntries(this.list(() => [`${this.block(1)}`, `${this.block(1)}`]));
  }
}

export function readVox(file: Buffer): Reading {
  const models: Model[] = [];
  const nodes = new Map<number, Node>();
  const hiddenLayers = new Set<number | undefined>();
  let size: number[] = [];
  if (20 + file.readUInt32LE(16) > file.length) throw new Error('it is cut short');
  // Every chunk is a child of the first, so they can be read one after another.
  for (let at = 8; at + 12 <= file.length; at += 12 + file.readUInt32LE(at + 4)) {
    const name = file.toString('latin1', at, at + 4);
    const fields = new Fields(file.subarray(at + 12, at + 12 + file.readUInt32LE(at + 4)));
    if (name === 'SIZE') size = range(3).map(() => fields.int());
    else if (name === 'XYZI') models.push({ size, voxels: fields.block(4) });
    else if (/^(nTRN|nGRP|nSHP|LAYR)$/.test(name)) {
      const id = fields.int();
      const isHidden = fields.attributes()._hidden === '1';
      if (name !== 'LAYR') nodes.set(id, { isHidden, ...nodeOf(name, fields) });
      else if (isHidden) hiddenLayers.add(id);
    }
  }

  const placed: { model: Model; pose: Pose }[] = [];
  let voxels = 0;
  let visits = 0;
  const place = (id: number, outer: Pose, depth: number): void => {
    const node = nodes.get(id);
    if (!node) throw new Error(`node ${id} is missing`);
    if (depth > MAX_DEPTH)
      throw new Error(`node ${id} is inside itself, or over ${MAX_DEPTH} deep`);
    if (node.isHidden || hiddenLayers.has(node.layer)) return;
    const pose = node.pose
      ? { ...composed(node.pose, outer), move: moved(node.pose.move, outer) }
      : outer;
    if (node.model !== undefined) {
      const model = models[node.model];
      if (!model) throw new Error(`model ${node.model} is missing`);
      voxels += model.voxels.length / 4;
      placed.push({ model, pose });
    }
    if (++visits > MAX_PLACINGS || voxels > MAX_VOXELS)
      throw new InputError(
        `the scene is past the limit of ${MAX_PLACINGS} nodes or ${MAX_VOXELS} voxels; hide a part of it`,
      );
    for (const child of node.children ?? []) place(child, pose, depth + 1);
  };
  // With no graph, several models are the frames of an animation.
  if (nodes.size === 0) nodes.set(0, { model: 0 });
  // MagicaVoxel's y runs away from the viewer, and the picture's towards.
  place(0, { ...reflection(3, 1), move: [0, 0, 0] }, 0);
  return {
    rank: 3,
    scan: (visit) => placed.forEach(({ model, pose }) => scanModel(model, pose, visit)),
  };
}

const moved = (point: Point, pose: Pose): Point =>
  imageOf(point, pose).map((x, axis) => x + pose.move[axis]);

function scanModel({ size, voxels }: Model, pose: Pose, visit: VisitRun): void {
  // A model turns about the corner of its middle voxel, so it is the first voxel's centre that is moved.
  const origin = moved(
    size.map((side) => 0.5 - (side >> 1)),
    pose,
  ).map(Math.floor);
  const { order, flips } = pose;
  const point = [0, 0, 0];
  for (let at = 0; at < voxels.length; at += 4) {
    for (let axis = 0; axis < 3; axis++) {
      const x = voxels[at + order[axis]];
      point[axis] = flips[axis] ? origin[axis] - x : origin[axis] + x;
    }
    visit(point, 1, 1, 0);
  }
}

/** An animated node gives its first frame. */
function nodeOf(name: string, fields: Fields): Node {
  if (name === 'nGRP') return { children: fields.list(() => fields.int()) };
  if (name === 'nSHP') return { model: fields.int() > 0 ? fields.int() : undefined };
  const [child, , layer] = range(3).map(() => fields.int());
  const [first = {}] = fields.list(() => fields.attributes());
  return { children: [child], layer, pose: poseOf(first) };
}

/** `_r` has two bits for the column of each of the first two rows, and then a bit for each row's sign. */
function poseOf({ _r = '4', _t = '0 0 0' }: Record<string, string | undefined>): Pose {
  const bits = Number(_r);
  const order = [bits & 3, (bits >> 2) & 3, 3 - (bits & 3) - ((bits >> 2) & 3)];
  const move = _t.trim().split(/\s+/).map(Number);
  if (order.toSorted().join() !== '0,1,2' || move.filter(Number.isFinite).length !== 3)
    throw new Error('a node has no true place');
  return { order, flips: order.map((_, row) => (bits & (16 << row)) > 0), move };
}
