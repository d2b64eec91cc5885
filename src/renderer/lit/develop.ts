import type { Image } from '../raster/image.js';
import { Resolver } from './resolve.js';

export class Developer extends Resolver {
  develop(): Image {
    return this.resolve();
  }
}
