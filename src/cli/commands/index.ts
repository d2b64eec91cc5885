/** The commands. Each one's code is loaded only when it runs. */
import { COLLIDE, DISCOVER, HUNT, IDENTIFY, MERGE, NET, SEARCH } from '../../options/commands.js';
import type { Options, Settled } from '../../options/option.js';
import { RENDER, RUN } from '../../options/run.js';
import { SHEET } from '../../options/sheet.js';

export interface Command {
  /** A few words, for the list of commands. */
  readonly brief?: string;
  readonly summary: string;
  readonly options: Options;
  /** What its bare arguments are, if it takes any. */
  readonly operands?: string;
  readonly examples: readonly string[];
  readonly run: (options: Settled<Options>, operands: string[]) => Promise<void>;
}

function command<O extends Options>(
  options: O,
  load: () => Promise<{ main: (options: Settled<O>, operands: string[]) => Promise<void> }>,
  help: Pick<Command, 'brief' | 'summary' | 'examples' | 'operands'>,
): Command {
  return {
    ...help,
    options,
    run: async (settled, operands) => (await load()).main(settled as Settled<O>, operands),
  };
}

export const DEFAULT_COMMAND = command(RENDER, () => import('./render.js'), {
  summary: 'Runs the Game of Life in d dimensions and draws a k-dimensional slice of it.',
  examples: [
    'brane preset=geode out=geode.mp4',
    'brane k=3 d=4 rule=S4/B4 steps=40 light=soft out=slice.png',
    'brane pattern=squid-4d light=soft px=440 steps=100 budget=5MB out=squid.gif',
    'brane pattern=gun-4d steps=60 light=soft view=whole out=gun.html',
    'brane k=3 d=4 rule=S4/B4',
    'brane steps=96 px=440 out=loop.gif out=loop.mp4',
    'brane k=2 d=4 color=cause label=on out=causes.gif',
    'brane rule=amoeba steps=120 out=amoeba.png',
    'brane warmup=40 steps=24 tween=5 orbit=on loop=blend out=orbit.mp4',
  ],
});

export const COMMANDS: Readonly<Record<string, Command>> = {
  run: command(RUN, () => import('./run.js'), {
    brief: 'count cells: CSV or a plot',
    summary:
      'Prints the population of each generation as CSV. With out=, it writes that table to a .csv, a plot of it to a .png, or every slice to a .npy.',
    examples: [
      'brane run steps=100 every=10',
      'brane run cause=on',
      'brane run pattern=acorn steps=6000 out=acorn.png',
      'brane run pattern=gosper-gun save=later.rle',
    ],
  }),
  play: command(RENDER, () => import('./play.js'), {
    brief: 'animate in the terminal',
    summary: 'Animates a run in the terminal.',
    examples: ['brane play', 'brane play pattern=glider', 'brane play k=2 d=4 color=cause'],
  }),
  sheet: command(SHEET, () => import('./sheet.js'), {
    brief: 'compare or explore scenes',
    summary:
      'Draws a labelled tile for each combination of ranges and repeated options, or with explore= finds scenes of its own.',
    examples: [
      'brane sheet rule=pyroclastic sym=full seed=1..24 out=sheet.png',
      'brane sheet preset=geode steps=20..50..10 palette=ice palette=gold',
      'brane sheet explore=12',
    ],
  }),
  list: command({}, () => import('./list.js'), {
    brief: 'show scenes, patterns, rules',
    summary:
      'Lists the built-in patterns, scenes and rules, or those that have a word. Given a file of Lenia, it lists its species.',
    operands: '[WORD...]',
    examples: ['brane list', 'brane list gun 4d', 'brane list animals.json'],
  }),
  search: command(SEARCH, () => import('./search.js'), {
    brief: 'rank rules by their looks',
    summary: 'Finds the rules worth watching, and writes rules.md.',
    examples: ['brane search', 'brane search d=4 out=scores.csv', 'brane search shard=3/16'],
  }),
  identify: command(IDENTIFY, () => import('./identify.js'), {
    brief: 'say what a pattern is',
    summary:
      'Says what becomes of a pattern: its period, code and growth, and what it leaves or emits, as JSON.',
    examples: ['brane identify pattern=glider'],
  }),
  hunt: command(HUNT, () => import('./hunt.js'), {
    brief: 'find the objects of a rule',
    summary: 'Runs random soups, and counts the objects and spaceships that they leave.',
    examples: [
      'brane hunt rule=S9-11/B10 box=4x3x2x2 soups=200000 out=finds',
      'brane hunt d=4 survive=8-11 birth=8-11 out=sweep',
    ],
  }),
  discover: command(DISCOVER, () => import('./discover.js'), {
    brief: 'find rules with guns, ships',
    summary:
      'Searches the rules for guns, ships, swimmers and more, from random seeds or from a shape.',
    examples: [
      'brane discover d=4 kind=gun finds=5 out=guns',
      'brane discover d=4 kind=swimmer finds=5 out=s',
      'brane discover pattern=glider kind=spaceship period=4 out=rules',
    ],
  }),
  collide: command(COLLIDE, () => import('./collide.js'), {
    brief: 'crash two objects every way',
    summary: 'Tries every way in which two objects can meet, and lists what comes of each.',
    examples: [
      'brane collide pattern=glider',
      'brane collide pattern=glider pattern=block out=hits',
    ],
  }),
  merge: command(MERGE, () => import('./merge.js'), {
    brief: 'join shares of a search',
    summary: 'Joins the shares of a search, a hunt, a discovery or collisions, or adds up hunts.',
    operands: 'FILE...',
    examples: ['brane merge search-*.json', 'brane merge shares/* out=finds'],
  }),
  net: command(NET, () => import('./net.js'), {
    brief: 'run Life as neurons',
    summary: 'Runs Life as a network of threshold neurons.',
    examples: [
      'brane net',
      'brane net edges=wrap second=blinker out=net.gif',
      'brane net d=4 export=net.json',
    ],
  }),
};
