/** Kernels, the calls between them, and their branches and loops. */
import { body, call, CodeTerm, effect, setLocal, type Signature } from './assembler.js';
import { Int, type ValueKind, type Value, variable } from './scalars.js';

const OP = { block: 2, loop: 3, if: 4, else: 5, end: 0x0b, branchIf: 0x0d };
const NO_RESULT = 0x40;

type Values<Kinds> = {
  -readonly [i in keyof Kinds]: Kinds[i] extends ValueKind<infer T> ? T : never;
};
type OrNumbers<List> = { [i in keyof List]: List[i] | number };

/** A WebAssembly function. Another kernel of the same module calls it as any function is called. */
export type Kernel<Params extends Value[] = Value[], Result = Value | void> = Signature &
  ((...args: OrNumbers<Params>) => Result);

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
    const index = body().kernels.indexOf(made);
    if (index < 0) throw new Error('a kernel calls one that is not in its module');
    const terms = args.map((arg, i) => (typeof arg === 'number' ? params[i].of(arg) : arg).term);
    if (!result) return effect(call(index), terms);
    const local = body().declare(result.type);
    effect([call(index), setLocal(local)], terms);
    return new result(new CodeTerm('variable', result.type, local));
  };
  const made: Signature = Object.assign(invoke, {
    params,
    write: write as Signature['write'],
    result,
  });
  return made as never;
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
