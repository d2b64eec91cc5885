/**
 * Records the body of a kernel while its `write` runs, and turns that into code. A value is worked out
 * once, at the point where it was written, as it would be in JavaScript. One that nothing uses is dropped.
 */
import type { Code, Declare, Local } from './assembler.js';

const SET_LOCAL = 0x21;

/** An instruction and its operands. */
export class Term {
  /** How many stores, calls and branches came before it. It may be moved only among terms of the same era. */
  era = -1;
  uses = 0;
  /** Whether it is used in a later era. */
  isKept = false;
  /** The code that gives it, once that is known. */
  code?: Code;

  constructor(
    /** A `variable` is a local. A `place`, such as a constant or a table's field, is read wherever it is used. */
    readonly role: 'value' | 'effect' | 'variable' | 'place',
    readonly type: number,
    readonly operation: Code | (() => Code),
    readonly inputs: readonly Term[] = [],
  ) {}
}

/** What a kernel needs to know of its module. */
export interface Scope {
  readonly kernels: readonly unknown[];
  /** Gives the address of a copy of a constant vector, if the memory has room for such copies. */
  readonly addressOf?: (bytes: Uint8Array) => number | undefined;
}

interface Body extends Scope {
  readonly terms: Term[];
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

function record(term: Term): Term {
  term.era = body().era;
  body().terms.push(term);
  return term;
}

export function computed(type: number, operation: Code, inputs: readonly Term[]): Term {
  return record(new Term('value', type, operation, inputs));
}

export function effect(operation: Code, inputs: readonly Term[] = []): void {
  record(new Term('effect', 0, operation, inputs));
  body().era++;
}

export const setLocal = (local: Local): Code => [SET_LOCAL, local[1]];

/** Runs `write`, and gives the code of what it wrote. */
export function recorded(scope: Scope, declare: Declare, write: () => void): Code {
  const outer = current;
  const terms: Term[] = [];
  current = { ...scope, terms, declare, blocks: [], era: 0 };
  try {
    write();
    for (let i = terms.length - 1; i >= 0; i--)
      if (terms[i].role === 'effect' || terms[i].uses > 0) countUses(terms[i], terms[i].era);
    return terms.map((term) => statementOf(term, declare));
  } finally {
    current = outer;
  }
}

function countUses({ inputs }: Term, era: number): void {
  for (const input of inputs) {
    if (input.role === 'place') countUses(input, era);
    input.uses++;
    input.isKept ||= input.era !== era;
  }
}

function codeOf({ code, inputs, operation }: Term): Code {
  return code ?? [inputs.map(codeOf), typeof operation === 'function' ? operation() : operation];
}

/** A value that is used once, in its own era, stays on the stack. Any other needs a local. */
function statementOf(term: Term, declare: Declare): Code {
  if (term.role === 'effect') return codeOf(term);
  if (term.uses === 0 || (term.uses === 1 && !term.isKept)) return [];
  const value = codeOf(term);
  const local = (term.code = declare(term.type));
  return [value, setLocal(local)];
}
