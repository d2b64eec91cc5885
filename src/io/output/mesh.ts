/** Meshes: one of the still frame, one of each frame in a folder, or an animated GLB. */
import { blame, InputError } from '../../engine/error.js';
import { formatBytes } from '../../engine/limits.js';
import type { Box } from '../../engine/shape.js';
import { zoomOf } from '../../pipeline/shot.js';
import { checkSolid, spaceOf, voxelModelOf } from '../../renderer/mesh/model.js';
import { forPrinting } from '../../renderer/mesh/print.js';
import { solidAsStl, surfaceAsStl } from '../../renderer/mesh/stl.js';
import { type MeshPlan, planMesh } from '../../renderer/mesh/triangles.js';
import { writeVox } from '../../renderer/mesh/vox.js';
import type { Frame } from '../../renderer/frame.js';
import { counted } from '../../pipeline/world/reporter.js';
import { Target } from '../files.js';
import type { FileOutput, OutputRequest, OutputSubject, VideoFormat } from './file-output.js';
import { type Made, openFrames } from './frames.js';

/** An animated GLB is made in memory, and opened there. */
const MAX_FILM_TRIANGLES = 20_000_000;

interface Mesh extends Made {
  readonly isEmpty: boolean;
}

const loadGlb = async (): Promise<typeof import('../../renderer/mesh/glb.js').Glb> =>
  (await import('../../renderer/mesh/glb.js')).Glb;

export function openMesh(request: OutputRequest, format: 'glb' | 'stl' | 'vox'): FileOutput {
  const { path, isFolder, video, subject } = request;
  const { options, config, shot } = subject as OutputSubject;
  const blamed = <T>(action: () => T): T => blame(`out=${path}`, action);
  const isFramed = shot.look.grid !== undefined && typeof zoomOf(config, options) === 'number';
  blamed(() => checkSolid(shot, isFramed));
  const stamp = video.stamp ?? '';

  async function meshOf(frame: Frame, reference?: Box): Promise<Mesh> {
    const isCubes = frame.look.surface === 'cubes';
    if (format === 'glb' || (format === 'stl' && !isCubes)) {
      const surface = blamed(() => planMesh(frame, reference).build());
      const bytes =
        format === 'stl'
          ? surfaceAsStl(surface)
          : await new (await loadGlb())(stamp).add(surface).bytes();
      return { bytes, isEmpty: surface.triangles.length === 0, about: sidesOf(surface.extent) };
    }
    return blamed(() => {
      const model = voxelModelOf(frame, reference);
      const mesh = { isEmpty: model.size[0] === 0, about: sidesOf(model.extent) };
      if (format === 'vox') return { ...mesh, bytes: writeVox(model) };
      if (!options.base && !options.join) return { ...mesh, bytes: solidAsStl(model) };
      const { solid, pieces } = forPrinting(model, options);
      return {
        ...mesh,
        bytes: solidAsStl(solid),
        about: `${mesh.about} in ${counted(pieces, 'piece')}`,
      };
    });
  }

  if (options.frames === 'all' && !isFolder) return openAnimation(new Target(path, 'out'), video);
  // The first frame's window is the frame of reference of them all.
  let reference: Box | undefined;
  return openFrames(request, async (_pixels, frame) => {
    if (isFolder) return meshOf(frame, (reference ??= spaceOf(frame)));
    const { bytes, isEmpty, about } = await meshOf(frame);
    if (!isEmpty) return { bytes, about: `${about}, ${formatBytes(bytes.length)}` };
    throw new InputError(
      `out=${path}: the slice has no cells at the end; use fewer steps= or another slice=`,
    );
  });
}

const sidesOf = (extent: readonly number[]): string => `${extent.map(Math.round).join('x')} cells`;

function openAnimation(target: Target, { stamp = '', fps, bounces }: VideoFormat): FileOutput {
  // Triangles are only counted until the end, so that too many are refused before any is made.
  const plans: MeshPlan[] = [];
  let reference: Box | undefined;
  let triangles = 0;
  return {
    write: (_bytes, index, length, frame) =>
      blame(`out=${target.path}`, () => {
        plans.push(planMesh(frame as Frame, (reference ??= spaceOf(frame as Frame)), true));
        if ((triangles += plans[index].count) <= MAX_FILM_TRIANGLES) return;
        throw new InputError(
          `${index + 1} of the ${length} frames pass the limit of ${MAX_FILM_TRIANGLES / 1e6} million triangles; use fewer, or out=FOLDER format=glb`,
        );
      }),
    async finish(length) {
      const glb = new (await loadGlb())(stamp);
      for (let index = 0; index < length; index++)
        glb.add((plans.shift() as MeshPlan).build(), `frame ${String(index).padStart(4, '0')}`);
      const bytes = await glb.animate(fps, bounces ? length >> 1 : length - 1).bytes();
      await target.write(bytes);
      return `${target.path} (${counted(length, 'frame')}, ${formatBytes(bytes.length)})`;
    },
  };
}
