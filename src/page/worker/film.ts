/** Saves a film: the command's own pipeline draws it, and the browser encodes it. */
import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output as Muxer,
  Quality,
  VideoSample,
  VideoSampleSource,
} from 'mediabunny';
import { clamp } from '../../engine/shape.js';
import { writeStamp } from '../../options/stamp.js';
import { type Encoded, type Output, paint } from '../../pipeline/output.js';
import { type Host, runPipeline } from '../../pipeline/pipeline.js';
import { fpsOf } from '../../pipeline/timeline.js';
import { evenSide } from '../../renderer/raster/image.js';
import { yuvOf } from '../../renderer/raster/yuv.js';
import type { Look } from '../../renderer/look.js';
import { type Scene, shortened } from '../scene/scene.js';
import { fromLastChange } from './command.js';
import { EditedSimulation } from './edited-simulation.js';
import { resolveScene, sources } from './sources.js';

type OnProgress = (what: string, done: number, total: number) => void;

/** Fine edges that all move at once need several times the bits that footage does. */
const BITS_A_PIXEL = 0.6;
/** What `raster/yuv.ts` makes. */
const COLOUR_SPACE = {
  primaries: 'bt709',
  transfer: 'iec61966-2-1',
  matrix: 'bt709',
  fullRange: false,
} as const;

export async function makeFilm(scene: Scene, onProgress: OnProgress): Promise<ArrayBuffer> {
  const resolved = await resolveScene(scene);
  const muxer = new Muxer({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  const { config, options } = resolved;
  const simulation = new EditedSimulation(config);
  simulation.take(scene);
  // No options can say that the world was changed part of the way through.
  const texts =
    !simulation.changedAt && (await fromLastChange(options.texts, simulation, resolved));
  if (texts) muxer.setMetadataTags({ comment: writeStamp({ texts: shortened(texts) }) });
  const host: Host = {
    ...sources,
    reporter: { say() {}, progress: async (...report) => onProgress(...report) },
    simulate: async () => simulation,
    async *paint(jobs): AsyncGenerator<Encoded> {
      for await (const job of jobs) yield paint(job, (picture) => yuvOf(picture.image()));
    },
  };
  await runPipeline(resolved, host, ({ look }) =>
    openVideo(muxer, look, fpsOf(options), onProgress),
  );
  return muxer.target.buffer as ArrayBuffer;
}

async function openVideo(
  muxer: Muxer,
  look: Look,
  fps: number,
  onProgress: OnProgress,
): Promise<Output> {
  const [width, height] = [look.width, look.height].map(evenSide);
  const bitrate = Math.round(clamp(BITS_A_PIXEL * width * height * fps, 2e6, 4e7));
  const quality = new Quality({ bitrate });
  const needs = { width, height, quality };
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], needs);
  if (!codec)
    throw new Error(
      `this browser cannot encode a film of ${width}x${height}; try a smaller one, or the command`,
    );
  const source = new VideoSampleSource({ codec, quality });
  muxer.addVideoTrack(source, { frameRate: fps });
  await muxer.start();
  return {
    keeps: 'every',
    encodings: () => ['yuv'],
    async write({ encoded, index, length }) {
      const sample = new VideoSample(encoded.yuv as Uint8Array, {
        format: 'I420',
        codedWidth: width,
        codedHeight: height,
        colorSpace: COLOUR_SPACE,
        timestamp: index / fps,
        duration: 1 / fps,
      });
      await source.add(sample);
      sample.close();
      onProgress('frames', index + 1, length);
    },
    finish: () => muxer.finalize(),
  };
}
