/** One part of a model, as the textures and buffers that WebGL holds. */
import type { Point } from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { type Part, SPOT, SPOTS_A_ROW } from '../messages.js';
import type { SolidKind } from './shaders.js';

export const SHADOW_SIDE = 1024;
const ROW_TEXELS = (SPOTS_A_ROW * SPOT) / 4;

export class HeldPart {
  shape: SolidKind = 'BOXES';
  /** A ball that holds the shapes, with room for a blur of their shadow. */
  middle: Point = [];
  radius = 1;
  uniforms = {};
  /** The sun that `shadows` was drawn for. */
  shadowed?: string;
  readonly shadows: WebGLTexture;
  readonly shadowTarget: WebGLFramebuffer;
  readonly ghost: HeldMesh;
  private readonly skin: HeldMesh;
  private readonly spots: WebGLTexture;
  private readonly occupancy: WebGLTexture;
  private count = 0;

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.skin = new HeldMesh(gl);
    this.ghost = new HeldMesh(gl);
    this.spots = textureOf(gl, gl.TEXTURE_2D, gl.NEAREST);
    this.occupancy = textureOf(gl, gl.TEXTURE_3D, gl.LINEAR_MIPMAP_LINEAR);
    this.shadows = textureOf(gl, gl.TEXTURE_2D, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadows, 0);
  }

  hold({ spots, count, axes, skin, ghost, occupancy }: Part): void {
    const { gl } = this;
    const { values, shape, low, pitch } = occupancy;
    const [nx, ny, nz] = shape;
    const extent = shape.map((side) => side * pitch);
    const rows = Math.ceil(count / SPOTS_A_ROW) || 1;
    gl.bindTexture(gl.TEXTURE_2D, this.spots);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, ROW_TEXELS, rows, 0, gl.RGBA, gl.FLOAT, spots);
    gl.bindTexture(gl.TEXTURE_3D, this.occupancy);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, nx, ny, nz, 0, gl.RED, gl.UNSIGNED_BYTE, values);
    gl.generateMipmap(gl.TEXTURE_3D);
    this.skin.hold(skin);
    this.ghost.hold(ghost);
    this.shape = skin ? 'SKIN' : axes ? 'BOXES' : 'BEADS';
    this.count = count;
    this.middle = low.map((x, axis) => x + extent[axis] / 2);
    this.radius = 0.55 * Math.hypot(...extent);
    this.shadowed = undefined;
    this.uniforms = { spots: this.spots, occupancy: this.occupancy, axes, low, extent, pitch };
  }

  /** A box is the three faces that look towards the eye, and a bead is one square. */
  drawSolid(): void {
    const { gl, shape, count } = this;
    if (shape === 'SKIN') this.skin.draw();
    else gl.drawArrays(gl.TRIANGLES, 0, count * (shape === 'BOXES' ? 18 : 6));
  }
}

class HeldMesh {
  count = 0;
  private readonly array: WebGLVertexArrayObject;
  private readonly vertices: WebGLBuffer;

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.array = gl.createVertexArray();
    this.vertices = gl.createBuffer();
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices);
    for (const i of [0, 1, 2]) {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, 3, gl.FLOAT, false, 4 * VERTEX, 12 * i);
    }
    gl.bindVertexArray(null);
  }

  hold(mesh?: Mesh): void {
    const { gl } = this;
    this.count = mesh?.triangles.length ?? 0;
    if (!mesh) return;
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, mesh.vertices, gl.DYNAMIC_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles, gl.DYNAMIC_DRAW);
    gl.bindVertexArray(null);
  }

  draw(): void {
    const { gl, count } = this;
    gl.bindVertexArray(this.array);
    if (count > 0) gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0);
    gl.bindVertexArray(null);
  }
}

/** `far` is the filter for a texture that is seen small. */
export function textureOf(gl: WebGL2RenderingContext, kind: number, far: number): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(kind, texture);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, far);
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, far === gl.NEAREST ? far : gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
    gl.texParameteri(kind, axis, gl.CLAMP_TO_EDGE);
  return texture;
}
