/** The geometry of a slice, with no camera: what the lit renderer, the page's WebGL and a mesh all start from. */
import { type Point, dot } from '../../engine/shape.js';
import { isListed } from '../../slicer/list.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import type { Slice } from '../../slicer/slice.js';
import { REACHES, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import type { Colours } from '../lit/colours.js';
import { boxesOf, type BoxList } from './boxes.js';
import { finenessFor, skinOver } from './skin.js';
import { paintsOf, type Spots, spotsOf } from './spots.js';
import { ghostOver } from './ghost.js';
import type { Framing } from '../framing.js';

/** With neither `boxes` nor `skin`, each spot is a bead. */
export interface Shapes {
  readonly spots: Spots;
  /** The red, green, blue and glow of each spot. */
  readonly paints: Float32Array;
  readonly boxes?: BoxList;
  /** Its traits are its red, green and blue, as light. */
  readonly skin?: Mesh;
  /** `ghostOver` says what its traits are. */
  readonly ghost?: Mesh;
}

export interface Detail {
  /** About how many pixels a cell will cover each way, which sets how fine the meshes are. */
  readonly scale: number;
  /** For `color=depth`: a place's depth is it times the first three of these, plus the fourth. */
  readonly depths?: Point;
}

/** The `depths` that go from 0 to 1 across the framed subject, for a viewer who lies `towards` from it. */
export function depthsIn({ target, reach }: Framing, towards: Point): Point {
  const away = towards.map((rate) => -rate / (2 * reach));
  return [...away, 0.5 - dot(away, target)];
}

export function shapesOf(
  shot: Shot,
  panel: Panel,
  slice: Slice,
  colours: Colours,
  detail: Detail,
): Shapes {
  const { look, view, lighting } = shot;
  const spots = spotsOf(shot, panel, slice, REACHES[look.surface]);
  const paints = paintsOf(spots, colours, detail.depths ?? [0, 0, 0, 0.5], lighting.glow);
  const fine = (error: number): number => finenessFor(detail.scale, error, spots.count);
  // The ghost can be seen through, so a cut leaves it whole.
  const uncut = { ...shot, look: { ...look, cut: undefined, mode: 'plain' as const } };
  const near = isListed(slice) && lighting.ghost > 0 && spotsOf(uncut, panel, slice, REACHES.ghost);
  return {
    spots,
    paints,
    boxes:
      look.surface === 'cubes' ? boxesOf(spots, isListed(slice) ? view : undefined) : undefined,
    skin:
      look.surface === 'smooth'
        ? skinOver({ spots, paints }, colours, fine(0.26), shot)
        : undefined,
    ghost: near ? ghostOver(near, finenessFor(detail.scale, 0.4, near.count)) : undefined,
  };
}
