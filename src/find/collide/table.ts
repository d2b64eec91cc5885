/** The collisions of two objects, as tables and pattern files. */
import { union } from '../../engine/cells/list.js';
import { formatRule } from '../../engine/rule.js';
import { axisName } from '../../engine/shape.js';
import { csvOf, type Listing, tagOf } from '../listing.js';
import { cellsAt } from '../objects/cycle.js';
import { nameOf } from '../objects/names.js';
import { rleOf } from '../objects/pattern.js';
import { type Collision, cyclesOf, OUTCOMES, type Pairing, placedAt } from './collisions.js';

/** The collisions that end in the same way, and leave the same objects, as the first of them. */
interface Result extends Omit<Collision, 'products'> {
  readonly rule: string;
  readonly file: string;
  /** What is left or made, in words. */
  readonly products: string;
  count: number;
}

/** A pattern file starts so many generations before the contact. */
const RUN_UP = 16;

/**
 * The results go by outcome, and then the commonest first. `catalogue` has the names of built-in
 * patterns, by their codes.
 */
export function tabulate(
  pairing: Pairing,
  collisions: readonly Collision[],
  catalogue: ReadonlyMap<string, string>,
): Listing {
  const rule = formatRule(pairing.rule);
  const named = (code: string): string => nameOf(rule, code) ?? catalogue.get(code) ?? code;
  const byProducts = new Map<string, Result>();
  const rows = collisions.map((collision) => {
    const { id, outcome, engine, products, isometry, generation, phases, offset } = collision;
    const name = `${outcome} ${engine} ${products}`;
    const result = byProducts.get(name) ?? {
      ...collision,
      rule,
      file: `${outcome}-${tagOf(`${rule} ${id}`)}.rle`,
      products: inWords(collision, named),
      count: 0,
    };
    byProducts.set(name, result);
    result.count++;
    const axes = isometry.order.map((axis, i) => (isometry.flips[i] ? '-' : '') + axisName(axis));
    return {
      outcome,
      generation,
      phases,
      axes,
      offset,
      products: result.products,
      file: result.file,
    };
  });
  const rank = ({ outcome }: Result): number => OUTCOMES.indexOf(outcome);
  const results = [...byProducts.values()].sort((a, b) => rank(a) - rank(b) || b.count - a.count);
  return {
    files: results.map((result) => ({ name: result.file, text: () => textOf(pairing, result) })),
    tables: {
      'census.csv': csvOf('outcome count products generation file rule', results),
      'collisions.csv': csvOf('outcome products generation phases axes offset file', rows),
    },
  };
}

/** Such as `2 block + 1 glider`, or `Period 30 gun making 1 glider`. */
function inWords({ engine, products }: Collision, named: (code: string) => string): string {
  const each = [...new Set(products)].map(
    (code) => `${products.lastIndexOf(code) - products.indexOf(code) + 1} ${named(code)}`,
  );
  return [engine, each.join(' + ')].filter(Boolean).join(' making ');
}

function textOf(pairing: Pairing, first: Result): string {
  const { rule, outcome, products } = first;
  const pair = placedAt(cyclesOf(pairing, first.isometry), first);
  return rleOf(union(pair.map((each) => cellsAt(each, -RUN_UP))), pairing.rule, [
    `#N Collision in ${rule}: ${outcome}`,
    '#O found by brane collide',
    `#C They touch after generation ${RUN_UP}.`,
    ...(products ? [`#C It leaves ${products}.`] : []),
  ]);
}
