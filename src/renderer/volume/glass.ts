/**
 * What a field is made of, and the light that it gives and takes, for four rays at once. Its *shell* is a thin layer at a low value, and its *flesh* is two soft ones
 * within. All are most opaque where the field is steep and seen edge on, so membranes show as rims and
 * the middle stays clear. None depends on the size of a cell.
 */
import { range } from '../../engine/shape.js';
import { type Fields, Floats } from '../../engine/wasm/dialect.js';
import { luminance, type Scheme } from '../raster/colour.js';

/** The values between which the shell lies. */
export const SHELL = [0.06, 0.135] as const;
/** For the outer flesh and the inner, which is the organs: the value at which it is densest, how far that reaches, and how dense it is. */
export const ORGANS = [
  [0.38, 0.22, 0.3],
  [0.7, 0.24, 0.8],
] as const;
/** With colour by value: the places on the ramp of the shell, the outer flesh and the inner. */
export const RAMP = [0.94, 0.58, 0.2] as const;

/** The most samples along a ray, to each step of the grid. */
export const SAMPLES = 4;
/** A ridge turns from face on to edge on and back within a step. It is taken as this blunt, or it would look beaded. */
export const BLUNTING = 0.15;
/** Layers of unlike colours add up towards grey, so their sum is made this much purer. */
export const PURITY = 1.3;

export interface Glass {
  /** The opacity of the shell seen face on, and what is added edge on. */
  readonly shell: readonly [number, number];
  /** The same, for each unit of value that the flesh climbs. */
  readonly flesh: readonly [number, number];
  /** The light that it gives for its opacity in the shade, and what is added in the sun. */
  readonly light: readonly [number, number];
  /** The shell's white highlight, and how much its rim is whitened or, below 0, darkened. */
  readonly gloss: readonly [number, number];
  /** Light that is fainter than about this is dimmed, or the clear parts would look like fog. */
  readonly toe: number;
}

const GLOWING: Glass = {
  shell: [0.005, 0.17],
  flesh: [0.04, 1.3],
  light: [0.6, 7.5],
  gloss: [0.3, 0.25],
  toe: 0.09,
};
const TINTED: Glass = {
  shell: [0.05, 0.6],
  flesh: [1.1, 6],
  light: [0.45, 0.75],
  gloss: [0.35, -0.75],
  toe: 1e-6,
};

/** Matter glows against the dark, and is tinted glass on a light background. */
export const glassOn = ({ background }: Scheme): Glass =>
  luminance(background) > 0.5 ? TINTED : GLOWING;

/** A ghost is a faint shell with nothing in it. */
export function ghostOf(glass: Glass, strength: number): Glass {
  const [face, edge] = glass.shell;
  const shell = [0.7 * strength * face, 0.4 * strength * edge] as const;
  return { ...glass, shell, flesh: [0, 0], gloss: [0, 0], toe: glass.toe / 4 };
}

/** The fields of a `Glass`, and with colour by value the colours of its three layers, which are otherwise black. */
export const MATERIAL = {
  shell: Floats,
  flesh: Floats,
  light: Floats,
  gloss: Floats,
  toe: Floats,
  shellColour: Floats,
  outerColour: Floats,
  innerColour: Floats,
};
type Material = Fields<typeof MATERIAL>;

export const LEAST_FLESH = ORGANS[0][0] - ORGANS[0][1];

/** The field at a point. Its slopes are by the step from one sample to the next. */
export interface FieldSample {
  readonly value: Floats;
  /** The slope along the ray, towards the sun, halfway between the sun and the eye, and the greatest. */
  readonly along: Floats;
  readonly sunward: Floats;
  readonly halfway: Floats;
  readonly steepest: Floats;
  readonly colour: readonly Floats[];
}

export interface Layer {
  readonly light: readonly Floats[];
  readonly opacity: Floats;
}

/** How nearly edge on the field is seen, and how brightly it is lit. `bend` is the change in `along` over the step. */
function facing(
  { along, sunward, steepest }: Pick<FieldSample, 'along' | 'sunward' | 'steepest'>,
  bend: Floats,
  { light }: Material,
): { edge: Floats; lit: Floats; unit: Floats } {
  const blunt = bend.squared().mul(BLUNTING).add(1e-12);
  const unit = steepest.squared().add(blunt).sqrt().reciprocal();
  const edge = along.squared().add(blunt).sqrt().mul(unit).complement().max(1e-3);
  const lit = sunward.mul(unit).mul(-0.45).add(0.55).squared().mul(light.y).add(light.x);
  return { edge, lit, unit };
}

/** The shell is thinner than a step, so a ray takes as much of it as lies between two samples, and no rings show. */
export function shellBetween(
  before: FieldSample,
  now: FieldSample,
  bend: Floats,
  material: Material,
): Layer {
  const { shell, gloss, shellColour } = material;
  const middle = now.value.add(before.value).mul(0.5);
  const half = now.value.sub(middle).abs().max(1e-3);
  const [from, to] = [middle.sub(half), middle.add(half)].map((value) => {
    const t = value
      .sub(SHELL[0])
      .mul(1 / (SHELL[1] - SHELL[0]))
      .clamp(0, 1);
    // It starts very gently, or its outline would be jagged.
    return t.squared().mul(t.mul(-2).add(3)).squared();
  });
  const crossed = to.sub(from);
  // It is lit where the ray is halfway through its part of it.
  const level = before.value
    .clamp(...SHELL)
    .add(now.value.clamp(...SHELL))
    .mul(0.5);
  const back = now.value.sub(level).div(now.value.sub(before.value)).clamp(0, 1);
  const [along, sunward, halfway, steepest] = (
    ['along', 'sunward', 'halfway', 'steepest'] as const
  ).map((name) => now[name].mix(before[name], back));
  const { edge, lit, unit } = facing({ along, sunward, steepest }, bend, material);
  const slant = steepest.squared().sub(along.squared()).max(0).div(half.mul(2).squared());
  const rim = edge.squared().squared();
  const depth = crossed.mul(slant.add(1).sqrt(), rim.mul(shell.y).add(shell.x));
  const opacity = depth.div(depth.add(1));
  const mirror = range(7).reduce((x) => x.squared(), halfway.mul(unit).abs().clamp(0.85, 1));
  const highlight = mirror.mul(crossed, gloss.x, along.gt(0).select(1, 0.1));
  const whitening = rim.mul(gloss.y);
  const light = now.colour.map((own, channel) => {
    const colour = own.add(shellColour.spread(channel));
    const room = whitening.gt(0).select(colour.complement(), colour);
    return colour.add(whitening.mul(room)).mul(opacity, lit).add(highlight);
  });
  return { light, opacity };
}

export function fleshAt(sample: FieldSample, bend: Floats, material: Material): Layer {
  const { flesh, outerColour, innerColour } = material;
  const { edge, lit } = facing(sample, bend, material);
  const thickness = sample.steepest.mul(edge.squared().squared().mul(flesh.y).add(flesh.x));
  const [outer, inner] = ORGANS.map(([level, reach, density]) => {
    const nearness = sample.value
      .sub(level)
      .mul(1 / reach)
      .squared()
      .complement()
      .max(0);
    return nearness.squared().mul(thickness, density);
  });
  const depth = outer.add(inner);
  const share = depth.add(1).reciprocal();
  const light = sample.colour.map((own, channel) => {
    const colours = [own, outerColour.spread(channel), innerColour.spread(channel)];
    return Floats.dot(colours, [depth, outer, inner]).mul(share.mul(lit));
  });
  return { light, opacity: depth.mul(share) };
}

/** A ray's red, green, blue and opacity. Bright light is eased towards white, and hides at least as much as it gives. */
export function toneMapped(
  gathered: readonly Floats[],
  clear: Floats,
  { toe }: Material,
): Floats[] {
  const grey = Floats.sum(gathered).mul(1 / 3);
  const most = gathered[0].max(gathered[1], gathered[2]);
  const kept = most.div(most.add(toe));
  const levels = gathered.map((each) => {
    const pure = grey.mix(each, PURITY).max(each.mul(0.5)).mul(kept);
    return pure.div(pure.squared().add(1).sqrt());
  });
  return [...levels, clear.complement().max(...levels)];
}
