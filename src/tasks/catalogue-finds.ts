/** The catalogue's part on guns and bugs. What they do is found by running them. */
import { cellCount } from '../engine/cells/list.js';
import { unfolded } from '../engine/cells/symmetry.js';
import { formatRule } from '../engine/rule.js';
import { type Emitter, emitterFrom } from '../find/identify/emitter.js';
import { Follower } from '../find/identify/follow.js';
import { markdownTable } from '../find/listing.js';
import { type Cycle, cycleOf, speedOf } from '../find/objects/cycle.js';
import { readFind, type StoredFind } from '../find/objects/stored-find.js';
import { builtInFinds } from '../io/built-in.js';

export function storedFinds(kind: StoredFind['kind']): StoredFind[] {
  return [...builtInFinds().values()].map(readFind).filter((find) => find.kind === kind);
}

export function emitterIn({ rule, d, pattern, period }: StoredFind): Emitter | undefined {
  return emitterFrom(unfolded(pattern, d), rule, period);
}

export function cycleIn({ rule, d, pattern, period }: StoredFind): Cycle | undefined {
  return cycleOf(Follower.for(rule, d).runner, unfolded(pattern, d), period, Infinity);
}

/** Such as `8 at (1,0,0,0)c/2`. */
export function firingOf({ emits }: Emitter): string {
  const counts = new Map<string, number>();
  for (const { speed, count } of emits) counts.set(speed, count + (counts.get(speed) ?? 0));
  return Array.from(counts, ([speed, count]) => `${count} at ${speed}`).join(', ');
}

function gunTable(): string {
  const rows = storedFinds('gun').map((gun) => [
    `\`${gun.name}\``,
    firingOf(emitterIn(gun) as Emitter),
  ]);
  return markdownTable(['name', 'ships in a period'], rows);
}

function bugTable(): string {
  const rows = storedFinds('bug').map((bug) => {
    const { displacement, phases } = cycleIn(bug) as Cycle;
    const speed = speedOf({ displacement: displacement.map(Math.abs), period: bug.period });
    return [
      `\`${bug.name}\``,
      speed,
      cellCount(phases[0]),
      phases[0].size.join('×'),
      formatRule(bug.rule),
    ];
  });
  return markdownTable(['name', 'speed', 'cells', 'size', 'rule'], rows);
}

export function findsSection(): string {
  const guns = storedFinds('gun');
  const ranks = [...new Set(guns.map(({ d }) => d))];
  const counts = ranks.map((d) => `${guns.filter((gun) => gun.d === d).length} in ${d}D`);
  return `## Guns

A gun stays in place and emits ships. [\`brane discover\`](search.md#guns-and-other-finds) found these
${guns.length}: ${counts.join(', ')}. A name ends in the gun's period and its cells, and \`brane identify\`
gives its rule. Most have all the symmetry of the cube, and fire both ways along every axis. We know of no
published gun of two states above 2D, but have not looked far.

\`\`\`sh
brane pattern=gun-4d-p28-256 edges=open view=whole light=soft steps=44 out=gun.png
brane identify pattern=gun-4d-p10-104
\`\`\`

**\`gun-4d-p10-104\` is a gun in a true Game of Life, and has one stream.** Its rule, S11/B12,17,20, passes
both of [Bays' tests](hunt.md). Noise dies down in the trial, and did on an 80^4 torus at the densities 0.15 and
0.19. The gun's own ship arises from soups with no symmetry, if they are small: 75 times
in the hunt below, once in a million soups without \`dens=\`, and never in 100,000 with \`box=4\`.

\`\`\`sh
brane hunt rule=S11/B12,17,20 box=4x2x2x2 dens=0.85 soups=100000 out=natural
\`\`\`

**\`gate-4d\` is a logic gate** made of two of those guns. Their streams cross, and destroy each other. Take one
ship out of either stream, and one ship of the other goes on. So each stream's output is "this one, and not the
other", and with one gun as a clock it is a NOT gate.

${gunTable()}

## Bugs

A bug is a ship of a rule in which a cell's neighbours reach farther than the next cell: two to four cells
here, as the \`r\` in its name says. \`brane discover kind=bug\` found these ${storedFinds('bug').length}.

${bugTable()}
`;
}
