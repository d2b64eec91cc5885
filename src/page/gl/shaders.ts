/** The lit renderer's light, in GLSL. Lengths are in a panel's voxels, and colours are linear light. */
import {
  type Arithmetic,
  floorShade,
  GLOSS,
  responseOf,
  seenLight,
} from '../../renderer/lit/lights.js';
import { SPOTS_A_ROW } from '../messages.js';

/** A `vec3` in a shader. */
interface Glsl extends Arithmetic<Glsl> {
  toString(): string;
}

/** Gives the statements that work out one of the renderer's own formulas, and leave it in `result`. */
function glslOf(formula: (value: (expression: string) => Glsl) => Glsl): string {
  const statements: string[] = [];
  const value = (expression: string): Glsl => {
    const name = `v${statements.length}`;
    statements.push(`vec3 ${name} = vec3(${expression});`);
    const fold =
      (join: (a: string, b: string) => string) =>
      (...others: (Glsl | number)[]): Glsl =>
        value(others.reduce<string>((sum, next) => join(sum, `vec3(${next})`), name));
    return {
      toString: () => name,
      add: fold((a, b) => `${a} + ${b}`),
      sub: fold((a, b) => `${a} - ${b}`),
      mul: fold((a, b) => `${a} * ${b}`),
      min: fold((a, b) => `min(${a}, ${b})`),
      max: fold((a, b) => `max(${a}, ${b})`),
      abs: () => value(`abs(${name})`),
      squared: () => value(`${name} * ${name}`),
      complement: () => value(`1. - ${name}`),
      reciprocal: (numerator = 1) => value(`vec3(${numerator}) / ${name}`),
    };
  };
  const result = formula(value);
  return `${statements.join(' ')} vec3 result = ${result};`;
}

const COMMON = `
precision highp float;
precision highp int;
precision highp sampler2D;
precision mediump sampler3D;
precision highp sampler2DShadow;
uniform vec3 right, down, towards, position, target, sun, lamp, air;
uniform vec2 centre, size;
uniform float scale, perspective, reach, haze, level;
uniform sampler3D occupancy;
uniform vec3 low, extent;
uniform float pitch, radius;
VARYING vec3 place, normal;
VARYING vec4 paint;
VARYING float open;
VARYING vec2 within, bevels, halves;

// As Eye.project does. The depth is from -1 to 1 within a ball about the target that holds the shapes.
vec4 project(vec3 at) {
  vec3 seen = (at - target) * mat3(right, down, towards);
  float w = 1. - perspective * seen.z, depth = 2. * (radius + distance(target, low + extent / 2.));
  return vec4(((centre * w + scale * seen.xy) * 2. / size - w) * vec2(1, -1), -seen.z / depth, w);
}

float fullAt(vec3 place, float level) {
  return textureLod(occupancy, (place - low) / extent, level).r;
}

vec3 encoded(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(max(light, 0.), vec3(1. / 2.4)) - .055, step(.0031, light));
}
`;

/** Boxes and beads have no vertices of their own: each corner fetches its spot from a texture. */
const VERTEX = `
uniform sampler2D spots;
uniform mat3 axes;
layout(location = 0) in vec3 meshPlace;
layout(location = 1) in vec3 meshNormal;
layout(location = 2) in vec3 meshTraits;

vec4 fetch(int spot, int part) {
  return texelFetch(spots, ivec2(3 * (spot % ${SPOTS_A_ROW}) + part, spot / ${SPOTS_A_ROW}), 0);
}

// The sky is dimmed by how full space is next to a surface, a little way off, and a long way.
float openness(vec3 at, vec3 ahead) {
  float far = clamp(log2(reach / pitch) - 1.5, 2.2, 4.);
  float near = 1. - .95 * fullAt(at + ahead * pitch * 2., 1.6);
  float wide = fullAt(at + (ahead + vec3(0, 0, .2)) * pitch * exp2(far) * .9, far);
  return near * near * (1. - wide / (wide + .24));
}

// An edge that another box goes on from is a groove. A free one is rounded, and catches the light.
float bevel(vec3 middle, vec3 way, float side) {
  float joined = smoothstep(.55, .95, fullAt(middle + way * (side + .5), 0.));
  float lit = max(0., dot(way, sun)) - max(0., dot(normal, sun));
  float rounded = clamp(6. * dot(way, towards), 0., 1.) * (.62 + .9 * lit) - .12;
  return rounded - joined * (.3 + rounded);
}

void main() {
  int corner = gl_VertexID % 6;
  within = vec2(corner == 1 || corner == 4 || corner == 5, corner == 2 || corner == 3 || corner == 5) * 2. - 1.;
#if defined(BOXES)
  int spot = gl_VertexID / 18, face = gl_VertexID / 6 % 3, u = (face + 1) % 3, v = (face + 2) % 3;
  vec3 middle = fetch(spot, 0).xyz, sides = fetch(spot, 1).xyz;
  // A box with full space all round it is not drawn.
  if (fullAt(middle, 1.) > .99) { gl_Position = vec4(0); return; }
  normal = axes[face] * (dot(axes[face], position - middle) < 0. ? -1. : 1.);
  halves = vec2(sides[u], sides[v]);
  place = middle + normal * sides[face] + axes[u] * within.x * halves.x + axes[v] * within.y * halves.y;
#elif defined(BEADS)
  int spot = gl_VertexID / 6;
  vec3 middle = fetch(spot, 0).xyz;
  halves = fetch(spot, 1).xy;
  normal = normalize(right * within.x + down * within.y + towards);
  place = middle + (right * within.x + down * within.y) * halves.x;
#elif defined(FLOOR)
  vec3 middle = low + extent / 2.;
  vec2 fallen = sun.xy / sun.z * (middle.z - level);
  place = vec3(middle.xy - fallen / 2. + within * (extent.xy * .7 + abs(fallen) / 2. + extent.z * .6 / sun.z), level);
#else
  place = meshPlace;
  normal = meshNormal;
  paint = vec4(meshTraits, 0);
#endif
  gl_Position = project(place);
#if defined(FLOOR)
  gl_Position.z = 0.;
#elif defined(DEPTH)
#elif defined(SKIN)
  open = openness(place + normal * .5, normal);
#elif defined(BOXES)
  paint = fetch(spot, 2);
  open = openness(place, normal) * (1. - .8 * fullAt(place + normal * pitch * .5, 0.) / pitch);
  bevels = vec2(bevel(middle, axes[u] * within.x, halves.x), bevel(middle, axes[v] * within.y, halves.y));
#elif defined(BEADS)
  paint = fetch(spot, 2);
  open = openness(middle + normal * halves.x, normal) * (1. - .5 * fullAt(middle + normal * 1.3, 0.));
#endif
}
`;

const SHADOW = `
uniform sampler2DShadow shadows;
uniform mat3 sunAxes;
out vec4 colour;

// The share of the sun that a place sees, from a spiral of samples with a radius of blur, in voxels.
float sunlight(vec3 at, float blur, int count, float twist) {
  vec3 mapped = (at - low - extent / 2.) * sunAxes / radius * vec3(.5, -.5, -.25) + .5;
  float seen = 0.;
  for (int i = 0; i < count; i++) {
    float angle = twist + 2.4 * float(i);
    vec2 offset = vec2(cos(angle), sin(angle)) * sqrt((float(i) + .5) / float(count));
    seen += texture(shadows, vec3(mapped.xy + offset * blur / (2. * radius), min(mapped.z, 1.)));
  }
  return seen / float(count);
}
`;

/** The light that leaves a point with a unit normal, which sees a share of the sun through a share of haze. */
function lightFunction(gloss: number): string {
  const body = glslOf((value) => {
    const facing = (way: string): Glsl => value(`dot(n, ${way})`);
    const shine = { gloss, viewer: facing('towards'), halfway: facing('normalize(sun + towards)') };
    const response = responseOf({
      up: value('n.z'),
      sun: facing('sun'),
      lamp: facing('lamp'),
      brightest: value('max(max(paint.r, paint.g), paint.b)'),
      glow: value('paint.a'),
      shine: gloss ? shine : undefined,
    })(value('paint.rgb'), (colour) => value(colour.join(', ')));
    const shares = { sky: value('open'), sun: value('seen'), haze: value('hazy') };
    return seenLight(response, shares, value('air'));
  });
  return `vec3 lightAt(vec3 n, float seen, float hazy) { ${body} return result; }`;
}

const SOLID = `
void main() {
  vec3 n = normal, at = place;
#if defined(BEADS)
  float inside = 1. - dot(within, within);
  if (inside < 0.) discard;
  n = right * within.x + down * within.y + towards * sqrt(inside);
  at += towards * sqrt(inside) * halves.x;
  vec4 clip = project(at);
  gl_FragDepth = .5 + .5 * clip.z / clip.w;
#endif
#if !defined(DEPTH)
  n = normalize(n);
  float blur = max(.14, .002 * radius);
  float facing = dot(n, sun);
  float seen = facing > 0. ? sunlight(at + n * blur * 1.6, blur, 4, 0.) : 0.;
  float far = clamp(.5 - dot(at - target, towards) / (2. * reach), 0., 1.);
  vec3 lit = lightAt(n, seen, haze * far * far);
#if defined(BOXES)
  // A bevel that would be thinner than a pixel is drawn that wide, and fainter.
  float width = min(.075 * scale, .4 * sqrt(scale)), wide = max(1.2, width);
  vec2 edges = clamp(1. - (1. - abs(within)) * halves * scale / wide, 0., 1.);
  lit *= 1. + dot(bevels, edges) * width / wide;
#endif
  colour = vec4(encoded(lit), 1);
#endif
}
`;

/** The canvas blends in sRGB, where the same light needs more cover. `paint` has the mesh's paint. */
const GHOST = `
uniform vec3 sides[3];
uniform float ghost;

void main() {
  vec3 n = normalize(normal);
  float facing = dot(n, normalize(position - place)), grazing = 1. - abs(facing);
  float strength = ghost * paint.y * (facing > 0. ? 1. : .6);
  float cover = strength * (.02 + .1 * grazing + .9 * grazing * grazing * grazing);
  vec3 tint = mix(sides[1], paint.x < 0. ? sides[0] : sides[2], min(1., 2. * abs(paint.x)));
  float shown = pow(clamp(cover, 0., 1.), .8);
  colour = vec4(encoded(min(tint * (1. + .35 * dot(n, sun)), 1.)) * shown, shown);
}
`;

const FLOOR = `
void main() {
  float drop = max(3., low.z + extent.z - 4. * pitch - level);
  // Each pixel twists its spiral, so that few samples leave a fine grain and not blotches.
  float twist = 6.28 * fract(dot(gl_FragCoord.xy, vec2(.7549, .5698)));
  float sunless = 1. - sunlight(place, .3 + .075 * drop, 12, twist);
  float blur = log2(max(2., .3 * drop / pitch)), above = 0.;
  for (float i = .125; i < 1.; i += .25) above += fullAt(vec3(place.xy, low.z + extent.z * i), blur);
  vec2 outside = abs(place.xy - low.xy - extent.xy / 2.) - extent.xy / 2.;
  above *= extent.z / 4. * smoothstep(.15 * drop, -.15 * drop - 2. * pitch, max(outside.x, outside.y));
  ${glslOf((value) => floorShade(value('sunless'), value('above / (2.6 + above)')))}
  colour = vec4(0, 0, 0, .76 * result.r);
}
`;

type SolidKind = 'BOXES' | 'BEADS' | 'SKIN';
/** With `DEPTH`, a solid is drawn as the sun sees it, to find its shadows. */
export type Program = SolidKind | `${SolidKind} DEPTH` | 'GHOST' | 'FLOOR';

/** The sources of a program's two shaders. */
export function sourcesOf(program: Program): [vertex: string, pixel: string] {
  // Boxes are lit as cubes on a grid are.
  const gloss = program === 'BEADS' ? GLOSS.beads : program === 'SKIN' ? GLOSS.smooth : 0;
  const pixel =
    program === 'GHOST' ? GHOST : program === 'FLOOR' ? FLOOR : lightFunction(gloss) + SOLID;
  const head = (way: string): string =>
    `#version 300 es\n#define VARYING ${way}\n${program.replace(/\w+ ?/g, '#define $&\n')}${COMMON}`;
  return [head('out') + VERTEX, head('in') + SHADOW + pixel];
}
