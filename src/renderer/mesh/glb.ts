/** Binary glTF, with a colour at each vertex. The model stands on the origin, and a cell is one unit. */
import { type Accessor, Document, type Node, type TypedArray, WebIO } from '@gltf-transform/core';
import type { Box, Point } from '../../engine/shape.js';
import type { TriangleMesh } from './triangles.js';

/** A frame comes in this fraction of a frame early, so that a player's rounding cannot show the one before. */
const EARLY = 0.01;

export class Glb {
  private readonly document = new Document();
  private readonly scene = this.document.createScene();
  private readonly material = this.document
    .createMaterial('cells')
    .setMetallicFactor(0)
    .setRoughnessFactor(0.7);
  private readonly nodes: Node[] = [];

  constructor(stamp: string) {
    this.document.getRoot().setDefaultScene(this.scene).getAsset().extras = { comment: stamp };
  }

  /** It takes over the mesh's arrays. The middle of the box's floor becomes the origin. */
  add(
    { positions, normals, colours, triangles }: TriangleMesh,
    { low, high }: Box,
    name = 'cells',
  ): this {
    const node = this.document.createNode(name);
    this.scene.addChild(node);
    this.nodes.push(node);
    if (triangles.length === 0) return this;
    const indices = positions.length / 3 < 2 ** 16 ? Uint16Array.from(triangles) : triangles;
    const origin = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2]];
    const primitive = this.document
      .createPrimitive()
      .setAttribute('POSITION', this.accessor(upright(positions, origin)))
      .setAttribute('NORMAL', normals ? this.accessor(upright(normals)) : null)
      .setAttribute('COLOR_0', this.accessor(colours))
      .setIndices(this.accessor(indices.reverse(), 'SCALAR'))
      .setMaterial(this.material);
    node.setMesh(this.document.createMesh(name).addPrimitive(primitive));
    return this;
  }

  /**
   * Shows what has been added in turn, as the frames of a film. glTF cannot change a mesh's triangles, so
   * each is scaled to nothing outside its own frame. A viewer that does not play shows `stillIndex`.
   */
  animate(fps: number, stillIndex: number): this {
    const { document, nodes } = this;
    const animation = document.createAnimation('film');
    nodes.forEach((node, index) => {
      const frames = [...new Set([0, index, index + 1])];
      const times = frames.map((frame) => Math.max(0, frame - EARLY) / fps);
      // The last frame stays when the film has ended.
      const isShown = (frame: number): boolean => Math.min(frame, nodes.length - 1) === index;
      const scales = frames.flatMap((frame) => [0, 0, 0].fill(+isShown(frame)));
      const sampler = document
        .createAnimationSampler()
        .setInterpolation('STEP')
        .setInput(this.accessor(Float32Array.from(times), 'SCALAR'))
        .setOutput(this.accessor(Float32Array.from(scales)));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('scale');
      animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
      if (index !== stillIndex) node.setScale([0, 0, 0]);
    });
    return this;
  }

  bytes(): Promise<Uint8Array> {
    return new WebIO().writeBinary(this.document);
  }

  private accessor(array: TypedArray, type: 'VEC3' | 'SCALAR' = 'VEC3'): Accessor {
    const buffer = this.document.getRoot().listBuffers()[0] ?? this.document.createBuffer();
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  }
}

/** In glTF y is up. Changing two axes round is a reflection, so the triangles' corners must be reversed too. */
function upright(vectors: Float32Array, origin: Point = [0, 0, 0]): Float32Array {
  for (let at = 0; at < vectors.length; at += 3) {
    const depth = vectors[at + 1] - origin[1];
    vectors[at] -= origin[0];
    vectors[at + 1] = vectors[at + 2] - origin[2];
    vectors[at + 2] = depth;
  }
  return vectors;
}
