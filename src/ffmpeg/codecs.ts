/** Finds ffmpeg and an encoder in it, and settles the arguments for each kind of file. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import which from 'which';
import { InputError } from '../engine/error.js';
import type { OutputRequest, VideoFormat } from '../io/output/file-output.js';
import type { Codec, Packer, Packing } from '../io/output/film.js';
import { stampWebp } from '../io/stamps.js';
import { evenSide } from '../renderer/raster/image.js';
import { startFfmpeg } from './ffmpeg.js';

const HOW_TO_INSTALL =
  'install ffmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg) or set FFMPEG_PATH';

/** `FFMPEG_PATH` if that is set, and then no other; otherwise the first on the PATH. */
export function findFfmpeg(): string | undefined {
  const found = which.sync(process.env.FFMPEG_PATH || 'ffmpeg', { nothrow: true });
  return found ? resolve(found) : undefined;
}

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
    throw new Error(
      `out=${path} needs ffmpeg, which was not found${where}; ${HOW_TO_INSTALL}, or write a .gif`,
    );
  const asking = { encoding: 'utf8', input: '' } as const;
  const listing = (listings[program] ??= spawnSync(program, LIST_ENCODERS, asking).stdout ?? '');
  // A program that lists nothing is broken, and running it gives the better message.
  const encoder = ENCODERS[kind].find((name) => listing === '' || listing.includes(` ${name} `));
  if (encoder) return { program, encoder };
  throw new Error(
    `out=${path} needs an ffmpeg with ${ENCODERS[kind].join(' or ')}, which ${program} lacks; set FFMPEG_PATH to another, or write a .gif`,
  );
}

const raw = (pixels: string, { fps, drawn }: Packing, side = (pixels: number) => pixels): string =>
  `-v error -xerror -f rawvideo -framerate ${fps} -pix_fmt ${pixels} -video_size ${side(drawn.width)}x${side(drawn.height)}`;

/** Lanczos keeps small cells sharp, when a picture shrinks and when its colour is halved. */
const scaled = (width: number, height: number): string =>
  `scale=${width}:${height}:flags=lanczos+accurate_rnd+full_chroma_inp`;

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
  return `,noise=c0s=4:c0f=u -x264-params keyint=${GROUP}:scenecut=0:zones=${zones.join('/')}`;
}

export function mp4Codec({ path, video }: OutputRequest): Codec {
  const { width, height, fps } = video;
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
  return {
    encoding: 'yuv',
    fairQuality: 40,
    predictsMotion: true,
    start(packing, draft) {
      const input = `${raw('yuv420p', packing, evenSide)} ${COLOUR}`;
      // x264's choices depend on its thread count, so that is fixed.
      const output = `${h264(encoder, packing)} -threads 4 -pix_fmt yuv420p ${COLOUR} -movflags +faststart -f mp4`;
      return startFfmpeg({ program, input, output, comment: video.stamp }, draft);
    },
  };
}

function h264(
  encoder: string,
  { width, height, fps, quality, trueColour, graded }: Packing,
): string {
  const level = 44 - 0.3 * quality;
  const start = `-c:v ${encoder} -vf ${scaled(evenSide(width), evenSide(height))}`;
  // OpenH264 has no constant quality. This rate doubles in the same steps as x264's does.
  if (encoder === 'libopenh264')
    return `${start} -b:v ${Math.ceil(width * height * Math.max(fps, 24) * 0.12 * 2 ** ((24.5 - level) / 6))}`;
  // Darks get more bits in a lit picture, or its backdrop would show steps.
  const darks = trueColour ? ' -aq-mode 3' : '';
  return `${start}${graded ? grainFor(level) : ''} -preset veryfast -crf ${level.toFixed(1)}${darks}`;
}

export function webpCodec({ path, video }: OutputRequest): Codec {
  const { program } = findEncoder('webp', path);
  // libwebp_anim keeps blocks that changed little, so a moving shadow leaves ghosts. But only it clears
  // one frame's alpha before the next.
  const isWhole = ({ transparent, quality }: VideoFormat): boolean =>
    transparent || quality === 100;
  const isPlanar = !isWhole(video);
  return {
    encoding: isPlanar ? 'yuv601' : 'rgba',
    fairQuality: 30,
    stamp: stampWebp,
    start(packing, draft) {
      const { width, height, quality, drawn, budget } = packing;
      const input = isPlanar ? raw('yuv420p', packing, evenSide) : raw('rgba', packing);
      const filters = `crop=${drawn.width}:${drawn.height}:0:0:exact=1,${scaled(width, height)}`;
      const encoder = isWhole(packing) ? 'libwebp_anim -pix_fmt bgra' : 'libwebp -pix_fmt yuv420p';
      // The effort of 4 takes over twice as long as 2, for a few bytes in a hundred.
      const lossy = `-quality ${(9.7 * Math.sqrt(quality)).toFixed(1)} -compression_level ${budget ? 4 : 2}`;
      const loss = quality === 100 ? '-lossless 1 -quality 30' : lossy;
      const output = `-c:v ${encoder} -vf ${filters} ${loss} -loop 0 -f webp`;
      return startFfmpeg({ program, input, output }, draft);
    },
  };
}

/** Indexed input needs no quantising, so the GIF is exact. */
export function startGif(program: string, packing: Packing, path: string): Promise<Packer> {
  // Marking unchanged pixels transparent shrinks dither and swells flat noise. Cropping to what changed
  // compares indices and not colours.
  const flags = packing.trueColour ? '+transdiff' : packing.shifting ? '0' : '-transdiff';
  const input = raw('pal8', { ...packing, drawn: packing });
  return startFfmpeg({ program, input, output: `-gifflags ${flags} -loop 0 -f gif` }, path);
}
