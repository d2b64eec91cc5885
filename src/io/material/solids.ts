/** STL and OBJ meshes, as the solids that they enclose. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { InputError } from '../../engine/error.js';
import { voxelised } from '../../patterns/voxelise.js';
import { isWholeStl } from '../../patterns/kinds.js';
import type { MaterialReading } from '../../patterns/material.js';
import { scanArray } from '../../patterns/pattern.js';

/** A mesh has no cells of its own, so without `span=` it gets this many along its longest side. */
const DEFAULT_SPAN = 48;
const MAX_TRIANGLES = 5_000_000;

export function readStl(bytes: Buffer): MaterialReading {
  const isText =
    !isWholeStl(bytes) && !legacyHookDecode(bytes.subarray(0, 999), 'utf-8').includes('\0');
  const corners = cornersOf(new STLLoader().parse(isText ? textStl(bytes) : binaryStl(bytes)));
  // An STL has z up, and its y runs away from the viewer, where the picture's runs towards.
  for (let at = 1; at < corners.length; at += 3) corners[at] = -corners[at];
  return solidOf(corners);
}

function textStl(bytes: Buffer): string {
  const text = legacyHookDecode(bytes, 'utf-8').toLowerCase().trim();
  if (!text.slice(-1000).includes('endsolid')) throw new Error('it is cut short');
  return text;
}

function binaryStl(bytes: Buffer): ArrayBuffer {
  const length = 84 + 50 * bytes.readUInt32LE(80);
  if (length > bytes.length) throw new Error('it is cut short');
  return new Uint8Array(bytes.subarray(0, length)).buffer;
}

export function readObj(bytes: Buffer): MaterialReading {
  // Only places and faces matter, and the loader would print a warning for each line that it does not know.
  const text = legacyHookDecode(bytes, 'utf-8').replace(/\\\r?\n/g, ' ');
  const kept: string[] = [];
  let triangles = 0;
  for (const [, kind, rest] of text.matchAll(/^[ \t]*([vf])[ \t]+([^#\r\n]*)/gm)) {
    const words = rest.trim().split(/\s+/);
    if (kind === 'f' && (triangles += words.length - 2) > MAX_TRIANGLES)
      throw new InputError(
        `it has more than the limit of ${MAX_TRIANGLES / 1e6} million triangles; decimate it`,
      );
    const fields = kind === 'f' ? words.map((word) => word.split('/')[0]) : words.slice(0, 3);
    kept.push(`${kind} ${fields.join(' ')}`);
  }
  const [mesh] = triangles > 0 ? new OBJLoader().parse(kept.join('\n')).children : [];
  const corners = cornersOf(mesh?.geometry);
  // An OBJ has y up and z towards the viewer.
  for (let at = 1; at < corners.length; at += 3) corners.subarray(at, at + 2).reverse();
  return solidOf(corners);
}

function cornersOf(geometry?: ThreeGeometry): Float32Array {
  const corners = geometry?.attributes.position?.array;
  if (!corners?.length) throw new InputError('the mesh has no faces; export it with them');
  if (corners.length % 9 > 0 || !corners.every(Number.isFinite))
    throw new Error('a face lacks a corner');
  return corners;
}

function solidOf(corners: Float32Array, span = DEFAULT_SPAN): MaterialReading {
  const { states, shape } = voxelised(corners, span);
  return {
    rank: 3,
    scan: scanArray(states, shape),
    span,
    atSpan: (other) => solidOf(corners, other),
  };
}
