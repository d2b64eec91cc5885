/** The buttons and fields of Build. */
import { reflection, rotation } from '../../engine/cells/symmetry.js';
import { axisName, range } from '../../engine/shape.js';
import type { Placeable, Status } from '../messages.js';
import { attempt } from '../ui/complaints.js';
import { byId, input, make, option, setChildren, setText } from '../ui/dom.js';
import { PATTERNS } from '../ui/patterns.js';
import { cellOf, editor, type Tool } from './editor.js';

const tools = byId('tools').querySelectorAll('input');
const rank = (): number => editor.piece?.cells.size.length ?? 0;
const shift = (by: number): void => editor.setPlane(editor.plane.across, editor.plane.level + by);

byId('build').onclick = () => {
  editor.setBuilding(!editor.isBuilding);
  byId('picture').focus();
};
for (const tool of tools) tool.onchange = () => editor.setTool(tool.value as Tool);
byId('across').onchange = () => editor.setPlane(Number(input('across').value));
byId('lower').onclick = () => shift(-1);
byId('raise').onclick = () => shift(1);
byId('piece').onchange = () =>
  input('piece').value && attempt(() => editor.choose(input('piece').value));
byId('turn-piece').onclick = () => {
  const [first, second] = input('turn-in').value.split(',').map(Number);
  editor.reorient(rotation(rank(), first, second));
};
byId('mirror-piece').onclick = () =>
  editor.reorient(reflection(rank(), Number(input('mirror-in').value)));
byId('clear').onclick = () => editor.clear();

export function updateToolbar({ shape, inForce }: Status): void {
  const { isBuilding, cube, plane, target, piece } = editor;
  byId('build').ariaPressed = String(isBuilding);
  byId('bench').hidden = !isBuilding;
  byId('frame').classList.toggle('building', isBuilding && editor.tool !== 'look');
  if (!isBuilding) return;
  const d = shape.length;
  for (const tool of tools) tool.checked = tool.value === editor.tool;
  byId('working').hidden = !cube;
  const names = range(d).map(axisName);
  const levels = cube?.axes.map((axis, i) => option(i, `Plane at ${names[axis]}`)) ?? [];
  const planes = range(d).flatMap((b) => range(b).map((a) => option([a, b], names[a] + names[b])));
  const axes = names.map((name, axis) => option(axis, name));
  setChildren('across', levels);
  setChildren('turn-in', planes);
  setChildren('mirror-in', axes);
  setChildren('piece', pieceChoices(d, inForce.rule));
  input('across').value = String(plane.across);
  input('piece').value = piece?.name ?? '';
  setText(byId('level'), String(plane.level));
  for (const id of ['turn-piece', 'turn-in', 'mirror-piece', 'mirror-in'])
    input(id).disabled = !piece || (d === 1 && id.startsWith('turn'));
  const cell = target ? cellOf(target) : [];
  const place = cell.map((x, axis) => `${names[axis]} ${x}`).join('  ');
  const heading = piece && editor.tool === 'place' ? headingOf(piece) : '';
  const said = [place, heading].filter(Boolean).join('  ·  ');
  const lack = 'Build needs a slice that is not turned, with no other view beside it.';
  setText(byId('whereabouts'), editor.sheets.length > 0 ? said : lack);
}

/** Such as `It moves +1 x, −1 w every 4 generations.` */
function headingOf({ heading }: Placeable): string {
  if (!heading) return '';
  const moves = heading.shift.flatMap((x, axis) =>
    x ? `${x > 0 ? '+' : '−'}${Math.abs(x)} ${axisName(axis)}` : [],
  );
  return `It moves ${moves.join(', ')} every ${heading.period} generations.`;
}

function pieceChoices(d: number, rule: string): Element[] {
  const patterns = PATTERNS.filter(
    ({ group, kind }) => group.startsWith(`${d}D`) && kind !== 'creature',
  );
  const groups = ['Of this rule', 'Of other rules'].flatMap((label, i) => {
    const own = patterns.filter((each) => Number(each.rule !== rule) === i);
    const options = own.map(({ name, about }) => option(name, `${name}: ${about}`));
    return options.length > 0 ? make('optgroup', { label }, ...options) : [];
  });
  return [option('', 'Pattern to place'), ...groups];
}
