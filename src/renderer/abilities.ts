/** What each renderer can do. The rest of brane asks this, and never which renderer it has. */
import { ISOMETRIC_PITCH } from './camera.js';

export interface Abilities {
  /** Whether it gives true colour, and not a palette of 256. */
  readonly trueColour: boolean;
  readonly perspective: boolean;
  /** Whether it draws cells that are off the grid, such as those of a turned slice. */
  readonly offGrid: boolean;
  /** Whether its edges are always smooth. */
  readonly antialiased: boolean;
  /** Whether its subject stands on a floor, and so is framed closely with room for a shadow. */
  readonly staged: boolean;
  /** Where its camera stands by default, in degrees. */
  readonly yaw: number;
  readonly pitch: number;
  /** About the seconds that it takes for any frame, and for each million pixels. */
  readonly seconds: readonly [number, number];
}

const ABILITIES = {
  flat: {
    trueColour: false,
    perspective: false,
    offGrid: false,
    antialiased: false,
    staged: false,
    yaw: 45,
    pitch: ISOMETRIC_PITCH,
    seconds: [0, 0],
  },
  soft: {
    trueColour: true,
    perspective: true,
    offGrid: true,
    antialiased: true,
    staged: true,
    yaw: 32,
    pitch: 24,
    seconds: [0.004, 0.018],
  },
} as const;

export type Light = keyof typeof ABILITIES;

export function abilitiesOf({ light, draft }: { light: Light; draft?: boolean }): Abilities {
  return draft ? { ...ABILITIES[light], staged: true } : ABILITIES[light];
}
