/** A GIF, MP4 or WebP: packed as it is drawn, or from a spool of its frames if that takes a second look. */
import * as fs from 'node:fs';
import { formatBytes } from '../../engine/limits.js';
import { range } from '../../engine/shape.js';
import { DEFAULT_QUALITY } from '../../options/output.js';
import { counted } from '../../pipeline/world/reporter.js';
import { writeFailure } from '../failure.js';
import { type Draft, Target } from '../files.js';
import { fit, sacrifices, type Trial } from './budget.js';
import type { Codec, FileOutput, Packer, Packing, OutputRequest } from './file-output.js';

/** The frames that a codec is shown, to look ahead. */
const SAMPLE = 48;

/** Puts a stamp into a finished file. */
type Stamper = (path: string, stamp: string, packing: Packing) => void;

export function openFilm(
  { path, video, reporter }: OutputRequest,
  codec: Codec,
  stamper?: Stamper,
): FileOutput {
  const { width, height, stamp, budget, quality = DEFAULT_QUALITY } = video;
  const asked: Packing = { ...video, quality, drawn: { width, height } };
  const target = new Target(path, 'out');
  // Nothing is opened until the first frame. Until then there is nothing to clean up, so Ctrl-C acts at once.
  const drafts: Draft[] = [];
  let starting: Promise<Packer> | undefined;
  let spool: Draft | undefined;
  let frameBytes = 0;
  /** The draft that is being packed, and the best whole one. */
  let draft: Draft;
  let best: Draft | undefined;

  const newDraft = (): Draft => drafts[drafts.push(target.draft()) - 1];
  const sizeOf = ({ path }: Draft): number =>
    fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const start = async (packing: Packing, sample: Iterable<Uint8Array>): Promise<Packer> =>
    codec.start(packing, (draft = newDraft()).path, sample);
  const blamed = (error: unknown): never => {
    throw writeFailure(target.name, error);
  };

  async function close(packer: Packer, packing: Packing): Promise<number> {
    await packer.finish();
    if (stamp) stamper?.(draft.path, stamp, packing);
    return sizeOf(draft);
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
  async function pack(trial: Trial, length: number): Promise<number> {
    // The sample slips against its stride, or it might see only one phase of a cycle.
    const stride = Math.ceil(length / SAMPLE);
    const sample = range(length).filter((i) => i % stride === Math.floor(i / stride) % stride);
    const packer = await (starting = start(trial, spooled(sample)));
    const kept = range(length).filter((i) => i % trial.every === 0);
    let done = 0;
    for (const frame of spooled(kept)) {
      await packer.write(frame);
      await reporter.progress('frames packed', ++done, kept.length);
      if (sizeOf(draft) > (budget ?? Infinity)) break;
    }
    const bytes = ((await close(packer, trial)) * kept.length) / done;
    const isBetter = bytes <= (budget ?? Infinity);
    (isBetter ? best : draft)?.discard();
    if (isBetter) best = draft;
    return bytes;
  }

  async function packAll(length: number): Promise<Trial> {
    const whole = { ...asked, every: 1 };
    if (budget) return fit(asked, codec, budget, (trial) => pack(trial, length));
    if (spool) await pack(whole, length);
    else await close(await (starting as Promise<Packer>), asked);
    return whole;
  }

  return {
    encoding: codec.encoding,
    async write(frame) {
      frameBytes = frame.length;
      if (budget || codec.looksAhead) return (spool ??= newDraft()).append(frame);
      await (starting ??= start(asked, [])).then((packer) => packer.write(frame)).catch(blamed);
    },
    async finish(length) {
      const chosen = await packAll(length).catch(blamed);
      spool?.discard();
      const bytes = sizeOf((best ??= draft));
      await best.commit();
      const lost = sacrifices(asked, chosen);
      const cost = lost.length > 0 ? `; to fit the budget it has ${lost.join(', ')}` : '';
      return `${path} (${counted(Math.ceil(length / chosen.every), 'frame')}, ${formatBytes(bytes)})${cost}`;
    },
    abort() {
      starting?.then(
        (packer) => packer.abort?.(),
        () => undefined,
      );
      for (const each of drafts) each.discard();
    },
  };
}
