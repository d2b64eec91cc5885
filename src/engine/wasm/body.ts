/**
 * Records the body of a kernel while its `write` runs, and turns that into code. A value is worked out
 * once, at the point where it was written, as it would be in JavaScript. One that nothing uses is dropped.
 */
import type { Code, Declare, Local } from './assembler.js';

const SET_LOCAL = 0x21;

/** An instruction and its operands. */
export class CodeTerm {
  /** How many stores, calls and branches came before it. It may be moved only among terms of the same era. */
  era = -1;
  uses = 0;
  /** Whether it is used in a later era. */
  isKept = false;
  /** The local that holds it, once it has one. */
  local?: Local;

  constructor(
    /** A `variable` is a local. A `place`, such as a constant or a table's field, is read wherever it is used. */
    readonly role: 'value' | 'effect' | 'variable' | 'place',
    readonly type: number,
    readonly operation: Code | (() => Code),
    readonly inputs: readonly CodeTerm[] = [],
  ) {}
}

/** What a kernel needs to know of its module. */
export interface Scope {
  readonly kernels: readonly unknown[];
  /** Gives the address of a copy of a constant vector, if the memory has room for such copies. */
  readonly addressOf?: (bytes: Uint8Array) => number | undefined;
}

interface Body extends Scope {
  readonly terms: CodeTerm[];
  readonly declare: Declare;
  /** The blocks that are open, outermost first: true for one that holds a loop. */
  readonly blocks: boolean[];
  era: number;
}

let current: Body | undefined;

export function body(): Body {
  if (!current) throw new Error('only constants can be made outside a kernel');
  return current;
}

function record(term: CodeTerm): CodeTerm {
  term.era = body().era;
  body().terms.push(term);
  return term;
}

export function computed(type: number, operation: Code, inputs: readonly CodeTerm[]): CodeTerm {
  return record(new CodeTerm('value', type, operation, inputs));
}

export function effect(operation: Code, inputs: readonly CodeTerm[] = []): void {
  record(new CodeTerm('effect', 0, operation, inputs));
  body().era++;
}

/** Kernels are written afresh in every run, so what they use again and again is made only once. */
export function remembered<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as T);
}

export const setLocal = (local: Local): Code => [SET_LOCAL, local[1]];

/** Runs `write`, and gives the code of what it wrote. */
export function recorded(scope: Scope, declare: Declare, write: () => void): Code {
  const outer = current;
  const terms: CodeTerm[] = [];
  current = { ...scope, terms, declare, blocks: [], era: 0 };
  try {
    write();
    for (let i = terms.length - 1; i >= 0; i--)
      if (terms[i].role === 'effect' || terms[i].uses > 0) countUses(terms[i], terms[i].era);
    const code: Code[] = [];
    for (let i = 0; i < terms.length; i++) addStatement(code, terms[i], declare);
    return code;
  } finally {
    current = outer;
  }
}

function countUses({ inputs }: CodeTerm, era: number): void {
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    if (input.role === 'place') countUses(input, era);
    input.uses++;
    input.isKept ||= input.era !== era;
  }
}

function addCode(code: Code[], { local, inputs, operation }: CodeTerm): void {
  if (local) return void code.push(local);
  for (let i = 0; i < inputs.length; i++) addCode(code, inputs[i]);
  code.push(typeof operation === 'function' ? operation() : operation);
}

/** A value that is used once, in its own era, stays on the stack. Any other needs a local. */
function addStatement(code: Code[], term: CodeTerm, declare: Declare): void {
  if (term.role === 'effect') return addCode(code, term);
  if (term.uses === 0 || (term.uses === 1 && !term.isKept)) return;
  addCode(code, term);
  code.push(setLocal((term.local = declare(term.type))));
}
