/** The system's errors, in words. */
import { getSystemErrorMap } from 'node:util';

/** Such as "no space left on device". */
export function causeOf(error: unknown): string {
  const { errno, message, code, syscall } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  // Windows will not replace a file that a viewer has open.
  const isHeld = syscall === 'rename' && (code === 'EPERM' || code === 'EBUSY');
  return isHeld ? `${cause}; close any program that has it open` : cause;
}

export function writeFailure(path: string, error: unknown): Error {
  return new Error(`cannot write ${path}: ${causeOf(error)}`);
}
