/** `budget=`: what a film gives up to fit, and in what order. */
import { formatBytes } from '../../engine/limits.js';
import type { Codec, Packing } from './file-output.js';

/** A film whose longer side is shorter than this is not worth seeing. */
const LEAST_SIDE = 160;
/** A film of at least `FLUID_FPS` still moves smoothly at about `SPARSE_FPS`. */
const FLUID_FPS = 24;
const SPARSE_FPS = 15;
/** A try that has this much of the budget is as good as any. */
const NEAR = 0.94;
const MOST_TRIES = 5;

/** A way to pack a film, which keeps one frame in `every`. */
export interface Trial extends Packing {
  readonly every: number;
}

/** Each _stage_ gives up more and more as its argument goes from 0 to 1. */
function stagesFor(
  asked: Packing,
  { predictsMotion, fairQuality = Infinity }: Codec,
): ((loss: number) => Trial)[] {
  const { width, height, fps, quality } = asked;
  const fair = Math.min(quality, fairQuality);
  const sparse = predictsMotion || fps < FLUID_FPS ? 1 : Math.round(fps / SPARSE_FPS);
  const smallest = Math.min(1, LEAST_SIDE / Math.max(width, height));
  const stage = (every: number, from: number, to: number, scale: number) => (loss: number) => {
    const side = (drawn: number): number =>
      loss > 0 && scale < 1 ? 2 * Math.ceil((drawn * scale ** loss) / 2 - 1e-9) : drawn;
    const size = { width: side(width), height: side(height) };
    return {
      ...asked,
      ...size,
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

/**
 * Finds the trial that gives up least. `pack` gives the bytes that one takes, or a guess if that is too
 * many, and the last one that fits is the answer.
 */
export async function fit(
  asked: Packing,
  codec: Codec,
  budget: number,
  pack: (trial: Trial) => Promise<number>,
): Promise<Trial> {
  const tried = new Map<string, number>();
  const excessOf = async (trial: Trial): Promise<number> => {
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
export function sacrifices(asked: Packing, chosen: Packing): string[] {
  const before = termsOf(asked);
  return termsOf(chosen).flatMap((term, i) =>
    term === before[i] ? [] : `${term} in place of ${before[i].split('=')[1]}`,
  );
}
