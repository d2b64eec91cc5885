import type { FastStepper } from './stepper.js';
export const countLayers = (grid: FastStepper, axes: number[], counts: Int32Array): void =>
  grid.countLayers(axes, counts);
