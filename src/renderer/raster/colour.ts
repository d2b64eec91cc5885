export type Rgb = readonly [number, number, number];

/** `#rgb` or `#rrggbb`, with or without the `#`. */
export function parseHex(text: string): Rgb | undefined {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text)?.[1];
  if (!digits) return undefined;
  const value = parseInt(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

export function mix(a: Rgb, b: Rgb, t: number): Rgb {
  return [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t];
}

export function luminance([red, green, blue]: Rgb): number {
  return (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255;
}

/** The colour a fraction `t` of the way along a list of them. */
export function along(ramp: readonly Rgb[], t: number): Rgb {
  const position = t * (ramp.length - 1);
  return mix(ramp[Math.floor(position)], ramp[Math.ceil(position)], position % 1);
}

export interface Scheme {
  readonly background: Rgb;
  /** One for each visible axis, none of them magenta. */
  readonly visible: readonly Rgb[];
  /** Magentas, for the hidden axes. */
  readonly hidden: readonly Rgb[];
  /** From young to old, and from near to far. */
  readonly ramp: readonly Rgb[];
}

function scheme(...lists: string[]): Scheme {
  const [[background], visible, hidden, ramp] = lists.map((list) =>
    list.split(' ').map((hex) => parseHex(hex) as Rgb),
  );
  return { background, visible, hidden, ramp };
}

const MAGENTAS = 'ff3d9e d94df0 ff9ad5';

export const SCHEMES = {
  night: scheme(
    '0b0d18',
    '3d9bff 2fe0b0 ffc247 f2f0e6',
    'ff3d9e d94df0 ff9ad5',
    'fff3b0 ffb03d 3ddc97 22b8e0 4a6cf7',
  ),
  // The visible colours are from Okabe and Ito's set, and all differ in lightness as well as hue.
  colorblind: scheme(
    '0b0d14',
    '0072b2 9bd7f5 f0e442 ffffff',
    'e0559b a8307e f5b0d8',
    'fde725 7ad151 22a884 2a788e 4a55a2',
  ),
  paper: scheme(
    'faf7f0',
    '2f7de1 14a884 f5a623 5b6472',
    'e6288c a832c4 f582c0',
    'f5a623 e0602e 14a884 2f7de1 2a3a7c',
  ),
  ember: scheme(
    '120a0a',
    'f2541f ff9f1c ffe8a3 8fb8c9',
    'f031a8 c23ae0 ff9ad5',
    'fff6d0 ffd23f ff8c1a e8431f 8f2218',
  ),
  ice: scheme(
    '060f1a',
    '2a78f0 3fd4f5 e4f7ff 7fe8b8',
    'ff4fb0 d455f0 ffa8dc',
    'ffffff a8f0ff 3fc4f5 2a78f0 3040b0',
  ),
  sunset: scheme(
    '0d0b1c',
    '4cc9f0 ffb347 ff6a3d fff1d6',
    MAGENTAS,
    'ffd060 ff9030 f8466b b53fd6 5a5cf0 45c8f5',
  ),
  aurora: scheme(
    '050d14',
    '19c9a7 3a8dff d9ff8a eafcff',
    MAGENTAS,
    'f6ffb0 7dfa9a 14d4b0 1d8fe8 6a4df0 e05ce0',
  ),
  coral: scheme(
    '071419',
    'ff7a52 ffd9a8 1fb8b0 f5f5ee',
    MAGENTAS,
    'ff3d54 ff7a52 ffc08a fff0dc 5fd6c8 128fa8',
  ),
  gold: scheme(
    '0e0b09',
    'f0b23c b8642a fff0c8 7f97a8',
    MAGENTAS,
    '7a1f14 c9521e f09a2c ffd470 fff6dc',
  ),
  orchid: scheme(
    '100819',
    '6a7dff 9fe0ff ffe2b0 ffffff',
    MAGENTAS,
    'ffd36b ff6f91 d23cc8 7b4df0 a9b4ff f4f0ff',
  ),
  porcelain: scheme(
    'ece8e1',
    '2452c4 8fb4f0 ffffff d9a441',
    'e6288c a832c4 f582c0',
    '0a1550 14287a 2450d0 7fa8f5 ffffff ffffff',
  ),
  jade: scheme(
    '06110e',
    '12a878 b8e86a fff4c8 4f8fa8',
    MAGENTAS,
    'fff6c0 e0f060 4fd070 0a9878 0b6a68 f0c860',
  ),
  glacier: scheme(
    '070c1c',
    '2f6df0 5fd8f5 ffffff 9a8cff',
    MAGENTAS,
    'b060ff 4030e0 1878f8 38ccf8 d0f6ff ffffff',
  ),
  sorbet: scheme(
    'fbe9dc',
    'ff7a45 ffc93c 20b8a8 ffffff',
    'e6288c a832c4 f582c0',
    'ffb060 ff8a38 ff5440 f02870 a8188c 4a1a90',
  ),
};

/** A user's colours go to the visible axes and then the hidden ones, round again if they run out. */
export function schemeOf(colours: readonly Rgb[], k: number): Scheme {
  const from = (first: number, length: number): Rgb[] =>
    Array.from({ length }, (_, i) => colours[(first + i) % colours.length]);
  return {
    background: SCHEMES.night.background,
    visible: from(0, 4),
    hidden: from(k, 3),
    ramp: colours,
  };
}

/** Thresholds within one level, in Bayer's order: too faint to see, and enough to hide the steps of a dark gradient. */
export const DITHER = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5).map(
  (rank) => 16 * rank + 8,
);
