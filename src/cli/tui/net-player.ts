/** `brane net` on a terminal. */
import { formatRule } from '../../engine/rule.js';
import { clamp, modulo, range } from '../../engine/shape.js';
import { KINDS } from '../../engine/net/life-net.js';
import { type NetPlane, patternColours } from '../../renderer/net-picture.js';
import type { Rgb, Scheme } from '../../renderer/raster/colour.js';
import type { Screen } from './screen.js';
import { App } from './terminal.js';

const QUIET: Rgb = [120, 126, 148];
/** Firing neurons of the two patterns differ in shape too, for terminals without colour. */
const FIRING = ['●', '◆'];
const KEYS = ['arrows cell', 'tab neuron', 'enter toggle', 'x clear'];

export class NetPlayer extends App {
  override paused = true;
  /** Which of the cursor's cell's neurons it is on. */
  private place = 0;

  constructor(
    private readonly plane: NetPlane,
    private cursor: readonly number[],
    private readonly scheme: Scheme,
    fps: number,
  ) {
    super(fps);
  }

  step(): void {
    this.plane.net.tick();
  }

  protected act(key: string, across: number, down: number): void {
    const { net, columns, rows } = this.plane;
    if (key === 'tab') this.place = (this.place + 1) % net.perCell;
    if (key === 'return' || key === 't') net.network.firing[this.chosen] ^= 1;
    if (key === 'x') net.network.firing.fill(0);
    this.cursor = [modulo(this.cursor[0] + across, columns), modulo(this.cursor[1] + down, rows)];
  }

  draw(screen: Screen): void {
    const { plane, cursor, chosen } = this;
    const { net } = plane;
    const status = [...plane.describe(), formatRule(net.world.rule), this.pace];
    const room = this.drawFooter(screen, status, KEYS);
    const counts = net.census().map((count, kind) => `${KINDS[kind]} ${count}`);
    const legend = `${FIRING[0]} first pattern  ${FIRING[1]} second`;
    const neuron = `${KINDS[net.kindOf(chosen)]} neuron, threshold ${net.network.thresholds[chosen]}`;
    screen.text(1, 0, `firing: ${counts.join(', ')}   ${legend}`);
    screen.text(1, 1, `cell ${net.cellOf(chosen).join(',')}, ${neuron}`);

    // A triangle is three rows high. The window follows the cursor when the grid is larger.
    const base = Math.max(5, 2 * net.perCell - 3);
    const fit = [Math.floor(screen.columns / (base + 3)), Math.floor((room - 2) / 3)];
    const [[left, columns], [top, rows]] = [plane.columns, plane.rows].map((side, i) => {
      const shown = clamp(fit[i], 0, side);
      return [clamp(cursor[i] - (shown >> 1), 0, side - shown), shown];
    });
    const marginX = (screen.columns - columns * (base + 3) + 3) >> 1;
    const marginY = 2 + ((room - 1 - 3 * rows) >> 1);
    for (const row of range(rows)) {
      for (const column of range(columns)) {
        const corner = [marginX + column * (base + 3), marginY + 3 * row];
        this.drawCell(screen, plane.topAt([left + column, top + row]), corner, base);
      }
    }
  }

  private get chosen(): number {
    return this.plane.topAt(this.cursor) + this.place;
  }

  private drawCell(screen: Screen, first: number, [x, y]: number[], base: number): void {
    const { net } = this.plane;
    const middle = x + (base >> 1);
    screen.text(middle - 1, y + 1, '╱ ╲', { colour: QUIET });
    screen.text(x, y + 2, '─'.repeat(base), { colour: QUIET });
    for (let neuron = first; neuron < first + net.perCell; neuron++) {
      const inset = 2 * ((neuron - first - 1) >> 1);
      const [column, row] = [
        [middle, y],
        [x + inset, y + 2],
        [x + base - 1 - inset, y + 2],
      ][net.kindOf(neuron)];
      const fires = net.network.firing[neuron] === 1;
      const colour = fires ? patternColours(this.scheme)[net.carrier(neuron)] : QUIET;
      screen.text(column, row, fires ? FIRING[net.carrier(neuron)] : '○', {
        colour,
        inverse: neuron === this.chosen,
      });
    }
  }
}
