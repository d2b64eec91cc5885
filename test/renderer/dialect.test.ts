import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as dialect from '../../dist/engine/wasm/dialect.js';

const { breakIf, each, kernel, leave, variable, when, Workspace } = dialect;
const { Bytes, Double, Floats, Int, Ints, Long, Longs, Shorts } = dialect;

/** Compiles an operator on two vectors, and gives it as a function of two lists. */
function onVectors(kind, List, write) {
  const space = new Workspace();
  const at = space.reserve(48);
  const { run } = space.compile({
    run: kernel([], () => write(kind.load(at), kind.load(at, 16)).store(at, 32)),
  });
  const [a, b, result] = [0, 16, 32].map(
    (offset) => new List(space.bytes.buffer, at + offset, 16 / List.BYTES_PER_ELEMENT),
  );
  return (first, second = []) => (a.set(first), b.set(second), run(), [...result]);
}

const compiled = (params, write, result) =>
  new Workspace().compile({ run: kernel(params, write, result) }).run;

describe('the kernel dialect', () => {
  const shared = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
  };
  const tests = { eq: (a, b) => a === b, lt: (a, b) => a < b, gt: (a, b) => a > b };

  it.each([
    [Bytes, Int8Array],
    [Shorts, Int16Array],
    [Ints, Int32Array],
  ])('computes on lanes of integers as JavaScript does (%#)', (kind, List) => {
    const length = 16 / List.BYTES_PER_ELEMENT;
    const lanes = fc.array(fc.integer({ min: -9, max: 9 }), {
      minLength: length,
      maxLength: length,
    });
    const masks = Object.entries(tests).map(([name, test]) => [name, (a, b) => -test(a, b)]);
    const plain = Object.entries({ ...shared, min: Math.min, max: Math.max });
    for (const [name, expected] of [...plain, ...masks]) {
      const run = onVectors(kind, List, (a, b) => a[name](b));
      for (const [a, b] of fc.sample(fc.tuple(lanes, lanes), { seed: 1, numRuns: 20 }))
        expect(run(a, b), name).toEqual([...List.from(a, (x, i) => expected(x, b[i]))]);
    }
    const shifted = onVectors(kind, List, (a) => a.shl(3).shr(1));
    expect(shifted([3, 5]).slice(0, 2)).toEqual([12, 20]);
  });

  it('computes on one integer of either size', () => {
    const all = {
      ...shared,
      ...tests,
      mul: (a, b) => a * b,
      shl: (a, b) => a << b,
      shr: (a, b) => a >> b,
      ne: (a, b) => a !== b,
      le: (a, b) => a <= b,
      ge: (a, b) => a >= b,
      below: (a, b) => a < b,
    };
    for (const [name, expected] of Object.entries(all)) {
      const narrow = (value) => (value instanceof Long ? value.toInt() : value);
      const short = compiled([Int, Int], (a, b) => a[name](b), Int);
      const long = compiled([Int, Int], (a, b) => narrow(a.toLong()[name](b.toLong())), Int);
      for (const a of [2, 5, 77])
        expect([short(a, 5), long(a, 5)], name).toEqual([+expected(a, 5), +expected(a, 5)]);
    }
    const half = compiled([Double], (x) => x.toLong().shr(1).toDouble().mul(3).add(1), Double);
    expect(half(2 ** 40)).toBe(3 * 2 ** 39 + 1);
    expect(onVectors(Longs, Int32Array, (a) => a.shl(32).add(1))([7, 0, 9, 0])).toEqual([
      1, 7, 1, 9,
    ]);
  });

  it('moves lanes by name', () => {
    const moved = (write) => onVectors(Floats, Float32Array, write)([1, 2, 3, 4], [5, 6, 7, 8]);
    expect(moved((a, b) => a.swizzle('wXyZ', b))).toEqual([4, 5, 2, 7]);
    expect(moved((a, b) => Floats.join(b.w, a.x, a, b.y))).toEqual([8, 1, 3, 6]);
    expect(moved((a, b) => Floats.join(b.w, a.x, a.neg(), Floats.of(9)))).toEqual([8, 1, -3, 9]);
    expect(moved((a, b) => Floats.transpose([a, b, a, b])[2])).toEqual([3, 7, 3, 7]);
    expect(moved((a, b) => a.gt(2).select(b.total(), 0))).toEqual([0, 0, 26, 26]);
    expect(moved((a) => Floats.splat(a.div(3).round().lane(3)))).toEqual([1, 1, 1, 1]);
  });

  it('works a value out where it was written, whatever changes before it is used', () => {
    const run = compiled(
      [Int],
      (x) => {
        const doubled = x.mul(2);
        const stored = Int.load(20000);
        x.advance(100);
        x.store(20004, -4);
        return doubled.add(stored, x);
      },
      Int,
    );
    expect([run(1), run(2)]).toEqual([2 + 0 + 101, 4 + 101 + 102]);
  });

  it('loops, breaks, recurses and calls JavaScript', () => {
    const tripled = kernel([Int], undefined, Int);
    const factorial = kernel(
      [Int],
      (n) => (when(n.lt(2), () => leave(Int.of(1))), factorial(n.sub(1)).mul(n)),
      Int,
    );
    const sum = kernel(
      [Int],
      (end) => {
        const total = variable(0);
        each(0, end, 1, (i) => {
          when(i.gt(1), () => breakIf(total.gt(20)));
          total.advance(tripled(factorial(i)));
        });
        return total;
      },
      Int,
    );
    const exports = new Workspace().compile({ tripled, factorial, sum }, { tripled: (x) => 3 * x });
    expect([0, 3, 99].map((end) => exports.sum(end))).toEqual([0, 12, 30]);
  });

  it('reads and writes the fields of a table', () => {
    const space = new Workspace();
    const table = space.table({ count: Int, point: Floats }, 2);
    table.set({ count: 7, point: [1, 2, 3] }, 1);
    const write = (row) => {
      const { count, point } = table.row(row);
      count.advance(point.z.round().lane());
      return count;
    };
    const { run } = space.compile({ run: kernel([Int], write, Int) });
    expect([run(1), run(1), run(0)]).toEqual([10, 13, 0]);
  });
});
