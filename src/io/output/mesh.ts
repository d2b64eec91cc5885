/** Meshes: one of the still frame, one of each frame in a folder, or an animated GLB. */
import { blame, formatBytes, InputError } from '../../engine/error.js';
import { type Box, sidesOf } from '../../engine/shape.js';
import { zoomOf } from '../../pipeline/shot.js';
import {
  boxOfSolid,
  checkSolid,
  reflected,
  sharedBox,
  solidOf,
} from '../../renderer/mesh/model.js';
import { forPrinting } from '../../renderer/mesh/print.js';
import { solidAsStl, surfaceAsStl } from '../../renderer/mesh/stl.js';
import { boxOfMesh, type MeshPlan, planMesh } from '../../renderer/mesh/triangles.js';
import { writeVox } from '../../renderer/mesh/vox.js';
import type { Frame } from '../../renderer/frame.js';
import { counted } from '../../pipeline/world/summary.js';
import { Target } from '../files.js';
import type { FileOutput, OutputRequest, OutputSubject } from './file-output.js';
import { type Made, openFrames } from './frames.js';

/** An animated GLB is made in memory, and opened there. */
const MAX_FILM_TRIANGLES = 20_000_000;

const loadGlb = async (): Promise<typeof import('../../renderer/mesh/glb.js').Glb> =>
  (await import('../../renderer/mesh/glb.js')).Glb;

export function openMesh(request: OutputRequest, format: 'glb' | 'stl' | 'vox'): FileOutput {
  const { path, isFolder, video, subject } = request;
  const { options, config, shot } = subject as OutputSubject;
  const blamed = <T>(action: () => T): T => blame(`out=${path}`, action);
  const isFramed = shot.look.grid !== undefined && typeof zoomOf(config, options) === 'number';
  blamed(() => checkSolid(shot, isFramed));
  const { stamp = '', fps, bounces } = video;
  const boxFor = sharedBox();

  /** Alone, it is cropped to its cells. */
  async function meshOf(frame: Frame, shared?: Box): Promise<Made> {
    blamed(() => checkSolid(frame, true));
    if (format === 'glb' || (format === 'stl' && frame.look.surface !== 'cubes')) {
      const mesh = blamed(() => planMesh(frame, shared).build());
      const box = shared ?? boxOfMesh(mesh);
      return made(
        box,
        format === 'stl'
          ? surfaceAsStl(mesh, box)
          : await new (await loadGlb())(stamp).add(mesh, box).bytes(),
      );
    }
    const cells = blamed(() => solidOf(frame));
    const box = shared ?? boxOfSolid(cells);
    if (format === 'vox')
      return made(
        box,
        blamed(() => writeVox(frame, cells, box)),
      );
    const solid = reflected(cells, box);
    const printed =
      options.base || options.join ? blamed(() => forPrinting(solid, options)) : undefined;
    const bytes = blamed(() => solidAsStl(printed?.solid ?? solid));
    return made(box, bytes, printed && ` in ${counted(printed.pieces, 'piece')}`);
  }

  function made(box: Box, bytes: Uint8Array, pieces = ''): Made {
    const sides = sidesOf(box);
    if (sides[0] > 0)
      return {
        bytes,
        about: `${sides.map(Math.round).join('x')} cells${pieces}, ${formatBytes(bytes.length)}`,
      };
    throw new InputError(
      `out=${path}: the slice has no cells at the end; use fewer steps= or another slice=`,
    );
  }

  if (isFolder || options.frames !== 'all')
    return openFrames(request, (_pixels, frame) =>
      meshOf(frame, isFolder ? boxFor(frame) : undefined),
    );

  const target = new Target(path, 'out');
  const plans: (MeshPlan & { box: Box })[] = [];
  let triangles = 0;
  return {
    write: (_bytes, index, length, frame) =>
      blamed(() => {
        checkSolid(frame as Frame, true);
        const box = boxFor(frame as Frame);
        plans.push({ ...planMesh(frame as Frame, box, true), box });
        if ((triangles += plans[index].count) <= MAX_FILM_TRIANGLES) return;
        throw new InputError(
          `${index + 1} of the ${length} frames pass the limit of ${MAX_FILM_TRIANGLES / 1e6} million triangles; use fewer, or out=FOLDER format=glb`,
        );
      }),
    async finish(length) {
      const glb = new (await loadGlb())(stamp);
      plans.forEach(({ build, box }, i) =>
        glb.add(build(), box, `frame ${String(i).padStart(4, '0')}`),
      );
      const bytes = await glb.animate(fps, bounces ? length >> 1 : length - 1).bytes();
      await target.write(bytes);
      return `${path} (${counted(length, 'frame')}, ${formatBytes(bytes.length)})`;
    },
  };
}
