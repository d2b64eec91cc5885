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
import type { Encoded, Output } from '../../pipeline/output.js';
import { paint } from '../../pipeline/paint.js';
import { type Host, runPipeline } from '../../pipeline/pipeline.js';
import { fpsOf } from '../../pipeline/timeline.js';
import { evenSide } from '../../renderer/raster/surface.js';
import type { Look } from '../../renderer/look.js';
import type { Scene } from '../messages.js';
import { EditedSimulation } from './edited-simulation.js';
import type { PageSources } from './sources.js';
import { drawnStampOf, stampOf } from './stamp.js';

export type FilmRequest = Omit<Scene, 'file'>;

export type OnProgress = (what: string, done: number, total: number) => void;

/** Fine edges that all move at once need several times the bits that footage does. */
const BITS_A_PIXEL = 0.6;
/** What `raster/yuv.ts` makes. */
const COLOUR_SPACE = {
  primaries: 'bt709',
  transfer: 'iec61966-2-1',
  matrix: 'bt709',
  fullRange: false,
} as const;

export async function makeFilm(
  request: FilmRequest,
  sources: PageSources,
  onProgress: OnProgress,
): Promise<ArrayBuffer> {
  const resolved = await sources.resolve(request);
  const muxer = new Muxer({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  const { config, options } = resolved;
  const simulation = new EditedSimulation(config);
  simulation.take(request.edits);
  // No options can say that cells were drawn part of the way through.
  if (request.edits.every(({ generation }) => generation <= config.firstGeneration)) {
    const comment = await (simulation.isEdited
      ? drawnStampOf(options.texts, simulation, options)
      : stampOf(options.texts, config, sources.file));
    muxer.setMetadataTags({ comment });
  }
  const host: Host = {
    memory: sources.memory,
    readPattern: (name) => sources.readPattern(name),
    reporter: { say: () => undefined, progress: async (...report) => onProgress(...report) },
    simulate: async () => simulation,
    async *paint(jobs): AsyncGenerator<Encoded> {
      for await (const job of jobs) yield paint(job, (picture) => picture.yuv());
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
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], {
    width,
    height,
    quality,
  });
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
