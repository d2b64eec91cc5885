/**
 * Decides when HashLife is worth trying, and when it has had its chance. It goes by the clock, which
 * can change how long a run takes but never its cells. Times are in milliseconds.
 */

/** No step of a flat store takes less. */
const LEAST_STEP = 2e-4;
/** What a cell costs in a step until that has been measured, and what it costs to move between stores. */
const CELL_STEP = 1e-5;
const CELL_MOVE = 3e-4;
/** HashLife is tried only if it can be given this long to show what it can do. */
const LEAST_STAKE = 100;
/**
 * It may risk a share of the time that it could save. That share is greatest for a jump of
 * `LONG_JUMP` generations, since only a long run repeats itself much. It may also have a share of the
 * time that the run has taken so far, and at first it never has more than `FIRST_LIMIT`.
 */
const RISK = 0.2;
const LONG_JUMP = 2 ** 16;
const SHARE_OF_PAST = 0.02;
const FIRST_LIMIT = 5000;
const MIN_JUMP = 64;

export class TreePace {
  /** How much longer HashLife may take than the flat store would. */
  private credit = LEAST_STAKE;
  /** The time that is left for a first jump, which tries to go all the way. */
  private leapTime = 0;
  private flatTime = 0;
  private nextTry = 0;
  /** What a cell has lately cost in a step. It rises only slowly, since a busy machine slows any one burst. */
  private cellTime?: number;

  noteSteps(steps: number, time: number, cells: number): void {
    this.flatTime += time;
    this.cellTime = Math.min(time / Math.max(1, steps * cells), 2 * (this.cellTime ?? Infinity));
  }

  /** Whether to leave the flat store, with so many generations still to go. */
  wantsTree(left: number, cells: number): boolean {
    if (left < MIN_JUMP || this.flatTime < this.nextTry) return false;
    this.stake(left, cells);
    // The first steps are slow, and promise too much.
    const isPromising = this.credit > LEAST_STAKE && this.flatTime > 2 * LEAST_STAKE;
    const isWorthIt = isPromising || left * LEAST_STEP > LEAST_STAKE;
    return isWorthIt && 2 * cells * CELL_MOVE < this.credit;
  }

  /** Gives HashLife its chance. */
  stake(left: number, cells: number): void {
    const saving = left * this.stepTime(cells);
    const risked = RISK * Math.min(1, left / LONG_JUMP) * saving + SHARE_OF_PAST * this.flatTime;
    const most = Math.min(saving / 2, FIRST_LIMIT + this.flatTime / 2);
    this.credit = Math.max(LEAST_STAKE, Math.min(risked, most));
    this.leapTime = this.credit / 2;
  }

  /** How long a jump may go on before it is given up. */
  allowance(generations: number, cells: number): number {
    if (this.leapTime > 0) return this.leapTime;
    return this.credit + cells * CELL_MOVE + generations * this.stepTime(cells);
  }

  /** `generations` is 0 for a jump that did not end. Says whether that was the end of the first jump. */
  noteJump(generations: number, time: number, left: number, cells: number): boolean {
    const { credit, leapTime } = this;
    const step = this.stepTime(cells);
    // An easy start must not pay for a long chaos after it.
    this.credit = Math.min(credit + generations * step - time, Math.max(credit, (left * step) / 2));
    this.leapTime = generations > 0 ? 0 : leapTime - time;
    return leapTime > 0 && this.leapTime <= 0;
  }

  /** HashLife is not tried again until the run has gone on four times as long. */
  noteFailure(): void {
    this.nextTry = 4 * Math.max(this.flatTime, this.nextTry, 2 * LEAST_STAKE);
  }

  private stepTime(cells: number): number {
    return Math.max(LEAST_STEP, (this.cellTime ?? CELL_STEP) * cells);
  }
}
