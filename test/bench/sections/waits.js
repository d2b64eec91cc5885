import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  ROOT,
  brane,
  fresh,
  has,
  inRelease,
  inTurn,
  megabytes,
  ratio,
  release,
  run,
  scratch,
  seconds,
} from '../harness.js';
import { peer } from '../peer.js';

export const title = 'What you wait for';
export const headings = ['work', 'time', 'memory', 'peer', 'its time', 'ratio', 'the limit'];

const LONG = 'every=1073741824 steps=1073741824';

const ours = (args) => fresh(() => brane(args));
const original = (args) => peer && ['the original', () => peer.render(args)];
const golly = (args) =>
  has('bgolly') && ['`bgolly`', () => run(['bgolly', '-q', '-q', ...args.split(' ')])];

/** A row for the peer, and one for the earlier release if that can do the work. */
async function* compare(work, limit, { own = ours(work), rival, earlier, rounds = 3 } = {}) {
  const [brane, theirs, released] = await inTurn(rounds, own, rival?.[1], earlier);
  const row = (name, other) => [
    ...[
      work.includes('=') || work.startsWith('-') ? `\`${work}\`` : work,
      seconds(brane),
      megabytes(brane),
    ],
    ...[other ? name : '', seconds(other), ratio(other, brane), limit],
  ];
  yield row(rival?.[0], theirs);
  if (released) yield row('the release', released);
}

const command = (args, limit, rival, rounds) =>
  compare(args, limit, { rival, rounds, earlier: release && fresh(() => release(args)) });

export async function* rows() {
  yield* command(
    '--help',
    'starting Node',
    ['an empty Node program', () => run([process.execPath, '-e', ''])],
    21,
  );
  for (const [args, limit] of [
    ['k=3 d=4', 'drawing and writing 463 MB'],
    ['n=64 steps=24', 'colouring and stamping 20,000 cubes a frame'],
    ['d=5 steps=10 rule=S4/B4', 'starting Node, and seeding'],
  ])
    yield* command(args, limit, original(args));
  if (has('ffmpeg')) yield* hero();
  yield* command('steps=96 light=soft out=a.png', 'starting, and one lit frame');
  if (has('ffmpeg'))
    yield* command('steps=96 light=soft out=a.mp4', 'x264 and drawing, a core each');
  const creature = 'pattern=squid-4d steps=100 light=soft out=a.gif';
  yield* compare(creature, 'marching rays, and the step', { rounds: 1 });

  brane('run d=2 n=1024 dens=0.3 steps=0 save=soup.rle');
  brane('run pattern=gosper-gun edges=open steps=0 save=gun.rle');
  yield* compare('2,000 generations of a 1024² torus', 'the vector units', {
    own: ours('run pattern=soup.rle steps=2000 every=2000 threads=1'),
    rival: golly('-m 2000 soup.rle'),
  });
  yield* compare("Gosper's gun to generation 2^30", 'starting Node, and compiling', {
    own: ours(`run pattern=gun.rle edges=open ${LONG}`),
    rival: golly('-a HashLife -m 1073741824 -i 1073741824 gun.rle'),
  });
  yield* compare('the library: 200 universes of 12⁴, 50 steps each', 'seeding and stepping', {
    own: universes(join(ROOT, 'dist/index.js')),
    earlier: release && universes(inRelease('dist/index.js')),
  });
  yield* search();
  yield* command('hunt rule=life-4d soups=500000 trial=off', 'stepping small boxes');
}

/** Each has a rule of its own. */
const universes = (library) => () =>
  run([
    process.execPath,
    '--input-type=module',
    '-e',
    `const { Universe } = await import(${JSON.stringify(library)});
    for (let i = 0; i < 200; i++) {
      const [s, b] = [2 + (i % 10), 3 + Math.floor(i / 10)];
      new Universe({ d: 4, n: 12, init: 'noise', rule: \`S\${s}-\${s + 3}/B\${b}-\${b + 1}\` }).step(50);
    }`,
  ]);

async function* hero() {
  // A copy, so that the benchmark leaves the checkout's pictures alone.
  const copy = join(scratch, 'copy');
  for (const name of [
    'Makefile',
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'src',
    'dist',
  ])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true, preserveTimestamps: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  yield* compare('make hero', 'x264, and drawing two films', {
    own: () => run(['make', '-o', 'build', 'hero'], copy),
    rival: peer && ['the original, unlit, with our x264 preset', () => peer.hero('veryfast')],
    earlier: release && (() => run([process.execPath, inRelease('dist/tasks/hero.js')], copy)),
  });
}

/** The original tries 800 rules and brane some thousands, so each is timed for a thousand. */
async function* search() {
  const perThousand = (result, rules) => ({ ...result, seconds: (1000 * result.seconds) / rules });
  const firstRound = (program) => () => {
    const whole = program('search d=4 out=scores.csv');
    const lines = readFileSync(join(scratch, 'scores.csv'), 'utf8').trim().split('\n');
    return perThousand(whole, lines.length - 1);
  };
  yield* compare('scoring 1,000 rules in 4D', 'a step that reads its rule from memory', {
    own: firstRound(brane),
    rival: peer && ['the original', () => perThousand(peer.search(), 800)],
    earlier: release && firstRound(release),
  });
}
