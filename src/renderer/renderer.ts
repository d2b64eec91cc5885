import type { Light } from './abilities.js';
import { FlatRenderer } from './flat/renderer.js';
import type { Renderer } from './frame.js';
import type { Look } from './look.js';

const MAKERS: Record<Light, (look: Look) => Promise<Renderer>> = {
  flat: async (look) => new FlatRenderer(look),
  soft: async (look) => new (await import('./lit/renderer.js')).LitRenderer(look),
};

/** A renderer holds buffers and caches, so the last few are kept. */
const renderers = new Map<string, Renderer>();

export async function rendererFor(look: Look): Promise<Renderer> {
  const id = JSON.stringify(look);
  const renderer = renderers.get(id) ?? (await MAKERS[look.light](look));
  renderers.set(id, renderer);
  if (renderers.size > 3) renderers.delete([...renderers.keys()][0]);
  return renderer;
}
