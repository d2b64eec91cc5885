/** `npm run bench`, or `npm run bench -- steps jobs` for some sections. It prints Markdown. */
import { cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { PlainStepper } from '../../dist/engine/plain.js';
import { volume } from '../../dist/engine/shape.js';
import { frames } from '../../dist/index.js';
import { nodeHost } from '../../dist/io/host.js';
import { loadConfig } from '../../dist/run/pipeline.js';
import { optionsFrom } from '../../dist/options/from-values.js';
import {
  BRANE,
  ROOT,
  brane,
  figure,
  has,
  inTurn,
  perCall,
  row,
  run,
  scratch,
  table,
} from './harness.js';
import { peer } from './peer.js';

const valuesOf = (args) => Object.fromEntries(args.split(' ').map((word) => word.split('=')));
const ratio = (theirs, ours) => figure(theirs?.seconds / ours.seconds, 'x');
const fresh = (args) => () => {
  rmSync(join(scratch, 'frames'), { recursive: true, force: true });
  return brane(args);
};

/** Times the fast stepper in turn with whatever `rivals` makes of the same world. */
async function timeSteps(args, rivals = () => []) {
  const options = optionsFrom({ threads: 1, dens: 0.16, ...valuesOf(args) });
  const config = await loadConfig(options, nodeHost());
  const simulation = await nodeHost().simulate(config, options);
  const times = await inTurn(3, () => perCall(() => simulation.step()), ...rivals(config.world));
  await simulation.threads?.close();
  return { cells: volume(config.world.shape), times };
}

const SECTIONS = {
  async steps() {
    table(
      'One step, in billions of cells a second',
      'world',
      'brane',
      'plain',
      'ratio',
      'original',
      'ratio',
    );
    const worlds = [
      'n=32',
      'n=64 threads=2',
      'd=5 n=32 rule=S4/B4 threads=2',
      'n=12',
      'd=5 n=16 rule=S4/B4',
      'd=6 n=10 rule=S4/B4',
      'd=3 n=128 rule=S5-7/B6',
      'd=2 n=1024',
      'n=33',
      'n=32 rule=S20-40/B21-30',
      'n=32 edges=dead',
      'n=32 rule=S4/B4/C10',
      'n=32 rule=S1-3/B1V',
    ];
    for (const args of worlds) {
      const { cells, times } = await timeSteps(args, (world) => {
        const plain = volume(world.shape) < 3e6 ? new PlainStepper(world) : undefined;
        const comparable =
          world.edges === 'wrap' && world.rule.states === 2 && world.rule.neighbourhood === 'moore';
        return [
          plain && (() => perCall(() => plain.step(), 0.05)),
          peer && comparable ? () => peer.step(world) : undefined,
        ];
      });
      const [ours, plain, theirs] = times;
      const rate = (time) => figure(cells / time?.seconds / 1e9);
      row(
        `\`${args}\``,
        rate(ours),
        rate(plain),
        ratio(plain, ours),
        rate(theirs),
        ratio(theirs, ours),
      );
    }
  },

  async jobs() {
    table('Whole commands', 'command', 'brane', 'memory', 'original', 'memory', 'ratio');
    const report = (name, [ours, theirs]) =>
      row(
        name,
        ...[ours, theirs].flatMap((time) => [
          figure(time?.seconds, ' s'),
          figure(time?.megabytes, ' MB'),
        ]),
        ratio(theirs, ours),
      );
    for (const args of [
      'k=3 d=4',
      'k=4 d=4 n=10',
      'n=64 steps=24',
      'd=5 n=32 steps=10 rule=S4/B4',
    ]) {
      // The original takes most of a minute over k=4.
      const rounds = peer && args.startsWith('k=4') ? 3 : 5;
      report(`\`${args}\``, await inTurn(rounds, fresh(args), peer && (() => peer.render(args))));
    }
    if (!has('ffmpeg')) return;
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
    report(
      '`make hero`',
      await inTurn(
        3,
        () => run(['make', '-o', 'build', 'hero'], copy),
        peer && (() => peer.hero()),
      ),
    );
  },

  async frames() {
    table('Frames a second at 800x800, from the step to RGB, on one thread', 'mode', 'frames');
    for (const args of ['k=1 d=3', 'k=2 d=4', 'k=3 d=4', 'k=4 d=4 n=10', 'view=both', 'aa=on']) {
      const film = frames({ ...valuesOf(args), px: 800, warmup: 40, steps: 1e9 });
      const [time] = await inTurn(3, () => perCall(() => film.next()));
      row(`\`${args}\``, figure(1 / time.seconds));
      await film.return();
    }
  },

  async pairs() {
    table('Side by side', 'work', 'brane', 'beside', 'its figure', 'ratio');
    const [help, empty] = await inTurn(
      50,
      () => brane('--help'),
      () => run([process.execPath, '-e', '']),
    );
    row(
      '`--help`',
      figure(1000 * help.seconds, ' ms'),
      'an empty Node program',
      figure(1000 * empty.seconds, ' ms'),
      `+${figure(1000 * (help.seconds - empty.seconds))} ms`,
    );

    if (has('bgolly')) {
      brane('run d=2 n=1024 dens=0.3 steps=0 save=soup.rle');
      const [ours, golly] = await inTurn(
        2,
        () => brane('run pattern=soup.rle steps=2000 every=2000 threads=1'),
        () => run(['bgolly', '-q', '-q', '-m', '2000', 'soup.rle']),
      );
      row(
        '2,000 generations of a 1024² torus',
        figure(ours.seconds, ' s'),
        '`bgolly`',
        figure(golly.seconds, ' s'),
        ratio(golly, ours),
      );
    }
    if (has('ffmpeg')) {
      const orbit = 'px=1920x1080 warmup=40 steps=15 tween=8 orbit=on';
      brane(`${orbit} out=orbit.mp4`);
      run('ffmpeg -y -i orbit.mp4 orbit.y4m'.split(' '));
      const draw = async () => {
        const start = performance.now();
        for await (const frame of frames(valuesOf(orbit))) frame.rgb.at(0);
        return { seconds: (performance.now() - start) / 1000 };
      };
      const [ours, x264] = await inTurn(2, draw, () =>
        run('ffmpeg -i orbit.y4m -c:v libx264 -preset veryfast -f null -'.split(' ')),
      );
      row(
        'a 1080p orbit with tweening',
        figure(121 / ours.seconds, ' frames/s'),
        'x264 `veryfast`',
        figure(121 / x264.seconds, ' frames/s'),
        ratio(x264, ours),
      );
    }

    const firstRound = () => {
      const { seconds } = brane('search d=4 out=scores.csv');
      return {
        seconds:
          seconds /
          (readFileSync(join(scratch, 'scores.csv'), 'utf8').trim().split('\n').length - 1),
      };
    };
    const [ours, theirs] = await inTurn(
      4,
      firstRound,
      peer && (() => ({ seconds: peer.search().seconds / 800 })),
    );
    row(
      'the first round of the 4D search',
      figure(1 / ours.seconds, ' rules/s'),
      "the original's 800 samples",
      figure(1 / theirs?.seconds, ' rules/s'),
      ratio(theirs, ours),
    );

    const hunt = (threads, soups) =>
      `hunt rule=S9-11/B10 sym=mirror soups=${soups} threads=${threads}`;
    const apart = () =>
      run([
        'sh',
        '-c',
        '"$@" out=a & "$@" out=b; wait',
        'sh',
        ...BRANE,
        ...hunt(1, 1.5e5).split(' '),
      ]);
    const [one, two, processes] = await inTurn(
      4,
      () => brane(hunt(1, 3e5)),
      () => brane(hunt(2, 3e5)),
      apart,
    );
    const rate = (time) => figure(3e5 / time.seconds, ' soups/s');
    row('a hunt in S9-11/B10, two threads', rate(two), 'one thread', rate(one), ratio(one, two));
    row(
      'the same as two separate processes',
      rate(processes),
      'one thread',
      rate(one),
      ratio(one, processes),
    );
  },

  async scale() {
    table('Scale', 'command', 'time', 'memory', 'bits a cell');
    for (const [args, cells] of [
      ['n=256 steps=4', 2 ** 32],
      ['d=5 n=64 steps=4', 2 ** 30],
      ['d=6 n=32 steps=4', 2 ** 30],
      ['steps=240 px=200'],
      ['steps=2400 px=200'],
    ]) {
      const { seconds, megabytes } = fresh(args)();
      row(
        `\`${args}\``,
        figure(seconds, ' s'),
        figure(megabytes, ' MB'),
        figure((8e6 * megabytes) / cells),
      );
    }
    const costs = [];
    for (const args of ['n=64', 'n=256']) {
      const { cells, times } = await timeSteps(args);
      costs.push((1e12 * times[0].seconds) / cells);
    }
    console.log(
      `\nOn one thread a cell takes ${figure(costs[0])} ps at 64⁴ and ${figure(costs[1])} ps at 256⁴: ${figure(costs[1] / costs[0], 'x')}.`,
    );
  },
};

console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}.`);
if (!peer) console.log('Set BRANE_BQN and BRANE_ORIGINAL to compare with the original.');
const wanted = process.argv.slice(2);
for (const [name, section] of Object.entries(SECTIONS))
  if (wanted.length === 0 || wanted.includes(name)) await section();
