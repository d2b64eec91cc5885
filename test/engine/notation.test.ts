import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../dist/engine/error.js';
import { parseNotation, ruleIn } from '../../dist/engine/notation.js';
import { formatRule } from '../../dist/engine/rule.js';
import { check, worlds } from '../helpers.js';

const read = (text, d) => ruleIn(parseNotation(text), d);

test.each([
  ['S3-6,9/B3', 4, 'S3-6,9/B3'],
  ['b3/s6,3-5', 4, 'S3-6/B3'],
  ['S/B2', 2, 'S/B2'],
  ['B3/S23', 2, 'S2-3/B3'],
  ['B3/S23', 5, 'S2-3/B3'],
  ['b3s23', 2, 'S2-3/B3'],
  ['B3_S23', 2, 'S2-3/B3'],
  ['23/3', 2, 'S2-3/B3'],
  ['/2', 2, 'S/B2'],
  ['S23/B3', 2, 'S2-3/B3'],
  ['S23/B3', 4, 'S23/B3'],
  ['S12/B12', 4, 'S12/B12'],
  ['S023/B3', 4, 'S0,2-3/B3'],
  ['B10/S9', 4, 'S9/B10'],
  ['B12/S3,4', 4, 'S3-4/B12'],
  ['4555', 3, 'S4-5/B5'],
  ['5766', 3, 'S5-7/B6'],
  ['3D4..7,9/4,5', 3, 'S4-7,9/B4-5'],
  ['3D12/13', 3, 'S12/B13'],
  ['3D0..6/1,3F', 3, 'S0-6/B1,3V'],
  ['345/2/4', 2, 'S3-5/B2/C4'],
  ['B2/S/3', 2, 'S/B2/C3'],
  ['B2/S/C3', 2, 'S/B2/C3'],
  ['345/2/4V', 3, 'S3-5/B2/C4V'],
  ['4/4/5/M', 3, 'S4/B4/C5'],
  ['12/13/2/M', 3, 'S12/B13'],
  ['0-6/1,3/2/VN', 3, 'S0-6/B1,3V'],
  ['0-6 / 1,3 / 2 / N', 3, 'S0-6/B1,3V'],
  ['B2/S013V', 2, 'S0-1,3/B2V'],
  ['Life', 2, 'S2-3/B3'],
  ['445', 3, 'S4/B4/C5'],
  ['Crystal Growth', 3, 'S0-6/B1,3V'],
  ['amoeba', 3, 'S9-26/B5-7,12-13,15/C5'],
  ['S3-6 9/B3', 4, 'S3-6,9/B3'],
  ['S2 3/B3', 4, 'S2-3/B3'],
  ['B3/23', 2, 'S2-3/B3'],
  ['23/B3', 4, 'S2-3/B3'],
  ['S23/3', 2, 'S2-3/B3'],
  ['3/S23', 2, 'S2-3/B3'],
  ['S23', 2, 'S2-3/B'],
  ['B2V', 2, 'S/B2V'],
  ['g4b2s345', 2, 'S3-5/B2/C4'],
  ['4/4/5/Moore', 3, 'S4/B4/C5'],
  ['0-6/1,3/2/von Neumann', 3, 'S0-6/B1,3V'],
  ['Life 4555', 3, 'S4-5/B5'],
  ['Seeds', 2, 'S/B2'],
  ['HighLife', 2, 'S2-3/B3,6'],
  ['Day & Night', 4, 'S3-4,6-8/B3,6-8'],
  ['34 Life', 4, 'S3-4/B3-4'],
  ['2x2', 2, 'S1-2,5/B3,6'],
  ['LifeHistory', 2, 'S2-3/B3'],
  ['B36/S23History', 2, 'S2-3/B3,6'],
  ['S300-400/B256', 6, 'S300-400/B256'],
  ['R5,C2,M1,S34..58,B34..45,NM', 2, 'R5,C0,M1,S34..58,B34..45,NM'],
  ['5,34,45,34,58', 2, 'R5,C0,M1,S34..58,B34..45,NM'],
  ['R5,C2,S33-57,B34-45', 3, 'R5,C0,M1,S34..58,B34..45,NM'],
  ['R5 C0 M1 S34..58 B34..45 NM', 2, 'R5,C0,M1,S34..58,B34..45,NM'],
  ["Bosco's Rule", 2, 'R5,C0,M1,S34..58,B34..45,NM'],
  ['r2b4t4s10t19', 2, 'R2,C0,M1,S10..19,B4..4,NM'],
  ['g4r2b4t4s10t19', 2, 'R2,C4,M1,S10..19,B4..4,NM'],
  ['R3,C2,S0,7-12,B8,20-27,N2', 2, 'R3,C2,S0,7-12,B8,20-27,N2'],
  ['R2,C3,S,B3,NN', 4, 'R2,C3,S,B3,NN'],
  ['R4,C0,M1,S41..81,B41..81,NM', 2, 'R4,C0,M1,S41..81,B41..80,NM'],
  ['R1,C0,M0,S2..3,B3..3,NM', 2, 'S2-3/B3'],
  ['R1,C0,M1,S1..1,B1..1,NN', 2, 'S0/B1V'],
  ['B2/S34H', 2, 'S3-4/B2H'],
  ['b2s34h', 2, 'S3-4/B2H'],
  ['3D4..7/5e', 3, '3D4..7/5E'],
  ['3D4/4/5C', 4, '3D4/4/5C'],
  ['3D3/3H', 3, '3D3/3H'],
  ['B2cekin/S12', 2, 'B2-a/S12'],
  ['b2k3s23', 2, 'B2k3/S23'],
  ['B2cek3i_S12cei', 2, 'B2cek3i/S12cei'],
  ['B3/2a34', 2, 'B3/S2a34'],
  ['B3/S2c3', 2, 'B3/S2c3'],
  ['B3/S2C3', 2, 'S2/B3/C3'],
  ['B2aceikn3/S', 2, 'S/B2-3'],
  ['12/2-a/4', 2, 'B2-a/S12/C4'],
  ['g4b2-as12', 2, 'B2-a/S12/C4'],
  [
    'MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==',
    2,
    'S2-3/B3',
  ],
  ['w110', 1, 'W110'],
  ['Faders', 2, 'S2/B2/C25'],
  ['Ebb & Flow II', 4, 'S0-2,4,6,8/B3,7/C18'],
  ['2x2 2', 2, 'S1-2,5,8/B3,6-8'],
  ['tlife', 2, 'B3/S2-i34q'],
])('%s at d=%i is %s', (text, d, canonical) => {
  expect(formatRule(read(text, d).rule)).toBe(canonical);
});

test('a note gives the other reading only when there is one', () => {
  expect(read('B3/S23', 4).note).toBe(
    'read the rule as S2-3/B3; write S23/B3 for the other reading',
  );
  expect(read('S12/B3', 4).note).toMatch(/write S1-2\/B3/);
  for (const [text, d] of [
    ['B3/S23', 2],
    ['S4/B4', 4],
    ['S10/B11', 4],
    ['S12-13/B3', 4],
  ])
    expect(read(text, d).note).toBeUndefined();
});

test.each([
  ['B2-a/S12', /only in 2D; use d=2/],
  ['B2/S34H', /exists only in 2D/],
  ['W30', /only in 1D/],
  ['W256', /W0 to W255/],
  ['B1a/S', /1a is no arrangement of neighbours; 1 takes the letters ce/],
  ['B2o/S2m34H', /isotropic hexagonal/],
  ['MAPARYXfhZofugWaH7oaIDogBZofuho', /MAP takes 86 characters/],
  ['R501,C2,S3,B3', /from 1 to 500/],
  ['R32,C2,S3,B3', /past the limit of 31 in 4D/],
  ['R2,C2,S3,B626', /624 neighbours/],
  ['R2,C2,S3,B3,NW123401323', /weighted/],
  ['R2,C2,S3,B3,NG', /Gaussian/],
  ['R2,C2,S3,B3,NL', /triangular/],
  ['R2,C2,S3', /write a wide one as/],
  ['WireWorld', /rule tables/],
  ['B3/S24L', /triangular/],
  ['B3/S23:K20,30*', /Klein/],
  ['B3/S23:C20,30', /cross-surface/],
  ['B3/S23:S20', /sphere/],
  ['B3/S23:T20+1,30', /shifted/],
  ['S6-3/B3', /runs backwards; write 3-6/],
  ['S', /not a rule/],
  ['S4,/B4', /not a rule/],
  ['S81/B4', /80 neighbours, so a count of 81/],
  ['S4/B4-99', /count of 99/],
  ['S9/B1V', /8 neighbours/],
  ['S4/B4/C1', /2 to 256 states/],
  ['S4/B4/C257', /2 to 256 states/],
])('%s is refused by name', (text, message) => {
  expect(() => read(text, 4)).toThrow(message);
});

test('a name means the rule of the dimension, and a wide rule the least dimension that it fits', () => {
  expect(formatRule(ruleIn(parseNotation('Amoeba', true), 2).rule)).toBe('S1,3,5,8/B3,5,7');
  const meant = ['Amoeba', 'R4,C2,S40,B30', 'R4,C2,S130,B30', 'R4,C2,S875,B30', 'W30'];
  expect(meant.map((text) => parseNotation(text).d)).toEqual([3, 2, 3, 4, 1]);
});

test('a rule that is too long names the limit', () => {
  expect(() => read(`S${'1,'.repeat(6000)}1/B3`, 4)).toThrow(/limit of 10000 characters/);
});

test('the canonical form reads back as the same rule', () => {
  check(
    fc.property(
      worlds({ ranks: [1, 2, 3, 4, 5, 6], maxCells: 1 }),
      ({ rule, shape }) => void expect(read(formatRule(rule), shape.length).rule).toEqual(rule),
    ),
    500,
  );
});

test('any text is a rule or an InputError', () => {
  const text = fc.string({ unit: fc.constantFrom(...'SBC/,-.:TVM3D0129 RNHWace'), maxLength: 14 });
  const property = fc.property(text, (value) => {
    try {
      return read(value, 3).rule.states >= 2;
    } catch (error) {
      return error instanceof InputError;
    }
  });
  check(property, 5000);
});
