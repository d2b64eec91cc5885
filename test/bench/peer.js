/**
 * The original, if the environment says where it is: BRANE_BQN names a CBQN binary and
 * BRANE_ORIGINAL a checkout of bqn-brane-of-life. It runs in a copy, which is thrown away.
 */
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run, scratch } from './harness.js';

const { BRANE_BQN, BRANE_ORIGINAL } = process.env;

function openPeer() {
  const [bqn, folder] = [resolve(BRANE_BQN), join(scratch, 'original')];
  cpSync(BRANE_ORIGINAL, folder, {
    recursive: true,
    filter: (path) => !/[/\\](\.git|frames|out)$/.test(path),
  });
  const counts = (ranges) =>
    `⟨${ranges.flatMap(([low, high]) => Array.from({ length: high - low + 1 }, (_, i) => low + i))}⟩`;
  const inFreshFolder = (command) => {
    rmSync(join(folder, 'frames'), { recursive: true, force: true });
    mkdirSync(join(folder, 'frames'));
    return run(command, folder);
  };
  return {
    render: (args) => inFreshFolder([bqn, 'brane.bqn', ...args.split(' ')]),
    /** `make hero`, with x264 at this preset. The original leaves it at `medium`. */
    hero(preset) {
      const recipes = readFileSync(join(folder, 'makefile'), 'utf8');
      writeFileSync(join(folder, 'preset.mk'), recipes.replace('libx264', `$& -preset ${preset}`));
      return inFreshFolder(['make', '-f', 'preset.mk', 'hero', `BQN=${bqn}`]);
    },
    search: () => run([bqn, 'search.bqn'], folder),
    /** The seconds that one step from noise takes, once it is warm. */
    step({ shape, rule }) {
      const steps = Math.max(2, Math.round(1e8 / shape[0] ** shape.length));
      const script = [
        'engine ← •Import "life.bqn" ⋄ seed ← •Import "seed.bqn"',
        `rule ← ⟨${counts(rule.survive)}, ${counts(rule.birth)}⟩`,
        `grid ← seed.Noise ${shape[0]}‿${shape.length}‿0.16‿42`,
        'rule engine.Life grid',
        `•Out •Repr ${steps} {rule engine.Life 𝕩}•_timed grid`,
      ];
      writeFileSync(join(folder, 'step.bqn'), script.join('\n'));
      return { seconds: Number(run([bqn, 'step.bqn'], folder).stdout.replace('¯', '-')) };
    },
  };
}

export const peer = BRANE_BQN && BRANE_ORIGINAL ? openPeer() : undefined;
