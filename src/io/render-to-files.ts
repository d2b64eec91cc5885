/** The pipeline with files for its outputs: what `brane` with no command does, and the library's `render`. */
import { volume } from '../engine/shape.js';
import { runPipeline } from '../pipeline/pipeline.js';
import { DRAWING, loadOptions, type Resolved } from '../pipeline/resolve.js';
import { shotOf, surfaceOf } from '../pipeline/shot.js';
import { fpsOf } from '../pipeline/timeline.js';
import { Conflict, withoutOptions } from '../options/texts.js';
import { settle, type Texts } from '../options/option.js';
import { RENDER, type RunOptions } from '../options/run.js';
import type { Shot } from '../renderer/frame.js';
import { hasPool, isLit } from '../renderer/look.js';
import type { RunConfig } from '../pipeline/world/config.js';
import { type Destination, destinationFor } from './formats.js';
import { nodeHost, SILENT } from './host.js';
import { Outputs } from './output/open.js';
import { checkPaths } from './paths.js';
import { stampFor } from './stamps.js';
import { traitsOf } from '../engine/family.js';

/** Gives the options that it settled on. */
export async function renderToFiles(texts: Texts, reporter = SILENT): Promise<RunOptions> {
  const asked = settle(RENDER, texts);
  checkPaths(asked);
  const { out = ['frames'] } = asked;
  const files = out.map((path) => destinationFor(path, asked));
  const host = nodeHost(reporter);
  const meshes = files.filter(({ holds }) => holds === 'mesh').map(({ path }) => path);
  const others = out.filter((path) => !meshes.includes(path));
  // A page is lit unless it is told otherwise, and a mesh has whatever shape a lit picture can.
  const isShaped = asked.surface || asked.turn !== undefined || asked.view === 'whole';
  const wantsLight =
    files.every(({ holds }) => holds === 'page') || (others.length === 0 && isShaped);
  const usual: Texts = wantsLight ? { light: ['soft'] } : {};
  const check = (config: RunConfig, options: RunOptions): void => {
    DRAWING.check?.(config, options);
    checkOutputs(files, options, config);
  };
  const layers = [{ texts: usual, owner: "a page's" }, { texts }];
  const isStill = files.every(
    ({ holds, isFolder }) =>
      !isFolder && (holds === 'still' || (holds === 'mesh' && asked.frames === 'last')),
  );
  const resolved = await loadOptions({ ...DRAWING, check }, layers, host, isStill);
  const { options, config } = resolved;
  const patterns = new Map([[options.pattern ?? '', config.placed?.pattern]]);
  const stamp = await stampFor(resolved.stamp, patterns);
  checkPaths({ ...options, preset: asked.preset });
  const open = (paths: readonly string[], options: RunOptions, shot: Shot): Promise<Outputs> => {
    const trueColour = isLit(shot.look);
    const video = {
      ...shot.look,
      trueColour,
      graded: trueColour && hasPool(shot.look),
      format: options.format,
      quality: options.quality,
      budget: options.budget,
      shifting: !trueColour && (options.orbit || 'yaw' in options.keys),
      stamp,
      fps: fpsOf(options),
      bounces: options.loop === 'bounce',
    };
    return Outputs.open(paths, video, reporter, { options, config, shot });
  };
  if (meshes.length === 0) {
    await runPipeline(resolved, host, (shot) => open(out, options, shot));
    return options;
  }
  const solid = forMeshes(resolved, files, others.length === 0);
  const solids = await open(meshes, solid, shotOf(config, solid));
  if (others.length > 0) await runPipeline(resolved, host, (shot) => open(others, options, shot));
  // The second run is the first again, so it has nothing new to say.
  const again = others.length > 0 ? nodeHost({ ...reporter, say: SILENT.say }) : host;
  await runPipeline({ config, options: solid }, again, () => solids);
  return options;
}

/** Refuses options that one of the files cannot honour. */
function checkOutputs(files: readonly Destination[], options: RunOptions, config: RunConfig): void {
  const opaque = files.find(({ isOpaque }) => isOpaque);
  if (options.bg === 'none' && opaque)
    throw new Conflict(
      'bg',
      `bg=none needs a format with alpha, and out=${opaque.path} has none; write a .png or .webp, or frames with format=png`,
    );
  const single = files.find(({ title, isFolder }) => !isFolder && ['STL', 'VOX'].includes(title));
  if (options.frames === 'all' && single)
    throw new Conflict(
      'frames',
      `frames=all animates a GLB, and out=${single.path} holds one frame; use out=FOLDER format=${single.title.toLowerCase()}`,
    );
  const printing = options.base ? 'base' : options.join ? 'join' : undefined;
  if (
    printing &&
    surfaceOf(options, config) !== 'cubes' &&
    files.some(({ title }) => title === 'STL')
  )
    throw new Conflict(printing, `${printing}= holds cubes together; use surface=cubes`);
}

/** A picture merges cells that are smaller than its pixels, so meshes have a run of their own on the largest canvas. */
function forMeshes(
  { options, config }: Resolved,
  files: readonly Destination[],
  saves: boolean,
): RunOptions {
  // A field is a skin when it is lit, so its mesh is too, unless something needs cubes.
  const needsCubes = options.base || options.join || files.some(({ title }) => title === 'VOX');
  const isField = traitsOf(config.world.rule).isContinuous && config.view.axes.length === 3;
  const light: Texts = isField && !needsCubes ? { light: ['soft'] } : {};
  const kept = withoutOptions(options.texts, ['label', 'ghost', ...(saves ? [] : ['save'])]);
  const under = (more: Texts): RunOptions => ({
    ...settle(RENDER, { ...kept, ...light, px: ['8192'], ...more }, [...options.given]),
    fps: options.fps,
  });
  const { panels } = shotOf(config, under({})).layout;
  // A grid may be too large for any canvas, and its cells not.
  const isMerged = panels.some(({ sides, resolution }) => volume(resolution) < volume(sides));
  return under(isMerged && options.zoom !== 'follow' ? { zoom: ['fit'] } : {});
}
