import { traitsOf } from '../../engine/family.js';
import { filled, type Box } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';

/** The fewest generations between two looks at the whole grid. */
const SURVEY_INTERVAL = 12;

/**
 * Finds when a live cell first lies on a grid's outermost layer. Nothing moves more than the rule's
 * range in a generation, so a face is looked at only once the cells could have reached it.
 */
export class EdgeWatch {
  /** The age at which it happened. */
  met?: number;
  /** The first age at which each face could be reached: the low and the high one of each axis. */
  private due: number[] = [];
  private nextSurvey = 0;

  constructor(private readonly stepper: Stepper) {}

  look(age: number): void {
    if (this.met !== undefined) return;
    if (age >= this.nextSurvey) this.survey(age);
    const isTouched = (face: number): boolean => {
      let found = false;
      this.stepper.scan(this.layer(face), 'alive', () => (found = true));
      return found;
    };
    if (this.due.some((due, face) => due <= age && isTouched(face))) this.met = age;
  }

  private survey(age: number): void {
    const { shape, rule } = this.stepper.world;
    const gaps = filled(2 * shape.length, Infinity);
    this.stepper.scan({ low: shape.map(() => 0), high: shape }, 'alive', (point) => {
      for (let axis = 0; axis < point.length; axis++) {
        gaps[2 * axis] = Math.min(gaps[2 * axis], point[axis]);
        gaps[2 * axis + 1] = Math.min(gaps[2 * axis + 1], shape[axis] - 1 - point[axis]);
      }
    });
    // Under B0, cells may appear anywhere.
    if (traitsOf(rule).fillsSpace) gaps.fill(0);
    this.due = gaps.map((gap) => age + Math.ceil(gap / traitsOf(rule).range));
    this.nextSurvey = Math.max(age + SURVEY_INTERVAL, Math.min(...this.due));
  }

  private layer(face: number): Box {
    const { shape } = this.stepper.world;
    const axis = face >> 1;
    const at = face & 1 ? shape[axis] - 1 : 0;
    return { low: filled(shape.length, 0).with(axis, at), high: shape.with(axis, at + 1) };
  }
}
