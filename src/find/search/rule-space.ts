/** A heat map of interval rules: survival across, birth down. */
import { range } from '../../engine/shape.js';
import { drawCaption } from '../../renderer/raster/caption.js';
import { along, mix, type Rgb, SCHEMES } from '../../renderer/raster/colour.js';
import { fillRect } from '../../renderer/raster/draw.js';
import { drawText, textWidth } from '../../renderer/raster/font.js';
import type { Image } from '../../renderer/raster/image.js';
import { INK, inksOn } from '../../renderer/raster/inks.js';
import { Surface } from '../../renderer/raster/surface.js';
import { leadersOf, type SearchResult } from './report.js';

type Interval = readonly [low: number, high: number];

const SHADES = 64;
const LEFT = 64;
const TOP = 44;
const BOTTOM = 80;

/** Each rule has the colour of its first round, but the leaders are marked. */
export function drawRuleSpace(result: SearchResult): Image {
  const { config, first } = result;
  const best = first.reduce((most, { score }) => Math.max(most, score), Number.MIN_VALUE);
  const leaders = new Set(leadersOf(result, 20).map(({ name }) => name));
  const across = axisOf(first.map(({ rule }) => rule.survive[0]));
  const down = axisOf(first.map(({ rule }) => rule.birth[0]));
  const cell = Math.max(1, Math.min(24, Math.floor(1100 / Math.max(across.length, down.length))));
  const width = Math.max(760, LEFT + across.length * cell + 20);
  const height = TOP + down.length * cell + BOTTOM;
  const surface = new Surface(width, height);
  const { background, hidden } = SCHEMES.night;
  const inks = inksOn(background);
  const ramp: Rgb[] = [[28, 44, 104], ...SCHEMES.night.ramp.toReversed()];
  const explodes = inks.length;
  const mark = inks.length + 1;
  const firstShade = inks.length + 2;
  surface.setPalette([
    ...inks,
    mix(background, [200, 70, 60], 0.4),
    hidden[0],
    ...range(SHADES).map((i) => along(ramp, i / (SHADES - 1))),
  ]);

  const gap = cell > 4 ? 1 : 0;
  for (const { rule, name, score, measures } of first) {
    const x = LEFT + across.placeOf(rule.survive[0]) * cell;
    const y = TOP + down.placeOf(rule.birth[0]) * cell;
    const lives = firstShade + Math.round((score / best) * (SHADES - 1));
    const ink = leaders.has(name) ? mark : { dies: INK.floor, explodes, lives }[measures.fate];
    fillRect(surface, x, y, cell - gap, cell - gap, ink);
  }
  const pen = { scale: 1, ink: INK.faint };
  for (const [low, place] of across.starts)
    drawText(surface, `S${low}`, { ...pen, x: LEFT + place * cell, y: TOP - 12 });
  for (const [low, place] of down.starts)
    drawText(surface, `B${low}`, {
      ...pen,
      x: LEFT - 8 - textWidth(`B${low}`, 1),
      y: TOP + place * cell,
    });
  const legend = [
    { text: 'dies', swatch: INK.floor },
    { text: 'explodes', swatch: explodes },
    { text: 'low score', swatch: firstShade },
    { text: 'high', swatch: firstShade + SHADES - 1 },
    { text: 'leader', swatch: mark },
  ];
  const title = `${first.length} rules in ${config.trial.d}D`;
  const place = { x: LEFT, y: height - BOTTOM + 12, width: width - LEFT, height: BOTTOM };
  drawCaption(surface, [[{ text: title }], legend], place, 2);
  return surface.image();
}

/** Intervals in order of start and then end, with a gap before each new start. */
function axisOf(intervals: readonly Interval[]): {
  length: number;
  starts: Map<number, number>;
  placeOf: (interval: Interval) => number;
} {
  const places = new Map<string, number>();
  const starts = new Map<number, number>();
  let length = 0;
  for (const interval of intervals.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    if (places.has(interval.join())) continue;
    if (!starts.has(interval[0])) starts.set(interval[0], starts.size === 0 ? 0 : ++length);
    places.set(interval.join(), length++);
  }
  return { length, starts, placeOf: (interval) => places.get(interval.join()) ?? 0 };
}
