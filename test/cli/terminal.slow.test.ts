/** tmux gives the command a real pseudo-terminal, and reads its screen back. */
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import xterm from '@xterm/headless';
import { afterEach, describe, expect, test } from 'vitest';
import { Screen } from '../../src/cli/tui/screen.js';
import { ENV, MAIN, lacks, random, workshop } from '../helpers.js';

/** Each look at the screen starts a process, so looks are spaced out. */
const until = (look) => expect.poll(look, { timeout: 30_000, interval: 80 });
const servers = [];
afterEach(() => servers.splice(0).forEach((tmux) => tmux('kill-server')));

function open(args, { env = 'COLORTERM=truecolor', columns = 80, rows = 24 } = {}) {
  const shop = workshop();
  const tmux = (...words) =>
    spawnSync('tmux', ['-u', '-f', '/dev/null', '-S', shop.path('socket'), ...words], {
      cwd: shop.dir,
      env: { ...ENV, TMUX: undefined },
      encoding: 'utf8',
    }).stdout;
  servers.push(tmux);
  const run = `sh -c 'echo $$ >pid; exec "$0" "$@"' "${process.execPath}" "${MAIN}" ${args}`;
  shop.write(
    'script',
    `stty -g >before; env -u NO_COLOR -u COLORTERM ${env} ${run}; code=$?; stty -g >after; echo "exit $code"; sleep 100`,
  );
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), 'sh script');
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  return {
    ...shop,
    tmux,
    screen,
    keys: (...keys) => tmux('send-keys', ...keys),
    shows: (pattern) => until(screen).toMatch(pattern),
  };
}

describe.skipIf(lacks('tmux'))('in a terminal', () => {
  test('play shows the run, and its keys do what they say', async () => {
    const { shows, keys, screen, rows, dir, read } = open('play warmup=3 steps=1');
    await shows(/gen 4 +pop 34475 +S4\/B4 +67.5% hidden +w=0 +paused[^]*space pause[^]*q quit/);
    keys('n');
    await shows(/gen 5 +pop 41944/);
    for (const key of [']', 'Left', 'Up', 'c', 'v']) {
      const picture = () => screen('-e').split('\n').slice(0, 20).join();
      const before = picture();
      keys(key);
      await until(picture).not.toBe(before);
    }
    keys('s');
    await shows(/w=1 +paused +saved brane-5.rle/);
    expect(rows('run pattern=brane-5.rle steps=0')[0]).toMatchObject({
      generation: 5,
      population: 41944,
    });
    keys('s');
    await until(() => readdirSync(dir)).toContain('brane-5-2.rle');
    expect(read('brane-5-2.rle')).toBe(read('brane-5.rle'));
    keys('r');
    await shows(/gen 3 .*seed=rose\d+/);
    keys('n', '+', 'Space');
    await shows(/gen \d+ .* 9\/s/);
  });

  test.each([
    [['s', 'n', 'q'], 0],
    [['n', 'C-c'], 1],
  ])('with save=, the keys %j keep generation %i', async (pressed, generation) => {
    const { shows, keys, read } = open('play pattern=glider steps=0 save=a.rle');
    await shows(/gen 0 .*paused/);
    keys(...pressed);
    await shows(/wrote a.rle/);
    expect(read('a.rle')).toContain(`Gen=${generation}`);
  });

  test('a cell can be toggled under the cursor', async () => {
    const { shows, keys } = open('play d=2 dens=0 steps=1');
    await shows(/pop 0 .*paused/);
    keys('Enter', 'Right', 'Enter', 'Right', 'Enter', 'Down', 'Enter', 'Enter');
    await shows(/gen 1 +pop 3 /);
    keys('n', 'n');
    await shows(/gen 3 +pop 3 /);
  });

  test('the legend names the colours, and the keys pass over what cannot be shown', async () => {
    const { shows, keys } = open('play d=3 k=2 n=8 steps=0 light=soft color=neighbours');
    await shows(/most neighbours ■+ fewest\n.*z=0 +paused/);
    keys('c', '>', '>');
    await shows(/lower z ■+ same z ■+ higher z\n.*turn=30 .*color=hidden/);
    // A turned slice has no view=shadow or context, and a straight one has.
    keys('c', 'v', 'v', 'v', '<', '<', 'v', 'v');
    await shows(/■ x +■ y +■ z hidden +■ all layers *\n.*z=0 +paused/);
    keys('v', 'v');
    await shows(/■ z hidden +■ the slice/);
  });

  test('a crowded projection is not a solid block', async () => {
    const { shows, screen } = open('play view=shadow warmup=30 steps=0', { env: 'NO_COLOR=1' });
    await shows(/gen 30/);
    const middle = screen()
      .split('\n')
      .slice(6, 15)
      .map((line) => line.slice(27, 53))
      .join('');
    const share = (glyphs) => middle.match(glyphs).length / middle.length;
    expect([share(/█/g) < 0.5, share(/[▀▄█]/g) > 0.2]).toEqual([true, true]);
  });

  test('in open space a ship stays in view, along hidden axes too, and idle options get a note', async () => {
    const ship = 'pattern=4d-c4-diagonal edges=open axes=yzw fps=500 steps=80 px=64 out=a.gif';
    const { shows, keys, screen } = open(`play ${ship}`, { env: 'NO_COLOR=1' });
    await shows(/gen 80 +pop 20 .* x=\d\d .*paused/);
    expect(screen().match(/█/g).length).toBeGreaterThan(30);
    keys('q');
    await shows(/note: out=, px= have no effect on play/);
  });

  test('it follows a resize, down to almost nothing and back', async () => {
    const { shows, tmux, screen } = open('play n=8 steps=1');
    await shows(/paused/);
    tmux('resize-window', '-x', '3', '-y', '2');
    await until(screen).not.toMatch(/paused/);
    tmux('resize-window', '-x', '200', '-y', '60');
    await until(() => screen().split('\n')[58]).toMatch(/gen 1 /);
    expect(screen().split('\n')[30]).toMatch(/^ {40,}▀/);
  });

  test.each([
    ['q', 0, 'COLORTERM=truecolor', 'k=1 d=3', /\[38;2;/, /\[38;5;/],
    ['C-c', 130, '', 'k=4 n=6', /\[38;5;/, /\[38;2;/],
    ['SIGTERM', 143, 'NO_COLOR=1 COLORTERM=truecolor', 'n=12', /[▀▄█]/, /\[[34]8;/],
  ])(
    '%s ends with %i and restores a terminal with "%s"',
    async (how, code, env, args, wanted, unwanted) => {
      const { shows, keys, read, tmux, screen } = open(`play ${args}`, { env });
      await until(() => screen('-e')).toMatch(wanted);
      expect(screen('-e')).not.toMatch(unwanted);
      if (how === 'SIGTERM') process.kill(Number(read('pid')), how);
      else keys(how);
      await shows(new RegExp(`exit ${code}`));
      expect([
        read('after'),
        tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}'),
      ]).toEqual([read('before'), '0 1 1\n']);
      expect(screen()).not.toContain('▀');
    },
  );

  test('a terminal that stalls gets fewer frames, and the run keeps its pace', async () => {
    const { shows, tmux, read, path } = open('play d=2 n=100 rule=S/B2 fps=40 steps=80', {
      columns: 200,
      rows: 60,
    });
    tmux('pipe-pane', `cat >'${path('sent')}'`);
    await shows(/gen \d/);
    const server = Number(tmux('display', '-p', '#{pid}'));
    process.kill(server, 'SIGSTOP');
    await new Promise((resolve) => setTimeout(resolve, 1400));
    process.kill(server, 'SIGCONT');
    await shows(/gen 80 .*paused/);
    // Every frame ends by resetting the colours.
    const frames = read('sent').split('\x1b[0m');
    expect([frames.length > 1, frames.length < 65]).toEqual([true, true]);
    // Time went on in the stall, so some frame is many generations after the one before.
    const terminal = new xterm.Terminal({ cols: 200, rows: 60, allowProposedApi: true });
    const generations = [];
    for (const frame of frames) {
      await new Promise((resolve) => terminal.write(`${frame}\x1b[0m`, resolve));
      const status = terminal.buffer.active.getLine(58).translateToString();
      generations.push(Number(status.slice(5, 7)));
    }
    expect(generations.some((each, i) => each - generations[i - 1] > 15)).toBe(true);
  });

  test('a render shows progress with the time left', async () => {
    await open('px=32 steps=1000000 out=a.gif').shows(/\d+\/1000001 frames, .* left/);
  });

  test('the network steps, and any neuron can be toggled', async () => {
    const { shows, keys, screen } = open('net');
    await shows(/top 5, alive 0, dead 0[^]*tick 0 .*first pattern on top.*paused/);
    expect(screen().match(/╱ ╲/g)).toHaveLength(36);
    keys('n');
    await shows(/top 0, alive 6, dead 1[^]*tick 1 +generation 0.5/);
    // Firing the dead neuron of a cell that would live vetoes it.
    keys('Tab', 'Tab', 'Enter');
    await shows(/cell 2,2, dead neuron, threshold 4/);
    keys('n');
    await shows(/top 4, alive 0, dead 0/);
    keys('q');
    await shows(/exit 0/);
  });
});

test('sending only the changes leaves the same screen as sending everything', async () => {
  const next = random(1);
  const rgb = new Uint8Array(3 * 20 * 12);
  const screens = [0, 1, 2, 3].map((i) => {
    for (let change = 0; change < 60; change++) rgb[Math.floor(next() * rgb.length)] = next() * 256;
    const screen = new Screen(20, 7, 'true');
    screen.image({ width: 20, height: 12, rgb }, [0, 0, 0], () => 0.5);
    screen.text(i, 6, `gen ${i}`, { inverse: i < 3 });
    return screen;
  });
  const shown = async (text) => {
    const terminal = new xterm.Terminal({ cols: 20, rows: 7, allowProposedApi: true });
    await new Promise((resolve) => terminal.write(text, resolve));
    return Array.from({ length: 140 }, (_, i) => {
      const cell = terminal.buffer.active.getLine(Math.floor(i / 20)).getCell(i % 20);
      const glyph = cell.getChars().trim();
      return [glyph, glyph && cell.getFgColor(), cell.getBgColor(), cell.isInverse()].join();
    });
  };
  expect(
    await shown(screens.map((screen, i) => screen.changesFrom(screens[i - 1])).join('')),
  ).toEqual(await shown(screens[3].changesFrom()));
  expect(screens[3].changesFrom(screens[3])).toBe('');
  expect(screens[3].changesFrom(screens[2]).length).toBeLessThan(screens[3].changesFrom().length);
});
