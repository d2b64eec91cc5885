import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, column, workshop } from '../helpers.js';

describe('the shipped spaceships', () => {
  const { brane, rows, read } = workshop();
  const ships = readdirSync(join(ROOT, 'assets/patterns'))
    .map((file) => ({
      name: file.slice(0, -4),
      text: readFileSync(join(ROOT, 'assets/patterns', file), 'utf8'),
    }))
    .filter(({ text }) => text.includes('found by brane hunt'))
    .map(({ name, text }) => {
      const [, vector, period, rule] = /#N \((.*)\)c\/(\d+) spaceship in (.*)/.exec(text);
      return { name, rule, period: Number(period), displacement: vector.split(',').map(Number) };
    });

  test('are many and varied', () => {
    const in4d = ships.filter(({ displacement }) => displacement.length === 4);
    expect(in4d.length).toBeGreaterThanOrEqual(10);
    expect(new Set(column(in4d, 'rule')).size).toBeGreaterThanOrEqual(5);
    expect(in4d.some(({ displacement }) => displacement[2] > 0)).toBe(true);
    expect(ships.some(({ displacement }) => displacement.length === 5)).toBe(true);
  });

  test.each(ships)(
    '$name has its period and displacement, in both engines',
    ({ name, period, displacement }) => {
      expect(JSON.parse(brane(`identify pattern=${name}`).stdout)).toMatchObject({
        kind: 'spaceship',
        period,
        displacement,
        generation: 0,
      });
      rows(
        `run pattern=${name} n=20 at=${displacement.map(() => 2)} steps=${period} save=moved.rle`,
      );
      rows(`run pattern=${name} n=20 at=${displacement.map((x) => x + 2)} steps=0 save=placed.rle`);
      expect(read('moved.rle').replace(/Gen=\d+|slice=.*/g, '')).toBe(
        read('placed.rle').replace(/Gen=\d+|slice=.*/g, ''),
      );
      expect(readFileSync(join(ROOT, 'docs/spaceships.md'), 'utf8')).toContain(`\`${name}\``);
    },
  );
});
