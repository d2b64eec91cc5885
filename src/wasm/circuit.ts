import { V128, assign, v128 } from './assembler.js';
import type { Code, Declare, LaneBits, Local } from './assembler.js';

/** 128 bits, one a cell: the output of a gate, or a load from memory. */
export interface Wire {
  readonly id: number;
  readonly inputs: readonly Wire[];
  readonly operation: Code;
}

export const ZERO: Wire = { id: 0, inputs: [], operation: v128.filled(0) };
export const ONE: Wire = { id: 1, inputs: [], operation: v128.filled(255) };

/**
 * A Boolean circuit, and the straight-line SIMD code that computes it. Constants fold, equal gates
 * are built once, and a gate that no store needs is never emitted.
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

  and(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.and(b, a);
    return a === ZERO ? a : a === ONE || a === b ? b : this.gate(v128.and, a, b);
  }

  or(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.or(b, a);
    return a === ONE ? a : a === ZERO || a === b ? b : this.gate(v128.or, a, b);
  }

  xor(a: Wire, b: Wire): Wire {
    if (a.id > b.id) return this.xor(b, a);
    return a === b ? ZERO : a === ZERO ? b : this.gate(v128.xor, a, b);
  }

  /** a and not b. */
  without(a: Wire, b: Wire): Wire {
    if (a === ZERO || b === ONE || a === b) return ZERO;
    if (b === ZERO) return a;
    return a === ONE ? this.gate(v128.not, b) : this.gate(v128.andNot, a, b);
  }

  select(test: Wire, yes: Wire, no: Wire): Wire {
    if (yes === no) return yes;
    if (yes === ONE) return this.or(test, no);
    return this.or(this.and(test, yes), this.without(no, test));
  }

  shift(wire: Wire, lane: LaneBits, by: number): Wire {
    return wire === ZERO ? ZERO : this.gate(v128.shift(lane, by), wire);
  }

  /** The 16 bytes from byte `start` of two wires laid end to end. */
  window(low: Wire, high: Wire, start: number): Wire {
    return this.gate(v128.window(start), low, high);
  }

  /** A constant, or the value of a local variable. */
  input(value: Code): Wire {
    return this.gate(value);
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
    const key = `${String(operation)}:${inputs[0]?.id}:${inputs[1]?.id}`;
    const wire = this.gates.get(key) ?? { id: this.gates.size + 2, inputs, operation };
    this.gates.set(key, wire);
    return wire;
  }
}
