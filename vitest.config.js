import { defineConfig } from 'vitest/config';

const INSTALL = ['test/install.test.ts'];
const SLOW = ['test/**/*.slow.test.ts'];
/** A CommonJS package's default export must be what Node gives, and not a guess. */
const deps = { interopDefault: false };
/** Node loads the build itself, which is quicker than having each file transformed. */
const server = { deps: { external: [/\/dist\//] } };
const project = (test) => ({
  test: { testTimeout: 120_000, isolate: false, deps, server, ...test },
});

export default defineConfig({
  test: {
    globalSetup: 'test/setup.ts',
    // Most tests wait on a process, so every core gets a worker.
    maxWorkers: '100%',
    projects: [
      project({ name: 'quick', include: ['test/**/*.test.ts'], exclude: [...INSTALL, ...SLOW] }),
      project({ name: 'slow', include: SLOW }),
      project({ name: 'install', include: INSTALL }),
    ],
  },
});
