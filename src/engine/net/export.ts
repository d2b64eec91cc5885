import { formatRule } from '../rule.js';
import { KINDS, type LifeNet } from './life-net.js';

/** The network as JSON, in pieces, since the whole may be longer than a string can be. */
export function* netAsJson(net: LifeNet): Generator<string> {
  const { network, world } = net;
  const head = {
    format: 'brane-net',
    version: 1,
    rule: formatRule(world.rule),
    shape: world.shape,
    edges: world.edges,
  };
  function* array(name: string, itemsOf: (neuron: number) => object[]): Generator<string> {
    let text = `,\n"${name}": [`;
    let separator = '\n';
    for (let neuron = 0; neuron < network.firing.length; neuron++) {
      for (const item of itemsOf(neuron)) {
        text = text + separator + JSON.stringify(item);
        separator = ',\n';
      }
      if (text.length < 1e6) continue;
      yield text;
      text = '';
    }
    yield `${text}\n]`;
  }
  yield JSON.stringify(head).slice(0, -1);
  yield* array('neurons', (id) => [
    {
      id,
      kind: KINDS[net.kindOf(id)],
      cell: net.cellOf(id),
      threshold: network.thresholds[id],
      firing: network.firing[id] === 1,
    },
  ]);
  yield* array('links', (to) =>
    network.linksInto(to).map(({ from, weight }) => ({ from, to, weight })),
  );
  yield '}\n';
}
