/** Draws a model with WebGL2. Its shapes are uploaded once, and a camera is only a few uniforms. */
import { createProgramInfo, type ProgramInfo, setUniforms } from 'twgl.js';
import { dot } from '../../engine/shape.js';
import type { Xy } from '../../renderer/raster/draw.js';
import { toLight } from '../../renderer/raster/light.js';
import type { Shot } from '../../renderer/frame.js';
import { Eye, type Placing } from '../../renderer/lit/eye.js';
import { hazeIn, lampFor } from '../../renderer/lit/lights.js';
import { BLUNTING, ORGANS, PURITY, SAMPLES, SKIN } from '../../renderer/volume/glass.js';
import { sideLightsOf } from '../../renderer/shapes/ghost.js';
import { type Model, type Part, SPOTS_A_ROW, type Volume } from '../messages.js';
import { type Program, sourcesOf } from './shaders.js';
import { HeldPart, SHADOW_SIDE, textureOf } from './held-part.js';

/** The text of `volume.frag`, which `tasks/bundle.ts` fills in. Its vertices cover the canvas. */
declare const VOLUME_SHADER: string;
const COVER = `#version 300 es
void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1, 0, 1); }`;
const GLASS = { SKIN, ORGANS: ORGANS.flat(), SAMPLES, BLUNTING, PURITY };

type Uniforms = Record<string, unknown>;

export class Painter {
  private readonly programs = new Map<Program | 'VOLUME', ProgramInfo>();
  private readonly parts: HeldPart[] = [];
  /** The textures of each panel's volume, by its layers. */
  private readonly grids: WebGLTexture[][] = [];
  private model: Model = [];

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Says whether the model's textures are within the driver's limits. */
  hold(model: Model): boolean {
    const { gl } = this;
    const fits = (shape: readonly number[]): boolean =>
      Math.max(...shape) <= gl.getParameter(gl.MAX_3D_TEXTURE_SIZE);
    const isWithin = (part: Part | Volume): boolean =>
      'layers' in part
        ? part.layers.every(({ grid }) => fits(grid.shape))
        : part.count <= SPOTS_A_ROW * gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (!model.every(isWithin)) return false;
    this.model = model;
    model.forEach((part, i) => {
      if ('spots' in part) return (this.parts[i] ??= new HeldPart(gl)).hold(part);
      part.layers.forEach(({ grid }, layer) => {
        const [nx, ny, nz] = grid.shape;
        const texture = ((this.grids[i] ??= [])[layer] ??= textureOf(gl, gl.TEXTURE_3D, gl.LINEAR));
        gl.bindTexture(gl.TEXTURE_3D, texture);
        gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA16F, nx, ny, nz, 0, gl.RGBA, gl.FLOAT, grid.matter);
      });
    });
    return true;
  }

  /** `placings` has one for each part of the model. The canvas may have fewer pixels than the shot. */
  draw(shot: Shot, placings: readonly Placing[]): void {
    const { gl, model } = this;
    const { width, height } = gl.canvas;
    const share = width / shot.look.width;
    model.forEach((part, i) => 'spots' in part && this.castShadows(this.parts[i], shot));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    model.forEach((part, i) => {
      const { x, y, width: across, height: down } = placings[i].clip;
      gl.scissor(share * x, height - share * (y + down), share * across + 0.5, share * down + 0.5);
      if ('spots' in part) this.drawPart(this.parts[i], shot, placings[i]);
      else this.drawVolume(part, this.grids[i], shot, placings[i]);
    });
    gl.disable(gl.SCISSOR_TEST);
  }

  private drawVolume(
    { layers, ramp }: Volume,
    textures: readonly WebGLTexture[],
    { look, lighting: { sun } }: Shot,
    { eye, level }: Placing,
  ): void {
    const { gl } = this;
    const { centre, scale } = eye.framing;
    const share = gl.canvas.width / look.width;
    gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    layers.forEach(({ grid, glass, byValue }, i) => {
      this.use('VOLUME', {
        ...eye,
        ...eye.framing,
        ...grid,
        ...glass,
        ...GLASS,
        matter: textures[i],
        centre: [share * centre[0], gl.canvas.height - share * centre[1]],
        scale: share * scale,
        air: toLight(look.scheme.background),
        hasShadow: level !== undefined && glass.flesh[0] > 0,
        level: level ?? 0,
        byValue,
        ramp,
        sun,
      });
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    });
    gl.disable(gl.BLEND);
  }

  /** The sun's picture is kept for as long as the sun and the shapes stay put. */
  private castShadows(part: HeldPart, { lighting: { sun } }: Shot): void {
    const { gl } = this;
    if (part.shadowed === String(sun)) return;
    part.shadowed = String(sun);
    gl.bindFramebuffer(gl.FRAMEBUFFER, part.shadowTarget);
    gl.viewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    const uniforms = uniformsOf(sunEyeOf(part, sun), SHADOW_SIDE, SHADOW_SIDE, part.radius);
    this.use(`${part.shape} DEPTH`, { ...uniforms, ...part.uniforms });
    part.drawSolid();
  }

  private drawPart(part: HeldPart, { look, lighting }: Shot, { eye, level }: Placing): void {
    const { gl } = this;
    const { sun, ghost } = lighting;
    const { target, reach } = eye.framing;
    const air = toLight(look.scheme.background);
    const sunEye = sunEyeOf(part, sun);
    const depth = 2 * (part.radius + Math.hypot(...target.map((x, i) => x - part.middle[i])));
    const uniforms = {
      ...uniformsOf(eye, look.width, look.height, depth),
      ...part.uniforms,
      sunEye: uniformsOf(sunEye, SHADOW_SIDE, SHADOW_SIDE, part.radius).eye,
      texel: sunEye.framing.scale / SHADOW_SIDE,
      shadows: part.shadows,
      lamp: lampFor(eye, sun),
      haze: hazeIn(air),
      sides: sideLightsOf(look.scheme).flat(),
      sun,
      air,
      target,
      reach,
      level,
      ghost,
    };
    if (level !== undefined) {
      gl.disable(gl.DEPTH_TEST);
      this.use('FLOOR', uniforms);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
    gl.enable(gl.DEPTH_TEST);
    this.use(part.shape, uniforms);
    part.drawSolid();
    if (!part.ghost.count) return;
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.use('GHOST', uniforms);
    part.ghost.draw();
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** A program is compiled when it is first needed. */
  private use(program: Program | 'VOLUME', uniforms: Uniforms): void {
    const { gl, programs } = this;
    const info =
      programs.get(program) ??
      createProgramInfo(
        gl,
        program === 'VOLUME' ? [COVER, VOLUME_SHADER] : sourcesOf(program),
        (message) => {
          throw new Error(message);
        },
      );
    programs.set(program, info);
    gl.useProgram(info.program);
    setUniforms(info, uniforms);
  }
}

/** The sun looks at all of the shapes, from very far off. */
function sunEyeOf({ middle: target, radius }: HeldPart, [x, y, z]: readonly number[]): Eye {
  const centre: Xy = [SHADOW_SIDE / 2, SHADOW_SIDE / 2];
  return new Eye(
    { target, centre, scale: centre[0] / radius, perspective: 0, reach: radius, bottom: 0 },
    { yaw: (Math.atan2(x, y) * 180) / Math.PI, pitch: (Math.asin(z) * 180) / Math.PI },
  );
}

/** `eye` takes a place to the canvas as `Eye.project` does. It keeps what is within `depth` of the target. */
function uniformsOf(eye: Eye, width: number, height: number, depth: number): Uniforms {
  const { right, down, towards, position } = eye;
  const { target, centre, scale, perspective } = eye.framing;
  const along = (vector: readonly number[], gain: number): number[] =>
    [...vector, -dot(vector, target)].map((x) => gain * x);
  const w = along(towards, -perspective).map((x, i) => x + Number(i === 3));
  const x = along(right, (2 * scale) / width).map(
    (x, i) => x + w[i] * ((2 * centre[0]) / width - 1),
  );
  const y = along(down, (-2 * scale) / height).map(
    (x, i) => x + w[i] * (1 - (2 * centre[1]) / height),
  );
  const matrix = [...x, ...y, ...along(towards, -1 / depth), ...w];
  return { eye: matrix, right, down, towards, position, scale };
}
