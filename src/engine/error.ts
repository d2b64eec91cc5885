import formatBytes from 'pretty-bytes';

export { formatBytes };

/** Bad input. The message is one line that names the option or file and says how to mend it. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The next step in open space would pass the memory limit. The stepper still holds this generation. */
export class OutOfSpace extends Error {
  override readonly name = 'OutOfSpace';
}

export function outOfMemory(limit: number): OutOfSpace {
  return new OutOfSpace(`the pattern needs more than the limit of ${formatBytes(limit)} of memory`);
}

/** Runs `action`, and puts `place` before the message of any InputError that it throws. */
export function blame<T>(place: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

/** A user's text, cut to a length that suits a one-line message. */
export function excerpt(text: string): string {
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}
