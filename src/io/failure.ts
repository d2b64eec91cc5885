/** The system's errors, in words. */
import { getSystemErrorMap } from 'node:util';

/** Such as "no space left on device". */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function writeFailure(path: string, error: unknown): Error {
  return new Error(`cannot write ${path}: ${causeOf(error)}`);
}
