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
/** The flat store is judged by the best of its last few bursts, since a busy machine slows any one. */
const SAMPLES = 4;

export class TreePace {
  /** The most generations in the next jump. The first tries to go all the way, and then they double from 1. */
  stride = Infinity;
  /** The flat store is not offered more cells than this. */
  mostCells = 2 ** 26;
  /** How much longer HashLife may take than the flat store would. */
  private credit = 0;
  /** The time that is left for the first jump. */
  private leapTime = 0;
  private flatTime = 0;
  private nextTry = 2 * LEAST_STAKE;
  /** What a cell has lately cost in a step of the flat store. */
  private samples: number[] = [];
  private hasFailed = false;

  noteSteps(steps: number, time: number, cells: number): void {
    this.flatTime += time;
    this.samples = [time / steps / Math.max(1, cells), ...this.samples].slice(0, SAMPLES);
  }

  /** Whether to leave the flat store, with so many generations still to go. */
  wantsTree(left: number, cells: number): boolean {
    const isLong = !this.hasFailed && left * LEAST_STEP > LEAST_STAKE;
    if (left < MIN_JUMP || (!isLong && this.flatTime < this.nextTry)) return false;
    this.stake(left, cells);
    const isWorthIt = isLong || this.credit > LEAST_STAKE;
    return isWorthIt && 2 * cells * CELL_MOVE < this.credit;
  }

  /** Gives HashLife its chance. */
  stake(left: number, cells: number): void {
    const saving = left * this.stepTime(cells);
    const risked = RISK * Math.min(1, left / LONG_JUMP) * saving + SHARE_OF_PAST * this.flatTime;
    this.credit = Math.max(
      LEAST_STAKE,
      Math.min(risked, saving / 2, FIRST_LIMIT + this.flatTime / 2),
    );
    this.stride = Infinity;
    this.leapTime = this.credit / 2;
  }

  /** How long a jump may go on before it is given up. */
  allowance(generations: number, cells: number): number {
    if (this.stride === Infinity) return this.leapTime;
    return this.credit + cells * CELL_MOVE + generations * this.stepTime(cells);
  }

  /** `generations` is 0 for a jump that did not end. */
  noteJump(generations: number, time: number, left: number, cells: number): void {
    const step = this.stepTime(cells);
    // An easy start must not pay for a long chaos after it.
    this.credit = Math.min(
      this.credit + generations * step - time,
      Math.max(this.credit, (left * step) / 2),
    );
    this.leapTime -= time;
    if (this.stride === Infinity && (generations > 0 || this.leapTime <= 0))
      this.stride = generations || 1;
    else if (generations === this.stride) this.stride *= 2;
  }

  /** HashLife is not tried again until the run has gone on four times as long. */
  noteFailure(): void {
    this.hasFailed = true;
    this.nextTry = 4 * Math.max(this.flatTime, this.nextTry);
  }

  private stepTime(cells: number): number {
    const each = this.samples.length > 0 ? Math.min(...this.samples) : CELL_STEP;
    return Math.max(LEAST_STEP, each * cells);
  }
}
