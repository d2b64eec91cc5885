/**
 * Writes kernels statement by statement. While a kernel's `write` runs, each of these functions adds to
 * its body, so that it reads like the program that it makes.
 */
import {
  assemble,
  assign,
  call,
  type Code,
  type Declare,
  doWhile,
  type Func,
  I32,
  i32,
  type Local,
  V128,
  when,
} from './assembler.js';
import { type Expression, int, pick, type Value } from './operators.js';

export interface Kernel {
  readonly params: readonly number[];
  readonly result?: number;
  /** A kernel without this is imported. */
  readonly write?: (...params: Local[]) => Expression | void;
}

/** The kernel that is being written, among those of its module. */
let writing: { body: Code[]; declare: Declare; all: Kernel[] };

export function assembleKernels(kernels: Record<string, Kernel>): WebAssembly.Module {
  const all = Object.values(kernels);
  const funcOf = ({ write, ...signature }: Kernel): Func => ({
    ...signature,
    write:
      write &&
      ((params, declare) => {
        writing = { body: [], declare, all };
        const result = write(...params);
        return [writing.body, result ?? []];
      }),
  });
  return assemble(
    Object.fromEntries(Object.entries(kernels).map(([name, kernel]) => [name, funcOf(kernel)])),
  );
}

/** Adds a statement, such as a store. */
export function emit(statement: Code): void {
  writing.body.push(statement);
}

export function set(variable: Local, value: Expression): void {
  emit(assign(variable, value));
}

/** Moves a pointer or a counter on. */
export function bump(variable: Local, by: Value): void {
  set(variable, int.add(variable, by));
}

function variable(type: number, value: Expression): Local {
  const local = writing.declare(type);
  set(local, value);
  return local;
}

/** A new variable. An expression is worked out each time that it is used, and a variable only once. */
export const vector = (value: Expression): Local => variable(V128, value);
export const integer = (value: Value): Local => variable(I32, int.of(value));

/** The first lanes of four vectors, their second lanes, and so on. */
export function transposed([a, b, c, d]: readonly Local[]): Local[] {
  return [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ].flatMap((lanes) => {
    const front = vector(pick(a, b, lanes));
    const back = vector(pick(c, d, lanes));
    return [vector(pick(front, back, [0, 1, 4, 5])), vector(pick(front, back, [2, 3, 6, 7]))];
  });
}

/** A call of another kernel of the same module. */
export const invoke = (kernel: Kernel, ...args: Expression[]): Expression => [
  call(writing.all.indexOf(kernel), ...args),
];

function block(write: () => void): Code {
  const outer = writing.body;
  const body = (writing.body = []);
  write();
  writing.body = outer;
  return body;
}

export function onlyIf(test: Expression, write: () => void, otherwise = (): void => {}): void {
  emit(when(test, block(write), block(otherwise)));
}

/** Runs once, and then again for as long as the test that `write` returns holds. */
export function loop(write: () => Expression): void {
  let test: Code = [];
  const body = block(() => (test = write()));
  emit(doWhile(body, test));
}

/** Counts from `from` up to but not including `to`. Neither may be negative. */
export function each(from: Value, to: Value, by: Value, write: (counter: Local) => void): void {
  const counter = integer(from);
  const end = integer(to);
  const goesOn = int.not([i32.atLeast(counter, end)]);
  onlyIf(goesOn, () =>
    loop(() => {
      write(counter);
      bump(counter, by);
      return goesOn;
    }),
  );
}
