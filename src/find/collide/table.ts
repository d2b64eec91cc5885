/** The collisions of two objects, as tables and pattern files. */
import { stringify } from 'csv-stringify/sync';
import { formatRule } from '../../engine/rule.js';
import { axisName } from '../../engine/shape.js';
import { gridAt } from '../objects/cycle.js';
import { tagOf, type Listing } from '../objects/listing.js';
import { nameOf } from '../objects/names.js';
import { union, visitorOf } from '../objects/sparse-grid.js';
import { writeRle } from '../../patterns/write.js';
import { cyclesOf, OUTCOMES, placedAt, type Collision, type Pairing } from './collisions.js';

/** The collisions that end in the same way, and leave the same objects. */
export interface Result {
  readonly first: Collision;
  readonly file: string;
  /** What is left, in words. */
  readonly products: string;
  count: number;
}

/** A pattern file starts so many generations before the contact. */
const RUN_UP = 16;

export class CollisionTable {
  private readonly collisions = new Map<number, { collision: Collision; result: Result }>();
  private readonly byProducts = new Map<string, Result>();

  /** `catalogue` has the names of built-in patterns, by their codes. */
  constructor(
    private readonly pairing: Pairing,
    private readonly catalogue: ReadonlyMap<string, string>,
  ) {}

  add(collision: Collision): void {
    if (this.collisions.has(collision.id)) return;
    const { outcome, products } = collision;
    const name = `${outcome} ${products}`;
    let result = this.byProducts.get(name);
    if (!result) {
      const file = `${outcome}-${tagOf(`${formatRule(this.pairing.rule)} ${collision.id}`)}.rle`;
      result = { first: collision, file, products: this.productsOf(collision), count: 0 };
      this.byProducts.set(name, result);
    }
    result.count++;
    this.collisions.set(collision.id, { collision, result });
  }

  /** By outcome, and then the commonest first. */
  results(): Result[] {
    const place = ({ first }: Result): number => OUTCOMES.indexOf(first.outcome);
    return [...this.byProducts.values()].sort((a, b) => place(a) - place(b) || b.count - a.count);
  }

  listing(): Listing {
    const rule = formatRule(this.pairing.rule);
    const results = this.results();
    const census = results.map(({ first, count, products, file }) => [
      first.outcome,
      count,
      products,
      first.generation,
      file,
      rule,
    ]);
    const rows = [...this.collisions.values()].map(({ collision, result }) => {
      const { outcome, generation, phases, turn, offset } = collision;
      const axes = turn.order.map((axis, i) => (turn.flips[i] ? '-' : '') + axisName(axis));
      return [
        outcome,
        result.products,
        generation,
        phases.join(' '),
        axes.join(' '),
        offset.join(' '),
        result.file,
      ];
    });
    const table = (header: string, body: unknown[][]): string =>
      stringify([header.split(' '), ...body]);
    return {
      files: results.map(({ first, file }) => ({
        name: file,
        version: '',
        text: () => this.textOf(first),
      })),
      tables: {
        'census.csv': table('outcome count products generation file rule', census),
        'collisions.csv': table('outcome products generation phases axes offset file', rows),
      },
    };
  }

  /** Such as `2 block + 1 glider`. An object with no name has its code. */
  private productsOf({ products }: Collision): string {
    const rule = formatRule(this.pairing.rule);
    const each = [...new Set(products)].map((code) => {
      const count = products.lastIndexOf(code) - products.indexOf(code) + 1;
      return `${count} ${nameOf(rule, code) ?? this.catalogue.get(code) ?? code}`;
    });
    return each.join(' + ');
  }

  private textOf(collision: Collision): string {
    const { rule } = this.pairing;
    const pair = placedAt(cyclesOf(this.pairing, collision.turn), collision);
    const start = union(pair.map((each) => gridAt(each, -RUN_UP)));
    const comments = [
      `#N Collision in ${formatRule(rule)}: ${collision.outcome}`,
      '#O found by brane collide',
      `#C They touch after generation ${RUN_UP}.`,
      ...(collision.products.length > 0 ? [`#C It leaves ${this.productsOf(collision)}.`] : []),
    ];
    return writeRle({ d: start.size.length, rule, comments, cells: visitorOf(start) });
  }
}
