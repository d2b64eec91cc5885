/** What a player may offer its user to switch to. */
import { InputError } from '../engine/error.js';
import type { RunOptions } from '../options/run.js';
import type { RenderSettings } from '../render/renderer.js';
import { checkPicture } from './check-picture.js';
import type { RunConfig } from './config.js';

const VIEW_NAMES = {
  slice: 'slice',
  'slice,projection': 'both',
  projection: 'shadow',
  'world,slice': 'context',
} as const;

export const VIEWS = Object.values(VIEW_NAMES);

export function viewNameOf({ shows }: RenderSettings): (typeof VIEWS)[number] {
  return VIEW_NAMES[String(shows) as keyof typeof VIEW_NAMES];
}

export function canShow(config: RunConfig, options: RunOptions): boolean {
  try {
    checkPicture(config, options);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
