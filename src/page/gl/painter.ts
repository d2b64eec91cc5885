/** Draws a model with WebGL2. Its shapes are uploaded once, and a camera is only a few uniforms. */
import { createProgramInfo, type ProgramInfo, setUniforms } from 'twgl.js';
import { dot } from '../../engine/shape.js';
import { toLight } from '../../renderer/raster/light.js';
import type { Shot } from '../../renderer/frame.js';
import { Eye, type Placing } from '../../renderer/lit/eye.js';
import { hazeIn, lampFor } from '../../renderer/lit/lights.js';
import { sidesOf } from '../../renderer/shapes/veils.js';
import type { Model } from '../messages.js';
import { type Program, sourcesOf } from './shaders.js';
import { HeldPart, SHADOW_SIDE } from './held-part.js';

type Uniforms = Record<string, unknown>;

export class Painter {
  private readonly programs = new Map<Program, ProgramInfo>();
  private readonly parts: HeldPart[] = [];

  constructor(private readonly gl: WebGL2RenderingContext) {}

  hold(model: Model): void {
    model.forEach((part, i) => (this.parts[i] ??= new HeldPart(this.gl)).hold(part));
  }

  /** `placings` has one for each part of the model. */
  draw(shot: Shot, placings: readonly Placing[]): void {
    const { gl } = this;
    const { width, height } = shot.look;
    placings.forEach((_, i) => this.castShadows(this.parts[i], shot));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    placings.forEach((placing, i) => {
      const { x, y, width: across, height: down } = placing.clip;
      gl.scissor(x, height - y - down, across, down);
      this.drawPart(this.parts[i], shot, placing);
    });
    gl.disable(gl.SCISSOR_TEST);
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
      sides: sidesOf(look.scheme).flat(),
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
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.use('GHOST', uniforms);
    part.ghost.draw();
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** A program is compiled when it is first needed. */
  private use(program: Program, uniforms: Uniforms): void {
    const { gl, programs } = this;
    const info =
      programs.get(program) ??
      createProgramInfo(gl, sourcesOf(program), (message) => {
        throw new Error(message);
      });
    programs.set(program, info);
    gl.useProgram(info.program);
    setUniforms(info, uniforms);
  }
}

/** The sun looks at all of the shapes, from very far off. */
function sunEyeOf({ middle, radius }: HeldPart, [x, y, z]: readonly number[]): Eye {
  const half = SHADOW_SIDE / 2;
  return new Eye(
    {
      target: middle,
      centre: [half, half],
      scale: half / radius,
      perspective: 0,
      reach: radius,
      bottom: 0,
    },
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
  return {
    eye: [...x, ...y, ...along(towards, -1 / depth), ...w],
    right,
    down,
    towards,
    position,
    scale,
  };
}
