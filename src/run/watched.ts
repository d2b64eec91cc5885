import type { FrameSpec } from '../render/renderer.js';
import type { Animation } from './animation.js';

/** The same animation, which shows each frame to `see` on its way to the renderer. */
export function watched(animation: Animation, see: (frame: FrameSpec) => void): Animation {
  async function* frames(): AsyncGenerator<FrameSpec> {
    for await (const frame of animation.frames) {
      see(frame);
      yield frame;
    }
  }
  return { ...animation, frames: frames() };
}
