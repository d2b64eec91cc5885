/** The page's script is packed, which more than halves the file. This unpacks it and runs it. */

/** `main.ts` with the worker's source in it, gzipped and in base 64, which `tasks/bundle.ts` fills in. */
declare const PACKED_SCRIPT: string;

const bytes = Uint8Array.from(atob(PACKED_SCRIPT), (letter) => letter.charCodeAt(0));
const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
void new Response(stream).text().then((text) => {
  document.body.append(Object.assign(document.createElement('script'), { text }));
});

export {};
