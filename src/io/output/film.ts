/** A GIF, MP4 or WebP: packed as it is drawn, or from a spool of its frames if that takes a second look. */
import * as fs from 'node:fs';
import { formatBytes } from '../../engine/error.js';
import { range } from '../../engine/shape.js';
import { DEFAULT_QUALITY } from '../../options/run.js';
import type { Encoding } from '../../pipeline/output.js';
import { counted } from '../../pipeline/world/summary.js';
import { type Draft, Target } from '../files.js';
import { statsOf, writeFailure } from '../paths.js';
import type { FileOutput, OutputRequest, VideoFormat } from './file-output.js';

/** How a film is packed. Its size is the one that the file has, and `drawn` that of the frames. */
export interface Packing extends VideoFormat {
  readonly quality: number;
  readonly drawn: { readonly width: number; readonly height: number };
  /** It keeps one frame in this many. */
  readonly every: number;
}

/** Packs frames into one file. Its calls settle as those of a `FileOutput` do. */
export interface Packer {
  write(frame: Uint8Array): void | Promise<void>;
  finish(): void | Promise<void>;
  abort?(): void;
}

export interface Codec {
  readonly encoding: Encoding;
  /** Below this quality a smaller picture looks better for its bytes, and below half of it none is worth seeing. */
  readonly fairQuality?: number;
  /** Whether it must see a sample of the whole film before it packs the first frame. */
  readonly looksAhead?: boolean;
  /** Whether it stores motion so cheaply that fewer frames would save little. */
  readonly predictsMotion?: boolean;
  start(packing: Packing, path: string, sample: Iterable<Uint8Array>): Packer | Promise<Packer>;
  /** Puts a stamp into a finished file, unless the packer does that. */
  stamp?(path: string, stamp: string, packing: Packing): void;
}

/** The frames that a codec is shown, to look ahead. */
const SAMPLE = 48;

export function openFilm({ path, video, reporter }: OutputRequest, codec: Codec): FileOutput {
  const { width, height, stamp, budget = Infinity, quality = DEFAULT_QUALITY } = video;
  const asked: Packing = { ...video, quality, drawn: { width, height }, every: 1 };
  const target = new Target(path, 'out');
  // Nothing is opened until the first frame. Until then there is nothing to clean up, so Ctrl-C acts at once.
  const drafts = new Map<string, Draft>();
  let packer: Promise<Packer> | undefined;
  let spool: Draft | undefined;
  let frameBytes = 0;

  const draftOf = (packing: Packing): Draft => drafts.get(describe(packing)) as Draft;
  const sizeOf = (packing: Packing): number => statsOf(draftOf(packing).path)?.size ?? 0;
  const blamed = (error: unknown): never => {
    throw writeFailure(target.name, error);
  };

  async function start(packing: Packing, sample: Iterable<Uint8Array>): Promise<Packer> {
    drafts.set(describe(packing), target.draft());
    return codec.start(packing, draftOf(packing).path, sample);
  }

  async function close(packing: Packing): Promise<Packing> {
    await (await packer)?.finish();
    if (stamp) codec.stamp?.(draftOf(packing).path, stamp, packing);
    return packing;
  }

  function* spooled(indices: readonly number[]): Generator<Uint8Array> {
    const frame = new Uint8Array(frameBytes);
    const file = fs.openSync((spool as Draft).path, 'r');
    try {
      for (const i of indices) {
        fs.readSync(file, frame, 0, frameBytes, i * frameBytes);
        yield frame;
      }
    } finally {
      fs.closeSync(file);
    }
  }

  /** Gives the bytes that it takes. One that outgrows the budget is given up, and its size is a guess. */
  async function pack(trial: Packing, length: number): Promise<number> {
    // The sample slips against its stride, or it might see only one phase of a cycle.
    const stride = Math.ceil(length / SAMPLE);
    const sample = range(length).filter((i) => i % stride === Math.floor(i / stride) % stride);
    const { write } = await (packer = start(trial, spooled(sample)));
    const kept = range(length).filter((i) => i % trial.every === 0);
    let done = 0;
    for (const frame of spooled(kept)) {
      await write(frame);
      await reporter.progress('frames packed', ++done, kept.length);
      if (sizeOf(trial) > budget) break;
    }
    return (sizeOf(await close(trial)) * kept.length) / done;
  }

  function discard(): void {
    for (const draft of [spool, ...drafts.values()]) draft?.discard();
  }

  return {
    encoding: codec.encoding,
    async write(frame) {
      frameBytes = frame.length;
      if (video.budget || codec.looksAhead) return (spool ??= target.draft()).append(frame);
      await (packer ??= start(asked, [])).then(({ write }) => write(frame)).catch(blamed);
    },
    async finish(length) {
      const packed = spool
        ? fit(asked, codec, budget, (trial) => pack(trial, length))
        : close(asked);
      const chosen = await packed.catch(blamed);
      const bytes = sizeOf(chosen);
      await draftOf(chosen).commit();
      discard();
      const lost = sacrifices(asked, chosen);
      const cost = lost.length > 0 ? `; to fit the budget it has ${lost.join(', ')}` : '';
      return `${path} (${counted(Math.ceil(length / chosen.every), 'frame')}, ${formatBytes(bytes)})${cost}`;
    },
    abort() {
      packer?.then(({ abort }) => abort?.()).catch(() => undefined);
      discard();
    },
  };
}

/** A film whose longer side is shorter than this is not worth seeing. */
const LEAST_SIDE = 160;
/** A film of at least `FLUID_FPS` still moves smoothly at about `SPARSE_FPS`. */
const FLUID_FPS = 24;
const SPARSE_FPS = 15;
/** A try that has this much of the budget is as good as any. */
const NEAR = 0.94;
const MOST_TRIES = 5;

/** Each _stage_ gives up more and more as its argument goes from 0 to 1. */
function stagesFor(
  asked: Packing,
  { predictsMotion, fairQuality = Infinity }: Codec,
): ((loss: number) => Packing)[] {
  const { width, height, fps, quality } = asked;
  const fair = Math.min(quality, fairQuality);
  const sparse = predictsMotion || fps < FLUID_FPS ? 1 : Math.round(fps / SPARSE_FPS);
  const smallest = Math.min(1, LEAST_SIDE / Math.max(width, height));
  const stage = (every: number, from: number, to: number, scale: number) => (loss: number) => {
    const side = (drawn: number): number =>
      loss > 0 && scale < 1 ? 2 * Math.ceil((drawn * scale ** loss) / 2 - 1e-9) : drawn;
    return {
      ...asked,
      width: side(width),
      height: side(height),
      every,
      fps: fps / every,
      quality: Math.round(from * (to / from) ** loss),
    };
  };
  return [
    stage(1, quality, fair, 1),
    ...(sparse > 1 ? [stage(sparse, quality, fair, 1)] : []),
    stage(sparse, fair, Math.min(quality, fairQuality / 2), smallest),
  ];
}

/** Finds the packing that gives up least to fit a budget. `pack` gives the bytes that one takes. */
export async function fit(
  asked: Packing,
  codec: Codec,
  budget: number,
  pack: (trial: Packing) => Promise<number>,
): Promise<Packing> {
  const tried = new Map<string, number>();
  const excessOf = async (trial: Packing): Promise<number> => {
    const key = describe(trial);
    if (!tried.has(key)) tried.set(key, await pack(trial));
    return Math.log((tried.get(key) as number) / budget);
  };
  const stages = stagesFor(asked, codec);
  for (const stage of stages) {
    let over = { loss: 0, excess: await excessOf(stage(0)) };
    if (over.excess <= 0) return stage(0);
    let under = { loss: 1, excess: await excessOf(stage(1)) };
    if (under.excess > 0) continue;
    // The logarithm of the size falls nearly evenly along a stage, so each try is aimed along a line.
    for (let i = 0; i < MOST_TRIES && under.excess < Math.log(NEAR); i++) {
      const share = (over.excess - Math.log(NEAR) / 2) / (over.excess - under.excess);
      const loss = over.loss + share * (under.loss - over.loss);
      const excess = await excessOf(stage(loss));
      if (excess > 0) over = { loss, excess };
      else under = { loss, excess };
    }
    return stage(under.loss);
  }
  const last = stages[stages.length - 1](1);
  throw new Error(
    `nothing worth seeing fits in budget=${formatBytes(budget)}, as even ${describe(last)} takes about ${formatBytes(tried.get(describe(last)) as number)}; raise budget=, or make the film shorter`,
  );
}

const termsOf = ({ quality, fps, width, height }: Packing): string[] => [
  `quality=${quality}`,
  `fps=${Number(fps.toPrecision(3))}`,
  `px=${width}x${height}`,
];

const describe = (packing: Packing): string => termsOf(packing).join(' ');

/** Such as `quality=30 for 65`, for each thing that was given up. */
function sacrifices(asked: Packing, chosen: Packing): string[] {
  const before = termsOf(asked);
  return termsOf(chosen).flatMap((term, i) =>
    term === before[i] ? [] : `${term} in place of ${before[i].split('=')[1]}`,
  );
}
