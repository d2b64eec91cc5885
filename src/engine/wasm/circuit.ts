import {
  assign,
  type Code,
  type Declare,
  type LaneBits,
  type Local,
  V128,
  v128,
} from './assembler.js';

/** 128 bits, one a cell: the output of a gate, or a load from memory. */
export interface Wire {
  readonly id: number;
  readonly inputs: readonly Wire[];
  readonly operation: Code;
}

export const ZERO: Wire = { id: 0, inputs: [], operation: v128.filled(0) };
export const ONE: Wire = { id: 1, inputs: [], operation: v128.filled(255) };

/** If the wire is another's negation, that other. */
function negated(wire: Wire): Wire | undefined {
  return wire === ONE ? ZERO : wire.operation === v128.not ? wire.inputs[0] : undefined;
}

/**
 * A Boolean circuit, and the straight-line SIMD code that computes it. Constants fold, a negation
 * moves on until a gate absorbs it, equal gates are built once, and a gate that no store needs is
 * never emitted.
 */
export class Circuit {
  private readonly gates = new Map<string, Wire>();
  private readonly locals = new Map<Wire, Local>();
  readonly code: Code[] = [];

  constructor(private readonly declare: Declare) {}

  load(pointer: Code, offset: number): Wire {
    return this.gate(v128.load(pointer, offset));
  }

  store(pointer: Local, offset: number, wire: Wire): void {
    const value = this.emit(wire);
    this.code.push(v128.store(pointer, offset, value));
  }

  not(a: Wire): Wire {
    return a === ZERO ? ONE : (negated(a) ?? this.gate(v128.not, a));
  }

  and(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.and(b, a);
    if (a === ZERO || a === ONE || a === b) return a === ZERO ? a : b;
    const notA = negated(a);
    const notB = negated(b);
    if (notA === b || notB === a) return ZERO;
    if (notA && notB) return this.not(this.or(notA, notB));
    if (notA) return this.gate(v128.andNot, b, notA);
    return notB ? this.gate(v128.andNot, a, notB) : this.gate(v128.and, a, b);
  }

  or(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.or(b, a);
    if (a === ZERO || a === b) return b;
    if (negated(a) || negated(b)) return this.not(this.and(this.not(a), this.not(b)));
    return this.gate(v128.or, a, b);
  }

  xor(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.xor(b, a);
    if (a === ZERO || a === b) return a === b ? ZERO : b;
    if (negated(a)) return this.not(this.xor(this.not(a), b));
    return negated(b) ? this.not(this.xor(a, this.not(b))) : this.gate(v128.xor, a, b);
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

  shift(wire: Wire, lane: LaneBits, by: number): Wire {
    return wire === ZERO ? ZERO : this.gate(v128.shift(lane, by), wire);
  }

  /** The 16 bytes from byte `start` of two wires laid end to end. */
  window(low: Wire, high: Wire, start: number): Wire {
    return this.gate(v128.window(start), low, high);
  }

  /** Computes the wire now, so that a later store cannot change what it loads. */
  emit(wire: Wire): Local {
    let local = this.locals.get(wire);
    if (!local) {
      const inputs = wire.inputs.map((input) => this.emit(input));
      local = this.declare(V128);
      this.locals.set(wire, local);
      this.code.push(assign(local, [inputs, wire.operation]));
    }
    return local;
  }

  private gate(operation: Code, ...inputs: Wire[]): Wire {
    const name = `${String(operation)}:${inputs[0]?.id}:${inputs[1]?.id}`;
    const wire = this.gates.get(name) ?? { id: this.gates.size + 2, inputs, operation };
    this.gates.set(name, wire);
    return wire;
  }
}
