/** The keys and the footer that `brane play` and `brane net` have in common. */
import { clamp } from '../../engine/shape.js';
import type { Screen } from './screen.js';

export const PLAYBACK_KEYS = ['space pause', 'n step', '+/- speed'];

export class Playback {
  paused = false;

  constructor(private speed: number) {}

  get rate(): number {
    return this.paused ? 0 : this.speed;
  }

  get status(): string {
    return this.paused ? 'paused' : `${Number(this.speed.toPrecision(2))}/s`;
  }

  /** Takes a key, and says whether it asks for a single step. */
  press(key: string): boolean {
    const isStep = key === 'n' || key === '.';
    if (key === ' ' || isStep) this.paused = isStep || !this.paused;
    if (key === '+' || key === '=') this.speed = clamp(this.speed * 1.5, 0.5, 500);
    if (key === '-' || key === '_') this.speed = clamp(this.speed / 1.5, 0.5, 500);
    return isStep;
  }
}

/** How far an arrow key moves a cursor, across and down. */
export function arrowMove(key: string): [number, number] {
  return [
    Number(key === 'right') - Number(key === 'left'),
    Number(key === 'down') - Number(key === 'up'),
  ];
}

/** Draws the status line and under it the keys, wrapped, and gives the rows that are left above. */
export function drawFooter(
  screen: Screen,
  status: readonly string[],
  keys: readonly string[],
): number {
  const lines = [''];
  for (const key of [...keys, 'q quit']) {
    if (lines[lines.length - 1].length + key.length + 1 > screen.columns) lines.push('');
    lines[lines.length - 1] += ` ${key} `;
  }
  const top = Math.max(screen.rows >> 1, screen.rows - lines.length - 1);
  screen.text(0, top, ` ${status.filter(Boolean).join('  ')}`.padEnd(screen.columns), {
    inverse: true,
  });
  lines.forEach((line, i) => screen.text(0, top + 1 + i, line));
  return top;
}
