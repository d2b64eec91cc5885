import { type Int, Ints, Longs, Shorts } from './dialect.js';

export type LaneBits = 16 | 32 | 64;

/** 128 bits, one a cell: the output of a gate, or a load from memory. */
export interface Wire {
  readonly id: number;
  readonly inputs: readonly Wire[];
  readonly operation: Operation;
}

type Operation = (a: Longs, b: Longs) => Longs;

const GATES = {
  not: (a) => a.not(),
  and: (a, b) => a.and(b),
  andNot: (a, b) => a.andNot(b),
  or: (a, b) => a.or(b),
  xor: (a, b) => a.xor(b),
} satisfies Record<string, Operation>;
const LANES = { 16: Shorts, 32: Ints, 64: Longs };

export const ZERO: Wire = { id: 0, inputs: [], operation: () => Longs.of(0) };
export const ONE: Wire = { id: 1, inputs: [], operation: () => Longs.of(-1) };

/** If the wire is another's negation, that other. */
function negated(wire: Wire): Wire | undefined {
  return wire === ONE ? ZERO : wire.operation === GATES.not ? wire.inputs[0] : undefined;
}

/**
 * A Boolean circuit, and the straight-line SIMD code that computes it. Constants fold, a negation
 * moves on until a gate absorbs it, equal gates are built once, and a gate that no store needs is
 * never emitted. It lives within a kernel, and its pointers must not move while it is in use.
 */
export class Circuit {
  private readonly gates = new Map<string, Wire>();
  private readonly values = new Map<Wire, Longs>();
  private readonly pointers: (Int | number)[] = [];

  load(pointer: Int | number, offset: number): Wire {
    if (!this.pointers.includes(pointer)) this.pointers.push(pointer);
    const name = `${this.pointers.indexOf(pointer)}+${offset}`;
    return this.wire(name, [], () => Longs.load(pointer, offset));
  }

  store(pointer: Int, offset: number, wire: Wire): void {
    this.emit(wire).store(pointer, offset);
  }

  not(a: Wire): Wire {
    return a === ZERO ? ONE : (negated(a) ?? this.gate('not', a));
  }

  and(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.and(b, a);
    if (a === ZERO || a === ONE || a === b) return a === ZERO ? a : b;
    const notA = negated(a);
    const notB = negated(b);
    if (notA === b || notB === a) return ZERO;
    if (notA && notB) return this.not(this.or(notA, notB));
    if (notA) return this.gate('andNot', b, notA);
    return notB ? this.gate('andNot', a, notB) : this.gate('and', a, b);
  }

  or(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.or(b, a);
    if (a === ZERO || a === b) return b;
    if (negated(a) || negated(b)) return this.not(this.and(this.not(a), this.not(b)));
    return this.gate('or', a, b);
  }

  xor(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.xor(b, a);
    if (a === ZERO || a === b) return a === b ? ZERO : b;
    if (negated(a)) return this.not(this.xor(this.not(a), b));
    return negated(b) ? this.not(this.xor(a, this.not(b))) : this.gate('xor', a, b);
  }

  /** a and not b. */
  without(a: Wire, b: Wire): Wire {
    return this.and(a, this.not(b));
  }

  select(test: Wire, yes: Wire, no: Wire): Wire {
    if (yes === ONE) return this.or(test, no);
    if (yes === ZERO) return this.without(no, test);
    if (no === ONE) return this.or(this.not(test), yes);
    return this.xor(no, this.and(test, this.xor(yes, no)));
  }

  /** Shifts each lane towards its high bits, or towards its low bits if `by` is negative. */
  shift(wire: Wire, lane: LaneBits, by: number): Wire {
    if (wire === ZERO) return ZERO;
    return this.wire(`shift ${lane} ${by}`, [wire], (bits) => {
      const lanes = bits.as<Shorts | Ints | Longs>(LANES[lane]);
      return (by < 0 ? lanes.shr(-by) : lanes.shl(by)).as(Longs);
    });
  }

  /** The 16 bytes from byte `start` of two wires laid end to end. */
  window(low: Wire, high: Wire, start: number): Wire {
    const bytes = Array.from({ length: 16 }, (_, i) => start + i);
    return this.wire(`window ${start}`, [low, high], (a, b) => a.shuffle(b, bytes));
  }

  /** Computes the wire now, so that a later store cannot change what it loads. */
  emit(wire: Wire): Longs {
    let value = this.values.get(wire);
    if (!value) {
      const [a, b] = wire.inputs.map((input) => this.emit(input));
      this.values.set(wire, (value = wire.operation(a, b)));
    }
    return value;
  }

  private gate(name: keyof typeof GATES, ...inputs: Wire[]): Wire {
    return this.wire(name, inputs, GATES[name]);
  }

  private wire(name: string, inputs: readonly Wire[], operation: Operation): Wire {
    const key = `${name}:${inputs[0]?.id}:${inputs[1]?.id}`;
    let wire = this.gates.get(key);
    if (!wire) this.gates.set(key, (wire = { id: this.gates.size + 2, inputs, operation }));
    return wire;
  }
}
