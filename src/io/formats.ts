/** The formats that `out=` writes, and which format a file's name asks for. */
import editDistance from 'damerau-levenshtein';
import { extname } from 'node:path';
import { InputError } from '../engine/error.js';
import { mp4Codec, webpCodec } from '../ffmpeg/codecs.js';
import { SAVE_FORMATS } from '../patterns/formats.js';
import { MAX_GIF_FPS } from '../pipeline/timeline.js';
import type { FileOutput, OutputRequest, VideoFormat } from './output/file-output.js';
import { openFilm } from './output/film.js';
import { openPicture, openStream } from './output/frames.js';
import { gifCodec } from './output/gif.js';
import { isStream, statsOf } from './paths.js';

export interface OutFormat {
  readonly title: string;
  /** A still or a mesh is of one frame, unless a folder has one for each. */
  readonly holds: 'film' | 'still' | 'stream' | 'mesh' | 'page';
  /** Whether its pixels have no alpha. */
  readonly isOpaque?: boolean;
  /** Browsers slow down any frame of 10 ms or less. */
  readonly maxFps?: number;
  /** Refuses a request that it cannot meet. */
  readonly open: (request: OutputRequest) => FileOutput | Promise<FileOutput>;
}

const mesh = (ending: 'glb' | 'stl' | 'vox'): OutFormat => ({
  title: ending.toUpperCase(),
  holds: 'mesh',
  open: async (request) => (await import('./output/mesh.js')).openMesh(request, ending),
});

const BY_ENDING = {
  gif: {
    title: 'GIF',
    holds: 'film',
    isOpaque: true,
    maxFps: MAX_GIF_FPS,
    open: (to) => openFilm(to, gifCodec(to)),
  },
  mp4: { title: 'MP4', holds: 'film', isOpaque: true, open: (to) => openFilm(to, mp4Codec(to)) },
  png: { title: 'PNG', holds: 'still', open: (to) => openPicture(to, 'png') },
  ppm: { title: 'PPM', holds: 'still', isOpaque: true, open: (to) => openPicture(to, 'ppm') },
  webp: {
    title: 'WebP',
    holds: 'film',
    maxFps: 90,
    open: (to) => openFilm(to, webpCodec(to)),
  },
  glb: mesh('glb'),
  stl: mesh('stl'),
  vox: mesh('vox'),
  html: {
    title: 'page',
    holds: 'page',
    open: async (to) => (await import('./output/page.js')).openPage(to),
  },
} satisfies Record<string, OutFormat>;

type Ending = keyof typeof BY_ENDING;

/** PPM frames, one after another, to stdout, a FIFO or a device. */
const STREAM: OutFormat = { title: 'stream', holds: 'stream', isOpaque: true, open: openStream };

const WRITTEN = {
  out: Object.keys(BY_ENDING),
  save: Object.keys(SAVE_FORMATS),
  export: ['json'],
};

/** Endings that tell other programs to expect something that brane does not write. */
const FOREIGN =
  `jpg jpeg jxl avif heic apng bmp tif tiff tga exr pgm pbm pnm pam ico psd svg pdf eps
  webm mov avi mkv m4v mpg mpeg wmv flv ogv y4m mp3 wav
  obj ply gltf fbx dae 3mf 3ds usd usdz blend vdb vtk vti qb binvox schematic
  npz mat h5 hdf5 nc pkl parquet tsv xls xlsx xml yaml yml md htm doc docx
  zip tar tgz bz2 xz zst 7z mcl 3dlife`.split(/\s+/);

export const endingOf = (path: string): string => extname(path).slice(1).toLowerCase();

const listOf = (endings: readonly string[]): string =>
  new Intl.ListFormat('en-GB').format(endings.map((ending) => `.${ending}`));

/** The ending if it is one of the option's, or nothing if it says no format. One that misleads is refused. */
export function formatNamed(
  option: keyof typeof WRITTEN,
  path: string,
  ending: string,
  otherwise = '',
): string | undefined {
  const ours = WRITTEN[option];
  if (ours.includes(ending)) return ending;
  const owner = Object.entries(WRITTEN).find(([, all]) => all.includes(ending))?.[0];
  const near = ours.find((format) => editDistance(ending, format).steps === 1);
  const isKnown = owner || FOREIGN.includes(ending) || (option === 'out' && ending === 'txt');
  if (!isKnown && !near) return undefined;
  const hint = owner
    ? `.${ending} is for ${owner}=, and `
    : isKnown
      ? ''
      : `did you mean .${near}? `;
  throw new InputError(
    `${option}=${path}: ${hint}${option}= writes ${listOf(ours)} files${otherwise}`,
  );
}

export function outFormatOf(path: string): Ending | 'folder' | 'stream' {
  const ending = endingOf(path) as Ending;
  const holds = Object.hasOwn(BY_ENDING, ending) && BY_ENDING[ending].holds;
  if (/[/\\]$/.test(path)) return 'folder';
  if (isStream(path)) return holds && ending !== 'ppm' ? ending : 'stream';
  // Frames do not go into a folder that is named like a picture: that name is refused later.
  if (statsOf(path)?.isDirectory())
    return holds === 'film' || holds === 'still' ? ending : 'folder';
  const mend = /^(webm|mov|avi|mkv)$/.test(ending)
    ? 'for this, pipe out=- to ffmpeg'
    : "end a folder's name with /";
  return formatNamed('out', path, ending, `, or frames in a folder; ${mend}`) ? ending : 'folder';
}

/** One value of `out=`, with the format of the file, or of each frame in the folder. */
export interface Destination extends OutFormat {
  readonly path: string;
  readonly isFolder: boolean;
  /** What is doubtful about the name. */
  readonly doubt?: string;
}

export function destinationFor(path: string, { format }: Pick<VideoFormat, 'format'>): Destination {
  const kind = outFormatOf(path);
  if (kind === 'stream') return { ...STREAM, path, isFolder: false };
  if (kind !== 'folder') {
    const isNumbered = kind === 'png' && /%0?\d*d/.test(path);
    const doubt = `${path} is one file; for numbered frames, use out=FOLDER format=png`;
    return { ...BY_ENDING[kind], path, isFolder: false, ...(isNumbered && { doubt }) };
  }
  const bare = path.toLowerCase().replace(/^\./, '');
  const isNew = !statsOf(path) && !/[/\\]$/.test(path);
  if (isNew && bare !== format && WRITTEN.out.includes(bare))
    throw new InputError(
      `out=${path} names no file; write out=x.${bare} for a file, or out=${path}/ for a folder of frames`,
    );
  const looksLikeFile = isNew && /\.[a-z]\w{0,5}$/i.test(extname(path));
  const doubt = looksLikeFile
    ? `out=${path} makes a folder of frames; the endings of files are ${listOf(WRITTEN.out)}`
    : undefined;
  return { ...BY_ENDING[format], path, isFolder: true, doubt };
}
