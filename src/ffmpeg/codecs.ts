/** Finds ffmpeg and an encoder in it, and settles the arguments for each kind of file. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import which from 'which';
import { InputError } from '../engine/error.js';
import type { Encoding } from '../pipeline/output.js';
import { DEFAULT_QUALITY } from '../options/output.js';
import { evenSide } from '../renderer/raster/surface.js';
import { stampGif, stampWebp } from '../io/stamps.js';
import type { VideoFormat } from '../io/output/file-output.js';

export interface Codec {
  readonly program: string;
  readonly encoding: Encoding;
  readonly input: string;
  readonly output: string;
  /** For the container's comment, where ffmpeg can write one. */
  readonly comment?: string;
  /** Changes the finished file. */
  readonly amend?: (path: string) => void;
}

const HOW_TO_INSTALL =
  'install ffmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg) or set FFMPEG_PATH';

/** `FFMPEG_PATH` if that is set, and then no other; otherwise the first on the PATH. */
export function findFfmpeg(): string | undefined {
  const found = which.sync(process.env.FFMPEG_PATH || 'ffmpeg', { nothrow: true });
  return found ? resolve(found) : undefined;
}

/** ffmpeg is missing, or cannot write this kind of file. */
export class NoEncoder extends Error {}

const ENCODERS = { mp4: ['libx264', 'libopenh264'], webp: ['libwebp_anim'] };
const LIST_ENCODERS = ['-hide_banner', '-encoders'];
const listings: Record<string, string> = {};

export function findEncoder(
  kind: keyof typeof ENCODERS,
  path: string,
): { program: string; encoder: string } {
  const program = findFfmpeg();
  const where = process.env.FFMPEG_PATH ? ` at FFMPEG_PATH=${process.env.FFMPEG_PATH}` : '';
  if (!program)
    throw new NoEncoder(
      `out=${path} needs ffmpeg, which was not found${where}; ${HOW_TO_INSTALL}, or write a .gif`,
    );
  const asking = { encoding: 'utf8', input: '' } as const;
  const listing = (listings[program] ??= spawnSync(program, LIST_ENCODERS, asking).stdout ?? '');
  // A program that lists nothing is broken, and running it gives the better message.
  const encoder = ENCODERS[kind].find((name) => listing === '' || listing.includes(` ${name} `));
  if (encoder) return { program, encoder };
  throw new NoEncoder(
    `out=${path} needs an ffmpeg with ${ENCODERS[kind].join(' or ')}, which ${program} lacks; set FFMPEG_PATH to another, or write a .gif`,
  );
}

const RAW = '-v error -xerror -f rawvideo';
/** What `raster/yuv.ts` makes: BT.709's matrix on sRGB's own curve, with each chroma sample amid its four pixels. */
const COLOUR =
  '-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv -chroma_sample_location center';
/** H.264's highest level, 6.2, in macroblocks of 16 by 16 pixels. */
const MAX_BLOCKS = 139_264;
const MAX_BLOCKS_A_SECOND = 16_711_680;

/** Frames from one whole picture to the next, and how many of those are made to keep the grain. */
const GROUP = 300;
const GRAINY_GROUPS = 120;

/**
 * Eight bits cannot hold a dark gradient without steps, and x264 smooths dither away. So the film has a
 * faint grain that stands still: each whole picture is fine enough to keep it, and the rest copy it.
 */
function grainFor(level: number): string {
  const fine = Math.max(1, Math.round(level - 14));
  const zones = Array.from(
    { length: GRAINY_GROUPS },
    (_, i) => `${GROUP * i},${GROUP * i},q=${fine}`,
  );
  return ` -vf noise=c0s=4:c0f=u -x264-params keyint=${GROUP}:scenecut=0:zones=${zones.join('/')}`;
}

export function mp4Codec(
  path: string,
  { width, height, fps, trueColour, graded, stamp, quality = DEFAULT_QUALITY }: VideoFormat,
): Codec {
  const blocks = Math.ceil(width / 16) * Math.ceil(height / 16);
  if (blocks > MAX_BLOCKS)
    throw new InputError(
      `px=${width}x${height} is past the largest picture in H.264, which out=${path} uses; give at most 8192x4352, or 5968 square`,
    );
  if (blocks * fps > MAX_BLOCKS_A_SECOND)
    throw new InputError(
      `fps=${fps} at px=${width}x${height} is past the highest level of H.264, which out=${path} uses; give fps=${Math.floor(MAX_BLOCKS_A_SECOND / blocks)} or less`,
    );
  const { program, encoder } = findEncoder('mp4', path);
  const level = 44 - 0.3 * quality;
  // Darks get more bits in a lit picture, or its backdrop would show steps.
  const darks = trueColour ? ' -aq-mode 3' : '';
  const x264 = `-preset veryfast -crf ${level.toFixed(1)}${darks}${graded ? grainFor(level) : ''}`;
  // OpenH264 has no constant quality. This rate doubles in the same steps as x264's does.
  const openh264 = `-b:v ${Math.ceil(width * height * Math.max(fps, 24) * 0.12 * 2 ** ((24.5 - level) / 6))}`;
  return {
    program,
    encoding: 'yuv',
    comment: stamp,
    input: `${RAW} -framerate ${fps} -pix_fmt yuv420p -video_size ${evenSide(width)}x${evenSide(height)} ${COLOUR}`,
    // x264's choices depend on its thread count, so that is fixed.
    output: `-c:v ${encoder} ${encoder === 'libx264' ? x264 : openh264} -threads 4 -pix_fmt yuv420p ${COLOUR} -movflags +faststart -f mp4`,
  };
}

export function webpCodec(
  path: string,
  { width, height, fps, stamp, transparent, quality = DEFAULT_QUALITY }: VideoFormat,
): Codec {
  const loss =
    quality === 100 ? '-lossless 1 -quality 30' : `-quality ${Math.round(10 * Math.sqrt(quality))}`;
  // libwebp_anim keeps blocks that changed little, so a moving shadow leaves ghosts. But only it clears
  // one frame's alpha before the next.
  const encoder = transparent || quality === 100 ? 'libwebp_anim' : 'libwebp';
  return {
    program: findEncoder('webp', path).program,
    encoding: 'rgba',
    amend: (file) => stamp && stampWebp(file, stamp, width, height),
    input: `${RAW} -framerate ${fps} -pix_fmt rgba -video_size ${width}x${height}`,
    output: `-c:v ${encoder} ${loss} -pix_fmt bgra -loop 0 -f webp`,
  };
}

/** Indexed input needs no quantising, so the GIF is exact. */
export function gifCodec(
  program: string,
  { width, height, fps, shifting, trueColour, stamp }: VideoFormat,
): Codec {
  // Marking unchanged pixels transparent shrinks a dithered backdrop and swells flat noise, and
  // cropping to what changed compares indices and not colours.
  const flags = trueColour ? '+transdiff' : shifting ? '0' : '-transdiff';
  return {
    program,
    encoding: 'indexed',
    amend: (file) => stamp && stampGif(file, stamp),
    input: `${RAW} -framerate ${fps} -pix_fmt pal8 -video_size ${width}x${height}`,
    output: `-gifflags ${flags} -loop 0 -f gif`,
  };
}
