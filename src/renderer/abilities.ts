import { isLit, type Look } from './look.js';

export function abilitiesOf(look: Pick<Look, 'light'>): {
  trueColour: boolean;
  perspective: boolean;
  seconds: number[];
} {
  const lit = isLit(look);
  return { trueColour: lit, perspective: lit, seconds: lit ? [0.004, 0.018] : [0, 0] };
}
