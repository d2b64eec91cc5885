/** The buttons and fields of Build. */
import { reflection, rotation } from '../../engine/cells/symmetry.js';
import { axisName, range } from '../../engine/shape.js';
import type { Placeable, Status } from '../messages.js';
import { byId, make, option, rebuild, setText } from '../ui/dom.js';
import { PATTERNS } from '../ui/patterns.js';
import type { Editor, Tool } from './editor.js';

const select = (id: string): HTMLSelectElement => byId<HTMLSelectElement>(id);
const tools = (): HTMLInputElement[] => [...byId('tools').querySelectorAll('input')];

export function listenToToolbar(editor: Editor): void {
  byId('build').onclick = () => editor.setBuilding(!editor.isBuilding);
  for (const tool of tools()) tool.onchange = () => editor.setTool(tool.value as Tool);
  select('across').onchange = () => editor.setPlane(Number(select('across').value));
  for (const [id, by] of [
    ['lower', -1],
    ['raise', 1],
  ] as const)
    byId(id).onclick = () => editor.setPlane(editor.plane.across, editor.plane.level + by);
  select('piece').onchange = () => select('piece').value && editor.choose(select('piece').value);
  const rank = (): number => editor.piece?.cells.size.length ?? 0;
  byId('turn-piece').onclick = () => {
    const [first, second] = select('turn-in').value.split(',').map(Number);
    editor.reorient(rotation(rank(), first, second));
  };
  byId('mirror-piece').onclick = () =>
    editor.reorient(reflection(rank(), Number(select('mirror-in').value)));
  byId('clear').onclick = () => editor.clear();
}

export function updateToolbar(editor: Editor, { shape, inForce }: Status): void {
  const { isBuilding, cube, plane, target, piece } = editor;
  byId('build').ariaPressed = String(isBuilding);
  byId('bench').hidden = !isBuilding;
  byId('frame').classList.toggle('building', isBuilding && editor.tool !== 'look');
  if (!isBuilding) return;
  const d = shape.length;
  for (const tool of tools()) tool.checked = tool.value === editor.tool;
  byId('working').hidden = !cube;
  const axes = cube?.axes ?? [];
  rebuild(select('across'), axes, () =>
    axes.map((axis, i) => option(i, `Plane at ${axisName(axis)}`)),
  );
  select('across').value = String(plane.across);
  setText(byId('level'), String(plane.level));
  rebuild(select('piece'), [d, inForce.rule], () => pieceChoices(d, inForce.rule));
  select('piece').value = piece?.name ?? '';
  rebuild(select('mirror-in'), d, () => range(d).map((axis) => option(axis, axisName(axis))));
  rebuild(select('turn-in'), d, () =>
    range(d).flatMap((b) => range(b).map((a) => option([a, b], axisName(a) + axisName(b)))),
  );
  for (const id of ['turn-piece', 'turn-in', 'mirror-piece', 'mirror-in'])
    select(id).disabled = !piece || (d === 1 && id.startsWith('turn'));
  const place =
    target &&
    editor
      .cellOf(target)
      .map((x, axis) => `${axisName(axis)} ${x}`)
      .join('  ');
  const canBuild = editor.sheets.length > 0;
  const heading = piece && editor.tool === 'place' ? headingOf(piece) : '';
  const said = [place, heading && `It ${heading}.`].filter(Boolean).join('  ·  ');
  setText(
    byId('whereabouts'),
    canBuild ? said : 'Build needs a slice that is not turned, with no other view beside it.',
  );
}

/** Such as `moves +1 x, −1 w every 4 generations`. */
function headingOf({ heading }: Placeable): string {
  if (!heading) return '';
  const moves = heading.shift.flatMap((x, axis) =>
    x ? `${x > 0 ? '+' : '−'}${Math.abs(x)} ${axisName(axis)}` : [],
  );
  return `moves ${moves.join(', ')} every ${heading.period} generations`;
}

function pieceChoices(d: number, rule: string): Node[] {
  const group = (label: string, isOwn: boolean): Node[] => {
    const patterns = PATTERNS.filter(
      (each) =>
        each.group.startsWith(`${d}D`) &&
        each.kind !== 'creature' &&
        (each.rule === rule) === isOwn,
    );
    const options = patterns.map(({ name, about }) => option(name, `${name}: ${about}`));
    return options.length > 0 ? [make('optgroup', { label }, ...options)] : [];
  };
  return [
    option('', 'Pattern to place'),
    ...group('Of this rule', true),
    ...group('Of other rules', false),
  ];
}
