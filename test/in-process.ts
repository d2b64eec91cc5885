import { join } from 'node:path';
import { vi } from 'vitest';
import { ROOT, parseCsv, workshop } from './helpers.js';

/** A workshop whose `brane` and `rows` run the built command in this process, at a tenth of the cost. */
export function quickWorkshop() {
  const shop = workshop();
  async function brane(args, options = undefined) {
    // Stdin and the environment need a process of their own.
    if (options) return shop.brane(args, options);
    const { runCommand } = await import(join(ROOT, 'dist/cli/arguments.js'));
    const printed = { stdout: '', stderr: '' };
    const spies = Object.keys(printed).map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text, done) => {
        printed[name] += text;
        done?.();
        return true;
      }),
    );
    const before = process.cwd();
    process.chdir(shop.dir);
    try {
      await runCommand(Array.isArray(args) ? args : args.split(' ').filter(Boolean));
    } finally {
      process.chdir(before);
      for (const spy of spies) spy.mockRestore();
    }
    return printed;
  }
  const rows = async (args, options = undefined) => parseCsv((await brane(args, options)).stdout);
  return { ...shop, brane, rows, spawned: shop.brane };
}
