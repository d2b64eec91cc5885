import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWords } from '../../src/cli/arguments.js';
import { COMMANDS, DEFAULT_COMMAND } from '../../src/cli/commands/index.js';
import { completionFor, helpOn } from '../../src/cli/help.js';
import { parseNotation, ruleIn } from '../../src/engine/notation.js';
import { ROOT, lacks, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

test.each([
  ['step=3', /unknown option "step"; did you mean steps=\?/],
  ['--colour age', /did you mean color=\?/],
  ['constructor=1', /unknown option "constructor"/],
  ['every=2', /belongs to "brane run"/],
  ['serach', /did you mean "brane search"\?/],
  ['gun.rle', /did you mean pattern=gun.rle/],
  ['glider', /did you mean pattern=glider\?/],
  ['run pulsr', /did you mean pattern=pulsar\?/],
  ['B3/S23', /did you mean rule=B3\/S23\?/],
  ['hlep', /did you mean "brane help"\?/],
  ['out=gif', /out=x.gif for a file, or out=gif\/ for a folder/],
  ['rotate=on', /turn= or orbit=/],
  ['budget=5', /such as 5MB/],
  ['run out=a.txt', /\.csv table, a \.png plot/],
  ['net pattern=squid-4d', /a net has no meaning/],
  ['--steps', /needs a value/],
  ['k=5', /k=5: expected a whole number from 1 to 4/],
  ['k=4 d=3', /k=4 is more than d=3/],
  ['n=2', /n=2: expected a whole number from 3/],
  ['n=8x8', /gives 2 sides but d=4/],
  ['steps=-1', /steps=-1: expected/],
  ['size=1080', /did you mean n= or px=/],
  ['hunt n=4', /did you mean box=/],
  ['lotus', /did you mean preset=lotus/],
  ['loop.gif', /did you mean out=loop.gif/],
  ['seed=1..4', /only "brane sheet" takes a range/],
  ['px=1080p', /such as 800 or 1920x1080/],
  ['bg=transparent', /or none/],
  ['color=red', /palette=/],
  ['out=a.mov', /pipe out=- to ffmpeg/],
  ['hunt rule=life-4d box=4x3x2', /3 sides, but d=4/],
  ['pattern=yl30_5', /holds no cells/],
  ['steps=1.5', /steps=1.5: expected/],
  ['steps=', /steps=: expected/],
  ['dens=2', /dens=2: expected a number from 0 to 1/],
  ['seed=0x10', /seed=0x10: expected a number/],
  ['rule=S4/B81', /rule=S4\/B81: .*80 neighbours/],
  ['slice=32', /w goes from 0 to 31/],
  ['slice=1,2', /2 values for 1 hidden axis/],
  ['wc=40', /outside the grid; use 0 to 31/],
  ['axes=xyu', /the axes at d=4 are x,y,z,w/],
  ['axes=xx', /different axes/],
  ['axes=xy k=3', /names 2 axes but k=3/],
  ['edges=klein', /expected wrap, dead or open/],
  ['label=maybe', /expected on or off/],
  ['palette=zz', /night, colorblind/],
  ['k=2 orbit=on', /use k=3 or k=4/],
  ['n=8x8x8x9 sym=full', /needs equal sides/],
  ['out=a.jpg', /writes .gif/],
  ['pattern=glidr', /did you mean glider\?/],
  ['pattern=glider init=ball', /both starts/],
  ['n=1000', /needs 25\d GB of memory.*largest that fits is n=\d+$/m],
  ['d=32 n=3', /no grid fits at d=32/],
  ['px=100000', /16 to 8192/],
  ['sweep=on color=age', /use another color=/],
  ['save=a.gif out=./a.gif', /both name/],
  ['preset=goede', /did you mean geode\?/],
  ['preset=.', /is a folder/],
  ['preset=-', /is a stream/],
  ['identify glider', /did you mean pattern=glider/],
  ['play', /needs a terminal/],
  ['identify', /needs a pattern/],
  ['hunt rule=B0/S2', /B0/],
  ['hunt box=20', /use box=9 or less/],
  ['search shard=17/16', /such as 3\/16/],
  ['search out=a.txt', /\.md report or a \.csv/],
  ['search d=2 survive=9-12', /no rule to try/],
  ['merge', /needs the shares/],
  ['net rule=445', /cannot decay/],
  ['net d=4 n=32', /limit is 20000000; the largest that fits is n=18/],
])('%s is refused in one line, before any work', async (args, message) => {
  const { rejects, dir } = workshop();
  await rejects(args, message);
  expect(readdirSync(dir)).toEqual([]);
});

test('a refusal is one line on stderr, and exit code 2', () => {
  workshop().refuses('k=5', /k=5: expected a whole number from 1 to 4/);
});

test.each([
  'n=4 run steps=0',
  '-- run -n 4 --steps 0',
  'run --n=4 -steps=0',
  'run --n 4 -- steps=0',
])('"%s" is read as "run n=4 steps=0"', (args) => {
  expect(readWords(args.split(' '))).toEqual({ bare: ['run'], texts: { n: ['4'], steps: ['0'] } });
});

test('a value may look like an option', () => {
  expect(readWords(['--save', 'a=b', 'seed=-h']).texts).toEqual({ save: ['a=b'], seed: ['-h'] });
});

test('a start option that has no effect gets a note', async () => {
  const { brane } = quickWorkshop();
  expect((await brane('run k=4 n=6 wc=3 steps=0')).stderr).toContain(
    'wc= has no effect on init=noise; it is for init=band',
  );
  expect((await brane('run pattern=glider seed=1 steps=0')).stderr).toContain(
    'seed= has no effect on a pattern',
  );
  expect((await brane('run n=8 wc=3 seed=1 dens=0.2 steps=0')).stderr).not.toContain('note');
});

test('a run says whether it shows a slice or the whole world', async () => {
  const { brane } = quickWorkshop();
  const first = async (view) =>
    (await brane(`n=4 steps=0 light=soft px=32 view=${view} out=a.png`)).stderr;
  expect(await first('slice')).toMatch(
    /^brane: a 3D slice of 4D at w=0, .* invisible fraction 67.5%\n/,
  );
  expect(await first('whole')).toMatch(/^brane: all of 4D, n=4, edges=wrap, rule S4\/B4\n/);
});

test('brane list credits every pattern', async () => {
  expect((await quickWorkshop().brane('list')).stdout).not.toContain('undefined');
});

test('a leading ~/ is the home folder', () => {
  expect(readWords(['save=~/a.rle', 'out=a/~/b']).texts).toEqual({
    save: [`${homedir()}/a.rle`],
    out: ['a/~/b'],
  });
});

test('control characters in a message are shown and not sent', () => {
  const { stderr } = workshop().attempt(['rule=\x1b[2J\nx']);
  expect(stderr).toMatch(/^brane: rule=\\u\{1b\}\[2J\\u\{a\}x: .*\n$/);
});

test('help is on stdout, wherever it is asked for', async () => {
  const { brane } = quickWorkshop();
  for (const words of ['--help hunt', 'hunt -h', 'help hunt', 'hunt soups=x --help'])
    expect((await brane(words)).stdout).toContain('Usage: brane hunt');
  const { stdout } = await brane('--help');
  expect((await brane('help nothing')).stdout).toBe(`There is no help on that.\n${stdout}`);
  expect((await brane('help view')).stdout).toMatch(/unless turn=\s+keeps\s+one\s+panel/);
});

test('--version and --help answer on stdout', () => {
  const { brane } = workshop();
  expect(brane('--version').stdout.trim()).toBe(
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version,
  );
  for (const [name, { options, examples }] of [
    ['', DEFAULT_COMMAND],
    ...Object.entries(COMMANDS),
  ]) {
    const stdout = helpOn(name || 'all');
    for (const text of [...Object.keys(options).map((key) => `  ${key}=`), ...examples])
      expect(stdout).toContain(text);
  }
});

test('the docs give every option as it is declared', () => {
  const rows = readdirSync(join(ROOT, 'docs'))
    .flatMap(
      (page) =>
        readFileSync(join(ROOT, 'docs', page), 'utf8').match(
          /^\| option +\| default .*\n(?:\|.*\n)+/gm,
        ) ?? [],
    )
    .join('')
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .map((cell) => cell.trim())
        .slice(1, -1)
        .join(' | '),
    );
  const declared = [DEFAULT_COMMAND, ...Object.values(COMMANDS)].flatMap(({ options }) =>
    Object.entries(options).map(([name, { shown, help }]) => `\`${name}\` | ${shown} | ${help}`),
  );
  expect(new Set(rows.filter((row) => row.startsWith('`')))).toEqual(new Set(declared));
});

test('--help fits one screen, and its topics hold every option of a picture', () => {
  const lines = helpOn().trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  for (const name of Object.keys(COMMANDS))
    expect(lines.join('\n')).toMatch(RegExp(` ${name} +\\w`));
  const topics = ['world', 'slice', 'time', 'picture', 'output', 'preset'];
  const text = topics.map((topic) => helpOn(topic)).join('');
  for (const name of Object.keys(DEFAULT_COMMAND.options)) expect(text).toContain(`  ${name}=`);
  expect(helpOn('keys')).toContain('yaw=0..90');
});

test('"brane help rule" fits one screen, and each of its examples is a rule', () => {
  const lines = helpOn('rule').trimEnd().split('\n');
  expect([lines.length <= 24, lines.filter((line) => line.length > 80)]).toEqual([true, []]);
  const examples = lines.flatMap(
    (line) =>
      /^ {2}(\S+(?: {3}\S+)*)/.exec(line.replace(/(?<=^.{28}) {2}\S.*/, ''))?.[1].split(/ +/) ?? [],
  );
  const families = examples
    .filter((text) => text !== 'MAP...')
    .map((text) => parseNotation(text))
    .map((notation) => ruleIn(notation, notation.d ?? 2, false).rule.family);
  expect([families.length, new Set(families)]).toEqual([21, new Set([undefined, 'lenia'])]);
});

test.skipIf(lacks('bash')).each([
  ['brane pal', 'palette='],
  ['brane hu', 'hunt '],
  ['brane hunt sou', 'soups=,soup='],
  ['brane help pic', 'picture '],
  ['brane out = pal', ''],
])('bash completes "%s"', (line, expected) => {
  const script = `${completionFor('bash')}
    COMP_WORDS=(${line}); COMP_CWORD=${line.split(' ').length - 1}; _brane; IFS=,; echo -n "\${COMPREPLY[*]}"`;
  expect(spawnSync('bash', ['-c', script], { encoding: 'utf8' }).stdout).toBe(expected);
});
