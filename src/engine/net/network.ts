/** A network of threshold neurons. It knows nothing of Life. */
export class Network {
  readonly thresholds: Int32Array;
  /** The links into neuron i are those from `firstLink[i]` up to `firstLink[i + 1]`. */
  readonly firstLink: Uint32Array;
  readonly sources: Uint32Array;
  readonly weights: Int32Array;
  /** 1 for each neuron that is firing. */
  firing: Uint8Array;
  private next: Uint8Array;
  private neurons = 0;

  /** Makes room for exactly this many neurons, and at most this many links. */
  constructor(neurons: number, links: number) {
    this.thresholds = new Int32Array(neurons);
    this.firstLink = new Uint32Array(neurons + 1);
    this.sources = new Uint32Array(links);
    this.weights = new Int32Array(links);
    this.firing = new Uint8Array(neurons);
    this.next = new Uint8Array(neurons);
  }

  addNeuron(threshold: number): void {
    this.thresholds[this.neurons] = threshold;
    this.firstLink[this.neurons + 1] = this.firstLink[this.neurons];
    this.neurons++;
  }

  /** Links `source` into the neuron that was added last. */
  addLink(source: number, weight: number): void {
    const link = this.firstLink[this.neurons]++;
    this.sources[link] = source;
    this.weights[link] = weight;
  }

  linksInto(neuron: number): { from: number; weight: number }[] {
    const first = this.firstLink[neuron];
    return Array.from(this.sources.subarray(first, this.firstLink[neuron + 1]), (from, i) => ({
      from,
      weight: this.weights[first + i],
    }));
  }

  /** All neurons at once: each fires if the weights from those that were firing reach its threshold. */
  tick(): void {
    const { firing, next, firstLink, sources, weights, thresholds } = this;
    for (let neuron = 0; neuron < firing.length; neuron++) {
      let input = 0;
      for (let link = firstLink[neuron]; link < firstLink[neuron + 1]; link++)
        input += weights[link] * firing[sources[link]];
      next[neuron] = input >= thresholds[neuron] ? 1 : 0;
    }
    this.firing = next;
    this.next = firing;
  }
}
