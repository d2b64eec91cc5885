#version 300 es
// The formula of renderer/volume/shading.ts, with a ray for each pixel. Lengths are in a panel's voxels,
// and the uniforms in capitals are the constants of glass.ts.
precision highp float;
uniform mediump sampler3D matter;
uniform vec3 corner, pitch, shape, target, right, down, towards, sun, air, ramp[3];
uniform vec2 centre, size, shell, flesh, light, gloss;
uniform float fineness, scale, perspective, reach, level, toe;
uniform vec2 SHELL;
uniform vec3 ORGANS[2];
uniform float SAMPLES, BLUNTING, PURITY;
uniform bool byValue, hasShadow;
out vec4 colour;

vec4 at(vec3 point) {
  return textureLod(matter, (point + .5) / shape, 0.);
}

float blend(vec3 a, vec3 b, vec3 share) {
  vec4 near = vec4(at(a).a, at(vec3(b.x, a.yz)).a, at(vec3(a.x, b.y, a.z)).a, at(vec3(b.xy, a.z)).a);
  vec4 far = vec4(at(vec3(a.xy, b.z)).a, at(vec3(b.x, a.y, b.z)).a, at(vec3(a.x, b.yz)).a, at(b).a);
  vec4 square = mix(near, far, share.z);
  vec2 row = mix(square.xy, square.zw, share.y);
  return mix(row.x, row.y, share.x);
}

// The cubic B-spline is a blend of eight linear look-ups.
float spline(vec3 point) {
  vec3 cell = floor(point), t = point - cell, u = 1. - t;
  vec3 share = (t * t * t + 4. - 6. * u * u + 3. * u * u * u) / 6.;
  return blend(cell - u * u * u / 6. / (1. - share), cell + 1. + t * t * t / 6. / share, share);
}

// The slope by the step of a ray. The corners of a cube give nearly the spline's own, from a third of the look-ups.
vec3 slopeAt(vec3 point) {
  const float HALF = .55;
  vec3 slope = vec3(0);
  for (int i = 0; i < 8; i++) {
    vec3 way = vec3(i & 1, i >> 1 & 1, i >> 2) * 2. - 1.;
    slope += way * at(point + HALF * way).a;
  }
  return slope / (8. * HALF * SAMPLES);
}

// The lengths along a line at which it enters and leaves the grid.
vec2 ends(vec3 from, vec3 way) {
  vec3 low = (2. - from) / way, high = (shape - 3. - from) / way;
  vec3 enters = min(low, high), leaves = max(low, high);
  return vec2(max(enters.x, max(enters.y, enters.z)), min(leaves.x, min(leaves.y, leaves.z)));
}

// How nearly edge on a slope is seen, to the fourth power, and how brightly it is lit.
vec2 facing(vec3 slope, vec3 ahead, float bend) {
  float unit = inversesqrt(dot(slope, slope) + bend), along = dot(slope, ahead);
  float edge = 1. - sqrt(along * along + bend) * unit, sunward = .55 - .45 * dot(slope, sun) * unit;
  return vec2(edge * edge * edge * edge, light.x + light.y * sunward * sunward);
}

float density(float value, vec3 organ) {
  float off = (value - organ.x) / organ.y, within = max(0., 1. - off * off);
  return within * within * organ.z;
}

vec3 encoded(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(max(light, 0.), vec3(1. / 2.4)) - .055, step(.0031, light));
}

float shadowAt(vec3 place) {
  vec3 from = (place - corner) / pitch, way = sun / pitch;
  vec2 span = ends(from, way);
  float depth = 0., stride = max(0., span.y - span.x) / 12.;
  for (float i = .5; i < 12. && stride > 0.; i++) depth += stride * at(from + way * (span.x + i * stride)).a;
  return .42 * depth / (depth + .12 * reach / sun.z);
}

void main() {
  // The canvas has so many pixels to one of the shot's, and counts its rows from the bottom.
  vec3 aside = ((gl_FragCoord.x / fineness - centre.x) * right + (size.y - gl_FragCoord.y / fineness - centre.y) * down) / scale;
  vec3 ray = perspective * aside - towards + 1e-6, ahead = normalize(ray), halfway = normalize(sun + towards);
  vec3 from = (target + aside - corner) / pitch, way = ray / pitch * pitch.x / SAMPLES;
  vec2 span = ends(from, way);
  vec3 gathered = vec3(0), slopeBefore = vec3(0);
  float clear = 1., before = 0.;
  for (float k = ceil(max(span.x, -.9 * SAMPLES / (perspective * pitch.x + 1e-9))); k < span.y && clear > .01; k++) {
    vec3 point = from + k * way;
    vec4 here = at(point);
    if (here.a < .004 && before < SHELL.x) {
      k += here.a == 0. ? SAMPLES - 1. : 0.;
      before = 0.;
      continue;
    }
    vec3 slope = slopeAt(point), paint = here.rgb / max(here.a, 1e-4);
    float value = spline(point), turn = dot(slope - slopeBefore, ahead), bend = turn * turn * BLUNTING + 1e-12;
    float middle = (value + before) / 2., rise = max(1e-3, abs(value - middle));
    vec2 within = smoothstep(SHELL.x, SHELL.y, middle + vec2(-rise, rise));
    float crossed = within.y * within.y - within.x * within.x;
    if (crossed > 0.) {
      float met = (clamp(before, SHELL.x, SHELL.y) + clamp(value, SHELL.x, SHELL.y)) / 2.;
      vec3 there = mix(slope, slopeBefore, clamp((value - met) / (value - before + 1e-9), 0., 1.));
      vec2 seen = facing(there, ahead, bend);
      float along = dot(there, ahead), aslant = max(0., dot(there, there) - along * along) / (4. * rise * rise);
      float depth = crossed * sqrt(aslant + 1.) * (shell.x + shell.y * seen.x), whitening = seen.x * gloss.y;
      float mirror = pow(min(1., abs(dot(there, halfway)) * inversesqrt(dot(there, there) + bend)), 128.);
      vec3 own = byValue ? ramp[0] : paint;
      own += whitening * (whitening > 0. ? 1. - own : own);
      gathered += clear * (own * seen.y * depth / (depth + 1.) + mirror * crossed * gloss.x * (along > 0. ? 1. : .1));
      clear /= depth + 1.;
    }
    vec2 seen = facing(slope, ahead, bend);
    float inner = density(value, ORGANS[1]), both = inner + density(value, ORGANS[0]);
    float depth = length(slope) * both * (flesh.x + flesh.y * seen.x);
    gathered += clear * (byValue ? mix(ramp[1], ramp[2], inner / (both + 1e-6)) : paint) * seen.y * depth / (depth + 1.);
    clear /= depth + 1.;
    before = value;
    slopeBefore = slope;
  }
  float most = max(gathered.r, max(gathered.g, gathered.b));
  vec3 pure = max(mix(vec3(dot(gathered, vec3(1. / 3.))), gathered, PURITY), gathered / 2.) * most / (most + toe);
  vec3 levels = pure * inversesqrt(pure * pure + 1.);
  clear = min(clear, 1. - max(levels.r, max(levels.g, levels.b)));
  if (hasShadow && ray.z < 0.) clear *= 1. - shadowAt(target + aside + ray * (level - target.z - aside.z) / ray.z);
  // The canvas blends in sRGB, so it is given what turns the background into the sum in linear light.
  vec3 wanted = encoded(levels + clear * air), behind = encoded(air), gain = (wanted - behind) / max(1. - behind, 1e-3);
  float cover = max(1. - clear, max(gain.r, max(gain.g, gain.b)));
  colour = vec4(clamp(wanted - behind * (1. - cover), 0., cover), cover);
}
