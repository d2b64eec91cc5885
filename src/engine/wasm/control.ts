/** Kernels, the calls between them, and their branches and loops. */
import {
  assemble,
  body,
  call,
  CodeTerm,
  effect,
  type Func,
  localAt,
  type Scope,
  setLocal,
} from './assembler.js';
import { Int, type ValueKind, type Value, variable } from './scalars.js';

const OP = { block: 2, loop: 3, if: 4, else: 5, end: 0x0b, branchIf: 0x0d, return: 0x0f };
const NO_RESULT = 0x40;

type Values<Kinds> = {
  -readonly [i in keyof Kinds]: Kinds[i] extends ValueKind<infer T> ? T : never;
};
type OrNumbers<List> = { [i in keyof List]: List[i] | number };

interface Signature {
  readonly params: readonly ValueKind[];
  readonly result?: ValueKind;
  readonly write?: (...params: never[]) => Value | void;
}

/** A WebAssembly function. Another kernel of the same module calls it as any function is called. */
export type Kernel<Params extends Value[] = Value[], Result = Value | void> = Signature &
  ((...args: OrNumbers<Params>) => Result);

/** A module's kernels, by the names that they are exported or imported under. Imports come first. */
export type Kernels = Record<string, Signature>;

/** `write` runs when the kernel is compiled. With none, the kernel is imported from JavaScript. */
export function kernel<
  const Params extends readonly ValueKind[],
  Result extends Value | void = void,
>(
  params: Params,
  write?: (...params: Values<Params>) => NoInfer<Result>,
  result?: ValueKind<Result & Value>,
): Kernel<Values<Params>, Result> {
  const invoke = (...args: (Value | number)[]): Value | void => {
    const index = body().kernels.indexOf(invoke);
    if (index < 0) throw new Error('a kernel calls one that is not in its module');
    const terms = args.map((arg, i) => (typeof arg === 'number' ? params[i].of(arg) : arg).term);
    if (!result) return effect(call(index), terms);
    const local = body().declare(result.type);
    effect([call(index), setLocal(local)], terms);
    return new result(new CodeTerm('variable', result.type, local));
  };
  return Object.assign(invoke, { params, write, result }) as never;
}

/** A module that imports `env.memory`. `shared` is for a memory that threads share. */
export function compileKernels(
  kernels: Kernels,
  { shared, addressOf }: { shared?: boolean; addressOf?: Scope['addressOf'] } = {},
): WebAssembly.Module {
  const funcOf = ({ params, result, write }: Signature): Func => {
    const record = (): void => {
      const args = params.map(
        (kind, i) => new kind(new CodeTerm('variable', kind.type, localAt(i))),
      );
      const value = write?.(...(args as never[]));
      if (result) leave(value as Value);
    };
    return { params: params.map(({ type }) => type), result: result?.type, write: write && record };
  };
  const funcs = Object.entries(kernels).map(([name, each]) => [name, funcOf(each)] as const);
  return assemble(funcs, { kernels: Object.values(kernels), addressOf }, shared);
}

/** Returns from the kernel. */
export function leave(result?: Value): void {
  effect(OP.return, result ? [result.term] : []);
}

function block(opcode: number, inputs: CodeTerm[], write: () => void): void {
  effect([opcode, NO_RESULT], inputs);
  body().blocks.push(opcode === OP.block);
  write();
  body().blocks.pop();
  effect(OP.end);
}

export function when(test: Int, write: () => void, otherwise?: () => void): void {
  block(OP.if, [test.term], () => {
    write();
    if (!otherwise) return;
    effect(OP.else);
    otherwise();
  });
}

/** Runs once, and then again for as long as the test that `write` returns holds. */
export function loop(write: () => Int): void {
  block(OP.block, [], () => block(OP.loop, [], () => effect([OP.branchIf, 0], [write().term])));
}

/** Leaves the innermost `loop` or `each` if the test holds. */
export function breakIf(test: Int): void {
  const { blocks } = body();
  effect([OP.branchIf, blocks.length - 1 - blocks.lastIndexOf(true)], [test.term]);
}

/** Counts from `from` up to but not including `to`, as unsigned numbers. */
export function each(
  from: Int | number,
  to: Int | number,
  by: Int | number,
  write: (counter: Int) => void,
): void {
  const counter = variable(Int.of(from));
  const end = typeof to === 'number' ? to : variable(to);
  when(counter.below(end), () =>
    loop(() => {
      write(counter);
      counter.advance(by);
      return counter.below(end);
    }),
  );
}
