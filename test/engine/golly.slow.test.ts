import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { lacks, random } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { mapText } from './families.js';

describe.skipIf(lacks('bgolly'))('beside bgolly', () => {
  const letters = ['', 'ce', 'cekain', 'cekainyqjr', 'cekainyqjrtwz'];
  // Over these four rules, each letter of a count is in or out in a way of its own.
  const hensel = range(4).map((bit) => {
    const side = (from) =>
      range(8)
        .slice(from)
        .map((count) => [
          count,
          [...letters[Math.min(count, 8 - count)]].filter((_, i) => ((i + 1) >> bit) & 1),
        ])
        .map(([count, used]) => (used.length > 0 ? count + used.join('') : ''))
        .join('');
    return `B${side(1)}/S${side(1)}`;
  });
  const wide = ['R5,C3,M1,S23..31,B11..16,NN', 'R5,C0,M1,S30..57,B28..40,NC'];
  test.each([
    ...[...hensel, 'B2/S34H', mapText(1), mapText(2, 22), mapText(3, 6)].map((rule) => [
      rule,
      'QuickLife',
    ]),
    ...['12-k3/2-a4i/4', '34/2/5H', `${mapText(4)}/3`, `${mapText(2, 22)}/3`].map((rule) => [
      rule,
      'Generations',
    ]),
    ...[...wide, '5,34,45,34,58', 'R3,C0,M0,S9..20,B14..19,NM'].map((rule) => [
      rule,
      'Larger than Life',
    ]),
  ])('%s gives the same cells, and Golly reads what we save', async (rule, algorithm) => {
    const { write, read, dir, brane } = quickWorkshop();
    const next = random(7);
    const row = () =>
      range(60)
        .map((x) => (next() < 0.15 + x / 90 ? 'o' : 'b'))
        .join('');
    write('in.rle', `x = 60, y = 60, rule = ${rule}\n${range(60).map(row).join('$\n')}!\n`);
    const golly = (from, steps, to) =>
      execFileSync('bgolly', ['-q', '-q', '-a', algorithm, '-m', steps, '-o', to, from], {
        cwd: dir,
        stdio: 'pipe',
      });
    await brane('run pattern=in.rle edges=open steps=2 save=ours.rle');
    golly('ours.rle', '3', 'both.rle');
    golly('in.rle', '3', 'theirs.rle');
    const cells = (name) => read(name).replace(/^[#x].*\n/gm, '');
    expect(cells('theirs.rle').length).toBeGreaterThan(50);
    expect(cells('both.rle')).toBe(cells('theirs.rle'));
  });
});
