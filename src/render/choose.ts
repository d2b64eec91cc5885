import { FlatRenderer } from './flat/renderer.js';
import type { RenderSettings, Renderer } from './renderer.js';

/** A renderer holds buffers and caches, so the last few are kept. */
const renderers = new Map<string, Renderer>();

export async function rendererFor(settings: RenderSettings): Promise<Renderer> {
  const key = JSON.stringify(settings);
  const renderer =
    renderers.get(key) ??
    (settings.light === 'soft'
      ? new (await import('./lit/renderer.js')).LitRenderer(settings)
      : new FlatRenderer(settings));
  renderers.set(key, renderer);
  if (renderers.size > 3) renderers.delete([...renderers.keys()][0]);
  return renderer;
}
