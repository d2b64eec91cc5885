export { type TileJob, tileStepperFor } from './kernel.js';
