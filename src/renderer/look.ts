/** The look of a film, and what follows from it. */
import type { Shape } from '../engine/shape.js';
import type { Scheme } from './raster/colour.js';
import type { ColourMode } from '../slicer/colouring.js';
import type { Tween } from '../slicer/slice.js';

export type PanelKind = 'slice' | 'projection' | 'world';

/** What stays the same all through a film. A renderer is made for one look. */
export interface Look {
  readonly width: number;
  readonly height: number;
  readonly light: 'flat' | 'soft';
  /** Has a flat picture stand in for a lit one, and so be framed as that is. */
  readonly draft?: boolean;
  /** The grid's sides, or nothing in open space. */
  readonly grid?: Shape;
  /** The visible axes, among the `rank` that the world has. */
  readonly axes: readonly number[];
  readonly rank: number;
  /** For a sculpture, whose third axis is time: the age of its first generation, and how many it holds. */
  readonly past?: { readonly from: number; readonly generations: number };
  readonly shows: readonly PanelKind[];
  readonly mode: ColourMode;
  readonly scheme: Scheme;
  readonly transparent: boolean;
  readonly cage: boolean;
  readonly floor: boolean;
  /** What a cell is drawn as. */
  readonly surface: 'cubes' | 'beads' | 'smooth';
  /** Whether the cells are see-through matter. What cannot draw that, such as a mesh, has a smooth surface. */
  readonly isVolume: boolean;
  /** Whether the cells hold values, and not states. */
  readonly isContinuous: boolean;
  /** How far a cell sees, which is about the size of the things that live in it. */
  readonly range: number;
  /** Whether the cells of a flat grid are drawn as hexagons. */
  readonly hexagons?: boolean;
  /** Above 0 the slice is a list of the cells within this many layers of it, to be placed when they are drawn. */
  readonly reach: number;
  /** For each visible axis, the way in which the cut takes cells away, or 0. */
  readonly cut?: readonly number[];
  /** The flat renderer draws this many pixels, each way, for one. */
  readonly smoothing: number;
  /** The longest that each part of the caption will be. Without it there is no caption or legend. */
  readonly label?: readonly string[];
  /** Makes `label` the whole caption of every frame, with no legend or titles. */
  readonly noLegend?: boolean;
  /** For a terminal: how many times the picture will be averaged down. Wires thicken, and numbers go. */
  readonly coarse?: number;
}

/** The lit renderer has true colour, perspective and smooth edges, and draws cells that are off the grid. The flat one does none of that. */
export const isLit = ({ light }: Pick<Look, 'light'>): boolean => light === 'soft';

/** Whether the subject stands on a floor, and so is framed closely with room for a shadow. */
export const isStaged = (look: Look): boolean => isLit(look) || look.draft === true;

/** Whether the first panel shows a cube, and not a flat grid. */
export function isSolid({ shows, axes, rank, past }: Look): boolean {
  return past !== undefined || (shows[0] === 'world' ? rank : axes.length) > 2;
}

/** Whether a layer whose middle lies so far past the centre is on the side that a cut takes, along one axis. One that the centre halves stays. */
export const isCut = (way: number, offset: number): boolean => !way || offset * way > 0.25;

/** How one of a look's slices turns into another. The values of a field change evenly, whatever the `pacing`. */
export function tweenOf(look: Look, pacing?: number, stagger?: boolean): Tween {
  if (!look.isContinuous) return { pacing, stagger };
  return {
    pacing: 0,
    fades: look.axes.length < 3 && !look.past && !look.reach,
    byValue: look.mode === 'state',
  };
}

/** Whether a lit picture has a pool of light under its subject. A dark floor could show no shadow without one. */
export function hasPool(look: Look): boolean {
  return isSolid(look) && look.floor && !look.transparent;
}
