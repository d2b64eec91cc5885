/** The everyday names of common objects. A name belongs to a code in one rule. */

export const NAMES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'S2-3/B3': {
    xs4_33: 'block',
    xp2_7: 'blinker',
    xs6_696: 'beehive',
    xq4_153: 'glider',
    xs7_2596: 'loaf',
    xs5_253: 'boat',
    xs6_356: 'ship',
    xs4_252: 'tub',
    xs8_6996: 'pond',
    xs7_25ac: 'long boat',
    xp2_7e: 'toad',
    xs12_g8o653z11: 'ship-tie',
    xp2_318c: 'beacon',
    xs6_25a4: 'barge',
    xs14_g88m952z121: 'half-bakery',
    xs8_69ic: 'mango',
    xs7_178c: 'eater 1',
    xq4_6frc: 'lightweight spaceship',
    xq4_27dee6: 'middleweight spaceship',
    xq4_27deee6: 'heavyweight spaceship',
    xs8_25ak8: 'long barge',
    xs6_39c: 'aircraft carrier',
    xp3_co9nas0san9oczgoldlo0oldlogz1047210127401: 'pulsar',
    xs14_69bqic: 'paperclip',
    xs8_35ac: 'long ship',
    xs9_31ego: 'integral sign',
    xs8_3pm: 'shillelagh',
    xs10_g8o652z01: 'boat-tie',
    xs6_bd: 'snake',
    xp15_4r4z4r4: 'pentadecathlon',
  },
  'S4-5/B5': { 'xq4_3-43-43-3': 'glider' },
  'S5-7/B6': { 'xq4_153-153': 'glider', 'xs8_33-33': 'cube' },
  'S9-11/B10': { 'xq4_3-43-43-3--3-43-43-3': 'glider' },
};

export function nameOf(rule: string, code: string): string | null {
  return NAMES[rule]?.[code] ?? null;
}

/** The built-in patterns that a hunt found have names that start with their rank, such as `4d-2c7`. */
export function isInCatalogue(name: string): boolean {
  return /^\d+d-/.test(name);
}
