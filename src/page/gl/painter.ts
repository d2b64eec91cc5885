/** Draws a model with WebGL2. Its shapes are uploaded once, and a camera is only a few uniforms. */
import * as twgl from 'twgl.js';
import { clamp } from '../../engine/shape.js';
import { toLight } from '../../renderer/raster/light.js';
import type { Shot } from '../../renderer/frame.js';
import { Eye, type Placing } from '../../renderer/lit/eye.js';
import { hazeIn, lampFor } from '../../renderer/lit/lights.js';
import { BLUNTING, ORGANS, PURITY, SAMPLES, SHELL } from '../../renderer/volume/glass.js';
import { sideLightsOf } from '../../renderer/shapes/ghost.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { type Model, type Part, SPOT, SPOTS_A_ROW, type Volume } from '../messages.js';
import { type Program, sourcesOf } from './shaders.js';

/** The text of `volume.frag`, which `tasks/bundle.ts` fills in. Its vertices cover the canvas. */
declare const VOLUME_SHADER: string;
const COVER = `#version 300 es
void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1, 0, 1); }`;
const GLASS = { SHELL, ORGANS: ORGANS.flat(), SAMPLES, BLUNTING, PURITY };
const SHADOW_SIDE = 1024;
/** The least and the most rays across a cell of a volume. It gets fewer while a frame takes longer than this. */
const RAYS = [3, 18] as const;
const SLOW_MS = 60;

/** Draws one part of a model, from the textures and buffers that hold it. */
type Draw = (shot: Shot, placing: Placing) => void;

/** It throws if the driver cannot do what is asked of it. */
export class Painter {
  private readonly programs: Partial<Record<Program | 'VOLUME', twgl.ProgramInfo>> = {};
  /** The depths that the sun sees. They are kept for as long as the sun and the shapes stay put. */
  private readonly shadows: twgl.FramebufferInfo;
  private shadowed?: { part: Part; sun: string };
  /** The model that was uploaded last. */
  private model?: Model;
  private draws: Draw[] = [];
  private rays = 6;
  /** Each deletes something that holds the model. */
  private readonly deletions: (() => void)[] = [];

  constructor(private readonly gl: WebGL2RenderingContext) {
    const depths = {
      internalFormat: gl.DEPTH_COMPONENT24,
      type: gl.UNSIGNED_INT,
      compareMode: gl.COMPARE_REF_TO_TEXTURE,
      attachmentPoint: gl.DEPTH_ATTACHMENT,
    };
    this.shadows = twgl.createFramebufferInfo(gl, [depths], SHADOW_SIDE, SHADOW_SIDE);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** `placings` has one for each part of the model. */
  draw(model: Model, shot: Shot, placings: readonly Placing[]): void {
    const { canvas } = this.gl;
    if (model !== this.model) {
      for (const deletion of this.deletions.splice(0)) deletion();
      this.draws = model.map((part) => ('spots' in part ? this.solid(part) : this.volume(part)));
      this.model = model;
    }
    const coarse = shot.look.isVolume ? this.coarseness(placings[0].eye) : 1;
    const [width, height] = [shot.look.width, shot.look.height].map((x) => Math.round(x / coarse));
    // Setting the size is slow, even if it stays the same.
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.begin(null);
    this.draws.forEach((draw, i) => draw(shot, placings[i]));
  }

  /** The shot's pixels to one ray. WebGL draws in its own time, which shows only in how late the frame after next is. */
  private coarseness({ framing }: Eye): number {
    const began = Date.now();
    const adjust = (): void => {
      const frame = (Date.now() - began) / 2;
      const gain = frame > SLOW_MS ? 0.7 : frame < SLOW_MS / 2 ? 1.2 : 1;
      this.rays = clamp(this.rays * gain, ...RAYS);
    };
    requestAnimationFrame(() => requestAnimationFrame(adjust));
    return Math.ceil(framing.scale / this.rays);
  }

  private volume({ layers, ramp }: Volume): Draw {
    const { gl } = this;
    const textures = layers.map(({ grid: { shape, matter } }) =>
      this.texture(shape, { src: matter, internalFormat: gl.RGBA16F, minMag: gl.LINEAR }),
    );
    return (shot, placing) => {
      const fineness = this.clip(shot, placing);
      layers.forEach(({ grid, glass, byValue }, i) => {
        this.use('VOLUME', uniformsOf(shot, placing), grid, glass, GLASS, {
          matter: textures[i],
          fineness,
          hasShadow: placing.level !== undefined && glass.flesh[0] > 0,
          byValue,
          ramp,
        });
        gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
      });
    };
  }

  private solid(part: Part): Draw {
    const { gl } = this;
    const { spots, count, axes, skin } = part;
    const { values, shape, low, pitch } = part.occupancy;
    const extent = shape.map((side) => side * pitch);
    // A ball that holds the shapes, with room for a blur of their shadow.
    const middle = low.map((x, axis) => x + extent[axis] / 2);
    const radius = 0.55 * Math.hypot(...extent);
    const texels = [(SPOTS_A_ROW * SPOT) / 4, spots.length / (SPOTS_A_ROW * SPOT)];
    const min = gl.LINEAR_MIPMAP_LINEAR;
    const own = {
      spots: this.texture(texels, { src: spots, internalFormat: gl.RGBA32F, minMag: gl.NEAREST }),
      occupancy: this.texture(shape, { src: values, internalFormat: gl.R8, min }),
    };
    gl.generateMipmap(gl.TEXTURE_3D);
    const bounds = { axes, low, extent, pitch, radius };
    const kind = skin ? 'SKIN' : axes ? 'BOXES' : 'BEADS';
    // A box is the three faces that look towards the eye, and a bead is one square.
    const drawSpots = (): void => gl.drawArrays(gl.TRIANGLES, 0, count * (axes ? 18 : 6));
    const drawSolid = skin ? this.mesh(skin) : drawSpots;
    const drawGhost = part.ghost && this.mesh(part.ghost);
    return (shot, placing) => {
      const { sun } = shot.lighting;
      const sunEye = sunEyeOf(middle, radius, sun);
      if (this.shadowed?.part !== part || this.shadowed.sun !== String(sun)) {
        this.shadowed = { part, sun: String(sun) };
        this.begin(this.shadows);
        const size = [SHADOW_SIDE, SHADOW_SIDE];
        this.use(`${kind} DEPTH`, own, bounds, sunEye, sunEye.framing, { size });
        drawSolid();
      }
      this.clip(shot, placing);
      const [shadows] = this.shadows.attachments;
      const sunAxes = [sunEye.right, sunEye.down, sunEye.towards].flat();
      const uniforms = { ...own, ...bounds, ...uniformsOf(shot, placing), shadows, sunAxes };
      if (placing.level !== undefined) {
        this.use('FLOOR', uniforms);
        gl.drawArrays(gl.TRIANGLES, 0, 6);
      }
      this.use(kind, uniforms);
      drawSolid();
      if (drawGhost) this.use('GHOST', uniforms);
      drawGhost?.();
    };
  }

  /** Gives the function that draws it. */
  private mesh({ vertices, triangles }: Mesh): () => void {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffers = [
      twgl.createBufferFromTypedArray(gl, triangles, gl.ELEMENT_ARRAY_BUFFER),
      twgl.createBufferFromTypedArray(gl, vertices),
    ];
    for (const i of [0, 1, 2]) {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, 3, gl.FLOAT, false, 4 * VERTEX, 12 * i);
    }
    gl.bindVertexArray(null);
    this.deletions.push(() => gl.deleteVertexArray(array));
    this.deletions.push(...buffers.map((each) => () => gl.deleteBuffer(each)));
    return () => {
      gl.bindVertexArray(array);
      if (triangles.length > 0) gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0);
      gl.bindVertexArray(null);
    };
  }

  private texture(shape: readonly number[], options: twgl.TextureOptions): WebGLTexture {
    const { gl } = this;
    const [width, height, depth] = shape;
    if (Math.max(...shape) > gl.getParameter(depth ? gl.MAX_3D_TEXTURE_SIZE : gl.MAX_TEXTURE_SIZE))
      throw new Error('the model is too large for a texture');
    const target = depth ? gl.TEXTURE_3D : gl.TEXTURE_2D;
    const form = { target, width, height, depth, wrap: gl.CLAMP_TO_EDGE, auto: false };
    const texture = twgl.createTexture(gl, { ...form, ...options });
    this.deletions.push(() => gl.deleteTexture(texture));
    return texture;
  }

  /** Empties the canvas or the sun's picture, to draw on all of it. */
  private begin(target: twgl.FramebufferInfo | null): void {
    const { gl } = this;
    const { width, height } = target ?? gl.canvas;
    twgl.bindFramebufferInfo(gl, target);
    gl.scissor(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** Draws from now on in one panel of the canvas, and gives the canvas's pixels to one of the shot's. */
  private clip({ look }: Shot, { clip: { x, y, width, height } }: Placing): number {
    const { gl } = this;
    const share = gl.canvas.width / look.width;
    const bottom = gl.canvas.height - share * (y + height);
    twgl.bindFramebufferInfo(gl, null);
    gl.scissor(share * x, bottom, share * width + 0.5, share * height + 0.5);
    return share;
  }

  /** A program is compiled when it is first needed. Only solids hide what is behind them. */
  private use(program: Program | 'VOLUME', ...uniforms: object[]): void {
    const { gl } = this;
    const info = (this.programs[program] ??= twgl.createProgramInfo(
      gl,
      program === 'VOLUME' ? [COVER, VOLUME_SHADER] : sourcesOf(program),
    ));
    const isSolid = !['VOLUME', 'GHOST', 'FLOOR'].includes(program);
    gl[isSolid || program === 'GHOST' ? 'enable' : 'disable'](gl.DEPTH_TEST);
    gl[isSolid ? 'disable' : 'enable'](gl.BLEND);
    gl.depthMask(isSolid);
    gl.useProgram(info.program);
    twgl.setUniforms(info, Object.assign({}, ...uniforms));
  }
}

/** The sun looks at all of the shapes, from very far off. */
function sunEyeOf(target: number[], radius: number, [x, y, z]: readonly number[]): Eye {
  const half = SHADOW_SIDE / 2;
  return new Eye(
    { target, centre: [half, half], scale: half / radius, perspective: 0, reach: 0, bottom: 0 },
    { yaw: (Math.atan2(x, y) * 180) / Math.PI, pitch: (Math.asin(z) * 180) / Math.PI },
  );
}

/** The camera and the light, for every program that draws on the canvas. */
function uniformsOf({ look, lighting }: Shot, { eye, level = 0 }: Placing): object {
  const air = toLight(look.scheme.background);
  return {
    ...eye,
    ...eye.framing,
    ...lighting,
    size: [look.width, look.height],
    lamp: lampFor(eye, lighting.sun),
    haze: hazeIn(air),
    sides: sideLightsOf(look.scheme).flat(),
    air,
    level,
  };
}
