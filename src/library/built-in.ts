/** The built-in patterns are files of the package, so only the library's entry for Node can open them. */
import type { Pattern } from '../patterns/pattern.js';

export const builtIn: { named?: (name: string) => Pattern | undefined } = {};
