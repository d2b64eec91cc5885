import { presence } from '../../slicer/pose.js';
import type { Spots } from './spots.js';

/** Neighbours overlap a little, so that a row of them reads as one thing. */
const RADIUS = 0.56;

export function beadRadius({ sizes, gaps }: Spots, i: number): number {
  return RADIUS * sizes[i] * presence(Math.abs(gaps[i]));
}
