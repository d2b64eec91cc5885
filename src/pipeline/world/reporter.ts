/** The one channel through which work tells of itself. */
export interface Reporter {
  say(message: string): void;
  /** Awaiting it also lets signals and finished writes be handled. */
  progress(what: string, done: number, total: number): Promise<void>;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
